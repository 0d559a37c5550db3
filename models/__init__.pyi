from .checkpoint import Checkpoint, load_checkpoint, reference_checkpoint
from .config import Config, read_config
from .construction import BayesConstruction
from .data import Prompts, draw_prompts
from .training import train
from .wrapping import wrap_lsa, wrap_markov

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
    "wrap_lsa",
    "wrap_markov",
]
