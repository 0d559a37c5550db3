"""Figures 2, 3, 10 and 12: one layer's loss and optimum, against their exact values."""

from typing import Any

import numpy as np

from lemmacheck.models import Checkpoint
from lemmacheck.numerics import lsa_features, optimum, sample_lsa_prompts
from lemmacheck.proofs_checks import Figure, Sheet
from lemmacheck.theory import derive_lsa, lsa_coefficients

from ..measures import coefficients, exact_loss, floats, population, sample_optimum
from ..printed import EXAMPLE_2_XSTAR
from .setup import Tables, lsa_run

PRODUCTS = ("$A_{11} b_1$", "$A_{11} b_2 + A_{21} b_1$", "$A_{21} b_2$")
FULL_SIZE = "The paper's size at every preset: 10,000 prompts and 25,000 epochs at rate 0.07."
NEAR = 0.005  # in exact loss


def trajectories(model: Checkpoint) -> np.ndarray:
    """X = phi(v, A) by restart, recorded epoch and coordinate."""
    v, A = (model.history[name].swapaxes(0, 1) for name in "vA")
    return np.array([list(map(lsa_coefficients, *run)) for run in zip(v, A, strict=True)])


def convergence_runs(preset: str) -> dict[str, Tables]:
    return {"lsa": lsa_run(restarts=50)}


def draw_convergence(sheet: Sheet) -> None:
    model = sheet.models["lsa"]
    epochs, losses, X = model.history["step"], model.history["loss"].T, trajectories(model)
    exact, (sample_X, sample_loss) = population(model), sample_optimum(model)
    xstar, least = floats(exact.xstar), float(exact.optimal_relaxed_loss)
    sheet.layout(1, 3, size=(3.2, 2.8))
    panels = [
        ("Training loss", losses, least, sample_loss),
        (f"|{PRODUCTS[0]}|", abs(X[..., 0]), abs(xstar[0]), abs(sample_X[0])),
        (f"|{PRODUCTS[2]}|", abs(X[..., 2]), abs(xstar[2]), abs(sample_X[2])),
    ]
    for title, values, exact_value, sample_value in panels:
        axes = sheet.panel(title, xlabel="epoch", xscale="log")
        mean, band = sheet.bootstrap(values)
        sheet.curve(axes, "mean of 50 restarts", epochs, mean, band=band)
        sheet.curve(axes, "exact optimum at n = 100", epochs[[0, -1]], exact_value, theory=True)
        sheet.curve(axes, "this sample's optimum", epochs[[0, -1]], sample_value, theory=True)
        if values is not losses:
            sheet.curve(axes, "limit of large n", epochs[[0, -1]], 0, theory=True)
    # Three standard errors, as squared errors lie about in [0, 1].
    allowed = 3 * 0.5 / np.sqrt(model.config.training.examples)
    sheet.finding(
        "every restart converges to the theory's minimum, up to sampling error",
        held=abs(losses[:, -1] - least).max() <= allowed,
        measured=f"{losses[:, -1].max():.4f} against {least:.4f}; {allowed:.3f} is allowed",
    )
    sheet.finding(
        "both products settle away from zero",
        held=abs(X[:, -1, ::2]).min() > 0.01 and abs(xstar[::2]).min() > 0.01,
        measured=f"at {X[0, -1, 0]:.3f} and {X[0, -1, 2]:.3f}; exactly {xstar[0]:.3f} and "
        f"{xstar[2]:.3f} for infinitely many prompts",
    )
    sheet.note(f"{FULL_SIZE} Bands are 90% bootstrap intervals.")


CHANCES = (0.3, 0.5, 0.7)
TRAINED_LENGTHS = (3, 10, 30, 100, 300)
EXACT_LENGTHS = (2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 170, 300, 550, 1000)


def length_runs(preset: str) -> dict[tuple[float, int], Tables]:
    return {(p, n): lsa_run(restarts=4, p=p, n=n) for p in CHANCES for n in TRAINED_LENGTHS}


def _exact_row(n: int, p: float) -> list[float]:
    best = optimum(1, n=n, p=p)
    return [float(value) for value in (best.upper, *lsa_coefficients(best.v, best.A))]


def draw_lengths(sheet: Sheet) -> None:
    exact = np.array([[_exact_row(n, p) for n in EXACT_LENGTHS] for p in CHANCES])
    models = [[sheet.models[p, n] for n in TRAINED_LENGTHS] for p in CHANCES]
    trained = np.array([[[exact_loss(m), *coefficients(m)] for m in row] for row in models], float)
    sheet.layout(2, 2)
    for column, title in enumerate(("Population loss", *PRODUCTS)):
        axes = sheet.panel(title, xlabel="examples n", xscale="log")
        for p, dots, line in zip(CHANCES, trained[..., column], exact[..., column], strict=True):
            dot: dict[str, Any] = {"marker": "o", "linestyle": "none", "markersize": 5}
            sheet.curve(axes, f"trained, p = {p}", TRAINED_LENGTHS, dots, **dot)
            sheet.curve(axes, f"exact optimum, p = {p}", EXACT_LENGTHS, line, theory=True)
    loss, products = exact[..., 0], abs(exact[..., 1::2])
    excess = (trained[..., 0] - loss[:, np.isin(EXACT_LENGTHS, TRAINED_LENGTHS)]).max()
    sheet.finding(
        "the minimum falls with n, and is lower for larger p",
        held=(np.diff(loss, axis=1) < 0).all() and (np.diff(loss, axis=0) < 0).all(),
        measured=f"at {loss.size} pairs of n and p",
    )
    sheet.finding(
        "the first and third products vanish as n grows",
        held=products[:, -1].max() < 0.02,
        measured=f"at most {products[:, -1].max():.3f} at n = {EXACT_LENGTHS[-1]}",
    )
    sheet.finding(
        "training finds that minimum",
        held=excess < NEAR,
        measured=f"the exact loss is at most {excess:.4f} above it; {NEAR} is allowed",
    )
    sheet.note(
        f"{FULL_SIZE} Our choices: these values of p and n, and the best of 4 restarts. "
        "The dots share one seed, and so much of their sampling error."
    )


