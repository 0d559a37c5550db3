"""A fact of a document, and a link together with the facts that it may use."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from typing import Literal

from lemmacheck.proofs_checks.steps.terms import arguments, offset, root
from lemmacheck.theory.documents.notation import AT_AN_OUTCOME
from lemmacheck.theory.documents.prose.hedges import Hedge
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import (
    Assumption,
    Expr,
    Number,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
)

Kind = Literal["line", "definition", "hypothesis", "assumption", "lemma"]
LOOSE_EQUATIONS = "the text gives its equations another meaning"  # one of a step's doubts
_PROPERTY_WORDS = {
    "convex": "{} is convex",
    "smooth": "{} is {}-smooth",
    "strong": "{} is {}-strongly convex",
    "symmetric": "{} is symmetric",
    "psd": "{} is positive semidefinite",
    "pd": "{} is positive definite",
    "integer": "{} is an integer",
    "real": "{} is any real number",
    "in": "{} is in {}",
    "called": "{} is {}",
    "optimal": "{} is optimal",
    "at_least": "{} is at least {} everywhere",
    "at_most": "{} is at most {} everywhere",
}


@dataclass(frozen=True)
class Property:
    """What narrows a variable's sort, or puts it in a set of which only the TeX is known."""

    name: str
    trait: str
    parameter: Expr | str | None = None

    def __str__(self) -> str:
        value = self.parameter
        shown = value if value is None or isinstance(value, str) else to_plain(value)
        return _PROPERTY_WORDS[self.trait].format(self.name, shown)


Content = Assumption | Property


def names_in(content: Content) -> frozenset[str]:
    if not isinstance(content, Property):
        return frozenset(free_variables(content))
    value = content.parameter
    inside = () if value is None or isinstance(value, str) else free_variables(value)
    return frozenset([content.name, *inside])


def content_text(content: Content, sorts: Mapping[str, Sort]) -> str:
    return str(content) if isinstance(content, Property) else to_plain(content, sorts)


@dataclass(frozen=True, eq=False)
class Fact:
    """For all values of the `general` letters at which the guards hold, it `says` something."""

    says: Content
    kind: Kind
    location: str
    sorts: Mapping[str, Sort] = field(default_factory=dict)
    general: tuple[str, ...] = ()
    emphatic: bool = False  # a definition that the text calls one
    quantified: bool = False  # the text says so, with `for all`
    guards: tuple[Fact, ...] = ()
    soft: bool = False  # of a guard: a range that may be supposed where the text gives no other
    caveats: tuple[str, ...] = ()  # what a link that uses it must list as supposed
    opaque: tuple[str, ...] = ()
    doubt: str = ""  # why its formula has other readings
    setting: bool = False  # of a line of running text: it describes what its section is about
    likely: bool = False  # it holds on an event, so no mean may be taken of it
    sources: tuple[int, ...] = ()  # the numbers of the displayed links that state it
    owner: int | None = None  # the key of the statement that it concludes

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.says)

    @property
    def on_event(self) -> bool:
        """Whether it may fail at some outcomes, and so must not meet a mean."""
        return self.likely or AT_AN_OUTCOME in self.caveats

    @cached_property
    def fixed_names(self) -> frozenset[str]:
        return self.names.difference(self.general)

    @cached_property
    def is_usable(self) -> bool:
        """Whether it can be assumed, which a rate cannot. One with no letters need not be."""
        says = self.says
        if isinstance(says, Property) or getattr(says, "op", "").endswith("~"):
            return False
        return bool(self.names) and not any(has_head(part, "O") for part in walk(says))

    @cached_property
    def is_small(self) -> bool:
        """Whether it is a class, or a bound on particular letters."""
        bound = self.is_bound and not (self.general or self.guards)
        return not self.defined and (bound or isinstance(self.says, Property))

    @cached_property
    def digest(self) -> str:
        """Of all that bears on a proof. Where it stands does not."""
        guards = [guard.digest for guard in self.guards]
        parts = (self.says, self.kind, sorted(self.sorts.items()), self.general, guards)
        return _digest((*parts, self.caveats, self.opaque, self.likely, self.soft))

    @cached_property
    def defined(self) -> tuple[object, ...] | None:
        """What a definition defines. `x[0]` and `x[t + 1]` are two things."""
        if self.kind != "definition" or not isinstance(self.says, Relation):
            return None
        return definiendum(unsquared(self.says.left))

    @cached_property
    def is_bound(self) -> bool:
        """Whether it compares letters and numbers only, as `0 < eta <= 1/L` does."""
        return isinstance(self.says, Relation) and all(
            isinstance(part, Variable | Number) or getattr(part, "head", "") in _PLAIN
            for part in walk(self.says)
        )


_PLAIN = ("+", "-", "*", "/", "^", "neg", "sqrt", "log", "exp", "min", "max", "abs", "")


def unsquared(side: Expr) -> Expr:
    """The name in `s[t]^2`, which is how a variance is defined."""
    squared = has_head(side, "^") and children(side)[1] == Number(Fraction(2))
    return children(side)[0] if squared else side


def definiendum(side: Expr) -> tuple[object, ...] | None:
    """A key for a side that can be defined: a name, whose arguments are letters or numerals.

    `f(x)` and `f(g(x))` are two things.
    """
    name, parts = root(side), [offset(part) for part in arguments(side)]
    if name is None or not all(base is None or root(base) for base, _ in parts):
        return None
    inner = (root(base) if base and has_head(base, "call") else None for base, _ in parts)
    places = zip(parts, inner, strict=True)
    return (name, *(amount if base is None else called for (base, amount), called in places))


@dataclass(frozen=True)
class Goal:
    """One reading of a link."""

    relation: Relation
    sorts: Mapping[str, Sort]
    supposed: tuple[str, ...] = ()
    opaque: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()  # the names whose sort no declaration gives
    laws: tuple[Relation, ...] = ()  # what may be supposed for the way that it is written
    strained: bool = False  # a less natural bracketing, which is not taken for a proof


@dataclass(frozen=True)
class Step:
    """A link to check, with all that has a say in its result."""

    goals: tuple[Goal, ...]  # several where it can be bracketed in several ways
    facts: tuple[Fact, ...]  # in force, and near enough to matter; the latest comes last
    cited: tuple[int, ...] = ()  # the places in `facts` of those that its sentence cites or states
    recent: tuple[int, ...] = ()  # and of the lines just before it, the latest first
    may_define: bool = False  # it is a definition, or a hypothesis, unless it follows
    assumed: bool = False  # of these, a hypothesis, which is no slip even if it fails
    doubts: tuple[str, ...] = ()  # why the facts may not be all that the author has
    unread: tuple[str, ...] = ()  # its names of which an unread formula speaks
    doubted: tuple[str, ...] = ()  # and of which words say something that was not understood
    iterates: tuple[str, ...] = ()  # the sequences that a recurrence defines
    drawn: tuple[str, ...] = ()  # and those of them that start at random
    words: str = ""  # its sentence, and the one that explains it
    hedge: Hedge = ""
    outside: bool = False  # it is said to follow from another work
    unusable: bool = False  # its sentence cites or states something that was not read
    likely: bool = False  # it is claimed on an event only

    @property
    def digest(self) -> str:
        own = [getattr(self, entry.name) for entry in fields(self)[2:]]
        goals = [(g.relation, sorted(g.sorts.items()), g.supposed, g.opaque) for g in self.goals]
        guessed = [(goal.guessed, goal.laws, goal.strained) for goal in self.goals]
        return _digest((goals, guessed, [fact.digest for fact in self.facts], own))


def _digest(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
