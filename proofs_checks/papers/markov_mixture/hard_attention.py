"""Theorem 2's network in the limit of hard attention, in exact arithmetic and without Torch.

Every score is beta times a whole number, so in the limit a position averages the values whose score
is greatest. All weights but the logarithms of the last matrix are whole numbers too. Those
logarithms turn the last hidden units into exponents of the transition probabilities.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np
from flint import arb

from lemmacheck import models
from lemmacheck.theory import MarkovTasks

from .notation import PAIR, ball

PRINTED, UNDER_24, REPAIRED = "equation-43", "equation-24", "repaired"
START = "start"  # the token in front of every prompt
Weights = dict[str, np.ndarray]


@cache
def whole_weights(variant: str, length: int = 1) -> tuple[np.ndarray, Weights, Weights]:
    """The embedding and both layers at beta = 1, less the matrix of logarithms."""
    weights = models.BayesConstruction(PAIR, length=length, scale=1, variant=variant).weights()
    del weights["blocks.1.W_2.weight"]
    exact = {name: np.frompyfunc(_whole, 1, 1)(matrix) for name, matrix in weights.items()}
    first, second = (
        {
            name.removesuffix(".weight").rpartition(".")[2]: matrix
            for name, matrix in exact.items()
            if name.startswith(f"blocks.{index}.")
        }
        for index in (0, 1)
    )
    return exact["embedding.weight"], first, second


def _whole(value: float) -> int:
    if value != int(value):
        raise ValueError(f"the weight {value} is not a whole number")
    return int(value)


def embed(embedding: np.ndarray, tokens: Sequence[int | str]) -> np.ndarray:
    return embedding[[(START, 0, 1).index(token) for token in tokens]]


def attend(layer: Weights, x: np.ndarray, t: int, variant: str) -> np.ndarray:
    """Position t after the attention update: (43) for that variant, and (23) for the others."""
    p_K, p_V = layer["p_K"][t::-1], layer["p_V"][t::-1]
    if variant != PRINTED:
        p_K, p_V = p_K @ layer["W_K"].T, p_V @ layer["W_V"].T
    keys, values = x[: t + 1] @ layer["W_K"].T + p_K, x[: t + 1] @ layer["W_V"].T + p_V
    scores = keys @ (layer["W_Q"] @ x[t])
    chosen = values[scores == scores.max()]
    total = layer["W_O"] @ chosen.sum(axis=0)
    return x[t] + (total if len(chosen) == 1 else total * Fraction(1, len(chosen)))


def hidden_units(layer: Weights, x: np.ndarray) -> np.ndarray:
    return np.maximum(layer["W_1"] @ x, 0)


def last_hidden_units(prompt: Sequence[int], variant: str) -> np.ndarray:
    """The second layer's four units at the prompt's end. The proof says they are N_ab / (n + 1)."""
    n = len(prompt)
    embedding, first, second = whole_weights(variant, n)
    x = embed(embedding, [START, *prompt])
    attended = [attend(first, x, t, variant) for t in range(n + 1)]
    x = np.array([row + first["W_2"] @ hidden_units(first, row) for row in attended])
    return hidden_units(second, attend(second, x, n, variant))


def limit_output(
    tasks: MarkovTasks, prompt: Sequence[int], variant: str, built_for: int
) -> Fraction | arb:
    """The network's chance of a 1: a rational if the exponents are whole, and otherwise a ball."""
    units = last_hidden_units(prompt, variant)
    exponents = units * (Fraction(2) / (1 - sum(units)) if variant == REPAIRED else built_for + 1)
    number = Fraction if all(power.denominator == 1 for power in exponents) else ball
    weights = [
        math.prod(
            number(p) ** number(power) for p, power in zip(row_0 + row_1, exponents, strict=True)
        )
        for row_0, row_1 in tasks.matrices
    ]
    ones = [number(matrix[prompt[-1]][1]) for matrix in tasks.matrices]
    return sum(w * one for w, one in zip(weights, ones, strict=True)) / sum(weights)
