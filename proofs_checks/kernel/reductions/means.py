"""Normal forms of sums, integrals and means. They are linear, so what does not vary moves out.

Nested ones are put in one order, with `E` innermost, and a mean of a finer mean is collapsed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeGuard

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.information import (
    is_integrable,
    is_known,
    is_slice,
    split,
)
from lemmacheck.proofs_checks.kernel.reductions.scope import Scope, Value
from lemmacheck.proofs_checks.kernel.reductions.tensors import Tensor
from lemmacheck.proofs_checks.kernel.reductions.unknowns import INTEGER, REAL, Unknown, Word
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.intervals import NOT_NEGATIVE, POSITIVE, Interval
from lemmacheck.proofs_checks.kernel.terms.quotients import ONE, ZERO, Term, variable
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.sorts import Matrix, Opaque, Sort
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    free_variables,
    infinity_sign,
    substitute,
)
from lemmacheck.theory.language.writing import (
    Ranged,
    body_at,
    call,
    limits,
    plus,
    range_of,
    ranged,
    times,
)

LINEAR = ("sum", "mean", "integral")
MAX_UNROLLED = 16
Amount = Term | Tensor
Wrap = Callable[[Amount], Amount]


def amount(scope: Scope, node: Expr) -> Amount:
    found = scope.value(node)
    assert not isinstance(found, Unknown)
    return found


def add(left: Amount, right: Amount) -> Amount:
    require(type(left) is type(right), "two shapes differ")
    return left + right


def _signed_parts(node: Expr) -> list[tuple[int, Expr]] | None:
    """The signed parts of a sum as it was written. Each is averaged alone, so that being linear
    does not depend on how their denominators combine."""
    if isinstance(node, Apply) and node.head in ("+", "-", "neg"):
        signs = {"+": (1, 1), "-": (1, -1), "neg": (-1,)}[node.head]
        return list(zip(signs, node.args, strict=True))
    return None


def _by_parts(parts: list[tuple[int, Expr]], mean: Callable[[Expr], Amount]) -> Amount:
    first, *rest = (mean(part) * (ONE * sign) for sign, part in parts)
    return add(first, rest[0]) if rest else first


class _Linear:
    """Applies a linear operator, given what it does to a core in which everything varies."""

    def __init__(self, scope: Scope, varies: Callable[[Unknown], bool], wrap: Wrap) -> None:
        self.scope, self.words, self.varies, self.wrap = scope, scope.words, varies, wrap

    def __call__(self, value: Amount) -> Amount:
        moving = frozenset(part.key for part in self.scope.within(value) if self.varies(part))
        if isinstance(value, Term):
            cores = split(self.scope, value, moving).items()
            return sum((c * self._scalar(core) for core, c in cores), ZERO)
        total = Tensor(value.size, {})
        for word, coefficient in value.parts.items():
            places = [place for place, (key, _) in enumerate(word) if key in moving]
            for core, c in split(self.scope, coefficient, moving).items():
                if places:
                    total += self._word(word, places[0], places[-1] + 1, core) * c
                else:
                    total += Tensor(value.size, {word: c}) * self._scalar(core)
        return total

    def _word(self, word: Word, start: int, stop: int, core: Term) -> Tensor:
        words = self.words
        middle = words.of(word[start:stop]) * core
        flip = middle.size[0] is None or (
            middle.size[1] is not None and words.reversed(word[start:stop]) < word[start:stop]
        )
        mean = self.wrap(words.transposed(middle) if flip else middle)
        assert isinstance(mean, Tensor)
        mean = words.transposed(mean) if flip else mean
        mean = words.product(words.of(word[:start]), mean) if start else mean
        return words.product(mean, words.of(word[stop:])) if word[stop:] else mean

    def _scalar(self, core: Term) -> Term:
        """The mean of dot(u, v) is dot(u, the mean of v), and so with a trace."""
        words, unknowns = self.words, self.scope.unknowns
        found = []
        for (atom, order), power in zip(core.gens, core.num.degrees(), strict=True):
            word = unknowns[atom.name].word if atom.head == "var" and order == power == 1 else ()
            if word and words.size(word[0])[0] is not None:
                found.append((atom, word, True))
            elif word:
                ends = (
                    w for w in (word, words.reversed(word)) if not self.varies(unknowns[w[0][0]])
                )
                found += [(atom, w, False) for w in ends][:1]
        if len(found) != 1:
            return self.wrap(core)  # type: ignore[return-value]
        atom, word, is_trace = found[0]
        mean = self(words.of(word if is_trace else word[1:]) * (core / variable(atom.name)))
        assert isinstance(mean, Tensor)
        if is_trace:
            return words.trace(mean)
        return words.product(words.of(word[:1]), mean).parts.get((), ZERO)


def occurrences(scope: Scope, core: Amount) -> Iterator[tuple[Unknown, Callable[[Expr], Expr]]]:
    """Each unknown in which a core is linear as a factor, with the core's tree around it."""
    words, unknowns = scope.words, scope.unknowns
    word, term = ((), core) if isinstance(core, Term) else next(iter(core.parts.items()))
    tail = [words.word_tree(word)] if word else []
    for (atom, order), power in zip(term.gens, term.num.degrees(), strict=True):
        if atom.head == "var" and order == 1 and power > 0:
            unknown, rest = unknowns[atom.name], unknowns.tree(term / variable(atom.name))
            yield unknown, lambda tree, rest=rest: times(rest, tree, *tail)  # type: ignore[misc]
            head = "dot" if unknown.word and words.size(unknown.word[0])[0] is None else "trace"
            for place, (key, _) in enumerate(unknown.word):

                def around(tree: Expr, at: tuple = (rest, head, unknown.word, place)) -> Expr:
                    return times(at[0], words.scalar_tree(at[1], at[2], {at[3]: tree}), *tail)

                yield unknowns[key], around
    for place, (key, _) in enumerate(word):

        def inside(tree: Expr, place: int = place) -> Expr:
            return times(unknowns.tree(term), words.word_tree(word, {place: tree}))

        yield unknowns[key], inside


