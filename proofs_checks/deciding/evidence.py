"""The kernel's check for either kind of claim. A scalar one loads none of the rules for sorts."""

from collections.abc import Mapping
from typing import Any

from lemmacheck.proofs_checks import kernel
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Claim


def replay(
    claim: Claim | Statement, certificate: dict[str, Any], *, vacuous: bool = False
) -> list[str]:
    """What a certificate takes on trust. Raises Rejected."""
    if isinstance(claim, Statement):
        return kernel.replay_statement(claim, certificate, vacuous=vacuous)
    return kernel.replay(claim, certificate, vacuous=vacuous)


def check_witness(
    claim: Claim | Statement,
    witness: Mapping[str, Any],
    verdict: str,
    certificate: dict[str, Any] | None = None,
) -> kernel.Evidence:
    """Raises Rejected. The witness of a rate is a path, which comes with a certificate."""
    if isinstance(claim, Statement):
        return kernel.check_model(claim, witness, verdict, certificate)
    return kernel.check_witness(claim, witness, verdict)
