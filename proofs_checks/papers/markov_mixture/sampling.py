"""Random task families in floating point, for the statements that hold with high probability."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lemmacheck.proofs_checks import Paper
from lemmacheck.theory import TransitionCounts

from .notation import PATIENT, integers_from, positive

Floats = NDArray[np.float64]
CONSTANT = 8  # of (48)
BLIND = "the bound is far above the sampled errors, so sampling cannot catch a wrong constant"


def log_likelihoods(family: Floats, prompts: Sequence[TransitionCounts]) -> Floats:
    """(prompts, tasks): the log-likelihood of each prompt, given its first context."""
    tables = np.array([prompt.table for prompt in prompts], float)
    return tables.reshape(len(prompts), -1) @ np.log(family).reshape(len(family), -1).T


def finite_prior(family: Floats, prompts: Sequence[TransitionCounts]) -> tuple[Floats, Floats]:
    """For each prompt, rho_K of (52) and the Bayes predictor's distribution."""
    logs = log_likelihoods(family, prompts)
    peak = logs.max(1)
    weights = np.exp(logs - peak[:, None])
    sums = np.array([w @ family[:, p.last] for w, p in zip(weights, prompts, strict=True)])
    marginals = np.exp(peak) * weights.mean(1) / family.shape[1]
    return marginals, sums / sums.sum(1, keepdims=True)


def sampling_error(u: float, K: int, rho: float) -> float:
    """The bound (48), with u = log(4/delta)."""
    return CONSTANT * math.sqrt(u / (K * rho))


def sampling_step(paper: Paper, id: str, title: str) -> None:
    """The step that arrives at (48). It shares its constant with the statements."""
    paper.claim(
        id,
        f"4*sqrt(2*u/(K*rho)) + 8*u/(3*K*rho) <= {CONSTANT}*sqrt(u/(K*rho))",
        vars=positive("u rho") | integers_from(1, "K"),
        assume=["K >= 32*u/rho"],
        title=title,
        timeout=PATIENT,
    )
