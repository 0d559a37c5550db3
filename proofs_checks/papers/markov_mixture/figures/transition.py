"""Figure 1: as K grows, the transformer leaves the Bayes predictor for the add-one estimator."""

from typing import Any

import numpy as np

from lemmacheck.numerics import add_one_prefixes, bayes_prefixes
from lemmacheck.proofs_checks import Figure, Sheet

from ..measures import first_scored, kl
from .setup import ADD_ONE, BAYES, MODEL, by_task, describe, sweep_run, unseen_prompts

TASK_COUNTS = [2**power for power in range(1, 11)]
STATES = {2: "two states", 4: "four states"}
TO_BAYES, TO_ADD_ONE = "KL(Bayes || transformer)", "KL(add-one || transformer)"


def runs(preset: str) -> dict[tuple[int, int], dict[str, Any]]:
    return {(S, K): sweep_run(preset, K, S) for S in STATES for K in TASK_COUNTS}


def measure(sheet: Sheet, states: int) -> dict[str, np.ndarray]:
    """Each predictor's loss and the two divergences, by test task and K."""
    first = first_scored(sheet.models[states, 2])
    sequences = unseen_prompts(sheet, sheet.models[states, 2])
    prompts, following = sequences[:, :-1], sequences[:, first:, None]
    add_one = add_one_prefixes(prompts, states=states)[:, first - 1 :]
    columns = []
    for K in TASK_COUNTS:
        model = sheet.models[states, K]
        bayes = bayes_prefixes(model.tasks, prompts)[:, first - 1 :]
        trained = model.predict(prompts)[:, first - 1 :]
        column = {
            name: -np.log(np.take_along_axis(law, following, axis=-1)[..., 0])
            for name, law in ((MODEL, trained), (BAYES, bayes), (ADD_ONE, add_one))
        }
        column |= {TO_BAYES: kl(bayes, trained), TO_ADD_ONE: kl(add_one, trained)}
        columns.append({name: by_task(values).mean(axis=(1, 2)) for name, values in column.items()})
    return {name: np.transpose([column[name] for column in columns]) for name in columns[0]}


def draw(sheet: Sheet) -> None:
    measured = {states: measure(sheet, states) for states in STATES}
    sheet.layout(2, 2)
    for states, values in measured.items():
        axes = _panel(sheet, f"Loss on unseen tasks, {STATES[states]}", ylabel="log loss (nats)")
        sheet.curve(axes, MODEL, TASK_COUNTS, values[MODEL].mean(axis=0), marker="o")
        for name in (BAYES, ADD_ONE):
            sheet.curve(axes, name, TASK_COUNTS, values[name].mean(axis=0), theory=True)
    for states, values in measured.items():
        title = f"Distance to each predictor, {STATES[states]}"
        axes = _panel(sheet, title, ylabel="mean KL (nats)", yscale="log")
        for name in (TO_BAYES, TO_ADD_ONE):
            mean, band = sheet.bootstrap(values[name])
            sheet.curve(axes, name, TASK_COUNTS, mean, band=band, marker="o")
        _findings(sheet, STATES[states], values)
    model = sheet.models[2, 2]
    describe(sheet, model)
    sheet.note(
        f"Scored from position {first_scored(model)} on, on 1,000 sequences from 50 unseen tasks. "
        "Bands are 90% bootstrap intervals over those tasks."
    )


def _panel(sheet: Sheet, title: str, **settings: Any) -> Any:
    axes = sheet.panel(title, xlabel="training tasks K", xscale="log", **settings)
    axes.set_xticks(TASK_COUNTS, map(str, TASK_COUNTS))
    axes.set_xticks([], minor=True)
    return axes


def _findings(sheet: Sheet, states: str, values: dict[str, np.ndarray]) -> None:
    to_bayes, to_add_one = (values[name].mean(axis=0) for name in (TO_BAYES, TO_ADD_ONE))
    near, far = (abs((values[MODEL] - values[name])[:, 0].mean()) for name in (BAYES, ADD_ONE))
    sheet.finding(
        f"with {states} and K = 2 its loss follows Bayes",
        held=3 * near <= far,
        measured=f"{near:.2g} from it, and {far:.2g} from add-one; threefold is asked",
    )
    sheet.finding(
        f"with {states} and K = 2 its predictions follow Bayes",
        held=3 * to_bayes[0] <= to_add_one[0],
        measured=f"in KL, {to_add_one[0] / to_bayes[0]:.2f} times nearer than add-one; 3 is asked",
    )
    sheet.finding(
        f"with {states} it nears add-one as K grows",
        held=10 * to_add_one[-1] <= to_add_one[0],
        measured=f"KL falls from {to_add_one[0]:.2g} to {to_add_one[-1]:.2g}; tenfold is asked",
    )


FIGURE = Figure(
    id="markov-mixture/figure-1", title="From task retrieval to task learning", runs=runs, draw=draw
)
