"""A claim, its domains and its assumptions, read together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import TYPE_CHECKING

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.building import check_size, has_stray_infinity
from lemmacheck.theory.language.domains import read_domain
from lemmacheck.theory.language.errors import LimitError, printable
from lemmacheck.theory.language.plain import parse_name, parse_relations
from lemmacheck.theory.language.tree import Claim, Domain, Relation, free_variables

if TYPE_CHECKING:
    from lemmacheck.theory.language.latex.hypotheses import Hypotheses

MAX_VARIABLES = 1000
MAX_ASSUMPTIONS = 1000

Setting = tuple[dict[str, Domain], list[Relation]]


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
    faults = _Faults()
    declared = _declared(vars or {}, faults)
    links: list[Relation] = []
    conditions: list[Hypotheses] = []
    with faults.of("claim"):
        if latex:
            links, *conditions = _latex().parse_formula(text, declared)
        else:
            links = parse_relations(text, declared)
        _checked(links)
    return assemble(links, *_setting(declared, assume, conditions, faults, latex=latex))


def read_setting(vars: Mapping[str, str], assume: Sequence[str]) -> Setting:
    """Domains and assumptions for a LaTeX claim that is read apart from them."""
    faults = _Faults()
    return _setting(_declared(vars, faults), assume, [], faults, latex=True)


def _setting(
    declared: dict[str, str],
    assume: Sequence[str],
    conditions: list[Hypotheses],
    faults: _Faults,
    *,
    latex: bool,
) -> Setting:
    if len(assume) > MAX_ASSUMPTIONS:
        raise LimitError(f"the claim has more assumptions than the limit of {MAX_ASSUMPTIONS:,}")
    domains: dict[str, Domain] = {}
    assumptions: list[Relation] = []
    for name, written in declared.items():
        with faults.of("vars", f"the domain of {name}: "):
            domains[name], ends = read_domain(name, written, declared)
            assumptions += _checked(ends)
    for number, assumption in enumerate(assume, 1):
        with faults.of("assume", f"assumption {number}: "):
            if latex and _looks_like_latex(assumption):
                conditions = [*conditions, _latex().parse_hypotheses(assumption, declared)]
            else:
                assumptions += _checked(parse_relations(assumption, declared))
    for condition in conditions:
        with faults.of("assume"):
            domains, relations = condition.applied_to(domains)
            assumptions += _checked(relations)
    faults.raise_any()
    return domains, assumptions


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
        return str(_latex().Formula(text).name())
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
        except LimitError:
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


def _checked(relations: list[Relation]) -> list[Relation]:
    """The same relations, if they are within the size limits and have `oo` only where it may be."""
    check_size(relations)
    if any(map(has_stray_infinity, relations)):
        raise InputError("oo stands only in a domain, or at one end of a sum, prod or integral")
    return relations
