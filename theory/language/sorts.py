"""The sorts of value that a variable may range over. A scalar's is a `Domain`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from lemmacheck.theory.language.tree import Domain, Expr, free_variables, substitute

# A positive integer, or the name of an integer variable.
Dimension = int | str
UNNAMED = ""  # the dimension that every bare `vector`, `matrix` and `function` of a claim shares


@dataclass(frozen=True, slots=True)
class Vector:
    dimension: Dimension = UNNAMED


@dataclass(frozen=True, slots=True)
class Matrix:
    """`psd` and `pd` matrices are symmetric."""

    rows: Dimension = UNNAMED
    columns: Dimension = UNNAMED
    kind: Literal["", "symmetric", "psd", "pd"] = ""


@dataclass(frozen=True, slots=True)
class Function:
    """Real functions on all of R^dimension, or of R where the dimension is None.

    `strong` and `smooth` are the constants mu and L. A strongly convex function is `convex`. One
    that is only `differentiable` has a gradient of which nothing is known.
    """

    dimension: Dimension | None = UNNAMED
    convex: bool = False
    strong: Expr | None = None
    smooth: Expr | None = None
    differentiable: bool = False


@dataclass(frozen=True, slots=True)
class Random:
    """Random variables, all on one probability space."""

    of: Sort


@dataclass(frozen=True, slots=True)
class Sequence:
    """Maps from all the integers, read as `a[t]`."""

    of: Sort


@dataclass(frozen=True, slots=True)
class Map:
    """Opaque functions of any arguments, read as `g(a, b)`. Equal arguments give equal values."""

    to: Sort


@dataclass(frozen=True, slots=True)
class Set:
    """Sets, for an index to run over. One that is summed or integrated over is taken to be such
    that every sum and integral converges absolutely, as over a finite set."""

    of: Sort


@dataclass(frozen=True, slots=True)
class Law:
    """Probability laws, for `mean(body, x in P)`. Every mean under one is taken to be finite."""

    of: Sort


@dataclass(frozen=True, slots=True)
class Norm:
    """Any norm on vectors, for `norm(x, N)` and `norm(x, dual(N))`."""


@dataclass(frozen=True, slots=True)
class Opaque:
    """Values with no arithmetic, such as a state or a hypothesis. They stand only as arguments."""


@dataclass(frozen=True, slots=True)
class Fixed:
    """`constant D`: the constant that `<~` hides may depend on such a variable."""

    of: Domain


@dataclass(frozen=True, slots=True)
class Tending:
    """`D -> limit`, where None is infinity."""

    of: Domain
    limit: Fraction | None = None


Sort = (
    Domain | Vector | Matrix | Function | Random | Sequence | Map | Set | Law | Norm | Opaque
) | (Fixed | Tending)


def innermost(sort: Sort) -> Sort:
    """What is left when every `sequence of`, `random`, `map to` and the like is taken off."""
    while isinstance(sort, Random | Sequence | Map | Set | Law | Fixed | Tending):
        sort = sort.to if isinstance(sort, Map) else sort.of
    return sort


def dimensions(sort: Sort) -> tuple[Dimension, ...]:
    """The dimensions that a sort mentions, at any depth."""
    match innermost(sort):
        case Vector(dimension) | Function(dimension) if dimension is not None:
            return (dimension,)
        case Matrix(rows, columns):
            return (rows, columns)
    return ()


def parameters(sort: Sort) -> set[str]:
    """The variables that a sort mentions: its named dimensions, and a function's constants."""
    names = {size for size in dimensions(sort) if isinstance(size, str) and size != UNNAMED}
    inner = innermost(sort)
    constants = (inner.strong, inner.smooth) if isinstance(inner, Function) else ()
    return names.union(*(free_variables(term) for term in constants if term is not None))


def with_values(sort: Sort, values: Mapping[str, Expr]) -> Sort:
    """A sort with terms in place of variables in a function's constants."""
    match sort:
        case Function(strong=strong, smooth=smooth):
            strong, smooth = (term and substitute(term, values) for term in (strong, smooth))
            return replace(sort, strong=strong, smooth=smooth)
        case Random(inner) | Sequence(inner) | Map(inner) | Set(inner) | Law(inner):
            return type(sort)(with_values(inner, values))
    return sort
