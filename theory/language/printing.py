"""Trees written in the plain syntax, with just the brackets needed to read them back."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from lemmacheck.theory.exact import rational_text
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.building import CONSTANT_BY_VALUE, LONGEST_RUN
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.spelling import CLASS_WORDS, SORT_PREFIXES, Names
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.language.tree import (
    CONDITIONAL,
    EVENTS,
    Apply,
    Assumption,
    Binder,
    Claim,
    Constant,
    Domain,
    Expr,
    Forall,
    Number,
    Over,
    Predicate,
    Relation,
    Variable,
    free_variables,
    is_interval,
)

# How tightly a piece of text holds together.
EITHER, BOTH, EVENT, SUM, PRODUCT, SIGNED, POWER, ATOM = range(-3, 5)
_MOST_ZEROS = 20  # a numeral with more zeros than this gets an exponent


def to_plain(node: Expr | Assumption | Claim | Statement, variables: Iterable[str] = ()) -> str:
    """Write a term, an assumption or a claim's chain, so that it reads back as the same tree.

    Where a variable has the name of a constant or a function, these are spelt another way:
    `exp(1)` and `Gamma(x)`. `variables` names any such variables that are outside this node, and
    is a mapping to their sorts if some are not scalars.
    """
    names = Names.of(variables)
    if isinstance(node, Claim | Statement):
        own = Names.of(as_statement(node).sorts)
        free = own.variables.union(*map(free_variables, node.links))
        names = Names(names.variables | free, names.sorted | own.sorted)
        return " and ".join(_chain(run, names) for run in chains(node.links))
    names = names.with_scalars(free_variables(node))
    if isinstance(node, Relation | Forall | Predicate):
        return _assumption(node, names)
    return _write(node, names)[0]


def operand_text(node: Expr, needed: int) -> str:
    """A term, in brackets if it holds together less tightly than `needed`."""
    return _operand(_write(node, Names(frozenset(free_variables(node)))), needed)


def domain_text(sort: Sort, variables: Iterable[str] = ()) -> str:
    """Write a sort as it is declared: `int [1, oo)`, or `sequence of vector d`."""
    match sort:
        case Domain():
            return _interval_text(sort)
        case sorts.Vector(dimension):
            return f"vector {dimension}".strip()
        case sorts.Matrix(rows, columns, kind):
            sizes = f" {rows or '*'} {columns or '*'}" if rows or columns else ""
            return f"matrix{sizes} {kind}".strip()
        case sorts.Function():
            return _function_text(sort, variables)
        case sorts.Tending(of, limit):
            return f"{_interval_text(of)} -> {'oo' if limit is None else rational_text(limit)}"
        case sorts.Norm() | sorts.Opaque():
            return type(sort).__name__.lower()
    inner = sort.to if isinstance(sort, sorts.Map) else sort.of
    return f"{SORT_PREFIXES[type(sort)]} {domain_text(inner, variables)}"


def _interval_text(domain: Domain) -> str:
    kind = "int" if domain.integer else "real"
    if domain.low is None and domain.high is None:
        return kind
    low = "(-oo" if domain.low is None else "[("[domain.low_open] + rational_text(domain.low)
    high = "oo)" if domain.high is None else rational_text(domain.high) + "])"[domain.high_open]
    return f"{kind} {low}, {high}"


def _function_text(sort: sorts.Function, variables: Iterable[str]) -> str:
    def constant(term: Expr) -> str:
        text = to_plain(term, variables)
        bare = isinstance(term, Number | Variable) and text not in CLASS_WORDS
        return text if bare else f"({text})"

    words = ["function", "real" if sort.dimension is None else str(sort.dimension)]
    if sort.strong is not None:
        words += ["strongly-convex", constant(sort.strong)]
    elif sort.convex:
        words.append("convex")
    if sort.smooth is not None:
        words += ["smooth", constant(sort.smooth)]
    if sort.differentiable:
        words.append("differentiable")
    return " ".join(filter(None, words))


def claim_fields(claim: Claim | Statement) -> dict[str, Any]:
    """A claim as a result echoes it: `statement`, `vars`, `assume` and `undeclared`."""
    declared = as_statement(claim).sorts
    return {
        "statement": to_plain(claim),
        "vars": {name: domain_text(sort, declared) for name, sort in declared.items()},
        "assume": [to_plain(assumption, declared) for assumption in claim.assumptions],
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


def _chain(run: Sequence[Relation], names: Names) -> str:
    rest = "".join(f" {link.op} {_write(link.right, names)[0]}" for link in run)
    return _write(run[0].left, names)[0] + rest


def _assumption(node: Assumption, names: Names) -> str:
    if isinstance(node, Relation):
        return _chain([node], names)
    if isinstance(node, Predicate):
        return _apply(Apply(node.head, node.args), names)[0]
    body = _assumption(node.body, names.binding(node.index, integer=is_interval(node.range)))
    return f"forall {node.index} in {_write(node.range, names)[0]}: {body}"


def _write(node: Expr, names: Names) -> tuple[str, int]:
    match node:
        case Number(value):
            return _number(value)
        case Constant(name) if name in names.variables and name in CONSTANT_BY_VALUE:
            return _write(CONSTANT_BY_VALUE[name], names)
        case Variable(name) | Constant(name):
            return name, ATOM
        case Binder(head, body, index, low, high):
            ends = f"{_write(low, names)[0]}, {_write(high, names)[0]}"
            inside = _write(body, names.binding(index, integer=True))[0]
            return f"{names.spelling(head, 4)}({inside}, {index}, {ends})", ATOM
        case Over(head, body, index, over):
            inside = _write(body, names.binding(index, integer=is_interval(over)))[0]
            member = f"{index} in {_write(over, names)[0]}"
            return f"{names.spelling(head, 2)}({inside}, {member})", ATOM
    return _apply(node, names)


def _number(value: Fraction) -> tuple[str, int]:
    parts = decimal_parts(abs(value))
    if parts is None:
        return rational_text(value), PRODUCT
    text = f"{parts[0]}e{parts[1]}" if parts[1] else parts[0]
    return (f"-{text}", SIGNED) if value < 0 else (text, ATOM)


def _apply(node: Apply, names: Names) -> tuple[str, int]:
    head, parts = node.head, [_write(arg, names) for arg in node.args]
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
        case "or":
            return f"{parts[0][0]} or {_operand(parts[1], BOTH)}", EITHER
        case "and":
            return f"{_operand(parts[0], BOTH)} and {_operand(parts[1], EVENT)}", BOTH
        case "..":
            return f"{parts[0][0]}..{parts[1][0]}", EVENT
        case _ if head in EVENTS:
            return f"{parts[0][0]} {head} {parts[1][0]}", EVENT
    texts = [text for text, _ in parts]
    if head in ("index", "slice"):
        return f"{_operand(parts[0], ATOM)}[{'..'.join(texts[1:])}]", ATOM
    if head == "call":
        return f"{texts[0]}({', '.join(texts[1:])})", ATOM
    if head in CONDITIONAL:
        given = f" | {', '.join(texts[1:])}" if texts[1:] else ""
        return f"{names.spelling(head, 1)}({texts[0]}{given})", ATOM
    return f"{names.spelling(head, len(texts))}({', '.join(texts)})", ATOM


def _starts_new_run(node: Apply) -> bool:
    """The readers regroup a run longer than LONGEST_RUN, so none is written without brackets."""
    kin = next((heads for heads in (("+", "-"), ("*", "/")) if node.head in heads), ())
    if not kin:
        return False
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
