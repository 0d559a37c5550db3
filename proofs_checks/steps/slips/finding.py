"""Whether a link that was not proved is false, or is one small edit from a link that follows."""

import time
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.steps.following import Fields, Trial
from lemmacheck.proofs_checks.steps.premises import Premise
from lemmacheck.proofs_checks.steps.slips.collecting import unequal_terms
from lemmacheck.proofs_checks.steps.slips.ranking import THRESHOLD, doubt, ranked
from lemmacheck.proofs_checks.steps.slips.reasons import described, unequal_coefficients
from lemmacheck.proofs_checks.steps.slips.refuting import refutation
from lemmacheck.proofs_checks.steps.slips.repairs import candidates, failing_probe, proof_of
from lemmacheck.proofs_checks.steps.slips.sites import shape_or_none
from lemmacheck.proofs_checks.steps.terms import ZERO, placed_terms, root
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import Relation
from lemmacheck.theory.language.writing import UNIT

MOST_PROOFS = 3
UNREPAIRED = 0.7  # the score of an equation with the same terms and other coefficients


def find_slip(trials: list[Trial], seconds: float) -> Fields | None:
    """The keywords of a result that raises an alarm. There is a trial for each reading."""
    if any(trial.contradictory for trial in trials):
        return None
    refuted = refutation(trials[0], seconds) if len(trials) == 1 else None
    suspect = _suspect(trials, seconds)
    if suspect is None:
        return refuted
    return (refuted or {}) | {"suspect": suspect, "role": "claim"}


def _suspect(trials: list[Trial], seconds: float) -> dict[str, Any] | None:
    failing = []
    for trial in trials:
        if (probe := failing_probe(trial)) is None:
            return None
        failing.append((trial, probe))
    for trial, probe in failing:
        if found := _repaired(trial, probe, seconds) or _miscounted(trial):
            return found
    return None


def _repaired(trial: Trial, probe: ModelProbe, seconds: float) -> dict[str, Any] | None:
    link = trial.goal.relation
    best = ranked(trial.step, link, candidates(trial, probe, time.monotonic() + seconds))
    if not best or (link.op != "==" and _holds_if_positive(trial)):
        return None
    for score, one in best[:MOST_PROOFS]:
        if evidence := proof_of(trial, one, seconds):
            found = described(link, one.edit, probe.statement.sorts)
            return found | {"score": score, "evidence": evidence}
    return None


def _holds_if_positive(trial: Trial) -> bool:
    """Authors seldom say that a letter is positive, so a link that needs only that is no slip."""
    link, sorts = trial.goal.relation, trial.goal.sorts
    letters = [term for term, bound in placed_terms(link) if root(term) and not bound]
    shapes = {term: shape_or_none(term, sorts) for term in letters}
    signs = [Relation(">", term, ZERO) for term, shape in shapes.items() if shape and shape.scalar]
    statement = trial.statement([*trial.premises(), *map(Premise, signs)])
    return bool(signs) and ModelProbe(statement, trial.seed, models=12).test(link).holds


def _miscounted(trial: Trial) -> dict[str, Any] | None:
    link, score = trial.goal.relation, round(UNREPAIRED - doubt(trial.step, plain=True), 2)
    if link.op != "==" or score <= THRESHOLD or trial.step.hedge:
        return None
    for term, left, right in unequal_terms(link):
        if term != UNIT:
            name = to_plain(term, trial.goal.sorts)
            return {"reason": unequal_coefficients(name, left, right), "score": score}
    return None
