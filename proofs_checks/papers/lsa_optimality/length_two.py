"""Lemma 1: the relaxed loss for chains of two states, with independent first states."""

from collections.abc import Iterator
from typing import Any

import sympy

from lemmacheck.proofs_checks import Paper, equal, less_than

from . import printed, typeset
from .notation import (
    BIT,
    FIRST,
    NAME,
    SECOND,
    SIZES,
    E,
    Gxx,
    Gxy,
    Gyy,
    derived,
    distinct,
    g,
    labels,
    mean,
    n,
    next_one,
    p,
    p01,
    p11,
    x,
    y,
)

section = Paper(NAME)
X = sympy.Matrix(sympy.symbols("X1:4"))


def lines(*expressions: Any, value: Any) -> Iterator[Any]:
    """Each line of a display has the expectation that the display ends with."""
    for line, expression in enumerate(expressions, 1):
        yield equal(E(expression), value, at={"line": line})


@section.symbolic(
    "lemma-1",
    vars=SIZES,
    title="The relaxed minimiser for d = 1",
    uses=["lemma-3"],
    latex=typeset.LEMMA_1,
)
def _() -> Iterator[Any]:
    """For chains of two states, the relaxed loss is strictly convex, and its minimiser solves
    H X = b with the printed H and b."""
    H, b = printed.lemma_1()
    yield equal(derived(1).H, H, label="H")
    yield equal(derived(1).b, b, label="b")
    for size in (1, 2, 3):
        minor = sympy.factor(H[:size, :size].det(method="berkowitz"))
        yield less_than(0, minor, label=f"the leading minor of order {size}")


@section.symbolic("lemma-1/step-gradient", vars=SIZES, title="Equation 19")
def _() -> Any:
    """The gradient of the relaxed loss is 2 E[x^2 g g' X - x y g]."""
    loss = E((X.dot(g) * x - y) ** 2)
    return equal(loss.diff(X), 2 * E(x**2 * g * X.dot(g) - x * y * g))


@section.symbolic(
    "lemma-1/step-right-side",
    vars=SIZES,
    title="The right side of equation 20",
    note="The scan has lost this derivation, so its three results are checked.",
)
def _() -> Any:
    """E[x y g] is (p^2/2, p^2/3, p^2/12 + p/4)."""
    return equal(E(x * y * g), printed.lemma_1()[1])


@section.symbolic("lemma-1/step-xx-xx", vars=SIZES, title="E[Gxx^2]")
def _() -> Any:
    """Each line of the display for E[Gxx^2] equals p/n + (n-1) p^2/n."""
    return lines(Gxx**2, mean(x**4) / n + distinct(x**2, x**2), value=p / n + (n - 1) * p**2 / n)


@section.symbolic(
    "lemma-1/step-xx-xy",
    vars=SIZES,
    title="E[Gxx Gxy]",
    note="The later lines of this display are illegible in the scan.",
)
def _() -> Any:
    """Each line of the display for E[Gxx Gxy] equals p/(2n) + (n-1) p^2/(2n)."""
    value = p / (2 * n) + (n - 1) * p**2 / (2 * n)
    return lines(Gxx * Gxy, mean(x) * mean(x * next_one(x)), p11 * mean(x) ** 2, value=value)


@section.symbolic("lemma-1/step-xx-yy", vars=SIZES, title="E[Gxx Gyy]")
def _() -> Any:
    """Each line of the display for E[Gxx Gyy] equals p/2."""
    expanded = p01 * mean(x) + (p11 - p01) * mean(x) ** 2
    return lines(Gxx * Gyy, Gxx * mean(y), mean(x) * mean(next_one(x)), expanded, value=p / 2)


@section.symbolic("lemma-1/step-xy-xy", vars=SIZES, title="E[Gxy^2]")
def _() -> Any:
    """Each line of the display for E[Gxy^2] equals p/(2n) + (n-1) p^2/(3n)."""
    return lines(
        Gxy**2,
        mean(x**2 * y**2) / n + distinct(x * y, x * y),
        mean(p11 * x) / n + distinct(p11 * x, p11 * x),
        value=p / (2 * n) + (n - 1) * p**2 / (3 * n),
    )


@section.symbolic("lemma-1/step-xy-yy", vars=SIZES, title="E[Gxy Gyy]")
def _() -> Any:
    """Each line of the display for E[Gxy Gyy] equals p/(2n) + (n-1)(p/4 + p^2/12)/n."""
    return lines(
        Gxy * Gyy,
        mean(x * y**3) / n + distinct(x * y, y**2),
        mean(p11 * x) / n + distinct(p11 * x, next_one(x)),
        value=p / (2 * n) + (n - 1) / n * (p / 4 + p**2 / 12),
    )


