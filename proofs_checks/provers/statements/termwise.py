"""Compares the sums over one range term by term."""

from __future__ import annotations

from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import (
    ONE,
    ZERO,
    Atom,
    Term,
    of,
    range_key,
)
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
    is_parameter,
    is_safe,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    Ranged,
    inside,
    summed,
    sums_in,
)
from lemmacheck.theory.language.tree import (
    Relation,
)
from lemmacheck.theory.language.writing import (
    NIL,
    body_at,
    limits,
    plus,
    range_of,
    times,
)


def _groups(
    frame: Frame, gap: Term
) -> dict[tuple[str, str], list[tuple[Term, Term, list[Ranged]]]]:
    """The monomials of a gap that are sums, by the kind and the range of the sum."""
    groups: dict[tuple[str, str], list[tuple[Term, Term, list[Ranged]]]] = {}
    for c, monomial in gap.monomials():
        ways: dict[tuple[str, str], list[Ranged]] = {}
        for node in sums_in(frame, monomial):
            ways.setdefault((node.head, range_key(frame.scope, range_of(node))), []).append(node)
        for key, nodes in ways.items():
            groups.setdefault(key, []).append((ONE * c / gap.denominator, monomial, nodes))
    return groups


def termwise(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """Proves the sums over one range together, term by term, and then what is left."""
    scope = frame.scope
    for members in sorted(_groups(frame, gap).values(), key=len, reverse=True)[:2]:
        node = members[0][2][0]
        rest = gap - sum((c * monomial for c, monomial, _ in members), ZERO)
        ends = limits(range_of(node))
        count = scope.term(ends[1]) - scope.term(ends[0]) + 1 if ends else ZERO
        count = ONE if node.head == "mean" else count if scope.signs.shows(count, ">=") else ZERO
        averages = search.effort > 1 or count == ONE or bool(gap.denominator.free & count.free)
        for share in _shares(frame, rest, count, averages):
            left = rest - share * count
            if (
                left != ZERO
                and relation != "=="
                and not sums_in(frame, left.numerator)
                and not _may_follow(search, frame, left)
            ):
                continue
            inner, index = inside(frame, node)
            parts = [times(scope.tree(c), body_at(nodes[0], index)) for c, _, nodes in members]
            strict = relation == ">" and not scope.signs.shows(left, ">")
            own = relation if strict or relation == "==" else ">="
            if not (
                line := search.prove(inner, Relation(own, plus(*parts, scope.tree(share)), NIL))
            ):
                continue
            total = summed(frame, node, inner, line)
            if strict and not (ends and scope.signs.shows(count, ">")) and node.head != "mean":
                continue
            left = gap - scope.gap(total.fact)
            if last := search.prove_gap(frame, left, ">=" if strict else relation):
                goal = Relation(relation, scope.tree(gap), NIL)
                return combined(search, frame, goal, [(total, ONE), (last, ONE)])
    return None


def by_weights(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """Spreads what a gap has outside its sums over their terms, by weights with a known total."""
    for line in frame.lines:
        known = frame.scalar_gap(line)
        if known is None or line.fact.op == "!=" or len(known.num) != 2:
            continue
        for key, ((c, weights, _), *others) in _groups(frame, known).items():
            members = _groups(frame, gap).get(key, [])
            rest = gap - sum((k * monomial for k, monomial, _ in members), ZERO)
            mass = known - c * weights
            if others or not members or rest == ZERO or not frame.scope.signs.shows(mass, "!="):
                continue
            multiplier = rest / mass
            if line.fact.op == "==" or (relation != "==" and search.may_hold(frame, multiplier)):
                spread = gap - known * multiplier
                if not search.is_false(frame, spread, relation) and (
                    found := termwise(search, frame, spread, relation)
                ):
                    goal = Relation(relation, frame.scope.tree(gap), NIL)
                    return combined(search, frame, goal, [(line, multiplier), (found, ONE)])
    return None


def known_totals(search: Search, frame: Frame, gap: Term) -> Iterator[tuple[Line, Atom]]:
    """Puts a number in the place of a sum that is known to equal it."""
    for line in frame.lines:
        known = frame.scalar_gap(line)
        if known and line.fact.op == "==" and len(known.atoms) == 1 and known.degree == 1:
            atom = known.atoms[0]
            if atom in gap.numerator.atoms and sums_in(frame, of(atom)):
                yield line, atom


def _may_follow(search: Search, frame: Frame, gap: Term) -> bool:
    return search.may_hold(frame, gap) or not all(is_parameter(frame, a) for a in gap.atoms)


def _shares(frame: Frame, rest: Term, count: Term, averages: bool) -> list[Term]:
    """What each term of a sum may carry of the rest of a gap: nothing, all, or a whole multiple."""
    if rest == ZERO or count == ZERO:
        return [ZERO]
    shares = [rest / count] if averages else []
    if count.value is None and (line := count.linear_in(atom := count.atoms[0])):
        parts = [m * c for c, m in rest.monomials() if atom in m.atoms]
        shares.append(sum(parts, ZERO) / rest.denominator / of(atom) / line[0])
    return list(dict.fromkeys(x for x in [*shares, ZERO] if is_safe(frame, x)))
