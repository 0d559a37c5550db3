"""What is supposed where the text is silent. A proved link lists those that it used."""

from collections.abc import Iterator, Mapping, Sequence

from lemmacheck.proofs_checks.steps.facts import Property, Step
from lemmacheck.proofs_checks.steps.terms import (
    AVERAGES,
    ZERO,
    changed_parts,
    factors,
    has_head,
    offset,
    placed_terms,
    root,
)
from lemmacheck.theory.language.domains import narrowed
from lemmacheck.theory.language.shapes import ShapeError, shape_of
from lemmacheck.theory.language.sorts import Random, Sort
from lemmacheck.theory.language.sorts import Sequence as SequenceSort
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Domain,
    Expr,
    Forall,
    Number,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
)


def positive_letters(
    step: Step, link: Relation, facts: Sequence[Assumption], sorts: Mapping[str, Sort]
) -> list[Assumption]:
    """A letter that divides, stands under a root or a logarithm, or multiplies an inequality."""
    found: list[Assumption] = []
    placed = [pair for node in (link, *facts) for pair in _dividing(node)]
    if link.op not in ("==", "!=") and facts:
        placed += [(letter, ()) for letter in _multipliers(link)]
    for letter, ranges in placed:
        name = root(letter) or ""
        sort = sorts.get(name)
        sort = sort.of if isinstance(sort, SequenceSort) else sort
        if name in dict(ranges) or not isinstance(sort, Domain) or not _is_silent(step, name):
            continue
        found.append(_for_each(Relation(">", letter, ZERO), ranges))
    return list(dict.fromkeys(found))


def _is_silent(step: Step, name: str) -> bool:
    """Whether the text leaves the sign of a letter open."""
    if name in step.unread:
        return False
    for fact in step.facts:
        says = fact.says
        if says == Property(name, "real"):
            return False
        if not isinstance(says, Relation) or name not in fact.names or name in fact.general:
            continue
        if says.op == "!=" and len(fact.names) == 1:
            return False
        if fact.defined and fact.defined[0] == name and fact.is_bound:
            return False
        domain = narrowed({}, says).get(name)
        if domain and ((domain.low or 0) < 0 or (domain.high is not None and domain.high <= 0)):
            return False
        if domain and domain.low is not None and ZERO.value not in domain and not fact.guards:
            return fact.likely  # the text says so itself
    return True


def _is_letter(node: Expr) -> bool:
    return isinstance(node, Variable) or (has_head(node, "index") and root(node) is not None)


def _letters(node: Expr) -> Iterator[Expr]:
    """The letters of a product of powers, or of a sum of such products."""
    for factor in factors(node):
        if _is_letter(factor):
            yield factor
        elif has_head(factor, "^", "sqrt"):
            yield from _letters(children(factor)[0])
        elif has_head(factor, "+"):
            yield from (letter for part in children(factor) for letter in _letters(part))


def _dividing(
    node: Expr | Assumption, ranges: tuple[tuple[str, Expr], ...] = ()
) -> Iterator[tuple[Expr, tuple[tuple[str, Expr], ...]]]:
    parts = children(node)
    if hasattr(node, "index"):
        span = Apply("..", parts[1:]) if len(parts) == 3 else parts[1]
        if getattr(node, "head", "") != "integral" or len(parts) == 2:
            yield from _dividing(parts[0], (*ranges, (node.index, span)))
        return
    under = parts[1] if has_head(node, "/") else parts[0] if has_head(node, "sqrt", "log") else None
    if has_head(node, "^") and not (isinstance(parts[1], Number) and parts[1].value % 1 == 0):
        under = parts[0] if _is_letter(parts[0]) else None
    if under is not None and not (has_head(under, "+") and not has_head(node, "/")):
        yield from ((letter, ranges) for letter in _letters(under))
    for part in parts:
        yield from _dividing(part, ranges)


def _multipliers(link: Relation) -> list[Expr]:
    """The letters that are a factor of something else on both sides."""
    sides = [
        [
            letter
            for part in side
            if len([one for one in factors(part) if not isinstance(one, Number)]) > 1
            for letter in factors(part)
            if _is_letter(letter)
        ]
        for side in changed_parts(link)
    ]
    return [letter for letter in sides[0] if letter in sides[1]]


def on_chance(
    step: Step, parts: Sequence[Assumption], sorts: Mapping[str, Sort]
) -> list[Assumption]:
    """Means are finite, and under `E_k` what is fixed before step k is constant."""
    placed = list(dict.fromkeys(pair for part in parts for pair in placed_terms(part)))
    means = [(term, ranges) for term, ranges in placed if has_head(term, *AVERAGES)]
    found: list[Assumption] = [Predicate("finite_means", ())] if means else []
    for mean, ranges in means:
        given = children(mean)[1:]
        if len(given) != 1 or not has_head(given[0], "index"):
            continue
        base, now = offset(children(given[0])[1])
        for term, inner in placed:
            if not has_head(term, "index") or term == given[0] or inner not in (ranges, ()):
                continue
            sequence, index = children(term)
            other, then = offset(index)
            earlier = then < now or (then == now and root(term) in step.iterates)
            start = other is None and base is not None and root(term) in step.iterates and then <= 1
            if ((other == base and earlier) or start) and _is_random(sequence, sorts):
                found.append(_for_each(Predicate("known", (term, given[0])), ranges))
    return list(dict.fromkeys(found))


def _is_random(sequence: Expr, sorts: Mapping[str, Sort]) -> bool:
    try:
        sort = shape_of(sequence, sorts).sort
    except ShapeError:
        return False
    return isinstance(sort, SequenceSort) and isinstance(sort.of, Random)


def _for_each(body: Assumption, ranges: tuple[tuple[str, Expr], ...]) -> Assumption:
    for index, span in reversed(ranges):
        if index in free_variables(body):
            body = Forall(index, span, body)
    return body
