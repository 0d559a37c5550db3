"""Moments and solutions as text, JSON and NumPy source, straight from the polynomials."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from lemmacheck.theory.exact import to_fraction
from lemmacheck.theory.expectations.engine import Expansion
from lemmacheck.theory.expectations.ratio import Ratio
from lemmacheck.theory.lsa.factoring import factored, shortest, too_long
from lemmacheck.theory.lsa.layout import TEXT, Abbreviations
from lemmacheck.theory.lsa.moments import Moments, features
from lemmacheck.theory.lsa.setting import Setting
from lemmacheck.theory.lsa.solve import Limit, Solution


def formula(entry: Expansion) -> str:
    """An entry in SymPy's syntax. With n symbolic it keeps its two parts: factors of G that fall
    on one chain of the context, and on two."""
    if entry.has_numeric_weights():
        return str(entry.total())
    parts = [_weighted(str(weight), str(moment)) for weight, moment in entry.terms if moment]
    return " + ".join(parts) or "0"


def _weighted(weight: str, moment: str) -> str:
    return f"({moment}){weight[1:]}" if weight.startswith("1/") else f"{weight}*({moment})"


class Printer:
    """Each form shows the solution too, if there is one."""

    def __init__(
        self,
        d: int,
        setting: Setting,
        moments: Moments,
        solution: Solution | None,
        limit: Limit | None,
        *,
        factor: bool = False,
    ) -> None:
        self.d, self.setting, self.solution, self.limit = d, setting, solution, limit
        self._factor, self._abbreviations = factor, Abbreviations()
        shared = cache(self._entry)
        self.features = [f"x{j}*G[{s},{t}]" for j, s, t in features(d)]
        self.H = [[shared(entry) for entry in row] for row in moments.H]
        self.b = [shared(entry) for entry in moments.b]
        self.label = shared(moments.label)

    def _entry(self, entry: Expansion) -> str:
        return TEXT.write(shortest(entry)) if self._factor else formula(entry)

    def _value(self, value: Ratio | None) -> str:
        if value is None:
            return "unbounded"
        if value.is_number() or not self._factor:
            return with_decimal(value)
        return TEXT.write(self._abbreviations.shortened((factored(value),)))

    def _upper_triangle(self) -> Iterator[tuple[str, str]]:
        for r, row in enumerate(self.H, 1):
            for c, entry in enumerate(row[r - 1 :], r):
                yield f"{r},{c}", entry

    def _title(self) -> str:
        given = [f"{name} = {x}" for name, x in self.setting.fields().items() if x != name]
        return ", ".join([f"One-layer linear self-attention: d = {self.d}", *given])

    def fields(self) -> dict[str, Any]:
        fields = {"d": self.d, **self.setting.fields(), "symbols": self.setting.symbols}
        fields |= {"features": self.features, "H": self.H, "b": self.b, "label_mean": self.label}
        if self.solution:
            xstar = self.solution.xstar
            fields["xstar"] = None if xstar is None else [str(x) for x in xstar]
            fields["optimal_relaxed_loss"] = str(self.solution.loss)
            fields["rank"] = self.solution.rank
        if limit := self.limit:
            fields["xstar_limit"] = limit.xstar and [_or_null(x) for x in limit.xstar]
            fields["optimal_relaxed_loss_limit"] = _or_null(limit.loss)
        return fields

    def text(self) -> str:
        lines = [self._title(), "loss(X) = X' H X - 2 b' X + E[y]", "", "features"]
        lines += [f"  F[{r}] = {feature}" for r, feature in enumerate(self.features, 1)]
        lines += ["H = E[F F'], which is symmetric"]
        lines += [f"  H[{place}] = {entry}" for place, entry in self._upper_triangle()]
        lines += ["b = E[y F]", *(f"  b[{r}] = {entry}" for r, entry in enumerate(self.b, 1))]
        lines += [f"E[y] = {self.label}"]
        solution = self.solution
        if solution and solution.xstar and (longest := too_long(solution.xstar)):
            lines += ["X* = H^-1 b, and the optimal relaxed loss is E[y] - b' X*"]
            lines += [f"  Written out, they have irreducible factors of up to {longest} terms."]
            lines += ["  The JSON has them. A number in place of a symbol makes them short."]
        elif solution:
            if solution.xstar is None:
                lines += [f"H is singular, of rank {solution.rank}, so X* is not unique"]
            else:
                lines += ["X* solves H X = b"]
                lines += [f"  X*[{r}] = {self._value(x)}" for r, x in enumerate(solution.xstar, 1)]
            lines += [f"optimal relaxed loss = {self._value(solution.loss)}"]
        if limit := self.limit:
            lines += ["as n grows"]
            lines += [f"  X*[{r}] -> {self._value(x)}" for r, x in enumerate(limit.xstar or (), 1)]
            lines += [f"  optimal relaxed loss -> {self._value(limit.loss)}"]
        for terms, name in self._abbreviations.names.items():
            lines += [f"where {name} = {TEXT.write(terms)}"]
        return "\n".join(lines)

    def numpy_source(self, with_solver: bool) -> str:
        symbols = self.setting.symbols
        lines = ["import numpy as np", "", "", f"def lsa_moments({', '.join(symbols)}):"]
        body = [f'"""{self._title()}. Returns H and b."""']
        body += [f"{name} = np.float64({name})" for name in symbols]
        body += [f"H = np.zeros(({len(self.b)}, {len(self.b)}))"]
        body += [f"H[{r}, {r}:] = [{', '.join(row[r:])}]" for r, row in enumerate(self.H)]
        body += [f"return H + np.triu(H, 1).T, np.array([{', '.join(self.b)}], dtype=float)"]
        lines += [f"    {line}" for line in body]
        if with_solver:
            lines += _NUMPY_SOLVE.format(symbols=", ".join(symbols), label=self.label).splitlines()
        return "\n".join(lines)


_NUMPY_SOLVE = '''

def lsa_solution({symbols}):
    """X*, the shortest one where H is singular, and the optimal relaxed loss."""
    H, rhs = lsa_moments({symbols})
    xstar = np.linalg.lstsq(H, rhs, rcond=None)[0]
    return xstar, {label} - rhs @ xstar
'''


def _or_null(value: Ratio | None) -> str | None:
    return None if value is None else str(value)


def with_decimal(value: Ratio) -> str:
    """A formula, and for a fraction its decimal value too."""
    if not value.is_number() or value.number().q == 1:
        return str(value)
    return f"{value} ~ {float(to_fraction(value.number())):.10g}"
