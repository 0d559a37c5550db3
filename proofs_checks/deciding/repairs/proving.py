"""A repair's proof, as a report keeps it."""

import time
from typing import Any

from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Claim


def proof_fields(claim: Claim | Statement, deadline: float) -> dict[str, Any] | None:
    """`method`, `trusts` and `certificate`, or None if no proof is found in time."""
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        return None
    if isinstance(claim, Statement):
        from lemmacheck.proofs_checks.provers.statements import prove_statement

        proof = prove_statement(claim, timeout=seconds)
    else:
        proof = prove(claim, timeout=seconds)
    if proof is None:
        return None
    return {"method": proof.method, "trusts": list(proof.trusts), "certificate": proof.certificate}
