"""Tables from TOML or JSON, checked against the dataclass that they should fill.

A field's annotation says what it takes: text, numbers, truth values, a `Literal`, a list, a dict,
another dataclass, or a union of these. `Annotated[hint, "a formula in quotes"]` words the refusal,
and a field with `metadata={"read": function}` is read by `function(value, place)`.

What people type is read leniently (keys and words in any letter case, a null for a missing key),
and an unknown key is refused, as ignoring it could change the answer. What a program `stored` is
read to the letter, and an unknown key is passed over, as a later release may have added it.
"""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.spelling import suggestion

MAX_FAULTS = 100

Record = TypeVar("Record")
Reader = Callable[[Any, str], Any]  # takes a value and its place, and returns it checked
Fault = tuple[str, str]  # a key as it was written, and what is wrong with it

_KINDS = {str: "text", float: "a number", int: "a whole number", bool: "true or false"}
_KINDS |= {list: "a list", dict: "a table of keys"}


class _Field(NamedTuple):
    read: Reader
    required: bool


def read_record(kind: type[Record], table: Any, place: str = "", *, stored: bool = False) -> Record:
    """The dataclass `kind`, filled from a table. The first fault is an `InputError`.

    >>> @dataclasses.dataclass
    ... class Run:
    ...     steps: int
    ...     device: Literal["cpu", "cuda"] = "cpu"
    >>> read_record(Run, {"Steps": 3, "device": "CUDA"})
    Run(steps=3, device='cuda')
    """
    if stored:
        schema = _schema(typing.cast(type, kind), stored=True)
        _require(isinstance(table, Mapping), place or "the file", _KINDS[dict])
        given = {k: schema[k].read(v, _at(place, k)) for k, v in table.items() if k in schema}
        faults = _missing(schema, given, place)
    else:
        given, faults = read_fields(kind, table, place)
    if faults:
        raise InputError(faults[0][1])
    return kind(**given)


def read_fields(kind: type, table: Any, place: str = "") -> tuple[dict[str, Any], list[Fault]]:
    """A typed table's values under the names of `kind`'s fields, and all of its faults.

    A value of the wrong kind is left as None. The class may map other words for its keys to them,
    in a class variable `synonyms`, for the advice on an unknown key.
    """
    schema = _schema(kind, stored=False)
    given: dict[str, Any] = {}
    faults: list[Fault] = []
    for written, key, cause in _keys(table, schema, place, getattr(kind, "synonyms", None)):
        if cause:
            faults.append((str(written), cause))
        elif table[written] is not None:
            try:
                given[key] = schema[key].read(table[written], _at(place, key))
            except InputError as error:
                given[key] = None
                faults.append((str(written), str(error)))
    return given, faults + _missing(schema, given, place)


