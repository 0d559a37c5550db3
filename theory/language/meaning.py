"""What a statement takes for granted that its formula does not show, in words for the echo."""

from collections.abc import Iterator, Mapping

from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.shapes import index_sort, shape_of
from lemmacheck.theory.language.sorts import Fixed, Function, Sort, Tending
from lemmacheck.theory.language.statement import Statement, asymptotic_sides
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    children,
)

MOST_NAMED = 6  # terms in one sentence
_MEANS = "assumed finite: {}"
_ALL_MEANS = "every random term is assumed to have a finite mean"


def meaning(statement: Statement) -> list[str]:
    """One sentence for each convention that has a part in a statement whose shapes fit."""
    found: dict[str, dict[str, None]] = {}
    rate = asymptotic_sides(statement.links[0]) if statement.links else None
    for part in (*(rate or statement.links), *statement.assumptions):
        for node, sorts in _places(part, statement.sorts):
            for sentence, term in _conventions(node, sorts):
                found.setdefault(sentence, {})[to_plain(term, sorts) if term else ""] = None
    rates = [_rate(statement, *rate)] if rate else []
    lines = [sentence.format(_listed(list(terms))) for sentence, terms in found.items()]
    if _MEANS in found and _ALL_MEANS not in found:
        lines[list(found).index(_MEANS)] += ", and no other mean"
    return rates + lines


def is_semidefinite(relation: Relation, sorts: Mapping[str, Sort]) -> bool:
    """Whether a relation, which has no `O`, orders two matrices."""
    sides = (relation.left, relation.right)
    return relation.op[0] in "<>" and any(shape_of(side, sorts).dimensions for side in sides)


def _places(
    node: Expr | Assumption, sorts: Mapping[str, Sort]
) -> Iterator[tuple[Expr | Assumption, Mapping[str, Sort]]]:
    """Each part of a node, with the sorts that hold there."""
    yield node, sorts
    parts = children(node)
    if isinstance(node, Binder | Over | Forall):
        yield from _places(node.body, {**sorts, node.index: index_sort(node, sorts)})
        parts = parts[1:]
    for part in parts:
        yield from _places(part, sorts)


def _conventions(
    node: Expr | Assumption, sorts: Mapping[str, Sort]
) -> Iterator[tuple[str, Expr | None]]:
    match node:
        case Relation():
            if is_semidefinite(node, sorts):
                yield "matrices are compared in the semidefinite order", None
            if shape_of(node.left, sorts).random or shape_of(node.right, sorts).random:
                yield "a relation with a random side holds almost surely", None
        case Apply("E" | "Var") | Over("mean"):
            yield _MEANS, node
        case Over("sup" | "inf" | "max" | "min"):
            yield "assumed finite, over a range that is not empty: {}", node
        case Over():
            yield "assumed to converge absolutely, as over a finite set: {}", node
        case Predicate("finite_means"):
            yield _ALL_MEANS, None
        case Apply("grad", (function, _)):
            sort = shape_of(function, sorts).sort
            if isinstance(sort, Function) and not (sort.smooth or sort.differentiable):
                yield "the grad of {} is any subgradient, the same one at the same point", function


def _rate(statement: Statement, small: Expr, large: Expr) -> str:
    sorts = statement.sorts
    left, right = to_plain(small, sorts), to_plain(Apply("abs", (large,)), sorts)
    name = "C"
    while name in sorts:
        name += "'"
    limits = [_near(v, sort, name) for v, sort in sorts.items() if isinstance(sort, Tending)]
    where = f"wherever {' and '.join(limits)}" if limits else "everywhere"
    fixed = [variable for variable, sort in sorts.items() if isinstance(sort, Fixed)]
    depends = f"may depend on {', '.join(fixed)} only" if fixed else "depends on no variable"
    return f"for some {name} > 0, {left} <= {name}*{right} {where}; {name} {depends}"


def _near(variable: str, sort: Tending, constant: str) -> str:
    if sort.limit is None:
        return f"{variable} >= {constant}"
    shift = f" {'-' if sort.limit > 0 else '+'} {rational_text(abs(sort.limit))}"
    return f"0 < abs({variable}{shift if sort.limit else ''}) <= 1/{constant}"


def _listed(terms: list[str]) -> str:
    more = f" and {len(terms) - MOST_NAMED} more" if len(terms) > MOST_NAMED else ""
    return ", ".join(terms[:MOST_NAMED]) + more
