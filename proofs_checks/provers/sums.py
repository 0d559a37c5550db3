"""Sums and products: closed forms, recurrences, and comparison with an integral."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.proofs_checks.provers.primitives import antiderivative, antidifference
from lemmacheck.proofs_checks.provers.shapes import part_with
from lemmacheck.proofs_checks.replay.binders import binders_in, gather, opened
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
    gap = (first - second).value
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
        elif late is None and early == 0 and task.goal.context.ordered(other.args[2], atom.args[2]):
            yield Move(step("cut", which=which, at=other.args[2]))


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


def _from_table(atom: Atom, task: Task) -> Iterator[Move]:
    body, low, high = atom.args
    if high != INFINITY or low.value is None or atom in _known_binders(task):
        return
    inner, name = opened(task.scratch(), atom)
    k = variable(name)
    here, after = (inner.at(atom.name, index, body) for index in (k, k + 1))
    ratio = after / here
    for title, start, at in (
        ("exp-series", 0, [ratio * (k + 1)]),
        ("log-series", 1, [ratio * (k + 1) / k]),
        ("zeta-2", 1, [] if ratio == (k / (k + 1)) ** 2 else [k]),
        ("zeta-4", 1, [] if ratio == (k / (k + 1)) ** 4 else [k]),
    ):
        if low.value == start and not any(name in value.free for value in at):
            yield Move(step("identity", name=title, at=at))


def _integral_tests(whole: Gathered) -> Iterator[Term]:
    """The antiderivative, shifted for the midpoint rule and for a decreasing or increasing body."""
    k = variable(whole.name)
    real = whole.inner.context.without(whole.name, False).between(
        whole.name, *whole.atom.args[1:], False
    )
    if primitive := antiderivative(real, whole.body, whole.name):
        for shift in (fmpq(1, 2), 0, 1):
            with candidate():
                yield Reader(real).at(whole.name, k - shift, primitive)


def compare(task: Task) -> Iterator[Move]:
    goal = task.goal
    for which, atom in enumerate(binders_in(goal.term)):
        if atom.head == "prod":
            yield Move(step("logs-of-product", which=which))
    for whole in task.cached(gathered, "sum") if goal.relation in (">", ">=") else ():
        _, low, high = whole.atom.args
        k = variable(whole.name)
        yield whole.termwise(ZERO)
        yield from map(whole.termwise, _integral_tests(whole))
        for end in (low, high) if high != INFINITY else ():
            with candidate():
                yield whole.termwise(k * task.scratch().at(whole.name, end, whole.body))
    for which, atom in enumerate(binders_in(goal.term)):
        if atom.head == "sum":
            _, low, high = atom.args
            for first in (0, 3, 20):
                yield Move(step("cut", which=which, at=low + first), cost=int(first > 0))
            if high != INFINITY and part_with(atom.args[0], atom.name).free > {atom.name}:
                yield Move(step("cut", which=which, at=high - 1), cost=1)


def converge(task: Task) -> Iterator[Move]:
    atom = task.goal.term.atoms[0]
    if atom.head == "integral":
        return
    if not atom.free:
        yield Move(step("enclosed"))
    for whole in gathered(task, "sum"):
        arguments = {"index": whole.name, "plus": ZERO}
        if found := antidifference(whole.inner.context, whole.body, whole.name):
            yield Move(step("dominated", **arguments, primitive=found[0], equal=True))
        yield from _from_table(atom, task)
        for primitive in _integral_tests(whole):
            yield Move(step("dominated", **arguments, primitive=primitive))
        yield Move(step("cut", which=0, at=atom.args[1]), cost=1)
