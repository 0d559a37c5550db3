"""Means of products of independent terms, and sums of terms that are uncorrelated."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from lemmacheck.proofs_checks.kernel import (
    MEANS,
    ONE,
    Atom,
    Term,
    covers,
    is_slice,
    occurrences,
    of,
    split,
)
from lemmacheck.proofs_checks.provers.statements.elimination import combined
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.probability import mean_parts
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import same_range, summed, sums_in
from lemmacheck.proofs_checks.provers.statements.terms import replaced, terms_at_hand
from lemmacheck.proofs_checks.provers.statements.vectors import HOLE, applied
from lemmacheck.theory.language.tree import (
    EVENTS,
    Apply,
    Binder,
    Expr,
    Predicate,
    Relation,
    Variable,
    body_of,
    children,
    free_variables,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import NIL, body_at, call, minus, plus, times


def _lists(frame: Frame, *terms: Expr) -> list[Line]:
    """The facts of independence, with the instances of general ones that some terms suggest."""

    def is_list(line: Line) -> bool:
        return getattr(body_of(line.fact), "head", "") == "independent"

    lines = frame.remembered("independent", lambda: list(filter(is_list, frame.lines)))
    general = [line for line in lines if not isinstance(line.fact, Predicate)]
    found = [new for line in general for new in instances(frame, line, terms)]
    return [line for line in lines if line not in general] + found


def _sources(frame: Frame, listed: tuple[Expr, ...], node: Expr) -> Iterator[Expr]:
    """The listed terms and entries that a term may be a function of."""
    scope = frame.scope
    if is_slice(node):
        yield node
    elif isinstance(node, Binder):
        entries = (x for x in walk(node.body) if isinstance(x, Apply) and x.head == "index")
        wholes = (x.args[0] for x in entries if x.args[1] == Variable(node.index))
        random = (x for x in wholes if any(is_slice(y) and children(y)[0] == x for y in listed))
        yield from (call("slice", x, node.low, node.high) for x in random)
    elif isinstance(node, Apply) and node.head in EVENTS:
        for part in node.args:
            yield from _sources(frame, listed, part)
    elif scope.is_random(node):
        if any(covers(scope, item, node) for item in listed):
            yield node
            return
        facts = (f for f in scope.predicates if f.head == "known" and f.args[0] == node)
        parts = next((f.args[1:] for f in facts if node not in f.args[1:]), None)
        skipped = isinstance(node, Apply) and node.head in MEANS
        for part in parts or (children(node)[skipped:] if isinstance(node, Apply) else ()):
            yield from _sources(frame, listed, part)


def _known(frame: Frame, line: Line, *terms: Expr) -> Line | None:
    """That the first term is a function of the sources of them all."""
    sources = dict.fromkeys(x for term in terms for x in _sources(frame, line.fact.args, term))
    return frame.evident(Predicate("known", (terms[0], *sources))) if sources else None


def _pairs(frame: Frame, core: Term) -> Iterator[tuple[Expr, Expr]]:
    """Ways of writing a product as that of two terms, or as an inner product."""
    scope, words = frame.scope, frame.scope.words
    for key in sorted(core.free):
        parts = split(scope, core, frozenset([key]))
        for own, rest in parts.items() if len(parts) == 1 else ():
            if rest.free:
                yield scope.tree(own), scope.tree(rest)
    for atom in core.numerator.atoms:
        word = scope.unknowns[atom.name].word if atom.head == "var" else ()
        if word and words.size(word[0])[0] is None:
            scale = scope.tree(core / of(atom))
            for place in range(1, len(word)):
                u, v = words.word_tree(words.reversed(word[:place])), words.word_tree(word[place:])
                yield from dict.fromkeys([(times(scale, u), v), (u, times(scale, v))])


def _factored(search: Search, frame: Frame, atom: Atom) -> Iterator[Line | None]:
    scope, prove = frame.scope, partial(search.prove, frame)
    for unknown, around in occurrences(scope, of(atom)):
        if not (parts := mean_parts(unknown)):
            continue
        body, given = parts
        for line in _lists(frame, unknown.tree):
            if given:
                yield _unconditioned(search, frame, line, body, given, around)
            value = scope.value(body)
            for u, v in _pairs(frame, value) if isinstance(value, Term) and not given else ():
                first, second = _known(frame, line, u), _known(frame, line, v)
                if first and second:
                    yield frame.law(
                        "independent-product", premises=[line, first, second], prove=prove
                    )


def _unconditioned(
    search: Search,
    frame: Frame,
    line: Line,
    body: Expr,
    given: tuple[Expr, ...],
    around: Callable[[Expr], Expr],
) -> Line | None:
    first, second = _known(frame, line, body), Line(Predicate("known", (NIL, *given)))
    prove = partial(search.prove, frame)
    same = first and frame.law("independent-mean", premises=[line, first, second], prove=prove)
    return same and applied(frame, around(HOLE), same)


def by_independence(search: Search, frame: Frame, whole: Term) -> Iterator[tuple[Line, Atom]]:
    """Factors the mean of a product, and drops a condition that a term is independent of."""

    def work(atom: Atom) -> Line | None:
        with tentatively():
            return next(filter(None, _factored(search, frame, atom)), None)
        return None

    if frame.scope.branching or not _lists(frame, frame.scope.tree(whole)):
        return
    for atom in whole.numerator.atoms:
        if atom.head == "var" and (
            line := frame.remembered(("factored", atom), partial(work, atom))
        ):
            yield line, atom


def factored_products(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """The mean of a product over a range, or of the exponential of a sum, as a product of means."""
    scope = frame.scope
    for mean in terms_at_hand(frame, "E") if _lists(frame) else ():
        binders = [x for x in walk(mean.args[0]) if isinstance(x, Binder)]
        if not binders or mean.args[1:] or not isinstance(value := scope.value(mean), Term):
            continue
        body = mean.args[0]
        if atom not in value.atoms:
            continue
        if isinstance(body, Apply) and body.head == "exp":
            exponent = scope.term(body.args[0])
            rate = exponent / scope.term(binders[0])
            if free_variables(scope.tree(rate)) & {binders[0].index}:
                continue
            body = call("exp", replace(binders[0], body=times(scope.tree(rate), binders[0].body)))
        for line in _lists(frame):
            for entries in (children(item)[0] for item in line.fact.args if is_slice(item)):
                prove = partial(search.prove, frame)
                law = frame.law(
                    "independent-factors", call("E", body), entries, premises=[line], prove=prove
                )
                yield from filter(None, [law])


def _with_past(frame: Frame, *rounds: Expr) -> Frame:
    """The frame that knows, of each filtration, that the later of two times has seen the other."""
    for line in general_lines(frame):
        is_known = getattr(line.fact.body, "head", "") == "known"
        for early, late in itertools.permutations(rounds) if is_known else ():
            for first in (early, plus(early, 1)):
                if found := frame.law("filtration", first, late, premises=[line]):
                    frame = frame.learning(found)
    return frame


def _off_diagonal(search: Search, frame: Frame, row: Binder, place: Variable) -> Line | None:
    """A sum of means that are all as if uncorrelated but at one place, with that term apart."""
    mean = next(x for x in walk(row.body) if has_head(x, "E"))
    for expected in _uncorrelated(frame, row, mean):
        excess = replace(row, body=minus(row.body, expected))
        sides = replace(excess, high=minus(place, 1)), replace(excess, low=plus(place, 1))
        lines = []
        for side in sides:
            inner, index = frame.entering(side)
            inner = _with_past(inner, index, place)
            line = search.prove(inner, Relation("==", body_at(side, index), NIL))
            if not line:
                break
            lines.append(summed(frame, side, inner, line))
        cuts = [
            frame.law("cut", excess, minus(place, 1)),
            frame.law("cut", replace(excess, low=place), place),
        ]
        if len(lines) == 2 and all(cuts):
            fact = Relation("==", excess, body_at(excess, place))
            return combined(search, frame, fact, [(x, ONE) for x in (*cuts, *lines) if x])
    return None


def _uncorrelated(frame: Frame, row: Binder, mean: Expr) -> Iterator[Expr]:
    """What a term would be for a martingale's differences, and for independent factors."""
    body, *given = children(mean)
    if _lists(frame) and isinstance(body, Apply) and body.head in ("*", "dot"):
        apart = call(body.head, *(call("E", x, *given) for x in body.args))
        yield replaced(row.body, mean, apart)
    yield NIL


