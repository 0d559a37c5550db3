"""Proposition 3 and its two claims: many layers as preconditioned gradient descent.

Layer l has v_l as the last row of P, and Q = [[-Abar_l, 0], [0, 0]].
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st

from lemmacheck.proofs_checks import Paper, equal, less_than, strategies

from . import typeset
from .notation import BIT, BY_BLOCKS, NAME, blocks, n, same_blocks

section = Paper(NAME)
INDUCTION = ["induction over the layers"]
REPAIRS = ("sign", "half", "labels")


def forward(x: Any, y: Any, query: Any, vs: Any, Abars: Any, corner: Any = 0) -> Any:
    """The bottom right entry after all layers, by equation 7. It starts as `corner`."""
    count, d = x.shape
    Z = np.vstack([np.vstack([x, query]).T, [*y, corner]])
    mask = np.diag([1] * count + [0])
    for v, Abar in zip(vs, Abars, strict=True):
        P, Q = np.zeros((2, d + 1, d + 1), Z.dtype)
        P[d], Q[:d, :d] = v, -Abar
        Z = Z + P @ Z @ mask @ (Z.T @ Q @ Z) / count
    return Z[d, count]


def descent_prediction(
    x: Any,
    y: Any,
    query: Any,
    vs: Any,
    Abars: Any,
    *,
    repairs: Sequence[str] = REPAIRS,
    label: Any = None,
) -> Any:
    """Proposition 3's formula. With no `repairs` it is as printed, and needs the query's label."""
    w, targets = 0 * query, y if "labels" in repairs else label
    for v, Abar in zip(vs, Abars, strict=True):
        slope = (x @ w - targets) @ x * (1 if "half" in repairs else 2)
        w = w - v @ np.vstack([-x.T @ x, slope]) @ Abar / len(x)
    return (-1 if "sign" in repairs else 1) * (w @ query)


def exact(values: Any) -> Any:
    return np.vectorize(Fraction, otypes=[object])(values)


@st.composite
def networks(draw: st.DrawFn) -> dict[str, Any]:
    """Rational prompts and weights, with d <= 3, n <= 4 and up to 3 layers."""
    d, count, depth = (draw(st.integers(1, largest)) for largest in (3, 4, 3))
    return {
        "x": draw(strategies.matrices(count, d)),
        "y": draw(strategies.vectors(count)),
        "query": draw(strategies.vectors(d)),
        "vs": draw(strategies.matrices(depth, d + 1)),
        "Abars": [draw(strategies.matrices(d, d)) for _ in range(depth)],
    }


# Two layers on d = n = 2, with no entry that could hide a wrong term.
GENERIC = {
    "x": exact([[1, 2], [3, -1]]),
    "y": exact([2, 5]),
    "query": exact([2, 3]),
    "vs": exact([[1, -2, 3], [2, 1, -1]]),
    "Abars": exact([[[1, 2], [-1, 3]], [[2, -1], [1, 4]]]),
}

# One chain of context, one layer and d = 1, with every number 0 or 1.
SMALLEST: dict[str, list[Any]] = {
    "x": [1, 0],
    "y": [1, 0],
    "query": [1, 0],
    "v": [(1, 0), (0, 1)],
    "Abar": [1],
}


def smallest(x: int, y: int, query: int, v: tuple[int, int], Abar: int) -> list[Any]:
    return [exact(value) for value in ([[x]], [y], [query], [v], [[[Abar]]])]


@section.exhaustive(
    "proposition-3",
    cases={**SMALLEST, "label": [1, 0]},
    coverage="d = n = 1 and one layer",
    title="Layers as gradient descent (also Proposition 6)",
    uses=["claim-1", "claim-2"],
    expect="refuted",
    weight=3,
    printed="the output is <w, x>, and the last objective is (<w, x_i> - y_(n+1))^2",
    correction="the output is -<w, x>, and the last objective is (<w, x_i> - y_i)^2 / 2",
    note="Equation 12 gives the zero blocks of P and Q the wrong shapes; equation 9's are meant.",
    latex=typeset.PROPOSITION_3,
)
def _(label: int, **case: Any) -> Any:
    """After l layers the output is <w_l, x>, where w_(l+1) = w_l - v_l' grad R(w_l) Abar_l and R
    averages (-x_i <w, x_i>, (<w, x_i> - y_(n+1))^2)."""
    network = smallest(**case)
    return equal(
        forward(*network),
        descent_prediction(*network, repairs=(), label=label),
        names=("true", "printed"),
    )


@section.property(
    "proposition-3/corrected",
    given=networks(),
    examples=[GENERIC],
    trials=30,
    title="With the sign, the half and the labels mended",
    proved_by=[
        "proposition-3/step-inputs",
        "proposition-3/step-recursion/corrected",
        "proposition-3/corrected/step-jacobian",
        "proposition-3/step-sign/corrected",
    ],
    cites=INDUCTION,
    latex=typeset.PROPOSITION_3_CORRECTED,
)
def _(**network: Any) -> Any:
    """After l layers the output is -<w_l, x>, where w_(l+1) = w_l - v_l' grad R(w_l) Abar_l and R
    averages (-x_i <w, x_i>, (<w, x_i> - y_i)^2 / 2)."""
    return equal(forward(**network), descent_prediction(**network))


@section.certificate(
    "proposition-3/three-repairs", method="one exact instance", ours=True, title="All are needed"
)
def _() -> Iterator[Any]:
    """The formula stays wrong unless the sign, the half and the labels are all mended."""
    network = smallest(x=1, y=1, query=1, v=(1, 3), Abar=1)
    for size in range(len(REPAIRS)):
        for repairs in combinations(REPAIRS, size):
            error = forward(*network) - descent_prediction(*network, repairs=repairs, label=0)
            yield less_than(0, abs(error), at={"repairs": repairs})


# Blocks of any size, and their transposes: the inputs X as columns, the labels Y as a row, the
# query q, the row theta, and the two parts u and c of the row v.
X, Xt, Y, Yt, q, qt, theta, theta_t, u, c, Abar, corner = blocks("X X' Y Y' q q' t t' u c Abar y")
LABELS = Y + theta * X


def one_layer() -> Any:
    """Equation 7, applied where theta . x has been added to every label and to the corner."""
    Z = sympy.Matrix([[X, q], [LABELS, corner + theta * q]])
    Zt = sympy.Matrix([[Xt, Yt + Xt * theta_t], [qt, corner + qt * theta_t]])
    P, Q = sympy.Matrix([[0, 0], [u, c]]), sympy.Matrix([[-Abar, 0], [0, 0]])
    return Z + P * Z * sympy.diag(1, 0) * Zt * Q * Z / n


@section.certificate("proposition-3/step-inputs", title="The inputs stay", **BY_BLOCKS)
def _() -> Iterator[Any]:
    """A layer leaves the first d rows of Z as they are."""
    for after, before in zip(one_layer()[0, :], (X, q), strict=True):
        yield from same_blocks(after, before, "the inputs")


def printed_update(x: int, y: int, v: tuple[int, int], Abar: int) -> int:
    """v' G A for one chain, with A = (-Abar, 0) as the proposition declares it."""
    z = np.array([x, y])
    return int(v @ np.outer(z, z) @ [-Abar, 0])


