"""A document's way through the product: results, keys, `verify`, the cache and the graph."""

import json
from pathlib import Path

import pytest

from lemmacheck import check_file, verify
from lemmacheck.cli.main import main
from lemmacheck.proofs_checks.deciding import links
from lemmacheck.proofs_checks.deciding.checking import read_entries
from lemmacheck.proofs_checks.inputs.documents import read_paper
from lemmacheck.proofs_checks.jobs import JobFailure
from lemmacheck.proofs_checks.results.report import Interrupted
from lemmacheck.proofs_checks.results.report_reader import parse_report
from lemmacheck.proofs_checks.steps import lines, searches, walking
from lemmacheck.theory.errors import InputWarning
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.printing import claim_fields, to_plain
from lemmacheck.theory.language.statement import as_statement

DESCENT = r"""
Let $f : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth, let $0 < \eta \le 1/L$, and let $c > 3$.
Define \[ x_{t+1} = x_t - \eta \nabla f(x_t). \]
PROOF{\begin{align}
f(x_{k+1}) &\le f(x_k) + \nabla f(x_k)^\top (x_{k+1} - x_k) + \frac{L}{2}\|x_{k+1} - x_k\|^2 \\
 &= f(x_k) - \eta (1 - L\eta/2)\|\nabla f(x_k)\|^2 \\
 &\le f(x_k) - \frac{\eta}{2}\|\nabla f(x_k)\|^2 . \label{descent} \end{align}}
""".replace("PROOF{", r"\begin{proof}").replace("align}}", r"align}\end{proof}")
FALSE = r"LEMMA{For $x > 0$, \[ x^2 \ge x. \]}"


def test_each_link_names_only_the_facts_that_it_used(checked):
    report = checked(DESCENT)
    definition, chain = report
    assert [link.role for link in definition.links] == ["definition"]
    assert (chain.id, chain.verdict) == ("descent", "proved")
    assert [link.location for link in chain.links] == [f"main.tex:{n}" for n in (5, 6, 7)]
    given = [{(g["location"], g["statement"]) for g in link.given} for link in chain.links]
    assert given[0] == {("main.tex:2", "f is L-smooth")}
    assert ("main.tex:3", "x[k + 1] == x[k] - eta*grad(f, x[k])") in given[1]
    assert ("main.tex:2", "eta <= 1/L") in given[2]
    assert not any("c > 3" in text for facts in given for _, text in facts)
    assert report.links == {"total": 4, "claims": 3, "read": 3, "proved": 3, "alarms": 0}


def test_the_root_of_a_matrix_squares_to_it(checked):
    report = checked(
        r"Let $A \succ 0$. \[ \|A^{1/2} x\|^2 = x^\top A x \] \[ \|A^{1/2} x\|^2 = x^\top x \]"
    )
    assert [result.verdict == "proved" for result in report] == [True, False]


def test_verify_replays_every_link_and_rejects_a_changed_one(checked):
    data = json.loads(checked(DESCENT).to_json())
    replays = verify(parse_report(json.dumps(data)))
    assert [replay.replayed for replay in replays] == [None, True, True, True, True]
    data["results"][1]["links"][2]["assume"] = []
    assert [r.replayed for r in verify(parse_report(json.dumps(data)))][1::3] == [False, False]
    del data["results"][1]["links"][2]
    assert verify(parse_report(json.dumps(data)))[1].replayed is False


def test_suppositions_are_listed(checked):
    (result,) = checked(r"We obtain \[ \kappa \cdot \frac{a}{\kappa} = a . \]")
    assert result.verdict == "proved"
    assert [text.split()[0] for text in result.links[0].provided] == ["kappa"]


def test_an_alarm_sets_the_exit_status_only_if_strict_and_not_dismissed(checked, capsys):
    report = checked(FALSE)
    assert (report[0].verdict, report.exit_status(require_proof=True)) == ("refuted", 0)
    assert "% lemmacheck" in report[0].annotation
    assert main(["check", "main.tex", "--strict", "--brief", "--no-cache"]) == 1
    assert capsys.readouterr().out.startswith("main.tex:1: refuted: x^2 >= x")
    Path("lemmacheck.toml").write_text('accept = ["main.tex:1"]')
    report = checked(FALSE, strict=True)
    assert (report.exit_status(), report.links["alarms"], report[0].accepted) == (0, 0, True)


def test_a_dismissed_place_is_the_same_from_any_folder(checked, tmp_path):
    Path("lemmacheck.toml").write_text(f'accept = ["{tmp_path.name}/main.tex:1"]')
    assert checked(FALSE)[0].accepted
    Path("lemmacheck.toml").write_text('accept = ["ain.tex:1"]')
    with pytest.warns(InputWarning, match='"ain.tex:1" in accept names no step'):
        assert not checked(FALSE)[0].accepted


def test_a_notation_file_gives_facts(checked):
    Path("n.toml").write_text('vars = { x = "real [1, oo)" }\nassume = ["y >= x"]')
    (result,) = checked(r"\[ y^2 \ge 1 \]", notation="n.toml")
    assert {fact["location"] for fact in result.given} == {"n.toml"}


