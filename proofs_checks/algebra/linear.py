"""Linear systems whose coefficients are terms."""

from collections.abc import Sequence

from lemmacheck.proofs_checks.algebra.shapes import collect
from lemmacheck.proofs_checks.kernel import ONE, ZERO, Term


def combination(target: Term, basis: Sequence[Term], x: str) -> list[Term] | None:
    """Coefficients free of x with which the basis adds up to the target, by Gauss's method."""
    scale = ONE
    for term in (target, *basis):
        scale *= (term * scale).denominator
    columns = [collect(term * scale, lambda atom: x in atom.free) for term in (*basis, target)]
    monomials = dict.fromkeys(monomial for column in columns for monomial in column)
    rows = [
        {j: c[monomial] for j, c in enumerate(columns) if monomial in c} for monomial in monomials
    ]
    pivots: dict[int, dict[int, Term]] = {}
    for row in sorted(rows, key=len):
        while row and (lead := min(row)) in pivots:
            row = _subtract(row, pivots[lead], row[lead])
        if row and lead == len(basis):
            return None
        if row:
            pivots[lead] = {j: entry / row[lead] for j, entry in row.items()}
    solution = [ZERO] * len(basis)
    for lead in sorted(pivots, reverse=True):
        known = (entry * solution[j] for j, entry in pivots[lead].items() if lead < j < len(basis))
        solution[lead] = pivots[lead].get(len(basis), ZERO) - sum(known, ZERO)
    return solution


def _subtract(row: dict[int, Term], pivot: dict[int, Term], times: Term) -> dict[int, Term]:
    changed = row | {j: row.get(j, ZERO) - entry * times for j, entry in pivot.items()}
    return {j: entry for j, entry in changed.items() if entry != ZERO}
