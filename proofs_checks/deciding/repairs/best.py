"""The sharpest value of a constant: a search for it, and then a proof."""

from __future__ import annotations

import time
from typing import Any

from lemmacheck.proofs_checks.counterexamples.rationals import number_text
from lemmacheck.proofs_checks.deciding.repairs.bisection import Bisection
from lemmacheck.proofs_checks.deciding.repairs.proving import proof_fields
from lemmacheck.proofs_checks.deciding.repairs.recheck import (
    best_text,
    check_value,
    direction,
    with_constant,
    written,
)
from lemmacheck.proofs_checks.kernel import NO_POINT, Rejected
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.statement import Statement, adjustable
from lemmacheck.theory.language.tree import Claim

SEARCH_SHARE = 0.55  # of the time; the rest is for proofs


def best_constant(
    claim: Claim | Statement, name: str, *, timeout: float = 10.0, seed: int = 0
) -> dict[str, Any]:
    """Enclose the value of the variable `name` at which a claim begins to fail.

    The result has a proof at `holds_at` and a witness at `fails_at`, where they were found.
    """
    if name not in adjustable(claim):
        raise InputError(f"the constant {name!r:.40} does not occur in the claim")
    start = time.monotonic()
    kind = Bisection
    if isinstance(claim, Statement):
        from lemmacheck.proofs_checks.deciding.repairs.statement_best import ModelBisection

        kind = ModelBisection
    search = kind(claim, name, seed, start + SEARCH_SHARE * timeout)
    search.run()
    best: dict[str, Any] = dict.fromkeys(["direction", "holds_at", "closed_form", "unrefuted_at"])
    best |= dict.fromkeys(["fails_at", "fault", "witness", "method", "trusts", "certificate"])
    if search.bad is not None:
        finding = search.failures[search.bad]
        best["fails_at"] = number_text(search.bad)
        best |= {"fault": finding.verdict, "witness": finding.witness}
    if search.good is not None:
        best["unrefuted_at"] = number_text(search.good)
        best |= _first_proof(search, start + timeout)
    if best["holds_at"] is None and search.is_receding():
        best["unrefuted_at"] = None
    elif search.good is not None and search.bad is not None:
        best["direction"] = "largest" if search.good < search.bad else "smallest"
    best = {"claim": written(claim), **best}
    return {"name": name, "text": best_text({"name": name, **best}), **best}


def with_late_proof(best: dict[str, Any], result: Result) -> dict[str, Any]:
    """The verdict at the unrefuted value has time of its own, and may find the proof after all."""
    if best["holds_at"] is not None or best["direction"] is None or result.verdict != "proved":
        return best
    trusts = [text for text in result.trusts or () if text != NO_POINT]
    proof = {"method": result.method, "trusts": trusts, "certificate": result.certificate}
    found = {**best, **proof, "holds_at": best["unrefuted_at"]}
    return {**found, "text": best_text(found)}


def _first_proof(search: Bisection, deadline: float) -> dict[str, Any]:
    """Try a closed form, and then values that leave ever more room."""
    values = list(dict(search.values_to_prove()).items())
    for place, (value, is_closed_form) in enumerate(values):
        now = time.monotonic()
        limit = deadline if place + 1 == len(values) else (now + deadline) / 2
        try:
            check_value(search.claim, search.name, value)
        except Rejected:  # a closed form may lie just outside the domain
            continue
        if search.bad is not None and search.good is not None:
            bad = number_text(search.bad)
            if direction(value, bad) != direction(number_text(search.good), bad):
                continue
        if proof := proof_fields(with_constant(search.claim, search.name, value), limit):
            return {"holds_at": value, "closed_form": value if is_closed_form else None, **proof}
    return {}