def read_keys(
    table: Any, known: Collection[str], place: str = "", homes: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """A typed table's entries under their standard spelling, with the values unchecked.

    `homes` names the table in which a key belongs, for one that has strayed here.
    """
    entries = {}
    for written, key, cause in _keys(table, known, place, None):
        if homes and key in homes and key not in known:
            cause = f"the key {_at(place, written)!r:.60} belongs under [{homes[key]}]"
        if cause:
            raise InputError(cause)
        entries[key] = table[written]
    return entries


def read_word(value: object, place: str, words: Collection[str]) -> str:
    """One of some words, in any letter case."""
    word = value.strip().lower() if isinstance(value, str) else None
    for known in words:
        if known.lower() == word:
            return known
    raise InputError(f"{place} must be one of {', '.join(words)}, not {value!r:.40}")


def check_format(table: Any, newest: int) -> None:
    """Refuse a file of a later release before its keys are judged. No `format` means 1."""
    for key, value in table.items() if isinstance(table, Mapping) else ():
        if _spelling(key) != "format" or value is None:
            continue
        version = f"{value!s:.20}".strip().removesuffix(".0")
        if not (version.isdecimal() and int(version) >= 1):
            raise InputError(f"format must be the number {newest}, not {value!r:.20}")
        if int(version) > newest:
            raise InputError(
                f"format {version} is newer than this lemmacheck, which reads format {newest}; "
                "upgrade lemmacheck"
            )


def _keys(
    table: Any, known: Collection[str], place: str, synonyms: Mapping[str, str] | None
) -> Iterator[tuple[Any, str, str | None]]:
    """Each key as it was written, its standard spelling, and what is wrong with it."""
    _require(isinstance(table, Mapping), place or "the file", _KINDS[dict])
    seen = set()
    for written in islice(table, len(known) + MAX_FAULTS):
        key, cause = _spelling(written), None
        if key not in known:
            advice = suggestion(key, known, synonyms) or f"; the keys are {', '.join(known)}"
            cause = f"unknown key {_at(place, written)!r:.60}{advice}"
        elif key in seen:
            cause = f"the key {_at(place, written)!r:.60} appears twice"
        seen.add(key)
        yield written, key, cause


def _spelling(written: object) -> str:
    return str(written).strip().lower().replace("-", "_")


def _at(place: str, key: object) -> str:
    return f"{place}.{key}" if place else str(key)


def _missing(schema: dict[str, _Field], given: dict[str, Any], place: str) -> list[Fault]:
    return [
        (key, f"the key {_at(place, key)!r} is missing")
        for key, field in schema.items()
        if field.required and key not in given
    ]


@functools.cache
def _schema(kind: Any, *, stored: bool) -> dict[str, _Field]:
    hints = typing.get_type_hints(kind, include_extras=True)
    return {
        field.name: _Field(
            field.metadata.get("read") or _reader(hints[field.name], stored),
            field.default is field.default_factory is dataclasses.MISSING,
        )
        for field in dataclasses.fields(kind)
    }


def _reader(hint: Any, stored: bool) -> Reader:
    origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
    if hint is Any:
        return lambda value, place: value
    if dataclasses.is_dataclass(origin):
        return lambda value, place: read_record(hint, value, place, stored=stored)
    if origin is Annotated:
        return _first_of([_reader(args[0], stored)], args[1])
    if origin in (types.UnionType, typing.Union):
        options = [_reader(arg, stored) for arg in args if arg is not types.NoneType]
        read = options[0] if len(options) == 1 else _first_of(options, None)
        if types.NoneType not in args:
            return read
        return lambda value, place: None if value is None else read(value, place)
    if origin is Literal:
        if not stored and all(isinstance(arg, str) for arg in args):
            return lambda value, place: read_word(value, place, args)
        return _testing(lambda value: value in args, "one of " + ", ".join(map(str, args)))
    if origin in (list, dict):
        return _container(origin, _reader(args[-1] if args else Any, stored))
    if hint is float:
        return _testing(
            lambda value: type(value) is float or (type(value) is int and abs(value) < 1e300),
            _KINDS[float],
        )
    return _testing(lambda value: type(value) is hint, _KINDS[hint])


def _testing(test: Callable[[Any], bool], expected: str) -> Reader:
    def read(value: Any, place: str) -> Any:
        _require(test(value), place, expected)
        return value

    return read


def _container(kind: type, item: Reader) -> Reader:
    def read(value: Any, place: str) -> Any:
        _require(isinstance(value, kind), place, _KINDS[kind])
        if kind is list:
            return [item(entry, f"{place}[{i}]") for i, entry in enumerate(value)]
        return {key: item(entry, f"{place}[{key!r:.40}]") for key, entry in value.items()}

    return read


def _first_of(options: list[Reader], expected: str | None) -> Reader:
    def read(value: Any, place: str) -> Any:
        causes = []
        for option in options:
            try:
                return option(value, place)
            except InputError as error:
                causes.append(str(error))
        raise InputError(f"{place} must be {expected}" if expected else ", or ".join(causes))

    return read


def _require(condition: bool, place: str, expected: str) -> None:
    if not condition:
        raise InputError(f"{place} must be {expected}")
