"""Checks over listed cases: all of them must hold, or some one should match."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lemmacheck.proofs_checks.audits.comparisons import Unmet
from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import AUDIT_CODE, Case, Item
from lemmacheck.proofs_checks.audits.showing import show_point
from lemmacheck.proofs_checks.audits.sides import FAULTS, Status, judge
from lemmacheck.proofs_checks.audits.tally import Seen, Tally, comparisons_of
from lemmacheck.proofs_checks.kernel import proved_on_trust
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import count
from lemmacheck.theory.errors import InputError


def exhaustive(item: Item, context: Context) -> Result:
    """Stop at the first fault, which is the smallest if the cases come in order of size."""
    tally = Tally(item.bound(**context.offered))
    all(map(tally.observe, _cases(item)))
    result = tally.conclusion(item, item.settings["coverage"])
    if result.verdict == "tested" and item.settings["complete"] and tally.exact:
        steps = [f"The audit declares that these are all the cases: {result.coverage}."]
        return replace(result, **proved_on_trust([AUDIT_CODE], method="exhaustion", steps=steps))
    return result


def search(item: Item, context: Context) -> Result:
    """A search that matches nowhere refutes nothing: the match may lie outside it."""
    check, coverage = item.bound(**context.offered), item.settings["coverage"]
    closest: Seen | None = None
    tried = 0
    for case in _cases(item):
        try:
            outcomes = [o for c in comparisons_of(check(**case)) for o in judge(c)]
        except Unmet:
            continue
        if not outcomes or any(o.status in (Status.UNDEFINED, Status.OPEN) for o in outcomes):
            continue
        tried += 1
        misses = [outcome for outcome in outcomes if outcome.status in FAULTS]
        if not misses:
            return item.result("tested", coverage=f"{coverage}: it matches at {show_point(case)}")
        worst = max(misses, key=lambda outcome: outcome.excess())
        if closest is None or worst.excess() < closest.outcome.excess():
            closest = Seen(case, worst)
    if closest is None:
        return item.result("skipped", reason="no case met the hypotheses", coverage=coverage)
    coverage += f": no match in {count(tried, 'case')}; "
    coverage += f"the closest misses by {closest.outcome.excess():.3g}"
    evidence = closest.evidence()
    evidence["tolerance"] = evidence["tolerance"] or "0"
    return item.result("failed", coverage=coverage, **evidence)


def _cases(item: Item) -> Iterator[Case]:
    for case in item.settings["cases"]():
        if not isinstance(case, Mapping):
            raise InputError(f"a case must be a dict of the check's arguments, not {case!r:.40}")
        yield case
