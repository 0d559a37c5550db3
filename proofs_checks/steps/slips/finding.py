"""Whether a link that was not proved is false."""

import time

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.steps.facts import Property, names_in
from lemmacheck.proofs_checks.steps.following import Fields, Trial
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.statement import as_claim
from lemmacheck.theory.language.tree import free_variables


def find_slip(trials: list[Trial], seconds: float) -> Fields | None:
    """The keywords of a result that raises an alarm. There is a trial for each reading."""
    trial, step = trials[0], trials[0].step
    if len(trials) > 1 or step.doubts or step.hedge or step.may_define or step.likely:
        return None
    premises = [one for one in trial.premises() if one.place is not None]
    ranged = set().union(*(names_in(one.says) for one in premises))
    if any(step.facts[one.place or 0].kind in ("line", "lemma") for one in premises):
        return None
    offered = {one.place for one in premises}
    names = free_variables(trial.goal.relation)
    missed = any(
        fact.names & (names | ranged) and place not in offered and fact.kind != "lemma"
        for place, fact in enumerate(step.facts)
        if not isinstance(fact.says, Property)
    )
    claim = as_claim(trial.statement(premises))
    if claim is None or missed or not names <= ranged:
        return None
    finding = Hunt(claim, trial.seed).quick(time.monotonic() + seconds)
    if finding is None or finding.fields()["verdict"] != "refuted":
        return None
    return claim_fields(claim) | finding.fields()
