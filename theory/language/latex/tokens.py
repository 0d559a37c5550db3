"""LaTeX cut into tokens. Sizes, spacing, colours and other decoration end here.

Nothing is refused yet: what claims cannot hold becomes an UNKNOWN token that carries the reason,
so that it spoils one link of a chain and not the others.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lemmacheck.theory.language.building import check_length
from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.latex import relation_marks
from lemmacheck.theory.language.latex import vocabulary as words
from lemmacheck.theory.language.latex.braces import Braces
from lemmacheck.theory.language.unicode import GREEK, greek_name, tidy

MAX_TOKENS = 10_000
OPERATORS = ("SIGN", "TIMES", "SLASH", "STAR", "BINARY")
COMPARISONS = ("RELATION", "DEFINES", "VAGUE", "IN")
ENDS_OPERAND = words.word_set("DIGIT LETTER WORD INFINITY CLOSE RBRACE BANG PRIME BAR TOP SET")

_NEXT = re.compile(
    r"""(?P<nothing>\s+|%[^\n]*)
    |(?P<row_end>\\\\\*?(\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?)
    |(?P<wide>((\\[; ]|~|\\enspace)\s*){2,}|\\hspace\*?\{[^-{}][^{}]{0,40}\}|\\hfill\b)
    |(?P<scientific>(?<!frac)(?<![\^_])[0-9][0-9.]{0,30}[eE][-+]?[0-9]+)
    |(?P<environment>\\(begin|end)\s*\{(?P<name>\w+)\*?\})
    |(?P<size>\\(left|right|mleft|mright|middle|[bB]igg?[lrm]?)(?![A-Za-z])(\s*\.)?)
    |(?P<old_font>\{\s*\\rm\s+(?P<word>[A-Za-z]+)\s*\})
    |(?P<numbers>\\mathbb\s*(\{\s*[RZN]\s*\}|[RZN]))
    |(?P<digits>[1-9][0-9]{0,2}((\\,|\{,\})[0-9]{3}(?![0-9]))+|[0-9]+|\.(?=[0-9]))
    |(?P<letters>[A-Za-z]+)
    |(?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]+)
    |(?P<symbol>\\not=|\\[A-Za-z]+|\\.|[<>=:]=|=:|<<|>>|\.\.\.|.)""",
    re.VERBOSE | re.DOTALL,
)
_BARE_FUNCTION = re.compile("(.*?)(arctan|sinh|cosh|tanh|log|exp|sqrt|sin|cos|tan|min|max|erf)")
_CALLED_WORD = re.compile("[A-Za-z][aeiou][a-z]|[a-z]{4}|[aeiouAEIOU][a-z]{2}")
_CALLED_NAME = re.compile(
    r"[A-Z]{3,9}\((?:[^()+-]{1,40}\)|(?:_\{\w[+-]\w\}|[^+-]){0,60},)|[Tt]r\((?!1[+-])"
)
_WORD = re.compile("(?=.*[aeiou])[A-Za-z][a-z]{3}")
_ROMAN = re.compile("III?|IV|VII?|iii")
_HAS_RELATION = re.compile(r"[<>=≤≥]|\\([lg]eq?|[lg]eqslant|neq?)(?![a-z])")
_SAYS_DEFINED = re.compile(r"\bdef\.?\s*\}*\s*$|\\(Delta|triangle|vartriangle)\b")


class Token(NamedTuple):
    kind: str
    value: str
    start: int
    gap: bool = False  # whether the author put space before it, as with `\,`


def tokenize(text: str, variables: Collection[str] = (), *, worded: bool = False) -> list[Token]:
    """`variables` are the declared names, which may have several letters.

    With `worded`, a run of letters that looks like a word is one, and so is a reference.
    """
    check_length(text)
    scanner = _Scanner(tidy(text), variables, worded)
    scanner.scan(0, len(text))
    return _without_tight_braces(scanner.tokens)


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens that are inside no bracket or group, with their positions."""
    depth = 0
    for position, token in enumerate(tokens):
        depth = max(0, depth - (token.kind in ("CLOSE", "RBRACE")))
        if depth == 0:
            yield position, token
        depth += token.kind in ("OPEN", "LBRACE")


