"""The predictors that a model can be held to. To the search, every prompt is a tuple of tokens."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lemmacheck.models.calling import Caller
from lemmacheck.numerics.markov.prefixes import add_one_prefixes, bayes_prefixes, empirical_prefixes
from lemmacheck.numerics.markov.samplers import sample_sequences
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.markov.counts import check_size
from lemmacheck.theory.markov.predictors import (
    add_one_predictor,
    bayes_predictor,
    concentration,
    empirical_predictor,
)
from lemmacheck.theory.markov.tasks import MarkovTasks

Tokens = tuple[int, ...]
Sampler = Callable[[int, int, np.random.Generator], np.ndarray]  # gives (count, length) tokens
DEFAULT_LENGTH = 32
_ENTRIES_AT_ONCE = 1 << 22


@dataclass(frozen=True, kw_only=True)
class Reference:
    name: str
    key: str  # tells this reference from others of the same name
    alphabet: int
    size: int  # the numbers in a prediction
    shortest: int  # the fewest tokens that it can predict from
    lengths: tuple[int, int]  # the lengths tried unless the user names others
    predict: Callable[[Tokens], Any]  # None for a prompt that has no prediction
    # The same in floats for every prefix of a batch, with NaN for None, if there is a quick way.
    prefixes: Callable[[np.ndarray], np.ndarray | None]
    sample: Sampler  # the prompts that a mean is taken over
    source: str  # of those prompts, in words
    as_input: Callable[[Tokens], Any] = tuple
    query: int = 0  # tokens that do not count towards a prompt's length


def bayes(*, tasks: Any) -> Reference:
    family = tasks if isinstance(tasks, MarkovTasks) else MarkovTasks(tasks)

    def predict(prompt: Tokens) -> tuple[Fraction, ...] | None:
        try:
            return bayes_predictor(family, prompt)
        except InputError:  # impossible under every task
            return None

    return _on_states(
        "the Bayes predictor",
        family.states,
        family.order,
        key=repr(family),
        predict=predict,
        prefixes=partial(bayes_prefixes, family),
        sample=lambda count, length, rng: sample_sequences(family, count, length, seed=rng),
        source="its tasks",
    )


def add_alpha(*, states: int = 2, order: int = 1, alpha: Any) -> Reference:
    weight = concentration(alpha)
    options: dict[str, Any] = {"states": states, "order": order, "alpha": weight}
    word = "one" if weight == 1 else rational_text(weight)
    return _on_states(
        f"the add-{word} estimator",
        states,
        order,
        predict=partial(add_one_predictor, **options),
        prefixes=partial(add_one_prefixes, **options),
        sample=partial(_random_chains, states, order, float(weight)),
        source=f"chains with Dirichlet({rational_text(weight)}) rows",
    )


def add_one(*, states: int = 2, order: int = 1, alpha: Any = 1) -> Reference:
    return add_alpha(states=states, order=order, alpha=alpha)


def empirical(*, states: int = 2, order: int = 1) -> Reference:
    return _on_states(
        "the empirical frequencies",
        states,
        order,
        predict=partial(empirical_predictor, states=states, order=order),
        prefixes=partial(empirical_prefixes, states=states, order=order),
    )


def given(
    predictor: Any, *, states: int = 2, order: int = 1, reference_logits: bool = False
) -> Reference:
    """A callable or a module of the user's. A callable may return None, to leave a prompt out."""

    def or_nan(prompt: Tokens) -> Any:
        found = predictor(prompt)
        return [np.nan] * states if found is None else found

    check_size(states, order)
    asking = partial(Caller, size=states, logits=reference_logits, name="the reference")
    caller = asking(predictor) if asking(predictor).is_module else asking(or_nan)

    def predict(prompt: Tokens) -> np.ndarray | None:
        with caller.evaluating():
            found = caller.one(prompt)
        return None if np.isnan(found).any() else found

    def prefixes(batch: np.ndarray) -> np.ndarray | None:
        with caller.evaluating():
            return caller.at_every_prefix(batch, order)

    name = getattr(predictor, "__name__", type(predictor).__name__)
    name = f"the reference {name}" if name.isidentifier() else "the reference"
    return _on_states(name, states, order, predict=predict, prefixes=prefixes)


def _on_states(name: str, states: int, order: int, **fields: Any) -> Reference:
    check_size(states, order)
    usual: dict[str, Any] = {
        "key": f"{states} {order}",
        "sample": partial(_random_chains, states, order, 1.0),
        "source": "chains with uniform rows",
    }
    sizes: dict[str, Any] = {"alphabet": states, "size": states, "shortest": order}
    return Reference(name=name, lengths=(order, DEFAULT_LENGTH), **sizes, **usual | fields)


def _random_chains(
    states: int, order: int, alpha: float, count: int, length: int, rng: np.random.Generator
) -> np.ndarray:
    """Each sequence is from a chain of its own."""
    most, parts = max(1, _ENTRIES_AT_ONCE // states ** (order + 1)), []
    for top in range(0, count, most):
        tasks = rng.dirichlet([alpha] * states, (min(most, count - top), states**order))
        parts.append(sample_sequences(tasks, len(tasks), length, balanced=True, seed=rng))
    return np.concatenate(parts)


def lsa(*, d: int, n: int, p: Any, prior: str = "uniform(0,1)") -> Reference:
    """A token is one chain, with state t as bit t. The last is the query, whose label is hidden."""
    from lemmacheck.numerics import optimum, sample_lsa_prompts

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

    def sample(count: int, length: int, rng: np.random.Generator) -> np.ndarray:
        chains, _ = sample_lsa_prompts(count, d=d, n=length - 1, p=p, prior=prior, seed=rng)
        return chains.astype(int) @ (1 << np.arange(d + 1))

    return Reference(
        name="the LSA optimum",
        key=f"{d} {n} {p} {prior}",
        alphabet=2 ** (d + 1),
        size=1,
        shortest=1,
        lengths=(n, n),
        predict=predict,
        prefixes=lambda batch: None,
        sample=sample,
        source="its law",
        as_input=matrix,
        query=1,
    )


REFERENCES: dict[str, Callable[..., Reference]] = {
    "bayes": bayes,
    "add-one": add_one,
    "add-alpha": add_alpha,
    "empirical": empirical,
    "lsa": lsa,
}
