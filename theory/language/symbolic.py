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
from lemmacheck.theory.language.printing import domain_text, to_plain
from lemmacheck.theory.language.sorts import (
    Dimension,
    Fixed,
    Function,
    Map,
    Matrix,
    Sequence,
    Sort,
    Tending,
    Vector,
    dimensions,
)
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import (
    RELATIONS,
    Apply,
    Binder,
    Claim,
    Constant,
    Domain,
    Expr,
    Number,
    Over,
    Relation,
    Variable,
    free_variables,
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
    **{name: getattr(sympy, name) for name in ("asin", "acos", "digamma")},
    "lambertw": sympy.LambertW,
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b,
    "neg": lambda a: -a,
    "sqrt": sympy.sqrt,
    "Phi": lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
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
            if op not in RELATIONS:
                raise _no_form(op)
            return sympy.Rel(to_sympy(left, symbols), to_sympy(right, symbols), op, evaluate=False)
        case Binder(head, body, index, low, high):
            bound = sympy.Symbol(index, **{"real" if head == "integral" else "integer": True})
            limits = (bound, to_sympy(low, symbols), to_sympy(high, symbols))
            term = to_sympy(body, {**symbols, index: bound})
            if isinstance(term, sympy.MatrixExpr):
                raise _no_form("a sum of vectors or matrices")
            return _BINDERS[head](term, limits)
        case Over(head):
            raise _no_form(f"{head} over a set, a law or a range")
    build = _OPERATORS.get(node.head) or _FUNCTIONS.get(node.head) or _SORTED.get(node.head)
    if build is None:
        raise _no_form(node.head)
    return build(*[to_sympy(arg, symbols) for arg in node.args])


def links_to_sympy(statement: Statement) -> list[Any]:
    """A statement's links. A vector is a column, a sequence of scalars an `IndexedBase`, and a
    function of scalars an undefined function. Raises `InputError` where SymPy has no form."""
    used = set().union(*map(free_variables, statement.links))
    symbols = {name: _symbol(name, statement.sorts[name]) for name in sorted(used)}
    links = []
    for link in statement.links:
        if link.op not in RELATIONS:
            raise _no_form(link.op)
        left, right = to_sympy(link.left, symbols), to_sympy(link.right, symbols)
        matrix = next((s for s in (left, right) if isinstance(s, sympy.MatrixExpr)), None)
        if matrix is not None:
            if link.op not in ("==", "!="):
                raise _no_form("the semidefinite order")
            left, right = (sympy.ZeroMatrix(*matrix.shape) if s == 0 else s for s in (left, right))
        links.append(sympy.Rel(left, right, link.op, evaluate=False))
    return links


def _symbol(name: str, sort: Sort) -> Any:
    match sort:
        case Domain() | Fixed() | Tending():
            return sympy.Symbol(name)
        case Vector() | Matrix():
            rows, columns, *_ = (*map(_size, dimensions(sort)), 1)
            return sympy.MatrixSymbol(name, rows, columns)
        case Sequence(Domain()):
            return sympy.IndexedBase(name)
        case Function() | Map(Domain()):
            return sympy.Function(name)
    raise _no_form(f"{name}: {domain_text(sort)}")


def _size(dimension: Dimension) -> Any:
    return sympy.Symbol(dimension or "_d") if isinstance(dimension, str) else dimension


def _entry(whole: Any, index: Any) -> Any:
    return whole[index] if isinstance(whole, sympy.IndexedBase) else whole[index - 1, 0]


def _norm(vector: Any, *kind: Any) -> Any:
    if kind or vector.shape[1] != 1:
        raise _no_form("a norm other than the Euclidean one of a vector")
    return sympy.sqrt(sympy.Trace(vector.T * vector))


def _no_form(what: str) -> InputError:
    return InputError(f"SymPy has no form for {what}; the result's `statement` has it as text")


_SORTED: dict[str, Callable[..., Any]] = {
    "index": _entry,
    "call": lambda function, *arguments: function(*arguments),
    "dot": lambda x, y: sympy.Trace(x.T * y),
    "outer": lambda x, y: x * y.T,
    "norm": _norm,
    "frobenius": lambda a: sympy.sqrt(sympy.Trace(a.T * a)),
    "eye": lambda size=None: sympy.Identity(_size("") if size is None else size),
    "transpose": sympy.Transpose,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    "inv": sympy.Inverse,
}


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
