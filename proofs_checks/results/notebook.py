"""Results as Jupyter shows them: Markdown, with the mathematics left to MathJax."""

import re
from collections.abc import Iterable
from typing import Any

from lemmacheck.proofs_checks.results.report import FAULTS, Report, is_wrong, tally
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    FORMULA_LABELS,
    Detail,
    details,
    hypotheses,
    indentation,
    is_typed,
    printable,
    verdict_note,
    verdict_text,
    witness_text,
)
from lemmacheck.theory.errors import InputError

MOST_ROWS = 60


def escape(text: str) -> str:
    """Text that Markdown leaves alone, and that starts no link, tag or formula."""
    line = printable(text).strip()
    line = re.sub(r"[\\`*_\[\]&~|$#@]|<(?![= ])|:(?=//)|(?<=www)\.", r"\\\g<0>", line)
    return re.sub(r"^(\d*)([-+=.)>])", r"\1\\\2", line)


def code(text: str) -> str:
    """A code span that no backtick inside it can close."""
    line = printable(text).strip()
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def bullets(facts: Iterable[Detail]) -> list[str]:
    lines = []
    for label, texts in facts:
        write = code if label in FORMULA_LABELS else escape
        heading = f"- {label.capitalize()}:"
        if len(texts) == 1:
            lines.append(f"{heading} {write(texts[0])}")
        else:
            lines += [heading, *(f"  {indentation(text)}- {write(text)}" for text in texts)]
    return lines


def statement_latex(result: Result) -> str | None:
    """A typed claim as it was read, in LaTeX; for any other check, what its author gave."""
    if not is_typed(result):
        return result.latex
    from lemmacheck.theory.language.claims import read_statement
    from lemmacheck.theory.language.latex_printing import to_latex

    try:
        return to_latex(read_statement(result.statement, result.vars))
    except InputError:
        return None


def statement_sympy(result: Result) -> Any:
    if not is_typed(result):
        raise InputError(f"{result.id} is not a typed claim, so it has no SymPy form")
    import sympy

    from lemmacheck.theory.language.claims import read_statement
    from lemmacheck.theory.language.statement import as_statement
    from lemmacheck.theory.language.symbolic import links_to_sympy

    links = links_to_sympy(as_statement(read_statement(result.statement, result.vars)))
    return sympy.And(*links) if len(links) > 1 else links[0]


def result_markdown(result: Result) -> str:
    note = verdict_note(result)
    heading = f"**{escape(verdict_text(result))}**{f' ({note})' if note else ''} {code(result.id)}"
    latex = _safe_latex(result)
    statement = [f"$${latex}$$"] if latex else []
    if not (latex and is_typed(result)):
        statement.append(escape(result.statement))
    return "\n\n".join([heading, *statement, "\n".join(bullets(details(result)))])


def report_markdown(report: Report) -> str:
    """One result in full, or a table of many, with the faults first if some must be left out."""
    if len(report) == 1:
        return result_markdown(report[0])
    rows = report.results
    if len(rows) > MOST_ROWS:
        rows = sorted(rows, key=lambda r: (not is_wrong(r), r.verdict not in FAULTS))[:MOST_ROWS]
    lines = ["| id | verdict | statement | domain | witness |", "|:--" * 5 + "|", *map(_row, rows)]
    left_out = f" Only {MOST_ROWS} are shown, faults first." if len(report) > MOST_ROWS else ""
    return "\n".join([*lines, "", f"{tally(report.results).capitalize()}.{left_out}"])


def _row(result: Result) -> str:
    latex = _safe_latex(result)
    if latex:  # a bar would end the cell
        statement = "${}$".format(latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip())
    else:
        statement = escape(result.statement)
    verdict = f"**{escape(verdict_text(result))}** {verdict_note(result)}".strip()
    texts = [" ".join(hypotheses(result)), witness_text(result)]
    return "| " + " | ".join([escape(result.id), verdict, statement, *map(escape, texts)]) + " |"


def _safe_latex(result: Result) -> str | None:
    """LaTeX that can neither leave its dollar signs nor be taken for a tag or a link."""
    latex = printable(statement_latex(result) or "")
    if re.search(r"\$|\\(href|url|style|class|cssId|require|def|newcommand|renewcommand)", latex):
        return None
    return latex.replace("<", r"\lt ").replace(">", r"\gt ")
