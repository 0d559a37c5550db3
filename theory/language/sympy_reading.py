"""From SymPy to the tree. Symbols, dummies and reversed sums keep the meaning that they had."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.language import building
from lemmacheck.theory.language.claims import read_claim, variable_name
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.spelling import is_reserved
from lemmacheck.theory.language.symbolic import HEADS
from lemmacheck.theory.language.tree import (
    BINDERS,
    FUNCTIONS,
    Apply,
    Binder,
    Claim,
    Constant,
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
)


def as_text(parts: list[Any], vars: Mapping[Any, str]) -> tuple[list[str], dict[str, str]]:
    """Write the SymPy relations among `parts` as text, and add their symbols' domains to `vars`.

    A symbol made with `positive=True` is `real (0, oo)`, unless `vars` says otherwise.
    """
    relations = [None if isinstance(part, str) else _relations(part) for part in parts]
    symbols = {s for found in relations for link in found or () for s in link.free_symbols}
    domains = symbol_domains(symbol for symbol in symbols if symbol.is_Symbol)
    domains |= {variable_name(str(name)): domain for name, domain in vars.items()}
    reader = SympyReader()
    with suppress(InputError):  # which is raised again, in its place, when the text is read
        reader = SympyReader(read_claim("0 == 0", domains).domains)
    texts = []
    for part, found in zip(parts, relations, strict=True):
        links = [Relation(link.rel_op, *map(reader.read, link.args)) for link in found or ()]
        building.check_size(links)
        texts.append(to_plain(Claim(tuple(links)), domains) if links else part)
    return texts, domains


def _relations(relation: Any) -> list[Any]:
    """A relation, or several joined by `And`."""
    if isinstance(relation, sympy.And):
        return [link for part in relation.args for link in _relations(part)]
    if isinstance(relation, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"this relation was already reduced to {relation}; write the claim as text, "
            "or as Eq(left, right, evaluate=False), Le(left, right, evaluate=False) and so on"
        )
    if not isinstance(relation, sympy.Rel):
        raise InputError(f"a claim is text or a SymPy relation, not {type(relation).__name__}")
    return [relation]


def symbol_domains(given: Iterable[Any]) -> dict[str, str]:
    """The domains that symbols carry, by name."""
    symbols: dict[str, Any] = {}
    for symbol in sorted(given, key=str):
        if symbols.setdefault(variable_name(symbol.name), symbol) != symbol:
            raise InputError(f"two different symbols are both named {printable(symbol.name)}")
    return {
        name: _domain(symbol)
        for name, symbol in symbols.items()
        if symbol != sympy.Symbol(symbol.name) or is_reserved(name)
    }


def _domain(symbol: Any) -> str:
    signs = {"positive": "(0, oo)", "negative": "(-oo, 0)"}
    signs |= {"nonnegative": "[0, oo)", "nonpositive": "(-oo, 0]"}
    sign = next((sign for sign in signs if getattr(symbol, f"is_{sign}")), "real")
    kind = "integer" if symbol.is_integer else "real"
    nearest = sympy.Symbol("x", **{sign: True, kind: True})
    lost = symbol.assumptions0.items() - nearest.assumptions0.items()
    if lost:
        raise InputError(
            f"the symbol {printable(symbol.name)} has assumptions beyond integer, real and a sign; "
            "use a plain symbol, with `vars` and `assume`"
        )
    return f"{kind} {signs.get(sign, '')}".strip()


def expression_from_sympy(value: Any) -> Expr:
    """The tree of a SymPy expression. A float means the digits that it prints."""
    return SympyReader().read(value)


@dataclass(frozen=True)
class SympyReader:
    """`domains` only spare a sum its backward part.

    With a dict for `unknowns`, an undefined function or an entry `a[i]` is read as the head
    `opaque`, whose first argument names it. The kernel alone knows that head.
    """

    domains: Mapping[str, Domain] = field(default_factory=dict)
    unknowns: dict[Any, str] | None = None
    bound: Mapping[Any, str] = field(default_factory=dict)  # each index in scope, with its name
    spans: tuple[tuple[Any, Any, Any], ...] = ()  # those of the sums, outermost first

    def read(self, value: Any, depth: int = 0) -> Expr:
        if depth > building.MAX_DEPTH:
            raise building.too_deep()
        if value.is_Symbol:
            return Variable(self._name(value))
        if value.is_Atom and value in HEADS:
            return Constant(HEADS[value])
        if value.is_Number and value.is_extended_negative:
            return Apply("neg", (self.read(-value),))
        if value.is_Integer or value.is_Float:
            return Number(Fraction(int(value)) if value.is_Integer else rational(str(value)))
        if value.is_Rational:
            return Apply("/", (Number(Fraction(value.p)), Number(Fraction(value.q))))
        if value.is_Add or value.is_Mul or value.is_Pow:
            return self._arithmetic(value, depth + 1)
        head = HEADS.get(value.func, "")
        if head in BINDERS:
            return self._binder(head, value.function, value.limits, depth + 1)
        if value.func == sympy.polygamma and value.args[0] == 0:
            return Apply("digamma", (self.read(value.args[1], depth + 1),))
        if value.func == sympy.log and len(value.args) == 2:
            return Apply("/", tuple(Apply("log", (self.read(x, depth + 1),)) for x in value.args))
        if head in FUNCTIONS and FUNCTIONS[head] in (None, len(value.args)):
            return Apply(head, tuple([self.read(arg, depth + 1) for arg in value.args]))
        if self.unknowns is None or (unknown := _unknown(value)) is None:
            raise InputError(f"claims have nothing like SymPy's {printable(type(value).__name__)}")
        name = self.unknowns.setdefault(unknown[0], f"unknown_{len(self.unknowns)}")
        return Apply("opaque", (Variable(name), *(self.read(x, depth + 1) for x in unknown[1])))

    def _name(self, symbol: Any) -> str:
        return self.bound.get(symbol) or variable_name(symbol.name)

    def _binder(self, head: str, body: Any, limits: Sequence[Any], depth: int) -> Expr:
        """SymPy's sum from a to b < a - 1 is minus that from b + 1 to a - 1. Ours is empty."""
        if not limits:
            return self.read(body, depth)
        *inner, (index, *ends) = limits
        if len(ends) != 2:
            raise InputError("an integral needs both of its limits")
        low, high = ends
        others = sympy.Tuple(body, *limits).atoms(sympy.Symbol) - {index}
        taken = {self._name(s) for s in others}
        name = variable_name(index.name)
        while name in taken or is_reserved(name):
            name += "_"
        forward = head == "integral" or self._is_forward(low, high)
        spans = self.spans + ((index, low, high),) * (forward and head != "integral")
        if sympy.Tuple(low, high, *self.spans).has(index):  # one symbol with two meanings
            spans = ()
        inside = replace(self, bound={**self.bound, index: name}, spans=spans)
        tree = inside._binder(head, body, inner, depth + 1)
        whole = Binder(head, tree, name, self.read(low, depth), self.read(high, depth))
        if forward:
            return whole
        back = Binder(head, tree, name, self.read(high + 1, depth), self.read(low - 1, depth))
        return Apply("-" if head == "sum" else "/", (whole, back))

    def _is_forward(self, low: Any, high: Any) -> bool:
        """Whether high >= low - 1 is seen, with each symbol written as an end plus a distance."""
        if high == sympy.oo or low == -sympy.oo:
            return True
        for side in (0, 1):
            gap = high - low + 1
            for index, *ends in reversed(self.spans):
                if ends[side].is_finite is not False:
                    gap = gap.xreplace(
                        {index: ends[side] + (1 - 2 * side) * _Distance(nonnegative=True)}
                    )
            values = {
                s: self._in_domain(s) for s in gap.free_symbols if not isinstance(s, _Distance)
            }
            if gap.xreplace(values).expand().is_nonnegative:
                return True
        return False

    def _in_domain(self, symbol: Any) -> Any:
        is_free = symbol.is_Symbol and symbol not in self.bound
        domain = self.domains.get(self._name(symbol), Domain()) if is_free else Domain()
        if domain.low is None:
            return sympy.Dummy(real=True)
        return sympy.Rational(domain.low.numerator, domain.low.denominator) + _Distance(
            nonnegative=True
        )

    def _arithmetic(self, value: Any, depth: int) -> Expr:
        if value.is_Pow and not _is_reciprocal(value):
            base, exponent = (self.read(arg, depth) for arg in value.args)
            root = value.exp == sympy.S.Half
            return Apply("sqrt", (base,)) if root else Apply("^", (base, exponent))
        run = [_term(term) for term in sympy.Add.make_args(value)]
        if len(run) == 1 and run[0][0] == "+":
            run = [entry for factor in sympy.Mul.make_args(value) for entry in _factors(factor)]
        run.sort(key=lambda entry: entry[0] in "-/")
        return building.fold([(op, self.read(part, depth)) for op, part in run])


