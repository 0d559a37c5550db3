"""The pieces of a terminal report: a verdict's line, a result in full, and a section."""

from collections.abc import Iterable, Iterator

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import Detail, indentation, verdict_text
from lemmacheck.reports.screen import BLANK, Line

_STYLES = {"proved": "bold green", "tested": "cyan", "skipped": "yellow", "suspect": "bold magenta"}


def style(verdict: str) -> str:
    return _STYLES.get(verdict.rstrip("*"), "bold red")


def verdict_line(verdict: str, text: str, indent: str = "") -> Line:
    return Line(f"{indent}{verdict:<10}", text, style(verdict))


def labelled(facts: Iterable[Detail]) -> Iterator[Line]:
    for label, texts in facts:
        for i, text in enumerate(texts):
            margin = f"  {label if i == 0 else '':<11}"
            hang = len(indentation(text)) + 4 if len(texts) > 1 else 0
            yield Line(margin, text, "dim", wrap=label != "annotate", hang=hang)


def block(result: Result, facts: list[Detail], remarks: Iterable[str | None]) -> Iterator[Line]:
    """A verdict, the statement as it was read, and labelled details under it."""
    asides = ", ".join(filter(None, remarks))
    heading = f"{result.id}: {result.title}" if result.title else result.id
    yield verdict_line(verdict_text(result), f"{heading} ({asides})" if asides else heading)
    yield Line("  ", result.statement, text_style="bold")
    yield from labelled(facts)
    yield BLANK


def section(title: str, lines: Iterable[Line]) -> Iterator[Line]:
    """Nothing, if it has no lines."""
    if body := list(lines):
        yield Line(text=title, text_style="bold underline")
        yield from body if body[-1] == BLANK else [*body, BLANK]


def some(names: list[str], most: int) -> str:
    """Such as `a, b and 7 more`."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")
