"""Groups, formulas and environments: where each opens and closes."""

import re

from lemmacheck.theory.documents.tex.definitions import keeping, split_list
from lemmacheck.theory.documents.tex.engine import PRIMITIVES, Engine, Theorem, primitive
from lemmacheck.theory.documents.tex.macros import Macro, Meaning, Primitive
from lemmacheck.theory.documents.tex.numbers import take_number
from lemmacheck.theory.documents.tex.stream import END
from lemmacheck.theory.documents.tex.tokens import (
    NOTE,
    VERBATIM,
    Group,
    Token,
    doubted,
    spelling,
    tokenize,
)
from lemmacheck.theory.documents.vocabulary import DISPLAYS, LARGE, RELATIONS, SYNONYMS

_PICTURES = ("tikzpicture", "tikzcd", "picture", "pspicture", "thebibliography", "CCSXML")
_DISPLAYS = ("$$", *DISPLAYS)
_BESIDE_ROWS = re.compile(r"(left|right)=(?!\{?\\empheq\w+\}?(,|$))")
_ONLY_IN_FORMULAS = {"^", "_", "\\frac", "\\sqrt", *LARGE} | {
    name
    for name in (*RELATIONS, *SYNONYMS)
    if name[0] == "\\" and not name.startswith("\\text") and SYNONYMS.get(name, name) in RELATIONS
}
_LENGTH = re.compile(r"[-+\d., ]*(pt|em|ex|mm|cm|in|bp|mu|\\[a-z]+(skip|amount)|\\jot)")


def _open_brace(engine: Engine, token: Token) -> None:
    engine.open("{", token[1])


def _close_brace(engine: Engine, token: Token) -> None:
    if depth := engine.innermost("{", past=("$", "begingroup")):
        engine.close(depth, token[1])


def _dollar(engine: Engine, token: Token) -> None:
    at = token[1]
    depth = engine.innermost("$", "$$", *DISPLAYS) if engine.scopes[-1].math else 0
    name = engine.scopes[depth].group.name
    if name == "$":
        engine.close(depth, at)
    elif engine.peek() == "$" and name in ("", "$$", "displaymath"):
        engine.take()
        engine.close(depth, at) if depth else engine.open("$$", at, math=True)
    else:
        engine.open("$", at, math=True)


PRIMITIVES.update(
    {"{": Primitive(_open_brace), "}": Primitive(_close_brace), "$": Primitive(_dollar)}
)


@primitive("par")
def _par(engine: Engine, token: Token) -> None:
    """A formula between dollars does not go on past its paragraph."""
    if engine.scopes[-1].math and (depth := engine.innermost("$", "$$")):
        engine.close(depth)
    engine.emit("\\par", token[1])


@primitive("begingroup (")
def _open(engine: Engine, token: Token) -> None:
    inline = token[0] == "\\("
    engine.open("$" if inline else "begingroup", token[1], math=inline or None)


@primitive("endgroup )")
def _close(engine: Engine, token: Token) -> None:
    if depth := engine.innermost("$" if token[0] == "\\)" else "begingroup", past=("{",)):
        engine.close(depth, token[1])


@primitive("lc@textmode")
def _text_mode(engine: Engine, token: Token) -> None:
    engine.scopes[-1].math = False


@primitive("\\")
def _new_row(engine: Engine, token: Token) -> None:
    """Square brackets after it hold a length, or else they are the start of the next row."""
    if engine.peek() == "*":
        engine.take()
    if engine.accept("["):
        ahead = (engine.line[-24:] + engine.pending[-24:])[::-1]
        if _LENGTH.fullmatch(spelling(ahead).partition("]")[0].strip()):
            engine.until(["]"])
        else:
            engine.put_back(("[", token[1]))
    engine.emit("\\\\", token[1])


@primitive("begin")
def _begin(engine: Engine, token: Token) -> None:
    name, at = engine.name(), token[1]
    meaning = engine.meanings.get(f"\\{name}")
    if name == "document":
        _begin_document(engine, at)
    elif meaning is PRIMITIVES["\\lc@hidden"] or (meaning is None and _is_code(name)):
        _pass_over(engine, name, at)
    elif name in DISPLAYS:
        _open_display(engine, name, at)
    else:
        group = engine.open("$" if name == "math" else name, at, math=name == "math" or None)
        if name in engine.theorems:
            _name_theorem(engine, name, at)
        elif name == "proof" and "\\proofname" in engine.meanings and engine.peek() != "[":
            engine.push(tokenize(r"[{\proofname}]", at))
        elif meaning is not None and not _only_begins(meaning):
            group.defined = f"\\end{name}" in engine.meanings or not engine.scopes[-1].math
            engine.push([(f"\\{name}", at)] * group.defined)


