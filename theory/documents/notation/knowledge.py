"""All that is inferred of a document's letters, and the order in which it is found."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress

from lemmacheck.theory.documents.notation import declarations
from lemmacheck.theory.documents.notation.conventions import conventions_of
from lemmacheck.theory.documents.notation.dependence import Dependence
from lemmacheck.theory.documents.notation.families import (
    NAMED,
    PARAMETERS,
    Family,
    family_of,
    function_of,
    general,
    inner_name,
)
from lemmacheck.theory.documents.notation.naming import Names
from lemmacheck.theory.documents.notation.parsing import Parser, operator_of
from lemmacheck.theory.documents.notation.passages import Passages, Place
from lemmacheck.theory.documents.notation.ranks import WEAK, Equation, Ranks, argument_of
from lemmacheck.theory.documents.notation.readings import Notes
from lemmacheck.theory.documents.notation.twins import told_apart
from lemmacheck.theory.documents.notation.usage import (
    COUNTERS,
    Usage,
    Written,
    looks_like_index,
    written_as,
)
from lemmacheck.theory.documents.tree import Display, Link, Math
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.elaboration import SEMIDEFINITE, UP_TO_A_CONSTANT, Rank, Value
from lemmacheck.theory.language.latex.items import Row, cut
from lemmacheck.theory.language.latex.terms import BINDERS, ONE, ZERO, Term, spelt, subterms
from lemmacheck.theory.language.shapes import shape_of_sort
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import RELATIONS

_COMPARES = (*RELATIONS, *SEMIDEFINITE, *UP_TO_A_CONSTANT)
_LIKENS = ("approx", "simeq", "asymp")
_PLACES = {"i", "j", "k", "l", "ell", "d"}
_MODELS = ("mu", "nu", "P", "D", "pi")  # under an E these name a law, and no variable
_RANKS: dict[str, Rank] = {"scalar": "scalar", "vector": "vector", "matrix": "matrix"}
_OUTCOME = Term("symbol", text="omega")
_WORDED, _GIVEN = 6, 1000  # the weights of a declaration in words, and of one in a notation file


class Knowledge:
    def __init__(self, passages: Passages, given: Mapping[str, Sort]) -> None:
        self._passages, self.given = passages, given
        self.conventions = conventions_of(passages)
        self.usage = Usage()
        self.values: dict[Hashable, tuple[Value, Notes]] = {}  # of the terms read so far
        texts = [text for text, _ in self._texts()]
        special = frozenset(self.conventions.special)
        self.parser = Parser(self.usage, special, texts, told_apart(passages))
        self._said = list(declarations.said_in_words(passages))
        self._survey()
        self._find_ranks()
        if self._find_raised_vectors():
            self.parser.forget_terms()
            self._find_ranks()
        self._find_dependence()

    def _texts(self) -> Iterator[tuple[str, Place]]:
        for formula, place in self._passages.formulas:
            for link in formula.links:
                yield from [(link.left.text, place)] * (not link.chained)
                yield link.right.text, place
            if isinstance(formula, Display):
                yield from ((term.text, place) for term in formula.terms)
            elif not formula.links:
                yield formula.tex.text, place

    def _survey(self) -> None:
        usage = self.usage
        for text, place in self._texts():
            usage.survey(self.parser.row_or_nothing(text), place.section)
        for link, place in self._passages.links():
            self._survey_link(link, place.section)
        for formula, _ in self._passages.formulas:
            texts = [side.text for link in formula.links for side in (link.left, link.right)]
            texts += [tex.text for link in formula.links for tex in link.conditions]
            rows = map(self.parser.row_or_nothing, texts or [formula.tex.text])
            usage.survey_formula([item for row in rows for item in row])
        usage.find_other_counters()
        for number, what, place in self._said:
            if what in ("function", "operator"):
                for row in self._subjects(self._passages.formulas[number][0]):
                    if len(row) == 1 and (written := written_as(row[0])):
                        usage.functions.setdefault(written, set()).add(place.section)
                        usage.operators.update([written] * (what == "operator"))
        for name, sort in self.given.items():
            self._survey_given(name, sort)

    def _survey_given(self, name: str, sort: Sort) -> None:
        indexed = isinstance(sort, sorts.Sequence)
        written = Written(name.rstrip("_"), indexed)
        sections = {place.section for _, place in self._passages.formulas}
        if isinstance(
            sort.of if isinstance(sort, sorts.Sequence) else sort, sorts.Function | sorts.Map
        ):
            self.usage.functions[written] = sections
        else:
            self.usage.values.update({(written, scope): _GIVEN for scope in (*sections, None)})
        if shape_of_sort(sort).integer:
            self.usage.counted.update((name, scope) for scope in (*sections, None))

    def _survey_link(self, link: Link, section: int) -> None:
        usage = self.usage
        left, right = (self.parser.row_or_nothing(side.text) for side in (link.left, link.right))
        lone = [row[0] for row in cut(left, ["COMMA"])[0] if len(row) == 1]
        subjects = [written for written in map(written_as, lone) if written]
        usage.ending.update((written.stem, section) for written in subjects)
        rank = declarations.rank_of_members(right) if link.relation == r"\in" else None
        if (link.relation == ":=" or rank) and len(left) == 1 and left[0].is_bare("LETTER"):
            usage.survey_introduction(left[0].value, right)
        if link.relation == r"\to" and (named := _function_named(left)):
            if written := written_as(named[0]):
                usage.functions.setdefault(written, set()).add(section)
        elif rank or link.relation in (r"\le", r"\ge", "<", ">", r"\succ", r"\succeq"):
            compared = [written_as(right[0])] if len(right) == 1 and not rank else []
            for written in filter(None, [*subjects, *compared]):
                usage.values.update([(written, section), (written, None)])
        if link.relation == ">" and link.right.text == "0" and Written("K", False) in subjects:
            usage.note(usage.continuous, "K", section)  # a Lipschitz constant, unless it is counted
        if rank == "scalar" or declarations.is_counting(right):
            facts = usage.counted if declarations.is_counting(right) else usage.continuous
            for written in subjects if link.relation == r"\in" else ():
                if not written.subscripted:
                    usage.note(facts, written.stem, section)
        if link.relation in ("=", ":=", r"\gets") and len(left) == 1 and subjects:
            is_numeral = all(item.kind != "LETTER" for item in right) and link.relation == "="
            usage.bound.update([left[0].value] if not (left[0].scripts or is_numeral) else [])
            above = left[0].script("UP") or []
            if looks_like_index(above) and len(above) > 1 and len(right) > 1:
                usage.stepped.update(subjects if subjects[0].stem != "e" else [])

    def _subjects(self, formula: Math | Display) -> list[Row]:
        """The terms of which the words around a formula speak."""
        row = self.parser.row_or_nothing(
            formula.links[0].left.text if formula.links else formula.tex.text
        )
        if len(row) == 1 and row[0].is_fence("curly", "round") and row[0].script("DOWN"):
            row = row[0].parts[0]  # a whole sequence, as in (X_t)_{t > 0}
        row = _function_named(row) or row
        return [part for part in cut(row, ["COMMA"])[0] if part and part[0].kind != "DOTS"]

    def _term(self, row: Row, section: int) -> Term | None:
        with suppress(InputError):
            return self.parser.term_of_row(row, section)
        return None

    def _sides(self, link: Link, section: int) -> tuple[Term | None, Term | None]:
        outside = self.parser.outside(link.left.text, link.right.text)
        left, right = (
            self.parser.likeliest(side.text, section, outside) for side in (link.left, link.right)
        )
        return left, right

    def _equations(self) -> Iterator[tuple[Equation, Place, bool]]:
        for formula, place in self._passages.formulas:
            for link in formula.links:
                left, right = self._sides(link, place.section)
                operator = operator_of(link.relation)
                if left and right and operator in (*_COMPARES, *_LIKENS, "in"):
                    kind = "!=" if operator in _LIKENS else operator
                    if link.relation == "=:":
                        left, right = right, left
                    opens = not link.chained or link.relation == "=:"
                    yield Equation(left, kind, right, place.section), place, opens
                else:
                    for side in filter(None, (left, right)):
                        yield Equation(side, "", ZERO, place.section), place, False
            lone = (
                formula.terms
                if isinstance(formula, Display)
                else [formula.tex] * (not formula.links)
            )
            for tex in lone:
                term = self.parser.likeliest(tex.text, place.section)
                if term and term.head != "symbol":
                    yield Equation(term, "", ZERO, place.section), place, False

    def _find_ranks(self) -> None:
        self._listed = list(self._equations())
        self.terms = [
            term
            for e, _, _ in self._listed
            for side in (e.left, e.right)
            for term in subterms(side)
        ]
        self.counts = Counter(family_of(term) for term in self.terms if term.head in NAMED)
        self.counts.subtract(family_of(term.args[0]) for term in self.terms if term.head == "call")
        self.counts = +self.counts
        bound = {term.args[1].text for term in self.terms if term.head in BINDERS}
        spellings: dict[Family, Counter[str]] = defaultdict(Counter)
        for term in self.terms:
            symbol = term.args[0] if term.head == "call" else term
            if symbol.head == "symbol" and symbol.args:
                parts = (p.text for i in symbol.args for p in subterms(i) if p.head == "symbol")
                spellings[family_of(term)]["_".join(p.partition("_")[0] for p in parts)] += 1
        typical = {family: seen.most_common(1)[0][0] for family, seen in spellings.items()}
        self.names = Names(self.usage.stems, self.counts, bound, typical)
        self.ranks = Ranks()
        stated: list[tuple[Term, Rank, Place]] = []
        for link, place in self._passages.links():
            stated += [(*pair, place) for pair in self._declare_by_link(link, place.section)]
        for number, what, place in self._said:
            if what in _RANKS:
                for row in self._subjects(self._passages.formulas[number][0]):
                    if subject := self._term(row, place.section):
                        self.ranks.declare(subject, _RANKS[what], place.section, _WORDED)
                        stated += [(subject, _RANKS[what], place)] * (what != "scalar")
        for family, sort in self._given_families():
            size = (
                len(sorts.dimensions(sort))
                if not isinstance(sorts.innermost(sort), sorts.Function)
                else 0
            )
            self.ranks.declare(family, ("scalar", "vector", "matrix")[size], -1, _GIVEN)
        self.ranks.infer(equation for equation, _, _ in self._listed)
        # What a statement declares holds in it and its proof, whatever the other uses say.
        self.stated: dict[int, dict[Family, Rank]] = {}
        overruled = {family for family, _ in self._given_families()}
        for term, rank, place in stated:
            family = family_of(term)
            is_free = term.head in ("symbol", "call") and family not in overruled
            if is_free and rank != self.ranks.of(family, place.section):
                self.stated.setdefault(place.block, {})[family] = rank
        for term, rank, place in stated:  # unless it declares the letter in two ways
            if (
                rank != "scalar"
                and self.stated.get(place.block, {}).get(family_of(term)) == "scalar"
            ):
                del self.stated[place.block][family_of(term)]

    def scope(self, place: Place) -> Hashable:
        """That part of a place on which the reading of a term with no bound index depends."""
        is_own = place.block in self.stated or place in self.conventions.conditioning
        return place if is_own else place.section

    def is_iterate(self, term: Term) -> bool:
        """Whether a term is an entry of a random sequence that a recurrence defines."""
        family = self.settled(term) if term.head == "symbol" else None
        return family in self.dependence.iterates and family in self.dependence.random

    def is_at_outcome(self, call: Term) -> bool:
        r"""Whether a call is `X_t(\omega)`, the value of a random variable."""
        symbol, *points = call.args
        is_named = bool(symbol.args) or symbol.text in ("X", "Y", "Z")
        return self._has_outcomes and points == [_OUTCOME] and is_named

    def _given_families(self) -> Iterator[tuple[Family, Sort]]:
        for name, sort in self.given.items():
            owners = [f for f in self.counts if self.names.shortened(f.text) == name.rstrip("_")]
            indexed = isinstance(sort, sorts.Sequence)
            fitting = [f for f in owners if indexed == ("i" in f.form and f.form[0] != "=")]
            yield from (
                (family, sort) for family in fitting or owners if family.kind in ("symbol", "call")
            )

    def _declare_by_link(self, link: Link, section: int) -> Iterator[tuple[Term, Rank]]:
        """Cast the votes of `x in S` and `f : A -> B`, and give the terms that are declared."""
        if link.relation not in (r"\in", r"\to", r"\subseteq", r"\subset"):
            return
        left, right = (self.parser.row_or_nothing(side.text) for side in (link.left, link.right))
        rank = declarations.rank_of_members(right)
        if link.relation == r"\to":
            named = _function_named(left)
            if named and (symbol := self._term(named, section)) and symbol.head == "symbol":
                function = function_of(symbol)
                self.ranks.declare(function, rank, section)
                first = declarations.rank_of_members(left[2:3])
                self.ranks.declare(argument_of(function, 0), first, section)
            return
        for row in cut(left, ["COMMA"])[0] if rank else ():
            if rank and row and row[0].kind != "DOTS" and (term := self._term(row, section)):
                yield from [(term, rank)] * (link.relation == r"\in")
                subject = term if link.relation == r"\in" else Family("member", spelt(term))
                self.ranks.declare(subject, rank, section, 12 if link.relation == r"\in" else WEAK)

    def _find_raised_vectors(self) -> bool:
        """A vector has no powers and a matrix is no exponent, so such superscripts are indices."""
        count = len(self.usage.stepped)
        for term in self.terms:
            if term.head == "^" and term.args[0].head == "symbol":
                base, exponent = term.args
                letters = {part.text for part in subterms(exponent) if part.head == "symbol"}
                counts = letters and letters <= COUNTERS - {"T"}
                is_odd = (
                    self.ranks.table.get(family_of(exponent)) == "matrix"
                    if exponent.head == "symbol"
                    else False
                )
                if counts and (is_odd or self.ranks.table.get(family_of(base)) == "vector"):
                    stems = [base.text.rsplit("_", size)[0] for size in range(4)]
                    stem = next((stem for stem in stems if stem in self.usage.stems), base.text)
                    self.usage.stepped.add(Written(stem, "_" in base.form))
        return len(self.usage.stepped) > count

    def usual_range(self, index: Term, body: Term, place: Place) -> Term | None:
        """The limits of an index, if its sums nearby, or over these letters, have the same."""
        alike = [self._ranges.get((index, name), set()) for name in _indexed_by(index, body)]
        nearby = [self._ranges.get((index, scope), set()) for scope in (place, place.section)]
        some = set().union(*alike)
        shared = some.intersection(*filter(None, alike))
        ranges = nearby[0] & shared or nearby[0] & some or nearby[0] or some or nearby[1]
        only = next(iter(ranges)) if len(ranges) == 1 else None
        is_named = only and len(only.args) == 1 and only.args[0].head == "symbol"
        return only if only and (only.head == "range" or is_named) else None

    def range_up_to(self, index: Term, among: Term, place: Place) -> Term | None:
        r"""The limits of `t \le T`, if the other sums up to T of its proof start alike."""
        condition = among.args[-1].text if among.head == "members" else ""
        ranges = [
            each
            for each in self._ranges.get((index, place), ())
            if each.head == "range" and each.args[0].head == "number"
            if condition == f"{index.text} <= {spelt(each.args[1])}"
        ]
        return ranges[0] if len(ranges) == 1 else None

    def settled(self, term: Term) -> Family:
        """`x_0` is an entry of the sequence `x_t` if there is one, and of the same rank."""
        family = family_of(term)
        if not family.form.startswith("=") or term.head != "symbol":
            return family
        wider, table = general(term), self.ranks.table
        same = table.get(wider, "scalar") == table.get(family, "scalar")
        is_digit = all(len(index.text) == 1 for index in term.args)
        is_limit = family in self.limits or (
            term.args != (ZERO,) and wider in self._numbered_limits
        )
        same &= not is_limit or wider in self.limits
        return wider if wider in self.sequences and same and is_digit else family

    def _find_dependence(self) -> None:
        self._ranges: dict[tuple[Term, Hashable], set[Term]] = defaultdict(set)
        for equation, place, _ in self._listed:
            for term in (*subterms(equation.left), *subterms(equation.right)):
                if term.head in BINDERS and term.head != "integral" and term.args[2].args:
                    for scope in (place, place.section, *_indexed_by(term.args[1], term.args[0])):
                        self._ranges[term.args[1], scope].add(term.args[2]._replace(text=""))
        letters: dict[Family, set[str]] = defaultdict(set)
        for term in self.terms:
            if term.head == "symbol":
                letters[general(term)].update(i.text for i in term.args if i.head != "number")
        # Those whose indices can only be read as coordinates, as they never count steps.
        self.coordinates = {
            f for f, seen in letters.items() if {"i", "j"} & seen and seen <= _PLACES
        }
        ends = (end for term in self.terms if term.head == "range" for end in term.args)
        parts = [p for end in ends for p in subterms(end) if p.head in ("symbol", "call")]
        self.limits = set(map(family_of, parts))  # what stands in the limit of a sum
        self._numbered_limits = {general(p) for p in parts if p.args == (ONE,)}  # the M of `M_1`
        self.sequences = {
            family_of(term)
            for term in self.terms
            if term.head == "symbol"
            and any(
                part.text in COUNTERS or (part.text, None) in self.usage.counted
                for index in term.args
                for part in subterms(index)
            )
        }
        laws = [term for term in self.terms if term.head == "law" and len(term.args) == 1]
        models = {
            law.text
            for law in laws
            if law.args[0].text.partition("_")[0] in _MODELS and not law.args[0].args
        }
        self.only_law = models.pop() if len(models) == 1 else ""  # under which all means are taken
        held = (term.args[0] for term in self.terms if term.head == "holds")
        self.events = {family_of(event) for event in held if event.head == "symbol"}
        self.events -= {f for f in self.events if f.letter in ("X", "Y", "Z") or f.text.islower()}
        entries = (term for term in self.terms if term.head == "apply" and term.text == "entry")
        self.spaces = {inner_name(term) for term in entries if term.args[0].head == "dot"}
        has_means = any(term.head in ("E", "P", "Var") for term in self.terms)
        self._has_outcomes = has_means and any(
            e.relation == "in" and e.left == _OUTCOME and e.right.text[:1].isupper()
            for e, _, _ in self._listed
        )
        self.summed_over = {  # sets, each with an index that runs over it
            family_of(term.args[2].args[0]): term.args[1]
            for term in self.terms
            if term.head == "sum" and term.args[2].head == "members" and len(term.args[2].args) == 1
            if term.args[2].args[0].head in ("symbol", "apply")
        }
        self.has_norms = any(term.head == "norm" for term in self.terms)
        self.differentiated = {
            family_of(term.args[0]) for term in self.terms if term.head == "grad"
        }
        ranged = Counter(
            family_of(term.args[0])
            for term in self.terms
            if term.head == "members" and term.args and term.args[0].head in NAMED
        )
        ranged.update(
            family_of(e.right)
            for e, _, _ in self._listed
            if e.relation == "in" and e.right.head in NAMED
        )
        self.only_sets = {
            family for family, count in ranged.items() if count >= self.counts[family]
        }
        found = Dependence(
            self.settled, lambda family: self.ranks.table.get(family, "scalar") == "scalar"
        )
        for equation, place, opens in self._listed:
            found.note_link(equation.left, equation.relation, equation.right, place, opens)
        self.unreal: dict[int, set[Family]] = defaultdict(set)  # by section: complex numbers
        for number, what, place in self._said:
            unreal = self.unreal[place.section]
            kept = {"random": found.said_random, "fixed": found.said_fixed, "unreal": unreal}
            if what in kept:
                rows = self._subjects(self._passages.formulas[number][0])
                kept[what].update(self._families(rows, place))
        for link, place in self._passages.links():
            left, right = (self.parser.row_or_nothing(s.text) for s in (link.left, link.right))
            if link.relation == r"\sim" and len(right) > 1:
                found.said_random.update(self._families(cut(left, ["COMMA"])[0], place))
            elif link.relation == r"\in" and declarations.is_unreal(right):
                self.unreal[place.section].update(self._families(cut(left, ["COMMA"])[0], place))
        calls = (term for term in self.terms if term.head == "call")
        found.said_random.update(self.settled(c.args[0]) for c in calls if self.is_at_outcome(c))
        if not has_means:
            found.said_random.clear()  # what holds of every value holds almost surely
        # One step may fix an iterate, which is no constant for that.
        found.said_fixed -= {f for f in found.said_fixed if f.form and f.letter not in PARAMETERS}
        found.said_fixed -= {f for f in found.said_random if f.letter not in PARAMETERS}
        for family, sort in self._given_families():
            is_random = shape_of_sort(sort).random
            (found.said_random if is_random else found.said_fixed).add(family)
            (found.said_fixed if is_random else found.said_random).discard(family)
        found.infer()
        self.dependence = found

    def _families(self, rows: list[Row], place: Place) -> Iterator[Family]:
        for row in rows:
            term = self._term(row, place.section) if row else None
            if term and (term.head == "symbol" or (term.head == "call" and len(term.args) == 2)):
                yield self.settled(term)
                yield (function_of(term) if term.head == "symbol" else family_of(term))


def _indexed_by(index: Term, body: Term) -> set[str]:
    named = (part for part in subterms(body) if part.head in ("symbol", "call"))
    return {family_of(part).text for part in named if index in part.args}


def _function_named(left: Row) -> Row | None:
    """The `f` of `f : A`."""
    return left[:1] if len(left) > 2 and left[1].is_bare("STOP", ":") else None
