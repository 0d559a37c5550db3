"""Figures 4, 5 and 11: how often the GPT models predict the next state."""

from typing import Any

import numpy as np

from lemmacheck.models import Checkpoint, Prompts, draw_prompts
from lemmacheck.proofs_checks import Figure, Sheet

from .baselines import LEARNERS, bayes_predictions, learner_predictions
from .setup import CORRELATION, SIZES, Tables, describe_correlation, describe_gpt, gpt_run

STARTS = {"independent": 0.0, "correlated": CORRELATION}
PRIORS = {"balanced": (0, 1), "more 1s": (0.7, 1), "fewer 1s": (0, 0.3)}
PRINTED_ENTROPY = {"balanced": 0.49, "more 1s": 0.39, "fewer 1s": 0.39}
ENTROPY_RATE = 0.5  # the binary entropy's mean over U(0, 1), in nats
BAYES, BY_MSE = "Bayes predictor", "standard, squared loss"

SMOOTHING = 9  # records of the training loss in a running mean
PROMPTS = 1280
PROMPTS_FOR_LEARNERS = {"quick": 200, "laptop": 640, "paper": PROMPTS}
LENGTHS = {
    "quick": [1, 2, 4, 8, 16, 28, 40],
    "laptop": [1, 2, 4, 8, 16, 28, 40, 60, 80, 100],
    "paper": list(range(1, 101)),
}
Scores = dict[str, np.ndarray]


def accuracies(sheet: Sheet, models: dict[str, Checkpoint], *, learners: bool) -> Scores:
    """Each predictor's chance of being right, given the hidden kernel, by prompt and length."""
    config, lengths = next(iter(models.values())).config, LENGTHS[sheet.preset]
    count = PROMPTS_FOR_LEARNERS[sheet.preset] if learners else PROMPTS
    prompts = draw_prompts(config, count, seed=sheet.rng)
    predictions = {name: model.predict(prompts)[:, lengths] for name, model in models.items()}
    if learners:
        predictions |= learner_predictions(prompts, lengths)
    predictions[BAYES] = bayes_predictions(config, prompts)[:, lengths]
    chance = prompts.mean[:, lengths]
    return {name: np.where(guess > 0.5, chance, 1 - chance) for name, guess in predictions.items()}


def _accuracy_panel(sheet: Sheet, title: str, ylabel: str = "accuracy") -> Any:
    axes = sheet.panel(title, xlabel="examples n", ylabel=ylabel, xscale="log")
    ticks = [n for n in (1, 2, 5, 10, 20, 40, 100) if n <= LENGTHS[sheet.preset][-1]]
    axes.set_xticks(ticks, map(str, ticks))
    return axes


def _plot(sheet: Sheet, axes: Any, scores: Scores) -> None:
    for name, values in scores.items():
        mean, band = sheet.bootstrap(values)
        style: dict[str, Any] = {"theory": True} if name == BAYES else {"band": band}
        if name in LEARNERS:
            style["linewidth"] = 0.9
        sheet.curve(axes, name, LENGTHS[sheet.preset], mean, **style)


def _plot_gaps(sheet: Sheet, title: str, scores: Scores) -> None:
    """On the same prompts, most of the sampling error cancels from a difference."""
    gaps = {name: values - scores[BAYES] for name, values in scores.items()}
    _plot(sheet, _accuracy_panel(sheet, title, "accuracy less Bayes"), gaps)


def _lead(sheet: Sheet, better: np.ndarray, worse: np.ndarray) -> tuple[float, str]:
    """The lower end of the interval for a lead in accuracy, over all lengths, and that in words."""
    mean, (low, high) = sheet.bootstrap((better - worse).mean(axis=1))
    return float(low), f"a lead of {mean:.4f}, in {low:.4f} to {high:.4f}"


def _finding_ahead(sheet: Sheet, text: str, better: np.ndarray, worse: np.ndarray) -> None:
    low, measured = _lead(sheet, better, worse)
    sheet.finding(text, held=low > 0, measured=measured)


def _best(scores: Scores, names: tuple[str, ...]) -> np.ndarray:
    return max((scores[name] for name in names), key=np.mean)


def _describe_accuracy(sheet: Sheet, scores: Scores) -> None:
    sheet.note(
        f"Accuracy is the chance of a right answer given the kernel, over {len(scores[BAYES]):,} "
        "prompts. Intervals are 90%, from 1,000 bootstraps."
    )


def size_runs(preset: str) -> dict[tuple[str, str], Tables]:
    return {
        (start, size): gpt_run(preset, size, correlation=correlation)
        for start, correlation in STARTS.items()
        for size in SIZES
    }


def draw_sizes(sheet: Sheet) -> None:
    sheet.layout(2, 2, size=(4.2, 2.8))
    for start in STARTS:
        models = {size: sheet.models[start, size] for size in SIZES}
        scores = accuracies(sheet, models, learners=True)
        _plot(sheet, _accuracy_panel(sheet, f"{start.capitalize()} initial states"), scores)
        _plot_gaps(sheet, f"{start.capitalize()}, against the Bayes predictor", scores)
        larger = (scores["small"] + scores["standard"]) / 2
        low, measured = _lead(sheet, larger, _best(scores, ("SVM", "logistic regression")))
        sheet.finding(
            f"with {start} states the larger models match SVM and logistic regression",
            held=low > -0.02,
            measured=f"{measured}; -0.02 is allowed",
        )
        _finding_ahead(sheet, "there they beat 3-NN", larger, scores["3-NN"])
        _finding_ahead(sheet, "there they beat the tiny model", larger, scores["tiny"])
    describe_gpt(sheet, list(models.values()))
    describe_correlation(sheet)
    _describe_accuracy(sheet, scores)


