"""Writes a term at n + 1 by its parts at n: a sum loses its last term, a power one factor."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.kernel import ONE, Term
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    substitute,
    with_children,
)
from lemmacheck.theory.language.writing import body_at, call, minus, plus


def one_later(node: Any, name: str) -> Any:
    return substitute(node, {name: plus(Variable(name), 1)})


def advanced(frame: Frame, node: Any, name: str) -> tuple[Any, list[Line]]:
    """A term or a relation with `name` one larger, rewritten, and the equations that do that."""
    if name not in free_variables(node):
        return node, []
    if isinstance(node, Binder):
        return _by_equation(_binder(frame, node, name), one_later(node, name))
    if isinstance(node, Variable | Over) or getattr(node, "head", "") in ("index", "slice"):
        return one_later(node, name), []
    if isinstance(node, Apply) and node.head == "^" and (line := _power(frame, node, name)):
        return line.fact.right, [line]
    parts = [advanced(frame, part, name) for part in children(node)]
    used = [line for _, lines in parts for line in lines]
    return with_children(node, [tree for tree, _ in parts]), used


def _by_equation(line: Line | None, otherwise: Expr) -> tuple[Expr, list[Line]]:
    return (line.fact.right, [line]) if line else (otherwise, [])


def _keeps_pace(frame: Frame, node: Expr, name: str) -> bool:
    return frame.scope.term(minus(one_later(node, name), node)) == ONE


def _power(frame: Frame, node: Apply, name: str) -> Line | None:
    base, exponent = node.args
    if name in free_variables(base) or not _keeps_pace(frame, exponent, name):
        return None
    fact = Relation("==", one_later(node, name), call("*", base, node))
    if isinstance(frame.scope.value(base), Term) and frame.scope.shows(fact):
        return None
    line = frame.law("next-power", node)
    return line and frame.evident(fact, line)


def _binder(frame: Frame, node: Binder, name: str) -> Line | None:
    after = one_later(node, name)
    if name in free_variables(node.low) or not _keeps_pace(frame, node.high, name):
        return _body(frame, node, after, name)
    if not (cut := frame.law("cut", after, node.high)):
        return None
    front, last = replace(after, high=node.high), body_at(node, node.high)
    head = "+" if node.head == "sum" else "*"
    parted = Relation("==", after, call(head, front, one_later(last, name)))
    if not (line := frame.evident(parted, cut)):
        return None
    parts = _by_equation(_body(frame, node, front, name), front), advanced(frame, last, name)
    used = [own for _, lines in parts for own in lines]
    fact = Relation("==", after, call(head, *(tree for tree, _ in parts)))
    return frame.derived("rewrite", fact, [line, *used]) if used else line


def _body(frame: Frame, node: Binder, after: Binder, name: str) -> Line | None:
    """The equation that rewrites each term of `after`, whose body is that of `node` one later."""
    if name in free_variables(node.body) and node.index not in frame.scope.sorts:
        with tentatively():
            inner, index = frame.entering(after)
            old = body_at(after, index)
            new, used = advanced(inner, body_at(node, index), name)
            if used:
                each = frame.generalised(after, inner, inner.equation(old, new, used))
                body = substitute(new, {index.name: Variable(after.index)})
                return frame.equation(after, replace(after, body=body), [each])
    return None
