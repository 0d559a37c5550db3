"""Trees written in the plain syntax, with just the brackets needed to read them back."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.language.building import CONSTANT_BY_VALUE, LONGEST_RUN
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Claim,
    Constant,
    Domain,
    Expr,
    Number,
    Relation,
    Variable,
    free_variables,
)

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)  # how tightly a piece of text holds together
_MOST_ZEROS = 20  # a numeral with more zeros than this gets an exponent


def to_plain(node: Expr | Relation | Claim, variables: Iterable[str] = ()) -> str:
    """Write an expression, a relation or a claim's chain, so that it reads back as the same tree.

    Where a variable has the name of a constant or a function, these are spelt another way:
    `exp(1)` and `Gamma(x)`. `variables` names any such variables that are outside this node.
    """
    if isinstance(node, Claim | Relation):
        links = node.links if isinstance(node, Claim) else (node,)
        declared = node.domains if isinstance(node, Claim) else ()
        taken = frozenset(variables).union(declared, *map(free_variables, links))
        return " and ".join(_chain(run, taken) for run in chains(links))
    return _write(node, frozenset(variables) | free_variables(node))[0]


def domain_text(domain: Domain) -> str:
    """Write a domain as it is declared: `real`, or `int [1, oo)`."""
    kind = "int" if domain.integer else "real"
    if domain.low is None and domain.high is None:
        return kind
    low = "(-oo" if domain.low is None else "[("[domain.low_open] + rational_text(domain.low)
    high = "oo)" if domain.high is None else rational_text(domain.high) + "])"[domain.high_open]
    return f"{kind} {low}, {high}"


def claim_fields(claim: Claim) -> dict[str, Any]:
    """A claim as a result echoes it: `statement`, `vars`, `assume` and `undeclared`."""
    return {
        "statement": to_plain(claim),
        "vars": {name: domain_text(domain) for name, domain in claim.domains.items()},
        "assume": [to_plain(assumption, claim.domains) for assumption in claim.assumptions],
        "undeclared": list(claim.undeclared),
    }


def chains(links: Sequence[Relation]) -> list[list[Relation]]:
    """Split links into runs in which each starts where the last one ends."""
    runs: list[list[Relation]] = []
    for link in links:
        last = runs[-1][-1] if runs else None
        if last and last.right == link.left and not last.op == link.op == "!=":
            runs[-1].append(link)
        else:
            runs.append([link])
    return runs


def decimal_parts(value: Fraction) -> tuple[str, int] | None:
    """Digits and a power of ten for a non-negative rational, or None if its decimals never end.

    >>> decimal_parts(Fraction(3, 40)), decimal_parts(Fraction(2, 10**30))
    (('0.075', 0), ('2', -30))
    """
    places = value.denominator.bit_length()
    scaled, remainder = divmod(value.numerator * 10**places, value.denominator)
    if remainder:
        return None
    padded = rational_text(scaled)
    digits = padded.rstrip("0")
    power = len(padded) - len(digits) - places
    if not digits or 0 <= power <= _MOST_ZEROS:
        return rational_text(value), 0
    if power > 0 or -power - len(digits) > _MOST_ZEROS:
        return digits, power
    digits = digits.rjust(1 - power, "0")
    return f"{digits[:power]}.{digits[power:]}", 0


def _chain(run: Sequence[Relation], taken: frozenset[str]) -> str:
    rest = "".join(f" {link.op} {_write(link.right, taken)[0]}" for link in run)
    return _write(run[0].left, taken)[0] + rest


def _write(node: Expr, taken: frozenset[str]) -> tuple[str, int]:
    match node:
        case Number(value):
            return _number(value)
        case Constant(name) if name in taken and name in CONSTANT_BY_VALUE:
            return _write(CONSTANT_BY_VALUE[name], taken)
        case Variable(name) | Constant(name):
            return name, ATOM
        case Binder(head, body, index, low, high):
            ends = f"{_write(low, taken)[0]}, {_write(high, taken)[0]}"
            return f"{head}({_write(body, taken | {index})[0]}, {index}, {ends})", ATOM
    return _apply(node, taken)


def _number(value: Fraction) -> tuple[str, int]:
    parts = decimal_parts(abs(value))
    if parts is None:
        return rational_text(value), PRODUCT
    text = f"{parts[0]}e{parts[1]}" if parts[1] else parts[0]
    return (f"-{text}", SIGNED) if value < 0 else (text, ATOM)


def _apply(node: Apply, taken: frozenset[str]) -> tuple[str, int]:
    head, parts = node.head, [_write(arg, taken) for arg in node.args]
    if _starts_new_run(node):
        parts[0] = f"({parts[0][0]})", ATOM
    match head:
        case "+" | "-":
            return f"{parts[0][0]} {head} {_later_operand(parts[1], PRODUCT)}", SUM
        case "*" | "/":
            return f"{_operand(parts[0], PRODUCT)}{head}{_later_operand(parts[1], POWER)}", PRODUCT
        case "neg":
            return f"-{_operand(parts[0], POWER)}", SIGNED
        case "^":
            return f"{_operand(parts[0], ATOM)}^{_operand(parts[1], ATOM)}", POWER
    if len(parts) == 1 and head in taken:
        head = head.upper() if head.capitalize() in taken else head.capitalize()
    return f"{head}({', '.join(text for text, _ in parts)})", ATOM


def _starts_new_run(node: Apply) -> bool:
    """The readers regroup a run longer than LONGEST_RUN, so none is written without brackets."""
    kin = next((heads for heads in (("+", "-"), ("*", "/")) if node.head in heads), ())
    count, left = 0, node.args[0]
    while isinstance(left, Apply) and left.head in kin:
        count, left = count + 1, left.args[0]
    return count > 0 and count % (LONGEST_RUN - 1) == 0


def _operand(part: tuple[str, int], needed: int) -> str:
    text, level = part
    return text if level >= needed else f"({text})"


def _later_operand(part: tuple[str, int], needed: int) -> str:
    """`a - (-b)` is easier on the eye than `a - -b`."""
    return f"({part[0]})" if part[0].startswith("-") else _operand(part, needed)
