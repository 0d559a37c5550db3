"""Figure 9 (appendix A.2): where GPT models attend, on three in-context tasks."""

import numpy as np

from lemmacheck.models import draw_prompts
from lemmacheck.proofs_checks import Figure, Sheet

from .setup import Tables, describe_gpt, gpt_run

LOSSES = {"mse": "MSE", "cross-entropy": "CE"}
SETUPS = [(task, loss) for task in ("chains", "tokens") for loss in LOSSES] + [
    ("regression", "mse")
]
PROMPTS = {"quick": 500, "laptop": 2000, "paper": 10_000}
OFFSETS = np.arange(8)


def runs(preset: str) -> dict[tuple[str, str], Tables]:
    return {(task, loss): gpt_run(preset, "maps", loss, task=task, d=5) for task, loss in SETUPS}


def relative_maps(sheet: Sheet, setup: tuple[str, str]) -> np.ndarray:
    """Mean attention by layer, query and key, over even attention's. The future is NaN."""
    model = sheet.models[setup]
    maps = model.attention(draw_prompts(model.config, PROMPTS[sheet.preset], seed=sheet.rng))
    t = np.arange(maps.shape[-1])
    return np.where(t <= t[:, None], maps * (t[:, None] + 1), np.nan)


def draw(sheet: Sheet) -> None:
    maps = {setup: relative_maps(sheet, setup) for setup in SETUPS}
    layers = len(maps[SETUPS[0]])
    sheet.layout(layers + 1, len(SETUPS), size=(2.2, 2.0))
    for layer in range(layers):
        for task, loss in SETUPS:
            axes = sheet.panel(f"{task}, {LOSSES[loss]}, L{layer + 1}")
            sheet.image(axes, maps[task, loss][layer], vmin=0, vmax=2, bar=task == "regression")
    profiles = {}
    for (task, loss), by_layer in maps.items():
        by_offset = [by_layer.diagonal(-offset, 1, 2).mean(axis=1) for offset in OFFSETS]
        profiles[task, loss] = np.transpose(by_offset)
        axes = sheet.panel(f"{task}, {LOSSES[loss]}", xlabel="query - key")
        for layer, profile in enumerate(profiles[task, loss]):
            sheet.curve(axes, f"layer {layer + 1} (L{layer + 1})", OFFSETS, profile)
        sheet.curve(axes, "even attention, enough for counting", OFFSETS[[0, -1]], 1, theory=True)
    _findings(sheet, maps, profiles)
    describe_gpt(sheet, [sheet.models[SETUPS[0]]])
    sheet.note(
        f"Means over heads and {PROMPTS[sheet.preset]:,} prompts, as multiples of even attention; "
        "rows are queries. A token is a chain of length 6 (chains), one state of a long chain "
        "(tokens), or a point in 5 dimensions (regression)."
    )


def _findings(
    sheet: Sheet,
    maps: dict[tuple[str, str], np.ndarray],
    profiles: dict[tuple[str, str], np.ndarray],
) -> None:
    between_examples = [profiles[setup] for setup in SETUPS if setup[0] != "tokens"]
    diagonal = min(profile[:, 0].mean() for profile in between_examples)
    sheet.finding(
        "for chains and regression the diagonal is stronger than the rest",
        held=diagonal > 1,
        measured=f"at least {diagonal:.2f} times even attention",
    )
    tokens = min(profiles["tokens", loss][:, 1].max() for loss in LOSSES)
    others = max(profile[:, 1].max() for profile in between_examples)
    sheet.finding(
        "the sub-diagonal stands out most for tokens",
        held=tokens > others,
        measured=f"at least {tokens:.2f} in the strongest layer, against at most {others:.2f}",
    )
    for task in ("chains", "tokens"):
        pair = np.array([maps[task, loss].mean(axis=0).ravel() for loss in LOSSES])
        correlation = np.corrcoef(pair[:, ~np.isnan(pair[0])])[0, 1]
        sheet.finding(
            f"for {task} both losses give similar maps",
            held=correlation > 0.5,
            measured=f"correlation {correlation:.2f}; 0.5 is asked",
        )


FIGURES = [
    Figure(id="lsa-optimality/figure-9", title="Attention maps of GPT", runs=runs, draw=draw)
]
