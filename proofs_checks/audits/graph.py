"""Which item uses which, and what follows from that once the verdicts are in."""

import graphlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.kernel import proved_by_parts
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.spelling import suggestion

# In `trusts` of a statement that is proved through its steps.
COVERING = "the audit's word that the steps cover the argument"


class Graph:
    """A paper's dependencies. An unknown id or a cycle is an `InputError`."""

    def __init__(self, paper: Outline) -> None:
        self.paper = paper
        self.steps: dict[str, list[str]] = {id: [] for id in paper.ids}
        for id in self.steps:
            parent, _, name = id.rpartition("/")
            if parent != paper.name and parent not in self.steps:
                raise InputError(f"{paper[id].location}: {id} has no parent {parent}")
            if name.startswith("step-") and parent in self.steps:
                self.steps[parent].append(id)
        self.proved_by = {id: self._named(id, "proved_by") for id in self.steps}
        self.uses = {id: self._uses(id) for id in self.steps}
        try:
            self.order = list(graphlib.TopologicalSorter(self.uses).static_order())
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            where = paper[cycle[0]].location
            raise InputError(f"{where}: a cycle: {' uses '.join(map(short, cycle))}") from None

    def _named(self, id: str, option: str) -> list[str]:
        item = self.paper[id]
        options: Mapping[str, Any] = item.options
        for name in options.get(option, ()):
            if self.paper.full_id(name) not in self.steps:
                hint = suggestion(name, list(map(short, self.steps)))
                raise InputError(f"{item.location}: {option} has the unknown id {name!r}{hint}")
        return [self.paper.full_id(name) for name in options.get(option, ())]

    def _uses(self, id: str) -> list[str]:
        return list(dict.fromkeys([*self.steps[id], *self._named(id, "uses"), *self.proved_by[id]]))

    def correction(self, id: str) -> str | None:
        return f"{id}/corrected" if f"{id}/corrected" in self.steps else None

    def needing_more(self, id: str) -> list[str]:
        """The items that use `id` as printed, and whose own corrections use its correction."""
        stronger = self.correction(id)
        return [
            user
            for user, used in self.uses.items()
            if id in used and stronger in self.uses.get(f"{user}/corrected", ())
        ]

    def for_verdicts(self, ids: Iterable[str]) -> set[str]:
        """What must be run to give these items their verdicts."""
        return _closure(ids, self.proved_by.__getitem__)

    def for_standing(self, ids: Iterable[str]) -> set[str]:
        """What must be run to say also what these items rest on, and are too weak for."""
        ids = list(ids)
        users = [user for id in ids for user in self.needing_more(id)]
        return _closure(
            [*ids, *users], lambda id: [*self.uses[id], *filter(None, [self.correction(id)])]
        )

    def conclude(self, own: Mapping[str, Result]) -> dict[str, Result]:
        """The verdicts of the items that were run, once `proved_by` is taken into account."""
        results: dict[str, Result] = {}
        for id in self.order:
            if id in own:
                steps = [results.get(step) for step in self.proved_by[id]]
                results[id] = replace(own[id], uses=self.uses[id])
                if steps and all(steps):
                    cites = self.paper[id].options.get("cites", ())
                    results[id] = _by_steps(results[id], list(filter(None, steps)), cites)
        return results


def short(id: str) -> str:
    """An id without its paper."""
    return id.partition("/")[2]


def _closure(ids: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, frontier = set(), list(ids)
    while frontier:
        if (id := frontier.pop()) not in found:
            found.add(id)
            frontier += neighbours(id)
    return found


def _by_steps(result: Result, steps: list[Result], cites: Iterable[str]) -> Result:
    """Proved steps never outweigh what the item's own check found, or its failure to run."""
    if result.verdict not in ("tested", "skipped") or result.error or result.vacuous:
        return result
    missing = [step for step in steps if step.verdict != "proved"]
    if not missing:
        lines = [f"{short(step.id)}: {step.title or step.statement}" for step in steps]
        whole = proved_by_parts(steps, method="its steps", steps=lines, trusts=[COVERING, *cites])
        return replace(result, **whole, reason=None)
    if result.kind != "follows":
        return result
    why = ", ".join(f"{short(step.id)} is {step.verdict}" for step in missing)
    if all(step.verdict == "tested" for step in missing):
        coverage = f"through the steps of its argument, of which {why} and not proved"
        return replace(result, verdict="tested", reason=None, coverage=coverage)
    return replace(result, reason=f"it has no check of its own, and {why}")
