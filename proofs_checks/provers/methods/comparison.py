"""Bounds on sums and products: comparison with an integral, a geometric series or one term."""

from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.algebra.shapes import part_with
from lemmacheck.proofs_checks.kernel import (
    INFINITY,
    ZERO,
    Normaliser,
    Term,
    binders_in,
    derivative,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.gathering import Gathered, gathered, known_binders
from lemmacheck.proofs_checks.provers.methods.primitives import antiderivative
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step


def integral_tests(whole: Gathered) -> Iterator[Term]:
    """The antiderivative, shifted for a monotone or convex body, or as in Euler-Maclaurin."""
    k = variable(whole.name)
    _, low, high = whole.atom.args
    real = whole.inner.context.without(whole.name, False).between(whole.name, low, high, False)
    if primitive := antiderivative(real, whole.body, whole.name):
        for shift in (0, 1, fmpq(1, 2)):
            with candidate():
                yield Normaliser(real).at(whole.name, k - shift, primitive)
        slope = derivative(Normaliser(real), whole.body, whole.name)
        yield primitive - whole.body / 2
        yield primitive - whole.body / 2 + slope / 12


def geometric_tests(task: Task, whole: Gathered) -> Iterator[Term]:
    """What telescopes to the series that goes on with the ratio of the first two terms."""
    with candidate():
        first, second = (
            task.scratch().at(whole.name, whole.atom.args[1] + j, whole.body) for j in (0, 1)
        )
        yield whole.body * first / (second - first)


def compare(task: Task) -> Iterator[Move]:
    """Bounds each term by 0, by an integral, or by the first or the last term."""
    goal, cost = task.goal, int(bool(known_binders(task)))
    for which, atom in enumerate(binders_in(goal.term)):
        if atom.head == "prod":
            yield Move(step("logs-of-product", which=which), cost)
    for whole in task.cached(gathered, "sum") if goal.relation in (">", ">=") else ():
        _, low, high = whole.atom.args
        yield whole.termwise(ZERO)
        for rank, primitive in enumerate(integral_tests(whole)):
            yield whole.termwise(primitive, cost + (rank > 1))
        for end in (low, high) if high != INFINITY else ():
            with candidate():
                level = task.scratch().at(whole.name, end, whole.body)
                yield whole.termwise(variable(whole.name) * level, cost)
        yield from (whole.termwise(primitive, cost) for primitive in geometric_tests(task, whole))


def first_terms(task: Task) -> Iterator[Move]:
    """A bound on the terms is often better, or only defined, after the first few."""
    known = bool(known_binders(task))
    for which, atom in enumerate(binders_in(task.goal.term)):
        if atom.head != "integral" and not atom.args[1].infinite:
            body, low, high = atom.args
            for count in (1, 4, 20):
                cost = int(count > 1 or low.value not in (0, 1)) + known
                yield Move(step("cut", which=which, at=low + count - 1), cost)
            if high != INFINITY and part_with(body, atom.name).free > {atom.name}:
                yield Move(step("cut", which=which, at=high - 1), 1 + known)
