"""An item's standing in the paper's argument, which is shown apart from its own verdict."""

from collections.abc import Iterable, Mapping
from typing import Any

from lemmacheck.proofs_checks.audits.graph import Graph
from lemmacheck.proofs_checks.audits.joining import short
from lemmacheck.proofs_checks.results.result import Result

FALSE = ("refuted", "undefined")
HOLDS = ("proved", "tested")


class Standing:
    """Reads the graph and the verdicts. An item that was not run is neither true nor false."""

    def __init__(self, graph: Graph, results: Mapping[str, Result]) -> None:
        self.graph = graph
        self.verdicts = {id: result.verdict for id, result in results.items()}
        self.scanned = {id for id, result in results.items() if result.origin == "transcription"}
        # The false items that each argument passes through. A fault does not travel past an item
        # that is proved anyway.
        self.faults: dict[str, list[str]] = {}
        for id in graph.order:
            found = []
            for used in graph.uses[id]:
                if self._is(used, FALSE):
                    found.append(used)
                if not self._is(used, ("proved",)):
                    found += self.faults[used]
            self.faults[id] = list(dict.fromkeys(found))

    def of(self, id: str) -> list[dict[str, Any]]:
        remarks = [*self._holds(id), self._rests(id), self._too_weak(id), self._corrected(id)]
        return [remark for remark in remarks if remark]

    def _is(self, id: str | None, verdicts: tuple[str, ...]) -> bool:
        return id is not None and self.verdicts.get(id) in verdicts

    def _holds(self, id: str) -> list[dict[str, Any] | None]:
        if self._is(id, ("proved",)):
            faults, words = self.faults[id], "holds"
        elif self._is(id, ("tested",)):
            faults = [fault for fault in self.faults[id] if fault.startswith(f"{id}/")]
            words = "holds wherever it was tested"
        else:
            return []
        own = [fault for fault in faults if fault not in self.scanned]
        scan = [fault for fault in faults if fault in self.scanned]
        return [
            _remark("holds-despite-proof", own, f"{words}, although its proof fails at"),
            _remark("holds-despite-scan", scan, f"{words}, although the scan probably garbles"),
        ]

    def _rests(self, id: str) -> dict[str, Any] | None:
        if self._is(id, ("proved",)):
            return None
        return _remark("rests-on-refuted", self.faults[id], "rests on the refuted")

    def _too_weak(self, id: str) -> dict[str, Any] | None:
        if not (self._is(id, HOLDS) and self._is(self.graph.correction(id), HOLDS)):
            return None
        users = [user for user in self.graph.needing_more(id) if self._is(user, FALSE)]
        mended = [user for user in users if self._mended(user)]
        return _remark("too-weak", mended, "true as printed, but too weak for")

    def _mended(self, id: str) -> bool:
        """Whether a correction holds, and rests on nothing false that is left uncorrected."""
        fix = self.graph.correction(id)
        if fix is None or not self._is(fix, HOLDS):
            return False
        left = [fault for fault in self.faults[fix] if fault != id]
        return self._is(fix, ("proved",)) or all(
            self._is(self.graph.correction(fault), HOLDS) for fault in left
        )

    def _corrected(self, id: str) -> dict[str, Any] | None:
        replaced = self._is(id, (*FALSE, "failed")) or bool(self.faults[id] and self._mended(id))
        broken = [id] if replaced else self._nearest_faults(id)
        if not all(map(self._mended, broken)):
            return None
        fixes = [f"{fault}/corrected" for fault in broken]
        remark = _remark("sound-once-corrected", fixes, "sound once corrected, by")
        needed = fixes if replaced else [id, *fixes]
        if remark and not all(self._is(each, ("proved",)) for each in needed):
            remark["text"] += " (as far as checked)"
        return remark

    def _nearest_faults(self, id: str) -> list[str]:
        """The faults to correct: not those that only lie beneath another, which replaces them."""
        found = []
        for used in self.graph.uses[id]:
            if self._is(used, FALSE):
                found.append(used)
            elif self.faults[used] and not self._is(used, ("proved",)):
                found += [used] if self._mended(used) else self._nearest_faults(used)
        return list(dict.fromkeys(found))


def _remark(kind: str, ids: Iterable[str], words: str) -> dict[str, Any] | None:
    ids = list(ids)
    if not ids:
        return None
    return {"kind": kind, "ids": ids, "text": f"{words} {', '.join(map(short, ids))}"}
