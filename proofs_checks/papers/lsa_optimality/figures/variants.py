"""Figures 6 to 8 (appendix A.1): sparse, dense and softmax attention on chains of length 2."""

import numpy as np

from lemmacheck.models import Checkpoint, draw_prompts
from lemmacheck.proofs_checks import Figure, Sheet

from ..measures import coefficients, floats, population, sample_optimum
from .setup import Tables, lsa_run

LINEAR = ("sparse", "dense")
N = 30


def _small_run(preset: str, variant: str, init_scale: float = 1) -> Tables:
    """100 prompts. The sparse model's statistics give its sample's optimum too."""
    optimizer = "statistics" if variant == "sparse" else "gd"
    steps = 4000 if preset == "quick" else 25_000
    return {
        "model": {"kind": "lsa", "variant": variant, "init_scale": init_scale},
        "data": {"n": N},
        "training": {"examples": 100, "steps": steps, "optimizer": optimizer},
    }


def curve_runs(preset: str) -> dict[str, Tables]:
    return {
        "sparse": _small_run(preset, "sparse"),
        "dense": _small_run(preset, "dense", init_scale=0.5),
        "softmax": _small_run(preset, "softmax"),
    }


def draw_curves(sheet: Sheet) -> None:
    sheet.layout(1, 2, size=(4.0, 3.0))
    least = sample_optimum(sheet.models["sparse"])[1]
    for title, variants in (("Linear attention", LINEAR), ("Softmax attention", ("softmax",))):
        axes = sheet.panel(title, xlabel="epoch", ylabel="training loss", xscale="log")
        for variant in variants:
            history = sheet.models[variant].history
            sheet.curve(axes, variant, history["step"], history["loss"][:, 0])
        ends = history["step"][[0, -1]]
        sheet.curve(axes, "linear optimum for this sample", ends, least, theory=True)
    sparse, dense = (sheet.models[variant].history["loss"][-1, 0] for variant in LINEAR)
    sheet.finding(
        "the sparse and the dense model end at the same loss",
        held=abs(sparse - dense) < 0.001,
        measured=f"{sparse:.5f} and {dense:.5f}; 0.001 apart is allowed",
    )
    sheet.note(
        f"100 prompts of {N} examples, {ends[-1]:,} epochs. Our choices: rate 0.07 and a start in "
        "U(0, 1), halved for the dense model, whose path would otherwise be the sparse one's."
    )


def converged_runs(preset: str) -> dict[str, Tables]:
    runs = {variant: lsa_run(restarts=50, variant=variant, n=N) for variant in LINEAR}
    return runs | {"softmax": _small_run(preset, "softmax")}


def _describe_converged(sheet: Sheet) -> None:
    sheet.note(
        "The linear models are the best of 50 restarts on 10,000 prompts; the softmax model had "
        f"{sheet.models['softmax'].step:,} epochs on 100. Our choices: n = {N}, and rate 0.07."
    )


def expected_scores(model: Checkpoint) -> tuple[float, float]:
    """E[z_i^T Q z_j] for two examples, when i = j and when not. They share only their kernel."""
    p, Q = model.config.data.p, model.weights["Q"][0]
    both_labels = 1 / 4 + (p**2 + (1 - p) ** 2) / 12
    same, other = [[p, p / 2], [p / 2, 1 / 2]], [[p**2, p / 2], [p / 2, both_labels]]
    return float((Q * same).sum()), float((Q * other).sum())


def draw_scores(sheet: Sheet) -> None:
    sheet.layout(2, 3, size=(3.1, 2.5))
    maps, keys, query = {}, np.arange(N), N // 2
    for variant, model in sheet.models.items():
        prompts = draw_prompts(model.config, model.config.training.examples, seed=sheet.rng)
        maps[variant] = model.attention(prompts)[:N, :N]
        sheet.image(
            sheet.panel(f"Mean scores, {variant}", xlabel="query", ylabel="key"), maps[variant]
        )
    for variant, scores in maps.items():
        axes = sheet.panel(f"Query {query}, {variant}", xlabel="key", ylabel="mean score")
        sheet.curve(axes, "measured", keys, scores[:, query])
        if variant in LINEAR:
            exact = np.where(keys == query, *expected_scores(sheet.models[variant]))
            sheet.curve(axes, "exact expectation", keys, exact, theory=True)
        diagonal, others = scores.diagonal().mean(), scores[keys[:, None] != keys].mean()
        sheet.finding(
            f"the {variant} model's scores are highest on the diagonal",
            held=diagonal > others,
            measured=f"{diagonal:.4f} there, and {others:.4f} elsewhere",
        )
    _describe_converged(sheet)
    sheet.note(
        "The query's own row and column are left out. Any Q with a positive diagonal raises the "
        "diagonal of the mean scores, so the untrained linear models show this too."
    )


def draw_weights(sheet: Sheet) -> None:
    sheet.layout(2, 4, size=(2.3, 2.2))
    for variant, model in sheet.models.items():
        for name, matrix in model.weights.items():
            axes = sheet.panel(f"${name}$, {variant}")
            sheet.image(
                axes, matrix[0], numbers=True, bar=False, cmap="RdBu_r", vmin=-2.5, vmax=2.5
            )
    sparse, dense = (sheet.models[variant] for variant in LINEAR)
    axes = sheet.panel("Products, sparse", xticks=[1, 2, 3], xlabel="coordinate of X")
    sheet.curve(axes, "trained", [1, 2, 3], coefficients(sparse), marker="o", linestyle="none")
    exact = floats(population(sparse).xstar)
    sheet.curve(
        axes, "exact X*", [1, 2, 3], exact, theory=True, marker="_", markersize=14, linestyle="none"
    )
    smallest = min(abs(matrix).min() for matrix in dense.weights.values())
    sheet.finding(
        "no entry of the dense model is zero",
        held=smallest > 0.001,
        measured=f"the least is {smallest:.3f}, though half have no gradient and never move",
    )
    A = abs(sparse.history["A"][-1, :, :, 0])
    dominant = int((A[:, 1] > A[:, 0]).sum())
    sheet.finding(
        "the bottom-left entry of Q dominates",
        held=dominant >= 0.9 * len(A),
        measured=f"in {dominant} of {len(A)} restarts: swapping b and A gives the same predictor",
    )
    _describe_converged(sheet)


FIGURES = [
    Figure(
        id="lsa-optimality/figure-6",
        title="Learning curves of three kinds of attention",
        runs=curve_runs,
        draw=draw_curves,
    ),
    Figure(
        id="lsa-optimality/figure-7",
        title="Attention scores at convergence",
        runs=converged_runs,
        draw=draw_scores,
    ),
    Figure(
        id="lsa-optimality/figure-8",
        title="Weights at convergence",
        runs=converged_runs,
        draw=draw_weights,
    ),
]
