"""Checks that run once: a measurement, an exact certificate, or nothing at all."""

from dataclasses import replace

from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import AUDIT_CODE, Item
from lemmacheck.proofs_checks.audits.showing import first_lines, show_point
from lemmacheck.proofs_checks.audits.sides import Outcome, Status
from lemmacheck.proofs_checks.audits.tally import Tally
from lemmacheck.proofs_checks.kernel import proved_on_trust
from lemmacheck.proofs_checks.results.result import Result


def measurement(item: Item, context: Context) -> Result:
    """What is measured is evidence, even when it happens to be a rational."""
    tally = Tally(lambda: item.bound(rng=context.rng(), **context.offered)(), floats=True)
    coverage = item.settings["coverage"]
    if not tally.observe({}) and tally.latest[-1].status is Status.FALSE:
        tally.latest[-1].status = Status.MISSED
    result = tally.conclusion(item, coverage)
    if result.verdict == "tested":
        result.coverage = f"{coverage}: {'; '.join(_lines(tally.latest))}"
    return result


def certificate(item: Item, context: Context) -> Result:
    tally = Tally(item.bound(**context.offered))
    tally.observe({})
    result = tally.conclusion(item, item.settings["method"])
    if result.verdict == "tested" and tally.exact:
        method, steps = item.settings["method"], _lines(tally.latest)
        exact = proved_on_trust([AUDIT_CODE], method=method, steps=steps)
        return replace(result, **exact, coverage=None)
    return result


def unchecked(item: Item, context: Context) -> Result:
    return item.result("skipped", reason=item.settings["reason"])


def follows(item: Item, context: Context) -> Result:
    """The verdict until the items of `proved_by` are in."""
    return item.result("skipped", reason="it has no check of its own")


def _lines(outcomes: list[Outcome]) -> list[str]:
    """A line for each comparison, showing its entry with the least room."""
    groups: dict[int, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(id(outcome.comparison), []).append(outcome)
    lines = [_line(max(group, key=Outcome.excess), len(group)) for group in groups.values()]
    return first_lines(lines)


def _line(outcome: Outcome, entries: int) -> str:
    comparison, values = outcome.comparison, outcome.values()
    name = " at ".join(filter(None, [comparison.label, show_point(comparison.at or {})]))
    line = f"{values['left']} {comparison.op} {values['right']}"
    if comparison.tolerance:
        line += f" to within {float(comparison.tolerance):g}"
    if entries > 1:
        line += f" (the worst of {entries:,} entries)"
    return f"{name}: {line}" if name else line
