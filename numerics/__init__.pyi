from .markov.classes import count_classes

__all__ = [
    "count_classes",
]
