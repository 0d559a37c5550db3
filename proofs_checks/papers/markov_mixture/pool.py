"""Many random families at once, cut from one pool of tasks, for the learning theorems."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from flint import arb

from lemmacheck.numerics import sample_tasks
from lemmacheck.proofs_checks import Comparison, assume, at_least, at_most
from lemmacheck.theory import TransitionCounts, add_one_predictor, marginal_likelihood

from .notation import DELTA, followed_by, value
from .sampling import EQ_47, EQ_48, Floats

POOL, MOST_FAMILIES, FEWEST_FAMILIES = 2**19, 200, 8
ERROR_RATE = Fraction(1, 10**6)
POOLED: dict[str, Any] = {
    "title": "On drawn prompts and families",
    "remark": f"prompts to length 128, each on {FEWEST_FAMILIES} to {MOST_FAMILIES} random "
    "families, in an exact binomial test with delta = 1/20 and error rate 1e-06",
    "note": "The likelihood is divided by its maximum, which only sharpens the bound. As printed, "
    "a prompt of 20 tokens would need more tasks than can be drawn.",
}
SIZES, SLACK = (64, 256, 1024, 4096), 1.5
RATE: dict[str, Any] = {
    "title": "The error falls like 1/sqrt(K)",
    "remark": f"each at K = 64 to 4096, over at least {POOL // SIZES[-1]} random families",
    "ours": True,
    "cost": 2,
}


@lru_cache(maxsize=2)
def pool(states: int, order: int) -> tuple[np.ndarray, np.ndarray]:
    """Tasks from the uniform prior, and the logarithms of their entries, in float32."""
    tasks = sample_tasks(POOL, states=states, order=order).astype(np.float32)
    return tasks, np.log(np.maximum(tasks, 1e-30)).reshape(POOL, -1)


def predictions(prompt: TransitionCounts, K: int) -> Floats:
    """(families, states): the Bayes predictor of each of many disjoint families of K tasks."""
    count = min(POOL // K, MOST_FAMILIES)
    tasks, logs = (part[: count * K] for part in pool(prompt.states, prompt.order))
    scores = (logs @ np.ravel(prompt.table).astype(np.float32)).reshape(count, 1, K)
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    sums = (weights @ tasks[:, prompt.last].reshape(count, K, -1))[:, 0].astype(float)
    return sums / sums.sum(axis=1, keepdims=True)


def within_the_bound(
    prompt: TransitionCounts, target: Sequence[Any], u: arb, bias: Any = 0
) -> Comparison:
    """If (48) holds with probability 1 - delta, then hardly ever do k families exceed it.

    K is 16 times the least that (47) admits, so that the bound is 0.35, if the pool allows.
    """
    rows = (row for row in prompt.table if any(row))
    peak = math.prod(Fraction(math.prod(N**N for N in row), sum(row) ** sum(row)) for row in rows)
    at = {"u": u, "rho": marginal_likelihood(prompt) / peak}
    K = min(16 * math.ceil(float(value(EQ_47, **at))), POOL // FEWEST_FAMILIES)
    errors = np.sort(abs(predictions(prompt, K) - np.array(target, float)).max(axis=1))
    n = len(errors)
    below = accumulate(math.comb(n, i) * DELTA**i * (1 - DELTA) ** (n - i) for i in range(n + 1))
    k = next(k for k, chance in enumerate(below, 1) if 1 - chance <= ERROR_RATE)
    bound = float(value(EQ_48, **at, K=K) + bias)
    label = f"the error that {k} of {n} families reach"
    return at_most(errors[-k], bound, tolerance=0, label=label, at={"K": K})


def falls_like_a_root(sequence: TransitionCounts) -> Iterator[Comparison]:
    """The root mean square distance of the Bayes predictor from the add-one rule is within a factor
    1.5 of sigma/sqrt(K). Here sigma^2 is E[L^2 (P - f)^2]/E[L]^2 under the uniform prior, for the
    prompt's likelihood L, a task's chance P of a 1 and its mean f."""
    f = add_one_predictor(sequence)[1]
    twice = replace(sequence, table=tuple(tuple(2 * N for N in row) for row in sequence.table))
    spread = marginal_likelihood(twice) / marginal_likelihood(sequence) ** 2
    mean = add_one_predictor(twice)[1]  # of P, under the weights L^2
    square = mean * add_one_predictor(replace(followed_by(twice, 1), last=twice.last))[1]
    sigma = math.sqrt(spread * (square - 2 * f * mean + f**2))
    sizes = [K for K in SIZES if 8 * spread <= K]
    assume(len(sizes) > 1, "at K = 1024, about eight tasks or more fit the prompt")
    for K in sizes:
        error = math.sqrt(((predictions(sequence, K)[:, 1] - float(f)) ** 2).mean())
        yield at_most(error, SLACK * sigma / math.sqrt(K), tolerance=0, at={"K": K})
        yield at_least(error, sigma / math.sqrt(K) / SLACK, tolerance=0, at={"K": K})
