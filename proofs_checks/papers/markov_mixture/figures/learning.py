"""Figure 3: with many tasks, both predictors close in on the prompt's own frequencies."""

from typing import Any

import numpy as np

from lemmacheck.numerics import add_one_prefixes, bayes_prefixes, empirical_prefixes
from lemmacheck.proofs_checks import Figure, Sheet

from .setup import ADD_ONE, BAYES, MODEL, by_task, describe, theory_run, unseen_prompts

TASK_COUNTS = (128, 256)
SHORTEST, TICKS = 8, (8, 16, 32, 64, 128)
REFERENCE = "log(n)/n, scaled"


def runs(preset: str) -> dict[int, dict[str, Any]]:
    return {K: theory_run(preset, K) for K in TASK_COUNTS}


def draw(sheet: Sheet) -> None:
    prompts = unseen_prompts(sheet, sheet.models[TASK_COUNTS[0]])[:, :-1]
    lengths = np.arange(SHORTEST, prompts.shape[1] + 1)
    empirical, rate = empirical_prefixes(prompts), np.log(lengths) / lengths

    def error(prediction: np.ndarray) -> tuple[np.ndarray, Any]:
        gaps = np.ma.masked_invalid(abs(prediction - empirical)[:, SHORTEST - 1 :, 1])
        return sheet.bootstrap(by_task(gaps).mean(axis=1).filled(np.nan))

    sheet.layout(1, 2, size=(4.0, 3.0))
    errors, add_one = {}, error(add_one_prefixes(prompts))[0]
    for K in TASK_COUNTS:
        model = sheet.models[K]
        labels = {"xlabel": "prompt length n", "ylabel": "learning error"}
        axes = sheet.panel(f"K = {K}", xscale="log", yscale="log", **labels)
        axes.set_xticks(TICKS, map(str, TICKS))
        laws = {MODEL: model.predict(prompts), BAYES: bayes_prefixes(model.tasks, prompts)}
        for name, law in laws.items():
            errors[name, K], band = error(law)
            sheet.curve(axes, name, lengths, errors[name, K], band=band)
        scale = np.exp(np.log(errors[MODEL, K] / rate).mean())
        sheet.curve(axes, ADD_ONE, lengths, add_one, theory=True)
        sheet.curve(axes, REFERENCE, lengths, scale * rate, theory=True)
    _findings(sheet, errors, rate)
    describe(sheet, model)
    sheet.note(
        "Mean distance from the empirical predictor, over 1,000 prompts from 50 unseen tasks, with "
        "90% bootstrap intervals over those tasks. The add-one estimator is the limit of large K."
    )


def _findings(sheet: Sheet, errors: dict[tuple[str, int], np.ndarray], rate: np.ndarray) -> None:
    fall = min(curve[0] / curve[-1] for curve in errors.values())
    sheet.finding(
        "every error falls with n",
        held=fall >= 2,
        measured=f"by a factor of at least {fall:.2g}; 2 is asked",
    )
    for name in (MODEL, BAYES):
        few, many = (errors[name, K][len(rate) // 2 :].mean() for K in TASK_COUNTS)
        sheet.finding(
            f"the {name}'s error falls with K",
            held=many <= 0.95 * few,
            measured=f"from {few:.4f} to {many:.4f} for long prompts; 5% is asked",
        )
    spread = max(np.sqrt((curve / rate).max() / (curve / rate).min()) for curve in errors.values())
    sheet.finding(
        "every error follows a multiple of log(n)/n",
        held=spread <= 1.5,
        measured=f"to a factor of {spread:.2f}; 1.5 is allowed",
    )


FIGURE = Figure(id="markov-mixture/figure-3", title="The rate of learning", runs=runs, draw=draw)
