"""Other claims whose counterexamples are counterexamples to the one at hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations

from flint import fmpq

from lemmacheck.proofs_checks.algebra.equations import solutions
from lemmacheck.proofs_checks.counterexamples.expressions import ONE, ZERO, apply, difference
from lemmacheck.proofs_checks.kernel import bounds
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.tree import (
    Apply,
    Claim,
    Constant,
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
    substitute,
    walk,
)

MOST_BRANCHES = 4
MOST_CONDITIONS = 40
_FAR = fmpq(10) ** 1200  # beyond anything that the search visits
_NEAR = 1 / _FAR


@dataclass(frozen=True)
class Reduction:
    """A claim in fewer variables, and the variables that were solved for, in terms of the rest."""

    claim: Claim
    solved: Mapping[str, Expr]


def reductions(claim: Claim) -> list[Reduction]:
    """The claim with each equality among its assumptions solved for a variable, in each way."""
    branches = [Reduction(claim, {})]
    for _ in claim.assumptions:
        branches = [new for old in branches for new in _eliminate(old) or [old]][:MOST_BRANCHES]
    return [branch for branch in branches if branch.solved]


def _eliminate(old: Reduction) -> list[Reduction]:
    """A variable that an equation defines is the first choice."""
    domains = old.claim.domains
    for equation in (a for a in old.claim.assumptions if a.op == "=="):
        for side, value in permutations((equation.left, equation.right)):
            match side:
                case Variable(name) if not (domains[name].integer or name in free_variables(value)):
                    return [_substituted(old, equation, name, value)]
        names = [name for name in reversed(list(domains)) if name in free_variables(equation)]
        ways = [(name, solutions(difference(equation), name, domains)) for name in names]
        ways = [(name, values) for name, values in ways if values]
        if ways:
            name, values = min(ways, key=lambda way: (domains[way[0]].integer, len(way[1])))
            return [_substituted(old, equation, name, value) for value in values]
    return []


def _substituted(old: Reduction, equation: Relation, name: str, value: Expr) -> Reduction:
    def put(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(Relation(r.op, inside(r.left), inside(r.right)) for r in relations)

    def inside(expr: Expr) -> Expr:
        return substitute(expr, {name: value})

    domains = dict(old.claim.domains)
    kept = [other for other in old.claim.assumptions if other is not equation]
    assumptions = put([*_membership(Variable(name), domains.pop(name)), *kept])
    solved = {other: inside(expr) for other, expr in old.solved.items()} | {name: value}
    return Reduction(Claim(put(old.claim.links), domains, assumptions), solved)


def _membership(x: Expr, domain: Domain) -> Iterator[Relation]:
    yield Relation(">", apply("+", apply("abs", x), ONE), ZERO)  # holds wherever x has a value
    yield from bounds(x, domain)
    if domain.integer:
        yield Relation(">=", apply("floor", x), x)


def definedness(claim: Claim) -> Claim:
    """The claim that each divisor, logarithm and root is in order, less the evident cases."""
    nodes = [node for link in claim.links for node in walk(link) if isinstance(node, Apply)]
    conditions = dict.fromkeys(filter(None, map(_condition, reversed(nodes))))
    doubtful = [
        condition
        for condition in conditions
        if free_variables(condition) <= set(claim.domains) and not _evident(condition, claim)
    ]
    return replace(claim, links=tuple(doubtful[:MOST_CONDITIONS]))


def _condition(node: Apply) -> Relation | None:
    match node.head, node.args:
        case ("/", (_, x)) | ("gamma", (x,)):
            return Relation("!=", x, ZERO)
        case "log", (x,):
            return Relation(">", x, ZERO)
        case "^", (x, Apply("neg", (Number(n),))):
            return Relation("!=" if n.denominator == 1 else ">", x, ZERO)
        case "^", (_, Number(n)) if n.denominator == 1:
            return None
        case ("sqrt", (x,)) | ("^", (x, Number() | Apply("/"))):
            return Relation(">=", x, ZERO)
        case "tan", (x,):
            return Relation("!=", apply("cos", x), ZERO)
    return None


def _evident(condition: Relation, claim: Claim) -> bool:
    if not free_variables(condition):
        return True  # the first point tried settles it
    low, high = _rough_range(condition.left, claim.domains)
    return bool(low > 0 or {">=": low == 0, "!=": high < 0}.get(condition.op))


def _rough_range(node: Expr, domains: Mapping[str, Domain]) -> tuple[fmpq, fmpq]:
    """Interval arithmetic that is only good enough to spare a pointless search."""
    match node:
        case Number(value):
            return to_fmpq(value), to_fmpq(value)
        case Variable(name):
            d = domains[name]
            low = -_FAR if d.low is None else to_fmpq(d.low) + _NEAR * d.low_open
            return low, _FAR if d.high is None else to_fmpq(d.high) - _NEAR * d.high_open
        case Apply("exp" | "cosh"):
            return _NEAR, _FAR
        case Apply("sqrt" | "abs" | "^" | "factorial", (x, *rest)):
            is_even = any(isinstance(n, Number) and n.value % 2 == 0 for n in rest)
            if _rough_range(x, domains)[0] > 0:
                return _NEAR, _FAR
            if is_even or node.head in ("sqrt", "abs"):
                return fmpq(0), _FAR
        case Apply("+" | "-" | "*" | "/", args):
            (a, b), (c, d) = (_rough_range(arg, domains) for arg in args)
            if node.head in "+-":
                return (a + c, b + d) if node.head == "+" else (a - d, b - c)
            if a >= 0 and c >= 0:
                return fmpq(0) if a == 0 or c == 0 else _NEAR, _FAR
        case Constant():
            return fmpq(2), fmpq(4)  # e or pi
    return -_FAR, _FAR