@section.symbolic("lemma-1/step-yy-yy", vars=SIZES, title="E[Gyy^2]")
def _() -> Any:
    """Each line of the display for E[Gyy^2] equals 1/(2n) + (n-1)(1/3 - p/6 + p^2/6)/n."""
    return lines(
        Gyy**2,
        mean(y**4) / n + distinct(y**2, y**2),
        mean(next_one(x)) / n + distinct(next_one(x), next_one(x)),
        value=1 / (2 * n) + (n - 1) / n * (sympy.Rational(1, 3) - p / 6 + p**2 / 6),
    )


# The last equality of each display: the first states are averaged, and then the kernel.
_SQUARE = "(n*p + n*(n - 1)*p^2)/n^2"
for _name, _left, _right in [
    ("xx-xx", _SQUARE, "p/n + (n - 1)*p^2/n"),
    ("xx-xy", f"{FIRST}*{_SQUARE}", "p/(2*n) + (n - 1)*p^2/(2*n)"),
    ("xx-yy", f"{FIRST}*p + ({FIRST} - {FIRST})*{_SQUARE}", "p/2"),
    ("xy-xy", f"{FIRST}*p/n + (n - 1)/n*{SECOND}*p^2", "p/(2*n) + (n - 1)*p^2/(3*n)"),
    (
        "xy-yy",
        f"{FIRST}*p/n + (n - 1)/n*p*{labels('1', 'p')}",
        "p/(2*n) + (n - 1)/n*(p/4 + p^2/12)",
    ),
    (
        "yy-yy",
        f"{labels('p')}/n + (n - 1)/n*{labels('p', 'p')}",
        "1/(2*n) + (n - 1)/n*(1/3 - p/6 + p^2/6)",
    ),
]:
    section.claim(
        f"lemma-1/step-{_name}-value", f"{_left} == {_right}", vars=SIZES, title="Its last equality"
    )

section.claim(
    "lemma-1/step-binary-powers",
    "x^k == x",
    vars={"x": BIT, "k": "int [1, oo)"},
    title="Fact (ii)",
    note="The paper says any integer k. It uses k = 2, 3 and 4.",
)
section.claim(
    "lemma-1/step-uniform-moments",
    "integral(t^k, t, 0, 1) == 1/(k + 1)",
    vars={"k": "int [0, oo)"},
    title="Fact (iv)",
)


@section.symbolic("lemma-1/step-query", vars=SIZES, title="The query's factor")
def _() -> Any:
    """For d = 1 the query's input is independent of G, so E[x^2 g g'] = p E[g g']."""
    return equal(E(x**2 * g * g.T), p * E(g * g.T))


@section.symbolic(
    "lemma-1/step-conclusion",
    vars=SIZES,
    title="The proof's last line",
    expect="refuted",
    origin="transcription",
    weight=1,
    printed="b starts with p^2",
    correction="b starts with p^2/2, as in the statement",
)
def _() -> Any:
    """The first entry of b is p^2."""
    return equal(E(x * y * Gxx), p**2, names=("true", "printed"))


@section.symbolic("lemma-1/step-conclusion/corrected", vars=SIZES)
def _() -> Any:
    """The first entry of b is p^2/2."""
    return equal(E(x * y * Gxx), p**2 / 2)


@section.symbolic(
    "lemma-1/labels",
    vars=SIZES,
    title="The query's label as a probability",
    note="The lemma writes y_i for it, but its formula is in the query's state. The labels of the "
    "context are sampled states, as in the proof.",
)
def _() -> Any:
    """Replacing the query's label by its probability leaves b, and so X*, unchanged."""
    return equal(E(x * next_one(x) * g), printed.lemma_1()[1])


@section.symbolic("lemma-1/solution", vars=SIZES, ours=True, title="X* in closed form")
def _() -> Any:
    """With k = n - 1, U = kp + 3 and V = k^2 p(1-p) + k(4 + 2p) + 6, the minimiser is
    n/(UV) ((12 - k(1-p))/2, k^2 p(1-p) + k(4-p) - 3, 3U)."""
    k = n - 1
    U, V = k * p + 3, k**2 * p * (1 - p) + k * (4 + 2 * p) + 6
    column = sympy.Matrix([(12 - k * (1 - p)) / 2, k**2 * p * (1 - p) + k * (4 - p) - 3, 3 * U])
    return equal(derived(1).H * column * n, derived(1).b * U * V)


@section.symbolic("lemma-1/limit", vars={"p": SIZES["p"]}, title="Figure 3, for long prompts")
def _() -> Iterator[Any]:
    """As n grows, X* tends to (0, 1/p, 0), the sparse solution of the linear case, and the loss
    tends to 1/2 - p/3."""
    values = [*derived(1).xstar, derived(1).optimal_relaxed_loss]
    limits = [sympy.cancel(value.subs(n, 1 / n)).subs(n, 0) for value in values]
    yield equal(limits, [0, 1 / p, 0, sympy.Rational(1, 2) - p / 3])


@section.symbolic("lemma-1/decreasing", vars=SIZES, title="Figure 3, as p grows")
def _() -> Any:
    """The optimal relaxed loss falls as p rises."""
    return less_than(sympy.factor(derived(1).optimal_relaxed_loss.diff(p)), 0)
