from .errors import InputError
from .markov.counts import TransitionCounts, transition_counts

__all__ = [
    "InputError",
    "TransitionCounts",
    "transition_counts",
]
