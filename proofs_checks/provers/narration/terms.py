"""Terms and formulas as a person would write them."""

from functools import lru_cache

from lemmacheck.proofs_checks.algebra.shapes import collect, transcendental
from lemmacheck.proofs_checks.kernel import (
    BINDERS,
    Formula,
    Term,
    from_term,
    is_number,
    make,
    to_tree,
)
from lemmacheck.theory.language.building import fold
from lemmacheck.theory.language.printing import SUM, operand_text
from lemmacheck.theory.language.tree import Apply, Binder, Constant, Expr, Variable

MAX_WIDTH = 160


def show(formula: Formula, above: int = SUM) -> str:
    """A formula in the plain syntax, bracketed if it binds less tightly than `above`."""
    return operand_text(_tree(formula), above)


def _tree(formula: Formula) -> Expr:
    """The tree that a person would write: roots, differences, and a denominator at the end."""
    match formula:
        case str() | [_]:
            return to_tree(formula)
        case [head, body, index, low, high] if head in BINDERS:
            return Binder(head, _tree(body), index, _tree(low), _tree(high))
        case ["exp", "1"]:
            return Constant("e")
        case ["^", ["exp", arg], str() as power] if is_number(power):
            return _tree(["exp", power if arg == "1" else ["*", power, arg]])
        case ["^", base, "1/2"]:
            return Apply("sqrt", (_tree(base),))
        case ["rgamma", arg]:
            return _tree(["/", "1", ["gamma", arg]])
        case ["opaque", name, *args]:
            return Apply("call", (Variable(name), *map(_tree, args))) if args else Variable(name)
        case ["+", *args]:
            terms = [_signed(_tree(arg)) for arg in _flat("+", args)]
            terms.sort(key=lambda term: term[0] == "-")
            first = _negated(terms[0][1]) if terms[0][0] == "-" else terms[0][1]
            return fold([("+", first), *terms[1:]])
        case ["neg", arg]:
            return _negated(_tree(arg))
        case ["*", *args]:
            return _product(_flat("*", args))
    head, *args = formula
    return Apply(head, tuple(map(_tree, args)))


def _flat(head: str, parts: list[Formula]) -> list[Formula]:
    nested = (_flat(head, p[1:]) if isinstance(p, list) and p[0] == head else [p] for p in parts)
    return [part for group in nested for part in group]


def _negated(tree: Expr) -> Expr:
    """With the minus on the first factor, where it needs no brackets."""
    if isinstance(tree, Apply) and tree.head in ("*", "/"):
        return Apply(tree.head, (_negated(tree.args[0]), tree.args[1]))
    return Apply("neg", (tree,))


def _signed(tree: Expr) -> tuple[str, Expr]:
    """A term's sign, and the term without it."""
    if isinstance(tree, Apply) and tree.head in ("*", "/"):
        sign, first = _signed(tree.args[0])
        return sign, Apply(tree.head, (first, tree.args[1]))
    return ("-", tree.args[0]) if isinstance(tree, Apply) and tree.head == "neg" else ("+", tree)


def _product(factors: list[Formula]) -> Expr:
    """With a leading rational's denominator at the end, as in `3*x/4`."""
    top, _, bottom = factors[0].partition("/") if is_number(factors[0]) else ("1", "", "")
    rest = factors[is_number(factors[0]) :]
    above = rest if top.lstrip("-") == "1" and rest else [top.lstrip("-"), *rest]
    run = [("*", _tree(factor)) for factor in above]
    tree = fold([*run, ("/", _tree(bottom))] if bottom else run)
    return _negated(tree) if top.startswith("-") else tree


def _factored(term: Term) -> Formula:
    constant, factors = term.factors()
    above: list[Formula] = []
    below: list[Formula] = []
    for factor, power in factors:
        if constant < 0 and power % 2 and min(factor.num.coeffs()) < 0:  # 1 - p, not -(p - 1)
            factor, constant = -factor, -constant
        base = from_term(factor)
        (above if power > 0 else below).append(
            ["^", base, str(abs(power))] if abs(power) > 1 else base
        )
    top, bottom = _times(constant.p, above), _times(constant.q, below)
    return top if bottom == "1" else ["/", top, bottom]


def _times(number: int, factors: list[Formula]) -> Formula:
    parts = factors if number == 1 and factors else [str(number), *factors]
    return parts[0] if len(parts) == 1 else ["*", *parts]


def _collected(term: Term) -> Formula:
    """As a sum over products of transcendental atoms, each with its coefficient in factors."""
    hard = set(transcendental(term))
    groups = collect(term, hard.__contains__).items()
    parts = [
        _factored(monomial * coefficient / term.denominator) for monomial, coefficient in groups
    ]
    return ["+", *parts] if len(parts) > 1 else parts[0] if parts else "0"


@lru_cache(maxsize=1000)
def term_text(term: Term) -> str:
    """The shortest of a term's expanded, factored and collected forms."""
    collected = [_collected(term)] if transcendental(term) else []
    text = min(map(show, [_factored(term), *collected, from_term(term)]), key=len)
    return text if len(text) <= MAX_WIDTH else text[: MAX_WIDTH - 3] + "..."


def relation_text(term: Term, relation: str) -> str:
    """`term relation 0`, with the negative part on the right if that is no longer."""
    whole = f"{term_text(term)} {relation} 0"
    negative = {powers: -c for powers, c in term.num.terms() if c < 0}
    right = make(term.gens, term.num.context().from_dict(negative), term.den)
    if not (term + right).free:
        flipped = relation.replace(">", "<")
        return min(f"{term_text(right)} {flipped} {term_text(term + right)}", whole, key=len)
    return min(f"{term_text(term + right)} {relation} {term_text(right)}", whole, key=len)
