"""Each row of the findings page against the audit's own result."""

import re
from functools import cache
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper

PAGE = Path(__file__).parents[3] / "docs" / "findings-markov-mixture.md"
run = cache(paper.run)


def table_rows():
    for line in PAGE.read_text().splitlines():
        cells = [cell.strip(" `") for cell in line.split("|")[1:-1]]
        if cells[:1] == ["item"]:
            header = cells
        elif line.startswith("| `"):
            yield dict(zip(header, cells, strict=True))


def point(text):
    return dict(part.split(" = ") for part in text.split("; "))


def short(value):
    return f"{float(value):.3g}" if "." in value else value


ROWS = list(table_rows())


@pytest.mark.parametrize("row", [r for r in ROWS if "verdict" in r], ids=lambda row: row["item"])
def test_verdicts(row):
    if needs := paper[row["item"]].options.get("needs"):
        pytest.importorskip(needs)
    result = run(row["item"])
    assert result.verdict == row["verdict"] and not result.error
    if row.get("witness"):
        assert point(row["witness"]).items() <= result.witness.items()
    if row.get("sides"):
        assert row["sides"] == ", ".join(short(result.values[side]) for side in ("left", "right"))
    if row.get("origin"):
        assert row["origin"] == result.origin
    if row.get("ratio"):
        assert row["ratio"] == f"{result.tightness['ratio']:.3g}"
    assert result.ours or "result" not in row


@pytest.mark.parametrize("row", [r for r in ROWS if "at" in r], ids=lambda row: row["item"])
def test_sizes(row):
    (size,) = (s for s in run(row["item"]).sizes if point(row["at"]).items() <= s["at"].items())
    assert f"the bound is {row['the bound is']}," in size["text"]
    assert (size["met"] is False) == bool(row["needs K >="])
    assert row["needs K >="] in size["text"]


def test_the_page_lists_every_statement_and_known_fault():
    listed = {row["item"] for row in ROWS}
    for full in paper.ids:
        id, item = full.partition("/")[2], paper[full]
        notable = "/" not in id or item.options.get("expect") or item.kind == "unchecked"
        assert id in listed or not notable


def test_every_new_step_of_the_sharper_theorem_is_proved():
    steps = [id for id in paper.ids if re.search(r"theorem-3/sharper/step-[^/]+$", id)]
    assert {(run(id).verdict, run(id).ours) for id in steps} == {("proved", True)}