@section.exhaustive(
    "proposition-3/step-recursion",
    cases=SMALLEST,
    coverage="d = n = 1 and one layer",
    title="Equations 32 and 34",
    expect="refuted",
    weight=1,
    printed="y - v' G A x, although A = (-Abar; 0) already holds the minus sign",
    correction="y + v' G A x; the step that drops the last row of A loses a sign too, and mends it",
    note="Equation 34 also subtracts a row from theta, which was declared a column.",
)
def _(x: int, y: int, query: int, v: tuple[int, int], Abar: int) -> Any:
    """A layer subtracts v' G A x from each label, and so v' G A from theta."""
    return equal(
        forward(*smallest(x, y, query, v, Abar)),
        -printed_update(x, y, v, Abar) * query,
        names=("true", "printed"),
    )


@section.certificate("proposition-3/step-recursion/corrected", **BY_BLOCKS)
def _() -> Iterator[Any]:
    """If each label and the corner have gained theta . x, a layer keeps that form and subtracts
    v' Gbar Abar from theta. Gbar averages (x_i x_i', (y_i + theta . x_i) x_i') over the context."""
    following = theta - (u * X * Xt + c * LABELS * Xt) * Abar / n
    yield from same_blocks(one_layer()[1, 0], Y + following * X, "the labels")
    yield from same_blocks(one_layer()[1, 1], corner + following * q, "the corner")


section.follows(
    "proposition-3/step-affine",
    "After k layers the corner is y + theta_k . x, and the i-th label is y_i + theta_k . x_i.",
    proved_by=["proposition-3/step-inputs", "proposition-3/step-recursion/corrected"],
    cites=INDUCTION,
    title="Equation 33",
)
section.claim(
    "proposition-3/step-mean-label",
    "(y + theta*x)*x == (p01 + (p11 - p01)*x + theta*x)*x",
    vars={"x": BIT, "y": BIT, "theta": "real", "p01": "real (0, 1)", "p11": "real (0, 1)"},
    title="Each label is replaced by its mean",
    expect="refuted",
    printed="y_j becomes its expectation, in a recursion that is claimed for each prompt",
    correction="keep y_j; the replacement is not needed",
)
section.follows(
    "proposition-3/step-mean-label/corrected",
    "The recursion for theta holds with the sampled labels.",
    proved_by=["proposition-3/step-recursion/corrected"],
)
section.claim(
    "proposition-3/step-last-row",
    "(v1*x*x + v2*y*x)*(-Abar) + (v1*x*y + v2*y*y)*0 == (v1*x*x + v2*y*x)*Abar",
    vars={"x": BIT, "y": BIT, **dict.fromkeys(["v1", "v2", "Abar"], "real")},
    title="Dropping the last row of A, for d = n = 1",
    expect="refuted",
    weight=1,
    printed="v' G A = v' Gbar Abar",
    correction="v' G A = -v' Gbar Abar, which cancels the sign of equation 32",
)


