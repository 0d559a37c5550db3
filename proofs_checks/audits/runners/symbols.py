"""The domain of a symbolic check: what was declared, narrowed to what its symbols carry.

SymPy uses a symbol's assumptions as it builds, and may leave no trace of the symbol: with a
positive x, `Abs(x)/x` is 1. So the symbols that a check makes or names are gathered too.
"""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import CodeType
from typing import Any

import sympy

from lemmacheck.proofs_checks.audits.item import Item
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_claim, variable_name
from lemmacheck.theory.language.sympy_reading import symbol_domains
from lemmacheck.theory.language.tree import Claim, Domain


@contextmanager
def symbols_used(function: Any) -> Iterator[set[Any]]:
    """The symbols that a function's code names, and those that are made within this block."""
    found, making = set(_named_symbols(function)), vars(sympy.Symbol)["__new__"]

    def recording(*args: Any, **assumptions: Any) -> Any:
        found.add(symbol := making.__func__(*args, **assumptions))
        return symbol

    sympy.Symbol.__new__ = staticmethod(recording)
    try:
        yield found
    finally:
        sympy.Symbol.__new__ = making


def _named_symbols(function: Any) -> Iterator[Any]:
    """Through its globals and its closure, and those of the functions of its own module."""
    waiting, seen = [function], set()
    while waiting:
        if isinstance(value := waiting.pop(), sympy.Expr):
            yield from value.atoms(sympy.Symbol)
        elif inspect.isfunction(value) and value not in seen:
            seen.add(value)
            if value.__module__ == function.__module__:
                waiting += map(value.__globals__.get, _names(value.__code__))
                for cell in value.__closure__ or ():
                    with suppress(ValueError):  # it has no value yet
                        waiting.append(cell.cell_contents)


def _names(code: CodeType) -> set[str]:
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def domain_of(item: Item, sides: Iterable[Any], used: Iterable[Any]) -> Claim:
    """A claim with no links. Its variables are those that are declared or carry assumptions."""
    symbols = {symbol for side in sides for symbol in side.free_symbols if symbol.is_Symbol}
    carried = symbol_domains(symbols)
    claim = read_claim(
        "0 == 0", carried | dict(item.settings["vars"] or {}), item.settings["assume"]
    )
    cancelled = claim.domains.keys() - {variable_name(symbol.name) for symbol in symbols}
    assumed = [carried]
    for symbol in used:
        with suppress(InputError):  # a name that claims cannot have is not a declared one
            if variable_name(symbol.name) in cancelled:
                assumed.append(symbol_domains([symbol]))
    domains = dict(claim.domains)
    for texts in assumed:
        for name, own in read_claim("0 == 0", texts).domains.items():
            domains[name] = _narrowed(domains[name], own)
    return Claim((), domains, claim.assumptions)


def _narrowed(domain: Domain, by: Domain) -> Domain:
    if by.low is not None and (
        domain.low is None or (by.low, by.low_open) > (domain.low, domain.low_open)
    ):
        domain = replace(domain, low=by.low, low_open=by.low_open)
    if by.high is not None and (
        domain.high is None or (-by.high, by.high_open) > (-domain.high, domain.high_open)
    ):
        domain = replace(domain, high=by.high, high_open=by.high_open)
    return replace(domain, integer=domain.integer or by.integer)
