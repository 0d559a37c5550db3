from .checkpoint import Checkpoint, load_checkpoint, reference_checkpoint
from .config import Config, read_config
from .construction import BayesConstruction
from .data import Prompts, draw_prompts
from .training import train

__all__ = [
    "BayesConstruction",
    "Checkpoint",
    "Config",
    "Prompts",
    "draw_prompts",
    "load_checkpoint",
    "read_config",
    "reference_checkpoint",
    "train",
]
