"""The value of a term, and the truth of an assumption, in a finite model."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from lemmacheck.numerics.balls.values import SIGNS, Budget, NoValue, Undecided, Undefined
from lemmacheck.proofs_checks.kernel.models import linear
from lemmacheck.proofs_checks.kernel.models.arithmetic import Arithmetic
from lemmacheck.proofs_checks.kernel.models.linear import SHAPED, add, multiply, scale, subtract
from lemmacheck.proofs_checks.kernel.models.values import (
    Atoms,
    Column,
    Graph,
    Members,
    Rows,
    Spread,
    Table,
    WeightedNorm,
    key_of,
    lift,
    outcomes,
)
from lemmacheck.theory.language.shapes import index_sort, shape_of
from lemmacheck.theory.language.sorts import (
    UNNAMED,
    Dimension,
    Sort,
)
from lemmacheck.theory.language.statement import is_scalar
from lemmacheck.theory.language.tree import (
    FUNCTIONS,
    RELATIONS,
    Apply,
    Assumption,
    Binder,
    Constant,
    Expr,
    Forall,
    Number,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    infinity_sign,
)

MAX_DIMENSION = 32
MAX_RANGE = 10_000  # terms of one sum or `forall`
Bound = Mapping[str, Any]  # the values of the indices in scope
UNBOUND: Bound = {}
_BINDERS = ""  # the key under which a `Bound` lists the nodes that bind them


def inside(binder: Binder | Over | Forall, value: Any, bound: Bound) -> Bound:
    return {**bound, binder.index: value, _BINDERS: (*bound.get(_BINDERS, ()), binder)}


class Outside(Undecided):
    """The model is not one that the statement speaks of, or does not list what is read."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


