"""What is assumed at a step of a proof, and the signs that follow from it at a glance.

A fact says that a term is defined and has one of some signs. Every question put to a context is
about a term that is defined wherever the facts hold.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.functions.table import FUNCTIONS
from lemmacheck.proofs_checks.kernel.signs.enclosures import constant_range, root
from lemmacheck.proofs_checks.kernel.terms.intervals import (
    NIL,
    NOT_NEGATIVE,
    POSITIVE,
    End,
    Interval,
    Signs,
    meet,
)
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    BINDERS,
    INFINITY,
    ONE,
    Atom,
    Generator,
    Table,
    Term,
    lift,
    number,
    of,
    product,
    variable,
)

SIGNS: dict[str, Signs] = {
    ">": frozenset([1]),
    ">=": frozenset([0, 1]),
    "==": frozenset([0]),
    "!=": frozenset([-1, 1]),
    "<=": frozenset([-1, 0]),
    "<": frozenset([-1]),
}
ANY = frozenset([-1, 0, 1])
NEGATION = {">": "<=", ">=": "<", "==": "!=", "!=": "==", "<=": ">", "<": ">="}


class Fact(NamedTuple):
    """`term relation 0`, where the term is a polynomial and the relation is >, >=, == or !=."""

    term: Term
    relation: str


class Bound(NamedTuple):
    term: Term
    strict: bool


def _times(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def _slopes(fact: Fact) -> dict[Generator, fmpq]:
    """The coefficients of an inequality that is linear in two or more generators, or nothing."""
    term = fact.term
    if fact.relation not in (">", ">=") or len(term.gens) < 2 or term.num.total_degree() > 1:
        return {}
    return {term.gens[powers[0][0]]: c for c, powers in term.tables[0] if powers}


def _chain(first: Fact, second: Fact) -> Iterator[Fact]:
    """Transitivity: the positive combinations of two linear inequalities that lose a generator."""
    ours, theirs = _slopes(first), _slopes(second)
    for gen, slope in ours.items():
        if slope * theirs.get(gen, 0) < 0:
            term = first.term * abs(theirs[gen]) + second.term * abs(slope)
            yield Fact(term, ">" if ">" in (first.relation, second.relation) else ">=")


class Context:
    """Immutable once made. `variables` only ever grows, so a fresh name is never an old one."""

    def __init__(self, variables: Iterable[str] = (), integers: Iterable[str] = ()) -> None:
        self.variables, self.integers = frozenset(variables), frozenset(integers)
        self.facts: tuple[Fact, ...] = ()
        self.convergent: frozenset[Atom] = frozenset()
        self.absurd = False  # the facts were seen to contradict one another
        self._box: dict[Atom, Interval] = {}
        self._known: dict[Term, Signs] = {}
        self._chained: tuple[Fact, ...] = ()  # each follows from two linear facts
        # Answers already worked out. They never depend on the order of the questions.
        self._ranges: dict[Generator, Interval] = {}
        self._signs: dict[Term, Signs] = {}
        self._factor_signs: dict[Term, Signs] = {}

    def _forget(self, names: frozenset[str]) -> None:
        """Drops the answers that news about a term in these variables could improve."""

        def kept(part: Term | Atom) -> bool:
            return not (names <= part.free or part.has_binder)

        self._ranges = {gen: span for gen, span in self._ranges.items() if kept(gen[0])}
        self._signs = {term: signs for term, signs in self._signs.items() if kept(term)}
        self._factor_signs = {f: signs for f, signs in self._factor_signs.items() if kept(f)}

    def _copy(self) -> Context:
        twin = Context(self.variables, self.integers)
        twin.facts, twin.convergent, twin.absurd = self.facts, self.convergent, self.absurd
        twin._box, twin._known, twin._chained = dict(self._box), dict(self._known), self._chained
        twin._ranges, twin._factor_signs = dict(self._ranges), dict(self._factor_signs)
        return twin

    @cached_property
    def key(self) -> tuple[object, ...]:
        return self.facts, self.variables, self.integers, self.convergent, self.absurd

    # New contexts

    def fresh(self, integer: bool) -> str:
        names = itertools.chain("kjil" if integer else "tsuw", map("z{}".format, itertools.count()))
        return next(name for name in names if name not in self.variables)

    def declare(self, name: str, integer: bool) -> Context:
        require(name.isidentifier() and name not in self.variables, "a name is not fresh")
        twin = self._copy()
        twin.variables |= {name}
        twin.integers |= {name} if integer else set()
        twin._forget(frozenset([name]))
        return twin

    def converges(self, atom: Atom) -> Context:
        twin = self._copy()
        twin.convergent |= {atom}
        return twin

    def assume(self, term: Term, relation: str) -> Context:
        if self.shows(term, relation):
            return self
        fact = self.tightened(self.simplify(term, relation))
        twin = self._copy()
        twin._learn(fact)
        twin.facts += (fact,)
        chained = [link for older in self.facts for link in _chain(older, fact)]
        twin._chained += tuple(chained)
        for term, _ in (fact, *chained):
            twin._forget(term.free)
        for older in self.facts:
            if len(older.term.gens) > 1 and older.term.free & fact.term.free and not twin.absurd:
                twin._learn(older)
        return twin

    def assume_all(self, facts: Iterable[Fact]) -> Context:
        context = self
        for fact in facts:
            context = context.assume(*fact)
        return context

    def between(self, name: str, low: Term, high: Term, strict: bool) -> Context:
        """Adds low < name < high, or the same with <=. The ends may be infinite."""
        relation, x = ">" if strict else ">=", variable(name)
        context = self if low == -INFINITY else self.assume(x - low, relation)
        return context if high == INFINITY else context.assume(high - x, relation)

    def inside(self, binder: str, name: str, low: Term, high: Term, strict: bool = True) -> Context:
        """Adds a fresh index that runs through a binder's range."""
        inner = self.declare(name, integer=binder != "integral")
        if binder != "integral" or self.ordered(low, high):
            return inner.between(name, low, high, strict and binder == "integral")
        gaps = (variable(name) - low) * (high - variable(name))
        return inner.assume(gaps, ">" if strict else ">=")

    def without(self, name: str, integer: bool) -> Context:
        """Frees a variable to take any value. What its bounds said of the others is kept."""
        facts = [fact for fact in self.facts if name not in fact.term.free]
        for low, high in itertools.product(*self.bounds(name)):
            facts.append(Fact(high.term - low.term, ">" if low.strict or high.strict else ">="))
        rest = Context(self.variables, self.integers - {name} | ({name} if integer else set()))
        rest.convergent = frozenset(atom for atom in self.convergent if name not in atom.free)
        return rest.assume_all(facts)

    def emptied(self) -> Context:
        """The same variables and convergent binders, with no facts."""
        rest = Context(self.variables, self.integers)
        rest.convergent = self.convergent
        return rest

    # Questions

    def shows(self, term: Term, relation: str) -> bool:
        return self.absurd or self.sign(term) <= SIGNS[relation]

    def ordered(self, low: Term, high: Term) -> bool:
        if low.infinite or high.infinite:
            return low == -INFINITY or high == INFINITY
        return self.shows(high - low, ">=")

    def is_integer(self, term: Term) -> bool:
        whole = term.den.is_one() and all(c.q == 1 for c in term.num.coeffs())
        return whole and all(q == 1 and self.is_integer_atom(atom) for atom, q in term.gens)

    def is_integer_atom(self, atom: Atom) -> bool:
        if atom.head == "var":
            return atom.name in self.integers
        return atom.head in FUNCTIONS and FUNCTIONS[atom.head].integer

    def bounds(self, name: str) -> tuple[list[Bound], list[Bound]]:
        """The lower and the upper bounds on a variable, from the facts that are linear in it."""
        lows: list[Bound] = []
        highs: list[Bound] = []
        for term, relation in self.facts:
            line = term.linear_in(Atom("var", name=name)) if name in term.free else None
            if line and relation != "!=" and name not in line[0].free | line[1].free:
                for side, wanted in ((lows, ">"), (highs, "<")):
                    if self.sign(line[0]) <= SIGNS["!=" if relation == "==" else wanted]:
                        side.append(Bound(-line[1] / line[0], relation == ">"))
        return lows, highs

    def simplify(self, term: Term, relation: str) -> Fact:
        """The same condition on a polynomial, less the factors whose sign is known."""
        sign, factors = self._unsettled(term)
        if relation in ("==", "!="):
            kept = [f for f, power in factors if power > 0 and 0 in self._factor_sign(f)]
            sign = abs(sign)
        else:
            kept = [f if k % 2 else f * f for f, k in factors if k % 2 or k > 0]
            sign, relation = -sign if "<" in relation else sign, relation.replace("<", ">")
        rest = product(kept) * sign  # the square of a root can bring a new denominator
        return Fact(rest, relation) if rest.den.is_one() else self.simplify(rest, relation)

    def sign(self, term: Term) -> Signs:
        """The signs that a term may have."""
        if term not in self._signs:
            sign, factors = self._unsettled(term)
            signs = frozenset([sign])
            for factor, power in factors:
                own = self._factor_sign(factor) - ({0} if power < 0 else set())
                signs = _times(signs, own if power % 2 else frozenset(map(abs, own)))
            if len(factors) > 1:
                whole = product(factor ** abs(power) for factor, power in factors)
                signs &= _times(frozenset([sign]), self._factor_sign(whole))
            self._signs[term] = signs
        return self._signs[term]

    def range(self, term: Term) -> Interval:
        """An interval that holds a term's values."""
        if term.value is not None:
            return Interval.closed(term.value, term.value)
        gens = [self.generator_range(atom, order) for atom, order in term.gens]
        top, bottom = (_polynomial(part, gens) for part in term.tables)
        return top if term.den.is_one() else top * bottom.inverse()

    def signed_range(self, term: Term) -> Interval:
        return meet(self.range(term), Interval.with_signs(self.sign(term)))

    def generator_range(self, atom: Atom, order: int = 1) -> Interval:
        if (atom, order) not in self._ranges:
            if order > 1:
                whole = meet(NOT_NEGATIVE, self.generator_range(atom))
                found = whole.increasing(lambda x: root(x, order), NOT_NEGATIVE)
            else:
                found = meet(self._atom_range(atom), self._box.get(atom, Interval()))
                found = meet(found, found.integers()) if self.is_integer_atom(atom) else found
            self._ranges[atom, order] = found
        return self._ranges[atom, order]

    # The reasoning behind them

    def _atom_range(self, atom: Atom) -> Interval:
        if not atom.free and atom.head != "root" and (found := constant_range(of(atom))).bounded:
            return found
        if atom.head in BINDERS:
            return self._binder_range(atom)
        function = FUNCTIONS.get(atom.head)
        return function.range(self, *atom.args) if function else Interval()

    def _binder_range(self, atom: Atom) -> Interval:
        body, low, high = atom.args
        if (atom.head == "integral" and not self.ordered(low, high)) or atom.name in self.variables:
            return Interval()
        signs = self.inside(atom.head, atom.name, low, high).sign(body)
        if atom.head != "prod":
            return Interval.with_signs(signs | {0})
        if -1 in signs:
            return Interval()
        return NOT_NEGATIVE if low.infinite or high.infinite or 0 in signs else POSITIVE

    def _unsettled(self, term: Term) -> tuple[int, list[tuple[Term, int]]]:
        """The sign of the factors that have just one, not 0, and the other factors."""
        constant, factors = term.factors()
        sign, rest = (constant > 0) - (constant < 0), []
        for factor, power in factors:
            signs = self._factor_sign(factor) - ({0} if power < 0 else set())
            if signs == SIGNS["<"]:
                sign *= -1 if power % 2 else 1
            elif signs != SIGNS[">"]:
                rest.append((factor, power))
        return sign, rest

    def _factor_sign(self, factor: Term) -> Signs:
        if factor not in self._factor_signs:
            signs = self._known.get(factor, ANY)
            if len(signs) > 1:
                signs &= self.range(factor).signs
            if len(signs) > 1 and not factor.free:
                signs &= constant_range(factor).signs
            if len(signs) > 1 and len(factor.gens) > 1:
                for estimate in self._estimates(factor):
                    signs &= estimate.signs
            self._factor_signs[factor] = signs
        return self._factor_signs[factor]

    def _estimates(self, poly: Term) -> Iterator[Interval]:
        """Ranges of a polynomial, each written as a multiple of one fact plus a remainder."""
        for term, relation in self.facts + self._chained:
            if len(term.gens) > 1 and set(term.gens) <= set(poly.gens) and poly.den.is_one():
                multiples = [poly.num[powers] / c for powers, c in lift(term, poly.gens)[0].terms()]
                for multiple in dict.fromkeys(m for m in multiples[:3] if m != 0):
                    known = Interval.with_signs(SIGNS[relation]) * self.range(number(multiple))
                    yield known + self.range(poly - term * multiple)

    def tightened(self, fact: Fact) -> Fact:
        """Between integers, a > b means a >= b + 1."""
        if fact.relation not in (">", ">=") or not fact.term.gens:
            return fact
        constant = fact.term.offset
        scale = abs((fact.term - constant).factors()[0])
        moving, least = (fact.term - constant) / scale, -constant / scale
        if not self.is_integer(moving):
            return fact
        whole = least.floor() + 1 if fact.relation == ">" else least.ceil()
        return Fact(moving - fmpq(whole), ">=")

    def _learn(self, fact: Fact) -> None:
        """Notes the signs that a fact gives its factors, and the bounds that it gives its atoms."""
        sign, factors = self._unsettled(fact.term)
        signs = SIGNS[fact.relation]
        self.absurd = not signs & self.sign(fact.term)
        if self.absurd:
            return
        whole = product(factor**power for factor, power in factors)
        own = _times(signs, frozenset([sign]))
        news = [(whole, own), *((factor, SIGNS["!="]) for factor, _ in factors if 0 not in signs)]
        for poly, allowed in news:
            if poly.gens and not self._known.get(poly, ANY) <= allowed:
                self._known[poly] = self._known.get(poly, ANY) & allowed
                self._forget(poly.free)
        for poly, allowed in {fact.term: signs, whole: own}.items():
            for atom in poly.atoms:
                if atom.free and (line := poly.linear_in(atom)):
                    self._narrow(atom, *line, allowed & self._known.get(poly, ANY))

    def _narrow(self, atom: Atom, slope: Term, rest: Term, signs: Signs) -> None:
        """Bounds an atom, given the signs of slope * atom + rest."""
        if 0 in self.range(slope).signs or not signs:
            return
        found = (Interval.with_signs(signs) + -self.range(rest)) * self.range(slope).inverse()
        old = self.generator_range(atom)
        if found.low > old.low or found.high < old.high:
            self._box[atom] = found & old
            whole = self._box[atom].integers() if self.is_integer_atom(atom) else self._box[atom]
            self.absurd |= whole.empty
            self._forget(atom.free)


def _polynomial(monomials: Table, gens: list[Interval]) -> Interval:
    total = Interval(NIL, NIL)
    for coefficient, powers in monomials:
        end = End(0, coefficient, 0)
        value = Interval(end, end)
        for place, exponent in powers:
            value *= gens[place] ** exponent
        total += value
        if total.low.infinite and total.high.infinite:
            break
    return total


FALSE = Fact(-ONE, ">=")
