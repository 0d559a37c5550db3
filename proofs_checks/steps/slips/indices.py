"""An index that stands outside its sum, and a sum whose terms have another index than its own."""

from lemmacheck.proofs_checks.steps.terms import has_head, index_letters, summands
from lemmacheck.theory.language.tree import (
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    free_variables,
    substitute,
    walk,
)


def escaped_index(link: Relation) -> tuple[str, Expr] | None:
    """An index that both sides sum over, and a term that has it before any sum has begun."""
    for side, other in ((link.right, link.left), (link.left, link.right)):
        bound = {one.index for one in _sums(side)} & {one.index for one in _sums(other)}
        for _, term in summands(side):
            if _sums(term):
                break  # what comes after a sum may be meant to be in it
            for name in sorted((bound & index_letters(term)) - free_variables(other)):
                return name, term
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
