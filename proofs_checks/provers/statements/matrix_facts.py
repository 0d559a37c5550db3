"""The equations and orders of matrices that the terms at hand suggest."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import Tensor
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.sorts import Matrix, innermost
from lemmacheck.theory.language.tree import Expr, Relation
from lemmacheck.theory.language.writing import NIL, call, gap, times


def has_matrices(frame: Frame) -> bool:
    def work() -> bool:
        declared = any(isinstance(innermost(sort), Matrix) for sort in frame.scope.sorts.values())
        return declared or bool(terms_at_hand(frame, "outer", "eye"))

    return frame.remembered("has matrices", work)


def _is_order(frame: Frame, line: Line) -> bool:
    ordered = isinstance(line.fact, Relation) and line.fact.op not in ("==", "!=")
    with tentatively():
        return ordered and isinstance(frame.scope.gap(line.fact), Tensor)
    return False


def order_facts(frame: Frame) -> list[Line]:
    lines = (*frame.lines, *matrix_facts(frame))
    return frame.remembered("orders", lambda: [line for line in lines if _is_order(frame, line)])


def matrix_facts(frame: Frame) -> list[Line]:
    if not has_matrices(frame):
        return []
    return frame.remembered("matrix facts", lambda: [line for line in _suggested(frame) if line])


def _suggested(frame: Frame) -> Iterator[Line | None]:
    scope, orders = frame.scope, [line for line in frame.lines if _is_order(frame, line)]
    inverted = {scope.value(x.args[0]).key: x.args[0] for x in terms_at_hand(frame, "inv")}
    for matrix in inverted.values():
        own = [x for x in frame.lines if getattr(x.fact, "left", None) == call("det", matrix)]
        yield frame.law("inverse", matrix, premises=own)
        yield frame.law("left-inverse", matrix, premises=own)
        yield from _inverses_compared(frame, matrix, list(inverted.values()), orders)
    for pair in itertools.combinations(orders, 2):
        yield from _held_between(frame, *pair)
    for node in terms_at_hand(frame, "lambda_max", "lambda_min", "norm"):
        if scope.tensor(node.args[0]).size[1] is not None:
            yield frame.law("rayleigh", node)
            for side in (node.args[0], call("neg", node.args[0])) if node.head == "norm" else ():
                yield frame.law("form-by-norm", side)
    for node in terms_at_hand(frame, "trace"):
        if [len(word) for word in scope.tensor(node.args[0]).parts] == [1]:
            yield frame.law("form-by-trace", node.args[0], premises=orders)


def _held_between(frame: Frame, first: Line, second: Line) -> Iterator[Line]:
    """From a*A <= B <= b*A with a < b, that A is semidefinite."""
    scope, signs = frame.scope, frame.scope.signs
    ours, theirs = (scope.tensor(gap(line.fact)).parts for line in (first, second))
    if len(ours) != 2 or ours.keys() != theirs.keys() or () in ours:
        return
    for own, other in itertools.permutations(ours):
        scale = ours[own] * theirs[other] - theirs[own] * ours[other]
        if signs.shows(scale, "!="):
            weights = theirs[other] / scale, -ours[other] / scale
            if all(signs.shows(x, ">=") for x in weights):
                fact = Relation(">=", scope.words.word_tree(own), NIL)
                terms = tuple(map(scope.tree, weights))
                yield frame.derived("combine", fact, [first, second], terms=terms)


def _inverses_compared(
    frame: Frame, matrix: Expr, others: list[Expr], orders: list[Line]
) -> Iterator[Line | None]:
    """An inverse against those of the matrices that are below its own, or above it."""
    scope = frame.scope
    value = scope.tensor(matrix)
    summands = [scope.tree(Tensor(value.size, {word: c})) for word, c in value.parts.items()]
    sides = [side for line in orders for side in (line.fact.left, line.fact.right) if side != NIL]
    for other in dict.fromkeys([*others, *summands, *sides]):
        if scope.value(other).key != value.key and scope.tensor(other).size == value.size:
            yield frame.law("inverse-order", other, matrix, premises=orders)
            yield frame.law("inverse-order", matrix, other, premises=orders)
    if not scope.has_sign(value, ">"):
        yield frame.law("definite-inverse", matrix, premises=orders)


def rank_one_parts(frame: Frame, matrix: Expr) -> Iterator[tuple[Expr, Expr, Expr]]:
    """The ways of writing a matrix as A + outer(u, v)."""
    scope, value = frame.scope, frame.scope.tensor(matrix)
    words = scope.words
    for word, c in value.parts.items() if len(value.parts) > 1 else ():
        place = next((k for k, letter in enumerate(word) if words.size(letter)[0] is None), 0)
        if place:
            rest = Tensor(value.size, {w: own for w, own in value.parts.items() if w != word})
            u, v = words.word_tree(word[:place]), words.word_tree(words.reversed(word[place:]))
            yield scope.tree(rest), times(scope.tree(c), u), v
