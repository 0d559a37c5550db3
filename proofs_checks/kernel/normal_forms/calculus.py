"""Continuity, derivatives and limits of terms."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.functions.table import FUNCTIONS
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Normaliser
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    INFINITY,
    ONE,
    ZERO,
    Atom,
    Term,
    make,
    of,
    variable,
)
from lemmacheck.theory.exact import to_fmpq, to_fraction

FAR = 10**9  # a limit depends only on what happens beyond this
NO_LIMIT = "no limit is known"


def is_continuous(term: Term, x: str) -> bool:
    """Whether a term is continuous in x on the set where it is defined."""
    return not any(_may_jump(atom, x) for atom in term.inner_atoms if x in atom.free)


def _may_jump(atom: Atom, x: str) -> bool:
    if atom.head in FUNCTIONS:
        safe = FUNCTIONS[atom.head].continuous_in
        return any(x in arg.free for place, arg in enumerate(atom.args) if place != safe)
    if atom.head != "integral":
        return atom.head != "var"
    body, low, high = atom.args
    if x != atom.name and x in body.free:
        return True
    # Two limits can close in on a pole: the integral of 1/t from x to 2x is log 2, but 0 at 0.
    return x in low.free & high.free and not _is_regular(body, atom.name)


def _is_regular(term: Term, x: str) -> bool:
    """Whether a term is defined, and continuous in x, at all real values of its variables."""
    normaliser = Normaliser(Context(term.free))
    with suppress(Rejected):
        normaliser.read(term)
        return not normaliser.goals and is_continuous(term, x)
    return False


def derivative(normaliser: Normaliser, term: Term, x: str) -> Term:
    """The derivative of a term that is defined on an open set. Asks for what makes it exist."""
    total = ZERO
    for place, (atom, order) in enumerate(term.gens):
        if x in atom.free:
            inner = _atom_derivative(normaliser, atom, x)
            if order > 1:
                whole = atom.args[0] if atom.head == "root" else of(atom)
                inner = normaliser.divide(inner * of(atom, fmpq(1, order)), whole * order)
            top = term.num.derivative(place) * term.den - term.num * term.den.derivative(place)
            total += make(term.gens, top, term.den**2) * inner
    return total


def _atom_derivative(normaliser: Normaliser, atom: Atom, x: str) -> Term:
    if atom.head == "var":
        return ONE
    require(is_continuous(of(atom) if atom.head != "root" else atom.args[0], x), "it may jump")
    if atom.head == "integral":
        return _at_limit(normaliser, atom, atom.args[2], x) - _at_limit(
            normaliser, atom, atom.args[1], x
        )
    function = FUNCTIONS[atom.head]
    if function.slope is None or function.continuous_in is None:
        raise Rejected(f"no derivative of {atom.head}")
    outer = function.slope(normaliser, of(atom), *atom.args)
    return outer * derivative(normaliser, atom.args[function.continuous_in], x)


def _at_limit(normaliser: Normaliser, integral: Atom, end: Term, x: str) -> Term:
    """What one moving limit adds to an integral's derivative: the integrand is continuous there."""
    if x not in end.free:
        return ZERO
    require(is_continuous(integral.args[0], integral.name), "the integrand may jump")
    return normaliser.at(integral.name, end, integral.args[0]) * derivative(normaliser, end, x)


def limit(
    normaliser: Normaliser, term: Term, x: str, point: Term, side: int, integer: bool = False
) -> Term:
    """The limit, perhaps infinite, as x nears a point from above (side 1) or below (side -1).

    An `integer` x tends to infinity through the integers. The caller shows that the term is
    defined on that side of the point, so the conditions that are exactly that may be assumed.
    Raises Rejected if no limit is seen.
    """
    name = normaliser.context.fresh(integer=False)
    u = variable(name)
    inner = Normaliser(normaliser.context.declare(name, integer).assume(u - FAR, ">"))
    moved = inner.at(x, u * -side if point.infinite else point + ONE / u * side, term)
    require(inner.exact, "the term changes its form near the limit")
    return _Asymptotics(normaliser, name).limit(moved)


# A scale is u^k, log u or log log u, and they are ordered as these keys.
Scale = tuple[int, Fraction]
LOG, LOG_LOG = (1, Fraction(0)), (0, Fraction(0))


class _Size(NamedTuple):
    """(factor + o(1)) * exp(sum of multiple * scale). The factor may be 0."""

    factor: Term
    growth: dict[Scale, Term]


def _combine(
    first: dict[Scale, Term], second: dict[Scale, Term], k: fmpq | int
) -> dict[Scale, Term]:
    sums = {s: first.get(s, ZERO) + second.get(s, ZERO) * k for s in first.keys() | second.keys()}
    return {scale: multiple for scale, multiple in sums.items() if multiple != ZERO}


def _as_scale(growth: dict[Scale, Term]) -> Scale:
    """The scale that has this growth: log u is exp(log log u), and u^k is exp(k log u)."""
    if growth == {LOG_LOG: ONE}:
        return LOG
    if set(growth) != {LOG} or (power := growth[LOG].value) is None:
        raise Rejected("an exponent is not a sum of powers and a log")
    return 2, to_fraction(power)


