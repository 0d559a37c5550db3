"""One-step lemmas on functions as PEPit states them, at one numeric setting.

Each takes a function and three free points, and returns the smaller side less the larger. With the
points and gradients kept in a ball, a true lemma has the worst case 0.
"""

from PEPit import PEP
from PEPit.functions import (
    ConvexFunction,
    SmoothConvexFunction,
    SmoothFunction,
    SmoothStronglyConvexFunction,
    StronglyConvexFunction,
)
from PEPit.primitive_steps import proximal_step

L, MU, ETA = 1.0, 0.1, 0.5
CONVEX = ConvexFunction, {}
SMOOTH = SmoothFunction, {"L": L}
SMOOTH_CONVEX = SmoothConvexFunction, {"L": L}
STRONGLY_CONVEX = StronglyConvexFunction, {"mu": MU}
SMOOTH_STRONGLY_CONVEX = SmoothStronglyConvexFunction, {"L": L, "mu": MU}


def sufficient_decrease(f, x, y, z):
    g = f.gradient(x)
    return f(x - ETA * g) - f(x) + ETA / 2 * g**2


def inexact_descent(f, x, v, z):
    g = f.gradient(x)
    return f(x - ETA * v) - f(x) + ETA / 2 * g**2 - ETA / 2 * (v - g) ** 2


def monotone(f, x, y, z):
    return -(f.gradient(x) - f.gradient(y)) * (x - y)


def cocoercive(f, x, y, z):
    change = f.gradient(x) - f.gradient(y)
    return change**2 - L * change * (x - y)


def gradient_by_gap(f, x, y, z):
    return f.gradient(x) ** 2 - 2 * L * (f(x) - f(f.stationary_point()))


def gap_by_gradient(f, x, y, z):
    g, value = f.oracle(x)
    return value - f(y) - g**2 / (2 * MU)


def nonexpansive(f, x, y, z):
    return (x - ETA * f.gradient(x) - (y - ETA * f.gradient(y))) ** 2 - (x - y) ** 2


def contraction(f, x, y, z):
    best, rate = f.stationary_point(), 1 - 2 * ETA * MU * L / (L + MU)
    return (x - ETA * f.gradient(x) - best) ** 2 - rate * (x - best) ** 2


def perturbed_strong_convexity(f, x, y, z):
    return f(z) - f(y) + MU / 4 * (y - z) ** 2 - L * (z - x) ** 2 - f.gradient(x) * (z - y)


def three_points(f, x, u, z):
    y, _, value = proximal_step(x, f, ETA)
    return value - f(u) - ((x - u) ** 2 - (y - u) ** 2 - (x - y) ** 2) / (2 * ETA)


LEMMAS = {
    "gd-sufficient-decrease": (SMOOTH, sufficient_decrease),
    "inexact-descent": (SMOOTH, inexact_descent),
    "subgradient-monotone": (CONVEX, monotone),
    "cocoercivity": (SMOOTH_CONVEX, cocoercive),
    "gradient-by-gap": (SMOOTH_CONVEX, gradient_by_gap),
    "strong-convexity-gives-pl": (STRONGLY_CONVEX, gap_by_gradient),
    "gd-nonexpansive": (SMOOTH_CONVEX, nonexpansive),
    "gd-contraction-harmonic": (SMOOTH_STRONGLY_CONVEX, contraction),
    "perturbed-strong-convexity": (SMOOTH_STRONGLY_CONVEX, perturbed_strong_convexity),
    "proximal-three-point": (CONVEX, three_points),
}


def worst_case(name):
    """Build the lemma's semidefinite program and solve it, with PEPit's default solver."""
    (function_class, parameters), excess = LEMMAS[name]
    problem = PEP()
    f = problem.declare_function(function_class, **parameters)
    x, y, z = (problem.set_initial_point() for _ in range(3))
    problem.set_performance_metric(excess(f, x, y, z))
    size = x**2 + y**2 + z**2
    for point, gradient, _ in f.list_of_points:
        size += point**2 + gradient**2
    problem.set_initial_condition(size <= 1)
    return problem.solve(verbose=0)
