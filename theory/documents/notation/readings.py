"""What comes of reading a formula of a document."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Expr, Relation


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


class Unread(InputError):
    """A formula has no reading. `letters` are those that it mentions."""

    def __init__(self, reason: str, letters: frozenset[str] = frozenset()) -> None:
        super().__init__(reason)
        self.reason, self.letters = reason, letters
