"""The marginal likelihood and the predictive distribution, derived with SymPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import sympy
from flint import fmpz
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.counts import Prompt, TransitionCounts, check_size, transition_counts
from lemmacheck.theory.markov.marginal import dirichlet_integral
from lemmacheck.theory.markov.predictors import concentration

MAX_SYMBOLS = 1024
MAX_SYMBOLIC_LENGTH = 2000
_MAX_EVALUATED = 100  # gamma of a larger number is left as it stands
_ALPHA_NAMES = ("alpha", "a")


@dataclass(frozen=True, repr=False)
class Marginal:
    """A marginal likelihood and its predictive distribution, as SymPy objects.

    `counts[u][j]` is how often j follows context u: a symbol, or a number if a sequence was given.
    For a sequence, `predictive[j]` is the probability that j comes next. As a formula,
    `predictive[u][j]` is that probability for a sequence that ends in context u.
    """

    states: int
    order: int
    alpha: sympy.Expr
    counts: tuple[tuple[sympy.Expr, ...], ...]
    likelihood_given_first: sympy.Expr
    predictive: tuple[Any, ...]

    def to_json(self) -> dict[str, Any]:
        """The fields as JSON data, with formulas in SymPy's syntax."""
        names = ("alpha", "counts", "likelihood_given_first", "predictive")
        formulas = {name: _strings(getattr(self, name)) for name in names}
        return {"states": self.states, "order": self.order, **formulas}

    def to_latex(self) -> str:
        """An `aligned` block, to be placed in math mode."""
        show = _LatexPrinter().doprint
        first = "s_1" if self.order == 1 else f"s_{{1:{self.order}}}"
        lines = [rf"P(s_{{1:n}} \mid {first}) &= {show(self.likelihood_given_first)}"]
        for context, state, value in self._predictions():
            ending = rf"\dots {context}" if context else "s_{1:n}"
            lines.append(rf"P(s_{{n+1}} = {state} \mid {ending}) &= {show(value)}")
        return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$${self.to_latex()}$$"

    def __repr__(self) -> str:
        first = "first state" if self.order == 1 else f"first {self.order} states"
        lines = [
            f"{self.states} states, order {self.order}, "
            f"each row Dirichlet with alpha = {_strings(self.alpha)}",
            f"P(sequence | {first}) = {_strings(self.likelihood_given_first)}",
        ]
        for context, state, value in self._predictions():
            given = f"ends in {context}" if context else "sequence"
            lines.append(f"P(next = {state} | {given}) = {_strings(value)}")
        if self.counts[0][0].is_Symbol:
            lines.append(
                f"{self.counts[0][1]} counts each 1 after {self._contexts()[0]}, and so on"
            )
        return "\n".join(lines)

    def _contexts(self) -> list[str]:
        return _blocks(self.states, self.order, ",")

    def _predictions(self) -> list[tuple[str, int, sympy.Expr]]:
        formula = isinstance(self.predictive[0], tuple)
        rows = zip(self._contexts(), self.predictive, strict=True) if formula else None
        return [
            (context, state, value)
            for context, row in rows or [("", self.predictive)]
            for state, value in enumerate(row)
        ]


def derive_marginal(
    sequence: Prompt | None = None, *, states: int = 2, order: int = 1, alpha: object = 1
) -> Marginal:
    """Integrate a Markov chain out under a Dirichlet(alpha) prior on each of its rows.

    With no sequence the results are formulas in the counts. `alpha` is a positive number, a SymPy
    symbol, or the name "alpha".

    >>> derive_marginal().predictive[1][1]
    (N11 + 1)/(N10 + N11 + 2)
    >>> derive_marginal("0010110").likelihood_given_first
    1/144
    """
    weight = _alpha(alpha)
    if sequence is not None:
        return _of_sequence(transition_counts(sequence, states=states, order=order), weight)
    check_size(states, order)
    if states ** (order + 1) > MAX_SYMBOLS:
        raise InputError(f"the formula is over the limit of {MAX_SYMBOLS:,} counts")
    names = [("N" if states <= 10 else "N_") + cell for cell in _blocks(states, order + 1, "_")]
    symbols = [sympy.Symbol(name, integer=True, nonnegative=True) for name in names]
    table = tuple(tuple(symbols[u : u + states]) for u in range(0, len(symbols), states))
    prior = _simplex_integral([weight] * states)
    likelihood = sympy.Mul(*(_simplex_integral([n + weight for n in row]) / prior for row in table))
    predictive = tuple(_posterior_mean(row, weight) for row in table)
    return Marginal(states, order, weight, table, likelihood, predictive)