def bound_runs(preset: str) -> dict[int, Tables]:
    return {d: lsa_run(restarts=20, d=d) for d in (1, 2)}


def draw_bounds(sheet: Sheet) -> None:
    sheet.layout(1, 2, size=(4.0, 3.0))
    for d, model in sheet.models.items():
        best = optimum(d, n=model.config.data.n, p=model.config.data.p)
        lower, upper, epochs = float(best.relaxed), float(best.projected), model.history["step"]
        axes = sheet.panel(f"Chains of length {d + 1}", xlabel="epoch", ylabel="loss")
        mean, spread = model.history["loss"].mean(axis=1), model.history["loss"].std(axis=1)
        sheet.curve(axes, "training loss", epochs, mean, band=(mean - spread, mean + spread))
        sheet.curve(axes, "lower bound of Theorem 1", epochs[[0, -1]], lower, theory=True)
        sheet.curve(axes, "upper bound of Theorem 1", epochs[[0, -1]], upper, theory=True)
        ticks = np.geomspace(lower, (mean + spread).max(), 5).round(2)
        axes.set(xscale="log", yscale="log")
        axes.set_yticks(ticks, [f"{tick:.2f}" for tick in ticks])
        axes.set_yticks([], minor=True)
        printed, excess = (0, 0.12)[d - 1], float(exact_loss(model)) - lower
        sheet.finding(
            f"for length {d + 1} the bounds differ by {printed}",
            held=abs(upper - lower - printed) <= (0.01 if printed else 1e-9),
            measured=f"by {upper - lower:.4f}",
        )
        sheet.finding(
            f"for length {d + 1} the lower bound is nearly reached",
            held=0 <= excess < NEAR,
            measured=f"the trained weights' exact loss is {excess:.4f} above it",
        )
    sheet.note(
        f"{FULL_SIZE} Mean and standard deviation of 20 restarts. Our choice: p = 0.3. A sample's "
        "training loss need not lie between the bounds, which are for the population."
    )


def draw_slices(sheet: Sheet) -> None:
    setting: dict[str, Any] = {"d": 2, "n": 100, "p": 0.3}
    exact = derive_lsa(**setting)
    xstar, H, least = floats(exact.xstar), exact.to_numpy()()[0], float(exact.optimal_relaxed_loss)
    chains, _ = sample_lsa_prompts(10_000, **setting, seed=sheet.rng)
    features = lsa_features(chains)
    residuals, shifts = features @ xstar - chains[:, -1, -1], np.linspace(-1.5, 1.5, 21)
    sheet.layout(2, 3, size=(3.0, 2.4))
    for k, column in enumerate(features.T[:6]):
        axes = sheet.panel(f"Along $X_{k + 1}$", xlabel=f"$X_{k + 1}$", ylabel="loss")
        mean, band = sheet.bootstrap((residuals[:, None] + column[:, None] * shifts) ** 2)
        sheet.curve(axes, "10,000 prompts", xstar[k] + shifts, mean, band=band)
        sheet.curve(axes, "exact loss", xstar[k] + shifts, least + H[k, k] * shifts**2, theory=True)
        sheet.curve(axes, "derived X*", xstar[k], [least, mean.max()], theory=True, color="#D55E00")
    slopes = residuals[:, None] * features[:, :6]
    worst = (abs(slopes.mean(axis=0)) / slopes.std(axis=0) * np.sqrt(len(slopes))).max()
    sheet.finding(
        "the derived minimiser sits at the bottom of each curve",
        held=worst < 4,
        measured=f"the slopes there are within {worst:.1f} standard errors of 0; 4 are allowed",
    )
    sheet.note(
        "The same at every preset. Our choices: n = 100 and p = 0.3, where the X* that Example 2 "
        f"prints has loss {float(exact.relaxed_loss(EXAMPLE_2_XSTAR)):.3f} and the derived one "
        f"{least:.3f}. Bands are 90% bootstrap intervals."
    )


FIGURES = [
    Figure(
        id="lsa-optimality/figure-2",
        title="Gradient descent reaches the global minimum",
        runs=convergence_runs,
        draw=draw_convergence,
    ),
    Figure(
        id="lsa-optimality/figure-3",
        title="The optimum against the number of examples",
        runs=length_runs,
        draw=draw_lengths,
    ),
    Figure(
        id="lsa-optimality/figure-10",
        title="Learning curves and the bounds of Theorem 1",
        runs=bound_runs,
        draw=draw_bounds,
    ),
    Figure(id="lsa-optimality/figure-12", title="The relaxed loss around X*", draw=draw_slices),
]
