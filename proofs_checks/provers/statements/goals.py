"""Takes a goal apart by its form, down to scalar relations for elimination."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lemmacheck.proofs_checks.kernel import Atom, Term, of, pairing_start
from lemmacheck.proofs_checks.provers.statements import (
    at_sight,
    averages,
    cases,
    congruence,
    consequences,
    covariance,
    entropy,
    events,
    extremes,
    functions,
    independence,
    induction,
    jensen,
    limits,
    matrices,
    moments,
    monotony,
    norms,
    positivity,
    probability,
    products,
    relaxing,
    schwarz,
    series,
    signs,
    summing,
    sums,
    termwise,
    unrolling,
    vectors,
    vertices,
)
from lemmacheck.proofs_checks.provers.statements.elimination import by_scalars, eliminate
from lemmacheck.proofs_checks.provers.statements.instances import (
    general_lines,
    instances,
    prepared,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.search import Allowance, Methods, Search, Tactic
from lemmacheck.proofs_checks.provers.statements.terms import aiming_at
from lemmacheck.proofs_checks.provers.statements.unfolding import Round, Unfolding
from lemmacheck.theory.language.tree import Apply, Assumption, Forall, Predicate, Relation
from lemmacheck.theory.language.writing import NIL, body_at


def prove_goal(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    with tentatively():
        if found := frame.evident(goal):
            return found
        frame = frame.remembered(("aimed", goal), partial(_aimed, search, frame, goal))
        if found := frame.evident(goal):
            return found
    fair = search.allowance.left if search.effort and search.depth <= 1 else 0
    for tactic in TACTICS:
        if (
            search.allowance.left < fair * 3 // 4 and fair
        ):  # a tactic that fails must not starve the next
            search = replace(search, allowance=Allowance(fair))
        with tentatively():
            if found := tactic(search, frame, goal):
                return found
    return None


def _aimed(search: Search, frame: Frame, goal: Assumption) -> Frame:
    frame = probability.knowing_signs(signs.knowing_divisors(prepared(frame, goal), goal), goal)
    frame = probability.with_averages(frame, goal) if search.depth == 1 else frame
    return aiming_at(positivity.for_goal(search, frame, goal), goal)


def for_each_member(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    if not isinstance(goal, Forall):
        return None
    inner, index = frame.entering(goal)
    line = search.prove(aiming_at(inner, *frame.goals), body_at(goal, index))
    return line and frame.generalised(goal, inner, line)


def power_defined(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    match goal:
        case Predicate("defined", (Apply(head, args),)):
            ways = [
                [(args[0], ">")],
                *([[(args[0], ">="), (args[1], ">=")]] if head == "^" else []),
            ]
            for needs in ways:
                inner = frame
                for term, relation in needs:
                    if line := search.prove(inner, Relation(relation, term, NIL)):
                        inner = inner.learning(line)
                if found := inner.evident(goal):
                    return found
    return None


def by_pairing(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """A relation of vectors or matrices, paired with a fresh one."""
    if not isinstance(goal, Relation) or goal.op == "!=" or isinstance(frame.scope.gap(goal), Term):
        return None
    name = frame.scope.fresh("v", avoid=frame.scope.unknowns.sorts)
    at, paired = pairing_start(frame.at, goal, name)
    inner = frame.nested(at)
    line = search.prove(inner, paired)
    return line and frame.closed("pairing", goal, [(inner, line)], name=name)


def by_elimination(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """With the definitions unfolded, and then as it stands."""
    if not isinstance(goal, Relation) or not isinstance(frame.scope.gap(goal), Term):
        return None
    if goal.op == "!=":
        sides = (search.prove(frame, Relation(op, goal.left, goal.right)) for op in "><")
        line = next(filter(None, sides), None)
        return line and frame.derived("evident", goal, [line])
    unfolded = None
    with tentatively():
        unfolded = frame.remembered(("unfolded", goal), partial(_unfolded, search, frame, goal))
    if not unfolded:
        return eliminate(search, frame, goal)
    inner, last, rounds = unfolded
    line = inner.evident(last)
    if not (line or search.effort) and (found := eliminate(replace(search, width=2), frame, goal)):
        return found
    line = line or eliminate(search, inner, last)
    for before, _, used in reversed(rounds):
        line = line and frame.derived("rewrite", before, [line, *used])
    return line or eliminate(replace(search, width=search.width // 2), frame, goal)


def _unfolded(
    search: Search, frame: Frame, goal: Relation
) -> tuple[Frame, Relation, list[Round]] | None:
    if frame.unfolding:
        return None
    unfolding = Unfolding(frame, goal)
    rounds = list(unfolding.rounds(goal))
    last, inner = rounds[-1][1] if rounds else goal, unfolding.unfolded_frame()
    if not rounds and set(inner.lines) == set(frame.lines):
        return None
    return _aimed(search, replace(inner, goals=()), last), last, rounds


def both_ways(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """An equation of numbers, as two inequalities."""
    if not (isinstance(goal, Relation) and goal.op == "==" and search.effort):
        return None
    return frame.law("antisymmetry", goal.left, goal.right, prove=lambda x: search.prove(frame, x))


def instances_about(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    tree = frame.scope.tree(of(atom))
    for line in general_lines(frame):
        yield from instances(frame, line, [tree])


TACTICS: list[Tactic] = [
    for_each_member,
    power_defined,
    probability.finite,
    summing.by_summing,
    covariance.by_schwarz,
    jensen.by_jensen,
    congruence.by_likeness,
    norms.by_parallelogram,
    relaxing.by_relaxing,
    matrices.by_definiteness,
    matrices.by_spectrum,
    matrices.by_cancelling,
    by_pairing,
    events.by_chernoff,
    averages.by_averages,
    unrolling.by_unrolling,
    induction.by_induction,
    at_sight.by_substituting,
    by_elimination,
    products.by_logarithms,
    both_ways,
]
METHODS = Methods(
    prove=prove_goal,
    compare=congruence.compared,
    sources=[
        instances_about,
        vectors.paired_equations,
        norms.coordinates,
        matrices.matrix_inequalities,
        matrices.summed_forms,
        monotony.squared_facts,
        limits.moved_limits,
        limits.geometric_sums,
        sums.summed_facts,
        probability.averaged_facts,
        independence.factored_products,
        covariance.second_moment_matrices,
    ],
    bounds=[
        consequences.consequences,
        norms.norm_inequalities,
        matrices.traces_of_orders,
        functions.class_inequalities,
        monotony.compared_arguments,
        positivity.single_terms,
        jensen.jensen_facts,
        schwarz.schwarz_facts,
        entropy.logarithm_facts,
        products.compared_products,
        extremes.extreme_bounds,
        extremes.averaged_extremes,
        extremes.maximal_inequalities,
        moments.moment_facts,
        covariance.schwarz_facts,
        events.tail_bounds,
        events.implied_events,
        events.union_bounds,
    ],
    simplifiers=[
        limits.aligned_sums,
        limits.reversed_sums,
        limits.sifted_sums,
        matrices.opened_sums,
        series.stepped_gammas,
        termwise.known_totals,
        probability.by_tower,
        probability.known_factors,
        independence.by_independence,
        independence.by_diagonal,
        vectors.reduced_inverses,
    ],
    finishers=[
        vectors.by_squares,
        by_scalars,
    ],
    subgoal_finishers=[
        matrices.by_identities,
        matrices.by_trace,
        matrices.by_quadratic_form,
        matrices.by_rayleigh,
        series.by_series,
        monotony.by_squaring,
        entropy.by_exponentials,
        termwise.termwise,
        termwise.by_weights,
        extremes.by_least_bound,
        probability.pointwise,
        probability.with_bounded_means,
        probability.by_conditioning,
        events.by_settled_event,
        cases.by_event,
        cases.by_sign,
        vertices.by_vertex,
        vectors.by_gram_determinants,
        induction.by_invariant,
    ],
)


def by_adding(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """The facts at hand as they are written, with no definition unfolded."""
    with tentatively():
        if found := frame.evident(goal) or for_each_member(search, frame, goal):
            return found
        frame = aiming_at(prepared(frame, goal), goal)
        if isinstance(goal, Relation) and goal.op != "!=" and frame.scalar_gap(Line(goal)):
            ways = (cases.by_index, eliminate, congruence.by_likeness)
            lines = (way(search, frame, goal) for way in ways)
            return frame.evident(goal) or next(filter(None, lines), None)
        return frame.evident(goal)
    return None


# For the lines of an outline, most of which need no law and no long search.
ADDING = Methods(
    prove=by_adding,
    compare=congruence.compared,
    sources=[instances_about],
    bounds=[],
    simplifiers=[],
    finishers=[],
    subgoal_finishers=[termwise.termwise, probability.pointwise],
)
BRIEF = replace(
    ADDING,
    prove=prove_goal,
    sources=[instances_about, independence.factored_products],
    bounds=[products.compared_products],
    finishers=[by_scalars],
)
