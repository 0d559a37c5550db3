"""The syntax tree of a claim. It keeps what was written: `x/x` is still a quotient.

What the nodes mean, for every evaluator and prover:

- `a^b`: an integer value of b takes any base, and any other needs a >= 0. 0^0 is 1, 0 to a
  positive power is 0, and 0 to a negative power is undefined.
- `gamma` is undefined at 0, -1, ...; `factorial(x)` is `gamma(x + 1)`. `beta(a, b)` is
  `gamma(a)*gamma(b)/gamma(a + b)`, and 0 where only the last has a pole.
- `digamma` is undefined where `gamma` is. `asin` and `acos` need -1 <= x <= 1. `lambertw(x)` is the
  w >= -1 with w*exp(w) = x, for x >= -1/e. `Phi` is the standard normal distribution function.
- `binomial(n, k)` for an integer k is `n(n-1)...(n-k+1)/k!`, and 0 when k < 0. For any other k it
  is `gamma(n+1)/(gamma(k+1)*gamma(n-k+1))`, and 0 where only the denominator has a pole.
- The limits of a sum or product are integers or infinite. With high < low it is empty, and its
  body need not be defined. An infinite one must converge.
- An integral is improper: its integrand is defined on the open interval, and it converges at both
  ends. Swapping its limits changes its sign.
- A point at which an assumption is undefined does not meet that assumption.

A `Claim` is about scalars alone. A `Statement` may also have the heads of SORTED and EVENTS,
`Over`, `Forall`, `Predicate` and the relation `<~`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import Any, overload

OPERATORS = {"+": 2, "-": 2, "*": 2, "/": 2, "^": 2, "neg": 1}
# Each function's number of arguments; None is two or more.
FUNCTIONS: dict[str, int | None] = {
    **dict.fromkeys(["exp", "log", "sqrt", "abs", "floor", "ceil", "erf"], 1),
    **dict.fromkeys(["sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"], 1),
    **dict.fromkeys(["asin", "acos", "gamma", "digamma", "factorial", "lambertw", "Phi"], 1),
    **dict.fromkeys(["beta", "binomial"], 2),
    **dict.fromkeys(["min", "max"]),
}
BINDERS = ("sum", "prod", "integral")
RELATIONS = ("<=", "<", ">=", ">", "==", "!=")
# The heads beyond scalars, each with its arguments. A function or a sequence is a `Variable`.
SORTED = {
    "index": "a, t: the entry a[t] of a sequence, or the coordinate of a vector",
    "call": "f, x, ...: the value of a function or of a map",
    "grad": "f, x",
    "dot": "x, y",
    "outer": "x, y",
    "norm": "x; or x, p where p is the Number 1, the Constant oo or a term whose sort is Norm",
    "dual": "N: the dual of a norm",
    "eye": "d; with no argument, in the unnamed dimension",
    **dict.fromkeys(["transpose", "trace", "det", "inv", "frobenius"], "A"),
    **dict.fromkeys(["lambda_min", "lambda_max"], "A"),
    "E": "X, then the terms that it is conditional on",
    "Var": "X, then the terms that it is conditional on",
    "P": "an event, then the terms that it is conditional on",
    "indicator": "an event",
    "slice": "Y, low, high: the entries Y[low..high], after a bar or in `independent`",
    "..": "low, high: the integers between, as the range of an `Over` or a `Forall`",
    "O": "g: only as the last term of a link's right side",
}
# An event is an `Apply`: a relation of two scalars, `in` of a term and a set, or two joined.
EVENTS = (*RELATIONS, "in", "and", "or")
OVERS = ("sum", "prod", "integral", "mean", "sup", "inf", "max", "min")
CONDITIONAL = ("E", "Var", "P", "known")  # their first argument is followed by a bar
PREDICATES = {
    "independent": "terms and slices, which are mutually independent",
    "known": "X, then the terms and slices of which it is a function: known(X | Y, Z)",
    "in": "x, S: x is in the set S",
    "finite_means": "no arguments: every random term has a finite mean, as on a finite space",
}


@dataclass(frozen=True, slots=True)
class Number:
    """A rational. The readers give only non-negative ones: `-1/2` is two operators."""

    value: Fraction

    def __hash__(self) -> int:
        return hash(self.value.as_integer_ratio())  # that of a fraction takes a modular inverse


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """`pi`, `e`, or `oo`, which stands only as a binder's limit, alone or negated."""

    name: str


