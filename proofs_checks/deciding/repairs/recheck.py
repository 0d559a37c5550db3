"""What a repair asserts, and its replay from a report, with no search."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.deciding.evidence import check_witness, replay
from lemmacheck.proofs_checks.kernel import (
    Rejected,
    check_point,
    exact_sign,
    require,
)
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.witness_text import witness_groups
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import assemble_statement, read_statement
from lemmacheck.theory.language.domains import read_domain
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.sorts import with_values
from lemmacheck.theory.language.statement import Statement, adjustable, as_statement
from lemmacheck.theory.language.tree import (
    Apply,
    Claim,
    Domain,
    Relation,
    free_variables,
    substitute,
)

# A range is shown as it is stored, so it must be stored in the one form that `range_text` knows.
_RANGE = re.compile(r"(int|real) [(\[](-oo|[-0-9./e+]+), (oo|[-0-9./e+]+)[)\]]")
_VALUES = ("holds_at", "unrefuted_at", "fails_at")


def restricted(claim: Claim, name: str, domain: str) -> Claim:
    """The claim with another domain for one variable."""
    narrower, ends = read_domain(name, domain, claim.domains)
    return replace(
        claim, domains={**claim.domains, name: narrower}, assumptions=(*claim.assumptions, *ends)
    )


def with_constant(claim: Claim | Statement, name: str, value: str) -> Claim | Statement:
    """The claim with a value in place of one variable."""
    constant = parse_expression(value)
    require(not free_variables(constant), f"{value} is not a constant")

    def put(relation: Relation) -> Relation:
        sides = (substitute(side, {name: constant}) for side in (relation.left, relation.right))
        return Relation(relation.op, *sides)

    if isinstance(claim, Statement):
        values = {name: constant}
        sorts = {v: with_values(sort, values) for v, sort in claim.sorts.items() if v != name}
        assumptions = [substitute(assumption, values) for assumption in claim.assumptions]
        found = assemble_statement(list(map(put, claim.links)), sorts, assumptions)
        return replace(found, undeclared=tuple(v for v in claim.undeclared if v != name))
    return Claim(
        tuple(map(put, claim.links)),
        {other: domain for other, domain in claim.domains.items() if other != name},
        tuple(map(put, claim.assumptions)),
        tuple(other for other in claim.undeclared if other != name),
    )


def at_best(claim: Claim | Statement, best: Mapping[str, Any]) -> Claim | Statement:
    """The claim with its constant at the sharpest value found, or as it is if there is none."""
    if best["direction"] is None:
        return claim
    return with_constant(claim, best["name"], best["holds_at"] or best["unrefuted_at"])


def has_evidence(best: Mapping[str, Any]) -> bool:
    return best["holds_at"] is not None or best["fails_at"] is not None


def check_value(claim: Claim | Statement, name: str, value: str) -> None:
    """Raise Rejected unless a value of the constant lies in its domain."""
    check_point(Claim((), {name: domain_of(claim, name)}), {name: value})


def domain_of(claim: Claim | Statement, name: str) -> Domain:
    domain = as_statement(claim).sorts[name]
    if not isinstance(domain, Domain):
        raise Rejected(f"{name} is not a scalar")
    return domain


def direction(good: str, bad: str) -> str | None:
    """Which end of the values that hold is sought, given one of those and one that fails."""
    sign = exact_sign(Apply("-", (parse_expression(bad), parse_expression(good))))
    return {1: "largest", -1: "smallest"}.get(sign or 0)


def written(claim: Claim | Statement) -> dict[str, Any]:
    """A claim's statement, domains and assumptions, as a report keeps them."""
    fields = claim_fields(claim)
    return {key: fields[key] for key in ("statement", "vars", "assume")}


def range_text(claim: Claim, stretch: Mapping[str, Any]) -> str:
    kind, _, interval = stretch["domain"].partition(" ")
    text = f"{'integer ' * (kind == 'int')}{stretch['variable']} in {interval}"
    return text + ", under the assumptions" * bool(claim.assumptions) + _trusting(stretch)


