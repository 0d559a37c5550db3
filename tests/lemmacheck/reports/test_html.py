"""The page's structure, formulas, graph and plots. test_browser.py looks at it in Chromium."""

import dataclasses
import itertools
import math
import random
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from lemmacheck import Report, Result, check_file, to_html
from lemmacheck.reports.html import chart
from lemmacheck.reports.html.layout import lay_out
from lemmacheck.reports.html.mathml import typeset
from lemmacheck.reports.html.slices import slice_of


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, name, attributes):
        self.elements.append({"tag": name, **dict(attributes)})

    def handle_data(self, data):
        self.text += data

    def values(self, key):
        return [element[key] for element in self.elements if key in element]


def typed(statement, vars, verdict="refuted", **fields):
    return Result(id="a", statement=statement, vars=vars, verdict=verdict, **fields)


def test_every_link_stays_on_the_page_and_finds_its_target(audit):
    page = Page(to_html(audit))
    targets = page.values("id")
    assert len(set(targets)) == len(targets) > len(audit)
    assert {link.removeprefix("#") for link in page.values("href")} == set(targets)
    assert not page.values("src")


def test_findings_come_first_and_by_weight(audit):
    text = Page(to_html(audit)).text
    marks = ["Write n + 2.", "toy/example-1", "Smaller gaps", "toy/lemma-1/step-sign", "Counting"]
    assert sorted(marks, key=text.index) == marks


def test_an_arrow_from_a_fault_is_marked(audit):
    edges = [e for e in Page(to_html(audit)).elements if "data-from" in e]
    assert {(e["data-from"], e["data-to"], e["class"]) for e in edges} == {
        ("item-toy/lemma-1", "item-toy/theorem-1", "edge"),
        ("item-toy/lemma-2", "item-toy/theorem-1", "edge faulty"),
    }


def test_a_row_counts_everything_beneath_it(audit):
    audit.results.append(dataclasses.replace(audit["toy/example-1"], id="toy/lemma-1/step-0/deep"))
    assert "12 proved, 1 refuted, 1 failed" in Page(to_html(audit)).values("title")


def test_what_a_statement_rests_on_is_a_link_and_shows_in_the_graph(audit):
    source = to_html(audit)
    assert 'rests on <a href="#item-toy/lemma-2">lemma-2</a>' in source
    assert Page(source).values("class").count("box resting") == 1


def test_a_fault_does_not_affect_what_is_too_weak_for_it(audit):
    audit["toy/theorem-1"].standing[0]["kind"] = "too-weak"
    assert "affects" not in Page(to_html(audit)).text


def test_every_link_of_a_document_has_its_mark_in_reading_order(document):
    page = Page(to_html(document))
    marks = [name.split()[1] for name in page.values("class") if name.startswith("mark ")]
    assert marks == ["proved", "proved", "suspect", "aside", "undecided", "unread", "refuted"]
    assert len(set(page.values("id"))) == len(page.values("id"))
    assert {link.removeprefix("#") for link in page.values("href")} <= {*page.values("id"), "!"}
    assert "The <b>main</b> result" in page.text and "stand apart" not in page.text


def test_a_step_that_uses_an_unproved_line_says_so(document):
    assert "conditional" not in " ".join(Page(to_html(document)).values("class"))
    document["line-9"].links[0].given[1]["proved"] = False
    page = Page(to_html(document))
    assert page.values("class").count("mark proved conditional") == 1
    assert "follows from an unproved line" in page.text


def test_the_table_of_theorems_leads_to_their_proofs(document):
    page = Page(to_html(document))
    proofs = [f"#{e['id']}" for e in page.elements if "is-proof" in e.get("class", "")]
    assert [e["href"] for e in page.elements if e.get("class") == "go" and "href" in e] == proofs
    assert len(proofs) == 2


def test_an_audits_sentences_have_subscripts_and_named_sides(audit):
    fault = audit["toy/lemma-2"]
    fault.statement, fault.link = "N11 <= W_K^2 <i>", "H: printed <= true"
    fault.values = {"left": "0.75", "right": "2/3"}
    source = to_html(audit)
    assert "N<sub>11</sub> ≤ W<sub>K</sub><sup>2</sup> &lt;i&gt;" in source
    assert "printed = 0.75, true = 2/3" in source and "printed 0.75, true 0.66666667" in source


def test_a_long_left_side_and_a_heading_inside_a_proof_read_in_order(document):
    paper = Path("paper.tex")
    case = r"\subsection*{Case 1: small}\begin{align}" + "+".join("abcdefghijklmnopq") + "&=1"
    paper.write_text(paper.read_text().replace("and so", case + r"\end{align}"))
    page = Page(to_html(document))
    assert page.values("class").count("left") == 3  # those of the first proof
    assert "Case 1: small" in page.text and "subsection" not in page.text


