"""What a run gives each check: its paper, a seed of its own, and the model under audit."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmacheck.proofs_checks.audits.outline import Outline


@dataclass(frozen=True)
class Context:
    """An item's randomness depends on the seed and its id alone, whatever else is run."""

    paper: Outline
    id: str
    seed: int
    offered: dict[str, Any]  # `model`, for an item that has a loader

    @property
    def entropy(self) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.seed} {self.id}".encode()).digest()[:8])

    def rng(self, trial: int = 0) -> np.random.Generator:
        return np.random.default_rng([self.entropy, trial])