def best_text(best: Mapping[str, Any]) -> str:
    name, parts = best["name"], []
    if best["holds_at"] is not None:
        parts.append(f"proved at {name} = {best['holds_at']}{_trusting(best)}")
    elif best["unrefuted_at"] is not None:
        parts.append(f"tested but not proved at {name} = {best['unrefuted_at']}")
    if best["fails_at"] is not None:
        where = _witness_text(best)
        fault = "false" if best["fault"] == "refuted" else "undefined"
        parts.append(f"{fault} at {name} = {best['fails_at']}" + f" ({where})" * bool(where))
    if best["direction"] is None:
        return "; ".join([f"no sharpest value of {name} was found", *parts])
    return f"{best['direction']} {name}: " + "; ".join(parts)


def _witness_text(best: Mapping[str, Any]) -> str:
    typed = best["claim"]
    sorts = as_statement(read_statement(typed["statement"], typed["vars"], typed["assume"])).sorts
    return "; ".join(
        heading + ", ".join(f"{left} = {right}" for left, right in equations)
        for heading, equations in witness_groups(best["witness"], sorts)
    )


def _trusting(proved: Mapping[str, Any]) -> str:
    return f" (trusting {', '.join(proved['trusts'])})" if proved["trusts"] else ""


def check_repairs(claim: Claim | Statement, result: Result) -> list[str]:
    """Replay a result's `holds_on`, `best` and `worst`, and return what they take on trust.

    Raises Rejected if any of them does not follow.
    """
    trusts = []
    try:
        for stretch in result.holds_on:
            if isinstance(claim, Statement):
                raise Rejected("only a scalar claim has ranges")
            require(stretch["variable"] in claim.domains, "a range is of another claim's variable")
            require(_RANGE.fullmatch(stretch["domain"]), "a range is not two numbers of one kind")
            trusts += _replay(restricted(claim, stretch["variable"], stretch["domain"]), stretch)
            require(stretch["text"] == range_text(claim, stretch), "a range is misstated")
        if result.best is not None:
            trusts += _check_best(claim, result.best)
            tried = has_evidence(result.best) or result.best["unrefuted_at"] is not None
            require(tried or result.verdict != "tested", "no value of the best constant is given")
        if result.worst is not None:
            values = check_witness(claim, result.worst["witness"], "refuted").values
            require(values == result.worst["values"], "the worst violation is misstated")
    except (AttributeError, InputError, LookupError, TypeError) as error:
        raise Rejected("a repair is malformed") from error
    return sorted(set(trusts))


def _replay(claim: Claim | Statement, proved: Mapping[str, Any]) -> list[str]:
    trusts = replay(claim, proved["certificate"])
    require(trusts == sorted(proved["trusts"]), "a repair does not name what it trusts")
    return trusts


def _check_best(decided: Claim | Statement, best: Mapping[str, Any]) -> list[str]:
    name, typed = best["name"], best["claim"]
    claim = read_statement(typed["statement"], typed["vars"], typed["assume"])
    require(name in adjustable(claim), "the best constant is not in the claim")
    require(written(at_best(claim, best)) == written(decided), "the constant is another claim's")
    require(best["text"] == best_text(best), "the best constant is misstated")
    require(
        best["closed_form"] in (None, best["holds_at"]), "the closed form is not the one proved"
    )
    *goods, bad = values = [best[key] for key in _VALUES]
    for value in filter(None, values):
        check_value(claim, name, value)
    found = {direction(good, bad) for good in goods if None not in (good, bad)} or {None}
    require(found == {best["direction"]}, "the two values do not give the constant's direction")
    if best["fails_at"] is not None:
        check_witness(with_constant(claim, name, best["fails_at"]), best["witness"], best["fault"])
    if best["holds_at"] is None:
        return []
    return _replay(with_constant(claim, name, best["holds_at"]), best)
