"""Compares two sides that are written alike, by comparing the parts in which they differ.

Authors copy a long side and change one term. What the sides share is taken off layer by layer:
summands, factors, a monotone function, a sum or a mean. Only what is left needs a search.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import Any

from lemmacheck.proofs_checks.kernel import is_linear_binder, range_key
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.lowering import stock_claim, stock_lemma
from lemmacheck.proofs_checks.provers.statements.probability import mean_of
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.signs import sign_by_parts
from lemmacheck.proofs_checks.provers.statements.sums import inside, same_range, summed, total
from lemmacheck.theory.language.likeness import (
    Factor,
    Summand,
    are_sums,
    as_product,
    as_sum,
    cancelled,
    factors,
    paired,
    summands,
)
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    substitute,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import (
    UNIT,
    body_at,
    call,
    literal_value,
    plus,
    range_of,
    renamed,
    times,
)

MAX_PAIRS = 6
MIRROR = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "==": "=="}
# The increasing functions, each with the sign that its smaller argument needs.
STRICTLY_INCREASING = {"log": ">", "sqrt": ">="} | dict.fromkeys(["exp", "tanh", "atan", "erf"], "")
INCREASING = {**STRICTLY_INCREASING, "floor": "", "ceil": ""}


@dataclass(frozen=True)
class Way:
    """A way to take a layer off. If it is `exact`, the goal is no easier than what it leaves."""

    prove: Callable[[], Line | None]
    exact: bool = True


def by_likeness(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """The sides against each other, and one side against the same side of an earlier line."""
    if not isinstance(goal, Relation) or goal.op == "!=" or frame.memo.get(("leaf", goal)):
        return None
    own = rising(goal)
    frame.memo["whole", frame.scope.gap(own).key] = True
    routes = [(x, rest) for x, rest in _continued(frame, own) if not fails(search, frame, rest)]
    # Where models have sifted them, an earlier line is the likelier way.
    for earlier, rest in (
        [*routes, (None, own)] if search.has_models(frame) else [(None, own), *routes]
    ):
        for way in _ways(search, frame, rest):
            with tentatively():
                if line := way.prove():
                    return _as(
                        frame, goal, _chained(frame, own, [earlier, line]) if earlier else line
                    )
    return None


def rising(relation: Relation) -> Relation:
    if relation.op in (">", ">="):
        return Relation(MIRROR[relation.op], relation.right, relation.left)
    return relation


def _as(frame: Frame, goal: Relation, line: Line | None) -> Line | None:
    return line if line is None or line.fact == goal else frame.evident(goal, line)


def _chained(frame: Frame, goal: Relation, lines: list[Line]) -> Line:
    """A goal as the sum of some relations, whose equations run from its left to its right."""
    against = call("neg", UNIT) if goal.op != "==" else UNIT
    terms = tuple(against if line.fact.op == "==" else UNIT for line in lines)
    return frame.derived("combine", goal, lines, terms=terms)


def _continued(frame: Frame, goal: Relation) -> Iterator[tuple[Line, Relation]]:
    """Each line that has one of the goal's sides, with what it leaves to show."""
    for line in frame.lines:
        fact = line.fact
        if not isinstance(fact, Relation) or fact.op == "!=" or fact.op != "==" == goal.op:
            continue
        turned = [Relation("==", fact.right, fact.left)] * (fact.op == "==")
        for said in (rising(fact), *turned):
            op = "<=" if said.op == "<" else goal.op
            if said.left == goal.left and literal_value(said.left) is None:
                rest = Relation(op, said.right, goal.right)
            elif said.right == goal.right and literal_value(said.right) is None:
                rest = Relation(op, goal.left, said.left)
            else:
                continue
            if said in turned:
                yield frame.derived("combine", said, [line], terms=(call("neg", UNIT),)), rest
            else:
                yield line, rest


