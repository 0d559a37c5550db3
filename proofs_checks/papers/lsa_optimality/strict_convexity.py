"""A proof of Lemma 3 for every d and n. The paper's own proof fails, so this one is ours.

If two coefficients differ at x_j G_st, take the prompts whose query has its only 1 at j, and whose
chains all have their 1s at s, at t, or at both. On one of the three the predictions differ.
"""

from typing import Any

from lemmacheck.proofs_checks import Paper

from ..claims import inside, positive, real, sequences, sifting, sizes
from . import typeset
from .notation import NAME

section = Paper(NAME)
TABLE, CUBE = "sequence of sequence of real", "sequence of sequence of sequence of real"
PLACES = sizes("d n j s t")
IN_RANGE = ["j <= d", "s <= t <= d + 1"]
# For each of the three prompts, the states of its chains at s and at t.
PATTERNS = {"o1": ("1", "0"), "o2": ("0", "1"), "o3": ("1", "(1 - indicator(t == s))")}


def form(X: str, z: str) -> str:
    return f"sum({z}[r]*sum(indicator(r <= c)*{X}[r][c]*{z}[c], c, 1, d + 1), r, 1, d + 1)"


def prediction(X: str, x: str = "x[o]", z: str = "z[o]") -> str:
    """(x (x) g)' X, where g lists the entries G_rc of equation 26 with r <= c."""
    return f"sum({x}[k]*sum({form(f'{X}[k]', f'{z}[i]')}, i, 1, n)/n, k, 1, d)"


def two_ones(a: str, b: str, r: str = "r") -> str:
    return f"({a}*indicator({r} == s) + {b}*indicator({r} == t))"


def is_pattern(x: str, z: str, a: str, b: str) -> list[str]:
    return [
        f"forall k in 1..d: {x}[k] == indicator(k == j)",
        f"forall i in 1..n: forall r in 1..d + 1: {z}[i][r] == {two_ones(a, b)}",
    ]


def at_pattern(X: str, a: str, b: str) -> str:
    mixed = f"({X}[s][t] + indicator(t <= s)*{X}[t][s])"
    return f"({a}^2*{X}[s][s] + {a}*{b}*{mixed} + {b}^2*{X}[t][t])"


def loss(value: str) -> str:
    return f"sum(chance[o]*({value} - y[o])^2, o, 1, N)"


def convex(U: str, V: str) -> str:
    return f"{loss(f'h*{U} + (1 - h)*{V}')} < h*{loss(U)} + (1 - h)*{loss(V)}"


def table(*entries: Any) -> dict[str, Any]:
    return {str(place): entry for place, entry in enumerate(entries, 1)}


