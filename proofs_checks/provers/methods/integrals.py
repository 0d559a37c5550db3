"""Integrals: antiderivatives, Euler's two integrals, and cutting a range at the kinks."""

import itertools
from collections.abc import Iterable, Iterator

from lemmacheck.proofs_checks.algebra.equations import roots
from lemmacheck.proofs_checks.algebra.linear import combination
from lemmacheck.proofs_checks.kernel import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Atom,
    Normaliser,
    Term,
    binders_in,
    derivative,
    gather,
    number,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.gathering import Gathered, gathered
from lemmacheck.proofs_checks.provers.methods.primitives import antiderivative
from lemmacheck.proofs_checks.provers.methods.splitting import kinks
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.theory.exact import to_fmpq

_LIMITS = list(map(list, itertools.product((False, True), repeat=2)))


def _primitive(task: Task, position: int) -> Term | None:
    whole = task.cached(gathered, "integral")[position]
    with candidate():
        return antiderivative(whole.inner.context, whole.body, whole.name)
    return None


def _cuts(task: Task, whole: Gathered, points: Iterable[Term], *, final: bool) -> Iterator[Move]:
    """At those of the points that seem to lie inside the range."""
    ends = list(zip(whole.atom.args[1:], (1, -1), strict=True))
    for point in points:
        if all(end.infinite or task.samples.side(point - end) == side for end, side in ends):
            yield Move(step("cut", which=whole.which, at=point), final=final)


def _at_kinks(task: Task, whole: Gathered) -> Iterator[Move]:
    for atom in whole.body.inner_atoms:
        if atom.head in ("abs", "pow"):
            kinked = roots(whole.inner.context, atom.args[0], whole.name)
            yield from _cuts(task, whole, kinked, final=True)


def align(task: Task) -> Iterator[Move]:
    """Cuts a range at the end of another, so that integrands can be compared where both are."""
    for whole, other in itertools.permutations(task.cached(gathered, "integral"), 2):
        ends = (end for end in other.atom.args[1:] if not end.infinite)
        yield from _cuts(task, whole, ends, final=False)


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
    """Bounds the integrand by a constant, by freezing one factor, or by straightening one part."""
    for whole in task.cached(gathered, "integral"):
        if task.goal.relation in (">", ">="):
            for primitive in _minorants(task, whole):
                limits = _singular_ends(task, whole, primitive)
                yield whole.termwise(primitive, limits=limits)
                if task.goal.relation == ">":
                    yield whole.termwise(primitive, limits=limits, strict=True)
        if task.goal.relation == ">":
            zeros = roots(whole.inner.context, whole.body, whole.name)
            yield from _cuts(task, whole, zeros, final=False)
        yield from _to_standard_range(whole)


def _minorants(task: Task, whole: Gathered) -> Iterator[Term]:
    """The primitives of what may lie below the integrand."""
    t, (_, low, high) = variable(whole.name), whole.atom.args
    yield ZERO
    yield from (t * level for level in _at_the_ends(task, whole))
    rest = gather(whole.inner, whole.name, whole.atom, task.goal.term)[1]
    if rest != ZERO and not (low.infinite or high.infinite or rest.has_binder):
        yield t * rest / (low - high)
    yield from _with_a_factor_frozen(task, whole)
    for atom in whole.body.inner_atoms:
        for line in _tangents_and_chords(atom) if whole.name in atom.free else ():
            with candidate():
                body = Normaliser(whole.inner.context, {atom: line}).read(whole.body)
                if primitive := antiderivative(whole.inner.context, body, whole.name):
                    yield primitive


def _tangents_and_chords(atom: Atom) -> list[Term]:
    match atom.head, atom.args:
        case "log", (x,):
            return [x - 1]
        case "sin", (x,):
            return [x, x * 2 / PI]
        case "cos", (x,):
            return [ONE, 1 - x * 2 / PI]
        case "atan", (x,):
            return [x]
    return []


def _at_the_ends(task: Task, whole: Gathered) -> Iterator[Term]:
    """The integrand's values at the ends of a finite range."""
    ends = whole.atom.args[1:]
    for end in () if any(end.infinite for end in ends) else ends:
        with candidate():
            yield task.scratch().at(whole.name, end, whole.body)


def _singular_ends(task: Task, whole: Gathered, primitive: Term) -> list[bool]:
    """For each end, whether the primitive has no value there, so that its limit is needed."""

    def is_singular(end: Term) -> bool:
        with candidate():
            normaliser = task.scratch()
            normaliser.at(whole.name, end, primitive)
            return not all(goal.evident for goal in normaliser.goals)
        return True

    return [not end.infinite and is_singular(end) for end in whole.atom.args[1:]]


def _with_a_factor_frozen(task: Task, whole: Gathered) -> Iterator[Term]:
    ends = [end for end in whole.atom.args[1:] if not end.infinite]
    factors = [f**k for f, k in whole.body.factors()[1] if whole.name in f.free]
    for factor, end in itertools.product(factors if len(factors) > 1 else (), ends):
        with candidate():
            body = whole.body / factor * task.scratch().at(whole.name, end, factor)
            if primitive := antiderivative(whole.inner.context, body, whole.name):
                yield primitive


def _ceilings(task: Task, whole: Gathered) -> Iterator[Term]:
    """What may bound the size of the integrand on a finite range."""
    span = abs(whole.inner.context.range(whole.body))
    if not any(end.infinite for end in whole.atom.args[1:]):
        yield number(span.high.value.ceil()) if span.bounded else ONE
    yield from (task.scratch().apply("abs", level) for level in _at_the_ends(task, whole))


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
        for primitive in _with_a_factor_frozen(task, whole):
            limits = _singular_ends(task, whole, primitive)
            yield Move(step("dominated", **arguments, primitive=primitive, limits=limits))
        for level in _ceilings(task, whole):
            yield Move(step("dominated", **arguments, primitive=variable(whole.name) * level))
        yield from kinks(task)
        yield from _to_standard_range(whole)
