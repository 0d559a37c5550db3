"""A list of facts, with what the search wants to know about the set they describe."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lemmacheck.proofs_checks.kernel import (
    SIGNS,
    Condition,
    Ends,
    as_bound,
    bernstein_holds,
    sign,
    substituted,
    variables,
)
from lemmacheck.proofs_checks.provers.polynomial.sampling import Point, draws

T = TypeVar("T")


def holds(p: fmpq_mpoly, relation: str) -> bool:
    """Whether p is a constant that has the relation to 0."""
    return p.is_constant() and sign(p.leading_coefficient()) in SIGNS[relation]


class Slope(NamedTuple):
    fact: int
    slope: fmpq


class Region:
    """Points that are `inherited` come from a larger region and are known to meet the facts."""

    def __init__(
        self, ring: fmpq_mpoly_ctx, facts: Sequence[Condition], inherited: Iterable[Point] = ()
    ) -> None:
        self.ring = ring
        self.facts: list[Condition] = []
        self.supports: list[frozenset[int]] = []  # the variables of each fact
        self.box: Ends = {}  # the tightest constant bounds
        self.bound_facts: dict[tuple[int, int], int] = {}  # the fact that states each
        self._general: list[int] = []  # the facts that are neither bounds nor constants
        for fact in facts:
            self._add(fact)
        self._inherited = list(inherited)
        self._drawn: list[Point | None] = []
        self._remembered: dict[Callable, Any] = {}

    def _add(self, fact: Condition) -> None:
        index = len(self.facts)
        self.supports.append(frozenset(variables(fact[0])))
        if len(self.supports[index]) == 1 and (bound := as_bound(fact)):
            key, end = bound
            old = self.box.get(key)
            if not old or (key[1] * end.value, old.closed) > (key[1] * old.value, end.closed):
                self.box[key], self.bound_facts[key] = end, index
        elif self.supports[index] and fact not in self.facts:
            self._general.append(index)
        self.facts.append(fact)

    def extended(self, fact: Condition, inherited: Iterable[Point] | None = None) -> "Region":
        """The region with one more fact. It keeps the points that were handed down to this one."""
        other = Region(self.ring, (), self._inherited if inherited is None else inherited)
        other.facts += self.facts
        other.supports += self.supports
        other._general += self._general
        other.box |= self.box
        other.bound_facts |= self.bound_facts
        other._add(fact)
        return other

    @functools.cached_property
    def others(self) -> list[int]:
        """The facts that say more than the box does."""
        return [index for index in self._general if not self._box_implies(self.facts[index])]

    def _box_implies(self, fact: Condition) -> bool:
        p, relation = fact
        if relation[0] != ">" or p.total_degree() > 4 or len(p) > 8:
            return False
        return bernstein_holds(fact, self.box, substituted)

    def remember(self, function: Callable[["Region"], T], value: T | None = None) -> T:
        """function(self), computed only once, or not at all if its value is given."""
        if function not in self._remembered:
            self._remembered[function] = function(self) if value is None else value
        return self._remembered[function]

    def points(self, count: int) -> Iterator[Point]:
        """Up to `count` points of the region, always the same ones, drawn only when needed."""
        yield from self._inherited[:count]
        missing = self._missing(count)
        for attempt in range(2 * count):
            if missing <= 0 or (attempt == 6 + count // 2 and not any(self._drawn[:attempt])):
                return
            if attempt == len(self._drawn):
                self._drawn.append(next(self._draws, None))
            if point := self._drawn[attempt]:
                missing -= 1
                yield point

    def sampling_work(self, count: int) -> float:
        """What `points` costs, whether or not they have been drawn before."""
        missing = self._missing(count)
        return missing and missing * (self.ring.nvars() + 2 * len(self.others)) / 12

    def _missing(self, count: int) -> int:
        """How many points to draw. Handed-down points cost nothing, so half as many will do."""
        return max(0, count // 2 + 2 - len(self._inherited)) if self._inherited else count

    @functools.cached_property
    def _draws(self) -> Iterator[Point | None]:
        if self.false_fact() is not None:
            return iter(())
        return draws([self.facts[i] for i in self.others], self.box, self.ring.nvars())

    def false_fact(self) -> int | None:
        """A fact that is a false statement about a constant."""
        constants = [(i, *self.facts[i]) for i, own in enumerate(self.supports) if not own]
        return next((i for i, p, rel in constants if not holds(p, rel)), None)

    def usable(self) -> list[int]:
        """The facts that are not plainly implied by another."""
        return [*self.others, *self.bound_facts.values()]

    def relevant(self, p: fmpq_mpoly) -> list[int]:
        """The usable facts that bear on p: linked to its variables, and not through a loose end."""
        wanted, kept = set(variables(p)), self.usable()
        while loose := [
            x
            for x in set().union(*(self.supports[i] for i in kept)) - wanted
            if self._is_loose(x, [i for i in kept if x in self.supports[i]])
        ]:
            kept = [i for i in kept if loose[-1] not in self.supports[i]]
        while reached := {x for i in kept if self.supports[i] & wanted for x in self.supports[i]}:
            if reached <= wanted:
                break
            wanted |= reached
        return [i for i in kept if self.supports[i] & wanted]

    def _is_loose(self, x: int, own: list[int]) -> bool:
        """Whether these facts on x can, by the look of them, be met whatever the others are."""
        facts = [self.facts[i] for i in own if self.facts[i][1] != "!="]
        if sum(relation == "==" for _, relation in facts) == 1 and len(facts) <= 2:
            return all(p.degrees()[x] > 1 or p == self.ring.gen(x) for p, _ in facts)
        slopes = [p.derivative(x) for p, _ in facts]
        if any(rel == "==" for _, rel in facts) or not all(s.is_constant() for s in slopes):
            return False
        return len({slope.leading_coefficient() > 0 for slope in slopes}) <= 1

    def slopes(self, x: int) -> list[Slope]:
        """The usable inequalities c*x + r with a constant c other than 0."""
        own = [i for i in self.usable() if x in self.supports[i] and self.facts[i][1][0] == ">"]
        found = [(i, self.facts[i][0].derivative(x)) for i in own]
        return [Slope(i, c.leading_coefficient()) for i, c in found if c.is_constant()]

    @functools.cached_property
    def roots(self) -> dict[int, int]:
        """For each variable s that an equation a*s^n + b == 0 defines, that fact; later ones first.

        In s^2 == x^2 the root is the variable known not to be negative, or else the later one.
        """
        found = {}
        for index in self.others:
            p, relation = self.facts[index]
            if relation == "==":
                degrees, (_, strides) = p.degrees(), p.deflation()
                pure = [x for x in self.supports[index] if 1 < degrees[x] == strides[x]]
                if pure := [x for x in pure if x not in found]:
                    found[max(pure, key=lambda x: (self.starts_at_zero(x), x))] = index
        return dict(sorted(found.items(), reverse=True))

    @functools.cached_property
    def hypotheses(self) -> list[int]:
        """The facts that are neither constant bounds nor definitions of a principal root."""
        definitions = {index for s, index in self.roots.items() if self.starts_at_zero(s)}
        return [index for index in self.others if index not in definitions]

    def starts_at_zero(self, x: int) -> bool:
        low = self.box.get((x, 1))
        return low is not None and low.value >= 0

    def omitting(self, index: int) -> list[Condition]:
        """The facts with one of them made trivial, so that the others keep their numbers."""
        return [*self.facts[:index], (self.ring.constant(1), ">"), *self.facts[index + 1 :]]


_recent: deque[Region] = deque(maxlen=32)


def region_of(ring: fmpq_mpoly_ctx, facts: list[Condition]) -> Region:
    """The same facts come with many goals, so a recent region is used again, with its points."""
    for region in reversed(_recent):
        if region.ring is ring and region.facts == facts:
            return region
    _recent.append(Region(ring, facts))
    return _recent[-1]
