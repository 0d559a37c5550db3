"""Reading the formulas of a document, once its notation is known."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from lemmacheck.theory.documents.notation import customs
from lemmacheck.theory.documents.notation.entropies import laws_of_masses
from lemmacheck.theory.documents.notation.families import NAMED, Family, family_of, function_of
from lemmacheck.theory.documents.notation.knowledge import Knowledge
from lemmacheck.theory.documents.notation.meaning import Meaning
from lemmacheck.theory.documents.notation.parsing import as_mathematics, binds, operator_of
from lemmacheck.theory.documents.notation.passages import Place, passages_of
from lemmacheck.theory.documents.notation.readings import (
    Reading,
    Unread,
    merge_sorts,
    with_powers_apart,
)
from lemmacheck.theory.documents.tree import Display, Document, Link, Math, Tex
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import building
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.latex.choices import EVERYWHERE, Choices, Unreadable
from lemmacheck.theory.language.latex.elaboration import (
    SEMIDEFINITE,
    UP_TO_A_CONSTANT,
    Mismatch,
    Rank,
)
from lemmacheck.theory.language.latex.hypotheses import Hypotheses, read_conditions
from lemmacheck.theory.language.latex.items import parse_row, spelling
from lemmacheck.theory.language.latex.terms import Term, subterms
from lemmacheck.theory.language.latex.tokens import Token
from lemmacheck.theory.language.shapes import ShapeError, check_statement, shape_of_sort
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import (
    CONDITIONAL,
    RELATIONS,
    Apply,
    Expr,
    Relation,
    Variable,
    free_variables,
    walk,
)

MAX_QUESTIONS = 3  # kinds of doubt about one formula; each doubles its readings
MAX_OTHER_RANKS = 40  # tries at other ranks for a formula whose shapes do not fit
At = Link | Math | Display | str | None


def infer_notation(
    document: Document, sorts: Mapping[str, Sort] | None = None, log_base: Expr | None = None
) -> "Notation":
    """`sorts` and `log_base` say what a notation file says, and overrule what is inferred."""
    return Notation(document, sorts or {}, log_base)


class Notation:
    """One name has one sort in the whole document, except that a scalar may be whole or not."""

    def __init__(
        self, document: Document, sorts: Mapping[str, Sort], log_base: Expr | None
    ) -> None:
        passages = passages_of(document)
        self._known = Knowledge(passages, sorts)
        if log_base is not None:
            self._known.conventions.log_bases = {log_base}
        self._places = {formula.location: place for formula, place in passages.formulas}
        self._places |= {link.location: place for link, place in passages.links()}
        self._passages = passages  # keeps the links alive, so that their ids stay their own
        self._link_places = {id(link): place for link, place in passages.links()}
        self._read: dict[Hashable, tuple[Reading, ...] | Unread] = {}

    def read(self, link: Link) -> tuple[Reading, ...]:
        """The readings of a link, the likeliest first. Raises `Unread`."""
        place, texts = self._place(link), (link.left.text, link.right.text)
        key = (*texts, link.relation, self._known.conventions.changing and link.location)

        def read(sides: _Sides) -> Reading:
            operator = _comparison(link.relation)
            parser = self._known.parser
            outside = parser.outside(*texts)
            left, right = (parser.term(t, place.section, outside, sides.choices) for t in texts)
            relation = sides.compared(left, operator, right)
            return Reading((relation,), laws=tuple(sides.laws(relation)))

        return self._readings((*key[:-1], key[-1] or ""), " ".join(texts), place, read)

    def read_text(self, tex: Tex | str, at: At = None) -> tuple[Reading, ...]:
        r"""A chain, or a condition such as `\text{for all } p, q \in (0, 1)`."""
        text, place = (
            _text(tex),
            self._place(at or (tex.location() if isinstance(tex, Tex) else None)),
        )

        def read(sides: _Sides) -> Reading:
            found = read_conditions(self._known.parser.written(text), sides)
            for name in (name for name, whole in found.names.items() if whole):
                sides.meaning.make_whole(Variable(name))
            return Reading(tuple(found.relations), names=tuple(found.names), sets=sides.sets)

        return self._readings(text, text, place, read)

    def read_term(self, tex: Tex | str, at: At = None) -> Reading:
        """A lone term. That of a function's letter is the function."""
        text, place = (
            _text(tex),
            self._place(at or (tex.location() if isinstance(tex, Tex) else None)),
        )

        def read(sides: _Sides) -> Reading:
            term = self._known.parser.term(text, place.section, frozenset(), sides.choices)
            sides.terms.append(term)
            if term.head == "call" and [point.text for point in term.args[1:]] == ["any"]:
                term = term.args[0]
            called = term.head == "symbol" and function_of(term) in self._known.counts
            function = sides.meaning.function(term) if called else None
            return Reading(term=function or sides.meaning.value(term).tree)

        return self._readings((text, "term"), text, place, read)[0]

    def mentions(self, tex: Tex | str) -> frozenset[str]:
        """The letters in a formula, as `letter` spells them."""
        with suppress(InputError):
            tokens = self._known.parser.tokens(_text(tex))
            letters = (token.value for token in tokens if token.kind in ("LETTER", "WORD"))
            return frozenset(
                self._known.names.shortened(name).partition("_")[0] for name in letters
            )
        return frozenset()

    def letter(self, name: str) -> str:
        """The letter from which a variable's name comes."""
        return name.partition("_")[0]

    def departures(self, at: At) -> frozenset[str]:
        """The usual settings that a section says it leaves, such as that of fresh `samples`."""
        return frozenset(self._known.conventions.departures.get(self._place(at).section, ()))

    @property
    def iterates(self) -> frozenset[str]:
        """The sequences, of those read so far, that the text defines by a recurrence."""
        stepped = self._known.dependence.iterates
        return frozenset(
            name for name, family in self._known.names.families.items() if family in stepped
        )

    def starts_at_random(self, name: str) -> bool:
        """Whether the text says that the first entry of a sequence is drawn."""
        family = self._known.names.families.get(name)
        return family is not None and family.text in self._known.drawn_starts

    def defined_from(self, name: str) -> frozenset[str]:
        """The names of the plain letters that the definitions of a variable mention."""
        known = self._known
        family = known.names.families.get(name)
        definitions = known.dependence.definitions.get(family, []) if family else []
        used = {
            f.text
            for each in definitions
            for f in each.uses
            if not f.form and f.text not in each.own
        }
        return frozenset(map(known.names.shortened, used))

    @staticmethod
    def merged(*sorts: Mapping[str, Sort]) -> dict[str, Sort]:
        """The sorts of several readings together. What is whole in one is whole."""
        found: dict[str, Sort] = {}
        for each in sorts:
            merge_sorts(found, each)
        return found

    def _place(self, at: At) -> Place:
        if isinstance(at, Link) and id(at) in self._link_places:
            return self._link_places[id(at)]
        return self._places.get(at if isinstance(at, str) else at.location if at else "", Place())

    def _readings(
        self, key: Hashable, text: str, place: Place, read: Callable[["_Sides"], Reading]
    ) -> tuple[Reading, ...]:
        key = (key, place if binds(text) else self._known.scope(place))
        if key not in self._read:
            try:
                self._read[key] = self._all_ways(key, place, read)
            except InputError as error:
                self._read[key] = Unread(printable(str(error), 200), self.mentions(text))
        found = self._read[key]
        if isinstance(found, Unread):
            raise Unread(found.reason, found.letters)
        return found

    def _all_ways(
        self, key: Hashable, place: Place, read: Callable[["_Sides"], Reading]
    ) -> tuple[Reading, ...]:
        """A doubt is settled in the same way wherever it arises in the formula."""
        choices, readings, failure = Choices(), [], None
        try:
            readings.append(self._fitted(key, place, read, choices))
        except InputError as error:
            failure = error
        questions = list(dict.fromkeys(question for _, question in choices.asked))
        if len(questions) > MAX_QUESTIONS:
            raise Unread("the formula can be bracketed in too many ways")
        for size in range(1, len(questions) + 1):
            for chosen in itertools.combinations(questions, size):
                with suppress(InputError):
                    other = Choices([(EVERYWHERE, question) for question in chosen])
                    readings.append(self._fitted(key, place, read, other, retry=not readings))
        if failure and not readings:
            raise failure
        distinct = list({(each.relations, each.term): each for each in reversed(readings)}.values())
        if len(distinct) == 1:
            return (readings[0],)
        distinct = with_powers_apart(sorted(distinct, key=readings.index))
        return tuple(replace(each, doubt=questions[0] if distinct[1:] else "") for each in distinct)

    def _fitted(
        self,
        key: Hashable,
        place: Place,
        read: Callable[["_Sides"], Reading],
        choices: Choices,
        retry: bool = True,
    ) -> Reading:
        """A reading at the usual ranks, or else at the nearest ranks at which its shapes fit."""
        first = _Sides(self._known, place, {}, key, choices)
        reading, failure = None, None
        try:
            reading = first.finished(read(first))
        except (Mismatch, ShapeError) as error:
            failure = error
        others = (
            self._other_ranks(first.terms, place) if failure or first.meaning.notes.is_odd else ()
        )
        for other in itertools.islice(others, MAX_OTHER_RANKS * retry):
            if reading and (len(other) > 1 or "scalar" not in other.values()):
                continue
            with suppress(Mismatch, ShapeError):
                sides = _Sides(self._known, place, other, key, choices)
                found = sides.finished(read(sides))
                if not (reading and sides.meaning.notes.is_odd):
                    return found
        if reading:
            return reading
        assert failure
        raise failure

    def _other_ranks(self, terms: list[Term], place: Place) -> Iterator[dict[Family, Rank]]:
        ranks, section = self._known.ranks, place.section
        named = [part for term in terms for part in subterms(term) if part.head in NAMED]
        callees = {family_of(part.args[0]) for part in named if part.head == "call"}
        families = [
            family for family in dict.fromkeys(map(family_of, named)) if family not in callees
        ]
        families.sort(key=lambda family: ranks.confidence(family, section))
        stated = self._known.stated.get(place.block, {})
        families = [family for family in families if family not in stated]
        changes = [(f, rank) for f in families for rank in ranks.alternatives(f, section)]
        changes.sort(key=lambda change: _is_against_font(*change))
        if len(terms) == 2:
            alone = ranks.alone(terms[0], terms[1], section)
            local = {family: rank for family, rank in changes if alone.get(family) == rank}
        else:
            local = {}
        yield from ({family: rank} for family, rank in changes[:16])
        yield from [local] * (len(local) > 1)
        for one, other in itertools.combinations(changes[:10], 2):
            if one[0] != other[0]:
                yield dict([one, other])


