"""Expectations, probabilities, indicators, norms, traces, gradients and O-notation."""

from collections import deque
from collections.abc import Callable

from lemmacheck.theory.language.latex import ranges, scopes
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.events import is_complement, read_event, unbracketed
from lemmacheck.theory.language.latex.items import (
    BRACKETS,
    JOINTS,
    LETTERS,
    Item,
    Row,
    cut,
    spelling,
)
from lemmacheck.theory.language.latex.symbols import Reader
from lemmacheck.theory.language.latex.terms import Term
from lemmacheck.theory.language.latex.tokens import COMPARISONS

Arguments = Callable[[Row], tuple[Term, ...]]
RATES = ("O", "rate")  # `rate` is any other asymptotic notation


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
    if reader.symbols.is_squared(name):
        plain = name._replace(scripts=tuple(s for s in name.scripts if s.kind != "UP"))
        return Term("^", (read_operator(reader, role, plain, queue), Term("number", text="2")))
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
    if not (first.is_fence(*BRACKETS) or first.kind == "GROUP"):
        return Term(head, read(_reach(reader, queue)))
    inside = unbracketed(first.parts[0]) if first.kind == "GROUP" else first.parts[0]
    plain = head != "P" and not cut(inside, ["MID"])[1]
    following = queue[1] if len(queue) > 1 else None
    if head == "E" and plain and first.value == "round" and following and _joins(reader, queue):
        likely = bool(scopes.term_starts(inside))
        question = "this factor may be inside the E or outside"
        is_whole = reader.lenient and len(inside) == 1  # a lone factor needs no bracket
        if reader.symbols.is_coefficient(inside) or (
            not is_whole and likely != reader.choices.ask(first.start, question)
        ):
            return Term(head, read(_reach(reader, queue)))
    queue.popleft()
    is_outside = head == "E" and first.value == "square" and reader.symbols.writes_powers_inside()
    if first.scripts and plain and not is_outside:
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
    row = unbracketed(row) if len(row) == 1 and row[0].kind == "GROUP" else row
    (body, *after), bars = cut(row, ["MID"])
    if len(after) > 1 or not body or [] in after or any(bar.value != "|" for bar in bars):
        raise Unreadable(row[0].start if row else 0, "this is neither a term nor a conditional one")
    given = []
    for part in cut(after[0], ["COMMA"])[0] if after else []:
        if not part:
            raise Unreadable(bars[0].start, "something is missing after this")
        is_event = cut(unbracketed(part), COMPARISONS)[1] or is_complement(part)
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
        below = unbracketed(below) if below[0].kind == "GROUP" else below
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
