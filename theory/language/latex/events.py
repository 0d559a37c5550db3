"""Events: relations with `and`, `or` and `not`, and families of them over a range."""

from collections import deque

from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import (
    BRACKETS,
    Item,
    Row,
    Script,
    bracketed,
    cut,
    indicator_of,
    spelling,
)
from lemmacheck.theory.language.latex.symbols import Reader
from lemmacheck.theory.language.latex.terms import INFINITY, ONE, ZERO, Term
from lemmacheck.theory.language.latex.tokens import COMPARISONS

_COMPLEMENTS = ("c", "C", r"\complement")
_CONJUNCTIONS = {"or": ("vee", "cup", "or"), "and": ("wedge", "cap", "and", ",")}


def unbracketed(row: Row) -> Row:
    while len(row) == 1 and not row[0].scripts:
        if not (row[0].is_fence(*BRACKETS) or row[0].kind == "GROUP"):
            break
        row = row[0].parts[0]
    return row


def read_event(reader: Reader, row: Row) -> Term:
    """Relations joined by commas, `and` and `or`. Anything else only `holds` or does not."""
    row = unbracketed(row)
    if not row:
        raise Unreadable(0, "an event is missing")
    if len(row) == 2 and row[0].kind == "LOGIC" and row[0].value in ("neg", "lnot"):
        return _negated(read_event(reader, row[1:]))
    is_plain = not any(item.kind in ("LOGIC", "STOP", "DOTS", "BIG") for item in row)
    if (quantified := _quantified(row)) or is_plain or _is_chain(row):
        try:
            return _counted_event(reader, *quantified) if quantified else _event(reader, row)
        except Unreadable:
            if not reader.lenient:
                raise
    if not reader.lenient:
        raise Unreadable(row[0].start, "an event is made of relations, commas, and and or")
    return Term("holds", (reader.opaque(row),))


def _quantified(row: Row) -> tuple[Item, Row] | None:
    r"""The sign with its range, and the event, of `\bigcup_i A_i` or `\exists i \le n : A_i`."""
    sign, rest = row[0], row[1:]
    if sign.kind == "BIG" and sign.value in ("bigcup", "bigcap"):
        return (sign, rest) if len(rest) == 1 else None
    if sign.is_bare("LOGIC", "exists") or sign.is_bare("TEXT", "for all"):
        parts, joints = cut(rest, ["STOP"] if cut(rest, ["STOP"])[1] else ["COMMA"])
        if len(parts) == 2 and all(parts) and joints[0].value in ("", ":"):
            name = "bigcup" if sign.value == "exists" else "bigcap"
            return Item("BIG", name, sign.start, scripts=(Script("DOWN", parts[0]),)), parts[1]
    return None


def _counted_event(reader: Reader, sign: Item, event: Row) -> Term:
    """Of finitely many events, that at least one occurs, or that none fails."""
    if not all(each.limits for each in reader.ranges_of(sign, event)):
        raise Unreadable(sign.start, "write both limits of this family of events")
    body = indicator_of(event)
    if sign.value == "bigcap":
        body = [bracketed([Item("NUMBER", "1", sign.start), Item("SIGN", "-", sign.start), *body])]
    count = reader.factor(deque([sign._replace(value="sum"), *body]), sign.start)
    if count.head != "sum" or INFINITY in count.args[2].args:
        raise Unreadable(sign.start, "write both limits of this family of events")
    return Term("relation", (count, ONE), ">=" if sign.value == "bigcup" else "<")


def _is_chain(row: Row) -> bool:
    kinds = {item.kind for item in row}
    return "RELATION" in kinds and kinds.isdisjoint(["LOGIC", "STOP", "DOTS"])


def _event(reader: Reader, row: Row) -> Term:
    if any(item.kind == "TEXT" and item.value not in ("and", "or") for item in row):
        raise Unreadable(row[0].start, "an event is made of relations, commas, and and or")
    marks = [_conjunction(item) for item in row]
    if "or" in marks and "and" in marks:
        raise Unreadable(row[0].start, "put brackets between and and or")
    head = "or" if "or" in marks else "and"
    if head in marks:
        cuts = [position for position, mark in enumerate(marks) if mark]
        parts = [row[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(row)], strict=True)]
        compared = [bool(cut(part, COMPARISONS)[1]) for part in parts]
        # In `X, Y > 0` and `X > a \vee b` a part with no relation is no event.
        if not any(compared) or all(map(_is_event, parts)):
            return Term(head, tuple(read_event(reader, part) for part in parts))
    sides, relations = cut(row, COMPARISONS)
    if not relations:
        if is_complement(row):
            scripts = tuple(script for script in row[0].scripts if script.kind != "UP")
            return _negated(read_event(reader, [row[0]._replace(scripts=scripts)]))
        return Term("holds", (reader.expression(row, row[0].start),))
    terms = [reader.expression(side, row[0].start) for side in sides]
    if [relation.value for relation in relations] == ["notin"]:
        return _negated(Term("holds", (Term("apply", tuple(terms), "member"),)))
    if len(relations) == 1 and relations[0].kind in ("IN", "VAGUE"):
        return Term("holds", (Term("apply", tuple(terms), relations[0].value or "member"),))
    if any(relation.kind != "RELATION" for relation in relations):
        raise Unreadable(relations[0].start, "an event holds only equations and inequalities")
    links = [
        Term("relation", (left, right), relation.value)
        for left, relation, right in zip(terms, relations, terms[1:], strict=False)
    ]
    return links[0] if len(links) == 1 else Term("and", tuple(links))


def is_complement(row: Row) -> bool:
    return len(row) == 1 and spelling(row[0].script("UP") or []) in _COMPLEMENTS


def _negated(event: Term) -> Term:
    return Term("relation", (Term("indicator", (event,)), ZERO), "==")


def _is_event(row: Row) -> bool:
    calligraphic = len(row) == 1 and "_cal" in spelling(row)[:12]
    return calligraphic or bool(cut(unbracketed(row), COMPARISONS)[1])


def _conjunction(item: Item) -> str:
    if item.kind not in ("COMMA", "BINARY", "TEXT", "WORD"):
        return ""
    return next((head for head, words in _CONJUNCTIONS.items() if (item.value or ",") in words), "")
