"""Results as Jupyter shows them: Markdown, with the mathematics left to MathJax."""

import re
from collections.abc import Iterable

from lemmacheck.proofs_checks.result import Result
from lemmacheck.proofs_checks.wording import Detail, evidence, hypotheses, printable, verdict_note

# The labels whose lines are formulas in the plain syntax.
FORMULA_LABELS = ("for", "assuming", "link", "witness", "sides", "no value", "worst", "annotate")


def escape(text: str) -> str:
    """Text that Markdown leaves alone, and that starts no link, tag or formula."""
    line = printable(text).strip()
    line = re.sub(r"[\\`*_\[\]<>&~|$#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", line)
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line)


def code(text: str) -> str:
    """A code span that no backtick inside it can close."""
    line = printable(text).strip()
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def bullets(details: Iterable[Detail]) -> list[str]:
    lines = []
    for label, texts in details:
        write = code if label in FORMULA_LABELS else escape
        heading = f"- {label.capitalize()}:"
        if len(texts) == 1:
            lines.append(f"{heading} {write(texts[0])}")
        else:
            lines += [heading, *(f"  - {write(text)}" for text in texts)]
    return lines
