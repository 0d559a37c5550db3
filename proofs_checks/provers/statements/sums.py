"""Methods for sums, means over a law and extremes: term by term, and by moving their limits."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.kernel import (
    INTEGER,
    ONE,
    ZERO,
    Atom,
    Term,
    averaged,
    is_linear_binder,
    occurrences,
    of,
    pulled_out,
    range_key,
)
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
    facts_about,
    is_parameter,
    is_safe,
    multipliers,
)
from lemmacheck.proofs_checks.provers.statements.instances import prepared, slots
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import aiming_at
from lemmacheck.theory.language.tree import (
    Binder,
    Forall,
    Over,
    Relation,
    Variable,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    body_at,
    gap_relation,
    limits,
    literal,
    minus,
    plus,
    range_of,
    renamed,
    times,
)

MAX_LIFTED = 12
Ranged = Binder | Over


def sums_in(frame: Frame, core: Term) -> list[Ranged]:
    """The ways of writing a product as one sum, by taking its other factors inside."""
    scope = frame.scope
    found = occurrences(scope, core)
    return [
        pulled_out(scope, u.tree, around) for u, around in found if is_linear_binder(u.tree, scope)
    ]


def written_sums(frame: Frame) -> list[Ranged]:
    """The binders of the frame's goals and relations that are inside no other."""
    facts = [*frame.goals, *(x.fact for x in frame.lines if isinstance(x.fact, Relation))]
    nodes = (x for fact in facts for x in walk(fact) if isinstance(x, Binder | Over))
    return [x for x in dict.fromkeys(nodes) if free_variables(x) <= frame.scope.sorts.keys()]


def inside(frame: Frame, node: Ranged) -> tuple[Frame, Variable]:
    """The frame of one term of a sum. At hand are the terms of the sums over the same range."""

    def work() -> tuple[Frame, Variable]:
        inner, index = frame.entering(node)
        same = [x for x in written_sums(frame) if range_key(frame.scope, range_of(x)) == key]
        terms = [body_at(x, index) for x in (*same, node)]
        return aiming_at(prepared(inner, *terms), *terms, *frame.goals), index

    key = range_key(frame.scope, range_of(node))
    return frame.remembered(("inside", node), work)


def summed(frame: Frame, node: Ranged, inner: Frame, line: Line) -> Line:
    """A relation of one term, summed over the range."""
    general = frame.generalised(node, inner, line)
    return frame.derived("mean", averaged(node.head, general.fact), [general], name=node.head)


def scaled(search: Search, frame: Frame, core: Term) -> Iterator[Line]:
    """The facts about a product's atoms, each multiplied so as to have the product in it."""
    scope = frame.scope
    atoms = [a for a in core.numerator.atoms if not is_parameter(frame, a)] or core.numerator.atoms
    for line in dict.fromkeys(x for atom in atoms for x in facts_about(search, frame, atom)):
        known, relation = frame.scalar_gap(line), gap_relation(line.fact).replace(">=", ">")
        assert known is not None
        for multiplier in multipliers(frame, core, known):
            multiplier = multiplier if search.may_hold(frame, multiplier) else -multiplier
            if is_safe(frame, multiplier) and (
                relation == "==" or search.may_hold(frame, multiplier)
            ):
                parts = [
                    scope.tree(m * c / (known * multiplier).denominator)
                    for c, m in (known * multiplier).monomials()
                ]
                fact = Relation(relation.replace(">", ">="), plus(*parts), NIL)
                if found := combined(search, frame, fact, [(line, multiplier)]):
                    yield found


