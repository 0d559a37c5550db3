"""`check_model` passes right models, and finds the shortest prompt against wrong ones."""

import itertools
import math
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lemmacheck import InputError, check_model
from lemmacheck.theory import MarkovTasks

PROJECT = Path(__file__).parents[3] / "examples" / "model_project"
# One-layer LSA reaches X* = (5/24, 25/36, 5/9) here: the weights of x G11, x G12 and x G22.
LSA = {"d": 1, "n": 5, "p": "1/4"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEMMACHECK_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def add_one(prompt, states=2):
    after = [b for a, b in itertools.pairwise(prompt) if a == prompt[-1]]
    return [(after.count(state) + 1) / (len(after) + states) for state in range(states)]


def two_coins(prompt):
    weights = [math.prod(p if bit else 1 - p for bit in prompt[1:]) for p in (0.3, 0.6)]
    return (0.3 * weights[0] + 0.6 * weights[1]) / sum(weights)


def best_lsa(Z, last=5 / 9):
    x, y = Z[:, :-1]
    return Z[0, -1] * np.mean(5 / 24 * x * x + 25 / 36 * x * y + last * y * y)


def test_right_models_are_tested():
    coins = MarkovTasks.binary([("3/10", "7/10"), ("3/5", "2/5")])
    results = [
        check_model(add_one, "add-one", tolerance=1e-12),
        check_model(lambda x: add_one(x, 3), "add-one", states=3, tolerance=1e-12),
        check_model(two_coins, "bayes", tasks=coins, tolerance=1e-12),
        check_model(best_lsa, "lsa", tolerance=1e-4, **LSA),
    ]
    assert [result.verdict for result in results] == ["tested"] * 4
    assert "all of length 1 to 10, and samples of length 11 to 32" in results[0].coverage


@pytest.mark.parametrize("window", [2, 5, 11])
def test_the_prompt_is_the_shortest_by_brute_force(window):
    def model(prompt):
        return add_one(prompt[-window:])

    every = (x for n in itertools.count(1) for x in itertools.product((0, 1), repeat=n))
    expected = next(x for x in every if abs(model(x)[1] - add_one(x)[1]) > 0.2)
    result = check_model(model, "add-one", tolerance=0.2)
    assert (result.verdict, len(result.witness["prompt"])) == ("failed", len(expected))
    assert "no shorter one fails" in result.coverage


def test_a_long_failure_is_shortened_and_not_called_certain():
    result = check_model(lambda x: add_one(x[-40:]), "add-one", tolerance=1e-9, max_length=200)
    assert result.witness == {"prompt": "0" * 41}
    assert "the shortest that was found" in result.coverage


def test_a_wrong_lsa_weight_shows_on_the_simplest_prompt():
    result = check_model(lambda Z: best_lsa(Z, last=0), "lsa", tolerance=0.01, min_length=1, **LSA)
    assert result.witness == {"prompt": "[[0, 1], [1, 0]]"}


def test_a_counterexample_is_tried_first_next_time(cache):
    calls = []

    def model(prompt):
        calls.append(prompt)
        return add_one(prompt[-4:])

    witness = check_model(model, "add-one", tolerance=1e-9).witness
    calls.clear()
    assert check_model(model, "add-one", tolerance=1e-9).witness == witness
    assert "".join(map(str, calls[0])) == witness["prompt"]
    (kept,) = cache.rglob("*.json")
    for damage in ("[[0, 7], [[]], []]", "{", "3"):
        kept.write_text(damage)
        assert check_model(model, "add-one", tolerance=1e-9).witness == witness


def test_impossible_prompts_are_left_out():
    always_swaps = MarkovTasks.binary([(1, 1)])
    result = check_model(lambda x: 1 - x[-1], "bayes", tasks=always_swaps, tolerance=0)
    assert result.verdict == "tested"


def test_nan_fails():
    assert check_model(lambda x: math.nan, "add-one", tolerance=1).verdict == "failed"


def test_a_module_is_run_in_evaluation_mode_and_left_as_it_was():
    torch = pytest.importorskip("torch")

    class Counter(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.dropout = torch.nn.Dropout()

        def forward(self, tokens):
            rows = [add_one(tokens[0, : t + 1].tolist()) for t in range(tokens.shape[1])]
            return self.dropout(torch.tensor([rows]).log())

    module = Counter()
    assert (
        check_model(module, "add-one", tolerance=1e-6, logits=True, max_length=6).verdict
        == "tested"
    )
    assert module.training and module.dropout.training
    assert "logits=True" in check_model(module, "add-one", tolerance=1e-6).note


def test_an_lsa_module_passes_only_with_the_best_weights():
    torch = pytest.importorskip("torch")
    from lemmacheck.models.lsa import LSA as Layer

    layer = Layer(1, init_scale=0)
    assert check_model(layer, "lsa", tolerance=0.01, **LSA).verdict == "failed"
    with torch.no_grad():  # v = (1, 2) and A = (5/24, 5/18) multiply out to X*
        layer.P[0, -1], layer.Q[0, :, 0] = torch.tensor([1, 2]), torch.tensor([5 / 24, 5 / 18])
    assert check_model(layer, "lsa", tolerance=1e-4, **LSA).verdict == "tested"


def test_an_exception_names_the_prompt():
    with pytest.raises(IndexError) as caught:
        check_model(lambda x: [0.5][len(x) // 2], "add-one", tolerance=1)
    assert "prompt 00" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("model", "against", "options", "words"),
    [
        (add_one, "addone", {}, "did you mean 'add-one'"),
        (add_one, "bayes", {}, "tasks"),
        (add_one, "add-one", {"d": 2}, "takes states, order"),
        (add_one, "add-one", {"states": 3}, "each of 3 states"),
        (add_one, "add-one", {"min_length": 9, "max_length": 3}, "above max_length"),
        (add_one, "add-one", {"max_length": 10**9}, "over the limit"),
        (lambda x: None, "add-one", {}, "returned None"),
        ("model.pt", "add-one", {}, "must be a callable"),
    ],
)
def test_bad_input(model, against, options, words):
    with pytest.raises(InputError, match=words):
        check_model(model, against, tolerance=0.1, **options)


def test_the_example_project_catches_its_bug_and_passes_once_mended(tmp_path):
    project = shutil.copytree(PROJECT, tmp_path / "project")

    def run():
        command = [sys.executable, "-B", "-m", "pytest", "-q"]
        return subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=300)

    output = run().stdout
    assert "1 failed, 1 passed" in output
    assert "prompt = 000000000\n" in output
    source = project / "models" / "counter.py"
    source.write_text(source.read_text().replace("WINDOW = 8", "WINDOW = None"))
    assert run().returncode == 0