@pytest.mark.parametrize(
    "text",
    [
        r"@",
        r"Let $x$ be a proportion. Then @",
        r"For $x > 0$ close to zero, @",
        r"For small $x > 0$, @",
        r"For $x > 0$, @ as $x \to 0$.",
        r"There is a $c > 0$ such that for $0 < x < c$, @",
        r"Under Assumption 2, for $x > 0$, @",
        r"For $x > 0$, either @ or $x > 1$.",
        r"For $x > 0$, the bound @ does not hold.",
        r"Let $x > 0$. It suffices to show that @",
        r"Let $x > 0$ and $x \ll 1$. Then @",
        r"Let $x \ge 0$. If $x > 1$ there is nothing to prove. Now @",
    ],
)
def test_nothing_is_refuted_where_a_hypothesis_may_have_been_missed(checked, text):
    report = checked("LEMMA{" + text.replace("@", r"\[ x^2 \le x \]") + "}", timeout=1)
    assert report[-1].verdict == "skipped"


def test_what_was_not_read_is_reported(checked):
    report = checked(
        r"\begin{equation}\label{a} 1 \le 2 \approx 3 \end{equation} \[ x \] \input{absent}"
        r"By \cite{other}, \[ R \le S . \]"
    )
    assert [result.id for result in report][:2] == ["a", "a/link-2"]
    assert [result.verdict for result in report] == ["proved", *["skipped"] * 4]
    assert "absent" in report[-1].reason
    assert report.undecided == {"unread": 1, "cited": 1}
    assert report.displays == {"checked": 1, "total": 3}


def test_the_graph_says_what_rests_on_a_slip(checked):
    report = checked(
        "LEMMA{\\label{a} For $x > 0$, \\[ g(x) \\le x . \\]}\n"
        "\\begin{proof} For $y > 0$, \\[ y^2 \\ge y . \\] \\end{proof}\n"
        "LEMMA{\\label{b} Then B.} PROOF{\\[ g(2) \\le 3 . \\]}\n"
        "LEMMA{\\label{c} Then C.} PROOF{\\[ 1 \\le 3 . \\]}\n"
    )
    a, b, c = report.graph
    assert (a["alarms"], a["claims"], a["proved"]) == (["main.tex:2"], 2, 0)
    assert (b["uses"], b["rests_on"], b["proved"]) == (["a"], ["main.tex:2"], 1)
    assert (c["uses"], c["rests_on"]) == ([], [])
    assert report[2].links[0].rests_on == ["main.tex:2"]


def test_an_edit_redoes_only_the_links_that_it_can_affect(checked):
    text = r"PROOF{\[ A \le B . \] So \[ A \le B + 1 . \]} PROOF{\[ C \le D . \]}"
    checked(text, cache=True)
    moved = checked("\n\n" + text, cache=True)
    assert [result.cached for result in moved] == [True] * 3
    assert moved[1].given[0]["location"] == "main.tex:3"
    edited = checked(text.replace(r"A \le B .", r"A \le B + 2 ."), cache=True)
    assert [result.cached for result in edited] == [False, False, True]
    assert edited[1].verdict == "skipped"


def test_a_run_after_an_edit_gives_the_report_of_a_cold_run(checked, tmp_path, monkeypatch):
    monkeypatch.setenv("LEMMACHECK_CACHE_DIR", str(tmp_path / "cache"))

    def findings(report):
        untimed = {"seconds": 0, "cached": False}
        return json.loads(report.to_json(), object_hook=lambda fields: fields | untimed)

    text = (
        "LEMMA{\\label{a} For $x > 0$, \\[ g(x) \\le x . \\]}\n"
        "PROOF{For $y > 0$, \\[ (y + 1)^2 = y^2 + 3y + 1 . \\]}\n"
        "LEMMA{Then B.} PROOF{\\[ g(2) \\le 3 . \\]}\n"
        "PROOF{\\[ A \\le B . \\] So \\[ A \\le B + 1 . \\]}"
    )
    before, edited = checked(text, cache=True), "\n" + text.replace(r"A \le B .", r"A \le B + 2 .")
    again, cold = checked(edited, cache=True), checked(edited)
    assert [result.cached for result in again] == [True, True, True, False, False]
    assert findings(again) == findings(cold) != findings(before)
    assert again[1].cached and again[1].suspect["repair"] == "(y + 1)^2 == y^2 + 2*y + 1"


def test_a_link_that_is_redone_repeats_no_search_that_the_edit_left_alone(checked, monkeypatch):
    sought, prove = [], searches.prove_statement

    def noting(statement, **limits):
        sought.append(to_plain(statement.links[0]))
        return prove(statement, **limits)

    monkeypatch.setattr(searches, "prove_statement", noting)
    text = r"PROOF{\[ U \le V . \] \[ W \le Z . \] So \[ W \le Z + 5 . \]}"
    checked(text, cache=True)
    assert "W <= Z + 5" in sought
    sought.clear()
    last = checked(text.replace(r"U \le V", r"U \le 2V"), cache=True)[2]
    assert (last.verdict, last.cached, sought) == ("proved", False, [])
    assert last.certificate == checked(text)[2].certificate
    assert checked(text.replace(r"W \le Z .", r"W \le Z + 6 ."), cache=True)[2].verdict == "skipped"


