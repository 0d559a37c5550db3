"""Equation 10 and Proposition 1: from the relaxed minimiser X* back to real parameters."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

from lemmacheck import numerics
from lemmacheck.proofs_checks import Paper, assume, at_least, at_most, equal, less_than
from lemmacheck.theory import LsaDerivation, lsa_coefficients

from . import printed, typeset
from .notation import BIT, BY_BLOCKS, NAME, SIMPLE_P, SIZES, blocks, derived, n, p, same_blocks

section = Paper(NAME)
SMALL: dict[str, Any] = {"n": range(1, 14), "p": SIMPLE_P}
# The discriminant at X* has the sign of this polynomial.
DELTA = "((n - 1)^2*p*(1 - p) + (n - 1)*(4 - p))^2 - 6*(n - 1)*(14*p + 1) - 207"


def loss(moments: LsaDerivation, v: Any, A: Any) -> Any:
    """The exact loss of parameters that may hold square roots."""
    X = sympy.Matrix(lsa_coefficients(v, A))
    return sympy.expand(X.dot(moments.H * X - 2 * moments.b) + moments.label_mean)


def printed_minimiser(moments: LsaDerivation) -> Iterator[Any]:
    """Equation 10 gives real parameters, and they reach the relaxed minimum."""
    D = printed.discriminant(moments.xstar)
    yield at_least(D, 0, label="X2^2 - 4 X1 X3, under the square root")
    for sign in (1, -1) if D >= 0 else ():
        reached = loss(moments, *printed.equation_10(moments.xstar, sign))
        yield equal(reached, moments.optimal_relaxed_loss, label="the loss", at={"sign": sign})


@section.certificate(
    "eq-9", title="The parameters that matter", latex=typeset.EQUATION_9, **BY_BLOCKS
)
def _() -> Iterator[Any]:
    """One layer predicts v' G A x, where v is P's bottom row and A is Q less its last column."""
    context, context_t, query, query_t, P_top, v, A, Q_last = blocks("C C' x q' R v' A a")
    rows = sympy.Matrix([P_top, v])
    attention = sympy.Matrix([[context, query]]) * sympy.diag(1, 0)
    attention *= sympy.Matrix([context_t, query_t])
    last_column = sympy.Matrix([[A, Q_last]]) * sympy.Matrix([query, 0])
    output = (rows * attention * last_column / n)[1]
    yield from same_blocks(output, v * (context * context_t / n) * A * query, "the prediction")


@section.exhaustive(
    "eq-10",
    cases=SMALL,
    coverage="n up to 13 and five values of p",
    title="The minimising parameters (also equation 21)",
    expect="refuted",
    weight=3,
    printed="v = (1, (X2 +- r)/2) and A = (X1, X2 - X1 (X2 +- r)/2), where r^2 = X2^2 - 4 X1 X3",
    correction="v2 = (X2 +- r)/(2 X1): a division by X1 is missing from both v and A",
    latex=typeset.EQUATION_10,
)
def _(n: int, p: Fraction) -> Iterator[Any]:
    """Where its square root is real, equation 10 gives parameters whose loss is the minimum."""
    assume(printed.discriminant(derived(1, n, p).xstar) >= 0, "X2^2 >= 4 X1 X3")
    return printed_minimiser(derived(1, n, p))


@section.symbolic(
    "eq-10/corrected",
    where_defined=True,
    title="With the division by X1",
    latex=typeset.EQUATION_10_CORRECTED,
)
def _() -> Iterator[Any]:
    """Let r be either root of r^2 = X2^2 - 4 X1 X3. If X1 != 0, then v = (1, (X2 + r)/(2 X1)) and
    A = (X1, (X2 - r)/2) give the coefficients X. If X1 = 0, then v = (0, 1) and A = (X2, X3) do."""
    X1, X2, X3, r = sympy.symbols("X1 X2 X3 r")
    general = lsa_coefficients([1, (X2 + r) / (2 * X1)], [[X1], [(X2 - r) / 2]])
    yield equal(general, [X1, X2, (X2**2 - r**2) / (4 * X1)], label="X1 != 0")
    yield equal(lsa_coefficients([0, 1], [[X2], [X3]]), [0, X2, X3], label="X1 = 0")


@section.exhaustive(
    "proposition-1",
    cases=SMALL,
    coverage="n up to 13 and five values of p",
    title="A global minimiser for d = 1 (also Proposition 4)",
    uses=["lemma-1", "eq-9", "eq-10"],
    expect="refuted",
    weight=3,
    printed="equation 10 is a global minimiser for every n and p",
    correction="add the hypothesis X2^2 >= 4 X1 X3, which holds for n >= 13, and mend equation 10",
    note="Mending equation 10 is not enough: at this witness no real parameters reach X*.",
    latex=typeset.REACHED,
)
def _(n: int, p: Fraction) -> Iterator[Any]:
    """For every n and p, equation 10 turns Lemma 1's X* into real parameters of least loss."""
    return printed_minimiser(derived(1, n, p))


