"""Each row of the findings page against the audit's own result."""

from pathlib import Path

import pytest

from lemmacheck import verify
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper
from lemmacheck.proofs_checks.results.wording import verdict_text

PAGE = Path(__file__).parents[3] / "docs" / "papers" / "findings-markov-mixture.md"


def table_rows():
    for line in PAGE.read_text().splitlines():
        if line.startswith("#"):
            origin = "transcription" if "the scan's" in line else "paper"
        cells = [cell.strip(" `") for cell in line.split("|")[1:-1]]
        if cells[:1] == ["item"]:
            header = cells
        elif line.startswith("| `"):
            yield dict(zip(header, cells, strict=True), origin=origin)


def point(text):
    return dict(part.split(" = ") for part in text.split("; "))


def short(value):
    return f"{float(value):.3g}" if "." in value else value


ROWS = list(table_rows())


@pytest.mark.parametrize("row", [r for r in ROWS if "verdict" in r], ids=lambda row: row["item"])
def test_verdicts(row, run):
    if needs := paper[row["item"]].options.get("needs"):
        pytest.importorskip(needs)
    result = run(paper, row["item"])
    assert verdict_text(result) == row["verdict"] and not result.error
    if row.get("witness"):
        assert point(row["witness"]).items() <= result.witness.items()
    if row.get("sides"):
        assert row["sides"] == ", ".join(short(result.values[side]) for side in ("left", "right"))
    if row["verdict"] in ("refuted", "failed"):
        assert row["origin"] == result.origin
    if row.get("ratio"):
        assert row["ratio"] == f"{result.tightness['ratio']:.3g}"
    assert result.ours or "result" not in row


@pytest.mark.parametrize("row", [r for r in ROWS if "at" in r], ids=lambda row: row["item"])
def test_sizes(row, run):
    (size,) = (
        s for s in run(paper, row["item"]).sizes if point(row["at"]).items() <= s["at"].items()
    )
    assert f"the bound is {row['the bound is']}," in size["text"]
    assert (size["met"] is False) == bool(row["needs K >="])
    assert row["needs K >="] in size["text"]


def test_the_page_lists_every_statement_and_known_fault():
    listed = {row["item"] for row in ROWS}
    for full in paper.ids:
        id, item = full.partition("/")[2], paper[full]
        notable = "/" not in id or item.options.get("expect") or item.kind == "unchecked"
        assert id in listed or not notable


def test_a_theorem_replays_from_its_report_alone(run):
    (replay,) = verify(run(paper, "theorem-1"))
    assert replay.replayed and replay.trusts == []
