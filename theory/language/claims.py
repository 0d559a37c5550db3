"""A claim, its domains and its assumptions, read together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.building import check_size, has_stray_infinity
from lemmacheck.theory.language.domains import is_implied
from lemmacheck.theory.language.errors import LimitError, NotCheckable, printable
from lemmacheck.theory.language.plain import parse_assumptions, parse_name
from lemmacheck.theory.language.shapes import check_statement
from lemmacheck.theory.language.sort_reading import read_sort, rough_sort
from lemmacheck.theory.language.sorts import Sort, parameters
from lemmacheck.theory.language.statement import (
    Statement,
    as_claim,
    dimension_names,
    sort_conditions,
)
from lemmacheck.theory.language.tree import (
    Assumption,
    Claim,
    Domain,
    Forall,
    Relation,
    free_variables,
)

if TYPE_CHECKING:
    from lemmacheck.theory.language.latex.hypotheses import Hypotheses

MAX_VARIABLES = 1000
MAX_ASSUMPTIONS = 1000

_Part = TypeVar("_Part", bound=Assumption)


class ClaimError(InputError):
    """Every fault of one claim, each with the part that has it: `claim`, `vars` or `assume`."""

    faults: Sequence[tuple[str, str]] = ()


def read_claim(
    text: str,
    vars: Mapping[str, str] | None = None,
    assume: Sequence[str] = (),
    *,
    latex: bool = False,
) -> Claim:
    """Read a claim. A variable with no declaration is real.

    >>> claim = read_claim("(1 - p)^n <= exp(-n*p)", {"p": "real (0, 1)"}, ["n >= 1"])
    >>> list(claim.domains), claim.undeclared
    (['p', 'n'], ('n',))
    """
    claim = as_claim(read_statement(text, vars, assume, latex=latex))
    if claim is None:
        raise InputError("this claim is not about scalars alone, as it must be here")
    return claim


def read_statement(
    text: str,
    vars: Mapping[str, str] | None = None,
    assume: Sequence[str] = (),
    latex: bool = False,
) -> Claim | Statement:
    """Read a claim of any sort, and check its shapes. One about scalars alone is a `Claim`.

    >>> statement = read_statement("dot(x, x) >= 0", {"x": "vector d"})
    >>> list(statement.sorts)
    ['x', 'd']
    """
    faults = _Faults()
    declared = _declared(vars or {}, faults)
    if len(assume) > MAX_ASSUMPTIONS:
        raise LimitError(f"the claim has more assumptions than the limit of {MAX_ASSUMPTIONS:,}")
    kinds = {name: rough_sort(written) for name, written in declared.items()}
    if latex:
        return _read_latex(text, declared, kinds, assume, faults)
    links: list[Relation] = []
    with faults.of("claim"):
        links = _links(_checked(parse_assumptions(text, kinds)))
    sorts: dict[str, Sort] = {}
    assumptions: list[Assumption] = []
    for name, written in declared.items():
        with faults.of("vars", f"the domain of {name}: "):
            sorts[name], ends = read_sort(name, written, kinds)
            assumptions += _checked(ends)
    for number, assumption in enumerate(assume, 1):
        with faults.of("assume", f"assumption {number}: "):
            assumptions += _checked(parse_assumptions(assumption, kinds))
    faults.raise_any()
    return assemble_statement(links, sorts, assumptions)


def _links(clauses: list[Assumption]) -> list[Relation]:
    if any(isinstance(clause, Forall) for clause in clauses):
        raise InputError("forall is for assumptions: a claim is about all values of its variables")
    links = [clause for clause in clauses if isinstance(clause, Relation)]
    if len(links) < len(clauses):
        raise InputError("independent, known, finite_means and `in` are for assumptions only")
    return links


def assemble_statement(
    links: Sequence[Relation], sorts: Mapping[str, Sort], assumptions: Sequence[Assumption]
) -> Claim | Statement:
    """A statement within the size limits whose shapes fit, with all that is taken for granted.

    An undeclared dimension is `int [1, oo)`, and any other undeclared name is real. The conditions
    of the sorts join the assumptions, last, unless they are there or a domain implies them.
    """
    parts = _checked([*links, *assumptions])
    statement = Statement(tuple(links), sorts, tuple(assumptions))
    if claim := as_claim(statement):
        return assemble(claim.links, claim.domains, claim.assumptions)
    sorts = dict(sorts)
    for name in dimension_names(statement):
        sorts.setdefault(name, Domain(True, Fraction(1), low_open=False))
    free = set().union(*map(free_variables, parts), *map(parameters, sorts.values()))
    undeclared = sorted(free - set(sorts))
    _check_count(len(sorts) + len(undeclared))
    sorts |= dict.fromkeys(undeclared, Domain())
    granted = [
        condition
        for condition in dict.fromkeys(sort_conditions(statement))
        if condition not in assumptions and not is_implied(condition, sorts)
    ]
    statement = Statement(tuple(links), sorts, (*assumptions, *granted), tuple(undeclared))
    check_statement(statement)
    return statement


def _read_latex(
    text: str,
    declared: dict[str, str],
    kinds: Mapping[str, Sort],
    assume: Sequence[str],
    faults: _Faults,
) -> Claim | Statement:
    """What a product or a subscript means depends on the sorts, so they are read first."""
    sorts = dict(kinds)
    assumptions: list[Assumption] = []
    for name, written in declared.items():
        with faults.of("vars", f"the domain of {name}: "):
            sorts[name], ends = read_sort(name, written, kinds)
            assumptions += _checked(ends)
    sizes = dimension_names(Statement((), sorts))
    known = {**dict.fromkeys(sizes, Domain(True)), **sorts}
    links: list[Relation] = []
    conditions: list[Hypotheses] = []
    with faults.of("claim"):
        links, *conditions = _latex().parse_formula(text, known)
        _checked(links)
    for number, assumption in enumerate(assume, 1):
        with faults.of("assume", f"assumption {number}: "):
            if _looks_like_latex(assumption):
                conditions.append(_latex().parse_hypotheses(assumption, known))
            else:
                assumptions += _checked(parse_assumptions(assumption, kinds))
    for condition in conditions:
        with faults.of("assume"):
            sorts |= {name: known[name] for name in sizes if name in condition.names}
            sorts, relations = condition.applied_to(sorts)
            assumptions += _checked(relations)
    faults.raise_any()
    return assemble_statement(links, sorts, assumptions)


def assemble(
    links: Sequence[Relation], domains: Mapping[str, Domain], assumptions: Sequence[Relation]
) -> Claim:
    """A claim within the size limits, in which every free variable has a domain."""
    relations = _checked([*links, *assumptions])
    undeclared = sorted(set().union(*map(free_variables, relations)) - set(domains))
    _check_count(len(domains) + len(undeclared))
    domains = {**domains, **dict.fromkeys(undeclared, Domain())}
    return Claim(tuple(links), domains, tuple(assumptions), tuple(undeclared))


def read_declarations(declarations: Iterable[str]) -> dict[str, str]:
    """Domains by name, from lines such as `p, q: real (0, 1)`."""
    domains: dict[str, str] = {}
    for declaration in declarations:
        names, colon, domain = declaration.partition(":")
        if not colon:
            raise InputError(f'write "{printable(declaration)}" in the form "x: real (0, 1)"')
        for name in map(variable_name, names.split(",")):
            if name in domains:
                raise InputError(f"{name} is declared twice")
            domains[name] = domain.strip()
    return domains


def variable_name(text: str) -> str:
    r"""The plain name of a variable: `ε` and `\epsilon` are both `epsilon`."""
    if _looks_like_latex(text) or "^" in text:
        return str(_latex().parse_name(text))
    return parse_name(text)


def _looks_like_latex(text: str) -> bool:
    return any(mark in text for mark in "\\{$")


def _latex() -> ModuleType:
    """The LaTeX reader is loaded only for a claim that needs it."""
    from lemmacheck.theory.language.latex import formulas

    return formulas


class _Faults:
    """Gathers the errors of a claim's parts, so that one does not hide the next."""

    def __init__(self) -> None:
        self._found: list[tuple[str, str]] = []

    @contextmanager
    def of(self, part: str, prefix: str = "") -> Iterator[None]:
        try:
            yield
        except NotCheckable:
            raise
        except InputError as error:
            self._found.append((part, prefix + str(error)))

    def raise_any(self) -> None:
        if self._found:
            error = ClaimError("; ".join(cause for _, cause in self._found))
            error.faults = self._found
            raise error


def _declared(vars: Mapping[str, str], faults: _Faults) -> dict[str, str]:
    if not isinstance(vars, Mapping) or not all(isinstance(text, str) for text in vars.values()):
        raise InputError('vars gives each name a domain, as in {"x": "real (0, 1)"}')
    _check_count(len(vars))
    declared = {}
    for written, domain in vars.items():
        with faults.of("vars"):
            name = variable_name(str(written))
            if name in declared:
                raise InputError(f"{name} is declared twice")
            declared[name] = domain
    return declared


def _check_count(variables: int) -> None:
    if variables > MAX_VARIABLES:
        raise LimitError(f"the claim has more variables than the limit of {MAX_VARIABLES:,}")


def _checked(relations: list[_Part]) -> list[_Part]:
    """The same relations, if they are within the size limits and have `oo` only where it may be."""
    check_size(relations)
    if any(map(has_stray_infinity, relations)):
        raise InputError("oo stands only in a domain, or at one end of a sum, prod or integral")
    return relations
