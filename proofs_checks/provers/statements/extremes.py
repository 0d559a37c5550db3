"""Methods for suprema and infima, maxima and minima over a range."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from lemmacheck.proofs_checks.kernel import (
    Atom,
    Term,
)
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
)
from lemmacheck.proofs_checks.provers.statements.instances import general_lines
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.positivity import quickly
from lemmacheck.proofs_checks.provers.statements.probability import mean_of, mean_parts
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    inside,
    members_at_hand,
    same_range,
    summed,
    weighted,
    written_sums,
)
from lemmacheck.theory.language.likeness import as_product, factors
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    body_at,
    limits,
    ranged,
    renamed,
)

EXTREMES = ("sup", "inf", "max", "min")


def _extreme(frame: Frame, atom: Atom) -> Over | None:
    tree = frame.scope.unknowns[atom.name].tree if atom.head == "var" else None
    return tree if isinstance(tree, Over) and tree.head in EXTREMES else None


def extreme_bounds(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An extreme against its value at each member of its range that is at hand."""

    def bounds(node: Over) -> list[Line]:
        listed = [fact.args[0] for fact in frame.scope.predicates if fact.head == "in"]
        ends = limits(node.range) or ()
        members = [*members_at_hand(frame, node), *listed, *map(Variable, frame.indices), *ends]
        lines = (frame.law("extreme-bound", node, member) for member in dict.fromkeys(members))
        return [x for line in filter(None, lines) for x in (line, *_either_sign(frame, line)) if x]

    written = (x for x in written_sums(frame) if isinstance(x, Over) and x.head in EXTREMES)
    for node in dict.fromkeys(filter(None, [*written, _extreme(frame, atom)])):
        yield from frame.remembered(("extreme", node), partial(bounds, node))


def _either_sign(frame: Frame, line: Line) -> Iterator[Line | None]:
    """What bounds an absolute value bounds the term inside, and its negative."""
    if line.fact.op == "<=" and has_head(line.fact.left, "abs"):
        values = {"x": line.fact.left.args[0], "c": line.fact.right}
        for text in ("x <= c", "-x <= c"):
            yield stock_lemma(frame, text, ["abs(x) <= c"], values, [line])


def averaged_extremes(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An extreme against the average of its values, and against each weighted sum at hand."""
    if (node := _extreme(frame, atom)) and limits(node.range):
        whole = ranged("sum", node.body, node.index, node.range)
        inner, index = inside(frame, whole)
        if line := inner.law("extreme-bound", node, index):
            yield summed(frame, whole, inner, line)
            for other in (x for x in written_sums(frame) if same_range(frame, x, whole)):
                parts = factors(body_at(other, index))
                rest = [x for x in parts if body_at(node, index) not in walk(x.term)]
                is_weighted = index in walk(weight := as_product(rest)) and len(rest) < len(parts)
                if is_weighted and (sign := quickly(search, inner, Relation(">=", weight, NIL))):
                    yield summed(frame, whole, inner, weighted(inner, line, weight, sign))


def _generating_functions(frame: Frame, node: Over) -> Iterator[tuple[Expr, Expr]]:
    """Each exp(c*value) whose mean is bounded all through a range, and the sum of those bounds."""
    for line in general_lines(frame):
        if line.fact.range == node.range and node.index not in free_variables(line.fact):
            match body_at(line.fact, Variable(node.index)):
                case Relation("<=", Apply("E", (Apply("exp") as power,)), bound):
                    yield power, ranged("sum", bound, node.index, node.range)


def _soft_maximum(search: Search, frame: Frame, node: Over, power: Expr, size: Expr) -> Line | None:
    """c*value <= log(m) + s/m - 1, where s sums exp(c*value). The mean of s will be about m."""
    whole = ranged("sum", power, node.index, node.range)
    inner, index = inside(frame, whole)
    y, value = children(body_at(whole, index))[0], body_at(node, index)
    ratio = inner.scope.term(y) / inner.scope.term(value)
    rate, m = inner.scope.tree(ratio), frame.scope.tree(frame.scope.term(size))
    if index.name in free_variables(rate) or not frame.scope.shows(Relation(">", rate, NIL)):
        return None
    one = inner.law("one-term", whole, index)
    values, needs = {"v": value, "c": rate, "m": m, "s": whole}, ["c > 0", "m > 0", "exp(c*v) <= s"]
    each = one and stock_lemma(inner, "v <= (log(m) + s/m - 1)/c", needs, values, [one])
    if not each or not frame.scope.shows(Relation(">", m, NIL)):
        return None
    own = renamed(node, index.name)
    general = frame.generalised(node, inner, each)
    line = frame.law("extreme-least", own, each.fact.right, premises=[general])
    return line and mean_of(frame, line, (), search)


def maximal_inequalities(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """The mean of a maximum, by the moment generating functions of its values."""
    parts = mean_parts(frame.scope.unknowns[atom.name]) if atom.head == "var" else None
    node = parts[0] if parts and not parts[1] else None
    if isinstance(node, Over) and node.head in ("sup", "max") and limits(node.range):
        for power, size in _generating_functions(frame, node):
            yield from filter(None, [_soft_maximum(search, frame, node, power, size)])


def by_least_bound(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """A supremum on the smaller side is at most whatever bounds each of its values."""
    scope = frame.scope
    for atom in gap.numerator.atoms if relation == ">=" else ():
        if (node := _extreme(frame, atom)) and (line := gap.linear_in(atom)):
            factor, side = line[0] / gap.denominator, -1 if node.head in ("sup", "max") else 1
            if scope.signs.shows(factor * side, ">"):
                bound = scope.tree(-line[1] / line[0])
                whole = renamed(node, scope.fresh(node.index))
                found = frame.law(
                    "extreme-least", whole, bound, prove=lambda x: search.prove(frame, x)
                )
                if found:
                    goal = Relation(">=", scope.tree(gap), NIL)
                    return combined(search, frame, goal, [(found, factor * side)])
    return None
