"""The lsa-optimality audit catches planted faults, and its page of findings tells the truth."""

import re
import runpy
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.papers.lsa_optimality import (
    bounds,
    convexity,
    layers,
    minimiser,
    printed,
)
from lemmacheck.proofs_checks.papers.lsa_optimality.audit import paper
from lemmacheck.proofs_checks.results.wording import verdict_text

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "papers" / "findings-lsa-optimality.md").read_text(encoding="utf-8")
ROW = re.compile(r"^\| `(\S+)` \| ([\w*]+) \|([^|]*)\|", re.MULTILINE)
ROWS = {id: (verdict, witness) for id, verdict, witness in ROW.findall(PAGE)}
EXACT = [id.partition("/")[2] for id in paper.ids if not paper[id].options.get("needs")]
CAUGHT = ("refuted", "undefined", "failed")


@pytest.mark.parametrize("id", ROWS)
def test_the_page_gives_each_verdict_and_witness(id, run):
    verdict, witness = ROWS[id]
    assert verdict_text(run(paper, id)) == verdict
    for name, value in re.findall(r"(\w+) = (\[.*?\]|[^, ]+)", witness):
        assert run(paper, id).witness[name] == value


def test_the_page_lists_every_fault():
    assert {id for id in EXACT if paper[id].options.get("expect")} <= ROWS.keys()


def test_the_page_lists_every_undecided_step_and_they_are_few(run):
    steps = [id for id in EXACT if id.rpartition("/")[2].startswith("step-")]
    undecided = {id for id in steps if run(paper, id).verdict not in ("proved", "refuted")}
    assert undecided == {id for id, *_ in ROW.findall(PAGE.partition("not decided")[2])}
    assert len(undecided) <= len(steps) / 5


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("lemma-1", "less_than(0, minor", "less_than(p / 100, minor"),
        ("lemma-1/step-gradient", "2 * E(", "E("),
        ("lemma-1/step-xy-xy", "(3 * n)", "(4 * n)"),
        ("lemma-1/step-yy-yy-value", "p^2/6", "p^2/5"),
        ("lemma-1/labels", "next_one(x)", "p01"),
        ("lemma-1/solution", "12 - k", "13 - k"),
        ("lemma-1/limit", "p / 3", "p / 4"),
        ("lemma-1/decreasing", ".diff(p))", ".diff(p) + (1 - p) / 5)"),
        ("lemma-1/step-yy-yy-value", "p01, 0, 1)", "p01, 0, 2)"),
        ("eq-9", "* A * query", "* Q_last * query"),
        ("eq-10/corrected", "(X2 + r) / (2 * X1)", "(X2 + r) / 2"),
        ("proposition-1/step-regroup", "a2*v1)", "a2*v2)"),
        ("proposition-1/discriminant", "k * p + 3", "k * p + 2"),
        ("proposition-1/discriminant/short", "- 207", "- 100"),
        ("proposition-1/discriminant/long", "- 207", "- 217"),
        ("proposition-1/true-minimum", "/ 72", "/ 73"),
        ("lemma-2/step-yy-yy", "q*u*w/6", "q*u*w/3"),
        ("lemma-2/inverse/corrected", "(s + m**2)", "(s + m**2 / 9)"),
        ("lemma-2/kernel", "Bernoulli(p11)", "Bernoulli(1 - p11)"),
        ("example-1", "ones * (ones - 1)", "ones * ones"),
        ("example-1/gap-hypothesis", "p * (1 - p)", "p"),
        ("eq-11/corrected", "d - k for", "d + 1 - k for"),
        ("eq-11/features", "G * A * x", "G * G * A * x"),
        ("lemma-3/ranks", "derived(d, n, p)", "derived(d, n, 1)"),
        ("lemma-4/corrected", "(j, d + 1)", "(j, d)"),
        ("lemma-4/corrected/step-powers", "entry(k + 1)", "entry(k + 2)"),
        (
            "lemma-4/corrected/step-given-kernel",
            "model.mean(s * t) * model.mean(u * v)",
            "model.mean(s * t * u * v)",
        ),
        ("example-2/origin", "moments.b[6:, :]", "moments.b[:6, :]"),
        ("appendix-b/equal-bounds", "best(1, 100, p)", "best(1, 1, p)"),
        ("lemma-4/step-double-sum", "n * (n - 1)", "n * n"),
        ("lemma-4/no-solution", "printed_H", "factorised_H"),
        ("lemma-4/cost-of-factorising", "28786", "28787"),
        ("theorem-1/computed", "found.projected", "found.relaxed"),
        ("theorem-1/computed", "optimal_relaxed_loss", "optimal_relaxed_loss * 101 / 100"),
        ("lemma-3/step-pick", "== a[i]", "== a[K]"),
        ("theorem-1/upper-is-loose", "projected", "upper"),
        ("example-2/corrected", "1824", "1825"),
        ("example-2/loss", "printed.EXAMPLE_2_XSTAR", "moments.xstar"),
        ("appendix-b", "found.projected", "found.upper"),
        ("appendix-b/lower-bound", "Fraction(13,", "Fraction(12,"),
        ("proposition-3/corrected", "prediction(**network)", "prediction(**network) * 2"),
        ("proposition-3/step-recursion/corrected", "c * LABELS", "c * Y"),
        ("proposition-3/corrected/step-jacobian", "** 2 / 2", "** 2"),
        ("proposition-3/step-sign/corrected", "-(weights", "(weights"),
        ("claim-1", "+ corner)", "- corner)"),
        ("claim-2", "query @ theta", "query**2 @ theta"),
        ("remark-1/corrected", ">= -(", ">= -11/10*("),
        ("entropy-rates", "(49, 39, 39)", "(52, 39, 39)"),
        ("entropy-rates/exact", "Fraction(35, 72)", "Fraction(1, 2)"),
    ],
)
def test_a_planted_fault_is_caught(id, old, new):
    assert paper.run(id, plant=(old, new)).verdict in CAUGHT


