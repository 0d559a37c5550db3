"""Lemma 4: H and b for chains of any length."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import sympy

from lemmacheck.proofs_checks import Paper, at_most, equal
from lemmacheck.theory import Bernoulli, SampleModel

from . import printed, typeset
from .convexity import each_feature
from .notation import CHANCE, NAME, SIZES, chains, derived, n
from .printed import kernel_mean

section = Paper(NAME)
SMALL: dict[str, list[Any]] = {"d": [1, 2], "n": [1, 2], "p": [Fraction(1, 2)]}


def printed_H(d: int) -> Any:
    features = derived(d).features
    return sympy.Matrix([[printed.lemma_4_entry(r[1:], c[1:]) for c in features] for r in features])


def factorised_H(d: int) -> Any:
    """The H of the proof, which multiplies the query's moment by the context's."""
    features = derived(d).features
    query = sympy.Matrix([[kernel_mean((r[0], c[0])) for c in features] for r in features])
    return query.multiply_elementwise(printed_H(d))


def at(matrix: Any, n: int, p: Fraction) -> Any:
    return matrix.xreplace({sympy.Symbol("n"): sympy.S(n), sympy.Symbol("p"): sympy.S(p)})


@section.exhaustive(
    "lemma-4",
    cases=SMALL,
    coverage="d and n up to 2",
    title="H and b for any d",
    uses=["lemma-3"],
    expect="refuted",
    weight=3,
    printed="H holds the moments of G alone, and does not depend on the query's indices i and j",
    correction="multiply by the chance that x_i = x_j = 1, inside both expectations",
    latex=typeset.LEMMA_4,
)
def _(d: int, n: int, p: Fraction) -> Any:
    """The matrix of the normal equations is the printed H, in powers of the kernel."""
    return equal(at(printed_H(d), n, p), derived(d, n, p).H, label="H", names=("printed", "true"))


@section.certificate(
    "lemma-4/no-solution", method="exact ranks", ours=True, title="The printed system for d = 2"
)
def _() -> Any:
    """At d = 2, n = 100 and p = 3/10 the printed H has rank 6 of 12, and no X solves H X = b."""
    H, b = at(printed_H(2), 100, Fraction(3, 10)), derived(2, 100, Fraction(3, 10)).b
    return equal([H.to_DM().rank(), H.row_join(b).to_DM().rank()], [6, 7])


@section.symbolic("lemma-4/step-normal-equations", title="Equation 30, in any coordinate")
def _() -> Any:
    """The slope of (X . F - y)^2 in X_r is 2 (F_r F . X - y F_r)."""
    X, F, others, y = sympy.symbols("X F others y")
    return equal(((X * F + others - y) ** 2).diff(X), 2 * (F * (X * F + others) - y * F))


@section.exhaustive(
    "lemma-4/step-factorise",
    cases=SMALL,
    coverage="d and n up to 2",
    title="The query is independent of the context",
    expect="refuted",
    weight=3,
    printed="E[x_i x_j G G] = E[x_i x_j] E[G G]",
    correction="they share the kernel, and are independent only given it",
    latex=typeset.FACTORISED,
)
def _(d: int, n: int, p: Fraction) -> Any:
    """Each entry of H is the query's moment times the context's."""
    return equal(derived(d, n, p).H, at(factorised_H(d), n, p), names=("true", "printed"))


def given_the_kernel() -> tuple[SampleModel, Any, Any, Any]:
    """Three events of one chain, with any joint law. The query's is drawn afresh."""
    first, second, query, a, b, c, m = sympy.symbols("first second query a b c m")
    laws = {first: Bernoulli(a), second: Bernoulli(b * first + c * (1 - first))}
    weights = sympy.symbols("m1 m2 m3")
    chance = m + weights[0] * first + weights[1] * second + weights[2] * first * second
    return SampleModel(n, draw={**laws, query: Bernoulli(chance)}), first, second, query


@section.symbolic("lemma-4/step-factorise/corrected", vars={"n": SIZES["n"]})
def _() -> Any:
    """Given the kernel, E[x_i x_j G_st G_uv] = E[x_i x_j] E[G_st G_uv], at any times."""
    model, first, second, query = given_the_kernel()
    context = model.mean(first) * model.mean(second)
    return equal(model.expect(query * context), model.expect(query) * model.expect(context))