def _only_begins(meaning: Meaning) -> bool:
    r"""In our tables, `\proof` is another way to write `\begin{proof}`."""
    return isinstance(meaning, Macro) and meaning.built_in and meaning.body[:1] == ("\\begin",)


def _name_theorem(engine: Engine, name: str, at: str) -> None:
    """Its printed word and number may refer to another statement, which it then restates."""
    number = engine.meanings.get(f"\\the{name}")
    refers = isinstance(number, Macro) and any("ref" in str(part) for part in number.body)
    texts = ["\\lc@stated", "{", *engine.theorems[name].title, *[f"\\the{name}"] * refers, "}"]
    engine.push([(text, at) for text in texts])


def _is_code(name: str) -> bool:
    return name.rstrip("*") in (*VERBATIM, *_PICTURES)


def _open_display(engine: Engine, name: str, at: str) -> None:
    """A display cannot stand in another, so that one was never closed."""
    if depth := engine.innermost(*_DISPLAYS, "$", past=("begingroup",)):
        engine.close(depth)
    if name.startswith(("alignat", "xalignat", "IEEEeqnarray")):
        engine.optional()
        engine.argument()
    options = spelling(engine.optional() or []) if name.startswith(("dmath", "empheq")) else ""
    if name == "empheq":
        engine.argument()
    engine.open(name, at, math=True)
    if name.endswith("numcases") or _BESIDE_ROWS.search(options.replace(" ", "")):
        engine.emit("\\relax", doubted(at, "what stands beside its rows was not read"))


@primitive("setbox")
def _set_box(engine: Engine, token: Token) -> None:
    """Paragraphs are mostly set in a box to hide them."""
    take_number(engine)
    engine.accept("=")
    if not (engine.accept("\\vbox") and (engine.accept("\\bgroup") or engine.accept("{"))):
        engine.emit(*token)
        return
    engine.open("{", token[1])
    engine.scopes[-2].group.items.pop()
    if engine.scopes[-1].math:
        engine.scopes[-2].group.items.append(token)
    elif engine.in_document and not engine.styles:
        engine.report(token[1], "what is set in this box may not be printed, and was not read")


def _pass_over(engine: Engine, name: str, at: str) -> None:
    engine.comments = name.rstrip("*") not in VERBATIM
    try:
        while (token := engine.take_run()) is not END:
            if token[0] == "\\end" and engine.accept("{"):
                spelt = ""
                while name.startswith(spelt) and (text := engine.take_run()[0]) not in ("}", ""):
                    spelt += text
                if spelt == name:
                    return
    finally:
        engine.comments = True
    engine.report(at, f"the environment {name} never ends, so the rest of the file was not read")


@primitive("lc@hidden")
def _hidden(engine: Engine, token: Token) -> None:
    r"""As the opening code of an environment, `\comment` hides all that is in it."""
    group = engine.scopes[-1].group
    if group.defined and not spelling(group.items):
        _pass_over(engine, group.name, token[1])
        engine.close(len(engine.scopes) - 1, token[1])


@primitive("end")
def _end(engine: Engine, token: Token) -> None:
    name, at = engine.name(), token[1]
    if name == "document":
        _end_document(engine, at)
        return
    depth = engine.innermost("$" if name == "math" else name)
    if depth and not engine.scopes[depth].math:
        _report_formulas(engine, engine.scopes[depth].group)
    if depth and engine.scopes[depth].group.defined and f"\\end{name}" in engine.meanings:
        engine.push([(f"\\end{name}", at), ("\\lc@close", at), ("{", at), (name, at), ("}", at)])
    elif depth or (name == "displaymath" and (depth := engine.innermost("$$"))):
        engine.close(depth, at)


def _report_formulas(engine: Engine, text: Group) -> None:
    """TeX takes these signs only in a formula, so something that we do not know has opened one."""
    for item in text.items:
        if not isinstance(item, Group) and item[0] in _ONLY_IN_FORMULAS:
            engine.report(item[1], f"a formula in the environment {text.name} was read as text")
            return


@primitive("lc@close")
def _close_environment(engine: Engine, token: Token) -> None:
    if depth := engine.innermost(spelling(engine.argument())):
        engine.close(depth, token[1])


