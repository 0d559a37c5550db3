"""Formulas become terms in normal form, and their side conditions become goals.

Each constructor asks for what makes it defined before it uses a law that needs it. A condition
that the context does not show at a glance is recorded in `goals` and assumed from then on.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpq

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.functions import powers
from lemmacheck.proofs_checks.kernel.functions.table import FORMS
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.formulas import Formula, is_number, read_number
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    BINDERS,
    INFINITY,
    ONE,
    OPAQUE,
    PI,
    ZERO,
    Atom,
    Term,
    number,
    of,
    opaque,
    product,
    variable,
)

CONVERGES = "converges"
MAX_UNROLLED = 32  # terms of a sum or a product that is written out
MAX_COPIES = 2000  # of one body, when such sums are nested


@dataclass(frozen=True)
class Goal:
    """`term relation 0` wherever the context's facts hold; or the term, a binder, converges."""

    context: Context
    term: Term
    relation: str
    original: Term | None = None  # the term before factors of known sign were dropped

    @staticmethod
    def of(context: Context, term: Term, relation: str) -> Goal:
        return Goal(context, *context.simplify(term, relation), term)

    @property
    def evident(self) -> bool:
        if self.relation == CONVERGES:
            return self.context.absurd or self.term.atom in self.context.convergent
        return self.context.shows(self.term, self.relation)


