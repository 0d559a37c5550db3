"""What the readers share: size limits, and ways to put a tree together."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Constant,
    Expr,
    Number,
    Relation,
    Variable,
    children,
    infinity_sign,
)
from lemmacheck.theory.language.writing import UNIT

MAX_LENGTH = 100_000  # characters in one formula
MAX_NODES = 10_000  # numbers, names and operations in one claim
MAX_DEPTH = 100  # operations inside one another
LONGEST_RUN = 32  # terms or factors; a longer run is bracketed in groups of this size

UNEQUAL_CHAIN = "a != b != c may or may not mean that a != c; join the pairs you mean with `and`"

INFINITY = Constant("oo")
# What stands for a constant whose name has been taken by a variable.
CONSTANT_BY_VALUE: dict[str, Expr] = {
    "e": Apply("exp", (UNIT,)),
    "pi": Apply("*", (Number(Fraction(4)), Apply("atan", (UNIT,)))),
}


@lru_cache(maxsize=256)
def numeral(digits: str) -> Number:
    """A numeral such as `0.3` or `3e-1`, exactly."""
    try:
        return Number(rational(digits, "a number"))
    except InputError:
        raise LimitError("a number has more digits than the limit allows") from None


def fold(run: Sequence[tuple[str, Expr]]) -> Expr:
    """Join terms (`+`, `-`) or factors (`*`, `/`) from the left, each with its operator.

    A long run is first cut into groups, so that a sum of a thousand terms is a shallow tree.
    That changes neither its value nor where it is defined.
    """
    operator, tree = run[0]
    if len(run) > LONGEST_RUN:
        between = "+" if operator in "+-" else "*"
        starts = range(0, len(run), LONGEST_RUN)
        return fold([(between, fold(run[start : start + LONGEST_RUN])) for start in starts])
    if operator == "-":
        tree = Apply("neg", (tree,))
    elif operator == "/":
        tree = Apply("/", (UNIT, tree))
    for operator, operand in run[1:]:
        tree = Apply(operator, (tree, operand))
    return tree


def chain(sides: Sequence[Expr], operators: Sequence[str]) -> list[Relation]:
    """The links of `a <= b <= c`."""
    if any(pair == ("!=", "!=") for pair in zip(operators, operators[1:], strict=False)):
        raise InputError(UNEQUAL_CHAIN)
    links = zip(operators, sides, sides[1:], strict=False)
    return without_finiteness([Relation(*link) for link in links])


def without_finiteness(links: list[Relation]) -> list[Relation]:
    """Drop `x < oo` from a chain that says more of x. Any other is kept, to be refused later."""
    if not any(map(only_says_finite, links)):
        return links
    check_size(links)  # to hash a side is to walk it
    sides = {side for x in links if not only_says_finite(x) for side in (x.left, x.right)}
    return [x for x in links if not (only_says_finite(x) and _is_kept(x, sides))]


def _is_kept(link: Relation, sides: set[Expr]) -> bool:
    """Whether dropping a link to `oo` loses no side that might be undefined."""
    side = link.right if infinity_sign(link.left) else link.left
    return side in sides or (bool(sides) and isinstance(side, Number | Variable))


def only_says_finite(link: Relation) -> bool:
    left, right = infinity_sign(link.left), infinity_sign(link.right)
    direction = {"<": 1, "<=": 1, ">": -1, ">=": -1}.get(link.op, 0)
    return not (left and right) and (right - left) * direction > 0


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the formula is longer than the limit of {MAX_LENGTH:,} characters")


def too_deep() -> LimitError:
    return LimitError(f"the formula is nested deeper than the limit of {MAX_DEPTH} levels")


def check_size(nodes: Iterable[Expr | Assumption], max_nodes: float = MAX_NODES) -> None:
    """Refuse trees that later, recursive steps could not walk."""
    level, depth, count = list(nodes), 0, 0
    while level:
        count += len(level)
        if depth > MAX_DEPTH:
            raise too_deep()
        if count > max_nodes:
            raise LimitError(f"the claim has more parts than the limit of {max_nodes:,}")
        level, depth = [child for node in level for child in children(node)], depth + 1


def has_stray_infinity(node: Expr | Assumption) -> bool:
    """Whether `oo` stands anywhere but in `norm(x, oo)`, as one limit of a binder, or with
    opposite signs as both."""
    inside = children(node)
    if isinstance(node, Apply) and node.head == "norm" and inside[1:] == (INFINITY,):
        inside = inside[:1]
    if isinstance(node, Binder) and infinity_sign(node.low) * infinity_sign(node.high) <= 0:
        inside = (node.body, *(end for end in inside[1:] if not infinity_sign(end)))
    return node == INFINITY or any(map(has_stray_infinity, inside))
