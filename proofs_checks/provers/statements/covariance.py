"""The Cauchy-Schwarz inequality for means, and the second moment of a term on an event."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import Atom, Word
from lemmacheck.proofs_checks.provers.statements.elimination import as_multiple
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.positivity import quickly
from lemmacheck.proofs_checks.provers.statements.probability import (
    Given,
    mean_of,
    mean_parts,
    written_means,
)
from lemmacheck.proofs_checks.provers.statements.schwarz import rooted
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import rising, terms_at_hand
from lemmacheck.theory.language.likeness import as_product, factors
from lemmacheck.theory.language.sorts import Matrix
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Expr,
    Predicate,
    Relation,
    children,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import NIL, UNIT, call, literal, minus, times

MAX_BODIES, MAX_FOUND = 8, 6


def _schwarz(search: Search, frame: Frame, c: Expr, a: Expr, b: Expr, given: Given) -> Line | None:
    def prove(fact: Assumption) -> Line | None:
        if not isinstance(fact, Relation):
            return search.prove(frame, fact)
        gap = frame.scalar_gap(Line(fact))
        line = search.by_scalars(frame, gap) if gap is not None else None
        return line or quickly(search, frame, fact)

    pairs = [frame.law("gram", *c.args)] if isinstance(c, Apply) and c.head == "dot" else []
    premises = list(filter(None, pairs))
    return frame.law("schwarz-means", call("E", c, *given), a, b, premises=premises, prove=prove)


def by_schwarz(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """A mean against the product of the roots of two others."""
    if not isinstance(goal, Relation) or goal.op not in ("<=", ">=") or frame.scope.branching:
        return None
    small, large = ([x.term for x in factors(side)] for side in children(rising(goal)))
    roots = [children(x)[0] for x in large if has_head(x, "sqrt")]
    means = [children(x) for x in (*small, *roots) if has_head(x, "E")]
    if len(means) != 3 or sum(has_head(x, "E") for x in small) != 1:
        return None
    (body, *given), (a, *_), (b, *_) = means
    c = as_product([x for x in factors(body) if frame.scope.is_random(x.term)])
    line = _schwarz(search, frame, c, a, b, tuple(given))
    bound = line and next(rooted(frame, line), None)
    return bound and as_multiple(search, frame, goal, bound)


def _roots(body: Expr) -> Iterator[tuple[str, Expr]]:
    """What a term is the square of, and by which product."""
    match body:
        case Apply("^", (base, two)) if two == literal(2):
            yield "*", base
            if isinstance(base, Apply) and base.head == "norm" and len(base.args) == 1:
                yield "dot", base.args[0]


def _triples(search: Search, frame: Frame, bodies: list[Expr]) -> Iterator[tuple[Expr, Expr, Expr]]:
    """Terms with c^2 <= a*b at the samples. Where no such c is written, the product of roots."""
    scope = frame.scope
    values = dict(list({scope.term(x): x for x in (UNIT, *bodies)}.items())[:MAX_BODIES])
    signed = [value for value in values if search.may_hold(frame, value)]
    for a, b in itertools.combinations(signed, 2):
        middles = [x for c, x in values.items() if c not in (a, b) and c.free & (a * b).free]
        middles = [x for x in middles if search.may_hold(frame, a * b - scope.term(x) ** 2)]
        if not middles and _is_bent(frame):
            roots = itertools.product(_roots(values[a]), _roots(values[b]))
            middles += [call(head, u, v) for (head, u), (own, v) in roots if head == own][-1:]
        if search.may_hold(frame, a * b - 1) and a.value is None and not middles:
            middles = [UNIT]
        yield from ((c, values[a], values[b]) for c in middles)


def _is_bent(frame: Frame) -> bool:
    """Whether a mean stands under a root, or multiplies another."""

    def has_mean(node: Expr) -> bool:
        return any(isinstance(x, Apply) and x.head in ("E", "Var", "P") for x in walk(node))

    nodes = terms_at_hand(frame, "sqrt", "*")
    return any(all(map(has_mean, node.args)) for node in nodes)


def _second_moment(
    search: Search, frame: Frame, event: Apply, given: Given
) -> Iterator[Line | None]:
    """E(z)^2 <= E(z^2)*P(z > 0) where E(z) >= 0, for the two differences of an event's sides."""
    for sides in (event.args, event.args[::-1]):
        z = minus(*sides)
        is_own = (sides == event.args) == (event.head[0] == ">")
        op = ">=" if (len(event.head) == 2) == is_own else ">"
        hit = call("indicator", call(op, *sides))
        m, c = call("E", z, *given), times(z, hit)
        if not frame.at.holds(Predicate("integrable", (call("^", z, 2),))):
            continue
        if not (sign := search.prove(frame, Relation(">=", m, NIL))):
            continue
        part = search.prove(frame, Relation("<=", z, c))
        mean = part and mean_of(frame, part, given, search)
        if mean and (line := _schwarz(search, frame, c, call("^", z, 2), hit, given)):
            values = {"m": m, "c": call("E", c, *given), "s": line.fact.right}
            needs = ["m >= 0", "m <= c", "c^2 <= s"]
            yield stock_lemma(frame, "m^2 <= s", needs, values, [sign, mean, line])


def schwarz_facts(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    def work() -> list[Line]:
        found, means = list[Line | None](), written_means(frame)
        for given in dict.fromkeys(given for _, given in means):
            bodies = [body for body, own in means if own == given]
            with tentatively():
                for triple in itertools.islice(_triples(search, frame, bodies), MAX_FOUND):
                    if line := _schwarz(search, frame, *triple, given):
                        has_root = terms_at_hand(frame, "sqrt") or UNIT in triple
                        found += [line, *(rooted(frame, line) if has_root else ())]
        for node in terms_at_hand(frame, "P")[:2]:
            event = node.args[0]
            if isinstance(event, Apply) and event.head in ("<", "<=", ">", ">="):
                with tentatively():
                    found += _second_moment(search, frame, event, node.args[1:])
        return list(filter(None, found))

    if not search.effort or frame.scope.branching or not written_means(frame):
        return []
    is_mean = any(mean_parts(part) for part in frame.scope.unknowns.within(atom))
    if is_mean and "covariance" not in frame.memo:
        frame.memo["covariance"] = []  # its own subgoals do without it
        frame.memo["covariance"] = work()
    return frame.memo["covariance"] if is_mean else []


def second_moment_matrices(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """The mean of a quadratic form as a trace with the mean of an outer product, and back."""
    scope, words = frame.scope, frame.scope.words
    if atom.head != "var" or not terms_at_hand(frame, "outer") or scope.branching:
        return
    unknown, pairs = scope.unknowns[atom.name], list[tuple[Expr, Word]]()
    for place, (key, turned) in enumerate(unknown.word):
        if isinstance(scope.unknowns[key].sort, Matrix) and mean_parts(scope.unknowns[key]):
            rest = unknown.word[place + 1 :] + unknown.word[:place]
            pairs.append((scope.unknowns[key].tree, words.reversed(rest) if turned else rest))
    if (parts := mean_parts(unknown)) and (inner := scope.term(parts[0]).atom):
        word = scope.unknowns[inner.name].word if inner.head == "var" else ()
        if word and words.size(word[0])[0] is None:
            pairs.append((call("E", words.word_tree((word[-1], word[0])), *parts[1]), word[1:-1]))
    for mean, rest in pairs:
        factors = [words.word_tree(rest)] if rest else []
        yield from filter(None, [frame.law("trace-of-mean", mean, *factors)])
