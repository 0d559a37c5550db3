"""A statement's proof as a few lines in its own terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lemmacheck.proofs_checks.kernel import LAWS, Inference
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Relation
from lemmacheck.theory.language.writing import UNIT

MAX_TEXT = 90  # characters in one formula of a line
MAX_LINES = 12
METHODS = {
    "induction": "induction",
    "cases": "cases",
    "mean": "term by term",
    "combine": "combination",
    "scalar": "scalar lemma",
    "rewrite": "substitution",
}


def every_step(steps: Sequence[Inference]) -> Iterator[Inference]:
    for step in steps:
        yield step
        for part in step.parts:
            yield from every_step(part)


def method_name(steps: Sequence[Inference]) -> str:
    rules = {step.rule for step in every_step(steps)}
    return next((name for rule, name in METHODS.items() if rule in rules), "normal form")


class Narrator:
    def __init__(self, steps: Sequence[Inference], sorts: Mapping[str, Sort]) -> None:
        self.sorts, self.steps = sorts, dict[Any, Inference]()
        for step in every_step(steps):
            self.steps.setdefault(step.fact, step)

    def text(self, node: Any) -> str:
        text = to_plain(node, self.sorts)
        return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 4] + " ..."

    def reasons(self, fact: Any, seen: frozenset[Any] = frozenset()) -> list[str]:
        """Why a fact holds, down to assumptions and laws."""
        step = self.steps.get(fact)
        if step is None or fact in seen:
            return [self.text(fact)]
        seen |= {fact}

        def of(facts: Sequence[Any]) -> list[str]:
            return list(dict.fromkeys(text for one in facts for text in self.reasons(one, seen)))

        if step.rule in LAWS:
            terms = (
                step.terms[1:]
                if step.rule in ("below", "above", "interpolation", "lipschitz")
                else step.terms
            )
            place = f" at {' and '.join(map(self.text, terms))}" if terms else ""
            if step.rule == "square":
                place = f", that of {self.text(step.terms[0])}"
            return [LAWS[step.rule].title + place, *of(step.premises)]
        inside = of([part[-1].fact for part in step.parts if part])
        match step.rule:
            case "combine":
                lines = []
                for premise, factor in zip(step.premises, step.terms, strict=False):
                    own, plain = of([premise]), factor == UNIT or premise.op == "=="  # type: ignore[union-attr]
                    scale = "" if plain else f", times {self.text(factor)}"
                    lines += [text + scale for text in own[:1]] + own[1:]
                return lines
            case "instance":
                return (
                    [self.text(fact)] if step.premises[0] not in self.steps else of(step.premises)
                )
            case "scalar":
                return [f"{self.text(fact)}, as for any numbers", *of(step.premises)]
            case "mean":
                how = "at each outcome" if step.name == "E" else "term by term"
                return [f"{how}: {'; '.join(of(step.premises[:1])) or 'by the signs'}"]
            case "induction":
                return [f"induction on {step.name}: {self.text(step.fact.body)}", *inside]  # type: ignore[union-attr]
            case "cases":
                sign = "==" if step.name == "equal" else ">="
                return [f"cases on {self.text(Relation(sign, *step.terms))}", *inside]
        return inside + of(step.premises)


def narrate(
    steps: Sequence[Inference], links: Sequence[Any], sorts: Mapping[str, Sort]
) -> list[str]:
    narrator, lines = Narrator(steps, sorts), []
    for link in links:
        own = narrator.reasons(link) if link in narrator.steps else []
        own = own or ["the two sides compare so once they are multiplied out"]
        lines += [f"for {narrator.text(link)}:"] * (len(links) > 1) + list(dict.fromkeys(own))
    more = [f"and {len(lines) - MAX_LINES} more steps"] if len(lines) > MAX_LINES else []
    return lines[:MAX_LINES] + more
