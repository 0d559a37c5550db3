"""`verify` on real reports, and on the same reports after one alteration."""

import copy
import json
import re
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import flint
import pytest

import lemmacheck
from lemmacheck.cli.main import main
from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.deciding.engine import decide
from lemmacheck.proofs_checks.kernel import NO_POINT
from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.witness import examine
from lemmacheck.proofs_checks.results.report import Report
from lemmacheck.proofs_checks.results.report_reader import parse_report
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.claims import read_claim

FORGED = Path(__file__).parents[2] / "data/forged"
UNIT, COUNT = "real (0, 1)", "int [1, oo)"
TRUE = [
    ("log(1+x) <= x", {"x": "real (-1, oo)"}, []),
    ("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2", {"p": UNIT, "q": UNIT}, []),
    ("sum(1/k, k, 1, n) <= 1 + log(n)", {"n": COUNT}, []),
    ("2^n >= n^2", {"n": "int [4, oo)"}, []),
    ("x + y >= 2", {"x": "real (0, oo)", "y": "real"}, ["x*y >= 1"]),
    ("exp(x) > 27/10*x", {"x": "real [0, 2]"}, []),
    ("2*x/pi <= sin(x) <= x", {"x": "real [0, oo)"}, ["x <= pi/2"]),
    ("integral(t^(a-1)*exp(-t), t, 0, oo) == gamma(a)", {"a": "real (0, oo)"}, []),
]
FALSE = [
    ("exp(x) <= 1 + x + x^2", {"x": "real"}, []),
    ("x^2 + y^2 > 2*x*y", {"x": "real [1, 2]", "y": "real"}, ["y >= 1"]),
    ("x*log(x) >= -1", {"x": "real [0, 1]"}, []),
]
VACUOUS = ("x > 5", {"x": "real"}, ["x^2 + 1 < x"])
GRID = ["-3", "-1", "-1/2", "0", "1/10", "1/3", "1/2", "9/10", "1", "3/2", "2", "3", "4", "9"]
JUNK = [None, True, -1, 10**30, 0.5, "", "x", "1/0", "oo", "\n", [], {}, [[]], ["oo"], {"rule": 1}]
SWAPS = [("<=", "<"), (">=", ">"), ("<=", ">="), (">=", "<="), ("+", "-"), ("-", "+"), ("(", "[")]
SWAPS += [(")", "]"), ("int", "real"), ("[", "[-"), ("log", "sqrt"), ("exp", "cos"), ("==", "!=")]


@pytest.fixture(scope="module")
def report():
    results = [
        decide(read_claim(*row), id=f"claim-{number}", timeout=120)
        for number, row in enumerate([*TRUE, *FALSE, VACUOUS])
    ]
    assert [result.verdict for result in results] == [
        *["proved"] * len(TRUE), "refuted", "refuted", "undefined", "skipped"
    ]  # fmt: skip
    return json.loads(Report(results=results).to_json())


def replay(result):
    """The outcome for one result, after a trip through JSON."""
    (outcome,) = lemmacheck.verify(parse_report(json.dumps({"format": 1, "results": [result]})))
    return outcome


def run(tmp_path, capsys, content, *options):
    path = tmp_path / "report.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return main(["verify", str(path), *options]), capsys.readouterr()


def test_a_report_with_refutations_replays_and_names_what_it_trusts(report, tmp_path, capsys):
    status, output = run(tmp_path, capsys, report, "--json")
    printed = json.loads(output.out)
    assert (status, printed["ok"], printed["format"]) == (0, True, 1)
    assert all(result["replayed"] is True for result in printed["results"])
    trusts = {result["id"]: result["trusts"] for result in printed["results"] if result["trusts"]}
    assert trusts == {"claim-7": ["Euler's gamma integral"]}
    assert "Euler's gamma integral" in run(tmp_path, capsys, report)[1].out


def test_one_altered_result_gives_status_1_and_the_others_still_replay(report, tmp_path, capsys):
    altered = copy.deepcopy(report)
    altered["results"][0]["statement"] = "log(1+x) < x"
    status, output = run(tmp_path, capsys, altered, "--json")
    first, *others = json.loads(output.out)["results"]
    assert (status, first["replayed"]) == (1, False) and first["reason"]
    assert all(result["replayed"] for result in others)


def test_verify_loads_neither_sympy_nor_z3(report, tmp_path):
    path = tmp_path / "report.json"
    path.write_text(json.dumps(report))
    code = (
        "import sys; from lemmacheck.cli.main import main; status = main(sys.argv[1:]); "
        "print(status, [name for name in sys.modules if name in ('sympy', 'z3', 'scipy') "
        "or '.provers' in name or 'counterexamples' in name])"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "verify", path], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "0 []"


