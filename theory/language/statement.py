"""A statement: a claim whose variables may be vectors, functions, sequences or random."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Assumption, Relation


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
