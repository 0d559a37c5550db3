"""The hypotheses gathered from prose, and the claim that they make of a display."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from lemmacheck.theory.language.claims import assemble
from lemmacheck.theory.language.domains import narrowed
from lemmacheck.theory.language.latex.hypotheses import Hypotheses
from lemmacheck.theory.language.latex.tokens import Token
from lemmacheck.theory.language.latex.vocabulary import VARIANTS
from lemmacheck.theory.language.tree import (
    Binder,
    Claim,
    Constant,
    Domain,
    Relation,
    Variable,
    children,
    free_variables,
    walk,
)

MAX_HYPOTHESES = 100  # in one lemma with its proof
_COUNTERS = frozenset("ijkmndKNT")  # after `n >= 1`, these are taken to be integers


@dataclass
class Knowledge:
    """Hypotheses, and for each letter a reason to think that there may be more."""

    relations: list[Relation] = field(default_factory=list)
    names: dict[str, bool] = field(default_factory=dict)  # whether each is an integer
    reals: set[str] = field(default_factory=set)  # said in so many words to be real
    doubts: dict[str, str] = field(default_factory=dict)  # by letter; "" stands for all

    def copy(self) -> "Knowledge":
        return Knowledge([*self.relations], {**self.names}, {*self.reals}, {**self.doubts})

    def learn(self, found: Hypotheses, *, said_real: bool = False) -> None:
        """A new hypothesis takes the place of those that it contradicts, as in a new case."""
        if max(len(self.relations), len(self.names)) > MAX_HYPOTHESES:
            self.doubt_all(f"the text has more hypotheses than the limit of {MAX_HYPOTHESES}")
            return
        kept = [
            old for old in self.relations if not any(_clash(old, new) for new in found.relations)
        ]
        self.relations = list(dict.fromkeys(kept + found.relations))
        self.names |= {
            name: whole or self.names.get(name, False) for name, whole in found.names.items()
        }
        for side in (side for relation in found.relations for side in children(relation)):
            if isinstance(side, Constant) and not found.names:
                self.doubt_names([side.name], f"the text gives {side.name} a range")
        self.reals.update(found.names if said_real else ())

    def forget_bounds(self, names: Collection[str]) -> None:
        """`for all real x` starts afresh, whatever range an earlier sentence gave."""
        self.relations = [
            old for old in self.relations if narrowed({}, old).keys().isdisjoint(names)
        ]

    def doubt(self, tokens: Iterable[Token], why: str) -> None:
        self.doubt_names([token.value for token in tokens if token.kind == "LETTER"], why)

    def doubt_names(self, names: Iterable[str], why: str) -> None:
        for name in names:
            self.doubts.setdefault(_letter(name), why)

    def doubt_all(self, why: str) -> None:
        self.doubts.setdefault("", why)

    def claim(self, links: Sequence[Relation]) -> tuple[Claim, str | None]:
        """The links under the hypotheses that bear on them, and any doubt that those are all."""
        names, relations = self._bearing_on(links)
        given = {name: whole for name, whole in self.names.items() if name in names}
        domains, assumptions = Hypotheses(relations, given).applied_to({})
        limits = _counted_by_sums(links)
        for name, domain in domains.items():
            counts = name in _COUNTERS and domain.low in (0, 1, 2, 3) and not domain.low_open
            if domain.integer or name in limits or (counts and name not in self.reals):
                domains[name] = _whole(domain)
        nodes = [node for link in links for node in walk(link)]
        constants = [node.name for node in nodes if isinstance(node, Constant)]
        unstated = sorted(names - set(given))
        doubts = [
            self.doubts.get(letter) for letter in [*map(_letter, sorted(names)), *constants, ""]
        ]
        doubts += [f"the text gives no range for {', '.join(unstated)}"] * bool(unstated)
        return assemble(links, domains, assumptions), next(filter(None, doubts), None)

    def _bearing_on(self, links: Sequence[Relation]) -> tuple[set[str], list[Relation]]:
        """The variables of the links, with all that the hypotheses tie to them."""
        names = set().union(*map(free_variables, links))
        listed = [(relation, free_variables(relation)) for relation in self.relations]
        while True:
            bearing = [
                (relation, used) for relation, used in listed if _bears(relation, used, names)
            ]
            grown = names.union(*(used for _, used in bearing))
            if grown == names:
                return names, [relation for relation, _ in bearing]
            names = grown


def _bears(relation: Relation, used: set[str], names: set[str]) -> bool:
    """A definition such as `c = 2/x` says nothing about x, unless c is in play."""
    defined = _defined_by(relation)
    return defined in names if defined else bool(used & names)


def _defined_by(relation: Relation) -> str | None:
    if relation.op == "==" and isinstance(relation.left, Variable):
        return relation.left.name
    return None


def _clash(old: Relation, new: Relation) -> bool:
    """Whether two bounds leave a variable one value at most, or one of them fixes it anew."""
    if name := _defined_by(old):
        return name == _defined_by(new) or name in narrowed({}, new)
    first, second = narrowed({}, old), narrowed({}, new)
    if not first or first.keys() != second.keys():
        return False
    both = list(narrowed(first, new).values())
    return not both or both[0].low == both[0].high


def _letter(name: str) -> str:
    letter = name.partition("_")[0]
    return VARIANTS.get(letter, letter)


def _counted_by_sums(links: Sequence[Relation]) -> set[str]:
    binders = [node for link in links for node in walk(link) if isinstance(node, Binder)]
    ends = [end for node in binders if node.head != "integral" for end in (node.low, node.high)]
    return {end.name for end in ends if isinstance(end, Variable)}


def _whole(domain: Domain) -> Domain:
    """The integers of an interval, with its lower end written as the first of them."""
    if domain.low is None:
        return replace(domain, integer=True)
    first = Fraction(math.floor(domain.low) + 1 if domain.low_open else math.ceil(domain.low))
    return replace(domain, integer=True, low=first, low_open=False) if first in domain else domain
