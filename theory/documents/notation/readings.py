"""What comes of reading a formula of a document."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.sorts import Sort, innermost
from lemmacheck.theory.language.tree import Domain, Expr, Relation

# A formula with this supposition may hold on an event only, so it must not meet a mean.
AT_AN_OUTCOME = "what holds almost surely holds at the outcome omega"
_WHOLE = Domain(integer=True)


@dataclass(frozen=True)
class Reading:
    relations: tuple[Relation, ...] = ()
    sorts: Mapping[str, Sort] = field(default_factory=dict)  # of every free variable
    term: Expr | None = None  # where the formula is a lone term
    names: tuple[str, ...] = ()  # the variables that a condition lists or gives a range
    sets: Mapping[str, str] = field(default_factory=dict)  # ranges that no relation states
    supposed: tuple[str, ...] = ()  # where the text is silent
    opaque: Mapping[str, str] = field(default_factory=dict)  # names with no meaning, and their TeX
    guessed: frozenset[str] = frozenset()  # names whose sort no declaration gives
    doubt: str = ""  # why the formula has other readings

    @property
    def relation(self) -> Relation:
        return self.relations[0]


@dataclass
class Notes:
    """What is noted of the variables of a term while it is read."""

    sorts: dict[str, Sort] = field(default_factory=dict)
    opaque: dict[str, str] = field(default_factory=dict)
    guessed: set[str] = field(default_factory=set)
    supposed: dict[str, None] = field(default_factory=dict)
    is_odd: bool = False  # whether a vector or a matrix stands where a number is usual

    def add(self, other: "Notes") -> None:
        merge_sorts(self.sorts, other.sorts)
        self.opaque |= other.opaque
        self.guessed |= other.guessed
        self.supposed |= other.supposed
        self.is_odd |= other.is_odd


def merge_sorts(sorts: dict[str, Sort], more: Mapping[str, Sort]) -> None:
    """Take in more sorts. What is whole in either is whole."""
    for name, sort in more.items():
        if sorts.setdefault(name, sort) is not sort and innermost(sort) == _WHOLE:
            sorts[name] = sort


class Unread(InputError):
    """A formula has no reading. `letters` are those that it mentions."""

    def __init__(self, reason: str, letters: frozenset[str] = frozenset()) -> None:
        super().__init__(reason)
        self.reason, self.letters = reason, letters
