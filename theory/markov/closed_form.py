"""The marginal likelihood and the predictive distribution, derived with SymPy."""

import re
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
from lemmacheck.theory.markov.priors import Table, cells, concentrations

MAX_SYMBOLS = 1024
MAX_SYMBOLIC_LENGTH = 2000
_MAX_EVALUATED = 100  # gamma of a larger number is left as it stands
_EACH_CELL = "cells"  # as alpha, it asks for a symbol in each
_NAME = re.compile(r"(alpha|[a-z])[0-9]{0,4}")


@dataclass(frozen=True, repr=False)
class Marginal:
    """A marginal likelihood and its predictive distribution, as SymPy objects.

    `counts[u][j]` is how often j follows context u: a symbol, or a number if a sequence was given.
    For a sequence, `predictive[j]` is the probability that j comes next. As a formula,
    `predictive[u][j]` is that probability for a sequence that ends in context u.
    `alpha` is one value, or a table like `counts`.
    """

    states: int
    order: int
    alpha: Any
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
        factors = [self.likelihood_given_first]
        if self.counts[0][0].is_Symbol:  # a line for each context
            factors = _row_integrals(self.counts, _by_cell(self.alpha, self.states, self.order))
        lines = [rf"P(s_{{1:n}} \mid {first}) &= {show(factors[0])}"]
        lines += [rf"&\qquad \times {show(factor)}" for factor in factors[1:]]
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
            f"each row Dirichlet with alpha = {self._alpha_text()}",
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

    def _alpha_text(self) -> str:
        shown = _strings(self.alpha)
        return shown if isinstance(shown, str) else "; ".join(", ".join(row) for row in shown)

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
    symbol, or a name such as "alpha" or "a"; or a row of those; or a row for each context, as
    lists or as "1,2;3,4". "cells" gives each cell a symbol of its own.

    >>> derive_marginal().predictive[1][1]
    (N11 + 1)/(N10 + N11 + 2)
    >>> derive_marginal("0010110").likelihood_given_first
    1/144
    """
    counts = None if sequence is None else transition_counts(sequence, states=states, order=order)
    if counts is not None:
        return _of_sequence(counts, _prior(alpha, counts.states, counts.order))
    check_size(states, order)
    table = _symbols("N", states, order, integer=True, nonnegative=True)
    weights = _prior(alpha, states, order)
    priors = _by_cell(weights, states, order)
    likelihood = sympy.Mul(*_row_integrals(table, priors))
    predictive = tuple(map(_posterior_mean, table, priors))
    return Marginal(states, order, weights, table, likelihood, predictive)


def _symbols(letter: str, states: int, order: int, **assumptions: bool) -> Table:
    """A symbol for each cell, named by its context and next state."""
    if states ** (order + 1) > MAX_SYMBOLS:
        raise InputError(f"the formula is over the limit of {MAX_SYMBOLS:,} counts")
    stem = letter if states <= 10 else f"{letter}_"
    symbols = [sympy.Symbol(stem + cell, **assumptions) for cell in _blocks(states, order + 1, "_")]
    return tuple(tuple(symbols[u : u + states]) for u in range(0, len(symbols), states))


def _row_integrals(table: Table, priors: Table) -> list[sympy.Expr]:
    integral, rows = cache(_simplex_integral), zip(table, priors, strict=True)
    return [integral(_added(row, prior)) / integral(prior) for row, prior in rows]


def _added(row: Sequence[Any], prior: Sequence[Any]) -> tuple[sympy.Expr, ...]:
    return tuple(count + weight for count, weight in zip(row, prior, strict=True))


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


def _posterior_mean(row: Sequence[Any], prior: Sequence[Any]) -> tuple[sympy.Expr, ...]:
    """One more j multiplies the row's integral by this, since gamma(x + 1) = x gamma(x)."""
    weights = _added(row, prior)
    total = sympy.Add(*weights)
    return tuple(weight / total for weight in weights)


def _of_sequence(counts: TransitionCounts, alpha: Any) -> Marginal:
    priors = _by_cell(alpha, counts.states, counts.order)
    if all(weight.is_Rational for prior in set(priors) for weight in prior):
        value = dirichlet_integral(counts, concentrations(alpha, counts.states, counts.order))
        likelihood = sympy.Rational.from_coprime_ints(int(value.p), int(value.q))
    elif counts.length > MAX_SYMBOLIC_LENGTH:
        raise InputError(f"with alpha a symbol, the limit is {MAX_SYMBOLIC_LENGTH:,} tokens")
    else:
        rows = [(row, prior) for row, prior in zip(counts.table, priors, strict=True) if any(row)]
        seen = [pair for row, prior in rows for pair in zip(row, prior, strict=True)]
        totals = [(sum(row), sympy.Add(*prior)) for row, prior in rows]
        above, below = ([x + i for k, x in side for i in range(k)] for side in (seen, totals))
        likelihood = sympy.Mul(*above) / sympy.Mul(*below)
    table = tuple(tuple(map(sympy.Integer, row)) for row in counts.table)
    predictive = _posterior_mean(table[counts.last], priors[counts.last])
    return Marginal(counts.states, counts.order, alpha, table, likelihood, predictive)


def _prior(alpha: object, states: int, order: int) -> Any:
    """One SymPy value, or a table of them."""
    if isinstance(alpha, str) and alpha.strip() == _EACH_CELL:
        return _symbols("alpha", states, order, positive=True)
    table = cells(alpha, states, order)
    return _alpha(alpha) if table is None else tuple(tuple(map(_alpha, row)) for row in table)


def _by_cell(alpha: Any, states: int, order: int) -> Table:
    return alpha if isinstance(alpha, tuple) else ((alpha,) * states,) * states**order


def _alpha(alpha: object) -> sympy.Expr:
    if isinstance(alpha, sympy.Symbol):
        if alpha.is_positive is False:
            raise InputError(f"alpha must be positive, and the symbol {alpha} is not")
        return alpha
    if isinstance(alpha, str) and _NAME.fullmatch(alpha.strip()):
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
