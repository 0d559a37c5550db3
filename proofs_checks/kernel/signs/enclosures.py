"""Terms in ball arithmetic. A ball that is not finite says nothing."""

from functools import lru_cache

from flint import arb, ctx

from lemmacheck.numerics.balls.evaluate import enclose
from lemmacheck.numerics.balls.values import Budget, NoValue
from lemmacheck.proofs_checks.kernel.functions.table import FUNCTIONS
from lemmacheck.proofs_checks.kernel.terms.formulas import from_atom, to_tree
from lemmacheck.proofs_checks.kernel.terms.intervals import Interval
from lemmacheck.proofs_checks.kernel.terms.quotients import BINDERS, Atom, Table, Term

ROUGH = 40  # bits to which a sum or an integral is enclosed unless a step asks for more
WORK = 5000  # operations for each bit of such an enclosure


class Balls:
    """The values of terms where each variable lies in a ball, at the precision in force."""

    def __init__(self, variables: dict[str, arb]) -> None:
        self.values = dict(variables)  # a variable's key is its name

    def term(self, term: Term) -> arb:
        gens = [self.atom(atom) if q == 1 else root(self.atom(atom), q) for atom, q in term.gens]
        top, bottom = term.tables
        value = _polynomial(top, gens)
        return value if term.den.is_one() else value / _polynomial(bottom, gens)

    def atom(self, atom: Atom) -> arb:
        if atom.key not in self.values:
            value = arb.nan()
            if atom.head in BINDERS:
                value = self.binder(atom)
            elif atom.head == "pi":
                value = arb.pi()
            elif atom.head in FUNCTIONS:
                args = [self.term(arg) for arg in atom.args]
                if all(arg.is_finite() for arg in args):
                    value = FUNCTIONS[atom.head].ball(*args)
            self.values[atom.key] = value if value.is_finite() else arb.nan()
        return self.values[atom.key]

    def binder(self, atom: Atom) -> arb:
        return arb.nan() if atom.free else closed_binder(atom, ctx.prec)


@lru_cache(maxsize=1000)
def closed_binder(atom: Atom, precision: int) -> arb:
    """A sum or an integral with no variable. A finite ball also shows that it is defined."""
    try:
        return enclose(to_tree(from_atom(atom)), precision, budget=Budget(WORK * precision))
    except (NoValue, KeyError):  # psi and opaque functions have no enclosure in the language
        return arb.nan()


@lru_cache(maxsize=5000)
def constant_range(term: Term) -> Interval:
    """An interval around a term with no variable, which leaves out 0 if a few tries can."""
    for precision in (ROUGH,) if term.has_binder else (72, 256, 1500):
        with ctx.workprec(precision):
            found = Interval.around(Balls({}).term(term))
        if 0 not in found.signs:
            break
    return found


def root(ball: arb, order: int) -> arb:
    return ball if ball.is_zero() else ball.root(order)


def _polynomial(monomials: Table, gens: list[arb]) -> arb:
    total = arb(0)
    for coefficient, powers in monomials:
        value = arb(coefficient)
        for place, exponent in powers:
            base = gens[place]
            while exponent > 1:  # arb's own power of a ball around 0 is not finite
                value = value * base if exponent % 2 else value
                base, exponent = base * base, exponent // 2
            value *= base
        total += value
    return total
