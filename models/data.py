"""What the models are trained on, as NumPy arrays. Every draw follows from the config's seed."""

from dataclasses import dataclass

import numpy as np

from lemmacheck.models.config import Config
from lemmacheck.numerics.lsa.prompts import lsa_features, sample_lsa_prompts
from lemmacheck.numerics.markov.samplers import sample_sequences, sample_tasks
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.counts import block_numbers

# Each use of randomness has a stream of its own, so that a step needs no saved generator.
TASKS, TRAINING_SET, FRESH_BLOCK, SHUFFLE, WEIGHTS = range(5)


def stream(config: Config, purpose: int, index: int = 0) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(config.seed, spawn_key=(purpose, index)))


@dataclass(frozen=True)
class Prompts:
    """B prompts of n examples and a query: inputs (B, n + 1, d), and labels (B, n + 1).

    `mean` is each label's expectation given its input and the prompt's hidden task.
    """

    x: np.ndarray
    y: np.ndarray
    mean: np.ndarray


def draw_prompts(config: Config, count: int, *, seed: int | np.random.Generator = 0) -> Prompts:
    """Prompts from the law in an LSA or GPT config's `data` table."""
    data, random = config.data, np.random.default_rng(seed)
    if config.kind == "transformer":
        raise InputError("a transformer's config describes sequences, not prompts")
    if data.task == "regression":
        x = random.standard_normal((count, data.n + 1, data.d))
        y = np.einsum("bij,bj->bi", x, random.standard_normal((count, data.d)))
        return Prompts(x, y, y)
    law = {"p": _initial_chances(config, count, random), "prior": data.prior}
    if data.task == "tokens":  # one long chain, each state of which is the label of the one before
        chains, kernels = sample_lsa_prompts(count, d=data.n + 1, n=1, **law, seed=random)
        chains = np.stack([chains[:, 0, :-1], chains[:, 0, 1:]], axis=-1)
    else:
        chains, kernels = sample_lsa_prompts(count, d=data.d, n=data.n, **law, seed=random)
    mean = np.where(chains[..., -2] == 1, kernels[:, 1:], kernels[:, :1])
    return Prompts(chains[..., :-1], chains[..., -1], mean)


def _initial_chances(config: Config, count: int, random: np.random.Generator) -> np.ndarray:
    """Each prompt's chance that a chain starts at 1. Drawing it from a Beta law of mean p gives
    any two initial states of one prompt the correlation that the config asks for."""
    p, correlation = config.data.p, config.data.correlation
    if not correlation:
        return np.full(count, p)
    weight = 1 / correlation - 1
    return random.beta(weight * p, weight * (1 - p), count)


def _draw_tasks(config: Config) -> np.ndarray:
    """The training tasks, (K, contexts, states). Random ones are rounded to float32 for storage."""
    data = config.data
    if data.chains:
        return np.array([[[1 - p, p], [q, 1 - q]] for p, q in data.chains])
    sizes = {"states": data.states, "order": data.order}
    tasks = sample_tasks(data.tasks, **sizes, margin=data.margin, seed=stream(config, TASKS))
    return np.maximum(tasks.astype(np.float32), np.finfo(np.float32).tiny)


def kept_data(config: Config) -> dict[str, np.ndarray]:
    """What a checkpoint keeps of its training data: a transformer's tasks, or the sufficient
    statistics H, b and mean(y^2) of a training set for one layer of LSA."""
    if config.kind == "transformer":
        return {"tasks": _draw_tasks(config)}
    if not config.has_statistics:
        return {}
    count = config.training.examples
    Z, y = draw_examples(config, {}, count, stream(config, TRAINING_SET))
    f = lsa_features(Z.swapaxes(1, 2))
    return {"H": f.T @ f / count, "b": y @ f / count, "mean_square": np.array(y @ y / count)}


def data_shapes(config: Config) -> dict[str, tuple[int, ...]]:
    """The shapes of `kept_data`."""
    data = config.data
    if config.kind == "transformer":
        return {"tasks": (data.tasks, data.states**data.order, data.states)}
    if config.has_statistics:
        size = data.d * (data.d + 1) * (data.d + 2) // 2
        return {"H": (size, size), "b": (size,), "mean_square": ()}
    return {}


def network_inputs(config: Config, prompts: Prompts) -> np.ndarray:
    """LSA's matrix Z of equation 3, or GPT's tokens.

    GPT's token i holds input i and the whole of example i - 1, so a causal model predicts each
    label from the examples before it. For the "tokens" task it holds the state alone.
    """
    examples = np.concatenate([prompts.x, prompts.y[..., None]], axis=-1, dtype=float)
    if config.kind == "lsa":
        examples[:, -1, -1] = 0
        return examples.transpose(0, 2, 1)
    if config.data.task != "regression":
        examples = 2 * examples - 1
    if config.data.task == "tokens":
        return examples[..., :-1]
    previous = np.pad(examples[:, :-1], ((0, 0), (1, 0), (0, 0)))
    return np.concatenate([examples[..., :-1], previous], axis=-1)


def draw_examples(
    config: Config, data: dict[str, np.ndarray], count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A network's inputs and targets. A soft target is the sampled one's expectation given the
    hidden task: the expected gradient is the same, with less noise."""
    soft = config.training.targets == "soft"
    if config.kind == "transformer":
        return _draw_sequences(config, data["tasks"], count, random, soft)
    prompts = draw_prompts(config, count, seed=random)
    targets = (prompts.mean if soft else prompts.y).astype(float)
    return network_inputs(config, prompts), targets[:, -1] if config.kind == "lsa" else targets


def _draw_sequences(
    config: Config, tasks: np.ndarray, count: int, random: np.random.Generator, soft: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The tasks take turns. There is a target for each prefix from length `first_target` on."""
    data, first = config.data, first_target(config)
    turns = random.integers(len(tasks)) + np.arange(min(count, len(tasks)))
    chosen = tasks[turns % len(tasks)].astype(float)
    chosen /= chosen.sum(axis=-1, keepdims=True)
    tokens = sample_sequences(chosen, count, data.length, balanced=True, seed=random)
    if not soft:
        return tokens[:, :-1], tokens[:, first:]
    contexts = block_numbers(tokens[:, first - data.order : -1], data.states, data.order)
    return tokens[:, :-1], chosen[np.arange(count)[:, None] % len(chosen), contexts]


def first_target(config: Config) -> int:
    """The length of the shortest prefix that a transformer's loss sees."""
    return int(max(config.data.first_position, config.data.order))
