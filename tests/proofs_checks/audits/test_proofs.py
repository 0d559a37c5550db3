"""Claims with a `proof`: what is derived from what, what is starred, and what `verify` replays."""

import copy
from dataclasses import replace

import pytest

from lemmacheck import InputError, audit, verify
from lemmacheck.proofs_checks import Paper
from lemmacheck.proofs_checks.kernel import Rejected, Use, instance_of
from lemmacheck.proofs_checks.results.report_reader import parse_report
from lemmacheck.proofs_checks.results.wording import verdict_text
from lemmacheck.reports.html.page import to_html
from lemmacheck.reports.markdown import to_markdown
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.plain import parse_term
from lemmacheck.theory.language.statement import as_statement
from lemmacheck.theory.language.tree import Domain

MEAN = "sum(p[k]*(1 - p[k]), k, 1, n) <= n/4"
TERMS = {"p": "sequence of real", "n": "int [1, oo)"}
EACH = "forall k in 1..n: use peak with x = p[k]"


def notes(peak="x*(1 - x) <= 1/4", **options):
    paper = Paper("notes")
    paper.claim("peak", peak, **options)
    paper.claim("mean", MEAN, vars=TERMS, proof=[EACH])
    twice = "sum(p[k]*(1 - p[k]), k, 1, 2*n) <= n/2"
    paper.claim("twice", twice, vars=TERMS, proof=["use mean with n = 2*n"])
    return paper


@pytest.fixture(scope="module")
def twice():
    return audit(notes(), only="twice")["notes/twice"]


def test_a_theorem_holds_the_certificates_of_all_that_it_uses(twice):
    assert verdict_text(twice) == "proved" and twice.trusts == []
    assert [entry["name"] for entry in twice.certificate["theorems"]] == ["peak", "mean"]
    assert [replay.replayed for replay in verify(twice)] == [True]


@pytest.mark.parametrize(
    "forge",
    [
        lambda c: c["theorems"].reverse(),
        lambda c: c["theorems"].pop(0),
        lambda c: c["theorems"][0].pop("certificate"),
        lambda c: c["theorems"][0].update(statement="x*(1 - x) <= 1/5"),
        lambda c: c["theorems"][1].update(assume=["n >= 3"]),
        lambda c: c["stages"].pop(),
        lambda c: c["stages"].pop(0),
        lambda c: c["stages"][0].update(shows=[["<=", "n", "0"]]),
        lambda c: c["stages"][-1].update(given=[]),
        lambda c: c["stages"][-1].update(given=[99]),
    ],
)
def test_a_forged_certificate_is_rejected(twice, forge):
    certificate = copy.deepcopy(twice.certificate)
    forge(certificate)
    assert verify(replace(twice, certificate=certificate))[0].replayed is False


def test_nothing_follows_from_a_false_step():
    report = audit(notes("x*(1 - x) <= 1/5"))
    assert [result.verdict for result in report] == ["refuted", "skipped", "skipped"]
    assert "peak is refuted" in report["notes/mean"].reason
    assert report["notes/mean"].certificate is None


def test_a_false_theorem_is_refuted_whatever_its_proof():
    paper = notes()
    paper.claim("false", MEAN.replace("/4", "/5"), vars=TERMS, proof=[EACH])
    assert paper.run("false").verdict == "refuted"


@pytest.mark.parametrize(("cites", "verdict"), [([], "tested"), (["a book"], "proved*")])
def test_a_step_that_is_only_tested_counts_if_it_is_cited(monkeypatch, cites, verdict):
    def undecided(claim, id, **options):
        return paper[id].result("tested")

    paper = notes(cites=cites)
    monkeypatch.setattr("lemmacheck.proofs_checks.deciding.engine.decide", undecided)
    report = audit(paper)
    assert verdict_text(report["notes/twice"]) == verdict
    if cites:
        assert verify(report["notes/twice"])[0].trusts == ["peak, which is cited"]
        assert "proved*" in to_html(report) and r"proved\*" in to_markdown(report)


