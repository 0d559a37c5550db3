"""A result in words. Every report, from the terminal to the notebook, lays out these same lines."""

import re
from collections.abc import Container, Iterator, Mapping
from typing import Any, NamedTuple

from lemmacheck.proofs_checks.results.report import is_wrong
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.witness_text import value_text, witness_groups
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.statement import Statement, asymptotic_sides

LONGEST_VALUE = 400
STARRED = "proved* rests on a cited result, or on the audit's own code or word."
# The labels whose lines are formulas in the plain syntax.
FORMULA_LABELS = {
    *("for", "assuming", "link", "witness", "sides"),
    *("no value", "worst", "holds on", "annotate", "repair"),
}
_SCALAR_DOMAIN = re.compile(r"(real|int)[^>]*")
_NAMED_SIDES = re.compile(r"(?:^|:)([^:<>=]+) [<>=]+ ([^:<>=]+)$")
_RATE = re.compile(r"<~|O\(")
# Control codes, marks that reverse or hide text, line separators, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)


class Detail(NamedTuple):
    """One labelled fact about a result, on one line or several."""

    label: str
    lines: tuple[str, ...]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Text on one line, with whatever could steer a terminal written as its escape.

    >>> print(printable("red\\x1b[31m\\n  alert"))
    red\\x1b[31m alert
    """
    if text.isprintable():
        return text
    line = re.sub(r"\r?\n\s*|\t", " ", text)
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line)


def is_typed(result: Result) -> bool:
    """Whether a result's statement is a formula in the plain syntax, and not prose."""
    return result.vars is not None and result.kind in (None, "claim")


def indentation(line: str) -> str:
    """The spaces that place a line of a proof under the step that it serves."""
    return line[: len(line) - len(line.lstrip(" "))]


def point_text(point: Mapping[str, Any]) -> str:
    """Such as `n = 3, p = 1/2`."""
    return ", ".join(f"{name} = {_short(value)}" for name, value in point.items())


def witness_lines(result: Result) -> list[str]:
    """A result's witness. One with sorts has a line for each table and each outcome."""
    if not result.witness:
        return []
    statement = _statement(result)
    if statement is None:
        return [point_text(result.witness)]
    groups = witness_groups(result.witness, statement.sorts)
    lines = [heading + point_text(dict(equations)) for heading, equations in groups]
    if asymptotic_sides(statement.links[0]) and result.verdict == "refuted":
        lines.append("along this path, as s = 1, 2, 3, ..., the ratio of the sides exceeds s")
    return lines


def witness_text(result: Result) -> str:
    return "; ".join(witness_lines(result))


def _statement(result: Result) -> Statement | None:
    """A typed claim that goes beyond scalars. A scalar one is not read again."""
    domains = (result.vars or {}).values()
    if not is_typed(result) or (
        all(map(_SCALAR_DOMAIN.fullmatch, domains)) and not _RATE.search(result.statement)
    ):
        return None
    from lemmacheck.theory.language.claims import read_statement

    try:
        statement = read_statement(result.statement, result.vars, result.assume)
    except InputError:
        return None
    return statement if isinstance(statement, Statement) else None


def side_names(result: Result) -> tuple[str, str]:
    """What an audit's author calls the two sides, such as `printed` and `true`."""
    named = None if is_typed(result) else _NAMED_SIDES.search(result.link or "")
    return (named[1].strip(), named[2]) if named and result.kind else ("left", "right")


def place_text(result: Result) -> str | None:
    """A claim's `file:line`. A line of an audit's Python matters only when it went wrong."""
    return result.location if result.kind is None or is_wrong(result) else None


def is_starred(result: Result) -> bool:
    """Whether an audit's item is proved with the help of something that no certificate replays."""
    is_replayed = (result.certificate is not None or result.links) and not result.cites
    return result.verdict == "proved" and result.kind is not None and not is_replayed


def verdict_text(result: Result) -> str:
    return result.verdict + "*" * is_starred(result)


def verdict_note(result: Result, *, surprises_only: bool = False) -> str:
    """What qualifies a verdict: `as expected`, `but expected proved`, and so on, or nothing."""
    notes = []
    if result.error:
        notes.append("the check did not finish")
    if result.expect not in (None, result.verdict):
        notes.append(f"but expected {result.expect}")
    elif result.expect and not surprises_only:
        notes.append("as expected")
    if result.inferred and result.verdict != "skipped":
        notes.append("under inferred hypotheses")
    if result.ours:
        notes.append("not in the paper")
    return ", ".join(notes)


def details(result: Result, *, without: Container[str] = ()) -> list[Detail]:
    """All that a result holds beside its statement, in the order that a reader wants it."""
    parts = (
        _hypotheses,
        _meaning,
        _suspicion,
        _fault,
        _premises,
        _proof,
        _repairs,
        _coverage,
        _context,
    )
    return [
        Detail(label, tuple(map(printable, [text] if isinstance(text, str) else text)))
        for part in parts
        if part is not _meaning or "meaning" not in without  # it reads the statement again
        for label, text in part(result)
        if text and label not in without
    ]


def hypotheses(result: Result) -> list[str]:
    """The domain and the assumptions, for where a statement is quoted in brief."""
    return [printable(f"{label} {text}") for label, text in _hypotheses(result) if text]


def tightness_text(tightness: Mapping[str, Any]) -> str:
    where = f" at {point_text(tightness['at'])}" if tightness.get("at") else ""
    part = f"{tightness['label']}: " if tightness.get("label") else ""
    shown = f"{tightness['ratio']:.4g}"
    if shown == "1":  # nearly tight is not tight
        shown = f"{tightness['ratio']:.10g}"
    return f"{part}the ratio of the sides reaches {shown}{where}"


def standings(result: Result) -> list[dict[str, Any]]:
    """Its standing, less "rests on" where "holds although" has named the same faults."""
    holds = [entry for entry in result.standing if entry["kind"].startswith("holds-despite-")]
    said = {id for entry in holds for id in entry["ids"]}
    return [
        entry
        for entry in result.standing
        if not (entry["kind"] == "rests-on-refuted" and set(entry["ids"]) == said)
    ]


def premise_text(fact: Mapping[str, Any]) -> str:
    """A fact that a link follows from, and whether it is itself proved where it is a claim."""
    standing = {True: " (proved)", False: " (not itself proved)"}.get(fact.get("proved"), "")  # type: ignore[arg-type]
    return f"{fact['statement']}{standing}"


def size_text(size: Mapping[str, Any]) -> str:
    return f"{point_text(size['at'])}: {size['text']}"


def result_text(result: Result) -> str:
    """A whole result as plain text."""
    note = verdict_note(result)
    verdict = f"{verdict_text(result)} ({note})" if note else verdict_text(result)
    lines = [f"{verdict}: {printable(result.statement)}"]
    for label, texts in details(result):
        lines += [f"  {label if i == 0 else '':<11}{text}" for i, text in enumerate(texts)]
    return "\n".join(lines)


_Pairs = Iterator[tuple[str, str | list[str] | None]]


def _hypotheses(result: Result) -> _Pairs:
    domains = [
        f"{name}: {domain}" + (" (not declared)" if name in result.undeclared else "")
        for name, domain in (result.vars or {}).items()
    ]
    yield "for", "; ".join(domains)
    yield "assuming", "; ".join(result.assume)


def _meaning(result: Result) -> _Pairs:
    if statement := _statement(result):
        from lemmacheck.theory.language.meaning import meaning

        yield "meaning", meaning(statement)


def _suspicion(result: Result) -> _Pairs:
    yield "suspect", (result.suspect or {}).get("reason")


def _premises(result: Result) -> _Pairs:
    yield "from", [f"{fact['location']}: {premise_text(fact)}" for fact in result.given]
    yield "provided", result.provided
    yield "rests on", [f"the alarm at {location}" for location in result.rests_on]


def _fault(result: Result) -> _Pairs:
    yield "printed", result.printed
    yield "link", result.link if result.link != "left == right" else None
    yield "witness", witness_lines(result)
    yield "sides", _sides_text(result.values or {}, result)
    yield "no value", result.part
    if result.worst:
        sides = _sides_text(result.worst["values"], result)
        yield "worst", [point_text(result.worst["witness"]), sides]
    if result.origin == "transcription":
        yield "origin", "more likely the transcription than the paper"
    yield "correction", result.correction


def _proof(result: Result) -> _Pairs:
    yield "method", result.method
    yield "proof", result.proof
    if result.verdict in ("proved", "refuted") and result.trusts:
        yield "trusts", ", ".join(result.trusts)
    elif result.verdict == "proved" and result.certificate is not None and not result.cites:
        yield "trusts", "nothing: the certificate replays it all"
    yield "cites", [cited for cited in result.cites if cited not in (result.trusts or ())]


def _repairs(result: Result) -> _Pairs:
    yield "repair", (result.suspect or {}).get("repair")
    yield "holds on", [stretch["text"] for stretch in result.holds_on]
    yield "best", result.best["text"] if result.best else None


def _coverage(result: Result) -> _Pairs:
    yield "coverage", result.coverage
    yield "tolerance", result.tolerance
    yield "reason", None if result.suspect else result.reason
    yield "tightness", tightness_text(result.tightness) if result.tightness else None
    yield "at sizes", [size_text(size) for size in result.sizes]


def _context(result: Result) -> _Pairs:
    yield "standing", [standing["text"] for standing in standings(result)]
    yield "note", result.note
    yield "files", result.files
    yield "annotate", (result.annotation or "").splitlines()


def _sides_text(values: Mapping[str, str], result: Result) -> str:
    """A long fraction gets its decimals too, so that the eye can compare the sides."""

    def glossed(value: str) -> str:
        fraction = re.fullmatch(r"(-?\d{1,100})/([1-9]\d{3,100})", value, re.ASCII)
        return f"{value} ({int(fraction[1]) / int(fraction[2]):.8g})" if fraction else value

    names = dict(zip(("left", "right"), side_names(result), strict=True))
    return point_text({names.get(side, side): glossed(str(v)) for side, v in values.items()})


def _short(value: object) -> str:
    text = value_text(value)
    if len(text) <= LONGEST_VALUE:
        return text
    return f"{text[:60]}...{text[-20:]} ({len(text):,} characters, all in the JSON report)"