def summed_facts(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """What is known of one term of a sum, summed."""
    for node in sums_in(frame, of(atom))[:2]:
        inner, index = inside(frame, node)
        core = inner.scope.term(body_at(node, index))
        for count, line in enumerate(scaled(search, inner, core)):
            if count == MAX_LIFTED:
                break
            yield summed(frame, node, inner, line)


def _offsets(frame: Frame, node: Binder) -> Iterator[int]:
    """The steps by which a body's indices are ahead of the index itself."""
    inner, index = frame.entering(node)
    for _, arg in slots(body_at(node, index)):
        if free_variables(arg) <= inner.scope.sorts.keys():
            value = inner.scope.value(arg)
            step = (value - inner.scope.term(index)).value if isinstance(value, Term) else None
            yield from [int(step)] if step is not None and step.q == 1 else []


def _moved_limits(search: Search, frame: Frame, node: Binder) -> Iterator[Line | None]:
    """A sum with its index shifted, and with the ends of another sum at hand."""
    scope = frame.scope
    for step in filter(None, dict.fromkeys(_offsets(frame, node))):
        yield frame.law("shift", node, literal(-step))
    others: list[Binder | Forall] = [x for x in written_sums(frame) if isinstance(x, Binder)]
    others += [x.fact for x in frame.lines if isinstance(x.fact, Forall) and limits(x.fact.range)]
    low, high = scope.term(node.low), scope.term(node.high)
    places = []
    for ends in dict.fromkeys(limits(range_of(other)) for other in others):
        assert ends
        first, last = map(scope.term, ends)
        if (first - low).value is not None or (last - high).value is not None:
            places += [first - 1, last]
        if (first - low).value and first - low == last - high:
            yield frame.law("shift", node, scope.tree(low - first))
    for place in dict.fromkeys(places):
        if place not in (low - 1, high):
            yield frame.law("cut", node, scope.tree(place))
        if (place - low).value is not None and (place - low).value < -1:
            yield frame.law("cut", replace(node, low=scope.tree(place + 1)), scope.tree(low - 1))
        if (place - high).value is not None and (place - high).value > 0:
            yield frame.law("cut", replace(node, high=scope.tree(place)), node.high)


def moved_limits(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    if atom.head != "var":
        return
    tree = frame.scope.unknowns[atom.name].tree
    for node in [tree] if isinstance(tree, Binder) else sums_in(frame, of(atom))[:2]:
        if isinstance(node, Binder):
            yield from filter(None, _moved_limits(search, frame, node))
        if isinstance(node.body, Binder | Over) and (line := frame.law("exchange", node)):
            yield line


def _unshifted(frame: Frame, atom: Atom) -> tuple[Binder, int, Term] | None:
    """An atom as a sum, the step that takes the offset out of its indices, and its term then."""

    def work() -> tuple[Binder, int, Term] | None:
        nodes = sums_in(frame, of(atom)) if atom.head == "var" else []
        if len(nodes) != 1 or not isinstance(node := nodes[0], Binder):
            return None
        step = min(_offsets(frame, node), default=0)
        name = frame.scope.unknowns.index_name("!", len(frame.scope.sorts), INTEGER)
        anywhere = frame.remembered("anywhere", lambda: frame.scope.declare(name, INTEGER))
        return node, step, anywhere.term(body_at(node, minus(Variable(name), literal(step))))

    return frame.remembered(("unshifted", atom), work)


def aligned_sums(search: Search, frame: Frame, gap: Term) -> Iterator[tuple[Line, Atom]]:
    """Moves one sum toward another of the same terms, by a shift or at one end."""
    scope, groups = frame.scope, dict[Term, list[tuple[Atom, Binder, int]]]()
    for atom in gap.numerator.atoms:
        if found := _unshifted(frame, atom):
            groups.setdefault(found[2], []).append((atom, *found[:2]))
    for group in (group for group in groups.values() if len(group) > 1):
        for (atom, node, step), (_, other, own) in itertools.permutations(group, 2):
            below = scope.term(minus(other.low, node.low))
            above = scope.term(minus(node.high, other.high))
            line = None
            if step > own:
                line = frame.law("shift", node, literal(own - step))
            elif step == own and scope.signs.shows(above, ">=") and above != ZERO:
                line = frame.law("cut", node, other.high)
                if not line and scope.signs.shows(below, "<"):  # what is left may run backward
                    line = frame.law("cut", replace(node, low=other.low), minus(node.low, 1))
            elif step == own and scope.signs.shows(below, ">=") and below != ZERO:
                line = frame.law("cut", node, minus(other.low, 1))
            if line:
                yield line, atom
                break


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


def _extreme(frame: Frame, atom: Atom) -> Over | None:
    tree = frame.scope.unknowns[atom.name].tree if atom.head == "var" else None
    return tree if isinstance(tree, Over) and tree.head in ("sup", "inf", "max", "min") else None


def extreme_bounds(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An extreme against its value at each member of its range that is at hand."""
    scope = frame.scope
    if node := _extreme(frame, atom):
        listed = [fact.args[0] for fact in scope.predicates if fact.head == "in"]
        own = {slot for slot, arg in slots(node.body) if arg == Variable(node.index)}
        used = [arg for goal in frame.goals for slot, arg in slots(goal) if slot in own]
        for member in dict.fromkeys([*listed, *map(Variable, frame.indices), *used]):
            if free_variables(member) <= scope.sorts.keys():
                yield from filter(None, [frame.law("extreme-bound", node, member)])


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
