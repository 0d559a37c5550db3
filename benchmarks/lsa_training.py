"""Section 3.3 of lsa-optimality in full, against 15 epochs of one restart of the literal model."""

import importlib.util
import tempfile

import harness

from lemmacheck import train

CONFIG = harness.ROOT / "examples" / "train_lsa.toml"
BASELINE_EPOCHS = 15


def ours():
    with tempfile.TemporaryDirectory() as folder:
        train(CONFIG, folder, device="cpu")


def baseline_seconds(script):
    """Its epochs alone, after one for warming up. Ours also draws the data and writes the files."""
    import torch

    spec = importlib.util.spec_from_file_location("naive_lsa", script)
    naive = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(naive)
    torch.set_num_threads(1)
    generator = torch.Generator().manual_seed(0)
    z, y = naive.make_prompts(10_000, 100, 0.3, generator)
    b, a = torch.rand(2, generator=generator), torch.rand(2, 1, generator=generator)
    epochs = naive.train(z, y, b, a, BASELINE_EPOCHS + 1)
    next(epochs)
    return harness.seconds(lambda: list(epochs))


def rows(baselines):
    import torch  # noqa: F401  (neither side is charged for the import)

    return [
        harness.Row(
            work="LSA: 10,000 prompts, 25,000 epochs, 50 restarts",
            against=f"naive_lsa.py: {BASELINE_EPOCHS} epochs of one restart",
            ours=harness.seconds(ours),
            theirs=baselines and baseline_seconds(baselines / "naive_lsa.py"),
            target=1,
        )
    ]


if __name__ == "__main__":
    harness.main(rows)
