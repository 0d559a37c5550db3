"""The commands that give other commands a meaning."""

from dataclasses import replace

from lemmacheck.theory.documents.tex.engine import PRIMITIVES, Engine, primitive
from lemmacheck.theory.documents.tex.macros import (
    Macro,
    Meaning,
    Parameter,
    body_of,
    parameters_of_def,
    parameters_of_signature,
)
from lemmacheck.theory.documents.tex.stream import END, Malformed
from lemmacheck.theory.documents.tex.tokens import Token, characters, doubt_of, spelling, tokenize
from lemmacheck.theory.documents.vocabulary import STANDARD


def is_defined(engine: Engine, name: str) -> bool:
    if name in engine.meanings and engine.meanings[name] is not None:
        return engine.meanings[name] not in (UNDEFINED, "\\relax")
    return name in STANDARD


UNDEFINED = "\\undefined"


def meaning_of(engine: Engine, text: str) -> Meaning:
    """A command that we only pass on, and a character, mean themselves."""
    meaning = engine.meanings.get(text)
    if text in ("\\@undefined", "\\undefined"):
        return UNDEFINED
    return text if meaning is None else meaning


def _define(
    engine: Engine,
    name: str,
    parameters: tuple[Parameter, ...],
    body: list[Token],
    token: Token,
    robust: bool = False,
) -> None:
    if name[0] != "\\" and name != "~":
        raise Malformed(f"{name} is not a command")
    typesets = engine.built_in and engine.lines.path != "latex"
    macro = Macro(parameters, body_of(body), robust or typesets, engine.built_in)
    engine.define(name, macro, token[1], doubt_of(body))


@primitive("global")
def _global(engine: Engine, token: Token) -> None:
    following = engine.take_expanded()
    engine.is_global = following[0] in engine.meanings
    engine.put_back(following)


@primitive("def gdef edef xdef protected@edef protected@xdef")
def _def(engine: Engine, token: Token) -> None:
    name = engine.take_solid()[0]
    parameters = parameters_of_def(engine.until(["{"]))
    body = engine.argument()
    is_global = engine.is_global or token[0][-4] in "gx"
    if token[0][-4] in "ex":
        body = engine.expanded(body, robust=False)
    engine.is_global = is_global
    _define(engine, name, parameters, body, token)


@primitive("let")
def _let(engine: Engine, token: Token) -> None:
    name = engine.take_solid()[0]
    engine.accept("=")
    _copy(engine, name, engine.take_solid()[0], token)


@primitive("futurelet")
def _futurelet(engine: Engine, token: Token) -> None:
    name, first, second = engine.take_solid()[0], engine.take(), engine.take()
    _copy(engine, name, second[0], token)
    engine.put_back(second)
    engine.put_back(first)


def _copy(engine: Engine, name: str, other: str, token: Token) -> None:
    if not other or (name[:1] != "\\" and name != "~"):
        raise Malformed("it needs a command and a meaning")
    engine.define(name, meaning_of(engine, other), token[1], engine.doubts.get(other, ""))


def _latex_parameters(engine: Engine) -> tuple[Parameter, ...]:
    count, default = spelling(engine.optional() or []) or "0", engine.optional()
    if count not in tuple("0123456789"):
        raise Malformed("the number of arguments is not a digit")
    parameters = [Parameter("plain")] * int(count)
    if default is not None and parameters:
        parameters[0] = Parameter("between", ("[", "]"), body_of(default))
    return tuple(parameters)


def _is_kept(engine: Engine, name: str, definer: str) -> bool:
    r"""`\providecommand` leaves a meaning alone. So does `\newcommand`, with an error message.

    Our own tables define more than any one document loads, so they never stand in its way.
    """
    meaning = engine.meanings.get(name)
    theirs = isinstance(meaning, Macro) and not meaning.built_in and name not in engine.doubts
    if definer.lower().startswith("\\provide"):
        return theirs or name in STANDARD or name in engine.provided
    return theirs and definer.lower().startswith("\\new") and not engine.doubt


