"""How the plain syntax spells constants and built-in functions, beside the user's own names."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from lemmacheck.theory.language.sorts import Fixed, Law, Map, Random, Sequence, Set, Tending
from lemmacheck.theory.language.tree import BINDERS, FUNCTIONS, OVERS, PREDICATES, SORTED, Domain

CONSTANTS = {"e": "e", "pi": "pi", "oo": "oo", "inf": "oo", "infinity": "oo"}
_SYNONYMS = {"ln": "log", "arctan": "atan", "ceiling": "ceil", "binom": "binomial"}
_SYNONYMS |= {"arcsin": "asin", "arccos": "acos"}
_OFTEN_VARIABLES = ("gamma", "beta", "asin", "acos", "digamma", "lambertw", "Phi")
# These three are case-sensitive: `p(x)` is no probability.
LONG_FORMS = {"E": "Expect", "P": "Prob", "O": "BigO"}
SCALAR_HEADS = frozenset([*FUNCTIONS, *BINDERS])
SORTED_HEADS = frozenset([*SORTED, *OVERS, *PREDICATES]) - {"index", "call", "slice", "..", "in"}
# So is `Phi`, since `phi` is the density. Any other spelling may be in any case.
_CASED = {**LONG_FORMS, "Phi": "NormCDF"}
_HEADS = {_CASED.get(head, head).lower(): head for head in SCALAR_HEADS | SORTED_HEADS}
SORT_PREFIXES: dict[type, str] = {
    Random: "random",
    Sequence: "sequence of",
    Map: "map to",
    Set: "set of",
    Law: "law of",
    Fixed: "constant",
}
CLASS_WORDS = ("convex", "strongly-convex", "smooth", "differentiable")


@dataclass(frozen=True, slots=True)
class Names:
    """The variables at one place. A call of a `sorted` one is never that of a built-in function."""

    variables: frozenset[str]
    sorted: frozenset[str] = frozenset()

    @classmethod
    def of(cls, variables: Iterable[str]) -> "Names":
        """From names alone, which are scalars, or from sorts by name."""
        sorts = variables if isinstance(variables, Mapping) else {}
        scalar = Domain | Fixed | Tending | str
        others = [name for name, sort in sorts.items() if not isinstance(sort, scalar)]
        return cls(frozenset(variables), frozenset(others))

    def with_scalars(self, names: Collection[str]) -> "Names":
        return Names(self.variables.union(names), self.sorted)

    def binding(self, index: str, *, integer: bool) -> "Names":
        """Inside a binder. A member of a set may be of any sort."""
        others = self.sorted - {index} if integer else self.sorted | {index}
        return Names(self.variables | {index}, others)

    def hides(self, name: str, arguments: int) -> bool:
        """Whether a call that is spelt so is about the variable, not the built-in function."""
        if name in self.sorted:
            return True
        return name in self.variables and (arguments == 1 or name in LONG_FORMS)

    def spelling(self, head: str, arguments: int) -> str:
        """A spelling of a built-in function that no variable hides: `Gamma`, `Expect`."""
        if not self.hides(head, arguments):
            return head
        word = _CASED.get(head, head)
        forms = (word[0].upper() + word[1:], word.upper(), word.lower(), word.title().swapcase())
        return next((form for form in forms if form not in self.variables), word)


def head_named(name: str) -> str | None:
    """The head of the built-in function with this name, in any case."""
    if name in _CASED:
        return name
    return _HEADS.get(_SYNONYMS.get(name.lower(), name.lower()))


def is_reserved(name: str) -> bool:
    """Whether a name is a variable only once it is declared."""
    return name in (*CONSTANTS, "and") or (name in FUNCTIONS and name not in _OFTEN_VARIABLES)
