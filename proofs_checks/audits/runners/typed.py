"""Typed claims. One with no `proof` takes the same way as those of `lemmacheck check`."""

import time
from textwrap import shorten
from typing import Any

from lemmacheck.proofs_checks import kernel
from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import CLAIM_SECONDS, Item
from lemmacheck.proofs_checks.audits.scripts import Script, read, read_script
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.language.tree import Claim

STAGED = "the audit's outline"
LONGEST_LINE = 90  # of a proof in a report; the certificate has it all


def claim(item: Item, context: Context) -> Result:
    from lemmacheck.proofs_checks.audits.tightness import tightness
    from lemmacheck.proofs_checks.deciding.engine import decide

    tree = read(item)
    if "proof" in item.settings:
        result = _outlined(item, tree, read_script(context.paper, item), context.seed)
    else:
        result = decide(tree, id=item.id, timeout=item.timeout, seed=context.seed)
    if isinstance(tree, Claim) and result.verdict in ("proved", "tested"):
        result.tightness = tightness(tree, context.seed)
    return result


def _outlined(item: Item, tree: Claim | Statement, script: Script, seed: int) -> Result:
    """A claim that uses others is `tested`, with its certificate, until their verdicts are in."""
    from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
    from lemmacheck.proofs_checks.deciding.engine import decide
    from lemmacheck.proofs_checks.deciding.statements import NO_MODEL
    from lemmacheck.proofs_checks.provers.statements import Stuck, follow

    statement, point = as_statement(tree), item.settings["example"]
    if point is not None and not kernel.is_model(statement, point):
        raise InputError("the example does not meet the claim's assumptions")
    fields: dict[str, Any] = {"id": item.id, **claim_fields(tree)}
    hunt, deadline = ModelHunt(statement, seed), time.monotonic() + item.timeout
    if point is None and (finding := hunt.quick(deadline)):
        return Result(**fields, **finding.fields())
    theorems = {name: as_statement(theorem) for name, theorem in script.theorems.items()}
    try:
        stages = follow(statement, script.lines, theorems, item.timeout)
    except Stuck as stuck:
        result = decide(tree, id=item.id, timeout=min(item.timeout, CLAIM_SECONDS), seed=seed)
        if result.verdict in ("tested", "skipped"):
            result.reason = "; ".join(filter(None, [f"in its proof, {stuck}", result.reason]))
        return result
    if point is None and not hunt.admissible() and (finding := hunt.thorough(deadline)):
        return Result(**fields, **finding.fields())
    point = hunt.point() if point is None else point
    if point is None:
        return Result(**fields, verdict="skipped", reason=f"{NO_MODEL}; give an example")
    stated = [_stated(name, claim_fields(own)) for name, own in script.theorems.items()]
    certificate = {"format": kernel.VERSION, "theorems": stated, "stages": stages}
    lines = [shorten(line.partition(" with ")[0], LONGEST_LINE) for line in item.settings["proof"]]
    fields |= kernel.proved(statement, certificate, point, method=STAGED, steps=lines)
    fields |= {"verdict": "tested"} if stated else {}
    return Result(**fields)


def _stated(name: str, fields: dict[str, Any]) -> dict[str, Any]:
    return {"name": name, **{key: fields[key] for key in ("statement", "vars", "assume")}}
