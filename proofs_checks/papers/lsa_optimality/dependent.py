"""Lemma 2, Proposition 2 and Example 1: first states that depend on each other."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

from lemmacheck.proofs_checks import Paper, equal, less_than, undefined
from lemmacheck.theory import Bernoulli, SampleModel, derive_lsa

from . import printed, typeset
from .minimiser import SMALL, printed_minimiser
from .notation import BIT, CHANCE, KERNEL, NAME, SIZES, c1, c2, g, labels, n, next_one, p, p11, x, y

section = Paper(NAME)
SUMS = {**SIZES, "c1": "real [0, oo)", "c2": "real [0, oo)"}


@section.symbolic(
    "lemma-2",
    vars=SUMS,
    title="The relaxed minimiser with dependent first states",
    uses=["lemma-1/step-gradient"],
    latex=typeset.LEMMA_2,
    note="The lemma leaves two things unsaid. Its proof takes the first states to be independent "
    "of the kernel, and lemma-2/kernel shows that it must. It writes H^-1, which lemma-2/inverse "
    "shows not to exist for some laws.",
)
def _() -> Iterator[Any]:
    """However the first states depend on each other, if they are independent of the kernel, then
    the minimisers of the relaxed loss solve H X = b with the printed H and b, in c1 and c2.
    So X* = H^-1 b wherever H has an inverse."""
    H, b = printed.lemma_2()
    moments = derive_lsa(1, dependent=True)
    yield equal(moments.H, H, label="H")
    yield equal(moments.b, b, label="b")


# One summand of each display, given the first states: q of the query, u and w of two other chains.
for _name, _title, _summand, _value in [
    ("b1", "E[x y Gxx]", f"q*u^2*{labels('q')}", "q*u/2"),
    ("b2", "E[x y Gxy]", f"q*u*{labels('q', 'u')}", "q*u/3"),
    ("b3", "E[x y Gyy]", f"q*{labels('q', 'u')}", "q/4 + q*u/12"),
    ("one-chain-xy", "E[x^2 Gxy^2], on one chain", f"q^2*u^2*{labels('u')}", "q*u/2"),
    ("one-chain-yy", "E[x^2 Gyy^2], on one chain", f"q^2*{labels('u')}", "q/2"),
    ("xx-xx", "E[x^2 Gxx^2]", "q^2*u^2*w^2", "q*u*w"),
    ("xx-xy", "E[x^2 Gxx Gxy]", f"q^2*u^2*w*{labels('w')}", "q*u*w/2"),
    ("xx-yy", "E[x^2 Gxx Gyy]", f"q^2*u^2*{labels('w')}", "q*u/2"),
    ("xy-xy", "E[x^2 Gxy^2]", f"q^2*u*w*{labels('u', 'w')}", "q*u*w/3"),
    ("xy-yy", "E[x^2 Gxy Gyy]", f"q^2*u*{labels('u', 'w')}", "q*u/4 + q*u*w/12"),
    ("yy-yy", "E[x^2 Gyy^2]", f"q^2*{labels('u', 'w')}", "q/3 - q*u/12 - q*w/12 + q*u*w/6"),
]:
    section.claim(
        f"lemma-2/step-{_name}",
        f"{_summand} == {_value}",
        vars={state: BIT for state in "quw" if state in _summand},
        title=f"A summand of {_title}",
        timeout=60,
    )

section.claim(
    "lemma-2/step-xy-yy-total",
    "c1/(2*n^2) + ((n - 1)*c1/4 + c2/12)/n^2 == (n + 1)/(4*n^2)*c1 + c2/(12*n^2)",
    vars={name: SUMS[name] for name in ("n", "c1", "c2")},
    title="The sum for E[x^2 Gxy Gyy]",
)
section.claim(
    "lemma-2/step-yy-yy-total",
    "p/(2*n) + (n - 1)*p/(3*n) + (-(n - 1)*c1/12 - (n - 1)*c1/12 + c2/6)/n^2"
    " == (2*n + 1)*p/(6*n) - (n - 1)/(6*n^2)*c1 + c2/(6*n^2)",
    vars=SUMS,
    title="The sum for E[x^2 Gyy^2]",
)


@section.exhaustive(
    "lemma-2/inverse",
    cases={"n": range(1, 4), "p": [Fraction(1, 2)]},
    coverage="every first state equal to the query's, for n up to 3",
    title="H has an inverse",
    expect="undefined",
    weight=1,
    printed="X* = H^-1 b, for any dependence",
    correction="assume 0 < c1 < n p",
)
def _(n: int, p: Fraction) -> Any:
    """H^-1 b exists when every first state is a copy of the query's."""
    moments = derive_lsa(1, n=n, p=p, c1=n * p, c2=n * (n - 1) * p)
    if moments.xstar is None:
        return undefined(f"H^-1, as H has rank {moments.rank}")
    return equal(moments.H * moments.xstar, moments.b)


@section.symbolic(
    "lemma-2/inverse/corrected",
    vars={**SIZES, "m": CHANCE, "s": "real [0, oo)"},
    title="When 0 < c1 < n p",
)
def _() -> Any:
    """H is invertible when 0 < c1 < n p. Given that the query starts at 1, the share of the context
    that does has a mean m = c1/(n p) in (0, 1) and a variance s >= 0."""
    m, s = sympy.symbols("m s")
    first = n * p * m
    H = printed.lemma_2()[0].subs({c1: first, c2: n**2 * p * (s + m**2) - first})
    return less_than(0, sympy.factor(H.det(method="berkowitz")))


