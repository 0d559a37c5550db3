"""SymPy as a peer: doit, simplify, sign assumptions, solveset, minimum, equals and ask."""

import gc
import operator
import signal
from fractions import Fraction

import sympy as sp
from peer_claims import ARITH, BINDERS, CMP, domain, parse


def to_sympy(t, env):
    if isinstance(t, Fraction):
        return sp.Rational(t.numerator, t.denominator)
    if isinstance(t, str):
        return env[t] if t in env else {"pi": sp.pi, "e": sp.E, "oo": sp.oo}[t]
    h, *a = t
    if h in BINDERS:
        k = sp.Symbol(a[1], real=True) if h == "integral" else sp.Symbol(a[1], integer=True)
        cls = {"sum": sp.Sum, "prod": sp.Product, "integral": sp.Integral}[h]
        return cls(to_sympy(a[0], {**env, a[1]: k}), (k, to_sympy(a[2], env), to_sympy(a[3], env)))
    special = {
        **ARITH,
        **CMP,
        "==": sp.Eq,
        "neg": operator.neg,
        "abs": sp.Abs,
        "min": sp.Min,
        "max": sp.Max,
        "ceil": sp.ceiling,
    }
    return (special.get(h) or getattr(sp, h))(*[to_sympy(x, env) for x in a])


def peer_sympy(c):
    env, facts, sets = {}, [], {}
    for name, d in c["vars"].items():
        is_int, lo, hi, lo_open, hi_open = domain(d)
        kw = {"integer" if is_int else "real": True}
        if lo is not None and lo >= 0:
            kw["positive" if lo > 0 or lo_open else "nonnegative"] = True
        x = env[name] = sp.Symbol(name, **kw)
        sets[x] = sp.Interval(
            -sp.oo if lo is None else to_sympy(lo, {}),
            sp.oo if hi is None else to_sympy(hi, {}),
            lo_open,
            hi_open,
        )
        facts.append(sets[x].as_relational(x))
    assumed = [to_sympy(parse(a), env) for a in c["assume"]]
    rel, lhs, rhs = parse(c["claim"])
    gap = (to_sympy(lhs, env) - to_sympy(rhs, env)).doit()
    if rel in ("<=", "<"):
        gap = -gap
    holds = sp.Eq if rel == "==" else sp.Gt if rel in ("<", ">") else sp.Ge

    def read(g):
        v = holds(g, 0)
        return True if v is sp.true else False if v is sp.false else None

    def by_solveset():
        if rel == "==" or len(env) != 1 or gap.has(sp.Sum, sp.Product, sp.Integral):
            return None
        ((x, dom),) = sets.items()
        for a in assumed:
            dom = dom & a.as_set()
        y = sp.Symbol("y", real=True)
        bad = sp.solveset(holds(gap.subs(x, y), 0).negated, y, dom)
        if bad.has(sp.ConditionSet):
            return None
        if x.is_integer:
            bad = bad & sp.S.Integers
        return bad.is_empty

    def by_minimum():
        if rel == "==" or len(env) != 1 or assumed or gap.has(sp.Sum, sp.Product, sp.Integral):
            return None
        ((x, dom),) = sets.items()
        y = sp.Symbol("y", real=True)
        low = sp.minimum(gap.subs(x, y), y, dom)
        if read(sp.simplify(low)):
            return True
        return False if low.is_extended_negative and not x.is_integer else None

    def by_equals():
        if rel != "==" or gap.has(sp.Sum, sp.Product, sp.Integral, sp.Piecewise):
            return None
        # equals() knows only signs, so move positive lower bounds into the expression
        shift = {x: x + d.inf - (1 if x.is_integer else 0) for x, d in sets.items() if d.inf > 0}
        return gap.xreplace(shift).equals(0)

    def by_simplify():
        g = gap
        # As users do, read the closed-form branch and ignore its convergence condition.
        if rel == "==":
            g = g.replace(
                lambda p: isinstance(p, sp.Piecewise) and p.args[-1].expr.has(sp.Sum, sp.Integral),
                lambda p: p.args[0].expr,
            )
        return read(sp.simplify(g))

    steps = [
        ("auto", lambda: read(gap)),
        ("factor", lambda: read(sp.factor(gap))),
        ("solveset", by_solveset),
        ("minimum", by_minimum),
        ("simplify", by_simplify),
        (
            "gammasimp",
            lambda: (
                read(sp.simplify(sp.expand_func(gap).rewrite(sp.gamma))) if rel == "==" else None
            ),
        ),
        ("rewrite", lambda: read(sp.simplify(gap.rewrite(sp.exp))) if rel == "==" else None),
        ("equals", by_equals),
        ("ask", lambda: sp.ask(holds(gap, 0), sp.And(*facts, *assumed))),
    ]

    def give_up(*_):
        raise KeyboardInterrupt

    gc.callbacks.clear()  # an alarm raised inside a collector callback would be swallowed
    signal.signal(signal.SIGVTALRM, give_up)
    for name, step in steps:
        try:
            try:  # one stuck method must not starve the others
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.3 if name == "ask" else 1.2)
                v = step()
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except (Exception, KeyboardInterrupt):
            continue
        if v is not None:
            return ("proved" if v else "refuted"), name
    return "unknown", "no method answered"
