"""The term of a sum or the integrand of an integral, as a function of its index."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from lemmacheck.numerics.balls.functions import apply_near
from lemmacheck.numerics.balls.germs import Germ
from lemmacheck.numerics.balls.values import Budget, Compiled, Undecided, Value, integer
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Number,
    Variable,
    free_variables,
    substitute,
    walk,
)

LONGEST_INNER = 40
SomeGerm = TypeVar("SomeGerm", bound=Germ)


@dataclass
class Body:
    expr: Expr
    index: str
    point: dict[str, Value]  # the other variables
    compiled: Compiled
    size: int
    compile: Callable[[Expr], Compiled]
    budget: Budget

    def at(self, index: Value) -> Value:
        self.budget.spend(self.size)
        self.point[self.index] = index
        return self.compiled(self.point)

    def near(self, index: SomeGerm, cost: int) -> SomeGerm:
        """The body on a neighbourhood, given the index there. `cost` is that of one operation."""
        self.budget.spend(self.size * cost)
        result = self._plan(index)
        return result if isinstance(result, type(index)) else index.constant(result)

    def with_expr(self, expr: Expr) -> Body:
        """Another function of the same index, at the same point."""
        size = sum(1 for _ in walk(expr))
        return replace(self, expr=expr, compiled=self.compile(expr), size=size)

    def parts(self) -> Iterator[Expr]:
        """The subexpressions that are evaluated at every index: none inside another binder."""
        stack = [self.expr]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(node.args if isinstance(node, Apply) else ())

    def varies(self, expr: Expr) -> bool:
        return self.index in free_variables(expr)

    def value(self, constant: Expr) -> Value:
        return self.compile(constant)(self.point)

    def _written_out(self, node: Binder) -> Expr:
        """A short inner sum or product with fixed limits, term by term. No other is supported."""
        if node.head == "integral" or self.varies(node.low) or self.varies(node.high):
            raise Undecided
        first, last = integer(self.value(node.low)), integer(self.value(node.high))
        if first is None or last is None or last - first >= LONGEST_INNER:
            raise Undecided
        operator, empty = ("+", 0) if node.head == "sum" else ("*", 1)
        result: Expr = Number(Fraction(empty))
        for k in range(first, last + 1):
            term = substitute(node.body, {node.index: Number(Fraction(k))})
            result = Apply(operator, (result, term))
        return result

    @cached_property
    def _plan(self) -> Callable[[Germ], Any]:
        return self._plan_of(self.expr)

    def _plan_of(self, node: Expr) -> Callable[[Germ], Any]:
        if not self.varies(node):
            value = self.value(node)
            return lambda index: value
        if isinstance(node, Variable):
            return lambda index: index
        if isinstance(node, Binder):
            return self._plan_of(self._written_out(node))
        match node:  # multiplied out, the terms of (k + 1)*2^k would have rates that only overlap
            case Apply("/", (top, Apply("*", (first, second)))):
                return self._plan_of(Apply("/", (Apply("/", (top, first)), second)))
        assert isinstance(node, Apply)
        head, plans = node.head, [self._plan_of(arg) for arg in node.args]
        return lambda index: apply_near(head, [plan(index) for plan in plans])
