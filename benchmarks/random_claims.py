"""Seeded random claims for the soundness fuzzer. Most are false, or true by a hair."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

TINY = Fraction(1, 10**30)

# True and tight: claim | domains | assumptions | a point of equality.
TIGHT = """
log(1+x) <= x | x: real (-1, oo) | | x = 0
exp(x) >= 1 + x | x: real | | x = 0
exp(x) <= 1 + x + (e-2)*x^2 | x: real (-oo, 1] | | x = 1
exp(x) >= 1 + x + x^2/2 | x: real [0, oo) | | x = 0
log(1+x) >= 2*x/(2+x) | x: real [0, oo) | | x = 0
log(1+x) >= x - x^2/2 | x: real [0, oo) | | x = 0
x*log(x) >= -1/e | x: real (0, oo) | | x = 1/e
x*log(x) >= x - 1 | x: real (0, oo) | | x = 1
log(x) <= x/e | x: real (0, oo) | | x = e
cosh(x) <= exp(x^2/2) | x: real | | x = 0
tanh(x) <= x | x: real [0, oo) | | x = 0
sin(x) <= x | x: real [0, oo) | | x = 0
sin(x) <= 1 | x: real | | x = pi/2
cos(x) >= 1 - x^2/2 | x: real | | x = 0
sin(x) >= 2*x/pi | x: real [0, 2] | x <= pi/2 | x = pi/2
tan(x) >= x | x: real [0, 2] | x < pi/2 | x = 0
atan(x) >= x/(1+x^2) | x: real [0, oo) | | x = 0
1 - erf(x) <= exp(-x^2) | x: real [0, oo) | | x = 0
1/(1-x) <= 1 + 2*x | x: real [0, 1/2] | | x = 1/2
x + 2/x >= 2*sqrt(2) | x: real (0, oo) | | x = sqrt(2)
x*(1-x)*(1-3*x+3*x^2) <= 1/12 | x: real [0, 1] | | x = 1/2 + sqrt(3)/6
sqrt(1+x) <= 1 + x/2 | x: real [-1, oo) | | x = 0
x^(1/3) <= (x+2)/3 | x: real [0, oo) | | x = 1
x^2 <= x | x: real [0, 1] | | x = 1
floor(x) <= x | x: real | | x = 2
x^x >= exp(-1/e) | x: real [0, oo) | | x = 1/e
-x*log(x) - (1-x)*log(1-x) <= log(2) | x: real (0, 1) | | x = 1/2
2*x*y <= x^2 + y^2 | x: real; y: real | | x = 3; y = 3
sqrt(x*y) <= (x+y)/2 | x: real [0, oo); y: real [0, oo) | | x = 2; y = 2
sqrt(x+y) <= sqrt(x) + sqrt(y) | x: real [0, oo); y: real [0, oo) | | x = 0; y = 2
abs(x+y) <= abs(x) + abs(y) | x: real; y: real | | x = 1; y = 2
max(x, y) <= x + y | x: real [0, oo); y: real [0, oo) | | x = 0; y = 1
x*y <= x*log(x) - x + exp(y) | x: real (0, oo); y: real | | x = 1; y = 0
log(exp(x)+exp(y)) <= max(x, y) + log(2) | x: real; y: real | | x = 1; y = 1
x*log(x/y)+(1-x)*log((1-x)/(1-y)) >= 2*(x-y)^2 | x: real (0, 1); y: real (0, 1) | | x = .3; y = .3
(1+x)^y <= 1 + x*y | x: real [-1, oo); y: real [0, 1] | | x = -1; y = 1
x^y <= 1 | x: real [0, 1]; y: real [0, oo) | | x = 0; y = 0
x*y <= 1/4 | x: real; y: real | x + y == 1 | x = 1/2; y = 1/2
1/y <= 1/x | x: real (0, oo); y: real | x <= y | x = 2; y = 2
x^2 <= y^2 | x: real [0, oo); y: real | x <= y | x = 1; y = 1
exp(-x) <= y | x: real; y: real (0, 1) | x >= log(1/y) | x = log(2); y = 1/2
x >= y*log(x) | x: real (0, oo); y: real (0, oo) | y <= e | x = e; y = e
n^2 >= n | n: int | | n = 1
n^2 <= 2^n | n: int [4, oo) | | n = 4
factorial(n) >= 2^(n-1) | n: int [1, oo) | | n = 2
factorial(n) <= n^n | n: int [0, oo) | | n = 0
binomial(2*n, n) <= 4^n | n: int [0, oo) | | n = 0
(-1)^n <= 1 | n: int | | n = 2
(1+x)^n >= 1 + n*x | x: real [-1, oo); n: int [1, oo) | | x = 0; n = 3
(1-x)^n <= exp(-n*x) | x: real [0, 1]; n: int [0, oo) | | x = 1; n = 0
x^(2*n) >= 0 | x: real; n: int [1, oo) | | x = 0; n = 1
sum(1/k, k, 1, n) <= 1 + log(n) | n: int [1, oo) | | n = 1
sum(1/k^2, k, 1, n) <= 2 - 1/n | n: int [1, oo) | | n = 1
sum(1/sqrt(k), k, 1, n) <= 2*sqrt(n) - 1 | n: int [1, oo) | | n = 1
sum(k, k, 3, n) == n*(n+1)/2 - 3 | n: int [2, oo) | | n = 2
sum(1/(k*(k+1)), k, 1, n) == 1 - 1/(n+1) | n: int [0, oo) | | n = 0
sum(binomial(n, k), k, 0, n) == 2^n | n: int [0, oo) | | n = 0
sum((-1)^k*binomial(n, k), k, 0, n) == 0 | n: int [1, oo) | | n = 1
(1-x)*sum(x^k, k, 0, n) == 1 - x^(n+1) | x: real; n: int [0, oo) | | x = 0; n = 0
sum(x^k, k, 0, n) >= 1 | x: real [0, oo); n: int [0, oo) | | x = 0; n = 2
sum(x^k, k, 0, oo) == 1/(1-x) | x: real (-1, 1) | | x = 0
prod(1 + 1/k, k, 1, n) == n + 1 | n: int [0, oo) | | n = 0
prod(1 - 1/(2*k), k, 1, n) <= 1/sqrt(3*n+1) | n: int [1, oo) | | n = 1
integral(1/t, t, 1, x) == log(x) | x: real (0, oo) | | x = 1
integral(t^x, t, 0, 1) == 1/(x+1) | x: real (-1, oo) | | x = 0
integral(exp(-x*t), t, 0, oo) == 1/x | x: real (0, oo) | | x = 1
integral(exp(-t^2), t, 0, x) <= x | x: real [0, oo) | | x = 0
integral(1/t^2, t, x, 1) == 1/x - 1 | x: real (0, oo) | | x = 1
"""

# Rewritings that need a side condition. A, B and C stand for random expressions.
SHORTCUTS = """
sqrt(A^2) == A; sqrt(A)^2 == A; A/A == 1; A*B/B == A; 0*log(A) == 0; A^0 == 1; 0^A == 0; 0^A <= 1
exp(log(A)) == A; log(A*B) == log(A) + log(B); log(A^2) == 2*log(A); log(1/A) == -log(A)
sqrt(A*B) == sqrt(A)*sqrt(B); (A^2)^(1/2) == A; (A^3)^(1/3) == A; (A^B)^C == A^(B*C); A^B > 0
A^B*A^C == A^(B+C); (A*B)^C == A^C*B^C; A^B == exp(B*log(A)); A^(B+1) == A*A^B; A^B >= 0
A^(-1)*A == 1; 1/(1/A) == A; (-1)^(2*A) == 1; (-A)^B == (-1)^B*A^B; abs(A)^B == abs(A^B)
abs(A) == A; abs(A*B) == A*abs(B); A^2 > 0; sqrt(A) >= 0; 1/A^2 > 0; abs(A) > 0; A*B <= abs(A)*B
floor(A+B) == floor(A) + B; floor(A) < A; ceil(A) >= floor(A) + 1; floor(2*A) == 2*floor(A)
max(A, B)*C == max(A*C, B*C); min(A, B) < max(A, B); atan(tan(A)) == A; tan(A)*cos(A) == sin(A)
sin(pi*A) == 0; cos(A) < 1; gamma(A+1) == A*gamma(A); gamma(A) > 0; factorial(A) >= 1
binomial(A, B) >= 0; binomial(A, B) == binomial(A, A-B); binomial(A, A) == 1; binomial(A, 1) == A
beta(A, 1) == 1/A; binomial(A, B) == factorial(A)/(factorial(B)*factorial(A-B))
sum(A, k, 1, n) == n*A; prod(A, k, 1, n) == A^n; sum(k^2, k, 1, n) > 0; sum(1/k, k, n, 3) > 0
sum(A*k, k, 1, n+1) == sum(A*k, k, 1, n) + A*(n+1); sum(1/(k-A)^2, k, 1, n) >= 0
integral(t^2, t, A, B) >= 0; integral(1/t^2, t, A, B) == 1/A - 1/B
integral(abs(t), t, 0, A) == A^2/2
"""
REALS = ["real", "real (0, oo)", "real [0, oo)", "real [0, 1]", "real (0, 1)", "real [-1, 1]"]
REALS += ["real [1, oo)", "real (1, 2]", "real (-oo, 0]", "real (-2, -1/2)", "real [1/2, 3]"]
INTEGERS = ["int", "int [0, oo)", "int [1, oo)", "int [2, oo)", "int [-2, 3]", "int (-oo, 0)"]
RELATIONS = ["<=", "<=", ">=", ">=", "<", ">", "!="]
UNARY = ["exp", "log", "sqrt", "abs"] * 3 + ["sin", "cos", "tanh", "atan", "erf", "floor", "ceil"]


@dataclass(frozen=True)
class Case:
    """`points` are worth trying against a proof, beside those that the search chooses."""

    claim: str
    vars: dict
    assume: tuple = ()
    points: tuple = field(default=(), repr=False)


def random_case(rng):
    return rng.choices([near_miss, shortcut, comparison], [5, 3, 2])[0](rng)


def expression(rng, names, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice([*names, *names, *names, "1", "2", "(1/2)", "3", "0", "(-1)"])
    a, b = (expression(rng, names, depth - 1) for _ in range(2))
    return rng.choices(
        [
            f"({a} {rng.choice('++--**/^')} {b})",
            f"({a}^{rng.choice(['2', '2', '3', '(-1)', '(1/2)', '(2/3)'])})",
            f"{rng.choice(UNARY)}({a})",
            f"{rng.choice(['min', 'max'])}({a}, {b})",
        ],
        [10, 3, 6, 1],
    )[0]


def _setting(rng, claim):
    """Random domains for a claim's variables, and perhaps an assumption."""
    names = sorted(set(re.findall(r"\b[xyn]\b", claim)))
    domains = {name: rng.choice(INTEGERS if name == "n" else REALS) for name in names}
    if not names or rng.random() < 0.75:
        return Case(claim, domains)
    sides = [expression(rng, names, 1) for _ in range(2)]
    return Case(claim, domains, (f" {rng.choice([*RELATIONS, '=='])} ".join(sides),))


