r"""Hypotheses as authors write them: `p, q \in (0, 1)`, `0 < \eta \le 1/L`, `n = 1, 2, \dots`."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from lemmacheck.theory.language import building
from lemmacheck.theory.language.domains import narrowed
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.layout import is_letter
from lemmacheck.theory.language.latex.tokens import COMPARISONS, Token, outermost, split
from lemmacheck.theory.language.latex.vocabulary import word_set
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import (
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
    infinity_sign,
)
from lemmacheck.theory.language.writing import NIL, UNIT

S = TypeVar("S", bound=Sort)
MAX_LISTED = 30  # names or bounds in one hypothesis
# What a word says of the variables beside it: whether they are whole, and how they compare with 0.
ADJECTIVES = {
    "integer": (True, None),
    "natural": (True, ">"),
    "real": (False, None),
    "positive": (False, ">"),
    "negative": (False, "<"),
    "nonnegative": (False, ">="),
    "nonpositive": (False, "<="),
    "nonzero": (False, "!="),
}
# Where custom is divided over 0, as for N and R+, it is left out.
_SUBSETS = {"": None, "+": ">", "++": ">", ">0": ">", ">=0": ">=", "0": ">="}
_FILLERS = word_set(
    "for all any every each and if when whenever where with provided that such number"
)


@dataclass
class Hypotheses:
    """Relations, and the names that have been given a range, each with whether it is whole."""

    relations: list[Relation] = field(default_factory=list)
    names: dict[str, bool] = field(default_factory=dict)

    def add(self, other: "Hypotheses") -> None:
        self.relations += other.relations
        for name, whole in other.names.items():
            self.names[name] = whole or self.names.get(name, False)

    def describe(self, names: Iterable[str], words: Iterable[str]) -> None:
        """Take in what adjectives such as `positive` and `integer` say of some names."""
        meanings = [ADJECTIVES[word] for word in words if word in ADJECTIVES]
        for name, (whole, sign) in itertools.product(list(names), meanings):
            relations = [Relation(sign, Variable(name), NIL)] if sign else []
            self.add(Hypotheses(relations, {name: whole}))

    def applied_to(self, declared: Mapping[str, S]) -> tuple[dict[str, S | Domain], list[Relation]]:
        """Domains narrowed by the rational bounds, and the relations that are left."""
        domains: dict[str, Domain] = {
            name: sort for name, sort in declared.items() if isinstance(sort, Domain)
        }
        assumptions = []
        for name, whole in self.names.items():
            if isinstance(domain := declared.get(name, Domain()), Domain):
                domains[name] = replace(domain, integer=whole or domain.integer)
        for relation in dict.fromkeys(self.relations):
            scalars = all(
                name in domains or name not in declared for name in free_variables(relation)
            )
            if not (bound := narrowed(domains, relation) if scalars else {}):
                assumptions.append(relation)
            domains |= bound
        return {**declared, **domains}, assumptions


class Sides(Protocol):
    """Whoever gives tokens their meaning. `near` is a place to point at, should there be none."""

    def side(self, tokens: list[Token], near: int) -> Expr: ...

    def relation(self, left: list[Token], comparison: Token, right: list[Token]) -> Relation: ...

    def other_set(self, members: list[list[Token]], where: list[Token], near: Token) -> Hypotheses:
        """Membership of a set that is no interval."""


def plain_words(text: str) -> list[str]:
    """Lower-case words, with `non-negative integers` spelt `nonnegative integer`."""
    words = re.findall("[a-z]+", text.lower().replace("non-", "non"))
    return [
        word[:-1] if word in ("integers", "reals", "numbers", "naturals") else word
        for word in words
    ]


def read_conditions(tokens: list[Token], reader: Sides) -> Hypotheses:
    r"""The end of a display: `\text{for all integers } n \ge 1 \text{ and } x > 0`."""
    found, last = Hypotheses(), Hypotheses()
    stretches, joints = split(tokens, ("TEXT", "QUAD", "ALIGN"))
    for joint, stretch in zip([None, *joints], stretches, strict=True):
        words = plain_words(joint.value) if joint else []
        if joint and not set(words) <= _FILLERS | ADJECTIVES.keys():
            raise Unreadable(joint.start, f'the condition "{joint.value:.40}" is not understood')
        stretch = [token for part in split(stretch, ["STOP"])[0] for token in part]
        if any(token.kind != "COMMA" for token in stretch):
            last = read_hypothesis(stretch, reader)
        last.describe(last.names, words)
        found.add(last)
    return found


def read_hypothesis(tokens: list[Token], reader: Sides) -> Hypotheses:
    """One stretch of mathematics. Bare names are only noted, as in `for all x, y`."""
    parts = [part for part in split(tokens, ["COMMA"])[0] if part]
    if len(parts) > MAX_LISTED or not parts:
        raise Unreadable(tokens[0].start if tokens else 0, "this is not a hypothesis")
    found = Hypotheses()
    if any(part[0].kind == "DOTS" for part in parts):
        (name, first), (equals,) = _sides(parts[0], ["=="])
        return _counting([name], [first, *parts[1:]], equals, reader)
    for sides, comparisons in _statements(parts):
        if [token.kind for token in comparisons] == ["IN"] and len(sides[1]) == 1:
            found.add(_membership(sides[0], sides[1][0], comparisons[0], reader))
        else:
            found.add(_comparisons(sides, comparisons, reader))
    return found


def _sides(part: list[Token], expected: list[str]) -> tuple[list[list[Token]], list[Token]]:
    sides, comparisons = split(part, COMPARISONS)
    if [token.value for token in comparisons] != expected:
        raise Unreadable(part[0].start, "this is not a hypothesis")
    return sides, comparisons


_Statement = tuple[list[list[list[Token]]], list[Token]]  # each side is a list of alternatives


def _statements(parts: list[list[Token]]) -> list[_Statement]:
    """Tell the comma of `0 < p, q < 1`, which lists names, from that of `p > 0, q < 1`."""
    statements: list[_Statement] = []
    for part in parts:
        (first, *others), comparisons = split(part, COMPARISONS)
        sides, earlier = statements[-1] if statements else ([[[]]], [])
        listed = is_letter(sides[-1][-1]) and is_letter(first)
        if listed and earlier and comparisons:
            listed = earlier[-1].value[:1] == comparisons[0].value[:1] and len(earlier) == 1
            if listed and is_letter(sides[0][0]):
                raise Unreadable(first[0].start, "the comma may list names, or part two relations")
        if listed:
            sides[-1].append(first)
            sides += [[other] for other in others]
            earlier += comparisons
        else:
            statements.append(([[side] for side in [first, *others]], comparisons))
    return statements


def _comparisons(
    sides: list[list[list[Token]]], comparisons: list[Token], reader: Sides
) -> Hypotheses:
    near = next((token.start for side in sides for token in side[0]), 0)
    relations = []
    for lefts, comparison, rights in zip(sides, comparisons, sides[1:], strict=False):
        relations += [
            reader.relation(left, comparison, right) for left in lefts for right in rights
        ]
    trees = [tree for relation in relations for tree in (relation.left, relation.right)]
    trees = trees if comparisons else [reader.side(tokens, near) for tokens in sides[0]]
    letters = [tree.name for tree in trees if isinstance(tree, Variable)]
    if not comparisons and len(letters) < len(trees):
        raise Unreadable(near, "this is not a hypothesis")
    relations = [relation for relation in relations if not building.only_says_finite(relation)]
    names = letters or sorted(set().union(*map(free_variables, relations)))
    return Hypotheses(relations, dict.fromkeys(names, False))


def _members(
    sides: list[list[Token]], near: Token, reader: Sides, whole: bool
) -> tuple[list[Expr], Hypotheses]:
    """The terms that are placed in a set, and the names among them."""
    trees = [reader.side(side, near.start) for side in sides]
    names = [tree.name for tree in trees if isinstance(tree, Variable)]
    if whole and len(names) < len(trees):
        raise Unreadable(near.start, "only a variable may be said to be an integer")
    return trees, Hypotheses([], dict.fromkeys(names, whole))


def _membership(
    sides: list[list[Token]], where: list[Token], near: Token, reader: Sides
) -> Hypotheses:
    if where and where[0].kind == "SET":
        script = "".join(token.value or "?" for token in where[2:] if "BRACE" not in token.kind)
        if script in _SUBSETS and all(token.kind in ("UP", "DOWN") for token in where[1:2]):
            sign = _SUBSETS[script] or (">" if where[0].value == "N" else None)
            trees, found = _members(sides, near, reader, where[0].value != "R")
            found.relations += [Relation(sign, tree, NIL) for tree in trees if sign]
            return found
    elif [token.kind for _, token in outermost(where)] == ["OPEN", "CLOSE"]:
        brackets, ends = (where[0].value, where[-1].value), split(where[1:-1], ["COMMA"])[0]
        if brackets == ("curly", "curly") and any(token.kind == "DOTS" for token in where):
            return _counting(sides, ends, near, reader)
        if len(ends) == 2 and set(brackets) <= {"round", "square"}:
            low, high = (reader.side(end, near.start) for end in ends)
            return _between(*_members(sides, near, reader, False), low, high, brackets)
        if len(ends) == 1 and brackets == ("square", "square"):
            high = reader.side(ends[0], near.start)
            return _between(*_members(sides, near, reader, True), UNIT, high, brackets)
    return reader.other_set(sides, where, near)


def _counting(
    sides: list[list[Token]], listed: list[list[Token]], near: Token, reader: Sides
) -> Hypotheses:
    r"""`1, 2, \dots` or `0, \dots, n`."""
    dots = [[token.kind for token in part] == ["DOTS"] for part in listed]
    values = [
        reader.side(part, near.start) for part, dot in zip(listed, dots, strict=True) if not dot
    ]
    first = values[: dots.index(True)] if dots.count(True) == 1 else []
    numerals = [tree.value for tree in first if isinstance(tree, Number) and tree.value % 1 == 0]
    steps = {after - before for before, after in itertools.pairwise(numerals)}
    if not first or (len(numerals) < len(first) > 1) or steps - {1} or len(values) > len(first) + 1:
        raise Unreadable(near.start, "this list is not a run of consecutive integers")
    high = values[-1] if len(values) > len(first) else building.INFINITY
    return _between(*_members(sides, near, reader, True), first[0], high, ("square", "square"))


def _between(
    trees: list[Expr], found: Hypotheses, low: Expr, high: Expr, brackets: tuple[str, str]
) -> Hypotheses:
    for tree in trees:
        if infinity_sign(low) >= 0:
            found.relations.append(Relation(">" if brackets[0] == "round" else ">=", tree, low))
        if infinity_sign(high) <= 0:
            found.relations.append(Relation("<" if brackets[1] == "round" else "<=", tree, high))
    return found
