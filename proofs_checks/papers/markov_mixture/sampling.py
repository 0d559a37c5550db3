"""The error of a finite prior: its bound as a formula, and random families in floating point."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lemmacheck.theory import TransitionCounts

Floats = NDArray[np.float64]
U = "log(4/delta)"
EQ_47, EQ_48 = "32*u/rho", "8*sqrt(u/(K*rho))"  # the least K, and the bound, with u for U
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


def at_delta(formula: str, u: str = U) -> str:
    """A formula in u, with the logarithm written out."""
    return re.sub(r"\bu\b", u, formula)
