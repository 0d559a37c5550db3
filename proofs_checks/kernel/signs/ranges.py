"""The range of each kind of atom, from the ranges and signs of its arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq

from lemmacheck.proofs_checks.kernel.signs.intervals import (
    NOT_NEGATIVE,
    POSITIVE,
    PRECISION,
    TOP,
    End,
    Interval,
    meet,
)
from lemmacheck.proofs_checks.kernel.terms.enclosures import constant_range, polygamma
from lemmacheck.proofs_checks.kernel.terms.quotients import BINDERS, PI, Atom, Term, of

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.kernel.signs.context import Context

UNIT = Interval.closed(-1, 1)
OPEN_UNIT = Interval(End(0, fmpq(-1), 1), End(0, fmpq(1), -1))
GAMMA = Interval(End(0, fmpq(885, 1000), 1), TOP)  # its least value on x > 0 is 0.8856...


def atom_range(atom: Atom, context: Context) -> Interval:
    if atom.head == "var":
        return Interval()
    if not atom.free and atom.head != "root":
        found = constant_range(of(atom))
        if found.bounded:
            return found
    if atom.head in BINDERS:
        return _binder(atom, context)
    arg = atom.args[-1]
    x = context.signed_range(arg)
    match atom.head:
        case "exp":
            return x.increasing(arb.exp, POSITIVE)
        case "log":
            side = Interval.with_signs(context.sign(arg - 1))
            return meet(x.increasing(arb.log, Interval()), side)
        case "root":
            return meet(NOT_NEGATIVE, x)
        case "abs":
            return abs(x)
        case "erf":
            return x.increasing(arb.erf, OPEN_UNIT)
        case "atan":
            return x.increasing(arb.atan, context.range(PI / 2) * OPEN_UNIT)
        case "sin" | "cos":
            return _sine(arg if atom.head == "sin" else arg + PI / 2, context)
        case "floor":
            return (x + Interval(OPEN_UNIT.low, End(0, fmpq(0), 0))).integers()
        case "parity":
            return UNIT
        case "gamma":
            return _gamma(x)
        case "psi":
            return _polygamma(int(atom.args[0].offset), x)
        case "pow":
            return _power(atom.args[0], context)
    return NOT_NEGATIVE if context.is_integer(arg) else Interval()  # rgamma


def _sine(angle: Term, context: Context) -> Interval:
    """From a ball, and from the sign that sin keeps between two multiples of pi."""
    span = context.signed_range(angle)
    if not span.bounded:
        return UNIT
    with ctx.workprec(PRECISION):
        found = meet(UNIT, Interval.around(span.ball().sin()))
    turns = int(((span.low.value + span.high.value) / 2 * fmpq(113, 355)).floor())
    above, below = context.sign(angle - PI * turns), context.sign(PI * (turns + 1) - angle)
    if -1 in above | below:
        return found
    arch = NOT_NEGATIVE if 0 in above | below else POSITIVE
    return meet(found, -arch if turns % 2 else arch)


def _gamma(x: Interval) -> Interval:
    if x.low >= End(0, fmpq(3, 2), 0):  # it increases from 1.4616... on
        return x.increasing(arb.gamma, GAMMA)
    with ctx.workprec(PRECISION):
        return meet(GAMMA, Interval.around(x.ball().gamma()))


def _polygamma(order: int, x: Interval) -> Interval:
    x = meet(POSITIVE, x)
    if order % 2:
        return -x.increasing(lambda y: -polygamma(arb(order), y), -POSITIVE)
    return x.increasing(lambda y: polygamma(arb(order), y), -POSITIVE if order else Interval())


def _power(base: Term, context: Context) -> Interval:
    found = NOT_NEGATIVE if context.shows(base, ">=") else Interval()
    small = context.shows(1 - base, ">=") and context.shows(1 + base, ">=")
    return found & UNIT if small else found


def _binder(atom: Atom, context: Context) -> Interval:
    body, low, high = atom.args
    unordered = atom.head == "integral" and not context.ordered(low, high)
    if unordered or atom.name in context.variables:
        return Interval()
    signs = context.inside(atom.head, atom.name, low, high).sign(body)
    if atom.head != "prod":
        return Interval.with_signs(signs | {0})
    finite = not (low.infinite or high.infinite)
    return Interval() if -1 in signs else POSITIVE if finite and 0 not in signs else NOT_NEGATIVE