@primitive(
    "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd"
    " providerobustcmd"
)
def _newcommand(engine: Engine, token: Token) -> None:
    engine.accept("*")
    name, parameters, body = engine.command(), _latex_parameters(engine), engine.argument()
    robust = "robust" in token[0].lower() or any(each.kind != "plain" for each in parameters)
    if not _is_kept(engine, name, token[0]):
        _define(engine, name, parameters, body, token, robust)


@primitive("newcommandx renewcommandx providecommandx")
def _newcommandx(engine: Engine, token: Token) -> None:
    """The package xargs: `[3][1=a, 3=b]` makes the first and the third argument optional."""
    engine.accept("*")
    name, count = engine.command(), spelling(engine.optional() or [])
    parameters = [Parameter("plain")] * (int(count) if count in tuple("123456789") else 0)
    for entry in split_list(engine.optional() or []):
        if entry and entry[0][0] in tuple("123456789")[: len(parameters)]:
            default = entry[[*(text for text, _ in entry), "="].index("=") + 1 :]
            parameters[int(entry[0][0]) - 1] = Parameter("between", ("[", "]"), body_of(default))
    body = engine.argument()
    if not _is_kept(engine, name, token[0]):
        _define(engine, name, tuple(parameters), body, token, robust=True)


def split_list(tokens: list[Token]) -> list[list[Token]]:
    """The entries of a list with commas, without blanks at their ends."""
    entries: list[list[Token]] = [[]]
    depth = 0
    for run, at in tokens:
        for text in run if run[0].isalpha() else [run]:
            depth += (text == "{") - (text == "}")
            if text == "," and not depth:
                entries.append([])
            elif entries[-1] or text != " ":
                entries[-1].append((text, at))
    return [entry[:-1] if entry and entry[-1][0] == " " else entry for entry in entries]


_VERBS = ("New", "Renew", "Provide", "Declare")


@primitive(" ".join(f"{v}{k}DocumentCommand" for v in _VERBS for k in ("", "Expandable")))
def _document_command(engine: Engine, token: Token) -> None:
    name, signature, body = engine.command(), engine.argument(), engine.argument()
    if _is_kept(engine, name, token[0]):
        return
    try:
        parameters = parameters_of_signature(signature, "")
    except Malformed as error:
        engine.define(name, name, token[1], f"the definition of {name} was not read: {error}")
    else:
        _define(engine, name, parameters, body, token, "Expandable" not in token[0])


@primitive("newenvironment renewenvironment provideenvironment")
def _newenvironment(engine: Engine, token: Token) -> None:
    engine.accept("*")
    name, parameters = engine.name(), _latex_parameters(engine)
    opening, closing = engine.argument(), engine.argument()
    if not _is_kept(engine, f"\\{name}", token[0]):
        _define(engine, f"\\{name}", parameters, opening, token)
        _define(engine, f"\\end{name}", (), closing, token)


@primitive(" ".join(f"{verb}DocumentEnvironment" for verb in _VERBS))
def _document_environment(engine: Engine, token: Token) -> None:
    """Its closing code sees the arguments too, so the opening code defines that."""
    name, signature = engine.name(), engine.argument()
    opening, closing = engine.argument(), engine.argument()
    at = token[1]
    ending = [("\\def", at), (f"\\end{name}", at), ("{", at), *closing, ("}", at)]
    parameters = parameters_of_signature(signature, name)
    _define(engine, f"\\{name}", parameters, ending + opening, token)


@primitive("NewEnviron RenewEnviron")
def _environ(engine: Engine, token: Token) -> None:
    name, parameters, code = engine.name(), _latex_parameters(engine), engine.argument()
    opening = tokenize(rf"\lc@keep\BODY{{#{len(parameters) + 1}}}", token[1])
    _define(engine, f"\\{name}", (*parameters, Parameter("body", (name,))), opening + code, token)
    _define(engine, f"\\end{name}", (), engine.optional() or [], token)


def keeping(tokens: list[Token]) -> Meaning:
    """The meaning of a command that gives these tokens back, at their own locations."""
    return replace(PRIMITIVES["\\lc@keep"], run=lambda engine, _: engine.push(tokens))


@primitive("lc@keep")
def _keep(engine: Engine, token: Token) -> None:
    engine.define(engine.command(), keeping(engine.argument()), token[1])


