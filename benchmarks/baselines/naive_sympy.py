"""Straightforward SymPy baseline: expand and integrate each entry of H, symbolic in n and p.

    python naive_sympy.py D

Definitions and feature order are those of docs/reference/lsa.md. Only the symmetry of H is used.
"""

import itertools
import sys

import sympy as sp

n, p, p01, p11 = sp.symbols("n p p01 p11")


def chain_mean(d, times):
    """E[product of z_t over t in times | kernel], as a sum over all paths."""
    total = 0
    for z in itertools.product((0, 1), repeat=d + 1):
        if all(z[t] for t in times):
            prob = p if z[0] else 1 - p
            for s, t in itertools.pairwise(z):
                up = p11 if s else p01
                prob *= up if t else 1 - up
            total += prob
    return total


def entry(d, row, col):
    (i, s), (j, t) = row, col
    context = chain_mean(d, s + t) / n + (n - 1) / n * chain_mean(d, s) * chain_mean(d, t)
    integrand = sp.expand(chain_mean(d, (i, j)) * context)
    return sp.integrate(integrand, (p01, 0, 1), (p11, 0, 1))


def derive(d):
    """The entries of H on and above the diagonal."""
    features = [(j, (s, t)) for j in range(d) for s in range(d + 1) for t in range(s, d + 1)]
    return [entry(d, *pair) for pair in itertools.combinations_with_replacement(features, 2)]


if __name__ == "__main__":
    print(len(derive(int(sys.argv[1]))), "entries")
