"""z3's models of an algebraic claim's negation, as points to try."""

from __future__ import annotations

import operator
import time
from collections.abc import Iterable
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_poly

from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.roots import Root, real_roots
from lemmacheck.numerics.balls.values import to_fmpq
from lemmacheck.proofs_checks.counterexamples.closed_forms import closed, with_radicals
from lemmacheck.proofs_checks.counterexamples.probe import Probe
from lemmacheck.proofs_checks.kernel import bounds
from lemmacheck.theory.exact import rational, rational_text
from lemmacheck.theory.language.tree import Apply, Claim, Expr, Number, Relation, Variable, walk

LARGEST_POWER = 12
SOLVER_SECONDS = 0.5
_ARITHMETIC: dict[str, Any] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
}
_RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
_RELATIONS |= {"==": operator.eq, "!=": operator.ne}
_ALGEBRAIC = {*_ARITHMETIC, "/", "sqrt", "abs", "min", "max", "floor", "ceil"}


def models(probe: Probe) -> None:
    """Ask for a point at which a link fails. Links and assumptions beyond z3 are left out."""
    links = _algebraic(probe.claim.links)
    if not links or not probe.axes:
        return
    import z3

    translation = _Translation(z3, probe.claim)
    solver = z3.Solver(ctx=translation.context)
    seconds = min(SOLVER_SECONDS, probe.budget.deadline - time.monotonic())
    solver.set(timeout=max(1, int(1000 * seconds)))
    solver.add(z3.Or([z3.Not(translation.relation(link)) for link in links]))
    solver.add([translation.relation(a) for a in _algebraic(probe.claim.assumptions)])
    solver.add(translation.conditions)
    if solver.check() != z3.sat:
        return
    values = {name: solver.model().eval(x, True) for name, x in translation.variables.items()}
    near = {name: _rational(z3, value) for name, value in values.items()}
    if all(near[name] in axis for name, axis in probe.axes.items()):
        probe.visit(near)
    probe.visit_exactly({name: _exact(z3, values[name], near[name]) for name in values})


def _algebraic(relations: Iterable[Relation]) -> list[Relation]:
    """Those that z3 can take, once their constant parts are worked out."""

    def is_supported(node: Expr) -> bool:
        match node:
            case Apply("^", (_, Number(n))):
                return n.denominator == 1 and 0 < n <= LARGEST_POWER
            case Apply(head):
                return head in _ALGEBRAIC
        return isinstance(node, Number | Variable)

    folded = (Relation(r.op, closed(r.left, {}), closed(r.right, {})) for r in relations)
    return [relation for relation in folded if all(map(is_supported, walk(relation)))]


class _Translation:
    """`conditions` keep the variables in their domains, and every part defined."""

    def __init__(self, z3: Any, claim: Claim) -> None:
        self.z3, self.context = z3, z3.Context()  # a fresh context, so that runs repeat
        self.conditions: list[Any] = []
        self.variables = {}
        for place, (name, domain) in enumerate(claim.domains.items()):
            x = (z3.Int if domain.integer else z3.Real)(f"x{place}", self.context)
            self.variables[name] = z3.ToReal(x) if domain.integer else x
            self.conditions += map(self.relation, bounds(Variable(name), domain))

    def relation(self, relation: Relation) -> Any:
        return _RELATIONS[relation.op](self.term(relation.left), self.term(relation.right))

    def term(self, node: Expr) -> Any:
        z3 = self.z3
        if isinstance(node, Number):
            return z3.RealVal(rational_text(node.value), self.context)
        if isinstance(node, Variable):
            return self.variables[node.name]
        assert isinstance(node, Apply)
        x, *rest = map(self.term, node.args)
        match node.head, node.args:
            case "^", (_, Number(n)):
                return reduce(operator.mul, [x] * int(n))
            case "/", _:
                self.conditions.append(rest[0] != 0)
                return x / rest[0]
            case "sqrt", _:
                root = z3.FreshReal(ctx=self.context)
                self.conditions += [root >= 0, root * root == x]
                return root
            case "abs", _:
                return z3.If(x < 0, -x, x)
            case "min" | "max", _:
                return reduce(lambda a, b: z3.If((a < b) == (node.head == "min"), a, b), rest, x)
            case "floor" | "ceil", _:
                side = 1 if node.head == "floor" else -1
                return side * z3.ToReal(z3.ToInt(side * x))
        return _ARITHMETIC[node.head](x, *rest)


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
