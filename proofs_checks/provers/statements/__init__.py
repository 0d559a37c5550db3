"""Proofs of statements with sorts. Nothing here is trusted: the kernel replays what is found."""

from lemmacheck.proofs_checks.provers.statements.attempt import (
    contradiction,
    needed,
    prove_statement,
)

__all__ = ["contradiction", "needed", "prove_statement"]
