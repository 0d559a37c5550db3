"""A link that is claimed, with the facts in force at it. The words after it may still add some."""

from __future__ import annotations

from dataclasses import dataclass

from lemmacheck.proofs_checks.steps.casting import Cast
from lemmacheck.proofs_checks.steps.conditions import Context
from lemmacheck.proofs_checks.steps.facts import Fact, Property
from lemmacheck.proofs_checks.steps.lines import Line, Role
from lemmacheck.proofs_checks.steps.scopes import Scope
from lemmacheck.proofs_checks.steps.wording import Wording
from lemmacheck.theory.documents.prose import hedges
from lemmacheck.theory.documents.prose.roles import Phrase
from lemmacheck.theory.documents.prose.sentences import words_of


@dataclass(eq=False)
class Claimed:
    line: Line | None  # None for an inline formula
    phrase: Phrase
    facts: list[Fact]  # what it states
    scope: Scope
    conditions: list[Fact]
    stated: list[Fact]  # by its own sentence
    references: list[str]
    words: str
    ranged: set[str]
    universal: set[str]
    hedge: hedges.Hedge = ""
    otherwise: Role | None = None  # its role, unless it follows

    @property
    def likely(self) -> bool:
        return any(fact.likely for fact in self.facts)

    def rests_on(self, fact: Fact) -> None:
        """Take in a reason, unless it is the claim itself."""
        if all(fact.says != own.says for own in self.facts):
            self.scope.add(fact)
            self.stated.append(fact)


def claim(
    line: Line | None,
    facts: list[Fact],
    given: Cast,
    context: Context,
    around: Scope,
    wording: Wording,
) -> Claimed:
    scope, sentence = around.copy(), context.sentence
    said = [one.said for one in context.conditions]
    own = [fact for one in said for fact in one.facts]
    ranged = {name for one in said if one.facts for name in one.names}
    ranged |= {fact.says.name for fact in own if isinstance(fact.says, Property)}
    scope.forget(context.universal & ranged)
    if any(one.failed for one in said):
        scope.doubt([""], "one of its conditions was not read")
    marks = line.link.marks if line else ()
    remarks = [
        word for mark in marks for word in (*words_of(mark.text), *"@" * len(mark.citations))
    ]
    exists = "exists" in (context.phrase.use, *(one.use for one in context.conditions))
    claimed = Claimed(
        line,
        context.phrase,
        facts,
        scope,
        own,
        [*context.stated],
        [*sentence.references],
        " ".join([sentence.text, *remarks]),
        context.ranged,
        context.universal,
        hedge="qualified" if exists else hedges.hedge(context.lead, context.phrase.after),
        otherwise=given.otherwise,
    )
    for tex in (tex for mark in marks for tex in mark.formulas):
        own = own + wording.text(tex, "line", context.phrase.slot.links[0]).facts
    for fact in own:
        claimed.rests_on(fact)
    return claimed
