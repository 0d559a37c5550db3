"""Planting a wrong constant or formula in a check, to see that the check can fail."""

import __future__

import ast
import inspect
import textwrap
from dataclasses import replace

from lemmacheck.proofs_checks.audits.item import Check, Item
from lemmacheck.theory.errors import InputError


def planted(item: Item, old: str, new: str) -> Item:
    """A copy of an item with `old` replaced in its claim and assumptions, or in its function."""
    if item.function is not None:
        return replace(item, function=_rewritten(item.function, old, new, item.id))
    texts = [item.statement, *item.settings.get("assume", ())]
    if item.kind != "claim" or not any(old in text for text in texts):
        raise InputError(f"{item.id} has no claim with {old!r} in it")
    statement, *assume = (text.replace(old, new) for text in texts)
    settings = {**item.settings, "assume": assume}
    if "proof" in settings:
        settings |= {"proof": [line.replace(old, new) for line in settings["proof"]]}
    return replace(item, statement=statement, settings=settings)


def _rewritten(function: Check, old: str, new: str, id: str) -> Check:
    try:
        lines, first = inspect.getsourcelines(function)
    except (OSError, TypeError):
        raise InputError(f"the function of {id} has no source to plant a fault in") from None
    source = textwrap.dedent("".join(lines))
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    docstring_end = definition.body[0].end_lineno or 0
    head, body = source.splitlines(True)[:docstring_end], source.splitlines(True)[docstring_end:]
    if old not in "".join(body):
        raise InputError(f"the function of {id} has no {old!r} in its body")
    module = ast.parse("".join(head) + "".join(body).replace(old, new))
    changed = module.body[0]
    assert isinstance(changed, ast.FunctionDef)
    changed.decorator_list = []
    changed.args.defaults, changed.args.kw_defaults = [], [None] * len(changed.args.kwonlyargs)
    scope = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
    ast.increment_lineno(module, first - 1)
    lazily = __future__.annotations.compiler_flag
    exec(compile(module, function.__code__.co_filename, "exec", flags=lazily), scope)
    copy: Check = scope[changed.name]
    copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return copy