def test_a_line_never_breaks_inside_a_norm():
    assert typeset(r"\|a - b\|^2 + |c - d|").count("<math") == 2


def test_a_slip_that_the_checker_finds_lights_up_what_its_repair_follows_from(tmp_path):
    source = tmp_path / "notes.md"
    source.write_text("Proof. Define $u := a + 3b$. Then\n$$u^2 - a^2 = 6ab + 3b^2.$$\n")
    page = Page(to_html(check_file(source, jobs=1, timeout=60)))
    [mark] = [e for e in page.elements if e.get("class") in ("mark suspect", "mark refuted")]
    assert mark["data-from"] in page.values("id")
    assert "The repair follows fromu=a+3bnotes.md:1" in page.text


def test_an_alarm_whose_reading_looks_unlike_the_paper_shows_both(document):
    assert Page(to_html(document)).values("class").count("reading in-print") == 2
    document["line-22"].links[0].statement = "max(a, b, c) >= d"
    assert Page(to_html(document)).values("class").count("reading in-print") == 1


def test_a_verdict_never_stands_beside_a_formula_that_was_edited_since(document):
    paper = Path("paper.tex")
    paper.write_text(paper.read_text().replace(r"\le 2a^2 + 2b^2", r"\le 2a^2 + b^2"))
    inside, _, apart = to_html(document).partition("stand apart")
    assert (inside.count('"mark proved"'), apart.count('"mark proved"')) == (1, 1)
    paper.unlink()
    assert to_html(document).partition("stand apart")[2].count('class="mark ') == 7


def test_a_page_shows_no_other_document_than_its_own(document):
    Path("paper.tex").write_text(r"\begin{document}A private letter.\end{document}")
    assert "private" not in to_html(document)


def test_a_documents_text_stays_text(document, hostile):
    text = hostile.source
    for link in (link for result in document for link in result.links):
        link.reason, link.provided, link.statement = text, [text], text
        link.given = [{"location": text, "statement": text, "kind": text}]
        link.suspect = link.suspect and {"reason": text, "repair": text, "repair_latex": text}
    document.graph[0] |= {"title": text, "name": text}
    page = Page(to_html(document))
    assert page.values("tag").count("script") == 1
    assert "img" not in page.values("tag") and not page.values("onerror")


def test_only_the_changed_symbol_is_marked():
    source = typeset(r"2x^2 \le 3y^2 + 2", against=r"2x^2 \le 2y^2 + 2")
    assert re.findall(r'class="changed">([^<]*)', source) == ["3"]
    source = typeset(r"x + \frac{L a^{2}}{2} y", against=r"x + \frac{L a}{2} y")
    assert re.findall(r'class="changed">2</mn></mrow></(\w+)', source) == ["msup"]


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"a\phantom{+b}", "<mphantom>"),
        (r"\cancel{x}y", 'class="struck"'),
        (r"\begin{aligned}a&=b\\c&=d\end{aligned}", "</mtr><mtr>"),
        (r"\boldsymbol\theta", "\N{MATHEMATICAL BOLD ITALIC SMALL THETA}"),
        (r"\mathbb{1}", "\N{MATHEMATICAL DOUBLE-STRUCK DIGIT ONE}"),
        (r"\mathbb{RE}", "\N{DOUBLE-STRUCK CAPITAL R}"),
        (r"\text{if $x>0$}", "<mi>x</mi>"),
        (r"\Bigl\lceil x\bigg\rbrace", "\N{LEFT CEILING}"),
        (r"\big\lbrace x\big\|", ">{<"),
        (r"\arg\max_k x", ">arg<"),
        (r"a=\limits_{T\to\infty}b", "<munder>"),
        (r"\left(\sum_{i=1}^n x\right)", "<munderover>"),
        (r"x \sim y", "\N{TILDE OPERATOR}"),
    ],
)
def test_what_is_typeset_is_what_the_author_wrote(latex, shown):
    assert shown in typeset(latex) and "&amp;" not in typeset(latex)


def test_text_stays_text(hostile):
    page = Page(to_html(hostile, plots=False))
    assert page.values("tag").count("script") == 1
    assert "img" not in page.values("tag")
    assert not page.values("onerror")
    assert "<script>alert(1)</script>" in page.text


def test_an_empty_report_is_a_page():
    assert "No results." in Page(to_html(Report([]))).text


