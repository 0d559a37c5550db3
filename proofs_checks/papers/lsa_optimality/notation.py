"""The paper's symbols, and its prompts as models for the expectation engine.

The paper calls the last row of P "b". Here it is v, and b is the right-hand side of H X = b.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from lemmacheck.proofs_checks import equal
from lemmacheck.theory import Bernoulli, LsaDerivation, SampleModel, Uniform, derive_lsa

NAME = "lsa-optimality"

n, p, c1, c2, p01, p11, x, y = sympy.symbols("n p c1 c2 p01 p11 x y")
SIZES = {"n": "int [1, oo)", "p": "real (0, 1)"}
BIT, CHANCE = "int [0, 1]", "real (0, 1)"
KERNEL = {p01: Uniform(0, 1), p11: Uniform(0, 1)}
SIMPLE_P = [Fraction(*pair) for pair in [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4)]]


def next_one(state: Any) -> Any:
    """The chance of a 1 after this state."""
    return p01 + (p11 - p01) * state


# Chains of two states. Outside a mean, x and y are the query's.
PROMPT = SampleModel(n, latent=KERNEL, draw={x: Bernoulli(p), y: Bernoulli(next_one(x))})
E, mean = PROMPT.expect, PROMPT.mean
Gxx, Gxy, Gyy = g = sympy.Matrix([mean(x * x), mean(x * y), mean(y * y)])


def distinct(first: Any, second: Any) -> Any:
    """The sum of first_i second_j over pairs i != j of the context, divided by n^2."""
    return mean(first) * mean(second) - mean(first * second) / n


def chains(length: int) -> tuple[SampleModel, dict[int, Any]]:
    """Longer chains, and their states by time."""
    z = {time: sympy.Symbol(f"z{time}") for time in range(1, length + 1)}
    laws = {z[time]: Bernoulli(next_one(z[time - 1]) if time > 1 else p) for time in z}
    return SampleModel(n, latent=KERNEL, draw=laws), z


@cache
def derived(d: int, n: int | None = None, p: Fraction | None = None) -> LsaDerivation:
    return derive_lsa(d, n=n, p=p)


# In the claim language: the first two moments of p01, and of p11.
FIRST, SECOND = "integral(t, t, 0, 1)", "integral(t^2, t, 0, 1)"


def labels(*states: str) -> str:
    """The mean over the kernel of the chance that each of these states is followed by a 1."""
    product = "*".join(f"(p01 + (p11 - p01)*{state})" for state in states)
    return f"integral(integral({product}, p01, 0, 1), p11, 0, 1)"


def blocks(names: str) -> Any:
    """Symbols that do not commute. An identity in them holds for matrices of every size."""
    return sympy.symbols(names, commutative=False)


BY_BLOCKS: dict[str, Any] = {
    "method": "expanding products of blocks that do not commute, which covers every size",
    "cites": ["SymPy"],
}


def same_blocks(left: Any, right: Any, label: str) -> Iterator[Any]:
    """Every product of blocks has the same coefficient on both sides."""
    sides = [sympy.expand(side).as_coefficients_dict() for side in (left, right)]
    for word in sympy.ordered(sides[0].keys() | sides[1].keys()):
        yield equal(sides[0][word], sides[1][word], label=label, at={"product": word})
