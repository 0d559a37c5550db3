"""The sequence that `--sequence` or `--sequence-file` gives."""

from __future__ import annotations

import argparse
import os
import re
from typing import TYPE_CHECKING

from lemmacheck.theory.errors import InputError

if TYPE_CHECKING:
    from lemmacheck.theory.markov.sequences import Tokens


def given_sequence(args: argparse.Namespace, states: int) -> Tokens:
    """The states of whichever option was given. A value meant for the other one is told so."""
    from lemmacheck.theory.markov.sequence_files import read_sequence
    from lemmacheck.theory.markov.sequences import as_tokens

    if (path := args.sequence_file) is not None:
        if re.fullmatch(r"[\d\s,;\[\]]+", path) and not os.path.exists(path):
            raise InputError(f"there is no file {path!r:.60}; the states go to --sequence")
        return read_sequence(path, states=states)
    try:
        return as_tokens(args.sequence, states)
    except InputError:
        if os.path.isfile(args.sequence) or re.search(r"\w\.[A-Za-z]{2,5}$", args.sequence):
            cause = f"--sequence takes states; the file {args.sequence!r:.60} goes to"
            raise InputError(f"{cause} --sequence-file") from None
        raise


def print_length(args: argparse.Namespace, sequence: Tokens) -> None:
    """Say how much of a file was taken for states, since a heading may look like one."""
    if args.sequence_file is not None:
        print(f"a sequence of length {len(sequence):,}")
