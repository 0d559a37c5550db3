"""Building expressions as people would write them."""

from fractions import Fraction

from lemmacheck.theory.language.tree import (
    Apply,
    Constant,
    Expr,
    Number,
    Relation,
)

ZERO, ONE, TWO = (Number(Fraction(n)) for n in (0, 1, 2))
PI, E = Constant("pi"), Constant("e")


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
        case "*", (Number(a), x) if a.denominator > 1:
            return times(a, x)
        case "exp", (Number(1),):
            return E
        case "^", (x, Number(b)) if 2 * b == 1:
            return Apply("sqrt", (x,))
    return Apply(head, args)


def times(factor: Fraction, x: Expr) -> Expr:
    """As people write it: `3*pi/2`."""
    return apply(
        "/", apply("*", Number(Fraction(factor.numerator)), x), Number(Fraction(factor.denominator))
    )


def difference(relation: Relation) -> Expr:
    return apply("-", relation.left, relation.right)