class _Branch:
    """A node with parts. Provers ask the same of a tree again and again, so it keeps the answers.

    They are no fields, and so are never pickled: a hash is good in one process only.
    """

    __slots__ = ("_free", "_hash", "_inside")
    _hash: int
    _free: frozenset[str]
    _inside: tuple[Expr, ...]

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            parts = tuple([getattr(self, name) for name in self.__match_args__])  # type: ignore[attr-defined]
            object.__setattr__(self, "_hash", hash(parts))
            return self._hash


@dataclass(frozen=True, slots=True)
class Apply(_Branch):
    """One of OPERATORS or FUNCTIONS, with its arguments."""

    head: str
    args: tuple[Expr, ...]
    __hash__ = _Branch.__hash__


@dataclass(frozen=True, slots=True)
class Binder(_Branch):
    """One of BINDERS. `index` is bound in the body alone, not in the limits."""

    head: str
    body: Expr
    index: str
    low: Expr
    high: Expr
    __hash__ = _Branch.__hash__


@dataclass(frozen=True, slots=True)
class Over(_Branch):
    """One of OVERS, written `sup(body, x in S)`. `index` is bound in the body alone.

    The range of a `mean` is a law. Any other is a set, or `low..high` for the last four; a sum or
    a product over `low..high` is a `Binder`. Each sup, inf, max and min that is written is assumed
    finite, so its range is not empty.
    """

    head: str
    body: Expr
    index: str
    range: Expr
    __hash__ = _Branch.__hash__


Expr = Number | Variable | Constant | Apply | Binder | Over


@dataclass(frozen=True, slots=True)
class Relation(_Branch):
    op: str
    left: Expr
    right: Expr
    __hash__ = _Branch.__hash__


@dataclass(frozen=True, slots=True)
class Forall(_Branch):
    """The body holds for each index in `low..high`, in a set, or among the values of a law."""

    index: str
    range: Expr
    body: Assumption
    __hash__ = _Branch.__hash__


@dataclass(frozen=True, slots=True)
class Predicate(_Branch):
    """One of PREDICATES, with its arguments."""

    head: str
    args: tuple[Expr, ...]
    __hash__ = _Branch.__hash__


Assumption = Relation | Forall | Predicate


@dataclass(frozen=True, slots=True)
class Domain:
    """The reals or the integers of an interval. None is an infinite end.

    An end that is not rational (`pi/2`, another variable) is read as an assumption instead.
    """

    integer: bool = False
    low: Fraction | None = None
    high: Fraction | None = None
    low_open: bool = True
    high_open: bool = True

    def __contains__(self, value: Fraction) -> bool:
        above = self.low is None or (value > self.low if self.low_open else value >= self.low)
        below = self.high is None or (value < self.high if self.high_open else value <= self.high)
        return above and below and (value.denominator == 1 or not self.integer)


@dataclass(frozen=True)
class Claim:
    """Every link holds at each point of the domains that meets the assumptions.

    `domains` has every free variable; those named in `undeclared` were taken to be real.
    """

    links: tuple[Relation, ...]
    domains: Mapping[str, Domain] = field(default_factory=dict)
    assumptions: tuple[Relation, ...] = ()
    undeclared: tuple[str, ...] = ()


def body_of(fact: Any) -> Any:
    """What a fact says, under all of its `forall`s."""
    return body_of(fact.body) if isinstance(fact, Forall) else fact


