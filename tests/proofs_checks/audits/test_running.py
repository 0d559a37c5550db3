"""The `audit` command on a user's file."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from flint import ctx

from lemmacheck import audit
from lemmacheck.cli.main import main
from lemmacheck.numerics.precision import working_precision
from lemmacheck.proofs_checks import Paper, equal
from lemmacheck.proofs_checks.audits import running
from lemmacheck.proofs_checks.results.report import Interrupted
from lemmacheck.proofs_checks.results.report_reader import parse_report

EXAMPLE = Path(__file__).parents[3] / "examples" / "my_audit.py"
HEAD = "from lemmacheck.proofs_checks import *\npaper = Paper('p')\n"


def item(id, body, options=""):
    return f"@paper.certificate({id!r}, method='m', {options})\ndef _():\n  'S.'\n  {body}\n"


@pytest.fixture
def command(tmp_path, capsys):
    def run(text, *options):
        path = tmp_path / "mine.py"
        path.write_text(text, encoding="utf-8")
        status = main(["audit", str(path), "--json", "--jobs", "1", *options])
        out, err = capsys.readouterr()
        return status, {r["id"]: r for r in json.loads(out)["results"]} if out else err

    return run


def evidence(report):
    return [(r.id, r.verdict, r.witness, r.tightness, r.standing, r.sizes) for r in report]


def test_the_example_gives_the_same_results_on_any_number_of_workers():
    report = audit(EXAMPLE, jobs=2)
    assert report.ok, [result.reason for result in report]
    assert report["coins/lemma-1"].verdict == "proved"
    assert report["coins/lemma-2/step-peak"].witness == {"p": "1/2"}
    assert evidence(audit(EXAMPLE, jobs=1)) == evidence(report)
    assert parse_report(report.to_json(), "the report").results == report.results


def test_the_same_results_on_dask():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(
        host="127.0.0.1", processes=False, protocol="tcp", **options
    ) as c:
        on_dask = audit(EXAMPLE, scheduler=c.scheduler_address)
    assert evidence(on_dask) == evidence(audit(EXAMPLE, jobs=1))


@pytest.mark.parametrize(
    ("body", "options", "flags", "status"),
    [
        ("return equal(1, 1)", "", [], 0),
        ("return equal(1, 2)", "", [], 1),
        ("return equal(1, 2)", "expect='refuted'", [], 0),
        ("return equal(1, 1)", "expect='refuted'", [], 1),
        ("assume(False)", "", [], 0),
        ("assume(False)", "", ["--require-proof"], 1),
        ("1 / 0", "expect='skipped'", [], 1),
    ],
)
def test_exit_status(command, body, options, flags, status):
    assert command(HEAD + item("a", body, options), *flags)[0] == status


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return {}['k']", "mine.py:6: KeyError: 'k'"),
        ("raise SystemExit(0)", "mine.py:6: SystemExit"),
        ("import os; os._exit(0)", "mine.py:3: "),
        ("import time; time.sleep(99)", "mine.py:3: the check ran past its time limit of 1 s"),
    ],
)
def test_a_broken_check_costs_only_its_item(command, monkeypatch, body, words):
    monkeypatch.setattr(running, "LOADING_SECONDS", 0 if "sleep" in body else 60)
    noisy = "print('loading')\n" + item("b", "print('noise'); return equal(1, 1)")
    status, results = command(HEAD + item("a", body, "timeout=1") + noisy)
    assert (status, results["p/a"]["error"], results["p/b"]["verdict"]) == (1, True, "proved")
    assert words in results["p/a"]["reason"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "def (:", "mine.py:3: SyntaxError"),
        (HEAD + "import nowhere", "mine.py:3: ModuleNotFoundError"),
        (HEAD + "raise SystemExit", "mine.py:3: SystemExit"),
        (HEAD + "paper.claim('a', '1 < 2', expct=1)", "mine.py:3: unknown option"),
        (HEAD + "paper.claim('a', '1 < (2')", "mine.py:3: a: "),
        (HEAD + "paper.claim('a', '1 < x', vars={'x': 'rael'})", "mine.py:3: a: "),
        (HEAD, "no Paper"),
    ],
)
def test_a_broken_file_is_one_line(command, text, words):
    status, message = command(text)
    assert status == 2
    assert words in message
    assert message.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["markov"], "unknown paper 'markov'"),
        (["markov-mixtures"], "did you mean 'markov-mixture'"),
        (["absent.py"], "absent.py"),
        ([str(EXAMPLE), "--only", "lemma1"], "did you mean 'lemma-1'"),
        ([str(EXAMPLE), "--model", "absent"], "none of the chosen checks takes a model"),
    ],
)
def test_bad_usage(capsys, arguments, words):
    assert main(["audit", *arguments]) == 2
    assert words in capsys.readouterr().err


def test_only_takes_a_glob_with_or_without_the_paper(command):
    text = HEAD + "".join(item(id, "return equal(1, 1)") for id in ("a", "a/step-1", "b"))
    assert list(command(text, "--only", "a*")[1]) == ["p/a", "p/a/step-1"]
    assert list(command(text, "--only", "p/b", "--only", "a")[1]) == ["p/a", "p/b"]


def test_the_model_reaches_its_loader(command, tmp_path):
    text = HEAD + (
        "from lemmacheck.theory.exact import rational\n"
        "load = lambda path: rational(path.read_text()) if path else 0\n"
        "@paper.measurement('a', coverage='c', model=load)\n"
        "def _(model):\n  'S.'\n  return at_most(model, 1)\n"
    )
    checkpoint = tmp_path / "weights"
    assert command(text)[0] == 0
    assert "no such checkpoint" in command(text, "--model", str(checkpoint))[1]
    for content, status in (("2", 1), ("junk", 2)):
        checkpoint.write_text(content)
        assert command(text, "--model", str(checkpoint))[0] == status


def test_long_items_start_first_and_an_interruption_keeps_them(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(HEAD + item("a", "return equal(1, 1)") + item("b", "return []", "cost=9"))

    def interrupt(done, total, latest):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        audit(path, jobs=1, progress=interrupt)
    assert [result.id for result in caught.value.report] == ["p/b"]


def test_listing_the_bundled_papers_never_imports_torch():
    script = (
        "import sys; from lemmacheck.proofs_checks.audits import running as r\n"
        "for name in r.BUNDLED: r.checked_graph(*r.load_papers(name))\n"
        "assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=300).returncode == 0


def test_another_thread_never_changes_the_precision_under_a_check():
    paper, before = Paper("p"), ctx.prec

    def meddle():
        with working_precision(7):
            time.sleep(0.2)

    with ThreadPoolExecutor() as threads:

        @paper.certificate("a", method="looking")
        def _():
            """The precision stays."""
            bits = ctx.prec
            threads.submit(meddle)
            time.sleep(0.1)
            return equal(ctx.prec, bits)

        assert paper.run("a").verdict == "proved"
    assert ctx.prec == before
