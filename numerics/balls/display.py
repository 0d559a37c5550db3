"""Values and exact coordinates as text."""

from contextlib import suppress
from functools import reduce

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.evaluate import at_rising_precision
from lemmacheck.numerics.balls.points import EXACT_PRECISION, Coordinate, ExactPoint, number
from lemmacheck.numerics.balls.roots import Root, real_balls
from lemmacheck.numerics.balls.values import NoValue, Undecided, Value, sign, simplest_between
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import Apply, Expr, Number, Variable

FEWEST_DIGITS, MOST_DIGITS = 8, 50
LONGEST_EXACT = 40  # bits of a rational value that is written in full
LARGEST_EXPONENT = 10**18


def side_texts(point: ExactPoint, left: Expr, right: Expr) -> dict[str, str]:
    """Two defined sides: a short rational in full, and else enough digits to tell them apart.

    Where that would take too many, their difference is given as well.
    """
    equal = point.compare(left, right) == 0

    def attempt() -> dict[str, str]:
        values = {"left": point.at(left), "right": point.at(right)}
        digits = FEWEST_DIGITS if equal else _digits_to_differ(*values.values())
        if digits > MOST_DIGITS:
            digits, values["left - right"] = FEWEST_DIGITS, values["left"] - values["right"]
        if any(arb(value).rel_accuracy_bits() < 3.33 * digits + 3 for value in values.values()):
            raise Undecided
        return {name: value_text(value, digits) for name, value in values.items()}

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
    return max(FEWEST_DIGITS, int(min(float(shared), 1e6) / 2.3) + 4)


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
    return (
        str(coordinate) if isinstance(coordinate, fmpq) else to_plain(_with_fractions(coordinate))
    )


def _with_fractions(node: Expr) -> Expr:
    """`1/2 + sqrt(3)/6` and not `0.5 + sqrt(3)/6`."""
    match node:
        case Number(value) if value.denominator > 1:
            return Apply("/", (number(fmpq(value.numerator)), number(fmpq(value.denominator))))
        case Apply(head, args):
            return Apply(head, tuple(map(_with_fractions, args)))
    return node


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
