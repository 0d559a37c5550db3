"""Identities between sums: matching their ranges, closed forms and recurrences."""

import itertools
from collections.abc import Iterator

from lemmacheck.proofs_checks.algebra.linear import combination
from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Term, binders_in, gather
from lemmacheck.proofs_checks.provers.methods.gathering import Gathered, gathered, known_binders
from lemmacheck.proofs_checks.provers.methods.primitives import antidifference
from lemmacheck.proofs_checks.provers.moves import Move, Task, step

MAX_OFFSET = 4


def _offset(first: Term, second: Term) -> int | None:
    gap = None if first.infinite or second.infinite else (first - second).value
    return int(gap) if gap is not None and abs(gap) <= MAX_OFFSET else None


def _ends_sooner(task: Task, first: Atom, second: Atom) -> bool:
    return not first.args[2].infinite and task.goal.context.ordered(first.args[2], second.args[2])


def align(task: Task) -> Iterator[Move]:
    """Splits off a few terms, so that a range matches another in the goal or in a fact."""
    own = binders_in(task.goal.term)
    for (which, atom), other in itertools.product(enumerate(own), own + known_binders(task)):
        if atom.head != other.head or atom.head == "integral":
            continue
        early, late = _offset(other.args[1], atom.args[1]), _offset(atom.args[2], other.args[2])
        if early and late == -early and early > 0:
            yield Move(step("reindex", which=which, scale=ONE, shift=ONE * -early))
        if late and late > 0:
            yield Move(step("cut", which=which, at=other.args[2]))
        elif early and early > 0:
            yield Move(step("cut", which=which, at=other.args[1] - 1))
        elif late is None and early == 0 and _ends_sooner(task, other, atom):
            yield Move(step("cut", which=which, at=other.args[2]))


def _known_sums(task: Task, whole: Gathered) -> list[tuple[Term, Term]]:
    """Each fact about another sum over the same range, with what it has under the sum."""
    found = []
    for known, _ in task.samples.facts:
        alike = (a for a in known.atoms if a.head == "sum" and a.args[1:] == whole.atom.args[1:])
        if (other := next(alike, None)) and other not in task.goal.term.atoms:
            found.append((known, gather(whole.inner, whole.name, other, known)[0]))
    return found


def by_known_sums(task: Task, whole: Gathered) -> tuple[Term, Term] | None:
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
        if found := by_known_sums(task, whole):
            yield Move(step("summands", first=found[0]))


def closed_form(task: Task) -> Iterator[Move]:
    for whole in task.cached(gathered, "sum") if task.goal.relation != "!=" else ():
        if found := antidifference(whole.inner.context, whole.body, whole.name):
            yield whole.termwise(found[0])
