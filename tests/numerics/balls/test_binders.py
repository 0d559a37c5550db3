import time
from random import Random

import pytest
from flint import arb, ctx, fmpq
from mpmath import mp

from lemmacheck.numerics.balls.body import Body
from lemmacheck.numerics.balls.evaluate import compile_expression, enclose
from lemmacheck.numerics.balls.expansions import Expansion
from lemmacheck.numerics.balls.scales import Scale
from lemmacheck.numerics.balls.values import Budget, NoValue, Undecided, Undefined
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.printing import to_plain

CLOSED_FORMS = {
    "sum(1/k, k, 1, 10^7)": lambda: mp.harmonic(10**7),
    "sum(1/k, k, 1, 10^40)": lambda: mp.harmonic(10**40),
    "sum(log(k), k, 1, 10^9)": lambda: mp.loggamma(10**9 + 1),
    "sum(1/(k + 10^8), k, 1, 10^8)": lambda: mp.harmonic(2 * 10**8) - mp.harmonic(10**8),
    "sum(k^3, k, -10^5, 10^6)": lambda: (10**6 * (10**6 + 1) // 2) ** 2 - 5000050000**2,
    "sum((-1)^k*k, k, 1, 10^6 + 1)": lambda: -500001,
    "sum(1/k^(3/2), k, 1, oo)": lambda: mp.zeta(1.5),
    "sum(log(k)/k^2, k, 1, oo)": lambda: -mp.zeta(2, derivative=1),
    "sum(1/k - log(1 + 1/k), k, 1, oo)": lambda: +mp.euler,
    "sum(1/(k*log(k)) - 1/((k + 1)*log(k + 1)), k, 2, 10^6)": lambda: (
        1 / mp.log(4) - 1 / (1000001 * mp.log(1000001))
    ),
    "sum((-1)^k/(2*k + 1), k, 0, oo)": lambda: mp.pi / 4,
    "sum((-3)^k/factorial(k), k, 0, oo)": lambda: mp.exp(-3),
    "sum(k/2^k, k, 0, oo) + sum(0^k, k, 0, oo)": lambda: 3,
    "sum(exp(-k^2), k, -oo, oo)": lambda: mp.jtheta(3, 0, 1 / mp.e),
    "sum(1/(k*(k + 1)*2^k), k, 1, oo)": lambda: 1 - mp.log(2),
    "sum(1/((k + 2)*factorial(k)), k, 0, oo)": lambda: 1,
    "sum(2^k, k, -oo, -3)": lambda: 0.25,
    "prod(1 - 1/k^2, k, 2, oo)": lambda: 0.5,
    "prod(1 - 1/(2*k), k, 1, 10^9)": lambda: mp.binomial(2 * 10**9, 10**9) / mp.mpf(4) ** 10**9,
    "integral(1/(t^8 + 1), t, 0, 1)": lambda: mp.hyp2f1(1, 0.125, 1.125, -1),
    "integral(sqrt(t), t, 1, 4)": lambda: mp.mpf(14) / 3,
    "integral(abs(sin(t)*cos(t)), t, 0, 2*pi)": lambda: 2,
    "integral(sqrt(abs(t)), t, -1, 1)": lambda: mp.mpf(4) / 3,
    "integral(min(1, exp(2 - t)), t, 0, oo)": lambda: 3,
    "integral(floor(t), t, 0, 7/2)": lambda: 4.5,
    "integral(t^(-1/2)*(1 - t)^(-2/3), t, 0, 1)": lambda: mp.beta(0.5, mp.mpf(1) / 3),
    "integral(t^(pi - 4)*exp(-t), t, 0, oo)": lambda: mp.gamma(mp.pi - 3),
    "integral(log(t)^2, t, 0, 1)": lambda: 2,
    "integral(sin(t)/t, t, 0, 1)": lambda: mp.si(1),
    "integral(1/(t*log(t)^2), t, 2, oo)": lambda: 1 / mp.log(2),
    "integral(1/(1 + t^2), t, oo, -oo)": lambda: -mp.pi,
    "integral(1/(1 + t), t, 0, 10^40)": lambda: mp.log(10**40 + 1),
    "integral(1/(1 - t), t, -10^40, 0)": lambda: mp.log(10**40 + 1),
    "integral(exp(-(t - 100)^2), t, -oo, oo)": lambda: mp.sqrt(mp.pi),
    "integral(exp(-t - exp(-t)), t, -oo, oo)": lambda: 1,
    "integral(1 - erf(t), t, 0, oo)": lambda: 1 / mp.sqrt(mp.pi),
    "integral(atan(t)/(1 + t^2), t, -oo, 0)": lambda: -(mp.pi**2) / 8,
    "integral(t/(exp(t) - 1), t, 0, oo)": lambda: mp.zeta(2),
    "integral(sum(t^k, k, 0, 3), t, 0, 1)": lambda: mp.mpf(25) / 12,
}


@pytest.mark.parametrize("text", CLOSED_FORMS)
def test_closed_forms_are_enclosed_tightly(reference, text):
    expected = mp.mpf(CLOSED_FORMS[text]())
    for precision in (12, 40):
        ball = enclose(parse_expression(text), precision)
        assert reference.meets(ball, expected)
    assert ball.rel_accuracy_bits() > 20


@pytest.mark.parametrize(
    "text",
    [
        "sum(1/k, k, 1, oo)",
        "sum(1/(k*log(k)), k, 2, oo)",
        "sum(2^k, k, 0, oo)",
        "sum((-1)^k, k, 0, oo)",
        "sum(1/((k - 3)*(k - 2)), k, 1, oo)",
        "sum(1/(k - 5000)^2, k, 1, 10^7)",
        "integral(1/t, t, 0, 1)",
        "integral(t, t, -oo, oo)",
        "integral(1/(t - 1/3)^2, t, 0, 1)",
        "integral((t - 1/7)/(t - 1/7), t, 0, 1)",
        "integral(1/(t^2 - 2), t, 0, 2)",
        "integral(tan(t), t, 0, 2)",
        "integral(sqrt(t), t, -1/10^6, 1)",
    ],
)
def test_poles_and_divergence_are_undefined(text):
    with pytest.raises(Undefined):
        enclose(parse_expression(text), 30)


@pytest.mark.parametrize(
    "text",
    [
        "integral(sin(t)/t, t, 0, oo)",
        "integral(cos(t), t, 0, oo)",
        "integral(1/(t^2 - 2)^2, t, 0, 2)",
        "integral(tan(t), t, 0, pi/2)",
        "prod(1 - 1/k, k, 2, oo)",
        "prod(k - 1000, k, 1, 10^6)",
    ],
)
def test_what_is_not_shown_either_way_is_undecided(text):
    with pytest.raises(Undecided):
        enclose(parse_expression(text), 20, budget=Budget(100_000))


def test_a_deadline_ends_the_work():
    with pytest.raises(Undecided):
        enclose(
            parse_expression("sum(k, k, 1, 9)"), 20, budget=Budget(deadline=time.monotonic() - 1)
        )


def binder(text, body, precision):
    expr = parse_expression(text.replace("BODY", to_plain(body)))
    with ctx.workprec(precision):
        return arb(compile_expression(expr, Budget(20_000))({}))


def test_random_long_sums_hold_the_sum_of_their_terms(reference):
    rng, checked = Random(3), 0
    for _ in range(90):
        body, first = reference.expression(rng, 3), rng.choice([-40, 1, 2, 3])
        term = compile_expression(body, Budget())
        try:
            ball = binder(f"sum(BODY, x, {first}, 1000)", body, rng.randint(16, 50))
        except NoValue:
            continue
        try:
            with ctx.workprec(100):
                assert ball.overlaps(sum(arb(term({"x": fmpq(k)})) for k in range(first, 1001)))
            checked += 1
        except Undecided:
            pass
    assert checked > 30


def test_random_integrals_add_up_and_hold_mpmath(reference):
    rng, checked = Random(4), 0
    for _ in range(80):
        body = reference.expression(rng, 3)
        try:
            whole, left, right = (
                binder(f"integral(BODY, x, {limits})", body, rng.randint(24, 50))
                for limits in ("0, 2", "0, 5/7", "5/7, 2")
            )
            with mp.workdps(20):
                expected, error = mp.quad(
                    lambda x, body=body: reference.value(body, x),
                    [0.5, 0.75],
                    error=True,
                    maxdegree=4,
                )
            inner = binder("integral(BODY, x, 1/2, 3/4)", body, 50)
        except (ArithmeticError, ValueError):
            continue
        assert whole.overlaps(left + right), to_plain(body)
        assert error > 1e-18 or reference.meets(inner, expected, 15), to_plain(body)
        checked += 1
    assert checked > 30


def size(scale, u):
    log = arb(u).log()
    rates = sum((a * arb(u) ** r * log**s for (r, s), a in scale.exponent), arb(0))
    return (log * scale.power + log.log() * scale.logs + rates).exp()


def test_random_expansions_hold_the_function_at_every_later_point(reference):
    rng, checked = Random(5), 0
    for _ in range(600):
        expr, start = reference.expression(rng, 3), fmpq(rng.choice([3, 16, 100]))
        power, origin, side = (
            rng.choice([1, 1, -1]),
            fmpq(rng.randint(0, 1)),
            rng.choice([1, 1, -1]),
        )
        index = Expansion(start, [(Scale(fmpq(power)), fmpq(side)), (Scale(), origin)])
        function = compile_expression(expr, Budget())
        body = Body(expr, "x", {}, function, 1, lambda e: compile_expression(e, Budget()), Budget())
        try:
            terms = body.near(index, 1).terms
        except NoValue:
            continue
        for u in (start, start * fmpq(11, 8), 7 * start, start**3):
            with ctx.workprec(300):
                bound = sum((c * size(scale, u) for scale, c in terms), arb(0))
                try:
                    assert bound.overlaps(arb(body.at(origin + side * u**power))), to_plain(expr)
                    checked += 1
                except Undecided:
                    pass
    assert checked > 900


@pytest.mark.parametrize("power, logs", [(-3, 0), (-1, 0), (-1, -2), (-1, 3), (-3, 2), (2, 0)])
def test_a_scale_is_summed_and_integrated_as_mpmath_does(reference, power, logs):
    scale, start, stop = Scale(fmpq(power), fmpq(logs)), fmpq(40), fmpq(300)

    def function(u):
        return mp.mpf(u) ** power * mp.log(u) ** logs

    assert reference.meets(scale.sum(start, stop), mp.fsum(map(function, range(41, 301))))
    assert reference.meets(scale.integral(start, stop), mp.quad(function, [40, 300]), 25)
