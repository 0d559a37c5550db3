"""Candidate antiderivatives and antidifferences. The checker differentiates or differences them."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import fmpq

from lemmacheck.proofs_checks.algebra.linear import combination
from lemmacheck.proofs_checks.algebra.shapes import collect, part_with
from lemmacheck.proofs_checks.kernel import (
    ONE,
    ZERO,
    Atom,
    Context,
    Normaliser,
    Term,
    derivative,
    of,
    product,
    variable,
)
from lemmacheck.proofs_checks.provers.moves import candidate

MAX_BASIS = 120
MAX_SHIFT, MAX_LINEAR_SHIFT = 6, 30
POLYNOMIAL_IN = ("log", "sin", "cos", "erf", "atan")  # an antiderivative may raise their degree


def _degree(poly: Term, x: str) -> int:
    return int(max(poly.coefficients(Atom("var", name=x)), default=0))


def _total(coefficients: Sequence[Term], basis: Sequence[Term]) -> Term:
    return sum((c * b for c, b in zip(coefficients, basis, strict=True)), ZERO)


def antiderivative(context: Context, body: Term, t: str) -> Term | None:
    """By undetermined coefficients on the functions that can occur (Risch and Norman)."""
    if body == ZERO:
        return ZERO
    basis = list(dict.fromkeys(itertools.islice(_ansatz(context, body, t), MAX_BASIS)))
    slopes = [derivative(Normaliser(context), term, t) for term in basis]
    found = combination(body, slopes, t)
    return _total(found, basis) if found else None


def _ansatz(context: Context, body: Term, t: str) -> Iterator[Term]:
    normaliser, x = Normaliser(context), variable(t)
    poles = [(f, -k) for f, k in body.factors()[1] if k < 0 and t in f.free]
    under_logs = [a.args[0] for a in body.atoms if a.head == "log" and t in a.free]
    for pole in [*dict(poles), *under_logs]:
        with candidate():
            yield from _from_pole(normaliser, pole, t)
    raised = [atom for atom in body.atoms if atom.head in POLYNOMIAL_IN and t in atom.free]
    raised += [
        Atom("sin" if a.head == "cos" else "cos", *a.args)
        for a in raised
        if a.head in ("sin", "cos")
    ]
    degree = max(
        sum(m.num.degrees()) if m.gens else 0 for m in [ONE, *collect(body, raised.__contains__)]
    )
    choices = [ONE, *map(of, dict.fromkeys(raised))]
    towers = dict.fromkeys(
        map(product, itertools.combinations_with_replacement(choices, int(degree) + 1))
    )
    bottom = product(pole**power for pole, power in poles)
    weights = [*collect(body, lambda a: t in a.free and a not in raised and a.head != "var"), ONE]
    weights += [normaliser.apply("exp", -(a.args[0] ** 2)) for a in raised if a.head == "erf"]
    order = next((q for atom, q in body.gens if atom == x.atoms[0]), 1)
    top = max(_degree(body.numerator, t), _degree(bottom, t)) + 1
    top += sum(
        _degree(a.args[0].numerator, t)
        for a in body.atoms
        if t in a.free and a.head in ("root", "exp")
    )
    for weight in dict.fromkeys(weights):
        with candidate():
            yield from _gaussian(normaliser, weight / bottom, t)
        for tower, power in itertools.product(towers, range(top * order + 1)):
            yield weight * tower * of(x.atoms[0], fmpq(power, order)) / bottom


def _quadratic(term: Term, t: str) -> tuple[Term, Term, Term] | None:
    """(a, m, c) if the term is a*(t - m)^2 + c."""
    parts = {k: c / term.denominator for k, c in term.coefficients(Atom("var", name=t)).items()}
    if not {2} <= set(parts) <= {0, 1, 2} or any(t in c.free for c in parts.values()):
        return None
    c, b, a = (parts.get(Fraction(k), ZERO) for k in range(3))
    return a, -b / a / 2, c - b * b / a / 4


def _from_pole(normaliser: Normaliser, pole: Term, t: str) -> Iterator[Term]:
    yield normaliser.apply("log", -pole if normaliser.context.shows(pole, "<") else pole)
    if square := _quadratic(pole, t):
        a, middle, c = square
        if normaliser.context.shows(a * c, ">"):
            yield normaliser.apply("atan", (variable(t) - middle) * normaliser.apply("sqrt", a / c))


def _gaussian(normaliser: Normaliser, weight: Term, t: str) -> Iterator[Term]:
    exponentials = [
        f**k for f, k in weight.factors()[1] if f.atoms[0].head == "exp" and len(f.num) == 1
    ]
    if square := _quadratic(normaliser.apply("log", product(exponentials)), t):
        a, middle, _ = square
        yield normaliser.apply("erf", (variable(t) - middle) * normaliser.apply("sqrt", -a))


def antidifference(
    context: Context, body: Term, k: str, others: Sequence[Term] = ()
) -> tuple[Term, list[Term]] | None:
    """G, and multiples c free of k, with G(k+1) - G(k) = body - sum of c*other.

    This is Gosper's algorithm, and with `others` Zeilberger's.
    """

    def hard(atom: Atom) -> bool:
        return k in atom.free and atom.head != "var"

    groups = collect(body, hard)
    if len(groups) > 1:
        parts = [antidifference(context, m * c / body.denominator, k) for m, c in groups.items()]
        return (
            None
            if None in parts
            else (sum((part[0] for part in parts if part), ZERO), [ZERO] * len(others))
        )
    if not others and (primitive := _log_gamma(context, body, k)):
        return primitive, []
    kernel = next(iter(groups), ONE) / part_with(body.denominator, k)
    for other in others:
        kernel /= part_with((other / kernel).denominator, k)
    normaliser = Normaliser(context)
    ratio = normaliser.at(k, variable(k) + 1, kernel) / normaliser.read(kernel)
    wanted, *spare = (term / kernel for term in (body, *others))
    if any(hard(atom) for term in (ratio, wanted, *spare) for atom in term.atoms):
        return None
    a, b, c = _gosper_form(ratio, k)
    before = _shifted(b, k, -1)
    degree = max(_degree(term * c, k) for term in (wanted, *spare)) + 2
    powers = [variable(k) ** j for j in range(degree + 1)]
    basis = [a * _shifted(power, k, 1) - before * power for power in powers]
    found = combination(wanted * c, [*basis, *(term * c for term in spare)], k)
    if found is None:
        return None
    primitive = before * _total(found[: len(powers)], powers) * kernel / c
    return _widened(primitive, k), found[len(powers) :]


def _log_gamma(context: Context, body: Term, k: str) -> Term | None:
    """The antidifference of c*log(a*k + b)."""
    log = part_with(body, k).atom
    line = log.args[0].linear_in(Atom("var", name=k)) if log and log.head == "log" else None
    if not log or not line or k in line[0].free | line[1].free:
        return None
    normaliser, (a, b) = Normaliser(context), line
    side = -1 if context.shows(a, "<") else 1
    gamma = normaliser.apply("gamma", (variable(k) + b / a) * side + int(side < 0))
    return (
        (normaliser.apply("log", gamma) * side + variable(k) * normaliser.apply("log", a * side))
        * body
        / of(log)
    )


def _shifted(poly: Term, k: str, by: int) -> Term:
    parts = poly.coefficients(Atom("var", name=k)).items()
    return (
        sum((c * (variable(k) + by) ** int(power) for power, c in parts), ZERO) / poly.denominator
    )


def _shifts(ratio: Term, k: str) -> list[int]:
    """By how much a factor above may be a shift of one below: a little, or as lines show."""
    index, factors = Atom("var", name=k), ratio.factors()[1]
    lines = [(line, power) for f, power in factors if (line := f.linear_in(index))]
    gaps = {
        (b / a - d / c).value for (a, b), up in lines for (c, d), down in lines if up > 0 > down
    }
    far = {int(gap) for gap in gaps if gap and gap.q == 1 and 0 < gap <= MAX_LINEAR_SHIFT}
    return sorted(far.union(range(1, MAX_SHIFT + 1)))


def _gosper_form(ratio: Term, k: str) -> tuple[Term, Term, Term]:
    """a, b, c with ratio = a(k)/b(k) * c(k+1)/c(k), and no factor of a a shift of one of b."""
    c = ONE
    for shift in _shifts(ratio, k):
        for factor, power in ratio.factors()[1]:
            for _ in range(power if k in factor.free else 0):
                lower = _shifted(factor, k, -shift)
                if _degree((ratio * lower).denominator, k) < _degree(ratio.denominator, k):
                    ratio = ratio * lower / factor
                    c *= product(_shifted(factor, k, -j) for j in range(1, shift + 1))
    return ratio.numerator, ratio.denominator, c


def _widened(primitive: Term, k: str) -> Term:
    """Writes 1/gamma(z) as z/gamma(z + 1), which is also defined one step past the range."""
    for factor, power in primitive.factors()[1]:
        atom = factor.atom
        if atom and atom.head == "gamma" and power < 0 and k in atom.free:
            primitive *= (of(Atom("gamma", atom.args[0] + 1)) / atom.args[0] / factor) ** power
    return primitive
