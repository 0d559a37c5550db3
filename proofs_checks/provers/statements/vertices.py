"""Finds several multipliers at once, where a gap and some facts are linear in inner products.

A semidefinite program at a sample of the parameters says which facts to use. Their multipliers are
then fixed exactly, by asking that enough coefficients of the rest vanish.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from lemmacheck.proofs_checks.kernel import ONE, ZERO, Tensor, Term, split
from lemmacheck.proofs_checks.provers.statements.cases import in_cases
from lemmacheck.proofs_checks.provers.statements.elimination import (
    Remainder,
    by_scalars,
    combined,
    facts_about,
    is_parameter,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import facts_around
from lemmacheck.proofs_checks.provers.statements.screening import Values
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.proofs_checks.provers.statements.vectors import by_squares, halves
from lemmacheck.theory.language.tree import Relation
from lemmacheck.theory.language.writing import NIL

MAX_FACTS, MAX_VECTORS, MAX_SUPPORT, MAX_CHOICES = 60, 8, 6, 6000
SAMPLES, SLACK = 40, 1e-7
Matrix = list[list[Term]]


def _linear_parts(frame: Frame, gap: Term) -> dict[Term, Term] | None:
    """A gap's coefficients, in the parameters, if it is linear in all else."""
    main = frozenset(k for a in gap.atoms if not is_parameter(frame, a) for k in a.free)
    parts = split(frame.scope, gap, main)
    plain = all(core == ONE or (core.atom and core.atom.head == "var") for core in parts)
    return parts if plain else None


class _Problem:
    """Row 0 is the gap, and each other row a fact. A column is a coefficient."""

    def __init__(self, search: Search, frame: Frame, rows: list[dict[Term, Term]]) -> None:
        self.frame, self.rows = frame, rows
        cores = list(dict.fromkeys(core for row in rows for core in row))
        self.pairs = {c: pair for c in cores if c.atom and (pair := halves(frame, c.atom))}
        self.vectors = list(dict.fromkeys(word for pair in self.pairs.values() for word in pair))
        self.others = [core for core in cores if core not in self.pairs]
        self.free = [not frame.scope.signs.shows(core, ">=") for core in self.others]
        every = [c for row in rows for c in row.values()]
        facts = (
            fact[:2] for c in {c.free: c for c in every}.values() for fact in facts_around(frame, c)
        )
        self.points = np.flatnonzero(search.screen.meeting(facts))[:SAMPLES]
        self.screen = search.screen

    def gram(self, row: dict[Term, Term]) -> Matrix:
        entries = [[ZERO] * len(self.vectors) for _ in self.vectors]
        for core, (u, v) in self.pairs.items():
            i, j, c = self.vectors.index(u), self.vectors.index(v), row.get(core, ZERO)
            entries[i][j] = entries[j][i] = c if i == j else c / 2
        return entries

    def sampled(self, terms: Sequence[Sequence[Term]]) -> Values:
        """A table of terms, with the samples first."""
        zeros = np.zeros(len(self.points))
        table = [
            [zeros if t == ZERO else self.screen.values(t)[self.points] for t in row]
            for row in terms
        ]
        return np.moveaxis(np.array(table).reshape(len(terms), -1, len(self.points)), 2, 0)

    def supports(self, equations: list[bool]) -> Iterator[tuple[int, ...]]:
        """The facts that a solution uses at a few samples. Nothing if one has no solution."""
        grams = np.stack([self.sampled(self.gram(row)) for row in self.rows], axis=1)
        rest = self.sampled([[row.get(core, ZERO) for core in self.others] for row in self.rows])
        found: list[tuple[int, ...]] = []
        for sample in range(min(4, len(self.points))):
            used = _support(grams[sample], rest[sample], self.free, equations)
            if used is None:
                return
            found.append(used)
        found += [tuple(sorted({*a, *b})) for a, b in itertools.combinations(found, 2)]
        yield from sorted({used for used in found if 0 < len(used) <= MAX_SUPPORT}, key=len)


