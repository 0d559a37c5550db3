"""The trained checks pass on models trained from scratch, and fail on those that should fail."""

import dataclasses
import subprocess
import sys
from pathlib import Path

import pytest

from lemmacheck import InputError, train
from lemmacheck.models import reference_checkpoint
from lemmacheck.proofs_checks.papers.lsa_optimality.audit import paper as lsa
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper as markov

EXAMPLES = Path(__file__).parents[3] / "examples"
TRAINED = [
    (paper, id) for paper in (markov, lsa) for id in paper.ids if paper[id].options.get("model")
]


def verdicts(checkpoint):
    """The verdicts of the trained checks that apply. The others must give their reason."""
    results = [paper.run(id, model=checkpoint) for paper, id in TRAINED]
    skipped = [result for result in results if result.verdict == "skipped"]
    assert all("hypotheses are unmet" in result.reason and not result.error for result in skipped)
    return {r.id.partition("/")[2]: r.verdict for r in results if r.verdict != "skipped"}


ANY_K = dict.fromkeys(
    ["theorem-4/any-network-65", "theorem-4/any-network-70", "eq-19/any-network"], "tested"
)


def test_the_example_transformer_retrieves(tmp_path):
    train(EXAMPLES / "train_markov.toml", tmp_path)
    retrieval = dict.fromkeys(["theorem-1/trained-retrieval", "theorem-1/trained-bound"], "tested")
    assert verdicts(tmp_path) == retrieval | ANY_K


def test_the_example_lsa_reaches_its_optimum(tmp_path):
    train(EXAMPLES / "train_lsa.toml", tmp_path)
    assert verdicts(tmp_path) == {
        "theorem-1/trained-d1": "tested",
        "lemma-1/trained-optimum": "tested",
    }


@pytest.mark.parametrize(
    "tables",
    [
        {"model": {"kind": "gpt"}},
        {"model": {"kind": "lsa", "variant": "softmax"}},
        {"model": {"kind": "lsa", "layers": 2}},
        {"model": {"kind": "lsa"}, "data": {"correlation": 0.5}},
        {"model": {"kind": "lsa"}, "data": {"d": 4, "n": 2}},
    ],
)
def test_every_check_skips_a_model_that_no_theorem_covers(tables, tmp_path):
    train(tables | {"training": {"steps": 0, "examples": 10}}, tmp_path)
    assert verdicts(tmp_path) == {}


@pytest.mark.parametrize(
    ("reference", "paper", "id"),
    [
        ("markov-2", markov, "theorem-1/trained-retrieval"),
        ("markov-2", markov, "theorem-1/trained-bound"),
        ("markov-1024", markov, "theorem-4/trained-learning"),
        ("markov-four-states", markov, "theorem-5/trained-bound"),
        ("markov-short", markov, "theorem-3/trained-short"),
        ("markov-short", markov, "theorem-4/trained-bound"),
        ("lsa-d1", lsa, "lemma-1/trained-optimum"),
        *[(f"lsa-d{d}", lsa, f"theorem-1/trained-d{d}") for d in (1, 2, 3)],
    ],
)
def test_an_untrained_model_fails(reference, paper, id, tmp_path):
    tables = reference_checkpoint(reference).config.tables()
    tables["training"]["steps"] = 0
    train(tables, tmp_path)
    assert paper.run(id, model=tmp_path).verdict == "failed"


@pytest.mark.parametrize(
    ("claimed", "real", "id"),
    [
        ("markov-2", "markov-1024", "theorem-1/trained-retrieval"),
        ("markov-2", "markov-1024", "theorem-1/trained-bound"),
        ("markov-1024", "markov-2", "theorem-4/trained-learning"),
    ],
)
def test_a_model_trained_on_the_wrong_k_fails(claimed, real, id, tmp_path):
    weights = reference_checkpoint(real).weights
    dataclasses.replace(reference_checkpoint(claimed), weights=weights).save(tmp_path / "model")
    assert markov.run(id, model=tmp_path / "model").verdict == "failed"


def test_a_training_set_of_another_law_is_not_within_sampling_error(tmp_path):
    tables = reference_checkpoint("lsa-d1").config.tables()
    tables["data"]["p"] = 0.35
    other = train(tables, tmp_path)
    dataclasses.replace(other, config=reference_checkpoint("lsa-d1").config).save(
        tmp_path / "model"
    )
    result = lsa.run("lemma-1/trained-optimum", model=tmp_path / "model")
    assert (result.verdict, result.link) == ("failed", "the Wald statistic: left <= right")


def test_theorems_3_and_4_say_that_their_hypotheses_are_unmet():
    assert "K >= 4488, and this model has K = 1024" in markov.run("theorem-3/trained-bound").reason
    result = markov.run("theorem-4/trained-bound", model=reference_checkpoint("markov-1024"))
    assert "e+45, and this model has K = 1024" in result.reason


def test_theorem_4_passes_the_reference_and_the_bayes_predictor_itself():
    assert markov.run("theorem-4/trained-bound").verdict == "tested"
    exact = (
        "counts, trained, bayes = predictions(model, prompt)",
        "counts, _, bayes = predictions(model, prompt); trained = bayes",
    )
    assert markov.run("theorem-4/trained-bound", plant=exact).verdict == "tested"


@pytest.mark.parametrize(
    ("paper", "id", "plant"),
    [
        (
            markov,
            "theorem-4/any-network-65",
            ("each.bayes, each.trained", "each.trained, each.bayes"),
        ),
        (markov, "theorem-4/any-network-70", ("2 / (T - T0)", "3 / (T - T0)")),
        (markov, "theorem-4/trained-bound", ("+ smoothing +", "+ smoothing / 2 +")),
        (markov, "eq-19/any-network", ("excess / 2", "excess / 20")),
        (lsa, "proposition-3/any-network-d2", ("-A[:-1]", "A[:-1]")),
        (lsa, "theorem-1/trained-d2", ("best.relaxed", "best.projected")),
    ],
)
def test_a_planted_fault_is_caught(paper, id, plant):
    assert paper.run(id, plant=plant).verdict == "failed"


def test_weights_that_do_not_fit_the_config_are_bad_input(tmp_path):
    weights = reference_checkpoint("lsa-d2").weights
    dataclasses.replace(reference_checkpoint("lsa-d1"), weights=weights).save(tmp_path / "model")
    with pytest.raises(InputError, match="model: weights/P has shape"):
        markov.run("theorem-1/trained-bound", model=tmp_path / "model")


def test_without_torch_the_checks_give_the_hint_and_the_exact_steps_still_run():
    script = """
import sys
sys.modules["torch"] = sys.modules["safetensors"] = None
from lemmacheck.proofs_checks.papers.lsa_optimality.audit import paper as lsa
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper as markov
print({p.run(id).reason for p in (lsa, markov) for id in p.ids if "/trained-" in id})
print(markov.run("theorem-2/step-43").verdict)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed.splitlines() == [
        "{\"it needs torch: pip install 'lemmacheck[torch]'\"}",
        "refuted",
    ]