class Normaliser:
    """Reads formulas, or terms anew, in a context. `values` replaces variables or other atoms.

    What is read may name only the variables that the context had at the start. So it can never
    reach the fresh name that an index is given on the way.
    """

    def __init__(self, context: Context, values: Mapping[Atom, Term] | None = None) -> None:
        self.context = context
        self.values = dict(values or {})
        self.goals: list[Goal] = []
        self.exact = True  # every condition was needed for being defined, not merely enough
        self._scope, self._copies = context.variables, 1
        self._atoms: dict[Atom, Term] = {}

    def need(self, term: Term, relation: str, *, exact: bool = True) -> None:
        if not self.context.shows(term, relation):
            self.goals.append(Goal.of(self.context, term, relation))
            self.context = self.context.assume(term, relation)
            self.exact &= exact

    def goal(self, term: Term, relation: str) -> list[Goal]:
        """The conditions so far, and then this goal."""
        return [*self.goals, Goal.of(self.context, term, relation)]

    def at(self, name: str, value: Term, source: Formula | Term, copies: int = 1) -> Term:
        """A formula or a term, with a value in place of a variable."""
        inner = self._inner(self.context, name, value, copies)
        result = inner.read(source)
        self.context, self.exact = inner.context, self.exact and inner.exact
        self.goals += inner.goals
        return result

    def read(self, source: Formula | Term) -> Term:
        """The normal form. Where no point is left, any term will do."""
        try:
            return self._term(source) if isinstance(source, Term) else self._formula(source)
        except Rejected:
            if self.context.absurd:
                return ZERO
            raise

    def limit(self, source: Formula | Term) -> Term:
        """Like `read`, for a place where `oo` and `-oo` may stand."""
        if source in (INFINITY, ["oo"]):
            return INFINITY
        return -INFINITY if source in (-INFINITY, ["neg", ["oo"]]) else self.read(source)

    def divide(self, top: Term, bottom: Term) -> Term:
        self.need(bottom, "!=")
        return top / bottom

    def _formula(self, formula: Formula) -> Term:
        if is_number(formula):
            return number(read_number(formula))
        if isinstance(formula, str):
            atom = Atom("var", name=formula)
            require(atom in self.values or formula in self._scope, f"no variable {formula!r:.40}")
            return self.values.get(atom, of(atom))
        head, *args = formula
        if head in BINDERS:
            body, index, low, high = args
            return self.binder(head, body, index, self.limit(low), self.limit(high))
        if head == OPAQUE:
            return opaque(args[0], *map(self._formula, args[1:]))
        return self.apply(head, *map(self._formula, args))

    def _term(self, term: Term) -> Term:
        gens = [self._generator(atom, order) for atom, order in term.gens]
        if all(new == of(a, fmpq(1, q)) for new, (a, q) in zip(gens, term.gens, strict=True)):
            self.need(term.denominator, "!=")
            return term
        top, bottom = (
            sum((product(gens[i] ** e for i, e in places) * c for c, places in part), ZERO)
            for part in term.tables
        )
        return self.divide(top, bottom)

    def _generator(self, atom: Atom, order: int) -> Term:
        if atom not in self._atoms:
            self._atoms[atom] = self.values[atom] if atom in self.values else self._atom(atom)
        whole = self._atoms[atom]
        return whole if order == 1 else powers.rational_power(self, whole, fmpq(1, order))

    def _atom(self, atom: Atom) -> Term:
        if atom.head == "var":
            return self._formula(atom.name)
        if atom.head in BINDERS:
            body, low, high = atom.args
            return self.binder(atom.head, body, atom.name, self.limit(low), self.limit(high))
        args = [self._term(arg) for arg in atom.args]
        return opaque(atom.name, *args) if atom.head == OPAQUE else self.apply(atom.head, *args)

    def apply(self, head: str, *args: Term) -> Term:
        match head, args:
            case "+", _:
                return sum(args, ZERO)
            case "*", _:
                return product(args)
            case "-", (a, b):
                return a - b
            case "neg", (a,):
                return -a
            case "/", (a, b):
                return self.divide(a, b)
            case "^", (a, b):
                return powers.power(self, a, b)
            case "pi", ():
                return PI
            case "e", ():
                return powers.exp(self, ONE)
        require(head in FORMS, f"no function {head!s:.40}")
        return FORMS[head](self, *args)

    def binder(self, head: str, body: Formula | Term, index: str, low: Term, high: Term) -> Term:
        """Short sums are written out, and factors free of the index are moved outside."""
        infinite = [end for end in (low, high) if end.infinite]
        if head == "integral":
            require(low != high or not infinite, "an integral runs from oo to oo")
            backward = self.context.shows(low - high, ">=") if not infinite else False
            if backward or low == INFINITY or high == -INFINITY:
                return ZERO if low == high else -self._binder(head, body, index, high, low)
            return self._binder(head, body, index, low, high)
        require(low != INFINITY and high != -INFINITY, "a sum runs from oo or to -oo")
        whole = all(self.context.is_integer(end) for end in (low, high) if end not in infinite)
        require(whole, "the limits of a sum are not seen to be integers")
        length = None if infinite else (high - low + 1).value
        if not infinite and self.context.shows(low - high, ">"):
            length = fmpq(0)
        if length is not None and length <= MAX_UNROLLED:
            count = int(length)
            parts = [self.at(index, low + step, body, count) for step in range(count)]
            return sum(parts, ZERO) if head == "sum" else product(parts)
        return self._binder(head, body, index, low, high)

    def _inner(self, context: Context, index: str, value: Term, copies: int = 1) -> Normaliser:
        require(index.isidentifier(), "an index is not a name")
        require(self._copies * copies <= MAX_COPIES, "nested sums have too many terms")
        kept = {atom: term for atom, term in self.values.items() if index not in atom.free}
        inner = Normaliser(context, {**kept, Atom("var", name=index): value})
        inner._scope, inner._copies = self._scope, self._copies * copies
        return inner

    def _binder(self, head: str, source: Formula | Term, index: str, low: Term, high: Term) -> Term:
        """The body is put in normal form on the range alone, which may be empty at some points."""
        name = self.context.fresh(integer=head != "integral")
        inner = self._inner(self.context.inside(head, name, low, high), index, variable(name))
        body = inner.read(source)
        self.goals += inner.goals
        self.exact &= inner.exact
        outside = self._outside(body, name) if head != "prod" and body != ZERO else ONE
        body /= outside
        finite = not (low.infinite or high.infinite)
        if body == ZERO and head != "prod":
            return ZERO
        if finite and head == "integral" and (terms := _raised_powers(body, name)):
            return outside * sum((c * (high**k - low**k) / k for k, c in terms.items()), ZERO)
        if body == ONE and finite and head == "sum" and self.context.shows(high - low + 1, ">="):
            return outside * (high - low + 1)
        atom = Atom(head, body, low, high, name=name)
        if (head == "integral" or not finite) and atom not in self.context.convergent:
            self.goals.append(Goal(self.context, of(atom), CONVERGES))
            self.context, self.exact = self.context.converges(atom), False
        return outside * of(atom)

    def _outside(self, body: Term, index: str) -> Term:
        """The factors free of the index that are defined even where the range is empty."""
        constant, factors = body.factors()
        outside = number(constant)
        for factor, power in factors:
            if index not in factor.free:
                trial = Normaliser(self.context)
                try:
                    if trial.read(factor**power) == factor**power and not trial.goals:
                        outside *= factor**power
                except Rejected:
                    continue
        return outside


def _raised_powers(body: Term, index: str) -> dict[int, Term] | None:
    """A polynomial's coefficients, by one more than their power of the index."""
    parts = body.coefficients(Atom("var", name=index))
    plain = body.den.is_one() and all(atom.head == "var" for atom in body.atoms)
    if not plain or any(order > 1 for _, order in body.gens):
        return None
    return {int(power) + 1: part for power, part in parts.items()}
