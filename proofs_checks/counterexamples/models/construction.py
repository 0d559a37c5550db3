"""Builds a model of a statement's assumptions, rather than waiting for one to be drawn.

An equation with a variable or an entry alone on one side defines it, which runs recurrences
forward. Predicates shape the probability space. Each other relation that fails is repaired by
moving the place that the fewest settled assumptions have read.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby, product
from typing import Any

from lemmacheck.numerics.balls.values import NoValue, Undefined
from lemmacheck.proofs_checks.counterexamples.models.drawing import Place
from lemmacheck.proofs_checks.counterexamples.models.gaps import Pair, side_pairs, slack
from lemmacheck.proofs_checks.counterexamples.models.moves import Repair
from lemmacheck.proofs_checks.counterexamples.models.space import coarsened
from lemmacheck.proofs_checks.counterexamples.models.world import World
from lemmacheck.proofs_checks.kernel import Bound, bounds, inside
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Domain,
    Expr,
    Forall,
    Number,
    Predicate,
    Relation,
    children,
    free_variables,
    is_interval,
)

PASSES = 3  # over all the instances, which change as the members of a set move
MOST_INSTANCES, MOST_PLACES = 2000, 8  # the second is for one repair
# The last four come of shapes that do not fit, which a probe is not asked to check.
NO_ANSWER = (ArithmeticError, RecursionError, InputError, LookupError, TypeError, ValueError)
_ZERO = Number(Fraction(0))


class Unmet(Exception):
    """An assumption could not be met."""


@dataclass(eq=False)
class Instance:
    """An assumption's body, at the members of its ranges that stand at these positions."""

    body: Relation | Predicate
    source: int
    positions: tuple[tuple[Forall, int], ...] = ()
    fixed: Bound | None = field(default_factory=dict)  # the indices' values, if they cannot move
    visits: int = 0


