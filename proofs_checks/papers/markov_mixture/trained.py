"""Trained transformers held to Theorems 1 and 5(i): retrieval with few tasks, learning with many.

Each check runs on a reference checkpoint, or on the user's where it applies.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from lemmacheck.models import Checkpoint
from lemmacheck.numerics import add_one_prefixes, bayes_prefixes, sample_sequences
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_least, at_most, less_than
from lemmacheck.theory import transition_counts

from ..checkpoints import model_under_audit
from .measures import first_scored, kl, unseen_sequences
from .notation import NAME

section = Paper(NAME)

FEW_TASKS, MANY_TASKS = 4, 256
BUDGET = 0.03  # for the mean optimisation error; an untrained model's is about ten times this
SEQUENCES = 500
MAX_BAYES_TERMS = 200_000_000  # with very many tasks, fewer sequences are scored
SEEDS = st.integers(0, 2**32)
UNSEEN = f"each seed draws {SEQUENCES} unseen tasks, scored from position 50 of 128 on"


def transformer(path: Path | None, reference: str, *, binary: bool | None = True) -> Checkpoint:
    """`binary` asks for two states and order 1, for anything else, or (None) for either."""
    model = model_under_audit(path, reference, "transformer")
    states, order = model.config.data.states, model.config.data.order
    wanted = "two states and order 1" if binary else "more than two states, or a higher order"
    assume(
        binary in (None, (states, order) == (2, 1)),
        f"it needs {wanted}, and this model has {states} states and order {order}",
    )
    return model


def with_few_tasks(path: Path | None) -> Checkpoint:
    model = transformer(path, "markov-2", binary=None)
    K = len(model.tasks)
    assume(K <= FEW_TASKS, f"it needs K <= {FEW_TASKS}, and this model has K = {K}")
    return model


def with_many_tasks(path: Path | None) -> Checkpoint:
    model = transformer(path, "markov-1024")
    K, T = len(model.tasks), model.config.data.length
    wanted = f"it needs K >= {MANY_TASKS} and T >= 128"
    assume(K >= MANY_TASKS and T >= 128, f"{wanted}, and this model has K = {K} and T = {T}")
    return model


def divergence(model: Checkpoint, reference: np.ndarray, prediction: np.ndarray) -> float:
    scored = slice(first_scored(model) - 1, None)
    return float(kl(reference[:, scored], prediction[:, scored]).mean())


def unseen_prompts(model: Checkpoint, seed: int) -> np.ndarray:
    return unseen_sequences(model, SEQUENCES, SEQUENCES, np.random.default_rng(seed))[:, :-1]


@section.property(
    "theorem-1/trained-retrieval",
    title="With few tasks a trained model retrieves",
    given={"seed": SEEDS},
    trials=3,
    remark=UNSEEN,
    needs="torch",
    model=with_few_tasks,
    cost=3,
)
def _(model: Checkpoint, seed: int) -> Comparison:
    """On unseen tasks, a transformer trained on a few tasks is at least 3 times nearer their Bayes
    predictor than the add-one estimator, in mean KL."""
    prompts, data = unseen_prompts(model, seed), model.config.data
    trained = model.predict(prompts)
    add_one = add_one_prefixes(prompts, states=data.states, order=data.order)
    to_bayes = divergence(model, bayes_prefixes(model.tasks, prompts), trained)
    label = "KL(add-one || model) against 3 KL(Bayes || model)"
    return at_least(divergence(model, add_one, trained), 3 * to_bayes, tolerance=0, label=label)


@section.property(
    "theorem-4/trained-learning",
    title="With many tasks a trained model learns",
    given={"seed": SEEDS},
    trials=3,
    remark=UNSEEN,
    needs="torch",
    model=with_many_tasks,
    cost=3,
)
def _(model: Checkpoint, seed: int) -> Comparison:
    """On unseen tasks, a transformer trained on many tasks has a mean KL(add-one || model) below
    0.001."""
    prompts = unseen_prompts(model, seed)
    to_add_one = divergence(model, add_one_prefixes(prompts), model.predict(prompts))
    return less_than(to_add_one, 0.001, tolerance=0, label="KL(add-one || model)")


@lru_cache(maxsize=1)
def mean_optimisation_error(model: Checkpoint) -> float:
    """The mean distance from the Bayes predictor, on fresh sequences of the training tasks."""
    length = model.config.data.length - 1
    count = min(SEQUENCES, max(20, MAX_BAYES_TERMS // (len(model.tasks) * length)))
    prompts = sample_sequences(model.tasks, count, length)
    gaps = abs(model.predict(prompts) - bayes_prefixes(model.tasks, prompts))
    return float(gaps[:, first_scored(model) - 1 :].max(axis=-1).mean())


def retrieval_with_budget(model: Checkpoint, drawn: list[int]) -> Iterator[Comparison]:
    """Equation 12 on one prompt, for any number of states and any order, and the budget."""
    data, tasks, mean_error = model.config.data, model.tasks, mean_optimisation_error(model)
    prompt = ([0] * (data.order - 1) + [token % data.states for token in drawn])[: data.length - 1]
    counts = transition_counts(prompt, states=data.states, order=data.order)
    at = {"prompt": ("" if data.states <= 10 else ",").join(map(str, prompt))}
    yield at_most(mean_error, BUDGET, tolerance=0, label="the mean optimisation error", at=at)
    logs = (np.log(tasks) * np.array(counts.table)).sum(axis=(1, 2))
    bound = (len(tasks) - 1) * np.exp(np.sort(logs)[-2:][0] - logs.max())
    trained = model.predict(np.array([prompt]))[0, -1]
    error = abs(trained - bayes_prefixes(tasks, [prompt])[0, -1])
    retrieved = tasks[logs.argmax(), counts.last]
    label = f"(12), with a mean optimisation error of {mean_error:.4f}"
    yield at_most(abs(trained - retrieved), error + bound, tolerance=1e-12, label=label, at=at)


PROMPTS = st.integers(1, 127).flatmap(
    lambda n: st.lists(st.integers(0, 255), min_size=n, max_size=n)
)
BUDGETED = f"the mean is over up to {SEQUENCES} sequences of the training tasks"


@section.property(
    "theorem-1/trained-bound",
    title="Theorem 1 and (12) on a trained model",
    given={"prompt": PROMPTS},
    trials=50,
    remark=BUDGETED,
    needs="torch",
    model=lambda path: transformer(path, "markov-2"),
    cost=3,
)
def _(model: Checkpoint, prompt: list[int]) -> Iterator[Comparison]:
    """A trained transformer is within its optimisation error plus (K - 1) exp(-(n - 1) Delta) of
    the best-fitting task, and that error is at most 0.03 on average."""
    return retrieval_with_budget(model, prompt)


@section.property(
    "theorem-5/trained-bound",
    title="Theorem 5(i) on a trained model",
    given={"prompt": PROMPTS},
    trials=50,
    remark=BUDGETED,
    needs="torch",
    model=lambda path: transformer(path, "markov-four-states", binary=False),
    cost=3,
)
def _(model: Checkpoint, prompt: list[int]) -> Iterator[Comparison]:
    """For S states and order m, each output of a trained transformer is within its optimisation
    error plus (K - 1) exp(-(n - m) Delta) of the best-fitting task's, and the largest such error is
    at most 0.03 on average."""
    return retrieval_with_budget(model, prompt)
