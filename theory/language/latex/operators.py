"""Expectations, probabilities, indicators, norms, traces, gradients and O-notation."""

from collections import deque
from collections.abc import Callable

from lemmacheck.theory.language.latex import ranges, scopes
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import (
    JOINTS,
    LETTERS,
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

Arguments = Callable[[Row], tuple[Term, ...]]
RATES = ("O", "rate")  # `rate` is any other asymptotic notation
_BRACKETS = ("round", "square", "curly")
_COMPLEMENTS = ("c", "C", r"\complement")
_CONJUNCTIONS = {"or": ("vee", "cup", "or"), "and": ("wedge", "cap", "and", ",")}


def is_transpose(item: Item) -> bool:
    return item.kind == "TOP" or item.is_bare("WORD", "T")


def join_words(row: Row) -> Row:
    r"""`\arg\min` and `\lim\sup` are one sign each."""
    joined: Row = []
    for item in row:
        before = joined[-1] if joined else item
        if item.kind == "FUNCTION" and before.value in ("arg", "lim") and not before.scripts:
            joined[-1] = item._replace(kind="BIG", value=before.value + item.value)
        elif item.kind == "WORD" and item.value in ("argmin", "argmax"):
            joined.append(item._replace(kind="BIG"))
        else:
            joined.append(item)
    return joined


def read_rate(reader: Reader, role: str, name: Item, queue: deque[Item]) -> Term:
    bracket = queue.popleft()
    if role != "O" or name.scripts or bracket.scripts:
        return Term("rate", text=spelling([name._replace(scripts=())]))
    return Term("O", (reader.inner(bracket.parts[0], bracket.start),))


def read_operator(reader: Reader, role: str, name: Item, queue: deque[Item]) -> Term:
    """An operator, which `role` names, with its argument."""
    if role == "indicator":
        return _indicator(reader, name, queue)
    if role == "Cov":
        return _covariance(reader, queue.popleft())
    below = name.script("DOWN")
    if len(name.scripts) > bool(below) or not queue:
        raise Unreadable(name.start, f"claims cannot hold this use of {role}")
    if role not in ("E", "Var", "P"):
        if below and not role.startswith("lambda"):
            raise Unreadable(name.start, f"claims cannot hold this script on {role}")
        return _applied(reader, role, queue, lambda row: (reader.inner(row, name.start),))
    law = _law(reader, below or [])
    return _applied(reader, role, queue, lambda row: _conditional(reader, role, row, law))


def _covariance(reader: Reader, bracket: Item) -> Term:
    pair = tuple(reader.inner(row, bracket.start) for row in cut(bracket.parts[0], ["COMMA"])[0])
    *means, joint = (Term("E", (x, Term("law"))) for x in (*pair, Term("factors", pair, form="**")))
    difference = Term("terms", (joint, Term("factors", tuple(means), form="**")), form="+-")
    return reader.scripted(difference, bracket.scripts, bracket.start)


def _applied(reader: Reader, head: str, queue: deque[Item], read: Arguments) -> Term:
    """`E[X]^2` and `E(X - m)^2` may each be either; the likelier comes first."""
    first = queue[0]
    if not (first.is_fence(*_BRACKETS) or first.kind == "GROUP"):
        return Term(head, read(_reach(reader, queue)))
    inside = _unbracketed(first.parts[0]) if first.kind == "GROUP" else first.parts[0]
    plain = head != "P" and not cut(inside, ["MID"])[1]
    following = queue[1] if len(queue) > 1 else None
    if head == "E" and plain and first.value == "round" and following and _joins(reader, queue):
        likely = bool(scopes.term_starts(inside))
        if likely != reader.choices.ask(first.start, "this factor may be inside the E or outside"):
            return Term(head, read(_reach(reader, queue)))
    queue.popleft()
    if first.scripts and plain:
        likely = head in ("E", "Var") and first.value != "square" and len(inside) > 1
        question = f"the script may be inside the {head} or outside"
        is_custom = (
            reader.lenient and likely and first.value == "round" and scopes.term_starts(inside)
        )
        if is_custom or likely != reader.choices.ask(first.start, question):
            return Term(head, read([first]))
    return reader.scripted(Term(head, read(inside)), first.scripts, first.start)


def _joins(reader: Reader, queue: deque[Item]) -> bool:
    """Whether the item after a round bracket may be under the same operator."""
    following = queue[1]
    if following.kind in JOINTS or following.gap or scopes.is_binder(following):
        return False
    return not reader.symbols.role(following, deque(list(queue)[2:]))


def _reach(reader: Reader, queue: deque[Item]) -> Row:
    """The argument of an operator with no bracket: the product, up to the next such operator."""
    row = [queue.popleft()]
    within = scopes.is_binder(row[0])
    while queue:
        skip = queue[0].kind == "TIMES" and len(queue) > 1
        following = queue[skip]
        role = following.kind in LETTERS and reader.symbols.role(
            following, deque(list(queue)[skip + 1 :])
        )
        opens = row[-1].kind in LETTERS and reader.symbols.role(row[-1], queue) == "E"
        if role in ("E", "P", "Var", "det", "trace") and not within and not opens:
            break
        if queue[0].kind == "SLASH" and not within:
            break
        within = within or scopes.is_binder(following)
        row.append(queue.popleft())
    return row


def _unbracketed(row: Row) -> Row:
    while len(row) == 1 and not row[0].scripts:
        if not (row[0].is_fence(*_BRACKETS) or row[0].kind == "GROUP"):
            break
        row = row[0].parts[0]
    return row


def _law(reader: Reader, below: Row) -> Term:
    r"""The subscript of an E: none, `x \sim P` as two arguments, or listed terms."""
    if not below:
        return Term("law")
    sides, relations = cut(below, COMPARISONS)
    if [relation.value for relation in relations] == ["sim"] and ranges.is_index(sides[0]):
        drawn = tuple(reader.inner(side, below[0].start) for side in sides)
        return Term("law", drawn, spelling(below), "~")
    if relations:
        return Term("law", reader.opaque(below).args, spelling(below), "?")
    parts, joints = cut(below, ["COMMA", "STOP", "MID"])
    listed = tuple(reader.inner(part, below[0].start) for part in parts if part)
    return Term("law", listed, spelling(below), "".join(joint.value or "," for joint in joints))


def _conditional(reader: Reader, head: str, row: Row, law: Term) -> tuple[Term, ...]:
    row = _unbracketed(row) if len(row) == 1 and row[0].kind == "GROUP" else row
    (body, *after), bars = cut(row, ["MID"])
    if len(after) > 1 or not body or [] in after or any(bar.value != "|" for bar in bars):
        raise Unreadable(row[0].start if row else 0, "this is neither a term nor a conditional one")
    given = []
    for part in cut(after[0], ["COMMA"])[0] if after else []:
        if not part:
            raise Unreadable(bars[0].start, "something is missing after this")
        is_event = cut(_unbracketed(part), COMPARISONS)[1] or _is_complement(part)
        given.append(read_event(reader, part) if is_event else reader.argument(part))
    inside = read_event(reader, body) if head == "P" else reader.inner(body, body[0].start)
    return (inside, law, *given)


def _indicator(reader: Reader, name: Item, queue: deque[Item]) -> Term:
    below = name.script("DOWN")
    scripts = [script for script in name.scripts if script.kind != "DOWN"]
    if below is None:
        bracket = queue.popleft()
        below, scripts = bracket.parts[0], [*scripts, *bracket.scripts]
    return reader.scripted(Term("indicator", (read_event(reader, below),)), scripts, name.start)


def read_event(reader: Reader, row: Row) -> Term:
    """Relations joined by commas, `and` and `or`. Anything else only `holds` or does not."""
    row = _unbracketed(row)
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
        if _is_complement(row):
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


def _is_complement(row: Row) -> bool:
    return len(row) == 1 and spelling(row[0].script("UP") or []) in _COMPLEMENTS


def _negated(event: Term) -> Term:
    return Term("relation", (Term("indicator", (event,)), ZERO), "==")


def _is_event(row: Row) -> bool:
    calligraphic = len(row) == 1 and "_cal" in spelling(row)[:12]
    return calligraphic or bool(cut(_unbracketed(row), COMPARISONS)[1])


def _conjunction(item: Item) -> str:
    if item.kind not in ("COMMA", "BINARY", "TEXT", "WORD"):
        return ""
    return next((head for head, words in _CONJUNCTIONS.items() if (item.value or ",") in words), "")


def read_norm(reader: Reader, item: Item) -> Term | None:
    """A norm with its scripts, if this is one. It may be typed with four single bars."""
    inside, below = item.parts[0], item.script("DOWN")
    doubled = item.is_fence("abs") and len(inside) == 1 and inside[0].is_bare("FENCE", "abs")
    if doubled and (reader.lenient or below):
        inside = inside[0].parts[0]
    elif not item.is_fence("norm"):
        return None
    args = (reader.inner(inside, item.start),)
    if below:
        below = _unbracketed(below) if below[0].kind == "GROUP" else below
        text = spelling(below)
        named = text in NAMED_NORMS
        norm = Term("norm", args if named else (*args, reader.inner(below, item.start)), text)
    else:
        norm = Term("norm", args)
    return reader.scripted(norm, [s for s in item.scripts if s.kind != "DOWN"], item.start)


NAMED_NORMS = {
    **dict.fromkeys(["2", "ell_{2}", "ell^{2}"], "2"),
    **dict.fromkeys(["1", "ell_{1}", "ell^{1}"], "1"),
    **dict.fromkeys(["oo", "ell_{oo}", "ell^{oo}"], "oo"),
    **dict.fromkeys(["F", "Fr", "Fro", "fro", "Frob"], "F"),
    **dict.fromkeys(["op", "o p", "Op", "OP", "spec", "2 to 2"], "op"),
    "star": "star",
}


def read_derivative(reader: Reader, sign: Item, queue: deque[Item]) -> Term:
    """The gradient of a named function. Any other derivative is opaque."""
    before = [sign, *queue]
    above = sign.script("UP") or []
    alone = not queue or queue[0].kind in JOINTS or any(map(is_transpose, above))
    if sign.kind == "NABLA" and alone and reader.lenient:
        return reader.symbols.read(reader, sign._replace(kind="LETTER", value="nabla"), queue)
    if sign.kind == "NABLA" and not alone and queue[0].kind in LETTERS:
        if gradient := _gradient(reader, sign, queue):
            return gradient
        queue.clear()
        queue.extend(before[1:])
    if not reader.lenient:
        cause = r"claims cannot hold derivatives, other than \nabla f(x) of a declared function"
        raise Unreadable(sign.start, cause)
    if sign.kind == "PAIR" and len(sign.parts[0]) > 1:
        return reader.opaque([sign])
    rest = [sign]
    while queue and (queue[0].kind not in JOINTS or queue[0].kind in ("SLASH", "TIMES")):
        rest.append(queue.popleft())
    last = rest[-1]
    if last.kind == "FENCE" and any(map(is_transpose, last.script("UP") or [])):
        return Term("transpose", (reader.opaque([*rest[:-1], last._replace(scripts=())]),))
    return reader.opaque(rest)


def _is_its_variable(by: Term, call: Term) -> bool:
    r"""In `\nabla_x f(x_t)` the subscript says no more than that f is a function of x."""
    function, *points = call.args
    if len(points) != 1 or by in function.args:
        return points == [by]
    is_letter = by.head == points[0].head == "symbol" and not by.args
    return points == [by] or (is_letter and f"{points[0].text}_".startswith(f"{by.text}_"))


def _gradient(reader: Reader, sign: Item, queue: deque[Item]) -> Term | None:
    name = queue.popleft()
    if reader.symbols.role(name, queue):
        return None
    symbol, scripts = reader.symbols.symbol(reader, name, called=True)
    if queue and queue[0].is_fence("round", "square") and not scripts:
        bracket = queue.popleft()
        value, scripts = reader.call(symbol, bracket), list(bracket.scripts)
    elif reader.lenient and (not queue or queue[0].kind in JOINTS or scripts):
        value = symbol
    else:
        return None
    below = sign.script("DOWN") or []
    by = reader.inner(below, sign.start) if below else None
    if by is not None and value.head == "call" and _is_its_variable(by, value):
        sign, by = sign._replace(scripts=tuple(s for s in sign.scripts if s.kind != "DOWN")), None
    marks = spelling([sign]).removeprefix("grad")
    gradient = Term("grad", (value,) if by is None else (value, by), marks)
    return reader.scripted(gradient, scripts, sign.start)
