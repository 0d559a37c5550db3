from .errors import InputError
from .markov.counts import TransitionCounts, transition_counts
from .markov.marginal import marginal_likelihood
from .markov.predictors import (
    add_one_predictor,
    bayes_predictor,
    bayes_weights,
    empirical_predictor,
)
from .markov.tasks import MarkovTasks

__all__ = [
    "InputError",
    "MarkovTasks",
    "TransitionCounts",
    "add_one_predictor",
    "bayes_predictor",
    "bayes_weights",
    "empirical_predictor",
    "marginal_likelihood",
    "transition_counts",
]
