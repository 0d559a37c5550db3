"""Terms and formulas as a person would write them."""

from lemmacheck.proofs_checks.algebra.shapes import collect, transcendental
from lemmacheck.proofs_checks.kernel import BINDERS, ZERO, Formula, Term, from_term, is_number

MAX_WIDTH = 160
SUM, PRODUCT, POWER, ATOM = range(1, 5)  # how tightly each binds


def show(formula: Formula, above: int = 0) -> str:
    """A formula in the plain syntax, bracketed if it binds less tightly than `above`."""
    level, text = _shown(formula)
    return f"({text})" if level < above else text


def _shown(formula: Formula) -> tuple[int, str]:
    match formula:
        case str():
            return PRODUCT if is_number(formula) and not formula.isdigit() else ATOM, formula
        case [head, body, index, low, high] if head in BINDERS:
            return ATOM, f"{head}({show(body)}, {index}, {show(low)}, {show(high)})"
        case ["exp", "1"]:
            return ATOM, "e"
        case ["^", ["exp", arg], str() as power] if is_number(power):
            return _shown(["exp", power if arg == "1" else ["*", power, arg]])
        case ["^", base, "1/2"]:
            return ATOM, f"sqrt({show(base)})"
        case ["^", base, power]:
            return POWER, f"{show(base, ATOM)}^{show(power, ATOM)}"
        case ["rgamma", arg]:
            return _shown(["/", "1", ["gamma", arg]])
        case ["+", *args]:
            parts = sorted((show(arg, SUM) for arg in args), key=lambda part: part.startswith("-"))
            return SUM, " + ".join(parts).replace("+ -", "- ")
        case ["-", left, right]:
            return SUM, f"{show(left, SUM)} - {show(right, PRODUCT)}"
        case ["neg", arg]:
            return SUM, f"-{show(arg, PRODUCT)}"
        case ["*", *args]:
            return PRODUCT, _product(args)
        case ["/", top, bottom]:
            return PRODUCT, f"{show(top, PRODUCT)}/{show(bottom, POWER)}"
    head, *args = formula
    return ATOM, f"{head}({', '.join(map(show, args))})" if args else head


def _product(factors: list[Formula]) -> str:
    """With a leading rational's denominator at the end, as in `3*x/4`."""
    top, _, bottom = factors[0].partition("/") if is_number(factors[0]) else ("1", "", "")
    rest = [show(factor, PRODUCT) for factor in factors[is_number(factors[0]) :]]
    text = "*".join(rest if top.lstrip("-") == "1" and rest else [top.lstrip("-"), *rest])
    return "-" * top.startswith("-") + text + f"/{bottom}" * bool(bottom)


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


def term_text(term: Term) -> str:
    """The shortest of a term's expanded, factored and collected forms."""
    text = min((show(form(term)) for form in (_factored, _collected, from_term)), key=len)
    return text if len(text) <= MAX_WIDTH else text[: MAX_WIDTH - 3] + "..."


def relation_text(term: Term, relation: str) -> str:
    """`term relation 0`, with the negative part on the right if that is no longer."""
    whole = f"{term_text(term)} {relation} 0"
    right = (
        sum((monomial * -c for c, monomial in term.monomials() if c < 0), ZERO) / term.denominator
    )
    if not (term + right).free:
        flipped = relation.replace(">", "<")
        return min(f"{term_text(right)} {flipped} {term_text(term + right)}", whole, key=len)
    return min(f"{term_text(term + right)} {relation} {term_text(right)}", whole, key=len)