def compared(search: Search, frame: Frame, goal: Relation) -> Line | None:
    """A line whose fact is the goal, which is an equation or has its smaller side on the left."""

    def work() -> Line | None:
        search.tick()
        if found := frame.evident(goal):
            return found
        if fails(search, frame, goal):
            return None
        for line in frame.lines:
            if isinstance(line.fact, Relation) and rising(line.fact) == goal:
                return _as(frame, goal, line)
        for way in _ways(search, frame, goal):
            with tentatively():
                if (found := way.prove()) or way.exact:
                    return _as(frame, goal, found)
        if frame.memo.get(("whole", frame.scope.gap(goal).key)):
            return None  # it is the goal of the search that asks, which goes on with that
        frame.memo["leaf", goal] = True
        return search.prove(frame, goal)

    return frame.remembered(("compared", goal, search.effort), work)


def _ways(search: Search, frame: Frame, goal: Relation) -> Iterator[Way]:
    left, right = goal.left, goal.right
    key = partial(_key, frame)
    if are_sums(left, right):
        yield from _by_summands(
            search, frame, goal, *cancelled(summands(left), summands(right), key)
        )
    elif any(isinstance(x, Apply) and x.head in ("*", "/") for x in (left, right)):
        yield from _by_factors(search, frame, goal, *cancelled(factors(left), factors(right), key))
    else:
        yield from _inside_means(search, frame, goal)
        yield from _by_head(search, frame, goal)


def _key(frame: Frame, node: Expr) -> object:
    return frame.scope.value(node).key


def _is_scalar(frame: Frame, *nodes: Expr) -> bool:
    return all(shape_of(node, frame.scope.sorts).scalar for node in nodes)


def fails(search: Search, frame: Frame, goal: Relation) -> bool:
    if not search.has_models(frame):
        return False
    return frame.remembered(("fails", goal), lambda: search.models(frame).fails(goal))


# Sums


def _by_summands(
    search: Search,
    frame: Frame,
    goal: Relation,
    shared: list[Summand],
    ours: list[Summand],
    theirs: list[Summand],
) -> Iterator[Way]:
    def parts(a: list[Summand], b: list[Summand]) -> Relation:
        if len(a) == len(b) == 1 and a[0].sign < 0 > b[0].sign:
            return Relation(goal.op, b[0].term, a[0].term)
        return Relation(goal.op, as_sum(a), as_sum(b))

    def each(goals: list[Relation]) -> Line | None:
        if len(goals) > 1 and any(fails(search, frame, one) for one in goals):
            return None
        lines = [*filter(None, takewhile(bool, (compared(search, frame, one) for one in goals)))]
        if len(lines) < len(goals):
            return None
        return frame.derived("combine", goal, lines, terms=(UNIT,) * len(lines))

    if not (ours and theirs or _is_scalar(frame, goal.left, goal.right)):
        return
    if shared or len(ours) == len(theirs) == 1:
        yield Way(partial(each, [parts(ours, theirs)]))
        return
    if _may_pair(search, frame, goal, pairs := paired(ours, theirs)):
        yield Way(partial(each, [parts(*pair) for pair in pairs]), exact=False)
    if search.has_models(frame):
        yield from _under_one_binder(search, frame, goal)


def _may_pair(search: Search, frame: Frame, goal: Relation, pairs: Sized) -> bool:
    """Parts are paired by a guess, which takes models to test."""
    return 1 < len(pairs) <= MAX_PAIRS and goal.op != "<" and search.has_models(frame)


# Products


