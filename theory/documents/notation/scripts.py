"""What the scripts of a document's letter are: indices, parts of its name, or powers."""

from __future__ import annotations

import re

from lemmacheck.theory.documents.notation.usage import (
    COUNTERS,
    Usage,
    Written,
    looks_like_index,
)
from lemmacheck.theory.language.latex.items import (
    LETTERS,
    Item,
    Row,
    Script,
    cut,
)
from lemmacheck.theory.language.latex.names import is_mark, undecorated
from lemmacheck.theory.language.latex.operators import is_transpose
from lemmacheck.theory.language.latex.symbols import Reader, Symbols
from lemmacheck.theory.language.latex.terms import Term

MEASURES = ("E_bb", "P_bb", "V_bb")  # with a superscript these are not the usual operators
_SIGNS = {"+": "plus", "-": "minus", "±": "pm", "∓": "mp"}
_LABELS = ("WORD", "FUNCTION", "STAR", "INFINITY", "PRIME", "TEXT", "SET", "BIG")
_NEVER_EXPONENTS = ("_cal", "_bf", "_bb", "_scr", "_frak", "pi", "sharp", "bottom", "perp")
OPERANDS = ("LETTER", "ACCENT")


class Scripts(Symbols):
    lenient = True

    def __init__(self, usage: Usage, section: int, special: frozenset[str]) -> None:
        super().__init__()
        self._usage, self._section, self._special = usage, section, special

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
        stem, letters = name.stem, values_of(part)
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
        listed = part[0].kind in OPERANDS and all(i.kind in (*OPERANDS, "NUMBER") for i in part)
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
        is_t = self._usage.t_transposes and values_of(row) == ["T"]
        if is_t or is_transpose(row[-1]) or first.value == "dagger":
            return False
        if written.stem in MEASURES or (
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
            and not set(values_of(row)) <= self._usage.variables
        )
        unknown = len(row) == 1 and first.value not in self._usage.variables | COUNTERS
        return lone and (called or indexed or is_word or (unknown and first.value == "c"))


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
    is_sizes = set(values_of(above)) <= COUNTERS | set("MHDL")
    return len(above) > 1 and is_capitals and stem[0].isupper() and not is_sizes


def values_of(row: Row) -> list[str]:
    return [item.value for item in row]


def _ends(row: Row) -> Row:
    """The items of a superscript that may be marks: all but a star between two operands."""
    return [
        item
        for position, item in enumerate(row)
        if item.kind == "PRIME" or position in (0, len(row) - 1) or is_mark(row[0])
    ]
