"""Section 3.3 of lsa-optimality in full, against 15 epochs of one restart of the literal model."""

import tempfile

import harness
import torch
from baselines import naive_lsa

from lemmacheck import train

CONFIG = harness.ROOT / "examples" / "train_lsa.toml"
BASELINE_EPOCHS = 15


def ours():
    with tempfile.TemporaryDirectory() as folder:
        train(CONFIG, folder, device="cpu")


def baseline_seconds():
    """Its epochs alone, after one for warming up. Ours also draws the data and writes the files."""
    torch.set_num_threads(1)
    generator = torch.Generator().manual_seed(0)
    z, y = naive_lsa.make_prompts(10_000, 100, 0.3, generator)
    b, a = torch.rand(2, generator=generator), torch.rand(2, 1, generator=generator)
    epochs = naive_lsa.train(z, y, b, a, BASELINE_EPOCHS + 1)
    next(epochs)
    return harness.seconds(lambda: list(epochs))


def rows():
    """Neither side is charged for importing Torch."""
    return [
        harness.Row(
            work="LSA: 10,000 prompts, 25,000 epochs, 50 restarts",
            against=f"naive_lsa.py: {BASELINE_EPOCHS} epochs of one restart",
            ours=harness.seconds(ours),
            theirs=baseline_seconds(),
        )
    ]
