"""The edits after which a link that fails might follow. Floats only choose what to try."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.steps.choosing import MAX_CHOSEN
from lemmacheck.proofs_checks.steps.facts import Content, names_in
from lemmacheck.proofs_checks.steps.following import FEW, GROWING, Fields, Trial
from lemmacheck.proofs_checks.steps.premises import Premise
from lemmacheck.proofs_checks.steps.slips.collecting import spelling
from lemmacheck.proofs_checks.steps.slips.copies import is_letter, parts
from lemmacheck.proofs_checks.steps.slips.edits import edits
from lemmacheck.proofs_checks.steps.slips.sites import Edit
from lemmacheck.proofs_checks.steps.terms import ZERO, root, terms
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.likeness import summands
from lemmacheck.theory.language.shapes import ShapeError, check_assumption
from lemmacheck.theory.language.statement import asymptotic_sides
from lemmacheck.theory.language.tree import (
    Assumption,
    Expr,
    Forall,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    size,
    walk,
)

MOST_EDITS = 700
MOST_WORK = 30_000  # edits times nodes
LEAST_SECONDS = 0.3  # for the proof of an edit that has come so far
ROUNDING = 1e-9
_EVIDENCE = ["statement", "vars", "assume", "provided", "certificate", "point", "trusts"]
_EVIDENCE += ["given", "proof"]  # for the reader


@dataclass(frozen=True)
class Candidate:
    """An edit that held in every model, and what speaks for it."""

    edit: Edit
    models: int
    failing: float  # the share of the models in which the printed link fails
    tight: int  # the models in which only the edited one has equal sides
    weaker: bool  # it has no less room than the printed link in any model
    alone: bool  # it holds without the facts
    textbook: bool  # and it is an inequality that holds for any values of its letters
    trivial: bool  # it makes both sides the same text
    undoes: bool  # it makes one more term the same on both sides
    restates: bool  # it makes the link the same text as a fact
    vanishes: bool  # it leaves a side that is zero in every model, and is not written 0
    copied: int  # 1 if the lines around have the new spelling only, -1 if the old one only


def is_within_reach(trial: Trial) -> bool:
    """One edit cannot account for several letters that only one side has, and no fact speaks of."""
    link = trial.goal.relation
    if asymptotic_sides(link):
        return False
    lone = free_variables(link.left) ^ free_variables(link.right)
    lone = lone.difference(*(names_in(one.says) for one in trial.chosen))
    counts = Counter(part.name for part in walk(link) if isinstance(part, Variable))
    return sum(1 if counts[name] == 1 else 0.5 for name in lone) < 2


def failing_probe(trial: Trial) -> ModelProbe | None:
    """Models of as many of the link's facts as can be met, if the link fails in one."""
    link = trial.goal.relation
    for count in (None, FEW, 1, 0):
        probe = trial.probe(trial.premises(count))
        tested = probe.test(link)
        if tested.fails:
            return probe
        if tested.holds:
            return (
                probe
                if link.op != "=="
                and (tested.gap or _is_general(trial))
                and probe.seek_failure(link)
                else None
            )
    return None


