"""H and b for chains of any length, derived by SymPy in powers of the kernel.

Given the kernel the chains are independent, and a product of states is 1 just when its chain is at
1 at each of those times. So an entry is the mean, over the kernel, of a few such chances.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import pairwise
from math import prod
from typing import Any

import sympy

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.expectations.model import SampleModel
from lemmacheck.theory.lsa.kernel_notation import MEAN, latex_form, text_form
from lemmacheck.theory.lsa.setting import Setting, whole_number
from lemmacheck.theory.lsa.typesetting import Row, aligned

MAX_TIME = 20  # in `entry`, which multiplies the polynomials out

SORTED = sympy.symbols("T1:5")
_K, _D, _P01, _P11 = sympy.symbols("k d p01 p11")
_TIMES = sympy.symbols("i j s t u v")
_AT_ONE = sympy.Function("q")  # the chance of a 1 at a time
_POWER = sympy.Function("P01"), sympy.Function("P11")  # the column of P^k that leads to 1
_TAKEN = {str(name) for name in (*_TIMES, *SORTED, _K, _D, _P01, _P11, _AT_ONE, *_POWER)}


@cache
def _kernel_power() -> dict[Any, Any]:
    """P^k by its eigenvalues, 1 and p11 - p01."""
    vectors, values = sympy.Matrix([[1 - _P01, _P01], [1 - _P11, _P11]]).diagonalize()
    powers = sympy.diag(*(value**_K for value in values.diagonal()))
    column = (vectors * powers * vectors.inv())[:, 1]
    top, bottom = sympy.fraction(sympy.cancel(column[0]))
    sign = bottom.subs({_P01: 0, _P11: 0})  # so that both are written as positive numbers
    from_zero = _P01 * sympy.expand(sign * top / _P01) / sympy.expand(sign * bottom)
    difference = sympy.cancel(column[1] - column[0])
    return {_POWER[0](_K): from_zero, _POWER[1](_K): _POWER[0](_K) + difference}


def _step(law: Any, steps: Any) -> Any:
    """A row of weights on the states 0 and 1, after this many steps."""
    return law * sympy.Matrix([[1 - entry(steps), entry(steps)] for entry in _POWER])


def _all_ones(times: Sequence[Any]) -> Any:
    """The chance, given the kernel, that a chain is at 1 at each of these increasing times."""
    weights = sympy.Matrix([[0, _AT_ONE(times[0])]])
    for before, after in pairwise(times):
        if after != before:
            weights = _step(weights, after - before) * sympy.diag(0, 1)
    return sum(weights)


@cache
def _shares() -> tuple[Any, Any]:
    """Of the n^2 terms of a product of two averages, the shares on one chain and on two."""
    n, first, second = sympy.symbols("n first second", integer=True, positive=True)
    below = sympy.summation(1, (second, 1, first - 1), (first, 1, n))
    counts = sympy.summation(1, (first, 1, n)), 2 * below
    one, two = (sympy.factor(count / n**2).xreplace({n: sympy.Symbol("n")}) for count in counts)
    return one, two


def entry_in_powers(pairs: Sequence[Any], merged: Sequence[Any], n: Any) -> Any:
    """For the query's pair of times and those of each G. `merged` has the times of G in order."""
    query, *context = map(_all_ones, pairs)
    if len(context) == 1:
        return MEAN(query * context[0])
    one, two = (share.xreplace({sympy.Symbol("n"): n}) for share in _shares())
    return MEAN(query * (one * _all_ones(merged) + two * prod(context)))


def definitions(p: Any) -> dict[Any, Any]:
    """q(t), P01(k) and P11(k). The first is in terms of the others, and the last of P01."""
    time = _TIMES[3]
    return {_AT_ONE(time): _step(sympy.Matrix([[1 - p, p]]), time - 1)[1], **_kernel_power()}


def sizes(setting: Setting) -> tuple[Any, Any]:
    """n and p in SymPy."""
    return _value(setting.n), _value(setting.p)


def _value(value: Any) -> Any:
    return sympy.Symbol(value) if isinstance(value, str) else sympy.Rational(value)


