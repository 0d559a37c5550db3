"""The shape of a term, and whether a statement makes sense. The kernel relies on both.

Whatever is not known to fit is refused. What depends on values is left to being defined: that a
coordinate lies in `1..d`, that a matrix's exponent is not negative, that a matrix is symmetric.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import shape_rules as rules
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.shape_rules import Misfit
from lemmacheck.theory.language.shape_rules import Shape as Shape
from lemmacheck.theory.language.shape_rules import shape_of_sort as shape_of_sort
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
from lemmacheck.theory.language.writing import NIL, UNIT

# The fewest and the most arguments of each head that gives a value; None is any number.
_ARGUMENTS: dict[str, tuple[int, int | None]] = {
    **{head: (count or 2, count) for head, count in (OPERATORS | FUNCTIONS).items()},
    **dict.fromkeys(["index", "grad", "dot", "outer"], (2, 2)),
    **dict.fromkeys([*rules.OF_SQUARE, "transpose", "frobenius", "dual", "indicator"], (1, 1)),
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
        if left.dimensions != right.dimensions and NIL not in (node.left, node.right):
            raise self.mismatch(node, f"{node.op} cannot compare", left, right)
        shape = left if left.dimensions else right
        if node.op not in ("==", "!=") and shape.dimensions and not shape.square:
            raise self.error(node, f"a {shape} has no order, only == and !=")

    def mismatch(self, node: Expr | Relation, verb: str, left: Shape, right: Shape) -> ShapeError:
        hint = ""
        if (left.scalar and right.square) or (right.scalar and left.square):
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
            try:
                if node.head in FUNCTIONS:
                    return rules.scalar_function(node.head, [self.value(x) for x in node.args])
                return self.arithmetic(node) if node.head in OPERATORS else self.sorted(node)
            except Misfit as misfit:
                raise self.error(node, str(misfit)) from None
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
            return rules.product(left, right)
        if b:
            hint = "; write inv" if node.head == "/" and right.square else ""
            raise self.error(node, f"{node.head} cannot join a {left} and a {right}{hint}")
        if node.head == "/":
            return Shape(a, random)
        exponent = node.args[1]
        if a:
            if not left.square:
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

    def sorted(self, node: Apply) -> Shape:
        head, args = node.head, node.args
        match head:
            case "index":
                whole = self.shape(args[0])
                self.integer(args[1], "an index")
                return rules.entry(whole)
            case "call" | "grad":
                return rules.call(head, self.shape(args[0]), [self.shape(x) for x in args[1:]])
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
            case "dot" | "outer":
                return rules.of_two_vectors(head, self.value(args[0]), self.value(args[1]))
            case "norm":
                return self.norm(self.value(args[0]), args[1:])
            case "dual":
                return self.named_norm(args[0])
        return rules.of_matrix(head, self.value(args[0]))

    def norm(self, measured: Shape, kind: tuple[Expr, ...]) -> Shape:
        if measured.scalar:
            raise Misfit("norm takes a vector or a matrix, not a scalar; declare one, or write abs")
        if kind and len(measured.dimensions) == 2:
            raise Misfit("a matrix has only norm(A) and frobenius(A)")
        named = kind and kind[0] not in (UNIT, Constant("oo"))
        return Shape((), bool(named and self.named_norm(kind[0]).random) or measured.random)

    def named_norm(self, term: Expr) -> Shape:
        shape = self.shape(term)
        if not isinstance(shape.sort, Norm):
            raise self.error(term, "a norm is named by 1, 2, oo, or a variable declared as `norm`")
        return shape
