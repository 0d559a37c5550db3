"""Files that a document reads, and the table of the packages that we know."""

import functools
import os
import re
from pathlib import Path

from lemmacheck.theory.documents.sources import MAX_DOCUMENT_BYTES, Files
from lemmacheck.theory.documents.tex import environments, loops  # noqa: F401  (their commands)
from lemmacheck.theory.documents.tex.conditionals import choose
from lemmacheck.theory.documents.tex.definitions import keeping
from lemmacheck.theory.documents.tex.engine import Engine, primitive
from lemmacheck.theory.documents.tex.macros import Macro
from lemmacheck.theory.documents.tex.tokens import Lines, Token, spelling, tokenize
from lemmacheck.theory.errors import InputError

MAX_INPUTS = 10_000
MAX_INPUT_DEPTH = 20

_ALWAYS = ("latex", "mathematics", "text", "algorithms")
# The authors' copies of these only set type, or build what our own tables already say.
_PASSED_OVER = re.compile(
    r"(algorithm(ic|icx|2e)?|algpseudocode|algcompatible|natbib|fancyhdr|ams(math|thm|symb|fonts)"
    r"|mathtools|hyperref|cleveref|thm-?(tools|restate)|etoolbox|xparse|ifthen|x?color|url|bm"
    r"|caption|sub(caption|fig|figure|files)|enumitem|comment|import|microtype|eso-pic|lineno)"
)
_SUBFILE = re.compile(r"^[^%\n]*?\\begin\s*\{document\}", re.MULTILINE)


def typeset(files: Files, path: str, text: str) -> Engine:
    """Read a main file to its end. The result is in the engine's outermost group."""
    engine, start = Engine(files, os.path.dirname(path)), _with_tables()
    engine.meanings, engine.fixed = dict(start.meanings), set(start.fixed)
    stem = os.path.splitext(os.path.basename(path))[0]
    engine.meanings["\\jobname"] = Macro((), tuple(stem))
    engine.size = len(text)
    engine.open_files.append(files.identity(path))
    engine.read(Lines(path, text))
    engine.close(1)
    return engine


@functools.cache
def _with_tables() -> Engine:
    engine = Engine(Files(), "")
    for name in _ALWAYS:
        _read_table(engine, name)
    return engine


@functools.cache
def _tables() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).with_name("packages").glob("*.tex")}


def _read_table(engine: Engine, name: str) -> None:
    before, engine.built_in = dict(engine.meanings), True
    _read_style(engine, Lines(name, _tables()[name].read_text(encoding="utf-8")))
    engine.built_in = False
    changed = [key for key, meaning in engine.meanings.items() if before.get(key) is not meaning]
    engine.provided.update(changed)


def _read_style(engine: Engine, lines: Lines) -> None:
    """A package leaves its definitions and nothing else: no text, no open group or conditional."""
    letters, depth, conditions = engine.letters, len(engine.scopes), len(engine.conditions)
    items = engine.scopes[-1].group.items
    length, engine.letters = len(items), "@"
    engine.styles += 1
    engine.read(lines)
    engine.styles -= 1
    for scope in engine.scopes[depth:]:
        scope.saved.clear()
    engine.close(depth)
    engine.end_conditions(conditions)
    del items[length:]
    engine.letters, engine.finished = letters, False


def _find(engine: Engine, names: list[str]) -> str | None:
    """TeX looks in the folder of compilation: the main file's, or else perhaps the one above.

    We also look beside the file that asks.
    """
    folders = [*reversed(engine.folders), os.path.dirname(engine.lines.path)]
    folders += [os.path.dirname(engine.folders[0])] if engine.folders[0] else []
    paths = (os.path.normpath(os.path.join(folder, name)) for folder in folders for name in names)
    return next(filter(engine.files.exists, paths), None)


def _read_file(engine: Engine, name: str, path: str | None, at: str, how: str = "") -> None:
    engine.inputs += 1
    if engine.inputs > MAX_INPUTS or engine.size > MAX_DOCUMENT_BYTES:
        limits = f"{MAX_INPUTS:,} inputs or {MAX_DOCUMENT_BYTES:,} bytes"
        raise InputError(f"{at}: the document is over the limit of {limits}")
    try:
        if path is None:
            raise InputError("there is no such file")
        identity = engine.files.identity(path)
        if engine.open_files.count(identity) > 1 or len(engine.open_files) > MAX_INPUT_DEPTH:
            raise InputError(f"it includes itself, or is over {MAX_INPUT_DEPTH} files deep")
        text = engine.files.read(path)
    except InputError as error:
        engine.report(at, f"{name} was not read: {error}")
        engine.incomplete = engine.incomplete or not engine.in_document
        return
    engine.size += len(text)
    engine.open_files.append(identity)
    if how == "style":
        _read_style(engine, Lines(path, text))
    elif how == "subfile" and (start := _SUBFILE.search(text)):
        depth = len(engine.scopes)
        engine.open("begingroup", at)
        engine.define("\\lc@subfile", 1, at)
        engine.read(Lines(path, text[start.end() :], 1 + text.count("\n", 0, start.end())))
        engine.close(depth, at)
    else:
        engine.read(Lines(path, text))
    engine.open_files.pop()


