from .checkpoint import Checkpoint, load_checkpoint, reference_checkpoint

__all__ = [
    "Checkpoint",
    "load_checkpoint",
    "reference_checkpoint",
]