@section.certificate("proposition-3/step-last-row/corrected", **BY_BLOCKS)
def _() -> Iterator[Any]:
    """As the last row of A = (-Abar; 0) is zero, v' G A = -v' Gbar Abar."""
    G = sympy.Matrix([X, Y]) * sympy.Matrix([[Xt, Yt]])
    whole = sympy.Matrix([[u, c]]) * G * sympy.Matrix([-Abar, 0])
    yield from same_blocks(whole[0], -(u * X * Xt + c * Y * Xt) * Abar, "v' G A")


# One summand of R, as a function of one coordinate w of the weights. That coordinate's input is x,
# any one input is xj, and `others` is the rest of the inner product.
w, xk, xj, others, yi = sympy.symbols("w x xj others yi")
INNER = w * xk + others


section.unchecked(
    "proposition-3/step-jacobian",
    "The proof's R has the Jacobian Gbar.",
    reason="the scan has lost the proof's definition of R",
    title="The Jacobian of R",
)


@section.symbolic("proposition-3/corrected/step-jacobian", title="The Jacobian of the corrected R")
def _() -> Any:
    """The Jacobian of the corrected R at w = -theta is -Gbar, summand by summand."""
    R = sympy.Matrix([-xj * INNER, (INNER - yi) ** 2 / 2])
    return equal(R.diff(w), -sympy.Matrix([xj * xk, (yi - INNER) * xk]))


section.claim(
    "proposition-3/step-sign",
    "theta*x == (-theta)*x",
    vars={"theta": "real", "x": BIT},
    title="With w = -theta, the output theta . x is w . x",
    expect="refuted",
    printed="letting w = -theta gives the statement",
    correction="it gives the output -<w, x>",
)


@section.certificate("proposition-3/step-sign/corrected", **BY_BLOCKS)
def _() -> Iterator[Any]:
    """With w = -theta and grad R = -Gbar, the output is -w . x, and w loses v' grad R Abar."""
    v, Gbar = blocks("v' Gbar")
    weights, jacobian = -theta, -Gbar
    output = (theta - v * Gbar * Abar) * q
    yield from same_blocks(output, -(weights - v * jacobian * Abar) * q, "the next output")


@section.property(
    "claim-1",
    given={"network": networks(), "corner": strategies.rationals()},
    examples=[{"network": GENERIC, "corner": Fraction(7)}],
    trials=30,
    title="The corner's start is carried along",
    proved_by=["proposition-3/step-affine"],
    uses=["proposition-3/step-recursion"],
    latex=typeset.CLAIM_1,
)
def _(network: dict[str, Any], corner: Fraction) -> Any:
    """Starting the bottom right entry at y adds y to the output: g(x, y, k) = g(x, 0, k) + y."""
    return equal(forward(**network, corner=corner), forward(**network) + corner)


@section.property(
    "claim-2",
    given=networks(),
    examples=[GENERIC],
    trials=30,
    title="The output is linear in the query",
    proved_by=["proposition-3/step-affine"],
    uses=["proposition-3/step-recursion"],
    latex=typeset.CLAIM_2,
)
def _(query: Any, **network: Any) -> Any:
    """g(x, 0, k) is a linear function of the query's x."""
    theta = [forward(query=unit, **network) for unit in exact(np.eye(len(query), dtype=int))]
    return equal(forward(query=query, **network), query @ theta)


@section.exhaustive(
    "claim-2/step-base",
    cases=SMALLEST,
    coverage="d = n = 1",
    title="The base case",
    expect="refuted",
    weight=1,
    printed="g(x, 0, 0) = -v' G A x",
    correction="g(x, 0, 0) = 0, which is linear too",
)
def _(x: int, y: int, query: int, v: tuple[int, int], Abar: int) -> Any:
    """With no layer applied, the output is -v' G A x."""
    inputs, labels, last, *_ = smallest(x, y, query, v, Abar)
    return equal(
        forward(inputs, labels, last, [], []),
        -printed_update(x, y, v, Abar) * query,
        names=("true", "printed"),
    )


section.follows(
    "claim-2/step-base/corrected",
    "With no layer applied the output is theta_0 . x, where theta_0 = 0.",
    proved_by=["proposition-3/step-affine"],
)
