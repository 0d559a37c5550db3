"""A document in a screen or two: the alarms, how much of each proof was checked, and the rest."""

from collections.abc import Iterator
from typing import Any

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import Detail, count, details, verdict_note
from lemmacheck.reports.review import OF_A_WITNESS, Review, mark_of, reasons
from lemmacheck.reports.screen import BLANK, Line
from lemmacheck.reports.terminal.blocks import block, labelled, section, some, verdict_line

MOST_ALARMS, MOST_THEOREMS, MOST_REASONS = 6, 12, 3  # shown in full without --verbose
_BAR, _WIDEST_NAME = 10, 36


def document_lines(review: Review, *, verbose: bool, require_proof: bool) -> Iterator[Line]:
    if verbose:
        yield from _every_link(review)
    yield from section("Alarms, the likeliest first", _alarms(review, verbose))
    for result in review.surprises:
        yield from block(result, details(result), [result.location, verdict_note(result)])
    yield from section("Steps proved, by theorem", _theorems(review, verbose))
    yield from section("Not decided", _gaps(review, verbose))
    yield from section("Not read", _unread(review, verbose))
    yield Line(text=review.coverage(), text_style="bold")
    for sentence in review.limits() + review.status(require_proof=require_proof):
        yield Line(text=sentence)
    if not verbose:
        yield Line(text="--html FILE marks up the paper, and --verbose prints every step.")


def _every_link(review: Review) -> Iterator[Line]:
    for result in review.report:
        for link in result.links or [result]:
            yield from block(link, details(link), [link.location, verdict_note(link)])


def _alarms(review: Review, verbose: bool) -> Iterator[Line]:
    shown = review.alarms[: None if verbose else 3 * MOST_ALARMS]
    for rank, alarm in enumerate(shown):
        within = review.theorem(alarm)
        asides = [f"in {within}" if within else "", "" if alarm.inferred else "as annotated"]
        place = ", ".join(filter(None, [alarm.location, *asides]))
        yield verdict_line(mark_of(alarm), place)
        if verbose or rank < MOST_ALARMS:
            yield Line("  ", _gist(alarm), text_style="bold")
            yield from labelled(_why(review, alarm))
            yield BLANK
    if more := len(review.alarms) - len(shown):
        yield Line(text=f"and {more} more, which --brief lists")


def _gist(alarm: Result) -> str:
    return str((alarm.suspect or {}).get("reason") or alarm.statement)


def _why(review: Review, alarm: Result) -> Iterator[Detail]:
    """A reading stands right above its repair, so that the eye finds the change."""
    said = {fact.label: fact for fact in details(alarm)}
    if _gist(alarm) != alarm.statement:
        yield Detail("read as", (alarm.statement,))
    labels = ("repair", *(OF_A_WITNESS if alarm.verdict != "skipped" else ()))
    yield from (said[label] for label in labels if label in said)
    if affected := [theorem["title"] for theorem in review.affected(alarm)]:
        yield Detail("affects", (some(affected, 6),))


def _theorems(review: Review, verbose: bool) -> Iterator[Line]:
    """Where there are many, those that an alarm touches come first, then the longest proofs."""
    rows = [t for t in review.theorems if t["claims"] or t["rests_on"]]
    ranked = sorted(rows, key=lambda t: (not t["alarms"], not t["rests_on"], -t["claims"]))
    kept = ranked if verbose or len(rows) <= MOST_THEOREMS + 1 else ranked[:MOST_THEOREMS]
    table = [(_name(t), t["proved"], t["claims"], _remark(t)) for t in rows if t in kept]
    if rest := ranked[len(kept) :]:
        sums = (sum(t[key] for t in rest) for key in ("proved", "claims"))
        table.append((f"{len(rest)} other statements", next(sums), next(sums), ""))
    if table and (loose := [link for link in review.claims if not review.theorem(link)]):
        proved = sum(link.verdict == "proved" for link in loose)
        table.append(("outside any proof", proved, len(loose), ""))
    width = max((len(row[0]) for row in table), default=0)
    for name, proved, claims, remark in table:
        filled = proved * _BAR // claims if claims else 0
        bar = "#" * filled + "." * (_BAR - filled)
        yield Line("  ", f"{name:<{width}}  {bar} {proved:>3} of {claims:<3} {remark}".rstrip())


def _name(theorem: dict[str, Any]) -> str:
    named = f"{theorem['title']} ({theorem['name']})"
    return named if theorem["name"] and len(named) <= _WIDEST_NAME else str(theorem["title"])


def _remark(theorem: dict[str, Any]) -> str:
    if theorem["alarms"]:
        return count(len(theorem["alarms"]), "alarm")
    return "rests on an alarm" if theorem["rests_on"] else ""


def _gaps(review: Review, verbose: bool) -> Iterator[Line]:
    for why, links in review.gaps():
        yield Line(f"{len(links):>5}  ", f"{why} ({_places(review, links)})", "yellow")
        if mark_of(links[0]) == "unread":
            for reason, alike in reasons(links)[: None if verbose else MOST_REASONS]:
                yield Line(f"{len(alike):>10}  ", f"{reason} ({_places(review, alike)})", "dim")


def _unread(review: Review, verbose: bool) -> Iterator[Line]:
    shown = review.unread[: None if verbose else MOST_ALARMS]
    yield from (Line("  ", f"{part.location}: {part.reason}", hang=2) for part in shown)
    if more := len(review.unread) - len(shown):
        yield Line("  ", f"and {more} more")


def _places(review: Review, links: list[Result]) -> str:
    places = list(dict.fromkeys(review.short(link.location) for link in links))
    return ", ".join(places) if len(places) <= 2 else f"first at {places[0]}"
