"""What a search for models returns."""

from dataclasses import dataclass
from typing import Any

from lemmacheck.proofs_checks.kernel import Evidence


@dataclass(frozen=True)
class ModelFinding:
    """A witness that the checker has confirmed. A path has a certificate."""

    witness: dict[str, Any]
    evidence: Evidence
    certificate: dict[str, Any] | None = None

    @property
    def verdict(self) -> str:
        return self.evidence.verdict

    def fields(self) -> dict[str, Any]:
        """Keywords for a Result."""
        return {**vars(self.evidence), "witness": self.witness, "certificate": self.certificate}
