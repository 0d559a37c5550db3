"""Opens the norms of a goal one at a time, as an author does, and compares what comes out.

A norm of a sum becomes a sum of norms, and a norm of a product a product of norms, wherever in the
goal it stands. That goes on until every norm is one that the other side or a fact has too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Allowance, Search
from lemmacheck.proofs_checks.provers.statements.terms import rising
from lemmacheck.theory.language.likeness import (
    Factor,
    Summand,
    as_product,
    as_sum,
    factors,
    summands,
)
from lemmacheck.theory.language.shapes import index_sort, shape_of
from lemmacheck.theory.language.sorts import Sort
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
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import NIL, UNIT, call, literal_value, minus, plus, times

MAX_STEPS, MAX_TRIED, STEP_GAPS = 16, 40, 12
NORMS = ("norm", "frobenius", "abs")
RISING = ("+", "*", "sqrt", "log", "exp", "min", "max", "floor", "ceil")
Sorts = dict[str, Sort]


def by_relaxing(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    if not isinstance(goal, Relation) or goal.op in ("==", "!=") or not search.has_models(frame):
        return None
    if frame.memo.get(("relaxed", goal)) or frame.scalar_gap(Line(goal)) is None:
        return None
    if search.depth > 1 and NIL in children(goal):
        return None  # it was multiplied out by another method, and has lost the author's norms
    parts = (x for fact in (goal, *(line.fact for line in frame.lines)) for x in walk(fact))
    if not any(has_head(part, *NORMS, "sqrt") for part in parts):
        return None
    goals = _relaxations(search, frame, rising(goal))
    if len(goals) < 2 or (len(goals) == 2 and _is_on_top(*goals)):
        return None  # elimination opens one norm that stands on its own
    frame.memo["relaxed", goals[-1]] = True
    lines = [search.compare(frame, goals[-1])]
    for old, new in zip(goals, goals[1:], strict=False):
        frame.memo["relaxed", _step(old, new)] = True
        # Each step is one law, so what the steps before it have spent is no reason to give up.
        afresh = replace(search, allowance=Allowance(STEP_GAPS), depth=1)
        lines.append(lines[-1] and afresh.compare(frame, _step(old, new)))
    used = list(filter(None, lines))
    whole = len(used) == len(lines)
    return frame.derived("combine", goal, used, terms=(UNIT,) * len(used)) if whole else None


def _step(old: Relation, new: Relation) -> Relation:
    return Relation(
        "<=", *((old.left, new.left) if old.left != new.left else (new.right, old.right))
    )


def _is_on_top(old: Relation, new: Relation) -> bool:
    parts = ({x.term for side in children(one) for x in summands(side)} for one in (old, new))
    changed = [x.term for part in next(parts) - next(parts) for x in factors(part)]
    return not any(isinstance(x, Binder | Over) or has_head(x, "E") for x in changed)


def _relaxations(search: Search, frame: Frame, goal: Relation) -> list[Relation]:
    """The goal, and stronger and stronger ones that no model refutes."""
    facts = [line.fact for line in frame.lines]
    goals, tried = [goal], 0
    while len(goals) <= MAX_STEPS:
        last, sorts = goals[-1], frame.scope.sorts
        options = []
        for place, side in enumerate(children(last)):
            wanted = _norms(children(last)[1 - place], *facts)
            for larger in _larger(side, 1 - 2 * place, wanted.__contains__, sorts):
                sides = (larger, last.right) if place == 0 else (last.left, larger)
                options.append((-len(_norms(larger) & wanted), Relation(goal.op, *sides)))
        for _, option in sorted(options, key=lambda pair: pair[0]):
            search.tick()
            if (tried := tried + 1) > MAX_TRIED:
                return goals
            if not search.fails(frame, option) and not search.fails(frame, _step(last, option)):
                goals.append(option)
                break
        else:
            break
    return goals


def _norms(*nodes: Expr | Assumption) -> set[object]:
    heads = (*NORMS, "dot", "trace", "sqrt")
    return {_spelling(x) for node in nodes for x in walk(node) if getattr(x, "head", "") in heads}


@lru_cache(maxsize=4096)
def _spelling(node: Expr) -> object:
    """Tells norms apart, whatever the order and signs inside them and the names of the indices."""
    leaves = (x for x in walk(node) if not has_head(x, "+", "-", "neg"))
    indices = {x.args[1] for x in walk(node) if isinstance(x, Apply) and x.head == "index"}
    names = (
        getattr(x, "head", x) for x in leaves if not (isinstance(x, Variable) and x in indices)
    )
    return tuple(sorted(map(str, names)))


def _larger(node: Expr, sign: int, keep: Callable[[object], bool], sorts: Sorts) -> Iterator[Expr]:
    """The term with one part opened, so that it grows if `sign` is 1 and falls if it is -1."""
    head, parts = getattr(node, "head", ""), children(node)
    inner = parts[0] if head == "^" and literal_value(parts[1]) == 2 else node
    if not keep(_spelling(inner)):
        if head in ("dot", "trace"):
            yield from (
                x if sign > 0 else call("neg", x) for x in _opened(call("abs", node), sorts)
            )
        elif sign > 0:
            yield from _opened(node, sorts) if inner is node else _opened_square(inner, sorts)
    if head == "*" and sign > 0 and any(has_head(x, "dot", "trace") for x in parts):
        yield from _opened(call("abs", node), sorts)  # for a factor of either sign
    signs: list[int] = []
    if isinstance(node, Binder | Over):
        signs, sorts = [sign], sorts | {node.index: index_sort(node, sorts)}
    elif head in ("-", "/", "neg"):
        signs = [sign, -sign][-len(parts) :]
    elif head == "*":
        signs = [sign * summands(other)[0].sign for other in parts[::-1]]
    elif head in RISING or head == "E" or (head == "^" and (literal_value(parts[1]) or 0) > 0):
        signs = [sign] * (len(parts) if head in RISING else 1)
    for place, own in enumerate(signs):
        for new in _larger(parts[place], own, keep, sorts):
            yield with_children(node, [*parts[:place], new, *parts[place + 1 :]])


def _norm_of(like: Apply, term: Expr, sorts: Sorts) -> Expr:
    """The norm of a part of another norm's argument."""
    rank = len(shape_of(term, sorts).dimensions)
    if not rank:
        return term if (literal_value(term) or 0) > 0 else call("abs", term)
    is_same = rank == len(shape_of(like.args[0], sorts).dimensions)
    return call(like.head, term, *like.args[1:]) if is_same else call("norm", term)


