"""The engine's public face: a model and its questions, written in SymPy."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import sympy
from flint import fmpq_mpoly, fmpq_mpoly_ctx

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.expectations.conversion import as_expression, to_expression, to_ratio
from lemmacheck.theory.expectations.engine import Engine
from lemmacheck.theory.expectations.laws import Law
from lemmacheck.theory.expectations.ratio import Ratio, ring_of, terms_of

MAX_AVERAGES = 8  # multiplied together; they have 4140 partitions

_MEAN = sympy.Function("mean")


class SampleModel:
    """Latent variables, and given them n independent draws and one more, the query.

    `latent` and `draw` map SymPy symbols to their laws. A law may depend on the symbols before
    it, and every symbol with no law is a parameter. Inside `mean(...)` the symbols of `draw`
    run over the n draws; outside it they are the query's.

    The frequency of heads, for a coin whose bias is uniform:

    >>> from lemmacheck.theory import Bernoulli, Uniform
    >>> n, bias, x = sympy.symbols("n bias x")
    >>> coin = SampleModel(n, latent={bias: Uniform(0, 1)}, draw={x: Bernoulli(bias)})
    >>> coin.expect((coin.mean(x) - bias) ** 2)
    1/(6*n)
    """

    def __init__(
        self, n: Any, *, draw: Mapping[Any, Law], latent: Mapping[Any, Law] | None = None
    ) -> None:
        self._latent, self._draw = _checked(latent or {}), _checked(draw)
        if shared := self._latent.keys() & self._draw.keys():
            raise InputError(f"{shared.pop()} is both latent and part of a draw")
        self._laws = self._latent | self._draw
        self._n = as_expression(n, "n")
        counts = self._n.is_Integer and self._n > 0 if self._n.is_number else True
        if not counts or self._n.has(*self._laws):
            raise InputError(f"n must be a positive whole number or a parameter, not {n}")
        for place, (symbol, law) in enumerate(self._laws.items()):
            if sympy.Tuple(*law.parameters()).has(_MEAN, *list(self._laws)[place:]):
                raise InputError(f"the law of {symbol} may depend only on the symbols before it")

    def mean(self, function: Any) -> Any:
        """The average of a polynomial over the n draws. A matrix is averaged entry by entry."""
        if isinstance(function, sympy.MatrixBase):
            return function.applyfunc(self.mean)
        function = as_expression(function, "the function to average")
        if function.has(_MEAN):
            raise InputError("a mean cannot stand inside a mean; multiply the two instead")
        return _MEAN(function)

    def expect(self, polynomial: Any) -> Any:
        """The exact expectation of a polynomial in means, the query and the latent variables."""
        if isinstance(polynomial, sympy.MatrixBase):
            return polynomial.applyfunc(self.expect)
        polynomial = as_expression(polynomial, "the polynomial")
        means = list(sympy.ordered(polynomial.atoms(_MEAN)))
        given = [x for law in self._laws.values() for x in law.parameters()]
        symbols = sympy.ordered(sympy.Tuple(polynomial, self._n, *given, *self._laws).free_symbols)
        names = {part: f"x{place}" for place, part in enumerate([*means, *symbols])}
        ring = ring_of(list(names.values())[len(means) :])
        engine = self._engine(ring, names)
        bodies = [self._polynomial(mean.args[0], ring, names) for mean in means]
        whole = self._polynomial(polynomial, ring_of(names.values()), names)
        total = Ratio.of(engine.parameters, 0)
        for powers, coefficient in _by_powers(whole.top, ring):
            factors = [body for body, k in zip(bodies, powers, strict=True) for _ in range(k)]
            total += engine.table([Ratio(coefficient)], [factors])[0][0].total()
        total /= Ratio(whole.bottom).project(engine.parameters)
        return to_expression(total, {name: part for part, name in names.items()})

    def _engine(self, ring: fmpq_mpoly_ctx, names: Mapping[Any, str]) -> Engine:
        def convert(laws: Mapping[Any, Law]) -> dict[str, Law]:
            return {
                names[symbol]: law.converted(lambda x: to_ratio(x, ring, names))
                for symbol, law in laws.items()
            }

        return Engine(to_ratio(self._n, ring, names), convert(self._latent), convert(self._draw))

    def _polynomial(
        self, expression: sympy.Expr, ring: fmpq_mpoly_ctx, names: Mapping[Any, str]
    ) -> Ratio:
        for power in expression.atoms(sympy.Pow):
            if power.exp.is_negative and power.base.has(_MEAN, *self._laws):
                raise InputError(f"{power.base} is random, so it cannot be in a denominator")
        return to_ratio(expression, ring, names)


def _checked(laws: Mapping[Any, Law]) -> dict[sympy.Symbol, Law]:
    """The laws with SymPy parameters, none of which is known to be out of range."""
    checked = {}
    for symbol, law in laws.items():
        if not isinstance(symbol, sympy.Symbol) or not isinstance(law, Law):
            raise InputError(f"{symbol!r}: {law!r} is not a SymPy symbol with its law")
        checked[symbol] = law.converted(lambda x: as_expression(x, "a law's parameter"))
        for value, rule, may_vanish in checked[symbol].requirements():
            if value.is_negative or (value.is_zero and not may_vanish):
                raise InputError(f"the law of {symbol}, {law}, needs {rule}")
    return checked


def _by_powers(
    polynomial: fmpq_mpoly, ring: fmpq_mpoly_ctx
) -> Iterator[tuple[tuple[int, ...], fmpq_mpoly]]:
    """Each monomial in the means, which are the first variables, and its coefficient."""
    means = polynomial.context().nvars() - ring.nvars()
    groups: dict[tuple[int, ...], dict[Any, Any]] = defaultdict(dict)
    for exponents, coefficient in terms_of(polynomial):
        groups[exponents[:means]][exponents[means:]] = coefficient
    if any(sum(powers) > MAX_AVERAGES for powers in groups):
        raise InputError(f"a product of more than {MAX_AVERAGES} means is over the limit")
    return ((powers, ring.from_dict(terms)) for powers, terms in groups.items())
