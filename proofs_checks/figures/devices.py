"""The `paper` preset on a GPU: the same training, in larger pieces and in bfloat16."""

from dataclasses import dataclass

from lemmacheck.models.config import Config, read_config
from lemmacheck.models.rules import MAX_NUMBERS
from lemmacheck.models.training import choose_device

_ASSUMED_BYTES = 16 << 30  # of a cluster's GPU, which cannot be asked from here
_BFLOAT16_CAPABILITY = 8  # older cards only emulate it


@dataclass(frozen=True)
class Gpu:
    memory: int  # in bytes
    bfloat16: bool


def gpu_of(device: str | None, *, remote: bool = False) -> Gpu | None:
    """The CUDA GPU that training will use. A cluster has one only if `device` says so."""
    import torch

    if remote:
        return Gpu(_ASSUMED_BYTES, bfloat16=False) if (device or "").startswith("cuda") else None
    chosen = choose_device(device)
    if chosen.type != "cuda":
        return None
    card = torch.cuda.get_device_properties(chosen)
    return Gpu(card.total_memory, card.major >= _BFLOAT16_CAPABILITY)


def fitted(config: Config, gpu: Gpu) -> Config:
    """A transformer's batch in the largest pieces that fit half of the memory.

    Micro-batches add up to the same gradient, and under bfloat16 the weights, the optimiser and the
    loss stay in float32. GPT has small batches and regresses on its outputs, so it stays as it is.
    """
    if config.kind != "transformer":
        return config
    shape, length, training = config.model, config.data.length, config.training
    # What backpropagation keeps of one token in one layer, in floats, with room to spare.
    kept = 16 * shape.width + 4 * shape.ff_width + 6 * shape.heads * length
    most = min(
        gpu.memory // 2 // (4 * kept * length * shape.layers),
        MAX_NUMBERS // (shape.heads * length**2),
    )
    size = training.batch if training.batch <= most else 1 << max(0, most.bit_length() - 1)
    halved = gpu.bfloat16 and training.precision == "float32"
    tables = config.tables()
    tables["training"] |= {
        "micro_batch": size,
        "precision": "bfloat16" if halved else training.precision,
    }
    return read_config(tables)
