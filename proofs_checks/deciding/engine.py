"""A claim becomes a verdict: the search for a witness and the search for a proof take turns."""

import time

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.deciding.outcomes import Fields, undecided, vacuous
from lemmacheck.proofs_checks.deciding.repairs.ranges import add_ranges
from lemmacheck.proofs_checks.kernel import proved
from lemmacheck.proofs_checks.provers.attempt import Attempt
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Claim

FIRST_TRY = 0.4  # seconds for a proof before the thorough search
EMPTINESS = 0.15  # the share of the time limit for showing that the assumptions have no solution
PROVING = 0.8  # the share by which the last attempt at a proof ends


def decide(
    claim: Claim | Statement, *, id: str = "claim", timeout: float = 10.0, seed: int = 0
) -> Result:
    """Decide a claim in this process. The time limit is kept as far as the libraries allow."""
    start = time.monotonic()
    if isinstance(claim, Statement):
        from lemmacheck.proofs_checks.deciding.statements import statement_verdict

        fields = statement_verdict(claim, start, timeout, seed)
    else:
        fields = _verdict(claim, start, timeout, seed)
    result = Result(id=id, **claim_fields(claim), **fields)
    if isinstance(claim, Claim) and result.verdict in ("refuted", "undefined"):
        add_ranges(result, claim, start + timeout, seed)
    result.seconds = round(time.monotonic() - start, 4)
    return result


def _verdict(claim: Claim, start: float, timeout: float, seed: int) -> Fields:
    hunt, end = Hunt(claim, seed), start + timeout
    if finding := hunt.quick(start + timeout / 2):
        return finding.fields()
    attempt = Attempt(claim)
    proof = attempt.round(0, time.monotonic() + min(FIRST_TRY, timeout / 10))
    if not (proof and hunt.admissible()) and (finding := hunt.thorough(start + timeout / 2)):
        return finding.fields()
    if not hunt.admissible():
        emptiness = Attempt(claim, vacuous=True).rounds(time.monotonic() + EMPTINESS * timeout)
        if emptiness:
            return vacuous(emptiness)
    proof = proof or attempt.rounds(start + PROVING * timeout)
    if proof is None and (finding := hunt.persist(end)):
        return finding.fields()
    # The solutions of an equation may have no closed form, so no exact point is asked for there.
    if proof and (hunt.admissible() or any(a.op == "==" for a in claim.assumptions)):
        return proved(
            claim, proof.certificate, hunt.point(), method=proof.method, steps=proof.steps
        )
    return undecided(hunt)
