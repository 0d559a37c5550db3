"""How far braces, integrals, sums and suprema reach in a row of items."""

from collections.abc import Callable, Collection

from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.items import (
    JOINTS,
    LETTERS,
    Item,
    Row,
    bracketed,
    letter_key,
    letters_in,
)
from lemmacheck.theory.language.latex.tokens import OPERATORS

INTEGRALS = ("integral", "iint", "iiint", "oint")
_OPERATOR_SIGNS = ("E_bb", "V_bb", "Var", "tr", "Tr")
Bound = Callable[[Item, Row], Collection[str]]  # the letters that a sign binds in what follows it


def term_starts(row: Row) -> list[int]:
    """The positions of the signs that stand between two terms."""
    return [i for i in range(1, len(row)) if row[i].kind == "SIGN" and row[i - 1].ends_operand]


def settle_braces(row: Row, choices: Choices, *, splice: bool = False) -> Row:
    r"""Braces are not printed, so the page and the source may differ on what `{a + b}^2` says.

    With `splice`, those around a part of a product are dropped, as in `{\nabla f}(x)`.
    """
    if all(item.kind != "GROUP" for item in row):
        return row
    settled: Row = []
    for position, item in enumerate(row):
        while item.kind == "GROUP" and len(item.parts[0]) == 1 and not _is_argument(settled):
            inner = item.parts[0][0]
            if item.scripts and not _scripts_merge(inner, item, splice):
                break
            item = inner._replace(gap=item.gap, scripts=inner.scripts + item.scripts)
        if item.kind != "GROUP":
            settled.append(item)
        elif settled and settled[-1].kind == "NABLA" and _is_value(item.parts[0]):
            name, bracket = item.parts[0]  # as in `\nabla{f(x)}^T`, which prints as without braces
            settled += [name, bracket._replace(scripts=item.scripts)]
        elif _braces_matter(settled, item, row[position + 1 : position + 2]):
            *inside, last = item.parts[0]
            ignored = splice and _continues_sum(settled, item)
            ignored = ignored or choices.ask(item.start, "braces are not printed")
            last = last._replace(scripts=last.scripts + item.scripts)
            settled += [*inside, last] if ignored else [item]
        elif splice and _is_idle(settled, item):
            settled += settle_braces(item.parts[0], choices, splice=True)
        else:
            settled.append(item)
    return settled


def _continues_sum(before: Row, group: Item) -> bool:
    """As in `2y {+ 3}`, which a revision's macro leaves, and nobody means for a product."""
    after_term = (
        bool(before) and before[-1].ends_operand and before[-1].value not in _OPERATOR_SIGNS
    )
    return after_term and group.parts[0][0].kind == "SIGN" and not group.scripts


def _is_value(row: Row) -> bool:
    return len(row) == 2 and row[0].kind in LETTERS and row[1].is_bare("FENCE", "round")


def _scripts_merge(inner: Item, outer: Item, freely: bool) -> bool:
    if freely and all(script.kind == "DOWN" for script in outer.scripts):
        return inner.script("DOWN") is None
    return all(script.kind == "DOWN" for script in inner.scripts)


def _is_argument(before: Row) -> bool:
    return bool(before) and before[-1].kind == "FUNCTION" and not is_binder(before[-1])


def _is_idle(before: Row, group: Item) -> bool:
    held = before and (before[-1].kind == "SLASH" or not before[-1].ends_operand)
    held = held and before[-1].kind not in ("SIGN", "TIMES", "NABLA", "COMMA")
    held = held or not group.parts[0]
    return not (group.scripts or held or any(item.kind in JOINTS for item in group.parts[0]))


def _braces_matter(before: Row, group: Item, after: Row) -> bool:
    inside = group.parts[0]
    if len(inside) < 2 or _is_argument(before) or any(item.kind == "OVER" for item in inside):
        return False
    if before and is_binder(before[-1]) and not group.scripts:
        return False
    is_term = all(item.value == "+" or item.kind == "COMMA" for item in before[-1:])
    is_term = is_term and all(item.kind in ("SIGN", "COMMA") for item in after)
    after_operand = bool(before) and before[-1].ends_operand
    signed = term_starts(inside) or (inside[0].kind == "SIGN" and after_operand)
    return bool(group.scripts or (signed and not is_term))


