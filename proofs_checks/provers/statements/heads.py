"""Takes one function, binder or mean off both sides of a relation, and compares what is inside."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from lemmacheck.proofs_checks.kernel import is_linear_binder, range_key
from lemmacheck.proofs_checks.provers.statements.elimination import as_multiple
from lemmacheck.proofs_checks.provers.statements.events import by_implication
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_claim, stock_lemma
from lemmacheck.proofs_checks.provers.statements.probability import mean_of
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.signs import sign_by_parts
from lemmacheck.proofs_checks.provers.statements.sums import Ranged, inside, summed
from lemmacheck.proofs_checks.provers.statements.terms import replaced, rising
from lemmacheck.theory.language.likeness import (
    factors,
    summands,
)
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    has_head,
    substitute,
    with_children,
)
from lemmacheck.theory.language.writing import (
    body_at,
    call,
    literal_value,
    range_of,
    renamed,
)

# The increasing functions, each with the sign that its smaller argument needs.
STRICTLY_INCREASING = {"log": ">", "sqrt": ">="} | dict.fromkeys(["exp", "tanh", "atan", "erf"], "")
INCREASING = {**STRICTLY_INCREASING, "floor": "", "ceil": ""}
UPPER, LOWER = ("sup", "max"), ("inf", "min")


@dataclass(frozen=True)
class Way:
    """A way to take a layer off. If it is `exact`, the goal is no easier than what it leaves."""

    prove: Callable[[], Line | None]
    exact: bool = True


def value_key(frame: Frame, node: Expr) -> object:
    return frame.scope.value(node).key


def are_scalars(frame: Frame, *nodes: Expr) -> bool:
    return all(shape_of(node, frame.scope.sorts).scalar for node in nodes)


def by_head(search: Search, frame: Frame, goal: Relation) -> Iterator[Way]:
    left, right = goal.left, goal.right
    if type(left) is not type(right) or getattr(left, "head", 0) != getattr(right, "head", 1):
        return
    if isinstance(left, Binder | Over) and isinstance(right, Binder | Over):
        if len({range_key(frame.scope, range_of(x)) for x in (left, right)}) == 1:
            yield Way(partial(term_by_term, search, frame, goal.op, left, right), exact=False)
    elif isinstance(left, Apply) and isinstance(right, Apply) and len(left.args) == len(right.args):
        if left.head in ("E", "P") and left.args[1:] == right.args[1:]:
            yield Way(partial(_outcome_by_outcome, search, frame, goal.op, left, right), False)
        elif left.head == "indicator":
            yield Way(partial(by_implication, search, frame, goal), exact=False)
        elif goal.op == "==" and left.head not in ("E", "P", "Var"):
            yield Way(partial(_equal_arguments, search, frame, left, right), exact=False)
        elif left.head == "^" and are_scalars(frame, left):
            yield Way(partial(_powers, search, frame, goal.op, left, right), exact=False)
        elif left.head in (INCREASING if goal.op == "<=" else STRICTLY_INCREASING):
            yield Way(partial(_increasing, search, frame, goal.op, left, right))
        elif left.head in ("min", "max") and goal.op == "<=":
            yield Way(partial(_extremes, search, frame, left, right), exact=False)


def _equal_arguments(search: Search, frame: Frame, left: Apply, right: Apply) -> Line | None:
    lines = []
    for a, b in zip(left.args, right.args, strict=True):
        if a != b:
            shapes = [shape_of(x, frame.scope.sorts) for x in (a, b)]
            if any(shape.sort for shape in shapes) or shapes[0].dimensions != shapes[1].dimensions:
                return None
            if not (line := search.compare(frame, Relation("==", a, b))):
                return None
            lines.append(line)
    return frame.equation(left, right, lines)


def _increasing(search: Search, frame: Frame, op: str, left: Apply, right: Apply) -> Line | None:
    (a,), (b,), need = left.args, right.args, INCREASING[left.head]
    lines = [search.compare(frame, Relation(op, a, b))]
    lines += [lines[0] and sign_by_parts(search, frame, a, need)] if need else []
    if not all(lines):
        return None
    assume = [f"a {op} b", *([f"a {need} 0"] if need else [])]
    text = f"{left.head}(a) {op} {left.head}(b)"
    return stock_lemma(frame, text, assume, {"a": a, "b": b}, list(filter(None, lines)))


def _extremes(search: Search, frame: Frame, left: Apply, right: Apply) -> Line | None:
    lines, values = [], dict[str, Expr]()
    for place, (a, b) in enumerate(zip(left.args, right.args, strict=True)):
        if not (line := search.compare(frame, Relation("<=", a, b))):
            return None
        lines.append(line)
        values |= {f"a{place}": a, f"b{place}": b}
    places = range(len(lines))
    ours, theirs = (", ".join(f"{letter}{place}" for place in places) for letter in "ab")
    assume = [f"a{place} <= b{place}" for place in places]
    return stock_lemma(
        frame, f"{left.head}({ours}) <= {left.head}({theirs})", assume, values, lines
    )


def _powers(search: Search, frame: Frame, op: str, left: Apply, right: Apply) -> Line | None:
    """Two bases under one exponent, or one base under two."""
    (a, p), (b, q) = left.args, right.args
    ways: list[tuple[str, list[str]]] = []
    same = Relation("==", a, b)
    may_agree = op == "<=" and p == q and literal_value(p) is None and search.has_models(frame)
    if may_agree and not search.fails(frame, same) and (line := search.compare(frame, same)):
        return frame.equation(left, right, [line])  # which needs no sign
    if value_key(frame, p) == value_key(frame, q):
        fixed = literal_value(p)
        power = "p" if fixed is None else f"({fixed})"
        text = f"a^{power} {op} b^{power}"
        if fixed is None or fixed > 0:
            least = "a > 0" if fixed is None else "a >= 0"
            ways.append((text, [f"a {op} b", least, *([f"0 {op} p"] * (fixed is None))]))
        if fixed is None or fixed < 0:
            ways.append((text, [f"b {op} a", "b > 0", *([f"p {op} 0"] * (fixed is None))]))
    elif value_key(frame, a) == value_key(frame, b):
        ways.append((f"a^p {op} a^q", [f"1 {op} a", f"p {op} q"]))
        ways.append((f"a^p {op} a^q", [f"a {op} 1", "a > 0", f"q {op} p"]))
    values = {"a": a, "b": b, "p": p, "q": q}
    for text, assume in ways:
        lines = []
        for need in stock_claim(text, tuple(assume)).assumptions:
            if not (line := search.compare(frame, rising(substitute(need, values)))):
                break
            lines.append(line)
        else:
            return stock_lemma(frame, text, assume, values, lines)
    return None


def term_by_term(
    search: Search, frame: Frame, op: str, left: Binder | Over, right: Binder | Over
) -> Line | None:
    if isinstance(left, Binder) and left.head == "integral":
        return None
    is_linear = is_linear_binder(left, frame.scope)
    if op == "<" or not (op == "==" or is_linear or left.head != "sum"):
        return None
    inner, index = inside(frame, left, right)
    line = search.compare(inner, Relation(op, body_at(left, index), body_at(right, index)))
    if not line:
        return None
    if is_linear:
        return summed(frame, left, inner, line)
    ours, theirs = renamed(left, index.name), renamed(right, index.name)
    if op == "==":
        name = frame.scope.fresh(left.index, avoid=[index.name])
        ours, theirs = (
            renamed(left, name),
            replace(left, body=renamed(right, name).body, index=name),
        )
        return frame.equation(ours, theirs, [frame.generalised(left, inner, line)])
    if left.head == "prod":
        sign = sign_by_parts(search, inner, ours.body, ">=")
        each = [frame.generalised(left, inner, x) for x in (line, sign) if x]
        return sign and frame.law("product-order", left, premises=each)
    own, other = (left, right) if left.head in UPPER else (right, left)
    return _least(search, frame, inner, line, own, other, other)


def against_extremes(search: Search, frame: Frame, goal: Relation) -> Iterator[Way]:
    """A supremum below a term that grows with another over the same range, and so an infimum."""

    def prove(own: Over, other: Over, bound: Expr) -> Line | None:
        inner, index = inside(frame, own, other)
        sides = body_at(own, index), replaced(bound, other, body_at(other, index))
        line = search.compare(inner, Relation("<=", *sides[:: 1 if own.head in UPPER else -1]))
        return line and _least(search, frame, inner, line, own, other, bound)

    for heads, (own, bound) in ((UPPER, children(goal)), (LOWER, children(goal)[::-1])):
        if goal.op == "<=" and isinstance(own, Over) and own.head in heads:
            for other in (x.term for part in summands(bound) for x in factors(part.term)):
                is_like = isinstance(other, Over) and other.head in heads and other != bound
                if is_like and isinstance(other, Over) and other.range == own.range:
                    yield Way(partial(prove, own, other, bound), exact=False)


def _least(
    search: Search, frame: Frame, inner: Frame, line: Line, own: Ranged, other: Ranged, bound: Expr
) -> Line | None:
    """An extreme against a bound, from each value against it with a value in `other`'s place."""
    index, op = Variable(inner.indices[-1]), "<=" if own.head in UPPER else ">="
    step = inner.law("extreme-bound", other, index)
    if step and bound != other:
        rest = Relation(op, replaced(bound, other, body_at(other, index)), bound)
        step = as_multiple(search, inner, rest, step)
    if not step:
        return None
    whole = renamed(own, index.name)
    each = frame.generalised(
        own, inner, inner.chained(Relation(op, whole.body, bound), [line, step])
    )
    return frame.law("extreme-least", whole, bound, premises=[each])


