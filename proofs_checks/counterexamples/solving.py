"""Solving an equation for one variable, on the tree. The answers are candidates, not facts."""

from fractions import Fraction
from itertools import zip_longest

from lemmacheck.theory.language.tree import (
    Apply,
    Constant,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
)

ZERO, ONE, TWO, FOUR = (Number(Fraction(n)) for n in (0, 1, 2, 4))
PI = Constant("pi")
# The multiples of pi at which a function takes a value.
_ANGLES = {
    "sin": {0: "0 1 -1 2", 1: "1/2 -3/2 5/2", -1: "-1/2 3/2", Fraction(1, 2): "1/6 5/6"},
    "cos": {0: "1/2 -1/2 3/2 5/2", 1: "0 2 -2", -1: "1 -1 3", Fraction(1, 2): "1/3 -1/3"},
}


def apply(head: str, *args: Expr) -> Expr:
    """A node, less the zeros, ones and rational arithmetic that would only clutter it."""
    match head, args:
        case "+" | "-" | "*" | "/", (Number(a), Number(b)) if b or head != "/":
            return Number({"+": a + b, "-": a - b, "*": a * b, "/": a / (b or 1)}[head])
        case "neg", (Number(a),):
            return Number(-a)
        case ("+", (Number(0), x)) | ("+" | "-", (x, Number(0))) | ("neg", (Apply("neg", (x,)),)):
            return x
        case ("*", (Number(1), x)) | ("*" | "/" | "^", (x, Number(1))):
            return x
        case ("-", (Number(0), x)) | ("*", (Number(-1), x)) | ("*" | "/", (x, Number(-1))):
            return apply("neg", x)
        case "+" | "-", (x, Number(b)) if b < 0:
            return Apply("+" if head == "-" else "-", (x, Number(-b)))
        case "/", (x, Number(b)) if b.denominator > 1:
            return times(1 / b, x)
        case ("*", (Number(0), _)) | ("*", (_, Number(0))):
            return ZERO
    return Apply(head, args)


def times(factor: Fraction, x: Expr) -> Expr:
    """As people write it: `3*pi/2`."""
    return apply(
        "/", apply("*", Number(Fraction(factor.numerator)), x), Number(Fraction(factor.denominator))
    )


def difference(relation: Relation) -> Expr:
    return apply("-", relation.left, relation.right)


def solve(expr: Expr, name: str, target: Expr = ZERO) -> list[Expr]:
    """Values of a variable that make the expression equal the target.

    It undoes one function at a time, and stops at a polynomial of degree 1 or 2.
    """
    if expr == Variable(name):
        return [target]
    if not isinstance(expr, Apply):
        return []
    places = [place for place, arg in enumerate(expr.args) if name in free_variables(arg)]
    if len(places) == 1:
        inner = expr.args[places[0]]
        return [x for value in _undo(expr, places[0], target) for x in solve(inner, name, value)]
    if places and expr.head in ("*", "/") and target == ZERO:
        return [x for factor in expr.args[: 1 + (expr.head == "*")] for x in solve(factor, name)]
    match _coefficients(apply("-", expr, target), name):
        case [b, a]:
            return [apply("/", apply("neg", b), a)]
        case [c, b, a]:
            root = apply("sqrt", apply("-", apply("*", b, b), apply("*", FOUR, apply("*", a, c))))
            return [apply("/", apply("-", r, b), apply("*", TWO, a)) for r in _both_signs(root)]
    return []


def _both_signs(x: Expr) -> list[Expr]:
    return [x] if x == ZERO else [x, apply("neg", x)]


def _undo(node: Apply, place: int, y: Expr) -> list[Expr]:
    """The values of one argument at which a node equals y."""
    other = node.args[place - 1]
    match node.head, place:
        case "+", _:
            return [apply("-", y, other)]
        case "-", 0:
            return [apply("+", y, other)]
        case "*", _:
            return [ZERO if y == ZERO else apply("/", y, other)]
        case "/", 0:
            return [apply("*", y, other)]
        case "-" | "/", 1:
            return [apply(node.head, other, y)]
        case "^", 0:
            return _undo_power(y, other)
        case "^", 1:
            return [apply("/", apply("log", y), apply("log", other))]
        case "sqrt", _:
            return [apply("*", y, y)]
        case "abs", _:
            return _both_signs(y)
        case "sin" | "cos", _ if isinstance(y, Number):
            angles = _ANGLES[node.head].get(y.value, "").split()
            return [times(Fraction(angle), PI) for angle in angles]
        case "min" | "max" | "floor" | "ceil", _:
            return [y]
    inverse = {"neg": "neg", "exp": "log", "log": "exp", "tan": "atan", "atan": "tan"}
    return [apply(inverse[node.head], y)] if node.head in inverse else []


def _undo_power(y: Expr, exponent: Expr) -> list[Expr]:
    if y == ZERO:
        return [ZERO]
    if exponent == TWO:
        return _both_signs(apply("sqrt", y))
    return _both_signs(apply("^", apply("abs", y), apply("/", ONE, exponent)))


def _coefficients(node: Expr, name: str) -> list[Expr] | None:
    """Those of a polynomial of degree at most 2 in the variable, constant term first."""
    if name not in free_variables(node):
        return [node]
    match node:
        case Variable():
            return [ZERO, ONE]
        case Apply("neg", (inner,)):
            return _coefficients(Apply("-", (ZERO, inner)), name)
        case Apply("^", (base, Number(2))):
            return _coefficients(Apply("*", (base, base)), name)
        case Apply("+" | "-" | "*" | "/", (left, right)):
            a = _coefficients(left, name)
            b = a and _coefficients(right, name)
            return _combine(node.head, a, b) if a and b else None
    return None


def _combine(head: str, a: list[Expr], b: list[Expr]) -> list[Expr] | None:
    if head == "/":
        return [apply("/", x, b[0]) for x in a] if len(b) == 1 else None
    if head != "*":
        return [apply(head, x, y) for x, y in zip_longest(a, b, fillvalue=ZERO)]
    product: list[Expr] = [ZERO] * (len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            product[i + j] = apply("+", product[i + j], apply("*", x, y))
    return product if len(product) <= 3 else None
