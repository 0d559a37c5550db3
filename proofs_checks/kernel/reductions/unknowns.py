"""Unknowns: terms that a normal form cannot take apart, each a variable to the scalar kernel."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from flint import fmpq

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.signs.context import SIGNS, Context
from lemmacheck.proofs_checks.kernel.terms.formulas import from_atom, to_tree
from lemmacheck.proofs_checks.kernel.terms.intervals import BOTTOM, TOP, End, Interval, Signs, meet
from lemmacheck.proofs_checks.kernel.terms.quotients import MAX_KEY, TOO_BIG, Atom, Table, Term
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import FUNCTIONS, Apply, Domain, Expr, Variable, substitute
from lemmacheck.theory.language.writing import (
    UNIT,
    call,
    literal,
    plus,
    times,
)

REAL, INTEGER = Domain(), Domain(integer=True)
Letter = tuple[str, bool]  # the key of a vector or a matrix, and whether it is transposed
Word = tuple[Letter, ...]


@dataclass(eq=False)
class Unknown:
    """Unknowns with one key have one value. All that is said here holds whatever is assumed."""

    key: str
    tree: Expr
    sort: Sort  # of its value at one outcome
    free: frozenset[str]
    random: bool
    height: int = 0  # of the binders nested in it
    span: Interval = field(default_factory=Interval)
    word: Word = ()  # the product that it is, or is the trace of


def domain_span(domain: Domain) -> Interval:
    def end(value: Fraction, nudge: int) -> End:
        return End(0, fmpq(value.numerator, value.denominator), nudge)

    low = BOTTOM if domain.low is None else end(domain.low, int(domain.low_open))
    return Interval(low, TOP if domain.high is None else end(domain.high, -int(domain.high_open)))


class Unknowns(dict[str, Unknown]):
    """Those of one statement, by key."""

    def __init__(self) -> None:
        self.squares: dict[Term, Expr] = {}  # polynomials that are the square of some norm
        self.sorts: dict[str, Sort] = {}  # a name keeps its sort in every branch of a proof
        self.finite_means = False  # the statement assumes that every mean is finite
        self.summed: set[str] = set()  # the sets that the statement sums over, as if finite
        self.unnamed = "dimension"  # the variable that stands for the unnamed dimension
        self._tags: dict[Sort, int] = {}
        self._trees: dict[Term, Expr] = {}

    def add(self, unknown: Unknown) -> Unknown:
        require(len(unknown.key) <= MAX_KEY, TOO_BIG)
        if isinstance(unknown.sort, Domain):
            unknown.span = meet(unknown.span, domain_span(unknown.sort))
        return self.setdefault(unknown.key, unknown)

    def index_name(self, mark: str, number: int, sort: Sort) -> str:
        """A name for a bound index, which no variable can have."""
        return f"{mark}{number}:{self._tags.setdefault(sort, len(self._tags))}"

    def within(self, part: Term | Atom) -> Iterable[Unknown]:
        return (self[key] for key in part.free)

    def tree(self, term: Term) -> Expr:
        """A term as a tree with the same value."""
        if term not in self._trees:
            top, bottom = (self._polynomial(term, part) for part in term.tables)
            self._trees[term] = top if bottom == UNIT else call("/", top, bottom)
        return self._trees[term]

    def _polynomial(self, term: Term, monomials: Table) -> Expr:
        parts = []
        for c, powers in sorted(monomials, key=lambda monomial: monomial[0] < 0):
            factors = [self._power(*term.gens[place], power) for place, power in powers]
            size = times(int(abs(c.p)), *factors)
            size = size if c.q == 1 else call("/", size, int(c.q))
            parts.append(call("neg", size) if c < 0 else size)
        return plus(*parts)

    def _power(self, atom: Atom, order: int, power: int) -> Expr:
        base, exponent = self._atom(atom), Fraction(power, order)
        if isinstance(base, Apply) and _is_squared_norm(base):
            base, exponent = base.args[0], exponent * 2
        if exponent == Fraction(1, 2):
            return call("sqrt", base)
        return base if exponent == 1 else call("^", base, literal(exponent))

    def _atom(self, atom: Atom) -> Expr:
        if atom.head == "var":
            return self[atom.name].tree
        if atom.head == "root":
            norm = self.squares.get(atom.args[0])
            return call("^", norm, 2) if norm else self.tree(atom.args[0])
        if atom.head in FUNCTIONS or atom.head == "pow":
            return call("^" if atom.head == "pow" else atom.head, *map(self.tree, atom.args))
        trees = {key: self[key].tree for key in atom.free if self[key].tree != Variable(key)}
        return substitute(to_tree(from_atom(atom)), trees)


def _is_squared_norm(node: Apply) -> bool:
    base = node.args[0] if node.head == "^" and node.args[1] == literal(2) else None
    return isinstance(base, Apply) and base.head in ("norm", "frobenius")


class UnknownSigns(Context):
    """A context whose variables are unknowns, each with the range that it always has."""

    unknowns: Unknowns

    @staticmethod
    def of(unknowns: Unknowns) -> UnknownSigns:
        signs = UnknownSigns()
        signs.unknowns = unknowns
        return signs

    def _copy(self) -> Context:
        twin = UnknownSigns.of(self.unknowns)
        vars(twin).update(vars(super()._copy()))
        return twin

    def is_integer_atom(self, atom: Atom) -> bool:
        if atom.head != "var":
            return super().is_integer_atom(atom)
        sort = self.unknowns[atom.name].sort
        return isinstance(sort, Domain) and sort.integer

    def generator_range(self, atom: Atom, order: int = 1) -> Interval:
        if atom.head == "var" and atom not in self._box:
            self._box[atom] = self.unknowns[atom.name].span
        return super().generator_range(atom, order)

    def _factor_sign(self, factor: Term) -> Signs:
        signs, squares = super()._factor_sign(factor), self.unknowns.squares
        if len(signs) > 1 and len(factor.gens) > 1:
            for side, relation in ((factor, ">="), (-factor, "<=")):
                signs &= SIGNS[relation] if side in squares else signs
        return signs
