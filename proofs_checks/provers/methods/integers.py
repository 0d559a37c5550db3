"""Integer variables: induction, and taking the first value apart."""

from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import INFINITY, PI, ZERO, Term, number, of, variable
from lemmacheck.proofs_checks.provers.methods.derivatives import ends, guesses
from lemmacheck.proofs_checks.provers.methods.splitting import cases
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, in_turn, step
from lemmacheck.proofs_checks.provers.samples import Point

RECURSIVE = ("sum", "prod", "gamma", "pow", "parity", "rgamma")
LATEST_START = 9  # of an induction whose step fails at first
FEW = 40  # values that are simply gone through


def is_stepping(task: Task) -> bool:
    """Whether the facts already hold a hypothesis of induction, or something like one."""
    told = (atom for fact in task.samples.facts for atom in fact.term.inner_atoms)
    return any(atom.head in RECURSIVE and atom.free for atom in told)


def _recurs(term: Term, n: str) -> int | None:
    """What induction on n costs: nothing if the term has a part that is defined by recursion."""
    heads = [atom.head for atom in term.inner_atoms if n in atom.free]
    moving = [atom.head for atom in term.atoms if n in atom.free]
    if moving in (["sum"], ["prod"]) and not any(n in a.args[0].free for a in term.atoms if a.args):
        return None  # a bound that does not move cannot carry an induction
    if any(
        atom.head == "sum" and n in atom.args[1].free - atom.args[2].free for atom in term.atoms
    ):
        return 1
    if "integral" in heads:
        return None
    if "gamma" in heads and PI.atoms[0] in term.inner_atoms:
        return 1  # pi beside a factorial comes from a limit, which no induction reaches
    return 0 if set(heads).intersection(RECURSIVE) else 1 if "exp" in heads else None


def _setbacks(task: Task, n: str) -> list[int]:
    """The sampled n from which the room in a bound on a sum shrinks, so that a plain step fails."""
    term = task.goal.term
    sums = [atom for atom in term.atoms if atom.head == "sum" and n in atom.free]
    line = term.linear_in(sums[0]) if len(sums) == 1 else None
    if not line or n in sums[0].args[0].free or task.goal.relation == "==":
        return []
    room, found = term / line[0] * task.samples.side(line[0]), []
    for point in task.samples:
        here = {name: point.values[name] for name in task.samples.names}
        after = Point(here | {n: here[n] + 1})
        if task.samples.meets(after) and after.term(room) < point.term(room):
            found.append(int(here[n].unique_fmpz()))
    return found


def induct(task: Task) -> Iterator[Move]:
    goal = task.goal
    names = sorted(goal.term.free & goal.context.integers)
    for n in sorted(names, key=lambda n: task.cached(ends, n)[0][0].value is None):
        cost = _recurs(goal.term, n)
        if cost is None or goal.relation == "!=":
            continue
        cost += 2 * is_stepping(task)
        if setbacks := _setbacks(task, n):
            if max(setbacks) < LATEST_START:
                yield cases(variable(n) - max(setbacks), ">", cost)
            cost += 2
        lows, highs = task.cached(ends, n)
        for low in filter(goal.context.is_integer, lows):
            yield Move(step("induction", variable=n, low=low, high=highs[0]), cost)


def from_peak(task: Task) -> Iterator[Move]:
    """Induction both ways from an index at which the sides agree, by the ratio of neighbours."""
    goal, context = task.goal, task.goal.context
    gammas = [atom for atom in goal.term.inner_atoms if atom.head == "gamma"]
    if goal.relation != ">=" or goal.term.has_binder or len(gammas) < 2 or is_stepping(task):
        return
    ties = [name for fact in context.facts if len(fact.term.free) > 1 for name in fact.term.free]
    for k in sorted(goal.term.free & context.integers, key=lambda k: (ties.count(k), k)):
        for peak in filter(context.is_integer, task.cached(guesses, k)):
            with candidate():
                inside = task.samples.signs(variable(k) - peak) >= {1, -1}
                if inside and task.scratch().at(k, peak, goal.term) == ZERO:
                    yield _both_ways(task, k, peak)


def _both_ways(task: Task, k: str, peak: Term) -> Move:
    (low, *_), (high, *_) = task.cached(ends, k)
    back = task.goal.context.fresh(integer=True)
    down = [
        step("define", name=back, as_=peak - variable(k)),
        step("rewrite", atom=variable(k), as_=peak - variable(back)),
        step("induction", variable=back, low=ZERO, high=INFINITY if low.infinite else peak - low),
    ]
    up = Move(step("induction", variable=k, low=peak, high=high))
    return Move(step("cases", on=variable(k) - peak, is_=">="), then=in_turn(down), aside=up)


def name_quotient(task: Task) -> Iterator[Move]:
    """A floor under gamma, as in a middle binomial, becomes an integer between two bounds."""
    gammas = (atom for atom in task.goal.term.inner_atoms if atom.head in ("gamma", "rgamma"))
    floors = (atom for gamma in gammas for atom in gamma.args[0].atoms if atom.head == "floor")
    if floor := next(floors, None):
        name, rest = task.goal.context.fresh(integer=True), floor.args[0] - of(floor)
        bounds = [step("have", that=rest, is_=">="), step("have", that=1 - rest, is_=">")]
        naming = step("define", name=name, as_=of(floor))
        yield in_turn([*bounds, naming, step("rewrite", atom=of(floor), as_=variable(name))])


def rounding(task: Task) -> Iterator[Move]:
    """An integer that is above -1 is at least 0."""
    goal = task.goal
    if goal.context.is_integer(goal.term) and any(a.head == "floor" for a in goal.term.atoms):
        side = -1 if goal.context.shows(goal.term, ">=") else 1
        if goal.relation in (">=", "=="):
            yield Move(step("have", that=goal.term * side + 1, is_=">"))


def first_value(task: Task) -> Iterator[Move]:
    """A bound often holds for a reason that sets in only after the first few integers."""
    goal = task.goal
    for n in sorted(goal.term.free & goal.context.integers):
        span = goal.context.range(variable(n))
        lows, highs = task.cached(ends, n)
        if span.bounded and 0 < span.high.value - span.low.value <= FEW:
            yield cases(
                variable(n) - number((span.low.value + span.high.value) / 2), ">", final=True
            )
        elif lows[0] == -INFINITY and highs[0] == INFINITY:
            yield cases(variable(n), ">")
        for end, side in ((lows[0], 1), (highs[0], -1)):
            if goal.context.is_integer(end):
                yield cases((variable(n) - end) * side, ">", cost=1)
        if not span.low.infinite and span.high.infinite:
            yield cases(variable(n) - span.low.value - 7, ">", cost=1)
    for term, relation in task.samples.facts:
        if relation == "!=" and goal.context.is_integer(term):
            yield cases(term, ">")
    if goal.relation in (">", ">=") and goal.context.is_integer(goal.term) and goal.term.gens:
        yield cases(goal.term, goal.relation, cost=1)  # its negation is stronger by 1
