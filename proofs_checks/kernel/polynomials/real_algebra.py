"""Asking z3 whether polynomial facts imply a goal. It gives no certificate."""

import time
from collections.abc import Sequence
from typing import Any

from lemmacheck.proofs_checks.kernel.polynomials.arithmetic import Condition, negation, variables

MAX_DEGREE = 200  # z3 ignores its time limit on far higher powers
_unsatisfiable: set[str] = set()  # scripts that this process has already seen answered so


def z3_implies(facts: Sequence[Condition], goal: Condition, deadline: float) -> bool | None:
    """True if the facts imply the goal for all real values, False if not, None if z3 cannot say.

    The facts that share no variable with the goal, even through others, are tried only later.
    """
    linked = _linked(facts, goal)
    met = _can_be_met([*linked, negation(goal)], deadline)
    if met and len(linked) < len(facts):
        met = _can_be_met([*facts, negation(goal)], deadline)
    return None if met is None else not met


def _linked(facts: Sequence[Condition], goal: Condition) -> list[Condition]:
    supports, reached = [set(variables(p)) for p, _ in facts], set(variables(goal[0]))
    while wider := [support for support in supports if support & reached and support - reached]:
        reached = reached.union(*wider)
    return [fact for fact, support in zip(facts, supports, strict=True) if support <= reached]


def _can_be_met(conditions: list[Condition], deadline: float) -> bool | None:
    if any(p.total_degree() > MAX_DEGREE for p, _ in conditions):
        return None
    script = smt_script(conditions)
    if script in _unsatisfiable:
        return False
    if time.monotonic() >= deadline:
        return None
    import z3

    solver: Any = z3.SolverFor("QF_NRA", ctx=z3.Context())
    solver.from_string(script)
    solver.set("timeout", max(1, int(1000 * min(deadline - time.monotonic(), 10**6))))
    met = {"sat": True, "unsat": False}.get(str(solver.check()))
    if met is False:
        _unsatisfiable.add(script)
    return met


def smt_script(conditions: Sequence[Condition]) -> str:
    """The conditions in SMT-LIB, on reals x0, x1, ..., with powers written out as products."""
    lines = [f"(declare-const x{x} Real)" for x in range(conditions[0][0].context().nvars())]
    for p, relation in conditions:
        terms = []
        for monomial, c in p.terms():
            number = f"(/ {abs(c.p)}.0 {c.q}.0)"
            powers = "".join(f" x{x}" * int(power) for x, power in enumerate(monomial))
            terms.append(f"(* {'(- 1.0)' if c < 0 else '1.0'} {number}{powers})")
        operator = {"==": "=", "!=": "distinct"}.get(relation, relation)
        lines.append(f"(assert ({operator} (+ 0.0 0.0 {' '.join(terms)}) 0.0))")
    return "\n".join(lines)
