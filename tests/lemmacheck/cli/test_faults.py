"""The command line when things go wrong around it: no traceback, and no half-written file."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from lemmacheck.cli.main import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals")
COMMAND = [sys.executable, "-m", "lemmacheck"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
# With one worker the checks run in this order. The second names its process, and hangs in C.
AUDIT = """
import os
from lemmacheck.proofs_checks import Paper, at_most

paper = Paper("toy")

@paper.certificate("before", method="arithmetic", cost=3)
def _():
    "One is at most two."
    return at_most(1, 2)

@paper.certificate("stuck", method="arithmetic", cost=2)
def _():
    "It never ends."
    os.write(2, b"%d\\n" % os.getpid())
    return at_most(1, 9**9**9)

@paper.certificate("after", method="arithmetic", cost=1)
def _():
    "Two is at most three."
    return at_most(2, 3)
"""


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.py").write_text(AUDIT)
    return [*COMMAND, "audit", "toy.py", "--jobs", "1"]


@pytest.fixture
def stuck(audit):
    """The command, and its worker, once that has begun the check that never ends."""

    def hear_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = [*audit, "--json", "--html", "page.html"]
    with subprocess.Popen(arguments, preexec_fn=hear_interrupts, **PIPES) as command:
        yield command, psutil.Process(int(command.stderr.readline()))
        command.kill()


def verdicts(output):
    return {result["id"]: result["verdict"] for result in json.loads(output)["results"]}


def test_ctrl_c_keeps_the_results_so_far_and_leaves_no_worker(stuck, tmp_path):
    command, worker = stuck
    command.send_signal(signal.SIGINT)
    output, errors = command.communicate(timeout=60)
    assert (command.returncode, errors) == (130, "lemmacheck: interrupted\n")
    assert verdicts(output) == {"toy/before": "proved"}
    assert not worker.is_running()
    assert "results so far" in (tmp_path / "page.html").read_text()


def test_a_killed_worker_costs_one_result(stuck):
    command, worker = stuck
    worker.kill()
    output, errors = command.communicate(timeout=60)
    assert (command.returncode, errors) == (1, "")
    assert verdicts(output) == {
        "toy/before": "proved",
        "toy/stuck": "skipped",
        "toy/after": "proved",
    }
    assert "its worker process died (Killed)" in output


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_disk_on_stdout_is_one_line(audit, options):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*audit, "--only", "before", *options], **PIPES | {"stdout": full})
    assert (done.returncode, done.stderr) == (2, "lemmacheck: No space left on device\n")


def test_a_disk_that_fills_up_leaves_the_old_page_and_the_printed_report(audit, tmp_path):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    (tmp_path / "page.html").write_text("old")
    arguments = [*audit, "--only", "before", "--html", "page.html"]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(arguments, preexec_fn=limit_files, env=environment, **PIPES)
    assert done.returncode == 2
    assert done.stderr == "lemmacheck: cannot write page.html: File too large\n"
    assert "1 proved" in done.stdout
    assert (tmp_path / "page.html").read_text() == "old"
    assert not list(tmp_path.glob("*.tmp"))


def test_a_closed_pipe_is_silent_and_the_page_is_still_written(audit, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [*audit, "--only", "before", "--html", "page.html"]
    done = subprocess.run(arguments, **PIPES | {"stdout": writer})
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")
    assert (tmp_path / "page.html").read_text().endswith("</html>\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--json", "--markdown"], "choose one"),
        (["--html", "."], "needs the name of a file"),
        (["--html", "new/"], "needs the name of a file"),
        (["--html", "toy.py"], "would overwrite toy.py"),
    ],
)
def test_senseless_output_options_are_refused_before_the_run(audit, capsys, options, message):
    assert main(["audit", "toy.py", *options]) == 2
    assert message in capsys.readouterr().err


def test_a_closed_standard_output_is_no_verdict():
    command = [*COMMAND, "check", "1 < 2"]
    done = subprocess.run(command, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert done.returncode == 2
    assert b"standard output is closed" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "\x1b[2J.toml"], r"\x1b[2J.toml: No such file"),
        (["check", "a.toml", "b.jsonl"], "one file at a time"),
        (["check", "1 < 2", "--html", "/proc/new/report.html"], "cannot write"),
        (["audit", __file__.replace("test_faults.py", "../../../README.md")], "`lemmacheck check`"),
    ],
)
def test_a_refusal_comes_first_and_names_its_cause(arguments, message, capsys):
    assert main(arguments) == 2
    output = capsys.readouterr()
    assert message in output.err and not output.out


@pytest.mark.parametrize("name", ["notes.md", "download"])
def test_a_page_never_replaces_the_paper(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("Words.")
    assert main(["check", name, "--html", f"./{name}"]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "Words."


@pytest.mark.parametrize("name", ["keep.pdf", "keep.bib", "keep.json", "Makefile", "link.html"])
def test_a_page_never_replaces_a_file_of_another_kind(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.html").symlink_to("keep.sty")
    (tmp_path / name).write_text("Words.")
    assert main(["check", "1 < 2", "--html", name]) == 2
    assert f"would overwrite {name}" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "Words."


@pytest.mark.parametrize("old", ["", "<!doctype html>"])
def test_a_page_replaces_an_empty_file_or_a_page_of_any_name(tmp_path, old):
    (tmp_path / "page").write_text(old)
    assert main(["check", "1 < 2", "--timeout", "60", "--html", str(tmp_path / "page")]) == 0
    assert (tmp_path / "page").read_text().endswith("</html>\n")


@pytest.mark.parametrize("arguments", [["check", "absent.toml"], []])
def test_a_full_disk_on_stderr_does_not_change_the_status(arguments):
    with open("/dev/full", "w") as full:
        assert subprocess.run([*COMMAND, *arguments], stderr=full).returncode == 2
