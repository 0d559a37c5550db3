"""Proving one claim, round by round. The checker replays a proof before it is returned."""

import json
import time
from dataclasses import dataclass
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    VERSION,
    Goal,
    claim_goals,
    contradiction_goals,
    hypotheses,
    replay,
)
from lemmacheck.proofs_checks.provers.moves import candidate
from lemmacheck.proofs_checks.provers.narration.proofs import method_name, narrate
from lemmacheck.proofs_checks.provers.portfolio import Portfolio
from lemmacheck.theory.language.tree import Claim

LAST_ROUND = 8


@dataclass(frozen=True)
class Proof:
    method: str
    steps: list[str]
    trusts: list[str]
    certificate: dict[str, Any]


class Attempt:
    """With `vacuous`, what is sought is a proof that the claim's assumptions have no solution."""

    def __init__(self, claim: Claim, *, vacuous: bool = False) -> None:
        self.claim, self.vacuous, self.portfolio = claim, vacuous, Portfolio()
        self.goals: list[Goal] | None = None
        with candidate():
            goals = contradiction_goals if vacuous else claim_goals
            self.goals = goals(claim)

    @property
    def hopeless(self) -> bool:
        return self.goals is None or self.portfolio.hopeless(self.goals)

    def round(self, level: int, deadline: float) -> Proof | None:
        nodes = None if self.goals is None else self.portfolio.run(self.goals, level, deadline)
        if nodes is None:
            return None
        found = {"format": VERSION, "proofs": [node.certificate() for node in nodes]}
        stored = json.loads(json.dumps(found))
        with candidate():  # what the checker does not replay is no proof
            trusts = replay(self.claim, stored, vacuous=self.vacuous)
            known = set(hypotheses(self.claim).facts)
            return Proof(method_name(nodes), narrate(nodes, known), trusts, stored)
        return None

    def rounds(self, deadline: float) -> Proof | None:
        """Every round in turn. Each leaves a share of the time for the next."""
        for level in range(LAST_ROUND + 1):
            now = time.monotonic()
            if now >= deadline or self.hopeless:
                break
            share = 0.4 if level < 3 else 0.8
            if proof := self.round(level, now + share * (deadline - now)):
                return proof
        return None


def prove(claim: Claim, *, timeout: float) -> Proof | None:
    """A proof, if one is found in time. No counterexample is looked for."""
    return Attempt(claim).rounds(time.monotonic() + timeout)
