"""A progress bar on stderr, where that is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.results.report import Progress


@contextmanager
def progress_display(work: str = "checking") -> Iterator[Progress]:
    """A callback that moves the bar. The bar leaves no trace when it ends."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total, latest: None
        return
    from rich import console, progress, table

    from lemmacheck.proofs_checks.results.wording import printable
    from lemmacheck.reports.screen import encodable

    latest_column = table.Column(no_wrap=True, overflow="crop", ratio=1)
    bar = progress.Progress(
        progress.BarColumn(bar_width=24),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=latest_column),
        console=console.Console(stderr=True),
        transient=True,
        expand=True,
        redirect_stdout=False,
    )
    with bar:
        task = bar.add_task(work, total=None)

        def advance(done: int, total: int, latest: str) -> None:
            name = encodable(printable(latest), sys.stderr)
            bar.update(task, completed=done, total=total, description=name)

        yield advance
