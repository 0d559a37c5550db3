"""Ball arithmetic on boxes, and cutting off the places where it cannot work.

Those are points of equality, singular ends and infinite ends. Each gets a neighbourhood of its
own, on which a derivative keeps its sign.
"""

import itertools
import time
from collections.abc import Iterator

from flint import arb, fmpq

from lemmacheck.proofs_checks.algebra.equations import roots
from lemmacheck.proofs_checks.algebra.shapes import is_rational, transcendental
from lemmacheck.proofs_checks.kernel import (
    BINDERS,
    Box,
    Enclosure,
    Interval,
    Term,
    halves,
    number,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.derivatives import ends, guesses, slopes
from lemmacheck.proofs_checks.provers.methods.splitting import cases
from lemmacheck.proofs_checks.provers.moves import Move, Task, step
from lemmacheck.proofs_checks.provers.samples import Point
from lemmacheck.theory.exact import to_fmpq, to_fraction

COARSE, FINE = 600, 30_000  # boxes
MAX_VARIABLES = 4
NARROWINGS, MAX_DENOMINATOR = 30, 100


def _cover(task: Task, most: int, depth: int) -> Iterator[Move]:
    goal = task.goal
    names = sorted(goal.term.free)
    binders = any(atom.head in BINDERS and atom.free for atom in goal.term.inner_atoms)
    if goal.relation == "==" or binders or not 0 < len(names) <= MAX_VARIABLES:
        return
    if 0 in task.samples.signs(goal.term):
        return
    enclosure, tree = Enclosure(goal), []
    whole = enclosure.whole_box()
    pending: list[tuple[Box, int]] = [(whole, 0)]
    while pending:
        box, level = pending.pop()
        if enclosure.settles(box):
            tree.append(".")
            continue
        if len(tree) > most or level > depth * len(names) or time.monotonic() > task.deadline:
            return
        tree.append(str(level % len(names)))
        pending += [(half, level + 1) for half in halves(box, names[level % len(names)])][::-1]
    yield Move(step("boxes", tree="".join(tree)))


def evaluate(task: Task) -> Iterator[Move]:
    goal = task.goal
    if goal.term.gens and not goal.term.free and goal.relation != "==":
        for cost, bits in enumerate((100, 300) if goal.term.has_binder else (6000, 50_000)):
            yield Move(step("evaluate", bits=bits), cost)


def coarse(task: Task) -> Iterator[Move]:
    yield from _cover(task, COARSE, 24)


def fine(task: Task) -> Iterator[Move]:
    yield from _cover(task, FINE, 200)


def _touches(task: Task, x: str, point: Term) -> bool:
    """Whether the goal's term is 0 at a point, or has no value there."""
    if point.infinite:
        return True
    value = Point({x: Point({}).term(point)}).term(task.goal.term)
    return not value > 0


def isolate(task: Task) -> Iterator[Move]:
    goal, samples = task.goal, task.samples
    if len(samples.names) != 1 or is_rational(goal.term) or goal.relation in ("==", "!="):
        return
    if any(atom.head in BINDERS for atom in transcendental(goal.term)):
        return
    (x,) = samples.names
    best = slopes(task)[:3]
    inner = task.cached(guesses, x) + [r for s in best for r in roots(goal.context, s.value, x)]
    for point in inner + task.cached(_near_minima, x):
        if samples.signs(variable(x) - point) >= {1, -1} and _touches(task, x, point):
            yield cases(variable(x) - point, ">", final=True)
    lows, highs = task.cached(ends, x)
    points = list(samples)
    hard = [
        run for end, run in ((highs[0], points[::-1]), (lows[0], points)) if _touches(task, x, end)
    ]
    for slope in best if hard else ():
        cut = _calm(hard[0], slope.value, x)
        if cut is not None and samples.signs(variable(x) - cut) >= {1, -1}:
            yield cases(variable(x) - cut, ">")


def _calm(run: list[Point], slope: Term, x: str) -> fmpq | None:
    """A simple point such that the slope keeps its sign from the start of the run up to it."""
    known = [(point.values[x], sign) for point in run if (sign := point.sign(slope))]
    steady = list(itertools.takewhile(lambda pair: pair[1] == known[0][1], known))
    if len(steady) == len(known) or len(steady) < 2:
        return None
    first = max(0, len(steady) - 4)
    return _dyadic_between(steady[first][0], steady[max(first + 1, len(steady) - 2)][0])


def _near_minima(task: Task, x: str) -> list[Term]:
    """The simple rationals on which a ternary search from the grid's local minima closes in."""

    def height(at: arb) -> arb:
        return Point({x: at}).term(task.goal.term)

    grid, found = [point.values[x] for point in task.samples], []
    for low, middle, high in zip(grid, grid[1:], grid[2:], strict=False):
        if height(middle) < height(low) and height(middle) < height(high):
            for _ in range(NARROWINGS):
                left, right = (2 * low + high) / 3, (low + 2 * high) / 3
                low, high = (low, right) if height(left) < height(right) else (left, high)
            guess = to_fraction(Interval.around(low.mid()).low.value).limit_denominator(
                MAX_DENOMINATOR
            )
            found.append(number(to_fmpq(guess)))
    return found


def _dyadic_between(first: arb, second: arb) -> fmpq:
    """A number between the two midpoints, with the least power of 2 for its denominator."""
    low, high = sorted(Interval.around(value.mid()).low.value for value in (first, second))
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -_dyadic_between(-first, -second)
    for denominator in (2**k for k in itertools.count()):
        if (low * denominator).ceil() <= high * denominator:
            break
    return fmpq((low * denominator).ceil(), denominator)
