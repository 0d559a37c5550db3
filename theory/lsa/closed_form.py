"""An entry of H or b under uniform(0,1), as a formula in its times."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import sympy

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.expectations.conversion import to_expression
from lemmacheck.theory.lsa.general import SORTED, definitions, entry_in_powers, sizes
from lemmacheck.theory.lsa.powers import cases, mixed_moment
from lemmacheck.theory.lsa.setting import Setting

_MIXED = [sympy.Function(f"m{r}") for r in range(7)]
_MOST_MOMENTS_SHOWN = 6  # a formula with more is printed in powers of the kernel
_K = sympy.Symbol("k")


@dataclass(frozen=True)
class ClosedForm:
    """A formula in the mixed moments m0, ..., m6 and the sorted times T1, ..., T4 of the two G.

    `in_powers` is the same before the mean is taken, in the functions of `powers`.
    """

    formula: Any
    definitions: dict[Any, Any]
    conditions: list[Any]  # the order of the times, where their names leave it open
    in_powers: Any
    powers: dict[Any, Any]

    @property
    def is_long(self) -> bool:
        return len(self.formula.atoms(*_MIXED)) > _MOST_MOMENTS_SHOWN

    @property
    def shown(self) -> dict[Any, Any]:
        """The definitions that go with the formula that is printed."""
        return {x: y for x, y in self.definitions.items() if x in SORTED or not self.is_long}

    def written_out(self) -> Any:
        calls = {
            call: self.definitions[call.func(_K)].xreplace({_K: call.args[0]})
            for call in self.formula.atoms(*_MIXED)
        }
        whole = self.formula.xreplace(calls)
        with sympy.evaluate(False):  # or SymPy spends seconds on the sign of each Min and Max
            return whole.xreplace({t: self.definitions.get(t, t) for t in SORTED})


def closed_form(pairs: Sequence[Any], setting: Setting) -> ClosedForm:
    """For the query's pair of times and those of each G, each pair in increasing order."""
    taken = {str(name) for name in (*_MIXED, *SORTED)}
    if clash := taken & {symbol.name for symbol in sympy.Tuple(*pairs).free_symbols}:
        raise InputError(f"the name {clash.pop()} already has a meaning; choose another")
    n, p = sizes(setting)
    merged = _merge(*pairs[1:]) if len(pairs) == 3 else []
    named = {name: time for name, time in zip(SORTED, merged, strict=False) if not time.is_Atom}
    short = [name if name in named else time for name, time in zip(SORTED, merged, strict=False)]
    formula: Any = sum(
        weight * sympy.Add(*(c * p**a * _MIXED[r](k) for (a, r, k), c in terms.items()))
        for weight, terms in cases(pairs, short, n)
    )
    used = {call.func for call in formula.atoms(*_MIXED)}
    mixed = {
        function(_K): _mixed_moment(r) for r, function in enumerate(_MIXED) if function in used
    }
    times = [[sympy.S(time) for time in pair] for pair in pairs]
    return ClosedForm(
        formula,
        mixed | {t: x for t, x in named.items() if formula.has(t)},
        list(dict.fromkeys(s <= t for s, t in times if not (t - s).is_number and s != 1)),
        entry_in_powers(times, short, n),
        definitions(p),
    )


def _merge(first: Any, second: Any) -> list[Any]:
    """Two increasing pairs as one increasing list."""
    times = sympy.Tuple(*first, *second)
    positive = {x: sympy.Dummy(integer=True, positive=True) for x in times.free_symbols}
    s, t, u, v = times.xreplace(positive)
    middle = sympy.Max(s, u), sympy.Min(t, v)
    merged = sympy.Min(s, u), sympy.Min(*middle), sympy.Max(*middle), sympy.Max(t, v)
    return [time.xreplace({dummy: x for x, dummy in positive.items()}) for time in merged]


@cache
def _mixed_moment(r: int) -> Any:
    sign, alternating = sympy.symbols("sign alternating")
    parts = sympy.Poly(to_expression(mixed_moment(r)), sign, alternating).as_dict()
    values = (-1) ** _K, sympy.harmonic(_K) - sympy.harmonic(sympy.floor(_K / 2))
    return sum(sympy.factor(c) * values[0] ** i * values[1] ** j for (i, j), c in parts.items())
