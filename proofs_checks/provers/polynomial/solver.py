"""z3's word on whether facts imply a goal. It comes with no certificate."""

import time
from collections.abc import Sequence
from typing import Any

from lemmacheck.proofs_checks.kernel import Condition, negation
from lemmacheck.proofs_checks.provers.polynomial.region import Region

MAX_DEGREE = 200  # z3 ignores its time limit on far higher powers


def ask(facts: Sequence[Condition], goal: Condition, deadline: float) -> bool | None:
    """True if the facts imply the goal, False if some point meets them and not the goal."""
    region = Region(goal[0].context(), facts)
    if any(point.exact and point.violates(goal) for point in region.points(16)):
        return False
    relevant = [facts[index] for index in sorted(region.relevant(goal[0]))]
    if len(relevant) < len(facts) and any(region.points(16)):
        answer = _unsatisfiable([*relevant, negation(goal)], deadline)
        if answer is not False:
            return answer
    return _unsatisfiable([*facts, negation(goal)], deadline)


def _unsatisfiable(conditions: list[Condition], deadline: float) -> bool | None:
    if time.monotonic() >= deadline or any(p.total_degree() > MAX_DEGREE for p, _ in conditions):
        return None
    import z3

    solver: Any = z3.SolverFor("QF_NRA", ctx=z3.Context())
    solver.from_string(_script(conditions))
    solver.set("timeout", max(1, int(1000 * min(deadline - time.monotonic(), 10**6))))
    return {"unsat": True, "sat": False}.get(str(solver.check()))


def _script(conditions: list[Condition]) -> str:
    """The conditions in SMT-LIB, with powers written out as products."""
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