class _Sides:
    """One attempt at a formula, under one set of choices and ranks."""

    def __init__(
        self,
        known: Knowledge,
        place: Place,
        other: Mapping[Family, Rank],
        key: Hashable,
        choices: Choices,
    ) -> None:
        self.meaning, self.choices = Meaning(known, place, other, key), choices
        self._reader = known.parser.reader(place.section, choices)
        self._other = other
        self.terms: list[Term] = []
        self.sets: dict[str, str] = {}

    def _term(self, tokens: list[Token], near: int) -> Term:
        return self._reader.side(parse_row(as_mathematics(tokens), self.choices), near)

    def side(self, tokens: list[Token], near: int) -> Expr:
        self.terms.append(self._term(tokens, near))
        return self.meaning.value(self.terms[-1]).tree

    def relation(self, left: list[Token], comparison: Token, right: list[Token]) -> Relation:
        operator = _known_operator("==" if comparison.value == "gets" else comparison.value or "in")
        one, other = (self._term(side, comparison.start) for side in (left, right))
        return self.compared(one, operator, other, alone=False)

    def compared(self, left: Term, operator: str, right: Term, *, alone: bool = True) -> Relation:
        if operator == "==" and customs.has_differentials(left, right):
            raise Unread("it relates differentials")
        known = self.meaning.known
        if known.needs_square_factors((left, right)):
            raise Unread("it turns on the sizes of matrices that are not square")
        if known.operates_on_others((left, right), self.meaning.place.section, self.meaning.rank):
            raise Unread("it computes with letters that are said to be no numbers")
        if "gradients" in known.conventions.departures.get(self.meaning.place.section, ()) and any(
            part.head == "grad" for side in (left, right) for part in subterms(side)
        ):
            raise Unread("its gradient may be that of a manifold")
        if known.sums_abridged((left, right), self.meaning.place.section):
            raise Unread("a letter in its sum is said to be written without its index")
        if known.averages_at_random_index((left, right), self.meaning.place):
            raise Unread("a mean is taken at an index that is itself random")
        are_named = "named means" in known.conventions.special
        if customs.mixes_laws((left, right), known.only_law, are_named=are_named):
            raise Unread("it mixes means under different laws")
        if self.meaning.place in known.conventions.conditioning and (
            step := customs.present_step((left, right), known.is_iterate)
        ):
            left, right = (customs.given_step(side, step) for side in (left, right))
            self.meaning.notes.supposed["each mean is given what is known at its step"] = None
        self.terms += [left, right]
        relation = self.meaning.relation(left, operator, right)
        if alone and building.only_says_finite(relation):
            raise Unread("it only says that a side is finite")
        if (
            operator in ("<", "<=", ">", ">=")
            and self.meaning.value(left if left.head != "number" else right).rank == "matrix"
        ):
            raise Mismatch("matrices are compared in an order that is not stated")
        return relation

    def laws(self, link: Relation) -> Iterator[Relation]:
        """Those that need no other names than a link has, and are not the link itself."""
        if "entropy" not in self.meaning.known.conventions.special:
            return
        for left, operator, right in dict.fromkeys(laws_of_masses(self.terms)):
            law = self.meaning.relation(left, operator, right)
            is_link = {law.left, law.right} == {link.left, link.right}
            if free_variables(law) <= free_variables(link) and not is_link:
                yield law

    def other_set(self, members: list[list[Token]], where: list[Token], near: Token) -> Hypotheses:
        trees = [self.side(member, near.start) for member in members]
        row = parse_row(where, self.choices)
        is_space = (
            len(row) == 1
            and row[0].kind == "SET"
            and row[0].value == "R"
            and not row[0].script("DOWN")
        )
        names = [tree.name for tree in trees if isinstance(tree, Variable)]
        if not is_space:
            is_named = len(row) == 1 and row[0].is_bare("LETTER")
            sequences = [name for tree in trees if is_named and (name := _sequence_of(tree))]
            if len(names) + len(sequences) < len(trees):
                raise Unreadable(near.start, "a term is said to be in a set")
            self.sets |= dict.fromkeys([*names, *sequences], spelling(row))
        return Hypotheses([], dict.fromkeys(names, False))

    def finished(self, reading: Reading) -> Reading:
        """The reading with its sorts, once its shapes have been checked."""
        meaning = self.meaning
        parts = [*reading.relations, *filter(None, [reading.term])]
        building.check_size(parts)
        if any(map(building.has_stray_infinity, parts)):
            raise Unread("infinity stands where a number is needed")
        free = {*reading.names, *reading.sets}.union(*map(free_variables, parts))
        sorts = {name: sort for name, sort in meaning.notes.sorts.items() if name in free}
        for relation in reading.relations:
            check_statement(Statement((relation,), sorts))
        supposed = [*meaning.notes.supposed, *self._not_random(reading, sorts)]
        for family, rank in self._other.items():
            supposed.append(f"{meaning.known.names.shortened(family.text):.40} is a {rank} here")
        return replace(
            reading,
            sorts=sorts,
            supposed=tuple(supposed),
            opaque={name: text for name, text in meaning.notes.opaque.items() if name in free},
            guessed=frozenset(meaning.notes.guessed & free),
        )

    def _not_random(self, reading: Reading, sorts: Mapping[str, Sort]) -> list[str]:
        known = self.meaning.known
        parts = (part for relation in reading.relations for part in walk(relation))
        under = [
            free_variables(p.args[0])
            for p in parts
            if isinstance(p, Apply) and p.head in CONDITIONAL
        ]
        fixed = [
            name
            for name in sorted(set().union(*under) & sorts.keys())
            if not shape_of_sort(sorts[name]).random
            and not shape_of_sort(sorts[name]).integer
            and known.names.families[name].kind == "symbol"
            and known.names.families[name] not in known.dependence.said_fixed
        ]
        return [f"{', '.join(fixed)} {'are' if fixed[1:] else 'is'} not random"] if fixed else []


def _sequence_of(tree: Expr) -> str:
    """The `a` of `a[t]`, which stands for any of its entries."""
    match tree:
        case Apply("index", (Variable(name), Variable("t" | "k" | "i" | "n"))):
            return name
    return ""


def _is_against_font(family: Family, rank: Rank) -> bool:
    return "bf" in family.marks and rank != ("matrix" if family.is_capital else "vector")


def _text(tex: Tex | str) -> str:
    return tex if isinstance(tex, str) else tex.text


def _comparison(relation: str) -> str:
    return _known_operator(operator_of(relation))


def _known_operator(operator: str) -> str:
    if operator not in (*RELATIONS, *SEMIDEFINITE, *UP_TO_A_CONSTANT):
        shown = operator if operator.startswith("\\") else f"\\{operator}"
        raise Unread(f"{shown} is no equation or inequality")
    return operator
