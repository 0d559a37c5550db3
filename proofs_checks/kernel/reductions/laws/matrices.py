"""Laws of inverses, determinants, traces, eigenvalues and the norms of matrices."""

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.laws.law import Premises, law
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing
from lemmacheck.proofs_checks.kernel.reductions.tensors import dimension_tree
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import Apply, Expr, Relation
from lemmacheck.theory.language.writing import NIL, call, gap, gap_relation

NOT_SO = "the law does not apply to this term"


def identity(at: Standing, matrix: Expr) -> Expr:
    """The one with as many columns as a matrix."""
    _, columns = shape_of(matrix, at.scope.sorts).dimensions
    return Apply("eye", dimension_tree(columns))


def symmetric(matrix: Expr) -> Relation:
    return Relation("==", call("transpose", matrix), matrix)


def invertible(matrix: Expr) -> Relation:
    return Relation("!=", call("det", matrix), NIL)


def _are_square(at: Standing, *matrices: Expr) -> None:
    sizes = {shape_of(matrix, at.scope.sorts).dimensions for matrix in matrices}
    require(len(sizes) == 1 and all(len(s) == 2 and s[0] == s[1] for s in sizes), NOT_SO)


def _definite(at: Standing, premises: Premises, matrix: Expr, relation: str = ">") -> None:
    _are_square(at, matrix)
    at.need([symmetric(matrix), Relation(relation, matrix, NIL)], premises)


