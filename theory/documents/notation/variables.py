"""The trees of a document's terms, and the sorts of the variables in them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from lemmacheck.theory.documents.notation.families import PARAMETERS, Family, family_of, general
from lemmacheck.theory.documents.notation.knowledge import Knowledge
from lemmacheck.theory.documents.notation.naming import with_integers
from lemmacheck.theory.documents.notation.passages import Place
from lemmacheck.theory.documents.notation.readings import Notes, Unread
from lemmacheck.theory.documents.notation.usage import COUNTERS
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.elaboration import Elaborator, Mismatch, Rank, Value
from lemmacheck.theory.language.latex.items import MAX_STEPS, too_intricate
from lemmacheck.theory.language.latex.terms import ZERO, Term, spelt, subterms
from lemmacheck.theory.language.shapes import Shape, shape_of
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Apply, Domain, Expr, Variable, free_variables

SORTS: dict[Rank, Sort] = {
    "scalar": Domain(),
    "vector": sorts.Vector(),
    "row": sorts.Vector(),
    "matrix": sorts.Matrix(),
}
_DEPTH: dict[Rank, int] = {"scalar": 0, "vector": 1, "row": 1, "matrix": 2}
_SIZES = ("d", "n", "m", "p", "k", "N", "K", "D", "r", "T", "C", "L")
_KEPT = ("symbol", "call", "grad", "norm", "dot", "E", "sum", "terms", "^")


class Variables(Elaborator):
    """Gives symbols and opaque terms their names and sorts, for one reading.

    `other` has the ranks that some families take in this reading alone.
    """

    def __init__(
        self, known: Knowledge, place: Place, other: Mapping[Family, Rank], unique: Hashable
    ) -> None:
        self.known, self.place, self._other, self._unique = known, place, other, unique
        self.notes = Notes()
        self.bound: dict[Term, tuple[Variable, Sort]] = {}
        self._occurrences = 0  # of what is read otherwise each time
        self._steps = 0
        self._identity: Term | None = None

    def value(self, term: Term) -> Value:
        """A proof repeats its terms, so what comes of each is kept for the whole document."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise too_intricate()
        if self._other or term.head not in _KEPT:
            return super().value(term)
        key = (
            term,
            self.place if self.bound or term.head != "symbol" else self.known.scope(self.place),
            *self.bound.items(),
        )
        if key not in self.known.values:
            outer, self.notes, count = self.notes, Notes(), self._occurrences
            try:
                found = super().value(term), self.notes
            finally:
                outer.add(self.notes)
                self.notes = outer
            if count == self._occurrences:
                self.known.values[key] = found
            return found[0]
        value, notes = self.known.values[key]
        self.notes.add(notes)
        return value

    def shape(self, tree: Expr) -> Shape:
        inside = {variable.name: sort for variable, sort in self.bound.values()}
        return shape_of(tree, self.notes.sorts | inside if inside else self.notes.sorts)

    def rank(self, family: Family) -> Rank:
        stated = self.known.stated.get(self.place.block, {})
        return (
            self._other.get(family)
            or stated.get(family)
            or self.known.ranks.of(family, self.place.section)
        )

    def variable(
        self,
        family: Family,
        sort: Sort,
        *,
        variant: Hashable = "",
        usual: bool = True,
        shown: str = "",
    ) -> Variable:
        """A free variable. One that is `shown` is opaque, and that is what it stands for."""
        name = self.known.names.name(family, sort, usual=usual, variant=variant)
        self.notes.sorts.setdefault(name, sort)
        if shown:
            self.notes.opaque[name] = shown
        if family not in self.known.ranks.declared:
            self.notes.guessed.add(name)
        return Variable(name)

    def mapped(
        self,
        family: Family,
        args: Sequence[Expr],
        to: Sort,
        *,
        variant: Hashable = "",
        usual: bool = True,
        shown: str = "",
    ) -> Expr:
        """The value of an opaque function, or with no arguments an opaque variable."""
        sort = sorts.Map(to) if args else to
        name = self.variable(family, sort, variant=variant, usual=usual, shown=shown or family.text)
        return Apply("call", (name, *args)) if args else name

    def _sort(self, family: Family, rank: Rank) -> Sort:
        is_random = family in self.known.dependence.random
        return sorts.Random(SORTS[rank]) if is_random else SORTS[rank]

    def argument(self, term: Term) -> Expr:
        """A term that is only an argument, so that it need not make sense."""
        try:
            value = self.value(term)
        except Mismatch:
            return self.whole(term, "scalar").tree
        if term.text == "oo" or any(
            part.head in ("O", "constant") and part.text not in ("e", "pi")
            for part in subterms(term)
        ):
            return self.whole(term, "scalar").tree
        return (
            self.operation("transposed", [Value(value.tree)], "vector", "").tree
            if value.rank == "row"
            else value.tree
        )

    def whole(self, term: Term, rank: Rank) -> Value:
        """A term as an opaque function of the symbols in it."""
        called = {part.args[0] for part in subterms(term) if part.head == "call"}
        symbols = [
            p for p in subterms(term) if p.head == "symbol" and (p not in called or p in self.bound)
        ]
        args = [self.named(symbol).tree for symbol in dict.fromkeys(symbols)]
        random = self.known.dependence.random
        is_random = any(
            self.known.settled(p) in random for p in subterms(term) if p.head in ("call", "opaque")
        )
        to = sorts.Random(SORTS[rank]) if is_random else SORTS[rank]
        return Value(self.mapped(Family("opaque", spelt(term)), args, to), rank)

    def unknown(self, term: Term, cause: str) -> Value:
        if term.head == "opaque":
            family = family_of(term)
            rank = self.rank(family)
            values = [self.named(symbol) for symbol in term.args]
            is_derivative = term.text.startswith(("/{d ", "/{partial ")) and term.text[-1] == "}"
            if is_derivative and rank == "scalar" and values and values[-1].rank != "scalar":
                raise Mismatch(f"a derivative by a {values[-1].rank} has no known shape")
            args = [value.tree for value in values]
            return Value(self.mapped(family, args, self._sort(family, rank)), rank)
        if term.head != "apply":
            return self.whole(term, "scalar")
        if term.text in ("odot", "oslash", "dagger", "star", "bar", "hat", "tilde"):
            values = [self.value(part) for part in term.args]
            rank = max((value.rank for value in values), key=_DEPTH.__getitem__)
            return self.operation(term.text, values, rank, "")
        rank = (
            "matrix"
            if term.text == "otimes" and family_of(term) in self.known.ranks.by_default
            else self.rank(family_of(term))
        )
        args = [self.argument(part) for part in term.args]
        return Value(self.mapped(Family("apply", term.text, term.form), args, SORTS[rank]), rank)

    def operation(self, name: str, args: Sequence[Value], rank: Rank, cause: str) -> Value:
        self.notes.is_odd |= bool(cause) and any(value.rank != "scalar" for value in args)
        family = Family(
            "apply", name if name.isalpha() and not cause.startswith(name) else f"{name}_of"
        )
        rows = tuple(value.rank == "row" for value in args)
        tree = self.mapped(family, [value.tree for value in args], SORTS[rank], variant=rows)
        return Value(tree, rank)

    def _symbol(self, term: Term) -> Value:
        if term in self.bound:
            variable, sort = self.bound[term]
            return Value(variable, ("scalar", "vector", "matrix")[len(sorts.dimensions(sort))])
        known = self.known
        own, family = family_of(term), known.settled(term)
        if family in known.unreal.get(self.place.section, ()):
            raise Unread("its variables are complex numbers, or belong to another field")
        rank = self._other.get(own) or self.rank(family)
        indices = term.args if not family.form.startswith("=") else ()
        usual = rank == known.ranks.table.get(family, "scalar")
        if identity := self._identity_matrix(term, rank):
            return identity
        sort = self._sort(family, rank)
        if whole := self._container(term, rank):
            sort = self._sort(general(term), rank)
            args = [self.named(whole).tree, *map(self.argument, term.args)]
            entry = Family("apply", f"{known.names.shortened(term.text)}_entry", term.form)
            return Value(self.mapped(entry, args, sort, variant=term.text), rank)
        hidden = self._hidden(family)
        counted = None if hidden else self._counted(indices, surely=family in known.sequences)
        if counted is None:
            args = [*map(self.argument, indices), *hidden]
            variant = "hidden" * bool(hidden)
            tree = self.mapped(family, args, sort, variant=variant, usual=usual, shown=spelt(term))
            return Value(tree, rank)
        return Value(self._indexed(family, sort, counted, usual=usual), rank)

    def _indexed(
        self, family: Family, sort: Sort, indices: list[Expr], *, usual: bool, shown: str = ""
    ) -> Expr:
        for _ in indices:
            sort = sorts.Sequence(sort)
        variant: Hashable = ""
        if self._changes(family):
            self._occurrences += 1
            variant, shown = (self._unique, self._occurrences), "a constant that may change"
        tree: Expr = self.variable(family, sort, usual=usual, variant=variant, shown=shown)
        for index in indices:
            tree = Apply("index", (tree, index))
        return tree

    def _changes(self, family: Family) -> bool:
        letter = family.text.replace("_prime", "")
        is_letter = family.kind == "symbol" and not family.form
        return (
            is_letter
            and letter in self.known.conventions.changing
            and self.rank(family) == "scalar"
        )

    def _hidden(self, family: Family) -> list[Expr]:
        """The bound letters by which the text defines a family."""
        letters = self.known.dependence.hidden(family, self.place) if self.bound else ()
        symbols = [Term("symbol", text=letter) for letter in letters]
        return [self.bound[symbol][0] for symbol in symbols if symbol in self.bound]

    def _identity_matrix(self, term: Term, rank: Rank) -> Value | None:
        """Identities of two sizes in one formula cannot both be that of our one dimension."""
        letter, *marks = term.text.split("_")
        sizes = [part for index in term.args for part in subterms(index) if part.head == "symbol"]
        if letter not in ("I", "Id") or rank != "matrix" or {"hat", "bar", "tilde"} & set(marks):
            return None
        if "information" in self.known.conventions.special and not term.args:
            return None
        if any(size.text.split("_")[0] not in _SIZES or size in self.bound for size in sizes):
            return None
        if term.args or set(marks) - {"bf"}:
            self._occurrences += 1
            self._identity = self._identity or term
            if self._identity != term:
                return None
        return Value(Apply("eye", ()), "matrix")

    def _container(self, term: Term, rank: Rank) -> Term | None:
        """The vector or matrix of which `x_i` or `x_S` is a part."""
        whole = Term("symbol", text=term.text)
        if not term.args or "^" in term.form or term.args == (ZERO,):
            return None
        if whole in self.bound:
            size = len(sorts.dimensions(self.bound[whole][1]))
            numbered = family_of(term).form.startswith("=")
            return (
                whole
                if size > _DEPTH[rank] or not (size or numbered or self._is_counter(whole))
                else None
            )
        family = family_of(whole)
        depth = _DEPTH[self.rank(family)] - _DEPTH[rank]
        is_part = 0 < depth <= len(term.args) and self.known.counts[family] > 0
        return whole if is_part and general(term) in self.known.coordinates else None

    def _is_counter(self, term: Term) -> bool:
        if term in self.bound:
            return self.bound[term][1] == Domain(True)
        family, usage, section = self.known.settled(term), self.known.usage, self.place.section
        is_kin = family.letter in COUNTERS and not {"bf", "cal", "bb"} & set(family.marks)
        letter = family.letter if is_kin and not usage.is_integer(term.text, section) else term.text
        if not usage.is_integer(letter, section) or not all(map(self._is_whole, term.args)):
            return False
        ranks = {self.rank(family), self.known.ranks.table.get(family, "scalar")}
        return family not in self.known.dependence.random and ranks == {"scalar"}

    def _counted(self, indices: Sequence[Term], *, surely: bool = False) -> list[Expr] | None:
        """The trees of indices, if they are all integers. Those of a sequence `surely` are."""
        if not all(self._is_whole(index) or (surely and self._is_time(index)) for index in indices):
            return None
        trees = [self.scalar(index) for index in indices]
        return trees if all(self.make_whole(tree) for tree in trees) else None

    def _is_time(self, term: Term) -> bool:
        r"""Whether a term such as `\tau_k - 1` may be an integer that is not random."""
        if term.head == "terms":
            return all(self._is_whole(part) or self._is_time(part) for part in term.args)
        if term.head != "symbol" or not term.args or term in self.bound:
            return False
        family = self.known.settled(term)
        if family.letter in PARAMETERS - {"tau"} or self.rank(family) != "scalar":
            return False
        return family not in self.known.dependence.random and all(map(self._is_whole, term.args))

    def _is_whole(self, term: Term) -> bool:
        if term.head == "symbol":
            return self._is_counter(term)
        if term.head == "number":
            return "." not in term.text
        return (
            term.head in ("terms", "factors", "neg")
            and "/" not in term.form
            and all(map(self._is_whole, term.args))
        )

    def make_whole(self, tree: Expr) -> bool:
        """Take the scalars of a sum or a product to be integers, and say whether it then is one."""
        if isinstance(tree, Apply) and tree.head in ("+", "-", "*", "neg"):
            return all(self.make_whole(part) for part in tree.args)
        core = tree
        while isinstance(core, Apply) and core.head in ("index", "call"):
            core = core.args[0]
        is_bound = any(core == variable for variable, _ in self.bound.values())
        if isinstance(core, Variable) and not is_bound and not self.shape(tree).random:
            self.notes.sorts[core.name] = with_integers(self.notes.sorts[core.name], True)
        shape = self.shape(tree)
        return shape.integer and not shape.random

    def is_count(self, exponent: Expr) -> bool:
        if isinstance(exponent, Apply) and exponent.head == "neg":
            return False
        letters = [Term("symbol", text=name) for name in free_variables(exponent)]
        return all(map(self._is_counter, letters)) and self.make_whole(exponent)
