"""Each kind of check says no more than it has grounds for."""

import itertools
import re
import sys
from fractions import Fraction
from math import comb

import hypothesis
import pytest
from hypothesis import strategies as st
from scipy.stats import binom

from lemmacheck import InputError
from lemmacheck.proofs_checks import Paper, assume, at_most, equal, strategies, undefined
from lemmacheck.proofs_checks.audits.runners.probability import critical_count


def run(kind, check, *, seed=0, **options):
    paper = Paper("p")
    check.__doc__ = "A statement."
    getattr(paper, kind)("it", **options)(check)
    return paper.run("it", seed=seed)


def up_to(check, last, **options):
    return run("exhaustive", check, cases={"n": range(last + 1)}, coverage="small n", **options)


def test_cases_prove_only_when_declared_complete():
    assert up_to(lambda n: at_most(n, n * n), 9).verdict == "tested"
    result = up_to(lambda n: at_most(n, n * n), 9, complete=True)
    assert (result.verdict, result.trusts) == ("proved", ["the audit's code"])
    assert up_to(lambda n: at_most(n / 2, n, tolerance=0), 9, complete=True).verdict == "tested"


def test_no_case_is_no_proof():
    assert up_to(lambda n: at_most(1, 0), -1, complete=True).verdict == "skipped"
    result = up_to(lambda n: assume(n > 99, "n > 99"), 9, complete=True)
    assert result.verdict == "skipped"
    assert "10 tried" in result.reason
    assert "n > 99" in result.reason


def test_unmet_hypotheses_are_counted():
    result = up_to(lambda n: assume(n >= 4, "n >= 4") or at_most(n * n, 2**n), 9)
    assert "6 cases" in result.coverage
    assert "4 more left out (unmet: n >= 4)" in result.coverage


def test_the_first_fault_is_the_witness():
    result = up_to(lambda n: at_most(n * n, 2**n), 9)
    assert (result.verdict, result.witness, result.origin) == ("refuted", {"n": "3"}, "paper")
    assert result.values == {"left": "9", "right": "8"}
    result = up_to(lambda n: equal(n, n) if n != 2 else undefined("the mean"), 9)
    assert (result.verdict, result.witness, result.part) == ("undefined", {"n": "2"}, "the mean")


def test_a_fault_that_does_not_repeat_is_no_refutation():
    calls = itertools.count()
    assert up_to(lambda n: equal(next(calls), 1), 0).error
    cases = [{"items": [1, 1, 1]}]
    assert run("exhaustive", lambda items: equal(items.pop(), 0), cases=cases, coverage="").error


