"""One entry of H or b, without the matrix: a value at any times, or a formula in them."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.expectations.conversion import to_expression
from lemmacheck.theory.expectations.engine import Expansion
from lemmacheck.theory.expectations.ratio import Ratio, ring_of
from lemmacheck.theory.lsa import powers
from lemmacheck.theory.lsa.closed_form import ClosedForm, closed_form
from lemmacheck.theory.lsa.factoring import shortest
from lemmacheck.theory.lsa.general import definition_lines, definition_rows
from lemmacheck.theory.lsa.kernel_notation import latex_form, text_form
from lemmacheck.theory.lsa.layout import TEXT
from lemmacheck.theory.lsa.moments import Chains
from lemmacheck.theory.lsa.printing import formula, with_decimal
from lemmacheck.theory.lsa.setting import (
    DEFAULT_PRIOR,
    Setting,
    read_name,
    read_prior,
    read_setting,
    whole_number,
)
from lemmacheck.theory.lsa.typesetting import aligned, expansion_latex

MAX_TIME = 20_000  # under uniform(0,1)
MAX_TIME_BY_DIGITS = 4_000  # under another prior: the time, times the digits of a parameter
MAX_TIME_SYMBOLIC_PRIOR = 13


def lsa_entry(
    *times: object, d: object = None, n: object = None, p: object = None, prior: str = DEFAULT_PRIOR
) -> "LsaEntry":
    """E[x_i x_j G_st G_uv] of H for times i, j, s, t, u, v; or E[y x_j G_st] of b for j, s, t.

    Times count from 1, and the label's is d + 1. An entry of H does not depend on d. Names in
    place of numbers give the closed form, for times in order: i <= j, s <= t and u <= v.

    >>> print(lsa_entry(2, 2, 2, 2, 2, 2, n=1, p="1/2"))
    E[x2*x2*G[2,2]*G[2,2]] = 7/24 ~ 0.2916666667
    """
    if len(times) not in (3, 6):
        raise InputError(f"an entry has 6 times (in H) or 3 (in b), not {len(times)}")
    setting, last = read_setting(n, p, prior), _time("d" if d is None else d, "d")
    read = [_time(time, "a time") for time in times]
    inputs = len(times) // 3
    for place, time in enumerate(read):
        limit = last if place < inputs else last + 1
        if isinstance(time, int) and isinstance(limit, int) and time > limit:
            raise InputError(f"with d = {last}, the time {time} is past the last one, {limit}")
    names = [f"x{time}" if isinstance(time, int) else f"x[{time}]" for time in read[:inputs]]
    names += [f"G[{s},{t}]" for s, t in _pairs(read[inputs:])]
    if inputs == 1:
        names, read = ["y", *names], [read[0], last + 1, *read[1:]]
    return LsaEntry(f"E[{'*'.join(names)}]", _derive(_pairs(read), setting))


def _time(value: object, what: str) -> Any:
    if name := read_name(value.name if isinstance(value, sympy.Symbol) else value):
        return sympy.Symbol(name)
    return whole_number(value, what, MAX_TIME)


def _pairs(times: Sequence[Any]) -> list[Any]:
    pairs = zip(times[::2], times[1::2], strict=True)
    return [(t, s) if sympy.Add(s, -t).is_positive else (s, t) for s, t in pairs]


class LsaEntry:
    """One entry. Printing names the parts that a closed form repeats; `value` writes them out."""

    def __init__(self, name: str, form: Expansion | ClosedForm) -> None:
        self._name, self._form = name, form

    @cached_property
    def value(self) -> Any:
        """A SymPy expression, in plain symbols."""
        form = self._form
        return form.written_out() if isinstance(form, ClosedForm) else to_expression(form.total())

    def to_json(self) -> dict[str, Any]:
        if isinstance(self._form, Expansion):
            return {"entry": self._name, "value": formula(self._form), "where": {}}
        where = {str(name): str(meaning) for name, meaning in self._form.definitions.items()}
        fields = {"entry": self._name, "value": str(self._form.formula), "where": where}
        return fields | {"conditions": [str(rule) for rule in self._form.conditions]}

    def to_latex(self) -> str:
        if isinstance(self._form, Expansion):
            return expansion_latex(self._form)
        form = self._form
        if form.is_long:
            rows = [(r"\text{entry}", latex_form(form.in_powers)), *definition_rows(form.powers)]
        else:
            rows = [(r"\text{entry}", sympy.latex(form.formula))]
        rows += [(sympy.latex(name), sympy.latex(meaning)) for name, meaning in form.shown.items()]
        rows += [("", rf"\text{{for }} {sympy.latex(rule)}") for rule in form.conditions]
        return aligned(rows, "aligned", broken=form.is_long)

    def __str__(self) -> str:
        form = self._form
        if isinstance(form, Expansion):
            total = form.total()
            value = with_decimal(total) if total.is_number() else TEXT.write(shortest(form))
            return f"{self._name} = {value}"
        lines = [f"{self._name} = {text_form(form.in_powers) if form.is_long else form.formula}"]
        if form.conditions:
            lines += [f"  for {', '.join(map(str, form.conditions))}"]
        lines += [f"  where {name} = {meaning}" for name, meaning in form.shown.items()]
        if form.is_long:
            lines += [*definition_lines(form.powers), "--json has the mean worked out"]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<LsaEntry {self._name}>"

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.to_latex()}$"


def _derive(pairs: Sequence[Any], setting: Setting) -> Expansion | ClosedForm:
    if all(isinstance(time, int) for pair in pairs for time in pair):
        return _at_numbers(pairs, setting)
    if setting.prior != read_prior(DEFAULT_PRIOR):
        raise InputError(
            f"the closed form in the times is for the prior {DEFAULT_PRIOR} only; "
            "--d d gives the formula in powers of the kernel, for any prior"
        )
    return closed_form(pairs, setting)


def _at_numbers(pairs: Sequence[Any], setting: Setting) -> Expansion:
    latest = max(map(max, pairs))
    if setting.symbolic_prior:
        _check_time(latest, MAX_TIME_SYMBOLIC_PRIOR)
        return Chains(latest, setting).table(pairs[:1], [pairs[1:]])[0][0]
    uniform = setting.prior == read_prior(DEFAULT_PRIOR)
    if not uniform:
        _check_time(latest, MAX_TIME_BY_DIGITS // max(map(_digits, setting.prior.parameters())))
    ring, prior = ring_of(setting.symbols), setting.prior.converted(to_fmpq)
    n, p = Ratio.of(ring, setting.n), Ratio.of(ring, setting.p)

    def moment(terms: powers.Terms) -> Ratio:
        means = powers.uniform_expectation(terms) if uniform else powers.expectation(terms, prior)
        return Ratio(sum((mean * p.top**a for a, mean in means.items()), ring.constant(0)))

    cases = powers.cases(pairs, sorted(time for pair in pairs[1:] for time in pair), n)
    return Expansion(tuple((weight, moment(terms)) for weight, terms in cases))


def _digits(value: Fraction) -> int:
    return len(str(max(value.numerator, value.denominator)))


def _check_time(time: int, limit: int) -> None:
    if time > limit:
        raise InputError(f"under this prior, the time {time} is over the limit of {limit:,}")
