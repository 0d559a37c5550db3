"""Proofs of statements with sorts. Nothing here is trusted: the kernel replays what is found."""

from lemmacheck.proofs_checks.provers.statements.attempt import (
    contradiction,
    needed,
    prove_statement,
)
from lemmacheck.proofs_checks.provers.statements.outlines import Stuck, follow

__all__ = ["Stuck", "contradiction", "follow", "needed", "prove_statement"]