def is_linear_binder(node: Expr, scope: Scope) -> TypeGuard[Ranged]:
    if isinstance(node, Binder):
        return node.head == "sum" and is_finite_binder(scope, node)
    return isinstance(node, Over) and node.head in LINEAR


def is_finite_binder(scope: Scope, node: Binder) -> bool:
    """Whether it is a sum or a product between integers. Any other is about scalars alone."""
    ends = (node.low, node.high)
    if node.head == "integral" or any(map(infinity_sign, ends)):
        return False
    return all(shape_of(end, scope.unknowns.sorts).integer for end in ends)


def pulled_out(scope: Scope, inner: Ranged, around: Callable[[Expr], Expr]) -> Ranged:
    """A product that has a sum as a factor, as the sum of the products."""
    index = scope.fresh(inner.index, avoid=free_variables(around(inner)))
    return replace(inner, body=around(body_at(inner, Variable(index))), index=index)


def _mean_sort(scope: Scope, core: Amount, signs: Context, positive: bool) -> tuple[Sort, Interval]:
    """What a positive operator keeps of a core's sign."""
    if isinstance(core, Term):
        return REAL, NOT_NEGATIVE if positive and signs.shows(core, ">=") else Interval()
    sort, kind = core.sort, scope.words.definiteness(core, signs)
    if isinstance(sort, Matrix) and kind:
        sort = replace(sort, kind="psd" if positive and kind != "symmetric" else "symmetric")
    return sort, Interval()


# Over a range


def range_key(scope: Scope, span: Expr) -> str:
    return str([scope.value(end).key for end in limits(span) or [span]])


def over_range(scope: Scope, node: Ranged) -> Amount:
    span = range_of(node)
    if ends := limits(span):
        low, high = map(scope.term, ends)
        length = (high - low + 1).value
        if length is not None and 1 <= length <= MAX_UNROLLED and node.head in ("sum", "prod"):
            parts = [body_at(node, plus(ends[0], k)) for k in range(int(length))]
            return amount(scope, plus(*parts) if node.head == "sum" else times(*parts))
        if node.head in ("sum", "prod") and scope.signs.shows(low - high, ">"):
            return ONE if node.head == "prod" else amount(scope, body_at(node, ends[0])) * ZERO
    if node.head in LINEAR and (signed := _signed_parts(node.body)):
        return _by_parts(signed, lambda part: amount(scope, replace(node, body=part)))
    name = scope.unknowns.index_name("@", scope.depth, scope.member_sort(span))
    inner = scope.beneath(name, span)
    body = amount(inner, body_at(node, Variable(name)))
    if node.head not in LINEAR:
        return _bound(scope, node, name, body)
    wrap = lambda core: _ordered(scope, node, name, core)  # noqa: E731
    return _Linear(inner, lambda part: name in part.free, wrap)(body)


def _ordered(scope: Scope, node: Ranged, name: str, core: Amount) -> Amount:
    span = range_of(node)
    if core == ONE and node.head == "mean":
        return ONE
    if core == ONE and (ends := limits(span)):
        length = scope.term(ends[1]) - scope.term(ends[0]) + 1
        if scope.signs.shows(length, ">="):
            return length
    nested = [pair for pair in occurrences(scope, core) if is_linear_binder(pair[0].tree, scope)]
    if len(nested) == 1 and name in nested[0][0].free:
        inner = pulled_out(scope, nested[0][0].tree, nested[0][1])  # type: ignore[arg-type]
        own = range_of(inner)
        if name not in free_variables(own) and (inner.head, range_key(scope, own)) < (
            node.head,
            range_key(scope, span),
        ):
            index = scope.fresh(inner.index, avoid=free_variables(inner) | {node.index})
            summed = ranged(node.head, body_at(inner, Variable(index)), name, span)
            return amount(scope, replace(inner, body=summed, index=index))
    return _bound(scope, node, name, core)


