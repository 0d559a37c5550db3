r"""A display cut into links, side conditions and remarks, before any of them is read.

    a &\le b          && \text{by convexity} \\
      &\le c, \quad \text{for all } x > 0.
"""

import re
from dataclasses import dataclass, field

from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.tokens import (
    COMPARISONS,
    ENDS_OPERAND,
    OPERATORS,
    Token,
    outermost,
    split,
)

MAX_JOINTS = 500  # relations, rows, columns and punctuation marks in one display
_SPACING = ("ALIGN", "QUAD")
_SEPARATORS = (*_SPACING, "COMMA", "STOP")
_CONDITION = re.compile(r"[\s(,]*(for|if|when|whenever|where|with|provided)\b", re.IGNORECASE)
_REMARK = re.compile(r"[\s(\[,]*(by|since|because|using|from|as (desired|claimed))\b", re.I)
_RESTRICTS = re.compile(r"\b(even|odd|large|small|integers?|positive|negative|prime)\b")
_AND = re.compile(r"[\s,]*and[\s,]*")


@dataclass(frozen=True)
class Link:
    left: list[Token]
    comparison: Token
    right: list[Token]


@dataclass
class Layout:
    links: list[Link] = field(default_factory=list)
    conditions: list[Token] = field(default_factory=list)


def lay_out(tokens: list[Token]) -> Layout:
    """A display's links in order, and its conditions."""
    joints = (*COMPARISONS, *_SEPARATORS, "ROW", "TEXT")
    if sum(token.kind in joints for _, token in outermost(tokens)) > MAX_JOINTS:
        raise LimitError(f"the formula has more rows and relations than the limit of {MAX_JOINTS}")
    for _, token in outermost(tokens):
        if token.kind == "LOGIC":
            raise Unreadable(token.start, "claims cannot hold implications, quantifiers or prose")
    layout, chains = Layout(), _Chains()
    for row in filter(None, split(tokens, ["ROW"])[0]):
        statements, conditions = _split_row([token for token in row if token.kind != "ROW"])
        if layout.conditions and (statements or conditions):
            cause = "a condition may stand only at the end, where it holds for every row"
            raise Unreadable(layout.conditions[0].start, cause)
        layout.conditions += conditions
        chains.add_row(statements)
    for chain in chains.chains:
        sides, comparisons = split([t for t in chain if t.kind not in _SPACING], COMPARISONS)
        if not comparisons:
            raise Unreadable(chain[0].start, r"a claim needs a relation such as \le or =")
        for left, comparison, right in zip(sides, comparisons, sides[1:], strict=False):
            layout.links.append(Link(left, comparison, right))
    if not layout.links:
        raise Unreadable(0, "the formula is empty")
    return layout


def is_letter(tokens: list[Token]) -> bool:
    """Whether a side is one letter, perhaps with an accent and a subscript."""
    kinds = [token.kind for _, token in outermost(tokens) if token.kind != "RBRACE"]
    while kinds[-1:] == ["PRIME"] or kinds[-2:] == ["UP", "STAR"]:
        kinds = kinds[: -1 if kinds[-1] == "PRIME" else -2]
    if kinds[-2:-1] == ["DOWN"]:
        kinds = kinds[:-2]
    return kinds == ["LETTER"] or (len(kinds) == 2 and kinds[0] == "ACCENT")


class _Chains:
    """Joins each row to the one before it, where it goes on from there."""

    def __init__(self) -> None:
        self.chains: list[list[Token]] = []

    def add_row(self, statements: list[list[Token]]) -> None:
        for number, statement in enumerate(statements):
            if number == 0 and self.chains and _continues(self.chains[-1], statement):
                self.chains[-1] += statement
            else:
                self.chains.append(statement)


def _continues(chain: list[Token], row: list[Token]) -> bool:
    first = next(token for token in row if token.kind not in _SPACING)
    last = next(token for token in reversed(chain) if token.kind not in _SPACING)
    if last.kind in OPERATORS and first.kind in OPERATORS:
        raise Unreadable(first.start, "an operator ends one row and starts the next")
    if last.kind in OPERATORS + COMPARISONS or first.kind in COMPARISONS:
        return True
    if first.kind not in OPERATORS:
        return False
    if first.value != "-" or not compares(row) or not compares(chain):
        return True
    before_comparison = split(row, COMPARISONS)[0][0]
    if row[0].kind not in _SPACING and before_comparison[-1].kind == "ALIGN":
        return False
    raise Unreadable(first.start, "this row may go on from the last, or start a new claim")


def compares(tokens: list[Token]) -> bool:
    return any(token.kind in COMPARISONS for _, token in outermost(tokens))


