from .markov.classes import count_classes
from .markov.prefixes import add_one_prefixes, bayes_prefixes, empirical_prefixes

__all__ = [
    "add_one_prefixes",
    "bayes_prefixes",
    "count_classes",
    "empirical_prefixes",
]
