"""Sums and products: closed forms, recurrences, and comparison with an integral."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, in_turn, step
from lemmacheck.proofs_checks.provers.primitives import antiderivative, antidifference
from lemmacheck.proofs_checks.provers.rewriting import by_equations
from lemmacheck.proofs_checks.provers.shapes import part_with, transcendental
from lemmacheck.proofs_checks.provers.solving import combination
from lemmacheck.proofs_checks.provers.splitting import kinks
from lemmacheck.proofs_checks.replay.binders import binders_in, gather, opened
from lemmacheck.proofs_checks.replay.calculus import derivative
from lemmacheck.proofs_checks.replay.reader import Reader
from lemmacheck.proofs_checks.replay.rules import Step
from lemmacheck.proofs_checks.replay.terms import INFINITY, ONE, ZERO, Atom, Term, product, variable

MAX_OFFSET = 4


@dataclass
class Gathered:
    """A goal's binders over one range, as a single body in the index `name`."""

    which: int
    atom: Atom
    inner: Reader
    name: str
    body: Term

    def termwise(self, primitive: Term, cost: int = 0, **options: object) -> Move:
        arguments = {"which": self.which, "index": self.name, "primitive": primitive}
        return Move(step("termwise", **arguments, **options), cost)


def gathered(task: Task, head: str) -> list[Gathered]:
    found, seen, term = [], set(), task.goal.term
    for which, atom in enumerate(binders_in(term)):
        if atom.head == head and term.linear_in(atom) and atom.args[1:] not in seen:
            seen.add(atom.args[1:])
            inner, name = opened(task.scratch(), atom)
            found.append(Gathered(which, atom, inner, name, gather(inner, name, atom, term)[0]))
    return found


def _known_binders(task: Task) -> list[Atom]:
    return [atom for fact in task.samples.facts for atom in binders_in(fact.term)]


def _offset(first: Term, second: Term) -> int | None:
    gap = None if first.infinite or second.infinite else (first - second).value
    return int(gap) if gap is not None and abs(gap) <= MAX_OFFSET else None


def align(task: Task) -> Iterator[Move]:
    """Splits off a few terms, so that a range matches another in the goal or in a fact."""
    own = binders_in(task.goal.term)
    for (which, atom), other in itertools.product(enumerate(own), own + _known_binders(task)):
        if atom.head != other.head or atom.head == "integral":
            continue
        early, late = _offset(other.args[1], atom.args[1]), _offset(atom.args[2], other.args[2])
        if early and late == -early and early > 0:
            yield Move(step("reindex", which=which, scale=ONE, shift=ONE * -early))
        if late and late > 0:
            yield Move(step("cut", which=which, at=other.args[2]))
        elif early and early > 0:
            yield Move(step("cut", which=which, at=other.args[1] - 1))
        elif (
            late is None
            and early == 0
            and not other.args[2].infinite
            and task.goal.context.ordered(other.args[2], atom.args[2])
        ):
            yield Move(step("cut", which=which, at=other.args[2]))
        elif other.args[0] == atom.args[0] and other.args[2] == INFINITY and other not in own:
            yield from _against(task, atom, other)


def _against(task: Task, part: Atom, series: Atom) -> Iterator[Move]:
    """Brings a known series into the goal, beside a part of it."""
    for known, relation in task.samples.facts:
        line, own = known.linear_in(series), task.goal.term.linear_in(part)
        if relation == "==" and line and own:
            yield Move(step("summands", first=known * own[0] / line[0]))


def _known_sums(task: Task, whole: Gathered) -> list[tuple[Term, Term]]:
    """Each fact about another sum over the same range, with what it has under the sum."""
    found = []
    for known, _ in task.samples.facts:
        alike = (a for a in known.atoms if a.head == "sum" and a.args[1:] == whole.atom.args[1:])
        if (other := next(alike, None)) and other not in task.goal.term.atoms:
            found.append((known, gather(whole.inner, whole.name, other, known)[0]))
    return found


def _by_known_sums(task: Task, whole: Gathered) -> tuple[Term, Term] | None:
    """A combination of known facts, and the antidifference of what it leaves of the body."""
    if not (known := _known_sums(task, whole)):
        return None
    facts, bodies = zip(*known, strict=True)
    primitive, multiples = ZERO, combination(whole.body, bodies, whole.name)
    if multiples is None:
        found = antidifference(whole.inner.context, whole.body, whole.name, bodies)
        primitive, multiples = found or (ZERO, [ZERO] * len(facts))
    total = sum((fact * multiple for fact, multiple in zip(facts, multiples, strict=True)), ZERO)
    return (total, primitive) if total != ZERO else None


def recurrence(task: Task) -> Iterator[Move]:
    """Subtracts the multiples of known sums with which the goal's sum telescopes."""
    for whole in task.cached(gathered, "sum") if task.goal.relation != "!=" else ():
        if found := _by_known_sums(task, whole):
            yield Move(step("summands", first=found[0]))


def closed_form(task: Task) -> Iterator[Move]:
    for whole in task.cached(gathered, "sum") if task.goal.relation != "!=" else ():
        if whole.atom.args[2] == INFINITY:
            yield from _from_table(task, whole.atom)
            if whole.atom.args[1] == ONE and "gamma" in whole.atom.key:  # the table starts at 0
                yield Move(step("reindex", which=whole.which, scale=ONE, shift=ONE))
        if found := antidifference(whole.inner.context, whole.body, whole.name):
            yield whole.termwise(found[0])


