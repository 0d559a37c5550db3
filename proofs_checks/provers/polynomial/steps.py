"""Constructors for the nodes of a certificate. They hold flint's values until `to_json`."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition

Node = dict[str, Any]


def fact(index: int, power: int = 1) -> Node:
    return {"fact": index} if power == 1 else {"fact": index, "power": power}


def unsigned(p: fmpq_mpoly, power: int = 1) -> Node:
    """A factor whose sign does not matter: a square, or the cofactor of an equation."""
    return {"polynomial": p} if power == 1 else {"polynomial": p, "power": power}


def proved(condition: Condition, proof: Node, power: int = 1) -> Node:
    return {**unsigned(condition[0], power), "relation": condition[1], "proof": proof}


def term(weight: fmpq | int, *factors: Node) -> Node:
    """A weighted product. A factor that was itself proved by one product is multiplied in."""
    weight, flat = fmpq(weight), []
    for factor in factors:
        proof, power = factor.get("proof", {}), factor.get("power", 1)
        if "polynomial" in factor and not proof and factor["polynomial"].is_constant():
            weight *= factor["polynomial"].leading_coefficient() ** power
        elif len(proof.get("terms", ())) == 1 and "multiplier" not in proof:
            (inner,) = proof["terms"]
            weight *= inner["weight"] ** power
            flat += [{**f, "power": f.get("power", 1) * power} for f in inner["factors"]]
        else:
            flat.append(factor)
    return {"weight": weight, "factors": flat}


def total(*terms: Node, multiplier: Sequence[Node] = ()) -> Node:
    """The sum rule. A term that was itself proved by a plain sum is added in."""
    flat = []
    for outer in terms:
        factors = outer["factors"]
        proof = factors[0].get("proof", {}) if len(factors) == 1 else {}
        if "terms" in proof and "multiplier" not in proof and factors[0].get("power", 1) == 1:
            flat += [{**t, "weight": t["weight"] * outer["weight"]} for t in proof["terms"]]
        elif outer["weight"] != 0:
            flat.append(outer)
    return {"rule": "sum", "terms": flat} | ({"multiplier": multiplier} if multiplier else {})


def lemma(condition: Condition, proof: Node, then: Node) -> Node:
    return {"rule": "lemma", **proved(condition, proof), "then": then}


def cases(condition: Condition, then: Node, otherwise: Node) -> Node:
    p, relation = condition
    return {"rule": "cases", "polynomial": p, "relation": relation, "then": then, "else": otherwise}


def contradiction(*terms: Node) -> Node:
    """Terms that add up to 0 though their signs say otherwise. The negated goal is a fact."""
    return {"rule": "contradiction", "proof": total(*terms)}


def to_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: to_json(v) for k, v in value.items() if (k, v) != ("power", 1)}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, fmpq_mpoly):
        return {" ".join(map(str, monomial)): str(c) for monomial, c in value.terms()}
    return str(value) if isinstance(value, fmpq) else value


def renumbered(value: Any, first: int, shift: int = 1) -> Any:
    """The same proof when a fact is put in at position `first`, or with shift -1 taken out."""
    if isinstance(value, list | tuple):
        return [renumbered(item, first, shift) for item in value]
    if not isinstance(value, dict):
        return value
    node = {key: renumbered(item, first, shift) for key, item in value.items()}
    if "fact" in node:
        node["fact"] += shift * (node["fact"] >= first)
    for key in node.keys() & {"facts", "bounds"}:
        node[key] = [index + shift * (index >= first) for index in node[key]]
    return node


def mentions(value: Any, index: int) -> bool:
    """Whether a proof uses the fact."""
    if isinstance(value, dict):
        own = [value.get("fact"), *value.get("facts", ()), *value.get("bounds", ())]
        return index in own or mentions(list(value.values()), index)
    return isinstance(value, list | tuple) and any(mentions(item, index) for item in value)