def test_a_statement_of_parts_replays_and_one_on_the_authors_word_is_starred():
    paper = Paper("notes")
    paper.parts("lemma")
    paper.claim("lemma/part-i", "x^2 >= 0")
    paper.claim("lemma/part-ii", "exp(x) > 0")
    paper.follows("other", "Anything at all.", proved_by=["lemma"])
    report = parse_report(audit(paper).to_json())
    assert list(map(verdict_text, report)) == ["proved"] * 3 + ["proved*"]
    assert verify(report["notes/lemma"])[0].replayed


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("use peek", "did you mean 'peak'"),
        ("use peak with y = 1", "peak has no variable y"),
        ("use peak with x", 'as "x = term"'),
        ("use peak", "x has no sort"),
        ("use mean with n = n/2", "n is not an integer"),
        ("n <=", "column"),
    ],
)
def test_a_faulty_line_is_named(line, cause):
    paper = notes()
    paper.claim("other", MEAN, vars=TERMS, proof=[EACH, line])
    with pytest.raises(InputError, match=f"other: line 2 of the proof: .*{cause}"):
        audit(paper)


def test_an_example_must_meet_the_assumptions():
    paper = Paper("notes")
    paper.claim("lemma", "x > 0", assume=["x > 1"], example={"x": "1"})
    assert "does not meet" in paper.run("lemma").reason


OUTSIDE = read_statement(
    "E(X) == dot(v, v) + E(Z[n]) + sum(x, x in S)",
    {
        "X": "random real",
        "Z": "sequence of random real",
        "v": "vector",
        "n": "int",
        "S": "set of real",
    },
).sorts


@pytest.mark.parametrize(
    ("text", "vars", "assume", "values"),
    [
        ("E(x) == x", {}, [], {"x": "X"}),
        ("x == 0", {}, ["known(x | 0)"], {"x": "X"}),
        ("E(a[1]) == a[1]", {"a": "sequence of real"}, [], {"a[k]": "Z[k]"}),
        ("a[0] >= 0", {"a": "sequence of real [0, oo)"}, [], {"a[k]": "k"}),
        ("m == floor(m)", {"m": "int"}, [], {"m": "n/2"}),
        ("x*y == y*x", {}, [], {"x": "v", "y": "1"}),
        ("trace(eye(d)) >= 1", {}, [], {"d": "n"}),
        ("dot(u, u) >= 0", {"u": "vector 1"}, [], {"u": "v"}),
        ("sum(x^2, x in S) >= 0", {"S": "set of real"}, [], {"S": "S"}),
        ("E(A[1] | A[1..2]) == A[1]", {"A": "sequence of random real"}, [], {"A[k]": "Z[k]^2"}),
        ("A[1] == A[1]", {"A": "sequence of random real"}, ["independent(A[1..2])"], {"A[k]": "X"}),
    ],
)
def test_a_term_that_would_make_a_theorem_false_is_refused(text, vars, assume, values):
    sorts = {**OUTSIDE, "k": Domain(True)}
    terms = {name[0]: parse_term(term, sorts) for name, term in values.items()}
    use = Use("theorem", terms, {name[0]: "k" for name in values if "[" in name})
    with pytest.raises((Rejected, InputError)):
        instance_of(as_statement(read_statement(text, vars, assume)), use, OUTSIDE)


@pytest.mark.parametrize(("entry", "verdict"), [("-Z[k]", "proved"), ("Z[1]", "refuted")])
def test_entries_are_independent_only_if_each_has_its_own_source(entry, verdict):
    paper, vars = Paper("notes"), {"Z": "sequence of random real [-1, 1]"}
    product = "E({0}*{1}) == E({0})*E({1})"
    paper.claim("pair", product.format("Z[1]", "Z[2]"), vars=vars, assume="independent(Z[1..2])")
    text = product.format(*(f"({entry.replace('k', k)})" for k in "12"))
    proof = [f"use pair with Z[k] = {entry}"]
    paper.claim("other", text, vars=vars, assume="independent(Z[1..2])", proof=proof)
    assert paper.run("other").verdict == verdict
