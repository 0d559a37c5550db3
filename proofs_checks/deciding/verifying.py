"""`verify`: replays a report's proofs and witnesses against the claims' text, with no search."""

import os
from dataclasses import dataclass, field
from functools import partial

from lemmacheck.proofs_checks.deciding.repairs.recheck import check_repairs
from lemmacheck.proofs_checks.kernel import Rejected, check_witness, replay, require
from lemmacheck.proofs_checks.results.report import Report
from lemmacheck.proofs_checks.results.report_reader import read_report
from lemmacheck.proofs_checks.results.result import Result, Verdict
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.tree import Claim

DECIDED = ("proved", "refuted", "undefined")
ONLY_BEST = "only the best constant has evidence"


@dataclass(frozen=True, kw_only=True)
class Replay:
    """What became of one result. `replayed` is None where it holds nothing to replay."""

    id: str
    statement: str
    vars: dict[str, str] | None
    assume: list[str]
    verdict: Verdict
    replayed: bool | None
    trusts: list[str] = field(default_factory=list)
    reason: str | None = None


def verify(report: Report | Result | str | os.PathLike[str]) -> list[Replay]:
    """Replay each result of a JSON report's file, of a `Report`, or a single `Result`."""
    if isinstance(report, Result):
        return [_replay(report)]
    return list(map(_replay, report if isinstance(report, Report) else read_report(report)))


def _replay(result: Result) -> Replay:
    outcome = partial(
        Replay,
        id=result.id,
        statement=result.statement,
        vars=result.vars,
        assume=result.assume,
        verdict=result.verdict,
    )
    decided = result.verdict in DECIDED or result.vacuous or result.holds_on or result.worst
    if result.vars is None and result.certificate is None and result.kind not in (None, "claim"):
        reason = "not a typed claim; run the audit to repeat it"
        return outcome(replayed=None, reason=reason, trusts=result.trusts or [])
    if not (decided or result.best):
        return outcome(replayed=None, reason="it has no proof and no witness")
    try:
        claim = read_claim(result.statement, result.vars, result.assume)
        trusts = _evidence(claim, result) if decided else []
        trusts = sorted({*trusts, *check_repairs(claim, result)})
        return outcome(replayed=True, trusts=trusts, reason=None if decided else ONLY_BEST)
    except (Rejected, InputError) as error:
        return outcome(replayed=False, reason=str(error))


def _evidence(claim: Claim, result: Result) -> list[str]:
    """Checks what supports the verdict, and returns what that takes on trust."""
    fitting = ("skipped",) if result.vacuous else DECIDED
    require(result.verdict in fitting, "the verdict does not fit its evidence")
    if result.verdict in ("refuted", "undefined"):
        if result.witness is None:
            raise Rejected("there is no witness")
        found = check_witness(claim, result.witness, result.verdict)
        stated = (result.values, result.link, result.part)
        require((found.values, found.link, found.part) == stated, "the values are misstated")
        return []
    if result.certificate is None:
        raise Rejected("there is no certificate")
    trusts = replay(claim, result.certificate, vacuous=result.vacuous)
    require(result.trusts == trusts, "the result does not name exactly what its proof trusts")
    return trusts
