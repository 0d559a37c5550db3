"""The plain syntax in LaTeX that is for reading only."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.reports.letters import letters
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.statement import as_statement
from lemmacheck.theory.language.tree import Variable, free_variables, substitute

_RELATION = re.compile("[<>=]")
_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "<": "<", ">": ">"}
_FORALL = re.compile(r"forall (\w+) in [^:]+: ")
# The words that stand between the formulas of a line of a proof.
_BETWEEN = re.compile(
    r"(forall \w+ in [^:]+: |, times |, as for any numbers|the square of "
    r"|[:;] | at | and | on |^for )"
)


def plain_latex(statement: str, vars: Mapping[str, str] | None) -> str | None:
    """A typed claim, in which `a1` gets a subscript.

    >>> print(plain_latex("N00 <= 1", {}))
    {N_{00}} \\le 1
    """
    try:
        latex = to_latex(read_statement(statement, vars))
    except InputError:
        return None
    return re.sub(r"\\mathit\{([A-Za-z]+)(\d+)\}", _with_subscript, latex)


def _with_subscript(found: re.Match[str]) -> str:
    latex = to_latex(Variable(f"{found[1]}_{found[2]}"))
    return found[0] if latex.startswith("\\mathit") else f"{{{latex}}}"


class LinkLatex:
    """What is said of one link of a document, in the document's own letters."""

    def __init__(self, link: Result) -> None:
        self._suspect = link.suspect or {}
        evidence = self._suspect.get("evidence", {})
        self._vars = {**(evidence.get("vars") or {}), **(link.vars or {})}
        self._letters = list(letters(self._vars).values())
        self._stand_ins = {name: Variable(f"name{i}") for i, name in enumerate(self._vars)}
        self._whole = [*link.assume, *evidence.get("assume", ())]

    def repair(self) -> str | None:
        repair = self._suspect.get("repair")
        return (self.formula(repair) or self._suspect.get("repair_latex")) if repair else None

    def formula(self, text: str, indices: Iterable[str] = ()) -> str | None:
        """A relation, its sign or a term, in the link's variables. Words give None."""
        if text in _SIGNS:
            return _SIGNS[text]
        vars = self._vars | dict.fromkeys(indices, "int")
        if self._vars.keys().isdisjoint(re.findall(r"\w+", text)) and re.search("[a-z]{2}", text):
            return None
        is_term = not _RELATION.search(text)
        try:
            read = as_statement(read_statement(f"{text} == 0" if is_term else text, vars))
        except InputError:
            return None
        if any(len(name) > 1 for link in read.links for name in free_variables(link) - {*vars}):
            return None
        links = tuple(substitute(link, self._stand_ins) for link in read.links)
        sorts = {self._stand_ins[n].name: sort for n, sort in read.sorts.items() if n in self._vars}
        renamed = replace(read, links=links, sorts={**read.sorts, **sorts})
        latex = to_latex(links[0].left if is_term else renamed)
        return re.sub(r"\\mathit\{name(\d+)\}", self._letter, latex)

    def _letter(self, found: re.Match[str]) -> str:
        latex = self._letters[int(found[1])]
        return latex if re.fullmatch(r"\\?[A-Za-z]+", latex) else f"{{{latex}}}"

    def pieces(self, line: str) -> Iterator[tuple[str, str | None]]:
        """A line of a proof in parts, each with its LaTeX if it is a formula."""
        for i, part in enumerate(_BETWEEN.split(line)):
            if part.endswith(" ..."):  # cut short in the line, and perhaps whole among the facts
                part = next((one for one in self._whole if one.startswith(part[:-4])), part)
            yield part, None if i % 2 or not part else self.formula(part, _FORALL.findall(line))
