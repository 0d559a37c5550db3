"""Which symbols are scalars, vectors or matrices.

Declarations and uses vote. What is known then spreads through sums, products and equations, and
what is left is settled by custom: by its font, by its kin (`x^*` is like `x`), or as a scalar.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from lemmacheck.theory.documents.notation.families import (
    NAMED,
    PARAMETERS,
    Family,
    family_of,
    general,
)
from lemmacheck.theory.documents.notation.products import (
    Wanted,
    numerators,
    rank_of_product,
    wishes_of,
)
from lemmacheck.theory.language.latex.elaboration import SEMIDEFINITE, Rank
from lemmacheck.theory.language.latex.operators import NAMED_NORMS
from lemmacheck.theory.language.latex.terms import ZERO, Term, spelt, subterms

DECLARED, PLAIN, WEAK = 12, 3, 1  # the weights of a declaration, of a telling use, and of a hint
_ROUNDS = 6
_PASSING = ("neg", "E", "sum", "integral")  # the value has the rank of the first argument
_ENTRYWISE = ("odot", "oslash", "dagger", "star", "bar", "hat", "tilde")
_TRANSPOSED: dict[Wanted, Rank] = {"vector": "row", "row": "vector", "matrix": "matrix"}
_SIZES = {Family("symbol", letter) for letter in "dnNT"}
_WEIGHTS = ("A", "M", "Q", "V", "Sigma", "Lambda")
_MATRIX_WORDS = ("diag", "Diag", "Cov", "blkdiag", "Id", "sym", "Sym")


class Equation(NamedTuple):
    """Two sides and their relation; or one term, with the relation empty."""

    left: Term
    relation: str
    right: Term
    section: int


class _Ballot(NamedTuple):
    """An equation's votes. They stay the same until a rank that it asked for becomes known."""

    votes: list[tuple[Family, Wanted, int]]
    unknown: set[Family]


