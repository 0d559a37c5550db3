"""The displays of a LaTeX document as entries to check."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, get_args

from lemmacheck.proofs_checks.inputs.entries import Entry
from lemmacheck.proofs_checks.results.result import Verdict
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import assemble, read_declarations, read_setting
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.latex.document import Display, Document
from lemmacheck.theory.language.latex.formulas import ExpandedFormula, Formula
from lemmacheck.theory.language.latex.hypotheses import Hypotheses
from lemmacheck.theory.language.latex.knowledge import Knowledge
from lemmacheck.theory.language.latex.layout import Link, is_letter
from lemmacheck.theory.language.latex.prose import assume_display
from lemmacheck.theory.language.latex.source import KEYWORDS
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.tree import Claim, Relation, Variable, free_variables

_WRAPPING = re.compile(r"^\\begin\{[^{}]*\}|\\label\{[^{}]*\}")
_Reading = tuple[Link, Relation | str]  # a link, and what it says or why it is not checked
_Settle = Callable[[list[Relation]], dict[str, Any]]  # from links to the fields of their entry


def read_document(path: str) -> list[Entry]:
    """An entry for each label of each display, and one more for each link that is not read."""
    document, entries = Document(path), []
    for number, display in enumerate(document.displays()):
        try:
            found = list(_display_entries(display, document))
        except InputError as error:
            found = [_entry(display, document, display.label, reason=str(error))]
        entries += [replace(entry, display=number) for entry in found]
    stray = [(note.location, "no display follows this annotation") for note in document.unused[:1]]
    for location, reason in document.source.missing + stray:
        entries.append(Entry(id=os.path.basename(location), reason=reason, location=location))
    seen: Counter[str] = Counter()
    for position, entry in enumerate(entries):
        seen[entry.id] += 1
        if seen[entry.id] > 1:
            entries[position] = replace(entry, id=f"{entry.id}#{seen[entry.id]}")
    return entries


def _entry(
    display: Display, document: Document, label: str | None, offset: int = 0, **fields: Any
) -> Entry:
    location = document.location(display.start + offset)
    return Entry(
        id=label or os.path.basename(location),
        text=printable(" ".join(_WRAPPING.sub("", display.text[:2000]).split()), 200),
        location=location,
        inferred=not display.annotations,
        **fields,
    )


def _display_entries(display: Display, document: Document) -> Iterator[Entry]:
    if not display.closed:
        raise InputError("this display is never closed")
    readings, settle = _annotated(display) if display.annotations else _inferred(display)
    for label, grouped in itertools.groupby(readings, key=lambda reading: reading[0].label):
        group = list(grouped)
        read = [(link, found) for link, found in group if isinstance(found, Relation)]
        unread = [(n, link, why) for n, (link, why) in enumerate(group, 1) if isinstance(why, str)]
        starts = [link.comparison.start for link, _ in read or group]
        entry = _entry(display, document, label, starts[0])
        if not read:
            yield replace(entry, reason=unread[0][2])
            continue
        places = tuple(document.location(display.start + start) for start in starts)
        yield replace(entry, link_locations=places, **settle([relation for _, relation in read]))
        for number, link, why in unread:
            name = f"{entry.id}/link-{number}"
            yield _entry(display, document, name, link.comparison.start, reason=why)


def _read_link(formula: Formula, link: Link) -> Relation | str:
    try:
        return formula.relations([link])[0]
    except InputError as error:
        return str(error)


def _annotated(display: Display) -> tuple[list[_Reading], _Settle]:
    said: dict[str, list[str]] = {keyword: [] for keyword in KEYWORDS}
    for keyword, text, location in display.annotations:
        if keyword not in said or (keyword == "expect" and text not in get_args(Verdict)):
            known = "var, assume, check, skip, or expect and a verdict"
            raise InputError(f"{location}: after `% lemmacheck` comes {known}")
        said[keyword].append(text)
    if said["skip"]:
        raise InputError(said["skip"][0] or "an annotation says to skip it")
    try:
        declared, assumed = read_setting(read_declarations(said["var"]), said["assume"])
    except InputError as error:
        raise InputError(f"the annotation at {display.annotations[0].location}: {error}") from None
    formula = ExpandedFormula(display.text, declared)
    layout = formula.layout()
    domains, conditions = formula.hypotheses(layout.conditions).applied_to(declared)
    formula.variables = domains

    def settle(links: list[Relation]) -> dict[str, Any]:
        claim = assemble(links, domains, assumed + conditions)
        return {"claim": claim, "expect": next(iter(said["expect"]), None)}

    return [(link, _read_link(formula, link)) for link in layout.links], settle


def _inferred(display: Display) -> tuple[list[_Reading], _Settle]:
    known = display.scope.knowledge()
    formula = ExpandedFormula(display.text, known.names)
    if display.assumed or display.sentence.posits():
        assume_display(formula, known)
        raise InputError("this is a hypothesis or a definition, not a claim")
    layout = formula.layout()
    local = known.copy()
    local.learn(formula.hypotheses(layout.conditions))
    formula.variables = local.names
    readings: list[_Reading] = []
    for number, link in enumerate(layout.links):
        starts_chain = number == 0 or layout.links[number - 1].right is not link.left
        if link.comparison.value == "==" and starts_chain and is_letter(link.left):
            _define(formula, link, [known, local])
            readings.append((link, "this is a definition, not a claim"))
        else:
            readings.append((link, _read_link(formula, link)))

    def settle(links: list[Relation]) -> dict[str, Any]:
        claim, doubt = local.claim(links)
        doubt = display.sentence.hedge() or doubt
        return {"claim": claim, "doubt": doubt, "annotation": _annotation(claim)}

    return readings, settle


def _define(formula: Formula, link: Link, everywhere: list[Knowledge]) -> None:
    """`eta = 1/L` holds for the displays after it. An update such as `x = x - 1` does not."""
    found = _read_link(formula, replace(link, comparison=link.comparison._replace(kind="RELATION")))
    for known in everywhere:
        if isinstance(found, str) or not isinstance(found.left, Variable):
            known.doubt(link.left, "its definition in an earlier display was not read")
        elif found.left.name not in free_variables(found.right):
            known.learn(Hypotheses([found], {found.left.name: False}))


def _annotation(claim: Claim) -> str:
    fields = claim_fields(claim)
    lines = [f"var {name}: {domain}" for name, domain in fields["vars"].items()]
    lines += [f"assume {assumption}" for assumption in fields["assume"]]
    return "\n".join(f"% lemmacheck {line}" for line in lines or ["check"])
