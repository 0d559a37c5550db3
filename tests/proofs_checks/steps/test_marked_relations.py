"""A mark over or under a relation, in a proof, under an annotation and in a claim file."""

import json

import pytest

from lemmacheck import check_file

CHANGED = [
    *(
        rf"\overset{{{note}}}{{=}}"
        for note in (
            *("not", r"\text{not}", "/", r"\text{in general}", r"\mathrm{set}", "."),
            *("d", r"\mathcal{L}", r"\text{in law}", r"\text{w.h.p.}", r"\text{w.p. } 1-\delta"),
            *(r"\cal D", r"\boldsymbol{d}", r"\text{equal in law}", r"\text{same dist.}"),
            *(r"\text{by i.i.d.}", r"\text{in } D"),
            *("+", r"\text{const}", r"\text{approx.}", r"\text{mod } 2", r"n \to \infty"),
        )
    ),
    r"\underset{\sim}{<}",
    r"\underset{=}{<}",
    r"\overset{\text{not}}{\leqq}",
    r"\stackrel{\times}{\le}",
]
IN_DOUBT = [r"\overset{??}{=}", r"\overset{(?)}{=}", r"\overset{!}{=}", r"\overset{c}{=}"]
IN_DOUBT += [r"\overset{d}{\le}"]
REASONS = [r"\overset{(c)}{=}", r"\overset{(d)}{=}", r"\overset{L}{\le}", r"\overset{*}{=}"]
REASONS += [r"\overset{\text{power law}}{=}", r"\overset{\text{note 2}}{=}"]
ANNOTATION = "\n% lemmacheck var x: real\n"


def false_as_printed(relation):
    return f"(x + 1)^2 {relation} x^2 + 1"


def verdicts_in_a_claim_file(tmp_path, relation):
    claims = [{"latex": false_as_printed(relation)}, {"latex": r"x^2 \ge 0"}]
    path = tmp_path / "claims.jsonl"
    path.write_text("\n".join(map(json.dumps, claims)))
    return [result.verdict for result in check_file(path, cache=False)]


@pytest.mark.parametrize("relation", CHANGED + IN_DOUBT)
@pytest.mark.parametrize("annotation", ["", ANNOTATION])
def test_a_document_gives_it_no_verdict(checked, relation, annotation):
    text = rf"Let $x \in \mathbb R$. We have {annotation} \[ {false_as_printed(relation)} \]"
    result = checked(text)[-1]
    assert result.verdict == "skipped"
    assert not any(link.suspect for link in result.links)


@pytest.mark.parametrize(
    ("relation", "follows"),
    [(r"\overset{(c)}{=}", True), (r"\overset{c}{=}", False), (r"\overset{not}{=}", False)],
)
def test_only_a_plain_equation_is_a_fact(checked, relation, follows):
    text = rf"PROOF{{We have \[ f(x) {relation} g(x) . \] Hence \[ 2 f(x) = 2 g(x) . \]}}"
    assert (checked(text)[-1].verdict == "proved") == follows


@pytest.mark.parametrize("relation", REASONS)
def test_a_label_or_a_reason_changes_nothing(checked, relation):
    assert checked(rf"{ANNOTATION} \[ {false_as_printed(relation)} \]")[-1].verdict == "refuted"


@pytest.mark.parametrize("relation", CHANGED)
def test_in_a_claim_file_it_costs_one_claim(checked, tmp_path, relation):
    assert verdicts_in_a_claim_file(tmp_path, relation) == ["skipped", "proved"]


@pytest.mark.parametrize("relation", IN_DOUBT + REASONS)
def test_a_claim_file_has_its_question_answered(checked, tmp_path, relation):
    assert verdicts_in_a_claim_file(tmp_path, relation) == ["refuted", "proved"]
