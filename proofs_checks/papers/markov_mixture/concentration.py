"""Bernstein's inequality, which the paper cites, and its corollary. Both are proved here."""

from lemmacheck.proofs_checks import Paper

from ..claims import (
    PATIENT,
    nonnegative,
    positive,
    random,
    random_sequences,
    real,
    sequences,
    sizes,
)
from .notation import EACH, NAME, total

section = Paper(NAME)

TERMS = random_sequences("Z") | sizes("K") | positive("M t")
BOUNDED = ["independent(Z[1..K])", f"{EACH} abs(Z[k]) <= M"]
CENTRED = [*BOUNDED, f"{EACH} E(Z[k]) == 0"]
SUM, VARIANCE = total("Z[k]"), total("E(Z[k]^2)")
TILT = f"(t/({VARIANCE} + M*t/3))"


def tail(variance: str, t: str = "t", M: str = "M") -> str:
    return f"exp(-({t}^2/2)/({variance} + {M}*{t}/3))"


def series(c: str) -> str:
    """The first terms of 1/(2 (1 - c/3)), which unlike it have a value at c = 3."""
    return f"(1 + {c}/3 + {c}^2/9 + {c}^3/27)/2"


def deviation(variance: str, u: str = "u") -> str:
    return f"(sqrt(2*{variance}*{u}/K) + 2*{u}/(3*K))"


section.claim(
    "lemma-7",
    f"P(abs({SUM}) >= t) <= 2*{tail(VARIANCE)}",
    vars=TERMS,
    assume=CENTRED,
    proof=[
        "use lemma-7/step-one-side",
        "use lemma-7/step-one-side with Z[k] = -Z[k]",
        f"use lemma-7/step-two-sides with S = {SUM}",
    ],
    title="Bernstein's inequality",
    latex=r"P\Bigl(\Bigl|\sum_k Z_k\Bigr| \ge t\Bigr) "
    r"\le 2 \exp\Bigl(-\frac{t^2/2}{\sigma^2 + Mt/3}\Bigr)",
    note="The paper cites this result. The proof is ours.",
)
section.claim(
    "lemma-7/step-parabola",
    f"exp(x) <= 1 + x + x^2*{series('c')}",
    vars=real("x") | {"c": "real [0, 3]"},
    assume=["-c <= x <= c"],
    title="A parabola above the exponential",
    timeout=PATIENT,
)
section.claim("lemma-7/step-line", "1 + x <= exp(x)", vars=real("x"), title="A line below it")
section.claim(
    "lemma-7/step-markov",
    "P(S >= t) <= exp(C - s*t)",
    vars=random("S") | positive("s") | real("t C"),
    assume=["E(exp(s*S)) <= exp(C)"],
    proof=["exp(s*t)*indicator(S >= t) <= exp(s*S)", "P(S >= t) <= exp(-s*t)*E(exp(s*S))"],
    title="Markov's inequality",
)
section.claim(
    "lemma-7/step-chernoff",
    f"P({SUM} >= t) <= exp({total('c[k]')} - s*t)",
    vars=TERMS | sequences("c") | positive("s") | real("t"),
    assume=[*BOUNDED, f"{EACH} E(exp(s*Z[k])) <= exp(c[k])"],
    proof=[
        f"{SUM} <= K*M and exp(s*{SUM}) <= exp(s*K*M)",
        f"{EACH} E(exp(s*Z[k])) >= 0",
        f"E(exp(s*{SUM})) <= prod(exp(c[k]), k, 1, K) == exp({total('c[k]')})",
        f"use lemma-7/step-markov with S = {SUM}; C = {total('c[k]')}",
    ],
    title="Chernoff's method",
)
section.claim(
    "lemma-7/step-one-term",
    "E(exp(s*Z)) <= exp(s^2*E(Z^2)*g)",
    vars=random("Z") | positive("s") | real("g"),
    assume=["exp(s*Z) <= 1 + s*Z + (s*Z)^2*g", "E(Z) == 0"],
    proof=[
        "E(exp(s*Z)) <= 1 + s*E(Z) + s^2*E(Z^2)*g",
        "use lemma-7/step-line with x = s^2*E(Z^2)*g",
    ],
    title="The moment generating function of one term",
)
section.claim(
    "lemma-7/step-tilt",
    f"s*M <= 3 and exp(s^2*v*{series('(s*M)')} - s*t) <= {tail('v')}",
    vars=nonnegative("v") | positive("s M t"),
    assume=["s == t/(v + M*t/3)"],
    title="The choice of s",
)
section.claim(
    "lemma-7/step-one-side",
    f"P({SUM} >= t) <= {tail(VARIANCE)}",
    vars=TERMS,
    assume=CENTRED,
    proof=[
        f"use lemma-7/step-tilt with s = {TILT}; v = {VARIANCE}",
        f"{EACH} use lemma-7/step-parabola with x = {TILT}*Z[k]; c = {TILT}*M",
        f"{EACH} use lemma-7/step-one-term with Z = Z[k]; s = {TILT}; g = {series(f'({TILT}*M)')}",
        f"use lemma-7/step-chernoff with s = {TILT}; "
        f"c[k] = {TILT}^2*E(Z[k]^2)*{series(f'({TILT}*M)')}",
    ],
    title="One tail",
)
section.claim(
    "lemma-7/step-two-sides",
    "P(abs(S) >= t) <= P(S >= t) + P(-S >= t)",
    vars=random("S") | positive("t"),
    proof=["indicator(abs(S) >= t) <= indicator(S >= t) + indicator(-S >= t)"],
    title="Two tails",
)

SIZES, MEAN = nonnegative("v") | positive("u") | sizes("K"), f"{total('X[k]')}/K"
IN_UNIT = ["independent(X[1..K])", f"{EACH} 0 <= X[k] <= 1", f"{EACH} E(X[k]) == m"]
section.claim(
    "corollary-2",
    f"P(abs({MEAN} - m) >= {deviation('v')}) <= 2*exp(-u)",
    vars=SIZES | random_sequences("X") | real("m"),
    assume=[*IN_UNIT, f"{EACH} Var(X[k]) <= v"],
    proof=[
        "0 <= X[1] <= 1 and 0 <= E(X[1]) <= 1 and E(X[1]) == m",
        f"{EACH} E((X[k] - m)^2) <= v",
        f"use corollary-2/step-invert with w = {total('E((X[k] - m)^2)')}",
        f"use lemma-7 with Z[k] = X[k] - m; M = 1; t = K*{deviation('v')}",
        f"use corollary-2/step-mean with S = {total('X[k]')}; b = {deviation('v')}",
    ],
    title="Bernstein's inequality for a mean",
    latex=r"P\Bigl(|\hat m - m| \ge \sqrt{2 \sigma^2 u/K} + \frac{2u}{3K}\Bigr) \le 2 e^{-u}",
)
section.claim(
    "corollary-2/step-invert",
    f"{tail('w', '(K*' + deviation('v') + ')', '1')} <= exp(-u)",
    vars=SIZES | nonnegative("w"),
    assume=["w <= K*v"],
    title="At the stated deviation the exponent is at least u",
    note="The proof calls the two forms equivalent. Only this direction holds, and it suffices.",
)
section.claim(
    "corollary-2/step-mean",
    "P(abs(S/K - m) >= b) <= P(abs(S - K*m) >= K*b)",
    vars=random("S") | real("m b") | sizes("K"),
    proof=["indicator(abs(S/K - m) >= b) <= indicator(abs(S - K*m) >= K*b)"],
    title="From the sum to the mean",
)
