from .markov.classes import count_classes
from .markov.prefixes import add_one_prefixes, bayes_prefixes, empirical_prefixes
from .markov.samplers import sample_sequences, sample_tasks

__all__ = [
    "add_one_prefixes",
    "bayes_prefixes",
    "count_classes",
    "empirical_prefixes",
    "sample_sequences",
    "sample_tasks",
]
