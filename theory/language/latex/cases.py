"""A value given by cases, as a sum with an indicator for each case."""

import re

from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.events import read_event
from lemmacheck.theory.language.latex.items import Item, Row, cut
from lemmacheck.theory.language.latex.symbols import Reader
from lemmacheck.theory.language.latex.terms import ONE, ZERO, Term, run_of, subterms

_OPENING = re.compile(r"\W*(if|for|when(ever)?)\W*", re.IGNORECASE)
_OTHERWISE = re.compile(r"\W*(otherwise|else|o\.?w)\W*", re.IGNORECASE)


def is_cases(fence: Item) -> bool:
    return fence.is_fence("environment") and any(
        item.kind == "UNKNOWN" and item.value.endswith(" cases") for item in fence.parts[0][:1]
    )


def read_cases(reader: Reader, fence: Item) -> Term:
    """The first case that applies gives the value. Where none does, the value is opaque."""
    cases = [cut(row, ["ALIGN"])[0] for row in cut(fence.parts[0][1:], ["ROW"])[0] if row]
    if len(cases) < 2 or any(len(cells) != 2 for cells in cases):
        raise Unreadable(fence.start, "each case needs a value and a condition")
    values = [reader.expression(_trimmed(value), fence.start) for value, _ in cases]
    conditions = [_trimmed(condition) for _, condition in cases]
    if [_says(item, _OTHERWISE) for item in conditions[-1]] == [True]:
        whole, conditions = values.pop(), conditions[:-1]
    else:
        whole = reader.opaque([fence._replace(scripts=())])
    for value, condition in reversed(list(zip(values, conditions, strict=True))):
        event = read_event(reader, condition)
        if any(part.head in ("holds", "opaque") for part in subterms(event)):
            raise Unreadable(fence.start, "the condition of a case compares no numbers")
        holds = Term("indicator", (event,))
        fails = Term("terms", (ONE, holds), form="+-")
        parts = (Term("factors", pair, form="**") for pair in ((holds, value), (fails, whole)))
        run = [("+", part) for part in parts if part.args[1] != ZERO]  # 0 has any shape
        whole = run_of("terms", run) if run else ZERO
    return whole


def _says(item: Item, words: re.Pattern[str]) -> bool:
    return item.kind in ("TEXT", "WORD") and bool(words.fullmatch(item.value))


def _trimmed(cell: Row) -> Row:
    """Without its `if` and the punctuation around it."""
    kept = [
        position
        for position, item in enumerate(cell)
        if item.kind not in ("COMMA", "STOP") and not _says(item, _OPENING)
    ]
    return cell[kept[0] : kept[-1] + 1] if kept else []