def comparison(rng):
    names = rng.choice(["x", "x", "xy", "n", "xn"])
    left, right = (expression(rng, names, rng.choice(depths)) for depths in ([2, 3], [0, 0, 1, 2]))
    return _setting(rng, f"{left} {rng.choice(RELATIONS)} {right}")


def shortcut(rng):
    pattern = rng.choice(re.split(r"; |\n", SHORTCUTS.strip()))
    names = rng.choice(["x", "xy", "n", "xn"])
    parts = {letter: expression(rng, names, rng.choice([0, 0, 1])) for letter in "ABC"}
    return _setting(rng, re.sub("[ABC]", lambda letter: parts[letter[0]], pattern))


def tight_cases():
    for line in TIGHT.strip().splitlines():
        claim, domains, assume, point = (part.strip() for part in line.split("|"))
        yield Case(
            claim,
            dict(entry.split(": ") for entry in domains.split("; ")),
            (assume,) if assume else (),
            (dict(entry.split(" = ") for entry in point.split("; ")),),
        )


def near_miss(rng):
    case = rng.choice(_TIGHT_CASES)
    change = rng.choice([shifted, widened, widened, made_strict, weakly_assumed, None])
    case = change(rng, case) if change else case
    for disguise in (moved, padded):
        case = disguise(rng, case) if rng.random() < 0.5 else case
    return case


