"""The ranges of functions, from the ranges and signs of their arguments."""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from lemmacheck.proofs_checks.kernel.functions.interfaces import Known
from lemmacheck.proofs_checks.kernel.terms.intervals import (
    NOT_NEGATIVE,
    POSITIVE,
    PRECISION,
    TOP,
    End,
    Interval,
    meet,
)
from lemmacheck.proofs_checks.kernel.terms.quotients import PI, Term

UNIT = Interval.closed(-1, 1)
OPEN_UNIT = Interval(End(0, fmpq(-1), 1), End(0, fmpq(1), -1))
GAMMA = Interval(End(0, fmpq(885, 1000), 1), TOP)  # its least value on x > 0 is 0.8856...


def increasing(function: Callable[[arb], arb], image: Interval) -> Callable[..., Interval]:
    """The range of a function that rises strictly on the whole line, with values in `image`."""
    return lambda known, x: known.signed_range(x).increasing(function, image)


def log(known: Known, x: Term) -> Interval:
    rising = known.signed_range(x).increasing(arb.log, Interval())
    return meet(rising, Interval.with_signs(known.sign(x - 1)))


def arctangent(known: Known, x: Term) -> Interval:
    return known.signed_range(x).increasing(arb.atan, known.range(PI / 2) * OPEN_UNIT)


def arcsine(known: Known, x: Term) -> Interval:
    return meet(UNIT, known.signed_range(x)).increasing(arb.asin, known.range(PI / 2) * UNIT)


def lambert(known: Known, x: Term) -> Interval:
    rising = known.signed_range(x).increasing(arb.lambertw, Interval(UNIT.low, TOP))
    return meet(rising, Interval.with_signs(known.sign(x)))


def floor(known: Known, x: Term) -> Interval:
    return (known.signed_range(x) + Interval(OPEN_UNIT.low, End(0, fmpq(0), 0))).integers()


def sine(known: Known, angle: Term) -> Interval:
    """From a ball, and from the sign that sin keeps between two multiples of pi."""
    span = known.signed_range(angle)
    if not span.bounded:
        return UNIT
    with ctx.workprec(PRECISION):
        found = meet(UNIT, Interval.around(span.ball().sin()))
    turns = int(((span.low.value + span.high.value) / 2 * fmpq(113, 355)).floor())
    above, below = known.sign(angle - PI * turns), known.sign(PI * (turns + 1) - angle)
    if -1 in above | below:
        return found
    arch = NOT_NEGATIVE if 0 in above | below else POSITIVE
    return meet(found, -arch if turns % 2 else arch)


def gamma(known: Known, argument: Term) -> Interval:
    x = known.signed_range(argument)
    if x.low >= End(0, fmpq(3, 2), 0):  # it increases from 1.4616... on
        return x.increasing(arb.gamma, GAMMA)
    with ctx.workprec(PRECISION):
        return meet(GAMMA, Interval.around(x.ball().gamma()))


def polygamma_ball(order: arb, x: arb) -> arb:
    m = int(order.unique_fmpz())
    return x.digamma() if m == 0 else (-1) ** (m + 1) * arb.fac_ui(m) * arb(m + 1).zeta(x)


def polygamma(known: Known, order: Term, argument: Term) -> Interval:
    m, x = int(order.offset), meet(POSITIVE, known.signed_range(argument))
    if m % 2:
        return -x.increasing(lambda y: -polygamma_ball(arb(m), y), -POSITIVE)
    return x.increasing(lambda y: polygamma_ball(arb(m), y), -POSITIVE if m else Interval())


def power(known: Known, base: Term, exponent: Term) -> Interval:
    """The exponent is not negative."""
    found = NOT_NEGATIVE if known.shows(base, ">=") else Interval()
    small = known.shows(1 - base, ">=") and known.shows(1 + base, ">=")
    return found & UNIT if small else found
