"""A model written as a witness: each variable, with the entries that the statement reads."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flint import fmpq

from lemmacheck.numerics.balls.display import coordinate_text
from lemmacheck.numerics.balls.values import Undecided, Undefined
from lemmacheck.proofs_checks.counterexamples.models.world import World
from lemmacheck.proofs_checks.kernel import (
    DIMENSION,
    WEIGHTS,
    Atoms,
    Graph,
    Members,
    Model,
    Table,
    WeightedNorm,
    key_of,
)
from lemmacheck.theory.language.sorts import UNNAMED, Matrix, Sequence, Sort, Vector, dimensions
from lemmacheck.theory.language.statement import asymptotic_sides


class Export(Model):
    """Evaluates the statement once more, noting what is read. Raises Undecided.

    `formulas` counts the numbers that are not rational.
    """

    def __init__(self, world: World, links: bool = True) -> None:
        super().__init__(world.sorts, world.numbers, world.budget)
        self.world, self.weights, self.formulas = world, world.weights, 0
        self._values: dict[str, Any] = {}
        self._rows: dict[Table | Graph, dict[Any, Any]] = {}
        self._asked_dimension = False
        for assumption in world.plan.assumptions:
            self.holds(assumption)
        with suppress(Undefined):
            for link in world.plan.statement.links if links else ():
                for side in asymptotic_sides(link) or (link.left, link.right):
                    self.value(side)
        self.witness = {
            name: self._json(self.variable(name), sort) for name, sort in self.sorts.items()
        }
        if world.plan.is_random:
            self.witness[WEIGHTS] = self._json(self.weights)
        if self._asked_dimension:
            self.witness[DIMENSION] = str(world.unnamed_dimension())

    def variable(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = self._noting(self.world.variable(name))
        return self._values[name]

    def unnamed_dimension(self) -> int:
        self._asked_dimension = not any(
            isinstance(sort, Vector | Matrix) and UNNAMED in dimensions(sort)
            for sort in self.sorts.values()
        )
        return self.world.unnamed_dimension()

    def _noting(self, value: Any) -> Any:
        rows: dict[Any, Any] = {}

        def noted(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
            def reading(at: Any) -> Any:
                key = at if isinstance(at, int) else key_of(at, self.numbers)
                if key not in rows:
                    rows[key] = read(at)
                return rows[key]

            return reading

        wrapped: Table | Graph
        if isinstance(value, Table):
            wrapped = Table(noted(lambda at: self._noting(value.read(at))))
        elif isinstance(value, Graph):
            both = noted(lambda x: (value.value(x), value.gradient(x)))
            wrapped = Graph(lambda x: both(x)[0], lambda x: both(x)[1])
        elif type(value) is Members:
            return Members(map(self._noting, value))
        else:
            is_law = isinstance(value, Atoms)
            return Atoms(tuple(map(self._noting, value.points)), value.weights) if is_law else value
        self._rows[wrapped] = rows
        return wrapped

    def _json(self, value: Any, sort: Sort | None = None) -> Any:
        """The sort tells an empty sequence from an empty map."""
        inner = getattr(sort, "of", getattr(sort, "to", None))
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, fmpq):
            return str(value)
        if isinstance(value, tuple):
            return [self._json(x, inner) for x in value]
        if isinstance(value, frozenset):
            return {"set": sorted(map(self._json, value), key=str)}
        if isinstance(value, Atoms):
            pairs = zip(value.points, value.weights, strict=True)
            return [{"at": self._json(x, inner), "weight": str(w)} for x, w in pairs]
        if isinstance(value, WeightedNorm):
            return {"p": value.p, "weights": self._json(value.weights)}
        if isinstance(value, Graph):
            rows = ((at, *row) for at, row in self._rows[value].items())
            return [
                dict(zip(("at", "value", "grad"), self._json(row), strict=True)) for row in rows
            ]
        if isinstance(value, Table):
            table = self._rows[value]
            if isinstance(sort, Sequence):
                return {str(i): self._json(table[i], inner) for i in sorted(table)}
            return [
                {"at": self._json(at), "value": self._json(x, inner)} for at, x in table.items()
            ]
        if value.formula is None:
            raise Undecided
        self.formulas += 1
        return coordinate_text(value.formula)