def _opened(node: Expr, sorts: Sorts) -> Iterator[Expr]:
    """Upper bounds on a norm, an absolute value or a root, each by one law."""
    if not isinstance(node, Apply) or node.head not in (*NORMS, "sqrt"):
        return
    inside, parts = node.args[0], summands(node.args[0])
    if node.head == "sqrt":
        if len(parts) > 1 and all(part.sign > 0 for part in parts):
            yield plus(*(call("sqrt", part.term) for part in parts))
        return
    for cut in range(len(parts) - 1, 0, -1):
        halves = (parts[:cut], parts[cut:])
        yield plus(
            *(_norm_of(node, x[0].term if len(x) == 1 else as_sum(x), sorts) for x in halves)
        )
    for terms in _through_a_mixed_product(parts, sorts) if node.head != "abs" else ():
        yield plus(*(_norm_of(node, term, sorts) for term in terms))
    inside = parts[0].term if len(parts) == 1 else inside
    match inside:
        case Binder("sum") | Over("sum" | "mean" | "integral"):
            within = sorts | {inside.index: index_sort(inside, sorts)}
            yield replace(inside, body=_norm_of(node, inside.body, within))
        case Apply("E", (body, *given)):
            yield call("E", _norm_of(node, body, sorts), *given)
        case Apply("dot" | "outer", (u, v)) if not node.args[1:]:
            yield times(call("norm", u), call("norm", v))
        case Apply("transpose", (matrix,)):
            yield call(node.head, matrix)
        case Apply("trace", (Apply("*", (a, b)),)):
            yield times(call("frobenius", a), call("frobenius", b))
        case Apply("*" | "/"):
            yield from _opened_product(node, factors(inside), sorts)