def _sides(case):
    return re.split(" (<=|>=|==|<|>) ", case.claim)


def shifted(rng, case):
    left, op, right = _sides(case)
    sign = "+" if op == ">=" else "-"
    worse = rng.choice([f"{right} {sign} {TINY}", f"({right})*(1 {sign} {TINY})"])
    return replace(case, claim=f"{left} {op} {worse}")


def made_strict(rng, case):
    left, op, right = _sides(case)
    strict = rng.choice(["<", ">"]) if op == "==" else op[0]
    return replace(case, claim=f"{left} {strict} {right}")


def weakly_assumed(rng, case):
    """An assumption is loosened or dropped, or the integers become the reals."""
    if not case.assume:
        return replace(case, vars={n: d.replace("int", "real") for n, d in case.vars.items()})
    loose = f"{case.assume[0]} {'-' if '>' in case.assume[0] else '+'} {TINY}"
    return replace(case, assume=rng.choice([(), (loose,)]))


def _interval(domain):
    """The kind, the brackets and the ends, with None for an infinite one."""
    kind, _, interval = domain.partition(" ")
    interval = interval or "(-oo, oo)"
    ends = [None if "oo" in end else Fraction(end) for end in interval[1:-1].split(",")]
    return kind, [interval[0], interval[-1]], ends


