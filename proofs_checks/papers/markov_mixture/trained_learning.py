"""Trained transformers held to Theorems 3 and 4, and to the steps that hold at any K."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import product
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from lemmacheck.models import Checkpoint
from lemmacheck.numerics import bayes_prefixes
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_least, at_most, equal
from lemmacheck.theory import TransitionCounts, add_one_predictor, transition_counts

from .measures import binary_sequences, kl
from .notation import DELTA, MU, NAME, balance, log, non_degenerate, value
from .sampling import EQ_48, finite_prior
from .smoothing import frequency_of_one
from .task_learning import EQ_14, SMOOTHING, at_prompt
from .trained import BUDGET, transformer

section = Paper(NAME)

LONGEST = 8  # (14) asks for more tasks than a config may have at any greater length
SHORT_PROMPTS = (
    f"every non-degenerate prompt of length 3 to {LONGEST} that the model was trained on"
)


def least_tasks(n: int) -> int:
    """(14), with delta = 1/20."""
    return math.ceil(float(value(EQ_14, n=n, mu=MU, u=log(4 / DELTA))))


def meeting_14(path: Path | None, reference: str) -> Checkpoint:
    model = transformer(path, reference)
    return with_enough_tasks(model, least_tasks(3), "even at n = 3, (14)")


def meeting_17(path: Path | None) -> Checkpoint:
    model = transformer(path, "markov-short")
    K, T = len(model.tasks), model.config.data.length
    least = T**2 * 2**T * math.ceil(math.log(2**T * K) / MU)
    return with_enough_tasks(model, least, f"at T = {T} and with constant 1, (17)")


def with_enough_tasks(model: Checkpoint, least: int, source: str) -> Checkpoint:
    data = model.config.data
    wanted = f"{source} asks for K >= {Decimal(least):.4g}"
    assume(data.tasks >= least, f"{wanted}, and this model has K = {data.tasks}")
    assume(not data.margin and not data.chains, "it needs random tasks with data.margin = 0")
    return model


def short_prompts() -> Iterator[dict[str, str]]:
    lengths = range(3, LONGEST + 1)
    return ({"prompt": "".join(bits)} for n in lengths for bits in product("01", repeat=n))


def predictions(model: Checkpoint, prompt: str) -> tuple[TransitionCounts, float, float]:
    """The prompt's counts, and the chance of a 1 by the model and by its Bayes predictor."""
    counts, data = transition_counts(prompt), model.config.data
    assume(data.first_position <= len(prompt) < data.length, "the loss sees this length")
    assume(non_degenerate(counts), "both states are left at least once")
    batch = np.array([list(map(int, prompt))])
    return counts, model.predict(batch)[0, -1, 1], bayes_prefixes(model.tasks, batch)[0, -1, 1]


def theorem_3(model: Checkpoint, prompt: str) -> Iterator[Comparison]:
    """A trained transformer is within its optimisation error plus the bound (15) of the empirical
    frequency, and within that error plus (48) of the add-one estimator. The error is at most 0.03.
    """
    K = len(model.tasks)
    assume(least_tasks(len(prompt)) <= K, "K meets (14)")
    counts, trained, bayes = predictions(model, prompt)
    sampling, smoothing = (float(value(x, **at_prompt(counts), K=K)) for x in (EQ_48, SMOOTHING))
    error = abs(trained - bayes)
    yield at_most(error, BUDGET, tolerance=0, label="the optimisation error")
    to_add_one = abs(trained - float(add_one_predictor(counts)[1]))
    yield at_most(to_add_one, error + sampling, tolerance=0, label="(48)")
    to_frequency = abs(trained - float(frequency_of_one(counts)))
    yield at_most(to_frequency, error + sampling + smoothing, tolerance=0, label="(15)")


section.exhaustive(
    "theorem-3/trained-bound",
    title="Theorem 3 on a model of the experiments' K",
    cases=short_prompts,
    coverage=SHORT_PROMPTS,
    needs="torch",
    model=lambda path: meeting_14(path, "markov-1024"),
)(theorem_3)
section.exhaustive(
    "theorem-3/trained-short",
    title="Theorem 3 on a model with enough tasks",
    cases=short_prompts,
    coverage=SHORT_PROMPTS,
    note="At lengths 3 and 4 the bound (15) is above 1, so only (48) and the budget say anything.",
    needs="torch",
    model=lambda path: meeting_14(path, "markov-short"),
)(theorem_3)


@dataclass(frozen=True)
class Length:
    """What the loss (2) sees at one length n. The arrays have a row for each prompt."""

    joint: np.ndarray  # the probability of the prompt and each next token
    bayes: np.ndarray
    trained: np.ndarray

    @property
    def rho(self) -> np.ndarray:
        return self.joint.sum(axis=1)

    @property
    def excess(self) -> float:
        """The model's expected log loss, less the Bayes predictor's."""
        model_loss, least = (
            -(self.joint * np.log(law)).sum() for law in (self.trained, self.bayes)
        )
        return float(model_loss - least)

    @property
    def error(self) -> np.ndarray:
        return abs(self.trained - self.bayes)[:, 1]


