"""Short ways to write the trees that rules and provers speak of."""

from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Forall,
    Number,
    Over,
    Relation,
    Variable,
    substitute,
)

NIL, UNIT = Number(Fraction(0)), Number(Fraction(1))
Ranged = Binder | Over


def call(head: str, *args: Expr | int) -> Apply:
    return Apply(head, tuple(literal(arg) if isinstance(arg, int) else arg for arg in args))


def literal(value: Fraction | int) -> Expr:
    value = Fraction(value)
    size: Expr = Number(Fraction(abs(value.numerator)))
    if value.denominator > 1:
        size = Apply("/", (size, Number(Fraction(value.denominator))))
    return Apply("neg", (size,)) if value < 0 else size


def literal_value(node: Expr) -> Fraction | None:
    """The value of arithmetic on numbers alone."""
    if isinstance(node, Number):
        return node.value
    if not isinstance(node, Apply) or node.head not in ("+", "-", "*", "/", "neg"):
        return None
    a, b = literal_value(node.args[0]), literal_value(node.args[-1])
    if a is None or b is None or (node.head == "/" and b == 0):
        return None
    return a / b if node.head == "/" else {"+": a + b, "-": a - b, "*": a * b, "neg": -a}[node.head]


def plus(*parts: Expr | int) -> Expr:
    """A sum. A part that is negated is subtracted."""

    def add(total: Expr, part: Expr) -> Expr:
        negated = isinstance(part, Apply) and part.head == "neg"
        return call("-", total, *part.args) if negated else call("+", total, part)  # type: ignore[union-attr]

    kept = [part for part in call("+", *parts).args if part != NIL]
    return reduce(add, kept) if kept else NIL


def minus(left: Expr | int, right: Expr | int) -> Expr:
    a, b = call("-", left, right).args
    return a if b == NIL else call("neg", b) if a == NIL else call("-", a, b)


def times(*parts: Expr | int) -> Expr:
    kept = [part for part in call("*", *parts).args if part != UNIT]
    return reduce(lambda a, b: call("*", a, b), kept) if kept else UNIT


def squared_norm(vector: Expr) -> Expr:
    return call("^", call("norm", vector), 2)


def gap(relation: Relation) -> Expr:
    """What a relation compares with 0: the side that it calls the larger, less the other."""
    if relation.op in ("<", "<="):
        return minus(relation.right, relation.left)
    return minus(relation.left, relation.right)


def gap_relation(relation: Relation) -> str:
    """How a relation's gap compares with 0: one of >, >=, == and !=."""
    return relation.op.replace("<", ">")


def range_of(node: Ranged | Forall) -> Expr:
    return call("..", node.low, node.high) if isinstance(node, Binder) else node.range


def limits(span: Expr) -> tuple[Expr, Expr] | None:
    """The ends of `low..high`, and None for a set or a law."""
    if isinstance(span, Apply) and span.head == "..":
        return span.args[0], span.args[1]
    return None


def ranged(head: str, body: Expr, index: str, span: Expr) -> Ranged:
    ends = limits(span)
    if ends and head in ("sum", "prod", "integral"):
        return Binder(head, body, index, *ends)
    return Over(head, body, index, span)


def body_at(node: Ranged | Forall, value: Expr) -> Any:
    return substitute(node.body, {node.index: value})


def renamed(node: Ranged, index: str) -> Ranged:
    """The same term with another index, which must not be free in its body."""
    return replace(node, body=body_at(node, Variable(index)), index=index)
