"""`verify`: replays a report's proofs and witnesses against the claims' text, with no search."""

import os
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lemmacheck.numerics.precision import PRECISION_LOCK
from lemmacheck.proofs_checks.deciding.evidence import check_witness, replay
from lemmacheck.proofs_checks.deciding.repairs.recheck import check_repairs, has_evidence, written
from lemmacheck.proofs_checks.kernel import (
    NO_POINT,
    Rejected,
    proved,
    require,
)
from lemmacheck.proofs_checks.results.report import Report
from lemmacheck.proofs_checks.results.report_reader import read_report
from lemmacheck.proofs_checks.results.result import Result, Verdict
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Claim
from lemmacheck.theory.records import read_record

DECIDED = ("proved", "refuted", "undefined")
ONLY_BEST = "only the best constant has evidence"
ONLY_REPAIR = "only the repair has evidence"
NOTHING = "it has no proof and no witness"
BY_LINKS = "each of its links is replayed by itself"
OLD_REPORT = "the report holds no point that meets the assumptions; check the claim again for one"
SAYS_NOTHING = "the certificate shows that the assumptions have no solution"


@dataclass(frozen=True, kw_only=True)
class Replay:
    """What became of one result, and its claim as read. `replayed` is None with no evidence."""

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
    if not isinstance(report, Report | Result):
        report = read_report(report)
    with PRECISION_LOCK:
        results = [report] if isinstance(report, Result) else report
        return [replay for result in results for replay in _with_links(result)]


def _with_links(result: Result) -> list[Replay]:
    """A display, and after it those of its links that have evidence of their own."""
    if not result.links:
        return [_replay(result)]
    own = [link for link in result.links if _evidence_of(link) != _evidence_of(result)]
    links = [_replay(link) for link in own if link.verdict in DECIDED or link.suspect]
    claims = [link for link in result.links if link.role == "claim"]
    outcome = partial(Replay, id=result.id, verdict=result.verdict, statement=result.statement)
    if result.verdict != "proved" or result.certificate is not None:
        return [_replay(result), *links]
    whole = (
        bool(claims)
        and all(link.verdict == "proved" and link in own for link in claims)
        and all(link.replayed is not False for link in links)
        and result.statement == " and ".join(link.statement for link in claims)
    )
    trusts = sorted({trust for link in links for trust in link.trusts})
    reason = BY_LINKS if whole else "its links do not prove it"
    return [outcome(vars=None, assume=[], replayed=whole, trusts=trusts, reason=reason), *links]


def _evidence_of(result: Result) -> tuple[object, ...]:
    claimed = (result.verdict, result.statement, result.vars, result.assume, result.suspect)
    found = (result.certificate, result.point, result.trusts, result.witness, result.values)
    return (*claimed, *found, result.link, result.part, result.holds_on, result.worst)


def _replay(result: Result) -> Replay:
    shown: dict[str, Any] = {
        "statement": result.statement,
        "vars": result.vars,
        "assume": result.assume,
    }
    outcome = partial(Replay, id=result.id, verdict=result.verdict, **shown)
    decided = result.verdict in DECIDED or result.vacuous or result.holds_on or result.worst
    if result.vars is None and result.certificate is None and result.kind not in (None, "claim"):
        reason = "not a typed claim; run the audit to repeat it"
        return outcome(replayed=None, reason=reason, trusts=result.trusts or [])
    if result.suspect and "repair" in result.suspect:
        try:
            trusts = _repair_evidence(result.suspect)
        except (Rejected, InputError) as error:
            return outcome(replayed=False, reason=f"its repair: {error}")
        if not decided:
            return outcome(replayed=True, trusts=trusts, reason=ONLY_REPAIR)
    if not (decided or result.best):
        return outcome(replayed=None, reason=NOTHING)
    try:
        claim = read_statement(result.statement, result.vars, result.assume)
        outcome = partial(outcome, **written(claim))
        trusts = _evidence(claim, result) if decided else []
        trusts = sorted({*trusts, *check_repairs(claim, result)})
        if not decided and not has_evidence(result.best or {}):
            return outcome(replayed=None, reason=NOTHING)
        if not decided:
            return outcome(replayed=True, trusts=trusts, reason=ONLY_BEST)
        unseen = NO_POINT in trusts and NO_POINT not in (result.trusts or ())
        trusts = [trust for trust in trusts if trust != NO_POINT or not unseen]
        return outcome(replayed=True, trusts=trusts, reason=OLD_REPORT if unseen else None)
    except (Rejected, InputError) as error:
        return outcome(replayed=False, reason=str(error))


def _evidence(claim: Claim | Statement, result: Result) -> list[str]:
    """Checks what supports the verdict, and returns what that takes on trust."""
    fitting = ("skipped",) if result.vacuous else DECIDED
    require(result.verdict in fitting, "the verdict does not fit its evidence")
    if result.verdict in ("refuted", "undefined"):
        if result.witness is None:
            raise Rejected("there is no witness")
        found = check_witness(claim, result.witness, result.verdict, result.certificate)
        stated = (result.values, result.link, result.part)
        require((found.values, found.link, found.part) == stated, "the values are misstated")
        trusts = found.trusts or []
        require(trusts == (result.trusts or []), "the result does not name what its witness trusts")
        return trusts
    if result.certificate is None:
        raise Rejected("there is no certificate")
    if result.vacuous:
        trusts = replay(claim, result.certificate, vacuous=True)
    else:
        trusts = proved(claim, result.certificate, result.point)["trusts"]
    if NO_POINT in trusts:
        require(not _shows_no_solution(claim, result.certificate), SAYS_NOTHING)
    before_points = result.certificate.get("format") == 1 and NO_POINT not in (result.trusts or ())
    named = [trust for trust in trusts if trust != NO_POINT or not before_points]
    require(result.trusts == named, "the result does not name exactly what its proof trusts")
    return trusts


def _repair_evidence(suspect: dict[str, Any]) -> list[str]:
    """The repair of a suspect link is proved like any link."""
    evidence = suspect.get("evidence")
    if not isinstance(evidence, dict):
        raise Rejected("there is no certificate")
    repair = read_record(Result, evidence | {"id": "repair", "verdict": "proved"}, stored=True)
    require(repair.statement == suspect["repair"], "the certificate is of another statement")
    return _evidence(read_statement(repair.statement, repair.vars, repair.assume), repair)


def _shows_no_solution(claim: Claim | Statement, certificate: dict[str, Any]) -> bool:
    try:
        replay(claim, certificate, vacuous=True)
    except Rejected:
        return False
    return True
