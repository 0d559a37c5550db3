"""Hypothesis properties. Hypothesis draws and shrinks; the comparison decides."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis import strategies as st
from hypothesis.errors import Flaky, Unsatisfiable, UnsatisfiedAssumption

from lemmacheck.proofs_checks.audits.comparisons import Unmet
from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.item import Case, Item
from lemmacheck.proofs_checks.audits.tally import Tally, comparisons_of
from lemmacheck.proofs_checks.counterexamples.libraries import no_borrowed_constants
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import count
from lemmacheck.theory.errors import InputError


class _Found(Exception):
    """A case went against the statement."""


def property_check(item: Item, context: Context) -> Result:
    check, examples = item.bound(**context.offered), item.settings["examples"]

    def guarded(**case: object) -> Iterator[object]:
        try:
            yield from comparisons_of(check(**case))
        except UnsatisfiedAssumption:
            raise Unmet("the hypotheses") from None

    tally = Tally(guarded)
    if all(map(tally.observe, examples)):
        given = item.settings["given"]
        cases = st.fixed_dictionaries(dict(given)) if isinstance(given, Mapping) else given
        _explore(tally, cases, item.settings["trials"], context.entropy)
    known = f"{count(len(examples), 'known example')}, then " if examples else ""
    return tally.conclusion(item, f"{known}drawn by Hypothesis")


def _explore(tally: Tally, cases: st.SearchStrategy[Case], trials: int, entropy: int) -> None:
    """Draw cases, steered to where a bound is tight. The last fault seen is the shrunk one."""

    @hypothesis.seed(entropy)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=trials,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.target, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(cases)
    def trial(case: Case) -> None:
        if not isinstance(case, Mapping):
            raise InputError(f"`given` must draw a dict of the arguments, not {case!r:.40}")
        if not tally.observe(case):
            raise _Found
        hypothesis.assume(tally.latest)
        ratios = [ratio for outcome in tally.latest if (ratio := outcome.ratio())]
        if ratios:
            hypothesis.target(math.log(max(ratios)))

    with no_borrowed_constants(), suppress(_Found, Unsatisfiable):
        try:
            trial()
        except Flaky:
            raise InputError("the check gave two answers for one case") from None