def split(tokens: Sequence[Token], kinds: Collection[str]) -> tuple[list[list[Token]], list[Token]]:
    """The stretches between the outermost tokens of some kinds, and those tokens."""
    cuts = [position for position, token in outermost(tokens) if token.kind in kinds]
    bounds = zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    return [list(tokens[low + 1 : high]) for low, high in bounds], [tokens[cut] for cut in cuts]


class _Scanner:
    def __init__(self, text: str, variables: Collection[str], worded: bool) -> None:
        self.worded = worded
        self.text, self.variables, self.braces = text, variables, Braces(text)
        self.tokens: list[Token] = []
        self.jumps: dict[int, int] = {}  # stretches further on that are to be passed over
        self.gap = False
        self.size = ""  # the `\left` or `\bigr` that stands before the next token
        self.in_text = False
        self.alphabet, self.alphabet_start, self.alphabet_end = "", 0, 0

    def scan(self, position: int, end: int) -> None:
        while found := _NEXT.match(self.text, position, end):
            position = self.jumps.pop(position, 0) or self._take(found)

    def _emit(self, kind: str, value: str, start: int) -> None:
        if len(self.tokens) >= MAX_TOKENS:
            raise LimitError(f"the formula has more symbols than the limit of {MAX_TOKENS:,}")
        if kind == "BAR" and self.size.endswith(("left", "l", "right", "r")):
            kind = "OPEN" if self.size.endswith(("left", "l")) else "CLOSE"
        if start < self.alphabet_end and not self._starts_script():
            kind, value = _in_alphabet(kind, value, self.alphabet)
        self.tokens.append(Token(kind, value, start, self.gap))
        self.gap, self.size = False, ""

    def _starts_script(self) -> bool:
        """Whether a script opens inside the braces of an alphabet, which then ends."""
        if (
            self.tokens
            and self.tokens[-1].kind in ("UP", "DOWN")
            and self.tokens[-1].start > self.alphabet_start
        ):
            self.alphabet_end = 0
        return not self.alphabet_end

    def _take(self, found: re.Match[str]) -> int:
        """Emit the tokens of one match, and return where to go on."""
        text, start = found[0], found.start()
        match found.lastgroup:
            case "row_end":
                self._emit("ROW", "", start)
            case "wide":
                self._emit("QUAD", "", start)
            case "scientific":
                cause = rf"{text:.40} may have e in it, or a power of ten; write \cdot e or 10^{{}}"
                self._emit("UNKNOWN", cause, start)
            case "environment":
                return self._environment(found)
            case "size":
                self.size = "" if text.endswith(".") else text
            case "old_font":
                self._word(found["word"], r"\mathrm", start)
            case "numbers":
                self._emit("SET", text.rstrip("} \n")[-1], start)
            case "digits":
                for offset, digit in enumerate(re.sub("[^0-9.]", "", text)):
                    self._emit("DIGIT", digit, start + offset)
            case "letters":
                self._letters(text, start)
            case "raised":
                self._raised(text, start)
            case "symbol":
                return self._symbol(text, start, found.end())
        return found.end()

    def _environment(self, found: re.Match[str]) -> int:
        name, begins = found["name"], found[0].startswith(r"\begin")
        if name in words.DISPLAYS or name in words.INNER_DISPLAYS:
            counted = begins and name.endswith("at")
            return self.braces.argument(found.end())[2] if counted else found.end()
        self._emit("OPEN" if begins else "CLOSE", "environment", found.start())
        if begins:
            self._emit("UNKNOWN", f"claims cannot hold the environment {name:.40}", found.start())
        return found.end()

    def _raised(self, text: str, start: int) -> None:
        self._emit("UP", "", start)
        self._emit("LBRACE", "", start)
        for character in tidy(unicodedata.normalize("NFKC", text)):
            self._emit("DIGIT" if character.isdigit() else "SIGN", character, start)
        self._emit("RBRACE", "", start)

    def _letters(self, run: str, start: int) -> None:
        """A run of letters is a product, unless it is a declared name or lacks a backslash."""
        function = _BARE_FUNCTION.fullmatch(run)
        if not run:
            return
        if self._after("UP") or self._after("DOWN"):
            self._emit("LETTER", run[0], start)
            self._letters(run[1:], start + 1)
        elif run in self.variables:
            self._emit("LETTER", run, start)
        elif self._after("DOWN", "LBRACE"):
            self._each_letter(run, start)
        elif self.worded and self._is_word(run, start, function[1] if function else None):
            self._emit("BIG" if run in ("argmin", "argmax", "lim") else "WORD", run, start)
        elif function or (run == "ln" and "l" not in self.variables):
            before, name = function.groups() if function else ("", run)
            self._each_letter(before, start)
            self._emit("FUNCTION", words.FUNCTION_WORDS.get(name, name), start + len(before))
        elif not set(run) <= set(self.variables) and (run in GREEK or _BARE_FUNCTION.match(run)):
            self._emit("UNKNOWN", f"a backslash seems to be missing from {run:.40}", start)
        else:
            self._each_letter(run, start)

    def _is_word(self, run: str, start: int, before_function: str | None) -> bool:
        if before_function is not None:
            return len(before_function) > 2
        if run in ("Var", "Cov") or _CALLED_NAME.match(self.text, start):
            return True
        called = self.text.startswith(("(", "["), start + len(run))
        return bool((_CALLED_WORD if called else _WORD).search(run) or _ROMAN.fullmatch(run))

    def _each_letter(self, run: str, start: int) -> None:
        for offset, letter in enumerate(run):
            self._emit("LETTER", letter, start + offset)

    def _after(self, *kinds: str) -> bool:
        if not self.tokens or self.tokens[-1].kind != kinds[-1]:
            return False
        return tuple(token.kind for token in self.tokens[-len(kinds) :]) == kinds

    def _symbol(self, text: str, start: int, end: int) -> int:
        if self.text.startswith(" !=", start - 1):
            self._emit("UNKNOWN", r"in LaTeX != is a factorial and then =; write \ne", start)
        elif text in words.TOKENS:
            self._emit(*words.TOKENS[text], start)
        elif text in words.GAPS:
            self.gap = True
        elif len(text) == 1 and "Α" <= text <= "ω" and greek_name(text) in GREEK:
            self._emit("LETTER", greek_name(text), start)
        elif text not in words.IGNORED:
            return self._command(text, start, end)
        return end

    def _command(self, name: str, start: int, end: int) -> int:
        """A command that takes an argument, or one that is not known."""
        low, high, after = self.braces.argument(end + self.text.startswith("*", end))
        if name in (r"\ref", r"\textcircled") and self.worded:
            word = f"{name[1:].removeprefix('text')} {self.text[low:high]}"
            self._emit("WORD", re.sub(r"\W+", "_", word), start)
        elif name in words.ALPHABETS:
            return self._alphabet(words.ALPHABETS[name], start, end)
        elif name in words.WORD_FONTS or name in words.TEXT_FONTS:
            self._font(name, start, low, high)
        elif name in (r"\intertext", r"\shortintertext"):
            self._emit("LOGIC", "prose", start)
        elif name in (r"\overset", r"\underset", r"\stackrel"):
            return self._stacked(start, self.text[low:high], after) or end
        elif name in (r"\underbrace", r"\overbrace"):
            if note := re.compile(r"\s*[_^]").match(self.text, after):
                self.jumps[after] = self._after_note(note.end())
            return end
        elif name in words.WRAPPERS:
            whole = name == r"\lefteqn" or _HAS_RELATION.search(self.text, low, high)
            return self._unwrapped(end) if whole else end
        elif name not in words.SKIPPED_WITH_ARGUMENT:
            self._emit("UNKNOWN", words.why_not_read(name), start)
            return end
        return after

    def _alphabet(self, alphabet: str, start: int, position: int) -> int:
        """Go on inside the argument. Three letters or more in one font are a word."""
        low, high, after = self.braces.argument(position)
        if re.fullmatch("[A-Za-z]{3,}|[Tt]r|Pr|KL", self.text[low:high]):
            self._word(self.text[low:high], r"\mathrm", start)
            return after
        self.alphabet, self.alphabet_start, self.alphabet_end = alphabet, start, high
        lone = re.fullmatch(r"\s*(\\[A-Za-z]+|\w)\s*", self.text[low:high])
        scripted = self._after("UP") or self._after("DOWN") or self._after("ACCENT")
        return position if scripted and not lone else self._unwrapped(position)

    def _after_note(self, position: int) -> int:
        note, after = self.braces.argument_text(position)
        takes_more = note in words.TEXT_FONTS or note in words.WORD_FONTS
        return self.braces.argument(after)[2] if takes_more else after

    def _unwrapped(self, position: int) -> int:
        """Go on inside the next argument, as if it had no braces."""
        low, high, after = self.braces.argument(position)
        if after > high:
            self.jumps[high] = after
        return low

    def _stacked(self, start: int, note: str, position: int) -> int:
        """Where to go on after a marked relation, or 0 if something else is stacked."""
        below, after = self.braces.argument_text(position)
        relation = below.strip()
        if words.TOKENS.get(relation, ("", ""))[0] not in COMPARISONS:
            self._emit("UNKNOWN", "claims cannot hold stacked symbols", start)
            return 0
        if relation == "=" and _SAYS_DEFINED.search(note):
            self._emit("DEFINES", "==", start)
        elif relation_marks.alters(relation, note):
            self._emit("UNKNOWN", relation_marks.why_skipped(note), start)
        else:
            self._emit(*words.TOKENS[relation], start)
        return after

    def _font(self, font: str, start: int, low: int, high: int) -> None:
        content = self.text[low:high]
        word = content.replace(r"\_", "_").replace(r"\,", "").strip()
        if font not in words.TEXT_FONTS and word.startswith("\\") and word in words.TOKENS:
            self._emit(*words.TOKENS[word], start)
        elif re.fullmatch(r"arg\s*m(in|ax)|lim\s*(sup|inf)", word):
            self._emit("BIG", "".join(word.split()), start)
        elif re.fullmatch(r"[A-Za-z_]\w*", word, re.ASCII):
            self._word(word, font, start)
        elif self.in_text:
            self._emit("UNKNOWN", "claims cannot hold text inside text", start)
        elif not word:
            self.gap = True
        else:
            self._prose(low, content)

    def _word(self, word: str, font: str, start: int) -> None:
        function = words.FUNCTION_WORDS.get(word) or words.UPRIGHT_FUNCTIONS.get(word)
        if self._after("DOWN") or self._after("DOWN", "LBRACE"):
            self._emit("WORD", word, start)
        elif font == r"\mathit" or (word in self.variables and len(word) > 1 and not function):
            self._emit("LETTER", word, start)
        elif function:
            self._emit("FUNCTION", function, start)
        elif word == "d":
            self._emit("DIFFERENTIAL", word, start)
        else:
            self._emit("TEXT" if font in words.TEXT_FONTS and word != "e" else "WORD", word, start)

    def _prose(self, position: int, content: str) -> None:
        r"""The words of a `\text`, and the mathematics between its dollar signs."""
        self.in_text = True
        for number, stretch in enumerate(content.split("$")):
            if number % 2:
                self.scan(position, position + len(stretch))
            elif stretch.strip() in (",", ".", ";"):
                self._emit(*words.TOKENS[stretch.strip()], position)
            elif stretch.strip():
                self._emit("TEXT", stretch.strip(), position)
            position += len(stretch) + 1
        self.in_text = False


def _in_alphabet(kind: str, value: str, alphabet: str) -> tuple[str, str]:
    if (kind, value) == ("DIGIT", "1"):
        return "LETTER", f"one_{alphabet}"
    return kind, f"{value}_{alphabet}" if kind == "LETTER" else value


def _without_tight_braces(tokens: list[Token]) -> list[Token]:
    """Drop `{}`, and the braces of `n{+}1`, which change the spacing and nothing else."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        if token.kind != "RBRACE":
            continue
        size = 2 if kept[-2:-1] and kept[-2].kind == "LBRACE" else 3
        before, group = kept[-size - 1 : -size], kept[-size:]
        if len(group) < size or group[0].kind != "LBRACE":
            continue
        argument = before and before[0].kind in ("UP", "DOWN", "PAIR", "ROOT", "ACCENT")
        if not argument and all(inner.kind in OPERATORS + COMPARISONS for inner in group[1:-1]):
            kept[-size:] = group[1:-1]
    return kept
