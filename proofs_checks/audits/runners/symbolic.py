"""Comparisons of SymPy expressions and matrices, for all values of their symbols.

An equality is proved by the rational normal form, once everything in it is shown to be defined.
What that leaves, and every inequality, goes to the claim engine, so a refutation always has an
exact point that was checked again. SymPy built the sides, so it is always named in `trusts`.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits

from lemmacheck.proofs_checks.audits.comparisons import Comparison
from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import AUDIT_CODE, CLAIM_SECONDS, Item
from lemmacheck.proofs_checks.audits.rational_form import doubtful_parts, same_function
from lemmacheck.proofs_checks.audits.showing import first_lines, show, show_case
from lemmacheck.proofs_checks.audits.sides import entries, scalar
from lemmacheck.proofs_checks.audits.tally import comparisons_of, describe
from lemmacheck.proofs_checks.deciding.engine import decide
from lemmacheck.proofs_checks.kernel import proved_on_trust
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.printing import domain_text, to_plain
from lemmacheck.theory.language.symbolic import as_text, expression_from_sympy
from lemmacheck.theory.language.tree import (
    Claim,
    Domain,
    Number,
    Relation,
    free_variables,
)

MAX_OPEN = 3  # after this many undecided parts, the engine gets only a moment for each
MOMENT_SECONDS = 1.0
_ZERO = Number(Fraction(0))


def symbolic(item: Item, context: Context) -> Result:
    comparisons = list(comparisons_of(item.bound(**context.offered)()))
    parts = [part for comparison in comparisons for part in _parts(comparison)]
    if not parts:
        raise InputError("the check compared nothing")
    argument = _Argument(item, context, _domain(item, [s for part in parts for s in part[2:]]))
    if emptiness := argument.emptiness():
        return emptiness
    for comparison, at, left, right in parts:
        if ending := argument.settle(comparison.op, left, right):
            if ending.verdict != "skipped":
                ending.witness = {**show_case(at), **(ending.witness or {})}
                ending.link = describe(comparison)
            return ending
    return argument.conclusion(len(parts))


def _parts(comparison: Comparison) -> Iterator[tuple[Comparison, dict[str, Any], Any, Any]]:
    if comparison.op == "undefined" or comparison.tolerance is not None:
        raise InputError("a symbolic check takes neither undefined() nor a tolerance")
    for entry, left, right in entries(comparison.left, comparison.right):
        at = {**(comparison.at or {}), **({"entry": show(entry)} if entry else {})}
        yield comparison, at, _expression(left), _expression(right)


def _expression(side: Any) -> Any:
    value = side if isinstance(side, sympy.Expr) else scalar(side)
    value = sympy.S(value) if isinstance(value, int | Fraction) else value
    if not isinstance(value, sympy.Expr) or value.has(sympy.Float):
        raise InputError(f"a symbolic side must be exact, with no float in it: {side!s:.60}")
    if not value.is_commutative:
        raise InputError(
            f"a matrix symbol needs explicit entries; use .as_explicit(): {side!s:.60}"
        )
    limitless = value.xreplace({part: sympy.Dummy() for part in value.atoms(ExprWithLimits)})
    if limitless.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise InputError(f"a side has no finite value: {side!s:.60}")
    return value


def _domain(item: Item, sides: list[Any]) -> Claim:
    """The declared domains, narrowed to what the symbols carry, which SymPy may have relied on."""
    symbols = {symbol for side in sides for symbol in side.free_symbols if symbol.is_Symbol}
    _, carried = as_text([sympy.Eq(s, 0, evaluate=False) for s in sorted(symbols, key=str)], {})
    claim = read_claim(
        "0 == 0", carried | dict(item.settings["vars"] or {}), item.settings["assume"]
    )
    own = read_claim("0 == 0", carried).domains
    domains = {name: _narrowed(d, own.get(name, Domain())) for name, d in claim.domains.items()}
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


class _Argument:
    """What has been shown so far of one item's entries."""

    def __init__(self, item: Item, context: Context, domain: Claim) -> None:
        self.item, self.seed, self.domain = item, context.seed, domain
        self.where_defined = item.settings["where_defined"]
        self.defined: set[Any] = set()
        self.by_form = 0
        self.lines: list[str] = []
        self.trusts = [AUDIT_CODE, "SymPy"]
        self.open: list[str] = []  # what was not proved
        self.untried: str | None = None  # an entry that could not even be tested

    def emptiness(self) -> Result | None:
        """The result if the domain has no point, since every identity would then hold."""
        trivial = replace(self.domain, links=(Relation("==", _ZERO, _ZERO),))
        return self._ending(decide(trivial, timeout=CLAIM_SECONDS, seed=self.seed))

    def settle(self, op: str, left: Any, right: Any) -> Result | None:
        """Take in one entry, and return the result that ends the check if there is one."""
        doubts = list(dict.fromkeys([*doubtful_parts(left), *doubtful_parts(right)]))
        given = [part for kind, part in doubts if self.where_defined and kind == "denominator"]
        if op in ("==", "<=", ">=") and same_function(left, right):
            self.by_form += 1
            faults = (self._define(kind, part, given) for kind, part in doubts if part not in given)
            return next(filter(None, faults), None)
        result = self._decide(op, left, right, given)
        if result is None:
            self.untried = self.open[-1]
        return self._ending(result)

    def _define(self, kind: str, part: Any, given: list[Any]) -> Result | None:
        if part in self.defined:
            return None
        self.defined.add(part)
        if kind == "function":
            return self._ending(self._decide("==", part, part, given, f"{part} is defined"))
        result = self._decide("!=", part, sympy.S.Zero, given)
        if result is not None and result.verdict == "refuted":
            return self.item.result("undefined", witness=result.witness, part=f"1/({part})")
        return self._ending(result)

    def _decide(
        self, op: str, left: Any, right: Any, nonzero: list[Any], words: str | None = None
    ) -> Result | None:
        """The engine's result, or None if the claim language cannot say this."""
        words = f"{words or f'{left} {op} {right}':.200}"
        try:
            link = Relation(op, expression_from_sympy(left), expression_from_sympy(right))
            given = [Relation("!=", expression_from_sympy(part), _ZERO) for part in nonzero]
        except InputError as error:
            self.open.append(f"{words} ({error})")
            return None
        names = sorted(set().union(*map(free_variables, [link, *given])))
        domains = {**dict.fromkeys(names, Domain()), **self.domain.domains}
        claim = Claim((link,), domains, (*self.domain.assumptions, *given))
        seconds = CLAIM_SECONDS if len(self.open) < MAX_OPEN else MOMENT_SECONDS
        result = decide(claim, timeout=seconds, seed=self.seed)
        if result.verdict == "proved":
            self.lines.append(f"{words}, by {result.method}.")
            self.trusts += result.trusts or ()
        elif result.verdict == "tested":
            self.open.append(f"{words} ({result.coverage})")
        return result

    def _ending(self, result: Result | None) -> Result | None:
        if result is None or result.verdict in ("proved", "tested"):
            return None
        kept = ("witness", "values", "part", "reason", "vacuous")
        return self.item.result(result.verdict, **{name: getattr(result, name) for name in kept})

    def conclusion(self, total: int) -> Result:
        sizes = self.item.settings["sizes"]
        if self.untried:
            return self.item.result("skipped", reason=f"it could not be decided: {self.untried}")
        if self.open:
            parts = [sizes] if sizes else []
            if self.by_form:
                parts.append(f"{self.by_form:,} of {total:,} entries have the same normal form")
            parts.append(f"not proved: {'; '.join(self.open[:MAX_OPEN])}")
            return self.item.result("tested", coverage="; ".join(parts))
        if sizes:
            return self.item.result("tested", coverage=f"{sizes}: proved there{self._where()}")
        method = "a rational normal form" if self.by_form else "the claim engine"
        trusts = list(dict.fromkeys(self.trusts))
        return self.item.result(**proved_on_trust(trusts, method=method, steps=self._proof(total)))

    def _proof(self, total: int) -> list[str]:
        if not self.by_form:
            opening = "Each comparison is proved as a claim"
        elif total == 1:
            opening = "The two sides are the same rational function"
        else:
            opening = (
                f"In {self.by_form:,} of {total:,} entries the sides are the same rational function"
            )
        return [f"{opening}{self._where()}.", *first_lines(self.lines)]

    def _where(self) -> str:
        named = [f"{name} {domain_text(domain)}" for name, domain in self.domain.domains.items()]
        conditions = ", ".join([*named, *map(to_plain, self.domain.assumptions)])
        where = f", for {conditions}" if conditions else ""
        return f"{where}, wherever no denominator vanishes" if self.where_defined else where
