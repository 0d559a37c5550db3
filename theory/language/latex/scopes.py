"""How far braces, integrals and sums reach in a row of items."""

from dataclasses import replace

from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.items import Item, bracketed, mentions
from lemmacheck.theory.language.latex.tokens import OPERATORS


def term_starts(row: list[Item]) -> list[int]:
    """The positions of the signs that stand between two terms."""
    return [i for i in range(1, len(row)) if row[i].kind == "SIGN" and row[i - 1].ends_operand]


def settle_braces(row: list[Item], choices: Choices) -> list[Item]:
    """Braces are not printed, so the page and the source may differ on what `{a + b}^2` says."""
    settled: list[Item] = []
    for position, item in enumerate(row):
        while item.kind == "GROUP" and len(item.parts[0]) == 1 and not _is_argument(settled):
            inner = item.parts[0][0]
            if item.scripts and any(script.kind != "DOWN" for script in inner.scripts):
                break
            item = replace(inner, gap=item.gap, scripts=inner.scripts + item.scripts)
        if item.kind == "GROUP" and _braces_matter(settled, item, row[position + 1 : position + 2]):
            *inside, last = item.parts[0]
            if choices.ask(item.start, "braces are not printed"):
                settled += [*inside, replace(last, scripts=last.scripts + item.scripts)]
                continue
        settled.append(item)
    return settled


def _is_argument(before: list[Item]) -> bool:
    return bool(before) and before[-1].kind == "FUNCTION"


def _braces_matter(before: list[Item], group: Item, after: list[Item]) -> bool:
    inside = group.parts[0]
    if len(inside) < 2 or _is_argument(before) or any(item.kind == "OVER" for item in inside):
        return False
    is_term = all(item.value == "+" or item.kind == "COMMA" for item in before[-1:])
    is_term = is_term and all(item.kind in ("SIGN", "COMMA") for item in after)
    after_operand = bool(before) and before[-1].ends_operand
    signed = term_starts(inside) or (inside[0].kind == "SIGN" and after_operand)
    return bool(group.scripts or (signed and not is_term))


def close_integrals(row: list[Item]) -> list[Item]:
    """Make each integral, from its sign to its differential, one INTEGRAL item."""
    row = list(row)
    for start in reversed(range(len(row))):
        sign = row[start]
        if sign.kind == "BIG" and sign.value == "integral":
            body, variable, rest = _cut_at_differential(sign, row[start + 1 :])
            if not body and rest and rest[0].kind != "SIGN":
                raise Unreadable(sign.start, "put the differential after the integrand")
            parts = [body or [Item("NUMBER", "1", sign.start)], [variable]]
            row[start:] = [replace(sign, kind="INTEGRAL", parts=parts), *rest]
    return row


def _cut_at_differential(sign: Item, row: list[Item]) -> tuple[list[Item], Item, list[Item]]:
    position = _differential(row)
    for index, item in enumerate(row[:position]):
        top = item.parts[0] if item.is_bare("PAIR", "/") else []
        if len(top) >= 2 and _differential(top) == len(top) - 2:
            numerator = top[:-2] or [Item("NUMBER", "1", item.start)]
            fraction = replace(item, parts=[numerator, item.parts[1]])
            if all(after.kind == "SIGN" for after in row[index + 1 : index + 2]):
                return [*row[:index], fraction], top[-1], row[index + 1 :]
    if position is None:
        raise Unreadable(sign.start, r"this integral does not end in a differential such as \,dx")
    return row[:position], row[position + 1], row[position + 2 :]


def _differential(row: list[Item]) -> int | None:
    """Where `dx` stands. As `d` may be a variable too, one that ends a term is preferred."""
    found = [
        position
        for position, (d, letter) in enumerate(zip(row, row[1:], strict=False))
        if _is_d(d) and letter.kind in ("LETTER", "ACCENT") and not letter.script("UP")
    ]
    upright = [position for position in found if row[position].kind == "DIFFERENTIAL"]
    last = [position for position in found if _ends_term(row[position + 2 : position + 3])]
    return next(iter(upright or last or found), None)


def _ends_term(following: list[Item]) -> bool:
    return all(item.kind in (*OPERATORS, "INTEGRAL") or _is_d(item) for item in following)


