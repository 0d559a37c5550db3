"""All that is inferred of a document's letters, and the order in which it is found."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress

from lemmacheck.theory.documents.notation import declarations
from lemmacheck.theory.documents.notation.conventions import conventions_of
from lemmacheck.theory.documents.notation.dependence import Dependence
from lemmacheck.theory.documents.notation.extents import Extents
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
from lemmacheck.theory.documents.notation.ranks import DECLARED, WEAK, Equation, Ranks, argument_of
from lemmacheck.theory.documents.notation.readings import Notes
from lemmacheck.theory.documents.notation.surveying import (
    GIVEN,
    function_named,
    subjects_of,
    survey,
)
from lemmacheck.theory.documents.notation.twins import told_apart
from lemmacheck.theory.documents.notation.usage import (
    COUNTERS,
    Usage,
    Written,
)
from lemmacheck.theory.documents.tree import Display, Link
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.latex.elaboration import SEMIDEFINITE, UP_TO_A_CONSTANT, Rank, Value
from lemmacheck.theory.language.latex.items import Row, cut
from lemmacheck.theory.language.latex.terms import BINDERS, ZERO, Term, spelt, subterms
from lemmacheck.theory.language.shapes import shape_of_sort
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import RELATIONS

_COMPARES = (*RELATIONS, *SEMIDEFINITE, *UP_TO_A_CONSTANT)
_LIKENS = ("approx", "simeq", "asymp")
_PLACES = {"i", "j", "k", "l", "ell", "d"}
_MODELS = ("mu", "nu", "P", "D", "pi")  # under an E these name a law, and no variable
_LAWS = (*"PQpq", r"\pi", r"\mu", r"\nu", r"\rho", r"\mathcal{D}")  # after a tilde
_RANKS: dict[str, Rank] = {"scalar": "scalar", "vector": "vector", "matrix": "matrix"}
_OUTCOME = Term("symbol", text="omega")
_IMAGINARY = Term("symbol", text="i")
_ANGLES = ("pi", "theta", "omega", "phi", "varphi", "xi")
_VARIABLES = ("X", "Y", "Z")  # random by custom
_FUNCTION_SPACE = re.compile(r"L[_^]\{?([12pq]|\\infty)")
_WORDED = 6  # the weight of a declaration in words


class Knowledge:
    def __init__(self, passages: Passages, given: Mapping[str, Sort]) -> None:
        self._passages, self.given = passages, given
        self.conventions = conventions_of(passages)
        self.usage = Usage()
        self.values: dict[Hashable, tuple[Value, Notes]] = {}  # of the terms read so far
        texts = [text for text, _ in passages.texts()]
        special = frozenset(self.conventions.special)
        self.parser = Parser(self.usage, special, texts, told_apart(passages))
        self._said = list(declarations.said_in_words(passages))
        survey(self.usage, self.parser, passages, self._said, given)
        self._find_ranks()
        if self._find_raised_vectors():
            self.parser.forget_terms()
            self._find_ranks()
        self.extents = Extents(((each, place) for each, place, _ in self._listed), self.counts)
        self._find_kinds()
        self._find_dependence()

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
        self.oblong: set[Family] = set()  # matrices that are declared with two different sizes
        stated: list[tuple[Term, Rank, Place]] = []
        for link, place in self._passages.links():
            stated += [(*pair, place) for pair in self._declare_by_link(link, place.section)]
        for number, what, place in self._said:
            if what in _RANKS:
                for row in subjects_of(self.parser, self._passages.formulas[number][0]):
                    if subject := self._term(row, place.section):
                        self.ranks.declare(subject, _RANKS[what], place.section, _WORDED)
                        stated += [(subject, _RANKS[what], place)] * (what != "scalar")
        for family, sort in self._given_families():
            size = (
                len(sorts.dimensions(sort))
                if not isinstance(sorts.innermost(sort), sorts.Function)
                else 0
            )
            self.ranks.declare(family, ("scalar", "vector", "matrix")[size], -1, GIVEN)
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

    def needs_square_factors(self, sides: Iterable[Term]) -> bool:
        """Whether sides such as `det(AB)` and `det(BA)` could agree only for square A and B."""
        if not self.oblong:
            return False
        parts = {p for side in sides for p in subterms(side) if p.head in ("det", "lambda_min")}
        products = [p.args[0] for p in parts if p.args[0].head == "factors"]
        letters = ({family_of(p) for p in subterms(each) if p.head in NAMED} for each in products)
        return sum(not self.oblong.isdisjoint(each) for each in letters) > 1

    def operates_on_others(
        self, sides: Iterable[Term], section: int, rank: Callable[[Family], Rank]
    ) -> bool:
        """Whether sets, operators or the like would be added or multiplied as numbers are."""
        others = self._others.get(section)
        for run in (part for side in sides for part in subterms(side)) if others else ():
            if others and run.head in ("terms", "factors"):
                bases = (part.args[0] if part.head == "^" else part for part in run.args)
                named = {family_of(base) for base in bases if base.head == "symbol"}
                numbers = {family for family in named if rank(family) == "scalar"}
                capitals = {f for f in numbers if f.is_capital and run.head == "factors"}
                if numbers & others and len(capitals | (numbers & others)) > 1:
                    return True
        return False

    def sums_abridged(self, sides: Iterable[Term], section: int) -> bool:
        """Whether a letter that has lost its index stands in a sum or the like."""
        letters = self._abridged.get(section, set())
        parts = (part for side in sides for part in subterms(side)) if letters else ()
        bodies = (part.args[0] for part in parts if part.head in BINDERS)
        symbols = (part for body in bodies for part in subterms(body) if part.head == "symbol")
        return any(not symbol.args and family_of(symbol) in letters for symbol in symbols)

    def averages_at_random_index(self, sides: Iterable[Term], place: Place) -> bool:
        """Whether a mean has an index that reads as a plain integer, though it is random."""
        parts = [part for side in sides for part in subterms(side)]
        bound = {part.args[1] for part in parts if part.head in BINDERS}
        bodies = (part.args[0] for part in parts if part.head in ("E", "P", "Var"))
        letters = {p for body in bodies for p in subterms(body) if p.head == "symbol"} - bound
        return any(self.dependence.is_chosen_by_chance(letter, place) for letter in letters)

    def is_at_outcome(self, call: Term) -> bool:
        r"""Whether a call is `X_t(\omega)`, the value of a random variable."""
        symbol = call.args[0]
        is_named = bool(symbol.args) or symbol.text in _VARIABLES
        return is_named and call.args[1:] == (_OUTCOME,) and family_of(call) in self._of_outcome

    def _given_families(self) -> Iterator[tuple[Family, Sort]]:
        for name, sort in self.given.items():
            owners = [f for f in self.counts if self.names.shortened(f.text) == name.rstrip("_")]
            indexed = isinstance(sort, sorts.Sequence)
            fitting = [f for f in owners if indexed == ("i" in f.form and f.form[0] != "=")]
            yield from (
                (family, sort) for family in fitting or owners if family.kind in ("symbol", "call")
            )

    def _declare_by_link(self, link: Link, section: int) -> Iterator[tuple[Term, Rank]]:
        """Cast the votes of `x in S`, `A > 0` and `f : A -> B`, and give what is declared."""
        is_definite = link.relation in (r"\succ", r"\succeq") and link.right.text == "0"
        if not is_definite and link.relation not in (r"\in", r"\to", r"\subseteq", r"\subset"):
            return
        left, right = (self.parser.row_or_nothing(side.text) for side in (link.left, link.right))
        if is_definite:
            terms = (self._term(row, section) for row in cut(left, ["COMMA"])[0] if len(row) == 1)
            for term in terms:
                if term and term.head == "symbol" and family_of(term).is_capital:
                    yield term, "matrix"
                    self.ranks.declare(term, "matrix", section)
            return
        rank = declarations.rank_of_members(right)
        if link.relation == r"\to":
            named = function_named(left)
            if named and (symbol := self._term(named, section)) and symbol.head == "symbol":
                function = function_of(symbol)
                self.ranks.declare(function, rank, section)
                first = declarations.rank_of_members(left[2:3])
                self.ranks.declare(argument_of(function, 0), first, section)
            return
        for row in cut(left, ["COMMA"])[0] if rank else ():
            if rank and row and row[0].kind != "DOTS" and (term := self._term(row, section)):
                if link.relation == r"\in":
                    yield term, rank
                    self.ranks.declare(term, rank, section, DECLARED)
                    if term.head in NAMED and declarations.is_oblong(right):
                        self.oblong.add(family_of(term))
                else:
                    self.ranks.declare(Family("member", spelt(term)), rank, section, WEAK)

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

    def settled(self, term: Term) -> Family:
        """`x_0` is an entry of the sequence `x_t` if there is one, and of the same rank."""
        family = family_of(term)
        if not family.form.startswith("=") or term.head != "symbol":
            return family
        wider, table = general(term), self.ranks.table
        same = table.get(wider, "scalar") == table.get(family, "scalar")
        is_digit = all(len(index.text) == 1 for index in term.args)
        same &= not self.extents.is_own_limit(term)
        return wider if wider in self.sequences and same and is_digit else family

    def _find_kinds(self) -> None:
        """Which symbols are sequences, events and the like."""
        letters: dict[Family, set[str]] = defaultdict(set)
        for term in self.terms:
            if term.head == "symbol":
                letters[general(term)].update(i.text for i in term.args if i.head != "number")
        # Those whose indices can only be read as coordinates, as they never count steps.
        self.coordinates = {
            f for f, seen in letters.items() if {"i", "j"} & seen and seen <= _PLACES
        }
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
        self.has_norms = any(term.head == "norm" for term in self.terms)
        self.differentiated = {
            family_of(term.args[0]) for term in self.terms if term.head == "grad"
        }

    def _functions_of_outcome(self) -> set[Family]:
        r"""X, Y, Z and those that only ever take `\omega`, if that lies in a set."""
        sets = (e.right for e, _, _ in self._listed if e.relation == "in" and e.left == _OUTCOME)
        if not any(each.text[:1].isupper() for each in sets):
            return set()
        omegas = [f for f in self.counts if f.kind == "symbol" and f.letter == "omega"]
        if len(omegas) > 1 or self.ranks.table.get(family_of(_OUTCOME), "scalar") != "scalar":
            return set()
        calls = [term for term in self.terms if term.head == "call"]
        others = {family_of(call) for call in calls if call.args[1:] != (_OUTCOME,)}
        others = {family for family in others if family.text not in _VARIABLES}
        return set(map(family_of, calls)) - others - self.differentiated

    def _find_dependence(self) -> None:
        has_means = any(term.head in ("E", "P", "Var") for term in self.terms)
        self._of_outcome = self._functions_of_outcome() if has_means else set()
        found = Dependence(
            self.settled, lambda family: self.ranks.table.get(family, "scalar") == "scalar"
        )
        for equation, place, opens in self._listed:
            found.note_link(equation.left, equation.relation, equation.right, place, opens)
        self.unreal: dict[int, set[Family]] = defaultdict(set)  # by section: complex numbers
        self._others: dict[int, set[Family]] = defaultdict(set)  # and what is no number at all
        self._abridged: dict[int, set[Family]] = defaultdict(set)
        self.in_function_space: set[Family] = set()
        structures: set[Family] = set()
        drawn: list[tuple[Row, Place]] = []
        for number, what, place in self._said:
            kept = {"random": found.said_random, "fixed": found.said_fixed, "structure": structures}
            kept |= {"unreal": self.unreal[place.section], "other": self._others[place.section]}
            kept["abridged"] = self._abridged[place.section]
            if what in kept:
                rows = subjects_of(self.parser, self._passages.formulas[number][0])
                kept[what].update(self._families(rows, place))
                drawn += [(row, place) for row in rows if what == "random"]
        for link, place in self._passages.links():
            left, right = (self.parser.row_or_nothing(s.text) for s in (link.left, link.right))
            members = cut(left, ["COMMA"])[0]
            if link.relation == r"\sim" and (len(right) > 1 or link.right.text in _LAWS):
                found.said_random.update(self._families(members, place))
                drawn.append((left, place))
            elif link.relation == r"\in" and _FUNCTION_SPACE.match(link.right.text):
                self.in_function_space.update(self._families(members, place))
            elif link.relation == r"\in" and declarations.is_unreal(right):
                self.unreal[place.section].update(self._families(members, place))
            elif link.relation == r"\in" and (
                declarations.is_of_transformations(right)
                or (structures and structures.intersection(self._families([right], place)))
            ):
                self._others[place.section].update(self._families(members, place))
        entries = (self._term(row, place.section) for row, place in drawn if len(row) == 1)
        self.drawn_starts = {each.text for each in entries if each and each.args == (ZERO,)}
        for equation, place, _ in self._listed if any(map(_is_phase, self.terms)) else ():
            parts = (*subterms(equation.left), *subterms(equation.right))
            if any(map(_is_phase, parts)) and ("i", place.section) not in self.usage.counted:
                self.unreal[place.section].add(family_of(_IMAGINARY))
        calls = (term for term in self.terms if term.head == "call")
        found.said_random.update(self.settled(c.args[0]) for c in calls if self.is_at_outcome(c))
        self.variables = set(found.said_random)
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


def _is_phase(term: Term) -> bool:
    r"""Whether a term is like `e^{i \theta}`, whose i is no real number."""
    if term.head != "exp" or term.args[0].head != "factors":
        return False
    factors = [part.args[0] if part.head == "neg" else part for part in term.args[0].args]
    return _IMAGINARY in factors and any(part.text in _ANGLES for part in factors)
