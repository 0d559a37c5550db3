"""Theorem 2: a two-layer transformer computes the Bayes predictor.

The theorem and its two remarks are run in float64, in the class that is also trained.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from lemmacheck import models
from lemmacheck.numerics import bayes_prefixes, sample_sequences, sample_tasks
from lemmacheck.proofs_checks import Comparison, Paper, at_most

from .hard_attention import PRINTED, REPAIRED
from .measures import binary_sequences
from .notation import NAME, PAIR

section = Paper(NAME)

LIMIT = r"\lim_{\beta \to \infty} f_\theta(s_{1:n}) = f_K(s_{1:n})"
ROUNDING = 1e-12
IN_FLOAT64 = (
    "float64 with beta = 60: every sequence up to length 10 for K = 1, 2 and 5, and samples of "
    "length 128 for K = 2, 32 and 1024"
)


def errors(tasks: np.ndarray, sequences: np.ndarray, **options: Any) -> np.ndarray:
    """By position, the largest error of the network that is built for these sequences' length."""
    network = models.BayesConstruction(tasks, length=sequences.shape[1], **options)
    return abs(network.predict(sequences) - bayes_prefixes(tasks, sequences)).max(axis=(0, 2))


def long_samples(K: int, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    count = 4 if K > 100 else 50
    sequences = sample_sequences(sample_tasks(count, seed=rng), count, 128, balanced=True, seed=rng)
    return sample_tasks(K, margin=0.01, seed=rng), sequences


@section.measurement(
    "theorem-2",
    title="A transformer computes the Bayes predictor",
    latex=LIMIT,
    coverage=f"the printed weights with (43), one length at a time, in {IN_FLOAT64}",
    note="The proof adds a start token that the architecture lacks. The readout is free to store "
    "every task and could form the logits itself, so a width of 13 would do as well.",
    uses=["lemma-1", "remark-1"],
    needs="torch",
    cost=3,
)
def _(rng: Generator) -> Iterator[Comparison]:
    """For each prompt length, a transformer with two layers, one head and width 13 + K gives the
    Bayes predictor in the limit of hard attention."""
    families = [sample_tasks(K, margin=0.01, seed=rng) for K in (1, 2, 5)]
    short = [(tasks, binary_sequences(n)) for tasks in families for n in range(1, 11)]
    long = [long_samples(K, rng) for K in (2, 32, 1024)]
    for label, cases in (("error up to length 10", short), ("error at length 128", long)):
        yield at_most(
            max(errors(*case, variant=PRINTED)[-1] for case in cases), ROUNDING, label=label
        )


@section.measurement(
    "theorem-2/corrected",
    title="One network for every length, within appendix A",
    latex=LIMIT + r" \quad \text{for every } n",
    coverage=f"the repaired weights at every position, in {IN_FLOAT64}",
    uses=["theorem-2/step-43/corrected", "lemma-1", "remark-1"],
    needs="torch",
    ours=True,
    cost=2,
)
def _(rng: Generator) -> Iterator[Comparison]:
    """One transformer of those sizes, with the attention of (23) and (24), gives the Bayes
    predictor on prompts of every length in the limit of hard attention."""
    short = [(sample_tasks(K, margin=0.01, seed=rng), binary_sequences(10)) for K in (1, 2, 5)]
    long = [long_samples(K, rng) for K in (2, 32, 1024)]
    for label, cases in (("error up to length 10", short), ("error up to length 128", long)):
        yield at_most(
            max(errors(*case, variant=REPAIRED).max() for case in cases), ROUNDING, label=label
        )


@section.measurement(
    "theorem-2/minimiser",
    title="The minimiser of the loss is in the class",
    coverage="the repaired weights in float64, with K = 5, on every prompt up to length 10",
    needs="torch",
)
def _(rng: Generator) -> Comparison:
    """One transformer equals the Bayes predictor at all the lengths that the loss (2) sees, and so
    minimises it."""
    tasks = sample_tasks(5, margin=0.01, seed=rng)
    return at_most(
        errors(tasks, binary_sequences(10), variant=REPAIRED).max(), ROUNDING, label="error"
    )


@section.measurement(
    "theorem-2/architecture",
    title="The network that is run has the paper's attention",
    coverage="random weights and inputs in float64, on six positions",
    note="The construction leaves the value encoding at zero, so its own check cannot see it.",
    needs="torch",
    ours=True,
)
def _(rng: Generator) -> Iterator[Comparison]:
    """For any weights, an attention layer of the class that is trained computes (23) and (24), or
    with the encodings added after W_K and W_V, (43)."""
    import torch

    for variant in (REPAIRED, PRINTED):
        built = models.BayesConstruction(PAIR, length=5, variant=variant).network()
        layer: Any = built.blocks[0].attention
        drawn = {name: rng.normal(size=w.shape) / 2 for name, w in layer.state_dict().items()}
        layer.load_state_dict({name: torch.from_numpy(w) for name, w in drawn.items()})
        W_Q, W_K, W_V, W_O = (drawn[f"W_{name}.weight"] for name in "QKVO")
        p_K, p_V, x = drawn["p_K"], drawn["p_V"], rng.normal(size=(6, len(W_O)))
        if variant == REPAIRED:
            p_K, p_V = p_K @ W_K.T, p_V @ W_V.T
        for n, output in enumerate(layer(torch.from_numpy(x[None]))[0].numpy()):
            scores = np.exp([(W_K @ x[i] + p_K[n - i]) @ (W_Q @ x[n]) for i in range(n + 1)])
            values = np.array([W_V @ x[i] + p_V[n - i] for i in range(n + 1)])
            error = abs(output - W_O @ (scores @ values) / scores.sum()).max()
            yield at_most(error, ROUNDING, label="error", at={"variant": variant, "n": n})


@section.measurement(
    "remark-2",
    title="The error against the attention scale",
    latex=r"|f_\theta(s_{1:n}) - f_K(s_{1:n})| \le 8 L\, n (n + 1)\, e^{-\beta}",
    coverage="the printed weights with (43), in float64, on 50 sequences of length 128 with K = 32",
    note="The bound is ours, with L the largest |log P|. The copy is off by at most n exp(-beta), "
    "so each count by 2 (n + 1) times that, and each logit by 4 L times that again.",
    uses=["theorem-2/step-limit"],
    needs="torch",
    cost=2,
)
def _(rng: Generator) -> Iterator[Comparison]:
    """A large enough beta brings the network as near the Bayes predictor as one likes: the error
    is at most 8 L n (n + 1) exp(-beta)."""
    tasks, sequences = long_samples(32, rng)
    n, L = sequences.shape[1], -np.log(tasks.min())
    for beta in (5, 10, 15, 20, 25, 30):
        error = errors(tasks, sequences, variant=PRINTED, scale=beta)[-1]
        yield at_most(error, 8 * L * n * (n + 1) * math.exp(-beta), label=f"error at beta = {beta}")
