"""A claim, its domains and its assumptions, read together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.building import check_size, has_stray_infinity
from lemmacheck.theory.language.domains import read_domain
from lemmacheck.theory.language.errors import LimitError, printable
from lemmacheck.theory.language.plain import parse_name, parse_relations
from lemmacheck.theory.language.tree import Claim, Domain, Relation, free_variables

MAX_VARIABLES = 1000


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
    domains: dict[str, Domain] = {}
    assumptions: list[Relation] = []
    with faults.of("claim"):
        if latex:
            from lemmacheck.theory.language.latex.formulas import parse_formula

            links, assumptions = parse_formula(text, declared)
        else:
            links = parse_relations(text, declared)
        _check_infinities(links)
    for name, domain in declared.items():
        with faults.of("vars", f"the domain of {name}: "):
            domains[name], ends = read_domain(name, domain, declared)
            assumptions += _check_infinities(ends)
    for number, assumption in enumerate(assume, 1):
        with faults.of("assume", f"assumption {number}: "):
            assumptions += _check_infinities(read_assumption(assumption, declared, latex=latex))
    faults.raise_any()
    return assemble(links, domains, assumptions)


def assemble(
    links: Sequence[Relation], domains: Mapping[str, Domain], assumptions: Sequence[Relation]
) -> Claim:
    """A claim within the size limits, in which every free variable has a domain."""
    relations = _check_infinities([*links, *assumptions])
    undeclared = sorted(set().union(*map(free_variables, relations)) - set(domains))
    _check_count(len(domains) + len(undeclared))
    domains = {**domains, **dict.fromkeys(undeclared, Domain())}
    return Claim(tuple(links), domains, tuple(assumptions), tuple(undeclared))


def read_assumption(text: str, variables: Iterable[str], *, latex: bool) -> list[Relation]:
    """An assumption is plain, even beside a LaTeX claim, unless it has LaTeX's own marks."""
    if not (latex and any(mark in text for mark in "\\{$")):
        return parse_relations(text, variables)
    from lemmacheck.theory.language.latex.formulas import parse_hypothesis

    return parse_hypothesis(text, variables)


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
    if "\\" not in text and "{" not in text and "^" not in text:
        return parse_name(text)
    from lemmacheck.theory.language.latex.formulas import parse_name as parse_latex_name

    return parse_latex_name(text)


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


def _check_infinities(relations: list[Relation]) -> list[Relation]:
    check_size(relations)
    if any(map(has_stray_infinity, relations)):
        raise InputError("oo stands only in a domain, or as a limit of sum, prod or integral")
    return relations
