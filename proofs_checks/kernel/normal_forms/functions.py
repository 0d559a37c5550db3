"""Normal forms of the trigonometric, hyperbolic, rounding and gamma functions, and erf."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.normal_forms.powers import exp, rational_power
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

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Normaliser

MAX_SHIFT = 40  # gamma(x + k) is written with gamma(x) for k up to this
MAX_FACTORIAL = 5000
SQUARED_SINES = {0: (0, 1), 2: (1, 4), 3: (1, 2), 4: (3, 4), 6: (1, 1)}  # at k*pi/12


def apply(normaliser: Normaliser, head: str, args: tuple[Term, ...]) -> Term:
    match head, args:
        case "sin", (x,):
            return _sine(normaliser, x)
        case "cos", (x,):
            return _sine(normaliser, x + PI / 2)
        case "tan", (x,):
            return normaliser.divide(_sine(normaliser, x), _sine(normaliser, x + PI / 2))
        case "atan", (x,) if x in (ONE, -ONE):
            return PI / 4 * x
        case "atan" | "erf", (x,):
            return _odd(head, x)
        case "sinh" | "cosh", (x,):
            return (exp(normaliser, x) + exp(normaliser, -x) * (1 if head == "cosh" else -1)) / 2
        case "tanh", (x,):
            return (exp(normaliser, x * 2) - 1) / (exp(normaliser, x * 2) + 1)
        case "floor", (x,):
            return _floor(normaliser, x)
        case "ceil", (x,):
            return -_floor(normaliser, -x)
        case "gamma", (x,):
            return _gamma(normaliser, x)
        case "rgamma", (x,):
            return _inverse_gamma(normaliser, x)
        case "factorial", (x,):
            return _gamma(normaliser, x + 1)
        case "beta", (a, b):
            return _gamma(normaliser, a) * _gamma(normaliser, b) * _inverse_gamma(normaliser, a + b)
        case "binomial", (n, k):
            return _binomial(normaliser, n, k)
        case "psi", (order, x) if order in map(number, range(20)):
            normaliser.need(x, ">", exact=False)
            return of(Atom("psi", order, x))
    raise Rejected(f"no function {head} of {len(args)} arguments")


def _negative(x: Term) -> bool:
    """An arbitrary choice of one out of x and -x."""
    return x != ZERO and x.num.leading_coefficient() < 0


def _odd(head: str, x: Term) -> Term:
    if x == ZERO:
        return ZERO
    return -of(Atom(head, -x)) if _negative(x) else of(Atom(head, x))


def _sine(normaliser: Normaliser, x: Term) -> Term:
    """Whole quarter turns are taken out of the angle, and the simplest values are known."""
    turns = next((c for c, m in x.monomials() if m == PI and x.den.is_one()), fmpq(0))
    rest = x - PI * turns
    if _negative(rest):
        return -_sine(normaliser, -x)
    quarters = int((turns * 2).floor())
    turns -= fmpq(quarters, 2)
    sign = -1 if quarters % 4 > 1 else 1
    twelfths = (6 - turns * 12) if quarters % 2 else turns * 12
    if rest == ZERO and twelfths.q == 1 and int(twelfths) in SQUARED_SINES:
        square = number(fmpq(*SQUARED_SINES[int(twelfths)]))
        return rational_power(normaliser, square, fmpq(1, 2)) * sign
    return of(Atom("cos" if quarters % 2 else "sin", rest + PI * turns)) * sign


def _floor(normaliser: Normaliser, x: Term) -> Term:
    whole = number(x.offset.floor())
    if x.den.is_one():
        parts = (monomial * c for c, monomial in x.monomials() if monomial != ONE)
        whole += sum(filter(normaliser.context.is_integer, parts), ZERO)
    rest = x - whole
    if rest.value is not None:
        return whole
    atom = Atom("floor", rest)
    span = normaliser.context.generator_range(atom)
    return whole + (span.low.value if span.low == span.high else of(atom))


def _gamma(normaliser: Normaliser, x: Term) -> Term:
    if x.value is None or x.value.q == 1:
        normaliser.need(x, ">", exact=False)
    return ONE / _inverse_gamma(normaliser, x)


def _inverse_gamma(normaliser: Normaliser, x: Term) -> Term:
    """1/gamma has no poles. It is written with gamma at the least shift of x known to be > 0."""
    context = normaliser.context
    if context.is_integer(x) and context.shows(x, "<="):
        return ZERO
    if x.value is not None and x.value.q == 1 and x.value <= MAX_FACTORIAL:
        return ONE / fmpz.fac_ui(int(x.value) - 1)
    lowest = -int(x.offset.floor())
    start = lowest if abs(lowest) <= MAX_SHIFT else 0
    shift = next((k for k in range(start, max(start, 0) + 3) if context.shows(x + k, ">")), None)
    if shift is None:
        return of(Atom("rgamma", x))
    shift += context.signed_range(x + shift).low.value == 0  # and away from the pole at 0
    half = (x + shift).value == fmpq(1, 2)
    base = of(PI.atoms[0], fmpq(1, 2)) if half else of(Atom("gamma", x + shift))
    above, below = (x + k for k in range(shift)), (x + k for k in range(shift, 0))
    return product(above) / product(below) / base


def _binomial(normaliser: Normaliser, n: Term, k: Term) -> Term:
    if k.value is not None and k.value.q == 1 and k.value <= MAX_SHIFT:
        size = int(k.value)
        return product((n - j) / (j + 1) for j in range(size)) if size >= 0 else ZERO
    normaliser.need(n + 1, ">", exact=False)
    return (
        _gamma(normaliser, n + 1)
        * _inverse_gamma(normaliser, k + 1)
        * _inverse_gamma(normaliser, n - k + 1)
    )
