"""Which item uses which, and what follows from that once the verdicts are in."""

import graphlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.audits.joining import by_parts, by_steps, by_theorems, short
from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.audits.scripts import used_ids
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.spelling import suggestion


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
        self.proved_by = {id: self._proved_by(id) for id in self.steps}
        self.uses = {id: self._uses(id) for id in self.steps}
        try:
            self.order = list(graphlib.TopologicalSorter(self.uses).static_order())
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            where = paper[cycle[0]].location
            raise InputError(f"{where}: a cycle: {' uses '.join(map(short, cycle))}") from None

    def _named(self, id: str, option: str) -> list[str]:
        item = self.paper[id]
        options: Mapping[str, Any] = {**item.options, "proof": used_ids(item)}
        for name in options.get(option, ()):
            if self.paper.full_id(name) not in self.steps:
                hint = suggestion(name, list(map(short, self.steps)))
                raise InputError(f"{item.location}: {option} has the unknown id {name!r}{hint}")
        return [self.paper.full_id(name) for name in options.get(option, ())]

    def _proved_by(self, id: str) -> list[str]:
        item = self.paper[id]
        if item.kind != "parts":
            return self._named(id, "proof" if "proof" in item.settings else "proved_by")
        if parts := [own for own in self.steps if own.rpartition("/part-")[0] == id]:
            return [own for own in parts if own.rpartition("/")[0] == id]
        raise InputError(f"{item.location}: {id} has no part, such as {short(id)}/part-i")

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
        """The verdicts of the items that were run, once those that they rest on are counted."""
        results: dict[str, Result] = {}
        for id in self.order:
            if id in own:
                item, steps = self.paper[id], [results.get(step) for step in self.proved_by[id]]
                result, known = replace(own[id], uses=self.uses[id]), list(filter(None, steps))
                if "proof" in item.settings:
                    result = by_theorems(self.paper, result, steps)
                elif steps and all(steps) and item.kind == "parts":
                    result = by_parts(result, known)
                elif steps and all(steps):
                    result = by_steps(result, known, item.options)
                results[id] = result
        return results


def _closure(ids: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, frontier = set(), list(ids)
    while frontier:
        if (id := frontier.pop()) not in found:
            found.add(id)
            frontier += neighbours(id)
    return found
