"""Random prompts of binary Markov chains, and the features that one layer sees in them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.expectations.laws import Beta
from lemmacheck.theory.lsa.setting import DEFAULT_PRIOR, numeric_setting, whole_number

Floats = NDArray[np.float64]


def sample_lsa_prompts(
    count: int,
    *,
    d: int,
    n: int,
    p: Any,
    prior: str = DEFAULT_PRIOR,
    seed: int | np.random.Generator = 0,
) -> tuple[Floats, Floats]:
    """Chains (count, n + 1, d + 1) of 0s and 1s, and each prompt's kernel (p01, p11).

    The last chain is the query, label included. `p` is the chance that a chain starts at 1: a
    number, or an array with one value for each prompt.
    """
    count, d, n = whole_number(count, "count"), whole_number(d, "d"), whole_number(n, "n")
    per_prompt = np.ndim(p) > 0
    setting = numeric_setting(n, 0 if per_prompt else p, prior)
    start = np.asarray(p, float) if per_prompt else np.full(count, float(setting.p))
    if start.shape != (count,) or not np.all((start >= 0) & (start <= 1)):
        raise InputError(f"p must be one probability, or one for each of the {count} prompts")
    random = np.random.default_rng(seed)
    draw = random.beta if isinstance(setting.prior, Beta) else random.uniform
    first, second = map(float, setting.prior.parameters())
    kernels = draw(first, second, (count, 2))
    chains, chance = np.empty((count, n + 1, d + 1)), start[:, None]
    for time in range(d + 1):
        ones = random.random((count, n + 1)) < chance
        chains[..., time], chance = ones, np.where(ones, kernels[:, 1:], kernels[:, :1])
    return chains, kernels


def lsa_features(chains: ArrayLike) -> Floats:
    """The features x_j G_st of chains (..., n + 1, d + 1), in the order of `derive_lsa`.

    >>> lsa_features([[1, 0], [1, 1], [1, 0]]).tolist()
    [1.0, 0.5, 0.5]
    """
    z = np.asarray(chains, float)
    if z.ndim < 2 or min(z.shape[-2:]) < 2:
        raise InputError(f"chains must have shape (..., n + 1, d + 1), not {z.shape}")
    context, x = z[..., :-1, :], z[..., -1, :-1]
    G = context.swapaxes(-1, -2) @ context / context.shape[-2]
    g = G[..., *np.triu_indices(z.shape[-1])]
    return (x[..., :, None] * g[..., None, :]).reshape(*z.shape[:-2], -1)
