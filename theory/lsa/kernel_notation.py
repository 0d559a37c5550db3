"""Formulas in powers of the kernel, written with each chain's factors in the order of time."""

import re
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

MEAN = sympy.Function("Expectation")  # over the kernel


def text_form(formula: Any) -> str:
    return _write(formula, latex=False)


def latex_form(formula: Any) -> str:
    return _write(formula, latex=True)


def _write(part: Any, latex: bool) -> str:
    if part.func == MEAN:
        inside = _write(part.args[0], latex)
        return rf"\mathbb{{E}}\Bigl[{inside}\Bigr]" if latex else f"E[{inside}]"
    if isinstance(part, AppliedUndef):
        name, argument = part.func.__name__, _write(part.args[0], latex)
        if not latex:
            return f"{name}({argument})"
        argument = argument.replace(" ", "")
        return f"{name}({argument})" if len(name) == 1 else f"P^{{{argument}}}_{{{name[1:]}}}"
    if part.is_Add:
        terms = sorted(part.args, key=_place_in_a_sum)
        signed = (
            f" - {_write(-x, latex)}" if x.could_extract_minus_sign() else f" + {_write(x, latex)}"
            for x in terms
        )
        return re.sub(r"^ (\+ |(-) )", r"\2", "".join(signed))
    if part.is_Mul:
        return _product(part, latex)
    if part.is_Pow and not part.exp.is_number:
        base, exponent = _factor(part.base, latex), _write(part.exp, latex)
        return f"{base}^{{{exponent}}}" if latex else f"{base}**{exponent}"
    return str(sympy.latex(part) if latex else part)


def _place_in_a_sum(term: Any) -> tuple[Any, ...]:
    """Positive terms first: those of fewer chains, then d, then numbers, then other names."""
    calls = term.atoms(AppliedUndef)
    chains = sum(call.func.__name__ == "q" for call in calls)
    plain = [str(term) != "d", not term.is_number, term.count_ops()]
    return term.could_extract_minus_sign(), chains, not calls, *plain


def _product(part: Any, latex: bool) -> str:
    """The weight, and then the chances."""
    weight, chances = part.as_independent(AppliedUndef, as_Add=False)
    above, below = sympy.fraction(weight)
    top, bottom = (
        _write(x, latex)
        if latex and below != 1 and x.is_Add
        else _joined(sorted(sympy.Mul.make_args(x), key=sympy.count_ops), latex)
        for x in (above, below)
    )
    quotient = rf"\frac{{{top}}}{{{bottom}}}" if latex else f"{top}/{bottom}"
    written = [
        top if bottom == "1" else quotient,
        _joined(sorted(sympy.Mul.make_args(chances), key=_place_in_time), latex),
    ]
    return (r" \, " if latex else "*").join(text for text in written if text != "1")


def _place_in_time(factor: Any) -> tuple[Any, ...]:
    latest = max((symbol.name for symbol in factor.free_symbols), default="")
    return factor.is_Add, latest, str(factor).swapcase()


def _joined(factors: list[Any], latex: bool) -> str:
    return (r" \, " if latex else "*").join(_factor(factor, latex) for factor in factors)


def _factor(part: Any, latex: bool) -> str:
    text = _write(part, latex)
    if not part.is_Add:
        return text
    return rf"\Bigl({text}\Bigr)" if latex and part.has(AppliedUndef) else f"({text})"