def close_integrals(row: Row) -> Row:
    """Make each integral, from its sign to its differential, one INTEGRAL item."""
    row = list(row)
    for start in reversed(range(len(row))):
        sign = row[start]
        if sign.kind == "BIG" and sign.value in INTEGRALS:
            if sign.value != "integral":
                raise Unreadable(sign.start, rf"claims cannot hold \{sign.value}; write \int\int")
            measured = _cut_at_measure(row[start + 1 :])
            body, variable, rest, *measure = measured or _cut_at_differential(
                sign, row[start + 1 :]
            )
            if not body and rest and rest[0].kind != "SIGN":
                raise Unreadable(sign.start, "put the differential after the integrand")
            parts = [body or [Item("NUMBER", "1", sign.start)], [variable], *measure]
            row[start:] = [sign._replace(kind="INTEGRAL", parts=parts), *rest]
    return row


def _cut_at_measure(row: Row) -> tuple[Row, Item, Row, Row] | None:
    r"""The integrand, the variable, the rest and the measure, at `dP(x)` or `\mu(dx)`."""
    plain = _differential(row)
    for position, (letter, bracket) in enumerate(zip(row, row[1:], strict=False)):
        if plain is not None and position > plain + 1:
            break
        if letter.kind in ("LETTER", "ACCENT") and bracket.is_bare("FENCE", "round"):
            inside, rest = bracket.parts[0], row[position + 2 :]
            if len(inside) == 2 and _is_d(inside[0]) and inside[1].kind == "LETTER":
                return row[:position], inside[1], rest, [letter]
            if position - 1 == plain and [item.kind for item in inside] == ["LETTER"]:
                return row[: position - 1], inside[0], rest, [letter]
    return None


def _cut_at_differential(sign: Item, row: Row) -> tuple[Row, Item, Row]:
    position = _differential(row)
    for index, item in enumerate(row[:position]):
        top = item.parts[0] if item.is_bare("PAIR", "/") else []
        if len(top) >= 2 and _differential(top) == len(top) - 2:
            numerator = top[:-2] or [Item("NUMBER", "1", item.start)]
            fraction = item._replace(parts=[numerator, item.parts[1]])
            if all(after.kind == "SIGN" for after in row[index + 1 : index + 2]):
                return [*row[:index], fraction], top[-1], row[index + 1 :]
    if position is None:
        raise Unreadable(sign.start, r"this integral does not end in a differential such as \,dx")
    if row[position + 2 : position + 3] and row[position + 2].is_fence("round"):
        raise Unreadable(sign.start, "this differential may be that of a measure")
    return row[:position], row[position + 1], row[position + 2 :]


def _differential(row: Row) -> int | None:
    """Where `dx` stands. As `d` may be a variable too, one that ends a term is preferred."""
    found = [
        position
        for position, (d, letter) in enumerate(zip(row, row[1:], strict=False))
        if _is_d(d) and letter.kind in ("LETTER", "ACCENT") and not letter.script("UP")
    ]
    upright = [position for position in found if row[position].kind == "DIFFERENTIAL"]
    last = [position for position in found if _ends_term(row[position + 2 : position + 3])]
    return next(iter(upright or last or found), None)


def _ends_term(following: Row) -> bool:
    return all(item.kind in (*OPERATORS, "INTEGRAL") or _is_d(item) for item in following)


def _is_d(item: Item) -> bool:
    return item.is_bare("DIFFERENTIAL") or item.is_bare("LETTER", "d")


def is_binder(item: Item) -> bool:
    """A sum, a product or a limit, or an extremum with something under it."""
    if item.kind == "FUNCTION" and item.value in ("min", "max", "sup", "inf"):
        return item.script("DOWN") is not None
    return item.kind == "BIG"