def test_a_formula_is_mathml_that_can_break_before_a_relation():
    page = Page(typeset(r"\frac{a}{b} \le \sqrt{c - (d + 1)}"))
    assert [page.values("tag").count(name) for name in ("math", "mfrac", "msqrt")] == [2, 1, 1]
    assert page.text == "ab≤c−(d+1)"


@pytest.mark.parametrize(
    "latex",
    [r"\href{javascript:alert(1)}{x}", r"\style{position:fixed}{x}", r"\text{<b id=x>&#60;i>}"],
)
def test_latex_brings_no_links_styles_or_tags(latex):
    elements = Page(typeset(latex)).elements
    assert all(element["tag"].startswith("m") for element in elements)
    assert {key for element in elements for key in element} <= {"tag", "displaystyle"}


@pytest.mark.parametrize("latex", [r"x^", r"\mine{x}", r"\def\a{\a\a}\a", "{" * 3000, "x" * 5000])
def test_latex_that_cannot_be_typeset_is_shown_as_it_is(latex):
    result = Result(id="a", statement="Words.", verdict="tested", latex=latex)
    page = Page(to_html(Report([result])))
    assert "math" not in page.values("tag")
    assert latex in page.text


@pytest.mark.parametrize("seed", range(20))
def test_no_two_places_of_a_graph_overlap(seed):
    rng = random.Random(seed)
    heights = {str(i): rng.choice([30, 46, 72]) for i in range(25)}
    edges = [pair for pair in itertools.combinations(heights, 2) if rng.random() < 0.1]
    layout = lay_out(heights, edges)
    assert set(layout.routes) == set(edges)
    for a, b in itertools.combinations(layout.middle, 2):
        reach = sum(heights[node] / 2 for node, at in (a, b) if layout.column[node] == at)
        assert a[1] != b[1] or abs(layout.middle[a] - layout.middle[b]) > reach


def test_statements_that_use_each_others_steps_are_still_drawn():
    assert list(lay_out({"a": 30, "b": 30}, [("a", "b"), ("b", "a")]).routes) == [("a", "b")]


@pytest.mark.parametrize(
    "values",
    [[0, 0], [1, 1 + 1e-15], [-1e299, 1e299], [5e-324, 1], [1e-320, 2e-320], [1e7, 1e7 + 30]],
)
def test_any_values_get_an_axis_with_distinct_ticks(values):
    scale = chart.scale(values, 0, 100, may_log=True)
    labels = [label for _, label in scale.ticks()]
    assert 1 <= len(set(labels)) == len(labels) <= 6
    assert all(0 <= scale(value) <= 100 for value in values)


def test_a_slice_follows_both_sides_through_the_witness(claims):
    found = slice_of(claims["taylor"])
    assert found.witness == 2
    for x, left, right, _, fails in found.samples:
        assert (left, right) == pytest.approx((math.exp(x), 1 + x + x * x))
        assert fails == (x > 1.7933)


def test_a_violation_too_small_for_floats_shows_in_the_difference():
    found = slice_of(typed("exp(x) + 1e-40 <= exp(x)", {"x": "real"}, witness={"x": "1"}))
    assert [sample.gap / 1e-40 for sample in found.samples] == pytest.approx([1] * 62, rel=0.01)


@pytest.mark.parametrize("witness", ["sqrt(2)", "root(x^2 - 2, 1, 2)"])
def test_an_irrational_witness_is_marked(witness):
    found = slice_of(typed("x^2 != 2", {"x": "real"}, witness={"x": witness}))
    assert found.witness == pytest.approx(math.sqrt(2))


def test_a_narrow_violation_is_zoomed_in_on():
    found = slice_of(typed("abs(x - 1) >= 1/300", {"x": "real"}, witness={"x": "1"}))
    assert 3 < sum(sample.fails for sample in found.samples) < 30


def test_a_slice_keeps_to_the_domain_the_assumptions_and_the_failing_link():
    vars = {"n": "int [1, oo)", "c": "real"}
    fields = {"assume": ["n != 5"], "witness": {"n": "3", "c": "0"}, "link": "n^2 <= 2^n"}
    found = slice_of(typed("c <= n^2 <= 2^n", vars, **fields))
    drawn = {sample.at: (sample.left, sample.right) for sample in found.samples if sample.left}
    assert drawn == {n: (n * n, 2**n) for n in range(1, 19) if n != 5}
    assert found.others == {"c": "0"}


def test_plots_of_both_kinds_reach_the_page(claims, audit):
    labels = Page(to_html(claims) + to_html(audit)).values("aria-label")
    assert set(labels) == {"The two sides", "Their difference", "Truth against bound"}
