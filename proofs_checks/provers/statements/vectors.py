"""Methods for inner products: completing squares, and using equations of vectors."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Atom, Tensor, Term, Word
from lemmacheck.proofs_checks.provers.statements.elimination import (
    Remainder,
    by_scalars,
    combined,
    is_safe,
)
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import facts_around, scalar_lemma
from lemmacheck.proofs_checks.provers.statements.matrix_facts import matrix_facts
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.theory.language.tree import Expr, Relation, Variable, substitute
from lemmacheck.theory.language.writing import NIL, call, times

HOLE = Variable("?")
Pair = tuple[Word, Word]


def halves(frame: Frame, atom: Atom) -> Pair | None:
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
        if (pair := halves(frame, atom)) and (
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


def by_gram_determinants(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """Hands a gap to the scalar provers, with all that holds of a few vectors' inner products."""
    if search.effort < 2 or relation == "==":
        return None
    facts = facts_around(frame, gap)
    atoms = (atom for term in (gap, *(fact[0] for fact in facts)) for atom in term.inner_atoms)
    words = list(dict.fromkeys(word for atom in atoms for word in halves(frame, atom) or ()))
    if not 2 <= len(words) <= 3 or search.is_false(frame, gap):
        return None
    trees = [frame.scope.words.word_tree(word) for word in words]
    groups = (group for size in (2, 3) for group in itertools.combinations(trees, size))
    lines = [line for group in groups if (line := frame.law("gram", *group))]
    facts = facts_around(frame, sum((frame.scalar_gap(line) or ZERO for line in lines), gap))
    facts = [*facts, *((frame.scalar_gap(line) or ZERO, ">=", line) for line in lines)]
    return scalar_lemma(frame, gap, relation, facts, search.effort, search.deadline)


def _turns(frame: Frame, atom: Atom) -> tuple[str, list[Word]]:
    """Whether an atom is an inner product or a trace, and each way of spelling its word."""
    words = frame.scope.words
    word = frame.scope.unknowns[atom.name].word if atom.head == "var" else ()
    turns = [word, words.reversed(word)] if word else []
    if word and words.size(word[0])[0] is not None:
        return "trace", list(dict.fromkeys(w[k:] + w[:k] for w in turns for k in range(len(w))))
    return "dot", list(dict.fromkeys(turns))


def _paired(frame: Frame, atom: Atom, line: Line, parts: Iterable[Word]) -> Iterator[Line]:
    """An equation of vectors or matrices, multiplied so that one of some words becomes an atom."""
    words, (head, turns) = frame.scope.words, _turns(frame, atom)

    def within(template: Expr, part: Word) -> Line:
        zero = call("*", 0, words.word_tree(part))
        sides = [zero if x == NIL else x for x in (line.fact.left, line.fact.right)]
        return applied(frame, template, frame.derived("evident", Relation("==", *sides), [line]))

    for part, word in itertools.product(filter(None, parts), turns):
        for start in range(head == "dot", len(word)):
            if word[start : start + len(part)] == part:
                hole = (*word[:start], (part[-1][0], False), *word[start + len(part) :])
                yield within(words.scalar_tree(head, hole, {start: HOLE}), part)
        # dot(v, M*u) is also the trace of outer(u, v)*M, which a part with an outer product meets.
        for start in (
            range(1, len(word)) if head == "dot" and None not in words.of(part).size else ()
        ):
            turn = word[start:] + word[:start]
            if turn[: len(part)] == part and start + len(part) > len(word):
                rest = [words.word_tree(turn[len(part) :])] if turn[len(part) :] else []
                yield within(call("trace", times(HOLE, *rest)), part)


def paired_equations(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """Relations of vectors and matrices, multiplied out to meet an inner product or a trace."""
    scope, (head, turns) = frame.scope, _turns(frame, atom)
    if not turns:
        return
    tree = scope.unknowns[atom.name].tree
    lines = [new for line in general_lines(frame) for new in instances(frame, line, [tree])]
    for line in (*frame.lines, *lines, *matrix_facts(frame)):
        if isinstance(line.fact, Relation) and frame.scalar_gap(line) is None:
            gap = scope.gap(line.fact)
            assert isinstance(gap, Tensor)
            if line.fact.op == "==":
                yield from _paired(frame, atom, line, gap.parts)
            elif head == "dot" and line.fact.op != "!=":
                yield from _forms(frame, line, gap, turns[0])
                yield from frame.remembered(("forms", line), partial(_goal_forms, frame, line, gap))


def reduced_inverses(search: Search, frame: Frame, gap: Term) -> Iterator[tuple[Line, Atom]]:
    """Where a word has the longest part of M next to inv(M), writes that with the other parts."""
    equations = [line for line in matrix_facts(frame) if line.fact.op == "=="]
    for atom in gap.numerator.atoms if equations else ():
        for line in equations:
            parts = frame.scope.gap(line.fact).parts  # type: ignore[union-attr]
            longest = sorted(parts, key=len)[::-1]
            is_longest = len(longest) > 1 and len(longest[0]) > len(longest[1])
            if is_longest and (found := next(_paired(frame, atom, line, longest[:1]), None)):
                yield found, atom
                break


def applied(frame: Frame, template: Expr, equation: Line) -> Line:
    """An equation with each side put in the place of HOLE in a larger term."""
    fact = equation.fact
    before, after = (substitute(template, {HOLE.name: side}) for side in (fact.left, fact.right))
    return frame.equation(before, after, [equation])


def _forms(frame: Frame, order: Line, gap: Tensor, word: Word) -> Iterator[Line]:
    """An order's quadratic form, at each vector that makes an inner product of one of its words."""
    for part in gap.parts:
        side = (len(word) - len(part)) // 2
        if side > 0 and word[side : len(word) - side] == part:
            vector = frame.scope.words.word_tree(word[len(word) - side :])
            yield from filter(None, [frame.law("form", vector, premises=[order])])


def _goal_forms(frame: Frame, order: Line, gap: Tensor) -> list[Line]:
    """At the vectors that the goal suggests. In its other words, inverses may have cancelled."""
    gaps = (frame.scalar_gap(Line(goal)) for goal in frame.goals[:1] if order in frame.lines)
    spelt = (_turns(frame, atom) for whole in gaps if whole for atom in whole.atoms)
    words = (turns[0] for head, turns in spelt if turns and head == "dot")
    return [line for word in words for line in _forms(frame, order, gap, word)]
