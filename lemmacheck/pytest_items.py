"""The pytest items of a claim file or an audit: one for each claim, statement or step."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import pytest

from lemmacheck.proofs_checks.results.report import FAULTS, is_wrong
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import printable, witness_text
from lemmacheck.theory.errors import InputError

_Check = tuple[str, str | None, Callable[[], Result]]  # an id, its `file:line`, and how to run it


class CheckItem(pytest.Item):
    """Fails when `lemmacheck` would exit with 1 on its result. An expected fault is an xfail."""

    def __init__(self, *, place: str | None, run: Callable[[], Result], **keywords: Any) -> None:
        super().__init__(**keywords)
        self._place, self._run = place or "", run
        self.add_marker("lemmacheck")

    def runtest(self) -> None:
        try:
            result = self._run()
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.user_properties.append(("verdict", result.verdict))
        if is_wrong(result, require_proof=self.config.getoption("lemmacheck_require_proof")):
            pytest.fail(f"{_headline(result)}\n{self._place}\n{result}", pytrace=False)
        if result.verdict in FAULTS and not result.inferred:
            pytest.xfail(_headline(result))
        if result.verdict in (*FAULTS, "skipped"):
            note = ", under inferred hypotheses" if result.verdict in FAULTS else ""
            pytest.skip(_headline(result) + note)

    def reportinfo(self) -> tuple[Path, int, str]:
        file, _, line = self._place.rpartition(":")
        here = line.isdigit() and Path(file).name == self.path.name
        return self.path, int(line) - 1 if here else 0, self.name


def _headline(result: Result) -> str:
    if result.witness:
        return printable(f"{result.verdict} at {witness_text(result)}")
    return printable(result.reason or result.verdict)


class _CheckFile(pytest.File):
    def checks(self) -> Iterator[_Check]:
        raise NotImplementedError

    def collect(self) -> Iterator[CheckItem]:
        try:
            checks = list(self.checks())
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for name, place, run in checks:
            yield CheckItem.from_parent(self, name=printable(name), place=place, run=run)


class ClaimFile(_CheckFile):
    def checks(self) -> Iterator[_Check]:
        from lemmacheck.proofs_checks.deciding.checking import Options, check_entries, read_entries
        from lemmacheck.proofs_checks.inputs.entries import Entry

        option = self.config.getoption
        options = Options(timeout=option("lemmacheck_timeout"), seed=option("lemmacheck_seed"))

        def run(entry: Entry) -> Result:
            return check_entries([entry], options)[0]

        for entry in read_entries(self.path):
            yield entry.id, entry.location, partial(run, entry)


class AuditFile(_CheckFile):
    def checks(self) -> Iterator[_Check]:
        """A statement that is proved by its steps shares their results with the steps' items."""
        from lemmacheck.proofs_checks.audits.loading import load_papers
        from lemmacheck.proofs_checks.audits.outline import Outline
        from lemmacheck.proofs_checks.audits.running import checked_graph, run_one

        option = self.config.getoption
        known: dict[str, Result] = {}

        @cache
        def model() -> Any:
            chosen = option("lemmacheck_model")
            return chosen or self.ihook.pytest_lemmacheck_model(config=self.config)

        def run(paper: Outline, name: str) -> Result:
            return run_one(paper, name, seed=option("lemmacheck_seed"), model=model(), known=known)

        for paper in load_papers(self.path):
            checked_graph(paper)
            for name in paper.ids:
                yield name, paper[name].location, partial(run, paper, name)
