"""Equation 11 and Lemma 3: the reparameterisation for any d, and its strict convexity."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

from lemmacheck.proofs_checks import Paper, equal
from lemmacheck.theory import lsa_coefficients

from . import printed, typeset
from .notation import BIT, CHANCE, NAME, derived

section = Paper(NAME)
INDICES = dict.fromkeys(["d", "s"], "int [1, oo)")


def each_feature(largest: int) -> Iterator[dict[str, int]]:
    """Each feature x_j G_st with its true position r, for d up to `largest`."""
    for d in range(1, largest + 1):
        pairs = [(s, t) for s in range(1, d + 2) for t in range(s, d + 2)]
        for r, (j, (s, t)) in enumerate(((j, pair) for j in range(1, d + 1) for pair in pairs), 1):
            yield {"d": d, "j": j, "s": s, "t": t, "r": r}


@section.exhaustive(
    "eq-11",
    cases=lambda: each_feature(6),
    coverage="every feature for d up to 6",
    title="The reparameterisation (also equation 27)",
    expect="refuted",
    printed="r = (j-1) m + s (d+1) + t, which is 3, 4, 6 in a vector of length 3; and A's row is i",
    correction="r = (j-1) m + t + the sum of d - k over k = 0, ..., s - 2; and A's row is s",
    latex=typeset.EQUATION_11,
)
def _(d: int, j: int, s: int, t: int, r: int) -> Any:
    """The coefficient of x_j G_st, the r-th feature, stands at (j-1) m + s (d+1) + t."""
    return equal(
        printed.equation_11_position(d, j, s, t), r, label="the position", names=("printed", "true")
    )


@section.exhaustive(
    "eq-11/corrected",
    cases=lambda: each_feature(6),
    coverage="every feature for d up to 6",
    proved_by=[
        "eq-11/corrected/step-next-row",
        "eq-11/corrected/step-last",
        "eq-11/corrected/step-pair",
    ],
    cites=["induction over the rows of G"],
    title="With the right position",
    latex=typeset.EQUATION_11_CORRECTED,
)
def _(d: int, j: int, s: int, t: int, r: int) -> Any:
    """The coefficient of x_j G_st is A_sj v_t + A_tj v_s, or A_sj v_s if s = t. It stands at
    (j-1) m + t + the sum of d - k over k = 0, ..., s - 2."""
    m = (d + 1) * (d + 2) // 2
    return equal((j - 1) * m + t + sum(d - k for k in range(s - 1)), r, label="the position")


section.claim(
    "eq-11/corrected/step-next-row",
    "s + 1 + sum(d - k, k, 0, s - 1) == d + 1 + sum(d - k, k, 0, s - 2) + 1",
    vars=INDICES,
    ours=True,
    title="Row s + 1 starts just after row s ends",
)
section.claim(
    "eq-11/corrected/step-last",
    "d + 1 + sum(d - k, k, 0, d - 1) == (d + 1)*(d + 2)/2",
    vars={"d": INDICES["d"]},
    ours=True,
    title="The last row ends at m",
)
section.claim(
    "eq-11/corrected/step-pair",
    "vs*G*At + vt*G*As == (As*vt + At*vs)*G",
    vars=dict.fromkeys(["vs", "vt", "As", "At", "G"], "real"),
    title="The two terms of v' G A x that share G_st",
)


@section.symbolic("eq-11/features", sizes="d = 1 to 3", title="Equations 25, 26, 28 and 29")
def _() -> Iterator[Any]:
    """For a symmetric G, v' G A x is the inner product of X with the features x (x) g."""
    for d in (1, 2, 3):
        G = sympy.Matrix(d + 1, d + 1, lambda s, t: sympy.Symbol(f"G{min(s, t)}{max(s, t)}"))
        A = sympy.Matrix(d + 1, d, sympy.symbols(f"A:{d + 1}:{d}"))
        v, x = sympy.Matrix(sympy.symbols(f"v:{d + 1}")), sympy.Matrix(sympy.symbols(f"x:{d}"))
        features = sympy.Matrix([x[j - 1] * G[s - 1, t - 1] for j, s, t in derived(d).features])
        yield equal(v.dot(G * A * x), features.dot(lsa_coefficients(v, A)), at={"d": d})


@section.exhaustive(
    "lemma-3/ranks",
    cases={"d": range(1, 6), "n": [1, 100], "p": [Fraction(1, 2), Fraction(3, 10)]},
    coverage="the exact rank for d up to 5, n = 1, 100 and p = 1/2, 3/10",
    title="The matrices that lemmacheck derives",
)
def _(d: int, n: int, p: Fraction) -> Any:
    """For 0 < p < 1 the relaxed loss is strictly convex: the Gram matrix H has full rank."""
    return equal(derived(d, n, p).rank, d * (d + 1) * (d + 2) // 2, label="the rank")


@section.symbolic(
    "lemma-3/step-hessian",
    title="The Hessian, in any two coordinates",
    note="The paper drops the factor 2, which does no harm.",
)
def _() -> Any:
    """The Hessian of (X . F - y)^2 is 2 F F'."""
    X, F = sympy.symbols("X1 X2"), sympy.Matrix(sympy.symbols("F1 F2"))
    loss = (F.dot(X) + sympy.Symbol("others") - sympy.Symbol("y")) ** 2
    return equal(sympy.hessian(loss, X), 2 * F * F.T)


section.claim(
    "lemma-3/step-kronecker",
    "(xi*xj)*(ga*gb) == (xi*ga)*(xj*gb)",
    vars={"xi": BIT, "xj": BIT, "ga": "real [0, 1]", "gb": "real [0, 1]"},
    title="An entry of x x' (x) g g' is one of z z', for z = x (x) g",
    note="The paper's next equality drops the expectation, which its last line puts back.",
)
section.claim(
    "lemma-3/step-positive-probability",
    "p*(1 - p)*p01^a*(1 - p01)^b*p11^c*(1 - p11)^k > 0",
    vars={**dict.fromkeys(["p", "p01", "p11"], CHANCE), **dict.fromkeys("abck", "int [0, oo)")},
    title="Every path has positive probability",
)
section.claim(
    "lemma-3/step-one-summand",
    "(w1*z1 + w2*z2)^2 > 0",
    vars={"w1": "real [-1, 1]", "w2": "real [-1, 1]", "z1": BIT, "z2": BIT},
    assume=["w1 != 0", "z1 > 0"],
    title="One nonzero summand makes w . z nonzero",
    expect="refuted",
    printed="it suffices to find a prompt at which a feature with a nonzero weight is positive",
    correction="summands can cancel; choose prompts that isolate each weight",
    note="The same argument would make any nonzero features independent, two equal ones included.",
)

RANKS = {1: (0, 2, 3), 2: (3, 8, 12), 3: (12, 21, 27), 4: (30, 44, 48)}


@section.exhaustive(
    "lemma-3/boundary",
    cases={"d": RANKS},
    complete=True,
    coverage="d = 1 to 4",
    ours=True,
    title="Where H is singular",
)
def _(d: int) -> Any:
    """For d = 1 to 4, H has 3, 12, 30 and 60 rows. At n = 5 its rank is 0, 3, 12, 30 for p = 0 and
    2, 8, 21, 44 for p = 1. At p = 3/10 its limit as n grows has rank 3, 12, 27, 48."""
    one, two = (derived(d, n, Fraction(3, 10)).H.to_DM(domain=sympy.QQ) for n in (1, 2))
    limit = two + two - one  # H is affine in 1/n
    return equal([derived(d, 5, 0).rank, derived(d, 5, 1).rank, limit.rank()], RANKS[d])
