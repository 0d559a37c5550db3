"""An exact witness against a link, where all that the text assumes of its letters is known."""

from dataclasses import replace

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.steps.facts import LOOSE_EQUATIONS, Property, names_in
from lemmacheck.proofs_checks.steps.following import Fields, Trial
from lemmacheck.proofs_checks.steps.terms import ZERO
from lemmacheck.theory.documents.prose import hedges
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.statement import as_claim
from lemmacheck.theory.language.tree import (
    Claim,
    Domain,
    Relation,
    children,
    free_variables,
    has_head,
    walk,
)

_COUNTS = ("k", "m", "n", "K", "N", "T")  # whole by custom, so a witness must keep them whole


def refutation(trial: Trial, deadline: float) -> Fields | None:
    """The keywords of a result that is `refuted` or `undefined`."""
    claim = _whole_claim(trial)
    if claim is None:
        return None
    finding = Hunt(claim, trial.seed).quick(deadline)
    if finding and finding.fields()["verdict"] == "refuted":
        return claim_fields(claim) | finding.fields()
    if finding:  # an end at which a side has no value may hide a point at which it is false
        defined = replace(claim, assumptions=tuple(map(_strict, claim.assumptions)))
        found = Hunt(defined, trial.seed).quick(deadline)
        if found and found.fields()["verdict"] == "refuted":
            return claim_fields(claim) | found.fields()
    # A side with no value at the edge of a range is no slip; the root of a negative number is.
    names = claim.domains.keys()
    parts = [children(p)[0] for p in walk(claim.links[0]) if has_head(p, "log", "sqrt")]
    for part in parts if finding else ():
        if free_variables(part) <= names:
            narrow = replace(claim, assumptions=(*claim.assumptions, Relation("<", part, ZERO)))
            if found := Hunt(narrow, trial.seed).quick(deadline):
                return claim_fields(claim) | found.fields()
    return None


def _strict(bound: Relation) -> Relation:
    return replace(bound, op=bound.op[0]) if bound.op in ("<=", ">=") else bound


def _whole_claim(trial: Trial) -> Claim | None:
    """The link under what the text says, if that is about scalars and nothing of it is missing."""
    step = trial.step
    link = trial.goal.relation
    # Only an argument by contradiction makes a comparison of numbers hang on a hypothesis.
    is_exposed = free_variables(link) or step.recent or LOOSE_EQUATIONS in step.doubts
    doubted = step.doubts and is_exposed
    if doubted or step.hedge or step.may_define or step.likely or trial.goal.opaque:
        return None
    if step.outside or hedges.gives_unstated_reason(step.words):
        return None
    if link.op == "==" and free_variables(link) and not hedges.asserts_plainly(step.words):
        return None  # it may be an equation to solve
    premises = [one for one in trial.premises() if one.place is not None]
    if any(step.facts[one.place or 0].kind in ("line", "lemma") for one in premises):
        return None
    ranged = set().union(*(names_in(one.says) for one in premises))
    offered = {one.place for one in premises}
    names = free_variables(trial.goal.relation)
    missed = any(
        fact.names & (names | ranged) and place not in offered and fact.kind != "lemma"
        for place, fact in enumerate(step.facts)
        if not isinstance(fact.says, Property)
    )
    sets = (fact.names for fact in step.facts if getattr(fact.says, "trait", "") == "in")
    missed = missed or any(members & (names | ranged) for members in sets)
    if missed or not names <= ranged or not ranged.isdisjoint([*step.unread, *step.doubted]):
        return None
    statement = trial.statement(premises)
    reals = {fact.says for fact in step.facts if getattr(fact.says, "trait", "") == "real"}
    sorts = {
        name: replace(sort, integer=True)
        for name, sort in statement.sorts.items()
        if name in _COUNTS and isinstance(sort, Domain) and Property(name, "real") not in reals
    }
    return as_claim(replace(statement, sorts={**statement.sorts, **sorts}))