class _Distance(sympy.Dummy):
    """How far a symbol is from an end of its range."""


def _unknown(value: Any) -> tuple[Any, Sequence[Any]] | None:
    """What tells an unknown function from the others, and its arguments."""
    if isinstance(value, AppliedUndef):
        return value.func, value.args
    if isinstance(value, sympy.Indexed | MatrixElement) and value.args[0].is_symbol:
        return value.args[0], value.args[1:]
    if isinstance(value, sympy.Derivative) and isinstance(value.expr, AppliedUndef):
        plain = all(arg.is_Symbol for arg in value.expr.args)
        return (value, value.expr.args) if plain else None
    return (value, ()) if isinstance(value, sympy.NumberSymbol) else None


def _is_reciprocal(value: Any) -> bool:
    return bool(value.is_Pow and value.exp.is_Rational and value.exp < 0)


def _term(term: Any) -> tuple[str, Any]:
    """A term with its sign apart. Nothing is evaluated, so an unevaluated `x/x` stays whole."""
    coefficient, *rest = sympy.Mul.make_args(term)
    if not (coefficient.is_Number and coefficient.is_negative):
        return "+", term
    kept = rest if coefficient == -1 and rest else [-coefficient, *rest]
    return "-", sympy.Mul(*kept, evaluate=False)


def _factors(factor: Any) -> list[tuple[str, Any]]:
    if factor.is_Rational and not factor.is_Integer:
        top = [("*", sympy.Integer(factor.p))] if factor.p != 1 else []
        return [*top, ("/", sympy.Integer(factor.q))]
    if _is_reciprocal(factor):
        power = sympy.Pow(factor.base, -factor.exp, evaluate=False)
        return [("/", factor.base if factor.exp == -1 else power)]
    return [("*", factor)]
