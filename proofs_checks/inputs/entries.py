"""A claim as a file lists it, with what the file says about it."""

from dataclasses import dataclass, replace

from lemmacheck.proofs_checks.results.result import Result, Verdict
from lemmacheck.proofs_checks.results.wording import witness_text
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

    # A display of a LaTeX document.
    display: int | None = None  # its number, which the entries of one display share
    link_locations: tuple[str, ...] = ()
    inferred: bool = False
    annotation: str | None = None
    doubt: str | None = None  # why the inferred hypotheses may not be all that the author has

    def unread(self) -> Result:
        """The result of an entry that has no claim."""
        return self.label(Result(id="", statement=self.text, verdict="skipped", reason=self.reason))

    def label(self, result: Result) -> Result:
        """Add what the file says to the engine's result."""
        location = self.location
        if self.claim and self.link_locations and result.link:
            links = [to_plain(link, as_statement(self.claim).sorts) for link in self.claim.links]
            location = dict(zip(links, self.link_locations, strict=True)).get(result.link, location)
        if self.doubt and result.verdict in ("refuted", "undefined"):
            result = _withheld(result, self.doubt)
        return replace(
            result,
            id=self.id,
            expect=self.expect,
            note=self.note,
            location=location,
            inferred=self.inferred,
            annotation=self.annotation,
        )


def _withheld(result: Result, doubt: str) -> Result:
    """A point that may break a hypothesis which went unread is no counterexample."""
    point = witness_text(result)
    return Result(
        id=result.id,
        statement=result.statement,
        verdict="skipped",
        seconds=result.seconds,
        cached=result.cached,
        vars=result.vars,
        assume=result.assume,
        undeclared=result.undeclared,
        reason=f"{doubt}; with nothing more assumed, it fails" + (f" at {point}" if point else ""),
    )
