"""A claim as a file lists it, with what the file says about it."""

from dataclasses import dataclass, replace

from lemmacheck.proofs_checks.results.result import Result, Verdict
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.language.tree import Claim


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One claim to check, or the `text` of one that was not read and the `reason` why."""

    id: str
    claim: Claim | Statement | None = None
    text: str = ""
    reason: str | None = None
    expect: Verdict | None = None
    note: str | None = None
    location: str | None = None
    link_locations: tuple[str, ...] = ()  # in a display of a document

    def unread(self) -> Result:
        """The result of an entry that has no claim."""
        return self.label(Result(id="", statement=self.text, verdict="skipped", reason=self.reason))

    def label(self, result: Result) -> Result:
        """Add what the file says to the engine's result."""
        location = self.location
        if self.claim and self.link_locations and result.link:
            links = [to_plain(link, as_statement(self.claim).sorts) for link in self.claim.links]
            location = dict(zip(links, self.link_locations, strict=True)).get(result.link, location)
        return replace(result, id=self.id, expect=self.expect, note=self.note, location=location)
