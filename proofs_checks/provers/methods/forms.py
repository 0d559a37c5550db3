"""Putting a goal in a good form before other methods work on it."""

from collections.abc import Iterator

from flint import arb, fmpq, fmpz_mat

from lemmacheck.proofs_checks.algebra.shapes import transcendental
from lemmacheck.proofs_checks.kernel import (
    ONE,
    PI,
    ZERO,
    Atom,
    Normaliser,
    from_term,
    number,
    of,
    variable,
)
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate, step
from lemmacheck.proofs_checks.provers.samples import PRECISION, Point

SIMPLE = (fmpq(0), fmpq(1), fmpq(1, 2))  # where a tight bound most often touches
THIN = fmpq(1, 50)
TURNS_BY_SQUARED_TANGENT = {ONE * 3: fmpq(1, 3), ONE / 3: fmpq(1, 6)}
RELATION_BITS, LARGEST_MULTIPLE = PRECISION // 2, 100


def factor_by_factor(task: Task) -> Iterator[Move]:
    """A product of hard factors, as a bound with both sides inverted gives, is taken apart."""
    goal = task.goal
    hard = [factor for factor, _ in goal.term.factors()[1] if transcendental(factor)]
    sums = sorted((factor for factor in hard if len(factor.num) > 1), key=lambda f: len(f.key))
    if len(sums) > 1 and goal.relation in (">", ">=") and (side := task.samples.side(sums[0])):
        yield Move(step("factors", first=sums[0] * side, second=goal.term / sums[0] * side))


def without_slack(task: Task) -> Iterator[Move]:
    """Takes off a small constant that only hides a tight bound, and the factors of its sides."""
    goal, gap = task.goal, task.goal.original
    if gap is None or goal.relation not in (">", ">=") or gap.has_binder or not transcendental(gap):
        return
    for place in SIMPLE:
        if not 0 < abs(Point(dict.fromkeys(gap.free, arb(place))).term(gap)) < THIN:
            continue
        with candidate():
            values = {Atom("var", name=x): number(place) for x in gap.free}
            slack = Normaliser(goal.context.emptied(), values).read(gap)
            if slack.value:
                yield Move(step("summands", first=slack * goal.term / gap))


def related_logs(task: Task) -> Iterator[Move]:
    """Writes the log of one algebraic number by those of others, where a constant seems to be 0.

    Such a goal is left by equality at an irrational point. Lattice reduction finds the relation.
    """
    term, point = task.goal.term, Point({})
    logs = [of(atom) for atom in term.atoms if atom.head == "log"]
    if term.free or term.has_binder or len(logs) < 2:
        return
    if point.sign(term) is not None or not point.term(term).is_finite():
        return
    scaled = [(point.term(log) * 2**RELATION_BITS).mid().fmpq().round() for log in logs]
    rows = [[int(i == j) for j in range(len(logs))] + [size] for i, size in enumerate(scaled)]
    shortest = fmpz_mat(rows).lll().tolist()[0]
    if max(map(abs, shortest)) <= LARGEST_MULTIPLE:
        used = [(log, int(k)) for log, k in zip(logs, shortest, strict=False) if k]
        (log, multiple), *others = sorted(used, key=lambda pair: -len(pair[0].key))
        rest = sum((other * -k for other, k in others), ZERO) / multiple
        by_exp = Move(step("both-sides", apply="exp", left=ZERO, over=ONE))
        whole = (term / (log - rest)).value is not None
        yield by_exp if whole else Move(step("rewrite", atom=log, as_=rest), aside=by_exp)


def known_angles(task: Task) -> Iterator[Move]:
    """Writes the arctangent of sqrt(3), or of its inverse, with pi."""
    x = variable("x")
    between = [[from_term(PI / 2 + x * side), ">"] for side in (1, -1)]
    inverse = ["-", ["atan", ["tan", "x"]], "x"]
    for atom in task.goal.term.inner_atoms:
        if atom.head == "atan" and (turns := TURNS_BY_SQUARED_TANGENT.get(atom.args[0] ** 2)):
            rewrite = Move(step("rewrite", atom=of(atom), as_=PI * turns))
            lemma = step("lemma", at={"x": PI * turns}, if_=between, that=inverse, is_="==")
            yield Move(lemma, then=rewrite, final=True)
