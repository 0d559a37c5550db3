"""The shape of a term, and whether a statement makes sense. The kernel relies on both.

Whatever is not known to fit is refused. What depends on values is left to being defined: that a
coordinate lies in `1..d`, that a matrix's exponent is not negative, that a matrix is symmetric.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.printing import domain_text, to_plain
from lemmacheck.theory.language.sorts import (
    UNNAMED,
    Dimension,
    Fixed,
    Function,
    Law,
    Map,
    Matrix,
    Norm,
    Opaque,
    Random,
    Sequence,
    Set,
    Sort,
    Tending,
    Vector,
    dimensions,
    innermost,
    parameters,
)
from lemmacheck.theory.language.statement import Statement, asymptotic_sides, is_scalar
from lemmacheck.theory.language.tree import (
    BINDERS,
    EVENTS,
    FUNCTIONS,
    OPERATORS,
    OVERS,
    PREDICATES,
    RELATIONS,
    Apply,
    Assumption,
    Binder,
    Constant,
    Domain,
    Expr,
    Forall,
    Number,
    Over,
    Predicate,
    Relation,
    Variable,
    free_variables,
    infinity_sign,
    is_interval,
)

_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))
_OF_SQUARE = ("trace", "det", "inv", "lambda_min", "lambda_max")
# The fewest and the most arguments of each head that gives a value; None is any number.
_ARGUMENTS: dict[str, tuple[int, int | None]] = {
    **{head: (count or 2, count) for head, count in (OPERATORS | FUNCTIONS).items()},
    **dict.fromkeys(["index", "grad", "dot", "outer"], (2, 2)),
    **dict.fromkeys([*_OF_SQUARE, "transpose", "frobenius", "dual", "indicator"], (1, 1)),
    **dict.fromkeys(["call", "E", "Var", "P"], (1, None)),
    "norm": (1, 2),
    "eye": (0, 1),
}
_MISPLACED = {
    "O": "O stands only as the last term of a claim's right side; in an assumption, write "
    "a <= K*b with K: constant real (0, oo)",
    "slice": "a slice stands only after a bar, or in independent(...)",
    "..": "a range stands only after `in`",
    **dict.fromkeys(PREDICATES, "this is an assumption, not a value"),
    **dict.fromkeys(EVENTS, "an event is not a value; write P(...) or indicator(...)"),
}


class ShapeError(InputError):
    """A term whose parts do not fit together."""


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

    def __str__(self) -> str:
        if self.sort is not None:
            return domain_text(self.sort)
        if len(self.dimensions) == 2:
            return domain_text(Matrix(self.dimensions[0], self.dimensions[1]))
        return domain_text(Vector(self.dimensions[0])) if self.dimensions else "scalar"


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


def shape_of(expr: Expr, sorts: Mapping[str, Sort]) -> Shape:
    """The shape of a term, each of whose free variables has a sort. Raises `ShapeError`."""
    return _Scope(sorts).shape(expr)


def index_sort(binder: Binder | Over | Forall, sorts: Mapping[str, Sort]) -> Sort:
    """The sort that the index has in the body."""
    return _Scope(sorts).inside(binder).sorts[binder.index]


def check_assumption(assumption: Assumption, sorts: Mapping[str, Sort]) -> None:
    """Raise `ShapeError` unless a relation, a predicate or a `forall` makes sense."""
    _Scope(sorts).assumption(assumption)


def check_statement(statement: Statement) -> None:
    """Raise `ShapeError` unless every sort, link and assumption makes sense."""
    scope = _Scope(statement.sorts)
    rates = [sides for sides in map(asymptotic_sides, statement.links) if sides]
    for name, sort in statement.sorts.items():
        if isinstance(sort, Fixed | Tending) and not rates:
            raise ShapeError(f"{name}: `constant` and `->` are for a claim with <~ or O")
        scope.declaration(name, sort.of if isinstance(sort, Fixed | Tending) else sort)
    if rates and len(statement.links) > 1:
        raise ShapeError("a claim with <~ or O has one link; write a claim for each")
    for side in rates[0] if rates else ():
        scope.fixed_scalar(side, "a side of <~ or O")
    for part in (*(() if rates else statement.links), *statement.assumptions):
        scope.assumption(part)


class _Scope:
    """The sorts at one place in a term, and which of those names are bound there."""

    def __init__(self, sorts: Mapping[str, Sort], bound: frozenset[str] = frozenset()) -> None:
        self.sorts = sorts
        self.bound = bound

    def error(self, node: Expr | Assumption, cause: str) -> ShapeError:
        try:
            return ShapeError(f'in "{printable(to_plain(node, self.sorts))}": {cause}')
        except IndexError:  # too few arguments to print
            return ShapeError(cause)

    def declaration(self, name: str, sort: Sort) -> None:
        inner = innermost(sort)
        while sort is not inner:
            if not isinstance(sort, Random | Sequence | Map | Set | Law):
                raise ShapeError(f"{name}: only a scalar can be `constant` or tend to a limit")
            outer, sort = sort, sort.to if isinstance(sort, Map) else sort.of
            if isinstance(outer, Random) and not isinstance(
                sort, Domain | Vector | Matrix | Opaque
            ):
                raise ShapeError(
                    f"{name}: what is random is a scalar, a vector, a matrix or opaque; "
                    "write `sequence of random ...` or `map to random ...`"
                )
        for size in dimensions(inner):
            if size != UNNAMED:
                self.dimension(Variable(size) if isinstance(size, str) else Number(Fraction(size)))
        if isinstance(inner, Matrix) and inner.kind and inner.rows != inner.columns:
            raise ShapeError(f"{name}: a {inner.kind} matrix is square")
        for constant in (inner.strong, inner.smooth) if isinstance(inner, Function) else ():
            if constant is not None:
                self.fixed_scalar(constant, f"a constant of {name}")
                if any(
                    isinstance(innermost(self.sorts[used]), Function)
                    for used in free_variables(constant)
                ):
                    raise self.error(constant, f"a constant of {name} cannot mention a function")

    def dimension(self, term: Expr) -> Dimension:
        if self.fixed_scalar(term, "a dimension").integer:
            if isinstance(term, Number) and term.value > 0:
                return int(term.value)
            if isinstance(term, Variable) and term.name not in self.bound:
                return term.name
        raise self.error(term, "a dimension is a positive integer or a free int variable")

    def assumption(self, node: Assumption) -> None:
        match node:
            case Relation():
                self.relation(node)
            case Forall():
                self.inside(node).assumption(node.body)
            case Predicate("in", (_, _)):
                self.event(Apply("in", node.args))
            case Predicate("independent", (_, *_)):
                self.listed(node.args)
            case Predicate("known", (first, *given)):
                self.listed((first, *given))
            case Predicate("finite_means", ()):
                pass
            case _:
                raise self.error(node, "this has the wrong number of arguments")

    def relation(self, node: Relation) -> None:
        if node.op not in RELATIONS:
            hint = "write a <= K*b with K: constant real (0, oo)"
            raise self.error(node, f"{node.op} cannot stand in an assumption; {hint}")
        left, right = self.value(node.left), self.value(node.right)
        if left.dimensions != right.dimensions and _ZERO not in (node.left, node.right):
            raise self.mismatch(node, f"{node.op} cannot compare", left, right)
        shape = left if left.dimensions else right
        if node.op not in ("==", "!=") and shape.dimensions and not _is_square(shape):
            raise self.error(node, f"a {shape} has no order, only == and !=")

    def mismatch(self, node: Expr | Relation, verb: str, left: Shape, right: Shape) -> ShapeError:
        hint = ""
        if (left.scalar and _is_square(right)) or (right.scalar and _is_square(left)):
            size = (left.dimensions or right.dimensions)[0]
            scalar = node.args if isinstance(node, Apply) else ()
            scalar = (node.left, node.right) if isinstance(node, Relation) else scalar
            product = Apply("*", (scalar[0 if left.scalar else 1], Apply("eye", ())))
            hint = f"; write {printable(to_plain(product, self.sorts)[:-1])}{size})"
        return self.error(node, f"{verb} a {left} and a {right}{hint}")

    def value(self, term: Expr) -> Shape:
        """The shape of a scalar, a vector or a matrix."""
        shape = self.shape(term)
        if shape.sort is not None:
            uses = {
                Sequence: "; write an entry, as in a[t]",
                Function: "; write a value, as in f(x)",
            }
            raise self.error(term, f"`{shape}` has no arithmetic{uses.get(type(shape.sort), '')}")
        return shape

    def scalar(self, term: Expr, what: str) -> Shape:
        shape = self.value(term)
        if shape.dimensions:
            raise self.error(term, f"{what} is a scalar, not a {shape}")
        return shape

    def fixed_scalar(self, term: Expr, what: str) -> Shape:
        shape = self.scalar(term, what)
        if shape.random:
            raise self.error(term, f"{what} cannot be random")
        return shape

    def integer(self, term: Expr, what: str) -> None:
        if not self.fixed_scalar(term, what).integer:
            raise self.error(term, f"{what} must be an integer; declare its variables as int")

    def listed(self, terms: tuple[Expr, ...]) -> None:
        """Terms and slices, as they stand after a bar."""
        for term in terms:
            if isinstance(term, Apply) and term.head in EVENTS:
                raise self.error(term, "an event cannot be listed here; write P(a and b)/P(b)")
            if isinstance(term, Apply) and term.head == "slice" and len(term.args) == 3:
                if not isinstance(self.shape(term.args[0]).sort, Sequence):
                    raise self.error(term, "only a sequence has slices")
                for end in term.args[1:]:
                    self.integer(end, "the end of a slice")
            else:
                self.shape(term)

    def event(self, term: Expr) -> bool:
        """Whether an event is random."""
        if not (isinstance(term, Apply) and term.head in EVENTS and len(term.args) == 2):
            raise self.error(term, "an event is needed here, such as X >= t")
        if term.head in ("and", "or"):
            return self.event(term.args[0]) | self.event(term.args[1])
        if term.head != "in":
            left, right = (self.scalar(side, "a side of an event") for side in term.args)
            return left.random or right.random
        if is_interval(term.args[1]):
            raise self.error(term, "write low <= x <= high")
        member, among = self.shape(term.args[0]), self.shape(term.args[1])
        if not isinstance(among.sort, Set):
            raise self.error(term, f"`in` needs a set, not a {among}")
        wanted = shape_of_sort(among.sort.of)
        if (member.dimensions, member.sort) != (wanted.dimensions, wanted.sort):
            raise self.error(term, f"a {member} cannot be in a {among}")
        return member.random or among.random

    def inside(self, node: Binder | Over | Forall) -> _Scope:
        if any(node.index in parameters(sort) for sort in self.sorts.values()):
            cause = f"{node.index} is a dimension or a function's constant; rename the index"
            raise self.error(node, cause)
        sort = self.limits(node) if isinstance(node, Binder) else self.members(node)
        return _Scope({**self.sorts, node.index: sort}, self.bound | {node.index})

    def limits(self, node: Binder) -> Sort:
        ends = [end for end in (node.low, node.high) if not infinity_sign(end)]
        whole = [self.fixed_scalar(end, "a limit").integer for end in ends] == [True, True]
        if node.head == "integral" or not whole:
            used = [self.sorts.get(name) for name in free_variables(node.body) - {node.index}]
            plain = all(isinstance(sort, Domain | Fixed | Tending | None) for sort in used)
            if not (plain and is_scalar(node.body)):
                need = "scalars alone" if node.head == "integral" else "finite integer limits here"
                raise self.error(node, f"{node.head} takes {need}")
        return Domain(node.head != "integral")

    def members(self, node: Over | Forall) -> Sort:
        head = node.head if isinstance(node, Over) else "forall"
        if isinstance(node.range, Apply) and is_interval(node.range):
            if head in (*BINDERS, "mean") or len(node.range.args) != 2:
                raise self.error(node, f"this {head} cannot run over low..high")
            for end in node.range.args:
                self.integer(end, "the end of a range")
            return Domain(True)
        among = self.shape(node.range)
        wanted = {"mean": (Law,), "forall": (Set, Law)}.get(head, (Set,))
        if not isinstance(among.sort, Set | Law) or not isinstance(among.sort, wanted):
            noun = "a law" if head == "mean" else "a set"
            raise self.error(node, f"{head} runs over {noun}, not a {among}")
        if among.random:
            raise self.error(node, f"the range of {head} cannot be random")
        return among.sort.of

    def shape(self, node: Expr) -> Shape:
        if isinstance(node, Variable):
            if node.name not in self.sorts:
                raise ShapeError(f"{printable(node.name)} has no sort")
            return shape_of_sort(self.sorts[node.name])
        if isinstance(node, Apply):
            if node.head not in _ARGUMENTS:
                raise self.error(node, _MISPLACED.get(node.head, "there is no such function"))
            fewest, most = _ARGUMENTS[node.head]
            if len(node.args) < fewest or (most is not None and len(node.args) > most):
                raise self.error(node, f"{node.head} cannot take {len(node.args)} argument(s)")
            if node.head in OPERATORS:
                return self.arithmetic(node)
            return self.function(node) if node.head in FUNCTIONS else self.sorted(node)
        if isinstance(node, Number):
            return Shape(integer=node.value.denominator == 1)
        if isinstance(node, Constant):
            if node.name not in ("e", "pi"):
                raise self.error(node, f"{node.name} is not a value")
            return Shape()
        if node.head not in (BINDERS if isinstance(node, Binder) else OVERS):
            raise self.error(node, "there is no such function")
        body = self.inside(node).value(node.body)
        if body.dimensions and node.head not in ("sum", "mean", "integral"):
            raise self.error(node, f"{node.head} takes a scalar, not a {body}")
        whole = body.integer and node.head not in ("mean", "integral")
        return Shape(body.dimensions, body.random, whole)

    def arithmetic(self, node: Apply) -> Shape:
        left = self.value(node.args[0])
        if node.head == "neg":
            return left
        right = self.value(node.args[1])
        random, whole = left.random or right.random, left.integer and right.integer
        a, b = left.dimensions, right.dimensions
        if node.head in ("+", "-"):
            if a != b:
                raise self.mismatch(node, f"{node.head} cannot join", left, right)
            return Shape(a, random, whole)
        if node.head == "*":
            if not (a and b):
                return Shape(a or b, random, whole)
            if len(a) == 2 and a[1] == b[0]:
                return Shape((a[0], *b[1:]), random)
            hint = "; write dot or outer" if len(a) == 1 else ""
            raise self.error(node, f"* cannot multiply a {left} by a {right}{hint}")
        if b:
            hint = "; write inv" if node.head == "/" and _is_square(right) else ""
            raise self.error(node, f"{node.head} cannot join a {left} and a {right}{hint}")
        if node.head == "/":
            return Shape(a, random)
        exponent = node.args[1]
        if a:
            if not _is_square(left):
                hint = "; write norm(x)^2" if len(a) == 1 else ""
                raise self.error(node, f"a {left} has no powers{hint}")
            if isinstance(exponent, Apply) and exponent.head == "neg":
                raise self.error(node, "the exponent of a matrix is not negative; write inv")
            self.integer(exponent, "the exponent of a matrix")
        return Shape(a, random, whole and self.is_natural(exponent))

    def is_natural(self, term: Expr) -> bool:
        """Whether an integer is plainly not negative."""
        if isinstance(term, Variable):
            domain = innermost(self.sorts[term.name])
            return isinstance(domain, Domain) and domain.low is not None and domain.low >= 0
        if isinstance(term, Apply) and term.head in ("+", "*"):
            return all(map(self.is_natural, term.args))
        return isinstance(term, Number) and term.value >= 0

    def function(self, node: Apply) -> Shape:
        shapes = [self.value(argument) for argument in node.args]
        for shape in shapes:
            if shape.dimensions:
                hint = "; write norm" if node.head == "abs" else ""
                raise self.error(node, f"{node.head} takes a scalar, not a {shape}{hint}")
        keeps = node.head in ("abs", "min", "max", "factorial", "binomial")
        whole = node.head in ("floor", "ceil") or (keeps and all(s.integer for s in shapes))
        return Shape((), any(shape.random for shape in shapes), whole)

    def sorted(self, node: Apply) -> Shape:
        head, args = node.head, node.args
        match head:
            case "index":
                return self.entry(node)
            case "call" | "grad":
                return self.call(node)
            case "E" | "Var" | "P":
                self.listed(args[1:])
                if head == "E":
                    return Shape(self.value(args[0]).dimensions, len(args) > 1)
                if head == "Var":
                    self.scalar(args[0], "the argument of Var")
                else:
                    self.event(args[0])
                return Shape((), len(args) > 1)
            case "indicator":
                return Shape((), self.event(args[0]), True)
            case "eye":
                size = self.dimension(args[0]) if args else UNNAMED
                return Shape((size, size))
            case "dual":
                return self.norm(args[0])
        return self.linear_algebra(node)

    def norm(self, term: Expr) -> Shape:
        shape = self.shape(term)
        if not isinstance(shape.sort, Norm):
            raise self.error(term, "a norm is named by 1, 2, oo, or a variable declared as `norm`")
        return shape

    def entry(self, node: Apply) -> Shape:
        whole = self.shape(node.args[0])
        self.integer(node.args[1], "an index")
        if isinstance(whole.sort, Sequence):
            return shape_of_sort(whole.sort.of)
        if len(whole.dimensions) != 1:
            raise self.error(node, f"a sequence or a vector has entries, not a {whole}")
        return Shape((), whole.random)

    def call(self, node: Apply) -> Shape:
        callee, *arguments = (self.shape(part) for part in node.args)
        sort, random = callee.sort, any(shape.random for shape in arguments)
        if isinstance(sort, Map) and node.head == "call":
            result = shape_of_sort(sort.to)
            if random and not isinstance(result.sort, Opaque | None):
                raise self.error(node, f"a {result} cannot depend on something random")
            return replace(result, random=True) if random else result
        if not isinstance(sort, Function):
            hint = "; a product needs *" if callee.sort is None and node.head == "call" else ""
            raise self.error(node, f"a function is needed, not a {callee}{hint}")
        wanted = Shape(dimensions(sort))
        if len(arguments) != 1:
            raise self.error(node, "a function takes one argument; for more, declare `map to real`")
        if arguments[0].sort is not None or arguments[0].dimensions != wanted.dimensions:
            raise self.error(node, f"this function takes a {wanted}, not a {arguments[0]}")
        if node.head == "call":
            return Shape((), random or callee.random)
        if not (sort.convex or sort.differentiable or sort.smooth or sort.strong):
            raise self.error(node, "grad needs a function that is convex, smooth or differentiable")
        return Shape(wanted.dimensions, random or callee.random)

    def linear_algebra(self, node: Apply) -> Shape:
        head, first = node.head, self.value(node.args[0])
        size = first.dimensions
        if head in ("dot", "outer"):
            second = self.value(node.args[1])
            other = second.dimensions
            if len(size) != 1 or len(other) != 1 or (head == "dot" and size != other):
                raise self.error(node, f"{head} cannot join a {first} and a {second}")
            return Shape(() if head == "dot" else size + other, first.random or second.random)
        if head == "norm":
            if not size:
                raise self.error(node, "norm takes a vector or a matrix, not a scalar; write abs")
            if len(node.args) == 2 and len(size) == 2:
                raise self.error(node, "a matrix has only norm(A) and frobenius(A)")
            if len(node.args) == 2 and node.args[1] not in (_ONE, Constant("oo")):
                self.norm(node.args[1])
            return Shape((), first.random)
        if len(size) != 2:
            hint = "; write dot or outer" if head == "transpose" and size else ""
            raise self.error(node, f"{head} takes a matrix, not a {first}{hint}")
        if head in _OF_SQUARE and not _is_square(first):
            raise self.error(node, f"{head} takes a square matrix, not a {first}")
        return Shape({"transpose": size[::-1], "inv": size}.get(head, ()), first.random)


def _is_square(shape: Shape) -> bool:
    return len(shape.dimensions) == 2 and shape.dimensions[0] == shape.dimensions[1]
