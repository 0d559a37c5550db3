"""The training data has the law that the config states, and hides what it must."""

import numpy as np
import pytest

from lemmacheck.models import draw_prompts, read_config
from lemmacheck.models.data import draw_examples, kept_data, network_inputs


def gpt(**data):
    return read_config({"model": {"kind": "gpt"}, "data": data})


@pytest.mark.parametrize("correlation", [0, 0.4])
def test_initial_states_have_the_mean_and_correlation_asked_for(correlation):
    first = draw_prompts(gpt(n=1, p=0.3, correlation=correlation), 40_000).x[:, :, 0]
    assert first.mean() == pytest.approx(0.3, abs=0.01)
    assert np.corrcoef(first.T)[0, 1] == pytest.approx(correlation, abs=0.02)


@pytest.mark.parametrize("task", ["chains", "tokens"])
def test_a_labels_mean_is_its_chance(task):
    prompts = draw_prompts(gpt(task=task, d=2, n=5, low=0.5), 20_000)
    slope, intercept = np.polyfit(prompts.mean.ravel(), prompts.y.ravel(), 1)
    assert (slope, intercept) == pytest.approx((1, 0), abs=0.04)
    assert prompts.mean.min() >= 0.5


@pytest.mark.parametrize("kind", ["lsa", "gpt"])
def test_the_querys_label_is_hidden(kind):
    config = read_config({"model": {"kind": kind}, "data": {"n": 3}})
    prompts = draw_prompts(config, 4)
    before = network_inputs(config, prompts)
    prompts.y[:, -1] = 1 - prompts.y[:, -1]
    assert (network_inputs(config, prompts) == before).all()
    prompts.y[:, -2] = 1 - prompts.y[:, -2]
    assert (network_inputs(config, prompts) != before).any()


def test_targets_follow_the_last_m_states():
    data = {"tasks": 1, "states": 3, "order": 2, "length": 7, "first_position": 4}
    soft, sampled = (
        read_config({"model": {"kind": "transformer"}, "data": data, "training": {"targets": kind}})
        for kind in ("soft", "sampled")
    )
    kept = kept_data(soft)
    tokens, laws = draw_examples(soft, kept, 5, np.random.default_rng(0))
    expected = [[kept["tasks"][0, 3 * s[n - 2] + s[n - 1]] for n in (4, 5, 6)] for s in tokens]
    np.testing.assert_allclose(laws, expected, rtol=1e-6)
    _, following = draw_examples(sampled, kept, 5, np.random.default_rng(0))
    assert (following[:, :2] == tokens[:, 4:]).all()
