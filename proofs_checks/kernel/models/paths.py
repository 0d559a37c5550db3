"""A path against `f <~ g`: a formula in s for each variable, and the scalar claim that it makes.

If f > s*abs(g) at an admissible point that is s far out, for every s >= 1, then no constant C will
do: the point at any s >= C breaks it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.witness import bounds
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.sorts import Fixed, Sort, Tending
from lemmacheck.theory.language.statement import Statement, asymptotic_sides, is_scalar
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Claim,
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
    infinity_sign,
    substitute,
    walk,
)

STEP = "s"
STEPS = Domain(integer=True, low=Fraction(1), low_open=False)
_S, _ZERO, _ONE = Variable(STEP), Number(Fraction(0)), Number(Fraction(1))


def read_path(statement: Statement, witness: Any) -> dict[str, Expr]:
    require(
        isinstance(witness, Mapping) and set(witness) == set(statement.sorts),
        "a path gives one formula for each variable, and no other",
    )
    require(all(isinstance(text, str) for text in witness.values()), "a formula is a string")
    try:
        return {name: parse_expression(text, [STEP]) for name, text in witness.items()}
    except InputError as error:
        raise Rejected(f"the path cannot be read: {error}") from None


def _domain(sort: Sort) -> Domain:
    domain = sort.of if isinstance(sort, Fixed | Tending) else sort
    if not isinstance(domain, Domain):
        raise Rejected("a path is for scalar variables only")
    return domain


def _require_formulas(statement: Statement, path: Mapping[str, Expr]) -> None:
    for name, sort in statement.sorts.items():
        x, domain = path[name], _domain(sort)
        allowed = set() if isinstance(sort, Fixed) else {STEP}
        require(is_scalar(x), f"the formula for {name} is not about scalars")
        require(free_variables(x) <= allowed, f"the formula for {name} has a variable too many")
        if domain.integer:
            require(_is_integer(x), f"the formula for {name} is not plainly an integer")


def _conditions(statement: Statement, path: Mapping[str, Expr]) -> list[Relation]:
    """That the point at s is admissible, and s far out."""
    conditions: list[Relation] = []
    for name, sort in statement.sorts.items():
        x = path[name]
        conditions += bounds(x, _domain(sort)) or [Relation("==", x, x)]  # it is defined, at least
        if isinstance(sort, Tending) and sort.limit is None:
            conditions.append(Relation(">=", x, _S))
        elif isinstance(sort, Tending) and sort.limit is not None:
            gap = Apply("abs", (Apply("-", (x, Number(sort.limit))) if sort.limit else x,))
            conditions += [Relation("<", _ZERO, gap), Relation("<=", gap, Apply("/", (_ONE, _S)))]
    for assumption in statement.assumptions:
        if not (isinstance(assumption, Relation) and is_scalar(assumption)):
            raise Rejected("a path is for scalar assumptions only")
        conditions.append(substitute(assumption, path))
    return conditions


def path_claim(statement: Statement, path: Mapping[str, Expr]) -> Claim:
    """The claim in s whose proof makes the path a witness.

    A count of terms that grows exponentially stays a variable, for induction to work on. The claim
    is then about every integer from the path's value onward, which covers that value.
    """
    sides = asymptotic_sides(statement.links[0]) if len(statement.links) == 1 else None
    if sides is None or not all(map(is_scalar, sides)):
        raise Rejected("a path is for one link with <~ or O, about scalars only")
    _require_formulas(statement, path)
    counted = {name for side in sides for count in counts(side) for name in free_variables(count)}
    kept = [name for name in path if name in counted and name != STEP and _is_steep(path[name])]
    onward = tuple(Relation(">=", Variable(name), path[name]) for name in kept)
    point = {**path, **{name: Variable(name) for name in kept}}
    f, g = (substitute(side, point) for side in sides)
    growth = Relation(">", f, Apply("*", (_S, Apply("abs", (g,)))))
    # With no upper end, some value is onward at every s, so no condition holds vacuously.
    domains = {
        name: replace(_domain(statement.sorts[name]), high=None, high_open=True) for name in kept
    }
    domains[STEP] = STEPS
    return Claim((*_conditions(statement, path), growth), domains, onward)


def counts(node: Expr | Relation) -> Iterator[Expr]:
    """The finite upper limits of sums and products, and the arguments of factorials."""
    for part in walk(node):
        if isinstance(part, Binder) and part.head != "integral" and not infinity_sign(part.high):
            yield part.high
        elif isinstance(part, Apply) and part.head == "factorial":
            yield part.args[0]


def _is_steep(x: Expr) -> bool:
    """Whether a formula has s in an exponent, and plainly has an integer value at every s."""
    calls = [part for part in walk(x) if not isinstance(part, Number | Variable)]
    if not all(isinstance(call, Apply) and call.head in ("+", "*", "^") for call in calls):
        return False
    powers = (call for call in calls if isinstance(call, Apply) and call.head == "^")
    return _is_integer(x) and any(free_variables(power.args[1]) for power in powers)


def _is_integer(x: Expr) -> bool:
    try:
        return shape_of(x, {STEP: STEPS}).integer
    except InputError:
        return False
