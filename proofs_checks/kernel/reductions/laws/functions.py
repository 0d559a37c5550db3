"""The inequalities of a function's class, between any two points.

With m its least curvature (mu, or 0 if it is convex, or -L), they are about
S = f(x) - f(y) - dot(grad(f, y), x - y) - m/2*norm(x - y)^2.
"""

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.reductions.laws.law import Premises, law
from lemmacheck.proofs_checks.kernel.reductions.laws.vectors import inner_product
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.sorts import Function
from lemmacheck.theory.language.tree import Expr, Relation
from lemmacheck.theory.language.writing import NIL, call, minus, plus, times


def curvatures(at: Standing, f: Expr) -> tuple[Expr, Expr | None]:
    """The least curvature of a function's class, and the greatest if it is smooth."""
    sort = shape_of(f, at.scope.sorts).sort
    assert isinstance(sort, Function)
    if sort.strong or sort.convex:
        return sort.strong or NIL, sort.smooth
    if not sort.smooth:
        raise Rejected("the function is neither convex nor smooth")
    return call("neg", sort.smooth), sort.smooth


def _smoothness(at: Standing, f: Expr) -> Expr:
    most = curvatures(at, f)[1]
    if most is None:
        raise Rejected("the function is not smooth")
    return most


def _model(at: Standing, f: Expr, x: Expr, y: Expr, curvature: Expr) -> Expr:
    """The quadratic that touches f at y, at x."""
    step = call("-", x, y)
    bend = times(call("/", curvature, 2), inner_product(at, step, step))
    slope = inner_product(at, call("grad", f, y), step)
    return plus(call("call", f, y), slope, NIL if curvature == NIL else bend)


@law("convexity")
def below(at: Standing, premises: Premises, f: Expr, x: Expr, y: Expr) -> Relation:
    """S >= 0, since f less m/2*norm(x)^2 is convex."""
    return Relation(">=", call("call", f, x), _model(at, f, x, y, curvatures(at, f)[0]))


@law("smoothness")
def above(at: Standing, premises: Premises, f: Expr, x: Expr, y: Expr) -> Relation:
    """A Lipschitz gradient, integrated from y to x."""
    return Relation("<=", call("call", f, x), _model(at, f, x, y, _smoothness(at, f)))


@law("a Lipschitz gradient")
def lipschitz(at: Standing, premises: Premises, f: Expr, x: Expr, y: Expr) -> Relation:
    """This is what smooth means. Both sides are squared."""
    change, step = call("-", call("grad", f, x), call("grad", f, y)), call("-", x, y)
    bound = times(call("^", _smoothness(at, f), 2), inner_product(at, step, step))
    return Relation("<=", inner_product(at, change, change), bound)


@law("co-coercivity")
def interpolation(at: Standing, premises: Premises, f: Expr, x: Expr, y: Expr) -> Relation:
    """f less m/2*norm(x)^2 is convex and (L - m)-smooth (Taylor, Hendrickx and Glineur, 2017)."""
    least, most = curvatures(at, f)[0], _smoothness(at, f)
    change = call("-", call("grad", f, x), call("grad", f, y))
    change = change if least == NIL else call("-", change, times(least, call("-", x, y)))
    room = call("-", call("call", f, x), _model(at, f, x, y, least))
    return Relation(">=", times(2, minus(most, least), room), inner_product(at, change, change))
