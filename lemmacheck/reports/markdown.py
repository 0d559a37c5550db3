"""The findings as Markdown: a paragraph for each, which can go into a review as it stands."""

import re
from collections import defaultdict

from lemmacheck.proofs_checks.results.notebook import code, escape
from lemmacheck.proofs_checks.results.report import FAULTS, Report
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    hypotheses,
    is_typed,
    place_text,
    printable,
    size_text,
    verdict_note,
    verdict_text,
    witness_text,
)
from lemmacheck.reports.findings import HEADINGS, Finding, findings, sides
from lemmacheck.reports.latex import LinkLatex
from lemmacheck.reports.outline import Outline
from lemmacheck.reports.review import Review, is_document

# TeX that Markdown would take for its own, spelt so that it does not.
_FOR_MARKDOWN = {
    "\\{": r"\lbrace ",
    "\\}": r"\rbrace ",
    "\\|": r"\Vert ",
    "\\\\": r"\cr ",
    "\\,": r"\thinspace ",
    "<": r"\lt ",
    ">": r"\gt ",
    "*": r"\ast ",
    "~": " ",
    "](": "] (",
    "][": "] [",
    "_": "_ ",
}
_MARKDOWNS_OWN = re.compile(r"\\[{}|\\,]|[<>*~]|\][(\[]|(?<![A-Za-z0-9])_")
_UNSAFE = re.compile(
    r"[$`@#]|://|www\.|\\(href|url|style|class|cssId|require|[a-z]*def|[a-z]*newc)"
)


def to_markdown(report: Report, *, require_proof: bool = False) -> str:
    """The findings of a report, the weightiest first, in a form to paste into a review."""
    if is_document(report):
        return "\n\n".join(_review(Review(report), require_proof)) + "\n"
    outline = Outline(report)
    found, parts = findings(outline), ["## Findings"]
    for paper in outline.papers:
        own = [finding for finding in found if outline.paper(finding.lead) == paper]
        parts += [f"### {escape(outline.paper_title(paper))}"] * bool(paper and own)
        for group, heading in HEADINGS.items():
            paragraphs = [_finding(outline, one) for one in own if one.group == group]
            parts += [f"**{heading}.**"] * bool(paragraphs and group != "main") + paragraphs
    skipped = [result for result in report if result.verdict == "skipped"]
    if not found and len(skipped) == len(report):
        parts.append("Nothing was checked.")
    elif not found:
        parts.append(f"No fault was found{' in what was checked' if skipped else ''}.")
    summary = " ".join(outline.summary(require_proof=require_proof))
    parts += ["## Coverage", summary.replace("*", r"\*")]
    parts += _listing("Where a bound does not apply, or says nothing:", _idle_bounds(report))
    parts += _listing("What was not checked:", _by_reason(skipped))
    return "\n\n".join(parts) + "\n"


def _finding(outline: Outline, finding: Finding) -> str:
    lead = finding.lead
    own_words = finding.text == lead.statement
    said = code(lead.statement) + "." if own_words and is_typed(lead) else _sentence(finding.text)
    sentences = [said, _evidence(lead)]
    if corrected := outline.corrected(lead):
        state = {"tested": "held wherever it was tested"}
        verdict = escape(verdict_text(corrected))
        sentences.append(f"The corrected form {state.get(verdict, 'is ' + verdict)}.")
    if affected := [_as_printed(outline.name(result)) for result in outline.affected(lead)]:
        sentences.append(f"The fault enters the argument for {escape(', '.join(affected))}.")
    names = [code(outline.name(result)) for result in (lead, *finding.others)]
    asides = map(escape, filter(None, [place_text(lead), verdict_note(lead, surprises_only=True)]))
    return " ".join([*filter(None, sentences), f"({', '.join([*names, *asides])})"])


def _as_printed(name: str) -> str:
    """`Lemma 3` for `lemma-3`."""
    kind, _, number = name.partition("-")
    if not number.isdecimal():
        return name
    return f"equation {number}" if kind == "eq" else f"{kind.capitalize()} {number}"