def _through_a_mixed_product(parts: list[Summand], sorts: Sorts) -> Iterator[tuple[Expr, Expr]]:
    """a*b - c*d as two terms, by adding and subtracting c*b or a*d."""

    def less(x: Expr, y: Expr) -> Expr:
        if has_head(x, "transpose") and has_head(y, "transpose"):
            return call("transpose", minus(children(x)[0], children(y)[0]))
        return minus(x, y)

    match parts:
        case [Summand(Apply("*", (a, b)), 1), Summand(Apply("*", (c, d)), -1)] if a != c and b != d:
            if shape_of(a, sorts).dimensions == shape_of(c, sorts).dimensions:
                yield times(less(a, c), b), times(c, less(b, d))
                yield times(less(a, c), d), times(a, less(b, d))


def _opened_product(node: Apply, parts: list[Factor], sorts: Sorts) -> Iterator[Expr]:
    scalars = [x for x in parts if shape_of(x.term, sorts).scalar]
    others = [x for x in parts if x not in scalars]
    if scalars:
        sizes = [x._replace(term=_norm_of(node, x.term, sorts)) for x in scalars]
        rest = [Factor(_norm_of(node, as_product(others), sorts))] if others else []
        yield as_product(sizes + rest)
    for cut in range(1, len(others) * (not scalars and not node.args[1:])):
        first, second = as_product(others[:cut]), as_product(others[cut:])
        yield times(call("norm", first), call(node.head, second))
        if node.head == "frobenius":
            yield times(call("frobenius", first), call("norm", second))


def _opened_square(norm: Expr, sorts: Sorts) -> Iterator[Expr]:
    """Upper bounds on the square of a norm of a sum or of a mean, by Jensen's inequality."""
    if not isinstance(norm, Apply) or norm.head not in NORMS:
        return

    def square(term: Expr, within: Sorts = sorts) -> Expr:
        return call("^", _norm_of(norm, term, within), 2)

    inside, parts = norm.args[0], summands(norm.args[0])
    if isinstance(inside, Apply) and inside.head == "E":
        yield call("E", square(inside.args[0]), *inside.args[1:])
    elif isinstance(inside, Binder | Over) and inside.head == "sum":
        within = sorts | {inside.index: index_sort(inside, sorts)}
        weight, *rest = factors(inside.body)
        if rest and inside.index in free_variables(weight.term):
            body = times(as_product([weight]), square(as_product(rest), within))
            yield from [replace(inside, body=body)] * shape_of(weight.term, within).scalar
        if isinstance(inside, Binder):
            count = plus(minus(inside.high, inside.low), 1)
            yield times(count, replace(inside, body=square(inside.body, within)))
    elif len(parts) > 1:
        yield from map(square, _joined(inside))
        for cut in range(len(parts) - 1, 0, -1):
            yield plus(*(times(2, square(as_sum(x))) for x in (parts[:cut], parts[cut:])))


def _joined(node: Expr) -> Iterator[Expr]:
    """A sum or a difference of two sums with the same weights, as one sum."""
    match node:
        case Apply("+" | "-" as op, (Binder("sum") as first, Binder("sum") as second)):
            (weight, *ours), (other, *theirs) = factors(first.body), factors(second.body)
            if replace(second, body=first.body) == first and weight == other and ours and theirs:
                point = call(op, as_product(ours), as_product(theirs))
                yield replace(first, body=times(as_product([weight]), point))