def by_diagonal(search: Search, frame: Frame, whole: Term) -> Iterator[tuple[Line, Atom]]:
    """Reduces the mean of a squared sum of uncorrelated terms to the terms of its diagonal."""

    def work(node: Binder) -> Line | None:
        inner, index = frame.entering(node)
        body = body_at(node, index)
        rows = sums_in(inner, inner.scope.term(body))
        if (
            len(rows) != 1
            or not isinstance(rows[0], Binder)
            or not same_range(inner, rows[0], node)
        ):
            return None
        line = _off_diagonal(search, inner, rows[0], index)
        return line and summed(frame, node, inner, line)

    for atom in whole.numerator.atoms if not frame.scope.branching else ():
        node = frame.scope.unknowns[atom.name].tree if atom.head == "var" else None
        if isinstance(node, Binder) and node.head == "sum" and _has_inner_means(node):
            line = frame.remembered(("diagonal", atom, search.effort), partial(work, node))
            yield from [(line, atom)] if line else []


def _has_inner_means(node: Binder) -> bool:
    """Whether a mean in a double sum has both indices."""
    rows = (x for x in walk(node.body) if isinstance(x, Binder))
    means = ((row, x) for row in rows for x in walk(row.body) if has_head(x, "E"))
    return any({node.index, row.index} <= free_variables(mean) for row, mean in means)
