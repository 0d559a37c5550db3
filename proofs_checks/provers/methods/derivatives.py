"""Differentiating until the claim is algebraic.

The goal is first divided by something positive, chosen so that a derivative removes a log or an
exponential. The derivative's sign then carries the inequality outward from an anchor: an end of
the range, the edge of a hypothesis, or a point of equality.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from lemmacheck.proofs_checks.algebra.equations import roots
from lemmacheck.proofs_checks.algebra.shapes import (
    HARD,
    collect,
    complexity,
    part_with,
    transcendental,
)
from lemmacheck.proofs_checks.kernel import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Goal,
    Term,
    derivative,
    is_continuous,
    number,
    variable,
)
from lemmacheck.proofs_checks.provers.methods.splitting import cases
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.proofs_checks.provers.samples import Point

MAX_MONOMIALS = 300
MAX_SCALES = 10


@dataclass
class Slope:
    """The derivative in x of the goal's term over `scale`."""

    x: str
    scale: Term
    value: Term
    effort: int

    def simpler_than(self, term: Term) -> bool:
        in_x = complexity(self.value, self.x) < max(complexity(term, self.x), 1)
        return in_x or complexity(self.value) < HARD <= complexity(term)


def _scales(goal: Goal, x: str) -> list[Term]:
    term = goal.term
    found = [part_with(term / (goal.original or term), x), ONE]
    hard = [atom for atom in term.atoms if x in atom.free and atom.head != "var"]
    for monomial, coefficient in collect(term, hard.__contains__).items():
        kept = collect(monomial, lambda atom: atom.head in ("exp", "root", "gamma"))
        found += [part_with(coefficient, x) * next(iter(kept)), part_with(coefficient, x)]
    for atom in term.atoms:
        found += [part_with(part, x) for part in term.coefficients(atom).values()]
    useful = (
        s
        for s in found
        if x in (term / s).free and not any(a.head == "log" and x in a.free for a in s.atoms)
    )
    return list(dict.fromkeys(useful))[:MAX_SCALES]


def _all_slopes(task: Task) -> list[Slope]:
    term, found = task.goal.term, []
    for x in sorted(term.free) if len(term.num) <= MAX_MONOMIALS else ():
        for scale in _scales(task.goal, x) if is_continuous(term, x) else ():
            with candidate():
                value = derivative(task.scratch(), term / scale, x)
                effort = (
                    complexity(value) + complexity(value, x) + len(value.num) + 2 * (scale != ONE)
                )
                effort += 15 * (not task.goal.context.shows(scale, "!="))
                found.append(Slope(x, scale, value, effort))
    return sorted(found, key=lambda slope: slope.effort)


def slopes(task: Task) -> list[Slope]:
    """The derivatives over scales that seem to keep a strict sign, the simplest first."""
    found = []
    for slope in task.cached(_all_slopes):
        signs = task.samples.signs(slope.scale)
        if signs in ({1}, {-1}):
            found.append(
                Slope(slope.x, slope.scale * min(signs), slope.value * min(signs), slope.effort)
            )
    return found


def ends(task: Task, x: str) -> tuple[list[Term], list[Term]]:
    """The lower and the upper bounds on x, those that are most often the tightest first."""
    context, samples = task.goal.context, task.samples
    sides = [[bound.term for bound in side] for side in context.bounds(x)]
    for term, relation in samples.facts:
        if x in term.free and relation != "!=" and not term.linear_in(variable(x).atoms[0]):
            for root in roots(context, term, x):
                if side := samples.side(variable(x) - root):
                    sides[side < 0].append(root)
    span = context.range(variable(x))
    for bounds, end, side in zip(sides, (span.low, span.high), (1, -1), strict=True):
        if not bounds and not end.infinite and end.value.height_bits() < 40:
            bounds.append(number(end.value))
        wins = dict.fromkeys(bounds, 0)
        for point in samples if len(wins) > 1 else ():
            values = {b: value.mid() * side for b in wins if (value := point.term(b)).is_finite()}
            if values:
                wins[max(values, key=values.__getitem__)] += 1
        bounds[:] = sorted(wins, key=lambda bound: -wins[bound]) or [-INFINITY * side]
    return sides[0], sides[1]


def guesses(task: Task, x: str) -> list[Term]:
    """Values of x at which the goal's atoms are simplest, or agree: likely points of equality."""
    context, hard = task.goal.context, transcendental(task.goal.term)
    found = [ZERO, ONE, number(fmpq(1, 2))]
    for atom in hard:
        found += roots(context, atom.args[0] - int(atom.head == "log"), x)
        found += roots(context, atom.args[0] - PI / 2, x) if atom.head == "sin" else []
    for first, second in itertools.combinations(hard, 2):
        if first.head == second.head and x in first.free | second.free:
            found += roots(context, first.args[0] - second.args[0], x)
    for atom in (atom for atom in hard if atom.head == "log"):
        parts = collect(atom.args[0], lambda inner: inner.head == "exp" and x in inner.free)
        if len(parts) == 2:
            # Less a line, log(a + b) is even about the x with a = b. So 0 has a mirror image.
            a, b = (monomial * coefficient for monomial, coefficient in parts.items())
            found += [centre * 2 for centre in roots(context, a - b, x)]
    others = [variable(name) for name in sorted(task.goal.term.free - {x})]
    return list(dict.fromkeys([*found, *others, *(-other for other in others)]))


