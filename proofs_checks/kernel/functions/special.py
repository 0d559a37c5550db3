"""Normal forms of the trigonometric, rounding and gamma functions, and Lambert's W."""

from flint import fmpq, fmpz

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.functions.interfaces import Builder, Known
from lemmacheck.proofs_checks.kernel.functions.powers import exp, rational_power
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    ONE,
    PI,
    ZERO,
    Atom,
    Term,
    number,
    of,
    product,
)

MAX_SHIFT = 40  # gamma(x + k) is written with gamma(x) for k up to this
MAX_FACTORIAL = 5000
SQUARED_SINES = {0: (0, 1), 2: (1, 4), 3: (1, 2), 4: (3, 4), 6: (1, 1)}  # at k*pi/12


def _negative(x: Term) -> bool:
    """An arbitrary choice of one out of x and -x."""
    return x != ZERO and x.num.leading_coefficient() < 0


def odd(head: str, x: Term) -> Term:
    if x == ZERO:
        return ZERO
    return -of(Atom(head, -x)) if _negative(x) else of(Atom(head, x))


def sine(build: Builder, x: Term) -> Term:
    """Whole quarter turns are taken out of the angle, and the simplest values are known."""
    turns = next((c for c, m in x.monomials() if m == PI and x.den.is_one()), fmpq(0))
    rest = x - PI * turns
    if _negative(rest):
        return -sine(build, -x)
    quarters = int((turns * 2).floor())
    turns -= fmpq(quarters, 2)
    sign = -1 if quarters % 4 > 1 else 1
    twelfths = (6 - turns * 12) if quarters % 2 else turns * 12
    if rest == ZERO and twelfths.q == 1 and int(twelfths) in SQUARED_SINES:
        square = number(fmpq(*SQUARED_SINES[int(twelfths)]))
        return rational_power(build, square, fmpq(1, 2)) * sign
    if turns == 0 and rest.atom and rest.atom.head == "asin":
        (height,) = rest.atom.args
        return (build.apply("sqrt", 1 - height * height) if quarters % 2 else height) * sign
    return of(Atom("cos" if quarters % 2 else "sin", rest + PI * turns)) * sign


def cosine(build: Builder, x: Term) -> Term:
    return sine(build, x + PI / 2)


def arcsine(build: Builder, x: Term) -> Term:
    build.need(1 - x, ">=")
    build.need(1 + x, ">=")
    if not x.free and len(signs := build.context.sign(x)) == 1:
        for twelfths, square in SQUARED_SINES.items():
            if (x * x).value == fmpq(*square):
                return PI * fmpq(twelfths * min(signs), 12)
    return odd("asin", x)


def lambert(build: Builder, x: Term) -> Term:
    """W(w*exp(w)) is w for w >= -1. That is tried for 0, and for each exponent in x."""
    build.need(x + exp(build, -ONE), ">=")
    powers = [atom.args[0] for atom in x.atoms if atom.head == "exp"]
    for w in (ZERO, *powers, *(-power for power in powers)):
        if build.context.shows(w + 1, ">=") and x == w * exp(build, w):
            return w
    return of(Atom("lambertw", x))


def floor(build: Builder, x: Term) -> Term:
    whole = number(x.offset.floor())
    if x.den.is_one():
        parts = (monomial * c for c, monomial in x.monomials() if monomial != ONE)
        whole += sum(filter(build.context.is_integer, parts), ZERO)
    rest = x - whole
    if rest.value is not None:
        return whole
    atom = Atom("floor", rest)
    span = build.context.generator_range(atom)
    return whole + (span.low.value if span.low == span.high else of(atom))


def gamma(build: Builder, x: Term) -> Term:
    if x.value is None or x.value.q == 1:
        build.need(x, ">", exact=False)
    return ONE / inverse_gamma(build, x)


def inverse_gamma(build: Builder, x: Term) -> Term:
    """1/gamma has no poles. It is written with gamma at the least shift of x known to be > 0."""
    context = build.context
    if context.is_integer(x) and context.shows(x, "<="):
        return ZERO
    if x.value is not None and x.value.q == 1 and x.value <= MAX_FACTORIAL:
        return ONE / fmpz.fac_ui(int(x.value) - 1)
    if (shift := _least_shift(context, x)) is None:
        return of(Atom("rgamma", x))
    half = (x + shift).value == fmpq(1, 2)
    base = of(PI.atoms[0], fmpq(1, 2)) if half else of(Atom("gamma", x + shift))
    above, below = (x + k for k in range(shift)), (x + k for k in range(shift, 0))
    return product(above) / product(below) / base


def _least_shift(known: Known, x: Term) -> int | None:
    lowest = -int(x.offset.floor())
    start = lowest if abs(lowest) <= MAX_SHIFT else 0
    shift = next((k for k in range(start, max(start, 0) + 3) if known.shows(x + k, ">")), None)
    if shift is None:
        return None
    return shift + (known.signed_range(x + shift).low.value == 0)  # away from the pole at 0


def polygamma(build: Builder, order: Term, x: Term) -> Term:
    require(order in map(number, range(20)), "psi has no such order")
    build.need(x, ">", exact=False)
    return of(Atom("psi", order, x))


def digamma(build: Builder, x: Term) -> Term:
    """Shifted as gamma is, by digamma(x + 1) = digamma(x) + 1/x."""
    if x.value is None or x.value.q == 1:
        build.need(x, ">", exact=False)
    shift = _least_shift(build.context, x) or 0
    above = sum((build.divide(ONE, x + k) for k in range(shift)), ZERO)
    below = sum((build.divide(ONE, x + k) for k in range(shift, 0)), ZERO)
    return polygamma(build, ZERO, x + shift) - above + below


def beta(build: Builder, a: Term, b: Term) -> Term:
    return gamma(build, a) * gamma(build, b) * inverse_gamma(build, a + b)


def binomial(build: Builder, n: Term, k: Term) -> Term:
    if k.value is not None and k.value.q == 1 and k.value <= MAX_SHIFT:
        size = int(k.value)
        return product((n - j) / (j + 1) for j in range(size)) if size >= 0 else ZERO
    build.need(n + 1, ">", exact=False)
    return gamma(build, n + 1) * inverse_gamma(build, k + 1) * inverse_gamma(build, n - k + 1)
