"""A certificate in one line, for a referee."""

from collections.abc import Iterator, Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition, Meter, read_rational
from lemmacheck.proofs_checks.provers.polynomial.steps import Node

MAX_LENGTH = 160  # a longer identity is summarised
_PHRASES = {
    "contradiction": "contradiction",
    "cases": "cases",
    "substitute": "a change of variables",
    "power": "raising both sides to a power",
    "sum": "sums of products of the hypotheses and squares",
    "bernstein": "the signs of Bernstein coefficients",
    "sturm": "Sturm's theorem",
}


def describe(
    certificate: Node, facts: Sequence[Condition], goal: Condition, names: Sequence[str]
) -> str:
    """Such as "it equals (a - b)^2 + 2*c*(1 - p)" or "by Sturm's theorem"."""
    if certificate["rule"] == "sum":
        identity = _identity(certificate, facts, goal, names)
        if len(identity) <= MAX_LENGTH:
            return identity
    if certificate["rule"] == "bernstein" and min(goal[0].coeffs(), default=0) >= 0:
        return "no coefficient is negative"
    return "by " + _methods(certificate)


def _methods(certificate: Node) -> str:
    rules = set(_rules(certificate))
    *first, last = [phrase for rule, phrase in _PHRASES.items() if rule in rules]
    return f"{', '.join(first)} and {last}" if first else last


def _rules(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _rules(item)
    elif isinstance(value, dict):
        if "rule" in value and any(t["factors"] for t in value.get("terms", [{"factors": 1}])):
            yield value["rule"]
        for key, item in value.items():
            if key != "sign":
                yield from _rules(item)


def _identity(node: Node, facts: Sequence[Condition], goal: Condition, names: Sequence[str]) -> str:
    meter, reasons = Meter(goal[0].context()), []

    def product(weight: fmpq, factors: list[Node]) -> str:
        powers: dict[str, int] = {}
        for factor in factors:
            p = facts[factor["fact"]][0] if "fact" in factor else meter.read(factor["polynomial"])
            if p.is_constant():
                weight *= p.leading_coefficient() ** factor.get("power", 1)
                continue
            text = polynomial_text(p, names)
            if "proof" in factor:
                reasons.append(f"{text} {factor['relation']} 0 by {_methods(factor['proof'])}")
            text = text if text in names else f"({text})"
            powers[text] = powers.get(text, 0) + factor.get("power", 1)
        return _term(weight, powers)

    scale = product(fmpq(1), node.get("multiplier", []))
    total = _sum([product(read_rational(t["weight"]), t["factors"]) for t in node["terms"]])
    start = "it equals" if scale == "1" else f"multiplied by {scale}, it equals"
    where = ", where " + "; ".join(dict.fromkeys(reasons)) if reasons else ""
    return f"{start} {total}{where}"


def polynomial_text(p: fmpq_mpoly, names: Sequence[str]) -> str:
    """The polynomial with its positive terms first, as in 1 - p."""
    terms = sorted(p.terms(), key=lambda term: term[1] < 0)
    return _sum([_term(c, dict(zip(names, monomial, strict=True))) for monomial, c in terms])


def _term(weight: fmpq, powers: dict[str, int]) -> str:
    factors = [name if k == 1 else f"{name}^{k}" for name, k in powers.items() if k]
    if abs(weight) != 1 or not factors:
        factors.insert(0, str(abs(weight)))
    return "-" * (weight < 0) + "*".join(factors)


def _sum(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ") or "0"
