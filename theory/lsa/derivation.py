"""`derive_lsa` and what it returns. SymPy is imported only when a SymPy object is asked for."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, overload

from flint import fmpq_mat

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational, to_fmpq, to_fraction
from lemmacheck.theory.expectations.ratio import Ratio
from lemmacheck.theory.lsa.moments import Feature, Moments, features, moments
from lemmacheck.theory.lsa.parameters import flat, lsa_coefficients, shaped
from lemmacheck.theory.lsa.printing import Printer
from lemmacheck.theory.lsa.setting import (
    DEFAULT_PRIOR,
    Setting,
    is_symbol,
    read_setting,
    whole_number,
    with_dependence,
)
from lemmacheck.theory.lsa.solve import Limit, Solution, as_n_grows, solve

if TYPE_CHECKING:
    from lemmacheck.theory.lsa.general import LsaGeneralForm

MAX_D = 12
MAX_D_SYMBOLIC_PRIOR = 4
# The longest input whose X* is solved for with symbols left: by the number of symbols, and by
# whether one of them is the prior's. In any other case it is 1.
MAX_D_SYMBOLIC_SOLUTION = {(1, False): 4, (2, False): 2, (1, True): 2}
# The longest input whose entries are printed factored, by whether the prior has a symbol.
_LARGEST_FACTORED_D = {False: 3, True: 2}
_LARGEST_TYPESET_D = 2  # beyond it a notebook shows the one-line summary


@overload
def derive_lsa(d: int, **options: Any) -> "LsaDerivation": ...
@overload
def derive_lsa(d: str, **options: Any) -> Any: ...
def derive_lsa(  # type: ignore[misc]
    d: int | str,
    *,
    n: object = None,
    p: object = None,
    prior: str = DEFAULT_PRIOR,
    dependent: bool = False,
    c1: object = None,
    c2: object = None,
    solve: bool = False,
) -> "LsaDerivation | LsaGeneralForm":
    """The moments of one-layer linear self-attention on binary Markov chains of d + 1 states.

    What is left out stays a symbol. With `dependent`, for d = 1, the first states may depend on
    each other: c1 sums E[x_i x] and c2 sums E[x_i x_j x] over distinct chains i, j of the context,
    where x is the query's. With `solve`, or with no symbol left, printing includes X*.
    With d = "d" the result is an `LsaGeneralForm`, which holds for every length.

    >>> derive_lsa(1).H[0, 2]
    p**2/2
    >>> derive_lsa(1, n=1, p="1/2").optimal_relaxed_loss
    115/288
    """
    setting = read_setting(n, p, prior)
    if is_symbol(d, "d") and d is not None:
        if solve or dependent or c1 is not None or c2 is not None:
            raise InputError("X* and dependent first states need a number for d")
        from lemmacheck.theory.lsa.general import LsaGeneralForm

        return LsaGeneralForm(setting)
    d = whole_number(d, "d", MAX_D)
    if setting.symbolic_prior and d > MAX_D_SYMBOLIC_PRIOR:
        raise InputError(f"a prior with symbols is limited to d <= {MAX_D_SYMBOLIC_PRIOR}")
    if dependent or c1 is not None or c2 is not None:
        if d != 1:
            raise InputError("dependent first states (c1, c2) are derived for d = 1 only")
        setting = with_dependence(setting, c1, c2)
    if solve:
        _check_solvable(d, setting)
    sizes_given = not {"n", "p"} & set(setting.symbols)
    return LsaDerivation(d, setting, solve or (sizes_given and d <= _largest_solvable(setting)))


def _largest_solvable(setting: Setting) -> int:
    if not setting.symbols:
        return MAX_D
    return MAX_D_SYMBOLIC_SOLUTION.get((len(setting.symbols), setting.symbolic_prior), 1)


def _check_solvable(d: int, setting: Setting) -> None:
    if d > (limit := _largest_solvable(setting)):
        symbols = ", ".join(setting.symbols)
        raise InputError(f"X* as a formula in {symbols} is limited to d <= {limit}; give values")


class LsaDerivation:
    """The loss of a linear function X of the features is X^T H X - 2 b^T X + `label_mean`.

    Formulas are SymPy objects in plain symbols, such as `sympy.Symbol("n")`.
    """

    def __init__(self, d: int, setting: Setting, show_solution: bool) -> None:
        self.d, self._setting, self._show_solution = d, setting, show_solution
        self._moments: Moments = moments(d, setting)

    @property
    def features(self) -> list[Feature]:
        """Each feature x_j G_st as (j, s, t), counted from 1."""
        return features(self.d)

    @cached_property
    def H(self) -> Any:
        return _matrix(self._moments.totals[0])

    @cached_property
    def b(self) -> Any:
        return _matrix([[entry] for entry in self._moments.totals[1]])

    @cached_property
    def label_mean(self) -> Any:
        return _expression(self._moments.totals[2])

    @cached_property
    def xstar(self) -> Any:
        """The column that solves H X = b, or None where H is singular."""
        xstar = self._solution.xstar
        return None if xstar is None else _matrix([[entry] for entry in xstar])

    @cached_property
    def optimal_relaxed_loss(self) -> Any:
        return _expression(self._solution.loss)

    @cached_property
    def xstar_limit(self) -> Any:
        """X* as n grows. None where H is singular, where an entry is unbounded, or with no such
        limit: if n is a number, or the first states are dependent."""
        xstar = self._limit and self._limit.xstar
        if not xstar or None in xstar:
            return None
        return _matrix([[entry] for entry in xstar if entry is not None])

    @cached_property
    def optimal_relaxed_loss_limit(self) -> Any:
        loss = self._limit.loss if self._limit else None
        return None if loss is None else _expression(loss)

    @property
    def rank(self) -> int:
        return self._solution.rank

    def relaxed_loss(self, X: Any) -> Any:
        """The exact loss of any coefficients X. A float means the digits that it prints."""
        if self._setting.symbols:
            raise InputError(f"a loss needs a number for {' and '.join(self._setting.symbols)}")
        column = fmpq_mat([[to_fmpq(rational(x, "an entry of X"))] for x in flat(X)])
        if column.nrows() != len(self.features):
            raise InputError(
                f"d = {self.d} has {len(self.features)} features, not {column.nrows()}"
            )
        loss = self._moments.numbers.at(column)
        return _expression(Ratio.of(self._moments.totals[2].ring, to_fraction(loss)))

    def loss(self, v: Any, A: Any) -> Any:
        """The exact population loss of the layer that predicts v^T G A x."""
        v, A = shaped(v, A)
        exact = [[rational(x, "an entry of v or A") for x in row] for row in [v, *A]]
        return self.relaxed_loss(lsa_coefficients(exact[0], exact[1:]))

    def to_json(self) -> dict[str, Any]:
        return self._printer().fields()

    def to_latex(self) -> str:
        return self._latex("align*")

    def to_numpy_source(self) -> str:
        """A module that defines `lsa_moments`, and with X* shown also `lsa_solution`."""
        return Printer(self.d, self._setting, self._moments, None, None).numpy_source(
            self._show_solution
        )

    def to_numpy(self) -> Callable[..., tuple[Any, Any]]:
        """A function from the symbols' values, by position or name, to H and b as float arrays."""
        import numpy as np

        (H, b, _), symbols = self._moments.totals, self._setting.symbols

        def lsa_moments(*values: object, **named: object) -> tuple[Any, Any]:
            point = dict(zip(symbols, values, strict=False)) | named
            if len(values) + len(named) != len(symbols) or point.keys() != set(symbols):
                raise InputError(f"the function takes one value for each of {symbols}")
            numbers = [to_fmpq(rational(point[name], name)) for name in symbols]
            value = cache(lambda entry: float(to_fraction(entry.at(numbers))))
            return np.array([list(map(value, row)) for row in H]), np.array(list(map(value, b)))

        return lsa_moments

    def __str__(self) -> str:
        return self._printer(factor=self._small).text()

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value}" for name, value in self._setting.fields().items())
        return f"<LsaDerivation d={self.d}, {given}: {len(self.features)} features>"

    def _repr_latex_(self) -> str | None:
        if self.d > _LARGEST_TYPESET_D:
            return None
        return f"$\\displaystyle {self._latex('aligned')}$"

    @cached_property
    def _solution(self) -> Solution:
        _check_solvable(self.d, self._setting)
        return solve(self._moments)

    @cached_property
    def _limit(self) -> Limit | None:
        grows = self._setting.n == "n" and not self._setting.dependence
        return as_n_grows(self._solution) if grows else None

    @property
    def _small(self) -> bool:
        return self.d <= _LARGEST_FACTORED_D[self._setting.symbolic_prior]

    def _shown(self) -> tuple[Solution | None, Limit | None]:
        return (self._solution, self._limit) if self._show_solution else (None, None)

    def _printer(self, factor: bool = False) -> Printer:
        return Printer(self.d, self._setting, self._moments, *self._shown(), factor=factor)

    def _latex(self, environment: str) -> str:
        from lemmacheck.theory.lsa.typesetting import aligned, latex_rows

        rows = latex_rows(self.d, self._moments, *self._shown(), factor=self._small)
        return aligned(rows, environment)


def _expression(ratio: Ratio) -> Any:
    from lemmacheck.theory.expectations.conversion import to_expression

    return to_expression(ratio)


def _matrix(rows: Sequence[Sequence[Ratio]]) -> Any:
    import sympy

    convert = cache(_expression)
    return sympy.ImmutableMatrix([[convert(entry) for entry in row] for row in rows])
