"""Sums and products: closed forms, recurrences, and comparison with an integral."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.proofs_checks.provers.primitives import antiderivative, antidifference
from lemmacheck.proofs_checks.provers.rewriting import by_equations
from lemmacheck.proofs_checks.provers.shapes import part_with
from lemmacheck.proofs_checks.provers.splitting import kinks
from lemmacheck.proofs_checks.replay.binders import binders_in, gather, opened
from lemmacheck.proofs_checks.replay.calculus import derivative
from lemmacheck.proofs_checks.replay.reader import Reader
from lemmacheck.proofs_checks.replay.terms import INFINITY, ONE, ZERO, Atom, Term, variable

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


def recurrence(task: Task) -> Iterator[Move]:
    """Subtracts the multiple of a known sum with which the goal's sum telescopes."""
    goal = task.goal
    for whole in task.cached(gathered, "sum") if goal.relation != "!=" else ():
        for known, _ in task.samples.facts:
            other = next(
                (a for a in known.atoms if a.head == "sum" and a.args[1:] == whole.atom.args[1:]),
                None,
            )
            if other and other not in goal.term.atoms:
                body = gather(whole.inner, whole.name, other, known)[0]
                found = antidifference(whole.inner.context, whole.body, whole.name, [body])
                if found and found[1][0] != ZERO:
                    yield Move(step("summands", first=known * found[1][0]))


def closed_form(task: Task) -> Iterator[Move]:
    for whole in task.cached(gathered, "sum") if task.goal.relation != "!=" else ():
        yield from _from_table(whole.atom, task)
        if found := antidifference(whole.inner.context, whole.body, whole.name):
            yield whole.termwise(found[0])


def _series(atom: Atom, task: Task) -> Iterator[tuple[str, list[Term]]]:
    """The table's series with this ratio of terms: each one's name and arguments."""
    inner, name = opened(task.scratch(), atom)
    k = variable(name)
    here, after = (inner.at(atom.name, index, atom.args[0]) for index in (k, k + 1))
    ratio = after / here
    for title, at in (("exp-series", ratio * (k + 1)), ("log-series", ratio * (k + 1) / k)):
        if name not in at.free:
            yield title, [at]
    for power in (2, 4):
        if ratio == (k / (k + 1)) ** power:
            yield f"zeta-{power}", []


def _from_table(atom: Atom, task: Task) -> Iterator[Move]:
    if atom.args[2] != INFINITY or atom in _known_binders(task):
        return
    with candidate():
        for title, at in _series(atom, task):
            yield Move(step("table", name=title, at=at))
    which = binders_in(task.goal.term).index(atom)
    low = atom.args[1].value
    if low is not None and 0 < low <= MAX_OFFSET and "gamma" in atom.key:
        yield Move(step("reindex", which=which, scale=ONE, shift=ONE))


def complete_series(task: Task) -> Iterator[Move]:
    """Compares a partial sum with the whole series, if the table has that."""
    for whole in task.cached(gathered, "sum") if task.goal.relation in (">", ">=") else ():
        if whole.atom.args[2] != INFINITY and not any(
            a.args[2] == INFINITY for a in _known_binders(task)
        ):
            for title, at in _series(whole.atom, task):
                yield Move(step("table", name=title, at=at), cost=1)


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
        yield from _from_table(atom, task)
        for primitive in itertools.chain(_integral_tests(whole), _geometric_tests(task, whole)):
            yield Move(step("dominated", **arguments, primitive=primitive))
        yield Move(step("cut", which=0, at=atom.args[1]), cost=1)
