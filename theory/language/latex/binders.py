"""Sums, products, extrema and integrals as terms."""

from collections import deque

from lemmacheck.theory.language.latex import ranges, scopes
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import APART, Item, Row, indicator_of
from lemmacheck.theory.language.latex.symbols import Reader
from lemmacheck.theory.language.latex.terms import Term, subterms


def read_binder(reader: Reader, sign: Item, queue: deque[Item], enclosed: bool) -> Term:
    row = list(queue)
    length = scopes.body_length(sign, row, reader.choices, reader.bound_by, enclosed=enclosed)
    body = [queue.popleft() for _ in range(length)]
    head = f"{sign.value} over" if sign.value in ("min", "max") else sign.value

    if len(body) == 1 and body[0].is_fence("curly"):
        body = [body[0]._replace(value="round")]

    def read() -> Term:
        if sign.value not in ("sum", "prod", "min", "max", "sup", "inf"):
            raise Unreadable(sign.start, rf"claims cannot hold \{sign.value}")
        over = reader.ranges_of(sign, body)
        is_open = sign.value == "sum" and over[0].condition and not reader.symbols.has_gaps(sign)
        if is_open and (found := ranges.tested(sign, over)):
            counted = [*indicator_of(found[1]), Item("TIMES", "times", sign.start), *body]
            return _nested(reader, head, found[0], counted, sign.start)
        return _nested(reader, head, over, body, sign.start)

    if any(item.kind in APART for item in body):
        return read()
    return reader.or_opaque([sign, *body], read)


def _nested(reader: Reader, head: str, over: list[ranges.Range], body: Row, near: int) -> Term:
    if not over:
        return reader.expression(body, near) if head == "integral" else reader.term(body, near)
    (index, limits, members, condition, supposed, like), *others = over
    if limits and (reader.lenient or not supposed):
        ends = tuple(reader.inner(row, near) for row in limits)
        among = Term("interval" if head == "integral" else "range", ends, supposed)
    elif members:
        among = Term("members", (reader.inner(members, near),))
    elif not reader.lenient:
        raise Unreadable(near, rf"write both limits, as in \{head.split()[0]}_{{k=1}}^n")
    with reader.symbols.binding(reader, index) as symbol:
        if condition:
            among = _set_of(reader, condition, symbol, [each.variable for each in others])
        elif not (limits or members):
            among = Term("members", text=reader.symbols.index_symbol(reader, like or index).text)
        return Term(head, (_nested(reader, head, others, body, near), symbol, among))


def read_integral(reader: Reader, item: Item) -> Term:
    def read() -> Term:
        return _nested(reader, "integral", [ranges.integral_range(item)], item.parts[0], item.start)

    return reader.or_opaque([item], read)


def _set_of(reader: Reader, condition: Row, index: Term, later: list[Item]) -> Term:
    """The values of an index that meet a condition, for some values of the `later` indices."""
    inner = {index, *(reader.symbols.index_symbol(reader, item) for item in later)}
    whole = reader.opaque(condition)
    outer: dict[Term, None] = {}
    pending = list(reversed(whole.args))
    while pending:
        term = pending.pop()
        varies = not inner.isdisjoint(subterms(term))
        if term.head == "symbol" and not varies:
            outer[term] = None
        else:
            pending += reversed(term.args)
    members = Term("opaque", tuple(outer), f"{index.text} : {whole.text}")
    return Term("members", (members,) if later else (members, whole))
