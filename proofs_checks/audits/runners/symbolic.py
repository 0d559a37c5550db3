"""Comparisons of SymPy expressions and matrices, for all values of their symbols.

Each entry becomes a claim. The kernel's normal form settles most, and the claim engine the rest,
so a refutation has an exact point that was checked again. SymPy built the sides, so it is always
named in `trusts`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits

from lemmacheck.proofs_checks.audits.comparisons import Comparison
from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import AUDIT_CODE, CLAIM_SECONDS, Item
from lemmacheck.proofs_checks.audits.runners.symbols import domain_of, symbols_used
from lemmacheck.proofs_checks.audits.showing import first_lines, show, show_case
from lemmacheck.proofs_checks.audits.sides import entries, scalar
from lemmacheck.proofs_checks.audits.tally import comparisons_of, describe
from lemmacheck.proofs_checks.deciding.engine import decide
from lemmacheck.proofs_checks.kernel import OPAQUE, VERSION, Rejected, proved, proved_by_parts
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.printing import domain_text, to_plain
from lemmacheck.theory.language.sympy_reading import SympyReader
from lemmacheck.theory.language.tree import (
    Apply,
    Claim,
    Domain,
    Expr,
    Number,
    Relation,
    free_variables,
    walk,
)

MAX_OPEN = 3  # after this many undecided parts, the engine gets only a moment for each
MOMENT_SECONDS = 1.0
_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))
BY_FORM = "the normal form"


def symbolic(item: Item, context: Context) -> Result:
    with symbols_used(item.function) as used:
        comparisons = list(comparisons_of(item.bound(**context.offered)()))
    parts = [part for comparison in comparisons for part in _parts(comparison)]
    if not parts:
        raise InputError("the check compared nothing")
    sides = [side for part in parts for side in part[2:]]
    argument = _Argument(item, context, domain_of(item, sides, used))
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


def _divisors(node: Expr) -> list[Expr]:
    """Innermost first, and none from under a binder or with no variable."""
    if not isinstance(node, Apply):
        return []
    inner = [divisor for arg in node.args for divisor in _divisors(arg)]
    own = [node.args[1]] if node.head == "/" and free_variables(node.args[1]) else []
    return list(dict.fromkeys(inner + own))


def _nonzero(divisors: list[Expr]) -> list[Relation]:
    return [Relation("!=", divisor, _ZERO) for divisor in divisors]


def _is_opaque(relations: Iterable[Relation]) -> bool:
    return any(isinstance(n, Apply) and n.head == OPAQUE for r in relations for n in walk(r))


class _Argument:
    """What has been shown so far of one item's entries."""

    def __init__(self, item: Item, context: Context, domain: Claim) -> None:
        self.item, self.seed, self.domain = item, context.seed, domain
        self.where_defined = item.settings["where_defined"]
        self.reader = SympyReader(domain.domains, unknowns={})
        self.point: dict[str, Any] | None = None  # the latest that met a claim's assumptions
        self.divisors: set[Expr] = set()  # those already seen to
        self.proved: list[Result] = []
        self.by_form = 0
        self.lines: list[str] = []
        self.open: list[str] = []  # what was not proved
        self.untried: str | None = None  # an entry that could not even be tested

    def emptiness(self) -> Result | None:
        """The result if the domain has no point, since every identity would then hold."""
        true = Relation(">", _ONE, _ZERO)  # as an assumption, it makes the engine give a point
        trivial = Claim((true,), self.domain.domains, (*self.domain.assumptions, true))
        result = decide(trivial, timeout=CLAIM_SECONDS, seed=self.seed)
        self.point = result.point
        return self._ending(result)

    def settle(self, op: str, left: Any, right: Any) -> Result | None:
        """Take in one entry, and return the result that ends the check if there is one."""
        try:
            link = Relation(op, self.reader.read(left), self.reader.read(right))
        except InputError as error:
            self.untried = f"{f'{left} {op} {right}':.200} ({error})"
            return None
        divisors = list(dict.fromkeys(_divisors(link.left) + _divisors(link.right)))
        if ending := next(filter(None, map(self._divide_by, divisors)), None):
            return ending
        result = self._decide(link, _nonzero(divisors), lambda: f"{left} {op} {right}")
        self.by_form += result is not None and result.method == BY_FORM
        return self._ending(result)

    def _divide_by(self, divisor: Expr) -> Result | None:
        """A divisor has a value, and unless `where_defined` is set, that value is not 0.

        Once that is shown, every entry that divides by it may assume that it is not 0.
        """
        if divisor in self.divisors:
            return None
        self.divisors.add(divisor)
        link = Relation("==", divisor, divisor) if self.where_defined else _nonzero([divisor])[0]
        words = "{} is defined" if self.where_defined else "{} != 0"
        given = _nonzero(_divisors(divisor))
        result = self._decide(link, given, lambda: words.format(to_plain(divisor)))
        if result is not None and result.verdict == "refuted":
            part = f"1/({to_plain(divisor)})"
            return self.item.result("undefined", witness=result.witness, part=part)
        return self._ending(result)

    def _decide(
        self, link: Relation, given: list[Relation], words: Callable[[], str]
    ) -> Result | None:
        """None where an unknown function stands in a claim that is not proved."""
        names = sorted(set().union(*map(free_variables, [link, *given])))
        domains = {**dict.fromkeys(names, Domain()), **self.domain.domains}
        claim = Claim((link,), domains, (*self.domain.assumptions, *given))
        result = self._replayed(claim, {"format": VERSION, "proofs": []}, BY_FORM)
        if result is None and not _is_opaque([link, *given]):
            seconds = CLAIM_SECONDS if len(self.open) < MAX_OPEN else MOMENT_SECONDS
            result = decide(claim, timeout=seconds, seed=self.seed)
            self.point = {**(self.point or {}), **result.point} if result.point else self.point
        elif result is None and (proof := prove(claim, timeout=MOMENT_SECONDS)):
            result = self._replayed(claim, proof.certificate, proof.method)
        if result is None:
            self.untried = f"{words():.200} (it was not proved, and has unknown functions)"
        elif result.verdict == "proved":
            self.proved.append(result)
            self.lines += (
                [] if result.method == BY_FORM else [f"{words():.200}, by {result.method}."]
            )
        elif result.verdict == "tested":
            self.open.append(f"{words():.200} ({result.coverage})")
        return result

    def _replayed(self, claim: Claim, certificate: dict[str, Any], method: str) -> Result | None:
        point = None
        if self.point is not None and not _is_opaque(claim.assumptions):
            point = {name: self.point.get(name, "1") for name in claim.domains}
        with suppress(Rejected):
            return self.item.result(**proved(claim, certificate, point, method=method))
        return None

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
                parts.append(f"{self.by_form:,} of {total:,} entries follow from the normal form")
            parts.append(f"not proved: {'; '.join(self.open[:MAX_OPEN])}")
            return self.item.result("tested", coverage="; ".join(parts))
        if sizes:
            return self.item.result("tested", coverage=f"{sizes}: proved there{self._where()}")
        method = BY_FORM if self.by_form else "the claim engine"
        steps, trusts = self._proof(total), [AUDIT_CODE, "SymPy"]
        whole = proved_by_parts(self.proved, method=method, steps=steps, trusts=trusts)
        return self.item.result(**whole)

    def _proof(self, total: int) -> list[str]:
        if not self.by_form:
            opening = "Each comparison is proved as a claim"
        elif total == 1:
            opening = "The normal form of the two sides shows it"
        else:
            opening = f"In {self.by_form:,} of {total:,} entries the normal form shows it"
        return [f"{opening}{self._where()}.", *first_lines(self.lines)]

    def _where(self) -> str:
        named = [f"{name} {domain_text(domain)}" for name, domain in self.domain.domains.items()]
        conditions = ", ".join([*named, *map(to_plain, self.domain.assumptions)])
        where = f", for {conditions}" if conditions else ""
        return f"{where}, wherever no denominator vanishes" if self.where_defined else where
