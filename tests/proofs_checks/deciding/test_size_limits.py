"""A file with too many items is refused before any of them is read, and one at the limit is not."""

import pytest

from lemmacheck import InputError, check
from lemmacheck.proofs_checks.deciding.checking import read_entries
from lemmacheck.proofs_checks.inputs import claim_files, claim_records, documents
from lemmacheck.theory import read_tasks
from lemmacheck.theory.documents import reading, structure
from lemmacheck.theory.markov import task_files, tasks

DISPLAY = "% lemmacheck check\n\\[ 1 < 2 \\]\n"
KINDS = {
    "a.jsonl": (read_entries, "# title\n", '{"claim": "1 < 2"}\n\n', claim_records, "_load_object"),
    "a.toml": (read_entries, "", '[[claim]]\nclaim = "1 < 2"\n', claim_records, "_load_toml"),
    "a.tex": (read_entries, "% \\[ x \\]\n", DISPLAY, documents, "_parts"),
    "a.csv": (read_tasks, "Table 1\np,q\n# 2 states\n", "0.5,0.5\n\n", task_files, "_values"),
}


@pytest.mark.parametrize("name", KINDS)
def test_the_count_comes_first(name, tmp_path, monkeypatch):
    read, head, item, module, reader = KINDS[name]
    monkeypatch.setattr(claim_files, "MAX_CLAIMS", 3)
    monkeypatch.setattr(structure, "MAX_DISPLAYS", 3)
    for owner in (tasks, task_files):
        monkeypatch.setattr(owner, "MAX_ENTRIES", 4 * 3)
    path = tmp_path / name
    path.write_text(head + item * 3)
    assert len(read(path)) == 3
    path.write_text(head + item * 4)
    monkeypatch.setattr(module, reader, lambda *_: pytest.fail("an item was read"))
    with pytest.raises(InputError, match="the limit of"):
        read(path)


@pytest.mark.parametrize("module", [reading, structure], ids=["at once", "as they are read"])
def test_inline_formulas_are_counted(module, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MAX_INLINE", 3)
    path = tmp_path / "a.tex"
    path.write_text(r"$a$, $b$ and \(c\) cost \$1 or \$2. $$d$$")
    reading.read_document(path)
    path.write_text(r"$a$, $b$, $c$ and \(d\)")
    with pytest.raises(InputError, match="more inline formulas"):
        reading.read_document(path)


def test_a_claim_with_no_assumptions_needs_no_model_of_its_size():
    assert check("dot(x, x) >= 0", {"x": "vector 768"}, timeout=60).verdict == "proved"
