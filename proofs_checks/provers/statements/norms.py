"""Facts about norms: Cauchy-Schwarz, Hölder, the triangle inequality, and coordinates."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import ZERO, Atom, Tensor, is_linear_binder
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
    is_safe,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.likeness import as_sum, summands
from lemmacheck.theory.language.sorts import Vector
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Expr,
    Forall,
    Relation,
    children,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import call, literal

MAX_NORMS = 10
TWO = literal(2)


def _norms(frame: Frame) -> list[Apply]:
    """The norms at hand, each once up to a factor."""

    def work() -> list[Apply]:
        found: dict[tuple[str, tuple[Expr, ...]], Apply] = {}
        for node in terms_at_hand(frame, "norm", "frobenius"):
            vector = frame.scope.tensor(node.args[0])
            found.setdefault((vector.content()[1].key, node.args[1:]), node)
        return list(found.values())[:MAX_NORMS]

    return frame.remembered("norms", work)


def _has_roots(frame: Frame) -> bool:
    """Whether some norm at hand stands without its square."""

    def work() -> bool:
        facts = [*frame.goals, *(x.fact for x in frame.lines + frame.definitions)]
        parts = [x for fact in facts if not isinstance(fact, Forall) for x in walk(fact)]
        squares = (children(x)[0] for x in parts if has_head(x, "^") and children(x)[1] == TWO)
        bare = Counter(x for x in parts if has_head(x, "norm", "frobenius")) - Counter(squares)
        return any(x in bare or x.args[1:] for x in terms_at_hand(frame, "norm", "frobenius"))

    return frame.remembered("has roots", work)


def norm_inequalities(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    if _has_roots(frame):
        yield from frame.remembered("norm laws", lambda: [x for x in _norm_laws(frame) if x])


def by_parallelogram(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """A square of `a + b` against those of a and b, by that of `a - b`, however long these are."""
    gap = frame.scalar_gap(Line(goal))
    if gap is None or not isinstance(goal, Relation) or goal.op not in ("<=", ">="):
        return None
    powers = (x.args for x in terms_at_hand(frame, "^") if x in walk(goal))
    squared = [children(x)[0] for x, k in powers if k == TWO and has_head(x, "norm", "frobenius")]
    written = {frame.scope.value(x).key for u in squared for x in (u, call("neg", u))}
    for parts in map(summands, squared):
        for halves in ((as_sum(parts[:cut]), as_sum(parts[cut:])) for cut in range(1, len(parts))):
            if all(frame.scope.value(half).key in written for half in halves):
                line = frame.law("square", call("-", *halves))
                known = line and frame.scalar_gap(line)
                if line and known and known != ZERO and is_safe(frame, multiplier := gap / known):
                    return combined(search, frame, goal, [(line, multiplier)])
    return None


def _norm_laws(frame: Frame) -> Iterator[Line | None]:
    scope, norms = frame.scope, _norms(frame)
    pairs = [node.args for node in terms_at_hand(frame, "dot")]
    products = (node.args[0] for node in terms_at_hand(frame, "trace"))
    pairs += [
        (call("transpose", x.args[0]), x.args[1])
        for x in products
        if isinstance(x, Apply) and x.head == "*"
        if all(isinstance(scope.value(part), Tensor) for part in x.args)
    ]
    choices = {node.args[1:] for node in norms if scope.tensor(node.args[0]).size[1] is None}
    for first, second in itertools.combinations(norms, 2):
        u, v = first.args[0], second.args[0]
        if scope.tensor(u).size == scope.tensor(v).size and first.head == second.head:
            pairs.append((u, v))
    for u, v in dict.fromkeys(pairs):
        for w in (v, call("neg", v)):
            if () in choices or scope.tensor(u).size[1] is not None:
                yield frame.law("cauchy-schwarz", u, w)
            for which in sorted(filter(None, choices), key=repr):
                yield frame.law("holder", call("norm", u, *which), w)
                yield frame.law("holder", call("norm", w, *which), u)
    for node in terms_at_hand(frame, "abs"):
        yield _absolute_product(frame, node.args[0])
    for norm in norms:
        yield from _triangles(frame, norm, norms)
    yield from compared_norms(frame)


def _absolute_product(frame: Frame, product: Expr) -> Line | None:
    """Cauchy-Schwarz for the absolute value of an inner product."""
    if not has_head(product, "dot"):
        return None
    u, v = children(product)
    above, below = (frame.law("cauchy-schwarz", u, w) for w in (v, call("neg", v)))
    if not (above and below):
        return None
    values = {"x": product, "c": above.fact.right}
    return stock_lemma(frame, "abs(x) <= c", ["x <= c", "-x <= c"], values, [above, below])


def compared_norms(frame: Frame) -> list[Line]:
    """Each norm at hand against the Euclidean one, and against the others that occur."""

    def work() -> Iterator[Line | None]:
        norms = _norms(frame)
        choices = dict.fromkeys([(), *(node.args[1:] for node in norms)])
        for norm, other in itertools.product(norms if len(choices) > 1 else (), choices):
            if (twin := call("norm", norm.args[0], *other)) != norm:
                yield frame.law("norm-comparison", norm, twin)
                yield frame.law("norm-comparison", twin, norm)

    return frame.remembered("compared norms", lambda: [line for line in work() if line])


def _triangles(
    frame: Frame, norm: Apply, norms: list[Apply], depth: int = 0
) -> Iterator[Line | None]:
    scope, (u, *which) = frame.scope, norm.args
    whole = scope.tensor(u)
    if isinstance(u, Apply) and u.head in ("+", "-"):
        yield frame.law("triangle", norm, u.args[0])
        if depth < 4:
            yield from _triangles(frame, call(norm.head, u.args[0], *which), [], depth + 1)
    for other in norms:
        if other is norm or (other.head, other.args[1:]) != (norm.head, norm.args[1:]):
            continue
        part = scope.tensor(other.args[0])
        ratios = (whole.parts[w] / c for w, c in part.parts.items() if w in whole.parts)
        for ratio in dict.fromkeys(ratios) if part.size == whole.size else ():
            if is_safe(frame, ratio):
                yield frame.law("triangle", norm, scope.tree(part * ratio))
    letters = [scope.unknowns[word[0][0]].tree for word in whole.parts if len(word) == 1]
    if len(whole.parts) == 1 and letters:
        inner = call(norm.head, letters[0], *which)
        yield frame.law(
            "norm-of-sum" if is_linear_binder(letters[0], scope) else "norm-of-mean", inner
        )


def coordinates(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An inner product or a norm by coordinates, where a goal has those or the dimension is set."""
    scope = frame.scope
    tree = scope.unknowns[atom.name].tree if atom.head == "var" else None
    match tree:
        case Apply("index", (vector, place)) if isinstance(scope.value(vector), Tensor):
            for which in {node.args[1:] for node in terms_at_hand(frame, "norm")}:
                for side in (vector, call("neg", vector)):
                    yield from filter(
                        None, [frame.law("coordinate", call("norm", side, *which), place)]
                    )
        case Apply("dot" | "norm" | "^", (first, *_)) if _has_coordinates(search, frame):
            vector = first.args[0] if tree.head == "^" and isinstance(first, Apply) else first
            whole = call("dot", vector, vector) if tree.head == "^" else tree
            yield from filter(None, [frame.law("by-coordinates", whole)])


def _has_coordinates(search: Search, frame: Frame) -> bool:
    def work() -> bool:
        sorts = frame.scope.sorts
        names = [name for name, sort in sorts.items() if isinstance(sort, Vector)]
        if search.effort > 1 and any(isinstance(sorts[name].dimension, int) for name in names):  # type: ignore[union-attr]
            return True
        nodes = (x for goal in frame.goals for x in walk(goal) if isinstance(x, Apply))
        return any(x.head == "index" and getattr(x.args[0], "name", "") in names for x in nodes)

    return frame.remembered(("coordinates", search.effort > 1), work)
