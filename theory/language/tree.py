"""The syntax tree of a claim. It keeps what was written: `x/x` is still a quotient.

What the nodes mean, for every evaluator and prover:

- `a^b`: an integer value of b takes any base, and any other needs a >= 0. 0^0 is 1, 0 to a
  positive power is 0, and 0 to a negative power is undefined.
- `gamma` is undefined at 0, -1, ...; `factorial(x)` is `gamma(x + 1)`. `beta(a, b)` is
  `gamma(a)*gamma(b)/gamma(a + b)`, and 0 where only the last has a pole.
- `binomial(n, k)` for an integer k is `n(n-1)...(n-k+1)/k!`, and 0 when k < 0. For any other k it
  is `gamma(n+1)/(gamma(k+1)*gamma(n-k+1))`, and 0 where only the denominator has a pole.
- The limits of a sum or product are integers or infinite. With high < low it is empty, and its
  body need not be defined. An infinite one must converge.
- An integral is improper: its integrand is defined on the open interval, and it converges at both
  ends. Swapping its limits changes its sign.
- A point at which an assumption is undefined does not meet that assumption.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

OPERATORS = {"+": 2, "-": 2, "*": 2, "/": 2, "^": 2, "neg": 1}
# Each function's number of arguments; None is two or more.
FUNCTIONS: dict[str, int | None] = {
    **dict.fromkeys(["exp", "log", "sqrt", "abs", "floor", "ceil", "erf"], 1),
    **dict.fromkeys(["sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"], 1),
    **dict.fromkeys(["gamma", "factorial"], 1),
    **dict.fromkeys(["beta", "binomial"], 2),
    **dict.fromkeys(["min", "max"]),
}
BINDERS = ("sum", "prod", "integral")
RELATIONS = ("<=", "<", ">=", ">", "==", "!=")


@dataclass(frozen=True, slots=True)
class Number:
    """A rational. The readers give only non-negative ones: `-1/2` is two operators."""

    value: Fraction


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """`pi`, `e`, or `oo`, which stands only as a binder's limit, alone or negated."""

    name: str


@dataclass(frozen=True, slots=True)
class Apply:
    """One of OPERATORS or FUNCTIONS, with its arguments."""

    head: str
    args: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Binder:
    """One of BINDERS. `index` is bound in the body alone, not in the limits."""

    head: str
    body: Expr
    index: str
    low: Expr
    high: Expr


Expr = Number | Variable | Constant | Apply | Binder


@dataclass(frozen=True, slots=True)
class Relation:
    op: str
    left: Expr
    right: Expr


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


def children(node: Expr | Relation) -> tuple[Expr, ...]:
    match node:
        case Apply():
            return node.args
        case Binder():
            return (node.body, node.low, node.high)
        case Relation():
            return (node.left, node.right)
    return ()


def walk(node: Expr | Relation) -> Iterator[Expr]:
    """Every expression inside a node, parents first."""
    stack = list(reversed(children(node))) if isinstance(node, Relation) else [node]
    while stack:
        top = stack.pop()
        yield top
        stack.extend(reversed(children(top)))


def free_variables(node: Expr | Relation) -> set[str]:
    match node:
        case Variable():
            return {node.name}
        case Binder():
            limits = free_variables(node.low) | free_variables(node.high)
            return limits | (free_variables(node.body) - {node.index})
    return set().union(*map(free_variables, children(node)))


def substitute(node: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free variables, renaming an index that would capture one of the replacements."""
    match node:
        case Variable():
            return values.get(node.name, node)
        case Apply():
            return Apply(node.head, tuple(substitute(arg, values) for arg in node.args))
        case Binder():
            inside = free_variables(node.body) - {node.index}
            inner = {name: value for name, value in values.items() if name in inside}
            taken = inside.union(*map(free_variables, inner.values()))
            index = node.index
            while index in taken:
                index += "_"
            body = substitute(node.body, {**inner, node.index: Variable(index)})
            low, high = substitute(node.low, values), substitute(node.high, values)
            return Binder(node.head, body, index, low, high)
    return node


def infinity_sign(node: Expr) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything else."""
    if isinstance(node, Apply) and node.head == "neg":
        return -infinity_sign(node.args[0])
    return int(node == Constant("oo"))
