"""A slip in one sentence that a referee could paste, and the part that changed."""

from collections.abc import Mapping
from typing import Any

from lemmacheck.proofs_checks.steps.slips.sites import Edit
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Expr, Relation, children, has_head

Sorts = Mapping[str, Sort]
ONLY_BOUNDED = "The rows before give only a bound on the left side, and this copy of it has `=`."
_SIDES = ("left", "right")
_LATEX = {"<=": r"\le", ">=": r"\ge", "==": "="}


def repaired(link: Relation, edit: Edit, sorts: Sorts) -> dict[str, Any]:
    """The keys of a suspect link, where the edited link was proved."""
    change = _change(link, edit, sorts)
    return {
        "reason": f"This does not follow as printed, but it does {_wording(edit, change, sorts)}.",
        "repair": to_plain(edit.link, sorts),
        "repair_latex": to_latex(edit.link),
        "edit": change,
    }


def unrepaired(link: Relation, edit: Edit, sorts: Sorts) -> dict[str, Any]:
    """And where it was only tested."""
    change = _change(link, edit, sorts)
    reason = (
        "This fails in numerical tests of the facts that were found. "
        f"It passes them {_wording(edit, change, sorts)}, though that was not proved."
    )
    return {"reason": reason, "edit": change}


def _change(link: Relation, edit: Edit, sorts: Sorts) -> dict[str, str]:
    change: dict[str, str] = {"kind": edit.kind}
    if edit.site is None:
        change["side"] = "relation"
        for key, op in (("old", link.op), ("new", edit.link.op)):
            change |= {key: op, f"{key}_latex": _LATEX.get(op, op)}
    else:
        change["side"] = _SIDES[edit.site.side]
        for key, part in (("old", edit.old), ("new", edit.new)):
            change[key] = to_plain(part, sorts) if part else ""
            change[f"{key}_latex"] = to_latex(part) if part else ""
    return change


def _wording(edit: Edit, change: Mapping[str, str], sorts: Sorts) -> str:
    old, new, side = f"`{change['old']}`", f"`{change['new']}`", f"on the {change['side']}"
    if edit.site is None:
        return f"with {new} in place of {old}"
    if edit.verb == "exponents":
        return f"with the other sign for each exponent {side}"
    if edit.verb == "add":
        return f"with the term {new} added {side}"
    if edit.verb == "remove":
        return f"without the term {old} {side}"
    if edit.kind == "sign" and edit.old and edit.new and (term := _negated(edit.old, edit.new)):
        return f"with the other sign for `{to_plain(term, sorts)}` {side}"
    return f"with {new} in place of {'each ' * (edit.verb == 'everywhere')}{old} {side}"


def _negated(old: Expr, new: Expr) -> Expr | None:
    for signed, bare in ((old, new), (new, old)):
        if has_head(signed, "neg") and children(signed)[0] == bare:
            return bare
    return None


def unequal_coefficients(term: Expr, left: object, right: object, sorts: Sorts) -> str:
    return (
        "Both sides have the same terms, but not the same coefficients: "
        f"`{to_plain(term, sorts)}` has {left} on the left and {right} on the right."
    )


def escaped(index: str, term: Expr, sorts: Sorts) -> str:
    return f"`{to_plain(term, sorts)}` stands outside the sum over `{index}`, but has that index."


def foreign(index: str, found: Expr, wanted: Expr, sorts: Sorts) -> str:
    return (
        f"No term of the sum over `{index}` has that index. It has `{to_plain(found, sorts)}` "
        f"where the other side has `{to_plain(wanted, sorts)}`."
    )


def stray(found: str, wanted: str) -> str:
    return f"`{found}` occurs only once, in a copy of a term of the other side that has `{wanted}`."


def taken_back(side: str, old: Expr, new: Expr, sorts: Sorts) -> str:
    return (
        f"The {side} side has `{to_plain(new, sorts)}` where the rows before and after it have "
        f"`{to_plain(old, sorts)}`, and no reason for the change was found."
    )


def after_flicker(old: Expr, new: Expr, sorts: Sorts) -> str:
    return (
        f"The row before has `{to_plain(new, sorts)}` where this row and the one before that have "
        f"`{to_plain(old, sorts)}`, and no reason for the change was found."
    )


def unpaired(side: str, surplus: int) -> str:
    fault = "is never closed" if surplus > 0 else "closes nothing"
    return f"A round bracket on the {side} side {fault}."
