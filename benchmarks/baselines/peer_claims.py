"""A claim as the peers read it, with no help from lemmacheck."""

import ast
import operator
import re
from fractions import Fraction

CAP = 3.0  # seconds of CPU for one peer on one claim
RELS = {ast.LtE: "<=", ast.Lt: "<", ast.GtE: ">=", ast.Gt: ">", ast.Eq: "=="}
OPS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
ARITH = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
CMP = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt, "==": operator.eq}
BINDERS = ("sum", "prod", "integral")


class Unsupported(Exception):
    pass


def parse(text):
    """Calculator text -> Fraction | name | (head, *args). Decimals are exact."""
    src = text.replace("^", "**")

    def go(n):
        if isinstance(n, ast.Constant):
            return Fraction(ast.get_source_segment(src, n))
        if isinstance(n, ast.Name):
            return n.id
        if isinstance(n, ast.UnaryOp):
            a = go(n.operand)
            return -a if isinstance(a, Fraction) else ("neg", a)
        if isinstance(n, ast.BinOp):
            op, a, b = OPS[type(n.op)], go(n.left), go(n.right)
            if (
                isinstance(a, Fraction)
                and isinstance(b, Fraction)
                and (op != "^" or b.denominator == 1)
            ):
                return ARITH[op](a, b)
            return (op, a, b)
        if isinstance(n, ast.Compare):
            return (RELS[type(n.ops[0])], go(n.left), go(n.comparators[0]))
        return (n.func.id, *map(go, n.args))

    return go(ast.parse(src, mode="eval").body)


def domain(text):
    """-> (is_int, lo, hi, lo_open, hi_open); None is an infinite end."""
    kind, left, lo, hi, right = re.fullmatch(r"(\w+) ([(\[])(.+), (.+)([)\]])", text).groups()
    lo, hi = (None if "oo" in end else Fraction(end) for end in (lo, hi))
    return kind == "int", lo, hi, left == "(", right == ")"