def _series(task: Task, atom: Atom) -> Iterator[list[Step]]:
    """Entries of the table that together give a series with this ratio of terms."""
    inner, name = opened(task.scratch(), atom)
    k = variable(name)
    here, after = (inner.at(atom.name, index, atom.args[0]) for index in (k, k + 1))
    ratio = after / here
    weight = product(
        f**power for f, power in here.factors()[1] if power > 0 and not transcendental(f, name)
    )
    x = ratio * (k + 1) * weight / inner.at(name, k + 1, weight)
    if name not in x.free:
        degree = int(max(weight.coefficients(k.atoms[0])))
        yield [step("table", name="exp-series", at=[x, ONE * n]) for n in range(degree + 1)]
    if (line := combination(ratio * (k + 1), [k, ONE], name)) and line[0] != ZERO:
        yield [step("table", name="binomial-series", at=[line[0], line[1] / line[0]])]
    if name not in (x := ratio * (k + 1) / k).free:
        yield [step("table", name="log-series", at=[x])]
    for power in (2, 4):
        if ratio == (k / (k + 1)) ** power:
            yield [step("table", name=f"zeta-{power}", at=[])]


def _from_table(task: Task, atom: Atom, cost: int = 0) -> Iterator[Move]:
    if not any(known.args[2] == INFINITY for known in _known_binders(task)):
        with candidate():
            for steps in _series(task, atom):
                yield in_turn(steps, cost)


def complete_series(task: Task) -> Iterator[Move]:
    """Compares a partial sum with the whole series, if the table has that."""
    for whole in task.cached(gathered, "sum") if task.goal.relation in (">", ">=") else ():
        if whole.atom.args[2] != INFINITY:
            yield from _from_table(task, whole.atom, cost=1)


def _integral_tests(whole: Gathered) -> Iterator[Term]:
    """The antiderivative, shifted for a monotone or convex body, or as in Euler-Maclaurin."""
    k = variable(whole.name)
    real = whole.inner.context.without(whole.name, False).between(
        whole.name, *whole.atom.args[1:], False
    )
    if primitive := antiderivative(real, whole.body, whole.name):
        for shift in (0, 1, fmpq(1, 2)):
            with candidate():
                yield Reader(real).at(whole.name, k - shift, primitive)
        slope = derivative(Reader(real), whole.body, whole.name)
        yield primitive - whole.body / 2
        yield primitive - whole.body / 2 + slope / 12


def compare(task: Task) -> Iterator[Move]:
    """Bounds each term by 0, by an integral, or by the first or the last term."""
    goal, cost = task.goal, int(bool(_known_binders(task)))
    for which, atom in enumerate(binders_in(goal.term)):
        if atom.head == "prod":
            yield Move(step("logs-of-product", which=which), cost)
    for whole in task.cached(gathered, "sum") if goal.relation in (">", ">=") else ():
        _, low, high = whole.atom.args
        yield whole.termwise(ZERO)
        for number, primitive in enumerate(_integral_tests(whole)):
            yield whole.termwise(primitive, cost + (number > 1))
        for end in (low, high) if high != INFINITY else ():
            with candidate():
                level = task.scratch().at(whole.name, end, whole.body)
                yield whole.termwise(variable(whole.name) * level, cost)
        yield from (whole.termwise(primitive, cost) for primitive in _geometric_tests(task, whole))


def _geometric_tests(task: Task, whole: Gathered) -> Iterator[Term]:
    """What telescopes to the series that goes on with the ratio of the first two terms."""
    with candidate():
        first, second = (
            task.scratch().at(whole.name, whole.atom.args[1] + j, whole.body) for j in (0, 1)
        )
        yield whole.body * first / (second - first)


def first_terms(task: Task) -> Iterator[Move]:
    """A bound on the terms is often better, or only defined, after the first few."""
    known = bool(_known_binders(task))
    for which, atom in enumerate(binders_in(task.goal.term)):
        if atom.head != "integral" and not atom.args[1].infinite:
            body, low, high = atom.args
            for count in (1, 4, 20):
                cost = int(count > 1 or low.value not in (0, 1)) + known
                yield Move(step("cut", which=which, at=low + count - 1), cost)
            if high != INFINITY and part_with(body, atom.name).free > {atom.name}:
                yield Move(step("cut", which=which, at=high - 1), 1 + known)


def converge(task: Task) -> Iterator[Move]:
    atom = task.goal.term.atoms[0]
    if atom.head == "integral":
        return
    if not atom.free:
        yield Move(step("enclosed"))
    yield from kinks(task)
    yield from by_equations(task)
    for whole in gathered(task, "sum"):
        arguments = {"index": whole.name, "plus": ZERO}
        if found := antidifference(whole.inner.context, whole.body, whole.name):
            yield Move(step("dominated", **arguments, primitive=found[0], equal=True))
        if known := _by_known_sums(task, whole):
            yield Move(
                step("dominated", index=whole.name, plus=known[0], primitive=known[1], equal=True)
            )
        yield from _from_table(task, atom)
        if atom.args[1] == ONE and "gamma" in atom.key:
            yield Move(step("reindex", which=0, scale=ONE, shift=ONE))
        for primitive in itertools.chain(_integral_tests(whole), _geometric_tests(task, whole)):
            yield Move(step("dominated", **arguments, primitive=primitive))
        yield Move(step("cut", which=0, at=atom.args[1]), cost=1)
