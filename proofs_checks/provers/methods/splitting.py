"""Case distinctions: on the signs under abs and powers, on factors, and on the relation itself."""

from collections.abc import Iterator

from lemmacheck.proofs_checks.algebra.shapes import complexity, transcendental
from lemmacheck.proofs_checks.kernel import BINDERS, NEGATION, Atom, Context, Term, of, product
from lemmacheck.proofs_checks.provers.moves import Move, Task, step

MAX_FLOOR_CASES = 12


def cases(term: Term, relation: str, cost: int = 0, final: bool = False) -> Move:
    return Move(step("cases", on=term, is_=relation), cost, final)


def _undecided(context: Context, term: Term, relation: str) -> bool:
    return not context.shows(term, relation) and not context.shows(term, NEGATION[relation])


def relations(task: Task) -> Iterator[Move]:
    """A term is not 0 because it keeps a sign."""
    goal = task.goal
    if goal.relation == "!=":
        if side := task.samples.side(goal.term):
            yield Move(step("have", that=goal.term * side, is_=">"))
        elif len(factors := goal.term.factors()[1]) > 1:
            yield Move(step("have", that=factors[0][0], is_="!="))


def no_point(task: Task) -> Iterator[Move]:
    """Where no sample meets the facts, one of them may contradict the others."""
    facts = task.goal.context.facts
    if task.samples.empty:
        for index in sorted(
            range(len(facts)), key=lambda i: (not transcendental(facts[i].term), -i)
        )[:3]:
            yield Move(step("contradict", fact=index))


def contraposition(task: Task) -> Iterator[Move]:
    """Where a hypothesis is harder than the goal, the goal's negation may refute it."""
    goal = task.goal
    hardest = max((complexity(fact.term) for fact in task.samples.facts), default=0)
    if goal.term.gens and hardest > complexity(goal.term) and not goal.term.has_binder:
        yield cases(goal.term, goal.relation)


def halves(task: Task) -> Iterator[Move]:
    """An equation is two inequalities."""
    goal = task.goal
    if goal.relation == "==":
        side = -1 if goal.context.shows(goal.term, ">=") else 1
        yield Move(step("have", that=goal.term * side, is_=">="), cost=int(side == 1))


def _unmet(task: Task) -> Iterator[tuple[Term, str]]:
    """The side conditions that hold on a part of the goal's domain."""
    for term, relation in dict.fromkeys((goal.term, goal.relation) for goal in task.unmet):
        if term.free and term.free <= set(task.samples.names) and relation != "==":
            side = -1 if relation == "!=" and task.samples.side(term) < 0 else 1
            if 1 in task.samples.signs(term * side) and not term.has_binder:
                yield term * side, ">=" if relation == ">=" else ">"


def closed_ends(task: Task) -> Iterator[Move]:
    """Sets apart an edge of the domain, or one value of a variable, if only that stopped a move."""
    for term, relation in _unmet(task):
        if relation == ">" and not transcendental(term) and task.goal.context.shows(term, ">="):
            yield cases(term, ">")
    for goal in task.unmet:
        lone = len(goal.term.gens) == 1 and goal.term.free <= task.goal.term.free
        if goal.relation == "!=" and lone and not transcendental(goal.term):
            yield cases(goal.term, "!=")


def missing_conditions(task: Task) -> Iterator[Move]:
    for term, relation in sorted(_unmet(task), key=lambda pair: len(pair[0].key))[:3]:
        yield cases(term, relation)


def weak_factors(task: Task) -> Iterator[Move]:
    """Drops the factors that are known not to be negative."""
    goal = task.goal
    known = [
        (factor * side) ** power
        for factor, power in goal.term.factors()[1]
        for side in (1, -1)
        if goal.context.shows((factor * side) ** power, ">=") and (power % 2 or side == 1)
    ]
    if known and goal.relation == ">=":
        first = product(known)
        yield Move(step("factors", first=first, second=goal.term / first))


def factor_signs(task: Task) -> Iterator[Move]:
    goal = task.goal
    factors = [factor for factor, _ in goal.term.factors()[1]]
    if len(factors) > 1 and goal.relation in (">", ">="):
        for factor in sorted(factors, key=lambda factor: len(factor.key)):
            if side := task.samples.side(factor):
                yield Move(step("factors", first=factor * side, second=goal.term / factor * side))
        simplest = min(factors, key=lambda factor: (len(transcendental(factor)), len(factor.key)))
        yield cases(simplest, ">")


def kinks(task: Task) -> Iterator[Move]:
    """Splits where abs, floor, a power or 1/gamma changes its form."""
    context = task.goal.context
    terms = [task.goal.term, *(fact.term for fact in task.samples.facts)]
    for atom in dict.fromkeys(atom for term in terms for atom in _with_bodies(term)):
        for term, relation in _forms(atom, context):
            if term.free <= context.variables and _undecided(context, term, relation):
                if atom.head == "abs" and (side := task.samples.side(term)):
                    yield Move(step("have", that=term * side, is_=">="))
                yield cases(term, relation, final=atom.head == "abs")
                return


def _with_bodies(term: Term) -> Iterator[Atom]:
    for atom in term.inner_atoms:
        if atom.head in BINDERS:
            inner = _with_bodies(atom.args[0])
            yield from (a for a in inner if a.args and atom.name not in a.args[0].free)
        yield atom


def _forms(atom: Atom, context: Context) -> Iterator[tuple[Term, str]]:
    match atom.head:
        case "abs" | "rgamma":
            yield atom.args[0], ">"
        case "pow":
            yield from ((atom.args[0], ">"), (atom.args[0], ">="))
            if atom.args[1].free <= context.variables:
                yield atom.args[1], ">"
        case "parity" if atom.free <= context.variables:
            yield of(atom), ">"
        case "floor":
            span = context.generator_range(atom)
            if span.bounded and span.high.value - span.low.value < MAX_FLOOR_CASES:
                yield atom.args[0] - span.high.value, ">="
        case "log" | "root":
            factors = atom.args[0].factors()[1]
            yield from ((factor, ">") for factor, _ in factors if len(factors) > 1)
        case "integral" if not context.ordered(*atom.args[1:]):
            yield atom.args[2] - atom.args[1], ">"
