"""The gradient of a function that the text defines, taken term by term."""

from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Variable,
    children,
    free_variables,
    has_head,
    with_children,
)
from lemmacheck.theory.language.writing import literal

_TWO = literal(2)


def gradient(value: Expr, point: str) -> Expr | None:
    """That of a weighted sum of functions, inner products and squared norms, or else None."""
    parts = children(value)
    if len(moving := _moving(value, point)) == 2 and has_head(value, "+", "-"):
        left, right = (gradient(part, point) for part in parts)
        return left and right and with_children(value, [left, right])
    if len(moving) != 1:
        return None
    (place,) = moving
    if has_head(value, "call") and parts[1:] == (Variable(point),):
        return Apply("grad", parts)
    if has_head(value, "dot"):
        return _pulled_back(parts[place], parts[1 - place], point)
    if has_head(value, "^") and parts[1] == _TWO and has_head(parts[0], "norm"):
        inside, *other_norm = children(parts[0])
        return None if other_norm else _pulled_back(inside, Apply("*", (_TWO, inside)), point)
    inner = gradient(parts[place], point)
    if inner and has_head(value, "+", "-"):
        return _signed(inner, value, place)
    is_sum = isinstance(value, Binder | Over) and value.head == "sum"
    if inner and (has_head(value, "*", "neg") or (place == 0 and (is_sum or has_head(value, "/")))):
        return with_children(value, [*parts[:place], inner, *parts[place + 1 :]])
    return None


def _pulled_back(affine: Expr, vector: Expr, point: str) -> Expr | None:
    """The transpose of the derivative of `x`, `A*x` or `A*x - b`, applied to a vector."""
    if affine == Variable(point):
        return vector
    parts, moving = children(affine), _moving(affine, point)
    if has_head(affine, "*") and moving == [1] and parts[1] == Variable(point):
        return Apply("*", (Apply("transpose", parts[:1]), vector))
    if has_head(affine, "+", "-") and len(moving) == 1:
        return _pulled_back(parts[moving[0]], _signed(vector, affine, moving[0]), point)
    return None


def _moving(node: Expr, point: str) -> list[int]:
    """The places of its parts that depend on the point."""
    return [place for place, part in enumerate(children(node)) if point in free_variables(part)]


def _signed(term: Expr, total: Expr, place: int) -> Expr:
    return Apply("neg", (term,)) if place and has_head(total, "-") else term
