"""The rules about one real or integer variable: derivatives, induction and bisection."""

from collections.abc import Iterator

from flint import arb, ctx, fmpq

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.normal_forms.calculus import derivative, is_continuous, limit
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Goal, Normaliser
from lemmacheck.proofs_checks.kernel.polynomials.arithmetic import read_rational, whole
from lemmacheck.proofs_checks.kernel.rules.logic import Step
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.signs.enclosures import Balls
from lemmacheck.proofs_checks.kernel.terms.quotients import INFINITY, Term, number, variable

MAX_BOXES, MAX_DEPTH = 200_000, 1000
MAX_BITS, MAX_BINDER_BITS = 100_000, 400
Box = dict[str, tuple[fmpq, fmpq]]


def _segment(normaliser: Normaliser, step: Step) -> tuple[str, Term, Term]:
    """The step's variable and two ends, which must not depend on it, and between which it lies."""
    x = step["variable"]
    require(x in normaliser.context.variables, f"no variable {x!r:.40}")
    low, high = normaliser.limit(step["low"]), normaliser.limit(step["high"])
    require(x not in low.free | high.free, "an end depends on the variable")
    require(low != INFINITY and high != -INFINITY, "the range is empty")
    if low != -INFINITY:
        normaliser.need(variable(x) - low, ">=")
    if high != INFINITY:
        normaliser.need(high - variable(x), ">=")
    return x, low, high


def _function(normaliser: Normaliser, goal: Goal, step: Step, x: str) -> Term:
    """The goal's term over a scale that does not change the goal's meaning."""
    scale = normaliser.read(step["over"])
    normaliser.need(scale, "!=" if goal.relation == "==" else ">")
    function = goal.term / scale
    require(goal.relation != "!=", "this rule proves an inequality or an equation")
    require(is_continuous(function, x), "the function may jump")
    return function


def _slope(
    context: Context, function: Term, x: str, ends: tuple[Term, Term], order: int, op: str
) -> list[Goal]:
    """The function is smooth strictly between the ends, where a derivative has a sign."""
    inner = Normaliser(context.without(x, integer=False).between(x, *ends, strict=True))
    if inner.context.absurd:
        return []
    function = inner.read(function)
    for _ in range(order):
        function = derivative(inner, function, x)
    return inner.goal(function, op)


def _at_end(
    normaliser: Normaliser, function: Term, x: str, point: Term, side: int, op: str
) -> list[Goal]:
    """The goals for the function's sign at a point, or in the limit from a `side` other than 0."""
    if side and not point.infinite:
        normaliser.need((variable(x) - point) * side, ">")
    outer = Normaliser(normaliser.context.without(x, integer=False))
    value = limit(outer, function, x, point, side) if side else outer.at(x, point, function)
    require(value != -INFINITY and (value != INFINITY or op != "=="), "the limit is infinite")
    return outer.goals if value == INFINITY else outer.goal(value, op)


def monotone(goal: Goal, step: Step) -> list[Goal]:
    """The function has the goal's sign at an anchor, falls before it, and rises after it.

    Sound because of the mean value theorem: the function is continuous, and the slope's goals cover
    every real point between the ends, with no other fact about the variable.
    """
    normaliser = Normaliser(goal.context)
    x, low, high = _segment(normaliser, step)
    function, anchor = _function(normaliser, goal, step, x), normaliser.limit(step["anchor"])
    require(x not in anchor.free, "the anchor depends on the variable")
    side = 0
    if step.get("limit") or anchor.infinite:
        require(anchor in (low, high), "a limit is taken at an end")
        side = 1 if anchor == low else -1
    value, slope = goal.relation, goal.relation
    if goal.relation == ">":
        value, slope = (">=", ">") if step.get("strict") else (">", ">=")
        if step.get("strict") and not side:
            normaliser.need(variable(x) - anchor, "!=")
    goals = _at_end(normaliser, function, x, anchor, side, value)
    for sign, ends in ((-1, (low, anchor)), (1, (anchor, high))):
        if ends[0] != ends[1]:
            goals += _slope(normaliser.context, function * sign, x, ends, 1, slope)
    return normaliser.goals + goals


def concave(goal: Goal, step: Step) -> list[Goal]:
    """A concave function lies above the smaller of its values at two finite ends.

    Sound because it is continuous, and its second derivative exists and is not positive at every
    real point between the ends.
    """
    normaliser = Normaliser(goal.context)
    x, low, high = _segment(normaliser, step)
    function = _function(normaliser, goal, step, x)
    require(goal.relation != "==", "this rule proves an inequality")
    require(not (low.infinite or high.infinite), "an end is infinite")
    goals = []
    for end, side, near in zip((low, high), (1, -1), step["limits"], strict=True):
        goals += _at_end(normaliser, function, x, end, side * bool(near), goal.relation)
    return normaliser.goals + goals + _slope(normaliser.context, function, x, (low, high), 2, "<=")


