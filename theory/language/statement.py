"""A statement: a claim whose variables may be vectors, functions, sequences or random."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.sorts import Function, Sort, dimensions, innermost, parameters
from lemmacheck.theory.language.tree import (
    FUNCTIONS,
    OPERATORS,
    RELATIONS,
    Apply,
    Assumption,
    Claim,
    Domain,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import NIL, UNIT


@dataclass(frozen=True)
class Statement:
    """For all values of the variables that meet the assumptions, each link is defined and holds.

    A relation with a random side holds almost surely. `sorts` has every free variable, the named
    dimensions among them; those in `undeclared` were taken to be real.
    """

    links: tuple[Relation, ...]
    sorts: Mapping[str, Sort] = field(default_factory=dict)
    assumptions: tuple[Assumption, ...] = ()
    undeclared: tuple[str, ...] = ()


def as_statement(claim: Claim | Statement) -> Statement:
    if isinstance(claim, Statement):
        return claim
    return Statement(claim.links, claim.domains, claim.assumptions, claim.undeclared)


def as_claim(statement: Claim | Statement) -> Claim | None:
    """The same statement as a `Claim`, if it is about scalars alone."""
    if isinstance(statement, Claim):
        return statement
    domains = {name: sort for name, sort in statement.sorts.items() if isinstance(sort, Domain)}
    parts = (*statement.links, *statement.assumptions)
    if len(domains) < len(statement.sorts) or not all(map(is_scalar, parts)):
        return None
    assumptions = tuple(part for part in statement.assumptions if isinstance(part, Relation))
    return Claim(statement.links, domains, assumptions, statement.undeclared)


def is_scalar(node: Expr | Assumption) -> bool:
    """Whether a node has only the forms that a `Claim` may have, whatever its variables are."""
    if isinstance(node, Forall | Predicate):
        return False
    if isinstance(node, Relation) and node.op not in RELATIONS:
        return False
    return not any(
        isinstance(part, Over)
        or (isinstance(part, Apply) and part.head not in OPERATORS and part.head not in FUNCTIONS)
        for part in walk(node)
    )


def asymptotic_sides(link: Relation) -> tuple[Expr, Expr] | None:
    """The `f` and `g` of a link that says `f <~ g`, in that form or with `O(g)`."""
    if link.op == "<~":
        return link.left, link.right
    sign, rest, last = "+", None, link.right
    if isinstance(last, Apply) and last.head in ("+", "-"):
        sign, rest, last = last.head, *last.args
    elif isinstance(last, Apply) and last.head == "neg":
        sign, last = "-", last.args[0]
    if not (isinstance(last, Apply) and last.head == "O" and len(last.args) == 1):
        return None
    excess = link.left if rest is None else Apply("-", (link.left, rest))
    match link.op, sign:
        case "==", _:
            return Apply("abs", (excess,)), last.args[0]
        case "<=", "+":
            return excess, last.args[0]
        case ">=", "-":
            lack = Apply("neg", (link.left,)) if rest is None else Apply("-", (rest, link.left))
            return lack, last.args[0]
    raise InputError("O stands only in f <= h + O(g), f >= h - O(g) and f == h + O(g)")


def dimension_names(statement: Statement) -> list[str]:
    """The variables that are a dimension, in a sort or in `eye`."""
    sizes = [size for sort in statement.sorts.values() for size in dimensions(sort)]
    for part in (*statement.links, *statement.assumptions):
        for term in walk(part):
            if isinstance(term, Apply) and term.head == "eye":
                sizes += [size.name for size in term.args if isinstance(size, Variable)]
    return list(dict.fromkeys(size for size in sizes if size and isinstance(size, str)))


def adjustable(claim: Claim | Statement) -> set[str]:
    """The variables of which a sharpest value can be sought: scalars that are no dimension."""
    statement = as_statement(claim)
    if any(map(asymptotic_sides, statement.links)):
        return set()
    parts, sorts = (*statement.links, *statement.assumptions), statement.sorts
    used = set().union(*map(free_variables, parts), *map(parameters, sorts.values()))
    scalars = {name for name in used if isinstance(sorts.get(name), Domain)}
    return scalars - set(dimension_names(statement))


def sort_conditions(statement: Statement) -> Iterator[Relation]:
    """What the sorts take for granted: `d >= 1` of a dimension, `L > 0` and `0 <= mu <= L`."""
    for name in dimension_names(statement):
        yield Relation(">=", Variable(name), UNIT)
    for sort in map(innermost, statement.sorts.values()):
        if isinstance(sort, Function):
            if sort.smooth is not None:
                yield Relation(">", sort.smooth, NIL)
            if sort.strong is not None:
                yield Relation(">=", sort.strong, NIL)
            if sort.strong is not None and sort.smooth is not None:
                yield Relation("<=", sort.strong, sort.smooth)
