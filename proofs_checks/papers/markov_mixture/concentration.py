"""Bernstein's inequality, which the paper cites, and its corollary. Both are proved here."""

from lemmacheck.proofs_checks import Paper

from .notation import EACH, NAME, declared, total

section = Paper(NAME)

TERMS = declared("Z: sequence of random real", "K: int [1, oo)", "M t: real (0, oo)")
BOUNDED = ["independent(Z[1..K])", f"{EACH} abs(Z[k]) <= M"]
CENTRED = [*BOUNDED, f"{EACH} E(Z[k]) == 0"]
SUM, VARIANCE = total("Z[k]"), total("E(Z[k]^2)")
SERIES = "(1 + c/3 + c^2/9 + c^3/27)/2"  # the first terms of 1/(2 (1 - c/3))


def tail(variance: str, t: str = "t", M: str = "M") -> str:
    return f"exp(-({t}^2/2)/({variance} + {M}*{t}/3))"


section.claim(
    "lemma-7",
    f"P(abs({SUM}) >= t) <= 2*{tail(VARIANCE)}",
    vars=TERMS,
    assume=CENTRED,
    proof=[
        f"use lemma-7/step-one-side with v = {VARIANCE}",
        f"use lemma-7/step-one-side with v = {VARIANCE}; Z[k] = -Z[k]",
        f"use lemma-7/step-two-sides with S = {SUM}",
    ],
    title="Bernstein's inequality",
    latex=r"P\Bigl(\Bigl|\sum_k Z_k\Bigr| \ge t\Bigr) "
    r"\le 2 \exp\Bigl(-\frac{t^2/2}{\sigma^2 + Mt/3}\Bigr)",
    note="The paper cites this result. The proof is ours.",
)
section.claim(
    "lemma-7/step-exponential",
    f"exp(x) <= 1 + x + x^2*{SERIES}",
    vars=declared("x: real", "c: real [0, 3]"),
    assume=["-c <= x <= c"],
    title="A parabola above the exponential",
)
section.claim(
    "lemma-7/step-one-term",
    f"E(exp(s*Z)) <= exp(s^2*E(Z^2)*{SERIES})",
    vars=declared("Z: random real", "s M: real (0, oo)", "c: real [0, 3]"),
    assume=["abs(Z) <= M", "E(Z) == 0", "c == s*M"],
    proof=[
        "use lemma-7/step-exponential with x = s*Z",
        f"E(exp(s*Z)) <= 1 + s^2*E(Z^2)*{SERIES}",
    ],
    title="The moment generating function of one term",
)
section.claim(
    "lemma-7/step-markov",
    "P(S >= t) <= exp(C - s*t)",
    vars=declared("S: random real", "s: real (0, oo)", "t C: real"),
    assume=["E(exp(s*S)) <= exp(C)"],
    proof=["exp(s*t)*indicator(S >= t) <= exp(s*S)", "P(S >= t) <= exp(-s*t)*E(exp(s*S))"],
    title="Markov's inequality",
)
section.claim(
    "lemma-7/step-chernoff",
    f"P({SUM} >= t) <= exp({total('c[k]')} - s*t)",
    vars=TERMS | declared("c: sequence of real", "s: real (0, oo)", "t: real"),
    assume=[*BOUNDED, f"{EACH} E(exp(s*Z[k])) <= exp(c[k])"],
    proof=[
        f"{SUM} <= K*M",
        f"exp(s*{SUM}) <= exp(s*K*M)",
        f"E(exp(s*{SUM})) <= prod(E(exp(s*Z[k])), k, 1, K)",
        f"{EACH} E(exp(s*Z[k])) >= 0",
        f"prod(E(exp(s*Z[k])), k, 1, K) <= prod(exp(c[k]), k, 1, K) == exp({total('c[k]')})",
        f"E(exp(s*{SUM})) <= exp({total('c[k]')})",
        f"use lemma-7/step-markov with S = {SUM}; C = {total('c[k]')}",
    ],
    title="Chernoff's method",
)
section.claim(
    "lemma-7/step-tilt",
    f"c <= 3 and exp(s^2*v*{SERIES} - s*t) <= {tail('v')}",
    vars=declared("v: real [0, oo)", "c s M t: real (0, oo)"),
    assume=["s == t/(v + M*t/3)", "c == s*M"],
    title="The choice of s",
)
TILT = "t/(v + M*t/3)"
AT_TILT = f"s = {TILT}; c = {TILT}*M"
EXPONENT = f"({TILT})^2*{SERIES.replace('c', f'({TILT}*M)')}"
section.claim(
    "lemma-7/step-one-side",
    f"P({SUM} >= t) <= {tail('v')}",
    vars=TERMS | declared("v: real [0, oo)"),
    assume=[*CENTRED, f"{VARIANCE} == v"],
    proof=[
        f"use lemma-7/step-tilt with {AT_TILT}",
        f"{EACH} use lemma-7/step-one-term with Z = Z[k]; {AT_TILT}",
        f"use lemma-7/step-chernoff with s = {TILT}; c[k] = E(Z[k]^2)*{EXPONENT}",
    ],
    title="One tail",
)
section.claim(
    "lemma-7/step-two-sides",
    "P(abs(S) >= t) <= P(S >= t) + P(-S >= t)",
    vars=declared("S: random real", "t: real (0, oo)"),
    proof=["indicator(abs(S) >= t) <= indicator(S >= t) + indicator(-S >= t)"],
    title="Two tails",
)

DEVIATION = "(sqrt(2*v*u/K) + 2*u/(3*K))"
SIZES = declared("v: real [0, oo)", "u: real (0, oo)", "K: int [1, oo)")
section.claim(
    "corollary-2",
    f"P(abs({total('X[k]')}/K - m) >= {DEVIATION}) <= 2*exp(-u)",
    vars=SIZES | declared("X: sequence of random real", "m: real"),
    assume=[
        "independent(X[1..K])",
        *(f"{EACH} {fact}" for fact in ("0 <= X[k] <= 1", "E(X[k]) == m", "Var(X[k]) <= v")),
    ],
    proof=[
        "0 <= X[1] <= 1 and E(X[1]) == m",
        "0 <= m <= 1",
        f"{EACH} E((X[k] - m)^2) <= v",
        f"use corollary-2/step-invert with w = {total('E((X[k] - m)^2)')}",
        f"use lemma-7 with Z[k] = X[k] - m; M = 1; t = K*{DEVIATION}",
        f"use corollary-2/step-mean with S = {total('X[k]')}; b = {DEVIATION}",
    ],
    title="Bernstein's inequality for a mean",
    latex=r"P\Bigl(|\hat m - m| \ge \sqrt{2 \sigma^2 u/K} + \frac{2u}{3K}\Bigr) \le 2 e^{-u}",
)
section.claim(
    "corollary-2/step-invert",
    f"{tail('w', f'(K*{DEVIATION})', '1')} <= exp(-u)",
    vars=SIZES | declared("w: real [0, oo)"),
    assume=["w <= K*v"],
    title="At the stated deviation the exponent is at least u",
    note="The proof calls the two forms equivalent. Only this direction holds, and it suffices.",
)
section.claim(
    "corollary-2/step-mean",
    "P(abs(S/K - m) >= b) <= P(abs(S - K*m) >= K*b)",
    vars=declared("S: random real", "m b: real", "K: int [1, oo)"),
    proof=["indicator(abs(S/K - m) >= b) <= indicator(abs(S - K*m) >= K*b)"],
    title="From the sum to the mean",
)
