"""From terms to trees: what a product, a power or a norm is depends on the shapes of its parts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from typing import Literal, NamedTuple

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import building
from lemmacheck.theory.language.latex.operators import NAMED_NORMS
from lemmacheck.theory.language.latex.terms import BINDERS, ONE, Term
from lemmacheck.theory.language.tree import FUNCTIONS, Apply, Constant, Expr, Relation
from lemmacheck.theory.language.writing import NIL, UNIT

Rank = Literal["scalar", "vector", "row", "matrix"]
_MINUS_ONE = Term("neg", (ONE,))
# The relations that are no comparison of numbers, with what each is read as.
SEMIDEFINITE = {"preceq": "<=", "succeq": ">=", "prec": "<", "succ": ">"}
UP_TO_A_CONSTANT = ("lesssim", "gtrsim")


class Mismatch(InputError):
    """The parts of a term do not fit together."""


class Value(NamedTuple):
    """A tree with its rank. The tree of a row is the column that it transposes."""

    tree: Expr
    rank: Rank = "scalar"


class Elaborator(ABC):
    """A subclass says what symbols, ranges and laws are, and what becomes of the unknown."""

    @abstractmethod
    def named(self, term: Term) -> Value:
        """A `symbol`, a `call` or a `grad`."""

    @abstractmethod
    def unknown(self, term: Term, cause: str) -> Value:
        """A term to which claims give no meaning."""

    @abstractmethod
    def operation(self, name: str, args: Sequence[Value], rank: Rank, cause: str) -> Value:
        """An operation that claims do not have, such as the logarithm of a matrix."""

    @abstractmethod
    def binder(self, term: Term) -> Value: ...

    @abstractmethod
    def expectation(self, term: Term) -> Value:
        """An `E`, a `Var` or a `P`."""

    @abstractmethod
    def other_norm(self, term: Term, inside: Value) -> Value:
        """A norm that is neither 1, 2 nor infinity of a vector, nor Frobenius or spectral."""

    @abstractmethod
    def occurrence(self, term: Term) -> Expr:
        """An event that is no relation of scalars."""

    def constant(self, term: Term) -> Expr:
        return Constant(term.text)

    def logarithm(self, term: Term, inside: Expr) -> Expr:
        return Apply("log", (inside,))

    def bare_norm(self, inside: Value) -> Value:
        return Value(Apply("norm", (inside.tree,)))

    def relation(self, left: Term, operator: str, right: Term) -> Relation:
        """`operator` is one of the tree's relations, or of SEMIDEFINITE or UP_TO_A_CONSTANT."""
        one, other = self.value(left), self.value(right)
        if one.rank != other.rank and NIL not in (one.tree, other.tree):
            raise Mismatch(f"a {one.rank} is compared with a {other.rank}")
        rank = other.rank if one.rank == "scalar" else one.rank
        if operator in SEMIDEFINITE and rank != "matrix":
            raise Mismatch(rf"\{operator} compares matrices, not {rank}s")
        if rank in ("vector", "row") and operator not in ("==", "!="):
            raise Mismatch("vectors have no order")
        if operator in UP_TO_A_CONSTANT:
            small, large = (one, other) if operator == "lesssim" else (other, one)
            return Relation("<~", small.tree, large.tree)
        return Relation(SEMIDEFINITE.get(operator, operator), one.tree, other.tree)

    def scalar(self, term: Term) -> Expr:
        value = self.value(term)
        if value.rank != "scalar":
            raise Mismatch(f"a {value.rank} stands where a scalar is needed")
        return value.tree

    def value(self, term: Term) -> Value:
        head, args = term.head, term.args
        match head:
            case "symbol" | "call" | "grad":
                return self.named(term)
            case "number":
                return Value(building.numeral(term.text))
            case "constant":
                return Value(self.constant(term))
            case "terms":
                return self._sum(term)
            case "factors":
                return self._product(list(zip(term.form, map(self.value, args), strict=True)))
            case "/":
                return self._product([("*", self.value(args[0])), ("/", self.value(args[1]))])
            case "neg":
                inside = self.value(args[0])
                return Value(Apply("neg", (inside.tree,)), inside.rank)
            case "^":
                return self.power(term)
            case "transpose":
                return transposed(self.value(args[0]))
            case "dot":
                return self._inner_product(*map(self.value, args))
            case "norm":
                return self.norm(term)
            case "trace" | "det" | "lambda_min" | "lambda_max":
                return self._of_matrix(head, self.value(args[0]))
            case "E" | "Var" | "P":
                return self.expectation(term)
            case "indicator":
                return Value(Apply("indicator", (self.event(args[0]),)))
            case "O":
                return Value(Apply("O", (self.scalar(args[0]),)))
            case "rate":
                raise Mismatch(f"of O-notation only O(...) itself has one meaning, not {term.text}")
        if head in BINDERS:
            return self.binder(term)
        if head in FUNCTIONS or head.startswith("arc"):
            return self._function(term)
        return self.unknown(term, rf"claims cannot hold \{term.text or head}")

    def event(self, term: Term) -> Expr:
        if term.head in ("and", "or"):
            return reduce(lambda a, b: Apply(term.head, (a, b)), map(self.event, term.args))
        if term.head == "relation":
            sides = [self.value(side) for side in term.args]
            if all(side.rank == "scalar" for side in sides):
                return Apply(term.text, tuple(side.tree for side in sides))
        return self.occurrence(term)

    def _sum(self, term: Term) -> Value:
        run = list(zip(term.form, map(self.value, term.args), strict=True))
        ranks = {value.rank for _, value in run if value.tree != NIL} or {"scalar"}
        if len(ranks) > 1:
            raise Mismatch("a {} is added to a {}".format(*sorted(ranks)))
        rank = ranks.pop()
        kept = [(sign, value.tree) for sign, value in run if value.rank == rank]
        return Value(building.fold(_one_rate(kept)), rank)

    def _product(self, run: list[tuple[str, Value]]) -> Value:
        if all(value.rank == "scalar" for _, value in run):
            return Value(building.fold([("/" if sign == "/" else "*", v.tree) for sign, v in run]))
        for position, (sign, value) in enumerate(run):
            if sign == ":":
                raise Mismatch("punctuation stands inside the formula")
            if sign == "/" and value.rank != "scalar":
                cause = f"a {value.rank} stands in a denominator"
                above, rest = self._product(run[:position]), run[position + 1 :]
                quotient = self.operation("quotient", [above, value], value.rank, cause)
                return self._product([("*", quotient), *rest])
        run = _contracted(run)
        first = next((value for _, value in run if value.rank != "scalar"), None)
        if first is None:
            return self._product(run)
        whole = run[0][1]
        for sign, value in run[1:]:
            whole = _times(whole, sign, value)
        return whole

    def power(self, term: Term) -> Value:
        base, exponent = self.value(term.args[0]), term.args[1]
        if base.rank != "scalar" and exponent.head == "symbol" and exponent.text == "T":
            return transposed(base)
        if base.rank == "matrix" and exponent == _MINUS_ONE:
            return self.inverse(term.args[0], base)
        inverted = exponent.head == "neg" and exponent.args[0].text.isdigit()
        if base.rank == "matrix" and inverted:
            base, exponent = self.inverse(term.args[0], base), exponent.args[0]
        above = self.value(exponent)
        if above.rank == "scalar" and (
            base.rank == "scalar" or (base.rank == "matrix" and self.is_count(above.tree))
        ):
            return Value(Apply("^", (base.tree, above.tree)), base.rank)
        cause = f"claims cannot hold this power of a {base.rank}"
        return self.operation("power", [base, above], base.rank, cause)

    def inverse(self, term: Term, matrix: Value) -> Value:
        return Value(Apply("inv", (matrix.tree,)), "matrix")

    def is_count(self, exponent: Expr) -> bool:
        """Whether a matrix may be raised to this power."""
        return True

    def _inner_product(self, left: Value, right: Value) -> Value:
        if left.rank == right.rank == "matrix":
            product = Apply("*", (Apply("transpose", (left.tree,)), right.tree))
            return Value(Apply("trace", (product,)))
        if {left.rank, right.rank} <= {"vector", "row"}:
            return Value(Apply("dot", (left.tree, right.tree)))
        raise Mismatch(f"inner products are of vectors, not of a {left.rank} and a {right.rank}")

    def norm(self, term: Term) -> Value:
        inside, kind = self.value(term.args[0]), NAMED_NORMS.get(term.text)
        if inside.rank != "scalar" and not term.text:
            return self.bare_norm(inside)
        if inside.rank == "matrix" and kind in ("2", "op", "F"):
            return Value(Apply("frobenius" if kind == "F" else "norm", (inside.tree,)))
        if inside.rank in ("vector", "row") and kind in ("2", "F"):
            return Value(Apply("norm", (inside.tree,)))
        if inside.rank == "vector" and kind in ("1", "oo"):
            which = UNIT if kind == "1" else building.INFINITY
            return Value(Apply("norm", (inside.tree, which)))
        return self.other_norm(term, inside)

    def _of_matrix(self, head: str, inside: Value) -> Value:
        if inside.rank == "matrix":
            return Value(Apply(head, (inside.tree,)))
        return self.operation(
            head, [inside], "scalar", f"{head} takes a matrix, not a {inside.rank}"
        )

    def _function(self, term: Term) -> Value:
        values = [self.value(argument) for argument in term.args]
        ranks = [value.rank for value in values if value.rank != "scalar"]
        trees = tuple(value.tree for value in values)
        if not ranks:
            log = term.head == "log"
            return Value(self.logarithm(term, trees[0]) if log else Apply(term.head, trees))
        if term.head == "abs":
            return self.absolute(term, values[0])
        cause = f"{term.head} takes a scalar, not a {ranks[0]}"
        return self.operation(term.head, values, ranks[0], cause)

    def absolute(self, term: Term, inside: Value) -> Value:
        """Single bars around a vector or a matrix."""
        return self.operation("abs", [inside], "scalar", f"abs takes a scalar, not a {inside.rank}")