def settle_sums(row: Row, choices: Choices, bound: Bound, free: Collection[str] | None) -> Row:
    """A sum ends at the next + or -, unless a later term has its index.

    That term is then inside, if `free` lists the letters that have a meaning outside and the index
    is not one of them. Otherwise ask, and also for `2k - 1`.
    """
    signs = [position for position, item in enumerate(row) if is_binder(item)]
    ends = [*term_starts(row), len(row)] if signs else []
    for start in signs:
        end = next(end for end in ends if end > start)
        if end == len(row):
            break
        letters = set(bound(row[start], row[start + 1 : end]))
        later = _still_used(row, end, letters, bound)
        sure = bool(later) and free is not None and letters.isdisjoint(free)
        if not later and _is_linear(row[start + 1 : end], letters, row[end + 1 : end + 3]):
            later = [end + 1] if row[start].kind == "BIG" else []
        question = f"this term may be inside the {row[start].value}"
        if later and (sure or choices.ask(row[end].start, question)):
            stop = next(end for end in ends if end > later[-1])
            rest = settle_sums(row[stop:], choices, bound, free)
            return [*row[: start + 1], bracketed(row[start + 1 : stop]), *rest]
    return row


def _still_used(row: Row, start: int, letters: set[str], bound: Bound) -> list[int]:
    """The positions of the later items that have one of the letters, until it is bound anew."""
    found = []
    for position in range(start, len(row)):
        if is_binder(row[position]) and letters & set(bound(row[position], row[position + 1 :])):
            break
        if letters & free_letters([row[position]], bound):
            found.append(position)
    return found


def free_letters(row: Row, bound: Bound) -> set[str]:
    """The letters of a row, less those that a sign before them binds."""
    found: set[str] = set()
    taken: set[str] = set()
    for position, item in enumerate(row):
        if is_binder(item):
            taken.update(bound(item, row[position + 1 :]))
        inner = [free_letters(part, bound) for part in item.parts]
        inner += [free_letters(script.row, bound) for script in item.scripts]
        found |= set([letter_key(item)] if item.kind == "LETTER" else []).union(*inner) - taken
    return found


def _is_linear(body: Row, letters: set[str], following: Row) -> bool:
    constant = [item.kind for item in following] in (["NUMBER"], ["NUMBER", "SIGN"])
    indices = [item for item in body if not item.is_bare("NUMBER")]
    plain = all(item.is_bare("LETTER") and item.value in letters for item in indices)
    return constant and plain and bool(indices)


def body_length(sign: Item, row: Row, choices: Choices, bound: Bound, *, enclosed: bool) -> int:
    """How many items of the rest of a term belong to a sum, a product or an extremum.

    A last factor without the index may stand inside or outside. To a sum that makes no
    difference, unless the sum is `enclosed`: a denominator, or the argument of a function.
    """
    letters, length = set(bound(sign, row)), len(row)
    for position, item in enumerate(row):
        end = position - (position > 0 and row[position - 1].kind in OPERATORS)
        if item.kind == "INTEGRAL" and end > 0 and letters_in(item.parts[1]) & letters:
            length = end
            break
        if is_binder(item) and end > 0 and row[end - 1].ends_operand:
            while end > 1 and row[end - 1].value in _OPERATOR_SIGNS:  # these go with the next sum
                end -= 1 + (row[end - 2].kind in OPERATORS)
            if row[end - 1].value in _OPERATOR_SIGNS:
                break
            again = letters & set(bound(item, row[position + 1 :]))
            if again or not letters & letters_in(row[end:]):
                length = end
            break
    used = [position for position in range(length) if letters & letters_in([row[position]])]
    if not used or (sign.value == "sum" and not enclosed):
        return length
    last = used[-1]
    while last + 1 < length and _is_called(row[last], row[last + 1]):
        last += 1
    if last + 1 == length:
        return length
    question = f"this factor may be inside the {sign.value} or outside"
    return last + 1 if choices.ask(row[last + 1].start, question) else length


def _is_called(item: Item, following: Item) -> bool:
    """Whether two items may be one factor, such as `f_i(x)` or `a_i^T x`."""
    if not item.ends_operand:
        return item.kind not in JOINTS
    above = item.script("UP") or []
    if above and above[-1].kind == "TOP":
        return following.kind not in JOINTS
    if item.kind == "FENCE" or not following.is_fence("round", "square"):
        return False
    return bool(item.scripts) or not term_starts(following.parts[0])