def induction(goal: Goal, step: Step) -> list[Goal]:
    """The goal at `low`, and from each n to n + 1. No other fact about n may be used for either.

    Sound because every integer from `low` to `high` is reached from `low` in steps of 1, while the
    other variables stay as they are.
    """
    normaliser = Normaliser(goal.context)
    n, low, high = _segment(normaliser, step)
    require(n in goal.context.integers and goal.context.is_integer(low), "no integer to start from")
    rest = normaliser.context.without(n, integer=True)
    base = Normaliser(rest)
    start = base.goal(base.at(n, low, goal.term), goal.relation)
    after = Normaliser(rest.between(n, low, high if high == INFINITY else high - 1, strict=False))
    hypothesis = after.read(goal.term)
    after.context = after.context.assume(hypothesis, goal.relation)
    return (
        normaliser.goals
        + start
        + after.goal(after.at(n, variable(n) + 1, goal.term), goal.relation)
    )


def evaluate(goal: Goal, step: Step) -> list[Goal]:
    """A ball around a constant leaves out 0.

    Sound because arb's ball contains the exact value.
    """
    require(not goal.term.free, "the term is not a constant")
    require(goal.relation != "==", "a ball proves no equation")
    bits = whole(step["bits"], 2, MAX_BINDER_BITS if goal.term.has_binder else MAX_BITS)
    with ctx.workprec(bits):
        value = Balls({}).term(goal.term)
        require((abs(value) if goal.relation == "!=" else value) > 0, "the sign is not seen")
    return []


class Enclosure:
    """Lower bounds of a term on boxes, by the mean value theorem nested a few times."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.names = goal, sorted(goal.term.free)
        self.facts = [fact for fact in goal.context.facts if fact.term.free <= goal.term.free]
        self.order = 4 if len(self.names) == 1 else 2
        self._gradients: dict[Term, list[Term] | None] = {}
        self._kinks: set[Term] = set()

    def whole_box(self) -> Box:
        spans = {name: self.goal.context.range(variable(name)) for name in self.names}
        require(all(span.bounded for span in spans.values()), "a variable is not bounded")
        return {name: (span.low.value, span.high.value) for name, span in spans.items()}

    def settles(self, box: Box) -> bool:
        """Whether the term is positive on the box, or a fact fails on all of it."""
        with ctx.workprec(128):
            wide = Balls({name: arb(low).union(arb(high)) for name, (low, high) in box.items()})
            centre = Balls({name: arb((low + high) / 2) for name, (low, high) in box.items()})
            if any(op != "!=" and wide.term(term) < 0 for term, op in self.facts):
                return True
            if wide.term(self.goal.term) > 0:
                return True
            if not wide.term(self.goal.term).is_finite():
                return self._by_ends(box)
            return bool(self._enclose(self.goal.term, wide, centre, self.order) > 0)

    def _by_ends(self, box: Box) -> bool:
        """Balls overshoot an end at which a root or a log stops; intervals do not."""
        context = self.goal.context
        for name, (low, high) in box.items():
            context = context.between(name, number(low), number(high), strict=False)
        return context.shows(self.goal.term, self.goal.relation)

    def _enclose(self, term: Term, wide: Balls, centre: Balls, order: int) -> arb:
        plain = wide.term(term)
        gradient = self._gradient(term) if order and plain.is_finite() else None
        if gradient is None or any(not abs(wide.term(kink)) > 0 for kink in self._kinks):
            return plain
        value = centre.term(term)
        for name, slope in zip(self.names, gradient, strict=True):
            step = wide.values[name] - centre.values[name]
            value += self._enclose(slope, wide, centre, order - 1) * step
        return value.intersection(plain) if value.is_finite() else plain

    def _gradient(self, term: Term) -> list[Term] | None:
        if term not in self._gradients:
            normaliser = _Smoothness(self._kinks, self.goal.context.variables)
            try:
                self._gradients[term] = [derivative(normaliser, term, name) for name in self.names]
            except Rejected:
                self._gradients[term] = None
        return self._gradients[term]


class _Smoothness(Normaliser):
    """Collects the terms that must not vanish for a derivative to exist, and assumes nothing."""

    def __init__(self, kinks: set[Term], variables: frozenset[str]) -> None:
        super().__init__(Context(variables))
        self.kinks = kinks

    def need(self, term: Term, relation: str, *, exact: bool = True) -> None:
        if not self.context.shows(term, relation):
            self.kinks.add(term)


def halves(box: Box, name: str) -> Iterator[Box]:
    low, high = box[name]
    yield {**box, name: (low, (low + high) / 2)}
    yield {**box, name: ((low + high) / 2, high)}


def boxes(goal: Goal, step: Step) -> list[Goal]:
    """`tree` lists boxes depth first: a digit halves along that variable, and `.` is a leaf.

    Sound because the leaves cover a box that holds every point of the context, and on each a ball
    shows the sign or that a fact fails.
    """
    require(goal.relation != "==", "boxes prove no equation")
    require(len(step["tree"]) <= MAX_BOXES, "there are too many boxes")
    enclosure = Enclosure(goal)
    root = enclosure.whole_box()
    for name, (low, high) in root.items() if "box" in step else ():  # a wider one will do
        noted = [read_rational(end) for end in step["box"][name]]
        root[name] = min(low, noted[0]), max(high, noted[1])
    pending = [(root, 0)]
    for mark in step["tree"]:
        box, depth = pending.pop()
        if mark == ".":
            require(enclosure.settles(box), "a box is not settled")
        else:
            require(depth < MAX_DEPTH, "a box is halved too often")
            first, second = halves(box, enclosure.names[int(mark)])
            pending += [(second, depth + 1), (first, depth + 1)]
    require(not pending, "the boxes do not cover the domain")
    return []
