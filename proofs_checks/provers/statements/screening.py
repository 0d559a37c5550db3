"""Floating-point values of terms, to tell which goals are worth a proof. They decide nothing."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.kernel import Atom, Term, Unknown, Unknowns
from lemmacheck.theory.language.shapes import ShapeError, check_statement
from lemmacheck.theory.language.sorts import Matrix
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Assumption, Domain, Forall, Relation
from lemmacheck.theory.language.writing import NIL, UNIT

POINTS, DIMENSION = 600, 3
MODELS = 6
TOLERANCE, MODEL_TOLERANCE = 1e-9, 1e-5
Values = NDArray[np.float64]
Points = NDArray[np.bool_]
ONE_ARGUMENT: dict[str, Callable[..., Values]] = {
    "exp": np.exp,
    "log": np.log,
    "abs": np.abs,
    "floor": np.floor,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "root": np.abs,
    "parity": lambda n: 1 - 2 * (n % 2),
}


class _Evaluator:
    """The values of terms at some points, from those of their unknowns."""

    def __init__(self, unknowns: Unknowns, count: int, tolerance: float) -> None:
        self.unknowns, self.ones, self.tolerance = unknowns, np.ones(count), tolerance
        self._atoms: dict[Atom, Values] = {}
        self._terms: dict[Term, tuple[Values, Values]] = {}

    def _unknown(self, unknown: Unknown) -> Values:
        raise NotImplementedError

    def negative(self, term: Term) -> Points:
        """The points at which a term is clearly below 0."""
        values, size = self._evaluated(term)
        return values < -self.tolerance * (size + self.tolerance)

    def values(self, term: Term) -> Values:
        return self._evaluated(term)[0]

    def _evaluated(self, term: Term) -> tuple[Values, Values]:
        """Its values, and the size of the monomials that were added up."""
        if term not in self._terms:
            with np.errstate(all="ignore"):
                gens = [self._atom(a) if q == 1 else self._atom(a) ** (1 / q) for a, q in term.gens]
                top, bottom = (
                    [
                        math.prod((gens[i] ** e for i, e in powers), start=_float(c) * self.ones)
                        for c, powers in part
                    ]
                    for part in term.tables
                )
                zeros = 0 * self.ones
                below, size = sum(bottom, zeros), sum(map(np.abs, top), zeros)
                self._terms[term] = sum(top, zeros) / below, size / np.abs(below)
        return self._terms[term]

    def _atom(self, atom: Atom) -> Values:
        if atom not in self._atoms:
            args = [self.values(arg) for arg in atom.args] if not atom.has_binder else []
            if atom.head == "var":
                found = self._unknown(self.unknowns[atom.name])
            elif atom.head in ONE_ARGUMENT:
                found = ONE_ARGUMENT[atom.head](*args)
            elif atom.head == "pow":
                found = np.power(*args)
            else:
                found = self.ones * (np.pi if atom.head == "pi" else np.nan)
            self._atoms[atom] = found
        return self._atoms[atom]


def _float(number: fmpq) -> float:
    return float(number) if number.height_bits() < 1000 else math.nan


class Models(_Evaluator):
    """Values in whole models of some assumptions. What is negative in one does not follow."""

    def __init__(
        self, unknowns: Unknowns, probe: ModelProbe, ranges: Sequence[Forall] = ()
    ) -> None:
        """With `ranges`, each model is taken at every member of those."""
        self.probe, self.ranges = probe, ranges
        super().__init__(unknowns, len(probe.values(UNIT, ranges) or ()), MODEL_TOLERANCE)

    @classmethod
    def of(cls, unknowns: Unknowns, statement: Statement) -> Models:
        try:
            check_statement(statement)
        except ShapeError:  # a proof may suppose what no claim can say, such as being under a law
            statement = Statement((), {}, (Relation(">", NIL, UNIT),))
        return cls(unknowns, ModelProbe(statement, models=MODELS))

    def fails(self, fact: Assumption) -> bool:
        for each in reversed(self.ranges):
            fact = replace(each, body=fact)
        return self.probe.test(fact).fails

    def _unknown(self, unknown: Unknown) -> Values:
        names = {*self.probe.statement.sorts, *(each.index for each in self.ranges)}
        known = len(self.ones) and unknown.free <= names
        found = self.probe.values(unknown.tree, self.ranges) if known else None
        return np.array(found) if found else self.ones * np.nan


class Screen(_Evaluator):
    """Values at many points, with each unknown drawn freely within its range.

    Vectors and matrices get real values, so that inner products fit together.
    """

    def __init__(self, unknowns: Unknowns) -> None:
        super().__init__(unknowns, POINTS, TOLERANCE)
        self._letters: dict[str, Values] = {}

    def meeting(self, facts: Iterable[tuple[Term, str]]) -> Points:
        """The points at which some facts hold. Equations are left out, since no point would, but
        for one that leaves a single unknown only a few values."""
        met = np.ones(POINTS, dtype=bool)
        for term, relation in facts:
            if relation in (">", ">="):
                met &= self.values(term) >= 0
            elif relation == "==" and len(term.gens) == 1 and term.degree > 1:
                met[:] = False
        return met

    def _unknown(self, unknown: Unknown) -> Values:
        if unknown.word:
            letters = [self._letter(key, turned) for key, turned in unknown.word]
            return np.trace(reduce(np.matmul, letters), axis1=1, axis2=2)
        draw, span = _generator(unknown.key), unknown.span
        size = np.exp(draw.normal(size=POINTS) * draw.choice([0.5, 2.5], POINTS))
        low, high = float(span.low.value), float(span.high.value)
        if span.bounded:
            values = low + (high - low) * size / (1 + size)
        elif span.low.infinite and span.high.infinite:
            values = size * draw.choice([1, 1, 1, 1, 1, -1], POINTS)
        else:
            values = high - size if span.low.infinite else low + size
        if not (isinstance(unknown.sort, Domain) and unknown.sort.integer):
            return values
        values = np.round(values if span.bounded else values + (values - low) * 2)
        return np.maximum(values, low + 1) if span.low.nudge and not span.low.infinite else values

    def _letter(self, key: str, turned: bool) -> Values:
        if key not in self._letters:
            draw, sort = _generator(key), self.unknowns[key].sort
            shape = (POINTS, DIMENSION, DIMENSION if isinstance(sort, Matrix) else 1)
            values = draw.normal(size=shape) * np.exp(draw.normal(size=(POINTS, 1, 1)))
            if isinstance(sort, Matrix) and sort.kind:
                other = values.swapaxes(1, 2)
                values = values + other if sort.kind == "symmetric" else values @ other
            elif not isinstance(sort, Matrix):
                values[::2, 1:] = 0  # parallel vectors make inequalities tight
            self._letters[key] = values
        return self._letters[key].swapaxes(1, 2) if turned else self._letters[key]


def _generator(key: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(key.encode()))
