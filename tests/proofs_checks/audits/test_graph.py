"""What the tool works out from the verdicts and the uses."""

import pytest

from lemmacheck import InputError, audit
from lemmacheck.proofs_checks import Paper, equal

CHECKS = {
    "proved": lambda: equal(1, 1),
    "refuted": lambda: equal(1, 2),
    "tested": lambda: equal(1.0, 1, tolerance=0),
    "failed": lambda: equal(2.0, 1, tolerance=0),
    "error": lambda: 1 / 0,
}


def build(items):
    """A paper from ids and the verdicts that their own checks give, with any options."""
    paper = Paper("p")
    for id, spec in items.items():
        verdict, options = (spec, {}) if isinstance(spec, str) else spec
        if verdict == "follows":
            paper.follows(id, "A statement.", **options)
        else:
            CHECKS[verdict].__doc__ = "A statement."
            paper.certificate(id, method="a computation", **options)(CHECKS[verdict])
    return paper


def standing(items, id):
    paper = build(items)
    whole, alone = audit(paper)[f"p/{id}"], audit(paper, only=id)
    assert [result.standing for result in alone] == [whole.standing]
    return {remark["kind"]: [id[2:] for id in remark["ids"]] for remark in whole.standing}


def test_a_fault_travels_up_through_what_is_only_tested():
    items = {"a": "tested", "a/step-1": "refuted", "b": ("tested", {"uses": ["a"]})}
    assert standing(items, "b") == {"rests-on-refuted": ["a/step-1"]}
    assert audit(build(items))["p/b"].verdict == "tested"


def test_a_fault_stops_at_what_is_proved_anyway():
    items = {"a": "proved", "a/step-1": "refuted", "b": ("tested", {"uses": ["a"]})}
    assert standing(items, "a") == {"holds-despite-proof": ["a/step-1"]}
    assert standing(items, "b") == {}


def test_a_failed_step_is_not_a_refuted_one():
    assert standing({"a": "tested", "a/step-1": "failed"}, "a") == {}


def test_sound_once_every_fault_is_corrected():
    items = {"a": "refuted", "a/corrected": "proved", "b": "refuted"}
    items["c"] = ("tested", {"uses": ["a", "b"]})
    assert standing(items, "a") == {"sound-once-corrected": ["a/corrected"]}
    assert "sound-once-corrected" not in standing(items, "c")
    assert "sound-once-corrected" not in standing(items | {"b/corrected": "refuted"}, "c")
    mended = standing(items | {"b/corrected": "tested"}, "c")
    assert mended["sound-once-corrected"] == ["a/corrected", "b/corrected"]


def test_what_is_not_proved_is_sound_only_as_far_as_checked():
    paper = build({"a": "tested", "a/step-1": "refuted", "a/step-1/corrected": "proved"})
    statement, step, _ = audit(paper)
    assert statement.standing[-1]["text"].endswith("(as far as checked)")
    assert step.standing[-1]["text"] == "sound once corrected, by a/step-1/corrected"


def test_a_correction_that_rests_on_a_fault_mends_nothing():
    items = {"a": "refuted", "b": "refuted", "b/corrected": ("tested", {"uses": ["a"]})}
    assert standing(items, "b") == {}


@pytest.mark.parametrize(("printed", "weak"), [("refuted", True), ("proved", False)])
def test_true_but_too_weak_for_its_use(printed, weak):
    items = {
        "lemma": "proved",
        "lemma/corrected": "proved",
        "theorem": "tested",
        "theorem/step-use": (printed, {"uses": ["lemma"]}),
        "theorem/step-use/corrected": ("proved", {"uses": ["lemma/corrected"]}),
    }
    assert standing(items, "lemma") == ({"too-weak": ["theorem/step-use"]} if weak else {})


@pytest.mark.parametrize(
    ("own", "step", "verdict"),
    [
        ("tested", "proved", "proved"),
        ("follows", "proved", "proved"),
        ("tested", "tested", "tested"),
        ("follows", "tested", "tested"),
        ("tested", "refuted", "tested"),
        ("follows", "refuted", "skipped"),
        ("follows", "error", "skipped"),
        ("refuted", "proved", "refuted"),
        ("failed", "proved", "failed"),
        ("error", "proved", "skipped"),
    ],
)
def test_proved_by(own, step, verdict):
    options = {"proved_by": ["a/step-1", "a/step-2"], "cites": ["Bernstein's inequality"]}
    paper = build({"a": (own, options), "a/step-1": "proved", "a/step-2": step})
    for result in (paper.run("a"), audit(paper, only="a")[0]):
        assert result.verdict == verdict
        assert ("Bernstein's inequality" in (result.trusts or ())) == (verdict == "proved")


def test_proved_steps_alone_prove_nothing():
    assert audit(build({"a": "tested", "a/step-1": "proved"}))["p/a"].verdict == "tested"


def test_trust_is_handed_up():
    paper = build(
        {
            "top": ("follows", {"proved_by": ["middle"]}),
            "middle": ("follows", {"proved_by": ["base"], "cites": ["Fubini"]}),
            "base": "proved",
        }
    )
    assert {"Fubini", "the audit's code"} < set(paper.run("top").trusts)


@pytest.mark.parametrize(
    ("items", "words"),
    [
        ({"lemma-1": "proved", "b": ("proved", {"uses": ["lemma1"]})}, "did you mean 'lemma-1'"),
        ({"a": ("proved", {"proved_by": ["a"]})}, "a cycle: a uses a"),
        ({"a": "proved", "a/step-1": ("proved", {"uses": ["a"]})}, "a cycle"),
        ({"a/step-1": "proved"}, "no parent"),
    ],
)
def test_a_broken_graph_is_an_error(items, words):
    with pytest.raises(InputError, match=rf"test_graph.py:\d+: .*{words}"):
        audit(build(items))


def test_items_are_reported_under_their_parents():
    paper = build({"b": "proved", "a": "proved"})
    paper.include(build({"b/trained-x": "tested"}))
    assert [result.id for result in audit(paper)] == ["p/b", "p/b/trained-x", "p/a"]


def test_a_fault_of_the_scan_is_not_a_fault_in_the_proof():
    paper = Paper("p")
    paper.claim("a", "x^2 >= 0")
    paper.claim("a/step-1", "x^2 > 0", origin="transcription")
    paper.claim("a/step-2", "x^2 > 1")
    remarks = {remark["kind"]: remark["ids"] for remark in audit(paper)["p/a"].standing}
    assert remarks == {"holds-despite-scan": ["p/a/step-1"], "holds-despite-proof": ["p/a/step-2"]}
