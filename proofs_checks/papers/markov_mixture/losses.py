"""The predictors, losses and bounds of which Theorem 4 speaks.

T is the training length and T0 the warm-up length, so the loss sees prompts of lengths T0 to T - 1.
In typed claims D is the excess loss Delta_K of (64), and rhoT the floor under rho at those lengths.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb
from numpy.random import Generator

from lemmacheck.numerics import count_classes, sample_tasks
from lemmacheck.theory import MarkovTasks, TransitionCounts, add_one_predictor, bayes_predictor

from ..claims import ranging_over, sizes
from .notation import (
    DELTA,
    MU,
    ball,
    followed_by,
    integers_from,
    log,
    loss,
    loss_text,
    non_degenerate,
    prompts,
    rho_finite,
)
from .sampling import finite_prior

Predictor = Callable[[TransitionCounts], Fraction]
RHO_T = "(4*mu/(T^2*2^(T - 2)))"
LENGTHS = integers_from(1, "n") | integers_from(2, "T")

# In typed claims the loss sees M prompts, of span = T - T0 lengths. The j-th has the chance r[j],
# and on it the Bayes predictor gives fK[j], the add-one rule f[j], and any other predictor g[j].
PROMPTS = {"r": "sequence of real [0, 1]", "fK": "sequence of real (0, 1)"} | sizes("M span")
PREDICTORS = ranging_over("sequence of real (0, 1)")


def excess_text(g: str) -> str:
    """A predictor's loss (2), less that of the Bayes predictor."""
    more = f"{loss_text('fK[j]', f'{g}[j]')} - {loss_text('fK[j]', 'fK[j]')}"
    return f"sum(r[j]*({more}), j, 1, M)/span"


def f_unif(prompt: TransitionCounts) -> Fraction:
    return add_one_predictor(prompt)[1]


def f_finite(tasks: MarkovTasks) -> Predictor:
    return lambda prompt: bayes_predictor(tasks, prompt)[1]


def contrary_at(n: int) -> Predictor:
    """The add-one rule, but its opposite on prompts of length n."""
    return lambda prompt: 1 - f_unif(prompt) if prompt.length == n else f_unif(prompt)


def objective(tasks: MarkovTasks, g: Predictor, T0: int, T: int) -> arb:
    """The pretraining loss (2), summed over every prompt and next token."""
    terms = (
        ball(size * rho_finite(tasks, followed_by(prompt, token)))
        * loss(Fraction(token), g(prompt))
        for m in range(T0, T)
        for prompt, size in count_classes(m)
        for token in (0, 1)
    )
    return sum(terms, arb(0)) / (T - T0)


def excess(tasks: MarkovTasks, g: Predictor, T0: int, T: int) -> arb:
    return objective(tasks, g, T0, T) - objective(tasks, f_finite(tasks), T0, T)


def pinsker_term(tasks: MarkovTasks, g: Predictor, T0: int, T: int, n: int) -> Fraction:
    """The right side of (70)."""
    f_K = f_finite(tasks)
    terms = (size * rho_finite(tasks, s) * (g(s) - f_K(s)) ** 2 for s, size in count_classes(n))
    return 2 * sum(terms, Fraction(0)) / (T - T0)


def rho_floor(T: int) -> Fraction:
    """rhoT."""
    return 4 * MU / (T**2 * 2 ** (T - 2))


def union_log(T: int, T0: int, delta: Fraction = DELTA) -> arb:
    """log(4M/delta), where M is the number of prompts that the loss sees."""
    return log(4 * (2**T - 2**T0) / delta)


def eq_68(T: int, T0: int, delta: Fraction = DELTA) -> arb:
    """K times the bound (68) on Delta_K."""
    return ball(64 * (T + 1) ** 2 / (T * rho_floor(T))) * union_log(T, T0, delta)


def explicit_bound(n: int, T0: int, T: int, K: int) -> arb:
    """The proof's last explicit bound, with the root corrected and its own choice of alpha and
    delta. The smoothing term is given its largest value, 1/2."""
    Delta_K = eq_68(T, T0, Fraction(1, 2 * K)) / K
    return (ball((n + 1) ** 2 * (T - T0) / MU) * log(K) * Delta_K).sqrt() + ball(Fraction(1, 2))


@dataclass
class Draw:
    """A random family of K tasks and a random non-degenerate prompt, at T = 4 and T0 = n = 3."""

    Delta_K: float
    prompt: TransitionCounts
    rho_K: float
    f_K: float


def draw(K: int, rng: Generator) -> Draw:
    sequences = list(prompts([3]))  # at this length each is a class of its own
    rho_K, f_K = finite_prior(sample_tasks(K, seed=rng), sequences)
    uniform = np.array([add_one_predictor(prompt) for prompt in sequences], float)
    i = rng.choice([i for i, prompt in enumerate(sequences) if non_degenerate(prompt)])
    return Draw(rho_K @ (f_K * np.log(f_K / uniform)).sum(1), sequences[i], rho_K[i], f_K[i, 1])
