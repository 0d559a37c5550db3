"""What a document's sums and extrema run over."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from lemmacheck.theory.documents.notation.families import NAMED, Family, family_of, general
from lemmacheck.theory.documents.notation.passages import Place
from lemmacheck.theory.documents.notation.ranks import Equation
from lemmacheck.theory.language.latex.terms import BINDERS, ONE, ZERO, Term, spelt, subterms


class Extents:
    """`counts` says how often each family occurs in all."""

    def __init__(
        self, equations: Iterable[tuple[Equation, Place]], counts: Counter[Family]
    ) -> None:
        self.limits: set[Family] = set()  # what stands in a limit
        self.summed_over: dict[Family, Term] = {}  # sets, each with an index that runs over it
        self._first_limits: set[Family] = set()  # the `M_i`, where `M_1` stands in a limit
        self._ranges: dict[tuple[Term, Hashable], set[Term]] = defaultdict(set)
        self._as_set: Counter[Family] = Counter()
        for equation, place in equations:
            for term in (*subterms(equation.left), *subterms(equation.right)):
                if term.head in BINDERS and term.args[2].args:
                    self._note(term, place)
            if equation.relation == "in" and equation.right.head in NAMED:
                self._as_set[family_of(equation.right)] += 1
        self.only_sets = {f for f, count in self._as_set.items() if count >= counts[f]}

    def _note(self, binder: Term, place: Place) -> None:
        body, index, among = binder.args
        if binder.head != "integral":
            for scope in (place, place.section, *_indexed_by(index, body)):
                self._ranges[index, scope].add(among._replace(text=""))
        if among.head == "range":
            parts = [part for part in subterms(among) if part.head in ("symbol", "call")]
            self.limits.update(map(family_of, parts))
            self._first_limits.update(general(part) for part in parts if part.args == (ONE,))
        elif among.head == "members" and (members := among.args[0]).head in NAMED:
            self._as_set[family_of(members)] += 1
            if binder.head == "sum" and members.head in ("symbol", "apply"):
                self.summed_over[family_of(members)] = index

    def is_own_limit(self, symbol: Term) -> bool:
        """Whether `M_1`, and with it `M_2`, is a limit where `M_t` never is."""
        is_next = symbol.args != (ZERO,) and general(symbol) in self._first_limits
        return (is_next or family_of(symbol) in self.limits) and general(symbol) not in self.limits

    def usual(self, index: Term, body: Term, place: Place) -> Term | None:
        """The range of an index, if its sums nearby, or over these letters, have the same."""
        alike = [self._ranges.get((index, name), set()) for name in _indexed_by(index, body)]
        nearby = [self._ranges.get((index, scope), set()) for scope in (place, place.section)]
        some = set().union(*alike)
        shared = some.intersection(*filter(None, alike))
        ranges = nearby[0] & shared or nearby[0] & some or nearby[0] or some or nearby[1]
        only = next(iter(ranges)) if len(ranges) == 1 else None
        space = (Term("symbol", text=f"{index.text.upper()}_cal"),)  # any other set may be a subset
        return only if only and (only.head == "range" or only.args == space) else None

    def up_to(self, index: Term, among: Term, place: Place) -> Term | None:
        r"""The limits of `t \le T`, if the other sums up to T of its proof start alike."""
        condition = among.args[-1].text if among.head == "members" else ""
        ranges = [
            each
            for each in self._ranges.get((index, place), ())
            if each.head == "range" and each.args[0].head == "number"
            if condition == f"{index.text} <= {spelt(each.args[1])}"
        ]
        return ranges[0] if len(ranges) == 1 else None


def _indexed_by(index: Term, body: Term) -> set[str]:
    named = (part for part in subterms(body) if part.head in ("symbol", "call"))
    return {family_of(part).text for part in named if index in part.args}
