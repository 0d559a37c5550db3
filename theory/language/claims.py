"""A claim, its domains and its assumptions, read together."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.building import check_size, has_stray_infinity
from lemmacheck.theory.language.domains import read_domain
from lemmacheck.theory.language.plain import parse_relations
from lemmacheck.theory.language.tree import Claim, Domain, Relation, free_variables


def read_claim(
    text: str,
    vars: Mapping[str, str] | None = None,
    assume: Sequence[str] = (),
    *,
    latex: bool = False,
) -> Claim:
    """Read a claim. A variable with no declaration is real."""
    vars = vars or {}
    links = parse_relations(text, vars)
    domains: dict[str, Domain] = {}
    assumptions: list[Relation] = []
    for name, declared in vars.items():
        with _within(f"the domain of {name}"):
            domains[name], ends = read_domain(name, declared, vars)
        assumptions += ends
    for number, assumption in enumerate(assume, 1):
        with _within(f"assumption {number}"):
            assumptions += parse_relations(assumption, vars)
    check_size([*links, *assumptions])
    if any(map(has_stray_infinity, [*links, *assumptions])):
        raise InputError("oo stands only in a domain, or as a limit of sum, prod or integral")
    undeclared = sorted(set().union(*map(free_variables, [*links, *assumptions])) - set(domains))
    domains |= dict.fromkeys(undeclared, Domain())
    return Claim(tuple(links), domains, tuple(assumptions), tuple(undeclared))


def variable_name(text: str) -> str:
    return text


@contextmanager
def _within(part: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{part}: {error}") from None
