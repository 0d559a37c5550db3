"""z3's models of an algebraic claim's negation, as points to try."""

import math
import time
from contextlib import suppress
from typing import Any

from flint import fmpq, fmpq_poly

from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.roots import Root, real_roots
from lemmacheck.proofs_checks.algebra.shapes import ALGEBRAIC
from lemmacheck.proofs_checks.counterexamples.closed_forms import with_radicals
from lemmacheck.proofs_checks.counterexamples.probe import Probe
from lemmacheck.proofs_checks.kernel import (
    Goal,
    Rejected,
    Term,
    claim_goals,
    negation,
    polynomial_problem,
    smt_script,
)
from lemmacheck.theory.exact import rational, to_fmpq

MAX_DEGREE = 60  # z3 keeps its time limit less well on higher powers
SOLVER_SECONDS = 0.5


def models(probe: Probe) -> None:
    """Ask for a point at which one of the claim's goals fails. Facts beyond z3 are left out."""
    deadline = min(time.monotonic() + SOLVER_SECONDS, probe.budget.deadline)
    with suppress(Rejected, RecursionError):
        for goal in claim_goals(probe.claim) if probe.axes else ():
            if _is_algebraic(goal.term) and time.monotonic() < deadline:
                _try_model(probe, goal, deadline)


def _is_algebraic(term: Term) -> bool:
    return term.degree <= MAX_DEGREE and all(atom.head in ALGEBRAIC for atom in term.inner_atoms)


def _try_model(probe: Probe, goal: Goal, deadline: float) -> None:
    import z3

    using = [i for i, fact in enumerate(goal.context.facts) if _is_algebraic(fact.term)]
    facts, target, gens = polynomial_problem(goal, using)
    solver: Any = z3.Solver(ctx=z3.Context())  # a fresh context, so that runs repeat
    solver.from_string(smt_script([*facts, negation(target)]))
    unknowns = {}
    for place, (atom, order) in enumerate(gens):
        value = math.prod([z3.Real(f"x{place}", solver.ctx)] * order)
        if goal.context.is_integer_atom(atom):
            solver.add(value == z3.ToReal(z3.Int(f"n{place}", solver.ctx)))
        if atom.head == "var" and atom.name in probe.axes:
            unknowns[atom.name] = value
    solver.set(timeout=max(1, int(1000 * (deadline - time.monotonic()))))
    if solver.check() != z3.sat:
        return
    values = {name: solver.model().eval(x, True) for name, x in unknowns.items()}
    near = {name: axis.landmarks[0] for name, axis in probe.axes.items()}
    near |= {name: _rational(z3, value) for name, value in values.items()}
    if all(near[name] in axis for name, axis in probe.axes.items()):
        probe.visit(near)
    probe.visit_exactly(near | {name: _exact(z3, values[name], near[name]) for name in values})


def _rational(z3: Any, value: Any) -> fmpq:
    near = value.approx(60) if z3.is_algebraic_value(value) else value
    return to_fmpq(rational(near.as_string()))


def _exact(z3: Any, value: Any, near: fmpq) -> Coordinate:
    if not z3.is_algebraic_value(value):
        return near
    polynomial = fmpq_poly([_rational(z3, coefficient) for coefficient in value.poly()])
    roots = [root for root in real_roots(polynomial) if isinstance(root, Root)]
    return (
        with_radicals(min(roots, key=lambda root: abs(root.ball() - near).mid())) if roots else near
    )
