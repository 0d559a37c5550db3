"""What two terms share as they are written: summands, factors, and the parts that correspond."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Number,
    Over,
    Variable,
    children,
    walk,
)
from lemmacheck.theory.language.writing import UNIT, body_at, call, literal, plus, times

ALIKE = 0.3  # the share of their subterms that two parts have in common, if they correspond


class Summand(NamedTuple):
    term: Expr
    sign: int = 1


class Factor(NamedTuple):
    term: Expr
    divides: bool = False


Part = TypeVar("Part", Summand, Factor)


def summands(node: Expr, sign: int = 1) -> list[Summand]:
    if isinstance(node, Apply) and node.head in ("+", "-", "neg"):
        *kept, last = node.args
        first = [one for part in kept for one in summands(part, sign)]
        return first + summands(last, sign if node.head == "+" else -sign)
    if isinstance(node, Apply) and node.head in ("*", "/"):
        leading = summands(node.args[0])  # `-a*b` is written `(-a)*b`
        if len(leading) == 1 and leading[0].sign < 0:
            return [Summand(call(node.head, leading[0].term, node.args[1]), -sign)]
    return [Summand(node, sign)]


def factors(node: Expr, divides: bool = False) -> list[Factor]:
    match node:
        case Apply("*" | "/", (left, right)):
            return factors(left, divides) + factors(right, divides != (node.head == "/"))
        case Apply("neg", (inner,)) if inner != UNIT:
            return [Factor(literal(-1)), *factors(inner, divides)]
    return [Factor(node, divides)] if node != UNIT else []


def as_sum(parts: Sequence[Summand]) -> Expr:
    return plus(*(term if sign > 0 else call("neg", term) for term, sign in parts))


def as_product(parts: Sequence[Factor]) -> Expr:
    above, below = (times(*(x.term for x in parts if x.divides == side)) for side in (False, True))
    return above if below == UNIT else call("/", above, below)


def cancelled(
    ours: Sequence[Part], theirs: Sequence[Part], key: Callable[[Expr], object] = lambda x: x
) -> tuple[list[Part], list[Part], list[Part]]:
    """The parts that both have, and the rest of each. Parts with one key are the same."""
    shared, left, right = [], [], list(theirs)
    keys = [(key(part.term), part[1]) for part in right]
    for part in ours:
        if (own := (key(part.term), part[1])) in keys:
            shared.append(part)
            del right[keys.index(own)]
            keys.remove(own)
        else:
            left.append(part)
    return shared, left, right


def are_sums(left: Expr, right: Expr) -> bool:
    """Whether two sides are compared by summands. One that is a factor of the other is not."""
    ours, theirs = summands(left), summands(right)
    if any(Factor(a) in factors(b) and a != b for a, b in ((left, right), (right, left))):
        return False
    return len(ours) > 1 or len(theirs) > 1 or ours[0].sign < 0 > theirs[0].sign


def likeness(first: Expr, second: Expr) -> float:
    ours, theirs = (Counter(getattr(x, "head", x) for x in walk(n)) for n in (first, second))
    return (ours & theirs).total() / (ours | theirs).total()


def paired(ours: Sequence[Part], theirs: Sequence[Part]) -> list[tuple[list[Part], list[Part]]]:
    """Parts that correspond: in order if both have as many, else the most alike, then the rest."""
    if [part[1] for part in ours] == [part[1] for part in theirs]:
        return [([a], [b]) for a, b in zip(ours, theirs, strict=True)]
    scores = {
        (i, j): likeness(a.term, b.term)
        for i, a in enumerate(ours)
        for j, b in enumerate(theirs)
        if a[1] == b[1] and children(a.term) and children(b.term)
    }
    partners: dict[int, int] = {}
    for i, j in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[i, j] >= ALIKE and i not in partners and j not in partners.values():
            partners[i] = j
    left = [a for i, a in enumerate(ours) if i not in partners]
    right = [b for j, b in enumerate(theirs) if j not in partners.values()]
    pairs = [([ours[i]], [theirs[j]]) for i, j in sorted(partners.items())]
    return pairs + [(left, right)] * bool(left or right)


class Difference(NamedTuple):
    """Parts in which two terms differ, with what multiplies both and the binders around them."""

    left: Expr
    right: Expr
    scales: tuple[tuple[Expr, tuple[Binder | Over, ...]], ...] = ()
    binders: tuple[Binder | Over, ...] = ()


def differences(at: Difference) -> Iterator[Difference]:
    """The smallest parts that correspond and differ."""
    left, right = at.left, at.right
    if left == right:
        return
    if are_sums(left, right):
        pairs = paired(*cancelled(summands(left), summands(right))[1:])
        inner = [(_unsigned(a, b), _unsigned(b, a)) for a, b in pairs]
    elif any(isinstance(x, Apply) and x.head in ("*", "/") for x in (left, right)):
        common, first, second = cancelled(factors(left), factors(right))
        groups = paired(first, second)
        scales = [(x.term, at.binders) for x in common if not isinstance(x.term, Number)]
        at = at._replace(scales=(*at.scales, *scales))
        inner = [(_upright(a, b), _upright(b, a)) for a, b in groups]
    elif type(left) is not type(right) or getattr(left, "head", 0) != getattr(right, "head", 1):
        inner = []
    elif isinstance(left, Binder | Over) and isinstance(right, Binder | Over):
        same = children(left)[1:] == children(right)[1:]
        inner = [(left.body, body_at(right, Variable(left.index)))] if same else []
        at = at._replace(binders=(*at.binders, left)) if same else at
    else:
        same = len(children(left)) == len(children(right))
        inner = list(zip(children(left), children(right), strict=True)) if same else []
    if inner in ([], [(left, right)]):
        yield at
        return
    for a, b in inner:
        yield from differences(at._replace(left=a, right=b))


def _unsigned(own: list[Summand], other: list[Summand]) -> Expr:
    alike = len(own) == len(other) == 1 and own[0].sign == other[0].sign
    return own[0].term if alike else as_sum(own)


def _upright(own: list[Factor], other: list[Factor]) -> Expr:
    alike = len(own) == len(other) == 1 and own[0].divides == other[0].divides
    return own[0].term if alike else as_product(own)