def test_an_exception_names_its_line_and_its_smallest_case():
    listed = up_to(lambda n: equal(1 // (n - 4), 0) if n > 3 else [], 9)
    drawn = run(
        "property", lambda n: equal([0] * 4, [0, 0, 0, 0][n]), given={"n": st.integers(0, 99)}
    )
    for result in (listed, drawn):
        assert (result.verdict, result.error) == ("skipped", True)
        assert re.search(r"test_kinds.py:\d+: \w+Error: .*, in the case n = 4$", result.reason)


def test_tightness_is_the_largest_ratio():
    result = up_to(lambda n: at_most(comb(20, n), 2**20), 20)
    assert result.tightness["at"] == {"n": "10"}
    assert result.tightness["ratio"] == 184756 / 1048576


def test_the_plot_stays_small_and_ends_at_the_tightest_case():
    points = up_to(lambda n: at_most(n, n + 1), 2000).plot["points"]
    assert 20 < len(points) <= 60
    assert points[-1] == [2000, 2001]
    assert min(points)[0] < 200


def test_a_search_that_matches_nowhere_fails_and_shows_the_closest():
    options = {"cases": {"n": range(9)}, "coverage": "n below 9"}
    result = run("search", lambda n: equal([n, n * n], [5, 24]), **options)
    assert (result.verdict, result.witness) == ("failed", {"n": "5", "entry": "[1]"})
    result = run("search", lambda n: equal([n, n * n], [5, 25]), **options)
    assert result.verdict == "tested"
    assert "n = 5" in result.coverage


def test_a_property_shrinks_its_witness():
    result = run("property", lambda x: at_most(sum(x), 2), given={"x": strategies.prompts()})
    assert (result.verdict, result.witness) == ("refuted", {"x": "[1, 1, 1]"})


def test_known_examples_come_first():
    options = {"given": {"n": st.integers(0, 100)}, "examples": [{"n": 77}]}
    assert run("property", lambda n: at_most(n, 5), **options).witness == {"n": "77"}


def test_one_strategy_may_draw_all_arguments():
    given = st.integers(0, 9).map(lambda n: {"a": n, "b": n + 1})
    assert run("property", lambda a, b: at_most(a, b), given=given).verdict == "tested"


@pytest.mark.parametrize("leave_out", [assume, hypothesis.assume])
def test_a_property_whose_hypotheses_are_never_met_is_skipped(leave_out):
    result = run("property", lambda n: leave_out(n < 0), given={"n": st.integers(0, 20)})
    assert (result.verdict, result.error) == ("skipped", False)


def test_a_seed_fixes_what_is_drawn():
    def drawn(seed):
        seen, given = [], {"n": st.integers(0, 10**6)}
        run("property", lambda n: seen.append(n) or equal(n, n), given=given, seed=seed, trials=30)
        return seen

    assert drawn(1) == drawn(1) != drawn(2)


@pytest.mark.parametrize("trials", [1, 7, 200, 1000])
@pytest.mark.parametrize("delta", ["1/20", "1/2", "9/10"])
def test_the_critical_count_against_scipy(trials, delta):
    k, chance = critical_count(trials, Fraction(delta), Fraction(1, 10**4)), float(Fraction(delta))
    assert binom.sf(k - 1, trials, chance) <= 1e-4 * (1 + 1e-9) < binom.sf(k - 2, trials, chance)


@pytest.mark.parametrize(("bound", "verdict"), [(0.9, "tested"), (0.6, "failed")])
def test_a_probability_is_tested_or_failed(bound, verdict):
    result = run("probability", lambda rng: at_most(rng.random(), bound), delta=0.1, coverage="u")
    assert result.verdict == verdict
    assert "error rate 1e-06" in result.coverage


def test_too_few_trials_to_fail_are_no_test():
    result = run("probability", lambda rng: at_most(1, 0), delta=0.5, trials=5, coverage="u")
    assert result.verdict == "skipped"


@pytest.mark.parametrize(("value", "verdict"), [(0.25, "tested"), (2.0, "failed"), (2, "failed")])
def test_a_measurement_is_only_evidence(value, verdict):
    result = run("measurement", lambda: at_most(value, 1, label="KL"), coverage="one model")
    assert result.verdict == verdict
    assert f"{value:g}" in (result.values["left"] if result.values else result.coverage)


def test_a_missing_package_is_skipped_with_its_hint(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = run("measurement", lambda: 1 / 0, coverage="", needs="torch")
    assert (result.verdict, result.error) == ("skipped", False)
    assert "pip install 'lemmacheck[torch]'" in result.reason


def test_at_sizes():
    paper = Paper("p")
    paper.unchecked("it", "A bound.", reason="it is only an example")
    sizes = [{"n": 3}, {"n": 200}]
    paper.at_sizes("it", sizes, trivial=1)(lambda n: (at_most(2**n, 1024), Fraction(2**n, 100)))
    small, large = paper.run("it").sizes
    assert (small["met"], small["informative"]) == (True, True)
    assert (large["met"], large["informative"]) == (False, False)
    assert "1.61e+58" in large["text"]


def test_planting_changes_one_run_only():
    paper, factor = Paper("p"), 2
    paper.claim("typed", "x^2 + 1 >= 2*x")

    @paper.exhaustive("listed", cases={"n": range(5)}, coverage="n + 1 cases")
    def listed(n: int):
        """n + 1 is at most 2^n."""
        return at_most(n + 1, factor**n)

    assert paper.run("listed", plant=("n + 1", "n + 2")).verdict == "refuted"
    assert paper.run("typed", plant=("2*x", "3*x")).verdict == "refuted"
    assert [paper.run(id).verdict for id in paper.ids] == ["proved", "tested"]
    for id in paper.ids:
        with pytest.raises(InputError, match="absent"):
            paper.run(id, plant=("absent", "1"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"expct": "refuted"}, "did you mean 'expect'"),
        ({"expect": "false"}, "expect must be one of"),
        ({"uses": "lemma-1"}, "list of strings"),
        ({"timeout": 0}, "positive"),
        ({"note": 3}, "must be a string"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        Paper("p").claim("it", "1 < 2", **options)


def test_an_id_is_declared_once():
    paper = Paper("p")
    paper.claim("it", "1 < 2")
    with pytest.raises(InputError, match=r"already declared at .*test_kinds.py:\d+"):
        paper.claim("it", "1 < 3")
