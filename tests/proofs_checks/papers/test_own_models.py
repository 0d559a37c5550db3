"""A module that `train` did not make faces the papers' checks."""

import subprocess
import sys

import numpy as np
import pytest
import torch

from lemmacheck import InputError, audit
from lemmacheck.models import reference_checkpoint, wrap_lsa, wrap_markov

CHANCES = torch.tensor([0.3, 0.6], dtype=torch.float64)
COINS = [[[1 - p, p]] * 2 for p in CHANCES.tolist()]


class TwoCoins(torch.nn.Module):
    """The Bayes predictor of two coins, or with `trust` -1 a model that picks the wrong one."""

    def __init__(self, trust=1):
        super().__init__()
        self.trust = trust

    def forward(self, x):
        logs = torch.where(x[..., None] == 1, CHANCES, 1 - CHANCES).log()
        chance = (self.trust * (logs.cumsum(1) - logs[:, :1])).softmax(2) @ CHANCES
        return torch.stack([1 - chance, chance], dim=2)


@pytest.mark.parametrize(("trust", "verdict"), [(1, "tested"), (-1, "failed")])
def test_a_module_faces_theorem_1(trust, verdict):
    model = wrap_markov(TwoCoins(trust), tasks=COINS, length=32)
    (result,) = audit("markov-mixture", only="theorem-1/trained-retrieval", model=model, jobs=1)
    assert result.verdict == verdict


def test_a_module_of_the_last_position_gives_the_same_predictions():
    class Last(TwoCoins):
        def forward(self, x):
            return super().forward(x)[:, -1].log()

    batch = np.random.default_rng(0).integers(2, size=(5, 9))
    found = wrap_markov(Last(), tasks=COINS, length=16, logits=True).predict(batch)
    assert np.allclose(found, TwoCoins()(torch.tensor(batch)))
    with pytest.raises(InputError, match="pass logits=True"):
        wrap_markov(Last(), tasks=COINS, length=16).predict(batch)


@pytest.mark.parametrize(("slip", "verdict"), [(0, "tested"), (1, "failed")])
def test_attention_as_printed_faces_the_lsa_theorem(slip, verdict):
    trained = reference_checkpoint("lsa-d1")
    P, Q = (trained.weights[name][0] for name in "PQ")

    def literal(Z):
        n = Z.shape[1] - 1
        return (Z + P @ Z @ np.diag([1] * n + [0]) @ (Z.T @ Q @ Z) / (n + slip))[-1, -1]

    model = wrap_lsa(literal, P=P, Q=Q, n=trained.config.data.n, p=trained.config.data.p)
    (result,) = audit("lsa-optimality", only="theorem-1/trained-d1", model=model, jobs=1)
    assert result.verdict == verdict


def test_a_bare_module_is_told_how_to_be_wrapped():
    with pytest.raises(InputError, match="not a TwoCoins.*wrap_markov"):
        audit("markov-mixture", only="theorem-1/trained-bound", model=TwoCoins())


def test_pytest_takes_the_model_from_a_hook(tmp_path):
    (tmp_path / "audit_model.py").write_text(
        "from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper\n"
    )
    (tmp_path / "conftest.py").write_text(
        "from lemmacheck.models import wrap_markov\n"
        "def pytest_lemmacheck_model():\n"
        f"    return wrap_markov(lambda prompt: 0.9, tasks={COINS}, length=8)\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-k", "theorem-1/trained-bound"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed" in output and "the mean optimisation error" in output
