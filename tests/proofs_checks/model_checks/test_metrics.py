"""Other references and metrics than the largest error to add-one, and the search in batches."""

import itertools
import math
import re

import pytest

from lemmacheck import InputError, check_model

torch = pytest.importorskip("torch")
COIN = [[[0.75, 0.25], [0.75, 0.25]]]
QUICK = {"max_length": 14, "trials": 20}


def counting(alpha):
    def chance_of_one(prompt):
        after = [b for a, b in itertools.pairwise(prompt) if a == prompt[-1]]
        return (sum(after) + alpha) / (len(after) + 2 * alpha)

    return chance_of_one


class AddOne(torch.nn.Module):
    """Causal, and for whole batches. `drift(tokens)` is added to the chance of a 1."""

    def __init__(self, drift=lambda tokens: 0):
        super().__init__()
        self.drift = drift

    def forward(self, x):
        same = (x[:, :, None] == x[:, None, :]).tril(-1).double()  # (batch, now, earlier)
        ones = (same * x.roll(-1, 1)[:, None, :]).sum(2)
        chance = (ones + 1) / (same.sum(2) + 2) + self.drift(x)
        return torch.stack([1 - chance, chance], dim=2)


@pytest.mark.parametrize(
    ("alpha", "against", "options"),
    [
        (0.5, "add-alpha", {"alpha": "1/2"}),
        (0, "empirical", {}),
        (1, AddOne(), {}),
        (2, lambda prompt: None if len(prompt) < 3 else counting(2)(prompt), {}),
    ],
)
def test_other_references(alpha, against, options):
    def verdict(model):
        return check_model(model, against, tolerance=1e-9, **QUICK, **options).verdict

    assert (verdict(counting(alpha)), verdict(counting(alpha + 1))) == ("tested", "failed")


@pytest.mark.parametrize("metric", ["kl", "mean-kl"])
def test_the_divergence_is_from_the_reference_to_the_model(metric):
    kl = 0.75 * math.log(0.75 / 0.5) + 0.25 * math.log(0.25 / 0.5)

    def verdict(model, tolerance):
        options = {"tasks": COIN, "metric": metric, "tolerance": tolerance, "max_length": 5}
        return check_model(model, "bayes", **options).verdict

    assert verdict(lambda x: 0.5, kl * 1.001) == "tested"
    assert verdict(lambda x: 0.5, kl * 0.999) == "failed"
    assert verdict(lambda x: [1, 1], 0.1) == verdict(lambda x: [math.nan, 1], 9) == "failed"


def test_the_mean_is_over_the_references_own_prompts():
    """The model errs by 0.4 after a 1, and the coin shows 1 a quarter of the time."""
    options = {"tasks": COIN, "metric": "mean", "min_length": 2}
    result = check_model(lambda x: 0.25 + 0.4 * x[-1], "bayes", tolerance=0.11, **options)
    assert result.verdict == "tested"
    assert float(re.search(r"mean error is (\S+)", result.coverage)[1]) == pytest.approx(0.1, 0.1)
    result = check_model(lambda x: 0.25 + 0.4 * x[-1], "bayes", tolerance=0.09, **options)
    assert (result.verdict, result.witness["prompt"][-1]) == ("failed", "1")


@pytest.mark.parametrize("as_module", [True, False])
def test_climbing_finds_one_bad_prompt_in_a_million(as_module):
    secret = [int(bit) for bit in "10011101001011000110"]

    def drift(x):
        agrees = x[:, :20] == torch.tensor(secret[: x.shape[1]])
        return torch.nn.functional.pad(agrees, (0, max(0, x.shape[1] - 20))).cumsum(1) / 1000

    def function(prompt):
        return counting(1)(prompt) + sum(map(int.__eq__, prompt, secret)) / 1000

    result = check_model(AddOne(drift) if as_module else function, "add-one", tolerance=0.0195)
    assert result.witness == {"prompt": "".join(map(str, secret))}


def test_a_module_that_sees_the_future_is_judged_on_each_prompt_alone():
    def peek(x):  # nothing at the last position, which is all that a prompt alone shows
        return 0.3 * torch.nn.functional.pad(x[:, 1:], (0, 1))

    for metric in ("largest", "mean"):
        result = check_model(AddOne(peek), "add-one", tolerance=1e-9, metric=metric, **QUICK)
        assert result.verdict == "tested"


def test_lsa_has_a_mean_but_no_divergence():
    options = {"d": 1, "n": 5, "p": "1/4", "tolerance": 0.01}
    assert check_model(lambda Z: 0, "lsa", metric="mean", **options).verdict == "failed"
    with pytest.raises(InputError, match="does not apply"):
        check_model(lambda Z: 0, "lsa", metric="kl", **options)
