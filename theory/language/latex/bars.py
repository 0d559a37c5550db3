"""Which vertical bars open an absolute value, and which close one."""

from collections.abc import Iterator

from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.tokens import ENDS_OPERAND, Token

MAX_OPEN_PAIRINGS = 256  # ways to pair the bars so far that are followed at once
_MOST_ODDITIES = 2
_CANNOT_START = ("TIMES", "SLASH", "STAR", "UP", "DOWN", "BANG", "CLOSE", "RBRACE", "COMMA")

Pairing = tuple[bool, ...]  # for each bar, whether it opens


def pair_bars(tokens: list[Token], choices: Choices) -> list[Token]:
    """Turn each BAR into OPEN or CLOSE. Bars pair only within the same brackets."""
    paired = list(tokens)
    for bars in _bars_by_bracket(tokens):
        pairings, start = _pairings(tokens, bars), tokens[bars[0]].start
        if not pairings:
            raise Unreadable(start, r"the bars do not pair up; write \lvert and \rvert")
        second = len(pairings) > 1 and choices.ask(start, "the bars pair up in two ways")
        for position, opens in zip(bars, pairings[second], strict=True):
            paired[position] = tokens[position]._replace(kind="OPEN" if opens else "CLOSE")
    return paired


def _bars_by_bracket(tokens: list[Token]) -> Iterator[list[int]]:
    stack: list[list[int]] = [[]]
    for position, token in enumerate(tokens):
        if token.kind == "BAR":
            stack[-1].append(position)
        elif token.kind in ("OPEN", "LBRACE"):
            stack.append([])
        elif token.kind in ("CLOSE", "RBRACE") and len(stack) > 1 and (bars := stack.pop()):
            yield bars
    yield from filter(None, stack)


def _pairings(tokens: list[Token], bars: list[int]) -> list[Pairing]:
    """The pairings with the fewest oddities: nobody reads `|x| - 2|y|` as `|x * |-2| * y|`."""
    states: list[tuple[Pairing, int, int]] = [((), 0, 0)]  # each with its depth and oddities
    for position in bars:
        following = tokens[position + 1].kind if position + 1 < len(tokens) else "CLOSE"
        successors = []
        for pairing, depth, oddities in states:
            after_operand = _after_operand(tokens, position, pairing)
            if depth and after_operand:
                successors.append(((*pairing, False), depth - 1, oddities))
            if following not in _CANNOT_START:
                odd = after_operand and following == "SIGN"
                successors.append(((*pairing, True), depth + 1, oddities + odd))
        states = [state for state in successors if state[2] <= _MOST_ODDITIES]
        if len(states) > MAX_OPEN_PAIRINGS:
            states = sorted(states, key=lambda state: (state[2], state[1]))[:MAX_OPEN_PAIRINGS]
    complete = [(oddities, pairing) for pairing, depth, oddities in states if depth == 0]
    complete.sort()
    return [pairing for oddities, pairing in complete if oddities == complete[0][0]]


def _after_operand(tokens: list[Token], position: int, pairing: Pairing) -> bool:
    before = [token.kind for token in tokens[max(0, position - 2) : position]]
    if before[-1:] == ["BAR"]:
        return not pairing[-1]
    ends_script = before in (["UP", "STAR"], ["DOWN", "SIGN"])
    return ends_script or (bool(before) and before[-1] in ENDS_OPERAND)
