"""The predictors that a model can be held to. To the search, every prompt is a tuple of tokens."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.counts import check_size
from lemmacheck.theory.markov.predictors import add_one_predictor, bayes_predictor
from lemmacheck.theory.markov.tasks import MarkovTasks

Tokens = tuple[int, ...]
DEFAULT_LENGTH = 32


@dataclass(frozen=True)
class Reference:
    name: str
    key: str  # tells this reference from others of the same name
    alphabet: int
    shortest: int  # the fewest tokens that it can predict from
    lengths: tuple[int, int]  # the lengths tried unless the user names others
    predict: Callable[[Tokens], Any]  # None for a prompt that cannot occur
    as_input: Callable[[Tokens], Any] = tuple
    query: int = 0  # tokens that do not count towards a prompt's length


def bayes(*, tasks: Any) -> Reference:
    family = tasks if isinstance(tasks, MarkovTasks) else MarkovTasks(tasks)

    def predict(prompt: Tokens) -> tuple[Fraction, ...] | None:
        try:
            return bayes_predictor(family, prompt)
        except InputError:  # impossible under every task
            return None

    name, lengths = "the Bayes predictor", (family.order, DEFAULT_LENGTH)
    return Reference(name, repr(family), family.states, family.order, lengths, predict)


def add_one(*, states: int = 2, order: int = 1) -> Reference:
    check_size(states, order)

    def predict(prompt: Tokens) -> tuple[Fraction, ...]:
        return add_one_predictor(prompt, states=states, order=order)

    lengths = (order, DEFAULT_LENGTH)
    return Reference("the add-one estimator", f"{states} {order}", states, order, lengths, predict)


def lsa(*, d: int, n: int, p: Any, prior: str = "uniform(0,1)") -> Reference:
    """A token is one chain, with state t as bit t. The last is the query, whose label is hidden."""
    from lemmacheck.numerics import optimum

    best = optimum(d, n=n, p=p, prior=prior)
    v, A = np.array(best.v, dtype=float).ravel(), np.array(best.A, dtype=float)

    def matrix(prompt: Tokens) -> np.ndarray:
        Z = (np.array(prompt) >> np.arange(d + 1)[:, None] & 1).astype(float)
        Z[d, -1] = 0
        return Z

    def predict(prompt: Tokens) -> tuple[float]:
        Z = matrix(prompt)
        G = Z[:, :-1] @ Z[:, :-1].T / (len(prompt) - 1)
        return (float(v @ G @ A @ Z[:d, -1]),)

    key = f"{d} {n} {p} {prior}"
    return Reference("the LSA optimum", key, 2 ** (d + 1), 1, (n, n), predict, matrix, query=1)


REFERENCES: dict[str, Callable[..., Reference]] = {"bayes": bayes, "add-one": add_one, "lsa": lsa}
