"""What a sum, an integral or an extremum binds, and the range that it runs over."""

from typing import NamedTuple

from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import (
    Item,
    Row,
    Script,
    cut,
    everything_in,
    letter_key,
    letters_in,
    spelling,
)
from lemmacheck.theory.language.latex.tokens import COMPARISONS

_STEPS, _HORIZONS = (*"ijklst", "tau", "ell"), tuple("ijlsnmrtkNKMT")
_JOINING = ("STOP", "ROW", "MID", "QUAD")
_CLAUSES = (*_JOINING, "TEXT")


class Range(NamedTuple):
    """An index with its two limits; or with the set that it is in; or with a condition on it.

    With none of these it runs over all its values, which are those of the index `like`.
    """

    variable: Item
    limits: tuple[Row, Row] | None = None
    members: Row | None = None
    condition: Row | None = None
    supposed: str = ""
    like: Item | None = None


def letter_of(index: Item) -> str:
    return next(
        letter_key(item) for item in everything_in([index]) if item.kind in ("LETTER", "WORD")
    )


def is_index(row: Row) -> bool:
    """Whether a row is one letter, with any decoration."""
    if len(row) != 1 or row[0].kind not in ("LETTER", "ACCENT"):
        return False
    return row[0].kind == "LETTER" or is_index(row[0].parts[0])


def ranges_of(sign: Item, body: Row, outer: frozenset[str] = frozenset()) -> list[Range]:
    """The ranges under and over a sign, the outermost first. `outer` are bound already."""
    below, above = _unwrapped(sign.script("DOWN") or []), sign.script("UP")
    if len(sign.scripts) != bool(below) + bool(above) or not below:
        raise _no_limits(sign)
    if simple := _counted(below, above, sign):
        return simple
    if (
        not above
        and (sign.kind == "BIG" or "t" not in letters_in(below[:1]))
        and (started := _up_to(below, sign, letters_in(body) - outer))
    ):
        return started
    first = cut(below, _CLAUSES)[0][0]
    whole = [*below, Item("STOP", "upto", sign.start), *above] if above else below
    sides, relations = cut(first, COMPARISONS)
    kinds = [relation.kind for relation in relations]
    if kinds == ["IN"] and whole == first and _is_tuple(sides[0]):
        indices, (factors, crosses) = _listed(sides[0]), cut(sides[1], ["TIMES"])
        if len(indices) == len(factors) and all(cross.value == "times" for cross in crosses):
            return [
                _among(index, factor, sign) for index, factor in zip(indices, factors, strict=True)
            ]
    if not relations or (kinds == ["IN"] and _listed(sides[0])):
        indices = _listed(sides[0])
        if (
            indices
            and whole == first
            and not (relations and _is_tuple(sides[0]))
            and (not relations or _commas(sides[1]) == 0)
        ):
            return [Range(index, members=sides[1] if relations else None) for index in indices]
    elif set(kinds) == {"IN"} and whole == first and _commas(first) == len(kinds) - 1:
        pairs = [cut(part, ["IN"])[0] for part in cut(first, ["COMMA"])[0]]
        if all(len(pair) == 2 and is_index(pair[0]) for pair in pairs):
            return [Range(index[0], members=members) for index, members in pairs]
    indices = _guessed(first, body, outer)
    if not indices:
        raise _no_limits(sign)
    return [Range(index, condition=_with_commas(whole)) for index in indices]


def _among(index: Item, members: Row, sign: Item) -> Range:
    counted = _counted([index, Item("IN", "", sign.start), *members], None, sign)
    return counted[0] if counted else Range(index, members=members)


def _with_commas(row: Row) -> Row:
    r"""`i \in A : x_i > 0` is the same range with a comma, a bar or a new line for its colon."""
    kept: Row = []
    for item in row:
        if item.kind not in (*_JOINING, "COMMA") or item.value == "upto":
            kept.append(item)
        elif kept and kept[-1].kind != "COMMA":
            kept.append(Item("COMMA", "", item.start))
    return kept


