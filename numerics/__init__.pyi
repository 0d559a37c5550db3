from .lsa.minimum import Optimum, optimum
from .lsa.prompts import lsa_features, sample_lsa_prompts
from .markov.classes import count_classes
from .markov.posteriors import Posterior, posterior
from .markov.prefixes import add_one_prefixes, bayes_prefixes, empirical_prefixes
from .markov.samplers import sample_sequences, sample_tasks

__all__ = [
    "Optimum",
    "Posterior",
    "add_one_prefixes",
    "bayes_prefixes",
    "count_classes",
    "empirical_prefixes",
    "lsa_features",
    "optimum",
    "posterior",
    "sample_lsa_prompts",
    "sample_sequences",
    "sample_tasks",
]
