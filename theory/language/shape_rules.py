"""Shapes, and the shape that an operation gives to those of its operands."""

from dataclasses import dataclass, replace
from functools import lru_cache

from lemmacheck.theory.language.printing import domain_text
from lemmacheck.theory.language.sorts import (
    Dimension,
    Fixed,
    Function,
    Law,
    Map,
    Matrix,
    Opaque,
    Random,
    Sequence,
    Set,
    Sort,
    Tending,
    Vector,
    dimensions,
)
from lemmacheck.theory.language.tree import Domain

OF_SQUARE = ("trace", "det", "inv", "lambda_min", "lambda_max")


class Misfit(Exception):
    """Why some operands do not fit an operation. Whoever knows the term adds the place."""


@dataclass(frozen=True, slots=True)
class Shape:
    """`dimensions` is () for a scalar, (d,) for a vector and (m, n) for a matrix.

    What has no arithmetic (a function, sequence, set, law, map, norm or opaque value) has its
    `sort` instead. `random` is false only of what surely is not random, and `integer` is true only
    of a scalar that is an integer wherever it is defined.
    """

    dimensions: tuple[Dimension, ...] = ()
    random: bool = False
    integer: bool = False
    sort: Sort | None = None

    @property
    def scalar(self) -> bool:
        return self.sort is None and not self.dimensions

    @property
    def square(self) -> bool:
        return len(self.dimensions) == 2 and self.dimensions[0] == self.dimensions[1]

    def __str__(self) -> str:
        if self.sort is not None:
            return domain_text(self.sort)
        if len(self.dimensions) == 2:
            return domain_text(Matrix(self.dimensions[0], self.dimensions[1]))
        return domain_text(Vector(self.dimensions[0])) if self.dimensions else "scalar"


@lru_cache(maxsize=1024)
def shape_of_sort(sort: Sort) -> Shape:
    """The shape of a variable. A sequence of random values is itself random."""
    match sort:
        case Domain():
            return Shape(integer=sort.integer)
        case Vector() | Matrix():
            return Shape(dimensions(sort))
        case Fixed() | Tending():
            return shape_of_sort(sort.of)
        case Random():
            return replace(shape_of_sort(sort.of), random=True)
        case Sequence(inner) | Map(inner) | Set(inner) | Law(inner):
            return Shape(random=shape_of_sort(inner).random, sort=sort)
    return Shape(sort=sort)


def product(left: Shape, right: Shape) -> Shape:
    a, b, random = left.dimensions, right.dimensions, left.random or right.random
    if not (a and b):
        return Shape(a or b, random, left.integer and right.integer)
    if len(a) == 2 and a[1] == b[0]:
        return Shape((a[0], *b[1:]), random)
    hint = "; write dot or outer" if len(a) == 1 else ""
    raise Misfit(f"* cannot multiply a {left} by a {right}{hint}")


def scalar_function(head: str, operands: list[Shape]) -> Shape:
    for shape in operands:
        if shape.dimensions:
            hint = "; write norm" if head == "abs" else ""
            raise Misfit(f"{head} takes a scalar, not a {shape}{hint}")
    keeps = head in ("abs", "min", "max", "factorial", "binomial")
    whole = head in ("floor", "ceil") or (keeps and all(shape.integer for shape in operands))
    return Shape((), any(shape.random for shape in operands), whole)


def entry(whole: Shape) -> Shape:
    if isinstance(whole.sort, Sequence):
        return _random_if(shape_of_sort(whole.sort.of), whole.random)
    if len(whole.dimensions) != 1:
        raise Misfit(f"a sequence or a vector has entries, not a {whole}")
    return Shape((), whole.random)


def call(head: str, callee: Shape, arguments: list[Shape]) -> Shape:
    """Of `call` or `grad`."""
    sort, random = callee.sort, any(shape.random for shape in arguments)
    if isinstance(sort, Map) and head == "call":
        result = shape_of_sort(sort.to)
        if random and not isinstance(result.sort, Opaque | None):
            raise Misfit(f"a {result} cannot depend on something random")
        return _random_if(result, random or callee.random)
    if not isinstance(sort, Function):
        hint = "; a product needs *" if sort is None and head == "call" else ""
        raise Misfit(f"a function is needed, not a {callee}{hint}")
    wanted = Shape(dimensions(sort))
    if len(arguments) != 1:
        raise Misfit("a function takes one argument; for more, declare `map to real`")
    if arguments[0].sort is not None or arguments[0].dimensions != wanted.dimensions:
        raise Misfit(f"this function takes a {wanted}, not a {arguments[0]}")
    if head == "grad" and not (sort.convex or sort.differentiable or sort.smooth or sort.strong):
        raise Misfit("grad needs a function that is convex, smooth or differentiable")
    return Shape(wanted.dimensions if head == "grad" else (), random or callee.random)


def of_two_vectors(head: str, first: Shape, second: Shape) -> Shape:
    """Of `dot` or `outer`."""
    a, b = first.dimensions, second.dimensions
    if len(a) != 1 or len(b) != 1 or (head == "dot" and a != b):
        raise Misfit(f"{head} cannot join a {first} and a {second}")
    return Shape(() if head == "dot" else a + b, first.random or second.random)


def of_matrix(head: str, matrix: Shape) -> Shape:
    """Of `transpose`, `frobenius` or one of OF_SQUARE."""
    size = matrix.dimensions
    if len(size) != 2:
        hint = "; write dot or outer" if head == "transpose" and size else ""
        raise Misfit(f"{head} takes a matrix, not a {matrix}{hint}")
    if head in OF_SQUARE and not matrix.square:
        raise Misfit(f"{head} takes a square matrix, not a {matrix}")
    return Shape({"transpose": size[::-1], "inv": size}.get(head, ()), matrix.random)


def _random_if(shape: Shape, random: bool) -> Shape:
    return replace(shape, random=True) if random else shape