@section.symbolic(
    "lemma-2/kernel", vars={"n": SIZES["n"]}, ours=True, title="A hypothesis that is left unsaid"
)
def _() -> Iterator[Any]:
    """The first states must be independent of the kernel. If each is Bernoulli(p11), then p = 1/2
    and c1 = n/3, so the printed b1 is 1/6, whereas E[x y Gxx] is 1/4."""
    model = SampleModel(n, latent=KERNEL, draw={x: Bernoulli(p11), y: Bernoulli(next_one(x))})
    yield equal(model.expect(x), Fraction(1, 2), label="p")
    sum_1 = model.expect(n * x * model.mean(x))
    yield equal(printed.lemma_2()[1][0].subs(c1, sum_1), Fraction(1, 6), label="as printed")
    yield equal(model.expect(x * y * model.mean(x)), Fraction(1, 4), label="in truth")


@section.exhaustive(
    "proposition-2",
    cases=SMALL,
    coverage="independent first states, for n up to 13 and five values of p",
    title="A global minimiser with dependent first states (also Proposition 5)",
    uses=["lemma-2", "eq-9", "eq-10"],
    expect="refuted",
    weight=3,
    printed="equation 10 is a global minimiser for every law of the first states",
    correction="add the hypotheses 0 < c1 < n p and X2^2 >= 4 X1 X3, and mend equation 10",
    note="The witness has independent first states: c1 = n p^2 and c2 = n(n-1) p^3.",
    latex=typeset.REACHED,
)
def _(n: int, p: Fraction) -> Iterator[Any]:
    """For every law of the first states, equation 10 turns Lemma 2's X* into real parameters of
    least loss."""
    return printed_minimiser(derive_lsa(1, n=n, p=p, c1=n * p**2, c2=n * (n - 1) * p**3))


section.follows(
    "proposition-2/corrected",
    "If X solves Lemma 2's H X = b and X2^2 >= 4 X1 X3, then the corrected equation 10 gives a "
    "global minimiser.",
    proved_by=["eq-9", "proposition-1/step-regroup", "lemma-2", "eq-10/corrected"],
    cites=["a mean of squares of affine functions is convex"],
    title="Where the discriminant is not negative",
    latex=typeset.REACHED_CORRECTED,
)

# In Example 1 the context depends on the query, whose chain is therefore latent here.
query, label = sympy.symbols("q r")
EXAMPLE = SampleModel(
    n,
    latent={**KERNEL, query: Bernoulli(p), label: Bernoulli(next_one(query))},
    draw={x: Bernoulli((query - p) ** 2), y: Bernoulli(next_one(x))},
)


EXAMPLE_SUMS = {c1: n * p * (1 - p) ** 2, c2: n * (n - 1) * p * (1 - p) ** 4}


@section.symbolic(
    "example-1", vars=SIZES, title="An example of dependent first states", latex=typeset.EXAMPLE_1
)
def _() -> Iterator[Any]:
    """If the query's x is Bernoulli(p), and given it each x_i is Bernoulli((x - p)^2), then
    c1 = n p (1-p)^2 and c2 = n(n-1) p (1-p)^4."""
    ones = n * EXAMPLE.mean(x)
    yield equal(EXAMPLE.expect(query * ones), EXAMPLE_SUMS[c1], label="c1")
    yield equal(EXAMPLE.expect(query * ones * (ones - 1)), EXAMPLE_SUMS[c2], label="c2")


@section.symbolic(
    "example-1/gap-hypothesis",
    vars=SIZES,
    title="The example lies outside Lemma 2's hypothesis, harmlessly",
    ours=True,
)
def _() -> Iterator[Any]:
    """Here x_i is Bernoulli(p(1-p)), where Lemma 2 asks for Bernoulli(p). Its H and b hold all the
    same, since they need only the query's law."""
    H, b = printed.lemma_2()
    yield equal(EXAMPLE.expect(EXAMPLE.mean(x)), p * (1 - p), label="the chance that x_i is 1")
    yield equal(EXAMPLE.expect(query * g * g.T), H.subs(EXAMPLE_SUMS), label="H")
    yield equal(EXAMPLE.expect(query * label * g), b.subs(EXAMPLE_SUMS), label="b")


section.claim(
    "example-1/step-c1",
    "q*(q - p)^2 == q^3 - 2*p*q^2 + p^2*q == q*(1 - 2*p + p^2)",
    vars={"q": BIT, "p": CHANCE},
    title="E[x_i x], given the query's first state q",
)
section.claim(
    "example-1/step-c2",
    "q*(q - p)^2*(q - p)^2 == q*(q^2 - 2*p*q + p^2)^2 == q*((1 - 2*p)*q + p^2)^2"
    " == (1 - 4*p + 4*p^2)*q^3 + 2*(1 - 2*p)*p^2*q^2 + p^4*q",
    vars={"q": BIT, "p": CHANCE},
    title="E[x_i x_j x], given the query's first state q",
)
section.claim(
    "example-1/step-c2-value",
    "(1 - 4*p + 4*p^2)*p + 2*(1 - 2*p)*p^2*p + p^4*p"
    " == p - 4*p^2 + 4*p^3 + 2*p^3 - 4*p^4 + p^5 == p^5 - 4*p^4 + 6*p^3 - 4*p^2 + p",
    vars={"p": CHANCE},
    title="Its mean over q",
)
