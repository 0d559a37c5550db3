"""What makes a term defined, and what the language grants of it.

`defined(t)` says of one operation that it has a value, and `integrable(t)` that a mean is finite.
They are facts of a proof, and no claim can state them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from lemmacheck.proofs_checks.kernel.reductions.means import is_finite_binder
from lemmacheck.proofs_checks.kernel.reductions.normal_form import (
    defined_value,
    new_scope,
)
from lemmacheck.proofs_checks.kernel.reductions.scope import Scope
from lemmacheck.proofs_checks.kernel.reductions.tensors import Tensor
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import (
    FUNCTIONS,
    Apply,
    Assumption,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
)
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    body_at,
    call,
    gap,
    limits,
    literal_value,
    range_of,
)

TOTAL = ("exp", "abs", "min", "max", "floor", "ceil", "sin", "cos", "atan", "sinh", "cosh", "tanh")
EXTREMES = ("sup", "inf", "max", "min")


class Condition(NamedTuple):
    """`granted` where the language assumes it, as it does that a written mean is finite."""

    fact: Assumption
    granted: bool = False


def conditions_of(scope: Scope, node: Expr | Assumption) -> Iterator[Condition]:
    """They hold exactly where a term or an assumption is defined. Inner ones come first."""
    if isinstance(node, Binder) and not is_finite_binder(scope, node):
        yield Condition(Predicate("defined", (node,)))
    elif isinstance(node, Binder | Over | Forall):
        span = range_of(node)
        yield from conditions_of(scope, span)
        sort = scope.member_sort(span)
        name = scope.fresh(node.index, sort)
        inner = conditions_of(scope.declare(name, sort), body_at(node, Variable(name)))
        for fact, granted in dict.fromkeys(inner):
            yield Condition(Forall(name, span, fact), granted)
        if isinstance(node, Over) and node.head in EXTREMES:
            yield Condition(Predicate("defined", (node,)), True)
            yield from [Condition(Relation("<=", *ends), True)] if (ends := limits(span)) else []
    else:
        for part in children(node):
            yield from conditions_of(scope, part)
        if isinstance(node, Apply):
            yield from _own(scope, node)
        elif isinstance(node, Relation) and node.op not in ("==", "!="):
            yield from _symmetry(scope, gap(node))


def goals_of(statement: Statement) -> list[Assumption]:
    """What proves a statement: for each link, that it is defined, and then the link."""
    scope, goals = new_scope(statement.sorts), []
    for link in statement.links:
        goals += [fact for fact, granted in conditions_of(scope, link) if not granted]
        goals.append(link)
    return list(dict.fromkeys(goals))


def _symmetry(scope: Scope, matrix: Expr) -> Iterator[Condition]:
    if shape_of(matrix, scope.sorts).dimensions:
        yield Condition(Relation("==", call("transpose", matrix), matrix))


def _own(scope: Scope, node: Apply) -> Iterator[Condition]:
    head, args = node.head, node.args
    needs: list[tuple[Expr, str]] = []
    if head in ("E", "Var"):
        power = args[0] if head == "E" else call("^", args[0], 2)
        yield Condition(Predicate("integrable", (power,)), True)
    elif head in ("/", "log", "sqrt"):
        needs = [(args[-1], {"/": "!=", "log": ">", "sqrt": ">="}[head])]
    elif head == "inv":
        needs = [(call("det", *args), "!=")]
    elif head in ("lambda_min", "lambda_max"):
        yield from _symmetry(scope, args[0])
    elif head == "index" and (size := shape_of(args[0], scope.sorts).dimensions):
        last = scope.tree(scope.words.dimension(size[0]))
        yield from map(Condition, [Relation("<=", UNIT, args[1]), Relation("<=", args[1], last)])
    elif head == "^" and shape_of(args[0], scope.sorts).dimensions:
        needs = [(args[1], ">=")]
    elif head == "^" and (exponent := literal_value(args[1])) is not None:
        if exponent.denominator > 1:
            needs = [(args[0], ">=" if exponent > 0 else ">")]
        elif exponent < 0:
            needs = [(args[0], "!=")]
    elif head == "^" or (head in FUNCTIONS and head not in TOTAL):
        yield Condition(Predicate("defined", (node,)))
    for term, relation in needs:
        if (literal_value(term) or 0) <= 0:
            yield Condition(Relation(relation, term, NIL))


def is_evidently_defined(scope: Scope, node: Expr) -> bool:
    """Whether the outermost operation of a term is seen to have a value."""
    if isinstance(node, Apply):
        args = [scope.term(arg) for arg in node.args]
        if defined_value(scope, node.head, *args) is not None:
            return True
        if (
            node.head == "^"
            and scope.signs.is_integer(args[1])
            and scope.signs.shows(args[0], "!=")
        ):
            return True
    ends = limits(node.range) if isinstance(node, Over) and node.head in EXTREMES else None
    if ends and scope.shows(Relation("<=", *ends)):
        return True  # it is one of finitely many values
    listed = [fact.args[0] for fact in scope.predicates if fact.head == "defined"]
    return any(_same_operation(scope, node, other) for other in listed)


def _same_operation(scope: Scope, first: Expr, second: Expr) -> bool:
    if isinstance(first, Apply) and isinstance(second, Apply):
        keys = [[scope.value(arg).key for arg in node.args] for node in (first, second)]
        return first.head == second.head and keys[0] == keys[1]
    neither = not isinstance(first, Apply) and not isinstance(second, Apply)
    return neither and scope.value(first).key == scope.value(second).key


def is_evidently_invertible(scope: Scope, fact: Relation) -> bool:
    match fact:
        case Relation("!=" | ">", Apply("det", (matrix,)), zero) if zero == NIL:
            value = scope.value(matrix)
            return isinstance(value, Tensor) and scope.has_sign(value, ">")
    return False


def conditions(statement: Statement) -> list[Assumption]:
    """What would make a statement's links defined, as assumptions that a claim can state.

    `t == t` holds exactly where t is defined. What the sorts alone make evident is left out.
    """
    scope = new_scope(statement.sorts)

    def stated(fact: Assumption) -> Assumption:
        if isinstance(fact, Forall):
            return Forall(fact.index, fact.range, stated(fact.body))
        return Relation("==", fact.args[0], fact.args[0]) if isinstance(fact, Predicate) else fact

    found = (condition for link in statement.links for condition in conditions_of(scope, link))
    needed = dict.fromkeys(stated(fact) for fact, granted in found if not granted)
    return [
        fact
        for fact in needed
        if free_variables(fact) <= set(statement.sorts)
        and not (isinstance(fact, Relation) and fact.left != fact.right and scope.shows(fact))
    ]
