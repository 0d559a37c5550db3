"""Candidate solutions of equations between terms. Some may be spurious, and some missing."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import fmpq

from lemmacheck.proofs_checks.algebra.shapes import collect
from lemmacheck.proofs_checks.kernel import (
    ONE,
    PI,
    ZERO,
    Atom,
    Context,
    Normaliser,
    Rejected,
    Term,
    from_term,
    from_tree,
    of,
    product,
    to_tree,
)
from lemmacheck.theory.language.tree import Domain, Expr


def solutions(expr: Expr, x: str, domains: Mapping[str, Domain]) -> list[Expr]:
    """The same as `roots`, for an expression as it was written."""
    integers = (name for name, domain in domains.items() if domain.integer)
    normaliser = Normaliser(Context(domains, integers))
    with suppress(Rejected, RecursionError):
        term = normaliser.read(from_tree(expr))
        return [to_tree(from_term(root)) for root in roots(normaliser.context, term, x)]
    return []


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
    for atom in varying:
        if atom.head == "abs" and (line := poly.linear_in(atom)):
            for side in (1, -1):
                yield from roots(context, line[0] * atom.args[0] * side + line[1], x, depth)
            return
    groups = collect(poly, lambda atom: x in atom.free)
    if all(
        monomial == ONE or (monomial.atom and monomial.atom.head == "log") for monomial in groups
    ):
        scale = groups[of(varying[0])]
        yield from roots(context, _apply(context, "exp", poly / scale) - 1, x, depth)
    elif len(groups) == 2:
        first, second = (monomial * coefficient for monomial, coefficient in groups.items())
        if (
            {atom.head for atom in varying} == {"sin", "cos"}
            and (slope := (first / second * _apply(context, "tan", varying[0].args[0])))
            and x not in slope.free
        ):
            angle = _apply(context, "atan", -slope)
            for turns in (0, 1, -1):
                yield from roots(context, varying[0].args[0] - angle - PI * turns, x, depth)
        elif any(atom.head == "exp" for atom in varying):
            for ratio in (-first / second, -second / first):
                yield from _lambert_roots(context, ratio, x, depth)
            yield from roots(context, _apply(context, "log", -first / second), x, depth)
        else:
            yield from roots(context, first * first - second * second, x, depth)


def _lambert_roots(context: Context, ratio: Term, x: str, depth: int) -> Iterator[Term]:
    """Where a multiple of u*exp(u) is 1."""
    powers = [f**k for f, k in ratio.factors()[1] if f.atoms[0].head == "exp" and x in f.free]
    with suppress(Rejected):
        u = _apply(context, "log", product(powers))
        if x not in (value := u * product(powers) / ratio).free:
            yield from roots(context, u - _apply(context, "lambertw", value), x, depth)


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
        case "root" | "floor":
            targets = [value]
        case "abs":
            targets = [value, -value]
        case "pow" if x not in atom.args[1].free:
            targets = [ZERO if value == ZERO else _apply(context, "^", value, ONE / atom.args[1])]
        case "atan":
            targets = [_apply(context, "tan", value)]
        case "erf" if value == ZERO:
            targets = [ZERO]
        case "sin" | "cos":
            angles = (PI * fmpq(k, 12) for k in range(-12, 25) if k % 2 == 0 or k % 3 == 0)
            targets = [angle for angle in angles if _apply(context, atom.head, angle) == value]
    for target in targets:
        yield from roots(context, atom.args[0] - target, x, depth)