@cache
def _beta_integral() -> sympy.Lambda:
    """(a, b) -> the integral of t^(a-1) (1-t)^(b-1) over (0, 1), as SymPy works it out."""
    a, b, t = sympy.symbols("a b t", positive=True, cls=sympy.Dummy)
    integral = sympy.integrate(t ** (a - 1) * (1 - t) ** (b - 1), (t, 0, 1), meijerg=True)
    return sympy.Lambda((a, b), sympy.gammasimp(sympy.hyperexpand(integral)))


def _simplex_integral(exponents: Sequence[sympy.Expr]) -> sympy.Expr:
    """The integral of prod x_j^(exponent_j - 1) over the simplex.

    Break off x_1 and rescale what is left to a smaller simplex: that gives one Beta integral, of
    the first exponent against the sum of the others, and the same problem with one state fewer.
    """
    beta = _beta_integral().expr.replace(sympy.gamma, _held_gamma)
    a, b = _beta_integral().variables
    factors, rest = [], exponents[-1]
    for exponent in exponents[-2::-1]:
        factors.append(beta.xreplace({a: exponent, b: rest}))
        rest += exponent
    return sympy.Mul(*factors).replace(_held_gamma, _gamma)


_held_gamma = sympy.Function("held_gamma")  # cancels like gamma, and is never evaluated


def _gamma(x: sympy.Expr) -> sympy.Expr:
    return sympy.gamma(x, evaluate=bool(x.is_Number and x <= _MAX_EVALUATED))


def _posterior_mean(row: Sequence[sympy.Expr], alpha: sympy.Expr) -> tuple[sympy.Expr, ...]:
    """One more j multiplies the row's integral by this, since gamma(x + 1) = x gamma(x)."""
    total = sympy.Add(*row) + len(row) * alpha
    return tuple((count + alpha) / total for count in row)


def _of_sequence(counts: TransitionCounts, alpha: sympy.Expr) -> Marginal:
    if alpha.is_Rational:
        value = dirichlet_integral(counts, concentration(alpha))
        likelihood = sympy.Rational.from_coprime_ints(int(value.p), int(value.q))
    elif counts.length > MAX_SYMBOLIC_LENGTH:
        raise InputError(f"with alpha a symbol, the limit is {MAX_SYMBOLIC_LENGTH:,} tokens")
    else:
        above = [alpha + i for row in counts.table for count in row for i in range(count)]
        below = [counts.states * alpha + i for row in counts.table for i in range(sum(row))]
        likelihood = sympy.Mul(*above) / sympy.Mul(*below)
    table = tuple(tuple(map(sympy.Integer, row)) for row in counts.table)
    predictive = _posterior_mean(table[counts.last], alpha)
    return Marginal(counts.states, counts.order, alpha, table, likelihood, predictive)


def _alpha(alpha: object) -> sympy.Expr:
    if isinstance(alpha, sympy.Symbol):
        if alpha.is_positive is False:
            raise InputError(f"alpha must be positive, and the symbol {alpha} is not")
        return alpha
    if isinstance(alpha, str) and alpha.strip() in _ALPHA_NAMES:
        return sympy.Symbol(alpha.strip(), positive=True)
    return sympy.Rational(*concentration(alpha).as_integer_ratio())


def _blocks(states: int, width: int, separator: str) -> list[str]:
    """The names of all runs of `width` states, which need a separator past ten states."""
    blocks = product(map(str, range(states)), repeat=width)
    return [("" if states <= 10 else separator).join(block) for block in blocks]


def _strings(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_strings(item) for item in value]
    return _TextPrinter().doprint(value)


class _TextPrinter(StrPrinter):
    """Writes integers through FLINT, since Python's own `str` stops at 4300 digits."""

    def _print_Rational(self, number: sympy.Rational) -> str:
        return f"{fmpz(number.p)}/{fmpz(number.q)}".removesuffix("/1")

    _print_Integer = _print_Rational


class _LatexPrinter(LatexPrinter):
    """The same for LaTeX."""

    def _print_Rational(self, number: sympy.Rational) -> str:
        top, bottom = fmpz(number.p), fmpz(number.q)
        return str(top) if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}"
