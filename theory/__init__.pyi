from .errors import InputError
from .markov.counts import TransitionCounts, transition_counts
from .markov.tasks import MarkovTasks

__all__ = [
    "InputError",
    "MarkovTasks",
    "TransitionCounts",
    "transition_counts",
]
