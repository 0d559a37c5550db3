"""From the tree to SymPy. No part of the language imports it but `sympy_reading`."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.printing import domain_text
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
    Binder,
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
HEADS = {value: name for name, value in (_CONSTANTS | _BINDERS | _FUNCTIONS).items()}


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
