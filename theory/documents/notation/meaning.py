"""The trees of sums, extrema, expectations and events in a document."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from lemmacheck.theory.documents.notation.entropies import is_listing
from lemmacheck.theory.documents.notation.families import Family, family_of
from lemmacheck.theory.documents.notation.norms import Norms
from lemmacheck.theory.documents.notation.usage import COUNTERS
from lemmacheck.theory.documents.notation.variables import SORTS
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.elaboration import Value
from lemmacheck.theory.language.latex.terms import EVENTS, ONE, Term, spelt, subterms
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.statement import is_scalar
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Domain,
    Expr,
    Number,
    Over,
    Variable,
    free_variables,
    infinity_sign,
)
from lemmacheck.theory.language.writing import UNIT

_INFORMATION = sorts.Random(sorts.Opaque())


class Meaning(Norms):
    """The elaborator of a document's formulas."""

    @contextmanager
    def _binding(self, symbol: Term, sort: Sort) -> Iterator[str]:
        family = family_of(symbol)
        if symbol.args:
            family = Family(
                "symbol",
                "_".join(part.text for part in subterms(symbol) if part.text),
                spelt(symbol),
            )
        name = self.known.names.name(family, None)
        outside, self.bound = self.bound, {**self.bound, symbol: (Variable(name), sort)}
        try:
            yield name
        finally:
            self.bound = outside

    def binder(self, term: Term) -> Value:
        head = term.head.split()[0]
        body, symbol, among = term.args
        like = symbol._replace(text=among.text)
        usual = (
            self.known.extents.up_to(symbol, among, self.place)
            if among.args
            else self.known.extents.usual(like, body, self.place)
        )
        if usual and (usual.head == "range" or head == "sum"):
            self.notes.supposed[f"{symbol.text} has the range that it has elsewhere"] = None
            term = term._replace(args=(body, symbol, usual))
        value = (
            self._over_members(head, term)
            if term.args[2].head == "members"
            else self._between(head, term)
        )
        if value is None or (value.rank != "scalar" and head not in ("sum", "integral")):
            return self.whole(term, value.rank if value else "scalar")
        return value

    def _between(self, head: str, term: Term) -> Value | None:
        body, symbol, among = term.args
        if among.text:
            self.notes.supposed[among.text] = None
        low, high = ends = [self.scalar(end) for end in among.args]
        finite = [
            (end, tree)
            for end, tree in zip(among.args, ends, strict=True)
            if not infinity_sign(tree)
        ]
        is_random = any(self.shape(tree).random for _, tree in finite)
        counts = head != "integral"
        whole = counts and not is_random and all(self._as_limit(*end) for end in finite)
        sort = Domain(counts)
        with self._binding(symbol, sort) as index:
            inside = self.value(body)
            plain = all(
                isinstance(self.notes.sorts.get(name, sort), Domain)
                for name in free_variables(inside.tree) - {index}
            )
        plain = plain and is_scalar(inside.tree) and not is_random and not self._binds_shaped()
        if head in ("sum", "prod", "integral") and (
            (whole and len(finite) == 2) or (plain and (whole or not counts))
        ):
            return Value(Binder(head, inside.tree, index, low, high), inside.rank)
        if whole and len(finite) == 2:
            return Value(Over(head, inside.tree, index, Apply("..", (low, high))), inside.rank)
        trees = [tree for _, tree in finite]
        if is_random:
            if head != "sum" or index in set().union(*map(free_variables, trees)):
                return None
            limits = [
                Apply("<=", pair)
                for pair in ((low, Variable(index)), (Variable(index), high))
                if not any(map(infinity_sign, pair))
            ]
            within = Apply("indicator", (reduce(lambda a, b: Apply("and", (a, b)), limits),))
            inside, trees = Value(Apply("*", (within, inside.tree)), inside.rank), []
        if not counts and len(finite) == 2:
            self.notes.supposed["the limits of an integral are in order"] = None
        sides = (
            ""
            if is_random
            else "_from" * (not infinity_sign(low)) + "_to" * (not infinity_sign(high))
        )
        family = Family("opaque", ("integers" if counts else "reals") + sides)
        return Value(
            Over(head, inside.tree, index, self.mapped(family, trees, sorts.Set(sort))), inside.rank
        )

    def _binds_shaped(self) -> bool:
        return any(not isinstance(sort, Domain) for _, sort in self.bound.values())

    def _as_limit(self, end: Term, tree: Expr) -> bool:
        """A limit is an integer, and so are its terms, but not each factor of `alpha*n`."""
        for part in subterms(end):
            if part.head in ("factors", "/") and not self._is_whole(part):
                return self.shape(tree).integer
        return self.make_whole(tree)

    def _member_sort(self, symbol: Term) -> Sort:
        rank = self.rank(self.known.settled(symbol))
        counts = not symbol.args and self.known.usage.is_integer(symbol.text, self.place.section)
        return Domain(True) if counts and rank == "scalar" else SORTS[rank]

    def _over_members(self, head: str, term: Term) -> Value | None:
        body, symbol, among = term.args
        sort = (
            Domain()
            if head == "integral" and self._member_sort(symbol) == Domain(True)
            else self._member_sort(symbol)
        )
        source = among.args[0] if among.args else None
        if (
            source
            and source.head == "opaque"
            and source.text[:1] in ("[", "(")
            and sort == Domain(True)
        ):
            sort = Domain()
        condition = among.args[1] if len(among.args) > 1 else None
        with self._binding(symbol, sort) as index:
            inside = self.value(body)
            test = self.argument(condition) if condition else None
            by_chance = test is not None and self.shape(test).random
        described = self.argument(source) if source and not self._is_set(source) else None
        if described is not None and not by_chance and self.shape(described).random:
            if index in free_variables(described):
                return None
            family, by_chance = Family("opaque", "is_member"), True
            test = self.mapped(family, [Variable(index), described], Domain())
        if source is None or by_chance:
            name = self.known.names.shortened(among.text or symbol.text)
            members = self.mapped(Family("opaque", f"range_of_{name}"), [], sorts.Set(sort))
        elif described is None:
            args = [self.argument(part) for part in source.args]
            members = self.mapped(family_of(source), args, sorts.Set(sort), shown=spelt(source))
        else:
            members = self.mapped(Family("opaque", "members"), [described], sorts.Set(sort))
        if by_chance and test is not None:
            if head != "sum":
                return None
            within = Apply("indicator", (Apply("==", (test, UNIT)),))
            inside = Value(Apply("*", (within, inside.tree)), inside.rank)
        return Value(Over(head, inside.tree, index, members), inside.rank)

    def value(self, term: Term) -> Value:
        """The size of a set over which the text sums is a sum of ones."""
        if term.head == "abs" and (members := term.args[0]).head in ("symbol", "apply"):
            index = self.known.extents.summed_over.get(family_of(members))
            if index and index not in subterms(members):
                self.notes.supposed["a set whose size is taken is finite"] = None
                term = Term("sum", (ONE, index, Term("members", (members,))))
        return super().value(term)

    def _is_set(self, source: Term) -> bool:
        """Whether a term is never anything but a range, and is not random."""
        if source.head not in ("symbol", "opaque") or source in self.bound:
            return False
        family, dependence = family_of(source), self.known.dependence
        if family not in self.known.extents.only_sets or self._hidden(family):
            return False
        is_fixed = family not in dependence.said_random or family in dependence.said_fixed
        return is_fixed and not any(self.shape(self.argument(part)).random for part in source.args)

    def event(self, term: Term) -> Expr:
        match tree := super().event(term):
            case Apply("==", (Apply("indicator", (Apply("==", sides),)), Number(0))):
                return Apply("!=", sides)
        return tree

    def occurrence(self, term: Term) -> Expr:
        is_plain = term.head == "holds" and not (
            "entropy" in self.known.conventions.special and any(map(is_listing, term.args[0].args))
        )
        inside = self.argument(term.args[0]) if is_plain else self.whole(term, "scalar").tree
        happens = self.mapped(Family("opaque", "occurs"), [inside], sorts.Random(Domain()))
        return Apply("==", (happens, UNIT))

    def expectation(self, term: Term) -> Value:
        body, law, *given = term.args
        if drawn := self._drawn(term):
            return drawn
        inside = Value(self._random_event(body)) if term.head == "P" else self.value(body)
        if term.head == "Var" and inside.rank != "scalar":
            return self.whole(term, "scalar")
        if (
            term.head != "P"
            and not self.shape(inside.tree).random
            and not (law.text or self._is_plain_constant(body))
        ):
            return self.whole(term, inside.rank)
        given = [Term("holds", (part,)) if self._is_event(part) else part for part in given]
        information = self._information(law)
        information += [self._given(part) for part in given if part.head not in EVENTS]
        events = [self._random_event(part) for part in given if part.head in EVENTS]
        if not events:
            return Value(Apply(term.head, (inside.tree, *information)), inside.rank)
        condition = reduce(lambda a, b: Apply("and", (a, b)), events)
        if term.head == "P":
            both = Apply("P", (Apply("and", (inside.tree, condition)), *information))
            return Value(Apply("/", (both, Apply("P", (condition, *information)))))
        if term.head == "E":
            part = Apply("*", (Apply("indicator", (condition,)), inside.tree))
            mean, chance = Apply("E", (part, *information)), Apply("P", (condition, *information))
            return Value(Apply("/", (mean, chance)), inside.rank)
        return self.whole(term, inside.rank)

    def _is_event(self, term: Term) -> bool:
        return term.head == "symbol" and family_of(term) in self.known.events

    def _is_plain_constant(self, body: Term) -> bool:
        """A mean of what we only guessed to be fixed is a sign that we were wrong."""
        fixed = self.known.dependence.said_fixed
        named = [part for part in subterms(body) if part.head in ("symbol", "opaque")]
        return all(self.known.settled(part) in fixed for part in named)

    def _random_event(self, term: Term) -> Expr:
        event = self.event(term)
        if self.shape(Apply("indicator", (event,))).random:
            return event
        return self.occurrence(Term("relation", (term,)))

    def _drawn(self, term: Term) -> Value | None:
        r"""`E_{z \sim D} g(z)`, where z is all that is random, or `E_i f_i(x)`."""
        body, law, *given = term.args
        if term.head != "E" or given or not law.args or law.args[0].head != "symbol":
            return None
        symbol, parts = law.args[0], list(subterms(body))
        if law.form != "~":
            users = [p for p in parts if p.head == "symbol" and symbol in p.args]
            callees = {p.args[0] for p in parts if p.head == "call"}
            picks = (
                len(law.args) == 1 and symbol.text in ("i", "j") and users and set(users) <= callees
            )
            if not picks:
                return None
        sort = self._member_sort(symbol)
        source = [self.argument(law.args[1])] if law.form == "~" else []
        if symbol not in parts or any(self.shape(tree).random for tree in source):
            return None
        with self._binding(symbol, sort) as index:
            inside = self.value(body)
            if law.form == "~" and self.shape(inside.tree).random:
                return None
        under = self.mapped(
            Family("opaque", "law" if source else f"law_of_{index}"), source, sorts.Law(sort)
        )
        return Value(Over("mean", inside.tree, index, under), inside.rank)

    def _information(self, law: Term) -> list[Expr]:
        """What a subscript makes a mean conditional on: `F[k]`, `F_z[k]`, or something opaque."""
        if not law.text or law.text == self.known.only_law:
            return []
        first = law.args[0] if law.args else None
        letters = {p.text for part in law.args for p in subterms(part) if p.head == "symbol"}
        is_step = law.form != "~" and letters <= COUNTERS
        is_step &= "named means" not in self.known.conventions.special
        if first and (len(law.args) == 1 or (law.form == "~" and not law.args[1].args)):
            if (step := self._counted([first]) if is_step else None) is not None:
                return [
                    self._indexed(
                        Family("opaque", "F"),
                        _INFORMATION,
                        step,
                        usual=True,
                        shown="what is known at a step",
                    )
                ]
            is_drawn = first.head == "symbol" and len(first.args) == 1 and law.form != "~"
            if is_drawn and (step := self._counted(first.args)) is not None:
                family = Family("opaque", f"F_{first.text}", first.form)
                return [
                    self._indexed(
                        family, _INFORMATION, step, usual=True, shown=f"all but {law.text}"
                    )
                ]
        symbols = [p for part in law.args for p in subterms(part) if p.head == "symbol"]
        args = [self.named(p).tree for p in symbols if p in self.bound or self._is_counter(p)]
        args += [self.argument(law.args[1])] if law.form == "~" else []
        return [self.mapped(Family("opaque", f"under {law.text}"), args, _INFORMATION)]

    def _given(self, term: Term) -> Expr:
        """A calligraphic letter after a bar is a sigma-algebra."""
        if (
            term.head == "symbol"
            and {"cal", "scr"} & set(family_of(term).marks)
            and term not in self.bound
        ) and (step := self._counted(term.args)) is not None:
            family = Family("symbol", term.text, term.form)
            return self._indexed(family, _INFORMATION, step, usual=True, shown=spelt(term))
        if term.text == "dots":
            return self.mapped(Family("opaque", "others"), [], _INFORMATION)
        return self.argument(term)
