"""A link's searches for a proof, kept for the next run.

An edit changes the facts near many links, and leaves most of their searches as they were.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.provers.attempt import Proof
from lemmacheck.proofs_checks.provers.statements import needed, prove_statement
from lemmacheck.theory.language.statement import Statement

Record = dict[str, Any]  # JSON: the "seconds" allowed, and any "proof" with the assumptions "used"
AS_LONG = 0.9  # a search that failed with this share of the time is not made again


class Searches:
    """`earlier` and `made` are by the whole statement and the effort."""

    def __init__(self, earlier: Mapping[str, Record] | None = None) -> None:
        self.earlier = earlier or {}
        self.made: dict[str, Record] = {}

    def prove(
        self, statement: Statement, seconds: float, effort: int, probe: ModelProbe | None
    ) -> tuple[Statement, Proof] | None:
        """The statement with only the assumptions that its proof needs. Nothing is replayed."""
        key = hashlib.sha256(repr((statement, effort)).encode()).hexdigest()
        record = self.made.get(key) or self.earlier.get(key)
        if record is None or ("proof" not in record and record["seconds"] < AS_LONG * seconds):
            record = {"seconds": seconds}
            if proof := prove_statement(statement, timeout=seconds, effort=effort, probe=probe):
                smaller, proof = needed(statement, proof)
                used = list(map(statement.assumptions.index, smaller.assumptions))
                record |= {"proof": vars(proof), "used": used}
        self.made[key] = record
        if "proof" not in record:
            return None
        assumptions = tuple(statement.assumptions[place] for place in record["used"])
        return replace(statement, assumptions=assumptions), Proof(**record["proof"])
