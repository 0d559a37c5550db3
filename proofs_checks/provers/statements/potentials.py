"""Guesses at a potential: what a bound over T rounds gives away, since it is not negative."""

from __future__ import annotations

from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Term, of
from lemmacheck.proofs_checks.provers.statements.elimination import is_parameter
from lemmacheck.proofs_checks.provers.statements.instances import slots
from lemmacheck.proofs_checks.provers.statements.lines import Frame
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Variable,
    children,
    free_variables,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import body_at, literal_value, plus


def potentials(search: Search, frame: Frame, gap: Term, name: str) -> Iterator[tuple[Term, Term]]:
    """Each with a positive scale, by which the gap is to be divided first."""
    yield from _like_the_start(frame, gap, name)
    for potential in dict.fromkeys(_in_the_last_term(frame, gap, name)):
        yield ONE, potential


def _first_indices(node: Expr) -> set[Expr]:
    entries = (x for x in walk(node) if isinstance(x, Apply) and x.head == "index")
    return {x.args[1] for x in entries if literal_value(x.args[1]) is not None}


def _moved(node: Expr, to: Expr) -> Expr:
    """A term with each entry at a fixed index taken at another."""
    if isinstance(node, Apply) and node.head == "index" and literal_value(node.args[1]) is not None:
        return with_children(node, [node.args[0], to])
    return with_children(node, [_moved(part, to) for part in children(node)])


def _like_the_start(frame: Frame, gap: Term, name: str) -> Iterator[tuple[Term, Term]]:
    """What the gap has of the first state, at the last state."""
    scope = frame.scope

    def runs(atom: Atom) -> bool:
        return not is_parameter(frame, atom) and name in free_variables(scope.tree(of(atom)))

    fixed = [m * c / gap.denominator for c, m in gap.monomials() if not any(map(runs, m.atoms))]
    first = next((part for part in fixed if _first_indices(scope.tree(part.numerator))), None)
    if first is None:
        return
    scale = ONE
    for factor, power in first.factors()[1]:
        if name in factor.free and scope.signs.shows(factor, ">"):
            scale *= factor**power
    parts = (part / scale for part in fixed)
    start = scope.tree(sum((part for part in parts if name not in part.free), ZERO))
    for last in (Variable(name), plus(Variable(name), 1)):
        yield scale, scope.term(_moved(start, last))


def _in_the_last_term(frame: Frame, gap: Term, name: str) -> Iterator[Term]:
    """What the last terms of the sums add to the gap of the state that comes after them."""
    scope, added, after = frame.scope, ZERO, set[str]()
    for atom in gap.numerator.atoms:
        node = scope.unknowns[atom.name].tree if atom.head == "var" else None
        if isinstance(node, Binder) and node.head == "sum" and name in free_variables(node.high):
            if line := gap.linear_in(atom):
                added += line[0] / gap.denominator * scope.term(body_at(node, node.high))
                after.add(scope.term(plus(node.high, 1)).key)
    for atom in added.numerator.atoms:
        tree = scope.tree(of(atom))
        if any(not slots(arg) and scope.value(arg).key in after for _, arg in slots(tree)):
            if (line := added.linear_in(atom)) and scope.signs.shows(of(atom), ">="):
                yield line[0] / added.denominator * of(atom)
