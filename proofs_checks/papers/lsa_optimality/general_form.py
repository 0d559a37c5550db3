"""The corrected Lemma 4, which is what `derive lsa --d d` prints, and the routes held to it."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, combinations_with_replacement
from typing import Any

import sympy
from hypothesis import strategies as st

from lemmacheck.proofs_checks import Paper, equal
from lemmacheck.theory import Bernoulli, SampleModel, derive_lsa, lsa_entry

from . import typeset
from .notation import CHANCE, NAME, SIZES, derived, n, p, p01, p11
from .printed import kernel_mean

section = Paper(NAME)
P01, P11 = sympy.Function("P01"), sympy.Function("P11")
# The kernel's second eigenvalue and its stationary chance of a 1. They range over every kernel.
ratio, share = sympy.symbols("r m")
KERNEL = {p01: share * (1 - ratio), p11: share + (1 - share) * ratio}


@cache
def general() -> Any:
    return derive_lsa("d")


def polynomial(formula: Any) -> Any:
    """A formula given the kernel, with a symbol L_g for the ratio to the power of each gap g."""
    inside = formula.args[0] if str(formula.func) == "Expectation" else formula
    return inside.xreplace({call: _written_out(call) for call in inside.atoms(sympy.Function)})


@cache
def _written_out(call: Any) -> Any:
    value = general().given_kernel(call).xreplace(KERNEL)
    powers = [x for x in value.atoms(sympy.Pow) if sympy.expand(x.base) == ratio]
    return sympy.cancel(value.xreplace({power: _by_gaps(power.exp) for power in powers}))


def _by_gaps(exponent: Any) -> Any:
    gaps = exponent.as_coefficients_dict().items()
    return sympy.Mul(*((ratio if g == 1 else sympy.Symbol(f"L_{g}")) ** k for g, k in gaps))


@section.symbolic("lemma-4/corrected/step-powers", title="The kernel's powers")
def _() -> Iterator[Any]:
    """The printed P01(k) and P11(k) are 0 and 1 at k = 0, and one more step of the chain takes
    them to their values at k + 1."""
    k = sympy.Symbol("k")
    for state, entry in enumerate((P01, P11)):
        now = polynomial(entry(k))
        yield equal(polynomial(entry(0)), state, at={"from": state})
        following = now * KERNEL[p11] + (1 - now) * KERNEL[p01]
        yield equal(polynomial(entry(k + 1)), following, at={"from": state})


def chain(gaps: str) -> tuple[dict[Any, Any], list[Any], list[Any]]:
    """A chain seen after each of these gaps: the laws of its states, the states and their times."""
    steps, laws, before = sympy.symbols(gaps), {}, p
    for gap in steps:
        chance = before * polynomial(P11(gap)) + (1 - before) * polynomial(P01(gap))
        before = sympy.Symbol(f"z_{gap}")
        laws[before] = Bernoulli(chance)
    return laws, list(laws), list(accumulate(steps, initial=1))[1:]


@section.symbolic(
    "lemma-4/corrected/step-given-kernel",
    vars={"n": SIZES["n"], "p": CHANCE},
    title="Each entry, given the kernel",
    note="The gaps between the times are symbols. G_st and G_uv can share four times in three "
    "ways, and in three more with their names exchanged.",
    cost=3,
)
def _() -> Iterator[Any]:
    """Given the kernel, E[x_i x_j G_st G_uv], E[y x_i G_st] and E[y] are what `derive lsa --d d`
    averages, at any times and for any n and p."""
    (query, (x_i, x_j), (i, j)), (context, z, T) = chain("e f"), chain("a b c g")
    model, names = SampleModel(n, draw=query | context), sympy.symbols("i j s t u v T1:5 d")

    def at(formula: Any, s: int, t: int, u: int, v: int) -> Any:
        times = [i, j, T[s], T[t], T[u], T[v], *T, j - 1]  # in b, x_j is the label
        return polynomial(formula.xreplace(dict(zip(names, times, strict=True))))

    for order in [(0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2)]:
        s, t, u, v = (z[place] for place in order)
        mean = model.expect(x_i * x_j * model.mean(s * t) * model.mean(u * v))
        yield equal(at(general().H, *order), mean, label="H", at={"order": order})
    mean = model.expect(x_i * x_j * model.mean(z[0] * z[1]))
    yield equal(at(general().b, 0, 1, 2, 3), mean, label="b")
    yield equal(at(general().label_mean, 0, 1, 2, 3), model.expect(x_j), label="E[y]")


@section.symbolic(
    "lemma-4/corrected",
    vars=SIZES,
    sizes="the matrices of `derive lsa` for d = 1 to 3",
    title="With the query's factor inside the expectation",
    proved_by=[f"lemma-4/corrected/step-{step}" for step in ("powers", "given-kernel")],
    cites=["the tower rule", "the Markov property", "induction on the number of steps"],
    cost=3,
    latex=typeset.LEMMA_4_CORRECTED,
)
def _() -> Iterator[Any]:
    """Let M(S) be the chance, given the kernel, that a chain is 1 at the times S. At x_i G_st and
    x_j G_uv, H is E[M(ij) (M(stuv)/n + (n-1)/n M(st) M(uv))]; and b is E[M(j, d+1) M(st)]."""
    for d in (1, 2, 3):
        moments = derived(d)
        for (r, f), (c, g) in combinations_with_replacement(enumerate(moments.features), 2):
            entry = in_powers(f[0], g[0], *f[1:], *g[1:])
            yield equal(moments.H[r, c], entry, at={"d": d, "H": (f, g)})
        b = [kernel_mean((j, d + 1), (s, t)) for j, s, t in moments.features]
        yield equal(list(moments.b), b, label="b", at={"d": d})


def in_powers(i: int, j: int, s: int, t: int, u: int, v: int) -> Any:
    one, two = kernel_mean((i, j), (s, t, u, v)), kernel_mean((i, j), (s, t), (u, v))
    return one / n + (n - 1) / n * two


POINT = {n: sympy.Integer(3), p: sympy.Rational(2, 7)}
AT_POINT: dict[str, Any] = {"n": 3, "p": "2/7"}


@section.property(
    "lemma-4/corrected/entry",
    given={"times": st.tuples(*[st.integers(1, 8)] * 6)},
    trials=25,
    remark="times up to 8, at n = 3 and p = 2/7",
    title="`derive lsa --entry` gives these values",
    ours=True,
)
def _(times: tuple[int, ...]) -> Any:
    """One entry, computed without the matrix, is the corrected Lemma 4's."""
    return equal(lsa_entry(*times, **AT_POINT).value, in_powers(*times).xreplace(POINT))


@section.exhaustive(
    "lemma-4/corrected/entry-formula",
    cases={"u": [1, 3, 5]},
    coverage="three times, one in each place among the others, at n = 3 and p = 2/7",
    title="The formulas in the times give them too",
    ours=True,
    cost=3,
)
def _(u: int) -> Iterator[Any]:
    """With a name for a time, the closed form of `derive lsa --entry` takes the corrected Lemma 4's
    values, and so does the form of `derive lsa --d d`."""
    time = {sympy.Symbol("u"): sympy.Integer(u)}
    H, b = in_powers(1, 2, 2, 4, u, u), kernel_mean((2, 5), (u, 5))
    yield equal(in_the_time(1, 2, 2, 4, "u", "u").xreplace(time), H.xreplace(POINT), label="H")
    yield equal(in_the_time(2, "u", 5).xreplace(time), b.xreplace(POINT), label="b")
    yield equal(general().entry(1, 2, 2, 4, u, u).xreplace(POINT), H.xreplace(POINT), label="any d")


@cache
def in_the_time(*times: int | str) -> Any:
    return lsa_entry(*times, d=4, **AT_POINT).value
