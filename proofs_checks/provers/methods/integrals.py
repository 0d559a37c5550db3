"""Integrals: antiderivatives, Euler's two integrals, and cutting a range at the kinks."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.algebra.equations import roots
from lemmacheck.proofs_checks.algebra.linear import combination
from lemmacheck.proofs_checks.kernel import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    binders_in,
    derivative,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.gathering import Gathered, gathered
from lemmacheck.proofs_checks.provers.methods.primitives import antiderivative
from lemmacheck.proofs_checks.provers.methods.splitting import kinks
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.theory.exact import to_fmpq

_LIMITS = list(itertools.product((False, True), repeat=2))


def _primitive(task: Task, position: int) -> Term | None:
    whole = task.cached(gathered, "integral")[position]
    with candidate():
        return antiderivative(whole.inner.context, whole.body, whole.name)
    return None


def _at_kinks(task: Task, whole: Gathered) -> Iterator[Move]:
    def inside(point: Term) -> bool:
        ends = zip(whole.atom.args[1:], (1, -1), strict=True)
        return all(end.infinite or task.samples.side(point - end) == side for end, side in ends)

    for atom in whole.body.inner_atoms:
        if atom.head in ("abs", "pow"):
            for point in filter(inside, roots(whole.inner.context, atom.args[0], whole.name)):
                yield Move(step("cut", which=whole.which, at=point), final=True)


def _from_table(task: Task, whole: Gathered) -> Iterator[Move]:
    """Recognises an integrand by its logarithmic derivative."""
    _, low, high = whole.atom.args
    known = any(whole.atom in fact.term.atoms for fact in task.samples.facts)
    if low != ZERO or known or whole.body == ZERO:
        return
    t, name = variable(whole.name), whole.name
    body = whole.inner.at(whole.atom.name, t, whole.atom.args[0])
    rate = derivative(whole.inner, body, name) / body * t
    if high == ONE and (found := combination(rate, [ONE, t / (t - 1)], name)):
        yield Move(step("table", name="beta", at=[found[0] + 1, found[1] + 1]))
    if high == ONE and (found := combination(rate, [ONE, ONE / whole.inner.apply("log", t)], name)):
        yield Move(step("table", name="log-gamma", at=[found[1] + 1, found[0] + 1]))
    if high != INFINITY:
        return
    degrees = {
        power
        for part in (rate.numerator, rate.denominator)
        for power in part.coefficients(t.atoms[0])
    }
    for c in (to_fmpq(power * side) for power in sorted(degrees - {0}) for side in (1, -1)):
        power = whole.inner.apply("^", t, ONE * c)
        if found := combination(rate, [ONE, -power * c], name):
            yield Move(step("table", name="gamma", at=[found[0] + 1, found[1], ONE * c]))
        elif c > 0 and (found := combination(rate, [ONE, -power * c / (power + 1)], name)):
            a = (found[0] + 1) / c
            yield Move(step("table", name="beta-prime", at=[a, found[1] - a, ONE * c]))


def _to_standard_range(whole: Gathered) -> Iterator[Move]:
    """Moves a range onto (0, 1) or (0, oo), where the table's integrals are."""
    _, low, high = whole.atom.args
    if low == -INFINITY and high == INFINITY:
        yield Move(step("cut", which=whole.which, at=ZERO), cost=1)
    elif low == -INFINITY:
        yield Move(step("reindex", which=whole.which, scale=-ONE, shift=high))
    elif low != ZERO or high not in (ONE, INFINITY):
        scale = ONE if high == INFINITY else high - low
        yield Move(step("reindex", which=whole.which, scale=scale, shift=low), cost=1)


def evaluate(task: Task) -> Iterator[Move]:
    for position, whole in enumerate(task.cached(gathered, "integral")):
        yield from _at_kinks(task, whole)
        primitive = task.cached(_primitive, position)
        if primitive is not None and task.goal.relation != "!=":
            yield from (whole.termwise(primitive, limits=limits) for limits in _LIMITS)
        else:
            with candidate():
                yield from _from_table(task, whole)


def compare(task: Task) -> Iterator[Move]:
    """Bounds the integrand by 0, by its value at an end, or by freezing one factor there."""
    for whole in task.cached(gathered, "integral"):
        t, ends = variable(whole.name), [end for end in whole.atom.args[1:] if not end.infinite]
        if task.goal.relation in (">", ">="):
            yield whole.termwise(ZERO)
            for end in ends if len(ends) == 2 else ():
                with candidate():
                    yield whole.termwise(t * task.scratch().at(whole.name, end, whole.body))
            for primitive in _with_a_factor_frozen(task, whole, ends):
                yield whole.termwise(primitive)
        yield from _to_standard_range(whole)


def _with_a_factor_frozen(task: Task, whole: Gathered, ends: list[Term]) -> Iterator[Term]:
    factors = [f**k for f, k in whole.body.factors()[1] if whole.name in f.free]
    for factor, end in itertools.product(factors if len(factors) > 1 else (), ends):
        with candidate():
            body = whole.body / factor * task.scratch().at(whole.name, end, factor)
            if primitive := antiderivative(whole.inner.context, body, whole.name):
                yield primitive


def converge(task: Task) -> Iterator[Move]:
    (atom,) = binders_in(task.goal.term)[-1:]
    if atom.head != "integral":
        return
    yield Move(step("proper"))
    if not atom.free:
        yield Move(step("enclosed"))
    for position, whole in enumerate(task.cached(gathered, "integral")):
        yield from _at_kinks(task, whole)
        arguments = {"index": whole.name, "plus": ZERO}
        if primitive := task.cached(_primitive, position):
            for limits in _LIMITS:
                yield Move(
                    step("dominated", **arguments, primitive=primitive, equal=True, limits=limits)
                )
        with candidate():
            yield from _from_table(task, whole)
        ends = [end for end in atom.args[1:] if not end.infinite]
        for primitive in _with_a_factor_frozen(task, whole, ends):
            yield Move(step("dominated", **arguments, primitive=primitive))
        span = abs(whole.inner.context.range(whole.body))
        if len(ends) == 2 and span.bounded:
            bound = variable(whole.name) * fmpq(span.high.value.ceil())
            yield Move(step("dominated", **arguments, primitive=bound))
        yield from kinks(task)
        yield from _to_standard_range(whole)
