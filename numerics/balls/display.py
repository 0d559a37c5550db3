"""Values and exact coordinates as text."""

from contextlib import suppress
from functools import reduce

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.evaluate import at_rising_precision
from lemmacheck.numerics.balls.points import EXACT_PRECISION, Coordinate, ExactPoint, number
from lemmacheck.numerics.balls.roots import Root, real_balls
from lemmacheck.numerics.balls.values import NoValue, Undecided, Value, sign, simplest_between
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import Apply, Expr, Variable

FEWEST_DIGITS, MOST_DIGITS = 8, 100
LONGEST_EXACT = 40  # bits of a rational value that is written in full
LARGEST_EXPONENT = 10**18


def side_texts(point: ExactPoint, left: Expr, right: Expr) -> dict[str, str]:
    """Two defined sides: a short rational in full, and else enough digits to tell them apart."""
    equal = point.compare(left, right) == 0

    def attempt() -> dict[str, str]:
        values = point.at(left), point.at(right)
        digits = FEWEST_DIGITS if equal else _digits_to_differ(*values)
        if any(arb(value).rel_accuracy_bits() < 3.33 * digits + 3 for value in values):
            raise Undecided
        return {"left": value_text(values[0], digits), "right": value_text(values[1], digits)}

    if not equal:
        with suppress(NoValue):
            return at_rising_precision(attempt, last=EXACT_PRECISION)
    left, right = point.simplified(left), point.simplified(right)
    with suppress(NoValue):
        return at_rising_precision(attempt, last=point.max_precision)
    return {"left": value_text(point.value(left)), "right": value_text(point.value(right))}


def _digits_to_differ(left: Value, right: Value) -> int:
    if not sign(left - right):
        raise Undecided
    shared = (arb(abs(left)).max(arb(abs(right))).mid() / arb(abs(left - right)).mid()).log()
    return min(max(FEWEST_DIGITS, int(float(shared) / 2.3) + 4), MOST_DIGITS)


def value_text(value: Value, digits: int = FEWEST_DIGITS) -> str:
    """A short rational in full. Anything else as a decimal, right to within its last digit."""
    if isinstance(value, fmpq) and value.height_bits() <= LONGEST_EXACT:
        return str(value)
    with ctx.workprec(4 * digits + 64):
        ball = arb(value)
        if not sign(ball):
            return "0" if ball == 0 else "about 0"
        size = abs(ball).log()
        if abs(size) > LARGEST_EXPONENT:
            return f"{'-' * (ball < 0)}exp({value_text(size)})"
        return str(ball.str(digits, radius=False))


def coordinate_text(coordinate: Coordinate) -> str:
    """`1/3`, `pi/2` or `root(x^5 - x - 1, 1, 2)`."""
    if isinstance(coordinate, Root):
        low, high = at_rising_precision(lambda: _isolating_interval(coordinate))
        return f"root({to_plain(_polynomial(coordinate))}, {low}, {high})"
    return str(coordinate) if isinstance(coordinate, fmpq) else to_plain(coordinate)


def _isolating_interval(root: Root) -> tuple[fmpq, fmpq]:
    """Simple rationals in the gaps on either side of a root."""
    balls = real_balls(root.polynomial)
    low, high = balls[root.place].lower().fmpq(), balls[root.place].upper().fmpq()
    below = max([low - 1, *(ball.upper().fmpq() for ball in balls[: root.place])])
    above = min([high + 1, *(ball.lower().fmpq() for ball in balls[root.place + 1 :])])
    if below >= low or above <= high:
        raise Undecided
    return simplest_between(below, low), simplest_between(high, above)


def _polynomial(root: Root) -> Expr:
    def term(degree: int, size: fmpq) -> Expr:
        power: Expr = Variable("x")
        if degree > 1:
            power = Apply("^", (power, number(fmpq(degree))))
        if degree == 0:
            return number(size)
        return power if size == 1 else Apply("*", (number(size), power))

    *lower, top = [(degree, c) for degree, c in enumerate(root.polynomial.coeffs()) if c != 0]
    return reduce(
        lambda left, t: Apply("+" if t[1] > 0 else "-", (left, term(t[0], abs(t[1])))),
        reversed(lower),
        term(*top),
    )
