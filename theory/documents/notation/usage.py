"""How a document writes each letter: before brackets, in products, as an index, with scripts."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lemmacheck.theory.documents.notation.families import PARAMETERS
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import (
    JOINTS,
    LETTERS,
    Item,
    Row,
    Script,
    cut,
    everything_in,
    letters_in,
    rows_in,
    spelling,
)
from lemmacheck.theory.language.latex.names import is_mark, undecorated
from lemmacheck.theory.language.latex.operators import is_transpose
from lemmacheck.theory.language.latex.ranges import ranges_of
from lemmacheck.theory.language.latex.scopes import is_binder
from lemmacheck.theory.language.latex.symbols import bracket_follows
from lemmacheck.theory.language.latex.vocabulary import word_set

COUNTERS = word_set("i j k l ell m n t K N T")  # integers by custom, where they are indices
_TIMES = word_set("s r p q h tau")
_ARITHMETIC = ("SIGN", "TIMES", "SLASH", "NUMBER", "PAIR", "ROOT", "FUNCTION", "BIG", *LETTERS)
_MODELS = word_set("w w_bf theta theta_bf beta beta_bf f")  # what a regulariser is of
_LONGEST_TERM = 40
_MEANS = ("E", "E_bb", "E_bf", "P_bb", "Pr", "Var")  # what is under these is drawn, and no label
_NAMES_A_FUNCTION = ("NABLA", "PARTIAL", "BINARY")


class Written(NamedTuple):
    """A letter with its accents, and whether it has a subscript."""

    stem: str
    subscripted: bool


class Usage:
    """The counts are by letter and section, and by letter alone under the section None."""

    def __init__(self) -> None:
        self.calls: Counter[tuple[Written, int | None]] = Counter()
        self.values: Counter[tuple[Written, int | None]] = Counter()
        self.functions: dict[Written, set[int]] = {}  # the sections that declare each
        self.operators: set[Written] = set()  # functions that may be written with no bracket
        self.linear: set[Written] = set()  # inverted or transposed somewhere
        self.penalties: set[str] = set()  # as in `\Omega(w)`, which is no rate
        self.stems: set[str] = set()
        self.variables: set[str] = set()  # letters that stand on their own somewhere
        self.bound: set[str] = set()  # and those that are otherwise surely no constant
        self.counted: set[tuple[str, int | None]] = set()  # indices and limits of sums
        self.continuous: set[tuple[str, int | None]] = set()  # in intervals, or integrated over
        self.plain: set[Written] = set()  # seen with no superscript that could be an index
        self.raised: set[Written] = set()  # seen with one
        self.stepped: set[Written] = set()  # whose superscripts are surely indices
        self._subscripts: dict[tuple[str, int], set[tuple[str, bool]]] = defaultdict(set)
        self.t_transposes = False  # whether a raised T stands before a factor somewhere
        self._raised_by: dict[str, set[Written]] = defaultdict(set)
        self._other_counters: set[str] = set()
        self.ending: set[tuple[str, int]] = set()  # letters with no operand after them, by section
        self.averaging: set[str] = set()  # letters seen before a square bracket or a norm
        self.above_means: set[str] = set()  # the superscripts of a blackboard E
        self.powers_under_means = False  # whether `E[X^2]` stands somewhere
        self.labels: set[tuple[str, str]] = set()  # stems with a subscript that surely never varies
        self.gapped: set[str] = set()  # ranges over which something divides by the index
        self.strides: set[str] = set()  # the K of `x_{(r - 1) K}`
        self._below: dict[str, set[str]] = defaultdict(set)  # all parts of a letter's subscripts
        self._weighing: set[tuple[str, str]] = set()  # the W and h of `W_h h_t`
        self._varied: set[tuple[str, str]] = set()  # a stem with a subscript that is a variable

    def is_integer(self, letter: str, section: int) -> bool:
        """Whether a letter is an integer where it is an index."""
        for scope in (section, None):
            if (letter, scope) in self.counted:
                return True
            if (letter, scope) in self.continuous:
                return False
        return letter.removesuffix("_prime") in COUNTERS or letter in self._other_counters

    def is_label(self, stem: str, letter: str) -> bool:
        """Whether a subscript is part of a name, as in `d_x` and `W_K`: it never varies."""
        others = self._below[stem] - {letter}
        if (stem, letter) in self.labels:
            return True
        is_loose = (letter, None) not in self.counted
        is_named = all(other.isalnum() and other not in COUNTERS - {"K", "ell"} for other in others)
        if letter in COUNTERS:
            is_listed = any(map(str.isupper, others)) and others.isdisjoint(COUNTERS)
            if letter == "K" and ({"Q", "V"} <= others or (is_listed and stem in ("C", "c"))):
                return True
            may_name = letter == "K" or (letter == "ell" and any(map(str.isalpha, others)))
            return may_name and is_loose and is_named and (stem, letter) not in self._varied
        if (stem, letter) in self._weighing and is_loose:
            return not any(letter in re.split(r"\W|_", other) for other in others)
        named = [each for each in (letter, *others) if each.isalpha()]
        counts = all(self.is_integer(each, -1) for each in named)
        return is_named and (stem, letter) not in self._varied and not counts

    def is_kind(self, stem: str, letter: str) -> bool:
        """Whether a capital under a function's letter is part of its name, and no argument."""
        capitals = {each for each in self._below[stem] if len(each) == 1 and each.isupper()}
        varies = any((stem, each) in self._varied for each in capitals)
        return letter in capitals and not varies and not capitals <= COUNTERS

    def survey_formula(self, row: Row) -> None:
        """A subscript varies if its letter also stands by itself in the same formula."""
        pairs: set[tuple[str, str]] = set()
        alone: set[str] = set()
        pending = [row]
        while pending:
            for item in pending.pop():
                parts = _undecorated(item) if item.kind in LETTERS else None
                stem, scripts = parts or ("", list(item.scripts))
                pending += [] if parts else item.parts
                alone.update([stem] * all(script.kind != "DOWN" for script in scripts))
                for kind, script in scripts:
                    if kind != "DOWN" or not parts or stem in _MEANS:
                        pending.append(script)
                        continue
                    for part in cut(script, ["COMMA"])[0]:
                        if all(each.is_bare("LETTER") for each in part):
                            pairs.update((stem, each.value) for each in part)
                        else:
                            pending.append(part)
        self._varied |= {pair for pair in pairs if pair[1] in alone}

    def survey_introduction(self, letter: str, row: Row) -> None:
        """What gives a letter its value or its size, as `n_X` may for X, is no function of it."""
        for item in everything_in(row):
            if item.kind in LETTERS and spelling(item.script("DOWN") or []) == letter:
                self.labels.update(
                    (written.stem, letter) for written in [written_as(item)] if written
                )

    def find_other_counters(self) -> None:
        """Beside `x_t`, the letters of `x_s` and of `x_{h+1}` count steps too.

        And a letter that counts steps above one symbol does so above the bold ones. One that
        does so above several does so above all that have a subscript, except for parameters.
        """
        for raised in self._raised_by.values():
            if raised & self.stepped:
                self.stepped |= {written for written in raised if "_bf" in written.stem}
            if sum(map(self.has_upper_index, raised)) > 2:
                self.stepped |= {w for w in raised if w.subscripted and w.stem not in PARAMETERS}
        for indices in self._subscripts.values():
            if any(letter in COUNTERS for letter, _ in indices):
                self._other_counters |= {name for name, moved in indices if moved or name in _TIMES}

    def has_upper_index(self, written: Written) -> bool:
        return written in self.stepped or (written in self.raised and written not in self.plain)

    def note(self, facts: set[tuple[str, int | None]], letter: str, section: int) -> None:
        facts.update([(letter, section), (letter, None)])

    def survey(self, row: Row, section: int, inside: str = "") -> None:
        """Count the letters of a row. `inside` is `script`, `arithmetic` or empty."""
        for position, item in enumerate(row):
            scripts = item.scripts
            if item.kind in LETTERS and (parts := _undecorated(item)):
                scripts = tuple(parts[1])
                letter = item if item.kind == "LETTER" else item._replace(scripts=scripts)
                self._letter(parts[0], letter, row, position, section, inside)
            elif item.parts:
                if item.is_fence("norm") and any(x.is_bare("LETTER", "e") for x in item.parts[0]):
                    self.bound.add("e")
                computed = item.kind in ("PAIR", "ROOT") or (
                    position and row[position - 1].kind == "FUNCTION"
                )
                for part in item.parts:
                    self.survey(
                        part,
                        section,
                        "arithmetic" if computed else inside.replace("arithmetic", ""),
                    )
            if item.value in ("H", "I") and bracket_follows(
                deque(row[position + 1 : position + 2])
            ):
                self._blocks(row[position + 1].parts[0])
            if is_binder(item):
                self._binder(item, section, row[position + 1 : position + 1 + _LONGEST_TERM])
            elif item.kind == "DIFFERENTIAL" and row[position + 1 : position + 2]:
                self.note(self.continuous, row[position + 1].value, section)
            for script in scripts:
                is_power = script.kind == "UP" and (item.kind not in LETTERS or item.value == "e")
                self.survey(script.row, section, "" if is_power or is_binder(item) else "script")

    def _letter(
        self, stem: str, item: Item, row: Row, position: int, section: int, inside: str
    ) -> None:
        written = Written(stem, item.script("DOWN") is not None)
        self.stems.add(stem)
        below, raised = item.script("DOWN") or [], item.script("UP") or []
        for place, part in enumerate(cut(below, ["COMMA"])[0] if below else ()):
            self._subscript(stem, place, part)
        before, after = row[max(position - 1, 0) : position], row[position + 1 : position + 2]
        if after and after[0].is_fence("square", "norm") and not raised:
            self.averaging.add(stem)
            self.powers_under_means |= stem in _MEANS and _holds_square(after[0])
        elif len(row) > 1 and (raised or not after or after[0].kind in JOINTS):
            self.ending.add((stem, section))
        above = [part for part in raised if not is_mark(part)] if raised else []
        spelt = spelling(above) if 0 < len(above) <= 2 else ""
        if above and stem == "E_bb":
            self.above_means.add(spelling(above))
        if after and len(below) == 1 and after[0].value == below[0].value:
            self._weighing.update([(stem, below[0].value)] if after[0].script("DOWN") else [])
        is_index = looks_like_index(above) and not (len(above) == 1 and above[0].value == "T")
        if spelt == "T" and after and after[0].kind in LETTERS and stem not in PARAMETERS:
            self.t_transposes = True
        if above and is_transpose(above[-1]) and not written.subscripted:
            self.bound.add(stem)
        inverted = spelt == "- 1" and not bracket_follows(deque(after))
        if inverted or (above and is_transpose(above[-1])):
            self.linear.update(Written(stem, subscripted) for subscripted in (False, True))
        if is_index:
            self.raised.add(written)
            self._raised_by[above[0].value].add(written)
        elif not (len(above) == 1 and (above[0].value in ("0", "1", "T", "round"))):
            self.plain.add(written)
        if not item.scripts and (inside != "script" or any(i.kind == "SIGN" for i in row)):
            self.variables.add(stem)
        if stem == "Omega" and after and spelling((after[0].parts or [[]])[0]) in _MODELS:
            self.penalties.add(stem)
        if after and (bracket_follows(deque(after)) or after[0].is_fence("curly")):
            if (
                takes_arguments(after[0])
                and after[0].parts[0][0].value != "omega"
                and (not above or above[0].kind not in ("NUMBER", "SIGN") or item.kind == "WORD")
                and not (above and is_transpose(above[-1]))
            ):
                self.calls.update([(written, section), (written, None)])
            return
        if before and before[0].kind in _NAMES_A_FUNCTION:
            return
        beside = any(other.kind in _ARITHMETIC or other.kind == "FENCE" for other in before + after)
        if inside != "script" and (beside or inside or (above and not is_index)):
            self.values[written, section] += 1
            self.values[written, None] += 1

    def _blocks(self, arguments: Row) -> None:
        """The `X^n` of an entropy is a list of n variables."""
        raised = [item for item in arguments if looks_like_index(item.script("UP") or [])]
        named = filter(None, map(written_as, raised))
        self.stepped.update(written for written in named if written.stem[0] in "XYZ")

    def _subscript(self, stem: str, place: int, part: Row) -> None:
        kinds = [item.kind for item in part]
        is_letters = all(item.is_bare("LETTER") for item in part)
        self._below[stem].update([i.value for i in part] if is_letters else [spelling(part)])
        if kinds in (["LETTER"], ["LETTER", "SIGN", "NUMBER"]):  # and whether it is moved
            self._subscripts[stem, place].add((part[0].value, len(part) > 1))
        is_product = kinds[:2] == ["FENCE", "LETTER"] or kinds[:3] == ["LETTER", "LETTER", "SIGN"]
        if is_product and not part[1].scripts and re.fullmatch("[A-Z]|tau", part[1].value):
            self.strides.add(part[1].value)
            self._other_counters |= letters_in(part[:2])

    def _binder(self, sign: Item, section: int, body: Row) -> None:
        below, above = sign.script("DOWN") or [], sign.script("UP") or []
        if sign.value == "sum" and letters_in(_restricted(body)) & letters_in(below):
            self.gapped.add(spelling(below))
        sides = cut(below, ["RELATION", "IN"])[0]
        letters = [item.value for item in sides[0] if item.kind == "LETTER"]
        self.bound.update(letters)
        raised = [
            item for item in everything_in(sides[0]) if looks_like_index(item.script("UP") or [])
        ]
        self.stepped.update(filter(None, map(written_as, raised)))
        self.variables.update(letters)
        with suppress(Unreadable):
            for variable, limits, *_ in ranges_of(sign, []):
                if limits and not variable.scripts:
                    self.note(self.counted, variable.value, section)
        is_lone = all(item.kind in ("SIGN", "NUMBER") for item in above[1:])
        if sign.value in ("sum", "prod") and above and above[0].is_bare("LETTER") and is_lone:
            self.note(self.counted, above[0].value, section)