def _bound(scope: Scope, node: Ranged, name: str, core: Amount) -> Amount:
    """The unknown for a binder. In its key the index is named after the binders that it holds."""
    unknowns, span = scope.unknowns, range_of(node)
    parts, sort = list(scope.within(core)), scope.member_sort(span)
    height = 1 + max((part.height for part in parts), default=0)
    while unknowns.index_name("#", height, sort) in scope.sorts:
        height += 1
    index = unknowns.index_name("#", height, sort)
    inner = scope.beneath(index, span)
    core = amount(inner, substitute(scope.tree(core), {name: Variable(index)}))
    scale = ONE
    if node.head in LINEAR:
        lead = core if isinstance(core, Term) else next(iter(core.parts.values()), ZERO)
        if lead == ZERO:
            return core
        scale *= lead.num.leading_coefficient()
        core *= ONE / scale
    head = {"max": "sup", "min": "inf"}.get(node.head, node.head)
    key = f"?{head} {index} {range_key(scope, span)}({core.key})"
    if key not in unknowns:
        ends = [scope.value(end) for end in limits(span) or [span]]
        parts = [part for value in (core, *ends) for part in scope.within(value)]
        free = frozenset().union(*(part.free for part in parts)) - {index}
        own = call("..", *map(scope.tree, ends)) if limits(span) else scope.tree(ends[0])
        readable = scope.fresh(node.index if node.index.isidentifier() else "k", avoid=free)
        body = substitute(scope.tree(core), {index: Variable(readable)})
        signs = scope.always
        if limits(span):
            signs = signs.assume(variable(index) - ends[0], ">=")
        kept, values = _mean_sort(scope, core, signs, True)
        if isinstance(core, Term) and head == "prod" and signs.shows(core, ">"):
            values = POSITIVE
        if isinstance(core, Term) and head in ("sum", "prod") and signs.is_integer(core):
            kept = INTEGER
        random = any(part.random for part in parts)
        height = max(height, *(part.height for part in parts), 0)
        tree = ranged(node.head, body, readable, own)
        unknowns.add(Unknown(key, tree, kept, free, random, height, values))
    return scope.of(unknowns[key]) * scale


# Expectations


def expectation(scope: Scope, body: Expr, listed: tuple[Expr, ...]) -> Amount:
    scope = scope.sure
    given = tuple(item for item in listed if _informs(scope, item))
    if signed := _signed_parts(body):
        return _by_parts(signed, lambda part: amount(scope, call("E", part, *given)))

    may_know = given or any(x.head == "known" and not x.args[1:] for x in scope.predicates)

    def varies(part: Unknown) -> bool:
        return part.random and not (may_know and is_known(scope, part.tree, given))

    return _Linear(scope, varies, lambda core: _expected(scope, core, given))(amount(scope, body))


def _informs(scope: Scope, item: Expr) -> bool:
    if isinstance(item, Apply) and is_slice(item):
        return scope.is_random(item.args[0]) and not scope.shows(Relation(">", *item.args[1:]))
    return scope.is_random(item)


def _expected(scope: Scope, core: Amount, given: tuple[Expr, ...]) -> Amount:
    if core == ONE:
        return ONE
    found = [pair for pair in occurrences(scope, core) if pair[0].random]
    for unknown, around in found:
        tree = unknown.tree
        if is_linear_binder(tree, scope) and not (given and is_known(scope, tree, given)):
            inner = pulled_out(scope, tree, around)
            mean = call("E", inner.body, *given)
            return amount(scope, replace(inner, body=mean))
    for unknown, around in found:
        if isinstance(unknown.tree, Apply) and unknown.tree.head == "E":
            inside, *finer = unknown.tree.args
            whole = around(inside)
            others = (*given, *(part.tree for part in scope.within(core)))
            if all(is_known(scope, part, tuple(finer)) for part in others) and is_integrable(
                scope, amount(scope, whole)
            ):
                return amount(scope, call("E", whole, *given))
    bounded = isinstance(core, Term) and scope.always.range(core).bounded
    sort, span = _mean_sort(scope, core, scope.always, bounded or scope.unknowns.finite_means)
    if bounded and isinstance(core, Term):
        span = scope.always.range(core)
    items = sorted(((_item(scope, item), item) for item in given), key=lambda pair: pair[0].key)
    args = [(core, scope.tree(core)), *items]
    build = lambda *trees: call("E", *trees)  # noqa: E731
    return scope.unknown("E", args, build, sort, span=span, random=bool(given))  # type: ignore[return-value]


def _item(scope: Scope, item: Expr) -> Value:
    if not (isinstance(item, Apply) and is_slice(item)):
        return scope.value(item)
    args = [(scope.value(part), part) for part in item.args]
    return scope.unknown("slice", args, lambda *trees: call("slice", *trees), Opaque())
