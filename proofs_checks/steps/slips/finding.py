"""Whether a link that was not proved is false, or is one small edit from a link that follows."""

import time
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.steps.following import Fields, Trial
from lemmacheck.proofs_checks.steps.premises import Premise
from lemmacheck.proofs_checks.steps.slips import reasons
from lemmacheck.proofs_checks.steps.slips.collecting import unequal_terms
from lemmacheck.proofs_checks.steps.slips.indices import escaped_index, foreign_index
from lemmacheck.proofs_checks.steps.slips.ranking import (
    MISCOUNTED,
    MISPLACED_INDEX,
    THRESHOLD,
    doubt,
    ranked,
    unproved_score,
)
from lemmacheck.proofs_checks.steps.slips.refuting import refutation
from lemmacheck.proofs_checks.steps.slips.repairs import candidates, failing_probe, proof_of
from lemmacheck.proofs_checks.steps.slips.sites import shape_or_none
from lemmacheck.proofs_checks.steps.terms import ZERO, placed_terms, root
from lemmacheck.theory.language.tree import Relation
from lemmacheck.theory.language.writing import UNIT

Suspect = dict[str, Any]
MOST_PROOFS = 2
POSITIVE_MODELS = 8


def find_slip(trials: list[Trial], seconds: float) -> Fields | None:
    """The keywords of a result that raises an alarm. There is a trial for each reading."""
    if any(trial.contradictory for trial in trials):
        return None
    refuted = refutation(trials[0], seconds) if len(trials) == 1 else None
    suspect = _suspect(trials, seconds, refuted is not None) or _misplaced_index(trials)
    if suspect is None:
        return refuted
    return (refuted or {}) | {"suspect": suspect, "role": "claim"}


def _suspect(trials: list[Trial], seconds: float, refuted: bool) -> Suspect | None:
    failing = []
    for trial in trials:
        if (probe := failing_probe(trial)) is None:
            return None
        failing.append((trial, probe))
    for trial, probe in failing:
        if found := _edited(trial, probe, seconds, refuted) or _miscounted(trial):
            return found
    return None


def _edited(trial: Trial, probe: ModelProbe, seconds: float, refuted: bool) -> Suspect | None:
    """The best edit that is proved, or else one for which the models speak clearly."""
    link, sorts = trial.goal.relation, probe.statement.sorts
    best = ranked(trial.step, link, candidates(trial, probe, time.monotonic() + seconds))
    if not best or (link.op != "==" and not refuted and _holds_if_positive(trial, probe)):
        return None
    for score, one in best[:MOST_PROOFS]:
        if evidence := proof_of(trial, one, seconds):
            return reasons.repaired(link, one.edit, sorts) | {"score": score, "evidence": evidence}
    for score, one in best:
        if (lower := unproved_score(one, score)) >= THRESHOLD:
            return reasons.unrepaired(link, one.edit, sorts) | {"score": lower}
    return None


def _holds_if_positive(trial: Trial, probe: ModelProbe) -> bool:
    """Authors seldom say that a letter is positive, so a link that needs only that is no slip."""
    link, sorts = trial.goal.relation, trial.goal.sorts
    letters = [term for term, bound in placed_terms(link) if root(term) and not bound]
    shapes = {term: shape_or_none(term, sorts) for term in letters}
    signs = [Relation(">", term, ZERO) for term, shape in shapes.items() if shape and shape.scalar]
    if not signs or probe.fails_where(link, signs):
        return False
    statement = trial.statement([*trial.premises(), *map(Premise, signs)])
    positive = ModelProbe(statement, trial.seed, models=POSITIVE_MODELS)
    return positive.test(link).holds and not positive.seek_failure(link)


def _miscounted(trial: Trial) -> Suspect | None:
    link, score = trial.goal.relation, round(MISCOUNTED - doubt(trial.step, plain=True), 2)
    if link.op != "==" or score <= THRESHOLD or trial.step.hedge:
        return None
    for term, left, right in unequal_terms(link):
        if term != UNIT:
            reason = reasons.unequal_coefficients(term, left, right, trial.goal.sorts)
            return {"reason": reason, "score": score}
    return None


def _misplaced_index(trials: list[Trial]) -> Suspect | None:
    """A fault of form, which needs no model. Every reading must have it."""
    found = []
    for trial in trials:
        link, sorts = trial.goal.relation, trial.goal.sorts
        if escaped := escaped_index(link):
            found.append(reasons.escaped(*escaped, sorts))
        elif foreign := foreign_index(link):
            found.append(reasons.foreign(*foreign, sorts))
        else:
            return None
    return {"reason": found[0], "score": MISPLACED_INDEX}