def between_contacts(task: Task) -> Iterator[Move]:
    """Where the sides touch along two curves, each gets the half of the domain nearer to it."""
    goal, samples = task.goal, task.samples
    if goal.relation != ">=" or len(goal.term.free) < 2 or goal.term.has_binder:
        return
    for x in sorted(goal.term.free - goal.context.integers) if transcendental(goal.term) else ():
        contacts = [point for point in task.cached(guesses, x) if _touches_at(task, x, point)]
        if len(contacts) == 2:
            offset = variable(x) - (contacts[0] + contacts[1]) / 2
            if samples.signs(offset) >= {1, -1}:
                yield cases(offset, ">")


def _touches_at(task: Task, x: str, place: Term) -> bool:
    """Whether the goal's term seems to be 0 there, with points of the domain on both sides."""
    for point in task.samples:
        values = {name: point.values[name] for name in task.samples.names}
        value = Point(values | {x: point.term(place)}).term(task.goal.term)
        if not (value.is_finite() and value.contains(0)):
            return False
    return task.samples.signs(variable(x) - place) >= {1, -1}


def _turns_at(task: Task, slope: Slope, anchor: Term) -> bool:
    """Whether the derivative seems to point away from the anchor everywhere."""
    if anchor.infinite:
        return task.samples.allow(slope.value, "<=" if anchor == INFINITY else ">=")
    offset = variable(slope.x) - anchor
    for point in task.samples:
        if (
            not point.term(offset).is_finite()
            or (point.sign(offset) or 0) * (point.sign(slope.value) or 0) < 0
        ):
            return False
    return True


def from_anchor(task: Task) -> Iterator[Move]:
    goal = task.goal
    if goal.relation == "!=":
        return
    later = []
    for slope in slopes(task):
        if goal.relation == "==" and not task.samples.allow(slope.value, "=="):
            continue
        lows, highs = task.cached(ends, slope.x)
        anchors = (
            lows + highs + roots(goal.context, slope.value, slope.x) + task.cached(guesses, slope.x)
        )
        doubtful = transcendental(slope.scale) and not goal.context.shows(slope.scale, "!=")
        algebraic = not any(map(transcendental, (goal.term, *lows, *highs)))
        cost = int(algebraic or bool(doubtful) or not slope.simpler_than(goal.term))
        for anchor in dict.fromkeys(anchors):
            if not _turns_at(task, slope, anchor):
                continue
            moves = _anchored(task, slope, anchor, cost)
            if anchor not in lows + highs and transcendental(anchor):
                later.append(moves)  # such an anchor tends to leave a harder goal than it found
            else:
                yield from moves
    yield from itertools.chain(*later)


def _anchored(task: Task, slope: Slope, anchor: Term, cost: int) -> Iterator[Move]:
    lows, highs = task.cached(ends, slope.x)
    at_end = anchor in lows + highs
    side = 0 if at_end else task.samples.side(variable(slope.x) - anchor)
    low = anchor if anchor in lows or side > 0 else lows[0]
    high = anchor if anchor in highs or side < 0 else highs[0]
    finite = not anchor.infinite
    for near in (False, True) if finite and anchor in (low, high) else (False,):
        for strict in (False, True) if task.goal.relation == ">" else (False,):
            options = {name: True for name, on in (("limit", near), ("strict", strict)) if on}
            arguments = {"variable": slope.x, "over": slope.scale, "low": low, "high": high}
            yield Move(step("monotone", **arguments, anchor=anchor, **options), cost)


def by_concavity(task: Task) -> Iterator[Move]:
    for slope in slopes(task)[:4] if task.goal.relation in (">", ">=") else ():
        lows, highs = task.cached(ends, slope.x)
        if lows[0] == -INFINITY or highs[0] == INFINITY:
            continue
        with candidate():
            if task.samples.allow(derivative(task.scratch(), slope.value, slope.x), "<="):
                arguments = {
                    "variable": slope.x,
                    "over": slope.scale,
                    "low": lows[0],
                    "high": highs[0],
                }
                for limits in itertools.product((False, True), repeat=2):
                    yield Move(step("concave", **arguments, limits=limits))


def split_first(task: Task) -> Iterator[Move]:
    """Cuts the domain where a good scale vanishes, where a derivative turns, or between bounds."""
    goal, samples = task.goal, task.samples
    if not transcendental(goal.term) or goal.relation == "!=":
        return
    cuts: list[Term] = []
    for slope in task.cached(_all_slopes)[:4]:
        cuts += [
            f * (samples.side(f) or 1)
            for f, _ in slope.scale.factors()[1]
            if len(samples.signs(f)) > 1
        ]
        for bounds in task.cached(ends, slope.x):
            cuts += [a - b for a, b in itertools.combinations(bounds, 2) if not samples.side(a - b)]
        turning = roots(goal.context, slope.value, slope.x)
        with candidate():
            turning += roots(
                goal.context, derivative(task.scratch(), slope.value, slope.x), slope.x
            )
        for point in turning + task.cached(guesses, slope.x):
            offset = variable(slope.x) - point
            if samples.signs(offset) >= {1, -1} and (
                point in turning or _vanishes(task, slope, point)
            ):
                cuts.append(offset)
    for cut in list(dict.fromkeys(cuts))[:5]:
        yield cases(cut, ">")


def _vanishes(task: Task, slope: Slope, point: Term) -> bool:
    with candidate():
        return any(
            task.scratch().at(slope.x, point, t) == ZERO for t in (task.goal.term, slope.value)
        )
    return False
