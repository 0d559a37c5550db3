"""The letters of a document's formula: their indices and labels, and which are functions."""

from __future__ import annotations

import re
from collections import deque

from lemmacheck.theory.documents.notation.entropies import unmultiplied
from lemmacheck.theory.documents.notation.families import PARAMETERS
from lemmacheck.theory.documents.notation.usage import (
    COUNTERS,
    Usage,
    Written,
    has_list,
    looks_like_index,
    takes_arguments,
    written_as,
)
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import (
    LETTERS,
    Item,
    Row,
    Script,
    bracketed,
    cut,
    everything_in,
    letters_in,
    spelling,
)
from lemmacheck.theory.language.latex.names import is_mark, undecorated
from lemmacheck.theory.language.latex.operators import is_transpose
from lemmacheck.theory.language.latex.scopes import term_starts
from lemmacheck.theory.language.latex.symbols import Reader, Symbols
from lemmacheck.theory.language.latex.terms import EULER, Term
from lemmacheck.theory.language.latex.vocabulary import word_set

_OFTEN_FUNCTIONS = word_set("f g h F phi varphi psi ell Phi Psi")
_MEASURES = ("E_bb", "P_bb", "V_bb")  # with a superscript these are not the usual operators
_SIGNS = {"+": "plus", "-": "minus", "±": "pm", "∓": "mp"}
_LABELS = ("WORD", "FUNCTION", "STAR", "INFINITY", "PRIME", "TEXT", "SET", "BIG")
_NEVER_EXPONENTS = ("_cal", "_bf", "_bb", "_scr", "_frak", "pi", "sharp", "bottom", "perp")
_FACTORS = (["1", "+"], ["1", "-"])  # how a bracket that multiplies tends to start
_OPERANDS = ("LETTER", "ACCENT")


