"""A typeset formula as a node of the tree: an inline formula, or a display with its rows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from lemmacheck.theory.documents.clauses import SPACING
from lemmacheck.theory.documents.links import ROW, Split, split_symbols
from lemmacheck.theory.documents.normal_form import is_relation, mark_of, normal_symbols, text_parts
from lemmacheck.theory.documents.symbols import (
    Symbol,
    outermost,
    solid,
    texts,
    to_shown,
    to_tex,
    tokens_in,
)
from lemmacheck.theory.documents.tex.tokens import Group, Item, doubt_of, spelling
from lemmacheck.theory.documents.tree import Brace, Display, Link, Mark, Math, Node, Row, Tex

MAX_JOINTS = 500  # relations, rows, columns and punctuation marks in one formula
MAX_SYMBOLS = 20_000

_CONDITIONAL_TAG = re.compile(r"\W*((for|if|when|whenever|provided|almost)\b|w\.[ph]|a\.s\.)")
_RELATED = re.compile(r"(=:|:=|[=<>]|\\[lg]e(?![a-z]))(.+)")
_NAME = re.compile(
    r"(?![a-z]$|O\()\(?(\\(text|math[a-z]+)\{\(?[\w ]{1,8}\)?\}|[A-Za-z]|[IViv]{2,3}|\\[A-Za-z]+)"
    r"(_\w|_\{[^{}]{1,8}\})?(\([^()]{1,12}\))?\)?"
)
_NUMBERED_ONCE = ("equation", "multline", "dmath")


def _read(group: Group) -> tuple[list[Symbol], str]:
    """The symbols, and why they are not to be trusted."""
    tokens = list(tokens_in([group]))
    if sum(len(text) if text[:1].isalpha() else 1 for text, _ in tokens) > MAX_SYMBOLS:
        return [], f"the formula has more symbols than the limit of {MAX_SYMBOLS:,}"
    try:
        symbols = normal_symbols(group.items if group.end else group.items[:200])
    except RecursionError:
        return [], "the formula is nested too deeply"
    kind = "formula" if group.name == "$" else "display"
    return symbols, doubt_of(tokens) if group.end else f"this {kind} is never closed"


def _split(symbols: list[Symbol], doubt: str, one_formula: bool) -> tuple[Split, str]:
    joints = (unit[0].text for unit in outermost(symbols))
    if sum(is_relation(t) or t in (*SPACING[:2], ROW, ",", ";") for t in joints) > MAX_JOINTS:
        limit = f"the formula has more rows and relations than the limit of {MAX_JOINTS}"
        return Split([], []), doubt or limit
    split = split_symbols(symbols, one_formula)
    split.links = [replace(link, doubt=doubt) if doubt else link for link in split.links]
    return split, doubt


def inline_formula(group: Group) -> Math:
    symbols, doubt = _read(group)
    links: list[Link] = []
    if any(is_relation(each.text) for each in symbols):
        split, doubt = _split(symbols, doubt, one_formula=True)
        links = split.links
    kept = solid(symbols)
    while kept and kept[-1].text in (*SPACING, ",", ".", ";") and texts(kept[-2:]) != [".", "."]:
        kept.pop()
    return Math(to_tex(kept, group.location), tuple(links), to_shown(symbols), doubt)


def _rows(symbols: list[Symbol]) -> list[list[Symbol]]:
    """Each row ends with its line break. Brackets may reach across rows, and braces may not."""
    rows: list[list[Symbol]] = [[]]
    depth = 0
    for each in symbols:
        opens = each.text == "{" or each.text.startswith("\\begin{")
        depth += opens - (each.text == "}" or each.text.startswith("\\end{"))
        rows[-1].append(each._replace(row=len(rows) - 1) if is_relation(each.text) else each)
        if each.text == ROW and not depth:
            rows.append([])
        elif each.note and each.note[0] == "intertext" and not depth and texts(rows[-1]):
            rows.append([rows[-1].pop()])
            rows[-2].append(Symbol(ROW, ROW, each.at))
    return rows if len(rows) == 1 or any(s.text or s.note for s in rows[-1]) else rows[:-1]


def _notes(symbols: Sequence[Symbol], *kinds: str) -> list[Sequence[Item]]:
    return [each.note[1] for each in symbols if each.note and each.note[0] in kinds]


def _is_soft(row: list[Symbol]) -> bool:
    """The rows of a `split` or an `aligned` share one number."""
    return bool(row) and row[-1].note == ("soft", ())


def display(
    group: Group, count: Callable[[], str], prose: Callable[[Sequence[Item]], tuple[Node, ...]]
) -> Display:
    """`count` gives the next equation's number, and `prose` reads the words between rows."""
    name = "displaymath" if group.name == "$$" else group.name
    symbols, doubt = _read(group)
    rows, numbered = _rows(symbols), name != "displaymath" and not name.endswith("*")
    built, tags, shared = list[Row](), dict[int, Mark](), list[Symbol]()
    for index, row in enumerate(rows):
        shared += row
        number = ""
        if index == len(rows) - 1 or not (_is_soft(row) or name.rstrip("*") in _NUMBERED_ONCE):
            tagged = _notes(shared, "tag")
            if tagged and "\\theequation" not in spelling(tagged[0]):
                tags[index] = mark_of("tag", text_parts(tagged[0]))
                number = tags[index].text
            elif tagged or (numbered and not _notes(shared, "nonumber")):
                number = count()
            labels, shared = tuple(map(spelling, _notes(shared, "label"))), []
        else:
            labels = ()
        above = [node for items in _notes(row, "intertext") for node in prose(items)]
        at = next((each.at for each in row if each.text), group.location)
        shown = to_shown(row[:-1] if row and row[-1].text == ROW else row)
        built.append(Row(shown, str(at), number, labels, tuple(above)))
    flat = [each for row in rows for each in row]
    split, doubt = _split(flat, doubt, name.startswith(("multline", "dmath")))
    for link in split.links:  # a number that was typed at the end of its row
        for mark in link.marks:
            if mark.kind == "tag" and not built[link.row].number:
                built[link.row] = replace(built[link.row], number=mark.text)
    ending = [text for text in texts(flat) if text not in (*SPACING, ROW, "\\end{cases}")]
    braces = (each.parts for each in flat if each.note == ("brace", ()) and each.parts[1].parts)
    return Display(
        str(group.location),
        str(group.end or group.location),
        to_tex(flat, group.location),
        tuple(built),
        _placed(split.links, built, tags),
        tuple(split.terms),
        stop=ending[-1:] == ["."] or (bool(ending) and ending[-1].endswith((".}", ". }"))),
        doubt=doubt,
        braces=tuple(_brace(to_tex(part.parts), to_tex(note.parts)) for part, note in braces),
    )