@primitive("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP")
def _paired_delimiter(engine: Engine, token: Token) -> None:
    name, at = engine.command(), token[1]
    general, framed = not token[0].endswith("r"), token[0].endswith("PP")
    parameters = _latex_parameters(engine) if general else (Parameter("plain"),)
    before = engine.argument() if framed else []
    left, right = engine.argument() or [(".", at)], engine.argument() or [(".", at)]
    after = engine.argument() if framed else []
    inside = engine.argument() if general else tokenize("#1", at)
    body = [*before, ("\\lc@left", at), *left, *inside, ("\\lc@right", at), *right, *after]
    shifted = tuple(part + 2 if isinstance(part, int) else part for part in body_of(body))
    options = Parameter("flag", ("*",)), Parameter("between", ("[", "]"))
    engine.define(name, Macro((*options, *parameters), shifted, robust=True), at)


@primitive("g@addto@macro appto gappto preto gpreto")
def _append(engine: Engine, token: Token) -> None:
    name, more = engine.command(), tuple(text for text, _ in engine.argument())
    macro = engine.meanings.get(name) or (None if name in STANDARD else Macro((), ()))
    if isinstance(macro, Macro):
        body = more + macro.body if "pre" in token[0] else macro.body + more
        engine.work += len(body)
        engine.is_global = token[0][1] == "g"
        engine.define(name, replace(macro, body=body), token[1], engine.doubts.get(name, ""))


@primitive("lc@patched")
def _patched(engine: Engine, token: Token) -> None:
    name = engine.command()
    if isinstance(macro := engine.meanings.get(name), Macro) and not macro.built_in:
        engine.define(name, macro, token[1])
        engine.doubts[name] = f"{name} is patched at {token[1]}, which we do not follow"


@primitive("lc@fix")
def _fix(engine: Engine, token: Token) -> None:
    engine.fixed.update(text for text, _ in engine.argument() if text != " ")


@primitive("expandafter", expands=True)
def _expandafter(engine: Engine, token: Token) -> None:
    first, second = engine.take(), engine.take()
    if not engine.expand(second):
        engine.put_back(second)
    engine.put_back(first)


def take_csname(engine: Engine) -> Token:
    tokens: list[Token] = []
    while (token := engine.take_expanded())[0] != "\\endcsname":
        if token is END or token[0] in ("\\par", "\\relax"):
            engine.push(tokens if token is END else [*tokens, token])
            raise Malformed("\\endcsname is missing")
        tokens.append(token)
    at = next((at for _, at in tokens if doubt_of([("", at)])), token[1])
    return "\\" + ("".join(text for text, _ in tokens) or "relax"), at


@primitive("csname", expands=True)
def _csname(engine: Engine, token: Token) -> None:
    engine.push([take_csname(engine)])


@primitive("string", expands=True)
def _string(engine: Engine, token: Token) -> None:
    text = engine.take()[0]
    engine.push([("\\textbackslash", token[1])] * (text[:1] == "\\") + _inert(text, token[1]))


@primitive("detokenize", expands=True)
def _detokenize(engine: Engine, token: Token) -> None:
    engine.put_back(engine.take_expanded())
    engine.push(_inert("".join(text for text, _ in engine.argument()), token[1]))


def _inert(text: str, at: str) -> list[Token]:
    return characters("".join("?" if c in "{}$#\0" else c for c in text.replace("\\", "")), at)


@primitive("uppercase lowercase")
def _change_case(engine: Engine, token: Token) -> None:
    change = str.upper if token[0] == "\\uppercase" else str.lower
    engine.put_back(engine.take_expanded())
    engine.push([(change(t) if t[0].isalpha() else t, at) for t, at in engine.argument()])


@primitive("expanded", expands=True)
def _expanded(engine: Engine, token: Token) -> None:
    engine.push(engine.expanded(engine.argument(), robust=False))


@primitive("makeatletter makeatother ExplSyntaxOn ExplSyntaxOff")
def _letters(engine: Engine, token: Token) -> None:
    letters = "@" if "makeat" in token[0] else "_:"
    engine.letters = engine.letters.replace(letters, "")
    engine.letters += letters if token[0].endswith(("letter", "On")) else ""
