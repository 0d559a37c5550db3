"""A model that is filled in as it is read. Each value is drawn, or worked out from a definition."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from typing import Any

from flint import fmpq

from lemmacheck.numerics.balls.values import Budget, Undecided
from lemmacheck.proofs_checks.counterexamples.models.drawing import Drawing, Place
from lemmacheck.proofs_checks.counterexamples.models.draws import (
    POSITIVE,
    Draws,
    Key,
    integers,
)
from lemmacheck.proofs_checks.counterexamples.models.functions import Piecewise, piecewise
from lemmacheck.proofs_checks.counterexamples.models.plan import Plan
from lemmacheck.proofs_checks.counterexamples.models.space import Labels, normalised
from lemmacheck.proofs_checks.kernel import (
    Arithmetic,
    Atoms,
    Bound,
    Column,
    Graph,
    Members,
    Spread,
    Table,
    WeightedNorm,
    in_domain,
    inside,
    is_of_kind,
    key_of,
    lift,
    linear,
    outcomes,
)
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Apply, Domain, Expr, Number, Variable

LONGEST_NUMBER = 4000  # bits of a value that a definition gives
LEAVES = (Domain, sorts.Vector, sorts.Matrix, sorts.Opaque)
_DRAWN = (*LEAVES, sorts.Random)
_REAL, _POSITIVE = Domain(), Domain(low=Fraction(0))
UNBOUND: Bound = {}


Reads = frozenset[Place]


class World(Drawing):
    def __init__(self, plan: Plan, draws: Draws, numbers: Arithmetic, budget: Budget) -> None:
        super().__init__(plan, draws, numbers, budget)
        self.places: dict[Key, Place] = {}
        self.definitions: dict[Key, tuple[Expr, Bound]] = {}
        self.added: dict[Key, list[tuple[Expr, Bound]]] = {}  # terms that are assumed in a set
        self._known: dict[Key, tuple[Any, Reads]] = {}
        self._derived: dict[Key, Reads] = {}
        self.effort = 0  # terms evaluated, weighted by the outcomes
        self.most_effort = math.inf
        self._open: set[Key] = set()
        self._arguments: dict[Key, dict[Any, Key]] = {}
        self._cost, self._shared = len(self.weights) // 2 + 1, plan.shared
        self._kept: dict[Expr, Any] | None = None

    def settle(self) -> None:
        """Nothing will move any more, so relations that share a term may share its value."""
        self._kept = {}

    @contextmanager
    def unsettled(self) -> Iterator[None]:
        """For moves that are taken back."""
        kept, self._kept = self._kept, None
        self.forget()  # what was worked out from kept values does not know all that it read
        try:
            yield
        finally:
            self._kept = kept

    def variable(self, name: str) -> Any:
        return self.at((name,), self.sorts[name])

    def value(self, node: Expr, bound: Bound = UNBOUND) -> Any:
        """The value of a larger term is kept until a place that it read is moved."""
        is_leaf = type(node) is Variable or type(node) is Number
        kept = None if is_leaf or bound else self._kept
        if kept is not None and (found := kept.get(node)) is not None:
            return found
        self.effort += self._cost
        if self.effort > self.most_effort:
            raise Undecided
        if isinstance(node, Variable):
            if node.name in bound:
                return bound[node.name]
            if (known := self._known.get((node.name,))) is None:
                return self.variable(node.name)
            self.reads |= known[1]
            return known[0]
        if isinstance(node, Number):
            return self.numbers.number(node.value)
        shared = self._shared.get(id(node))
        if shared is None or (bound and not shared[1].isdisjoint(bound)):
            found = self.compound(node, bound)
        elif (known := self._known.get(shared[0])) is None:
            found = self._derive(shared[0], self.compound, node, bound)
        else:
            self.reads |= known[1]
            found = known[0]
        if kept is not None:
            kept[node] = found
        return found

    def called(self, read: Callable[..., Any], args: Sequence[Any]) -> Any:
        if Spread not in map(type, args):
            return read(*args)
        numbers = count()

        def noting(*at: Any) -> Any:
            outer, self.reads, outcome = self.reads, set(), next(numbers)
            try:
                return read(*at)
            finally:
                for place in self.reads:
                    place.outcomes.add(outcome)
                outer |= self.reads
                self.reads = outer

        return lift(noting, *args)

    def at(self, key: Key, sort: Sort) -> Any:
        known = self._known.get(key)
        if known is None:
            return self._first_read(key, sort)
        self.reads |= known[1]
        return known[0]

    def move(self, place: Place, value: Any) -> None:
        place.value = value
        self._known[place.key] = (value, frozenset([place]))
        self.forget([key for key, reads in self._derived.items() if place in reads])

    def forget(self, keys: Iterable[Key] | None = None) -> None:
        """Drop values that were worked out; by default, all of them."""
        for key in list(self._derived) if keys is None else keys:
            del self._derived[key], self._known[key]

    def define(self, key: Key, term: Expr, bound: Bound) -> None:
        self.definitions[key] = (term, bound)
        self.forget()
        self._known.pop(key, None)

    def relabel(self, place: Place, labels: Labels) -> None:
        place.labels = labels
        self.move(place, self._drawn(place))

    def locate(self, node: Expr, bound: Bound) -> tuple[Key, Sort] | None:
        """Where a variable, an entry of a sequence or a value of a map is kept, and its sort."""
        if isinstance(node, Variable):
            return None if node.name in bound else ((node.name,), self.sorts[node.name])
        if not (isinstance(node, Apply) and node.head in ("index", "call")):
            return None
        key, sort = self.locate(node.args[0], bound) or ((), None)
        if not isinstance(sort, sorts.Sequence | sorts.Map):
            return None
        args = tuple(self.value(arg, bound) for arg in node.args[1:])
        if Spread in map(type, args):
            return None
        if isinstance(sort, sorts.Sequence):
            return (*key, self.whole(args[0])), sort.of
        return self._cell(key, args), sort.to

    def is_of_sort(self, value: Any, sort: Sort) -> bool:
        """As far as moving or defining a value can spoil that."""
        sort = sort.of if isinstance(sort, sorts.Random) else sort
        if isinstance(sort, Domain):
            return all(in_domain(x, sort, self.numbers) for x in outcomes(value))
        if isinstance(sort, sorts.Matrix):
            return all(is_of_kind(a, sort.kind, self.numbers) for a in outcomes(value))
        return True

    def _first_read(self, key: Key, sort: Sort) -> Any:
        if key in self._open:  # a definition that goes in a circle is no definition
            self.definitions.pop(key, None)
        if key in self.definitions:
            value = self._derive(key, self._defined, key, sort)
            if key in self.definitions:
                return value
            self.forget()
        if isinstance(sort, _DRAWN):
            place = self.places.get(key) or self._place(key, sort)
            self._known[key] = (place.value, frozenset([place]))
            self.reads.add(place)
            return place.value
        if isinstance(sort, sorts.Set | sorts.Law):
            return self._derive(key, self._collection, key, sort, key not in self._open)
        self._known[key] = (self._object(key, sort), frozenset())
        return self._known[key][0]

    def _derive(self, key: Key, work: Callable[..., Any], *args: Any) -> Any:
        outer, self.reads = self.reads, set()
        self._open.add(key)
        try:
            value = work(*args)
            self._derived[key] = reads = frozenset(self.reads)
            self._known[key] = (value, reads)
            return value
        finally:
            self._open.discard(key)
            outer |= self.reads
            self.reads = outer

    def _defined(self, key: Key, sort: Sort) -> Any:
        value = self.value(*self.definitions[key])
        for x in linear.entries(outcomes(value)[0]) if self.is_exact else ():
            if isinstance(x, fmpq) and x.height_bits() > LONGEST_NUMBER:
                raise Undecided
        inner = sort.of if isinstance(sort, sorts.Random) else sort
        if not isinstance(inner, Domain) and not isinstance(outcomes(value)[0], tuple):
            value = linear.scale(value, self._leaf(key, inner))  # the literal 0
        if isinstance(sort, sorts.Random):
            return value if type(value) is Spread else Spread([value] * len(self.weights))
        return outcomes(value)[0]

    def _place(self, key: Key, sort: Sort) -> Place:
        place, name = Place(key, sort, len(self.places)), str(key[0])
        if isinstance(sort, sorts.Random):
            place.sort, place.labels = sort.of, self.space.labels(key)
        if name in self.plan.hints and not self.draws.choice(
            (name, "unhinted"), 2, 0.2 * (len(key) > 1 or not self.draws.style.is_generic)
        ):
            place.sort = self.plan.hints[name]
        place.value = self._drawn(place)
        self.places[key] = place
        return place

    def _cell(self, key: Key, args: Any) -> Key:
        """Arguments are numbered as they come, so a draw outlasts a small change in them."""
        seen, at = self._arguments.setdefault(key, {}), key_of(args, self.numbers)
        if (cell := seen.get(at)) is None:
            cell = seen[at] = (*key, f"({len(seen)})")
        return cell

    def _cell_of_map(self, key: Key, args: tuple[Any, ...]) -> Key:
        cell = self._cell(key, args)
        if len(key) == 1 and key[0] in self.plan.formulas and cell not in self._known:
            binders, term = self.plan.formulas[str(key[0])][1]
            if len(binders) == len(args) and cell not in self._open:
                bound = UNBOUND
                for binder, x in zip(binders, args, strict=True):
                    bound = inside(binder, x, bound)
                self.definitions[cell] = term, bound
        return cell

    def _collection(self, key: Key, sort: sorts.Set | sorts.Law, adding: bool) -> Any:
        added = self.added.get(key, ()) if adding else ()
        points = [x for term, bound in added for x in outcomes(self.value(term, bound))]
        style = self.draws.style
        most = 1 if not isinstance(sort.of, LEAVES) else 8
        least = int(isinstance(sort, sorts.Law) or style.fullest)
        least += style.is_generic and not added and self.plan.depth >= 3 and most > 1
        drawn = self.draws.size(
            (*key, "count"),
            integers(least, most),
            int(self.plan.depth < 3 and not added)
            if style.is_generic
            else 1
            if added
            else min(2, style.rounds) + 1 - least,
        )
        points += [self.at((*key, f"member {j}"), sort.of) for j in range(drawn)]
        if Spread in map(type, points):
            raise Undecided
        members = Members({key_of(x, self.numbers): x for x in points}.values())
        if isinstance(sort, sorts.Set):
            return members
        sizes = [self.number((*key, "weight", j), POSITIVE) for j in range(len(members))]
        return Atoms(tuple(members), normalised(sizes, self.numbers))

    def _object(self, key: Key, sort: Sort) -> Any:
        if isinstance(sort, sorts.Sequence):
            return Table(lambda i: self.at((*key, i), sort.of))
        if isinstance(sort, sorts.Map):
            return Table(lambda args: self.at(self._cell_of_map(key, args), sort.to))
        if isinstance(sort, sorts.Function):
            classed = sort.convex or sort.strong is not None or sort.smooth is not None
            chance = 0.5 if self.draws.style.is_generic else 0.15
            if sort.differentiable and not classed:  # convex, as what is assumed of it often says
                classed = bool(self.draws.choice((*key, "convex"), 2, chance))
            return self._of_class(key, sort) if classed else self._tabulated(key, sort)
        weighted = self.draws.choice((*key, "weighted"), 2) * 3
        weights = tuple(self.number((*key, i), POSITIVE) for i in range(weighted))
        return WeightedNorm(("2", "1", "oo")[self.draws.choice((*key, "p"), 3)], weights)

    def _tabulated(self, key: Key, sort: sorts.Function) -> Graph:
        slope = _REAL if sort.dimension is None else sorts.Vector(sort.dimension)
        return Graph(
            lambda x: self.at((*self._cell(key, x), "value"), _REAL),
            lambda x: self.at((*self._cell(key, x), "grad"), slope),
        )

    def _of_class(self, key: Key, sort: sorts.Function) -> Graph:
        """A repair can add any affine function, and so choose a minimiser and the least value."""
        slope = _REAL if sort.dimension is None else sorts.Vector(sort.dimension)
        shape, tilt, offset = ((*key, part) for part in ("shape", "tilt", "offset"))

        def build() -> Piecewise:
            high = None if sort.smooth is None else self.value(sort.smooth)
            low = self.numbers.zero if sort.strong is None else self.value(sort.strong)
            low = -high if high is not None and sort.strong is None and not sort.convex else low
            size = 1 if sort.dimension is None else self._size(sort.dimension)
            kinked = high is None and not sort.differentiable
            return piecewise(key, size, (low, high), kinked, self.draws, self.number, self.numbers)

        def curve() -> Any:
            return self.at(shape, sort) if shape in self._known else self._derive(shape, build)

        def stretch() -> Any:
            fixed = sort.convex or sort.smooth is not None or sort.strong is not None
            return self.numbers.one if fixed else self.at((*key, "stretch"), _POSITIVE)

        def value(x: Any) -> Any:
            affine = linear.dot(self.at(tilt, slope), x) + self.at(offset, _REAL)
            return stretch() * curve().value(Column(linear.entries(x))) + affine

        def gradient(x: Any) -> Any:
            found = linear.scale(stretch(), curve().gradient(Column(linear.entries(x))))
            return linear.add(found[0] if sort.dimension is None else found, self.at(tilt, slope))

        return Graph(value, gradient)