def _by_factors(
    search: Search,
    frame: Frame,
    goal: Relation,
    shared: list[Factor],
    ours: list[Factor],
    theirs: list[Factor],
) -> Iterator[Way]:
    if not _is_scalar(frame, *(factor.term for factor in (*shared, *ours, *theirs))):
        if scale := [factor for factor in shared if _is_scalar(frame, factor.term)]:
            rest = (cancelled(factors(x), scale, partial(_key, frame))[1] for x in children(goal))
            yield Way(partial(_scaled, search, frame, goal, scale, *rest))
        elif goal.op == "==":
            yield from _by_head(search, frame, goal)
    elif not shared and None not in (sides := [_one_power(ours), _one_power(theirs)]):
        yield from _by_head(search, frame, Relation(goal.op, *sides))
    elif shared:
        yield Way(partial(_scaled, search, frame, goal, shared, ours, theirs))
    elif [x.divides for x in ours] == [x.divides for x in theirs] == [True]:
        yield Way(partial(_inverted, search, frame, goal, ours[0].term, theirs[0].term))
    else:
        yield from _inside_means(search, frame, goal)
        yield from _under_one_binder(search, frame, goal)
        if _may_pair(search, frame, goal, pairs := paired(ours, theirs)):
            yield Way(partial(_one_by_one, search, frame, goal, pairs), exact=False)


def _one_power(parts: list[Factor]) -> Any:
    """A product of exponentials as one exponential, and otherwise None."""
    if not parts or not all(has_head(part.term, "exp") for part in parts):
        return None
    exponents = [Summand(children(term)[0], -1 if divides else 1) for term, divides in parts]
    return call("exp", as_sum(exponents))


def _scaled(
    search: Search,
    frame: Frame,
    goal: Relation,
    shared: list[Factor],
    ours: list[Factor],
    theirs: list[Factor],
) -> Line | None:
    """What is left without the shared factors, times those."""
    scale, a, b = map(as_product, (shared, ours, theirs))
    if goal.op == "==":
        line = compared(search, frame, Relation("==", a, b))
        return line and frame.derived("combine", goal, [line], terms=(scale,))
    more = ">" if goal.op == "<" else ">="
    for factor, sides in ((scale, (a, b)), (call("neg", scale), (b, a))):
        rest = Relation(goal.op, *sides)
        if not fails(search, frame, rest) and (sign := sign_by_parts(search, frame, factor, more)):
            line = compared(search, frame, rest)
            return line and frame.derived("combine", goal, [line, sign], terms=(factor,))
    return None


def _inverted(search: Search, frame: Frame, goal: Relation, a: Expr, b: Expr) -> Line | None:
    """The larger divisor gives the smaller quotient."""
    if goal.op == "==":
        line = compared(search, frame, Relation("==", a, b))
        return line and _replaced(frame, call("/", 1, a), call("/", 1, b), [line])
    line = compared(search, frame, Relation(goal.op, b, a))
    sign = line and sign_by_parts(search, frame, b, ">")
    if not (line and sign):
        return None
    assume = [f"b {goal.op} a", "b > 0"]
    return stock_lemma(frame, f"1/a {goal.op} 1/b", assume, {"a": a, "b": b}, [line, sign])


def _one_by_one(
    search: Search, frame: Frame, goal: Relation, pairs: list[tuple[list[Factor], list[Factor]]]
) -> Line | None:
    """Changes one group of factors at a time, from the first or else from the last."""
    signs = (Relation(goal.op, as_product(a), as_product(b)) for a, b in pairs)
    if any(fails(search, frame, one) for one in signs):
        return None
    for order in (pairs, pairs[::-1])[: 1 + (goal.op != "==")]:
        lines = []
        for place, (a, b) in enumerate(order):
            done = [factor for _, new in order[:place] for factor in new]
            shared = done + [factor for old, _ in order[place + 1 :] for factor in old]
            step = Relation(goal.op, as_product(shared + a), as_product(shared + b))
            if not (line := _scaled(search, frame, step, shared, a, b)):
                break
            lines.append(line)
        else:
            return frame.derived("combine", goal, lines, terms=(UNIT,) * len(lines))
    return None


