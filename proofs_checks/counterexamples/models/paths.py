"""The search for a path along which `f/abs(g)` grows without bound.

A ray sends each variable to an end of its domain as a power of u, or keeps it still. Once the ratio
is seen to grow along a ray, u is replaced by a formula in s that makes it pass s from the start.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, Protocol

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.display import coordinate_text
from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.values import Budget, Compiled, NoValue, Undecided, Value, holds
from lemmacheck.proofs_checks.algebra.equations import solutions
from lemmacheck.proofs_checks.counterexamples.models.finding import ModelFinding
from lemmacheck.proofs_checks.kernel import (
    STEP,
    Rejected,
    check_model,
    counts,
    path_claim,
    read_path,
)
from lemmacheck.theory.exact import to_fmpq, to_fraction
from lemmacheck.theory.language.sorts import Fixed, Tending
from lemmacheck.theory.language.statement import Statement, asymptotic_sides, is_scalar
from lemmacheck.theory.language.tree import (
    Apply,
    Claim,
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
    substitute,
)

RAYS = (120, 700, 4000)  # drawn at each effort
LAST = len(RAYS) - 1
PROOFS, PROOF_SECONDS = (2, 6, 40), (0.3, 2.5, 4.0)
PRECISION, WORK = 1536, 40_000  # bits; operations at one point
FAR = (2**4, 2**16, 2**64)  # the values of u at which a ray is judged
NEAR = (2**3, 2**5, 2**7)  # the same, for a steep ray or a sum that is added term by term
RUNGS = (
    1,
    2,
    3,
    4,
    2**400,
    6,
    16,
    256,
)  # the values of s at which a path is tried before its proof
MOST_TERMS = 5000  # of a sum or a factorial at s = 4: anyone can check the first steps directly
_S = Variable(STEP)
_STILL = tuple(map(Fraction, (1, 0, 2, 0.5, -1, 3, 0.25, 4, 0.75, 16, 0.0625)))


class Prove(Protocol):
    def __call__(self, claim: Claim, *, timeout: float) -> Any: ...


@dataclass(frozen=True)
class Course:
    """`start + rate*u^power`; if `steep`, with 2^u in place of u."""

    start: Fraction
    rate: Fraction = Fraction(0)
    power: int = 0
    steep: bool = False

    def at(self, u: int) -> Value:
        base = arb(2) ** u if self.steep else fmpq(u)
        return to_fmpq(self.start) + to_fmpq(self.rate) * base**self.power


@dataclass(frozen=True)
class Pace:
    """u as a formula in s: `factor*s^power`, or `factor*base^(s^power)` if there is a base."""

    factor: int = 1
    power: int = 1
    base: int = 0

    def _exponent(self) -> Expr:
        """`s*s` and not `s^2`: an exponent in that form is plainly not negative."""
        product: Expr = _S
        for _ in range(self.power - 1):
            product = Apply("*", (product, _S))
        return product

    def formula(self, course: Course) -> Expr:
        if not course.rate:
            return _number(course.start)
        size = abs(course.power)
        core: Expr
        if course.steep:
            exponent = _monomial(Fraction(size * self.factor), self._exponent(), 1)
            core, rate = Apply("^", (_number(2), exponent)), course.rate
        else:
            rate = course.rate * Fraction(self.factor) ** course.power
            steep = Apply("^", (_number(self.base**size), self._exponent()))
            core = steep if self.base else _power(_S, size * self.power)
        if not course.start:
            return _monomial(rate, core, course.power)
        moving = _monomial(abs(rate), core, course.power)
        return Apply("+" if rate > 0 else "-", (_number(course.start), moving))


_POWERS = [Pace(c**k, k) for k in (1, 2, 3, 4, 5, 6, 10, 12, 15, 24) for c in (1, 2, 4, 16, 256)]
_TOWERS = [Pace(c, k, b) for k in (1, 2, 3) for b in (2, 3, 4, 8, 16, 256, 2**16) for c in (1, b)]
PACES = (*_POWERS, *_TOWERS)
STEEP_PACES = tuple(Pace(c, k) for k in (1, 2, 3, 4) for c in (1, 2, 4, 16))
Ray = Mapping[str, Course]
Solved = tuple[tuple[str, Expr], ...]  # each formula is in the ray's variables and those before


class Paths:
    def __init__(self, statement: Statement, rng: Random, prove: Prove | None) -> None:
        self.statement, self._rng, self._prove = statement, rng, prove
        self.tried = 0
        self._seen: set[Any] = set()
        self._growing: list[Iterator[dict[str, str]]] = []
        self._offered: list[dict[str, str]] = []
        self._hurried: list[dict[str, str]] = []  # those whose proof ran out of time
        self._budget = Budget()
        self._compiled: dict[int, tuple[Expr, Compiled]] = {}
        self._sides = asymptotic_sides(statement.links[0]) or ()
        plain = {
            n: s.of if isinstance(s, Fixed | Tending) else s for n, s in statement.sorts.items()
        }
        self._domains = {name: sort for name, sort in plain.items() if isinstance(sort, Domain)}
        self._assumptions = [a for a in statement.assumptions if isinstance(a, Relation)]
        parts = (*self._sides, *statement.assumptions)
        self._applies = len(self._domains) == len(plain) and all(map(is_scalar, parts))

    def search(self, effort: int, deadline: float) -> ModelFinding | None:
        """A path that the checker has confirmed."""
        if not self._applies or self._prove is None:
            return None
        self._budget.deadline = deadline
        rays = [self._ray(effort) for _ in range(RAYS[effort])]
        found: list[Iterator[dict[str, str]]] = []
        ties = effort == LAST
        for ray, solved in sorted(rays, key=_intricacy):
            if time.monotonic() > deadline or len(found) >= 2 * PROOFS[effort]:
                break
            if (mark := (tuple(ray.items()), solved, ties)) not in self._seen:
                self._seen.add(mark)
                with ctx.workprec(PRECISION), suppress(NoValue):
                    if self._grows(ray, solved):
                        found.append(self._paths(*self._as_courses(ray, solved), ties))
        self._growing = found + self._growing
        again, self._hurried = self._hurried[:1], []
        for _ in range(PROOFS[effort]):
            witness = again.pop() if again else self._next_path()
            start = time.monotonic()
            seconds = min(PROOF_SECONDS[effort], deadline - start)
            if witness is None or seconds <= 0:
                break
            claim = path_claim(self.statement, read_path(self.statement, witness))
            if proof := self._prove(claim, timeout=seconds):
                with suppress(Rejected):
                    evidence = check_model(self.statement, witness, "refuted", proof.certificate)
                    return ModelFinding(witness, evidence, proof.certificate)
            self._hurried += [witness] * (time.monotonic() - start > 0.7 * seconds)
        return None

    def _next_path(self) -> dict[str, str] | None:
        """The rays take turns."""
        while self._growing:
            paths = self._growing.pop(0)
            if witness := next((path for path in paths if path not in self._offered), None):
                self._offered.append(witness)
                self._growing.append(paths)
                return witness
        return None

    @cached_property
    def _solutions(self) -> list[list[tuple[str, Expr]]]:
        """For each assumption, ways of making it an equality."""
        return [
            [
                (name, formula)
                for name in sorted(free_variables(assumption))
                if not isinstance(self.statement.sorts[name], Fixed)
                for formula in solutions(
                    Apply("-", (assumption.left, assumption.right)), name, self._domains
                )
            ]
            for assumption in self._assumptions
        ]

    def _ray(self, effort: int) -> tuple[Ray, Solved]:
        rng, solved = self._rng, dict[str, Expr]()
        for assumption, ways in zip(self._assumptions, self._solutions, strict=True):
            ways = [(name, formula) for name, formula in ways if name not in solved]
            if rng.random() < 0.6:
                ways = [way for way in ways if not self._domains[way[0]].integer] or ways
            if ways and rng.random() < (0.9 if assumption.op == "==" else 0.2 * bool(effort)):
                name, formula = rng.choice(ways)
                formula = substitute(formula, solved)
                if name not in free_variables(formula):
                    solved = {n: substitute(x, {name: formula}) for n, x in solved.items()}
                    solved[name] = formula
        ray = {name: self._course(name, effort) for name in self._domains if name not in solved}
        return ray, tuple(solved.items())

    def _course(self, name: str, effort: int) -> Course:
        rng, sort, domain = self._rng, self.statement.sorts[name], self._domains[name]
        ends = [end for end in (domain.low, domain.high) if end is not None]
        still = [x for x in (*_STILL, *ends, *(end + 1 for end in ends)) if x in domain]
        still = still or [sum(ends, Fraction(0)) / 2]
        if isinstance(sort, Fixed) or (not isinstance(sort, Tending) and rng.random() < 0.4):
            return Course(rng.choice(still[: 2 + 4 * effort] if rng.random() < 0.5 else still[:1]))
        power = rng.choice((1, 1, 1, 2, 2, 3, 4, 6)[: 5 + 3 * effort])
        steep = effort > 0 and rng.random() < 0.1
        rate = Fraction(rng.choice((1, 1, 1, 1, 2, 4)) if effort else 1)
        courses = []
        for end, side in ((domain.high, 1), (domain.low, -1)):
            if end is None and (not isinstance(sort, Tending) or (sort.limit, side) == (None, 1)):
                courses.append(Course(Fraction(0), side * rate, power, steep))
        limits = [*ends, *ends, Fraction(0), Fraction(1)]
        for limit in [sort.limit] if isinstance(sort, Tending) else limits:
            for side in (1, -1) if limit is not None and not domain.integer else ():
                assert limit is not None
                if limit + Fraction(side, 10**9) in domain:
                    courses.append(Course(limit, side / rate, -power, steep))
        weights = [6 if course.power > 0 else 1 if course.start else 2 for course in courses]
        return rng.choices(courses, weights)[0] if courses else Course(still[0])

    def _value(self, expr: Expr, point: Mapping[str, Value]) -> Value:
        if id(expr) not in self._compiled:
            self._compiled[id(expr)] = expr, compile_expression(expr, self._budget)
        self._budget.limit = self._budget.spent + WORK
        return self._compiled[id(expr)][1](point)

    def _as_courses(self, ray: Ray, solved: Solved) -> tuple[Ray, Solved]:
        """A variable that was solved for joins the ray, if it is a whole power of u."""
        points = [{name: course.at(u) for name, course in ray.items()} for u in (1, 2, 3)]
        fits = {name: _fit([self._value(x, point) for point in points]) for name, x in solved}
        joined = {name: course for name, course in fits.items() if course}
        return {**ray, **joined}, tuple(way for way in solved if way[0] not in joined)

    def _grows(self, ray: Ray, solved: Solved) -> bool:
        if not any(course.steep for course in ray.values()):
            with suppress(Undecided):
                return self._grows_at(FAR, ray, solved)
        return self._grows_at(NEAR, ray, solved)

    def _grows_at(self, stations: Sequence[int], ray: Ray, solved: Solved) -> bool:
        ratios: list[arb] = []
        for u in stations:
            point = {name: course.at(u) for name, course in ray.items()}
            point |= {name: self._value(formula, point) for name, formula in solved}
            for assumption in self._assumptions if ratios else ():
                gap = self._value(assumption.left, point) - self._value(assumption.right, point)
                if holds(assumption.op, gap) is False:
                    return False
            f, g = (arb(self._value(side, point)) for side in self._sides)
            ratios.append(arb(math.inf) if g == 0 and f > 0 else f / abs(g))
            self.tried += len(ratios) == 2
            if len(ratios) == 2 and not ratios[1] > 0:
                return False
        return bool(ratios[2] > 1.5 * ratios[1] or (g == 0 and f > 0))

    def _paths(self, ray: Ray, solved: Solved, irrational: bool) -> Iterator[dict[str, str]]:
        """Paths along a ray that hold at some values of s.

        One that meets an assumption by a tie between irrational numbers is a last resort.
        """
        steep = any(course.steep for course in ray.values())
        paces = STEEP_PACES if steep else PACES
        for ties in (False, True) if solved and irrational else (False,):
            for pace in paces:
                if time.monotonic() > self._budget.deadline:
                    return
                path, plausible = {n: pace.formula(course) for n, course in ray.items()}, False
                with ctx.workprec(PRECISION), suppress(NoValue, Rejected):
                    path |= {name: self._tidy(substitute(x, path)) for name, x in solved}
                    plausible = self._is_plausible(path, ties)
                if plausible:
                    yield {name: coordinate_text(path[name]) for name in self._domains}

    def _is_plausible(self, path: Mapping[str, Expr], ties: bool) -> bool:
        claim = path_claim(self.statement, path)
        kept = {name: path[name] for name in claim.domains if name != STEP}
        links = [substitute(link, kept) for link in claim.links]
        lengths = (x for link in links for x in counts(link) if free_variables(x) == {STEP})
        if any(self._value(length, {STEP: fmpq(4)}) > MOST_TERMS for length in lengths):
            return False
        gaps = [Apply("-", (link.left, link.right)) for link in links]
        for s in RUNGS:
            for link, gap in zip(links[::-1], gaps[::-1], strict=True):
                try:
                    truth = holds(link.op, self._value(gap, {STEP: fmpq(s)}))
                except Undecided:
                    truth = None
                tied = truth is None and s <= 4 and link.left != link.right
                if truth is False or (tied and not ties):
                    return False
        return True

    def _tidy(self, formula: Expr) -> Expr:
        """`c*s^k` in place of a formula that has those values."""
        course = _fit([self._value(formula, {STEP: fmpq(s)}) for s in (1, 2, 3)])
        return Pace().formula(course) if course else formula


def _fit(values: Sequence[Value]) -> Course | None:
    """The course `c*u^k` that has these values at 1, 2 and 3."""
    one, two, three = values
    if not (isinstance(one, fmpq) and isinstance(two, fmpq) and one * two > 0):
        return None
    power = round(float(arb(two / one).log()) / math.log(2))
    if abs(power) > 1000 or (two, three) != (one * fmpq(2) ** power, one * fmpq(3) ** power):
        return None
    return Course(Fraction(0), to_fraction(one), power) if power else Course(to_fraction(one))


def _intricacy(item: tuple[Ray, Solved]) -> float:
    return 5 * len(item[1]) + sum(
        abs(course.power)
        + 9 * course.steep
        + bool(course.rate)
        + (abs(course.rate) not in (0, 1))
        + (course.start not in (0, 1)) / 2
        for course in item[0].values()
    )


def _number(value: Fraction | int) -> Expr:
    return Number(Fraction(value)) if value >= 0 else Apply("neg", (Number(Fraction(-value)),))


def _power(base: Expr, exponent: int) -> Expr:
    return base if exponent == 1 else Apply("^", (base, _number(exponent)))


def _monomial(rate: Fraction, core: Expr, side: int) -> Expr:
    """`rate*core`, or `rate/core` if the side is negative."""
    top, bottom = (_number(n) for n in (rate.numerator, rate.denominator))
    if side < 0:
        return Apply("/", (top, core if rate.denominator == 1 else Apply("*", (bottom, core))))
    product = core if rate.numerator == 1 else Apply("*", (top, core))
    return product if rate.denominator == 1 else Apply("/", (product, bottom))
