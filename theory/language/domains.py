"""The reader of domains: `real (0, 1]`, `int [1, oo)`."""

import math
import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.building import check_size
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.plain import parse_interval
from lemmacheck.theory.language.sorts import Sort, innermost
from lemmacheck.theory.language.tree import (
    Apply,
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
    infinity_sign,
)

MAX_END_BITS = 10_000  # a longer rational end is kept as written, in an assumption
_KIND = re.compile(r"\s*(real|integer|int)s?(?![a-z])", re.IGNORECASE)
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def read_domain(
    name: str, text: str, variables: Iterable[str] = ()
) -> tuple[Domain, list[Relation]]:
    """A variable's domain, with an assumption for each end that is not a rational number.

    >>> domain, assumptions = read_domain("x", "real [1/2, pi)")
    >>> domain.low, domain.high, [assumption.op for assumption in assumptions]
    (Fraction(1, 2), None, ['<'])
    """
    kind = _KIND.match(text)
    interval = text[kind.end() :].strip() if kind else ""
    if not kind or interval[:1] not in ("", "(", "["):
        raise InputError(
            f'"{printable(text)}" is not a domain; write real or int, '
            "with or without an interval, as in real (0, 1] or int [1, oo); "
            "or a sort such as vector d, function convex, random real or sequence of real"
        )
    integer = kind[1].lower() != "real"
    if not interval:
        return Domain(integer), []
    opening, low_end, high_end, closing = parse_interval(interval, variables)
    check_size([low_end, high_end])
    low, high = rational_value(low_end), rational_value(high_end)
    low_open, high_open = opening == "(", closing == ")"
    domain = Domain(integer, low, high, low_open or low is None, high_open or high is None)
    if infinity_sign(low_end) > 0 or infinity_sign(high_end) < 0 or _is_empty(domain):
        raise InputError(f"{printable(text)} is empty")
    assumptions = []
    if low is None and not infinity_sign(low_end):
        assumptions.append(Relation(">" if low_open else ">=", Variable(name), low_end))
    if high is None and not infinity_sign(high_end):
        assumptions.append(Relation("<" if high_open else "<=", Variable(name), high_end))
    return domain, assumptions


def narrowed(domains: Mapping[str, Domain], relation: Relation) -> dict[str, Domain]:
    """The one domain that a rational bound such as `x > 0` narrows, unless that would empty it."""
    op, variable, end = relation.op, relation.left, relation.right
    if not isinstance(variable, Variable):
        op, variable, end = op.translate(str.maketrans("<>", "><")), end, variable
    if not isinstance(variable, Variable) or op[0] not in "<>":
        return {}
    value, old = rational_value(end), domains.get(variable.name, Domain())
    if value is None:
        return {}
    new, strict = old, len(op) == 1
    if op[0] == ">" and (old.low is None or (value, strict) > (old.low, old.low_open)):
        new = replace(old, low=value, low_open=strict)
    if op[0] == "<" and (old.high is None or (-value, strict) > (-old.high, old.high_open)):
        new = replace(old, high=value, high_open=strict)
    return {} if _is_empty(new) else {variable.name: new}


def is_implied(bound: Relation, sorts: Mapping[str, Sort]) -> bool:
    """Whether `<=`, `>` or `>=` holds by its numbers, or by the domain of its variable."""
    left, right = rational_value(bound.left), rational_value(bound.right)
    if left is not None and right is not None:
        return {"<=": left <= right, ">": left > right, ">=": left >= right}[bound.op]
    if not isinstance(bound.left, Variable):
        return False
    domain = innermost(sorts[bound.left.name])
    if not isinstance(domain, Domain):
        return False
    return narrowed({bound.left.name: domain}, bound) == {bound.left.name: domain}


def _is_empty(domain: Domain) -> bool:
    if domain.low is None or domain.high is None:
        return False
    if domain.integer:
        first = Fraction(math.floor(domain.low))
        return first not in domain and first + 1 not in domain
    return (domain.low + domain.high) / 2 not in domain


def rational_value(end: Expr) -> Fraction | None:
    """The value of arithmetic on numerals, or None for anything else, or anything huge."""
    if isinstance(end, Number):
        return end.value if _bits(end.value) <= MAX_END_BITS else None
    if not isinstance(end, Apply):
        return None
    values = [value for value in map(rational_value, end.args) if value is not None]
    try:
        value = _combine(end.head, values) if len(values) == len(end.args) else None
    except ZeroDivisionError:
        raise InputError("an end of the interval divides by zero") from None
    return value if value is not None and _bits(value) <= MAX_END_BITS else None


def _combine(head: str, values: list[Fraction]) -> Fraction | None:
    if head == "neg":
        return -values[0]
    if head in _ARITHMETIC:
        return _ARITHMETIC[head](*values)
    if head == "^" and values[1].denominator == 1:
        base, exponent = values[0], int(values[1])
        return base**exponent if _bits(base) * abs(exponent) <= 2 * MAX_END_BITS else None
    return None


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
