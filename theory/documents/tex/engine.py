"""The state of one pass over a document: meanings, groups, and what has been typeset."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmacheck.theory.documents.sources import Files
from lemmacheck.theory.documents.tex.macros import Macro, Meaning, Primitive, Register
from lemmacheck.theory.documents.tex.stream import END, Malformed, Stream
from lemmacheck.theory.documents.tex.tokens import Doubted, Group, Lines, Token, doubted, spelling
from lemmacheck.theory.documents.tree import Unread
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable

MAX_USE = 200_000  # tokens made by one use of a macro, beyond a multiple of its arguments
MAX_WORK = 3_000_000  # tokens made by all uses, beyond a multiple of the document
MULTIPLE = 40
MAX_GROUPS = 120
MAX_EXPANSIONS_OPEN = 60
OWN = "\\lc@"  # our packages write `\lc@frac` for the `\frac` that is left in the output

Command = Callable[["Engine", Token], None]
PRIMITIVES: dict[str, Primitive] = {}


def primitive(
    names: str, expands: bool = False, conditional: bool = False
) -> Callable[[Command], Command]:
    def register(run: Command) -> Command:
        for name in names.split():
            PRIMITIVES["\\" + name] = Primitive(_named(run, name), expands, conditional)
        return run

    return register


def _named(run: Command, name: str) -> Command:
    r"""A command sees its own name, whatever it was `\let` to."""
    return lambda engine, token: run(engine, ("\\" + name, token[1]))


class Overrun(Exception):
    """A macro is past a limit. What it has made is dropped."""


class Theorem(NamedTuple):
    title: tuple[str, ...]  # the texts of its tokens
    counter: str  # empty if it has no number
    within: str = ""


@dataclass
class Scope:
    group: Group
    math: bool
    saved: dict[str, tuple[Meaning, str]] = field(default_factory=dict)


@dataclass
class Condition:
    """A conditional that is open. With a `doubt`, all its branches are read."""

    doubt: str = ""
    testing: bool = False


class Engine(Stream):
    def __init__(self, files: Files, folder: str) -> None:
        super().__init__()
        self.files, self.folders = files, [folder]
        self.meanings: dict[str, Meaning] = dict(PRIMITIVES)
        self.doubts: dict[str, str] = {}  # why a command may have another meaning
        self.fixed: set[str] = set()  # structure that keeps our meaning, however it is restyled
        self.scopes = [Scope(Group("", ""), math=False)]
        self.conditions: list[Condition] = []
        self.doubt = ""  # why what is being read may not be typeset
        self.is_global = False
        self.built_in = False  # one of our own packages is being read
        self.styles = 0  # how many packages and classes are open
        self.open_files: list[str] = []
        self.packages: dict[str, list[str]] = {}  # with their options
        self.provided: set[str] = set()  # what our tables define for the packages that are loaded
        self.class_options: list[str] | None = None
        self.options: list[str] = []  # of the package that is being read
        self.declared_options: list[str] = []
        self.include_only: list[str] | None = None
        self.in_document = False
        self.theorems: dict[str, Theorem] = {}
        self.unread: dict[Unread, None] = {}
        self.incomplete = False  # a file is missing, which may have defined anything
        self.inputs = self.size = 0
        self.finished = False
        self._allowed, self._depth, self._last = MAX_USE, 0, ""

    def define(self, name: str, meaning: Meaning, at: str, doubt: str = "") -> None:
        is_global, self.is_global = self.is_global, False
        hidden = isinstance(meaning, Macro) and not meaning.body and not self.styles
        if name in self.fixed and not self.built_in and not hidden:
            return
        doubt = doubt or self.doubt or (at.reason if isinstance(at, Doubted) else "")
        if doubt and meaning == self.meanings.get(name) and name not in self.doubts:
            doubt = ""
        if is_global:
            for scope in self.scopes:
                scope.saved.pop(name, None)
        else:
            before = self.meanings.get(name), self.doubts.get(name, "")
            self.scopes[-1].saved.setdefault(name, before)
        self._set(name, meaning, doubt)

    def define_globally(self, name: str, meaning: Meaning, at: str, doubt: str = "") -> None:
        self.is_global = True
        self.define(name, meaning, at, doubt)

    def _set(self, name: str, meaning: Meaning, doubt: str) -> None:
        self.meanings[name] = meaning
        if doubt:
            self.doubts[name] = doubt
        else:
            self.doubts.pop(name, None)

    def report(self, at: str, reason: str) -> None:
        self.unread[Unread(str(at), printable(reason, 400))] = None

    def emit(self, text: str, at: str) -> None:
        self.scopes[-1].group.items.append((text, doubted(at, self.doubt) if self.doubt else at))

    def open(self, name: str, at: str, math: bool | None = None) -> Group:
        if len(self.scopes) > MAX_GROUPS:
            raise Overrun(f"groups are nested deeper than the limit of {MAX_GROUPS}")
        group, outer = Group(name, doubted(at, self.doubt) if self.doubt else at), self.scopes[-1]
        if name == "begingroup":
            group.items = outer.group.items
        else:
            outer.group.items.append(group)
        self.scopes.append(Scope(group, outer.math if math is None else math))
        return group

    def close(self, depth: int, at: str = "") -> None:
        """End the scope at this depth, and any inside it, which were then never closed."""
        while len(self.scopes) > depth:
            scope = self.scopes.pop()
            scope.group.end = at if len(self.scopes) == depth else ""
            for name, (meaning, doubt) in scope.saved.items():
                self._set(name, meaning, doubt)

    def innermost(self, *names: str, past: Sequence[str] | None = None) -> int:
        """The depth of the nearest open group of such a name, looking only `past` some. Or 0."""
        for depth in range(len(self.scopes) - 1, 0, -1):
            name = self.scopes[depth].group.name
            if name in names:
                return depth
            if past is not None and name not in past:
                break
        return 0

    def read(self, lines: Lines) -> None:
        """Typeset a whole file, and then go back to what was being read."""
        outer = self.lines, self.line, self.pending, self._allowed
        self.lines, self.line, self.pending = lines, [], []
        depth, conditions, at = len(self.scopes), len(self.conditions), ""
        while not self.finished:
            if not self.pending:
                self._allowed = self.work + MAX_USE - MULTIPLE * (self.lexed - len(self.line))
                depth, conditions = len(self.scopes), len(self.conditions)
            if (token := self.take_run()) is END:
                break
            at = token[1]
            try:
                self._obey(token)
            except Malformed as error:
                lost = not self.styles and self.in_document
                self._spoil(at, f"{token[0]} was not read: {error}", report=lost)
            except Overrun as error:
                self.pending.clear()
                self.close(depth)
                self.end_conditions(conditions)
                self._spoil(at, f"a part was not read: {error}", report=not self.scopes[-1].math)
                self.work += MAX_USE
            if self.work > MAX_WORK + MULTIPLE * self.lexed:
                cause = "; ".join(f"{u.location}: {u.reason}" for u in list(self.unread)[-1:])
                limit = "expanding the document takes more than the limit allows"
                raise InputError(f"{at}: {limit}" + f". The last fault was {cause}" * bool(cause))
        self.lines, self.line, self.pending, self._allowed = outer

    def _spoil(self, at: str, reason: str, report: bool) -> None:
        self.emit("\\relax", doubted(at, printable(reason, 400)))
        if report:
            self.report(at, reason)

    def _obey(self, token: Token) -> None:
        text, at = token
        meaning = self.meanings.get(text)
        if meaning is None:
            if self.is_foreign_conditional(text):
                PRIMITIVES["\\lc@ifunknown"].run(self, token)
            else:
                self.emit("\\" + text[len(OWN) :] if text.startswith(OWN) else text, at)
            return
        if text in self.doubts:
            token = text, at = text, doubted(at, self.doubts[text])
        if isinstance(meaning, Macro):
            self._expand_macro(meaning, token)
        elif isinstance(meaning, Primitive):
            meaning.run(self, token)
        elif isinstance(meaning, Register):
            self.push([("\\lc@assign", at), (text, at)])
        elif isinstance(meaning, str) and meaning in PRIMITIVES:
            PRIMITIVES[meaning].run(self, token)
        else:
            self.emit(str(meaning), at)

    def is_foreign_conditional(self, text: str) -> bool:
        """A flag of a package that we have not read. A test that takes arguments is not one."""
        unknown = text.startswith("\\if") and self.meanings.get(text) is None
        return unknown and text != "\\iff" and self.peek() != "{"

    def _expand_macro(self, macro: Macro, token: Token) -> None:
        text, at = token
        if isinstance(at, Doubted):
            self.emit("\\relax", at)  # its expansion may hold no token that could carry the doubt
        self.push(macro.expansion(self, at))
        if not macro.built_in:
            self._last = text
        if self.work > self._allowed + MULTIPLE * self.lexed:
            reason = f"{self._last or text} makes more text than the limit, or never ends"
            if self._last:
                self._set(self._last, Macro((), ()), printable(reason, 400))
            raise Overrun(reason)

    def expand(self, token: Token, robust: bool = True) -> bool:
        """Replace a token by its expansion, if it has one. `robust` macros too, unless told."""
        text, at = token
        meaning = self.meanings.get(text)
        if text in self.doubts:
            token = text, doubted(at, self.doubts[text])
        if isinstance(meaning, Macro) and (robust or not meaning.robust):
            self._expand_macro(meaning, token)
            return True
        if not (isinstance(meaning, Primitive) and meaning.expands):
            return False
        self._depth += 1
        try:
            if self._depth > MAX_EXPANSIONS_OPEN:
                raise Overrun(f"expansions are nested deeper than {MAX_EXPANSIONS_OPEN}")
            meaning.run(self, token)
        finally:
            self._depth -= 1
        return True

    def take_expanded(self) -> Token:
        while self.expand(token := self.take()):
            pass
        return token

    def expanded(self, tokens: Sequence[Token], robust: bool = True) -> list[Token]:
        r"""Tokens as `\edef` leaves them, with nothing that follows them in reach."""
        outer = self.lines, self.line, self.pending
        self.lines, self.line, self.pending = Lines("", ""), [], []
        self.push(tokens)
        found: list[Token] = []
        try:
            while (token := self.take_run()) is not END:
                if token[0] in ("\\noexpand", "\\protect"):
                    found += [following] if (following := self.take()) is not END else []
                elif token[0] == "\\unexpanded":
                    self.put_back(self.take_expanded())
                    found += self.argument()
                elif not self.expand(token, robust):
                    found.append((token[0], doubted(token[1], self.doubt)) if self.doubt else token)
        finally:
            self.lines, self.line, self.pending = outer
        return found

    def name(self) -> str:
        """An argument, expanded and spelt out."""
        return spelling(self.expanded(self.argument()))

    def command(self) -> str:
        """The command that is about to be defined, in braces or not."""
        tokens = [token for token in self.argument() if token[0] != " "]
        if not tokens:
            raise Malformed("the name to define is missing")
        return tokens[0][0]

    def end_conditions(self, depth: int) -> None:
        del self.conditions[depth:]
        self.doubt = next((each.doubt for each in self.conditions if each.doubt), "")
