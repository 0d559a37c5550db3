"""One link's answer: it follows, it is a slip, or it was not decided and why."""

import time

from lemmacheck.numerics.precision import PRECISION_LOCK
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.steps.facts import Step
from lemmacheck.proofs_checks.steps.following import Fields, Trial, follow
from lemmacheck.proofs_checks.steps.searches import Searches
from lemmacheck.proofs_checks.steps.slips.finding import find_slip
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.printing import claim_fields, to_plain

SEARCH_SHARE = 0.1  # of the time limit, for the long search and again for a slip


def answer(step: Step, timeout: float, seed: int, searches: Searches | None = None) -> Result:
    """A result with no id and no location. Its `given` names each fact by its place in the step."""
    start, seconds = time.monotonic(), SEARCH_SHARE * timeout
    goal = step.goals[0]
    fields: Fields = {"statement": to_plain(goal.relation, goal.sorts), "verdict": "skipped"}
    try:
        with PRECISION_LOCK:
            found, trials = follow(step, seconds, seed, searches)
            if found is None:
                fields |= claim_fields(trials[0].statement([])) | _undecided(trials)
                found = None if step.assumed else find_slip(trials, seconds)
        if found and found.get("verdict", "skipped") != "skipped":
            fields |= {"cause": None, "reason": None, "role": "claim"}
        fields |= found or {}
        if fields["verdict"] in ("refuted", "undefined"):
            fields["annotation"] = _annotation(fields)
    except InputError as error:
        fields |= {"cause": "unread", "reason": str(error)}
    return Result(id="", seconds=round(time.monotonic() - start, 4), **fields)


def _annotation(fields: Fields) -> str:
    """The comments that would state the hypotheses that were inferred."""
    lines = [f"var {name}: {domain}" for name, domain in fields["vars"].items()]
    lines += [f"assume {assumption}" for assumption in fields["assume"]]
    return "\n".join(f"% lemmacheck {line}" for line in lines or ["check"])


def _undecided(trials: list[Trial]) -> Fields:
    step = trials[0].step
    if step.may_define:
        return {"role": "definition", "reason": "this is taken to be a definition, not a claim"}
    if any(trial.contradictory for trial in trials):
        cause, reason = (
            "contradiction",
            "the facts from which it would follow contradict each other",
        )
    elif step.outside:
        cause, reason = "cited", "it rests on a result of another work"
    elif any(trial.plausible and trial.goal.sorts for trial in trials):
        cause, reason = "time", "it held wherever it was tried, but no proof was found in time"
    else:
        cause, reason = "facts", "no facts were found from which it follows"
    return {"cause": cause, "reason": reason}
