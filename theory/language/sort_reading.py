"""The reader of sorts: `vector d`, `function convex smooth L`, `sequence of random real`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.building import check_size
from lemmacheck.theory.language.domains import rational_value, read_domain
from lemmacheck.theory.language.errors import LimitError, printable
from lemmacheck.theory.language.plain import parse_expression, parse_name, parse_term
from lemmacheck.theory.language.sorts import (
    UNNAMED,
    Dimension,
    Fixed,
    Function,
    Matrix,
    Norm,
    Opaque,
    Random,
    Sort,
    Tending,
    Vector,
)
from lemmacheck.theory.language.spelling import CLASS_WORDS, SORT_PREFIXES
from lemmacheck.theory.language.tree import Constant, Domain, Expr, Relation
from lemmacheck.theory.language.unicode import tidy
from lemmacheck.theory.spelling import suggestion

MAX_DIMENSION = 1_000_000  # a dimension that is given as a number
MAX_NESTING = 8  # words such as `sequence of` and `random` in one sort

_PREFIXES = {
    wrapper: re.compile(r"\s*" + words.replace(" ", r"s?\s+") + r"\s+", re.IGNORECASE)
    for wrapper, words in SORT_PREFIXES.items()
}
_SCALAR = re.compile(r"\s*(constant\s+)?(real|integer|int)s?(?![a-z])", re.IGNORECASE)
_ARROW = re.compile("->|→")
_MATRIX_KINDS = ("symmetric", "psd", "pd")
_NOUNS = {"vectors": "vector", "matrices": "matrix", "functions": "function", "norms": "norm"}
_FORMS = {
    "vector": "vector or vector d",
    "matrix": "matrix m n, or matrix d d and then symmetric, psd or pd",
    "function": "function [d | real] [convex | strongly-convex mu] [smooth L] [differentiable]",
    "norm": "norm",
    "opaque": "opaque",
    **{words.split()[0]: f"{words} and then a domain" for words in SORT_PREFIXES.values()},
}


def rough_sort(text: str) -> Sort:
    """Whether a declaration is of a scalar, which is all that a formula's reader asks."""
    return Domain() if _SCALAR.match(text) else Opaque()


def read_sort(name: str, text: str, sorts: Mapping[str, Sort]) -> tuple[Sort, list[Relation]]:
    """A variable's sort, with an assumption for each end of its interval that is not rational.

    >>> read_sort("x", "sequence of vector d", {})[0]
    Sequence(of=Vector(dimension='d'))
    """
    wrappers: list[Any] = []
    rest = text
    while found := next(((w, m) for w, p in _PREFIXES.items() if (m := p.match(rest))), None):
        wrappers.append(found[0])
        rest = rest[found[1].end() :]
        if len(wrappers) > MAX_NESTING:
            raise LimitError(f"a domain is nested deeper than the limit of {MAX_NESTING} levels")
    rest, *limit = _ARROW.split(rest, maxsplit=1)
    sort, ends = _base(name, rest, sorts)
    if ends and wrappers not in ([], [Random], [Fixed]):
        raise InputError("this interval needs rational or infinite ends; write an assumption")
    if limit:
        if wrappers or not isinstance(sort, Domain):
            raise InputError("only a real or an int that is not `constant` can tend to a limit")
        return Tending(sort, _limit(limit[0])), ends
    if Fixed in wrappers and not (wrappers == [Fixed] and isinstance(sort, Domain)):
        raise InputError("only a real or an int can be `constant`")
    for wrapper in reversed(wrappers):
        sort = wrapper(sort)
    return sort, ends


def _limit(text: str) -> Fraction | None:
    term = parse_expression(text.strip())
    value = rational_value(term)
    if value is None and term != Constant("oo"):
        raise InputError(f'a limit is oo or a rational number, not "{printable(text.strip())}"')
    return value


def _base(name: str, text: str, sorts: Mapping[str, Sort]) -> tuple[Sort, list[Relation]]:
    noun, *words = tidy(text).split() or [""]
    noun = _NOUNS.get(noun.lower(), noun.lower())
    if noun == "function":
        return _function(words, sorts), []
    if noun == "vector" and len(words) <= 1:
        return Vector(*map(_dimension, words)), []
    if noun == "matrix":
        kind: Any = words.pop().lower() if words and words[-1].lower() in _MATRIX_KINDS else ""
        if len(words) in (0, 2):
            rows, columns = map(_dimension, words or ["*", "*"])
            return Matrix(rows, columns, kind), []
    if noun in ("norm", "opaque") and not words:
        return Norm() if noun == "norm" else Opaque(), []
    if noun in _FORMS:
        raise InputError(f'"{printable(text)}" is not a domain; write {_FORMS[noun]}')
    if not _SCALAR.match(text) and (nearest := suggestion(noun, _FORMS)):
        raise InputError(f'"{printable(text)}" is not a domain{nearest}')
    return read_domain(name, text, sorts)


def _dimension(word: str) -> Dimension:
    if word == "*":
        return UNNAMED
    if word.isascii() and word.isdigit():
        if len(word) > 20 or int(word) > MAX_DIMENSION:
            raise LimitError(f"a dimension is larger than the limit of {MAX_DIMENSION:,}")
        if int(word) > 0:
            return int(word)
    elif word.lower() not in (*CLASS_WORDS, *_MATRIX_KINDS, "real"):
        try:
            return parse_name(word)
        except InputError:
            pass
    raise InputError(f'a dimension is a positive integer or a name, not "{printable(word)}"')


def _function(words: list[str], sorts: Mapping[str, Sort]) -> Function:
    text = re.sub(r"(?i)\bstrongly convex\b", "strongly-convex", " ".join(words))
    clauses: dict[str, list[str]] = {"": []}
    current, depth = "", 0
    for word in text.split():
        if depth == 0 and word.lower() in CLASS_WORDS and word.lower() not in clauses:
            current = word.lower()
            clauses[current] = []
        else:
            clauses[current].append(word)
            depth += word.count("(") - word.count(")")
    size = clauses[""]
    constants = [clauses.get(word) for word in ("strongly-convex", "smooth")]
    if len(size) > 1 or clauses.get("convex") or clauses.get("differentiable") or [] in constants:
        raise InputError(
            f'"function {printable(text)}" is not a domain; write {_FORMS["function"]}'
        )
    strong, smooth = (_constant(constant, sorts) for constant in constants)
    dimension = None if size == ["real"] else _dimension(size[0] if size else "*")
    convex = "convex" in clauses or strong is not None
    return Function(dimension, convex, strong, smooth, "differentiable" in clauses)


def _constant(words: list[str] | None, sorts: Mapping[str, Sort]) -> Expr | None:
    if words is None:
        return None
    term = parse_term(" ".join(words), sorts)
    check_size([term])
    return term
