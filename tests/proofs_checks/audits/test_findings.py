"""Items that share a cause are joined under one sentence."""

import pytest

from lemmacheck import InputError, Paper, audit


def notes():
    paper = Paper("notes")
    for name in ("eq-1", "lemma-1", "lemma-2"):
        paper.unchecked(name, "Words.", reason="no check")
    paper.finding("The sign\n  is wrong.", "eq-1", "lemma-1")
    return paper


def test_a_finding_reaches_the_results_of_its_items_through_a_section():
    whole = Paper("notes")
    whole.include(notes())
    headline = {"text": "The sign is wrong.", "lead": "notes/eq-1"}
    assert [result.headline for result in audit(whole)] == [headline, headline, None]


@pytest.mark.parametrize(("name", "said"), [("lemma-3", "no item"), ("lemma-1", "already belongs")])
def test_a_finding_names_known_items_once(name, said):
    with pytest.raises(InputError, match=said):
        notes().finding("Another.", "lemma-2", name)
