"""The paper's training runs, at each preset."""

from typing import Any

from lemmacheck.models import Checkpoint
from lemmacheck.proofs_checks import Sheet

Tables = dict[str, Any]
SIZES = ("tiny", "small", "standard")
CORRELATION = 1 / 3

# (width, layers, heads) in place of the paper's three sizes, and of appendix A.2's model.
_SHAPES = {
    "quick": {"tiny": (16, 1, 2), "small": (24, 2, 2), "standard": (32, 3, 4), "maps": (24, 3, 2)},
    "laptop": {"tiny": (16, 2, 2), "small": (32, 3, 2), "standard": (64, 4, 4), "maps": (32, 3, 2)},
}
_SHORT_RUN = {"batch": 32, "rate": 5e-3, "beta2": 0.98, "targets": "soft"}
_SHORT_RUN |= {"warmup": 0.05, "decay": 0.5, "clip": 1}


def lsa_run(*, restarts: int, variant: str = "sparse", **data: Any) -> Tables:
    """Section 3.3's run at full size, which on sufficient statistics takes about a second."""
    training = {"optimizer": "statistics", "restarts": restarts}
    return {"model": {"kind": "lsa", "variant": variant}, "data": data, "training": training}


def gpt_run(preset: str, size: str, loss: str = "mse", **data: Any) -> Tables:
    """Section 4's run. The size "maps" is the model of appendix A.2, which AdamW trains."""
    data = {"d": 3, "p": 0.5, "n": 100, "first_n": 25} | data
    if preset == "paper":
        model = {"kind": "gpt", "size": "tiny" if size == "maps" else size, "loss": loss}
        training = {"weight_decay": 0.01} if size == "maps" else {}
        return {"model": model, "data": data, "training": training}
    width, layers, heads = _SHAPES[preset][size]
    return {
        "model": {"kind": "gpt", "width": width, "layers": layers, "heads": heads, "loss": loss},
        "data": data | ({"n": 40, "first_n": 10} if preset == "quick" else {}),
        "training": _SHORT_RUN | {"steps": 500 if preset == "quick" else 2000},
    }


def describe_gpt(sheet: Sheet, models: list[Checkpoint]) -> None:
    """State the models' sizes, and what we chose where the paper is silent."""
    shapes = [model.config.model for model in models]
    sizes = ", ".join(f"({shape.width}, {shape.layers}, {shape.heads})" for shape in shapes)
    training = models[0].config.training
    sheet.note(
        f"(width, layers, heads) = {sizes}; {training.steps:,} steps with {training.targets} "
        "targets. Our choices: a token holds an input and the example before it, and n grows over "
        "the first half of training."
    )


def describe_correlation(sheet: Sheet) -> None:
    sheet.note(
        "Our law of correlated initial states: each prompt draws its own chance of a 1 from "
        "U(0, 1), which gives a correlation of 1/3."
    )