@section.certificate(
    "lemma-4/cost-of-factorising",
    method="an exact solve",
    ours=True,
    title="What the factorised H costs",
)
def _() -> Iterator[Any]:
    """At d = 2, n = 100 and p = 3/10, the solution of the factorised system has a true loss of
    0.28786, against the optimal 0.24419."""
    moments = derived(2, 100, Fraction(3, 10))
    X = at(factorised_H(2), 100, Fraction(3, 10)).LUsolve(moments.b)
    for loss, digits in [(moments.relaxed_loss(X), 28786), (moments.optimal_relaxed_loss, 24419)]:
        yield at_most(abs(loss * 10**5 - digits), Fraction(1, 2))


@section.symbolic("lemma-4/step-double-sum", vars={"n": SIZES["n"]}, title="The double sum")
def _() -> Any:
    """Given the kernel, n^2 E[G_st G_uv] is n times the chance that one chain is 1 at all four
    times, plus n(n-1) times the product of the chances for each pair of times."""
    model, first, second, _ = given_the_kernel()
    E = model.expect
    split = n * E(first * second) + n * (n - 1) * E(first) * E(second)
    return equal(n**2 * E(model.mean(first) * model.mean(second)), split)


section.claim(
    "lemma-4/step-markov",
    "(p*a + (1 - p)*b)*p11 + (1 - p*a - (1 - p)*b)*p01"
    " == p*(a*p11 + (1 - a)*p01) + (1 - p)*(b*p11 + (1 - b)*p01)",
    vars=dict.fromkeys(["p", "p01", "p11"], CHANCE) | dict.fromkeys("ab", "real [0, 1]"),
    title="One more step keeps the form p (P^k)_11 + (1-p) (P^k)_01",
)


@section.symbolic(
    "lemma-4/step-one-chain",
    vars=SIZES,
    sizes="times up to 5",
    title="Two or four times of a chain",
)
def _() -> Iterator[Any]:
    """E[x_i x_j] and E[z_s z_t z_u z_v] are the printed means of products of kernel powers."""
    model, z = chains(5)
    for times in (*combinations_with_replacement(z, 2), *combinations_with_replacement(z, 4)):
        product = sympy.Mul(*(z[time] for time in times))
        yield equal(model.expect(product), kernel_mean(times), at={"times": times})


@section.symbolic(
    "lemma-4/step-two-chains", vars=SIZES, sizes="times up to 4", title="Two chains, and b"
)
def _() -> Iterator[Any]:
    """For two distinct chains, such as the query and one of the context in b, the mean of
    z_s z_t z'_u z'_v is the printed mean of the product of their two chances."""
    model, z = chains(4)
    pairs = combinations_with_replacement(z, 2)
    for (s, t), (u, v) in combinations_with_replacement(pairs, 2):
        mean = model.expect(z[s] * z[t] * model.mean(z[u] * z[v]))
        yield equal(mean, kernel_mean((s, t), (u, v)), at={"times": (s, t, u, v)})


@section.exhaustive(
    "lemma-4/step-position",
    cases=lambda: each_feature(6),
    coverage="every feature for d up to 6",
    title="The index of an entry",
    expect="refuted",
    weight=1,
    printed="the sum of d + 1 - k, which gives the positions 1, 2, 4 for d = 1",
    correction="the sum of d - k",
)
def _(d: int, j: int, s: int, t: int, r: int) -> Any:
    """The r-th feature x_j G_st has index (j-1) m + t + the sum of d + 1 - k, k = 0, ..., s - 2."""
    m = (d + 1) * (d + 2) // 2
    return equal(
        (j - 1) * m + t + sum(d + 1 - k for k in range(s - 1)),
        r,
        label="the position",
        names=("printed", "true"),
    )


section.follows(
    "lemma-4/step-position/corrected",
    "The index is (j-1) m + t + the sum of d - k over k = 0, ..., s - 2.",
    proved_by=["eq-11/corrected"],
)
