import json
import math
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
import sympy

from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.counterexamples import libraries, z3_models
from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.counterexamples.probe import Found, Probe
from lemmacheck.proofs_checks.kernel.witness import check_witness
from lemmacheck.theory.language.claims import read_claim

LINES = Path(__file__).with_name("false_claims.jsonl").read_text().splitlines()
FALSE_CLAIMS = {case["id"]: case for case in map(json.loads, LINES)}
UNIT = "real (0, 1)"


def search(text, domains=None, assume=(), seed=0):
    hunt = Hunt(read_claim(text, domains, assume), seed)
    return hunt.quick(math.inf) or hunt.thorough(math.inf)


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_a_false_claim_falls_to_a_witness_that_replays(name):
    case = FALSE_CLAIMS[name]
    claim = read_claim(case["claim"], case["vars"], case["assume"])
    hunt = Hunt(claim)
    finding = hunt.quick(math.inf) or hunt.thorough(math.inf) or hunt.persist(time.monotonic() + 90)
    verdict = "undefined" if case["truth"] == "undefined" else "refuted"
    assert check_witness(claim, finding.witness, verdict) == finding.evidence


@pytest.mark.parametrize(
    "text, domains, assume, witness",
    [
        ("n^2 <= 2^n", {"n": "int [1, oo)"}, [], {"n": "3"}),
        ("1/(1 - x) <= 1 + 2*x", {"x": "real [0, 1)"}, [], {"x": "2/3"}),
        ("(x - 0.33)*(x - 0.34) >= 0", {}, [], {"x": "1/3"}),
        ("log(x) <= 92", {"x": "real [1, oo)"}, [], {"x": str(10**40)}),
        ("(a + b + c)^2 <= 2*(a^2 + b^2 + c^2)", {}, [], {"a": "1", "b": "1", "c": "1"}),
        ("(v + w)^2 > 0", {}, ["v > 0"], {"v": "1", "w": "-1"}),
        ("x^2 != 2", {}, [], {"x": "sqrt(2)"}),
        ("sin(x) < 1", {}, [], {"x": "pi/2"}),
        ("x*log(x) > -1/e", {"x": UNIT}, [], {"x": "1/e"}),
        ("x^5 != x + 1", {}, [], {"x": "root(x^5 - x - 1, 1, 2)"}),
        ("x <= 0", {"x": "real", "unused": "int [7, 9]"}, [], {"x": "1", "unused": "7"}),
    ],
)
def test_witnesses_are_simple(text, domains, assume, witness):
    assert search(text, domains, assume).witness == witness


def test_variables_that_hypotheses_define_take_their_formulas():
    assume = ["eta == 1/sqrt(T*log(K))", "bound == log(eta*T)/eta + eta*G"]
    witness = search("regret <= bound", {}, assume).witness
    at = {name: float(sympy.S(text)) for name, text in witness.items()}
    eta = 1 / math.sqrt(at["T"] * math.log(at["K"]))
    bound = math.log(eta * at["T"]) / eta + eta * at["G"]
    assert (at["eta"], at["bound"]) == pytest.approx((eta, bound)) and at["regret"] > bound


def test_the_worst_violation_stands_beside_the_simplest():
    fields = search("x*(20 - x) <= 1", {"x": "real [0, 20]"}).fields()
    assert fields["witness"] == {"x": "1"}
    assert abs(Fraction(fields["worst"]["witness"]["x"]) - 10) < 1


def test_a_seed_fixes_the_witness():
    text = "abs(sin(x) - sin(y)) <= 0.9999*abs(x - y)"
    domains = {"x": "real [1, 4]", "y": "real [1, 4]"}
    assert search(text, domains, seed=5) == search(text, domains, seed=5) is not None


@pytest.mark.parametrize(
    "text, domains, assume",
    [
        ("x*log(x) >= -1/e", {"x": "real (0, oo)"}, []),
        ("sin(x)^2 + cos(x)^2 == 1", {}, []),
        ("x <= 1.5", {}, ["x^2 == 2"]),
        ("x >= 0", {}, ["sqrt(x) >= 0"]),
        ("n^2 >= n", {"n": "int"}, []),
    ],
)
def test_nothing_is_found_against_a_true_claim(text, domains, assume):
    hunt = Hunt(read_claim(text, domains, assume))
    assert hunt.quick(math.inf) is hunt.thorough(math.inf) is None
    assert hunt.admissible() and "exact point" in hunt.coverage()


def test_assumptions_without_a_solution_admit_no_point():
    hunt = Hunt(read_claim("x < x", assume=["x^2 < 0"]))
    assert hunt.quick(math.inf) is hunt.thorough(math.inf) is None
    assert not hunt.admissible() and hunt.tried == 0


def test_a_deadline_that_has_passed_stops_every_stage():
    hunt, past = Hunt(read_claim("x < 0")), time.monotonic() - 1
    assert hunt.quick(past) is hunt.thorough(past) is hunt.persist(past) is None


def test_many_variables_with_few_values_do_not_stall_the_grid():
    domains = {f"a{i}": "int [1, 1]" for i in range(40)} | {"x": "real"}
    assert search(" + ".join(domains) + " != 49", domains).witness["x"] == "9"


@pytest.mark.parametrize(
    "stage, text",
    [
        (libraries.optimise, "abs(x - 1.2345) + abs(y + 0.777) >= 1/1000"),
        (libraries.generate, "x <= 10^20 + abs(y)"),
        (z3_models.models, "(x^2 - 2)^2 + max(y - x, x - y) > 0"),
    ],
)
def test_each_library_finds_a_point_on_its_own(stage, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(z3_models, "SOLVER_SECONDS", 60)
    with pytest.raises(Found):
        stage(Probe(read_claim(text), Random(0), Budget(10**6)))
    assert not list(tmp_path.iterdir())


def test_the_quick_search_loads_no_heavy_library():
    script = (
        "import sys\n"
        "from lemmacheck.proofs_checks.counterexamples.hunt import Hunt\n"
        "from lemmacheck.theory.language.claims import read_claim\n"
        "Hunt(read_claim('log(x^2 + 1) < x^2 + 1')).quick(1e18)\n"
        "print({'sympy', 'scipy', 'numpy', 'hypothesis', 'z3'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "set()\n"
