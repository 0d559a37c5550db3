"""Letters out of place: an index outside its sum, a wrong one inside it, and a stray in a copy."""

from collections import Counter
from collections.abc import Set

from lemmacheck.proofs_checks.steps.terms import index_letters
from lemmacheck.theory.language.tree import (
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    size,
    substitute,
    walk,
)

LONG_COPY = 7  # nodes


def escaped_index(link: Relation) -> tuple[str, Expr] | None:
    """An index of a sum, and an entry that has it on one side only, before its sum has begun."""
    for side, other in ((link.right, link.left), (link.left, link.right)):
        # One term may well be at most its sum.
        summed = {one.index for one in _sums(side) + _sums(other) * (link.op == "==")}
        for name in sorted(summed & free_variables(side) - free_variables(other)):
            for part in walk(side):
                if isinstance(part, Binder | Over) and part.index == name:
                    break  # what comes after a sum may be meant to be in it
                if has_head(part, "call") and Variable(name) in children(part):
                    break  # an opaque term may bind it
                if has_head(part, "index") and name in free_variables(children(part)[1]):
                    return name, part
    return None


def stray_letter(link: Relation, numbers: Set[str]) -> tuple[str, str] | None:
    """One of `numbers` that an equation has only once, in a copy of a part of the other side.

    With it comes the letter that the original has there, and which both sides have elsewhere.
    """
    counts = Counter(part for side in children(link) for part in walk(side))
    for side, other in ((link.right, link.left), (link.left, link.right)) * (link.op == "=="):
        shared = sorted(numbers & free_variables(side) & free_variables(other))
        originals = set(walk(other))
        for name in sorted(numbers & free_variables(side) - free_variables(other)):
            if counts[Variable(name)] > 1:
                continue
            around = (part for part in walk(side) if name in free_variables(part))
            for part in (part for part in around if size(part) >= LONG_COPY and part != side):
                for kept in shared:
                    if substitute(part, {name: Variable(kept)}) in originals:
                        return name, kept
    return None


def foreign_index(link: Relation) -> tuple[str, Expr, Expr] | None:
    """A sum's index, and an entry in the sum where the other side of an equation has that index."""
    for side, other in ((link.right, link.left), (link.left, link.right)) * (link.op == "=="):
        entries = {
            substitute(part, {one.index: Variable("")})
            for one in _sums(other)
            for part in walk(one.body)
            if has_head(part, "index") and one.index in free_variables(part)
        }
        for one in _sums(side):
            if one.index in free_variables(one.body):
                continue
            for name in sorted(index_letters(one.body) & free_variables(side)):
                for part in walk(one.body) if name not in free_variables(other) else ():
                    if substitute(part, {name: Variable("")}) in entries:
                        return one.index, part, substitute(part, {name: Variable(one.index)})
    return None


def _sums(term: Expr) -> list[Binder | Over]:
    found = (part for part in walk(term) if isinstance(part, Binder | Over))
    return [part for part in found if part.head in ("sum", "prod")]
