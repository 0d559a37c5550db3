"""Which vertical bars open an absolute value or a norm, which close one, and which say "given"."""

from collections.abc import Iterator

from lemmacheck.theory.language.latex.choices import Choices
from lemmacheck.theory.language.latex.tokens import ENDS_OPERAND, Token
from lemmacheck.theory.language.latex.vocabulary import word_set

MAX_OPEN_PAIRINGS = 256  # ways to pair the bars so far that are followed at once
_MOST_ODDITIES, _MANY_BARS = 2, 100
_CANNOT_START = word_set("TIMES SLASH STAR UP DOWN BANG CLOSE RBRACE COMMA RELATION BINARY MID")
_ENDS_SCRIPT = [
    *([script, kind] for script in ("UP", "DOWN") for kind in ("STAR", "SIGN", "FUNCTION")),
    *([opening, "TIMES"] for opening in ("OPEN", "BAR")),  # the dot that stands for any argument
]

Pairing = tuple[str, ...]  # for each bar: CLOSE, MID or OPEN


def pair_bars(tokens: list[Token], choices: Choices) -> list[Token]:
    """Turn each BAR into OPEN, CLOSE or MID. Bars pair only within the same brackets."""
    for value in ("norm", "abs"):
        paired = list(tokens)
        for bars in _bars_by_bracket(tokens, value):
            pairings, start = _pairings(tokens, bars), tokens[bars[0]].start
            doubt = len(pairings) > 1 and value == "abs"
            second = doubt and choices.ask(start, "the bars pair up in two ways")
            kinds = pairings[second] if pairings else ["MID"] * len(bars)
            for position, kind in zip(bars, kinds, strict=True):
                shown = value if kind != "MID" else "|" if value == "abs" else "‖"
                paired[position] = tokens[position]._replace(kind=kind, value=shown)
        tokens = paired
    return tokens


def _bars_by_bracket(tokens: list[Token], value: str) -> Iterator[list[int]]:
    stack: list[list[int]] = [[]]
    for position, token in enumerate(tokens):
        if token.kind == "BAR" and token.value == value:
            stack[-1].append(position)
        elif token.kind in ("OPEN", "LBRACE"):
            stack.append([])
        elif token.kind in ("CLOSE", "RBRACE") and len(stack) > 1 and (bars := stack.pop()):
            yield bars
    yield from filter(None, stack)


def _pairings(tokens: list[Token], bars: list[int]) -> list[Pairing]:
    """The pairings with the fewest oddities: nobody reads `|x| - 2|y|` as `|x * |-2| * y|`."""
    states: list[tuple[Pairing, int, int]] = [((), 0, 0)]  # each with its depth and oddities
    most = MAX_OPEN_PAIRINGS if len(bars) <= _MANY_BARS else 4
    for position in bars:
        following = tokens[position + 1].kind if position + 1 < len(tokens) else "CLOSE"
        is_dot = following == "TIMES" and position + 2 in bars
        successors = []
        for pairing, depth, oddities in states:
            after_operand = _after_operand(tokens, position, pairing, bars)
            if depth and after_operand:
                successors.append(((*pairing, "CLOSE"), depth - 1, oddities))
            if following not in _CANNOT_START or (is_dot and not after_operand):
                odd = after_operand and following == "SIGN"
                successors.append(((*pairing, "OPEN"), depth + 1, oddities + odd))
                if len(bars) % 2 and after_operand and not depth and "MID" not in pairing:
                    successors.append(((*pairing, "MID"), depth, oddities))
        states = [state for state in successors if state[2] <= _MOST_ODDITIES]
        if len(states) > most:
            states = sorted(states, key=lambda state: (state[2], state[1]))[:most]
    complete = [(oddities, pairing) for pairing, depth, oddities in states if depth == 0]
    complete.sort()
    return [pairing for oddities, pairing in complete if oddities == complete[0][0]]


def _after_operand(tokens: list[Token], position: int, pairing: Pairing, bars: list[int]) -> bool:
    before = [token.kind for token in tokens[max(0, position - 2) : position]]
    if pairing and bars[len(pairing) - 1] == position - 1:
        return pairing[-1] == "CLOSE"
    if before == ["BAR", "TIMES"] and pairing[-1:] != ("OPEN",):
        return False
    return before in _ENDS_SCRIPT or (bool(before) and before[-1] in ENDS_OPERAND)
