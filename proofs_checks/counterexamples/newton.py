"""Directions in which a function falls, from its values alone, at the working precision."""

from collections.abc import Callable, Iterator

from flint import arb, arb_mat, ctx


def derivatives(
    function: Callable[[list[arb]], arb | None], value: arb, size: int
) -> tuple[arb_mat, arb_mat] | None:
    """The gradient and the Hessian at 0, by finite differences."""
    h = arb(2) ** (-ctx.prec // 5)

    def at(*places: int, side: int = 1) -> arb:
        result = function([side * h * places.count(i) for i in range(size)])
        return arb.nan() if result is None else result

    up, down = [at(i) for i in range(size)], [at(i, side=-1) for i in range(size)]
    gradient = arb_mat(size, 1, [(u - d) / (2 * h) for u, d in zip(up, down, strict=True)])
    hessian = arb_mat(size, size)
    for i in range(size):
        hessian[i, i] = (up[i] + down[i] - 2 * value) / h**2
        for j in range(i):
            hessian[i, j] = hessian[j, i] = (at(i, j) - up[i] - up[j] + value) / h**2
    is_finite = all(entry.is_finite() for entry in hessian.entries())
    return (gradient.mid(), hessian.mid()) if is_finite else None


def directions(gradient: arb_mat, hessian: arb_mat) -> Iterator[list[arb]]:
    """Levenberg's steps: ever more damped, and so ever closer to the steepest way down."""
    size = gradient.nrows()
    slope = sum((abs(g) for g in gradient.entries()), arb(0))
    curvature = sum((abs(x) for x in hessian.entries()), arb(0))
    for damping in (slope / 64, slope, slope + curvature) if slope > 0 else ():
        damped = arb_mat(hessian)
        for i in range(size):
            damped[i, i] += damping
        try:
            step = (-damped.mid().solve(gradient, algorithm="approx")).entries()
        except ZeroDivisionError:
            continue
        if all(d.is_finite() for d in step):
            downhill = sum(d * g for d, g in zip(step, gradient.entries(), strict=True)) < 0
            yield step if downhill else [-d for d in step]
