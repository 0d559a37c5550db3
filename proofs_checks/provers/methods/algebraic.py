"""Goals that follow from the facts by algebra alone, with each atom as an unknown."""

import math
import time
from collections.abc import Iterator, Sequence

from lemmacheck.proofs_checks.algebra.shapes import HARD, complexity, transcendental
from lemmacheck.proofs_checks.kernel import Atom, Goal, Term, polynomial_problem, z3_implies
from lemmacheck.proofs_checks.provers.moves import Move, Task, step
from lemmacheck.proofs_checks.provers.polynomial import levels
from lemmacheck.proofs_checks.provers.polynomial.products import linear_combination
from lemmacheck.proofs_checks.provers.polynomial.region import region_of
from lemmacheck.proofs_checks.provers.polynomial.simplex import MAX_SIZE
from lemmacheck.proofs_checks.provers.polynomial.steps import to_json
from lemmacheck.proofs_checks.provers.polynomial.sturm import on_line

MANY = 4  # variables, from which one linear program is quicker than sampling
STURM_DEGREE, STURM_BITS = 30, 400
SECONDS_FOR_ATOMS = 0.1  # where other methods are likelier to help


def _using(task: Task) -> list[int]:
    names, facts = set(task.samples.names), task.goal.context.facts
    return [index for index, fact in enumerate(facts) if fact.term.free <= names]


def _promising(task: Task) -> bool:
    """Whether the facts, or the unit circle, say something of each atom that is not algebraic."""
    told = {atom for fact in task.samples.facts for atom in fact.term.inner_atoms}
    term = task.goal.term
    if _is_on_circles(term):
        return True
    return _is_algebraic(term) or all(atom in told for atom in transcendental(term))


def _is_on_circles(term: Term) -> bool:
    """Whether each angle is seen only through its sine and its cosine."""
    hard = transcendental(term)
    angles = {atom.args[0] for atom in hard if atom.head in ("sin", "cos")}
    inside = [x for angle in angles for x in angle.free]
    outside = [atom.name for atom in term.atoms if atom.head == "var"]
    pairs = {Atom(head, angle) for angle in angles for head in ("sin", "cos")}
    return pairs >= set(hard) and len({*inside, *outside}) == len(inside) + len(outside)


def _is_algebraic(term: Term) -> bool:
    return complexity(term) < HARD


def _certify(task: Task, effort: int, deadline: float) -> Iterator[Move]:
    using = _using(task)
    facts, goal, _ = polynomial_problem(task.goal, using)
    found = levels.find(facts, goal, effort=effort, deadline=min(deadline, task.deadline))
    if found is not None:
        yield Move({**step("polynomial", using=using), "certificate": found})


def decide_linear(goal: Goal, names: frozenset[str]) -> Move | bool:
    """For a linear goal in many variables: its proof, or else whether it may still hold."""
    if goal.relation not in (">", ">=") or len(names) < MANY or goal.term.degree > 1:
        return True
    using = [index for index, fact in enumerate(goal.context.facts) if fact.term.free <= names]
    if len(using) + len(names) > MAX_SIZE:
        return True
    facts, target, gens = polynomial_problem(goal, using)
    if found := linear_combination(facts, target):
        return Move({**step("polynomial", using=using), "certificate": to_json(found)})
    curved = any(p.total_degree() > 1 or relation == "!=" for p, relation in facts)
    return curved or not _are_reals(goal, gens)


def _are_reals(goal: Goal, gens: Sequence[tuple[Atom, int]]) -> bool:
    """Whether the unknowns are just real variables, so that algebra has all there is to know."""
    integers = goal.context.integers
    return all(a.head == "var" and q == 1 and a.name not in integers for a, q in gens)


def by_cheap_certificate(task: Task) -> Iterator[Move]:
    yield from _certify(task, 0, task.deadline)


def by_certificate(task: Task) -> Iterator[Move]:
    if _promising(task):
        seconds = math.inf if _is_algebraic(task.goal.term) else SECONDS_FOR_ATOMS
        yield from _certify(task, 1, time.monotonic() + seconds)
        facts, goal, gens = polynomial_problem(task.goal, _using(task))
        if len(gens) == 1 == len(task.goal.term.gens) and _are_reals(task.goal, gens):
            terms = [task.goal.term, *(fact.term for fact in task.samples.facts)]
            small = all(t.degree <= STURM_DEGREE and t.bits <= STURM_BITS for t in terms)
            task.false = small and not on_line(region_of(goal[0].context(), facts), goal)


def by_squares(task: Task) -> Iterator[Move]:
    facts_are_plain = all(_is_algebraic(fact.term) for fact in task.samples.facts)
    if facts_are_plain and not transcendental(task.goal.term) and not task.goal.term.has_binder:
        yield from _certify(task, 2, task.deadline)


def by_solver(task: Task) -> Iterator[Move]:
    if _promising(task):
        facts, goal, _ = polynomial_problem(task.goal, _using(task))
        if z3_implies(facts, goal, task.deadline):
            yield Move(step("solver", using=_using(task)))