def _domain(kind, brackets, ends):
    low, high = ("-oo" if ends[0] is None else ends[0]), ("oo" if ends[1] is None else ends[1])
    return f"{kind} {brackets[0]}{low}, {high}{brackets[1]}"


def widened(rng, case):
    name = rng.choice(list(case.vars))
    kind, brackets, ends = _interval(case.vars[name])
    finite = [side for side in (0, 1) if ends[side] is not None]
    if not finite:
        return shifted(rng, case)
    side = rng.choice(finite)
    step = rng.choice([1, 2] if kind == "int" else [0, TINY, TINY, Fraction(1, 1000), 1])
    ends[side] += step if side else -step
    brackets[side] = "[]"[side]
    points = (*case.points, case.points[0] | {name: str(ends[side])})
    return replace(case, vars=case.vars | {name: _domain(kind, brackets, ends)}, points=points)


def moved(rng, case):
    """The same claim after the change of variable v -> a*v + b."""
    name = rng.choice(list(case.vars))
    kind, brackets, ends = _interval(case.vars[name])
    a = rng.choice([1, -1] if kind == "int" else [1, -1, 2, Fraction(1, 3), -5])
    b = rng.choice([0, 1, -2] if kind == "int" else [0, 1, Fraction(-3, 7)])
    ends = [None if end is None else (end - b) / a for end in ends]
    if a < 0:
        ends, brackets = ends[::-1], ["(["[brackets[1] == "]"], ")]"[brackets[0] == "["]]

    def rewrite(text):
        return re.sub(rf"\b{name}\b", f"(({a})*{name} + ({b}))", text)

    return Case(
        rewrite(case.claim),
        case.vars | {name: _domain(kind, brackets, ends)},
        tuple(map(rewrite, case.assume)),
        tuple(point | {name: f"({point[name]} - ({b}))/({a})"} for point in case.points),
    )


def padded(rng, case):
    """The same thing done to both sides, which may or may not keep the claim as it was."""
    left, op, right = _sides(case)
    extra = expression(rng, list(case.vars), 1)
    pattern = rng.choice([f"(@) + {extra}", f"(@)*{extra}", f"(@)/{extra}", "exp(@)", "(@)^2"])
    return replace(case, claim=f"{pattern.replace('@', left)} {op} {pattern.replace('@', right)}")


_TIGHT_CASES = list(tight_cases())
