"""Choosing the model that a trained check runs on: the user's, or a reference one."""

from pathlib import Path

from lemmacheck import models
from lemmacheck.proofs_checks import assume
from lemmacheck.theory import InputError


def model_under_audit(path: Path | None, reference: str, kind: str) -> models.Checkpoint:
    """The checkpoint at `path`, or the named reference. One of another kind skips the check."""
    model = models.reference_checkpoint(reference) if path is None else models.load_checkpoint(path)
    try:
        model.network()
    except InputError as error:
        raise InputError(f"{path or reference}: {error}") from None
    found = model.config.kind
    assume(found == kind, f'it needs model.kind = "{kind}", and this model is "{found}"')
    return model