class _Asymptotics:
    """Leading terms as the variable u tends to infinity."""

    def __init__(self, normaliser: Normaliser, u: str) -> None:
        self.normaliser, self.u = normaliser, variable(u)
        self.name, self.log_u = u, of(Atom("log", variable(u)))
        self.remainders: dict[Atom, Term] = {}  # stand-ins for bounded parts, with their limits

    def limit(self, term: Term) -> Term:
        size = self.size(term)
        trend = self.trend(size.growth)
        if trend > 0:
            return INFINITY * self.strict_sign(size.factor)
        return size.factor if trend == 0 else ZERO

    def strict_sign(self, term: Term) -> int:
        signs = self.normaliser.context.sign(term)
        require(signs in ({1}, {-1}), "the sign of a leading term is not known")
        return min(signs)

    def trend(self, growth: dict[Scale, Term]) -> int:
        return self.strict_sign(growth[max(growth)]) if growth else 0

    def size(self, term: Term) -> _Size:
        term = self.without_logs(term)
        top, bottom = self.polynomial(term.numerator), self.polynomial(term.denominator)
        require(bottom.factor != ZERO, "the leading terms of a denominator cancel")
        factor = self.normaliser.divide(top.factor, bottom.factor)
        return _Size(factor, _combine(top.growth, bottom.growth, -1))

    def without_logs(self, term: Term) -> Term:
        """Writes each log as its unbounded part plus a stand-in, so that those parts can cancel."""
        for atom, order in term.gens:
            moves = self.name in atom.free and atom != self.log_u.atom
            if atom.head == "log" and order == 1 and moves:
                size = self.size(atom.args[0])
                rest = Atom("var", name=f"{self.name} {atom.key}")
                self.remainders[rest] = self.normaliser.apply("log", size.factor)
                value = sum((self.scale(s) * c for s, c in size.growth.items()), of(rest))
                top, bottom = (
                    sum((c * value ** int(k) for k, c in part.coefficients(atom).items()), ZERO)
                    for part in (term.numerator, term.denominator)
                )
                term = top / bottom
        return term

    def scale(self, scale: Scale) -> Term:
        require(scale != LOG_LOG, "a log of a log")
        power = to_fmpq(scale[1])
        return self.log_u if scale == LOG else of(self.u.atoms[0], power)

    def polynomial(self, poly: Term) -> _Size:
        largest = None
        for coefficient, monomial in poly.monomials():
            size = _Size(ONE * coefficient, {})
            for (atom, order), power in zip(monomial.gens, monomial.num.degrees(), strict=True):
                own, exponent = self.atom(atom), fmpq(power, order)
                factor = self.normaliser.apply("^", own.factor, ONE * exponent)
                size = _Size(size.factor * factor, _combine(size.growth, own.growth, exponent))
            trend = self.trend(_combine(size.growth, largest.growth, -1)) if largest else 1
            if largest and trend == 0:
                size = _Size(size.factor + largest.factor, size.growth)
            largest = size if trend >= 0 else largest
        return largest or _Size(ZERO, {})

    def atom(self, atom: Atom) -> _Size:
        if atom in self.remainders:
            return _Size(self.remainders[atom], {})
        if atom.head == "root":
            return self.size(atom.args[0])
        if self.name not in atom.free:
            return _Size(of(atom), {})
        if atom.head == "var" or atom == self.log_u.atom:
            return _Size(ONE, {LOG if atom.head == "var" else LOG_LOG: ONE})
        require(atom.head in FUNCTIONS and len(atom.args) == 1, NO_LIMIT)
        if atom.head == "exp":
            return self.exponential(atom.args[0])
        if atom.head == "abs":
            size = self.size(atom.args[0])
            return _Size(self.normaliser.apply("abs", size.factor), size.growth)
        function, inner = FUNCTIONS[atom.head], self.limit(atom.args[0])
        if not inner.infinite:
            require(function.continuous_in == 0, NO_LIMIT)
            return _Size(self.normaliser.apply(atom.head, inner), {})
        if isinstance(function.far_out, str):
            return _Size(ZERO, {LOG_LOG: ONE / 100})  # bounded, so o of anything that grows
        if (value := function.far_out[inner == INFINITY]) is None:
            raise Rejected(NO_LIMIT)
        return _Size(value, {})

    def exponential(self, exponent: Term) -> _Size:
        """Takes the growing parts off the exponent, largest first, until it has a finite limit."""
        growth: dict[Scale, Term] = {}
        for _ in range(6):
            size = self.size(exponent)
            if self.trend(size.growth) <= 0:
                return _Size(self.normaliser.apply("exp", self.limit(exponent)), growth)
            scale = _as_scale(size.growth)
            growth = _combine(growth, {scale: size.factor}, 1)
            exponent -= self.scale(scale) * size.factor
        raise Rejected("an exponent has too many growing parts")
