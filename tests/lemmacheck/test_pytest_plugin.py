"""The plugin, as another project's pytest meets it."""

import os
import re
import subprocess
import sys

import pytest

CLAIMS = """
[[claim]]
id = "square"
claim = "x^2 >= 0"

[[claim]]
id = "slip"
claim = "n^2 <= 2^n"
vars = { n = "int [0, 9]" }

[[claim]]
id = "known"
claim = "1 < 0"
expect = "refuted"

[[claim]]
id = "mended"
claim = "0 < 1"
expect = "refuted"
"""
AUDIT = """
from pathlib import Path
from lemmacheck.proofs_checks import Paper, at_most

paper = Paper("toy")
paper.follows("lemma-1", "It follows.", proved_by=["lemma-1/step-a"])
paper.unchecked("lemma-2", "It is vague.", reason="no program can")


@paper.certificate("lemma-1/step-a", method="arithmetic")
def _():
    "One is at most two."
    with Path(__file__).with_name("runs").open("a") as runs:
        runs.write("once")
    return at_most(1, 2)


@paper.exhaustive("lemma-3", cases={"n": range(9)}, coverage="n < 9")
def _(n):
    "n is at most 9."
    return at_most(n, 9)


@paper.exhaustive("lemma-4", cases={"n": range(9)}, coverage="n < 9")
def _(n):
    "It raises."
    return at_most(1 // n, 9)
"""
UNRELATED = {
    "claims.toml": '[[claim]]\nid = "A-17"\nclaim = "water damage"\n',
    "test_settings.toml": "claim = 'x > 1'\n",
    "claims.jsonl": '{"id": 7, "claim": "Everest is > 8000 m high", "label": "SUPPORTS"}\n',
    "test_rows.jsonl": "[1, 2]\nnot json\n",
    "audit_log.py": "raise SystemExit('this was run')\n",
    "audit_script.py": "import lemmacheck\nraise SystemExit('this was run')\n",
    "fixture.toml": CLAIMS,
}


def run_pytest(folder, files, *arguments):
    """Each item's outcome by name, and the whole output."""
    for name, text in {"pytest.ini": "[pytest]", **files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-p", "lemmacheck.pytest_plugin", "-v", *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return dict(re.findall(r"(?m)^\S+::(\S+) ([A-Z]+)", done.stdout)), done.stdout + done.stderr


def test_each_claim_is_an_item_and_a_failure_shows_its_witness(tmp_path):
    line = '{"id": "line", "claim": "2 > 1"}'
    outcomes, output = run_pytest(tmp_path, {"claims.toml": CLAIMS, "test_more.jsonl": line})
    assert outcomes == {
        "square": "PASSED",
        "slip": "FAILED",
        "known": "XFAIL",
        "mended": "FAILED",
        "line": "PASSED",
    }
    assert "refuted at n = 3" in output
    assert "claims.toml:6" in output
    assert "proved (but expected refuted)" in output


def test_k_selects_from_a_file_of_any_name_that_is_asked_for(tmp_path):
    outcomes, _ = run_pytest(tmp_path, {"bounds.toml": CLAIMS}, "bounds.toml", "-k", "squ")
    assert outcomes == {"square": "PASSED"}


def test_files_are_recognised_however_they_were_saved(tmp_path):
    line = '{"format": 1}\r\n\r\n{"ID": "line", "Claim": "2 \\u2265 1"}\r\n'
    (tmp_path / "claims.jsonl").write_bytes(line.encode("utf-16"))
    (tmp_path / "claims.toml").write_bytes(CLAIMS.replace("\n", "\r").encode("utf-8-sig"))
    outcomes, _ = run_pytest(tmp_path, {}, "-k", "line or square")
    assert outcomes == {"line": "PASSED", "square": "PASSED"}


def test_a_documents_inferred_faults_never_fail(tmp_path):
    document = r"""
        % lemmacheck var x: real (0, 1)
        \begin{equation}\label{stated} x \le x^2 \end{equation}
        \begin{lemma} For $y > 0$,
        \begin{equation}\label{guessed} y \le y^2. \end{equation}
        \end{lemma}
    """
    outcomes, _ = run_pytest(tmp_path, {"paper.tex": document}, "paper.tex")
    assert outcomes == {"stated": "FAILED", "guessed": "SKIPPED"}


def test_an_audit_runs_each_check_once(tmp_path):
    outcomes, output = run_pytest(tmp_path, {"audit_toy.py": AUDIT}, "-m", "lemmacheck")
    assert outcomes == {
        "toy/lemma-1": "PASSED",
        "toy/lemma-1/step-a": "PASSED",
        "toy/lemma-2": "SKIPPED",
        "toy/lemma-3": "PASSED",
        "toy/lemma-4": "FAILED",
    }
    assert "ZeroDivisionError" in output
    assert (tmp_path / "runs").read_text() == "once"


def test_require_proof_fails_what_was_only_tested(tmp_path):
    arguments = ["toy.py", "--lemmacheck-require-proof", "-k", "lemma-3 or step"]
    outcomes, _ = run_pytest(tmp_path, {"toy.py": AUDIT}, *arguments)
    assert outcomes == {"toy/lemma-1/step-a": "PASSED", "toy/lemma-3": "FAILED"}


def test_a_broken_file_is_a_collection_error_with_its_line(tmp_path):
    files = {"pytest.ini": "[pytest]\nlemmacheck_files = *.toml", "a.toml": "[[claim]]\nclam = '1'"}
    _, output = run_pytest(tmp_path, files)
    assert "a.toml:2: unknown key 'clam'" in output
    assert "Traceback" not in output


@pytest.mark.parametrize("arguments", [[], ["-o", "lemmacheck_files=other.toml"]])
def test_another_projects_files_are_left_alone_and_no_checker_is_imported(tmp_path, arguments):
    test = (
        "import sys\ndef test_light():\n"
        "    loaded = {name for name in sys.modules if name.startswith(('lemmacheck', 'flint'))}\n"
        "    loaded -= {'lemmacheck.theory' + part for part in ('', '.errors', '.files')}\n"
        "    assert loaded == {'lemmacheck', 'lemmacheck.pytest_plugin'}"
    )
    outcomes, output = run_pytest(tmp_path, {**UNRELATED, "test_audit.py": test}, *arguments)
    assert outcomes == {"test_light": "PASSED"}, output


def test_a_named_module_that_only_speaks_of_papers_is_no_audit(tmp_path):
    module = '''"""Use it so:\n\n>>> paper = Paper("toy")\n"""\nimport lemmacheck\n'''
    module += "def make(name):\n    return lemmacheck.Paper(name)\ndef test_it(): assert make\n"
    outcomes, output = run_pytest(tmp_path, {"helper.py": module}, "helper.py")
    assert outcomes == {"test_it": "PASSED"}, output
