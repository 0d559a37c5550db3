"""Methods for inner products and norms: squares, Cauchy-Schwarz, the triangle inequality."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.proofs_checks.kernel import ONE, Atom, Tensor, Term, Word, is_linear_binder
from lemmacheck.proofs_checks.provers.statements.elimination import (
    Remainder,
    by_scalars,
    combined,
    is_safe,
)
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.tree import Apply, Expr, Relation, Variable, substitute
from lemmacheck.theory.language.writing import NIL, call

MAX_NORMS = 10
HOLE = Variable("?")
Pair = tuple[Word, Word]


def _halves(frame: Frame, atom: Atom) -> Pair | None:
    """Two vectors, or two matrices, of which an atom is the inner product."""
    words = frame.scope.words
    word = frame.scope.unknowns[atom.name].word if atom.head == "var" else ()
    if len(word) < 2:
        return None
    middle = len(word) // 2
    return words.reversed(word[:middle]), word[middle:]


def _cross_terms(frame: Frame, gap: Term) -> dict[Pair, Term]:
    """The coefficient of each inner product in which a gap is linear."""
    found = {}
    for atom in gap.numerator.atoms:
        if (pair := _halves(frame, atom)) and (
            c := gap.coefficients(atom).get(Fraction(1))
        ) is not None:
            found[pair] = c / gap.denominator
    return found


def without_cross_terms(search: Search, frame: Frame, gap: Term) -> Remainder | None:
    """Completes squares until no inner product of two different vectors is left."""
    words, left = frame.scope.words, Remainder(gap)
    for _ in range(12):
        entries = _cross_terms(frame, left.gap)
        rows: dict[Word, dict[Word, Term]] = {}
        for (u, v), c in entries.items():
            if u != v:
                rows.setdefault(u, {})[v], rows.setdefault(v, {})[u] = c / 2, c / 2
        if not rows:
            return left
        if not all(search.may_hold(frame, entries.get((u, u), -ONE)) for u in rows):
            return None
        for u in sorted(rows, key=lambda u: (len(entries[u, u].num), len(rows[u]))):
            pivot = entries[u, u]
            # An even power that may be 0 goes inside the square, where nothing divides by it.
            scale = math.prod((f ** (k // 2) for f, k in pivot.factors()[1] if k > 1), start=ONE)
            row = {v: c / pivot * scale for v, c in rows[u].items()}
            if all(is_safe(frame, c) for c in row.values()):
                vector = Tensor(words.of(u).size, {u: scale, **row})
                if not (line := frame.law("square", words.tree(vector))):
                    return None
                left = left.after(frame, line, pivot / scale**2)
                break
        else:
            return None
    return None


def by_squares(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    if relation == "==" or not any(u != v for u, v in _cross_terms(frame, gap)):
        return None
    if not search.may_hold(frame, gap) or not (left := without_cross_terms(search, frame, gap)):
        return None
    if not (last := by_scalars(search, frame, left.gap, relation)):
        return None
    goal = Relation(relation, frame.scope.tree(gap), NIL)
    return combined(search, frame, goal, [*left.moves, (last, ONE)])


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
    squared = {x.args[0] for x in terms_at_hand(frame, "^") if x.args[1] == call("", 2).args[0]}
    return any(
        node not in squared or node.args[1:] for node in terms_at_hand(frame, "norm", "frobenius")
    )


def norm_inequalities(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    if _has_roots(frame):
        yield from frame.remembered("norm laws", lambda: [x for x in _norm_laws(frame) if x])


def _norm_laws(frame: Frame) -> Iterator[Line | None]:
    scope, norms = frame.scope, _norms(frame)
    pairs = [node.args for node in terms_at_hand(frame, "dot")]
    choices = {node.args[1:] for node in norms if scope.tensor(node.args[0]).size[1] is None}
    for first, second in itertools.combinations(norms, 2):
        u, v = first.args[0], second.args[0]
        if scope.tensor(u).size == scope.tensor(v).size and first.head == second.head:
            pairs.append((u, v))
    for u, v in dict.fromkeys(pairs):
        for w in (v, call("neg", v)):
            if () in choices or scope.tensor(u).size[1] is not None:
                yield frame.law("cauchy-schwarz", u, w)
            for which in filter(None, choices):
                yield frame.law("holder", call("norm", u, *which), w)
                yield frame.law("holder", call("norm", w, *which), u)
    for norm in norms:
        yield from _triangles(frame, norm, norms)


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


def paired_equations(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """Equations of vectors and matrices, multiplied out to meet an inner product or a trace."""
    scope, words = frame.scope, frame.scope.words
    unknown = scope.unknowns[atom.name] if atom.head == "var" else None
    if not (unknown and unknown.word):
        return
    head = "dot" if words.size(unknown.word[0])[0] is None else "trace"
    turns = [unknown.word, words.reversed(unknown.word)]
    if head == "trace":
        turns = [w[k:] + w[:k] for w in turns for k in range(len(w))]
    lines = [new for line in general_lines(frame) for new in instances(frame, line, [unknown.tree])]
    for line in (*frame.lines, *lines):
        if not isinstance(line.fact, Relation) or frame.scalar_gap(line) is not None:
            continue
        gap = scope.gap(line.fact)
        assert isinstance(gap, Tensor)
        if line.fact.op != "==":
            yield from _forms(frame, line, gap, turns if head == "dot" else [])
            continue
        for part, word in itertools.product(filter(None, gap.parts), dict.fromkeys(turns)):
            for start in (k for k in range(len(word)) if word[k : k + len(part)] == part):
                if head == "dot" and start == 0:
                    continue
                hole = (*word[:start], (part[-1][0], False), *word[start + len(part) :])
                zero = call("*", 0, words.word_tree(part))
                sides = [zero if x == NIL else x for x in (line.fact.left, line.fact.right)]
                equation = frame.derived("evident", Relation("==", *sides), [line])
                template = words.scalar_tree(head, hole, {start: HOLE})
                yield applied(frame, template, equation)


def applied(frame: Frame, template: Expr, equation: Line) -> Line:
    """An equation with each side put in the place of HOLE in a larger term."""
    fact = equation.fact
    before, after = (substitute(template, {HOLE.name: side}) for side in (fact.left, fact.right))
    same = frame.derived("evident", Relation("==", before, before))
    return frame.derived("rewrite", Relation("==", before, after), [same, equation])


def _forms(frame: Frame, order: Line, gap: Tensor, turns: list[Word]) -> Iterator[Line]:
    words = frame.scope.words
    for word in turns[:1]:
        for part in gap.parts:
            side = (len(word) - len(part)) // 2
            if side > 0 and word[side : len(word) - side] == part:
                vector = words.word_tree(word[len(word) - side :])
                yield from filter(None, [frame.law("form", vector, premises=[order])])
