"""What is worked out once about a statement, for every model that is built of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random as Generator
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.hints import formulas, guesses, narrowed
from lemmacheck.theory.language.sorts import (
    Fixed,
    Law,
    Map,
    Opaque,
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
    Constant,
    Domain,
    Expr,
    Number,
    Predicate,
    Relation,
    Variable,
    body_of,
    children,
    free_variables,
    walk,
)

FAR = (60, 60, 120, 240)  # powers of 2, with many divisors so that roots stay rational
WORTH_KEEPING = 6  # nodes of a term whose value a model keeps
Shared = dict[int, tuple[tuple[int], frozenset[str]]]  # by a term's id: a key for it, and its names


class Plan:
    """`guessed` numbers the assumptions that were added as guesses, and are not the statement's."""

    def __init__(self, statement: Statement, guessing: bool = False) -> None:
        self.statement = statement
        self.sorts = {
            name: sort.of if isinstance(sort, Fixed | Tending) else sort
            for name, sort in statement.sorts.items()
        }
        self.conditions = tuple(sort_conditions(statement))
        written = (other for other in statement.assumptions if other not in self.conditions)
        self.assumptions = (*self.conditions, *written)
        guessed = guesses(self.assumptions, self.sorts) if guessing else []
        self.guessed = set(range(len(self.assumptions), len(self.assumptions) + len(guessed)))
        self.assumptions += tuple(guessed)
        self.dimensions = set(dimension_names(statement))
        self.is_random = any(map(_is_random, self.sorts.values()))
        # Those about scalars alone are met first, since they fix the dimensions and the ranges.
        self.is_scalar = [
            is_scalar(assumption)
            and all(isinstance(self.sorts[name], Domain) for name in free_variables(assumption))
            for assumption in self.assumptions
        ]
        bodies = [body_of(assumption) for assumption in self.assumptions]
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
        self.has_coincidences = any(part.head == "==" for part in _parts(statement.links))
        self.valued = {  # those that are not only indices or ranges
            name
            for name, sort in self.sorts.items()
            if not isinstance(sort, Set | Opaque) and not getattr(sort, "integer", False)
        }
        self.depth = max(map(_depth, (*self.assumptions, *statement.links)), default=0)
        self.hints = narrowed(self.assumptions, self.sorts)
        self.formulas = formulas(self.assumptions, self.sorts)
        self.shared: Shared = {}
        tokens: dict[Any, int] = {}
        self.names = [_share(part, tokens, self.shared)[2] for part in self.assumptions]
        for link in statement.links:
            _share(link, tokens, self.shared)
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


def _share(node: Any, tokens: dict[Any, int], shared: Shared) -> tuple[int, int, frozenset[str]]:
    """A number that equal terms have in common, the term's size, and the names in it."""
    if isinstance(node, Variable):
        return tokens.setdefault(node.name, len(tokens)), 1, frozenset([node.name])
    if isinstance(node, (Number, Constant)):
        return tokens.setdefault(node, len(tokens)), 1, frozenset()
    head, size, names = getattr(node, "head", ""), 1, frozenset[str]()
    mark = [type(node), head or getattr(node, "op", ""), getattr(node, "index", "")]
    for part in children(node):
        token, count, inside = _share(part, tokens, shared)
        mark.append(token)
        size, names = size + count, names | inside
    token = tokens.setdefault(tuple(mark), len(tokens))
    if size >= WORTH_KEEPING or head in ("call", "index", "grad", "E"):
        shared[id(node)] = (token,), names
    return token, size, names


def _depth(node: Any) -> int:
    """How deeply sums and ranges nest."""
    return hasattr(node, "index") + max(map(_depth, children(node)), default=0)


def _parts(nodes: tuple[Assumption | Expr, ...]) -> Iterator[Apply | Predicate]:
    for node in nodes:
        if isinstance(node, Predicate):
            yield node
        yield from (part for part in walk(node) if isinstance(part, Apply))


def _is_random(sort: Sort) -> bool:
    while isinstance(sort, Sequence | Map | Set | Law):
        sort = sort.to if isinstance(sort, Map) else sort.of
    return isinstance(sort, Random)
