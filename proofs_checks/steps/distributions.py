"""What a normal law says: the mean, the covariance and, of a number, the next moments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from lemmacheck.proofs_checks.steps.facts import Content, Property
from lemmacheck.proofs_checks.steps.terms import ZERO, root
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Apply, Expr, Relation, Variable, has_head
from lemmacheck.theory.language.writing import literal

NORMAL = re.compile(r"(?:\\[a-z]+\{N\}|N)\((?P<mean>[^,()]+),(?P<spread>[^,]+)\)")
_MOMENTS = {2: 1, 3: 0, 4: 3, 5: 0, 6: 15, 7: 0, 8: 105}  # of the standard normal law


def normal_moments(
    term: Expr, mean: Expr, spread: Expr, sorts: Mapping[str, Sort]
) -> Iterator[Content]:
    """A law with random parameters is a conditional one, and gives no moments.

    The second parameter of a number's law must show that it is a variance. Raises ShapeError.
    """
    shape, spreads = shape_of(term, sorts), shape_of(spread, sorts)
    if spreads.square and isinstance(spread, Variable):
        yield Property(spread.name, "psd")
    if not (shape.random and root(term)) or spreads.random or shape_of(mean, sorts).random:
        return
    centred = term if mean == ZERO else Apply("-", (term, mean))
    yield Relation("==", Apply("E", (term,)), mean)
    if len(shape.dimensions) == 1 and spreads.square:
        yield Relation("==", Apply("E", (Apply("outer", (centred, centred)),)), spread)
    elif shape.scalar and (spread == literal(1) or has_head(spread, "^")):
        for order, factor in _MOMENTS.items():
            moment = Apply("E", (Apply("^", (centred, literal(order))),))
            value = literal(factor)
            if factor and spread != literal(1):
                value = Apply("*", (value, Apply("^", (spread, literal(order // 2)))))
            yield Relation("==", moment, value)
