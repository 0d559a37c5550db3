"""What is worked out once about a statement, for every model that is built of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random as Generator

from lemmacheck.theory.language.sorts import (
    Fixed,
    Law,
    Map,
    Random,
    Sequence,
    Set,
    Sort,
    Tending,
)
from lemmacheck.theory.language.statement import (
    Statement,
    dimension_names,
    is_scalar,
    sort_conditions,
)
from lemmacheck.theory.language.tree import (
    CONDITIONAL,
    Apply,
    Assumption,
    Domain,
    Expr,
    Forall,
    Number,
    Predicate,
    Relation,
    Variable,
    free_variables,
    walk,
)

FAR = (60, 60, 120, 240)  # powers of 2, with many divisors so that roots stay rational


class Plan:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.sorts = {
            name: sort.of if isinstance(sort, Fixed | Tending) else sort
            for name, sort in statement.sorts.items()
        }
        self.conditions = tuple(sort_conditions(statement))
        written = (other for other in statement.assumptions if other not in self.conditions)
        self.assumptions = (*self.conditions, *written)
        self.dimensions = set(dimension_names(statement))
        self.is_random = any(map(_is_random, self.sorts.values()))
        # Those about scalars alone are met first, since they fix the dimensions and the ranges.
        self.is_scalar = [
            is_scalar(assumption)
            and all(isinstance(self.sorts[name], Domain) for name in free_variables(assumption))
            for assumption in self.assumptions
        ]
        bodies = [_body(assumption) for assumption in self.assumptions]
        self.conditioners = {
            name
            for part in _parts((*statement.links, *bodies))
            if part.head in CONDITIONAL
            for given in part.args[1:]
            for name in free_variables(given)
        }
        self.independences = sum(
            1 + (body is not assumption)
            for body, assumption in zip(bodies, self.assumptions, strict=True)
            if isinstance(body, Predicate) and body.head == "independent"
        )
        equations = tuple(b for b in bodies if isinstance(b, Relation) and b.op == "==")
        self.equation_heads = {part.head for part in _parts(equations)}
        self.has_norms = any(part.head == "norm" for part in _parts(tuple(bodies)))


def far_out(statement: Statement, rng: Generator) -> Statement:
    """The assumptions alone, with each variable that has a limit put far along towards it.

    One that counts the entries of a model cannot go far.
    """
    counted = {
        name
        for assumption in statement.assumptions
        if not is_scalar(assumption)
        for name in free_variables(assumption)
    } | set(dimension_names(statement))
    added = []
    for name, sort in statement.sorts.items():
        if isinstance(sort, Tending):
            x, far = Variable(name), Fraction(4 if name in counted else 2 ** rng.choice(FAR))
            if sort.limit is None:
                added.append(Relation(rng.choice(("==", "==", ">=")), x, Number(far)))
            elif rng.random() < 0.7:
                added.append(Relation("==", x, Number(sort.limit + rng.choice((1, -1)) / far)))
            else:
                gap = Apply("abs", (Apply("-", (x, Number(sort.limit))),))
                added += [
                    Relation("<=", gap, Number(1 / far)),
                    Relation("!=", x, Number(sort.limit)),
                ]
    return replace(statement, links=(), assumptions=(*added, *statement.assumptions))


def _body(assumption: Assumption) -> Assumption:
    return _body(assumption.body) if isinstance(assumption, Forall) else assumption


def _parts(nodes: tuple[Assumption | Expr, ...]) -> Iterator[Apply | Predicate]:
    for node in nodes:
        if isinstance(node, Predicate):
            yield node
        yield from (part for part in walk(node) if isinstance(part, Apply))


def _is_random(sort: Sort) -> bool:
    while isinstance(sort, Sequence | Map | Set | Law):
        sort = sort.to if isinstance(sort, Map) else sort.of
    return isinstance(sort, Random)