def weighted_norm(vector: Expr, matrix: Expr) -> Value:
    return Value(Apply("sqrt", (Apply("dot", (vector, Apply("*", (matrix, vector)))),)))


def transposed(value: Value) -> Value:
    if value.rank == "matrix":
        return Value(Apply("transpose", (value.tree,)), "matrix")
    if value.rank == "scalar":
        if isinstance(value.tree, Apply) and value.tree.head == "dot":
            return value
        raise Mismatch("a scalar is transposed")
    return Value(value.tree, "row" if value.rank == "vector" else "vector")


def _one_rate(run: list[tuple[str, Expr]]) -> list[tuple[str, Expr]]:
    """`O(f) + h + O(g)` is `h + O(|f| + |g|)`."""
    rates, others = [], []
    for sign, tree in run:
        if sign == "+" and isinstance(tree, Apply) and tree.head == "O":
            rates.append(tree.args[0])
        else:
            others.append((sign, tree))
    if not rates:
        return run
    size = building.fold([("+", Apply("abs", (rate,))) for rate in rates])
    return [*others, ("+", Apply("O", (size if rates[1:] else rates[0],)))]


def _contracted(run: list[tuple[str, Value]]) -> list[tuple[str, Value]]:
    """Make one scalar of each `x^T A y` and each `x . y`."""
    done: list[tuple[str, Value]] = []
    for sign, value in run:
        start = len(done) - 1
        while start >= 0 and done[start][1].rank in ("scalar", "matrix"):
            start -= 1
        dotted = any(mark == "." for mark, _ in [*done[start + 1 :], (sign, value)])
        if value.rank != "vector" or start < 0 or not (done[start][1].rank == "row" or dotted):
            done.append((sign, value))
            continue
        (opening, left), *between = done[start:]
        if left.rank == "vector":  # in `A x . y` the matrix belongs to x
            while start > 0 and done[start - 1][1].rank == "matrix":
                start -= 1
                opening, left = done[start][0], _times(done[start][1], "*", left)
        matrices = [part.tree for _, part in between if part.rank == "matrix"]
        right = building.fold([("*", tree) for tree in [*matrices, value.tree]])
        scalars = [pair for pair in between if pair[1].rank == "scalar"]
        done[start:] = [(opening, Value(Apply("dot", (left.tree, right)))), *scalars]
    return done


def _times(left: Value, sign: str, right: Value) -> Value:
    if "scalar" in (left.rank, right.rank):
        rank = right.rank if left.rank == "scalar" else left.rank
        return Value(Apply("/" if sign == "/" else "*", (left.tree, right.tree)), rank)
    match left.rank, right.rank:
        case "matrix", "matrix" | "vector":
            return Value(Apply("*", (left.tree, right.tree)), right.rank)
        case "vector", "row":
            return Value(Apply("outer", (left.tree, right.tree)), "matrix")
        case "row", "matrix":
            return Value(Apply("*", (Apply("transpose", (right.tree,)), left.tree)), "row")
    raise Mismatch(f"a {left.rank} is multiplied by a {right.rank}")