section.follows(
    "proposition-1/corrected",
    "If X2^2 >= 4 X1 X3 at X*, then the corrected equation 10 gives a global minimiser.",
    proved_by=["eq-9", "proposition-1/step-regroup", "lemma-1", "eq-10/corrected"],
    title="Where the discriminant is not negative",
    latex=typeset.REACHED_CORRECTED,
)

section.claim(
    "proposition-1/step-label",
    "(1 - x)*p01 + x*p11 == p01 + (p11 - p01)*x",
    vars={"x": BIT, "p01": "real [0, 1]", "p11": "real [0, 1]"},
    title="Equation 14",
)


@section.symbolic(
    "proposition-1/step-gram",
    sizes="n = 1 to 4",
    title="Equations 15 and 16",
    proved_by=["eq-9"],
)
def _() -> Iterator[Any]:
    """With the mask M, Z M Z' is the sum of z z' over the context alone."""
    for size in range(1, 5):
        Z = sympy.Matrix([sympy.symbols(f"x:{size + 1}"), [*sympy.symbols(f"y:{size}"), 0]])
        total = sum((Z[:, i] * Z[:, i].T for i in range(size)), sympy.zeros(2))
        yield equal(Z * sympy.diag(sympy.eye(size), 0) * Z.T, total, at={"n": size})


section.claim(
    "proposition-1/step-last-column",
    "v*(S/n)*a*x/n == v*S*a*x/n",
    vars={**dict.fromkeys(["v", "a"], "real"), "S": "int [0, oo)", "x": BIT, "n": SIZES["n"]},
    assume=["S <= n"],
    title="The last column, where only v1 = v and A1 = a are nonzero and Gxx = S/n",
    expect="refuted",
    weight=1,
    printed="(1/n) P G Q z, although G is already an average",
    correction="P G Q z, which is what equation 16 goes on with",
)
section.follows(
    "proposition-1/step-last-column/corrected",
    "The layer adds P G Q z to the query's column z.",
    proved_by=["eq-9"],
)
section.claim(
    "proposition-1/step-regroup",
    "(v1*x + v2*y)*(x*a1 + y*a2) == a1*v1*x^2 + (a1*v2 + a2*v1)*x*y + a2*v2*y^2",
    vars=dict.fromkeys(["v1", "v2", "a1", "a2", "x", "y"], "real"),
    title="Equation 17, for one chain of the context",
)
section.claim(
    "proposition-1/step-real-root",
    f"{DELTA} >= 0",
    vars=SIZES,
    title="The discriminant at X* is not negative",
    uses=["proposition-1/discriminant"],
    expect="refuted",
    printed="the proof passes from X* to equation 21 with no argument",
    correction="real parameters give exactly the X with X2^2 >= 4 X1 X3",
)
section.claim(
    "proposition-1/step-real-root/corrected",
    "(a1*v2 + a2*v1)^2 - 4*(a1*v1)*(a2*v2) >= 0",
    vars=dict.fromkeys(["v1", "v2", "a1", "a2"], "real"),
    uses=["eq-10/corrected"],
)


