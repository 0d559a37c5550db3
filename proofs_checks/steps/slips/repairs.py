"""The edits after which a link that fails might follow. Floats only choose what to try."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.steps.following import FEW, Fields, Trial
from lemmacheck.proofs_checks.steps.slips.coefficients import is_product, split
from lemmacheck.proofs_checks.steps.slips.edits import edits
from lemmacheck.proofs_checks.steps.slips.sites import ADDING, Edit, Site
from lemmacheck.proofs_checks.steps.terms import ZERO, has_head, summands
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.shapes import ShapeError, check_assumption
from lemmacheck.theory.language.tree import Expr, Relation, children, free_variables, walk
from lemmacheck.theory.language.writing import literal_value

MOST_EDITS = 700


@dataclass(frozen=True)
class Candidate:
    """An edit that held in every model, and what speaks for it."""

    edit: Edit
    failing: float  # the share of the models in which the printed link fails
    tight: float  # and of those in which the edited one has equal sides
    weaker: bool  # it has no less room than the printed link in any model
    alone: bool  # it holds without the facts
    trivial: bool  # it makes both sides the same text
    copied: int  # 1 if the lines around have the new spelling only, -1 if the old one only


def failing_probe(trial: Trial) -> ModelProbe | None:
    """Models of as many of the link's facts as can be met, if the link fails in one."""
    for count in (None, FEW, 0):
        probe = trial.probe(trial.premises(count))
        tested = probe.test(trial.goal.relation)
        if tested.fails or tested.holds:
            return probe if tested.fails else None
    return None


def candidates(trial: Trial, probe: ModelProbe, deadline: float) -> list[Candidate]:
    link, sorts = trial.goal.relation, probe.statement.sorts
    facts = [one.says for one in trial.chosen[:FEW] if isinstance(one.says, Relation)]
    found: dict[Relation, Candidate | None] = {link: None}
    for edit in islice(edits(link, sorts, facts, probe), MOST_EDITS):
        if time.monotonic() > deadline:
            break
        if edit.link not in found:
            holds = probe.test(edit.link).holds
            found[edit.link] = _weighed(trial, probe, edit, facts) if holds else None
    return [one for one in found.values() if one]


def _weighed(
    trial: Trial, probe: ModelProbe, edit: Edit, facts: list[Relation]
) -> Candidate | None:
    link = trial.goal.relation
    try:
        check_assumption(edit.link, probe.statement.sorts)
    except ShapeError:
        return None
    before, after = probe.gaps(link), probe.gaps(edit.link)
    if len(after) < len(before):
        return None  # it holds only since it has no value where the link fails
    bare = trial.probe(trial.premises(0))
    known = free_variables(edit.link) <= bare.statement.sorts.keys()
    around = [children(link)[1 - edit.site.side], *facts] if edit.site else []
    spelt = {part for formula in around for part in walk(formula)}
    return Candidate(
        edit,
        failing=sum(gap < 0 for gap in before) / len(before),
        tight=sum(new == 0 and old < 0 for old, new in zip(before, after, strict=False))
        / sum(gap < 0 for gap in before),
        weaker=all(new >= old for old, new in zip(before, after, strict=False)),
        alone=known and bare.test(edit.link).holds,
        trivial=spelling(edit.link.left) == spelling(edit.link.right),
        copied=(_in_context(edit, edit.link) in spelt) - (_in_context(edit, link) in spelt),
    )


def _in_context(edit: Edit, link: Relation) -> Expr | None:
    """The edited part of a link. A lone letter or number is taken with what is around it."""
    site = edit.site
    if site is None or edit.kind == "term":
        return None
    while isinstance(site.parent, Site) and (site.use == "index" or not children(site.term)):
        site = site.parent
    return site.term_in(link)


def proof_of(trial: Trial, one: Candidate, seconds: float) -> Fields | None:
    """The keywords of a proved result for an edited link."""
    link = one.edit.link
    counts = (0,) if one.alone else dict.fromkeys(min(n, len(trial.chosen)) for n in (FEW, 99))
    try:
        for count in counts:
            premises = trial.premises(count, link)
            if found := trial.attempt(premises, link, seconds, effort=int(count <= FEW)):
                return found
    except InputError:
        pass
    return None


def spelling(term: Expr) -> Hashable:
    """The same for two terms that differ only in the order of sums and products."""
    if (value := literal_value(term)) is not None:
        return value
    if has_head(term, *ADDING):
        kept = [(sign, spelling(part)) for sign, part in summands(term) if part != ZERO]
        return kept[0][1] if len(kept) == 1 and kept[0][0] == 1 else _bag(iter(kept))
    if is_product(term):
        number, above, below = split(term)
        if number == 1 and len(above) == 1 and not below:
            return spelling(above[0])
        return number, _bag(map(spelling, above)), _bag(map(spelling, below))
    parts = children(term)
    return (getattr(term, "head", ""), *map(spelling, parts)) if parts else term


def _bag(parts: Iterator[Hashable]) -> Hashable:
    return frozenset(Counter(parts).items())
