"""The numbers in a product: fitting another to a probe's values, and writing it in."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.steps.slips.sites import MULTIPLYING, Edit, Site, replacing
from lemmacheck.theory.language.tree import Apply, Expr, Number, Relation, children, has_head
from lemmacheck.theory.language.writing import UNIT, call, literal, literal_value, times

LARGEST_PART = 1000  # of a fitted factor's numerator and denominator
SMALL_PART = 8  # and of one for an inequality, where many factors would do
PRECISION = 1e-7


def split(term: Expr) -> tuple[Fraction, list[Expr], list[Expr]]:
    """A product's number, and its other factors above the line and below it."""
    if value := literal_value(term):
        return value, [], []
    if not has_head(term, *MULTIPLYING):
        return Fraction(1), [term], []
    (a, above, below), (b, over, under) = map(split, children(term))
    if has_head(term, "*"):
        return a * b, above + over, below + under
    return a / b, above + under, below + over


def rescaled(site: Site, factor: Fraction) -> Edit:
    """A product times a positive number. Only the part of it that holds its numbers is changed."""
    while has_head(site.term, *MULTIPLYING):
        left, right = children(site.term)
        if split(right)[0] != 1 or split(site.term)[0] * factor == 1 or split(left)[0] == 1:
            break
        site = Site(left, site, 0, site.sorts, site.use)
    number, above, below = split(site.term)
    number *= factor
    top, bottom = times(literal(number.numerator), *above), times(number.denominator, *below)
    return replacing("constant", site, top if bottom == UNIT else call("/", top, bottom))


def fitted(probe: ModelProbe, link: Relation, site: Site) -> Iterator[Fraction]:
    """The factors of a term at which the link is tight, if its side is linear in that term."""
    doubled = children(site.with_term(call("*", 2, site.term)))[site.side]
    sides = children(link)
    columns = [probe.values(term) for term in (sides[site.side], doubled, sides[1 - site.side])]
    own, twice, other = columns
    if not (own and twice and other) or len(own) != len(twice):
        return
    other = other if any(other) else [0.0] * len(own)
    roots = [
        1 + (c - a) / (b - a)
        for a, b, c in zip(own, twice, other, strict=False)
        if abs(b - a) > PRECISION * (abs(a) + abs(b) + PRECISION)
    ]
    largest = LARGEST_PART if link.op == "==" else SMALL_PART
    found = Counter(factor for root in roots if (factor := _simple(root, largest)))
    yield from (factor for factor, _ in found.most_common(2))


def _simple(value: float, largest: int) -> Fraction | None:
    if not math.isfinite(value) or not 1 / (largest + 1) < value < largest + 1:
        return None
    near = Fraction(value).limit_denominator(largest)
    close = math.isclose(near, value, rel_tol=PRECISION)
    return near if close and near != 1 and near.numerator <= largest else None


def nearby(number: Number) -> list[Expr]:
    value = number.value
    found = [value * 2, value / 2, value + 1, value - 1]
    whole = value.denominator == 1
    return [Number(x) for x in dict.fromkeys(found) if x > 0 and (x.denominator == 1 or not whole)]


def is_product(term: Expr) -> bool:
    return isinstance(term, Apply) and term.head in MULTIPLYING