def _under_one_binder(search: Search, frame: Frame, goal: Relation) -> Iterator[Way]:
    """Each side as one sum, if its summands are multiples of sums over one range."""
    sides = [[_scaled_sum(frame, part) for part in summands(side)] for side in children(goal)]
    nodes = [node for side in sides for node in side if node]
    if len(nodes) == sum(map(len, sides)) and all(same_range(frame, x, nodes[0]) for x in nodes):
        taken = {x.index for x in walk(goal) if isinstance(x, Binder | Over)}
        index = Variable(frame.scope.fresh(nodes[0].index, avoid=taken))
        bodies = (plus(*(body_at(x, index) for x in side if x)) for side in sides)
        left, right = (total(nodes[0], index, body) for body in bodies)
        yield Way(partial(_termwise, search, frame, goal.op, left, right), exact=False)


def _scaled_sum(frame: Frame, part: Summand) -> Binder | Over | None:
    """A product that has one sum as a factor, with its sign and its other factors inside."""
    parts = factors(part.term)
    sums = [x for x in parts if not x.divides and is_linear_binder(x.term, frame.scope)]
    others = [x for x in parts if x is not sums[0]] if len(sums) == 1 else None
    if others is None or not _is_scalar(frame, *(x.term for x in others)):
        return None
    node = sums[0].term
    assert isinstance(node, Binder | Over)
    node = renamed(node, frame.scope.fresh(node.index, avoid=free_variables(node.body)))
    return replace(node, body=as_sum([Summand(times(as_product(others), node.body), part.sign)]))


# Functions, binders and means


def _by_head(search: Search, frame: Frame, goal: Relation) -> Iterator[Way]:
    left, right = goal.left, goal.right
    if type(left) is not type(right) or getattr(left, "head", 0) != getattr(right, "head", 1):
        return
    if isinstance(left, Binder | Over) and isinstance(right, Binder | Over):
        if len({range_key(frame.scope, range_of(x)) for x in (left, right)}) == 1:
            yield Way(partial(_termwise, search, frame, goal.op, left, right), exact=False)
    elif isinstance(left, Apply) and isinstance(right, Apply) and len(left.args) == len(right.args):
        if left.head in ("E", "P") and left.args[1:] == right.args[1:]:
            yield Way(partial(_outcome_by_outcome, search, frame, goal.op, left, right), False)
        elif goal.op == "==" and left.head not in ("E", "P", "Var", "indicator"):
            yield Way(partial(_equal_arguments, search, frame, left, right), exact=False)
        elif left.head == "^" and _is_scalar(frame, left):
            yield Way(partial(_powers, search, frame, goal.op, left, right), exact=False)
        elif left.head in (INCREASING if goal.op == "<=" else STRICTLY_INCREASING):
            yield Way(partial(_increasing, search, frame, goal.op, left, right))
        elif left.head in ("min", "max") and goal.op == "<=":
            yield Way(partial(_extremes, search, frame, left, right), exact=False)


def _replaced(frame: Frame, old: Expr, new: Expr, equations: list[Line]) -> Line:
    same = frame.derived("evident", Relation("==", old, old))
    return frame.derived("rewrite", Relation("==", old, new), [same, *equations])


def _equal_arguments(search: Search, frame: Frame, left: Apply, right: Apply) -> Line | None:
    lines = []
    for a, b in zip(left.args, right.args, strict=True):
        if a != b:
            shapes = [shape_of(x, frame.scope.sorts) for x in (a, b)]
            if any(shape.sort for shape in shapes) or shapes[0].dimensions != shapes[1].dimensions:
                return None
            if not (line := compared(search, frame, Relation("==", a, b))):
                return None
            lines.append(line)
    return _replaced(frame, left, right, lines)


def _increasing(search: Search, frame: Frame, op: str, left: Apply, right: Apply) -> Line | None:
    (a,), (b,), need = left.args, right.args, INCREASING[left.head]
    lines = [compared(search, frame, Relation(op, a, b))]
    lines += [lines[0] and sign_by_parts(search, frame, a, need)] if need else []
    if not all(lines):
        return None
    assume = [f"a {op} b", *([f"a {need} 0"] if need else [])]
    text = f"{left.head}(a) {op} {left.head}(b)"
    return stock_lemma(frame, text, assume, {"a": a, "b": b}, list(filter(None, lines)))


