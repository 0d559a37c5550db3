"""Candidate solutions of equations between terms. Some may be spurious, and some missing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from lemmacheck.proofs_checks.kernel import (
    ONE,
    PI,
    ZERO,
    Atom,
    Context,
    Normaliser,
    Rejected,
    Term,
    of,
)
from lemmacheck.proofs_checks.provers.methods.shapes import collect


def roots(context: Context, term: Term, x: str, depth: int = 4) -> list[Term]:
    """Values of x, in the other variables, at which the term vanishes."""
    found: list[Term] = []
    for factor, power in term.factors()[1] if depth else ():
        if power > 0 and x in factor.free:
            with suppress(Rejected):
                found.extend(_factor_roots(context, factor, x, depth - 1))
    return list(dict.fromkeys(found))


def _factor_roots(context: Context, poly: Term, x: str, depth: int) -> Iterator[Term]:
    varying = [atom for atom in poly.atoms if x in atom.free]
    if len(varying) == 1:
        for value in _atom_values(context, poly, varying[0]):
            with suppress(Rejected):
                yield from _invert(context, varying[0], value, x, depth)
        return
    groups = collect(poly, lambda atom: x in atom.free)
    if all(
        monomial == ONE or (monomial.atom and monomial.atom.head == "log") for monomial in groups
    ):
        scale = groups[of(varying[0])]
        yield from roots(context, _apply(context, "exp", poly / scale) - 1, x, depth)
    elif len(groups) == 2:
        first, second = (monomial * coefficient for monomial, coefficient in groups.items())
        if any(atom.head == "exp" for atom in varying):
            yield from roots(context, _apply(context, "log", -first / second), x, depth)
        else:
            yield from roots(context, first * first - second * second, x, depth)


def _apply(context: Context, head: str, *args: Term) -> Term:
    normaliser = Normaliser(context)
    value = normaliser.apply(head, *args)
    if normaliser.context.absurd:
        raise Rejected("no real value")
    return value


def _atom_values(context: Context, poly: Term, atom: Atom) -> Iterator[Term]:
    parts = poly.coefficients(atom)
    top = max(parts)
    inverse = ONE * fmpq(top.denominator, top.numerator)
    if set(parts) <= {0, top}:
        powers = [-parts.get(top * 0, ZERO) / parts[top]]
    elif set(parts) == {0, top / 2, top}:
        c, b, a = (parts[power] for power in sorted(parts))
        spread = _apply(context, "sqrt", b * b - a * c * 4)
        powers, inverse = [(spread * side - b) / (a * 2) for side in (1, -1)], inverse * 2
    else:
        return
    for power in powers:
        with suppress(Rejected):
            value = _apply(context, "^", power, inverse)
            yield from [value, -value] if inverse.value.q % 2 == 0 else [value]


def _invert(context: Context, atom: Atom, value: Term, x: str, depth: int) -> Iterator[Term]:
    if atom.head == "var":
        yield value
        return
    targets = []
    match atom.head:
        case "exp" | "log":
            targets = [_apply(context, "log" if atom.head == "exp" else "exp", value)]
        case "root" | "abs":
            targets = [value] if atom.head == "root" else [value, -value]
        case "erf" | "atan" if value == ZERO:
            targets = [ZERO]
        case "sin" | "cos":
            angles = (PI * fmpq(k, 12) for k in range(-12, 25) if k % 2 == 0 or k % 3 == 0)
            targets = [angle for angle in angles if _apply(context, atom.head, angle) == value]
    for target in targets:
        yield from roots(context, atom.args[0] - target, x, depth)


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