def test_a_truncated_or_foreign_file_is_one_clear_error(report, tmp_path, capsys):
    whole = json.dumps(report).encode()
    contents = [whole[:end] for end in Random(0).sample(range(len(whole)), 20)]
    contents += [b"", b"\x89PNG\r\n\xff", b"[[claim]]\nid = 1", b"[" * 100_000, [], {"cells": []}]
    contents += [{"format": 2, "results": []}, {"format": 1, "results": [{"id": "a"}]}]
    for content in contents:
        status, output = run(tmp_path, capsys, content)
        assert (status, output.out) == (2, "")
        assert re.fullmatch(r"lemmacheck: .*report\.json.*\n", output.err)


def altered_text(random, text):
    numbers = list(re.finditer(r"\d+", text))
    if numbers and random.random() < 0.5:
        found = random.choice(numbers)
        new = random.choice([0, int(found[0]) + 1, abs(int(found[0]) - 1), "(1/2)", 30])
        return f"{text[: found.start()]}{new}{text[found.end() :]}"
    old, new = random.choice([swap for swap in SWAPS if swap[0] in text] or [(text, "real")])
    place = random.choice([found.start() for found in re.finditer(re.escape(old), text)])
    return text[:place] + new + text[place + len(old) :]


def with_altered_claim(random, result):
    mutant = copy.deepcopy(result)
    part = random.choice(["statement", "statement", "vars", "assume"])
    if part == "vars":
        name = random.choice(sorted(mutant["vars"]))
        mutant["vars"][name] = altered_text(random, mutant["vars"][name])
    elif part == "assume" and mutant.get("assume"):
        mutant["assume"] = [altered_text(random, mutant["assume"][0])] * random.randint(0, 1)
    else:
        mutant["statement"] = altered_text(random, mutant["statement"])
    return mutant


def fails_somewhere(result):
    """Whether evaluation, which knows nothing of certificates, finds a bad point on a grid."""
    claim = read_claim(result["statement"], result["vars"], result.get("assume", []))
    for values in product(map(to_fmpq, map(Fraction, GRID)), repeat=len(claim.domains)):
        try:
            return examine(claim, dict(zip(claim.domains, values, strict=True)), Budget(2000), 256)
        except Rejected:
            continue
    return None


@pytest.mark.parametrize("number", range(len(TRUE)))
def test_a_proof_replays_for_an_altered_claim_only_if_that_is_true(report, number):
    random, rejected = Random(number), 0
    for _ in range(30):
        mutant = with_altered_claim(random, report["results"][number])
        if replay(mutant).replayed:
            assert not fails_somewhere(mutant), mutant["statement"]
        else:
            rejected += 1
    assert rejected >= 15


