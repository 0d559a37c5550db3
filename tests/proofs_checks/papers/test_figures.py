"""Every bundled figure can be drawn, and its findings can fail."""

import csv
import io

import numpy as np
import pytest
from scipy import integrate

from lemmacheck import train
from lemmacheck.models import Prompts, draw_prompts, read_config
from lemmacheck.proofs_checks import Sheet
from lemmacheck.proofs_checks.figures.catalogue import bundled_figures
from lemmacheck.proofs_checks.figures.figure import PRESETS
from lemmacheck.proofs_checks.figures.sheet import as_csv
from lemmacheck.proofs_checks.papers.lsa_optimality import figures as lsa
from lemmacheck.proofs_checks.papers.markov_mixture import figures as markov

FIGURES = {figure.id: figure for figure in bundled_figures()}


def test_the_figures_are_those_of_the_papers():
    numbers = {"markov-mixture": range(1, 4), "lsa-optimality": range(2, 13)}
    assert list(FIGURES) == [f"{paper}/figure-{n}" for paper, ns in numbers.items() for n in ns]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_run_of_a_preset_is_a_valid_config(preset):
    runs = [run for f in FIGURES.values() if f.runs for run in f.runs(preset).values()]
    assert {read_config(run).kind for run in runs} == {"transformer", "lsa", "gpt"}


def test_the_paper_preset_has_the_papers_sizes():
    sweep = read_config(FIGURES["markov-mixture/figure-1"].runs("paper")[2, 1024])
    assert (sweep.model.layers, sweep.model.width, sweep.model.ff_width) == (4, 128, 128)
    assert (sweep.training.examples, sweep.training.batch) == (204_800, 512)
    gpt = read_config(FIGURES["lsa-optimality/figure-4"].runs("paper")["independent", "standard"])
    assert (gpt.model.width, gpt.training.steps, gpt.training.rate) == (256, 50_000, 1e-4)


@pytest.fixture
def small_test_sets(monkeypatch):
    monkeypatch.setattr(markov.setup, "TEST_SEQUENCES", 1)
    monkeypatch.setattr(markov.retrieval, "PROMPTS", 50)
    monkeypatch.setattr(lsa.accuracy, "PROMPTS", 50)
    monkeypatch.setattr(lsa.landscape, "EXACT_LENGTHS", lsa.landscape.TRAINED_LENGTHS)
    monkeypatch.setitem(lsa.accuracy.PROMPTS_FOR_LEARNERS, "quick", 10)
    monkeypatch.setitem(lsa.attention.PROMPTS, "quick", 10)


@pytest.mark.parametrize("id", FIGURES)
def test_a_figure_of_untrained_models_misses_a_finding(id, small_test_sets, tmp_path):
    figure, models = FIGURES[id], {}
    for name, run in (figure.runs("quick") if figure.runs else {}).items():
        one_step = run["training"] | {"steps": 1, "rate": 1e-9, "examples": 500}
        models[name] = train(run | {"training": one_step}, tmp_path / str(len(models)))
    if id == "lsa-optimality/figure-7":  # its finding holds for any positive weights
        models["dense"].weights["Q"] *= -1
    sheet = Sheet(figure, "quick", models, seed=0)
    figure.draw(sheet)
    assert all(finding["held"] for finding in sheet.findings) == (not models)
    rows = list(csv.DictReader(io.StringIO(as_csv(sheet))))
    assert len({row["panel"] for row in rows}) >= 2 and sheet.notes


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0.7, 1)])
def test_the_bayes_baseline_is_the_posterior_mean(low, high):
    config = read_config({"model": {"kind": "gpt"}, "data": {"d": 2, "low": low, "high": high}})
    chains = np.array([[[1, 1, 0], [0, 1, 1], [1, 1, 0]]])  # 11 three times, 10 once, then a label
    found = lsa.baselines.bayes_predictions(config, Prompts(chains[..., :2], chains[..., 2], None))
    mass, moment = (integrate.quad(lambda t, k=k: t**k * (1 - t), low, high)[0] for k in (3, 4))
    assert found[0, -1] == pytest.approx(moment / mass)


def test_each_learner_sees_only_the_examples_before_the_query():
    x = np.array([[[0.0], [1.0]] * 6])
    y = np.concatenate([x[:, :10, 0], 1 - x[:, 10:, 0]], axis=1)  # the queries' labels mislead
    for guesses in lsa.baselines.learner_predictions(Prompts(x, y, y), [1, 9, 10]).values():
        assert guesses[0] == pytest.approx([0, 1, 0], abs=1e-9)


def test_the_expected_scores_are_the_mean_scores(tmp_path):
    tables = {"model": {"kind": "lsa", "variant": "dense"}, "data": {"n": 2}}
    model = train(tables | {"training": {"steps": 0, "examples": 1}}, tmp_path)
    scores = model.attention(draw_prompts(model.config, 100_000))
    assert lsa.variants.expected_scores(model) == pytest.approx(scores[0, :2], abs=0.01)
