"""Hypothesis as a peer: 1000 float examples, with a tolerance of 1e-9 (1e-6 with quadrature)."""

import contextlib
import json
import math
import operator
import re
import time
import warnings
from fractions import Fraction

import hypothesis
import scipy.integrate
import scipy.special
from hypothesis import strategies as st
from peer_claims import ARITH, BINDERS, CAP, CMP, domain, parse

FLOAT = {
    **ARITH,
    "^": math.pow,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "beta": scipy.special.beta,
    "factorial": lambda n: math.gamma(n + 1),
    "binomial": lambda n, k: float(scipy.special.binom(n, k)),
}


def to_float(t):
    if isinstance(t, Fraction) or t in ("pi", "e", "oo"):
        v = {"pi": math.pi, "e": math.e, "oo": math.inf}[t] if isinstance(t, str) else float(t)
        return lambda env: v
    if isinstance(t, str):
        return lambda env: env[t]
    h, *a = t
    if h in BINDERS:
        f, k, lo, hi = to_float(a[0]), a[1], to_float(a[2]), to_float(a[3])
        if h == "integral":
            return lambda env: scipy.integrate.quad(lambda x: f({**env, k: x}), lo(env), hi(env))[0]
        fold = math.fsum if h == "sum" else math.prod
        return lambda env: fold(f({**env, k: i}) for i in range(int(lo(env)), int(hi(env)) + 1))
    fn, args = FLOAT.get(h) or CMP.get(h) or getattr(math, h), [to_float(x) for x in a]
    return lambda env: fn(*[g(env) for g in args])


def peer_hypothesis(c):
    warnings.simplefilter("error", scipy.integrate.IntegrationWarning)
    rel, lhs, rhs = parse(c["claim"])
    lhs, rhs, assumed = to_float(lhs), to_float(rhs), [to_float(parse(a)) for a in c["assume"]]
    tol = 1e-6 if "integral" in c["claim"] else 1e-9
    loops = re.search(r"sum|prod|factorial|binomial", c["claim"])
    strategies, found, strict, start = {}, [], [], time.process_time()
    for name, d in c["vars"].items():
        is_int, lo, hi, lo_open, hi_open = domain(d)
        if is_int:
            strategies[name] = st.integers(
                None if lo is None else int(lo) + lo_open,
                (1000 if loops else None) if hi is None else int(hi) - hi_open,
            )
        else:  # bounded by 1e6, no subnormals: the usual guards against float noise
            strategies[name] = st.floats(
                -1e6 if lo is None else float(lo),
                1e6 if hi is None else float(hi),
                exclude_min=lo_open,
                exclude_max=hi_open,
                allow_subnormal=False,
            )

    @hypothesis.settings(
        max_examples=1000,
        deadline=None,
        database=None,
        derandomize=True,
        phases=[hypothesis.Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.fixed_dictionaries(strategies))
    def test(env):
        if time.process_time() - start > CAP - 0.3:
            raise KeyboardInterrupt
        try:
            hypothesis.assume(all(a(env) for a in assumed))
            a, b = lhs(env), rhs(env)
        except (ArithmeticError, ValueError, scipy.integrate.IntegrationWarning):
            hypothesis.reject()
        hypothesis.assume(math.isfinite(a) and math.isfinite(b))
        if not CMP[rel](a, b):
            strict.append(env)
            if not math.isclose(a, b, rel_tol=tol, abs_tol=tol):
                found.append(env)
                raise KeyboardInterrupt  # first counterexample is enough

    with contextlib.suppress(KeyboardInterrupt, hypothesis.errors.Unsatisfiable):
        test()
    if found:
        return "refuted", json.dumps(found[0])
    return "unknown", "passed; would fail with no tolerance" if strict else "passed"