class Ranks:
    def __init__(self) -> None:
        self._votes: dict[Family, Counter[Wanted]] = defaultdict(Counter)
        self._local: dict[tuple[Family, int], Counter[Wanted]] = defaultdict(Counter)
        self.table: dict[Family, Rank] = {}
        self._exceptions: dict[tuple[Family, int], Rank] = {}
        self.declared: set[Family] = set()
        self._declared_in: set[tuple[Family, int]] = set()
        self.by_default: set[Family] = set()
        self._section = -1
        self._counters: list[Term] = []
        self._ballot = _Ballot([], set())

    def of(self, family: Family, section: int) -> Rank:
        return self._exceptions.get((family, section)) or self.table.get(family, "scalar")

    def alternatives(self, family: Family, section: int) -> list[Rank]:
        """The other ranks that a family may have. Only on evidence is it lowered to a scalar."""
        votes = self._votes.get(family, Counter())
        usual = self.of(family, section)
        ranks: tuple[Rank, ...] = ("scalar", "vector", "matrix")
        is_number = family.letter in PARAMETERS or family in _SIZES
        sure = usual == "scalar" and is_number and not votes["vector"]
        least = PLAIN if family.kind == "symbol" else WEAK
        lowered = votes["scalar"] >= least and (family, section) not in self._declared_in
        allowed = [
            r for r in ranks if r != usual and (lowered if r == "scalar" else votes[r] or not sure)
        ]
        return sorted(allowed, key=lambda rank: -votes[rank])

    def alone(self, left: Term, right: Term, section: int) -> Mapping[Family, Rank]:
        """The ranks that an equation would have with no document around it."""
        local = Ranks()
        local.infer([Equation(left, "==", right, section)])
        return local.table | dict.fromkeys(local.by_default, "scalar")

    def plainly(self, term: Term, section: int) -> Rank | None:
        """The rank of a term, where the evidence settles it."""
        self._section = section
        rank = self._known(term)
        return None if rank == "row" else rank

    def confidence(self, family: Family, section: int) -> float:
        votes = self._votes.get(family, Counter())
        own = votes[self.of(family, section)]
        return own / (votes.total() - own + 1)

    def declare(
        self, subject: Term | Family, rank: Wanted, section: int, weight: int = DECLARED
    ) -> None:
        self._section = section
        if isinstance(subject, Family):
            self._vote(subject, rank, weight)
        else:
            self._expect(subject, rank, weight if subject.head in NAMED else PLAIN)
        if isinstance(subject, Family) or subject.head in NAMED:
            family = subject if isinstance(subject, Family) else family_of(subject)
            self.declared.add(family)
            self._declared_in.add((family, section))

    def infer(self, equations: Iterable[Equation]) -> None:
        named = {equation: _named(equation) for equation in dict.fromkeys(equations)}
        pending = [(equation, set(map(family_of, terms))) for equation, terms in named.items()]
        kin = {family_of(term): general(term) for terms in named.values() for term in terms}
        for equation, _ in pending:
            self._equate(equation)
        self._decide()
        self._find_exceptions()
        customs: list[Callable[[Family], Rank | None]] = [
            lambda family: None,
            self._by_font,
            lambda family: self._by_kin(family, kin[family]),
            self._by_hint,
        ]
        ballots: dict[int, _Ballot] = {}  # by the `id` of their equations
        for custom in customs:
            unknown = [family for family in kin if family not in self.table]
            self.table |= {family: rank for family in unknown if (rank := custom(family))}
            for _ in range(_ROUNDS):
                pending = [pair for pair in pending if not self.table.keys() >= pair[1]]
                for equation, _ in pending:
                    ballots[id(equation)] = self._cast(equation, ballots.get(id(equation)))
                if not self._decide():
                    break
        self.by_default = kin.keys() - self.table.keys()

    def _cast(self, equation: Equation, earlier: _Ballot | None) -> _Ballot:
        self._ballot, self._section = _Ballot([], set()), equation.section
        if earlier is None or not self.table.keys().isdisjoint(earlier.unknown):
            self._equate(equation)
            return self._ballot
        for vote in earlier.votes:
            self._vote(*vote)
        return earlier

    def _settled(self, family: Family) -> Rank | None:
        rank = self.table.get(family)
        if rank is None:
            self._ballot.unknown.add(family)
        return rank

    def _decide(self) -> bool:
        size = len(self.table)
        for family, votes in self._votes.items():
            if family not in self.table and (rank := _winner(votes)):
                self.table[family] = rank
        return len(self.table) > size

    def _find_exceptions(self) -> None:
        """A section may use a letter in its own way."""
        for (family, section), votes in self._local.items():
            rank, usual = _winner(votes), self.table.get(family)
            if (
                rank
                and usual
                and rank != usual
                and votes[rank] >= max(PLAIN, 3 * votes[usual])
                and not (usual != "scalar" and votes["shaped"])
                and family.kind != "argument"
            ):
                self._exceptions[family, section] = rank

    def _by_font(self, family: Family) -> Rank | None:
        if family.kind in ("symbol", "call") and {"bf", "vec"} & set(family.marks):
            return "matrix" if family.is_capital else "vector"
        if family.letter == "one":
            return "matrix" if "_i_i" in family.form else "vector"
        if family.kind == "grad":
            return "matrix" if family.form.endswith("^{2}") else "vector"
        return "matrix" if family.letter in _MATRIX_WORDS else None

    def _by_kin(self, family: Family, wider: Family) -> Rank | None:
        if family.kind != "symbol":
            return None
        stems = [family.text.rsplit("_", cut)[0] for cut in range(len(family.marks) + 1)]
        forms = [wider.form, "", "_i", "^i"]
        others = [wider, *(Family("symbol", stem, form) for stem in stems for form in forms)]
        return next((self.table[other] for other in others if other in self.table), None)

    def _by_hint(self, family: Family) -> Rank | None:
        votes = self._votes.get(family, Counter())
        if votes["likely matrix"]:
            return "matrix"
        return "vector" if votes["shaped"] else None

    def _vote(self, family: Family, wanted: Wanted, weight: int) -> None:
        if not wanted or family in self.table:
            return
        self._ballot.votes.append((family, wanted, weight))
        if wanted == "shaped" and family.kind in ("symbol", "call") and not family.is_capital:
            wanted, weight = "vector", min(weight, PLAIN - 1)
        is_weak = wanted == "scalar" and weight <= WEAK
        if is_weak and family.kind == "symbol" and not family.form and "bf" in family.marks:
            return
        if wanted == "row":
            wanted = "likely matrix" if family.is_capital else None
        if wanted:
            self._votes[family][wanted] += weight
            self._local[family, self._section][wanted] += weight

    def _equate(self, equation: Equation) -> None:
        left, relation, right, self._section = equation
        one, other = self._known(left), self._known(right)
        if relation in SEMIDEFINITE:
            one = other = "matrix"
        elif relation == "in":
            members = Family("member", spelt(right))
            self._vote(members, one, WEAK)
            one, other = None, self._settled(members)
        elif relation not in ("==", "!=", "") and not {one, other} & {"matrix", "vector"}:
            one = other = "scalar"
        weight = PLAIN if relation in SEMIDEFINITE or "number" in (left.head, right.head) else WEAK
        self._expect(left, other, weight)
        self._expect(right, one, weight)

    def _known(self, term: Term) -> Rank | None:
        head, args = term.head, term.args
        if head == "apply" and term.text in _ENTRYWISE:
            return next(filter(None, map(self._known, args)), None)
        if head in NAMED:
            if term in self._counters:
                return "scalar"
            family = family_of(term)
            return self._exceptions.get((family, self._section)) or self._settled(family)
        if head in _PASSING or head == "/":
            return self._known(args[0])
        if head == "terms":
            ranks = [rank for rank in map(self._known, args) if rank]
            return max(ranks, key=ranks.count) if ranks else None
        if head == "factors":
            return rank_of_product(
                [self._known(factor) for factor in numerators(term)], "." in term.form
            )
        if head in ("transpose", "^"):
            rank = self._known(args[0])
            if head == "^" and (rank == "scalar" or args[1].text != "T"):
                return rank
            return _TRANSPOSED.get(rank)
        return None if term == ZERO or head in ("rate", "O") else "scalar"

    def _expect(self, term: Term, wanted: Wanted, weight: int) -> None:
        """Vote for what a term must be made of, if it is to have a rank."""
        head, args = term.head, term.args
        if head in NAMED:
            self._expect_named(term, wanted, weight)
        elif head == "terms":
            ranks = [self._known(part) for part in args]
            for position, part in enumerate(args):
                others = [rank for rank in ranks[:position] + ranks[position + 1 :][:8] if rank]
                sibling = others[-1] if others and wanted in (None, "shaped") else None
                self._expect(part, sibling or wanted, WEAK if sibling else weight)
        elif head == "factors":
            self._expect_factors(term, wanted, weight)
        elif head == "transpose" or (head == "^" and self._is_transpose(term)):
            self._expect(
                args[0], _TRANSPOSED.get(wanted) or "shaped", PLAIN if head != "^" else WEAK
            )
            if args[0].head in NAMED and family_of(args[0]).is_capital:
                self._vote(family_of(args[0]), "likely matrix", WEAK)
        elif head == "^":
            self._expect_power(term, wanted, weight)
        elif len(args) == 3 and args[2].head in ("range", "interval", "members"):
            self._expect_binder(term, wanted, weight)
        elif head == "norm":
            kind = NAMED_NORMS.get(term.text, "2" if not term.text else None)
            weighted = len(args) == 2 and (self._known(args[1]) == "matrix" or _is_weight(args[1]))
            if weighted:
                self._expect(args[1], "likely matrix", WEAK)
            inside: Wanted = (
                "matrix" if kind in ("F", "op") else "shaped" if kind or weighted else None
            )
            self._expect(args[0], inside, PLAIN)
        elif head == "dot":
            for one, other in (args, args[::-1]):
                partner = self._known(other)
                self._expect(one, partner if partner in ("vector", "matrix") else "shaped", PLAIN)
        elif head == "relation":
            self._equate(Equation(args[0], term.text, args[1], self._section))
        else:
            for position, part in enumerate(args):
                self._expect(part, *_of_argument(head, position, part, wanted, weight))

    def _is_transpose(self, power: Term) -> bool:
        base, exponent = power.args
        if exponent.head != "symbol" or exponent.text != "T":
            return False
        if rank := self._known(base):
            return rank != "scalar"
        return base.head in NAMED and family_of(base).letter not in PARAMETERS | {"q", "r", "p"}

    def _expect_named(self, term: Term, wanted: Wanted, weight: int) -> None:
        if term.head == "apply" and term.text in _ENTRYWISE:
            shaped = term.text in ("odot", "dagger")
            for part in term.args:
                self._expect(
                    part, self._known(term) or wanted or ("shaped" if shaped else None), WEAK
                )
            return
        if term not in self._counters:
            self._vote(family_of(term), wanted, weight)
        if term.text in ("I", "I_bf") and [size.text for size in term.args] in (
            ["d"],
            ["m"],
            ["n"],
        ):
            self._vote(family_of(term), "likely matrix", WEAK)
        if term.head == "grad" and term.args[0].head == "call" and not term.text:
            self._expect(term.args[0], "scalar", WEAK)
            first = term.args[0].args[1:2]
            for point in first:
                if not any(part.head == "grad" for part in subterms(point)):
                    self._expect(point, "shaped", WEAK)
                self._vote(family_of(term), "matrix" if self._known(point) == "matrix" else None, 9)
            if not first or self._known(first[0]) == "vector":
                self._vote(family_of(term), "vector", PLAIN)
        elif term.head == "grad" and term.text == "^{2}":
            points = term.args[0].args[1:2] if term.args[0].head == "call" else ()
            self._vote(family_of(term), "matrix", DECLARED if points else WEAK)
        elif term.head == "call":
            self._expect_arguments(term)
        elif term.head != "opaque":
            for part in term.args:
                is_index = term.head == "symbol" and part.text in ("i", "j", "t") and not part.args
                self._expect(part, "scalar" if is_index else None, WEAK)

    def _expect_arguments(self, call: Term) -> None:
        """A function of a vector in one place is so in the others."""
        for position, part in enumerate(call.args[1:]):
            slot = argument_of(family_of(call), position)
            self._vote(slot, self._known(part), WEAK)
            usual = self._settled(slot)
            is_word = len(call.args[0].text) > 1 and call.args[0].text[1] != "_"
            is_set = part.head in NAMED and {"cal", "bb"} & set(family_of(part).marks)
            self._expect(part, None if is_set or (is_word and usual != "vector") else usual, WEAK)

    def _expect_power(self, term: Term, wanted: Wanted, weight: int) -> None:
        base, exponent = term.args
        if exponent.text != "T":
            self._expect(exponent, "scalar", WEAK)
        if wanted is None and base.head in NAMED and exponent.head in ("number", "neg"):
            capital = family_of(base).is_capital
            wanted = None if capital else "scalar"
            if capital and exponent.head == "neg" and family_of(base).letter not in "LNTKM":
                wanted = "likely matrix"
        elif wanted in ("shaped", "vector") and exponent.head == "neg":
            wanted = "matrix" if wanted == "shaped" else None
        self._expect(base, wanted, min(weight, WEAK) if wanted == "scalar" else weight)

    def _expect_binder(self, term: Term, wanted: Wanted, weight: int) -> None:
        body, index, among = term.args
        counted = among.head != "members"
        for end in among.args if counted else ():
            self._expect(end, "scalar", PLAIN)
        if not counted and len(among.args) == 1:
            self._equate(Equation(index, "in", among.args[0], self._section))
        self._counters += [index] * counted
        if term.head in _PASSING or term.head == "prod":
            self._expect(body, wanted, weight)
        else:
            self._expect(body, "scalar", WEAK)
        del self._counters[len(self._counters) - counted :]

    def _expect_factors(self, term: Term, wanted: Wanted, weight: int) -> None:
        for sign, part in zip(term.form, term.args, strict=True):
            if sign == "/":
                self._expect(part, "scalar", PLAIN)
        factors = numerators(term)
        ranks = [self._known(factor) for factor in factors]
        flipped = [
            f.head == "transpose" or (f.head == "^" and self._is_transpose(f)) for f in factors
        ]
        wishes = wishes_of(factors, ranks, flipped, wanted, "." in term.form)
        for position, factor in enumerate(factors):
            self._expect(factor, wishes.get(position), weight if wanted != "scalar" else WEAK)