def test_a_search_that_failed_is_made_again_with_more_time(monkeypatch):
    statement = as_statement(read_statement("x^2 + 1 >= 2*x"))
    first = searches.Searches()
    with monkeypatch.context() as patch:
        patch.setattr(searches, "prove_statement", lambda *_, **__: None)
        assert first.prove(statement, 30, 1, None) is None
    assert searches.Searches(first.made).prove(statement, 30, 1, None) is None
    assert searches.Searches(first.made).prove(statement, 60, 1, None) is not None


def test_a_killed_worker_costs_one_link(checked, monkeypatch):
    def dying(work, **_):
        for index, job in enumerate(list(work)):
            fatal = any(to_plain(step.goals[0].relation) == "2 <= 3" for step in job.args[0])
            yield index, JobFailure("died", "it died") if fatal else job.function(*job.args)

    monkeypatch.setattr(links, "run_jobs", dying)
    monkeypatch.setattr(links, "_batches", lambda coming: [list(coming)])
    report = checked(r"\[ 1 \le 2 \] \[ 2 \le 3 \] \[ 3 \le 4 \]")
    assert [result.reason for result in report] == [None, "it died", None]


def test_ctrl_c_keeps_the_results_so_far(checked):
    def progress(done, total, latest):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        checked(r"\[ 1 \le 2 \] \[ 2 \le 3 \] \[ 3 \le 4 \]", progress=progress)
    assert [result.verdict for result in stop.value.report] == ["proved"] * 2


def test_ctrl_c_before_the_first_new_result_keeps_those_of_the_cache(checked, monkeypatch):
    def interrupted(work, **_):
        list(work)
        raise KeyboardInterrupt
        yield

    checked(r"So \[ 1 \le 2 . \]", cache=True)
    monkeypatch.setattr(links, "run_jobs", interrupted)
    with pytest.raises(Interrupted) as stop:
        checked(r"So \[ 1 \le 2 . \] And \[ 2 \le 3 . \]", cache=True)
    assert [(result.verdict, result.cached) for result in stop.value.report] == [("proved", True)]


def test_links_past_the_limit_are_skipped_and_say_so(checked, monkeypatch):
    monkeypatch.setattr(walking, "MAX_LINKS", 2)
    report = checked(r"\[ 1 \le 2 . \] \[ 2 \le 3 . \] \[ 3 \le 4 . \]")
    assert [result.verdict for result in report] == ["proved", "proved", "skipped"]
    assert "more links than the limit" in report[2].reason


def test_a_link_is_given_a_bounded_number_of_facts(tmp_path):
    path = tmp_path / "a.tex"
    said = " ".join(rf"Also $a_t \le {n} b_t$ and $c \le {n}$." for n in range(1, 100))
    path.write_text(rf"\begin{{proof}} {said} So \[ c a_t \le b_t . \] \end{{proof}}")
    (line,) = walking.Walk(read_paper(str(path))).run()
    assert lines.BOUNDS < len(line.step.facts) <= lines.RECENT + lines.RELATED + lines.BOUNDS


def test_on_workers(tmp_path):
    (tmp_path / "a.tex").write_text(DESCENT)
    assert check_file(tmp_path / "a.tex", cache=False, jobs=1)["descent"].verdict == "proved"


def test_an_annotated_display_is_checked_under_its_annotations_alone(checked):
    report = checked("Let $x > 1$.\n% lemmacheck var x: real (0, oo)\n\\[ 0 < x \\le x^2 \\]\n")
    assert (report[0].verdict, report.exit_status()) == ("refuted", 1)
    assert [(link.verdict, link.given) for link in report[0].links] == [
        ("proved", []),
        ("refuted", []),
    ]


def test_annotations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("main.tex").write_text(
        "% lemmacheck var x, y: real (0, 1)\n%% lemmacheck: assume x \\le y\n"
        "% lemmacheck expect proved\n% lemmacheck found a slip here\n"
        "\\begin{align} 1 &\\approx x \\\\\n &\\le y \\label{a} \\\\\n"
        " &< 1 \\label{b} \\end{align}\n"
        "% lemmacheck vars x: real\n\\[ x < 1 \\]\n"
        "% lemmacheck skip not ours\n\\[ x < 1 \\]\n"
    )
    first, unread, second, mistyped, passed_over = read_entries("main.tex")
    assert claim_fields(first.claim)["vars"] == dict.fromkeys("xy", "real (0, 1)")
    assert claim_fields(second.claim)["assume"] == ["x <= y"]
    assert [to_plain(entry.claim) for entry in (first, second)] == ["x <= y", "y < 1"]
    places = [(entry.id, entry.location[9:]) for entry in (first, unread, second)]
    assert places == [("a", "6"), ("a/link-1", "5"), ("b", "7")]
    assert (first.expect, unread.claim, passed_over.reason) == ("proved", None, "not ours")
    assert "main.tex:8: after" in mistyped.reason
