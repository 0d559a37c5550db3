"""The checker of witnesses: evaluate the claim's own tree at an exact point. It never searches."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from flint import arb, fmpq

from lemmacheck.numerics.balls.display import side_texts
from lemmacheck.numerics.balls.evaluate import MAX_OPERATIONS, MAX_PRECISION, at_rising_precision
from lemmacheck.numerics.balls.points import Coordinate, ExactPoint
from lemmacheck.numerics.balls.roots import Root, rational_function, real_roots
from lemmacheck.numerics.balls.values import (
    SIGNS,
    Budget,
    NoValue,
    Undecided,
    Undefined,
    integer,
    known_sign,
)
from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.exact_signs import exact_sign
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational, to_fmpq
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import (
    Claim,
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
)

_ROOT = re.compile(r"\s*root\(([^,]*),([^,]*),([^,]*)\)\s*")


@dataclass(frozen=True)
class Evidence:
    """What a point shows: the values and, in a chain, the link; or the part that has no value."""

    verdict: Literal["refuted", "undefined"]
    values: dict[str, str] | None = None
    link: str | None = None
    part: str | None = None
    trusts: list[str] | None = None  # of a path: what its certificate takes on trust


def check_witness(claim: Claim, witness: Mapping[str, str], verdict: str) -> Evidence:
    """Raise Rejected unless the witness shows this verdict."""
    evidence = examine(claim, read_witness(claim, witness), Budget(MAX_OPERATIONS))
    require(evidence.verdict == verdict, f"the claim is {evidence.verdict} at the witness")
    return evidence


def examine(
    claim: Claim,
    coordinates: Mapping[str, Coordinate],
    budget: Budget,
    max_precision: int = MAX_PRECISION,
) -> Evidence:
    """How a claim fails at a point. Raises Rejected unless it certainly does."""
    point = ExactPoint(coordinates, exact_sign, budget, max_precision)
    _require_admissible(claim, point)
    decided = True
    for side in (side for link in claim.links for side in (link.left, link.right)):
        try:
            point.value(side)
        except Undefined as failure:
            return Evidence("undefined", part=to_plain(failure.part or side, claim.domains))
        except Undecided:
            decided = False
    require(decided, "a side could not be evaluated at the witness")
    for link in claim.links:
        if _holds(link, point) is False:
            named = to_plain(link, claim.domains) if len(claim.links) > 1 else None
            return Evidence("refuted", side_texts(point, link.left, link.right), named)
    raise Rejected("the claim is not seen to fail at the witness")


def check_point(claim: Claim, point: Mapping[str, str]) -> None:
    """Raise Rejected unless the point meets the domains and the assumptions."""
    exact = ExactPoint(read_witness(claim, point), exact_sign, Budget(MAX_OPERATIONS))
    _require_admissible(claim, exact)


def is_admissible(claim: Claim, coordinates: Mapping[str, Coordinate], budget: Budget) -> bool:
    """True only for a point that is shown to meet the domains and the assumptions."""
    try:
        _require_admissible(claim, ExactPoint(coordinates, exact_sign, budget))
    except Rejected:
        return False
    return True


def _require_admissible(claim: Claim, point: ExactPoint) -> None:
    for name, domain in claim.domains.items():
        require(_is_inside(Variable(name), domain, point), f"{name} is not in its domain")
    for assumption in claim.assumptions:
        if not _holds(assumption, point):
            raise Rejected(f"the point does not meet {to_plain(assumption, claim.domains)}")


def _holds(relation: Relation, point: ExactPoint) -> bool | None:
    try:
        return point.compare(relation.left, relation.right) in SIGNS[relation.op]
    except NoValue:
        return None


def bounds(x: Expr, domain: Domain) -> list[Relation]:
    """That x lies between the finite ends of a domain."""
    ends = [(domain.low, ">", domain.low_open), (domain.high, "<", domain.high_open)]
    return [
        Relation(op if is_open else op + "=", x, Number(end))
        for end, op, is_open in ends
        if end is not None
    ]


def _is_inside(variable: Variable, domain: Domain, point: ExactPoint) -> bool:
    try:
        value = point.value(variable)
    except NoValue:
        return False
    whole = not domain.integer or integer(value) is not None
    return whole and all(_holds(bound, point) for bound in bounds(variable, domain))


def read_witness(claim: Claim, witness: Mapping[str, str]) -> dict[str, Coordinate]:
    """One exact value for each variable: a rational, a constant, or `root(poly, low, high)`."""
    require(
        isinstance(witness, Mapping) and set(witness) == set(claim.domains),
        "a witness gives one value for each variable, and no other",
    )
    coordinates = {}
    for name, text in witness.items():
        require(isinstance(text, str), f"the value of {name} must be a string")
        try:
            coordinates[name] = _read_coordinate(text)
        except (InputError, NoValue, Rejected) as error:
            cause = "it is too large, or has no value" if isinstance(error, NoValue) else error
            raise Rejected(f"the value of {name} cannot be read: {cause}") from None
    return coordinates


def _read_coordinate(text: str) -> Coordinate:
    with suppress(InputError):
        return to_fmpq(rational(text))
    if found := _ROOT.fullmatch(text):
        return _only_root(
            parse_expression(found[1]), *(to_fmpq(rational(found[i])) for i in (2, 3))
        )
    constant = parse_expression(text)
    require(not free_variables(constant), "it is not a constant")
    return constant


def _only_root(expr: Expr, low: fmpq, high: fmpq) -> fmpq | Root:
    names = free_variables(expr)
    top, bottom = rational_function(expr, names, {}, Budget(MAX_OPERATIONS))
    is_polynomial = len(names) == 1 and top.degree() > 0 and bottom.degree() == 0
    require(is_polynomial, "root needs a polynomial in one variable")

    def is_between(root: fmpq | Root) -> bool:
        value: fmpq | arb = root.ball() if isinstance(root, Root) else root
        return known_sign(value - low) >= 0 >= known_sign(value - high)

    roots = real_roots(top)
    inside = at_rising_precision(lambda: list(filter(is_between, roots)))
    require(len(inside) == 1, f"the polynomial has {len(inside)} roots in the interval")
    return inside[0]