@law("the inverse")
def inverse(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """This is what an inverse is."""
    at.need([invertible(matrix)], premises)
    return Relation("==", call("*", matrix, call("inv", matrix)), identity(at, matrix))


@law("the inverse")
def left_inverse(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """A square matrix commutes with its inverse."""
    at.need([invertible(matrix)], premises)
    return Relation("==", call("*", call("inv", matrix), matrix), identity(at, matrix))


@law("multiplying by an invertible matrix")
def cancel(at: Standing, premises: Premises, left: Expr, right: Expr, a: Expr, b: Expr) -> Relation:
    """Multiply by the inverses, on the left and on the right."""
    product = call("*", call("*", left, call("-", a, b)), right)
    at.need([invertible(left), invertible(right), Relation("==", product, NIL)], premises)
    return Relation("==", a, b)


@law("Sherman-Morrison")
def rank_one_inverse(at: Standing, premises: Premises, a: Expr, u: Expr, v: Expr) -> Relation:
    """Multiply the right side by A + outer(u, v), and the identity is left."""
    inner = call("inv", a)
    scale = call("+", 1, call("dot", v, call("*", inner, u)))
    at.need([invertible(a), Relation("!=", scale, NIL)], premises)
    change = call("/", call("*", call("*", inner, call("outer", u, v)), inner), scale)
    return Relation("==", call("inv", call("+", a, call("outer", u, v))), call("-", inner, change))


@law("the inverse reverses the order")
def inverse_order(at: Standing, premises: Premises, a: Expr, b: Expr) -> Relation:
    """dot(x, inv(A)*x) is the largest value of 2*dot(x, y) - dot(y, A*y), and falls as A grows."""
    _are_square(at, a, b)
    _definite(at, premises, a)
    at.need([symmetric(b), Relation("<=", a, b)], premises)
    return Relation("<=", call("inv", b), call("inv", a))


@law("the inverse of a definite matrix")
def definite_inverse(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """Its eigenvalues are the reciprocals of positive numbers."""
    _definite(at, premises, matrix)
    return Relation(">", call("inv", matrix), NIL)


def _weighted(at: Standing, premises: Premises, a: Expr, u: Expr, v: Expr) -> list[Expr]:
    _definite(at, premises, a)
    return [call("dot", u, call("*", a, u)), call("dot", v, call("*", call("inv", a), v))]


@law("Cauchy-Schwarz")
def weighted_square(at: Standing, premises: Premises, a: Expr, u: Expr, v: Expr) -> Relation:
    """It is the plain inequality, for the root of A times u and its inverse times v."""
    forms = _weighted(at, premises, a, u, v)
    return Relation("<=", call("^", call("dot", u, v), 2), call("*", *forms))


@law("Cauchy-Schwarz")
def weighted_roots(at: Standing, premises: Premises, a: Expr, u: Expr, v: Expr) -> Relation:
    """The same, with the root of each side."""
    roots = (call("sqrt", form) for form in _weighted(at, premises, a, u, v))
    return Relation("<=", call("dot", u, v), call("*", *roots))


@law("Cauchy-Schwarz")
def form_schwarz(at: Standing, premises: Premises, a: Expr, u: Expr, v: Expr) -> Relation:
    """It is the plain inequality, for the root of a semidefinite A times each vector."""
    _definite(at, premises, a, ">=")
    both, *own = (call("dot", x, call("*", a, y)) for x, y in ((u, v), (u, u), (v, v)))
    return Relation("<=", call("^", both, 2), call("*", *own))


@law("Young's inequality")
def weighted_young(at: Standing, premises: Premises, a: Expr, u: Expr, v: Expr) -> Relation:
    """The gap is the quadratic form of A at u - inv(A)*v."""
    forms = _weighted(at, premises, a, u, v)
    return Relation("<=", call("*", 2, call("dot", u, v)), call("+", *forms))


@law("the determinant of a definite matrix")
def definite_determinant(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """It is the product of positive eigenvalues."""
    _definite(at, premises, matrix)
    return Relation(">", call("det", matrix), NIL)


@law("the matrix determinant lemma", trusted=True)
def rank_one_determinant(at: Standing, premises: Premises, a: Expr, u: Expr, v: Expr) -> Relation:
    """eye + outer(inv(A)*u, v) has the eigenvalue 1 + dot(v, inv(A)*u), and otherwise 1."""
    at.need([invertible(a)], premises)
    scale = call("+", 1, call("dot", v, call("*", call("inv", a), u)))
    whole = call("det", call("+", a, call("outer", u, v)))
    return Relation("==", whole, call("*", call("det", a), scale))


@law("the determinant is multiplicative", trusted=True)
def determinant_parts(at: Standing, premises: Premises, node: Expr) -> Relation:
    """So that of an inverse is the reciprocal, with 0 for a singular matrix, and det(c*A) is
    c^d*det(A). To transpose changes nothing."""
    assert isinstance(node, Apply) and node.head == "det" and isinstance(node.args[0], Apply)
    head, parts = node.args[0].head, node.args[0].args

    def factor(part: Expr) -> Expr:
        if shape_of(part, at.scope.sorts).scalar:
            size = at.scope.words.dimension(shape_of(node.args[0], at.scope.sorts).dimensions[0])
            return call("^", part, at.scope.tree(size))
        _are_square(at, part)
        return call("det", part)

    if head == "*":
        return Relation("==", node, call("*", *map(factor, parts)))
    require(head in ("inv", "transpose"), NOT_SO)
    return Relation(
        "==", node, call("/", 1, factor(parts[0])) if head == "inv" else factor(parts[0])
    )


@law("the determinant is monotone", trusted=True)
def determinant_order(at: Standing, premises: Premises, a: Expr, b: Expr) -> Relation:
    """Each eigenvalue of B is at least that of A, and none is negative."""
    _are_square(at, a, b)
    _definite(at, premises, a, ">=")
    at.need([symmetric(b), Relation("<=", a, b)], premises)
    return Relation("<=", call("det", a), call("det", b))


@law("the determinant by the trace", trusted=True)
def determinant_by_trace(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """The geometric mean of the eigenvalues is at most their arithmetic mean."""
    _definite(at, premises, matrix, ">=")
    size = call("trace", identity(at, matrix))
    return Relation(
        "<=", call("det", matrix), call("^", call("/", call("trace", matrix), size), size)
    )


@law("the trace of the semidefinite order")
def trace_order(at: Standing, premises: Premises, weight: Expr) -> Relation:
    """A semidefinite P is a sum of outer(v, v), so trace(P*G) is a sum of values of G's form."""
    order = premises[0]
    assert isinstance(order, Relation) and gap_relation(order) in (">", ">=")
    _are_square(at, weight, gap(order))
    _definite(at, premises, weight, ">=")
    return Relation(">=", call("trace", call("*", weight, gap(order))), NIL)


@law("the trace bounds each eigenvalue")
def form_by_trace(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """It is their sum, and none is negative."""
    _definite(at, premises, matrix, ">=")
    return Relation("<=", matrix, call("*", call("trace", matrix), identity(at, matrix)))


@law("Cauchy-Schwarz")
def trace_of_inverse(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """It is the inequality for the roots of the eigenvalues and their reciprocals."""
    _definite(at, premises, matrix)
    traces = (call("trace", x) for x in (matrix, call("inv", matrix)))
    return Relation("<=", call("^", call("trace", identity(at, matrix)), 2), call("*", *traces))


@law("the log-determinant is concave", trusted=True)
def log_determinant(at: Standing, premises: Premises, a: Expr, b: Expr) -> Relation:
    """log(s) <= s - 1, summed over the eigenvalues of inv(B)*A, which are positive."""
    _definite(at, premises, a)
    _definite(at, premises, b)
    logs = (call("log", call("det", x)) for x in (a, b))
    change = call("*", call("inv", b), call("-", a, b))
    return Relation("<=", call("-", *logs), call("trace", change))


def _bounding(at: Standing, premises: Premises, node: Expr, bound: Expr) -> Relation:
    """What it means for a number to bound an extreme eigenvalue, or a norm that it is not below."""
    assert isinstance(node, Apply)
    (matrix,), unit = node.args, identity(at, node.args[0])
    if node.head == "norm":
        square = call("*", call("transpose", matrix), matrix)
        return Relation("<=", square, call("*", call("^", bound, 2), unit))
    at.need([symmetric(matrix)], premises)
    return Relation(
        {"lambda_max": "<=", "lambda_min": ">="}[node.head], matrix, call("*", bound, unit)
    )


@law("the Rayleigh quotient")
def rayleigh(at: Standing, premises: Premises, node: Expr) -> Relation:
    """The extreme eigenvalues bound the quadratic form, and the norm bounds every image."""
    return _bounding(at, premises, node, node)


@law("the Rayleigh quotient")
def rayleigh_attained(at: Standing, premises: Premises, node: Expr, bound: Expr) -> Relation:
    """Those bounds are attained, at an eigenvector."""
    assert isinstance(node, Apply)
    require(shape_of(bound, at.scope.sorts).scalar, NOT_SO)
    sign = [Relation(">=", bound, NIL)] if node.head == "norm" else []
    at.need([*sign, _bounding(at, premises, node, bound)], premises)
    return Relation(">=" if node.head == "lambda_min" else "<=", node, bound)


@law("the operator norm")
def form_by_norm(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """dot(v, A*v) <= norm(A)*norm(v)^2, by Cauchy-Schwarz."""
    _are_square(at, matrix)
    return Relation("<=", matrix, call("*", call("norm", matrix), identity(at, matrix)))


@law("the operator norm")
def submultiplicative(at: Standing, premises: Premises, norm: Expr) -> Relation:
    """A matrix stretches no vector, and so no column, by more than its norm."""
    assert isinstance(norm, Apply) and norm.head in ("norm", "frobenius")
    (product,) = norm.args
    assert isinstance(product, Apply) and product.head == "*"
    left, right = product.args
    require(len(shape_of(left, at.scope.sorts).dimensions) == 2, NOT_SO)
    return Relation("<=", norm, call("*", call("norm", left), call(norm.head, right)))


@law("the singular values")
def norm_by_frobenius(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """The largest is at most the root of the sum of their squares."""
    return Relation("<=", call("norm", matrix), call("frobenius", matrix))


@law("the singular values")
def norm_by_eigenvalue(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """Their squares are the eigenvalues of transpose(A)*A, and the norm is the largest."""
    require(len(shape_of(matrix, at.scope.sorts).dimensions) == 2, NOT_SO)
    square = call("*", call("transpose", matrix), matrix)
    return Relation("==", call("^", call("norm", matrix), 2), call("lambda_max", square))


@law("the singular values")
def transposed_norm(at: Standing, premises: Premises, matrix: Expr) -> Relation:
    """A matrix and its transpose have the same ones."""
    return Relation("==", call("norm", call("transpose", matrix)), call("norm", matrix))
