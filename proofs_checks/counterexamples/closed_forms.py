"""Guessing the exact constant behind a number, and writing constants tidily."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_mat

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.points import Coordinate, number
from lemmacheck.numerics.balls.roots import Root, real_roots
from lemmacheck.numerics.balls.values import Budget, NoValue, simplest_between
from lemmacheck.proofs_checks.counterexamples.expressions import PI, TWO, E, apply, times
from lemmacheck.proofs_checks.counterexamples.rationals import centre
from lemmacheck.theory.exact import to_fraction
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Number,
    free_variables,
    substitute,
)

HIGHEST_DEGREE = 6
_UNITS: list[Expr] = [PI, E, Apply("log", (TWO,)), Apply("sqrt", (PI,)), Apply("^", (PI, TWO))]
_UNITS += [Apply("sqrt", (Apply("*", (TWO, PI)),)), Apply("sqrt", (E,))]


def closed(expr: Expr, point: Mapping[str, Coordinate]) -> Expr:
    """An expression with a point's values, Roots aside, and its rational parts worked out."""

    def fold(node: Expr) -> Expr:
        if isinstance(node, Apply):
            node = apply(node.head, *map(fold, node.args))
        if free_variables(node):
            return node
        with suppress(NoValue):
            value = compile_expression(node, Budget(10_000))({})
            if isinstance(value, fmpq):
                return number(value)
        return node

    values = {
        name: number(value) if isinstance(value, fmpq) else value
        for name, value in point.items()
        if not isinstance(value, Root)
    }
    return fold(substitute(expr, values))


def with_radicals(root: Root) -> Expr | Root:
    """A root of a quadratic as `a + b*sqrt(d)`, and any other as it is."""
    if root.polynomial.degree() != 2 or root.polynomial.numer().height_bits() > 40:
        return root
    c, b, a = root.polynomial.numer().coeffs()
    size, rest = Fraction(1, int(2 * a)), 1
    for prime, count in (b * b - 4 * a * c).factor():
        size, rest = size * int(prime) ** (count // 2), rest * int(prime) ** (count % 2)
    radical = times(abs(size), apply("sqrt", Number(Fraction(rest))))
    return apply("+" if root.place else "-", Number(Fraction(int(-b), int(2 * a))), radical)


def guesses(value: fmpq, bits: int) -> Iterator[Coordinate]:
    """Constants that agree with a value to this many bits, and are too simple for chance."""

    def simple(ball: arb) -> fmpq | None:
        try:
            middle = centre(ball)
        except NoValue:
            return None
        slack = max(abs(middle), fmpq(1)) / 2**bits
        guess = simplest_between(middle - slack, middle + slack)
        return guess if guess.p.bit_length() + guess.q.bit_length() <= 2 * bits // 3 else None

    with ctx.workprec(2 * bits + 30):
        x = arb(value)
        found: list[Coordinate] = [q for q in [simple(x)] if q is not None]
        for unit in _UNITS:
            size = compile_expression(unit, Budget())({})
            if q := simple(x / size):
                found.append(times(to_fraction(q), unit))
            if q := simple(x * size):
                below = apply("*", Number(Fraction(int(q.q))), unit)
                found.append(apply("/", Number(Fraction(int(q.p))), below))
        found += _exponentials_and_logarithms(x, simple)
        found += _algebraic(x, bits)
    yield from found


def _exponentials_and_logarithms(x: arb, simple: Callable[[arb], fmpq | None]) -> Iterator[Expr]:
    """n + exp(q), n - exp(q), n + log(q) and n - log(q), for a small integer n."""
    for n, side in itertools.product((0, 1, -1, -2, 2), "+-"):
        rest = x - n if side == "+" else n - x
        if q := simple(rest.log()):
            yield apply(side, Number(Fraction(n)), apply("exp", number(q)))
        if (q := simple(rest.exp())) and q > 1:
            yield apply(side, Number(Fraction(n)), apply("log", number(q)))


def _algebraic(x: arb, bits: int) -> list[Expr | Root]:
    """A root of a polynomial with small coefficients, found by lattice reduction."""
    if not 2**-20 < abs(x) < 2**20:
        return []
    for degree in range(2, HIGHEST_DEGREE + 1):
        columns = [(x**i * 2**bits).mid().fmpq().round() for i in range(degree + 1)]
        rows = [[int(i == j) for j in range(degree + 1)] + [c] for i, c in enumerate(columns)]
        polynomial = fmpq_poly(fmpz_mat(rows).lll().tolist()[0][:-1])
        if 0 < polynomial.numer().height_bits() * (degree + 1) <= 2 * bits // 3:
            roots = [root for root in real_roots(polynomial) if isinstance(root, Root)]
            near = [r for r in roots if abs(r.ball() - x) < (1 + abs(x)) / 2 ** (bits // 2)]
            return [with_radicals(root) for root in near]
    return []