def _outcome_by_outcome(
    search: Search, frame: Frame, op: str, left: Apply, right: Apply
) -> Line | None:
    a, b = (x.args[0] if x.head == "E" else call("indicator", x.args[0]) for x in (left, right))
    line = search.compare(frame, Relation(op, a, b))
    return line and mean_of(frame, line, left.args[1:], search)


def inside_means(search: Search, frame: Frame, goal: Relation) -> Iterator[Way]:
    """A mean against a multiple of a mean, or a sum of means: both at each outcome."""

    def prove(sides: list[Expr], given: tuple[Expr, ...]) -> Line | None:
        line = search.compare(frame, Relation(goal.op, *sides))
        mean = line and mean_of(frame, line, given, search)
        return mean and frame.evident(goal, mean)

    means = [x.term for side in children(goal) for x in factors(side) if has_head(x.term, "E")]
    is_scaled = len(means) == 2 and len(set(means) & set(children(goal))) < 2
    if (len(means) == 1 or is_scaled) and search.has_models(frame) and are_scalars(frame, *means):
        given = children(means[0])[1:]
        sides = [_unaveraged(side, given) for side in children(goal)]
        if all(new != old for new, old in zip(sides, children(goal), strict=True)):
            yield Way(partial(prove, sides, given), exact=False)


def _unaveraged(node: Expr, given: tuple[Expr, ...]) -> Expr:
    parts = children(node)
    if has_head(node, "E"):
        return parts[0] if parts[1:] == given else node
    is_sum = isinstance(node, Binder | Over) and node.head == "sum"
    count = len(parts) if has_head(node, "+", "-", "*", "neg") else is_sum or has_head(node, "/")
    return with_children(node, [*(_unaveraged(x, given) for x in parts[:count]), *parts[count:]])
