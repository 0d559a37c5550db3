"""Real algebraic numbers, each a root of an irreducible polynomial."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass

from flint import arb, fmpq, fmpq_poly

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.values import Budget, Point, Undecided, Value, integer
from lemmacheck.theory.language.tree import Apply, Expr, Variable, free_variables

MAX_DEGREE = 100
MAX_COEFFICIENT_BITS = 20_000


@dataclass(frozen=True)
class Root:
    """The real root at `place`, counting from the least, of an irreducible polynomial."""

    polynomial: fmpq_poly
    place: int

    def ball(self) -> arb:
        return real_balls(self.polynomial)[self.place]


def real_balls(polynomial: fmpq_poly) -> list[arb]:
    """Disjoint balls around the real roots of a polynomial without repeated ones, least first."""
    roots = polynomial.numer().complex_roots()  # a real root gets an imaginary part of exactly 0
    return sorted((root.real for root, _ in roots if root.imag == 0), key=arb.mid)


def real_roots(polynomial: fmpq_poly) -> list[fmpq | Root]:
    """Each distinct real root of a polynomial that is not zero."""
    roots: list[fmpq | Root] = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            roots += [Root(factor, place) for place in range(len(real_balls(factor)))]
    return roots


def rational_function(
    expr: Expr, unknown: Container[str], point: Point, budget: Budget
) -> tuple[fmpq_poly, fmpq_poly]:
    """A numerator and a denominator that give the expression wherever it is defined.

    The names in `unknown` all stand for the polynomials' variable. Raises Undecided if the
    expression is not of that form with rational coefficients, or if it is too large.
    """

    def constant(node: Expr) -> Value | None:
        if any(name in unknown for name in free_variables(node)):
            return None
        return compile_expression(node, budget)(point)

    def convert(node: Expr) -> tuple[fmpq_poly, fmpq_poly]:
        value, one = constant(node), fmpq_poly([1])
        if isinstance(value, fmpq):
            return _checked(one * value), one
        match node:
            case Variable() if value is None:
                return fmpq_poly([0, 1]), one
            case Apply("neg", (inner,)):
                top, bottom = convert(inner)
                return -top, bottom
            case Apply("^", (base, exponent)) if (power := constant(exponent)) is not None:
                return _power(*convert(base), integer(power))
            case Apply("+" | "-" | "*" | "/", (left, right)):
                return _combine(node.head, *convert(left), *convert(right))
        raise Undecided

    return convert(expr)


def _power(top: fmpq_poly, bottom: fmpq_poly, n: int | None) -> tuple[fmpq_poly, fmpq_poly]:
    if n is None or abs(n) * max(top.degree(), bottom.degree(), 1) > MAX_DEGREE:
        raise Undecided
    if n < 0:
        top, bottom = bottom, top
    return _checked(top ** abs(n)), _checked(bottom ** abs(n))


def _combine(
    head: str, a: fmpq_poly, b: fmpq_poly, c: fmpq_poly, d: fmpq_poly
) -> tuple[fmpq_poly, fmpq_poly]:
    """a/b and c/d joined by an operator."""
    if head == "/":
        c, d = d, c
    top = a * d + c * b if head == "+" else a * d - c * b if head == "-" else a * c
    return _checked(top), _checked(b * d)


def _checked(polynomial: fmpq_poly) -> fmpq_poly:
    bits = max(polynomial.numer().height_bits(), polynomial.denom().bit_length())
    if polynomial.degree() > MAX_DEGREE or bits > MAX_COEFFICIENT_BITS:
        raise Undecided
    return polynomial
