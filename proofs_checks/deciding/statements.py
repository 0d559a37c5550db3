"""A statement with sorts becomes a verdict: the searches for a model and a proof take turns."""

import time

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.deciding.outcomes import Fields, undecided, vacuous
from lemmacheck.proofs_checks.kernel import has_extrema, is_rate, proved
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.proofs_checks.provers.statements import contradiction, prove_statement
from lemmacheck.theory.language.statement import Statement

# Shares of the time limit.
QUICK = 0.2  # for each of the first two searches for a witness
FIRST_TRY = 0.1  # for each of two tries at a proof before the thorough search
FIRST_TRY_OF_RATE = 0.3  # which goes through many constants, and cannot take up where it stopped
THOROUGH = 0.55  # by which the thorough search ends
EMPTINESS = 0.15  # for showing that the assumptions have no solution
PROVING = 0.85  # by which the last attempt at a proof ends
NO_MODEL = "it follows from the assumptions, but no values that meet them were found"
NO_EXTREMUM = "it assumes that each sup, inf, max and min is finite, but no such case was found"


def statement_verdict(statement: Statement, start: float, timeout: float, seed: int) -> Fields:
    hunt = ModelHunt(statement, seed, prove=prove)

    def can_be_met() -> bool:
        """No sort is empty, so only assumptions and extrema need a model."""
        return not (statement.assumptions or has_extrema(statement)) or bool(hunt.admissible())

    proof, least = None, 0
    if not is_rate(statement):
        if finding := hunt.glance(start + QUICK * timeout):
            return finding.fields()
        end = time.monotonic() + FIRST_TRY * timeout
        proof = prove_statement(statement, timeout=FIRST_TRY * timeout, effort=0)
        least = int(time.monotonic() < end)  # a round that ran to its end is not run again
    is_settled = proof and hunt.admissible() and hunt.tried
    if not is_settled and (finding := hunt.quick(time.monotonic() + QUICK * timeout)):
        return finding.fields()
    share = FIRST_TRY_OF_RATE if is_rate(statement) else FIRST_TRY
    proof = proof or prove_statement(statement, timeout=share * timeout, least=least)
    if not (proof and can_be_met()) and (finding := hunt.thorough(start + THOROUGH * timeout)):
        return finding.fields()
    if not can_be_met() and (emptiness := contradiction(statement, timeout=EMPTINESS * timeout)):
        return vacuous(emptiness)
    if proof is None and (left := start + PROVING * timeout - time.monotonic()) > 0:
        proof = prove_statement(statement, timeout=left, least=least)
    if not (proof and can_be_met()) and (finding := hunt.persist(start + timeout)):
        return finding.fields()
    if proof is None:
        return undecided(hunt)
    if not can_be_met():
        return {"verdict": "skipped", "reason": NO_MODEL}
    if not hunt.tried and has_extrema(statement):
        return {"verdict": "skipped", "reason": NO_EXTREMUM}
    return proved(
        statement, proof.certificate, hunt.point(), method=proof.method, steps=proof.steps
    )
