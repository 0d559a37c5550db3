"""Moves the limits of sums, so that those with the same terms cancel or telescope."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lemmacheck.proofs_checks.kernel import (
    INTEGER,
    ZERO,
    Atom,
    Term,
    is_linear_binder,
    of,
)
from lemmacheck.proofs_checks.provers.statements.instances import slots
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    sums_in,
    total,
    written_sums,
)
from lemmacheck.proofs_checks.provers.statements.terms import replaced
from lemmacheck.theory.language.tree import (
    Binder,
    Forall,
    Over,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import (
    UNIT,
    body_at,
    limits,
    literal,
    minus,
    range_of,
    times,
)

MAX_REORDERED = 3  # sums at hand, at the first try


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


def _reversed(frame: Frame, node: Binder) -> Iterator[Line | None]:
    """A sum that reads its entries backward, in the forward order."""
    inner, index = frame.entering(node)
    for _, arg in slots(body_at(node, index)):
        if free_variables(arg) <= inner.scope.sorts.keys() and not slots(arg):
            value = inner.scope.value(arg)
            if isinstance(value, Term) and index.name in value.free:
                rest = value + inner.scope.term(index)
                if index.name not in rest.free:
                    yield frame.law("reverse", node, inner.scope.tree(rest))


def _turned(frame: Frame, node: Binder) -> Iterator[Line | None]:
    """A double sum over a triangle, with the inner index outside."""
    if any(isinstance(x, Binder) and node.index in free_variables(x.high) for x in walk(node.body)):
        inner, index = frame.entering(node)
        value = inner.scope.value(body_at(node, index))
        if not isinstance(value, Term) or len(value.num) != 1:
            return
        for own in sums_in(inner, value)[:1]:
            scale = inner.scope.tree(value / inner.scope.term(own))
            whole = total(node, index, replace(own, body=times(scale, own.body)))
            yield frame.law("triangular", whole)


def moved_limits(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    if atom.head != "var":
        return
    tree = frame.scope.unknowns[atom.name].tree
    for node in [tree] if isinstance(tree, Binder) else sums_in(frame, of(atom))[:2]:
        if isinstance(node, Binder):
            yield from filter(None, _moved_limits(search, frame, node))
            yield from filter(None, _reversed(frame, node))
            if search.effort or len(written_sums(frame)) <= MAX_REORDERED:
                yield from filter(None, _turned(frame, node))
        if isinstance(node.body, Binder | Over) and (line := frame.law("exchange", node)):
            yield line


def geometric_sums(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    for node in (x for x in written_sums(frame) if has_head(x.body, "^")):
        line = frame.remembered(("geometric", node), partial(frame.law, "geometric", node))
        yield from filter(None, [line])


def reversed_sums(search: Search, frame: Frame, gap: Term) -> Iterator[tuple[Line, Atom]]:
    """Turns a sum round, where that gives another sum of the gap."""
    trees = {x: frame.scope.unknowns[x.name].tree for x in gap.numerator.atoms if x.head == "var"}
    nodes = {
        atom: tree
        for atom, tree in trees.items()
        if is_linear_binder(tree, frame.scope) and isinstance(tree, Binder)
    }
    for atom, node in nodes.items() if len(nodes) > 1 else ():
        for line in frame.remembered(("reversed", atom), partial(list, _reversed(frame, node))):
            if line and len(nodes.keys() & set((frame.scalar_gap(line) or ZERO).atoms)) == 2:
                yield line, atom
                return


def sifted_sums(search: Search, frame: Frame, gap: Term) -> Iterator[tuple[Line, Atom]]:
    """Puts its one term in the place of a sum whose terms have the factor `indicator(k == m)`."""

    def work(atom: Atom) -> Line | None:
        for node in (x for x in sums_in(frame, of(atom)) if isinstance(x, Binder)):
            for flag in (x for x in walk(node.body) if has_head(x, "indicator")):
                if not has_head(event := children(flag)[0], "=="):
                    continue
                for name in sorted(free_variables(event) & frame.scope.sorts.keys()):
                    rest = replace(node, body=replaced(node.body, flag, UNIT))
                    line = frame.law("sift", rest, Variable(name))
                    if line and atom in (frame.scalar_gap(line) or ZERO).atoms:
                        return line
        return None

    for atom in (x for x in gap.numerator.atoms if "[==]" in x.key and x.head == "var"):
        if line := frame.remembered(("sifted", atom), partial(work, atom)):
            yield line, atom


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
            if line and frame.scalar_gap(line) != ZERO:
                yield line, atom
                break
