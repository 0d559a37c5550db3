"""What comes of reading a formula of a document."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.sorts import Sort, innermost
from lemmacheck.theory.language.tree import OPERATORS, Apply, Domain, Expr, Relation, walk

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
    strained: bool = False  # it moves a power inside, so it can keep off an alarm, but no more
    laws: tuple[Relation, ...] = ()  # what its notation says, such as that a `P_X` adds up to 1

    @property
    def relation(self) -> Relation:
        return self.relations[0]


def with_powers_apart(readings: list[Reading]) -> list[Reading]:
    """Drop the readings in which `E(X)^2` is the `E(X^2)` that the formula also has.

    Any other that moves a power inside is `strained`: it would make a law of a common slip.
    """
    counts = [Counter(_powers_inside(reading)) for reading in readings]
    fewest = reduce(and_, counts)
    kept = (
        replace(reading, strained=count.total() > counts[0].total())
        for reading, count in zip(readings, counts, strict=True)
        if all(count[term] == times for term, times in fewest.items())
    )
    return list(kept) or readings


def _powers_inside(reading: Reading) -> Iterator[Expr]:
    for part in (part for relation in reading.relations for part in walk(relation)):
        if isinstance(part, Apply) and part.head not in OPERATORS:
            yield from (part for a in part.args[:1] if isinstance(a, Apply) and a.head == "^")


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
