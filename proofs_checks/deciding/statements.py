"""A statement with sorts becomes a verdict: the searches for a model and a proof take turns."""

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.deciding.outcomes import Fields, undecided
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.theory.language.statement import Statement

# Shares of the time limit.
QUICK = 0.2  # by which the first search for a witness ends
THOROUGH = 0.45  # by which the thorough search ends


def statement_verdict(statement: Statement, start: float, timeout: float, seed: int) -> Fields:
    hunt = ModelHunt(statement, seed, prove=prove)
    if finding := hunt.quick(start + QUICK * timeout):
        return finding.fields()
    finding = hunt.thorough(start + THOROUGH * timeout) or hunt.persist(start + timeout)
    return finding.fields() if finding else undecided(hunt)
