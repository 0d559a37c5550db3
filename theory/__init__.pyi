from .errors import InputError
from .expectations.laws import Bernoulli, Beta, Gamma, Normal, Uniform
from .expectations.model import SampleModel
from .lsa.derivation import LsaDerivation, derive_lsa
from .lsa.entry import LsaEntry, lsa_entry
from .lsa.general import LsaGeneralForm
from .lsa.parameters import lsa_coefficients
from .markov.closed_form import Marginal, derive_marginal
from .markov.counts import TransitionCounts, transition_counts
from .markov.marginal import marginal_likelihood
from .markov.predictors import (
    add_one_predictor,
    bayes_predictor,
    bayes_weights,
    empirical_predictor,
)
from .markov.sequence_files import read_sequence
from .markov.task_files import read_tasks
from .markov.tasks import MarkovTasks

__all__ = [
    "Bernoulli",
    "Beta",
    "Gamma",
    "InputError",
    "LsaDerivation",
    "LsaEntry",
    "LsaGeneralForm",
    "Marginal",
    "MarkovTasks",
    "Normal",
    "SampleModel",
    "TransitionCounts",
    "Uniform",
    "add_one_predictor",
    "bayes_predictor",
    "bayes_weights",
    "derive_lsa",
    "derive_marginal",
    "empirical_predictor",
    "lsa_coefficients",
    "lsa_entry",
    "marginal_likelihood",
    "read_sequence",
    "read_tasks",
    "transition_counts",
]
