"""The simplex method in exact arithmetic, for programs too small to be worth loading a solver."""

from collections.abc import Callable, Sequence

from flint import fmpq, fmpq_mat, fmpq_mpoly

MAX_SIZE = 150  # facts and variables together, in a program that is solved with no time limit


def feasible(
    columns: Sequence[dict[int, fmpq]], rows: int, go_on: Callable[[], bool]
) -> dict[int, fmpq] | None:
    """Weights w >= 0 with sum of w[j]*columns[j] = (1, 0, ..., 0), or None.

    The equations with a right side of 0 are first solved by elimination, which gives a basis in
    which every weight is 0. The first row can then be made positive exactly when it is unbounded.
    Bland's rule, the lowest index at each choice, keeps the pivots from cycling.

    >>> feasible([{0: fmpq(1), 1: fmpq(2)}, {1: fmpq(-4)}], 2, lambda: True)
    {0: 1, 1: 1/2}
    """
    count = len(columns)
    table = fmpq_mat(rows, count + 1)
    table[0, 0] = 1  # the objective gets a column of its own, so that elimination keeps its row
    for j, entries in enumerate(columns, 1):
        for i, value in entries.items():
            table[i, j] = value
    table, rank = table.rref()
    basis = [0]
    for i in range(1, rank):
        basis.append(next(j for j in range(basis[-1] + 1, count + 1) if table[i, j]))
    while go_on():
        entering = next((j for j in range(1, count + 1) if table[0, j] > 0), None)
        if entering is None:
            return None
        column = [table[i, entering] for i in range(rows)]
        blocking = [i for i in range(1, rank) if column[i] > 0]
        if not blocking:
            weights = {basis[i] - 1: -column[i] / column[0] for i in range(1, rank) if column[i]}
            return dict(sorted((weights | {entering - 1: 1 / column[0]}).items()))
        leaving = min(blocking, key=basis.__getitem__)
        row = fmpq_mat(1, count + 1, [table[leaving, j] for j in range(count + 1)])
        pivot, column[leaving] = column[leaving], column[leaving] - 1
        table -= (fmpq_mat(rows, 1, column) / pivot) * row
        basis[leaving] = entering
    return None


def interior_point(forms: Sequence[fmpq_mpoly], count: int) -> tuple[fmpq, ...] | None:
    """A point at which all these linear polynomials are positive, if there is one.

    It is (u - v)/t, for weights u, v >= 0 and t >= 1 that make each t*form at least 1.
    """
    if len(forms) + count > MAX_SIZE:
        return None
    rows, origin = list(enumerate(forms, 1)), [0] * count
    slopes = [
        {i: p.derivative(x).leading_coefficient() for i, p in rows if p.degrees()[x] > 0}
        for x in range(count)
    ]
    offsets = {i: p(*origin) for i, p in rows}
    columns = [offsets, *slopes, *({i: -c for i, c in column.items()} for column in slopes)]
    columns += [{i: fmpq(-1)} for i, _ in rows]
    columns.append({0: fmpq(1)} | {i: c - 1 for i, c in offsets.items()})
    if (found := feasible(columns, len(rows) + 1, lambda: True)) is None:
        return None
    weights = [found.get(j, fmpq()) for j in range(2 * count + 1)]
    return tuple((weights[x] - weights[x + count]) / (weights[0] + 1) for x in range(1, count + 1))