class Letters(Symbols):
    lenient = True

    def __init__(self, usage: Usage, section: int, special: frozenset[str]) -> None:
        super().__init__()
        self._usage, self._section, self._special = usage, section, special

    def is_special(self, name: str) -> bool:
        return name in self._special

    def is_variable(self, name: str) -> bool:
        """`E` and `O` are operators before a bracket, unless they mostly stand without one."""
        if name in self.bound_letters():
            return True
        if name in ("Theta", "Omega"):
            return self._usage.values[Written(name, False), None] > 0
        if name in ("E", "E_bf") and "E_bb" in self._usage.stems:
            return True
        return (
            name in ("E", "O", "o") and self._usage.values[Written(name, False), self._section] > 0
        )

    def is_mean(self, item: Item) -> bool:
        """An E that is somewhere followed by a bracket or a norm, and here always by something."""
        usage, name = self._usage, item.value
        if name not in ("E", "E_bf") or name in self.bound_letters():
            return False
        is_only_sign = name in usage.averaging and "E_bb" not in usage.stems
        return item.kind == "WORD" or (is_only_sign and (name, self._section) not in usage.ending)

    def is_squared(self, sign: Item) -> bool:
        """Beside `E^1` or `E^p`, the 2 of `E^2` would name a law or a norm."""
        is_two = sign.value == "E_bb" and _values(sign.script("UP") or []) == ["2"]
        return is_two and self._usage.above_means == {"2"}

    def is_coefficient(self, row: Row) -> bool:
        is_plain = all(item.kind != "ACCENT" for item in everything_in(row))
        steps = word_set("alpha beta gamma eta mu c L") | COUNTERS
        return is_plain and row[:1] != [] and row[0].value == "1" and letters_in(row) <= steps

    def has_gaps(self, sign: Item) -> bool:
        return spelling(sign.script("DOWN") or []) in self._usage.gapped

    def read(self, reader: Reader, item: Item, queue: deque[Item]) -> Term:
        written = written_as(item)
        if written is None:
            raise Unreadable(item.start, "an accent must stand on one letter")
        if constant := self._constant(item):
            return reader.scripted(constant, item.scripts, item.start)
        called = self._is_call(reader, item, written, queue)
        if written.stem == "E_bb" and item.script("UP") and queue and not called:
            raise Unreadable(item.start, "this may be a power of a mean, or another mean")
        symbol, scripts = self.symbol(reader, item, called=called)
        if called:
            bracket = queue.popleft()
            if bracket.kind == "GROUP" and [part.kind for part in bracket.parts[0]] == ["FENCE"]:
                bracket = bracket.parts[0][0]
            if bracket.value == "environment":
                bracket = bracketed([bracket._replace(scripts=())])._replace(
                    scripts=bracket.scripts
                )
            value = reader.call(symbol, bracket)
            value = unmultiplied(value) if "entropy" in self._special else value
            value = reader.scripted(value, scripts, item.start)
            return reader.scripted(value, bracket.scripts, bracket.start)
        if (
            self._is_operator(item, written)
            and queue
            and queue[0].kind in _OPERANDS
            and not scripts
        ):
            return Term("call", (symbol, reader.factor(queue, item.start)))
        return reader.scripted(symbol, scripts, item.start)

    def is_point(self, bracket: Item) -> bool:
        if not bracket.is_fence("round", "square") or bracket.gap or not bracket.parts[0]:
            return False
        first = bracket.parts[0][0]
        if has_list(bracket) or first.kind == "DIFFERENTIAL":
            return bracket.value == "square" or first.kind != "DIFFERENTIAL"
        is_letter = len(bracket.parts[0]) == 1 and first.is_bare("LETTER") and not bracket.scripts
        return is_letter and (bracket.value == "square" or first.value not in COUNTERS)

    def _constant(self, item: Item) -> Term | None:
        if item.value not in ("e", "pi") or any(script.kind != "UP" for script in item.scripts):
            return None
        above = item.script("UP") or []
        if item.value in self.bound_letters() or any(map(is_mark, above)):
            return None
        if item.value == "e":
            marked = bool(above) and (
                is_transpose(above[-1]) or Written("e", False) in self._usage.stepped
            )
            named = not above and Written("e", False) in self._usage.functions
            is_variable = marked or named or (not above and "e" in self._usage.bound)
            return EULER if item.kind == "WORD" or not is_variable else None
        usage, bare = self._usage, Written("pi", False)
        other = usage.calls[bare, None] or Written("pi", True) in usage.plain or "pi" in usage.bound
        is_taken = (other or bare in usage.functions) and not self.is_special("pi")
        return None if is_taken else Term("constant", text="pi")

    def _is_operator(self, item: Item, written: Written) -> bool:
        is_word = item.kind == "WORD" and self._usage.calls[written, None] > 0
        return is_word or written in self._usage.operators - self._usage.linear

    def _is_call(self, reader: Reader, item: Item, written: Written, queue: deque[Item]) -> bool:
        if not queue or not (queue[0].kind == "FENCE" or queue[0].kind == "GROUP"):
            return False
        bracket, usage = queue[0], self._usage
        calls, values = (count[written, None] for count in (usage.calls, usage.values))
        if not bracket.is_fence("round", "square"):
            is_argument = bracket.kind == "GROUP" or bracket.value == "curly"
            if bracket.value == "environment":
                return item.kind == "WORD" and calls > 0
            return is_argument and item.kind == "WORD" and (calls > 0 or not values)
        above = item.script("UP") or []
        if written.stem in _MEASURES:
            return True
        if above and (is_transpose(above[-1]) or (len(above) == 1 and above[0].value == "T")):
            return has_list(bracket)
        if not bracket.parts[0] or has_list(bracket):
            return True
        if takes_arguments(bracket):
            return not (values and bracket.gap)
        declared = usage.functions.get(written, ())
        if "_bf" in written.stem and not (calls or declared):
            return False
        if (
            (self._section in declared and values < 8 * max(calls, 1))
            or not values
            or (item.kind == "WORD" and calls and _values(bracket.parts[0][:2]) not in _FACTORS)
        ):
            return True
        if (
            calls
            and looks_like_index(bracket.parts[0])
            and written.stem not in COUNTERS | PARAMETERS
        ):
            return True
        if values > 8 * calls and not declared and written.stem not in _OFTEN_FUNCTIONS:
            return False
        here = [count[written, self._section] for count in (usage.calls, usage.values)]
        if not (calls or declared) and (written.stem not in _OFTEN_FUNCTIONS or bracket.gap):
            return False
        if calls and written.stem in _OFTEN_FUNCTIONS and (here[0] or not here[1]):
            return True
        if any(here) and not all(here) and written.stem not in _OFTEN_FUNCTIONS:
            return here[0] > 0
        calls, values = here if any(here) else (calls, values)
        is_sum = bool(term_starts(bracket.parts[0]))
        if values > 4 * calls and is_sum and written.stem not in _OFTEN_FUNCTIONS:
            return False
        if calls > 2 * values:
            return True
        likely = calls >= values or not is_sum
        question = f"{written.stem} may be a function or a factor"
        return likely != reader.choices.ask(item.start, question)

    def symbol(
        self, reader: Reader, item: Item, *, called: bool = False
    ) -> tuple[Term, list[Script]]:
        stem, scripts = undecorated(item)
        if not scripts:
            return Term("symbol", text=stem), []
        written = Written(stem, any(script.kind == "DOWN" for script in scripts))
        name = _Name(stem, called)
        for script in sorted(scripts, key=lambda script: script.kind != "DOWN"):
            if script.kind == "DOWN":
                self._subscript(reader, name, script.row, "_")
            elif script.kind == "UP":
                self._superscript(reader, name, script.row, written, called)
            elif script.kind == "PRIME":
                name.marks.append("prime")
            else:
                name.rest.append(script)
        text = "_".join([stem, *name.labels, *name.marks])
        return Term("symbol", tuple(name.indices), text, name.form), name.rest

    def indices(self, reader: Reader, row: Row) -> tuple[list[Term], str]:
        name = _Name("", False)
        self._subscript(reader, name, row, "_")
        return name.indices, name.form + " ".join(name.labels)

    def _subscript(self, reader: Reader, name: _Name, row: Row, level: str) -> None:
        while len(row) == 1 and row[0].is_bare("GROUP"):
            row = row[0].parts[0]
        if (
            len(row) == 1
            and row[0].kind == "FENCE"
            and not row[0].scripts
            and (row[0].value == "square" or (row[0].value == "round" and not row[0].scripts))
        ):
            level += "" if level == "^" and row[0].value == "round" else row[0].value[0]
            row = row[0].parts[0]
        parts, joints = cut(row, ["COMMA", "STOP", "MID"])
        for part, joint in zip(parts, [*joints, None], strict=True):
            if label := self._label(part, level) or self._lettering(name, part, level):
                name.labels.append(label)
                name.form += "^" if level == "^" and "^" not in name.form else ""
            else:
                indices = self._split(reader, part)
                name.indices += indices
                name.form += "".join(level + self._kind(index) for index in indices)
            name.form += joint.value if joint else ""

    def _kind(self, index: Term) -> str:
        """`beta_S`, with a set or a random variable for its index, is not one of the `beta_j`."""
        is_capital = index.head == "symbol" and index.text[0].isupper() and not index.args
        return "iS" if is_capital and not self._usage.is_integer(index.text, self._section) else "i"

    def _label(self, part: Row, level: str = "_") -> str:
        """The words of a script that is part of a name, as in `max`, `ucb` or a lone `Q`."""
        if not part or any(item.scripts or item.parts for item in part):
            return ""
        if all(item.kind == "SIGN" for item in part):
            return "_".join(_SIGNS[item.value] for item in part)
        if len(part) == 1 and part[0].kind == "NUMBER" and re.fullmatch(r"0\d+", part[0].value):
            return part[0].value
        if not all(item.kind in (*_LABELS, "LETTER", "NUMBER") for item in part):
            return ""
        letters = [item.value for item in part if item.kind == "LETTER"]
        worded = any(item.kind in _LABELS for item in part)
        if self.bound_letters().intersection(letters) and (
            len(letters) < 3 or set(letters) <= COUNTERS
        ):
            return ""
        if not worded and not (letters == ["c"] and level == "^"):
            known = COUNTERS | self._usage.variables if len(letters) < 3 else COUNTERS
            if all(letter in known for letter in letters) and "".join(letters) != "min":
                return ""
        text = "".join(item.value for item in part)
        return "".join(c if c.isascii() and c.isalnum() else "_" for c in text).strip("_")

    def _lettering(self, name: _Name, part: Row, level: str) -> str:
        """The letters of a script that are variables elsewhere, and here only tell names apart."""
        stem, letters = name.stem, _values(part)
        if not (stem and part and all(item.is_bare("LETTER") for item in part)):
            return ""
        if self.bound_letters().intersection(letters):
            return ""
        if name.called:
            is_kind = level == "_" and len(part) == 1 and self._usage.is_kind(stem, letters[0])
            return letters[0] if is_kind else ""
        if level == "^":
            return "".join(letters) if _is_initials(part, stem) else ""
        counts = letters[0] in COUNTERS or (letters[0], None) in self._usage.counted
        is_doubled = letters == letters[:1] * 2 and not counts
        is_label = is_doubled or all(self._usage.is_label(stem, letter) for letter in letters)
        return "".join(letters).replace("_bf", "") if is_label and level == "_" else ""

    def _split(self, reader: Reader, part: Row) -> list[Term]:
        """`ij` and `i1` are two indices, and `2k` is one."""
        if not part:
            return []
        listed = part[0].kind in _OPERANDS and all(i.kind in (*_OPERANDS, "NUMBER") for i in part)
        listed = listed and not (len(part) == 2 and part[1].value in self._usage.strides)
        return [reader.argument(row) for row in ([[item] for item in part] if listed else [part])]

    def _superscript(
        self, reader: Reader, name: _Name, row: Row, written: Written, called: bool
    ) -> None:
        while len(row) == 1 and row[0].is_bare("GROUP"):
            row = row[0].parts[0]
        name.marks += [item.value for item in _ends(row) if is_mark(item)]
        row = [item for item in row if not (is_mark(item) and item in _ends(row))]
        row = row[1:] if row and row[0].kind == "COMMA" else row
        row = row[:-1] if row and row[-1].kind == "COMMA" else row
        if len(row) > 1 and is_transpose(row[-1]) and row[-2].kind != "SIGN":
            name.rest.append(Script("UP", row[-1:]))
            row = row[:-2] if row[-2].kind == "COMMA" else row[:-1]
        if not row:
            return
        if called and [item.value for item in row] == ["-", "1"]:
            name.marks.append("inverse")
        elif self._is_upper_index(row, written, called):
            self._subscript(reader, name, row, "^")
        else:
            name.rest.append(Script("UP", row))

    def _is_upper_index(self, row: Row, written: Written, called: bool) -> bool:
        first = row[0]
        is_t = self._usage.t_transposes and _values(row) == ["T"]
        if is_t or is_transpose(row[-1]) or first.value == "dagger":
            return False
        if written.stem in _MEASURES or (
            first.kind == "NUMBER" and re.fullmatch(r"0\d+", first.value)
        ):
            return True
        if any(item.kind == "COMMA" for item in row) or all(i.kind == "SIGN" for i in row):
            return True
        if len(row) == 1:
            if first.is_bare("FENCE", "round") or first.is_bare("FENCE", "square"):
                return True
            if (
                first.is_bare("LETTER", "c")
                and written.stem[0].isupper()
                and written.stem not in COUNTERS
            ):
                return True  # a complement
            if first.kind in ("WORD", "TEXT", "INFINITY", "FUNCTION") or first.value.endswith(
                _NEVER_EXPONENTS
            ):
                return True
        is_block = "entropy" in self._special and written.stem[0] in "XYZ" and looks_like_index(row)
        if is_block or _is_initials(row, written.stem):
            return True
        indexed = self._usage.has_upper_index(written)
        indexed |= (
            "_cal" in written.stem
            and not called
            and first.kind != "NUMBER"
            and len(row) == 1
            and first.value != "T"
        )
        if len(row) == 1 and first.kind == "NUMBER":
            is_square = first.value not in ("0", "1") and written in self._usage.plain
            return (indexed and not is_square) or (first.value in "01" and written.stem != "x")
        if looks_like_index(row):
            return indexed or (called and first.value != "T")
        lone = all(item.kind in LETTERS for item in row)
        is_word = (
            len(row) > 2
            and bool(self._label(row))
            and not set(_values(row)) <= self._usage.variables
        )
        unknown = len(row) == 1 and first.value not in self._usage.variables | COUNTERS
        return lone and (called or indexed or is_word or (unknown and first.value == "c"))

    def occurring(
        self, reader: Reader, item: Item, row: Row, position: int
    ) -> tuple[list[Term], list[Script]] | None:
        written = written_as(item)
        if written is None or self._constant(item):
            return None
        after = deque(row[position + 1 : position + 2])
        is_function = bool(self.role(item, after)) or (
            bool(after) and after[0].is_fence("round", "square") and takes_arguments(after[0])
        )
        if is_function and item.value not in self.bound_letters() and item.kind != "ACCENT":
            return [], list(item.scripts)
        symbol, scripts = self.symbol(reader, item)
        return ([] if item.kind == "WORD" and not symbol.args else [symbol]), scripts


class _Name:
    """What the scripts of a letter add to it. With no `stem`, no variable is taken for a label."""

    def __init__(self, stem: str, called: bool) -> None:
        self.stem, self.called = stem, called
        self.labels: list[str] = []
        self.marks: list[str] = []
        self.indices: list[Term] = []
        self.form = ""
        self.rest: list[Script] = []


def _is_initials(above: Row, stem: str) -> bool:
    """The `KQ` of `W^{KQ}`."""
    is_capitals = all(item.is_bare("LETTER") and item.value.isupper() for item in above)
    is_sizes = set(_values(above)) <= COUNTERS | set("MHDL")
    return len(above) > 1 and is_capitals and stem[0].isupper() and not is_sizes


def _values(row: Row) -> list[str]:
    return [item.value for item in row]


def _ends(row: Row) -> Row:
    """The items of a superscript that may be marks: all but a star between two operands."""
    return [
        item
        for position, item in enumerate(row)
        if item.kind == "PRIME" or position in (0, len(row) - 1) or is_mark(row[0])
    ]