def _evidence(result: Result) -> str:
    """What speaks against a result, in a sentence or two."""
    if result.verdict not in FAULTS:
        why = result.reason or (result.coverage if result.verdict == "tested" else None)
        return f"This is {escape(verdict_text(result))}" + (f": {escape(why)}." if why else ".")
    if result.verdict == "failed":
        tried = f" ({escape(result.coverage)})" if result.coverage else ""
        return f"A numerical check{tried} speaks against it, though that is no refutation."
    at = f" at {code(witness_text(result))}" if result.witness else ""
    if result.verdict == "undefined":
        return f"{code(result.part) if result.part else 'A side'} has no value{at}."
    values = ""
    if both := sides(result):
        (name, left), (other, right) = ((escape(name), _number(value)) for name, value in both)
        if left == right:
            values = f", where both sides are {left}"
        elif name == "left":
            values = f", where the left side is {left} and the right side is {right}"
        else:
            values = f" ({name} {left}, {other} {right})"
    ranges = [f" It holds for {code(stretch['text'])}." for stretch in result.holds_on[:1]]
    return f"{'As printed it' if result.kind else 'It'} fails{at}{values}." + "".join(ranges)


def _review(review: Review, require_proof: bool) -> list[str]:
    from lemmacheck.reports.places import Places

    parts, places = ["## Findings"], Places(review) if review.alarms else None
    for alarm in review.alarms:
        where = places.title(alarm) if places else ""
        place = code(review.short(alarm.location))
        heading = f"**{escape(where)}** ({place})." if where else f"**At** {place}."
        parts.append(" ".join([heading, *_alarm(review, alarm)]))
    for result in review.surprises:
        parts.append(f"{code(result.id)}: {_evidence(result)} ({escape(verdict_note(result))})")
    if not review.alarms:
        parts.append("No alarm was raised, which says nothing of what was not decided.")
    status = review.status(require_proof=True) if require_proof else []
    coverage = ["This was checked by machine, with lemmacheck.", review.coverage()]
    parts += ["## Coverage", " ".join([*coverage, *review.limits(), *status])]
    unread = [
        f"- {code(review.short(r.location))}: {escape(r.reason or '')}" for r in review.unread
    ]
    return parts + ["What was not read:", "\n".join(unread)] * bool(unread)


def _alarm(review: Review, alarm: Result) -> list[str]:
    step, suspect = _formula(alarm.latex, alarm.statement), alarm.suspect or {}
    writer = LinkLatex(alarm)
    if alarm.verdict == "skipped":
        sentences = [f"The step {step} is probably a slip, though it was not shown to be false."]
    else:
        under = f" ({code(', '.join(hypotheses(alarm)))})" if alarm.vars else ""
        hedge = "as we read its hypotheses" if alarm.inferred else "under its stated hypotheses"
        sentences = [f"The step {step} does not hold {hedge}{under}.", _evidence(alarm)]
    if suspect.get("reason"):
        pieces = suspect["reason"].split("`")
        spaced = [
            _formula(writer.formula(p), p) if i % 2 else _kept_spaces(p)
            for i, p in enumerate(pieces)
        ]
        sentences.append(_stopped("".join(spaced)))
    if repair := suspect.get("repair"):
        sentences.append(f"What can be proved is {_formula(writer.repair(), repair)}.")
    if affected := [theorem["title"] for theorem in review.affected(alarm)]:
        sentences.append(f"The step enters the proof of {escape(', '.join(affected))}.")
    return sentences


def _formula(latex: str | None, statement: str) -> str:
    """Between dollars, where nothing in it can leave them or be taken for a link or a tag."""
    if not latex or _UNSAFE.search(latex):
        return code(statement)
    return f"${_MARKDOWNS_OWN.sub(lambda m: _FOR_MARKDOWN[m[0]], printable(latex)).strip()}$"


def _number(text: str) -> str:
    return text if re.fullmatch(r"-?[\d./]+", text) else escape(text)


def _kept_spaces(text: str) -> str:
    if not text.strip(" ."):
        return text
    return " " * text.startswith(" ") + escape(text) + " " * text.endswith(" ")


def _sentence(text: str) -> str:
    return _stopped(escape(text))


def _stopped(text: str) -> str:
    return text if text.endswith(".") else text + "."


def _idle_bounds(report: Report) -> list[tuple[str, list[str]]]:
    def idle(result: Result) -> list[str]:
        return [size_text(s) for s in result.sizes if False in (s["met"], s["informative"])]

    return [(result.id, idle(result)) for result in report]


def _by_reason(skipped: list[Result]) -> list[tuple[str, list[str]]]:
    ids = defaultdict(list)
    for result in skipped:
        ids[result.reason or "no reason was given"].append(result.id)
    return [(", ".join(names), [reason]) for reason, names in ids.items()]


def _listing(title: str, entries: list[tuple[str, list[str]]]) -> list[str]:
    lines = []
    for name, texts in entries:
        if texts:
            lines += [f"- {code(name)}", *(f"  - {escape(text)}" for text in texts)]
    return [title, "\n".join(lines)] if lines else []