@section.exhaustive(
    "proposition-1/dense",
    cases={"n": range(1, 41), "p": SIMPLE_P[:1]},
    coverage="n up to 40 at p = 1/2",
    title="Every parameter is needed",
    expect="refuted",
    weight=1,
    printed="Markov data requires all the parameters to be nonzero",
    correction="X1 = v1 A1 vanishes where p = (n - 13)/(n - 1), and is nonzero elsewhere",
)
def _(n: int, p: Fraction) -> Any:
    """No minimiser has a zero among v1 and A1, so their product X1 is not 0."""
    X = derived(1, n, p).xstar
    assume(printed.discriminant(X) >= 0, "X2^2 >= 4 X1 X3")
    return less_than(0, abs(X[0]), label="|X1|")


THRESHOLDS = dict(enumerate([29175, 64327, 78759, 86765, 91726, 95006, 97273, 98891], start=5))


def delta(n: Any) -> Any:
    k = n - 1
    return (k**2 * p * (1 - p) + k * (4 - p)) ** 2 - 6 * k * (14 * p + 1) - 207


@section.symbolic("proposition-1/discriminant", vars=SIZES, ours=True, title="The discriminant")
def _() -> Any:
    """At X*, with k = n - 1, X2^2 - 4 X1 X3 is a positive multiple of
    (k^2 p(1-p) + k(4-p))^2 - 6k(14p + 1) - 207."""
    k = n - 1
    scale = n / ((k * p + 3) * (k**2 * p * (1 - p) + k * (4 + 2 * p) + 6))
    X = derived(1).xstar.applyfunc(sympy.factor)
    return equal(printed.discriminant(X), scale**2 * delta(n))


section.claim(
    "proposition-1/discriminant/short",
    f"{DELTA} < 0",
    vars={**SIZES, "n": "int [1, 4]"},
    ours=True,
    title="Negative for every p when n <= 4",
)
section.claim(
    "proposition-1/discriminant/long",
    f"{DELTA} > 0",
    vars={**SIZES, "n": "int [13, oo)"},
    ours=True,
    title="Positive for every p when n >= 13",
)


@section.exhaustive(
    "proposition-1/discriminant/between",
    cases={"n": THRESHOLDS},
    complete=True,
    coverage="n = 5 to 12, each by a Sturm sequence",
    ours=True,
    title="One threshold in p for each n between",
)
def _(n: int) -> Iterator[Any]:
    """For n = 5 to 12 the discriminant is negative just when p exceeds a threshold. To five places
    these are 0.29175, 0.64327, 0.78759, 0.86765, 0.91726, 0.95006, 0.97273 and 0.98891."""
    polynomial = sympy.Poly(delta(n), p)
    below, above = (sympy.Rational(2 * THRESHOLDS[n] + half, 200_000) for half in (-1, 1))
    yield equal(polynomial.count_roots(0, 1), 1, label="the roots in [0, 1]")
    yield equal([sympy.sign(polynomial(below)), sympy.sign(polynomial(above))], [1, -1])


@section.certificate(
    "proposition-1/true-minimum",
    method="an exact loss, and an exact positive definite certificate from below",
    ours=True,
    title="The minimum where the discriminant is negative",
)
def _() -> Iterator[Any]:
    """At n = 1 and p = 1/2 some A parallel to v = (1, 1 + sqrt(3)) has loss 47/108 - sqrt(3)/72.
    No parameters do better by 1e-9, although the relaxed minimum is 115/288."""
    moments, t = derived(1, 1, Fraction(1, 2)), 1 + sympy.sqrt(3)
    u = sympy.Matrix([1, 2 * t, t**2])
    scale = sympy.radsimp(sympy.expand(u.dot(moments.b)) / sympy.expand(u.dot(moments.H * u)))
    value = sympy.Rational(47, 108) - sympy.sqrt(3) / 72
    yield equal(loss(moments, [1, t], [[scale], [scale * t]]), value)
    yield at_most(value - Fraction(1, 10**9), numerics.optimum(1, n=1, p="1/2").lower)
    yield equal(moments.optimal_relaxed_loss, Fraction(115, 288))