class Model:
    """A subclass says what each variable is. Whatever has no value raises NoValue."""

    def __init__(self, sorts: Mapping[str, Sort], numbers: Arithmetic, budget: Budget) -> None:
        self.sorts, self.numbers, self.budget = sorts, numbers, budget
        self.weights: Sequence[Any] = (numbers.one,)

    def variable(self, name: str) -> Any:
        raise NotImplementedError

    def unnamed_dimension(self) -> int:
        raise NotImplementedError

    def dimension(self, dimension: Dimension) -> int:
        if dimension == UNNAMED:
            return self.unnamed_dimension()
        size = dimension if isinstance(dimension, int) else self.whole(self.variable(dimension))
        if not 1 <= size <= MAX_DIMENSION:
            raise Outside(f"a dimension must be from 1 to {MAX_DIMENSION}")
        return size

    def value(self, node: Expr, bound: Bound = UNBOUND) -> Any:
        if isinstance(node, Variable):
            return bound[node.name] if node.name in bound else self.variable(node.name)
        if isinstance(node, Number):
            return self.numbers.number(node.value)
        return self.compound(node, bound)

    def compound(self, node: Apply | Binder | Over | Constant, bound: Bound) -> Any:
        try:
            if isinstance(node, Apply):
                if special := _SPECIAL.get(node.head):
                    return special(self, node, bound)
                if len(node.args) == 2:  # most terms have two parts, and most values are plain
                    args = [self.value(node.args[0], bound), self.value(node.args[1], bound)]
                    a, b = args
                    if node.head in _OF_NUMBERS and type(a) not in _MANY and type(b) not in _MANY:
                        return _OF_NUMBERS[node.head](a, b)
                    if node.head == "index" and type(a) is Table and type(b) is not Spread:
                        return a.read(self.whole(b))
                else:
                    args = [self.value(arg, bound) for arg in node.args]
                if node.head in _CALLS:
                    return self.called(_CALLS[node.head], args)
                if plain := _PLAIN.get(node.head):
                    return lift(plain, *args)
                return lift(partial(_POINTWISE[node.head], self), *args)
            if isinstance(node, Over):
                return lift(partial(self._over, node, bound), self._range(node.range, bound))
            return self._binder(node, bound)
        except NoValue as failure:
            failure.part = failure.part or node
            raise

    def called(self, read: Callable[..., Any], args: Sequence[Any]) -> Any:
        """A function or a map, at the arguments of each outcome."""
        return lift(read, *args)

    def holds(self, node: Assumption, bound: Bound = UNBOUND) -> bool:
        """Whether an assumption or a link is true at every outcome."""
        if isinstance(node, Relation):
            sides = self.sides(node, bound)
            if Spread not in map(type, sides):
                return self.related(node.op, *sides)
            return all(outcomes(lift(partial(self.related, node.op), *sides)))
        if isinstance(node, Forall):
            members = self.members(node.range, bound)
            return all(self.holds(node.body, inside(node, x, bound)) for x in members)
        return self._predicate(node, bound)

    def sides(self, relation: Relation, bound: Bound = UNBOUND) -> tuple[Any, Any]:
        """Both sides, a literal 0 taking the shape of the other."""
        left, right = self.value(relation.left, bound), self.value(relation.right, bound)
        if isinstance(relation.right, Number) and relation.right.value == 0:
            right = scale(right, outcomes(left)[0]) if type(outcomes(left)[0]) in SHAPED else right
        elif isinstance(relation.left, Number) and relation.left.value == 0:
            left = scale(left, outcomes(right)[0]) if type(outcomes(right)[0]) in SHAPED else left
        return left, right

    def related(self, op: str, a: Any, b: Any) -> bool:
        if op in ("==", "!="):
            return self.equal(a, b) == (op == "==")
        if type(a) is Rows:
            gap = subtract(b, a) if op[0] == "<" else subtract(a, b)
            return linear.definiteness(gap, self.numbers) >= (op in ("<", ">"))
        return self.numbers.compare(a, b) in SIGNS[op]

    def equal(self, a: Any, b: Any) -> bool:
        if type(a) is float and type(b) is float:
            return self.numbers.compare(a, b) == 0
        if isinstance(a, Table | Graph | WeightedNorm):
            raise Undecided
        if isinstance(a, str | Members | Atoms):
            return bool(key_of(a, self.numbers) == key_of(b, self.numbers))
        pairs = zip(linear.entries(a), linear.entries(b), strict=True)
        return all(self.numbers.compare(*pair) == 0 for pair in pairs)

    def whole(self, x: Any) -> int:
        found = self.numbers.integer(x)
        if found is None:
            raise Undefined
        return found

    def members(self, span: Expr, bound: Bound) -> Sequence[Any]:
        """What an index runs over, where that is not random."""
        found = self._range(span, bound)
        if type(found) is Spread:
            raise Undecided
        return found.points if type(found) is Atoms else found

    def integers(self, low: Expr, high: Expr, bound: Bound) -> range:
        if infinity_sign(low) or infinity_sign(high):
            raise Undecided
        ends = self.value(low, bound), self.value(high, bound)
        if Spread in map(type, ends):
            raise Undecided
        first, last = map(self.whole, ends)
        if last - first >= MAX_RANGE:
            raise Undecided
        self.budget.spend(max(0, last - first + 1))
        return range(first, last + 1)

    def listed(self, terms: Iterable[Expr], bound: Bound) -> list[Any]:
        """The values of terms, with each slice written out."""
        values = []
        for term in terms:
            if isinstance(term, Apply) and term.head == "slice":
                base, span = (
                    self.value(term.args[0], bound),
                    self.integers(term.args[1], term.args[2], bound),
                )
                values += [lift(self._entry, base, self.numbers.number(i)) for i in span]
            else:
                values.append(self.value(term, bound))
        return values

    def blocks(self, values: Sequence[Any]) -> list[list[int]]:
        """The outcomes, grouped so that no value varies within a group."""
        if Table in map(type, values):  # it may hold random entries that were never read
            raise Undecided
        random = [value for value in values if type(value) is Spread]
        groups: dict[Any, list[int]] = {}
        for w in range(len(self.weights)):
            at = tuple(value[w] for value in random)
            groups.setdefault(key_of(at, self.numbers), []).append(w)
        return list(groups.values())

    def mean(self, value: Spread, block: Sequence[int]) -> Any:
        total = reduce(add, [scale(self.weights[w], value[w]) for w in block])
        return self._divide(total, self._mass(block))

    def _mass(self, block: Iterable[int]) -> Any:
        return sum((self.weights[w] for w in block), self.numbers.zero)

    def _predicate(self, node: Predicate, bound: Bound) -> bool:
        values = self.listed(node.args, bound)
        if node.head == "in":
            return all(outcomes(lift(self._contains, *values)))
        if node.head == "known":
            count = len(self.listed(node.args[:1], bound))
            return len(self.blocks(values)) == len(self.blocks(values[count:]))
        if node.head == "independent":
            # Mutual independence: each term is independent of those before it, taken together.
            return all(self._independent(values[:i], values[i]) for i in range(1, len(values)))
        return node.head == "finite_means"

    def _independent(self, earlier: Sequence[Any], value: Any) -> bool:
        return all(
            self.numbers.compare(self._mass(set(a) & set(b)), self._mass(a) * self._mass(b)) == 0
            for b in self.blocks([value])
            for a in self.blocks(earlier)
        )

    def _contains(self, x: Any, members: Members) -> bool:
        return any(self.equal(x, member) for member in members)

    def _range(self, span: Expr, bound: Bound) -> Any:
        if isinstance(span, Apply) and span.head == "..":
            return [
                self.numbers.number(i) for i in self.integers(span.args[0], span.args[1], bound)
            ]
        return self.value(span, bound)

    def _binder(self, node: Binder | Constant, bound: Bound) -> Any:
        is_sum = isinstance(node, Binder) and node.head != "integral"
        if isinstance(node, Binder) and is_sum and not any(map(infinity_sign, children(node)[1:])):
            span = map(self.numbers.number, self.integers(node.low, node.high, bound))
            return self._over(node, bound, list(span))
        if not is_scalar(node):
            raise Undecided
        point = {name: self.value(Variable(name), bound) for name in sorted(free_variables(node))}
        return lift(
            lambda *xs: self.numbers.closed(node, dict(zip(point, xs, strict=True)), self.budget),
            *point.values(),
        )

    def _over(self, node: Binder | Over, bound: Bound, span: Any) -> Any:
        """An integral over a set is taken in the counting measure."""
        points = span.points if type(span) is Atoms else span
        self.budget.spend(len(points))
        terms = [self.value(node.body, inside(node, x, bound)) for x in points]
        if node.head == "prod":
            return reduce(partial(lift, partial(self.numbers.apply, "*")), terms, self.numbers.one)
        if node.head == "mean":
            terms = [lift(scale, w, x) for w, x in zip(span.weights, terms, strict=True)]
        if node.head in ("sum", "integral", "mean"):
            return reduce(partial(lift, add), terms) if terms else self._zero(node, bound)
        if not terms:
            raise Outside(f"a {node.head} runs over nothing")
        head = "max" if node.head in ("sup", "max") else "min"
        return lift(partial(self.numbers.apply, head), *terms)

    def _zero(self, node: Binder | Over, bound: Bound) -> Any:
        """The value of an empty sum."""
        sorts = dict(self.sorts)
        for binder in bound.get(_BINDERS, ()):
            sorts[binder.index] = index_sort(binder, sorts)
        zero = self.numbers.zero
        sizes = [self.dimension(size) for size in shape_of(node, sorts).dimensions]
        row = Column([zero] * sizes[-1]) if sizes else zero
        return Rows([row] * sizes[0]) if len(sizes) == 2 else row

    def _conditional(self, node: Apply, bound: Bound) -> Any:
        value, given = self.value(node.args[0], bound), self.listed(node.args[1:], bound)
        if node.head == "P":
            value = lift(self._indicator, value)
        if type(value) is not Spread:
            return self.numbers.zero if node.head == "Var" else value
        blocks = self.blocks(given) if given else [list(range(len(self.weights)))]
        result = self._means(value, blocks)
        if node.head == "Var":
            gaps = lift(subtract, value, result)
            result = self._means(lift(multiply, gaps, gaps), blocks)
        return result

    def _means(self, value: Spread, blocks: list[list[int]]) -> Any:
        means = [self.mean(value, block) for block in blocks]
        if len(means) == 1:
            return means[0]
        at = {w: mean for block, mean in zip(blocks, means, strict=True) for w in block}
        return Spread([at[w] for w in range(len(at))])

    def _indicator(self, truth: bool) -> Any:
        return self.numbers.one if truth else self.numbers.zero

    def _power(self, node: Apply, bound: Bound) -> Any:
        base, exponent = node.args
        is_root = isinstance(base, Apply) and base.head in ("norm", "frobenius", "sqrt")
        if is_root and isinstance(exponent, Number) and exponent.value.denominator == 1:
            half, odd = divmod(exponent.value.numerator, 2)
            if half > 0 and not odd:
                assert isinstance(base, Apply)
                square = self._square(base, bound)
                return square if half == 1 else lift(self._raise, square, self.numbers.number(half))
        return lift(self._raise, self.value(base, bound), self.value(exponent, bound))

    def _raise(self, base: Any, exponent: Any) -> Any:
        if type(base) is Rows:
            count = self.numbers.integer(exponent)
            self.budget.spend(len(base) ** 3 * min(max(count or 0, 0), linear.MAX_MATRIX_POWER))
            return linear.power(base, count, self.numbers)
        return self.numbers.apply("^", base, exponent)

    def _square(self, node: Apply, bound: Bound) -> Any:
        """The square of a norm or a root, which stays rational where the root would not."""
        if len(node.args) == 2:
            return self._norm(node, bound, squared=True)
        inner = self.value(node.args[0], bound)
        if node.head == "norm":
            return lift(partial(linear.squared_norm, numbers=self.numbers), inner)
        if node.head == "frobenius":
            return lift(linear.dot, inner, inner)
        if any(self.numbers.compare(x, self.numbers.zero) < 0 for x in outcomes(inner)):
            raise Undefined(node)
        return inner

    def _norm(self, node: Apply, bound: Bound, squared: bool = False) -> Any:
        if len(node.args) == 1:
            return lift(partial(self.numbers.apply, "sqrt"), self._square(node, bound))
        x, p = node.args
        if isinstance(p, Number | Constant):
            norm = WeightedNorm(p.name if isinstance(p, Constant) else str(p.value))
            if norm.p not in linear.DUAL:
                raise Undecided
        else:
            norm = self.value(p, bound)
        measure = partial(linear.weighted_norm, numbers=self.numbers, squared=squared)
        return lift(measure, self.value(x, bound), norm)

    def _divide(self, a: Any, b: Any) -> Any:
        if type(a) in SHAPED:
            return scale(self.numbers.apply("/", self.numbers.one, b), a)
        return self.numbers.apply("/", a, b)

    def _entry(self, base: Any, index: Any) -> Any:
        place = self.whole(index)
        if type(base) is Table:
            return base.read(place)
        if not 1 <= place <= len(base):
            raise Undefined
        return base[place - 1]

    def _eye(self, *size: Any) -> Rows:
        return linear.eye(self.dimension(self.whole(size[0]) if size else UNNAMED), self.numbers)

    def _costly(self, a: Rows) -> Rows:
        """Before a matrix's invariants are worked out, which takes a product for each row."""
        self.budget.spend(len(a) ** 4 // 4)
        return a

    def _top(self, a: Rows) -> Any:
        return self.numbers.largest_eigenvalue(linear.symmetric(a, self.numbers))


def _negative(a: Any) -> Any:
    return type(a)(map(_negative, a)) if type(a) in SHAPED else -a


def _call(function: Table | Graph, *args: Any) -> Any:
    return function.read(args) if isinstance(function, Table) else function.value(*args)


def _scalar(head: str) -> Callable[..., Any]:
    return lambda model, *args: model.numbers.apply(head, *args)


def _event(op: str) -> Callable[..., bool]:
    return lambda model, a, b: bool(model.related(op, a, b))


_MANY = frozenset([Column, Rows, Spread])
_OF_NUMBERS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
# Heads that look at their arguments' trees; that read a table; that need no arithmetic;
# and that act on each outcome.
_SPECIAL: dict[str, Callable[[Model, Apply, Bound], Any]] = {
    "^": Model._power,
    **dict.fromkeys(["norm", "frobenius"], Model._norm),
    **dict.fromkeys(["E", "P", "Var"], Model._conditional),
}
_CALLS: dict[str, Callable[..., Any]] = {"call": _call, "grad": lambda f, x: f.gradient(x)}
_PLAIN: dict[str, Callable[..., Any]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "neg": _negative,
    "dot": linear.dot,
    "outer": linear.outer,
    "transpose": linear.transpose,
    "trace": linear.trace,
    "and": lambda *truths: all(truths),
    "or": lambda *truths: any(truths),
}
_POINTWISE: dict[str, Callable[..., Any]] = {
    **{head: _scalar(head) for head in FUNCTIONS},
    **{op: _event(op) for op in RELATIONS},
    "/": Model._divide,
    "index": Model._entry,
    "eye": Model._eye,
    "in": Model._contains,
    "indicator": Model._indicator,
    "lambda_max": Model._top,
    "lambda_min": lambda model, a: -model._top(_negative(a)),
    "det": lambda model, a: linear.invariants(model._costly(a), model.numbers)[0][-1],
    "inv": lambda model, a: linear.inverse(model._costly(a), model.numbers),
    "dual": lambda model, norm: linear.dual(norm, model.numbers),
}