PROMPTS = {"chance": "sequence of real (0, 1]"} | sequences("y") | sizes("N o1 o2 o3") | inside("h")
LISTED = [f"{o} <= N" for o in PATTERNS]
U, V = prediction("X"), prediction("Y")
section.claim(
    "lemma-3",
    convex(U, V),
    vars=PROMPTS | PLACES | {"x": TABLE, "z": CUBE, "X": CUBE, "Y": CUBE},
    assume=[
        *IN_RANGE,
        "X[j][s][t] != Y[j][s][t]",
        *LISTED,
        *(fact for o, ab in PATTERNS.items() for fact in is_pattern(f"x[{o}]", f"z[{o}]", *ab)),
    ],
    proof=[
        *(
            f"use lemma-3/step-prompt with X = {X}; o = {o}; a = {a}; b = {b}"
            for o, (a, b) in PATTERNS.items()
            for X in "XY"
        ),
        f"use lemma-3/step-jensen with U[o] = {U}; V[o] = {V}",
    ],
    example=dict.fromkeys([*PLACES, *PROMPTS], "1")
    | {"h": "1/2", "chance": table("1"), "y": table("0"), "x": table(table("1"))}
    | {"z": table(table(table("1", "0")))}
    | {X: table(table(table(v, "0"), table("0", "0"))) for X, v in ("X1", "Y0")},
    title="Strict convexity",
    latex=typeset.LEMMA_3,
    cites=["every prompt has a positive chance"],
    uses=["eq-11/corrected"],
    note="The prompts are listed: the o-th has the query x[o], the chains z[o][i] and the label "
    "y[o]. Each has a positive chance, as lemma-3/step-positive-probability shows for one chain. "
    "The proof needs only three of them. X and Y differ at x_j G_st.",
)
sifting(section, "lemma-3/step-pick")
section.claim(
    "lemma-3/step-pick-two",
    "sum(v[r]*w[r], r, 1, K) == a*w[s] + b*w[t]",
    vars=sequences("v w") | real("a b") | sizes("K s t"),
    assume=["s <= K", "t <= K", f"forall r in 1..K: v[r] == {two_ones('a', 'b')}"],
    proof=[
        f"sum(v[r]*w[r], r, 1, K) == sum({two_ones('a', 'b')}*w[r], r, 1, K)",
        *(f"use lemma-3/step-pick with a = w; i = {place}" for place in "st"),
    ],
    title="A vector with two nonzero entries picks two terms",
)
ROW = "sum(indicator({0} <= c)*X[k][{0}][c]*z[o][i][c], c, 1, d + 1)"
section.claim(
    "lemma-3/step-chain",
    f"{form('X[k]', 'z[o][i]')} == {at_pattern('X[k]', 'a', 'b')}",
    vars={"z": CUBE, "X": CUBE} | sizes("d s t") | real("a b") | dict.fromkeys("koi", "int"),
    assume=[IN_RANGE[1], f"forall r in 1..d + 1: z[o][i][r] == {two_ones('a', 'b')}"],
    proof=[
        f"use lemma-3/step-pick-two with K = d + 1; v[r] = z[o][i][r]; w[r] = {ROW.format('r')}",
        *(
            "use lemma-3/step-pick-two with K = d + 1; v[r] = z[o][i][r]; "
            f"w[c] = indicator({r} <= c)*X[k][{r}][c]"
            for r in "st"
        ),
    ],
    title="The quadratic form at such a chain",
)
section.claim(
    "lemma-3/step-prompt",
    f"{prediction('X')} == {at_pattern('X[j]', 'a', 'b')}",
    vars=PLACES | {"x": TABLE, "z": CUBE, "X": CUBE} | sizes("o") | real("a b"),
    assume=[*IN_RANGE, *is_pattern("x[o]", "z[o]", "a", "b")],
    proof=[
        "use lemma-3/step-pick-two with K = d; s = j; t = j; a = 1; b = 0; v[k] = x[o][k]; "
        f"w[k] = sum({form('X[k]', 'z[o][i]')}, i, 1, n)/n",
        "forall i in 1..n: use lemma-3/step-chain with k = j",
        f"sum({form('X[j]', 'z[o][i]')}, i, 1, n) == sum({at_pattern('X[j]', 'a', 'b')}, i, 1, n)",
    ],
    title="The prediction on such a prompt",
)
SAME, (D1, D2, D3) = "indicator(t == s)", (f"(U[{o}] - V[{o}])" for o in PATTERNS)
SPREAD = "sum(chance[o]*(U[o] - V[o])^2, o, 1, N)"
section.claim(
    "lemma-3/step-jensen",
    convex("U[o]", "V[o]"),
    vars=PROMPTS | sequences("U V") | {"X": CUBE, "Y": CUBE} | sizes("j s t"),
    assume=[
        *LISTED,
        "s <= t and X[j][s][t] != Y[j][s][t]",
        *(
            f"{value}[{o}] == {at_pattern(f'{X}[j]', *ab)}"
            for o, ab in PATTERNS.items()
            for value, X in ("UX", "VY")
        ),
    ],
    proof=[
        f"indicator(t <= s) == {SAME}",
        f"{SAME}*(X[j][s][t] - Y[j][s][t] - X[j][s][s] + Y[j][s][s]) == 0",
        f"X[j][s][t] - Y[j][s][t] == {SAME}*{D1} + (1 - {SAME})*({D3} - {D1} - {D2})",
        *(f"{SPREAD} >= chance[{o}]*(U[{o}] - V[{o}])^2" for o in PATTERNS),
        f"use lemma-3/step-one-summand/corrected with S = {SPREAD}; w = X[j][s][t] - Y[j][s][t]; "
        f"a1 = 2*{SAME} - 1; a2 = {SAME} - 1; a3 = 1 - {SAME}; D1 = {D1}; D2 = {D2}; D3 = {D3}; "
        "c1 = chance[o1]; c2 = chance[o2]; c3 = chance[o3]",
    ],
    title="The predictions differ on one of the three prompts, so the inequality is strict",
)
section.claim(
    "lemma-3/step-one-summand/corrected",
    "S > 0",
    vars=real("S w a1 a2 a3 D1 D2 D3") | positive("c1 c2 c3"),
    assume=["w != 0", "w == a1*D1 + a2*D2 + a3*D3", *(f"S >= c{k}*D{k}^2" for k in "123")],
    proof=[
        "(a1*D1 + a2*D2 + a3*D3)^2 <= (1 + a1^2 + a2^2 + a3^2)*(D1^2 + D2^2 + D3^2)",
        "w^2 <= (1 + a1^2 + a2^2 + a3^2)*(D1^2 + D2^2 + D3^2)",
        "0 < w^2/(1 + a1^2 + a2^2 + a3^2) <= D1^2 + D2^2 + D3^2 <= S*(1/c1 + 1/c2 + 1/c3)",
    ],
    title="If a combination of three differences is not 0, their mean square S is positive",
)
