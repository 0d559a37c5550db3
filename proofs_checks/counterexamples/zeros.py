"""Stages that solve for the points where a link, or a part of one, vanishes."""

import itertools
from contextlib import suppress
from typing import NamedTuple

from flint import ctx, fmpq

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.roots import Root, rational_function, real_roots
from lemmacheck.numerics.balls.values import SIGNS, NoValue, Value
from lemmacheck.proofs_checks.algebra.equations import solutions
from lemmacheck.proofs_checks.counterexamples.closed_forms import closed, with_radicals
from lemmacheck.proofs_checks.counterexamples.expressions import difference
from lemmacheck.proofs_checks.counterexamples.probe import Probe
from lemmacheck.proofs_checks.counterexamples.rationals import centre
from lemmacheck.proofs_checks.counterexamples.region import RationalPoint
from lemmacheck.proofs_checks.counterexamples.sampling import around, bases
from lemmacheck.theory.language.tree import Apply, Expr, free_variables, walk

MOST_PARTS = 30
SOLVING_COST = 300  # operations
PRECISION = 256


class Zero(NamedTuple):
    name: str
    exact: Coordinate
    near: fmpq  # a rational of the domain


def equality_points(probe: Probe) -> None:
    """Solve for the points at which the sides of a strict link are equal."""
    strict = [link for link in probe.claim.links if 0 not in SIGNS[link.op]]
    for base, link in itertools.product(bases(probe), strict) if strict else ():
        for name, exact, near in _zeros(probe, difference(link), base):
            if not isinstance(exact, fmpq) or probe.visit(base | {name: near}).state == "tie":
                probe.visit_exactly({**base, name: exact})


def windows(probe: Probe) -> None:
    """Look at and around the zeros of the links and their inner sums, where narrow windows are."""
    nodes = [node for part in probe.claim.links + probe.claim.assumptions for node in walk(part)]
    sums = dict.fromkeys(n for n in reversed(nodes) if isinstance(n, Apply) and n.head in "+-")
    inner = [node for node in sums if free_variables(node) <= set(probe.axes)][:MOST_PARTS]
    parts: list[Expr] = [*inner, *map(difference, probe.claim.links)]
    for base in bases(probe):
        found = (zero for part in parts for zero in _zeros(probe, part, base))
        zeros = list(dict.fromkeys((zero.name, zero.near) for zero in found))
        for name, value in zeros:
            probe.visit(base | {name: value})
        together = base
        for name, value in probe.rng.choices(zeros, k=3 * len(zeros) * (len(probe.axes) > 1)):
            together = together | {name: value}
            probe.visit(together)
        for name, value in zeros:
            around(probe, base | {name: value}, [name])


def _zeros(probe: Probe, expr: Expr, base: RationalPoint) -> list[Zero]:
    """Values of one variable that make an expression vanish, the others being at the base."""
    zeros, used = [], free_variables(expr)
    with ctx.workprec(PRECISION):
        for name in (name for name in probe.axes if name in used and not probe.budget.exhausted):
            probe.budget.spent += SOLVING_COST
            for solution in _exact_zeros(probe, expr, name, base):
                with suppress(NoValue):
                    value = _value(probe, solution)
                    exact = value if isinstance(value, fmpq) else solution
                    zeros += [
                        Zero(name, exact, x) for x in probe.axes[name].members([centre(value)])
                    ]
    return zeros


def _exact_zeros(probe: Probe, expr: Expr, name: str, base: RationalPoint) -> list[Coordinate]:
    try:
        top, _ = rational_function(expr, {name}, base, probe.budget)
    except NoValue:
        return [closed(solution, base) for solution in solutions(expr, name, probe.claim.domains)]
    roots = real_roots(top)[::-1] if top.degree() > 0 else []
    return [with_radicals(root) if isinstance(root, Root) else root for root in roots]


def _value(probe: Probe, coordinate: Coordinate) -> Value:
    if isinstance(coordinate, Root):
        return coordinate.ball()
    if isinstance(coordinate, fmpq):
        return coordinate
    return compile_expression(coordinate, probe.budget)({})
