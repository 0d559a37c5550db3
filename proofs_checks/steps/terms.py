"""The terms that formulas share, and matching a general formula against them."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from lemmacheck.theory.language.likeness import summands
from lemmacheck.theory.language.tree import (
    OPERATORS,
    Apply,
    Assumption,
    Binder,
    Expr,
    Forall,
    Number,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    substitute,
    walk,
    with_children,
)

ZERO = Number(Fraction(0))
APPLIED = ("index", "call", "grad")  # the heads whose first argument is a name, not a value
AVERAGES = ("E", "Var", "P")
Ranges = tuple[tuple[str, Expr], ...]  # the indices bound around a term, the outermost first
Placed = tuple[Expr, Ranges]
Binding = dict[str, Expr]


def averages(node: Expr | Assumption) -> bool:
    """Whether it has a mean, a variance or a probability."""
    return any(has_head(part, *AVERAGES) for part in walk(node))


def root(node: Expr) -> str | None:
    """The name at the head of `x`, `x[t]` or `f[t](x)`."""
    while isinstance(node, Apply) and node.head in ("index", "call"):
        node = node.args[0]
    return node.name if isinstance(node, Variable) else None


def arguments(node: Expr) -> list[Expr]:
    """The indices and arguments of `x[t]` or `f[t](x)`."""
    if isinstance(node, Apply) and node.head in ("index", "call"):
        return [*arguments(node.args[0]), *node.args[1:]]
    return []


def offset(node: Expr) -> tuple[Expr | None, Fraction]:
    """`t + 1` as `t` and 1. A numeral has no first part."""
    if isinstance(node, Number):
        return None, node.value
    if isinstance(node, Apply) and node.head in ("+", "-"):
        (left, first), (right, second) = map(offset, node.args)
        if right is None:
            return left, first + second if node.head == "+" else first - second
        if left is None and node.head == "+":
            return right, first + second
    if isinstance(node, Apply) and node.head == "neg" and isinstance(node.args[0], Number):
        return None, -node.args[0].value
    return node, Fraction(0)


def shifted(node: Expr, by: Fraction | int = 0) -> Expr:
    base, amount = offset(node)
    amount += by
    size = Number(abs(amount))
    if base is None:
        return size if amount >= 0 else Apply("neg", (size,))
    return Apply("+" if amount > 0 else "-", (base, size)) if amount else base


def instance(node: Any, binding: Mapping[str, Expr]) -> Any:
    """A substitution, after which `x[t - 1 + 1]` is written `x[t]`."""
    changed = {name: value for name, value in binding.items() if value != Variable(name)}
    return _tidy(substitute(node, changed)) if changed else node


def _tidy(node: Any) -> Any:
    parts = [_tidy(part) for part in children(node)]
    if has_head(node, "index") or (isinstance(node, Binder) and node.head != "integral"):
        parts[1:] = map(shifted, parts[1:])
    return with_children(node, parts)


def placed_terms(node: Any, ranges: Ranges = ()) -> Iterator[tuple[Expr, Ranges]]:
    """Every part that is no arithmetic, with the indices bound around it. Indices are left out."""
    if isinstance(node, Binder | Over | Forall):
        span = Apply("..", (node.low, node.high)) if isinstance(node, Binder) else node.range
        if not isinstance(node, Forall):
            yield node, ranges
        yield from placed_terms(node.body, (*ranges, (node.index, span)))
        return
    parts = children(node)
    if isinstance(node, Variable) or (isinstance(node, Apply) and node.head not in OPERATORS):
        yield node, ranges
        if has_head(node, *APPLIED):
            parts = () if has_head(node, "index") else parts[1:]
    for part in parts:
        yield from placed_terms(part, ranges)


def for_each(body: Assumption, ranges: Ranges) -> Assumption:
    """With those of the indices bound that it has."""
    for index, span in reversed(ranges):
        if index in free_variables(body):
            body = Forall(index, span, body)
    return body


@lru_cache(maxsize=8192)
def terms(node: Any) -> frozenset[Expr]:
    """The terms of a formula. Every bound index is spelt alike, so that sums can share them."""
    found = set()
    for term, ranges in placed_terms(node):
        if isinstance(term, Binder | Over):
            continue
        bound = {name: Variable("") for name, _ in ranges}
        found.add(substitute(term, bound) if bound else term)
    return frozenset(found - {Variable("")})


def changed_parts(link: Relation) -> tuple[list[Expr], list[Expr]]:
    """The summands of each side that the other side lacks."""
    left, right = Counter(summands(link.left)), Counter(summands(link.right))
    return [part.term for part in left - right], [part.term for part in right - left]


@lru_cache(maxsize=8192)
def open_terms(fact: Assumption) -> frozenset[Expr]:
    """The terms that one side has and the other lacks, once what they share is cancelled."""
    bound: dict[str, Expr] = {}
    while isinstance(fact, Forall):
        bound[fact.index], fact = Variable(""), fact.body
    if not isinstance(fact, Relation):
        return terms(fact)
    sides = changed_parts(substitute(fact, bound) if bound else fact)
    left, right = (frozenset().union(*map(terms, side)) for side in sides)
    return left ^ right


def index_letters(node: Any) -> set[str]:
    """The free letters that stand in an index."""
    inside = [
        part.args[1] for part in walk(node) if isinstance(part, Apply) and part.head == "index"
    ]
    return set().union(*map(free_variables, inside)) & free_variables(node)


def match(pattern: Any, target: Any, general: Collection[str], binding: Binding) -> Binding | None:
    """The binding extended so that the pattern becomes the target, as it is written."""
    if isinstance(pattern, Variable) and pattern.name in general:
        if pattern.name not in binding:
            return {**binding, pattern.name: target}
        return binding if offset(binding[pattern.name]) == offset(target) else None
    if isinstance(pattern, Binder | Over):
        return _match_binder(pattern, target, general, binding)
    if not isinstance(pattern, Apply):
        return binding if pattern == target else None
    if not has_head(target, pattern.head) or len(pattern.args) != len(target.args):
        return None
    found: Binding | None = binding
    for place, (part, other) in enumerate(zip(pattern.args, target.args, strict=True)):
        step = _match_index if place and pattern.head == "index" else match
        if found is None or (found := step(part, other, general, found)) is None:
            return None
    return found


def _match_index(
    pattern: Expr, target: Expr, general: Collection[str], binding: Binding
) -> Binding | None:
    base, amount = offset(pattern)
    if isinstance(base, Variable) and base.name in general:
        return match(base, shifted(target, -amount), general, binding)
    return binding if offset(target) == (base, amount) else match(pattern, target, general, binding)


def _match_binder(
    pattern: Binder | Over, target: Any, general: Collection[str], binding: Binding
) -> Binding | None:
    if type(target) is not type(pattern) or target.head != pattern.head:
        return None
    found: Binding | None = binding
    for limit, other in zip(children(pattern)[1:], children(target)[1:], strict=True):
        if found is None or (found := _match_index(limit, other, general, found)) is None:
            return None
    hidden = Variable("")
    bodies = [substitute(node.body, {node.index: hidden}) for node in (pattern, target)]
    found = match(bodies[0], bodies[1], general, found or {})
    escaped = found is not None and any("" in free_variables(value) for value in found.values())
    return None if escaped else found
