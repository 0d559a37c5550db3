"""z3 and cvc5 as peers: assert the domains, the assumptions and the negated claim."""

from fractions import Fraction

import cvc5
import z3
from peer_claims import BINDERS, Unsupported, domain, parse


def times(x, n):
    return "1.0" if n == 0 else x if n == 1 else f"(* {' '.join([x] * n)})"


class Smt:
    def __init__(self, c, solver):
        self.solver, self.lines, self.cache = solver, [], {}
        self.ints, self.transcendental, self.relaxed = set(), False, []
        for name, d in c["vars"].items():
            is_int, lo, hi, lo_open, hi_open = domain(d)
            if is_int:
                self.ints.add(name)
            self.lines.append(f"(declare-const v_{name} {'Int' if is_int else 'Real'})")
            if lo is not None:
                self.add(f"({'<' if lo_open else '<='} {self.term(lo)} {self.term(name)})")
            if hi is not None:
                self.add(f"({'<' if hi_open else '<='} {self.term(name)} {self.term(hi)})")
        for a in c["assume"]:
            self.add(self.term(parse(a)))
        self.add(f"(not {self.term(parse(c['claim']))})")

    def add(self, s):
        self.lines.append(f"(assert {s})")

    def fresh(self, key, definition):
        if key not in self.cache:
            y = self.cache[key] = f"aux{len(self.cache)}"
            self.lines.append(f"(declare-const {y} Real)")
            self.add(definition(y))
        return self.cache[key]

    def log(self, x):
        self.transcendental = True
        if self.solver == "z3":
            return f"(log {x})"
        return self.fresh(("log", x), lambda y: f"(=> (> {x} 0.0) (= (exp {y}) {x}))")

    def power(self, base, ex):
        b = self.term(base)
        if isinstance(ex, Fraction) and ex > 0:
            if ex.denominator > 1:
                b = self.fresh(
                    ("root", b, ex.denominator),
                    lambda y: f"(and (>= {y} 0.0) (= {times(y, ex.denominator)} {b}))",
                )
            return times(b, ex.numerator)
        x = self.term(ex)
        # exp(x log b) for b > 0; a negative base is left free, so "sat" must be checked
        self.relaxed.append(b)
        lg = self.log(b)
        return self.fresh(
            ("pow", b, x),
            lambda y: (
                f"(and (=> (> {b} 0.0) (= {y} (exp (* {x} {lg})))) (=> (= {b} 0.0) (= {y} 0.0)))"
            ),
        )

    def term(self, t):
        if isinstance(t, Fraction):
            s = f"(/ {abs(t.numerator)}.0 {t.denominator}.0)"
            return f"(- {s})" if t < 0 else s
        if isinstance(t, str):
            if t in ("pi", "e"):
                self.transcendental = True
                return "(exp 1.0)" if t == "e" else "pi" if self.solver == "z3" else "real.pi"
            return f"(to_real v_{t})" if t in self.ints else f"v_{t}"
        h, *a = t
        if h in BINDERS + ("erf", "gamma", "beta", "factorial", "binomial"):
            raise Unsupported(h)
        if h in ("^", "sqrt"):
            return self.power(a[0], a[1] if h == "^" else Fraction(1, 2))
        a = [self.term(x) for x in a]
        if h == "log":
            return self.log(a[0])
        if h in ("exp", "sin", "cos", "tanh"):
            self.transcendental = True
        if h == "tanh" and self.solver == "cvc5":
            return f"(- 1.0 (/ 2.0 (+ 1.0 (exp (* 2.0 {a[0]})))))"
        if h == "abs":
            return f"(ite (>= {a[0]} 0.0) {a[0]} (- {a[0]}))"
        if h in ("min", "max"):
            return f"(ite ({'<=' if h == 'min' else '>='} {a[0]} {a[1]}) {a[0]} {a[1]})"
        if h in ("floor", "ceil"):
            self.ints.add(None)
            return (
                f"(to_real (to_int {a[0]}))"
                if h == "floor"
                else f"(- (to_real (to_int (- {a[0]}))))"
            )
        return f"({ {'neg': '-', '==': '='}.get(h, h) } {' '.join(a)})"


def solve_smt(c, solver, check):
    p = Smt(c, solver)
    # An algebraic claim that is true over the reals is true over the integers.
    if p.ints and not p.transcendental:
        q = Smt({**c, "vars": {k: d.replace("int", "real") for k, d in c["vars"].items()}}, solver)
        if check(q, "\n".join(q.lines)) == "unsat":
            return "proved", "unsat over the reals"
    answer = check(p, "\n".join(p.lines))
    if answer == "sat" and p.relaxed:  # accept only a model with no negative base
        answer = check(p, "\n".join(p.lines + [f"(assert (>= {b} 0.0))" for b in p.relaxed]))
        answer = answer if answer == "sat" else "unknown"
    return {"unsat": "proved", "sat": "refuted"}.get(answer, "unknown"), answer


def peer_z3(c):
    def check(p, text):
        s = z3.Solver()
        s.from_string(text)
        return str(s.check())

    return solve_smt(c, "z3", check)


def peer_cvc5(c):
    def check(p, text):
        logic = "QF_N" + ("IRA" if p.ints else "RA") + ("T" if p.transcendental else "")
        s = cvc5.Solver(cvc5.TermManager())
        if p.transcendental or p.ints:
            s.setOption("nl-ext-tplanes", "true")
        parser = cvc5.InputParser(s)
        parser.setStringInput(
            cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{text}", "claim"
        )
        while not (cmd := parser.nextCommand()).isNull():
            out = cmd.invoke(s, parser.getSymbolManager())
            if "error" in out:
                raise RuntimeError(out)
        r = s.checkSat()
        return "sat" if r.isSat() else "unsat" if r.isUnsat() else "unknown"

    return solve_smt(c, "cvc5", check)