def _holds_square(bracket: Item) -> bool:
    raised = (spelling(item.script("UP") or []) for item in bracket.parts[0])
    return bracket.is_fence("square") and "2" in raised


def _restricted(row: Row) -> Iterator[Item]:
    """What stands in a denominator, under a root, in a logarithm or under an odd exponent."""
    for position, item in enumerate(row):
        above = item.script("UP") or []
        if item.kind in ("PAIR", "ROOT"):
            yield from item.parts[-1]
        elif item.kind == "SLASH" or item.value in ("log", "ln"):
            yield from row[position + 1 : position + 4]
        elif item.value != "e" and any(part.kind in ("SIGN", "PAIR", "SLASH") for part in above):
            yield item
        for inner in rows_in(item):
            yield from _restricted(inner)


def _undecorated(item: Item) -> tuple[str, list[Script]] | None:
    try:
        return undecorated(item)
    except Unreadable:
        return None


def written_as(item: Item) -> Written | None:
    parts = _undecorated(item) if item.kind in LETTERS else None
    return parts and Written(parts[0], any(script.kind == "DOWN" for script in parts[1]))


def looks_like_index(row: Row) -> bool:
    """`k`, `k + 1`, `t - 1/2` or `i, j`: a counter, moved by a number."""
    if not row or row[0].kind != "LETTER" or row[0].value not in COUNTERS:
        return False
    rest = [
        item
        for item in everything_in(row[1:])
        if item.kind != "LETTER" or item.value not in COUNTERS
    ]
    moved = len(row) == 1 or row[1].kind in ("SIGN", "COMMA")
    return moved and all(item.kind in ("SIGN", "NUMBER", "COMMA", "SLASH", "PAIR") for item in rest)


def has_list(bracket: Item) -> bool:
    return any(item.kind in ("COMMA", "STOP", "MID") for item in bracket.parts[0])


def takes_arguments(bracket: Item) -> bool:
    """Nobody brackets a list, a lone letter or a lone numeral in order to multiply by it."""
    inside = bracket.parts[0]
    if len(inside) != 1 or has_list(bracket):
        return has_list(bracket)
    lone, above = inside[0], inside[0].script("UP")
    if lone.kind in JOINTS:
        return lone.kind == "TIMES"
    if bracket.scripts and (lone.scripts or lone.kind == "NUMBER"):
        return False
    if above and (above[0].kind in ("NUMBER", "SIGN") or is_transpose(above[-1])):
        return False
    return lone.kind in ("NUMBER", *LETTERS)
