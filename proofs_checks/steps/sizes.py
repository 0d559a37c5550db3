"""The terms that a text defines as sizes, which are never negative."""

from collections.abc import Sequence
from dataclasses import replace

from lemmacheck.proofs_checks.steps.facts import Fact
from lemmacheck.proofs_checks.steps.instances import Instance
from lemmacheck.proofs_checks.steps.terms import ZERO, instance, match, root
from lemmacheck.theory.language.shapes import ShapeError, shape_of
from lemmacheck.theory.language.tree import Expr, Number, Relation, children, has_head
from lemmacheck.theory.language.writing import literal_value

MAX_DEPTH = 3  # of definitions, one behind another


def sign_of(definition: Instance, facts: Sequence[Fact]) -> Instance | None:
    """That what it defines is not negative, if the definitions show so at a glance."""
    says = definition.fact.says
    assert isinstance(says, Relation)
    try:
        is_number = root(says.left) and shape_of(says.left, definition.fact.sorts).scalar
    except ShapeError:
        return None
    if definition.derived or not is_number or not _is_size(says.right, facts, MAX_DEPTH):
        return None
    return replace(definition, derived=Relation(">=", says.left, ZERO))


def _is_size(term: Expr, facts: Sequence[Fact], depth: int) -> bool:
    parts = children(term)
    if isinstance(term, Number):
        return term.value >= 0
    if has_head(term, "norm", "frobenius", "abs", "sqrt", "exp"):
        return True
    if has_head(term, "^"):
        power = literal_value(parts[1])
        return power is not None and (power % 2 != 1 or _is_size(parts[0], facts, depth))
    if has_head(term, "+", "*", "/"):
        return all(_is_size(part, facts, depth) for part in parts)
    if getattr(term, "head", "") in ("E", "sum", "prod"):
        return _is_size(parts[0], facts, depth)
    for fact in facts if depth and root(term) else ():
        if fact.defined and fact.defined[0] == root(term) and not fact.guards:
            assert isinstance(fact.says, Relation)
            if (binding := match(fact.says.left, term, fact.general, {})) is not None:
                return _is_size(instance(fact.says.right, binding), facts, depth - 1)
    return False
