"""The letters of a document's formula: which are functions, operators or constants."""

from __future__ import annotations

from collections import deque

from lemmacheck.theory.documents.notation.entropies import unmultiplied
from lemmacheck.theory.documents.notation.families import PARAMETERS
from lemmacheck.theory.documents.notation.scripts import MEASURES, OPERANDS, Scripts, values_of
from lemmacheck.theory.documents.notation.usage import (
    COUNTERS,
    Written,
    has_list,
    looks_like_index,
    takes_arguments,
    written_as,
)
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import (
    Item,
    Row,
    Script,
    bracketed,
    everything_in,
    letters_in,
    spelling,
)
from lemmacheck.theory.language.latex.names import is_mark
from lemmacheck.theory.language.latex.operators import is_transpose
from lemmacheck.theory.language.latex.scopes import term_starts
from lemmacheck.theory.language.latex.symbols import Reader
from lemmacheck.theory.language.latex.terms import EULER, Term
from lemmacheck.theory.language.latex.vocabulary import word_set

_OFTEN_FUNCTIONS = word_set("f g h F phi varphi psi ell Phi Psi")
_FACTORS = (["1", "+"], ["1", "-"])  # how a bracket that multiplies tends to start


class Letters(Scripts):
    def is_special(self, name: str) -> bool:
        return name in self._special

    def is_variable(self, name: str) -> bool:
        """`E` and `O` are operators before a bracket, unless they mostly stand without one."""
        if name in self.bound_letters() or name in self._usage.penalties:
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
        is_two = sign.value == "E_bb" and values_of(sign.script("UP") or []) == ["2"]
        return is_two and self._usage.above_means == {"2"}

    def writes_powers_inside(self) -> bool:
        return self._usage.powers_under_means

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
        if self._is_operator(item, written) and queue and queue[0].kind in OPERANDS and not scripts:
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
        if written.stem in MEASURES:
            return True
        if above and (is_transpose(above[-1]) or (len(above) == 1 and above[0].value == "T")):
            return has_list(bracket)
        if not bracket.parts[0] or has_list(bracket):
            return True
        if takes_arguments(bracket):
            return not (values and bracket.gap)
        declared = usage.functions.get(written, ())
        is_factor = values and values_of(bracket.parts[0][:2]) in _FACTORS
        if not (calls or declared) and (
            "_bf" in written.stem or is_factor or _is_step(written, bracket)
        ):
            return False
        if (
            (self._section in declared and values < 8 * max(calls, 1))
            or not values
            or (item.kind == "WORD" and calls and values_of(bracket.parts[0][:2]) not in _FACTORS)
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


def _is_step(written: Written, bracket: Item) -> bool:
    r"""Whether a letter and its bracket are like `\beta (x_t - x_{t-1})`."""
    inside = bracket.parts[0]
    is_move = bool(term_starts(inside)) and any(item.script("DOWN") for item in inside)
    return written.stem in ("alpha", "beta", "eta") and is_move
