"""The steps of a statement's certificate, and their form in JSON.

A tree is a string, which is a number or a name, or a list: a head and then its parts. A binder has
its index last.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.unknowns import INTEGER, REAL
from lemmacheck.proofs_checks.kernel.terms.formulas import is_number, read_number
from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.language.tree import (
    BINDERS,
    OVERS,
    RELATIONS,
    Apply,
    Assumption,
    Binder,
    Claim,
    Constant,
    Expr,
    Forall,
    Number,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
)


@dataclass(frozen=True, eq=False)
class Lemma:
    """A claim about real and integer variables, with its own certificate."""

    claim: Claim
    certificate: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Inference:
    """A fact, and the rule that gives it from premises that stand earlier.

    `parts` are the proofs that the rule asks for. With `learn`, the normal forms and signs of the
    steps that follow may use the fact without naming it, as they may any predicate.
    """

    rule: str
    fact: Assumption
    premises: tuple[Assumption, ...] = ()
    terms: tuple[Expr, ...] = ()
    parts: tuple[tuple[Inference, ...], ...] = ()
    name: str = ""
    learn: bool = False
    lemma: Lemma | None = None


def tree_json(node: Expr | Assumption) -> Any:
    parts = list(map(tree_json, children(node)))
    match node:
        case Number():
            return rational_text(node.value)
        case Variable():
            return node.name
        case Constant():
            return [node.name]
        case Relation():
            return [node.op, *parts]
        case Forall():
            return ["forall", *parts, node.index]
        case Binder() | Over():
            return [node.head, *parts, {"index": node.index}]
    return [node.head, *parts]


def _name(text: Any) -> str:
    require(isinstance(text, str) and text.isidentifier(), "a name is malformed")
    return text


def read_term(data: Any) -> Expr:
    if is_number(data):
        value = read_number(data)
        require(value >= 0, "a number is malformed")
        return Number(Fraction(int(value.p), int(value.q)))
    if isinstance(data, str):
        return Variable(_name(data))
    head, *parts = data
    if parts and isinstance(parts[-1], dict):
        body, *span = map(read_term, parts[:-1])
        index = _name(parts[-1]["index"])
        require(head in (OVERS if len(span) == 1 else BINDERS), "a binder is malformed")
        return (
            Over(head, body, index, *span) if len(span) == 1 else Binder(head, body, index, *span)
        )
    if not parts and head in ("e", "pi", "oo"):
        return Constant(head)
    return Apply(head, tuple(map(read_term, parts)))


def read_relation(data: Any) -> Relation:
    head, left, right = data
    require(head in RELATIONS, "a relation is malformed")
    return Relation(head, read_term(left), read_term(right))


def read_fact(data: Any) -> Assumption:
    head, *parts = data
    if head == "forall":
        body, span, index = parts
        return Forall(_name(index), read_term(span), read_fact(body))
    return (
        read_relation(data) if head in RELATIONS else Predicate(head, tuple(map(read_term, parts)))
    )


def step_json(step: Inference) -> dict[str, Any]:
    fields = {
        "rule": step.rule,
        "fact": tree_json(step.fact),
        "premises": list(map(tree_json, step.premises)),
        "terms": list(map(tree_json, step.terms)),
        "parts": [list(map(step_json, part)) for part in step.parts],
        "name": step.name,
        "learn": step.learn,
        "lemma": step.lemma and _lemma_json(step.lemma),
    }
    return {key: value for key, value in fields.items() if value}


def _lemma_json(lemma: Lemma) -> dict[str, Any]:
    claim = lemma.claim
    return {
        "vars": [[name, "int" if own.integer else "real"] for name, own in claim.domains.items()],
        "assume": list(map(tree_json, claim.assumptions)),
        "claim": tree_json(claim.links[0]),
        "certificate": lemma.certificate,
    }


def read_step(data: dict[str, Any]) -> Inference:
    return Inference(
        rule=data["rule"],
        fact=read_fact(data["fact"]),
        premises=tuple(map(read_fact, data.get("premises", ()))),
        terms=tuple(map(read_term, data.get("terms", ()))),
        parts=tuple(tuple(map(read_step, part)) for part in data.get("parts", ())),
        name=_name(data["name"]) if "name" in data else "",
        learn=bool(data.get("learn")),
        lemma=_read_lemma(data["lemma"]) if "lemma" in data else None,
    )


def _read_lemma(data: dict[str, Any]) -> Lemma:
    domains = {_name(name): {"int": INTEGER, "real": REAL}[kind] for name, kind in data["vars"]}
    assumptions = tuple(map(read_relation, data["assume"]))
    return Lemma(Claim((read_relation(data["claim"]),), domains, assumptions), data["certificate"])
