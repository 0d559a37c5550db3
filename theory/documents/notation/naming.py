"""Readable names, such that one name has one meaning and one sort in a whole document."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from lemmacheck.theory.documents.notation.families import Family
from lemmacheck.theory.documents.notation.usage import COUNTERS
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.vocabulary import VARIANTS, word_set
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Domain

_TAKEN = word_set("and or in oo e pi forall")
_LONGEST = 24
_STRUCTURE = re.compile(
    r"_bf|\b(?:environment|factors|terms|call|relation|over)\b|(?<=[_^])iS?(?=[_^(])"
)
_ENDINGS = {sorts.Vector: "vec", sorts.Matrix: "mat", Domain: "num"}


class Names:
    """`counts` says how often each family occurs, and `bound` which letters are ever bound.

    `typical` has the letters of a family's usual indices, which tell it from its namesakes.
    """

    def __init__(
        self,
        stems: Collection[str],
        counts: Counter[Family],
        bound: Collection[str],
        typical: Mapping[Family, str],
    ) -> None:
        self._letters = {"_".join(stem.split("_")[:size]) for stem in stems for size in (1, 2)}
        self._plain = {stem.split("_")[0] for stem in stems if "_bf" not in stem}
        self._typical = typical
        self._names: dict[Hashable, str] = {}
        self.families: dict[str, Family] = {}
        self._owners: dict[str, Family] = {}

        def claim(family: Family) -> tuple[bool, bool, int]:
            bare = family.kind == "symbol" and not family.form
            is_called = counts[Family("call", family.text)] > counts[family]
            return bare and family.text in bound, bare and not is_called, counts[family]

        for family in sorted(counts, key=claim, reverse=True):
            if family.kind in ("symbol", "call"):
                self._owners.setdefault(self.shortened(family.text), family)

    def shortened(self, text: str) -> str:
        r"""Without `var` or the mark of bold type, if the document has no twin that lacks it."""
        letter, *marks = text.split("_")
        if marks[:1] == ["bf"] and letter not in self._plain:
            marks = marks[1:]
        if letter in VARIANTS and VARIANTS[letter] not in self._letters:
            letter = VARIANTS[letter]
        return "_".join([letter, *marks])

    def owner(self, name: str) -> Family | None:
        return self._owners.get(name)

    def name(
        self, family: Family, sort: Sort | None, *, usual: bool = True, variant: Hashable = ""
    ) -> str:
        """The name of a family at a sort, or of a bound letter where the sort is None.

        `usual` is false where the letter has another sort in most of the document.
        """
        is_bare = family.kind == "symbol" and not family.form
        if (
            sort is None
            and is_bare
            and self._owners.get(short := self.shortened(family.text), family) == family
        ) and short not in _TAKEN:
            self._owners.setdefault(short, family)
            return short
        identity = (family, sort and with_integers(sort, False), variant)
        if identity not in self._names:
            name = next(
                candidate
                for candidate in self._candidates(family, sort, usual, variant)
                if candidate not in self.families
                and candidate not in _TAKEN
                and self._owners.get(candidate, family) == family
            )
            self._names[identity], self.families[name] = name, family
        return self._names[identity]

    def _candidates(
        self, family: Family, sort: Sort | None, usual: bool, variant: Hashable
    ) -> Iterator[str]:
        if family.kind in ("symbol", "call"):
            stem = self.shortened(family.text)
        else:
            words = "_".join(re.findall("[A-Za-z0-9]+", _STRUCTURE.sub(" ", family.text)))
            stem = words[:_LONGEST].rstrip("_") or "term"
        stem = re.sub(r"\W", "_", stem, flags=re.ASCII)
        stem = stem if stem[0].isalpha() else f"term_{stem}"
        ending = _ENDINGS.get(type(sorts.innermost(sort)), "other") if sort else "bound"
        indices = self._typical.get(family, "")
        if usual:
            yield stem
            is_sequence = isinstance(sort, sorts.Sequence)
            if stem in _TAKEN or (is_sequence and family.form == "_i" and family.kind == "symbol"):
                yield f"{stem}_"
            yield f"{stem}_given" if "|" in family.form + str(variant)[:8] else stem
            yield f"{stem}_{indices}" if indices and set(indices.split("_")) <= COUNTERS else stem
            yield f"{stem}_at" if "i" in family.form and family.kind != "opaque" else stem
            yield f"{stem}_of" if isinstance(sort, sorts.Map | sorts.Function) else stem
            yield f"{stem}_set" if isinstance(sort, sorts.Set) else stem
            yield f"{stem}_{indices}" if indices else stem
        if not usual or sort is None or family.kind in ("apply", "opaque"):
            yield f"{stem}_{ending}"
        yield from (f"{stem}_v{number}" for number in itertools.count(2))


@lru_cache(maxsize=256)
def with_integers(sort: Sort, integer: bool) -> Sort:
    """The same sort, with its scalars whole or not."""
    match sort:
        case Domain():
            return replace(sort, integer=integer)
        case sorts.Random() | sorts.Sequence():
            return type(sort)(with_integers(sort.of, integer))
        case sorts.Map() if not isinstance(sort.to, sorts.Set):
            return sorts.Map(with_integers(sort.to, integer))
    return sort
