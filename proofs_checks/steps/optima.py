"""What an optimisation problem says: its objective, its solution's merit, and a subgradient's."""

from __future__ import annotations

import contextlib
import re
from dataclasses import replace

from lemmacheck.proofs_checks.steps.descriptions import POINT, described
from lemmacheck.proofs_checks.steps.facts import Fact, Property, names_in
from lemmacheck.proofs_checks.steps.terms import instance
from lemmacheck.proofs_checks.steps.wording import DEFINING, Wording
from lemmacheck.theory.documents.notation import Notation, Unread
from lemmacheck.theory.documents.tree import Display, Link, Tex
from lemmacheck.theory.language.shapes import ShapeError, check_assumption, shape_of
from lemmacheck.theory.language.sorts import Sort, Vector
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
)

_OPTIMUM = re.compile(
    r"(?P<point>(?:\\(?:operatorname|mathrm|text)\{)?\\?arg\}?(?:\\,| )?)?"
    r"(?:\\(?:operatorname|mathrm)\{)?\\?(?P<kind>min|max|inf|sup)\}?_(?P<rest>.+)"
)
_PROBLEM = re.compile(
    r"(?:\\(?:operatorname|mathrm|text)\{(?:min|max)\w*\}|\\min|\\max)_(?P<rest>.+)"
)
_STATED = re.compile(
    r"(?:\\,|\\quad| )*(?P<opening>\\\{|\[|\()?(?P<name>[^()=+,]+\((?P<point>[^()]+)\))"
    r"(?P<sign>:=|=|\\equiv)(?P<body>.+)"
)
_SUBDIFFERENTIAL = re.compile(r"\\partial ?([^_^].*\))")
_STARRED = re.compile(r"\*|\\star|\\ast")
_CLOSING = {r"\{": r"\}", "[": "]", "(": ")"}


def optimality(link: Link, wording: Wording, *, defines: bool) -> list[Fact]:
    """The left side, or the objective there, against the objective at any point.

    A least or greatest value counts only where the link `defines` it, and has a star.
    """
    found = _OPTIMUM.fullmatch(link.right.text)
    if found and not found["point"] and not (defines and _STARRED.search(link.left.text)):
        return []
    if not found or link.doubt or link.relation not in ("=", r"\in", *DEFINING):
        return []
    under, body = _first_group(found["rest"])
    body = re.sub(r"^(\\,| )*\\\{(.*)\\\}$", r"(\2)", body.removeprefix(r"\,"))
    region = wording.text(Tex(under), "hypothesis", link)
    if region.failed or len(region.names) != 1:
        return []
    with contextlib.suppress(Unread, ShapeError):
        best, aim = (wording.notation.read_term(t, link) for t in (link.left.text, body))
        (letter,), sorts = region.names, Notation.merged(best.sorts, aim.sorts)
        assert best.term and aim.term
        if letter not in free_variables(aim.term):
            return []
        sorts[POINT.name] = sorts[letter]
        shapes = [shape_of(point, sorts) for point in (best.term, POINT)]
        if found["point"] and len({(shape.dimensions, shape.sort) for shape in shapes}) > 1:
            return []
        sides = [instance(aim.term, {letter: point}) for point in (best.term, POINT)]
        is_least = found["kind"] in ("min", "inf")
        says = Relation(
            "<=" if is_least else ">=", sides[0] if found["point"] else best.term, sides[1]
        )
        check_assumption(says, sorts)
        limits = [fact for fact in region.facts if fact.says != Property(letter, "real")]
        guards = tuple(_at_any_point(fact, letter) for fact in limits)
        own = {name: sorts[name] for name in names_in(says)}
        facts = [Fact(says, "hypothesis", "", own, (POINT.name,), quantified=True, guards=guards)]
        facts += _membership(best.term, limits, sorts) if found["point"] else []
        if not limits and is_least and found["point"] and (called := _function(aim.term, letter)):
            facts = described("minimiser", called, best.term, sorts) or facts
        supposed = (*best.supposed, *aim.supposed)
        return [replace(fact, location=link.location, caveats=supposed) for fact in facts]
    return []


def _membership(best: Expr, limits: list[Fact], sorts: dict[str, Sort]) -> list[Fact]:
    """The best point of a set is in that set."""
    sets = [x.says for x in limits if isinstance(x.says, Property) and x.says.trait == "in"]
    if not isinstance(best, Variable):
        return []
    own = {best.name: sorts[best.name]}
    return [Fact(replace(says, name=best.name), "hypothesis", "", own) for says in sets]


def subgradient(link: Link, wording: Wording) -> list[Fact]:
    r"""`g \in \partial f(x)`: the tangent with that slope lies below the function."""
    found = _SUBDIFFERENTIAL.fullmatch(link.right.text)
    if not found or link.relation != r"\in" or link.doubt:
        return []
    if "subgradients" in wording.notation.departures(link):
        return []
    with contextlib.suppress(Unread, ShapeError):
        slope, value = (wording.notation.read_term(t, link) for t in (link.left.text, found[1]))
        assert slope.term and value.term
        if not has_head(value.term, "call") or len(children(value.term)) != 2:
            return []
        (function, point), sorts = children(value.term), Notation.merged(slope.sorts, value.sorts)
        sorts[POINT.name] = Vector()
        rise = Apply("dot", (slope.term, Apply("-", (POINT, point))))
        says = Relation(">=", Apply("call", (function, POINT)), Apply("+", (value.term, rise)))
        check_assumption(says, sorts)
        own = {name: sorts[name] for name in names_in(says)}
        return [Fact(says, "hypothesis", link.location, own, (POINT.name,), quantified=True)]
    return []


def objective(display: Display) -> Link | None:
    """The definition inside a problem such as `min_x { f(x) := g(x) + h(x) }`."""
    found = _PROBLEM.fullmatch(display.tex.text.replace("&", "").rstrip(" .,\\").lstrip())
    if not found or display.doubt or len(display.links) > 1:
        return None
    stated = _STATED.fullmatch(_first_group(found["rest"])[1])
    if not stated:
        return None
    body = stated["body"].removesuffix(_CLOSING.get(stated["opening"] or "", ""))
    defines = stated["sign"] != "=" or (stated["point"] in body and not _PROBLEM.search(body))
    at = display.links[0].location if display.links else display.location
    return Link(Tex(stated["name"]), ":=", Tex(body), at) if defines else None


def _first_group(text: str) -> tuple[str, str]:
    """A subscript, and what comes after it."""
    depth = 0
    for token in re.finditer(r"\\[A-Za-z]+|\\.|.", text):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            script = text[: token.end()]
            return script[1:-1] if script.startswith("{") else script, text[token.end() :]
    return text, ""


def _at_any_point(fact: Fact, letter: str) -> Fact:
    says = fact.says
    moved = (
        replace(says, name=POINT.name)
        if isinstance(says, Property)
        else instance(says, {letter: POINT})
    )
    sorts = {POINT.name if name == letter else name: sort for name, sort in fact.sorts.items()}
    return replace(fact, says=moved, sorts=sorts)


def _function(value: Expr, letter: str) -> Expr | None:
    """`f`, of `f(x)`."""
    if has_head(value, "call") and children(value)[1:] == (Variable(letter),):
        return children(value)[0]
    return None