class LsaGeneralForm:
    """H and b for every d, as SymPy formulas in the indices.

    `H` is the entry at the features x_i G_st and x_j G_uv, for i <= j, s <= t and u <= v, where
    T1 <= ... <= T4 are s, t, u, v in order. `b` is the entry at x_i G_st. `definitions` has the
    functions that they name, and `Expectation` is the mean over p01 and p11.
    """

    def __init__(self, setting: Setting) -> None:
        if clash := _TAKEN & set(setting.symbols):
            raise InputError(f"the name {clash.pop()} already has a meaning; choose another")
        i, j, s, t, u, v = _TIMES
        self._setting, (n, p) = setting, sizes(setting)
        self.H = entry_in_powers([(i, j), (s, t), (u, v)], SORTED, n)
        self.b = entry_in_powers([(i, _D + 1), (s, t)], (), n)
        self.label_mean = MEAN(_all_ones([_D + 1]))
        self.definitions = definitions(p)

    def given_kernel(self, formula: Any) -> Any:
        """What `Expectation` averages in a formula, written out in p01 and p11."""
        return self._written_out(formula, sympy.S)

    def _written_out(self, formula: Any, tidy: Callable[[Any], Any]) -> Any:
        formula = formula.replace(MEAN, lambda inside: inside)
        for name in (_AT_ONE(_TIMES[3]), _POWER[1](_K), _POWER[0](_K)):
            meaning = sympy.Lambda(name.args, self.definitions[name])
            formula = formula.xreplace(
                {call: tidy(meaning(*call.args)) for call in formula.atoms(name.func)}
            )
        return formula

    def entry(self, *times: object, d: object = None) -> Any:
        """The formula's value at the times i, j, s, t, u, v of H, or with d at i, s, t of b.

        >>> from lemmacheck import derive_lsa
        >>> derive_lsa("d").entry(1, 1, 1, 1, 2, 2)
        p**2/2
        """
        if len(times) != (6 if d is None else 3):
            raise InputError("an entry has 6 times (in H), or 3 times and d (in b)")
        read = [whole_number(time, "a time", MAX_TIME) for time in times]
        context = [sorted(read[k : k + 2]) for k in range(len(read) // 3, len(read), 2)]
        if d is None:
            values = [*sorted(read[:2]), *context[0], *context[1], *sorted(read[2:])]
            return self._mean(self.H, dict(zip((*_TIMES, *SORTED), values, strict=True)))
        last = whole_number(d, "d", MAX_TIME)
        if read[0] > last or max(read) > last + 1:
            raise InputError(f"with d = {last}, i is at most {last}, and s and t at most d + 1")
        i, _, s, t, _, _ = _TIMES
        return self._mean(self.b, {i: read[0], s: context[0][0], t: context[0][1], _D: last})

    def _mean(self, formula: Any, times: dict[Any, int]) -> Any:
        at_times = formula.xreplace({name: sympy.Integer(time) for name, time in times.items()})
        prior = self._setting.prior.converted(_value)
        model = SampleModel(1, latent={_P01: prior, _P11: prior}, draw={})
        return model.expect(self._written_out(at_times, sympy.cancel))

    def to_json(self) -> dict[str, Any]:
        return {
            "d": "d",
            **self._setting.fields(),
            "symbols": ["d", *self._setting.symbols],
            "features": ["x[i]*G[s,t]"],
            **{name: str(getattr(self, name)) for name in ("H", "b", "label_mean")},
            "where": {str(name): str(meaning) for name, meaning in self.definitions.items()},
            "conditions": _CONDITIONS,
        }

    def to_latex(self) -> str:
        return aligned(self._rows, "align*")

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {aligned(self._rows, 'aligned')}$"

    @cached_property
    def _rows(self) -> list[Row]:
        return [
            ("H_{ist,\\,juv}", latex_form(self.H)),
            ("b_{ist}", latex_form(self.b)),
            (r"\mathbb{E}[y]", latex_form(self.label_mean)),
            *definition_rows(self.definitions),
            ("", r"\text{for } 1 \le i \le j \le d, \quad 1 \le s \le t \le d+1, \quad "
             r"1 \le u \le v \le d+1,"),
            ("", r"\text{where } T_1 \le T_2 \le T_3 \le T_4 \text{ are } s, t, u, v "
             r"\text{ in order}"),
        ]  # fmt: skip

    def __str__(self) -> str:
        given = [f"{name} = {x}" for name, x in self._setting.fields().items() if x != name]
        return "\n".join(
            [
                ", ".join(["One-layer linear self-attention: any d", *given]),
                "loss(X) = X' H X - 2 b' X + E[y], with a feature x_i*G[s,t] for each (i,s,t)",
                "",
                f"H[(i,s,t),(j,u,v)] = {text_form(self.H)}",
                f"b[(i,s,t)] = {text_form(self.b)}",
                f"E[y] = {text_form(self.label_mean)}",
                f"  for {', '.join(_CONDITIONS[:3])}; H is symmetric",
                f"  where {_CONDITIONS[3]}",
                *definition_lines(self.definitions),
            ]
        )

    def __repr__(self) -> str:
        return f"<LsaGeneralForm {self._setting.fields()['prior']}>"


_CONDITIONS = [
    "1 <= i <= j <= d",
    "1 <= s <= t <= d + 1",
    "1 <= u <= v <= d + 1",
    "T1 <= T2 <= T3 <= T4 are s, t, u, v in order",
]
_MEANINGS = ["the chance of a 1 at time t", "from 0 to 1 in k steps", "from 1 to 1 in k steps"]


def definition_lines(named: dict[Any, Any]) -> list[str]:
    lines = [f"  where {name} = {text_form(meaning)}" for name, meaning in named.items()]
    explained = [f"{line}, {meaning}" for line, meaning in zip(lines, _MEANINGS, strict=True)]
    return [*explained, "  E[...] is the mean over p01 and p11, drawn independently from the prior"]


def definition_rows(named: dict[Any, Any]) -> list[Row]:
    return [(latex_form(name), latex_form(meaning)) for name, meaning in named.items()]