def _brace(part: Tex, note: Tex) -> Brace:
    """Under dots, a lone letter counts the terms."""
    at, related = part.location(), _RELATED.fullmatch(note.text)
    if related:
        other = Tex(related[2].strip(), note.places[:1])
        if related[1] in ("=:", ":="):
            return Brace(part, note, Link(other, ":=", part, at))
        return Brace(part, note, Link(part, related[1], other, at))
    if _NAME.fullmatch(note.text) and "\\dots" not in part.text:
        return Brace(part, note, Link(note, "=", part, at, lead="named"))
    return Brace(part, note)


def continued(shown: Display, before: Display) -> Display:
    """A display that starts with its relation goes on from the one chain of the display before."""
    if not (shown.links and before.links) or not _starts_with(shown, shown.links[0].relation):
        return shown
    last, (first, *others) = before.links[-1], shown.links
    if before.terms or last.doubt or not all(link.chained for link in before.links[1:]):
        return shown
    first = replace(first, left=last.right, conditions=first.conditions or last.conditions)
    return replace(shown, links=(first, *others))


def _starts_with(shown: Display, relation: str) -> bool:
    spacing = r"(&|\\quad|\\,|\s)*"
    return not shown.links[0].left.text and bool(
        re.match(spacing + re.escape(relation), shown.tex.text)
    )


def _placed(links: list[Link], rows: list[Row], tags: dict[int, Mark]) -> tuple[Link, ...]:
    """A link takes the next label, and the tags of the rows that its right side reaches."""
    labelled = [(index, row.labels[0]) for index, row in enumerate(rows) if row.labels]
    placed = []
    for link, following in zip(links, [*links[1:], None], strict=False):
        label = next((name for index, name in labelled if index >= link.row), None)
        reach = range(link.row, following.row if following else len(rows))
        marks = (*link.marks, *(tags[index] for index in reach if index in tags))
        label = label or (labelled[-1][1] if labelled else None)
        conditions = link.conditions + tuple(
            Tex(rf"\text{{{tags[index].text}}}", ((0, link.location),))
            for index in reach
            if index in tags and _CONDITIONAL_TAG.match(tags[index].text)
        )
        placed.append(replace(link, label=label, marks=marks, conditions=conditions))
    return tuple(placed)
