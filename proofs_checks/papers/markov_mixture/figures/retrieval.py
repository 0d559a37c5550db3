"""Figure 2: with two tasks, the retrieval error falls exponentially in the prompt's length."""

from typing import Any

import numpy as np

from lemmacheck.numerics import bayes_prefixes, sample_sequences
from lemmacheck.proofs_checks import Figure, Sheet

from .setup import BAYES, MODEL, describe, theory_run

TASKS = [(0.3, 0.7), (0.6, 0.4)]
PRINTED_GAPS = {(0.8, 0.2): 0.45, (0.5, 0.2): 0.33}  # by the test chain's (p, q)
PROMPTS, LONGEST = 1000, 60  # beyond this length, rounding would hide the Bayes error
BOUND = "bound of Theorem 1"


def runs(preset: str) -> dict[str, dict[str, Any]]:
    return {"pair": theory_run(preset, 2, chains=TASKS)}


def measure(sheet: Sheet, p: float, q: float) -> dict[str, np.ndarray]:
    """Both sides of (11), and the model's error, by prompt and by length n from 2 on."""
    model = sheet.models["pair"]
    prompts = sample_sequences([[[1 - p, p], [q, 1 - q]]], PROMPTS, LONGEST, seed=sheet.rng)
    logs = np.log(model.tasks)[:, prompts[:, :-1], prompts[:, 1:]].cumsum(axis=-1)
    retrieved = model.tasks[logs.argmax(axis=0), prompts[:, 1:], 1]
    return {
        MODEL: abs(model.predict(prompts)[:, 1:, 1] - retrieved),
        BAYES: abs(bayes_prefixes(model.tasks, prompts)[:, 1:, 1] - retrieved),
        BOUND: np.exp(-abs(logs[0] - logs[1])),
    }


def draw(sheet: Sheet) -> None:
    sheet.layout(1, 2, size=(4.0, 3.0))
    lengths, rates = np.arange(2, LONGEST + 1), []
    for (p, q), printed in PRINTED_GAPS.items():
        errors = measure(sheet, p, q)
        labels = {"xlabel": "prompt length n", "ylabel": "retrieval error", "yscale": "log"}
        axes = sheet.panel(f"Prompts from (p, q) = ({p}, {q})", ylim=(1e-13, 2), **labels)
        typical = {}
        for name, values in errors.items():
            mean, (low, high) = sheet.bootstrap(np.log(np.maximum(values, np.finfo(float).eps)))
            typical[name], band = (
                np.exp(mean),
                None if name == BOUND else (np.exp(low), np.exp(high)),
            )
            sheet.curve(axes, name, lengths, typical[name], band=band, theory=name == BOUND)
        rates.append(-np.polyfit(lengths, np.log(typical[BAYES]), 1)[0])
        within = np.all(errors[BAYES] <= errors[BOUND] + 1e-12)
        sheet.finding(
            f"for ({p}, {q}) the Bayes error keeps the bound and falls like exp(-{printed} n)",
            held=within and abs(rates[-1] - printed) < 0.03,
            measured=f"rate {rates[-1]:.3f}; {'no' if within else 'some'} prompt over the bound",
        )
        sheet.finding(
            f"for ({p}, {q}) the transformer's error falls too, down to its optimisation error",
            held=typical[MODEL][-1] < typical[MODEL][0] / 10,
            measured=f"from {typical[MODEL][0]:.2g} to {typical[MODEL][-1]:.2g}; tenfold is asked",
        )
    sheet.finding(
        "the larger gap gives the faster decay",
        held=rates[0] > rates[1],
        measured=f"rates {rates[0]:.3f} and {rates[1]:.3f}",
    )
    describe(sheet, sheet.models["pair"])
    sheet.note(f"Geometric means over {PROMPTS:,} prompts, with 90% bootstrap intervals.")


FIGURE = Figure(id="markov-mixture/figure-2", title="The rate of retrieval", runs=runs, draw=draw)