class Construction:
    """`effort` bounds the world's."""

    def __init__(self, world: World, effort: int) -> None:
        self.world, self.plan, self._effort = world, world.plan, effort
        self._sources: list[int] = []  # the numbers of the assumptions to meet
        self._settled: dict[Instance, set[Place]] = {}
        self._defining: dict[Any, tuple[Any, sorts.Sort]] = {}  # by source and positions
        self._independent: set[Place] = set()
        self._moves, self._until = 0, effort

    def run(self, defined: Sequence[Relation] = (), without: Container[int] = ()) -> None:
        """Raises Unmet. The sides of the `defined` relations are given values, if that is easy."""
        self._sources = [i for i in range(len(self.plan.assumptions)) if i not in without]
        self.world.most_effort = (
            self._effort * 3 // 2
        )  # repairs stop sooner, to leave time to check
        try:
            self._run(self._sources, defined)
        except NO_ANSWER:
            raise Unmet from None

    def _run(self, sources: list[int], defined: Sequence[Relation]) -> None:
        given = {source for source, _ in self.plan.formulas.values()}
        self._meet([i for i in sources if self.plan.is_scalar[i]], whole_numbers=True)
        self._meet([i for i in sources if not self.plan.is_scalar[i] and i not in given], False)
        for relation in defined:
            with suppress(Unmet, *NO_ANSWER):
                self._give_value(relation)
        for last in [False] * PASSES + [True]:
            wrong: list[Instance] = []
            for source in sources:
                wrong += filter(self._fails, self._instances(source))
                if wrong and last:
                    raise Unmet
            if not wrong:
                return
            self._settle(wrong, whole_numbers=False)

    def allows(self, wanted: Relation, effort: int, is_clear: Callable[[], bool]) -> bool:
        """Whether one move of the built model meets an inequality at some outcome, as `is_clear`
        confirms, and breaks no assumption. The model is left as it was."""
        world, instance = self.world, Instance(wanted, -1)
        self._until = world.effort + effort
        world.most_effort, world.reads = self._until + effort, set()
        with suppress(Unmet, *NO_ANSWER):
            pairs = self._pairs(instance)
            nearest = max(range(len(pairs)), key=lambda w: slack(wanted.op, pairs[w])[0])
            repair = Repair(world, wanted.op, lambda: self._pairs(instance), pairs, nearest, False)
            for scan, places in product(
                (False, True), self._groups(repair.concerned(world.reads), False)
            ):
                before = [place.value for place in places]
                try:
                    if repair.by(places, scan) and self._is_whole(places) and is_clear():
                        return True
                finally:
                    self._put(places, before)
        return False

    def _is_whole(self, moved: Sequence[Place]) -> bool:
        instances = (instance for source in self._sources for instance in self._instances(source))
        return not self._broken(moved, 1) and not any(map(self._fails, instances))

    def _meet(self, sources: list[int], whole_numbers: bool) -> None:
        instances = []
        for source in sources:
            instances += [x for each in self._instances(source) for x in self._register(each)]
        self._settle(sorted(instances, key=self._order), whole_numbers)

    def _order(self, instance: Instance) -> tuple[Any, ...]:
        """Predicates; what is about one variable; then round by round, the equations first."""
        body = instance.body
        if isinstance(body, Predicate):
            return (0, body.head != "independent")
        names = self.plan.names[instance.source] & self.plan.valued
        if instance.source in self.plan.guessed:
            return (1, False)
        return (1, len(names) > 1, _name(instance)[1:2], body.op != "==")

    def _instances(self, source: int) -> list[Instance]:
        def expand(node: Assumption, at: tuple[Any, ...], bound: Bound) -> Iterator[Instance]:
            if isinstance(node, Forall):
                for position, x in enumerate(self.world.members(node.range, bound)):
                    yield from expand(node.body, (*at, (node, position)), inside(node, x, bound))
            else:
                stays = all(is_interval(forall.range) for forall, _ in at)
                yield Instance(node, source, at, bound if stays else None)

        instances = list(expand(self.plan.assumptions[source], (), {}))
        if len(instances) > MOST_INSTANCES:
            raise Unmet
        return instances

    def _bound(self, instance: Instance) -> Bound:
        """A set that has lost a member gives its last in place of it."""
        if instance.fixed is not None:
            return instance.fixed
        bound: Bound = {}
        for forall, position in instance.positions:
            members = self.world.members(forall.range, bound)
            if not members:
                raise Undefined
            bound = inside(forall, members[min(position, len(members) - 1)], bound)
        return bound

    def _register(self, instance: Instance) -> list[Instance]:
        """Make a definition of an instance if it can be one. What is left of it to meet."""
        body, world = instance.body, self.world
        if isinstance(body, Predicate):
            bound = self._bound(instance)
            if body.head == "in" and (found := world.locate(body.args[1], bound)):
                world.added.setdefault(found[0], []).append((body.args[0], bound))
                world.forget()
            return [instance]
        if body.op != "==" or instance.fixed is None or body.left == body.right:
            return [instance]
        if world.draws.choice(("@solved", instance.source), 2, 0.08):
            return [instance]
        for place, term in ((body.left, body.right), (body.right, body.left)):
            key, sort = world.locate(place, instance.fixed) or (None, None)
            if key is None or sort is None or key in world.definitions:
                continue
            scalar = self.plan.is_scalar[instance.source]
            if not scalar and isinstance(sort, Domain) and sort.integer and len(key) == 1:
                continue  # ranges and dimensions may already rest on it
            world.define(key, term, instance.fixed)
            self._defining[_name(instance)] = key, sort
            return [
                Instance(condition, instance.source, instance.positions, instance.fixed, visits=1)
                for condition in _conditions(place, sort)
            ]
        return [instance]

    def _fails(self, instance: Instance) -> bool:
        world = self.world
        key, sort = self._defining.get(_name(instance), (None, None))
        instance.visits = 1
        if not self._holds(instance):
            return True
        if key in world.definitions and sort and not world.is_of_sort(world.at(key, sort), sort):
            raise Unmet
        return False

    def _holds(self, instance: Instance) -> bool:
        self.world.reads = set()
        try:
            return self.world.holds(instance.body, self._bound(instance))
        except NoValue:
            return False

    def _pairs(self, instance: Instance) -> list[Pair]:
        assert isinstance(instance.body, Relation)
        if self.world.effort > self._until or self.world.budget.exhausted:
            raise Unmet
        return side_pairs(self.world, instance.body, self._bound(instance))

    def _settle(self, instances: list[Instance], whole_numbers: bool) -> None:
        queue = deque(instances)
        while queue:
            instance = queue.popleft()
            instance.visits += 1
            self._until = min(self._effort, self.world.effort + self._effort // 3)
            if instance.visits > 6 + 2 * len(self.world.weights):
                raise Unmet
            if isinstance(instance.body, Predicate):
                waiting = self._visit_predicate(instance, instance.body)
            else:
                waiting = self._visit(instance, instance.body, whole_numbers)
            for other in waiting:
                self._settled.pop(other, None)
            queue.extendleft(reversed([other for other in waiting if other not in queue]))

    def _visit(self, instance: Instance, body: Relation, whole_numbers: bool) -> list[Instance]:
        """What is to be visited next."""
        world, op = self.world, body.op
        world.reads = set()
        try:
            pairs = side_pairs(world, body, self._bound(instance))
        except Undefined as failure:
            return [self._defining_condition(failure, instance), instance]
        reads = world.reads
        wrong = next((w for w, pair in enumerate(pairs) if not world.related(op, *pair)), None)
        chance = world.draws.style.tight
        may_tighten = op[0] in "<>" and instance.source >= len(self.plan.conditions)
        may_tighten &= world.effort < self._effort // 3
        may_tighten &= op[-1] == "=" or _ZERO not in children(instance.body)
        tight = may_tighten and bool(world.draws.choice(("@tight", instance.source), 2, chance))
        if wrong is None:
            gaps = (
                [slack(op, pair)[0] for pair in pairs] if tight and instance.visits == 1 else [0.0]
            )
            if min(gaps) > 1e-9:
                repair = Repair(
                    world, op, lambda: self._pairs(instance), pairs, gaps.index(min(gaps)), True
                )
                self._tighten(instance, repair, reads)
                return [instance]
            self._settled[instance] = reads
            return []
        repair = Repair(world, op, lambda: self._pairs(instance), pairs, wrong, tight)
        return [instance, *self._repair(instance, repair, reads, whole_numbers)]

    def _groups(self, reads: set[Place], whole_numbers: bool) -> list[list[Place]]:
        """What may be moved, the most harmless first: one place, or all of one variable's."""

        def cost(place: Place) -> tuple[int, int, int]:
            readers = sum(place in read for read in self._settled.values())
            return readers, self.world.draws.choice(("@rank", place.key[0]), 3), -place.born

        movable = sorted(
            (place for place in reads if _is_movable(place, whole_numbers)), key=lambda p: p.born
        )
        groups = [[place] for place in sorted(movable, key=cost)[:MOST_PLACES]]
        by_name = sorted(movable, key=lambda place: (str(place.key[0]), str(place.sort)))
        families = [list(g) for _, g in groupby(by_name, lambda place: (place.key[0], place.sort))]
        families = [family for family in families if len(family) > 1]
        together = families and self.world.draws.choice(("@together",), 2)
        return sorted(
            families + groups if together else groups + families,
            key=lambda g: max(cost(p)[0] for p in g),
        )

    def _broken(self, places: Sequence[Place], at_most: int) -> list[Instance]:
        broken = []
        for instance, reads in list(self._settled.items()):
            if not reads.isdisjoint(places):
                if self._holds(instance):
                    self._settled[instance] = reads | self.world.reads
                else:
                    broken.append(instance)
                    if len(broken) >= at_most:
                        break
        return broken

    def _tighten(self, instance: Instance, repair: Repair, reads: set[Place]) -> None:
        for places in self._groups(repair.concerned(reads), False)[:2]:
            before = [place.value for place in places]
            with suppress(Unmet):
                moved = repair.by(places, scan=False)
                if moved and self._holds(instance) and not self._broken(places, 1):
                    return
            self._put(places, before)

    def _repair(
        self, instance: Instance, repair: Repair, reads: set[Place], whole_numbers: bool
    ) -> list[Instance]:
        """The settled instances that the repair has broken; none, if that can be had."""
        groups, harmful = self._groups(repair.concerned(reads), whole_numbers), []
        for scan in (False, True):
            for places in groups:
                before = [place.value for place in places]
                if repair.by(places, scan):
                    if repair.spares_earlier_outcomes() and not self._broken(places, 1):
                        return []
                    harmful.append((places, [place.value for place in places]))
                    self._put(places, before)
            if harmful:
                self._moves += 1  # vary the choice, or two instances undo each other for ever
                places, values = harmful[(self._moves - 1) % len(harmful)]
                self._put(places, values)
                return self._broken(places, MOST_INSTANCES)
        raise Unmet

    def _put(self, places: Sequence[Place], values: Sequence[Any]) -> None:
        for place, value in zip(places, values, strict=True):
            if place.value is not value:
                self.world.move(place, value)

    def _defining_condition(self, failure: Undefined, instance: Instance) -> Instance:
        """What would give a value to the part that had none."""
        part = failure.part
        if isinstance(part, Apply) and part.head in ("log", "sqrt", "^", "/"):
            op, term = ("!=", part.args[1]) if part.head == "/" else (">", part.args[0])
            if free_variables(term) <= {*self.plan.sorts, *self._bound(instance)}:
                condition = Relation(op, term, _ZERO)
                return Instance(condition, instance.source, instance.positions, instance.fixed, 4)
        raise Unmet

    def _give_value(self, relation: Relation) -> None:
        for _ in range(4):
            try:
                self.world.sides(relation)
                return
            except Undefined as failure:
                self._settle([self._defining_condition(failure, Instance(relation, -1))], False)
            except NoValue:
                return

    def _visit_predicate(self, instance: Instance, body: Predicate) -> list[Instance]:
        world, bound, moved = self.world, self._bound(instance), []
        if body.head == "known":
            given, seen = self._random_reads(body.args[1:], bound)
            blocks = world.blocks(given)
            for place in self._random_reads(body.args[:1], bound)[1]:
                labels = coarsened(place.labels or (), blocks)
                if place not in seen and labels != place.labels:
                    world.relabel(place, labels)
                    moved.append(place)
        for term in self._terms(body.args, bound) if body.head == "independent" else ():
            fresh = [p for p in self._random_reads([term], bound)[1] if p not in self._independent]
            labels = world.space.independent_labels() if fresh else ()
            for place in fresh:
                world.relabel(place, labels)
                moved.append(place)
            self._independent.update(fresh)
        if not self._holds(instance):
            raise Unmet
        reads = world.reads
        broken = self._broken(moved, MOST_INSTANCES)
        # Repairs keep to the labels, so a predicate is no reason to leave a place alone.
        self._settled[instance] = set() if body.head != "in" else reads
        return broken

    def _random_reads(self, terms: Sequence[Expr], bound: Bound) -> tuple[list[Any], list[Place]]:
        self.world.reads = set()
        values = self.world.listed(terms, bound)
        return values, sorted((p for p in self.world.reads if p.labels), key=lambda p: p.born)

    def _terms(self, terms: Sequence[Expr], bound: Bound) -> Iterator[Expr]:
        for term in terms:
            if isinstance(term, Apply) and term.head == "slice":
                for i in self.world.integers(term.args[1], term.args[2], bound):
                    yield Apply("index", (term.args[0], Number(Fraction(i))))
            else:
                yield term


def _name(instance: Instance) -> tuple[int, ...]:
    return (instance.source, *(position for _, position in instance.positions))


def _is_movable(place: Place, whole_numbers: bool) -> bool:
    if isinstance(place.sort, Domain):
        return whole_numbers or not place.sort.integer or len(place.key) > 1 or bool(place.labels)
    return not isinstance(place.sort, sorts.Opaque)


def _conditions(place: Expr, sort: sorts.Sort) -> list[Relation]:
    """That a defined value is of its sort."""
    sort = sort.of if isinstance(sort, sorts.Random) else sort
    if isinstance(sort, sorts.Matrix) and sort.kind in ("psd", "pd"):
        return [Relation(">" if sort.kind == "pd" else ">=", place, _ZERO)]
    return bounds(place, sort) if isinstance(sort, Domain) else []
