"""The displays of a document, each with its annotations or the prose that leads up to it."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.latex.macros import Expansion
from lemmacheck.theory.language.latex.outline import INLINE, Part, outline
from lemmacheck.theory.language.latex.prose import Scope
from lemmacheck.theory.language.latex.source import MARK, Annotation, Source
from lemmacheck.theory.language.latex.wording import SENTENCE_END, Sentence

MAX_DISPLAYS = 100_000

_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_REFERENCE = re.compile(r"ref\*?\s*\{([^{}]*)\}")
_FULL_STOP = re.compile(
    r"(?<!\\right)\.(\s|\\[,;!\\]|\\(qedhere|nonumber|notag)|\\(label|end)\{[^{}]*\})*$"
)
_ASSUMED = ("defin", "assum", "condition")  # environments whose displays are not claims


@dataclass(frozen=True)
class Display:
    text: str
    start: int
    annotations: list[Annotation]
    scope: Scope
    sentence: Sentence
    closed: bool = True
    assumed: bool = False  # it stands in a definition or an assumption

    @property
    def label(self) -> str | None:
        found = _LABEL.search(self.text)
        return found[1].strip() if found else None


class Document:
    """A `.tex` file with all that it includes."""

    def __init__(self, path: str) -> None:
        self.source = Source(path)
        _refuse_too_many(path, self.source.text)
        self._expansion = Expansion(self.source.text)
        _refuse_too_many(path, self._expansion.text)  # macros can make more
        self.unused: list[Annotation] = []  # those that no display has followed yet
        self._scopes = [Scope()]
        self._environments = [""]
        self._statements: dict[str, Scope] = {}  # by label; the latest is also under ""

    def location(self, offset: int) -> str:
        return self.source.location(self._expansion.source_offset(offset))

    def displays(self) -> Iterator[Display]:
        """A display's scope moves on with the text, so use each before taking the next."""
        waiting = None
        for part in outline(self._expansion.text):
            if part.kind == "prose":
                yield from self._prose(part.text, waiting)
            waiting = part if part.kind in ("display", "unclosed") else None
            self._follow_structure(part)

    def _prose(self, text: str, display: Part | None) -> Iterator[Display]:
        """A sentence may go on after its display, with `for all x > 0`."""
        scope, end = self._scopes[-1], 0
        if display:
            formula = self._without_marks(display.text)
            end = 0 if _FULL_STOP.search(formula[-200:]) else _end_of_sentence(text)
            sentence = scope.add_display(MARK.sub(" ", text[:end]))
            annotations, self.unused = self.unused, []
            assumed = self._environments[-1].lower().startswith(_ASSUMED)
            closed = display.kind == "display"
            yield Display(formula, display.start, annotations, scope, sentence, closed, assumed)
        scope.add(self._without_marks(text)[end:])
        if self._environments[-1] not in ("", "proof"):
            self._statements.update(dict.fromkeys(_LABEL.findall(text), scope))

    def _without_marks(self, text: str) -> str:
        self.unused += [self.source.annotations[int(number)] for number in MARK.findall(text)]
        return MARK.sub(lambda found: " " * len(found[0]), text)

    def _follow_structure(self, part: Part) -> None:
        if part.kind == "paragraph" and len(self._scopes) == 1:
            self._scopes = [Scope()]
        elif part.kind == "end" and len(self._scopes) > 1:
            self._scopes.pop()
            self._environments.pop()
        elif part.kind == "statement":
            nested = len(self._scopes) > 1
            self._statements[""] = self._scopes[-1].inner() if nested else Scope()
            self._scopes.append(self._statements[""])
            self._environments.append(part.text)
        elif part.kind == "proof":
            named = _REFERENCE.search(part.text)
            label = named[1] if named else part.text if re.search(r"\d", part.text) else ""
            self._scopes.append(self._statements.get(label, Scope()).inner())
            self._environments.append("proof")


def _refuse_too_many(path: str, text: str) -> None:
    displays = (part for part in outline(text) if part.kind in ("display", "unclosed"))
    if any(itertools.islice(displays, MAX_DISPLAYS, None)):
        raise InputError(f"{path}: there are more displays than the limit of {MAX_DISPLAYS:,}")


def _end_of_sentence(text: str) -> int:
    if re.match(r"\s*[A-Z]", MARK.sub(" ", text[:200])):
        return 0
    words = re.sub(INLINE, lambda found: "x" * len(found[0]), text, flags=re.DOTALL)
    found = SENTENCE_END.search(words)
    return found.end() if found else len(text)