def _is_d(item: Item) -> bool:
    return item.is_bare("DIFFERENTIAL") or item.is_bare("LETTER", "d")


def index_letter(sign: Item) -> str:
    r"""The letter that a `\sum` or `\prod` binds: `k` in `k=1`, `k \ge 1` and `1 \le k \le n`."""
    below = sign.script("DOWN") or []
    relations = [position for position, item in enumerate(below) if item.kind == "RELATION"]
    letter = below[relations[0] + 1 : relations[1]] if len(relations) == 2 else below[:1]
    if not relations or len(letter) != 1 or not letter[0].is_bare("LETTER"):
        raise Unreadable(sign.start, rf"write both limits, as in \{sign.value}_{{k=1}}^n")
    return letter[0].value


def settle_sums(row: list[Item], choices: Choices) -> list[Item]:
    """A sum ends at the next + or -. Ask if a later term has its index, or for `2k - 1`."""
    signs = [position for position, item in enumerate(row) if item.kind == "BIG"]
    ends = [*term_starts(row), len(row)] if signs else []
    for start in signs:
        letter = index_letter(row[start])
        end = next(end for end in ends if end > start)
        horizon = next((sign for sign in signs if sign > end), len(row))
        later = [i for i in range(end, horizon) if mentions([row[i]], letter)]
        if not later and _is_linear(row[start + 1 : end], letter, row[end + 1 : end + 3]):
            later = [end + 1]
        if later and choices.ask(row[end].start, f"this term may be inside the {row[start].value}"):
            stop = next(end for end in ends if end > later[-1])
            return [*row[: start + 1], bracketed(row[start + 1 : stop]), *row[stop:]]
    return row


def _is_linear(body: list[Item], letter: str, following: list[Item]) -> bool:
    constant = [item.kind for item in following] in (["NUMBER"], ["NUMBER", "SIGN"])
    plain = all(item.is_bare("NUMBER") or item.is_bare("LETTER", letter) for item in body)
    return constant and plain and mentions(body, letter)


def body_length(sign: Item, row: list[Item], choices: Choices, *, enclosed: bool) -> int:
    """How many items of the rest of a term belong to a sum or product.

    A last factor without the index may stand inside or outside. To a sum that makes no
    difference, unless the sum is `enclosed`: a denominator, or the argument of a function.
    """
    letter, length = index_letter(sign), len(row)
    for position, item in enumerate(row):
        end = position - (position > 0 and row[position - 1].kind in OPERATORS)
        if item.kind == "BIG" and end > 0 and row[end - 1].ends_operand:
            if index_letter(item) == letter or not mentions(row[position:], letter):
                length = end
            break
    used = [position for position in range(length) if mentions([row[position]], letter)]
    if not used or used[-1] + 1 == length or (sign.value == "sum" and not enclosed):
        return length
    question = f"this factor may be inside the {sign.value} or outside"
    return used[-1] + 1 if choices.ask(row[used[-1] + 1].start, question) else length


def sum_limits(sign: Item) -> tuple[list[Item], list[Item]]:
    below, above = sign.script("DOWN") or [], sign.script("UP")
    cuts = [position for position, item in enumerate(below) if item.kind == "RELATION"]
    relations = [below[cut].value for cut in cuts]
    if len(sign.scripts) == 2 and above and relations == ["=="] and cuts == [1]:
        return below[2:], above
    if len(sign.scripts) == 1 and relations == [">="] and cuts == [1]:
        return below[2:], [Item("INFINITY", "oo", sign.start)]
    if len(sign.scripts) == 1 and relations == ["<=", "<="]:
        return below[: cuts[0]], below[cuts[1] + 1 :]
    raise Unreadable(sign.start, rf"write both limits, as in \{sign.value}_{{k=1}}^n")


def integral_limits(sign: Item) -> tuple[list[Item], list[Item]]:
    below, above = sign.script("DOWN"), sign.script("UP")
    if len(sign.scripts) == 2 and below and above:
        return below, above
    if len(sign.scripts) == 1 and below and len(below) == 1 and below[0].is_bare("SET", "R"):
        infinity = Item("INFINITY", "oo", sign.start)
        return [Item("SIGN", "-", sign.start), infinity], [infinity]
    raise Unreadable(sign.start, r"write both limits, as in \int_0^1")