def argument_of(function: Family, position: int) -> Family:
    return Family("argument", function.text, f"{function.form} {position}")


def _of_argument(
    head: str, position: int, part: Term, wanted: Wanted, weight: int
) -> tuple[Wanted, int]:
    if head in ("trace", "det", "lambda_min", "lambda_max"):
        return "matrix", PLAIN
    if head in _PASSING or head == "/":
        return (wanted, weight) if position == 0 else ("scalar" if head == "/" else None, PLAIN)
    if head in ("P", "Var", "law", "indicator", "holds", "and", "or", "members"):
        return None, WEAK
    if head in ("abs", "exp", "log") and part.head in NAMED and family_of(part).is_capital:
        return None if head == "abs" else "scalar", WEAK
    return "scalar", WEAK if head == "abs" else PLAIN - 1


def _is_weight(below: Term) -> bool:
    """Whether the subscript of a norm looks like a matrix, and not like a space."""
    is_inverse = below.head == "^" and below.args[1].head == "neg"
    symbol = below.args[0] if is_inverse else below
    if symbol.head != "symbol" or "cal" in symbol.text:
        return False
    return symbol.text.partition("_")[0] in _WEIGHTS or (is_inverse and symbol.text[0].isupper())


def _winner(votes: Counter[Wanted]) -> Rank | None:
    shaped = votes["shaped"]
    scores: dict[Rank, int] = {
        "matrix": votes["matrix"] and votes["matrix"] + shaped + min(votes["likely matrix"], 2),
        "vector": votes["vector"] and votes["vector"] + shaped,
        "scalar": votes["scalar"] if votes["scalar"] > shaped else 0,
    }
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _named(equation: Equation) -> list[Term]:
    sides = (equation.left, equation.right)
    return [term for side in sides for term in subterms(side) if term.head in NAMED]
