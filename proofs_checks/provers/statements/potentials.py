"""Guesses at a potential: what a bound over T rounds gives away, since it is not negative."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Tensor, Term, of
from lemmacheck.proofs_checks.provers.statements.elimination import is_parameter
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances, slots
from lemmacheck.proofs_checks.provers.statements.lines import Frame
from lemmacheck.proofs_checks.provers.statements.sums import written_sums
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Relation,
    Variable,
    body_of,
    children,
    free_variables,
    substitute,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import NIL, body_at, call, literal_value, plus, times


def potentials(frame: Frame, gap: Term, name: str) -> Iterator[tuple[Term, Expr]]:
    """Each with a positive scale, by which the gap is to be divided first."""
    yield from _like_the_start(frame, gap, name)
    yield from _like_a_bound(frame, gap, name)
    for potential in dict.fromkeys(_in_the_last_term(frame, gap, name)):
        yield ONE, frame.scope.tree(potential)
    for potential in dict.fromkeys(_still_to_come(frame, gap, name)):
        yield ONE, frame.scope.tree(potential)


def first_indices(node: Expr | Relation) -> set[Expr]:
    entries = (x for x in walk(node) if isinstance(x, Apply) and x.head == "index")
    return {x.args[1] for x in entries if literal_value(x.args[1]) is not None}


def _moved(node: Expr, to: Expr) -> Expr:
    """A term with each entry at a fixed index taken at another."""
    if isinstance(node, Apply) and node.head == "index" and literal_value(node.args[1]) is not None:
        return with_children(node, [node.args[0], to])
    return with_children(node, [_moved(part, to) for part in children(node)])


def _growing_part(frame: Frame, term: Term, name: str) -> Term:
    """The positive factors of a term that have the number of rounds in them."""
    factors = (f**k for f, k in term.factors()[1] if name in f.free)
    return math.prod((f for f in factors if frame.scope.signs.shows(f, ">")), start=ONE)


def _like_a_bound(frame: Frame, gap: Term, name: str) -> Iterator[tuple[Term, Expr]]:
    """Where the gap has the square of a bound on a distance, that distance at the last state."""
    scope = frame.scope
    for line in frame.lines:
        match body_of(line.fact):
            case Relation("<=", Apply("norm", (Apply("-"),)) as distance, bound):
                power = 2
            case Relation("<=", Apply("^", (Apply("norm", (Apply("-"),)) as distance, _)), bound):
                power = 1
            case _:
                continue
        if free_variables(bound) <= scope.sorts.keys():
            size = scope.term(bound) ** power
            parts = (m * c / gap.denominator / size for c, m in gap.monomials())
            share = sum((part for part in parts if not part.free & size.free), ZERO)
            scale = _growing_part(frame, share, name) if share != ZERO else ZERO
            for last in (plus(Variable(name), 1), Variable(name)) if share != ZERO else ():
                state = _moved(substitute(distance, {getattr(line.fact, "index", ""): NIL}), last)
                if free_variables(state) <= scope.sorts.keys():
                    yield scale, times(scope.tree(share / scale), call("^", state, 2))


def _like_the_start(frame: Frame, gap: Term, name: str) -> Iterator[tuple[Term, Expr]]:
    """What the gap has of the first state, at the last state."""
    scope = frame.scope

    def runs(atom: Atom) -> bool:
        return not is_parameter(frame, atom) and name in free_variables(scope.tree(of(atom)))

    fixed = [m * c / gap.denominator for c, m in gap.monomials() if not any(map(runs, m.atoms))]
    first = next((part for part in fixed if first_indices(scope.tree(part.numerator))), None)
    if first is None:
        return
    scale = _growing_part(frame, first, name)
    parts = (part / scale for part in fixed)
    start = scope.tree(sum((part for part in parts if name not in part.free), ZERO))
    for last in (Variable(name), plus(Variable(name), 1)):
        yield scale, _as_written(frame, _moved(start, last), last)


def _as_written(frame: Frame, node: Expr, last: Expr) -> Expr:
    """With the squared norms of the goals, at the last index, where it has them multiplied out."""
    scope, parts = frame.scope, []
    rest = scope.term(node)
    for norm in terms_at_hand(frame, "norm"):
        square = call("^", _moved(norm, last), 2)
        if first_indices(norm) and (share := _share(frame, rest, scope.term(square), last)):
            parts.append(times(scope.tree(share), square))
            rest -= share * scope.term(square)
    return plus(*parts, scope.tree(rest))


def _share(frame: Frame, whole: Term, part: Term, last: Expr) -> Term | None:
    """The multiple of a part that a whole has, going by an atom that is read at an index."""
    for atom in part.numerator.atoms:
        if _is_read_at(frame, atom, last) and atom in whole.atoms:
            ours, theirs = whole.linear_in(atom), part.linear_in(atom)
            if ours and theirs:
                return ours[0] / whole.denominator / (theirs[0] / part.denominator)
    return None


def _is_read_at(frame: Frame, atom: Atom, index: Expr) -> bool:
    scope = frame.scope
    args = (arg for _, arg in slots(scope.tree(of(atom))) if not slots(arg))
    known = (arg for arg in args if free_variables(arg) <= scope.sorts.keys())
    return any(scope.value(arg).key == scope.value(index).key for arg in known)


def _in_the_last_term(frame: Frame, gap: Term, name: str) -> Iterator[Term]:
    """What the last terms of the sums add to the gap of the state that comes after them."""
    scope, added, after = frame.scope, ZERO, plus(Variable(name), 1)
    squares = []
    for atom in gap.numerator.atoms:
        node = scope.unknowns[atom.name].tree if atom.head == "var" else None
        line = gap.linear_in(atom)
        if line and isinstance(node, Binder) and node.head == "sum":
            added += line[0] / gap.denominator * scope.term(body_at(node, node.high))
            after = plus(node.high, 1)
    for node in written_sums(frame):
        if isinstance(node, Binder) and name in free_variables(node.high):
            norms = (x for x in walk(body_at(node, node.high)) if getattr(x, "head", 0) == "norm")
            squares += [call("^", x, 2) for x in norms if free_variables(x) <= scope.sorts.keys()]
    for state in (*map(scope.term, squares), *map(of, added.numerator.atoms)):
        if scope.signs.shows(state, ">=") and (share := _share(frame, added, state, after)):
            yield share * state


def _still_to_come(frame: Frame, gap: Term, name: str) -> Iterator[Term]:
    """A state that shrinks by a factor each round adds a geometric series to its own sum."""
    scope = frame.scope
    for atom in gap.numerator.atoms:
        node = scope.unknowns[atom.name].tree if atom.head == "var" else None
        line = gap.linear_in(atom)
        if line and isinstance(node, Binder) and name in free_variables(node.high):
            for ratio in _ratios(frame, node):
                share = -line[0] / gap.denominator / (1 - ratio)
                yield share * ratio * scope.term(body_at(node, node.high))
                yield share * scope.term(body_at(node, plus(node.high, 1)))


def _ratios(frame: Frame, node: Binder) -> Iterator[Term]:
    """The fixed factors below 1 by which a recurrence takes an entry in a sum to the next."""
    scope, (inner, index) = frame.scope, frame.entering(node)
    entries = (x for x in walk(body_at(node, index)) if getattr(x, "head", "") == "index")
    for entry in (x for x in entries if free_variables(x) <= inner.scope.sorts.keys()):
        for line in (x for own in general_lines(frame) for x in instances(inner, own, [entry])):
            gap = inner.scope.gap(line.fact) if isinstance(line.fact, Relation) else ZERO
            parts = gap.parts.values() if isinstance(gap, Tensor) else _coefficients(frame, gap)
            for a, b in itertools.permutations(dict.fromkeys(parts), 2):
                if a.value is not None and index.name not in b.free:
                    ratio = -b / a
                    if scope.signs.shows(ratio, ">=") and scope.signs.shows(1 - ratio, ">"):
                        yield ratio


def _coefficients(frame: Frame, gap: Term) -> Iterator[Term]:
    for atom in gap.numerator.atoms:
        if not is_parameter(frame, atom) and (line := gap.linear_in(atom)):
            yield line[0] / gap.denominator
