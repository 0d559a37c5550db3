"""Statements of the plain syntax in LaTeX that is for reading only."""

import re
from collections.abc import Mapping

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.tree import Variable


def plain_latex(statement: str, vars: Mapping[str, str] | None) -> str | None:
    """`a1` gets a subscript, and the sequence `w_` loses the mark that tells it from a vector `w`.

    >>> print(plain_latex("N00 <= w_", {}))
    {N_{00}} \\le {w}
    """
    try:
        latex = to_latex(read_statement(statement, vars))
    except InputError:
        return None
    return re.sub(r"\\mathit\{([\w\\]+)\}", _as_written, latex)


def _as_written(found: re.Match[str]) -> str:
    name = re.sub(r"^([A-Za-z]+)(\d+)$", r"\1_\2", found[1].replace("\\", "").rstrip("_"))
    variant = re.match(r"var(epsilon|theta|phi|rho|sigma|pi)(?![a-z])", name)
    latex = to_latex(Variable(name.removeprefix("var") if variant else name))
    if variant:
        latex = latex.replace(f"\\{variant[1]}", f"\\{variant[0]}", 1)
    return found[0] if latex.startswith("\\mathit") else f"{{{latex}}}"


def link_latex(statement: str, link: Result) -> str | None:
    """A link's own statement, one of its facts, or its repair."""
    of_repair = (link.suspect or {}).get("evidence", {}).get("vars") or {}
    return plain_latex(statement, {**of_repair, **(link.vars or {})})


def repair_latex(link: Result) -> str | None:
    suspect = link.suspect or {}
    repair = suspect.get("repair")
    return (link_latex(repair, link) or suspect.get("repair_latex")) if repair else None