def _support(
    grams: Values, rest: Values, free: list[bool], equations: list[bool]
) -> tuple[int, ...] | None:
    import clarabel
    from scipy import sparse

    size, count = grams.shape[1], len(grams) - 1
    upper = [(i, j) for j in range(size) for i in range(j + 1)]
    table = np.column_stack(
        [
            rest[:, free],
            rest[:, [not x for x in free]],
            *(grams[:, i, j] * (1 if i == j else 2**0.5) for i, j in upper),
        ]
    )
    table /= np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-300)
    if not np.isfinite(table).all():
        return None
    table[0, len(free) :] += [SLACK * (i == j) for i, j in upper]
    signs = -np.eye(count)[[not x for x in equations]]
    cones = [clarabel.ZeroConeT(sum(free)), clarabel.NonnegativeConeT(len(free) - sum(free))]
    cones += [clarabel.PSDTriangleConeT(size), clarabel.NonnegativeConeT(len(signs))]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    costs = np.where(equations, 0.0, 1 + np.arange(count) / 1000)
    left, right = np.vstack([table[1:].T, signs]), np.concatenate([table[0], np.zeros(len(signs))])
    square = sparse.diags(np.where(equations, 1e-3, 0.0), format="csc")
    answer = clarabel.DefaultSolver(
        square, costs, sparse.csc_matrix(left), right, cones, settings
    ).solve()
    if "Solved" not in str(answer.status):
        return None
    weights = np.abs(answer.x)
    return tuple(int(k) + 1 for k in np.flatnonzero(weights > 1e-3 * weights.max()))


def _inverse(frame: Frame, rows: Matrix) -> Matrix | None:
    size = len(rows)
    table = [[*row, *(ONE if i == j else ZERO for j in range(size))] for i, row in enumerate(rows)]
    for k in range(size):
        pivot = min(
            (i for i in range(k, size) if table[i][k] != ZERO),
            key=lambda i: len(table[i][k].num),
            default=None,
        )
        if pivot is None:
            return None
        table[k], table[pivot] = table[pivot], table[k]
        table[k] = [x / table[k][k] if x != ZERO else x for x in table[k]]
        for i in (i for i in range(size) if i != k and table[i][k] != ZERO):
            table[i] = [
                a - b * table[i][k] if b != ZERO else a
                for a, b in zip(table[i], table[k], strict=True)
            ]
    return [row[size:] for row in table]


def _bases(problem: _Problem, lines: Sequence[Line]) -> Iterator[Matrix]:
    """The plain basis, and those that begin with the vectors that the facts or the goal write."""
    frame, vectors = problem.frame, problem.vectors
    plain = [[ONE if u == v else ZERO for u in vectors] for v in vectors]
    yield plain
    own = terms_at_hand(Frame(frame.at, tuple(lines)), "dot", "norm")
    for nodes in (own, own[::-1], terms_at_hand(frame, "norm", "dot")):
        written = (frame.scope.value(arg) for node in nodes for arg in node.args)
        tensors = (x for x in written if isinstance(x, Tensor) and x.parts.keys() <= set(vectors))
        chosen: Matrix = []
        for row in [*([x.parts.get(word, ZERO) for word in vectors] for x in tensors), *plain]:
            if np.linalg.matrix_rank(problem.sampled([*chosen, row])[0]) > len(chosen):
                chosen.append(row)
        if chosen != plain and (inverse := _inverse(frame, chosen)):
            yield inverse


