"""The report for a terminal: every claim in full, or an audit as a referee's summary."""

from collections.abc import Callable, Iterable, Iterator

from lemmacheck.proofs_checks.results.report import FAULTS, UNDECIDED, Report, tally
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    Detail,
    details,
    hypotheses,
    indentation,
    place_text,
    size_text,
    standings,
    tightness_text,
    verdict_note,
)
from lemmacheck.reports.outline import NOT_IN_A_FINDING, Outline, count, finding_asides, is_step
from lemmacheck.reports.screen import BLANK, Line

SHORT_AUDIT = 12  # an audit of at most this many checks is shown in full
_STYLES = {"proved": "bold green", "tested": "cyan", "skipped": "yellow"}
_WIDEST_NAME = 34


def terminal_lines(
    report: Report, *, verbose: bool = False, require_proof: bool = False
) -> Iterator[Line]:
    outline = Outline(report)
    if outline.is_audit and not verbose and len(report) > SHORT_AUDIT:
        yield from _referee_summary(outline)
    else:
        for result in report:
            yield from _block(result, details(result), [place_text(result), verdict_note(result)])
    for sentence in outline.summary(require_proof=require_proof):
        yield Line(text=sentence, text_style="bold")


def _verdict_line(result: Result, text: str, indent: str = "") -> Line:
    return Line(f"{indent}{result.verdict:<10}", text, _STYLES.get(result.verdict, "bold red"))


def _block(result: Result, facts: list[Detail], remarks: Iterable[str | None]) -> Iterator[Line]:
    """A verdict, the statement as it was read, and labelled details under it."""
    asides = ", ".join(filter(None, remarks))
    heading = f"{result.id}: {result.title}" if result.title else result.id
    yield _verdict_line(result, f"{heading} ({asides})" if asides else heading)
    yield Line("  ", result.statement, text_style="bold")
    for label, texts in facts:
        for i, text in enumerate(texts):
            margin = f"  {label if i == 0 else '':<11}"
            hang = len(indentation(text)) + 4 if len(texts) > 1 else 0
            yield Line(margin, text, "dim", wrap=label != "annotate", hang=hang)
    yield BLANK


def _section(title: str, lines: Iterable[Line]) -> Iterator[Line]:
    body = list(lines)
    if body:
        yield Line(text=title, text_style="bold underline")
        yield BLANK
        yield from body if body[-1] == BLANK else [*body, BLANK]


def _referee_summary(outline: Outline) -> Iterator[Line]:
    for paper, statements in outline.papers.items():
        title = outline.paper_title(paper)
        heading = paper if title == paper else f"{paper}: {title}"
        yield from _section(heading, _table(outline, statements))
    yield from _section("Findings, by weight", _findings(outline))
    statements = [result for results in outline.papers.values() for result in results]
    yield from _section("Dependencies", _remarks(statements, _standing))
    bounds = [result for result in outline.report if not outline.parent(result) or result.sizes]
    yield from _section("Tightness", _remarks(bounds, _tightness))
    yield from _section("Not checked", _remarks(outline.report, _skipped))
    yield from _section("In short", _in_short(outline))
    yield Line(text="--verbose shows every step with its proof; so does the --html page.")


def _table(outline: Outline, statements: list[Result]) -> Iterator[Line]:
    """A row for each statement and each named part. Steps are counted, not listed."""
    rows = []
    for statement in statements:
        rows.append((outline.name(statement), statement))
        for part in outline.parts(statement):
            path = part.id.removeprefix(statement.id)
            if "/step-" not in path and not is_step(statement):
                rows.append((f"  {path}", part))
    width = min(max(len(name) for name, _ in rows), _WIDEST_NAME)
    for name, result in rows:
        steps = outline.steps(result)
        counted = f"[{count(len(steps), 'step')}: {tally(steps)}]" if steps else None
        about = " ".join(filter(None, [result.title, "(ours)" if result.ours else None, counted]))
        row = _verdict_line(result, f"{name:<{width}}  {about}".rstrip(), "  ")
        yield row._replace(hang=width + 2)


def _in_short(outline: Outline) -> Iterator[Line]:
    """Each paper's statements by verdict. It comes last, so that it stays on the screen."""
    for paper, statements in outline.papers.items():
        yield Line("  ", paper, text_style="bold")
        for verdict in (*FAULTS, "proved", *UNDECIDED):
            if group := [result for result in statements if result.verdict == verdict]:
                yield _verdict_line(group[0], ", ".join(map(outline.name, group)), "    ")
        if flawed := [outline.name(result) for result in statements if _flawed_proof(result)]:
            yield Line("    ", f"not refuted, but with a fault in the proof: {', '.join(flawed)}")


def _flawed_proof(result: Result) -> bool:
    return any(standing["kind"] == "holds-despite-proof" for standing in result.standing)


def _findings(outline: Outline) -> Iterator[Line]:
    for result in outline.findings():
        facts = details(result, without=(*NOT_IN_A_FINDING, "worst"))
        if corrected := outline.corrected(result):
            lines = (f"{corrected.verdict}: {corrected.statement}", *hypotheses(corrected))
            facts.append(Detail("corrected", lines))
        if affected := outline.affected(result):
            facts.append(Detail("affects", (", ".join(map(outline.name, affected)),)))
        yield from _block(result, facts, finding_asides(result))


def _remarks(results: Iterable[Result], say: Callable[[Result], list[str]]) -> Iterator[Line]:
    for result in results:
        if remarks := say(result):
            yield Line("  ", result.id, text_style="bold")
            yield from (Line("    ", remark) for remark in remarks)


def _standing(result: Result) -> list[str]:
    return [standing["text"] for standing in standings(result)]


def _tightness(result: Result) -> list[str]:
    ratio = [tightness_text(result.tightness)] if result.tightness else []
    return ratio + [size_text(size) for size in result.sizes]


def _skipped(result: Result) -> list[str]:
    return [result.reason or ""] if result.verdict == "skipped" and not result.error else []