def places(data):
    """Each container in some JSON, with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        if key in ("proves", "problem", "box"):  # notes, which are read only when they are needed
            continue
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def alter_somewhere(random, data):
    (holder, key), (other, other_key) = random.choices(list(places(data)), k=2)
    roll = random.random()
    if roll < 0.2:
        del holder[key]
    elif roll < 0.5 and isinstance(holder[key], str) and holder[key]:
        holder[key] = altered_text(random, holder[key])
    else:
        holder[key] = copy.deepcopy(other[other_key] if roll < 0.7 else random.choice(JUNK))


@pytest.mark.parametrize("number", range(len(TRUE)))
def test_no_altered_step_proves_the_opposite_claim_or_raises(report, number):
    random, result, rejected = Random(number), report["results"][number], 0
    opposite = {"<=": ">", ">=": "<", ">": "<=", "==": "!="}
    denial = re.sub("<=|>=|==|>", lambda found: opposite[found[0]], result["statement"])
    for _ in range(30):
        mutant = copy.deepcopy(result)
        alter_somewhere(random, mutant["certificate"])
        rejected += replay(mutant).replayed is False
        assert replay({**mutant, "statement": denial}).replayed is False
    assert rejected >= 15


@pytest.mark.parametrize("number", range(len(TRUE)))
def test_no_step_can_be_left_out_or_handed_to_the_solver_unseen(report, number):
    result = copy.deepcopy(report["results"][number])
    for holder, key in places(result["certificate"]):
        if key == "proofs" and (proofs := holder[key]):
            for others in (proofs[:-1], [*proofs[:-1], {"rule": "solver", "proofs": []}]):
                holder[key] = others
                assert replay(result).replayed is False
            holder[key] = proofs


def test_altered_repairs_are_rejected_or_replayed_but_never_raise(report):
    random, result, rejected = Random(0), report["results"][len(TRUE)], 0
    for _ in range(60):
        mutant = copy.deepcopy(result)
        alter_somewhere(random, random.choice([mutant["holds_on"][0], mutant["worst"]]))
        rejected += replay(mutant).replayed is False
    assert rejected >= 30


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (8, {"witness": {"x": "1"}}),  # e <= 3
        (8, {"witness": {"x": "9^9^9^9"}}),
        (8, {"witness": {"x": 2}}),
        (8, {"witness": {"x": "2", "y": "0"}}),
        (8, {"witness": {}}),
        (8, {"witness": None}),
        (8, {"values": {"left": "8", "right": "7"}}),
        (8, {"vars": {"x": "real (-oo, 1]"}}),
        (8, {"assume": ["x < 1"]}),
        (8, {"statement": "exp(x) >= 1 + x"}),
        (8, {"vacuous": True}),
        (9, {"witness": {"x": "3", "y": "3"}}),  # outside the domain
        (9, {"statement": "x^2 + y^2 >= 2*x*y"}),
        (10, {"vars": {"x": "real (0, 1]"}}),
        (10, {"part": "x"}),
        (7, {"trusts": []}),
        (7, {"trusts": None}),
        (0, {"trusts": ["z3"]}),
        (0, {"certificate": None}),
        (0, {"certificate": {"format": 3, "proofs": []}}),
        (0, {"vars": None}),
        (0, {"statement": "log(1+x) <="}),
        (0, {"assume": ["x < -2"], "certificate": {"format": 1, "proofs": []}}),
        (0, {"verdict": "skipped", "vacuous": True}),
        (11, {"assume": ["x^2 - 1 < x"]}),
    ],
)
def test_these_alterations_are_rejected_with_a_reason(report, number, change):
    outcome = replay(report["results"][number] | change)
    assert outcome.replayed is False and outcome.reason


def test_no_result_replays_under_another_verdict(report):
    verdicts = ["proved", "refuted", "undefined", "failed", "tested", "skipped"]
    for result, verdict in product(report["results"], verdicts):
        assert (replay(result | {"verdict": verdict}).replayed is True) == (
            verdict == result["verdict"]
        )


def test_a_result_with_no_evidence_is_neither_replayed_nor_rejected(tmp_path, capsys):
    results = [
        {"id": "a", "statement": "x > 0", "verdict": "tested", "vars": {"x": "real"}},
        {"id": "b", "statement": "A lemma.", "verdict": "proved", "kind": "identity"},
    ]
    status, output = run(tmp_path, capsys, {"format": 1, "results": results}, "--json")
    assert status == 0
    assert [result["replayed"] for result in json.loads(output.out)["results"]] == [None, None]


@pytest.mark.parametrize("path", sorted(FORGED.glob("*.json")), ids=lambda path: path.stem)
def test_a_forged_report_is_rejected(path):
    (outcome,) = lemmacheck.verify(path)
    assert outcome.replayed is False and outcome.reason


def test_the_claim_is_shown_as_it_was_read(report):
    outcome = replay(report["results"][0] | {"statement": "ln(1+x)≤x"})
    assert (outcome.replayed, outcome.statement) == (True, "log(1 + x) <= x")


def test_a_proof_under_assumptions_has_a_point_that_meets_them(report):
    result = report["results"][4]
    assert Fraction(result["point"]["x"]) * Fraction(result["point"]["y"]) >= 1
    assert "does not meet" in replay(result | {"point": {"x": "1", "y": "0"}}).reason


def test_an_equation_with_no_exact_solution_is_named_in_trusts():
    result = decide(read_claim("x < 3", {}, ["exp(x) + x == 3"]), timeout=4)
    assert (result.verdict, result.point, result.trusts) == ("proved", None, [NO_POINT])
    assert lemmacheck.verify(result)[0].trusts == [NO_POINT]


def test_a_report_records_the_versions_of_the_libraries(report):
    assert report["versions"]["python-flint"] == flint.__version__


def test_a_best_constant_lies_in_its_domain():
    (result,) = json.loads((FORGED / "best-direction-flipped.json").read_text())["results"]
    best = result["best"]
    best |= {"direction": "smallest", "text": best["text"].replace("largest", "smallest")}
    assert replay(result).replayed
    best["claim"]["vars"]["C"] = "real [0, 1)"
    assert replay(result).reason == "C is not in its domain"


def test_only_the_kernel_sets_a_verdict_to_proved():
    setting = re.compile(r'(?<![=!]=)(verdict[\w., ]* ?= ?|"verdict": |result\()"proved"')
    root = Path(__file__).parents[3]
    files = [
        path for room in ("proofs_checks", "lemmacheck") for path in (root / room).rglob("*.py")
    ]
    found = {path.name for path in files if setting.search(path.read_text())}
    assert found - {"verifying.py"} == {"verdicts.py"}  # it labels a stored repair to replay it