def _file_name(engine: Engine) -> str:
    if engine.accept("{"):
        return spelling(engine.expanded(engine.rest_of_group())).replace('"', "")
    name, token = "", engine.take_expanded()
    while len(token[0]) == 1 and token[0] not in " {}":
        name, token = name + token[0], engine.take_expanded()
    engine.put_back(token)
    return name.replace('"', "")


@primitive("input include subfile subfileinclude")
def _input(engine: Engine, token: Token) -> None:
    name, only = _file_name(engine), engine.include_only
    if token[0] == "\\include" and only is not None and name.removesuffix(".tex") not in only:
        return
    path = _find(engine, [name + ".tex", name])
    if path is None and name.removesuffix(".tex") in ("glyphtounicode", "epsf", "xy", "amssym"):
        return  # these come with TeX
    if name.endswith((".pgf", ".pdf_tex", ".eps_tex", ".pdf_t", ".pstex_t")):
        return  # a picture that a program drew
    subfile = "subfile" in token[0] or _is_standalone(engine)
    engine.folders += [os.path.dirname(path or "")] * subfile
    _read_file(engine, name, path, token[1], "subfile" * subfile)
    del engine.folders[len(engine.folders) - subfile :]


def _is_standalone(engine: Engine) -> bool:
    """With these packages, an input may be a document of its own."""
    return engine.in_document and bool({"standalone", "docmute"} & engine.packages.keys())


@primitive("includeonly")
def _includeonly(engine: Engine, token: Token) -> None:
    names = [name.strip().removesuffix(".tex") for name in engine.name().split(",")]
    if not engine.doubt:
        engine.include_only = names


@primitive("import subimport inputfrom subinputfrom includefrom subincludefrom")
def _import(engine: Engine, token: Token) -> None:
    engine.accept("*")
    folder, name = engine.name(), engine.name()
    engine.folders.append(os.path.join(engine.folders[-1 if "sub" in token[0] else 0], folder))
    _read_file(engine, os.path.join(folder, name), _find(engine, [name + ".tex", name]), token[1])
    engine.folders.pop()


@primitive("IfFileExists")
def _if_file_exists(engine: Engine, token: Token) -> None:
    """A package that is not beside the document may be installed."""
    name = engine.name()
    found = _find(engine, [name, name + ".tex"]) is not None
    choose(engine, token, found or (None if name.endswith((".sty", ".cls")) else False))


@primitive("endinput")
def _endinput(engine: Engine, token: Token) -> None:
    if engine.doubt:
        engine.lines.doubt = engine.doubt
    else:
        engine.lines.stop()


@primitive("usepackage RequirePackage RequirePackageWithOptions documentclass LoadClass")
def _usepackage(engine: Engine, token: Token) -> None:
    options = [each.strip() for each in spelling(engine.optional() or []).split(",")]
    names, is_class = engine.name(), "lass" in token[0]
    engine.optional()
    if is_class and names == "subfiles" and "subfiles" not in engine.packages:
        _read_preamble(engine, options[0], token[1])
    for name in filter(None, map(str.strip, names.split(","))):
        base = os.path.basename(name)
        if base in engine.packages:
            continue
        engine.packages[base] = options + (engine.class_options or [])
        if token[0] == "\\documentclass" and engine.class_options is None:
            engine.class_options = options
        path = _find(engine, [name + (".cls" if is_class else ".sty")])
        if base in _tables() and base not in _ALWAYS:
            _read_table(engine, base)
        elif path and not _PASSED_OVER.fullmatch(base):
            outer = engine.options
            engine.options = engine.packages[base]
            _read_file(engine, name, path, token[1], "style")
            engine.options = outer


def _read_preamble(engine: Engine, name: str, at: str) -> None:
    """A subfile that is checked alone has the preamble of its main file."""
    engine.packages["subfiles"] = []
    if (path := _find(engine, [name + ".tex", name])) is None:
        _read_file(engine, name, None, at)
    elif start := _SUBFILE.search(text := engine.files.read(path)):
        engine.folders.insert(0, os.path.dirname(path))
        engine.read(Lines(path, text[: start.start()]))


@primitive("DeclareOption")
def _declare_option(engine: Engine, token: Token) -> None:
    name = "*" if engine.accept("*") else engine.name()
    engine.define(f"\\ds@{name}", keeping(engine.argument()), token[1])
    engine.declared_options.append(name)


@primitive("ProcessOptions ExecuteOptions")
def _process_options(engine: Engine, token: Token) -> None:
    if token[0] == "\\ExecuteOptions":
        names = [name.strip() for name in engine.name().split(",")]
    else:
        engine.accept("*")
        names = [name for name in engine.declared_options if name in engine.options]
        engine.declared_options = []
    engine.push([(f"\\ds@{name}", token[1]) for name in names])


@primitive("AtBeginDocument AtEndDocument AtEndPreamble AfterEndPreamble")
def _hook(engine: Engine, token: Token) -> None:
    """What a package adds is read as the package was: for its definitions."""
    hook = "\\lc@atend" if token[0] == "\\AtEndDocument" else "\\lc@atbegin"
    code, at = engine.argument(), token[1]
    if engine.styles and hook == "\\lc@atend":
        return
    if engine.doubt:
        code = [("\\lc@ifunknown", at), *code, ("\\fi", at)]
    name = f"\\lc@hook{engine.work}"
    engine.define_globally(name, keeping(code), at)
    engine.push([*tokenize(rf"\gappto{hook}", at), (name, at)])