def _split_row(row: list[Token]) -> tuple[list[list[Token]], list[Token]]:
    """The statements of a row, and its conditions. A remark is dropped."""
    if (opening := _stripped(row)) and _says(_CONDITION, opening):
        cuts = [i for i, token in outermost(opening) if token.kind in ("STOP", "QUAD", "COMMA")]
        if cuts and compares(rest := opening[cuts[-1] + 1 :]) and not is_bound(rest):
            return [rest], _stripped(opening[: cuts[-1]])
    statements: list[list[Token]] = []
    while True:
        cut = _end_of_statement(row)
        head, rest = row[:cut], _unbracketed(_stripped(row[cut:]))
        statements += [head] if _stripped(head) else []
        if not rest or _is_remark(rest):
            return statements, []
        if _says(_CONDITION, rest):
            return statements, rest
        if rest[0].kind == "TEXT" and not _AND.fullmatch(rest[0].value):
            raise Unreadable(rest[0].start, f'the words "{rest[0].value:.40}" are not understood')
        unmarked = statements and rest[0].kind != "TEXT" and row[cut].kind != "ALIGN"
        if unmarked and _is_condition(statements[-1], rest):
            return statements, rest
        row = rest[1:] if rest[0].kind == "TEXT" else rest


def _end_of_statement(row: list[Token]) -> int:
    """At punctuation, at a phrase, or at a space too wide to lie inside a product."""
    compared, last = False, None
    for position, token in outermost(row):
        if token.kind in ("COMMA", "STOP") or (token.kind == "TEXT" and _is_phrase(token)):
            return position
        if token.kind not in _SPACING:
            compared, last = compared or token.kind in COMPARISONS, token.kind
        elif last in ENDS_OPERAND and (compared or token.kind == "QUAD"):
            rest = [later for later in row[position:] if later.kind not in _SPACING]
            joined = bool(rest) and rest[0].kind in OPERATORS + COMPARISONS
            if not joined or (rest[0].value == "-" and compared and compares(rest)):
                return position
    return len(row)


def _is_phrase(text: Token) -> bool:
    known = _CONDITION.match(text.value) or _REMARK.match(text.value) or _AND.fullmatch(text.value)
    return bool(known) or (text.value[:1], text.value[-1:]) == ("(", ")")


def _says(pattern: re.Pattern[str], tokens: list[Token]) -> bool:
    return tokens[0].kind == "TEXT" and bool(pattern.match(tokens[0].value))


def _is_remark(tokens: list[Token]) -> bool:
    only_words = len(tokens) == 1 and tokens[0].kind == "TEXT" and tokens[0].value[:1] == "("
    restricts = _says(_CONDITION, tokens) or _RESTRICTS.search(tokens[0].value)
    return _says(_REMARK, tokens) or (only_words and not restricts)


def _stripped(tokens: list[Token]) -> list[Token]:
    kept = [position for position, token in enumerate(tokens) if token.kind not in _SEPARATORS]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def _unbracketed(tokens: list[Token]) -> list[Token]:
    """A condition or a remark without the round brackets around all of it."""
    if [token.kind for _, token in outermost(tokens)] != ["OPEN", "CLOSE"] or len(tokens) < 3:
        return tokens
    inside = tokens[1:-1]
    if len(inside) == 1 and inside[0].kind == "TEXT":
        return [inside[0]._replace(value=f"({inside[0].value})")]
    return inside


def is_bound(tokens: list[Token]) -> bool:
    """Whether a stretch does no more than place letters: `x > 0`, `|t| < 1`, `k in [n]`."""
    sides, comparisons = split(tokens, (*COMPARISONS, *_SEPARATORS))
    if any(token.kind == "IN" for token in comparisons):
        return True
    unbarred = [[token for token in side if token.value != "abs"] for side in sides]
    numeric = [all(t.kind != "LETTER" or t.value == "pi" for t in side) for side in unbarred]
    letters = [is_letter(side) for side in unbarred]
    return any(letters) and all(map(max, letters, numeric)) and compares(tokens)


def _is_condition(statement: list[Token], rest: list[Token]) -> bool:
    """After a comma, `x > 0` is a condition by custom, and `sin x <= x` is a second claim."""
    if is_bound(rest) and not is_bound(statement):
        return True
    plain = all(token.kind not in ("FUNCTION", "PAIR", "UP", "ROOT", "BIG") for token in rest)
    if compares(rest) and (plain or is_letter(split(rest, COMPARISONS)[0][0])):
        cause = r"this may be a condition or a second claim; put \text{for} or \text{and} before it"
        raise Unreadable(rest[0].start, cause)
    return False
