"""The verdicts that neither a proof of the claim nor a witness gives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
    from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
    from lemmacheck.proofs_checks.provers.attempt import Proof

Fields = dict[str, Any]
NO_SOLUTION = "the assumptions have no solution in the domain, so the claim says nothing"


def vacuous(proof: Proof) -> Fields:
    """From a proof that the assumptions have no solution."""
    evidence = {"proof": proof.steps, "trusts": proof.trusts, "certificate": proof.certificate}
    verdict = {"verdict": "skipped", "reason": NO_SOLUTION, "vacuous": True}
    return {**verdict, "method": proof.method, **evidence}


def undecided(hunt: Hunt | ModelHunt) -> Fields:
    """From a search that found nothing against a claim."""
    if not hunt.admissible():
        return {"verdict": "skipped", "reason": "no point that meets the assumptions was found"}
    if not hunt.tried:
        return {"verdict": "skipped", "reason": "it could not be evaluated at any point"}
    return {"verdict": "tested", "coverage": hunt.coverage()}