def _vertices(
    problem: _Problem, support: tuple[int, ...], basis: Matrix, equations: list[bool]
) -> Iterator[list[Term]]:
    """Exact multipliers with which the rest is semidefinite at every sample."""
    rows, size = [problem.rows[k] for k in (0, *support)], len(basis)
    upper = [(i, j) for i in range(size) for j in range(i, size)]
    change, grams = problem.sampled(basis), [problem.gram(row) for row in rows]
    sampled = np.stack([change.swapaxes(1, 2) @ problem.sampled(g) @ change for g in grams], axis=1)
    rest = problem.sampled([[row.get(core, ZERO) for core in problem.others] for row in rows])
    table = np.concatenate(
        [rest, np.stack([sampled[:, :, i, j] for i, j in upper], axis=2)], axis=2
    )
    columns: list[int] = []  # no two of which are parallel
    for k in range(table.shape[2]):
        own = table[0, :, k]
        apart = (np.linalg.matrix_rank(np.stack([own, table[0, :, c]])) > 1 for c in columns)
        columns += [k] if np.abs(own[1:]).max() > 1e-12 and all(apart) else []
    choices = np.array(
        list(itertools.islice(itertools.combinations(columns, len(support)), MAX_CHOICES))
    )
    signed, free = [not equations[k - 1] for k in support], np.array(problem.free, dtype=bool)
    for sample in range(len(table)):
        if not len(choices):
            return
        systems = np.moveaxis(table[sample][:, choices], 0, 2)
        regular = np.linalg.cond(systems[:, :, 1:]) < 1e12
        choices, systems = choices[regular], systems[regular]
        weights = np.linalg.solve(systems[:, :, 1:], systems[:, :, :1])[:, :, 0]
        whole = np.concatenate([np.ones((len(weights), 1)), -weights], axis=1)
        slack = SLACK * (np.abs(whole) @ np.abs(table[sample]).max(axis=1))[:, None]
        left = whole @ rest[sample]
        good = (weights[:, signed] >= -SLACK).all(axis=1) & (left >= -slack).all(axis=1)
        good &= (left[:, free] <= slack).all(axis=1)
        good &= (np.linalg.eigvalsh(np.tensordot(whole, sampled[sample], 1)) >= -slack).all(axis=1)
        choices = choices[good]

    def entry(number: int, column: int) -> Term:
        if column < len(problem.others):
            return rows[number].get(problem.others[column], ZERO)
        (i, j), places = upper[column - len(problem.others)], range(size)
        parts = ((basis[a][i], grams[number][a][b], basis[b][j]) for a in places for b in places)
        return sum((x * y * z for x, y, z in parts if ZERO not in (x, y, z)), ZERO)

    for choice in choices[:3]:
        system = [[entry(k, column) for k in range(len(rows))] for column in choice]
        if inverse := _inverse(problem.frame, [row[1:] for row in system]):
            yield [
                sum((c * row[0] for c, row in zip(own, system, strict=True)), ZERO)
                for own in inverse
            ]


def by_vertex(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    first = _linear_parts(frame, gap) if relation == ">=" and search.effort else None
    if not first or not any(core.atom and halves(frame, core.atom) for core in first):
        return None
    tried = frame.memo.setdefault("vertex", set())
    if gap in tried or len(tried) >= search.effort:
        return None
    tried.add(gap)
    lines, rows = list[Line](), [first]
    seen: set[Line] = set()
    for row in rows:
        for line in (x for core in row if core.atom for x in facts_about(search, frame, core.atom)):
            if line not in seen and len(lines) < MAX_FACTS:
                seen.add(line)
                known = frame.scalar_gap(line) or ZERO
                if own := frame.remembered(("linear", known), partial(_linear_parts, frame, known)):
                    lines.append(line)
                    rows.append(own)
        if len(lines) == MAX_FACTS:
            break
    problem, equations = _Problem(search, frame, rows), [x.fact.op == "==" for x in lines]
    if len(lines) < 2 or len(problem.vectors) > MAX_VECTORS or not len(problem.points):
        return None
    for support in problem.supports(equations):
        used = [lines[k - 1] for k in support]
        for basis in _bases(problem, used):
            search.tick()
            for multipliers in _vertices(problem, support, basis, equations):
                if found := _finished(
                    search, frame, gap, list(zip(used, multipliers, strict=True))
                ):
                    return found
    return None


def _finished(
    search: Search, frame: Frame, gap: Term, moves: list[tuple[Line, Term]]
) -> Line | None:
    """Where a multiplier divides by what may be 0, that is a case of its own."""
    goal = Relation(">=", frame.scope.tree(gap), NIL)
    for _, multiplier in moves:
        for factor, _ in multiplier.denominator.factors()[1]:
            if not frame.scope.signs.shows(factor, "!="):
                case = Relation("==", frame.scope.tree(factor), NIL)
                return None if case in frame.supposed else in_cases(search, frame, goal, case)
    left = Remainder(gap)
    for line, multiplier in moves:
        left = left.after(frame, line, multiplier) if multiplier != ZERO else left
    last = by_squares(search, frame, left.gap, ">=") or by_scalars(search, frame, left.gap, ">=")
    return last and combined(search, frame, goal, [*left.moves, (last, ONE)])