def _begin_document(engine: Engine, at: str) -> None:
    """Nothing of the preamble is typeset. Its annotations wait for the first display."""
    if engine.in_document:
        return
    engine.in_document = True
    for scope in engine.scopes[1:]:  # left open by a command that we took for less than it is
        scope.saved.clear()
    engine.close(1)
    items = engine.scopes[0].group.items
    items[:] = [item for item in items if not isinstance(item, Group) and item[0][0] == NOTE]
    engine.push(tokenize(r"\lc@atbegin", at))


def _end_document(engine: Engine, at: str) -> None:
    if engine.doubt:
        engine.conditions.insert(0, next(each for each in engine.conditions if each.doubt))
    elif engine.meanings.get("\\lc@subfile") == 1:
        engine.line.clear()
        engine.lines.stop()
    else:
        engine.push(tokenize(r"\lc@atend\lc@finish", at))


@primitive("lc@finish")
def _finish(engine: Engine, token: Token) -> None:
    engine.finished = True


def _declare(engine: Engine, name: str, theorem: Theorem) -> None:
    """Its name also serves as a command, in the opening code of another environment."""
    engine.theorems[name] = theorem
    for command, edge in ((name, "\\begin"), (f"end{name}", "\\end")):
        if engine.meanings.get(f"\\{command}") is None and len(name) > 3:
            engine.meanings[f"\\{command}"] = Macro((), (edge, "{", *name, "}"), built_in=True)


def _texts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(text for text, _ in tokens)


@primitive("newtheorem spnewtheorem newmdtheoremenv newshadedtheorem")
def _newtheorem(engine: Engine, token: Token) -> None:
    starred = engine.accept("*")
    engine.optional()
    name, shared = engine.name(), spelling(engine.optional() or [])
    title, within = _texts(engine.argument()), spelling(engine.optional() or [])
    if token[0] == "\\spnewtheorem":
        engine.argument(), engine.argument()
    other = engine.theorems.get(shared, Theorem((), shared or name, within))
    _declare(engine, name, Theorem(title, "" if starred else other.counter, other.within))


@primitive("declaretheorem")
def _declaretheorem(engine: Engine, token: Token) -> None:
    before, names, after = engine.optional(), engine.name(), engine.optional()
    options = {}
    for entry in split_list([*(before or []), (",", ""), *(after or [])]):
        cut = [*(text for text, _ in entry), "="].index("=")
        options[spelling(entry[:cut])] = spelling(
            t for t in entry[cut + 1 :] if t[0][0] not in "{}\\"
        )
    for name in map(str.strip, names.split(",")):
        title = options.get("name") or options.get("title") or name.capitalize()
        shared = options.get("sibling") or options.get("numberlike") or name
        within = options.get("numberwithin") or options.get("parent") or options.get("within", "")
        other = engine.theorems.get(shared, Theorem((), shared, within))
        counter = "" if options.get("numbered") == "no" else other.counter
        _declare(engine, name, Theorem(tuple(title), counter, other.within))


@primitive("lc@restatable")
def _restatable(engine: Engine, token: Token) -> None:
    """The statement is typeset now, and again wherever its command is used."""
    title, name, command = engine.optional(), engine.name(), engine.name()
    at, body = token[1], engine.body(engine.scopes[-1].group.name)
    heading = [("[", at), ("{", at), *title, ("}", at), ("]", at)] if title else []
    braced = [("{", at), (name or "theorem", at), ("}", at)]
    identity = [("\\lc@restated", at), ("{", at), (command or "?", at), ("}", at)]
    stated = [("\\begin", at), *braced, *heading, *identity, *body, ("\\end", at), *braced]
    engine.define_globally(f"\\restated@{command}", keeping(stated), at)
    again = ("\\@ifstar", f"\\restated@{command}", f"\\restated@{command}")
    engine.define_globally(f"\\{command}", Macro((), again, robust=True), at)
    engine.push(stated)


@primitive("lc@hide")
def _hide(engine: Engine, token: Token) -> None:
    name = "\\" + engine.name()
    engine.fixed.discard(name)
    if not engine.doubt:
        engine.define_globally(name, PRIMITIVES["\\lc@hidden"], token[1])


@primitive("lc@field")
def _field(engine: Engine, token: Token) -> None:
    r"""An accent's argument, in braces. In `\hat\mathbf{x}` it is the font with its letter."""
    braced = engine.peek() == "{"
    tokens, at = engine.argument(), token[1]
    font = engine.meanings.get(tokens[0][0]) if len(tokens) == 1 and not braced else None
    if isinstance(font, Macro) and font.built_in and len(font.parameters) == 1:
        tokens += [("{", at), *engine.argument(), ("}", at)]
    engine.push([("{", at), *tokens, ("}", at)])
