"""A model that a witness lists in JSON. Reading it checks that each value is of its sort."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import permutations
from typing import Any

from flint import fmpq

from lemmacheck.numerics.balls.values import SIGNS, Budget
from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.models import linear
from lemmacheck.proofs_checks.kernel.models.arithmetic import Arithmetic
from lemmacheck.proofs_checks.kernel.models.evaluation import MAX_DIMENSION, Model, Outside
from lemmacheck.proofs_checks.kernel.models.linear import dot, scale, subtract
from lemmacheck.proofs_checks.kernel.models.values import (
    Atoms,
    Column,
    Graph,
    Members,
    Rows,
    Spread,
    Table,
    WeightedNorm,
    key_of,
)
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational, to_fmpq
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.sorts import UNNAMED, Dimension, Sort
from lemmacheck.theory.language.statement import is_scalar
from lemmacheck.theory.language.tree import Domain, free_variables

WEIGHTS, DIMENSION = "@weights", "@d"
MAX_OUTCOMES = 256
MAX_POINTS = 200  # of a function's table, a set or a law
MAX_NUMBERS = 100_000  # in a whole witness
_LABEL = re.compile(r"[A-Za-z]\w{0,39}")
_INDEX = re.compile(r"0|-?[1-9][0-9]{0,99}")


def in_domain(x: Any, domain: Domain, numbers: Arithmetic) -> bool:
    ends = (domain.low, ">", domain.low_open), (domain.high, "<", domain.high_open)
    return (not domain.integer or numbers.integer(x) is not None) and all(
        numbers.compare(x, numbers.number(end)) in SIGNS[op if is_open else op + "="]
        for end, op, is_open in ends
        if end is not None
    )


def is_of_kind(a: Rows, kind: str, numbers: Arithmetic) -> bool:
    if not kind or not linear.is_symmetric(a, numbers):
        return not kind
    return kind == "symmetric" or linear.definiteness(a, numbers) >= (kind == "pd")


class Listed(Model):
    """Raises Rejected, or NoValue, unless the witness gives each variable a value of its sort."""

    def __init__(
        self, declared: Mapping[str, Sort], witness: Any, numbers: Arithmetic, budget: Budget
    ) -> None:
        super().__init__(declared, numbers, budget)
        require(
            isinstance(witness, Mapping) and set(witness) - {WEIGHTS, DIMENSION} == set(declared),
            "a witness gives one value for each variable, and no other",
        )
        self._witness, self._count = witness, 0
        self._values: dict[str, Any] = {}
        self._unnamed: int | None = None
        self.weights = self._law(witness.get(WEIGHTS, ["1"]), MAX_OUTCOMES)
        if DIMENSION in witness:
            self._unnamed = self.dimension(self.whole(self._number(witness[DIMENSION])))
        for name in declared:
            self.variable(name)

    def variable(self, name: str) -> Any:
        if name not in self._values:
            try:
                self._values[name] = self._read(self._witness[name], self.sorts[name], name)
            except (InputError, Rejected) as error:
                raise Rejected(f"the value of {name} is not of its sort: {error}") from None
        return self._values[name]

    def unnamed_dimension(self) -> int:
        if self._unnamed is None:
            raise Outside(f'the witness does not show the dimension; give "{DIMENSION}"')
        return self._unnamed

    def _read(self, data: Any, sort: Sort, name: str) -> Any:
        match sort:
            case Domain():
                x = self._number(data)
                require(in_domain(x, sort, self.numbers), f"{data:.40} is not in its domain")
                return x
            case sorts.Vector(size):
                return self._column(data, size)
            case sorts.Matrix(rows, columns, kind):
                a = Rows([self._column(row, columns) for row in self._sized(data, rows)])
                require(is_of_kind(a, kind, self.numbers), f"a matrix is not {kind}")
                return a
            case sorts.Fixed(inner) | sorts.Tending(inner):
                return self._read(data, inner, name)
            case sorts.Random(inner):
                require(len(_list(data)) == len(self.weights), "it needs one entry for each weight")
                return Spread([self._read(x, inner, name) for x in data])
            case sorts.Sequence(inner):
                require(isinstance(data, Mapping), "a sequence is an object")
                require(all(_matches(_INDEX, i) for i in data), "an index is an integer")
                table = {int(i): self._read(x, inner, name) for i, x in data.items()}
                return Table(_reader(table, name, lambda i: i))
            case sorts.Map(inner):
                rows_ = _records(data, "at", "value")
                pairs = [(self._key(_list(at)), self._read(x, inner, name)) for at, x in rows_]
                return Table(_reader(_distinct(pairs), name, self._key_of))
            case sorts.Function():
                read = _reader(self._function(data, sort), name, self._key_of)
                return Graph(lambda x: read(x)[0], lambda x: read(x)[1])
            case sorts.Set(inner):
                return Members(self._points(_list(data), inner, name))
            case sorts.Law(inner):
                rows_ = _records(data, "at", "weight")
                weights = self._law([weight for _, weight in rows_], MAX_POINTS)
                return Atoms(self._points([at for at, _ in rows_], inner, name), weights)
            case sorts.Norm():
                ((p, listed),) = _records([data], "p", "weights")
                require(p in tuple(linear.DUAL), 'p is "1", "2" or "oo"')
                return WeightedNorm(p, self._positive(listed, MAX_DIMENSION))
        require(_matches(_LABEL, data), "an opaque value is a label that starts with a letter")
        return data

    def _number(self, text: Any) -> Any:
        """A rational, or a formula with no variable."""
        require(isinstance(text, str), "a number is written as a string")
        self._count += 1
        require(self._count <= MAX_NUMBERS, f"a witness has at most {MAX_NUMBERS:,} numbers")
        with suppress(InputError):
            return to_fmpq(rational(text))
        formula = parse_expression(text)
        require(is_scalar(formula) and not free_variables(formula), f"{text:.40} is not a number")
        return self.value(formula)

    def _positive(self, data: Any, most: int) -> tuple[fmpq, ...]:
        require(len(_list(data)) <= most, f"there are at most {most} weights")
        weights = tuple(map(self._number, data))
        require(
            all(isinstance(w, fmpq) and w > 0 for w in weights), "weights are positive rationals"
        )
        return weights

    def _law(self, data: Any, most: int) -> tuple[fmpq, ...]:
        weights = self._positive(data, most)
        require(sum(weights) == 1, "weights sum to 1")
        return weights

    def _sized(self, data: Any, size: Dimension) -> list[Any]:
        if size == UNNAMED and self._unnamed is None:
            self._unnamed = self.dimension(len(_list(data)))
        wanted = self.dimension(size)
        require(len(_list(data)) == wanted, f"a list has {len(data)} entries, not {wanted}")
        return _list(data)

    def _column(self, data: Any, size: Dimension) -> Column:
        return Column(map(self._number, self._sized(data, size)))

    def _points(self, data: list[Any], sort: Sort, name: str) -> tuple[Any, ...]:
        require(len(data) <= MAX_POINTS, f"there are at most {MAX_POINTS} members")
        plain = isinstance(sort, Domain | sorts.Vector | sorts.Matrix | sorts.Opaque)
        require(plain or len(data) <= 1, "two members of this sort cannot be told apart")
        require(not isinstance(sort, sorts.Random), "a member cannot be random")
        points = tuple(self._read(x, sort, name) for x in data)
        _distinct([(self._key_of(x), x) for x in points])
        return points

    def _key_of(self, value: Any) -> Any:
        return key_of(value, self.numbers)

    def _key(self, data: Any) -> Any:
        """A map's argument, as `key_of` gives it."""
        if isinstance(data, list):
            return tuple(map(self._key, data))
        if isinstance(data, Mapping):
            ((members,),) = _records([data], "set")
            return frozenset(self._key(_list(members)))
        return data if data is None or _matches(_LABEL, data) else self._key_of(self._number(data))

    def _function(self, data: Any, sort: sorts.Function) -> dict[Any, tuple[Any, Any]]:
        def point(x: Any) -> Any:
            return self._number(x) if sort.dimension is None else self._column(x, sort.dimension)

        listed = _records(data, "at", "value", "grad")
        require(len(listed) <= MAX_POINTS, f"a table has at most {MAX_POINTS} points")
        rows = [(point(at), self._number(value), point(grad)) for at, value, grad in listed]
        require(self._interpolates(rows, sort), "no function of its class has this table")
        return _distinct([(self._key_of(x), (value, grad)) for x, value, grad in rows])

    def _interpolates(self, rows: list[tuple[Any, Any, Any]], sort: sorts.Function) -> bool:
        """The conditions of Taylor, Hendrickx and Glineur (2017), for each ordered pair.

        A differentiable convex function can be had where a smooth one can, for some large L.
        """
        high = None if sort.smooth is None else self.value(sort.smooth)
        if sort.strong is not None or sort.convex:
            low = self.numbers.zero if sort.strong is None else self.value(sort.strong)
        elif high is None:
            return True
        else:
            low = -high
        compare, zero, half = self.numbers.compare, self.numbers.zero, fmpq(1, 2)
        self.budget.spend(len(rows) ** 2)
        for (x, fx, gx), (y, fy, gy) in permutations(rows, 2):
            step = subtract(x, y)
            slack = fx - fy - dot(gy, step) - half * low * dot(step, step)
            turn = subtract(subtract(gx, gy), scale(low, step))
            side, bend = compare(slack, zero), dot(turn, turn)
            if side < 0 or (side == 0 and sort.differentiable and compare(bend, zero) > 0):
                return False
            if high is not None and compare((high - low) * slack, half * bend) < 0:
                return False
        return True


def _matches(pattern: re.Pattern[str], data: Any) -> bool:
    return isinstance(data, str) and pattern.fullmatch(data) is not None


def _list(data: Any) -> list[Any]:
    if not isinstance(data, list):
        raise Rejected("a list is expected")
    return data


def _records(data: Any, *keys: str) -> list[tuple[Any, ...]]:
    fits = all(isinstance(row, Mapping) and set(row) == set(keys) for row in _list(data))
    require(fits, f"each entry has the keys {', '.join(keys)}, and no other")
    return [tuple(row[key] for key in keys) for row in data]


def _distinct(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    table = dict(pairs)
    require(len(table) == len(pairs), "a point is listed twice")
    return table


def _reader(table: dict[Any, Any], name: str, key: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def read(at: Any) -> Any:
        found = key(at)
        if found not in table:
            raise Outside(f"the witness does not list {name} at {found!s:.60}")
        return table[found]

    return read
