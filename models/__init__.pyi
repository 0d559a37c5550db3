from .checkpoint import Checkpoint, load_checkpoint, reference_checkpoint
from .config import Config, read_config

__all__ = [
    "Checkpoint",
    "Config",
    "load_checkpoint",
    "read_config",
    "reference_checkpoint",
]