def bias_runs(preset: str) -> dict[tuple[str, str], Tables]:
    return {
        (start, prior): gpt_run(preset, "tiny", correlation=correlation, low=low, high=high)
        for start, correlation in STARTS.items()
        for prior, (low, high) in PRIORS.items()
    }


def _cross_entropy(prompts: Prompts, guess: np.ndarray) -> np.ndarray:
    """The expected log loss given the kernel, by prompt and position."""
    guess = guess.clip(1e-12, 1 - 1e-12)
    return -prompts.mean * np.log(guess) - (1 - prompts.mean) * np.log(1 - guess)


def draw_biases(sheet: Sheet) -> None:
    sheet.layout(1, 2, size=(4.2, 3.0))
    for start in STARTS:
        axes, ours = _accuracy_panel(sheet, f"{start.capitalize()} initial states"), {}
        for prior in PRIORS:
            scores = accuracies(sheet, {prior: sheet.models[start, prior]}, learners=False)
            _plot(sheet, axes, scores)
            ours[prior] = scores[prior]
        for prior in ("more 1s", "fewer 1s"):
            text = f"with {start} states, {prior} are easier than balanced chains"
            _finding_ahead(sheet, text, ours[prior], ours["balanced"])
    rates = []
    for prior in PRIORS:
        prompts = draw_prompts(sheet.models["independent", prior].config, PROMPTS, seed=sheet.rng)
        rates.append(_cross_entropy(prompts, prompts.mean).mean())
    sheet.finding(
        f"the entropy rates are {', '.join(map(str, PRINTED_ENTROPY.values()))}",
        held=np.allclose(rates, list(PRINTED_ENTROPY.values()), rtol=0, atol=0.025),
        measured=f"{', '.join(f'{rate:.3f}' for rate in rates)} nats; 0.025 off is allowed",
    )
    describe_gpt(sheet, [sheet.models["independent", "balanced"]])
    describe_correlation(sheet)
    _describe_accuracy(sheet, scores)


def entropy_runs(preset: str) -> dict[str, Tables]:
    runs = {size: gpt_run(preset, size, "cross-entropy") for size in SIZES}
    return runs | {BY_MSE: gpt_run(preset, "standard")}


def _running_mean(values: np.ndarray) -> np.ndarray:
    window = min(SMOOTHING, len(values))
    return np.convolve(values, np.full(window, 1 / window), mode="valid")


def draw_entropy(sheet: Sheet) -> None:
    sheet.layout(1, 3, size=(3.3, 3.0))
    axes = sheet.panel("Training loss", xlabel="step", ylabel="cross-entropy (nats)")
    for size in SIZES:
        history = sheet.models[size].history
        steps, losses = (_running_mean(history[name].ravel()) for name in ("step", "loss"))
        sheet.curve(axes, size, steps, losses)
    standard, ends = sheet.models["standard"], history["step"][[0, -1]]
    prompts = draw_prompts(standard.config, PROMPTS, seed=sheet.rng)
    floor = _cross_entropy(prompts, bayes_predictions(standard.config, prompts)).mean()
    sheet.curve(axes, BAYES, ends, floor, theory=True)
    sheet.curve(axes, "entropy rate", ends, ENTROPY_RATE, theory=True)
    entropy = _cross_entropy(prompts, prompts.mean)
    excess = (_cross_entropy(prompts, standard.predict(prompts)) - entropy)[:, -1].mean()
    sheet.finding(
        "the loss comes down to the entropy rate",
        held=excess < 0.02,
        measured=f"{excess:.3f} above it at the full length, where 0.02 is allowed; over all "
        f"lengths even the Bayes predictor has {floor:.3f}",
    )
    scores = accuracies(sheet, dict(sheet.models), learners=True)
    _plot(sheet, _accuracy_panel(sheet, "Test accuracy"), scores)
    _plot_gaps(sheet, "Against the Bayes predictor", scores)
    ours = scores["standard"]
    _finding_ahead(sheet, "accuracy rises with n", ours[:, -1:], ours[:, :1])
    _finding_ahead(sheet, "it beats every learner", ours, _best(scores, LEARNERS))
    _finding_ahead(sheet, "it beats training on the squared loss", ours, scores[BY_MSE])
    describe_gpt(sheet, [sheet.models[size] for size in SIZES])
    sheet.note(f"The training loss is a running mean of {SMOOTHING} recorded batches.")
    _describe_accuracy(sheet, scores)


FIGURES = [
    Figure(
        id="lsa-optimality/figure-4",
        title="GPT models against standard learners",
        runs=size_runs,
        draw=draw_sizes,
    ),
    Figure(
        id="lsa-optimality/figure-5",
        title="Biased chains are easier to predict",
        runs=bias_runs,
        draw=draw_biases,
    ),
    Figure(
        id="lsa-optimality/figure-11",
        title="Training on the cross-entropy",
        runs=entropy_runs,
        draw=draw_entropy,
    ),
]
