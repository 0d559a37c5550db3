"""`reproduce` as a user runs it: files, verdicts, kept runs, the cost estimate, and a cluster."""

import csv
import importlib
import json
import threading
import time

import numpy as np
import psutil
import pytest
from matplotlib.image import imread

from lemmacheck import InputError, reproduce, train
from lemmacheck.cli.main import main
from lemmacheck.models import read_config
from lemmacheck.proofs_checks import Figure, Sheet, estimate_cost
from lemmacheck.proofs_checks.figures import runner
from lemmacheck.proofs_checks.figures.sweep import run_folder, sweep, unfinished
from lemmacheck.proofs_checks.results.report import Report

OWN_FIGURE = """
def draw(sheet):
    history = sheet.models["lsa"].history
    sheet.layout(1, 1)
    sheet.curve(sheet.panel("Loss"), "training", history["step"], history["loss"][:, 0])
    sheet.finding("the loss reaches 0", held=history["loss"].min() == 0, measured="costs $1 ^_")
"""


def lsa_run(**training):
    return {
        "model": {"kind": "lsa"},
        "training": {"optimizer": "statistics", "examples": 50, **training},
    }


def test_the_command_writes_a_figure_and_does_not_train_twice(tmp_path, capsys):
    command = ["reproduce", "lsa-optimality/figure-10", "--out", str(tmp_path), "--jobs", "1"]
    assert main([*command, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (result,) = report["results"]
    assert (report["format"], result["id"], result["verdict"]) == (1, command[1], "tested")
    picture, table = result["files"]
    assert imread(picture).std() > 0.05
    with open(table, encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    bounds = {round(float(row["y"]), 5) for row in rows if "bound" in row["series"]}
    assert bounds == {0.40357, 0.24419, 0.37133}
    assert {row["preset"] for row in rows} == {"quick"}

    written = {file: file.stat().st_mtime_ns for file in tmp_path.glob("runs/*/*")}
    assert main(command) == 0
    assert "4 of 4 findings held at preset quick" in capsys.readouterr().out
    assert {file: file.stat().st_mtime_ns for file in tmp_path.glob("runs/*/*")} == written != {}
    assert estimate_cost(command[1], out=tmp_path) == {"runs": 0, "seconds": 0}


def test_a_missed_finding_fails_and_a_lost_run_costs_only_its_figure(tmp_path, monkeypatch):
    (tmp_path / "own_figure.py").write_text(OWN_FIGURE)
    monkeypatch.syspath_prepend(tmp_path)
    draw = importlib.import_module("own_figure").draw
    figures = [
        Figure(
            id=f"own/{rate}",
            title="Loss",
            draw=draw,
            runs=lambda _, r=rate: {"lsa": lsa_run(rate=r, steps=99)},
        )
        for rate in (900, 0.1)
    ]
    report = reproduce(figures, out=tmp_path, jobs=1)
    assert [result.verdict for result in report] == ["skipped", "failed"] and not report.ok
    assert "diverged" in report[0].reason
    assert report[1].coverage.startswith("At preset quick. Did not hold: the loss reaches 0")


def test_the_paper_preset_prints_its_cost_before_it_starts(tmp_path, capsys, monkeypatch):
    seen = []
    monkeypatch.setattr(
        runner, "reproduce", lambda *_, **__: seen.append(capsys.readouterr()) or Report([])
    )
    main(["reproduce", "lsa-optimality/figure-5", "--preset", "paper", "--out", str(tmp_path)])
    assert seen[0].err.startswith("Runs to train: 6. Estimated cost: about ")


@pytest.mark.parametrize(
    ("figure", "options", "message"),
    [
        (
            "figure-1",
            {},
            "no figure or paper is called 'figure-1'; the figures are markov-mixture/",
        ),
        ("lsa-optimality/figure-1", {}, "the figures are lsa-optimality/figure-2, "),
        (None, {"preset": "huge"}, "the preset must be one of quick, laptop, paper"),
        (None, {"seed": -1}, "the seed must be"),
        (None, {"device": "abacus"}, "cannot use the device"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(figure, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        reproduce(figure, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_the_bootstrap_interval_is_the_normal_one_for_a_large_sample():
    samples = np.random.default_rng(0).normal(size=(2000, 2))
    samples[500:, 1] = np.nan
    sheet = Sheet(Figure(id="own/figure", title="", draw=print), "quick", {}, seed=0)
    mean, (low, high) = sheet.bootstrap(samples)
    assert mean == pytest.approx([samples[:, 0].mean(), samples[:500, 1].mean()])
    assert high - low == pytest.approx(2 * 1.645 / np.sqrt([2000, 500]), rel=0.12)


def test_a_sweep_on_a_cluster_survives_a_worker_killed_in_the_middle(tmp_path):
    distributed = pytest.importorskip("distributed")
    runs, killed = tmp_path / "runs", []
    configs = [read_config(lsa_run(steps=20_000) | {"seed": seed}) for seed in range(4)]
    runs.mkdir()

    def kill_a_worker(pids):
        """Once one run has finished and another has begun."""
        while len(list(runs.iterdir())) < 3:
            time.sleep(0.005)
        killed.append(unfinished(configs, runs))
        psutil.Process(pids[0]).kill()

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        pids = [nanny.pid for nanny in cluster.workers.values()]
        killer = threading.Thread(target=kill_a_worker, args=(pids,), daemon=True)
        killer.start()
        outcomes = dict(sweep(configs, runs, scheduler=cluster.scheduler_address))
        killer.join()
        assert not psutil.pid_exists(pids[0])
    assert 0 < len(killed[0]) < 4
    assert outcomes == dict.fromkeys(configs) and not unfinished(configs, runs)
    for config in killed[0]:
        alone = tmp_path / str(config.seed)
        train(config, alone)
        here, there = (folder / "model.safetensors" for folder in (alone, run_folder(runs, config)))
        assert here.read_bytes() == there.read_bytes()
