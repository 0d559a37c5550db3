"""The verdict of an item that rests on others, once theirs are in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks import kernel
from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.results.result import Result

# In `trusts` of a statement that is proved through `proved_by`.
COVERING = "the audit's word that the steps cover the argument"


def short(id: str) -> str:
    """An id without its paper."""
    return id.partition("/")[2]


def by_theorems(paper: Outline, result: Result, used: Sequence[Result | None]) -> Result:
    """Puts into a certificate those of the claims that it uses. A cited one needs none."""
    if result.verdict != "tested" or result.certificate is None:
        return result
    known = [own for own in used if own]
    proved = [own for own in known if own.verdict == "proved"]
    missing = [own for own in known if own.verdict != "proved" and not _is_cited(paper, own)]
    if missing or len(known) < len(used):
        names = ", ".join(entry["name"] for entry in result.certificate["theorems"])
        coverage = "; ".join(filter(None, [f"it follows from {names}", _verdicts(missing)]))
        cleared: dict[str, Any] = dict.fromkeys(["certificate", "trusts", "method", "point"])
        is_sound = not missing or all(own.verdict == "tested" for own in missing)
        ending = {"coverage": coverage} if is_sound else {"verdict": "skipped", "reason": coverage}
        cleared |= ending
        return replace(result, **cleared, proof=[])
    stated = {entry["name"]: entry for entry in result.certificate["theorems"]}
    theorems: dict[str, Any] = {}
    for own in known:
        name, proof = short(own.id), dict(own.certificate or {})
        theorems |= {entry["name"]: entry for entry in proof.pop("theorems", ())}
        theorems[name] = stated[name] | ({"certificate": proof} if proof else {})
    whole = kernel.proved_with_theorems(result, {short(own.id): own for own in proved})
    certificate = result.certificate | {"theorems": list(theorems.values())}
    return replace(result, **whole, certificate=certificate, cites=_cites([result, *known]))


def by_parts(result: Result, parts: Sequence[Result]) -> Result:
    """A statement that is its parts and no more. Each stays with it as a link, for `verify`."""
    result = replace(result, statement=" and ".join(part.statement for part in parts))
    if any(part.verdict != "proved" for part in parts):
        return _unproved(result, parts)
    lines = [f"{short(part.id)}: {part.title or part.statement}" for part in parts]
    whole = kernel.proved_by_parts(parts, method="its parts", steps=lines)
    links = [replace(part, role="claim") for part in parts if part.certificate]
    links = links if len(links) == len(parts) else []
    return replace(result, **whole, links=links, cites=_cites([result, *parts]), reason=None)


def by_steps(result: Result, steps: Sequence[Result], options: Mapping[str, Any]) -> Result:
    """Proved steps never outweigh what the item's own check found, or its failure to run."""
    if result.verdict not in ("tested", "skipped") or result.error or result.vacuous:
        return result
    if any(step.verdict != "proved" for step in steps):
        return _unproved(result, steps) if result.kind == "follows" else result
    lines = [f"{short(step.id)}: {step.title or step.statement}" for step in steps]
    trusts = [COVERING, *options.get("cites", ())]
    whole = kernel.proved_by_parts(steps, method="its steps", steps=lines, trusts=trusts)
    return replace(result, **whole, reason=None)


def _unproved(result: Result, steps: Sequence[Result]) -> Result:
    missing = [step for step in steps if step.verdict != "proved"]
    if all(step.verdict == "tested" for step in missing):
        why = f"through the steps of its argument, of which {_verdicts(missing)} and not proved"
        return replace(result, verdict="tested", reason=None, coverage=why)
    return replace(result, reason=f"it has no check of its own, and {_verdicts(missing)}")


def _is_cited(paper: Outline, result: Result) -> bool:
    """What a claim with a proof of its own cites is a part of that proof, and not the claim."""
    is_bare = "proof" not in paper[result.id].settings
    return result.verdict == "tested" and bool(result.cites) and is_bare


def _verdicts(results: Iterable[Result]) -> str:
    return ", ".join(f"{short(result.id)} is {result.verdict}" for result in results)


def _cites(results: Iterable[Result]) -> list[str]:
    return list(dict.fromkeys(cited for result in results for cited in result.cites))
