import json
import subprocess
import sys
import time
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

from lemmacheck import InputError, check, check_file, verify
from lemmacheck.proofs_checks.deciding import cache, checking
from lemmacheck.proofs_checks.jobs import Job
from lemmacheck.proofs_checks.results.report import Interrupted
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.language.claims import read_claim

PATIENT = 60


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("LEMMACHECK_CACHE_DIR", str(tmp_path / "cache"))

    def claim_file(*claims):
        records = [{"claim": claim} if isinstance(claim, str) else claim for claim in claims]
        (tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, records)))
        return tmp_path / "claims.jsonl"

    return claim_file


def cached(path, **options):
    return [result.cached for result in check_file(path, timeout=PATIENT, **options)]


def test_text_latex_and_sympy_give_the_same_result():
    n = sympy.Symbol("n", integer=True, positive=True)
    results = [
        check("n^2 <= 2^n", {"n": "int [1, oo)"}, "n < 9", timeout=PATIENT),
        check(r"n^2 \le 2^n", {"n": "int [1, oo)"}, ["n < 9"], latex=True, timeout=PATIENT),
        check(n**2 <= 2**n, assume=n < 9, timeout=PATIENT),
    ]
    for result in results:
        assert (result.statement, result.assume) == ("n^2 <= 2^n", ["n < 9"])
        assert (result.verdict, result.witness) == ("refuted", {"n": "3"})


def test_the_verdict_is_that_of_the_claim_at_its_best_constant():
    result = check("x*(1 - x) <= C", best="C", timeout=PATIENT)
    assert (result.verdict, result.statement) == ("proved", "x*(1 - x) <= 1/4")
    assert Fraction(result.best["holds_at"]) == Fraction(1, 4)
    assert verify(result)[0].replayed
    other = check("x^2 >= 0", timeout=PATIENT)
    assert verify(replace(other, best=result.best))[0].replayed is False


def test_a_claim_that_no_constant_saves_is_refuted():
    result = check("x <= C", best="C", timeout=PATIENT)
    assert (result.verdict, result.statement) == ("refuted", "x <= C")
    assert verify(result)[0].replayed


def test_a_result_gives_its_statement_to_sympy():
    x = sympy.Symbol("x")
    result = check("0 <= x^2 < x", timeout=PATIENT)
    assert result.to_sympy().subs(x, sympy.Rational(1, 2)) == sympy.true
    assert result.to_sympy().subs(result.witness) == sympy.false
    with pytest.raises(InputError, match="not a typed claim"):
        Result(id="lemma", statement="It holds.", verdict="tested").to_sympy()


@pytest.mark.parametrize(
    "options",
    [
        {"timeout": 0},
        {"timeout": "1"},
        {"seed": 0.5},
        {"best": "C"},
        {"best": ""},
        {"best": 1},
        {"vars": ["x"]},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        check("x^2 >= 0", **options)


def test_a_job_that_hangs_costs_one_claim(write, monkeypatch):
    usual = checking._job
    monkeypatch.setattr(
        checking,
        "_job",
        lambda claim, options: (
            Job(time.sleep, (600,), 0.1) if claim.domains else usual(claim, options)
        ),
    )
    report = check_file(write("x < 1", "1 < 2"), timeout=PATIENT)
    assert [result.verdict for result in report] == ["skipped", "proved"]
    assert "time limit" in report[0].reason


def test_an_interrupted_run_keeps_its_results(write):
    def interrupt(done, total, latest):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        check_file(write("1 < 2", "2 < 3"), jobs=1, progress=interrupt, timeout=PATIENT)
    assert [result.statement for result in caught.value.report] == ["1 < 2"]


def test_only_what_changed_is_checked_again(write):
    square = {"claim": "n^2 >= n", "vars": {"n": "int"}}
    assert cached(write("1 < 2", "2 < 1", square)) == [False, False, False]
    path = write({"claim": "1<2", "id": "renamed"}, "2 < 1", {**square, "vars": {}}, square)
    report = check_file(path, timeout=PATIENT)
    assert [(result.verdict, result.cached) for result in report] == [
        ("proved", True),
        ("refuted", True),
        ("refuted", False),
        ("proved", True),
    ]
    assert report[0].id == "renamed"
    assert not any(cached(path, cache=False))
    assert not any(cached(path, seed=1))


@pytest.mark.parametrize("changed", ["source_hash", "installed_versions"])
def test_new_source_code_or_a_new_library_empties_the_cache(write, monkeypatch, changed):
    path = write("1 < 2")
    cached(path)
    monkeypatch.setattr(cache, changed, lambda: "0" * 32)
    assert cached(path) == [False]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:80], lambda data: data.replace(b"refuted", b"proved"), lambda _: b"\xff"],
)
def test_a_damaged_cache_is_a_miss(write, damage):
    path = write("2 < 1")
    cached(path)
    (kept,) = cache.cache_folder().glob("*/*")
    kept.write_bytes(damage(kept.read_bytes()))
    (result,) = check_file(path, timeout=PATIENT)
    assert (result.verdict, result.cached) == ("refuted", False)
    assert cached(path) == [True]


def test_a_cache_that_cannot_be_written_is_no_error(write):
    cache.cache_folder().write_text("a file, not a folder")
    assert cached(write("1 < 2")) == [False]


@pytest.mark.parametrize("verdict", ["tested", "skipped"])
def test_undecided_results_are_not_kept(write, verdict):
    store, claim = cache.Cache({}), read_claim("x < 1")
    store.put(claim, Result(id="a", statement="x < 1", verdict=verdict))
    assert store.get(claim) is None


def test_a_script_needs_no_main_guard_and_loads_nothing_heavy(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, lemmacheck\n"
        f"print(lemmacheck.check('x^2 >= 0', timeout={PATIENT}).verdict)\n"
        "print(sorted({'sympy', 'scipy', 'numpy', 'z3', 'hypothesis'} & set(sys.modules)))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["proved", "[]"]