def tested(sign: Item, over: list[Range]) -> tuple[list[Range], Row] | None:
    r"""Plain ranges and an event, for those of `i \ne j` or of `i \in A : x_i > 0`."""
    if not (condition := over[0].condition):
        return None
    above = sign.script("UP")
    parts = cut(condition[: len(condition) - (len(above) + 1 if above else 0)], ["COMMA"])[0]
    count = next((n for n, part in enumerate(parts, 1) if not is_index(part)), 1)
    for length in (count, count - 1, 0):
        opening, tests = _joined(parts[:length], sign), parts[length:]
        if length:
            scripts = (Script("DOWN", opening), *(s for s in sign.scripts if s.kind == "UP"))
            try:
                plain = ranges_of(sign._replace(scripts=scripts), [])
            except Unreadable:
                continue
        else:
            is_lone = all(map(is_index, cut(condition, [*COMPARISONS, "COMMA"])[0]))
            plain = [Range(each.variable, like=over[0].variable) for each in over] * is_lone
        names = [[spelling([each.variable]) for each in side] for side in (plain, over)]
        is_plain = plain and not any(each.condition or each.supposed for each in plain)
        covers = set(names[1]) <= set(names[0])
        is_bounded = all(each.limits or each.members for each in plain)
        free = [] if is_bounded else names[0]
        if is_plain and covers and tests and all(_is_test(test, free) for test in tests):
            return plain, _joined(tests, sign)
    return None


def _joined(parts: list[Row], sign: Item) -> Row:
    return [item for part in parts for item in (Item("COMMA", "", sign.start), *part)][1:]


def _is_test(row: Row, free: list[str]) -> bool:
    """A comparison. Of a `free` index, with no range, `k > n` may reach past its usual values."""
    sides, relations = cut(row, (*COMPARISONS, *_CLAUSES))
    if not relations or any(relation.kind != "RELATION" for relation in relations):
        return False
    is_order = [relation.value for relation in relations] == ["<"] and all(map(is_index, sides))
    return (
        set(map(spelling, sides)).isdisjoint(free)
        or is_order
        or [relation.value for relation in relations] == ["!="]
    )


def _unwrapped(row: Row) -> Row:
    r"""A subscript without its `\substack` and its braces."""
    row = [item for item in row if not item.value.startswith((r"\substack", r"\scriptsize"))]
    return _unwrapped(row[0].parts[0]) if len(row) == 1 and row[0].is_bare("GROUP") else row


def _commas(row: Row) -> int:
    return sum(item.kind == "COMMA" for item in row)


def _is_tuple(row: Row) -> bool:
    return len(row) == 1 and row[0].is_bare("FENCE", "round")


def _listed(row: Row) -> list[Item]:
    """The letters of `i, j` or of `(i, j)`."""
    parts = cut(row[0].parts[0] if _is_tuple(row) else row, ["COMMA"])[0]
    return [part[0] for part in parts] if all(map(is_index, parts)) else []


def _counted(below: Row, above: Row | None, sign: Item) -> list[Range]:
    """Integers between two limits: `k=1` under `n`, `k >= 1`, `1 <= k <= n`, `k in [n]`."""
    sides, relations = cut(below, (*COMPARISONS, *_CLAUSES))
    signs = [
        relation.value if relation.kind == "RELATION" else relation.kind for relation in relations
    ]
    one = [Item("NUMBER", "1", sign.start)]
    indices, limits = _listed(sides[0]), None
    if signs == ["=="] and above and not _commas(sides[1]):
        limits = (sides[1], above)
    elif above:
        return []
    elif signs == ["=="]:
        limits = _run(sides[1])
    elif signs == ["IN"] and len(sides[1]) == 1 and sides[1][0].is_bare("FENCE"):
        inside = sides[1][0].parts[0]
        if sides[1][0].value == "curly":
            limits = _run(inside)
        elif sides[1][0].value == "square" and inside and not cut(inside, ["COMMA", "STOP"])[1]:
            limits = (one, inside)
    elif sign.kind != "BIG" and not (len(sides) == 3 and _counts(sign, sides)):
        return []
    elif signs == ["<=", "<", "<="] and is_index(sides[1]) and is_index(sides[2]):
        before = [*sides[2], Item("SIGN", "-", sign.start), *one]
        return [Range(sides[2][0], (sides[0], sides[3])), Range(sides[1][0], (sides[0], before))]
    elif signs == [">="] and not _commas(sides[1]):
        limits = (sides[1], [Item("INFINITY", "oo", sign.start)])
    elif signs in (["<=", "<="], ["<=", "<"]) and not _commas(sides[0] + sides[2]):
        less = [Item("SIGN", "-", sign.start), *one] if signs[1] == "<" else []
        indices, limits = _listed(sides[1]), (sides[0], sides[2] + less)
        if less and [item.kind for item in sides[2]] == ["INFINITY"]:
            limits = (sides[0], sides[2])
        elif less and (not sides[2] or sides[2][0].value not in _HORIZONS):
            return []  # below a real number, the last integer is not one less
    return [Range(index, limits) for index in indices] if limits else []


