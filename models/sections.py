"""The tables of a training config: every key, with its default and its range."""

from dataclasses import dataclass, field
from typing import ClassVar

from lemmacheck.models.settings import choice, read_list, read_real, real, switch, whole
from lemmacheck.theory.errors import InputError

MAX_LAYERS = 96
MAX_WIDTH = 8192
MAX_LENGTH = 8192
MAX_TASKS = 1_000_000
MAX_EXAMPLES = 10_000_000
MAX_STEPS = 10**9
GPT_SIZES = {"tiny": (64, 3, 2), "small": (128, 6, 4), "standard": (256, 12, 8)}


@dataclass(frozen=True, kw_only=True)
class TransformerShape:
    """The causal transformer. The defaults are a recipe that trains in seconds."""

    kind: ClassVar[str] = "transformer"
    layers: int = whole(2, 1, MAX_LAYERS)
    heads: int = whole(1, 1, MAX_WIDTH)
    width: int = whole(16, 1, MAX_WIDTH)
    ff_width: int = whole(32, 1, 4 * MAX_WIDTH)
    norm: str = choice("pre", "none")
    positions: str = choice("bias", "keys-values", "inputs", "absolute", "none")
    readout: str = choice("linear", "mlp")
    scale_scores: bool = switch(True)
    start_token: bool = switch(True)


@dataclass(frozen=True, kw_only=True)
class LSAShape:
    """Linear self-attention, or its softmax variant."""

    kind: ClassVar[str] = "lsa"
    layers: int = whole(1, 1, MAX_LAYERS)
    variant: str = choice("sparse", "dense", "preconditioned", "softmax")
    init_scale: float = real(1.0, 0, 100)


@dataclass(frozen=True, kw_only=True)
class GPTShape:
    """GPT-2 blocks. A width, depth or head count of 0 is taken from `size`."""

    kind: ClassVar[str] = "gpt"
    size: str = choice(*GPT_SIZES)
    width: int = whole(0, 0, MAX_WIDTH)
    layers: int = whole(0, 0, MAX_LAYERS)
    heads: int = whole(0, 0, MAX_WIDTH)
    loss: str = choice("mse", "cross-entropy")

    def __post_init__(self) -> None:
        for name, value in zip(("width", "layers", "heads"), GPT_SIZES[self.size], strict=True):
            if not getattr(self, name):
                object.__setattr__(self, name, value)


def _read_chains(value: object, key: str) -> tuple[tuple[float, ...], ...]:
    example = "[[0.3, 0.7], [0.6, 0.4]]"
    pairs = [read_list(pair, key, example) for pair in read_list(value, key, example)]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError(f"{key} must hold pairs [p, q], such as {example}")
    return tuple(tuple(read_real(x, key, 1e-6, 1 - 1e-6) for x in pair) for pair in pairs)


@dataclass(frozen=True, kw_only=True)
class MixtureData:
    """Sequences from a fixed family of Markov tasks. `tasks = 0` means those of `chains`, or 2."""

    tasks: int = whole(0, 0, MAX_TASKS)
    chains: tuple[tuple[float, ...], ...] = field(default=(), metadata={"read": _read_chains})
    states: int = whole(2, 2, 256)
    order: int = whole(1, 1, 16)
    margin: float = real(0.01, 0, 0.5)
    length: int = whole(128, 2, MAX_LENGTH)
    first_position: int = whole(1, 1, MAX_LENGTH)

    def __post_init__(self) -> None:
        if not self.tasks:
            object.__setattr__(self, "tasks", len(self.chains) or 2)


@dataclass(frozen=True, kw_only=True)
class PromptData:
    """Prompts of n examples and a query, each prompt with a kernel of its own."""

    task: str = choice("chains", "tokens", "regression")
    d: int = whole(1, 1, 64)
    n: int = whole(100, 1, MAX_LENGTH)
    first_n: int = whole(0, 0, MAX_LENGTH)
    p: float = real(0.3, 0, 1)
    low: float = real(0.0, 0, 1)
    high: float = real(1.0, 0, 1)
    correlation: float = real(0.0, 0, 0.99)

    @property
    def prior(self) -> str:
        """The law of p01 and p11, as `derive_lsa` takes it."""
        return f"uniform({self.low!r},{self.high!r})"


@dataclass(frozen=True, kw_only=True)
class Training:
    """The optimiser and its data. The defaults are the transformer's recipe."""

    steps: int = whole(2000, 0, MAX_STEPS)
    batch: int = whole(16, 1, MAX_EXAMPLES)
    micro_batch: int = whole(0, 0, MAX_EXAMPLES)
    examples: int = whole(0, 0, MAX_EXAMPLES)
    targets: str = choice("soft", "sampled")
    optimizer: str = choice("adamw", "gd", "statistics")
    rate: float = real(0.01, 1e-12, 1000)
    beta2: float = real(0.98, 0, 0.999999)
    weight_decay: float = real(1e-4, 0, 10)
    clip: float = real(1.0, 0, 1e6)
    warmup: float = real(0.05, 0, 1)
    decay: float = real(0.5, 0, 1)
    precision: str = choice("float32", "float64", "bfloat16")
    restarts: int = whole(1, 1, 10_000)
    records: int = whole(100, 2, 10_000)
    threads: int = whole(1, 1, 1024)