@pytest.mark.parametrize(("id", "formulas"), [("1", "lemma_1"), ("2", "lemma_2")])
def test_a_misprint_in_H_is_caught_and_undoes_the_proposition(monkeypatch, id, formulas):
    H, b = getattr(printed, formulas)()
    H[2, 2] *= 2
    monkeypatch.setattr(printed, formulas, lambda: (H, b))
    assert paper.run(f"lemma-{id}").verdict == "refuted"
    assert paper.run(f"proposition-{id}/corrected").verdict != "proved"


@pytest.mark.parametrize(
    ("id", "table", "key", "wrong"),
    [
        ("proposition-1/discriminant/between", minimiser.THRESHOLDS, 9, 91727),
        ("lemma-3/boundary", convexity.RANKS, 1, (0, 3, 3)),
        ("theorem-1/true-minimum", bounds.MINIMA, next(iter(bounds.MINIMA)), 440192650),
    ],
)
def test_a_wrong_figure_in_a_table_is_caught(monkeypatch, id, table, key, wrong):
    monkeypatch.setitem(table, key, wrong)
    assert paper.run(id).verdict == "refuted"


def test_a_repair_that_is_not_needed_is_caught(monkeypatch):
    monkeypatch.setattr(layers, "REPAIRS", (*layers.REPAIRS, "spare"))
    assert paper.run("proposition-3/three-repairs").verdict == "refuted"


def test_the_search_of_example_2_finds_a_true_vector(monkeypatch):
    true = [0.02, -0.485, 0.88, 0.93, -1.10, 0.10, 0.04, 1.82, -0.12, -0.30, 0.35, 0.44]
    monkeypatch.setattr(printed, "EXAMPLE_2_XSTAR", true)
    assert paper.run("example-2").verdict == "tested"


def test_the_tutorial_derives_the_step_size_and_is_short():
    path = ROOT / "examples" / "linear_regression.py"
    tutorial = runpy.run_path(str(path))["paper"]
    assert len(path.read_text().splitlines()) < 100
    verdicts = [tutorial.run(id).verdict for id in tutorial.ids]
    assert verdicts == ["proved", "proved", "tested", "tested", "refuted", "proved"]
    assert tutorial.run("theorem-1", plant=("n / (n + d + 1)", "n / (n + d)")).verdict == "refuted"
