"""A slip in one sentence that a referee could paste, and the part that changed."""

from collections.abc import Mapping
from typing import Any

from lemmacheck.proofs_checks.steps.slips.sites import Edit
from lemmacheck.proofs_checks.steps.terms import has_head
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Expr, Relation, children

_SIDES = ("left", "right")
_LATEX = {"<=": r"\le", ">=": r"\ge", "==": "="}


def described(link: Relation, edit: Edit, sorts: Mapping[str, Sort]) -> dict[str, Any]:
    """The keys `reason`, `repair`, `repair_latex` and `edit` of a suspect link."""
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
    return {
        "reason": f"This does not follow as printed, but it does {_wording(edit, change, sorts)}.",
        "repair": to_plain(edit.link, sorts),
        "repair_latex": to_latex(edit.link),
        "edit": change,
    }


def _wording(edit: Edit, change: Mapping[str, str], sorts: Mapping[str, Sort]) -> str:
    old, new, side = f"`{change['old']}`", f"`{change['new']}`", f"on the {change['side']}"
    if edit.site is None:
        return f"with {new} in place of {old}"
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


def unequal_coefficients(term: str, left: object, right: object) -> str:
    return (
        "Both sides have the same terms, but not the same coefficients: "
        f"`{term}` has {left} on the left and {right} on the right."
    )
