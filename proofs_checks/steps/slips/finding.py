"""Whether a link that was not proved is false, or is one small edit from a link that follows."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.steps.following import Fields, Trial
from lemmacheck.proofs_checks.steps.premises import Premise
from lemmacheck.proofs_checks.steps.slips import reasons
from lemmacheck.proofs_checks.steps.slips.collecting import unequal_terms
from lemmacheck.proofs_checks.steps.slips.copies import is_letter
from lemmacheck.proofs_checks.steps.slips.letters import escaped_index, foreign_index, stray_letter
from lemmacheck.proofs_checks.steps.slips.ranking import (
    MISCOUNTED,
    MISPLACED,
    THRESHOLD,
    doubt,
    ranked,
    unproved_score,
)
from lemmacheck.proofs_checks.steps.slips.refuting import refutation
from lemmacheck.proofs_checks.steps.slips.repairs import (
    candidates,
    failing_probe,
    is_within_reach,
    proof_of,
)
from lemmacheck.proofs_checks.steps.slips.sites import Edit, shape_or_none
from lemmacheck.proofs_checks.steps.suppositions import counted_sums
from lemmacheck.proofs_checks.steps.terms import ZERO, for_each, placed_terms, root, shifted
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.sorts import Sort, dimensions
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Domain,
    Expr,
    Number,
    Relation,
    children,
    free_variables,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import UNIT, range_of

Suspect = dict[str, Any]
SHARE = 0.6  # of the time for a link's long search
MOST_PROOFS = 2
MAX_DECIMALS = 20
POSITIVE_MODELS = 8
_RATES = ("alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "eta", "rho", "p", "q")


def find_slip(trials: list[Trial], seconds: float) -> Fields | None:
    """The keywords of a result that raises an alarm. There is a trial for each reading."""
    if any(trial.contradictory for trial in trials) or _is_rounded(trials[0], SHARE * seconds):
        return None
    deadline = time.monotonic() + SHARE * seconds
    refuted = refutation(trials[0], deadline) if len(trials) == 1 else None
    suspect = _suspect(trials, deadline, refuted is not None) or _misplaced_letter(trials)
    if suspect is None:
        return refuted
    return (refuted or {}) | {"suspect": suspect, "role": "claim"}


def _is_rounded(trial: Trial, seconds: float) -> bool:
    """Whether an equation such as `1/3 = 0.333` is right to the last decimal that it gives."""
    link = trial.goal.relation
    decimals = [x.value for x in children(link) if isinstance(x, Number) and x.value % 1]
    if link.op != "==" or len(decimals) != 1:
        return False
    (value,) = decimals
    places = next((n for n in range(1, MAX_DECIMALS) if value * 10**n % 1 == 0), None)
    if places is None:
        return False
    error = Apply("abs", (Apply("-", (link.left, link.right)),))
    unit = Fraction(1, 10**places)  # a longer decimal may also be cut off, or rounded up
    close = Relation("<=", error, Number(max(unit / 2, min(unit, abs(value) / 10))))
    return trial.attempt(trial.premises(), close, seconds, effort=1) is not None


def _suspect(trials: list[Trial], deadline: float, refuted: bool) -> Suspect | None:
    failing = []
    for trial in trials:
        if not is_within_reach(trial) or (probe := failing_probe(trial)) is None:
            return None
        failing.append((trial, probe))
    for trial, probe in failing:
        with suppress(InputError):  # an edit that makes no sense does not make the link unread
            if found := _edited(trial, probe, deadline, refuted) or _miscounted(trial):
                return found
    return None


def _edited(trial: Trial, probe: ModelProbe, deadline: float, refuted: bool) -> Suspect | None:
    """The best edit that is proved, or else one for which the models speak clearly."""
    link, sorts = trial.goal.relation, probe.statement.sorts
    best = ranked(trial.step, link, candidates(trial, probe, deadline))
    if not best:
        return None
    signs_matter = link.op != "==" and best[0][1].edit.kind != "mean" and not refuted
    if signs_matter and _holds_in_usual_ranges(trial, probe, [one.edit for _, one in best]):
        return None
    for score, one in best[:MOST_PROOFS]:
        if evidence := proof_of(trial, one, deadline):
            return reasons.repaired(link, one.edit, sorts) | {"score": score, "evidence": evidence}
    for score, one in best:
        lower = unproved_score(one, score)
        if lower >= THRESHOLD and not _fails_in_longer_sums(trial, probe, one.edit.link):
            return reasons.unrepaired(link, one.edit, sorts) | {"score": lower}
    return None


def _fails_in_longer_sums(trial: Trial, probe: ModelProbe, edited: Relation) -> bool:
    """The usual models have sums of a term or two, which an edit can fit by chance."""
    known = probe.statement
    longer = [
        Relation(">=", term.high, shifted(term.low, 2))
        for term in counted_sums([edited])
        if free_variables(term.high) and free_variables(range_of(term)) <= known.sorts.keys()
    ]
    if not longer:
        return False
    statement = replace(known, assumptions=(*known.assumptions, *longer))
    return ModelProbe(statement, trial.seed, models=2).test(edited).fails


def _holds_in_usual_ranges(trial: Trial, probe: ModelProbe, edits: list[Edit]) -> bool:
    """A link that needs only its letters and divisors to be positive is no slip.

    Nor is one that drops a rate or a step size, and needs that to be below 1 as well.
    """
    link, sorts = trial.goal.relation, trial.goal.sorts
    letters = [term for term, bound in placed_terms(link) if root(term) and not bound]
    shapes = {term: shape_or_none(term, sorts) for term in letters}
    signs: list[Assumption] = [
        Relation(">", term, ZERO) for term, shape in shapes.items() if shape and shape.scalar
    ]
    signs += _signs_of_weights(link, sorts)
    divisors = [children(part)[1] for part in walk(link) if has_head(part, "/")]
    signs += [Relation(">", x, ZERO) for x in divisors if free_variables(x) <= free_variables(link)]
    for rate in dict.fromkeys(rate for edit in edits for rate in _dropped_rates(edit)):
        if free_variables(rate) <= free_variables(link):
            signs += [Relation(">", rate, ZERO), Relation("<", rate, UNIT)]
    if not signs or probe.fails_where(link, signs):
        return False
    statement = trial.statement([*trial.premises(), *map(Premise, signs)])
    positive = ModelProbe(statement, trial.seed, models=POSITIVE_MODELS)
    return positive.test(link).holds and not positive.seek_failure(link)


def _signs_of_weights(link: Relation, sorts: Mapping[str, Sort]) -> Iterator[Assumption]:
    """Under a sum, the entries of `p` and `q` are most likely those of a distribution."""
    for term, ranges in dict.fromkeys(placed_terms(link)):
        name = root(term) or ""
        is_weight = ranges and has_head(term, "index") and name.rstrip("_") in ("p", "q")
        if is_weight and not dimensions(sorts[name]):
            yield for_each(Relation(">", term, ZERO), ranges)


def _dropped_rates(edit: Edit) -> list[Expr]:
    if edit.kind != "factor" or not (edit.site and edit.old and edit.new):
        return []
    old, new = list(walk(edit.old)), list(walk(edit.new))
    letters = [x for x in old + new if is_letter(x) and (x in old) != (x in new)]
    rates = [x for x in letters if str(root(x)).partition("_")[0] in _RATES]
    return list(filter(edit.site.is_fixed_number, rates))


def _miscounted(trial: Trial) -> Suspect | None:
    link, score = trial.goal.relation, round(MISCOUNTED - doubt(trial.step, plain=True), 2)
    if link.op != "==" or score <= THRESHOLD or trial.step.hedge:
        return None
    for term, left, right in unequal_terms(link):
        if term != UNIT:
            reason = reasons.unequal_coefficients(term, left, right, trial.goal.sorts)
            return {"reason": reason, "score": score}
    return None


def _misplaced_letter(trials: list[Trial]) -> Suspect | None:
    """A fault of form, which needs no model. Every reading must have it."""
    found = []
    for trial in trials:
        link, sorts = trial.goal.relation, trial.goal.sorts
        if escaped := escaped_index(link):
            found.append(reasons.escaped(*escaped, sorts))
        elif foreign := foreign_index(link):
            found.append(reasons.foreign(*foreign, sorts))
        elif stray := stray_letter(link, _undefined_numbers(trial)):
            found.append(reasons.stray(*stray))
        else:
            return None
    return {"reason": found[0], "score": MISPLACED}


def _undefined_numbers(trial: Trial) -> set[str]:
    defined = {fact.defined[0] for fact in trial.step.facts if fact.defined}
    sorts = trial.goal.sorts.items()
    return {name for name, sort in sorts if isinstance(sort, Domain) and name not in defined}