def children(node: Expr | Assumption) -> tuple[Any, ...]:
    """The parts of a node. Where it binds an index, the body comes first."""
    match node:
        case Apply() | Predicate():
            return node.args
        case Binder():
            return (node.body, node.low, node.high)
        case Over() | Forall():
            return (node.body, node.range)
        case Relation():
            return (node.left, node.right)
    return ()


def with_children(node: Any, parts: Sequence[Any]) -> Any:
    """The same kind of node with other parts, in the order of `children`."""
    match node:
        case Apply() | Predicate():
            return type(node)(node.head, tuple(parts))
        case Binder():
            return Binder(node.head, parts[0], node.index, parts[1], parts[2])
        case Over():
            return Over(node.head, parts[0], node.index, parts[1])
        case Forall():
            return Forall(node.index, parts[1], parts[0])
        case Relation():
            return Relation(node.op, *parts)
    return node


@lru_cache(maxsize=20_000)
def size(node: Expr | Assumption) -> int:
    """The number of nodes in a tree."""
    return 1 + sum(map(size, children(node)))


def walk(node: Expr | Assumption) -> Iterator[Expr]:
    """Every expression inside a node, parents first."""
    if not isinstance(node, _Branch):
        return iter((node,))
    if not hasattr(node, "_inside"):
        found, stack = [], list(children(node)[::-1])
        while stack:
            top = stack.pop()
            if not isinstance(top, Relation | Forall | Predicate):
                found.append(top)
            if hasattr(top, "_inside"):
                found += top._inside
            else:
                stack += children(top)[::-1]
        object.__setattr__(node, "_inside", tuple(found))
    own = () if isinstance(node, Relation | Forall | Predicate) else (node,)
    return chain(own, node._inside)


def free_variables(node: Expr | Assumption) -> set[str]:
    return set(_free(node))


def _free(node: Expr | Assumption) -> frozenset[str]:
    if not isinstance(node, _Branch):
        return frozenset([node.name] if isinstance(node, Variable) else [])
    if not hasattr(node, "_free"):
        parts = list(map(_free, children(node)))
        if isinstance(node, Binder | Over | Forall):
            parts[0] -= {node.index}
        object.__setattr__(node, "_free", frozenset().union(*parts))
    return node._free


@overload
def substitute(node: Expr, values: Mapping[str, Expr]) -> Expr: ...
@overload
def substitute(node: Relation, values: Mapping[str, Expr]) -> Relation: ...
@overload
def substitute(node: Assumption, values: Mapping[str, Expr]) -> Assumption: ...
def substitute(node: Any, values: Mapping[str, Expr]) -> Any:
    """Replace free variables, renaming an index that would capture one of the replacements."""
    if isinstance(node, Variable):
        return values.get(node.name, node)
    if _free(node).isdisjoint(values):
        return node
    if not isinstance(node, Binder | Over | Forall):
        return with_children(node, [substitute(part, values) for part in children(node)])
    inside = free_variables(node.body) - {node.index}
    inner = {name: value for name, value in values.items() if name in inside}
    taken = inside.union(*map(free_variables, inner.values()))
    index = node.index
    while index in taken:
        index += "_"
    body = substitute(node.body, {**inner, node.index: Variable(index)})
    limits = [substitute(limit, values) for limit in children(node)[1:]]
    return with_children(replace(node, index=index), [body, *limits])


def has_head(node: object, *heads: str) -> bool:
    """Whether it applies one of these operators or functions."""
    return isinstance(node, Apply) and node.head in heads


def is_interval(node: Expr) -> bool:
    """Whether a range is `low..high`."""
    return isinstance(node, Apply) and node.head == ".."


def infinity_sign(node: Expr) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything else."""
    if isinstance(node, Apply) and node.head == "neg":
        return -infinity_sign(node.args[0])
    return int(node == Constant("oo"))