def candidates(trial: Trial, probe: ModelProbe, deadline: float) -> list[Candidate]:
    link, sorts = trial.goal.relation, probe.statement.sorts
    latest = [one for one in trial.chosen if one.place in trial.step.recent[:2]]
    relations = _relations(dict.fromkeys([*latest, *trial.chosen[:FEW]]))
    tight = [says for one in trial.chosen[:2] if (says := _with_equal_sides(one.says))]
    tight = [says for says in tight if free_variables(says) <= sorts.keys()]
    spoken = set().union(*(names_in(one.says) for one in trial.chosen[:FEW]))
    if link.op != "==" and tight and free_variables(link) <= spoken:
        # Where the line that is used has equal sides, so has a right rearrangement of it.
        probe.add(tight[:1], models=2)
    scales = _Scales(trial, probe, _relations(latest))
    found: dict[Relation, Candidate | None] = {link: None}
    most = min(MOST_EDITS, MOST_WORK // (size(link.left) + size(link.right)))
    for edit in islice(edits(link, sorts, relations, probe), most):
        if time.monotonic() > deadline:
            break
        if edit.link not in found:
            found[edit.link] = scales.weigh(edit) if probe.test(edit.link).holds else None
    return [one for one in found.values() if one]


def _with_equal_sides(says: Content) -> Assumption | None:
    if isinstance(says, Forall) and (body := _with_equal_sides(says.body)):
        return replace(says, body=body)
    return (
        replace(says, op="==") if isinstance(says, Relation) and says.op in ("<=", ">=") else None
    )


def _is_general(trial: Trial) -> bool:
    """Whether it compares two forms of the same letters, of which only signs are known.

    One side may also have a weight that it uses twice, as in Young's inequality.
    """
    link, step = trial.goal.relation, trial.step
    letters = [{x for x in terms(side) if is_letter(x)} for side in children(link)]
    known = [one.says for one in trial.premises(0) if one.place is not None]
    signs = all(ZERO in children(says) for says in known if isinstance(says, Relation))
    unknown = trial.goal.opaque or step.doubts or not free_variables(link).isdisjoint(step.unread)
    weights = all(_is_repeated(x, link) for x in letters[0] ^ letters[1])
    return weights and len(letters[0] & letters[1]) > 1 and signs and not unknown


def _is_repeated(letter: Expr, link: Relation) -> bool:
    return sum(part == letter for part in walk(link)) > 1


def _relations(premises: Iterable[Premise]) -> list[Relation]:
    return [one.says for one in premises if isinstance(one.says, Relation)]


@dataclass
class _Scales:
    """What an edit is weighed against: the models, and the lines just before the link."""

    trial: Trial
    probe: ModelProbe
    latest: list[Relation]

    @cached_property
    def _general(self) -> bool:
        return _is_general(self.trial)

    @cached_property
    def _valued(self) -> set[Expr]:
        """The terms to which a line gives a value that the models were not told."""
        offered = {one.place for one in self.trial.chosen}
        facts = (fact for place, fact in enumerate(self.trial.step.facts) if place not in offered)
        lines = (fact.says for fact in facts if fact.kind == "line" and not fact.guards)
        return {x.left for x in lines if isinstance(x, Relation) and x.op == "==" and root(x.left)}

    @cached_property
    def _eliminates(self) -> bool:
        """Whether the left side has a letter twice that no fact and no other side speaks of."""
        link = self.trial.goal.relation
        lost = free_variables(link.left) - free_variables(link.right)
        lost = lost.difference(*(names_in(one.says) for one in self.trial.chosen))
        return any(_is_repeated(Variable(name), link) for name in lost)

    def weigh(self, edit: Edit) -> Candidate | None:
        link, probe = self.trial.goal.relation, self.probe
        before, after = probe.gaps(link), probe.gaps(edit.link)
        if len(after) < len(before) or min(before, default=0) >= 0:
            return None  # it holds only since it has no value where the link fails
        pairs = list(zip(before, after, strict=False))
        failing = sum(old < 0 for old in before)
        tight = [old for old, new in pairs if new == 0 and old != 0]
        copied = self._copied(edit)
        if edit.site and not tight and copied <= 0 and not self._may_be_textbook(edit):
            return None
        if edit.kind == "factor" and edit.new and not any(probe.values(edit.new) or [1]):
            return None  # a factor that is zero only removes a term
        bounds = (x for one in self.latest if one.op == link.op != "==" for x in children(one))
        if edit.kind == "term" and edit.new and summands(edit.new)[0].term in bounds:
            return None  # an earlier bound is added whole
        if link.op == "==" and edit.site is None and self._eliminates:
            return None  # the equation is at a value of that letter
        if link.op != "==" and edit.old and not self._valued.isdisjoint(terms(edit.old)):
            return None
        if _idle_parts(edit.link) > _idle_parts(link) or self._bounds_nothing(edit.link):
            return None
        try:
            check_assumption(edit.link, probe.statement.sorts)
        except ShapeError:
            return None
        bare = self.trial.probe(self.trial.premises(0))
        known = free_variables(edit.link) <= bare.statement.sorts.keys()
        alone = known and bare.test(edit.link).holds
        return Candidate(
            edit,
            models=len(before),
            failing=failing / len(before),
            tight=len(tight) if len(tight) > 1 or min(tight, default=0) < 0 else 0,
            weaker=all(new >= old for old, new in pairs),
            alone=alone,
            textbook=alone and self._may_be_textbook(edit) and not bare.seek_failure(edit.link),
            trivial=_uncancelled(edit.link) == 0,
            undoes=_uncancelled(edit.link) < _uncancelled(link) - (edit.verb == "remove"),
            restates=_sides(edit.link) in map(_sides, _relations(self.trial.chosen)),
            vanishes=self._vanishes(link, edit.link),
            copied=copied,
        )

    def _may_be_textbook(self, edit: Edit) -> bool:
        fitting = edit.link.op != "==" and edit.kind in ("constant", "exponent")
        summand = edit.site is not None and not edit.site.within("norm", "dot", "^", "call")
        return fitting and summand and self._general

    def _bounds_nothing(self, edited: Relation) -> bool:
        """Whether it only says that a probability is below something that is at least 1."""
        low, high = children(edited) if edited.op[0] == "<" else children(edited)[::-1]
        is_tail = edited.op[0] in "<>" and has_head(low, "P")
        return is_tail and min(self.probe.values(high) or [0]) > 1 - ROUNDING

    def _vanishes(self, link: Relation, edited: Relation) -> bool:
        values = (self.probe.values(side) or [1] for side in children(edited))
        zero = any(max(map(abs, found)) < ROUNDING for found in values)
        return zero and ZERO not in children(link)

    def _copied(self, edit: Edit) -> int:
        link = self.trial.goal.relation
        if edit.site is None:
            restated = (one.op == edit.link.op and one.left == link.left for one in self.latest)
            return int(link.op == "==" and any(restated))
        spelt, old = self._spellings[edit.site.side]
        new = spelt.intersection(parts([children(edit.link)[edit.site.side]]))
        return bool(new - old) - bool(old - new)

    @cached_property
    def _spellings(self) -> list[tuple[set[Expr], set[Expr]]]:
        """For each side, the parts of what stands around it, and those of them that it has."""
        link, found = self.trial.goal.relation, list[tuple[set[Expr], set[Expr]]]()
        for own, other in ((link.left, link.right), (link.right, link.left)):
            around = [part for one in self.latest for part in children(one)]
            if not found and self.latest and self.latest[0].right == own:
                around.remove(own)  # that is this very side, and no copy of it
            spelt = set(parts([other, *around]))
            found.append((spelt, spelt.intersection(parts([own]))))
        return found


def _uncancelled(link: Relation) -> int:
    """How many terms of a link are not cancelled by the same text."""
    total = Counter[Hashable]()
    for term, sign in (*summands(link.left), *summands(link.right, -1)):
        total[spelling(term)] += sign * (term != ZERO)
    return sum(map(abs, total.values()))


def _idle_parts(link: Relation) -> int:
    """How often it has `x - x` or `x/x`, which nobody writes."""
    return sum(has_head(part, "-", "/") and len({*children(part)}) == 1 for part in walk(link))


def _sides(link: Relation) -> set[Hashable]:
    return {spelling(link.left), spelling(link.right)}


def proof_of(trial: Trial, one: Candidate, deadline: float) -> Fields | None:
    """What `verify` needs to replay a proof of an edited link."""
    link = one.edit.link
    counts = [count for count in (0, *GROWING) if count < len(trial.chosen)]

    def may_follow(count: int) -> bool:
        probe = trial.probe(trial.premises(count))
        return free_variables(link) <= probe.statement.sorts.keys() and probe.test(link).holds

    with suppress(InputError):
        fewest = next(filter(may_follow, counts), len(trial.chosen))
        more = min(len(trial.chosen), FEW if fewest < FEW else MAX_CHOSEN)
        for effort, count in zip((1, 0), dict.fromkeys([fewest, more]), strict=False):
            seconds = max(LEAST_SECONDS, deadline - time.monotonic())
            if found := trial.attempt(trial.premises(count, link), link, seconds, effort=effort):
                return {key: found[key] for key in _EVIDENCE if found.get(key) is not None}
    return None
