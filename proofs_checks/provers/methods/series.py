"""Infinite series: those of the table, their parts, and convergence."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.algebra.linear import combination
from lemmacheck.proofs_checks.algebra.shapes import is_rational, transcendental
from lemmacheck.proofs_checks.kernel import (
    INFINITY,
    ONE,
    ZERO,
    Atom,
    Normaliser,
    Step,
    Term,
    gather,
    number,
    of,
    opened,
    product,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.comparison import geometric_tests, integral_tests
from lemmacheck.proofs_checks.provers.methods.gathering import Gathered, gathered, known_binders
from lemmacheck.proofs_checks.provers.methods.primitives import antidifference
from lemmacheck.proofs_checks.provers.methods.rewriting import by_equations
from lemmacheck.proofs_checks.provers.methods.splitting import kinks
from lemmacheck.proofs_checks.provers.methods.sums import by_known_sums
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, in_turn, step


def _series(task: Task, atom: Atom) -> Iterator[list[Step]]:
    """Entries of the table that together give a series with this ratio of terms."""
    inner, name = opened(task.scratch(), atom)
    k = variable(name)
    here, after = (inner.at(atom.name, index, atom.args[0]) for index in (k, k + 1))
    ratio = after / here
    weight = product(f**power for f, power in here.factors()[1] if not transcendental(f, name))
    x = ratio * (k + 1) * weight / inner.at(name, k + 1, weight)
    if name not in x.free:
        degree = int(max(weight.coefficients(k.atoms[0])))
        yield [step("table", name="exp-series", at=[x, ONE * n]) for n in range(degree + 1)]
    if (line := combination(ratio * (k + 1), [k, ONE], name)) and line[0] != ZERO:
        yield [step("table", name="binomial-series", at=[line[0], line[1] / line[0]])]
    if name not in (x := x / (k + 1)).free and x != ONE and _poles(weight, name) == {0: 1}:
        yield [step("table", name="log-series", at=[x])]
    for power in (2, 4):
        if ratio == (k / (k + 1)) ** power:
            yield [step("table", name=f"zeta-{power}", at=[])]


def _from_table(task: Task, atom: Atom, cost: int = 0) -> Iterator[Move]:
    if not any(known.args[2] == INFINITY for known in known_binders(task)):
        with candidate():
            for steps in _series(task, atom):
                yield in_turn(steps, cost)


def _to_factorial(whole: Gathered) -> Iterator[Move]:
    """Shifts a series' index so that it starts at 0, or divides by k!, as the table's do."""
    body, low, _ = whole.atom.args
    if not any(atom.head == "gamma" for atom in body.atoms):
        return
    poles = [(f - variable(whole.atom.name)).value for f, power in body.factors()[1] if power < 0]
    shift = -max((pole for pole in poles if pole is not None), default=0)
    if shift or (low == ONE and 0 not in poles):
        yield Move(step("reindex", which=whole.which, scale=ONE, shift=ONE * (shift or 1)))


def from_table(task: Task) -> Iterator[Move]:
    for whole in task.cached(gathered, "sum"):
        if whole.atom.args[2] == INFINITY and not known_binders(task):
            yield from _to_factorial(whole)
            yield from _from_table(task, whole.atom, cost=int(task.goal.relation != "=="))


def _poles(body: Term, name: str) -> dict[fmpq, int]:
    """The highest order among the poles at each place between two integers."""
    orders: dict[fmpq, int] = {}
    for factor, power in body.factors()[1]:
        line = factor.linear_in(variable(name).atoms[0]) if power < 0 else None
        if line and (shift := (line[1] / line[0]).value) is not None:
            place = shift.ceil() - shift
            orders[place] = max(-power, orders.get(place, 0))
    return orders


def _entry(name: str, *at: fmpq) -> Step:
    return step("table", name=name, at=list(map(number, at)))


def _zetas(order: int, kind: str = "") -> Iterator[Step]:
    return (_entry(f"zeta-{n}{kind}") for n in (2, 4) if n <= order)


def _rational_entries(orders: dict[fmpq, int], low: fmpq) -> Iterator[Step]:
    yield from _zetas(orders.get(0, 0))
    yield from _zetas(orders.get(fmpq(1, 2), 0), "-odd")
    for below, above in itertools.pairwise(sorted(orders)):
        b = below.q.lcm(above.q)
        a, c = ((1 - low - place) * b for place in (above, below))
        yield _entry("rational-series", a, b, c, low)


def _alternating_entries(orders: dict[fmpq, int], low: fmpq) -> Iterator[Step]:
    yield from _zetas(orders.get(0, 0), "-alternating")
    for place in sorted(orders):
        yield _entry("alternating-series", (1 - low - place) * place.q, place.q, low)


def partial_fractions(task: Task) -> Iterator[Move]:
    """A rational series is what telescopes, plus a series of the table for each class of poles.

    Poles are in one class if they differ by integers. Integral methods then find the closed form.
    The signs of the terms may alternate.
    """
    for whole in task.cached(gathered, "sum") if not known_binders(task) else ():
        _, low, high = whole.atom.args
        if high != INFINITY or low.value is None:
            continue
        sign = whole.inner.apply("parity", variable(whole.name))
        for body, entries in (
            (whole.body, _rational_entries),
            (whole.body * sign, _alternating_entries),
        ):
            if is_rational(body) and (steps := list(entries(_poles(body, whole.name), low.value))):
                yield in_turn(steps)


def complete_series(task: Task) -> Iterator[Move]:
    """Compares a partial sum with the whole series, if the table has that or it is rational."""
    for whole in task.cached(gathered, "sum") if task.goal.relation in (">", ">=") else ():
        if whole.atom.args[2] != INFINITY:
            yield from _from_table(task, whole.atom, cost=1)
            body, low, _ = whole.atom.args
            if body.free == {whole.atom.name} and is_rational(body) and not known_binders(task):
                series = task.scratch().binder("sum", body, whole.atom.name, low, INFINITY)
                limit = Normaliser(task.goal.context, {whole.atom: series}).read(task.goal.term)
                if not limit.free:
                    yield Move(step("summands", first=limit, strict=True), cost=1)


def _known_series(task: Task) -> Iterator[tuple[Term, Atom]]:
    """Each equation among the facts, with each infinite sum in it that the goal lacks."""
    for known, relation in task.samples.facts:
        for atom in known.atoms if relation == "==" else ():
            if atom.head == "sum" and atom.args[2].infinite and atom not in task.goal.term.atoms:
                yield known, atom


def against_known(task: Task) -> Iterator[Move]:
    """Brings a known series into the goal, beside a part of it."""
    for whole in task.cached(gathered, "sum"):
        for known, series in _known_series(task):
            with candidate():
                multiple = whole.body / gather(whole.inner, whole.name, series, known)[0]
                if whole.name not in multiple.free:
                    yield Move(step("summands", first=known * multiple))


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
        if known := by_known_sums(task, whole):
            yield Move(
                step("dominated", index=whole.name, plus=known[0], primitive=known[1], equal=True)
            )
        for _, series in _known_series(task):
            yield Move(step("dominated", index=whole.name, plus=of(series), primitive=ZERO))
        yield from _from_table(task, atom)
        yield from _to_factorial(whole)
        for primitive in itertools.chain(integral_tests(whole), geometric_tests(task, whole)):
            yield Move(step("dominated", **arguments, primitive=primitive))
        yield Move(step("cut", which=0, at=atom.args[1]), cost=1)
