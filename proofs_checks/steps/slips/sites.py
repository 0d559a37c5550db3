"""The places in a link at which it can be edited."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from lemmacheck.proofs_checks.steps.terms import APPLIED, AVERAGES
from lemmacheck.theory.language.shapes import Shape, ShapeError, index_sort, shape_of
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
    children,
    has_head,
    infinity_sign,
    with_children,
)

Kind = Literal[
    "constant", "sign", "exponent", "index", "letter", "direction", "factor", "term", "mean"
]
Use = Literal["value", "exponent", "index", "name"]  # a limit of a sum is an index too
ADDING = ("+", "-", "neg")
MULTIPLYING = ("*", "/")


@dataclass(frozen=True, eq=False)
class Site:
    """A part of a link. `sorts` has the indices that are bound around it too."""

    term: Expr
    parent: Site | Relation
    place: int  # among its parent's children
    sorts: Mapping[str, Sort]
    use: Use = "value"

    @property
    def around(self) -> Expr | None:
        return self.parent.term if isinstance(self.parent, Site) else None

    @property
    def side(self) -> int:
        return self.parent.side if isinstance(self.parent, Site) else self.place

    @cached_property
    def shape(self) -> Shape | None:
        return shape_or_none(self.term, self.sorts)

    @property
    def is_summand(self) -> bool:
        """Whether it is a whole term of a sum, which may have only this one."""
        inner = has_head(self.around, *MULTIPLYING) or (
            has_head(self.around, "^") and self.place == 0
        )
        arithmetic = self.shape is not None and self.shape.sort is None
        return arithmetic and not inner and not has_head(self.term, *ADDING)

    def is_fixed_number(self, term: Expr) -> bool:
        shape = shape_or_none(term, self.sorts)
        return shape is not None and shape.scalar and not shape.random

    def ancestors(self) -> Iterator[Site]:
        if isinstance(self.parent, Site):
            yield self.parent
            yield from self.parent.ancestors()

    def within(self, *heads: str) -> bool:
        return any(has_head(site.term, *heads) for site in self.ancestors())

    def with_term(self, term: Expr) -> Relation:
        """The link, with another term here."""
        parent = self.parent
        node = parent.term if isinstance(parent, Site) else parent
        parts = [*children(node)]
        parts[self.place] = term
        changed = with_children(node, parts)
        return parent.with_term(changed) if isinstance(parent, Site) else changed


@dataclass(frozen=True)
class Edit:
    """`link` is the printed link with `new` for `old`. With no site, its relation has changed."""

    kind: Kind
    link: Relation
    site: Site | None = None
    old: Expr | None = None
    new: Expr | None = None
    verb: Literal["replace", "everywhere", "exponents", "add", "remove"] = "replace"


def replacing(kind: Kind, site: Site, new: Expr) -> Edit:
    return Edit(kind, site.with_term(new), site, site.term, new)


def shape_or_none(term: Expr, sorts: Mapping[str, Sort]) -> Shape | None:
    try:
        return shape_of(term, sorts)
    except (ShapeError, KeyError):
        return None


def sites(link: Relation, sorts: Mapping[str, Sort]) -> list[Site]:
    """The right side comes first: it is the newer one."""
    sides = (Site(link.right, link, 1, sorts), Site(link.left, link, 0, sorts))
    return [site for side in sides for site in _inside(side)]


def _inside(site: Site) -> Iterator[Site]:
    node = site.term
    if infinity_sign(node):
        return
    yield site
    for place, part in enumerate(children(node)):
        sorts = site.sorts
        if isinstance(node, Binder | Over) and place == 0:
            sorts = {**sorts, node.index: index_sort(node, sorts)}
        if use := _use(node, place, site.use):
            yield from _inside(Site(part, site, place, sorts, use))


def _use(node: Any, place: int, outer: Use) -> Use | None:
    """None for a part that is left alone: a range, a condition, the name of a norm."""
    if isinstance(node, Binder) and place:
        return "value" if node.head == "integral" else "index"
    if place and (isinstance(node, Over) or has_head(node, *AVERAGES, "norm", "in")):
        return None
    if not isinstance(node, Apply):
        return outer
    if node.head in APPLIED:
        return "name" if place == 0 else "index" if node.head == "index" else "value"
    if node.head == "^" and place:
        return "exponent" if outer == "value" else outer
    return None if node.head == "eye" else outer
