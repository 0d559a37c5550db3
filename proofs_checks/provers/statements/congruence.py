"""Compares two sides that are written alike, by comparing the parts in which they differ.

Authors copy a long side and change one term. What the sides share is taken off layer by layer:
summands and factors here, and a function, a sum or a mean in `heads`. Only what is left needs a
search.
"""

from __future__ import annotations

from collections.abc import Iterator, Sized
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from lemmacheck.proofs_checks.kernel import is_linear_binder
from lemmacheck.proofs_checks.provers.statements.at_sight import by_each_part, norm_law
from lemmacheck.proofs_checks.provers.statements.heads import (
    Way,
    against_extremes,
    are_scalars,
    by_head,
    inside_means,
    term_by_term,
    value_key,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.signs import sign_by_parts
from lemmacheck.proofs_checks.provers.statements.sums import same_range, total
from lemmacheck.proofs_checks.provers.statements.terms import rising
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
)
from lemmacheck.theory.language.writing import (
    UNIT,
    body_at,
    call,
    literal_value,
    plus,
    renamed,
    times,
)

MAX_PAIRS = 6


def by_likeness(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """The sides against each other, and one side against the same side of an earlier line."""
    if not isinstance(goal, Relation) or goal.op == "!=" or frame.memo.get(("leaf", goal)):
        return None
    own = rising(goal)
    frame.memo["whole", frame.scope.gap(own).key] = True
    routes = [(x, rest) for x, rest in _continued(frame, own) if not search.fails(frame, rest)]
    # Where models have sifted them, an earlier line is the likelier way.
    for earlier, rest in (
        [*routes, (None, own)] if search.has_models(frame) else [(None, own), *routes]
    ):
        for way in _ways(search, frame, rest):
            with tentatively():
                if line := way.prove():
                    return _as(
                        frame, goal, frame.chained(own, [earlier, line]) if earlier else line
                    )
    return None


def _as(frame: Frame, goal: Relation, line: Line | None) -> Line | None:
    return line if line is None or line.fact == goal else frame.evident(goal, line)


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
        if found := frame.evident(goal) or norm_law(frame, goal):
            return found
        if search.fails(frame, goal):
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
    key = partial(value_key, frame)
    if any(has_head(x, "max", "min") for x in (left, right)) and search.has_models(frame):
        yield Way(partial(by_each_part, search, frame, goal), exact=False)
    yield from against_extremes(search, frame, goal)
    if are_sums(left, right):
        yield from _by_summands(
            search, frame, goal, *cancelled(summands(left), summands(right), key)
        )
    elif any(isinstance(x, Apply) and x.head in ("*", "/") for x in (left, right)):
        yield from _by_factors(search, frame, goal, *cancelled(factors(left), factors(right), key))
    else:
        yield from inside_means(search, frame, goal)
        yield from by_head(search, frame, goal)
        if type(left) is not type(right) and search.has_models(frame):
            yield from _under_one_binder(search, frame, goal)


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
        if len(goals) > 1 and any(search.fails(frame, one) for one in goals):
            return None
        lines = [*filter(None, takewhile(bool, (compared(search, frame, one) for one in goals)))]
        if len(lines) < len(goals):
            return None
        return frame.derived("combine", goal, lines, terms=(UNIT,) * len(lines))

    if not (ours and theirs or are_scalars(frame, goal.left, goal.right)):
        return
    if shared or len(ours) == len(theirs) == 1:
        yield Way(partial(each, [parts(ours, theirs)]))
        return
    if all(has_head(x.term, "log") for x in (*ours, *theirs)) and len(ours + theirs) > 2:
        yield Way(partial(_logarithms, search, frame, goal, ours, theirs), exact=False)
    if _may_pair(search, frame, goal, pairs := paired(ours, theirs)):
        yield Way(partial(each, [parts(*pair) for pair in pairs]), exact=False)
        for a, b in pairs if len(ours) != len(theirs) and len(pairs) > 2 else ():
            rest = parts(cancelled(ours, a)[1], cancelled(theirs, b)[1])
            if a and b and not any(search.fails(frame, x) for x in (parts(a, b), rest)):
                yield Way(partial(each, [parts(a, b), rest]), exact=False)  # one term apart
                break
    if search.has_models(frame):
        yield from _under_one_binder(search, frame, goal)


def _logarithms(
    search: Search, frame: Frame, goal: Relation, ours: list[Summand], theirs: list[Summand]
) -> Line | None:
    """Each side as the logarithm of one product."""
    parts = [*ours, *(Summand(term, -sign) for term, sign in theirs)]
    sides = (times(*(children(x.term)[0] for x in parts if x.sign == sign)) for sign in (1, -1))
    joined = Relation(goal.op, *(call("log", side) for side in sides))
    if frame.scope.gap(joined) != frame.scope.gap(goal):
        return None
    return compared(search, frame, joined)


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
    if not are_scalars(frame, *(factor.term for factor in (*shared, *ours, *theirs))):
        if scale := [factor for factor in shared if are_scalars(frame, factor.term)]:
            rest = (
                cancelled(factors(x), scale, partial(value_key, frame))[1] for x in children(goal)
            )
            yield Way(partial(_scaled, search, frame, goal, scale, *rest))
        elif goal.op == "==":
            yield from by_head(search, frame, goal)
    elif not shared and None not in (sides := [_one_power(ours), _one_power(theirs)]):
        yield from by_head(search, frame, Relation(goal.op, *sides))
    elif shared:
        yield Way(partial(_scaled, search, frame, goal, shared, ours, theirs))
    elif [x.divides for x in ours] == [x.divides for x in theirs] == [True]:
        yield Way(partial(_inverted, search, frame, goal, ours[0].term, theirs[0].term))
    else:
        if lengths := [x for x in ours if x.divides and has_head(x.term, "norm")]:
            cleared = cancelled(ours, lengths)[1], [*theirs, *(Factor(x.term) for x in lengths)]
            yield Way(partial(_scaled, search, frame, goal, lengths, *cleared), exact=False)
        if _may_pair(search, frame, goal, pairs := _paired_by_facts(frame, ours, theirs)):
            yield Way(partial(_one_by_one, search, frame, goal, pairs), exact=False)
        if goal.op != "==" and search.has_models(frame) and _are_squares(ours, theirs):
            roots = ([x._replace(term=children(x.term)[0]) for x in own] for own in (ours, theirs))
            squares = Relation(goal.op, *(call("^", as_product(x), 2) for x in roots))
            yield from by_head(search, frame, squares)
        yield from inside_means(search, frame, goal)
        yield from _under_one_binder(search, frame, goal)
        if _may_pair(search, frame, goal, pairs := paired(ours, theirs)):
            yield Way(partial(_one_by_one, search, frame, goal, pairs), exact=False)


def _are_squares(ours: list[Factor], theirs: list[Factor]) -> bool:
    """Whether a squared norm is compared with a product of squares."""
    terms = [x.term for x in (*ours, *theirs)]
    squared = all(has_head(x, "^") and literal_value(children(x)[1]) == 2 for x in terms)
    return squared and len(ours) == 1 and has_head(children(terms[0])[0], "norm", "frobenius")


def _paired_by_facts(
    frame: Frame, ours: list[Factor], theirs: list[Factor]
) -> list[tuple[list[Factor], list[Factor]]]:
    """The groups of factors that facts compare, those of equations first, and then the rest."""
    key, pairs = partial(value_key, frame), list[tuple[list[Factor], list[Factor]]]()
    facts = [x.fact for x in frame.lines if frame.scalar_gap(x) is not None and x.fact.op != "!="]
    for fact in sorted(facts, key=lambda x: x.op != "==") if ours[1:] and theirs[1:] else ():
        if any(literal_value(side) is not None for side in children(fact)):
            continue
        low, high = children(rising(fact))
        ways = [(low, high, False), (high, low, True)]
        for a, b, divides in ways + [(b, a, x) for a, b, x in ways if fact.op == "=="]:
            first, rest, missing = cancelled(ours, factors(a, divides), key)
            second, left, lacking = cancelled(theirs, factors(b, divides), key)
            if not missing and not lacking:
                pairs, ours, theirs = [*pairs, (first, second)], rest, left
                break
    return pairs + [(ours, theirs)] * bool(ours or theirs) if pairs[1:] else []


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
        if not search.fails(frame, rest) and (sign := sign_by_parts(search, frame, factor, more)):
            line = compared(search, frame, rest)
            return line and frame.derived("combine", goal, [line, sign], terms=(factor,))
    return None


def _inverted(search: Search, frame: Frame, goal: Relation, a: Expr, b: Expr) -> Line | None:
    """The larger divisor gives the smaller quotient."""
    if goal.op == "==":
        line = compared(search, frame, Relation("==", a, b))
        return line and frame.equation(call("/", 1, a), call("/", 1, b), [line])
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
    if any(search.fails(frame, one) for one in signs):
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
        yield Way(partial(term_by_term, search, frame, goal.op, left, right), exact=False)


def _sum_outside(node: Expr) -> Expr:
    """The mean of a sum as the sum of the means."""
    match node:
        case Apply("E", (Binder("sum") as whole, *given)):
            if not any(whole.index in free_variables(item) for item in given):
                return replace(whole, body=call("E", whole.body, *given))
    return node


def _scaled_sum(frame: Frame, part: Summand) -> Binder | Over | None:
    """A product that has one sum as a factor, with its sign and its other factors inside."""
    parts = [x._replace(term=_sum_outside(x.term)) for x in factors(part.term)]
    sums = [x for x in parts if not x.divides and is_linear_binder(x.term, frame.scope)]
    others = [x for x in parts if x is not sums[0]] if len(sums) == 1 else None
    if others is None or not are_scalars(frame, *(x.term for x in others)):
        return None
    node = sums[0].term
    assert isinstance(node, Binder | Over)
    node = renamed(node, frame.scope.fresh(node.index, avoid=free_variables(node.body)))
    return replace(node, body=as_sum([Summand(times(as_product(others), node.body), part.sign)]))