def _extremes(search: Search, frame: Frame, left: Apply, right: Apply) -> Line | None:
    lines, values = [], dict[str, Expr]()
    for place, (a, b) in enumerate(zip(left.args, right.args, strict=True)):
        if not (line := compared(search, frame, Relation("<=", a, b))):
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
    if _key(frame, p) == _key(frame, q):
        fixed = literal_value(p)
        power = "p" if fixed is None else f"({fixed})"
        text = f"a^{power} {op} b^{power}"
        if fixed is None or fixed > 0:
            least = "a > 0" if fixed is None else "a >= 0"
            ways.append((text, [f"a {op} b", least, *([f"0 {op} p"] * (fixed is None))]))
        if fixed is None or fixed < 0:
            ways.append((text, [f"b {op} a", "b > 0", *([f"p {op} 0"] * (fixed is None))]))
    elif _key(frame, a) == _key(frame, b):
        ways.append((f"a^p {op} a^q", [f"1 {op} a", f"p {op} q"]))
        ways.append((f"a^p {op} a^q", [f"a {op} 1", "a > 0", f"q {op} p"]))
    values = {"a": a, "b": b, "p": p, "q": q}
    for text, assume in ways:
        lines = []
        for need in stock_claim(text, tuple(assume)).assumptions:
            if not (line := compared(search, frame, rising(substitute(need, values)))):
                break
            lines.append(line)
        else:
            return stock_lemma(frame, text, assume, values, lines)
    return None


def _termwise(
    search: Search, frame: Frame, op: str, left: Binder | Over, right: Binder | Over
) -> Line | None:
    if isinstance(left, Binder) and left.head == "integral":
        return None
    is_linear = is_linear_binder(left, frame.scope)
    if op == "<" or not (op == "==" or is_linear or left.head != "sum"):
        return None
    inner, index = inside(frame, left, right)
    line = compared(search, inner, Relation(op, body_at(left, index), body_at(right, index)))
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
        return _replaced(frame, ours, theirs, [frame.generalised(left, inner, line)])
    if left.head == "prod":
        sign = sign_by_parts(search, inner, ours.body, ">=")
        each = [frame.generalised(left, inner, x) for x in (line, sign) if x]
        return sign and frame.law("product-order", left, premises=each)
    is_upper = left.head in ("sup", "max")
    own, other = (ours, right) if is_upper else (theirs, left)
    if not (bound := inner.law("extreme-bound", other, index)):
        return None
    member = Relation("<=" if is_upper else ">=", own.body, other)
    each = [frame.generalised(left, inner, _chained(inner, member, [line, bound]))]
    return frame.law("extreme-least", own, other, premises=each)


def _outcome_by_outcome(
    search: Search, frame: Frame, op: str, left: Apply, right: Apply
) -> Line | None:
    a, b = (x.args[0] if x.head == "E" else call("indicator", x.args[0]) for x in (left, right))
    line = compared(search, frame, Relation(op, a, b))
    return line and mean_of(frame, line, left.args[1:], search)


def _inside_means(search: Search, frame: Frame, goal: Relation) -> Iterator[Way]:
    """A mean on one side and a sum of means on the other: both at each outcome."""

    def prove(sides: list[Expr], given: tuple[Expr, ...]) -> Line | None:
        line = compared(search, frame, Relation(goal.op, *sides))
        mean = line and mean_of(frame, line, given, search)
        return mean and frame.evident(goal, mean)

    means = [x.term for side in children(goal) for x in factors(side) if has_head(x.term, "E")]
    if len(means) == 1 and search.has_models(frame) and _is_scalar(frame, means[0]):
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
