"""To and from SymPy. No other part of the language imports it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.language import building
from lemmacheck.theory.language.claims import variable_name
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.plain import is_reserved
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Claim,
    Constant,
    Expr,
    Number,
    Relation,
    Variable,
)

_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
_BINDERS = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
_FUNCTIONS = {
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "min": sympy.Min,
    "max": sympy.Max,
    **{name: getattr(sympy, name) for name in ("exp", "log", "floor", "erf", "gamma", "beta")},
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "atan", "sinh", "cosh")},
    **{name: getattr(sympy, name) for name in ("tanh", "factorial", "binomial")},
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b,
    "neg": lambda a: -a,
    "sqrt": sympy.sqrt,
}
_NAMES = {value: name for name, value in (_CONSTANTS | _BINDERS | _FUNCTIONS).items()}


def to_sympy(node: Expr | Relation, symbols: Mapping[str, Any] | None = None) -> Any:
    """The SymPy form of a tree. A variable that is not in `symbols` becomes a real symbol.

    SymPy simplifies as it builds (`x/x` is 1), and counts a reversed sum as negative, so the
    result may have a value where the tree has none, or another one.
    """
    symbols = symbols or {}
    match node:
        case Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Variable(name):
            return symbols[name] if name in symbols else sympy.Symbol(name, real=True)
        case Constant(name):
            return _CONSTANTS[name]
        case Relation(op, left, right):
            return sympy.Rel(to_sympy(left, symbols), to_sympy(right, symbols), op, evaluate=False)
        case Binder(head, body, index, low, high):
            bound = sympy.Symbol(index, **{"real" if head == "integral" else "integer": True})
            limits = (bound, to_sympy(low, symbols), to_sympy(high, symbols))
            return _BINDERS[head](to_sympy(body, {**symbols, index: bound}), limits)
    build = _OPERATORS.get(node.head) or _FUNCTIONS[node.head]
    return build(*[to_sympy(arg, symbols) for arg in node.args])


def from_sympy(relation: Any) -> list[Relation]:
    """The links of a SymPy relation, or of several joined by `And`."""
    if isinstance(relation, sympy.And):
        return [link for part in relation.args for link in from_sympy(part)]
    if isinstance(relation, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"this relation was already reduced to {relation}; write the claim as text, "
            "or as Eq(left, right, evaluate=False), Le(left, right, evaluate=False) and so on"
        )
    if not isinstance(relation, sympy.Rel):
        raise InputError(f"a claim is text or a SymPy relation, not {type(relation).__name__}")
    sides = [expression_from_sympy(side) for side in relation.args]
    return [Relation(relation.rel_op, *sides)]


def as_text(parts: list[Any], vars: Mapping[Any, str]) -> tuple[list[str], dict[str, str]]:
    """Write the SymPy relations among `parts` as text, and add their symbols' domains to `vars`.

    A symbol made with `positive=True` is `real (0, oo)`, unless `vars` says otherwise.
    """
    links = [None if isinstance(part, str) else from_sympy(part) for part in parts]
    domains = _symbol_domains([part for part in parts if not isinstance(part, str)])
    domains |= {variable_name(str(name)): domain for name, domain in vars.items()}
    texts = []
    for part, found in zip(parts, links, strict=True):
        building.check_size(found or [])
        texts.append(to_plain(Claim(tuple(found)), domains) if found else part)
    return texts, domains


def _symbol_domains(relations: list[Any]) -> dict[str, str]:
    symbols: dict[str, Any] = {}
    for symbol in sorted(set().union(*(part.free_symbols for part in relations)), key=str):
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


def expression_from_sympy(value: Any, depth: int = 0) -> Expr:
    """The tree of a SymPy expression. A float means the digits that it prints."""
    if depth > building.MAX_DEPTH:
        raise building.too_deep()
    if value.is_Symbol:
        return Variable(variable_name(value.name))
    if value in _NAMES:
        return Constant(_NAMES[value])
    if value.is_Number and value.is_extended_negative:
        return Apply("neg", (expression_from_sympy(-value),))
    if value.is_Integer or value.is_Float:
        return Number(Fraction(int(value)) if value.is_Integer else rational(str(value)))
    if value.is_Rational:
        return Apply("/", (Number(Fraction(value.p)), Number(Fraction(value.q))))
    if value.func in _BINDERS.values():
        return _binder(value, depth + 1)
    if value.is_Add or value.is_Mul or value.is_Pow:
        return _arithmetic(value, depth + 1)
    if value.func not in _NAMES:
        raise InputError(f"claims have nothing like SymPy's {printable(type(value).__name__)}")
    args = tuple([expression_from_sympy(arg, depth + 1) for arg in value.args])
    if value.func == sympy.log and len(args) == 2:
        return Apply("/", tuple(Apply("log", (arg,)) for arg in args))
    return Apply(_NAMES[value.func], args)


def _binder(value: Any, depth: int) -> Expr:
    tree = expression_from_sympy(value.function, depth)
    for index, *ends in value.limits:
        if len(ends) != 2:
            raise InputError("an integral needs both of its limits")
        low, high = (expression_from_sympy(end, depth) for end in ends)
        tree = Binder(_NAMES[value.func], tree, variable_name(index.name), low, high)
    return tree


def _arithmetic(value: Any, depth: int) -> Expr:
    if value.is_Pow and not _is_reciprocal(value):
        base, exponent = (expression_from_sympy(arg, depth) for arg in value.args)
        root = value.exp == sympy.S.Half
        return Apply("sqrt", (base,)) if root else Apply("^", (base, exponent))
    run = [_term(term) for term in sympy.Add.make_args(value)]
    if len(run) == 1 and run[0][0] == "+":
        run = [entry for factor in sympy.Mul.make_args(value) for entry in _factors(factor)]
    run.sort(key=lambda entry: entry[0] in "-/")
    return building.fold([(op, expression_from_sympy(part, depth)) for op, part in run])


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
