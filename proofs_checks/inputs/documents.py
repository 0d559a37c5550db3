"""A document with its notation, and the claims that its annotations state."""

from __future__ import annotations

import itertools
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import get_args

from lemmacheck.proofs_checks.inputs.entries import Entry
from lemmacheck.proofs_checks.inputs.notation_file import read_notation
from lemmacheck.proofs_checks.results.result import Result, Verdict
from lemmacheck.theory.documents.links import is_asked, marked_otherwise
from lemmacheck.theory.documents.notation import Notation, infer_notation
from lemmacheck.theory.documents.reading import read_document
from lemmacheck.theory.documents.tree import Display, Document, Link, walk
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import assemble_statement, read_declarations, read_statement
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.plain import parse_term
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.language.tree import Domain

KEYWORDS = ("var", "assume", "expect", "check", "skip")


@dataclass(frozen=True)
class Paper:
    """`setting` has the sorts and assumptions of the notation file, which is at `setting_path`."""

    document: Document
    notation: Notation
    setting: Statement
    setting_path: str
    accept: tuple[str, ...]


def read_paper(path: str, notation_path: str | None = None) -> Paper:
    document, said = read_document(path), read_notation(path, notation_path)
    setting = said.setting
    declared = {n: bare(sort) for n, sort in setting.sorts.items() if n not in setting.undeclared}
    base = parse_term(said.log_base, {}) if said.log_base else None
    notation = infer_notation(document, sorts=declared, log_base=base)
    return Paper(document, notation, setting, said.path, said.accept)


def bare(sort: Sort) -> Sort:
    """A number's range is a fact of the document, and no part of its sort."""
    return Domain(sort.integer) if isinstance(sort, Domain) else sort


def display_entries(path: str) -> list[Entry]:
    """The claims of annotated displays, which alone can count as wrong. Any other has none."""
    entries = []
    for shown in displays(read_document(path)):
        if shown.annotations:
            entries += [part.entry for part in Annotated.of(shown).parts]
        else:
            name = shown.label or os.path.basename(shown.location)
            entry = Entry(id=name, text=display_text(shown), location=shown.location)
            entries.append(replace(entry, reason="it has no annotation"))
    names = numbered([entry.id for entry in entries])
    return [replace(entry, id=name) for entry, name in zip(entries, names, strict=True)]


def displays(document: Document) -> list[Display]:
    """A restated theorem's displays count where they were first stated."""
    return [
        node
        for node, around in walk(document.children)
        if isinstance(node, Display) and all(block.restates is None for block in around)
    ]


def numbered(names: list[str]) -> Iterator[str]:
    """A name that comes again gets `#2`, `#3` and so on."""
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield f"{name}#{seen[name]}" if seen[name] > 1 else name


def link_text(link: Link, longest: int = 200) -> str:
    return printable(f"{link.left.text} {link.relation} {link.right.text}".strip(), longest)


def display_text(display: Display) -> str:
    return printable(" ".join(display.tex.text[:2000].split()), 200)


@dataclass(frozen=True)
class _Part:
    """The links under one label. Each of several is also decided by itself."""

    entry: Entry
    links: tuple[Link, ...]
    singles: tuple[Entry, ...] = ()


@dataclass
class Annotated:
    """A display that is checked under its annotations alone."""

    display: Display
    parts: list[_Part] = field(default_factory=list)

    @classmethod
    def of(cls, display: Display) -> Annotated:
        try:
            return cls(display, list(_parts(display)))
        except InputError as error:
            name = display.label or os.path.basename(display.location)
            entry = Entry(id=name, text=display_text(display), location=display.location)
            return cls(display, [_Part(replace(entry, reason=str(error)), display.links)])

    def entries(self) -> list[Entry]:
        return [entry for part in self.parts for entry in (part.entry, *part.singles)]

    def results(self, decided: Mapping[int, Result]) -> list[tuple[Result, tuple[Link, ...]]]:
        """Each result that has arrived with all its links. `decided` is by `id` of the entry."""
        found = []
        for part in self.parts:
            if any(id(entry) not in decided for entry in (part.entry, *part.singles)):
                continue
            whole = decided[id(part.entry)]
            own = [decided[id(entry)] for entry in part.singles] or [whole] * len(part.links)
            cause = None if part.entry.claim else "unread"
            links = [
                replace(one, id=f"{whole.id}/link-{n}", location=link.location, expect=None)
                for n, (one, link) in enumerate(zip(own, part.links, strict=True), 1)
            ]
            for one, link in zip(links, part.links, strict=True):
                one.role, one.cause, one.latex = "claim", cause, link_text(link, 2000)
            found.append((replace(whole, links=links), part.links))
        return found


def _parts(display: Display) -> Iterator[_Part]:
    said: dict[str, list[str]] = {keyword: [] for keyword in KEYWORDS}
    for note in display.annotations:
        wrong_verdict = note.keyword == "expect" and note.text not in get_args(Verdict)
        if note.keyword not in said or wrong_verdict:
            known = "var, assume, check, skip, or expect and a verdict"
            raise InputError(f"{note.location}: after `% lemmacheck` comes {known}")
        said[note.keyword].append(note.text)
    if said["skip"]:
        raise InputError(said["skip"][0] or "an annotation says to skip it")
    if display.doubt or not display.links:
        raise InputError(display.doubt or "it has no relation")
    try:
        declared = read_declarations(said["var"])
        read_statement("0 = 0", declared, said["assume"], latex=True)
    except InputError as error:
        raise InputError(f"the annotation at {display.annotations[0].location}: {error}") from None
    expect = next(iter(said["expect"]), None)
    for label, grouped in itertools.groupby(display.links, key=lambda link: link.label):
        group = [(link, _read_link(link, declared, said["assume"])) for link in grouped]
        read = [(link, found) for link, found in group if not isinstance(found, str)]
        name = label or os.path.basename((read or group)[0][0].location)
        if read:
            yield _chain(name, read, expect)  # type: ignore[arg-type]
        for number, (link, why) in enumerate(group, 1):
            if isinstance(why, str) and (read or number == 1):
                own = f"{name}/link-{number}" if read else name
                entry = Entry(
                    id=own, text=display_text(display), location=link.location, reason=why
                )
                yield _Part(entry, (link,) if read else tuple(link for link, _ in group))


def _read_link(link: Link, declared: dict[str, str], assume: list[str]) -> Statement | str:
    if link.doubt:
        return link.doubt
    if is_asked(link):
        return "this is a question, not a claim"
    if reason := marked_otherwise(link):
        return reason
    text = r" \quad ".join([link_text(link, 10**9), *(tex.text for tex in link.conditions)])
    try:
        return as_statement(read_statement(text, declared, assume, latex=True))
    except InputError as error:
        return str(error)


def _chain(name: str, read: list[tuple[Link, Statement]], expect: Verdict | None) -> _Part:
    def entry(pairs: list[tuple[Link, Statement]]) -> Entry:
        statements = [statement for _, statement in pairs]
        sorts = {
            n: s for one in statements for n, s in one.sorts.items() if n not in one.undeclared
        }
        assumptions = dict.fromkeys(part for one in statements for part in one.assumptions)
        links = [(link, relation) for link, one in pairs for relation in one.links]
        return Entry(
            id=name,
            claim=assemble_statement([relation for _, relation in links], sorts, [*assumptions]),
            expect=expect,
            location=pairs[0][0].location,
            link_locations=tuple(link.location for link, _ in links),
        )

    singles = tuple(entry([pair]) for pair in read) if len(read) > 1 else ()
    return _Part(entry(read), tuple(link for link, _ in read), singles)
