"""Replays the certificate of a statement: steps that end with each link defined, and shown."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from lemmacheck.proofs_checks.kernel.certificate import MALFORMED, VERSION, replay
from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.reductions.conditions import goals_of
from lemmacheck.proofs_checks.kernel.reductions.rates import is_rate, with_constant
from lemmacheck.proofs_checks.kernel.reductions.rules import FALSE, derive
from lemmacheck.proofs_checks.kernel.reductions.stages import replay_stages
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing, assumed, start
from lemmacheck.proofs_checks.kernel.reductions.steps import (
    Inference,
    read_step,
    read_term,
    step_json,
    tree_json,
)
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.shapes import check_statement
from lemmacheck.theory.language.statement import Statement, as_claim, as_statement
from lemmacheck.theory.language.tree import Assumption, Expr

FAULTS = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


def opening(statement: Statement, vacuous: bool) -> tuple[Statement, list[Assumption]]:
    """The statement whose facts a proof starts from, and its goals."""
    check_statement(statement)
    if vacuous:
        return Statement((), statement.sorts, statement.assumptions), [FALSE]
    require(not is_rate(statement), "a rate needs its constant")
    return statement, goals_of(statement)


def statement_certificate(steps: Sequence[Inference]) -> dict[str, Any]:
    return {"format": VERSION, "steps": list(map(step_json, steps))}


def rate_certificate(constant: Expr, everywhere: bool, positive: Any, bound: Any) -> dict[str, Any]:
    return {
        "format": VERSION,
        "constant": tree_json(constant),
        "everywhere": everywhere,
        "positive": positive,
        "bound": bound,
    }


def _replay_rate(statement: Statement, certificate: dict[str, Any]) -> list[str]:
    check_statement(statement)
    constant, everywhere = read_term(certificate["constant"]), bool(certificate.get("everywhere"))
    parts = with_constant(statement, constant, everywhere)
    trusts: set[str] = set()
    for part, proof in zip(parts, (certificate["positive"], certificate["bound"]), strict=True):
        claim = None if "steps" in proof else as_claim(part)
        trusts.update(replay(claim, proof) if claim else replay_statement(part, proof))
    return sorted(trusts)


def cited(theorem: str) -> str:
    """How `trusts` names a theorem that a certificate states and does not prove."""
    return f"{theorem}, which is cited"


def _replay_staged(statement: Statement, certificate: dict[str, Any]) -> list[str]:
    """Each theorem may use those before it, and the stages may use them all."""
    theorems, trusts = dict[str, Statement](), set[str]()
    for entry in certificate["theorems"]:
        own = read_statement(entry["statement"], entry["vars"], entry["assume"])
        theorem, proof = opening(as_statement(own), False)[0], entry.get("certificate")
        if proof is None:
            trusts.add(cited(entry["name"]))
        elif "stages" in proof:
            trusts |= replay_stages(theorem, proof["stages"], theorems)
        elif isinstance(own, Statement) or "steps" in proof:
            trusts.update(replay_statement(theorem, proof))
        else:
            trusts.update(replay(own, proof))
        theorems[entry["name"]] = theorem
    return sorted(trusts | replay_stages(statement, certificate["stages"], theorems))


def replay_statement(
    statement: Statement, certificate: dict[str, Any], *, vacuous: bool = False
) -> list[str]:
    """What the certificate takes on trust. Raises Rejected unless it proves the statement.

    With `vacuous` it must prove instead that the statement's assumptions have no solution.
    """
    try:
        parts = statement.links, tuple(statement.sorts.items()), statement.assumptions
        return list(_replay(*parts, json.dumps(certificate), vacuous))
    except (InputError, *FAULTS) as error:
        raise Rejected(MALFORMED) from error
    except RecursionError:
        raise Rejected("the certificate is nested too deeply") from None


@lru_cache(maxsize=1)  # the prover replays a proof, and the verdict at once does so again
def _replay(links: Any, sorts: Any, assumptions: Any, text: str, vacuous: bool) -> list[str]:
    statement, certificate = Statement(links, dict(sorts), assumptions), json.loads(text)
    version = certificate["format"]
    require(type(version) is int and version > 0, MALFORMED)
    require(version <= VERSION, "the certificate has a newer format; upgrade lemmacheck")
    if is_rate(statement) and not vacuous:
        return _replay_rate(statement, certificate)
    statement, goals = opening(statement, vacuous)
    if "stages" in certificate and not vacuous:
        return _replay_staged(statement, certificate)
    at: Standing = start(statement, assumed(statement))
    require(vacuous or not at.scope.signs.absurd, "the assumptions have no solution")
    for link in () if at.scope.signs.absurd else statement.links:
        at.scope.gap(link)  # so that the squares of its norms are known to be squares
    trusts: set[str] = set()
    derive(at, list(map(read_step, certificate["steps"])), trusts).need(goals)
    return sorted(trusts)