def _counts(sign: Item, sides: list[Row]) -> bool:
    r"""Whether `a \le k \le b` under an extremum is a run of integers, and not an interval."""
    low, index, high = ("".join(item.value for item in side) for side in sides)
    is_step = index in ("i", "j", "k") or (index in _STEPS and sign.value in ("min", "max"))
    is_start = low in ("0", "1") or (index in ("i", "j", "k") and low[:1] in _HORIZONS)
    return is_step and is_start and high[:1] in _HORIZONS and (index, low) != ("s", "0")


def _up_to(below: Row, sign: Item, loose: set[str]) -> list[Range]:
    r"""`i \le n` and `s < t`, where the letter on the right is a horizon.

    It may be a second index if it is `loose`: in the body, and nowhere else.
    """
    sides, relations = cut(below, (*COMPARISONS, *_CLAUSES, "COMMA"))
    if len(relations) != 1 or relations[0].value not in ("<=", "<") or not is_index(sides[0]):
        return []
    steps = (*_STEPS, "r", "m") if sign.kind == "BIG" else _STEPS
    if not sides[1] or sides[1][0].value not in _HORIZONS or letter_of(sides[0][0]) not in steps:
        return []
    horizon = sides[1][0].value
    if len(sides[1]) == 1 and horizon in _STEPS and horizon in loose:
        return []
    one = Item("NUMBER", "1", sign.start)
    high = (
        sides[1] if relations[0].value == "<=" else [*sides[1], Item("SIGN", "-", sign.start), one]
    )
    return [Range(sides[0][0], ([one], high), supposed="an index with no lower limit starts at 1")]


def _run(row: Row) -> tuple[Row, Row] | None:
    r"""The ends of `1, \dots, n` or of `0, 1, \dots, n`."""
    parts = cut(row, ["COMMA"])[0]
    if len(parts) not in (3, 4) or [item.kind for item in parts[-2]] != ["DOTS"]:
        return None
    start = [[item.value for item in part] for part in parts[:-2]]
    in_steps_of_one = len(start) == 1 or start in ([["0"], ["1"]], [["1"], ["2"]])
    return (parts[0], parts[-1]) if in_steps_of_one else None


def _guessed(clause: Row, body: Row, outer: frozenset[str]) -> list[Item]:
    r"""The indices of a condition such as `j \ne i`, `0 < s < t` or `\|x\| \le 1`."""
    inside = letters_in(body)
    found: list[Item] = []
    for part in cut(clause, ["COMMA"])[0]:
        sides, relations = cut(part, COMPARISONS)
        if len(relations) > 1:
            sides = sides[1:-1] if not is_index(sides[0]) or len(sides) == 3 else sides
        elif relations and relations[0].value not in ("!=", "<", "sim"):
            sides = sides[:1]
        for number, side in enumerate(sides):
            lone = [side[0]] if is_index(side) else _listed(side)
            letters = _letters(side)
            for index in lone or [item for item in letters if letter_of(item) in inside][:2]:
                name = letter_of(index)
                is_new = name not in outer and not (
                    index.script("UP") and name in map(letter_of, found)
                )
                wanted = not (number or found) or (name in inside and is_new)
                if wanted and spelling([index]) not in [spelling([old]) for old in found]:
                    found.append(index)
    return found[:4]


def _letters(row: Row) -> Row:
    """The letters of a row with their accents, but not those in scripts or with scripts."""
    found = []
    for item in row:
        if is_index([item]):
            found += [] if item.scripts else [item]
        else:
            found += [letter for part in item.parts for letter in _letters(part)]
    return found


def _no_limits(sign: Item) -> Unreadable:
    return Unreadable(sign.start, rf"write both limits, as in \{sign.value}_{{k=1}}^n")


def integral_range(sign: Item) -> Range:
    below, above, index = sign.script("DOWN"), sign.script("UP"), sign.parts[1][0]
    if len(sign.parts) > 2:  # under a measure, which counts as a part of the range
        ends = [*(below or []), Item("STOP", "upto", sign.start), *above] if above else below or []
        return Range(index, members=[*sign.parts[2], Item("STOP", "on", sign.start), *ends])
    if len(sign.scripts) == 2 and below and above:
        return Range(index, (below, above))
    if len(sign.scripts) == 1 and below and len(below) == 1 and below[0].is_bare("SET", "R"):
        infinity = Item("INFINITY", "oo", sign.start)
        return Range(index, ([Item("SIGN", "-", sign.start), infinity], [infinity]))
    if len(sign.scripts) != bool(below):
        raise Unreadable(sign.start, r"write both limits, as in \int_0^1")
    return Range(index, members=below)
