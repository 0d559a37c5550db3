"""Theorem 1, Example 2 and appendix B: the two bounds on the true minimum."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import sympy

from lemmacheck import numerics
from lemmacheck.proofs_checks import Paper, at_least, at_most, equal, less_than

from . import printed, typeset
from .any_length import at, factorised_H
from .notation import NAME, SIZES, chains, derived, n, p

section = Paper(NAME)
HALF, PAPERS_P = Fraction(1, 2), Fraction(3, 10)
CERTIFIED = "an exact positive definite certificate from below, and an exact loss from above"
# The true minimum in units of 1e-9, by (d, n, p).
MINIMA = {
    (1, 2, PAPERS_P): 440192649,
    (2, 100, PAPERS_P): 245416192,
    (2, 10, HALF): 254604777,
    (3, 100, PAPERS_P): 217206431,
    (3, 10, HALF): 232209497,
}
SETTINGS = [dict(zip("dnp", setting, strict=True)) for setting in MINIMA]


@cache
def best(d: int, n: int, p: Fraction) -> Any:
    return numerics.optimum(d, n=n, p=p)


def relaxed(X: str) -> str:
    """Equation 29."""
    return f"E((dot(F, {X}) - y)^2)"


PROMPT = {"F": "random vector", "y": "random real", "Xs": "vector"}
NORMAL = ["E(outer(F, F))*Xs == E(y*F)", "finite_means()"]
section.claim(
    "theorem-1",
    f"{relaxed('Xs')} <= inf({relaxed('phi(w)')}, w in W) <= {relaxed('phi(psi)')}",
    vars=PROMPT | {"W": "set of opaque", "psi": "opaque", "phi": "map to vector"},
    assume=[*NORMAL, "psi in W"],
    proof=["forall w in W: use theorem-1/step-lower with X = phi(w)"],
    example={"@weights": ["1"], "F": [["1"]], "y": ["1"], "Xs": ["1"], "W": ["a"], "psi": "a"}
    | {"phi": [{"at": ["a"], "value": ["1/2"]}]},
    title="Bounds on the minimum (also Theorem 2)",
    latex=typeset.THEOREM_1,
    uses=["lemma-3", "theorem-1/step-same-loss"],
    note="F holds the features of a prompt, in any dimension, and Xs solves equation 30. The "
    "weights w have the relaxed loss at phi(w), which is how the paper defines that. The bounds "
    "hold for any weights psi, and so for the projection. No minimiser need exist.",
)
section.claim(
    "theorem-1/step-lower",
    f"{relaxed('X')} >= {relaxed('Xs')}",
    vars=PROMPT | {"X": "vector"},
    assume=NORMAL,
    proof=[
        "E(dot(F, X - Xs)*dot(F, Xs)) == dot(X - Xs, E(outer(F, F))*Xs)",
        "E(dot(F, X - Xs)*dot(F, Xs)) == E(y*dot(F, X - Xs))",
    ],
    title="X* minimises the relaxed loss",
)


@section.exhaustive(
    "theorem-1/computed",
    cases=SETTINGS,
    coverage="five settings with d up to 3, against the certified minimum",
    title="The bounds that lemmacheck computes",
    remark="psi(X*) is the nearest point that a multistart search finds",
    cost=3,
)
def _(d: int, n: int, p: Fraction) -> Iterator[Any]:
    """The least loss f* of real parameters is at least the relaxed minimum, and at most the loss of
    psi(X*), the parameters whose coefficients are nearest to X*."""
    found = best(d, n, p)
    yield at_most(derived(d, n, p).optimal_relaxed_loss, found.upper, label="the lower bound")
    yield at_most(found.lower, found.projected, label="the upper bound")


@section.at_sizes("theorem-1", SETTINGS[1::2], trivial=HALF)
def _(d: int, n: int, p: Fraction) -> tuple[None, Any]:
    """Always predicting 0 has a loss of at most 1/2 here."""
    return None, best(d, n, p).projected


section.follows(
    "theorem-1/step-same-loss",
    "The relaxed loss at phi(v, A) is the loss of v and A.",
    proved_by=["eq-9", "eq-11/corrected"],
    title="The two losses agree",
)


@section.exhaustive(
    "theorem-1/true-minimum",
    cases=SETTINGS,
    complete=True,
    coverage=f"each by {CERTIFIED}",
    ours=True,
    title="The minimum itself",
    cost=3,
)
def _(d: int, n: int, p: Fraction) -> Iterator[Any]:
    """To nine places, f* is 0.440192649 at (d, n, p) = (1, 2, 3/10), 0.245416192 at (2, 100, 3/10),
    0.254604777 at (2, 10, 1/2), 0.217206431 at (3, 100, 3/10) and 0.232209497 at (3, 10, 1/2)."""
    for bound in (best(d, n, p).lower, best(d, n, p).upper):
        yield at_most(abs(bound * 10**9 - MINIMA[d, n, p]), HALF)


@section.measurement(
    "theorem-1/upper-is-loose",
    coverage="the exact loss of psi(X*) as a multistart search finds it; no certificate says that "
    "this point is the nearest",
    ours=True,
    title="The upper bound can say nothing",
    cost=1,
)
def _() -> Any:
    """At d = 3, n = 100 and p = 3/10, the parameters psi(X*) do worse than always predicting 0."""
    return less_than(derived(3, 100, PAPERS_P).label_mean, best(3, 100, PAPERS_P).projected)


GRID = {
    "n": [*range(1, 21), *range(25, 101, 5), 200, 1000, 10_000],
    "p": [Fraction(k, 20) for k in range(1, 20)],
}
TWO_PLACES = 0.005


@cache
def _numeric() -> Callable[..., Any]:
    system = derived(2).H.row_join(derived(2).b)
    function: Callable[..., Any] = sympy.lambdify((n, p), system, cse=True)
    return function


@section.search(
    "example-2",
    cases=GRID,
    coverage="39 values of n and 19 of p",
    title="X* for d = 2",
    uses=["lemma-4"],
    expect="failed",
    printed="X* = (-0.15, 0.39, 0.15, 0.12, 2.40, -0.09, 0.07, -0.19, -0.07, -0.06, -1.20, 0.04)",
    correction="see the values at n = 100 and p = 3/10, the setting of the paper's experiments",
    note="The example names neither n nor p. For a likely cause, see example-2/origin.",
    latex=typeset.EXAMPLE_2,
)
def _(n: int, p: Fraction) -> Any:
    """For some n and p, the relaxed minimiser for d = 2 is the printed vector, to two places."""
    system = _numeric()(float(n), float(p))
    X = np.linalg.lstsq(system[:, :-1], system[:, -1], rcond=1e-12)[0]
    return equal(X, printed.EXAMPLE_2_XSTAR, tolerance=TWO_PLACES, names=("true", "printed"))


@section.certificate(
    "example-2/corrected", method="an exact solve", title="At n = 100 and p = 3/10"
)
def _() -> Any:
    """At n = 100 and p = 3/10, X* is (0.018, -0.485, 0.883, 0.934, -1.104, 0.097, 0.043, 1.824,
    -0.124, -0.297, 0.349, 0.436), to three places."""
    thousandths = [18, -485, 883, 934, -1104, 97, 43, 1824, -124, -297, 349, 436]
    return equal([round(1000 * x) for x in derived(2, 100, PAPERS_P).xstar], thousandths)


@section.certificate(
    "example-2/origin",
    method="exact arithmetic",
    ours=True,
    title="Where the printed numbers probably come from",
    note="A factorised H is a Kronecker product, and at p = 1/2 it answers (r, 0) with "
    "X(2) = -X(1)/2, as printed. So Lemma 4's fault and a slip in the blocks of b probably made "
    "the vector. Only the residual matches: H is so ill-conditioned that the exact solution is "
    "0.42 away, and any n from 50 to 1000 fits as well.",
)
def _() -> Iterator[Any]:
    """At n = 100 and p = 1/2, the printed vector solves H X = (the second block of b, 0) for the
    factorised H of Lemma 4's proof, to within what rounding to two places allows: 0.0024 at most.
    The true H leaves over 0.03."""
    X, moments = sympy.Matrix(printed.EXAMPLE_2_XSTAR), derived(2, 100, HALF)
    H, right = at(factorised_H(2), 100, HALF), moments.b[6:, :].col_join(sympy.zeros(6, 1))
    residual, rounding = abs(H * X - right), H * sympy.ones(12, 1) / 200
    yield at_most(residual, rounding, label="the residual")
    yield at_most(max(residual), Fraction(24, 10_000), label="the largest residual")
    yield less_than(Fraction(3, 100), max(abs(moments.H * X - right)), label="with the true H")
    yield at_most(max(abs(X[6:, :] + X[:6, :] / 2)), Fraction(1, 200), label="X(2) + X(1)/2")


@section.certificate("example-2/loss", method="an exact loss", ours=True, title="Its loss")
def _() -> Iterator[Any]:
    """At n = 100 and p = 3/10 the printed vector has loss 0.687. Always predicting 0 has 7/15."""
    moments = derived(2, 100, PAPERS_P)
    yield equal(round(1000 * moments.relaxed_loss(printed.EXAMPLE_2_XSTAR)), 687)
    yield equal(moments.label_mean, Fraction(7, 15))


def lower_left_block(first: int, second: int) -> Any:
    """H's lower left block for d = 2, against the mean of x_first x_second g g'."""
    model, z = chains(3)
    g = sympy.Matrix([model.mean(z[s] * z[t]) for _, s, t in derived(2).features[:6]])
    return equal(derived(2).H[6:, :6], model.expect(z[first] * z[second] * g * g.T))


@section.symbolic(
    "example-2/step-gradient",
    vars=SIZES,
    title="The gradient",
    expect="refuted",
    origin="transcription",
    weight=1,
    printed="x_2 x_2 g g' in the lower left block",
    correction="x_2 x_1 g g'",
    note="The gradient also lacks a factor 2, which does not move its zero.",
)
def _() -> Any:
    """The lower left block of H is E[x_2 x_2 g g']."""
    return lower_left_block(2, 2)


@section.symbolic("example-2/step-gradient/corrected", vars=SIZES)
def _() -> Any:
    """The lower left block of H is E[x_2 x_1 g g']."""
    return lower_left_block(2, 1)


section.unchecked(
    "example-2/step-outer-product",
    "Equation 31 lists the upper triangle of g g'.",
    reason="the scan has lost entries, so the rest cannot be placed in their columns",
    title="Equation 31",
)
section.unchecked(
    "example-2/step-projection",
    "X* is projected to parameters.",
    reason="the text breaks off before it gives them",
    title="The projection",
)


@section.measurement(
    "appendix-b",
    coverage="p = 3/10, as in section 3.3; the appendix names no p, and p = 1/2 gives 0.143",
    title="The gap between the bounds",
    latex=typeset.APPENDIX_B,
)
def _() -> Any:
    """For d = 2 and n = 100 the two bounds of Theorem 1 differ by about 0.12."""
    found = best(2, 100, PAPERS_P)
    return equal(float(found.projected - found.relaxed), 0.12, tolerance=0.01)


@section.certificate("appendix-b/lower-bound", method=CERTIFIED, title="The lower bound is close")
def _() -> Iterator[Any]:
    """At d = 2, n = 100 and p = 3/10 nothing reaches X*, yet f* is within 0.0013 of its loss."""
    found = best(2, 100, PAPERS_P)
    yield less_than(found.relaxed, found.lower)
    yield at_most(found.upper - found.relaxed, Fraction(13, 10_000))


@section.exhaustive(
    "appendix-b/equal-bounds",
    cases={"p": [HALF, PAPERS_P]},
    coverage="two values of p",
    title="The bounds agree for d = 1",
    proved_by=[
        "proposition-1/corrected",
        "proposition-1/discriminant",
        "proposition-1/discriminant/long",
    ],
    note="The appendix speaks of its run with n = 100. The proof covers every n >= 13.",
)
def _(p: Fraction) -> Any:
    """For d = 1 and n = 100 real parameters reach the relaxed minimum, so the bounds are equal."""
    found = best(1, 100, p)
    return at_least(found.relaxed, found.lower, label="the relaxed minimum, and a bound under f*")


@section.certificate(
    "appendix-b/equal-bounds/short-prompts",
    method=CERTIFIED,
    ours=True,
    title="They differ for short prompts",
)
def _() -> Any:
    """For d = 1, n = 1 and p = 1/2, no real parameters reach the relaxed minimum."""
    return less_than(best(1, 1, HALF).relaxed, best(1, 1, HALF).lower)
