import subprocess
import sys

import pytest

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.witness import Evidence, check_witness
from lemmacheck.theory.language.claims import read_claim

QUINTIC = "root(x^5 - x - 1, 1, 2)"


def check(text, x, verdict="refuted", domain="real", assume=()):
    return check_witness(read_claim(text, {"x": domain}, assume), {"x": x}, verdict)


@pytest.mark.parametrize(
    "text, x",
    [
        ("log(1 + x) < x", "0"),
        ("exp(-1/x^2) <= 0", "0.001"),
        ("exp(x) <= 1 + x + x^2/2", "1/33554432"),
        ("log(1 + exp(x)) <= x", "5000"),
        ("x^2 != 2", "sqrt(2)"),
        ("sin(x) < 1", "pi/2"),
        ("x*log(x) > -1/e", "1/e"),
        ("floor(log(x)/log(2)) <= 2", "8"),
        ("sqrt(x^2 - 2) > 0", "sqrt(2)"),
        ("abs(x^5 - x) != 1", QUINTIC),
        ("x^6 > x^2 + x", QUINTIC),
        ("x != 3", "root(t^2 - 9, 0, 3)"),
    ],
)
def test_a_true_counterexample_is_accepted(text, x):
    assert check(text, x).verdict == "refuted"
    with pytest.raises(Rejected, match="is refuted"):
        check(text, x, "undefined")


@pytest.mark.parametrize(
    "text, x, part",
    [
        ("x/x == 1", "0", "x/x"),
        ("1 <= 0 <= 1/(x^2 - 2)", "sqrt(2)", "1/(x^2 - 2)"),
        ("0*tan(x) == 0", "pi/2", "tan(x)"),
        ("log(x^5 - x - 1) <= 0", QUINTIC, "log(x^5 - x - 1)"),
    ],
)
def test_an_undefined_part_is_named(text, x, part):
    assert check(text, x, "undefined") == Evidence("undefined", part=part)


@pytest.mark.parametrize(
    "text, x, options",
    [
        ("x^2 <= 2", "sqrt(2)", {}),
        ("x^2 != 2", "1.4142135623730950488016887242096980785696718753769480731766797379", {}),
        ("x^2 != 2 + 1/10^400", "sqrt(2)", {}),
        ("x^5 - x != 1 + 1/10^400", QUINTIC, {}),
        ("x < 0", "0", {"domain": "real (0, 1)"}),
        ("x < 0", "sqrt(2)^2", {"domain": "real (0, 2)"}),
        ("x < 0", "1/2", {"domain": "int"}),
        ("x < 0", "2 + exp(-10^6)", {"domain": "int"}),
        ("x < 0", "sqrt(2)", {"assume": ["x^2 < 2"]}),
        ("x < 0", "0", {"assume": ["x/x >= 0"]}),
        ("x + 9^9^9^9 < 0", "1", {}),
    ],
)
def test_a_point_that_shows_nothing_is_rejected(text, x, options):
    for verdict in ("refuted", "undefined"):
        with pytest.raises(Rejected):
            check(text, x, verdict, **options)


@pytest.mark.parametrize(
    "witness",
    [
        {},
        {"x": "1", "y": "1"},
        {"x": 1},
        ["x"],
        None,
        *(
            {"x": text}
            for text in [
                *["", "1/0", "y", "x", "oo", "sqrt(-1)", "9^9^9^9", "1e999999999", "print(1)"],
                *["root(x^2 - 2, -2, 2)", "root(x^2 + 1, -2, 2)", "root(x^2 - 2, 2, 1)"],
                *["root(0*x, 0, 1)", "root(x*y - 1, 0, 2)", "root(sin(x), 3, 4)"],
                *["root(x^(10^9) - 2, 0, 2)", "root(x - 1/0, 0, 2)", "root(x - 1, a, 2)"],
            ]
        ),
    ],
)
def test_a_malformed_witness_is_rejected(witness):
    with pytest.raises(Rejected):
        check_witness(read_claim("x != x"), witness, "refuted")


def test_a_chain_names_its_link_and_gives_that_link_s_values():
    evidence = check("0 <= x^2 <= x <= 9", "3/2")
    assert (evidence.link, evidence.values) == ("x^2 <= x", {"left": "9/4", "right": "3/2"})


def test_values_have_enough_digits_to_differ():
    values = check("exp(x) <= 2.71828182845904523536", "1").values
    assert values["left"].startswith("2.718281828459045235360287"[:24])
    assert values["right"].rstrip("0") == "2.71828182845904523536"
    assert check("1 + exp(-x) <= 1", "1000").values["left - right"] == "5.0759589e-435"


def test_checking_a_witness_loads_no_search_and_no_solver():
    script = (
        "import sys, lemmacheck.proofs_checks.deciding.repairs.recheck\n"
        "print([m for m in sys.modules if m in ('sympy', 'z3') or '.search' in m])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[]\n"
