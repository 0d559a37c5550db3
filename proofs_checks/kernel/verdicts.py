"""The one place where a verdict becomes `proved`. Each function gives keywords for a `Result`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lemmacheck.proofs_checks import kernel
from lemmacheck.proofs_checks.kernel.certificate import replay
from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.witness import check_point
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.language.tree import Claim

Fields = dict[str, Any]
NO_POINT = "that the assumptions can be met, though no exact point was found"


def proved(
    claim: Claim | Statement,
    certificate: dict[str, Any],
    point: Mapping[str, Any] | None,
    *,
    method: str | None = None,
    steps: Sequence[str] = (),
) -> Fields:
    """Replay a certificate, and a point that meets the assumptions. Raises Rejected.

    A claim with assumptions and no such point might say nothing, and `trusts` then tells so.
    """
    if isinstance(claim, Statement) or "steps" in certificate or "stages" in certificate:
        claim = as_statement(claim)
        trusts = kernel.replay_statement(claim, certificate)
        require(point is None or kernel.is_model(claim, point), "the point is not a model")
    else:
        trusts = replay(claim, certificate)
        if point is not None:
            check_point(claim, point)
    if point is None and claim.assumptions:
        trusts = sorted([*trusts, NO_POINT])
    return _proved(method, steps, trusts) | {"certificate": certificate, "point": point}


def proved_by_parts(
    parts: Sequence[Result], *, method: str, steps: Sequence[str], trusts: Iterable[str] = ()
) -> Fields:
    """A whole whose parts are all proved. It trusts what they do, and these things besides."""
    require(parts and all(part.verdict == "proved" for part in parts), "a part is not proved")
    return _proved(method, steps, [*trusts, *(t for part in parts for t in part.trusts or ())])


def proved_with_theorems(replayed: Result, theorems: Mapping[str, Result]) -> Fields:
    """A claim whose certificate was replayed with some theorems cited, once these are proved."""
    require(replayed.certificate is not None, "there is no certificate")
    require(all(own.verdict == "proved" for own in theorems.values()), "a theorem is not proved")
    trusts = {trust for own in (replayed, *theorems.values()) for trust in own.trusts or ()}
    settled = {NO_POINT, *map(kernel.cited, theorems)}
    return _proved(replayed.method or "", replayed.proof, sorted(trusts - settled))


def proved_on_trust(trusts: Sequence[str], *, method: str, steps: Sequence[str]) -> Fields:
    """What an audit's own code went through exactly. Nothing is replayed, so it names that code."""
    require(trusts, "a proof with no certificate must name what it trusts")
    return _proved(method, steps, trusts)


def _proved(method: str | None, steps: Sequence[str], trusts: Iterable[str]) -> Fields:
    named = list(dict.fromkeys(trusts))
    return {"verdict": "proved", "method": method, "proof": list(steps), "trusts": named}