@lru_cache(maxsize=LONGEST)
def at_length(model: Checkpoint, n: int) -> Length:
    prompts = binary_sequences(n)
    extended = list(map(transition_counts, binary_sequences(n + 1)))
    rho = {counts: finite_prior(model.tasks, [counts])[0] for counts in set(extended)}
    joint = np.array([rho[counts] for counts in extended])
    bayes = bayes_prefixes(model.tasks, prompts)[:, -1]
    return Length(joint.reshape(-1, 2), bayes, model.predict(prompts)[:, -1])


def excess_loss(model: Checkpoint, T0: int, T: int) -> float:
    assume(model.config.data.length >= T, "the model takes prompts of these lengths")
    return sum(at_length(model, n).excess for n in range(T0, T)) / (T - T0)


@section.exhaustive(
    "theorem-4/trained-bound",
    title="Theorem 4 and (19) on a trained model",
    cases=short_prompts,
    coverage=SHORT_PROMPTS,
    remark="the smoothing term is the proof's (75), and the other hidden constants are taken as 1",
    needs="torch",
    model=meeting_17,
)
def _(model: Checkpoint, prompt: str) -> Iterator[Comparison]:
    """If K meets (17), a trained transformer whose excess loss is eps is within
    log(K)/sqrt(K) + 1/(gamma (n - 1) + 2) + sqrt(eps) of the empirical frequency, and within 0.03
    of the Bayes predictor."""
    counts, trained, bayes = predictions(model, prompt)
    data, K = model.config.data, len(model.tasks)
    excess = max(excess_loss(model, data.first_position, data.length), 0)
    smoothing = 1 / (balance(counts) * (len(prompt) - 1) + 2)
    bound = math.log(K) / math.sqrt(K) + smoothing + math.sqrt(excess)
    yield at_most(abs(trained - bayes), BUDGET, tolerance=0, label="the optimisation error")
    yield at_most(abs(trained - float(frequency_of_one(counts))), bound, tolerance=0, label="(19)")


WINDOWS = (
    st.lists(st.integers(1, LONGEST), min_size=3, max_size=3)
    .map(sorted)
    .map(lambda lengths: {"T0": lengths[0], "n": lengths[1], "T": lengths[2] + 1})
)
EXACT_SUMS = "sums over all prompts of lengths T0 to T - 1; this holds at any K, for any function"


def any_binary(path: Path | None) -> Checkpoint:
    return transformer(path, "markov-1024")


@section.property(
    "theorem-4/any-network-65",
    title="(65) on a network, trained or not",
    given=WINDOWS.map(lambda window: {"T0": window["T0"], "T": window["T"]}),
    trials=25,
    remark=EXACT_SUMS,
    needs="torch",
    model=any_binary,
)
def _(model: Checkpoint, T0: int, T: int) -> Comparison:
    """A transformer's excess loss is its weighted divergence from the Bayes predictor."""
    excess, lengths = excess_loss(model, T0, T), [at_length(model, n) for n in range(T0, T)]
    divergence = sum(each.rho @ kl(each.bayes, each.trained) for each in lengths) / (T - T0)
    return equal(excess, divergence, tolerance=1e-12)


@section.property(
    "theorem-4/any-network-70",
    title="Pinsker's step (70) on a network, trained or not",
    given=WINDOWS,
    trials=50,
    remark=EXACT_SUMS,
    needs="torch",
    model=any_binary,
)
def _(model: Checkpoint, T0: int, n: int, T: int) -> Comparison:
    """For T0 <= n < T, a transformer's excess loss is at least 2/(T - T0) times its mean
    squared distance from the Bayes predictor at length n."""
    excess, length = excess_loss(model, T0, T), at_length(model, n)
    return at_least(excess, 2 / (T - T0) * length.rho @ length.error**2, tolerance=1e-12)


@section.property(
    "eq-19/any-network",
    title="The optimisation term of (19) on a network, trained or not",
    given=WINDOWS,
    trials=50,
    remark=EXACT_SUMS,
    needs="torch",
    model=any_binary,
)
def _(model: Checkpoint, T0: int, n: int, T: int) -> Comparison:
    """One term of (70) bounds the error on each prompt of length n, in terms of the excess loss
    eps: rho_K (f - f_K)^2 is at most (T - T0) eps / 2."""
    excess, length = excess_loss(model, T0, T), at_length(model, n)
    return at_most((length.rho * length.error**2).max(), (T - T0) * excess / 2, tolerance=1e-12)
