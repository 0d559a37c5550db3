import json
import tarfile
from pathlib import Path

import pytest

from lemmacheck.cli.main import main

EXAMPLE = str(Path(__file__).parents[3] / "examples/claims.toml")


@pytest.fixture
def run(capsys):
    def command(*arguments):
        status = main(["check", *arguments, "--json", "--no-cache", "--timeout", "60"])
        output = capsys.readouterr()
        return status, json.loads(output.out)["results"] if output.out else output.err

    return command


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        (["log(1+x) <= x", "--assume", "x > -1"], 0, "proved"),
        (["--latex", r"\log(1+x) \le x", "--assume", "x > -1"], 0, "proved"),
        (["log(1+x) <= x"], 1, "undefined"),
        (["-x*y<=0", "--var", "x, y: real (0, 1)"], 0, "proved"),
        (["x < 0.5", "--assume", "-x>0"], 0, "proved"),
        (["x > 2", "--assume", "x > 1", "--assume", "x < 0"], 1, "skipped"),
    ],
)
def test_one_claim(run, arguments, status, verdict):
    found, (result,) = run(*arguments)
    assert (found, result["verdict"]) == (status, verdict)


def test_the_example_file_is_as_it_expects(run):
    status, results = run(EXAMPLE, "--require-proof")
    assert status == 0
    assert [result["verdict"] for result in results] == ["proved"] * 3 + ["refuted", "undefined"]
    assert results[0]["location"] == f"{EXAMPLE}:4"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2x < 1"], "column 2"),
        (["--latex", r"1/2n \le 1"], "`1/(2*n) <= 1` or `n/2 <= 1`"),
        (["x < 1", "--var", "x real"], "in the form"),
        (["absent.toml"], "No such file"),
        (["paper.pdf"], "a PDF cannot be checked"),
        ([EXAMPLE, "--assume", "x > 0"], "a file states its own"),
    ],
)
def test_bad_input_is_one_line_and_exits_with_2(run, arguments, message):
    status, error = run(*arguments)
    assert (status, error.count("\n")) == (2, 1)
    assert message in error


@pytest.mark.parametrize("name", ["empty.tex", "empty.toml", "empty.jsonl"])
def test_an_empty_file_does_not_pass(run, tmp_path, name):
    (tmp_path / name).write_text("\n")
    status, error = run(str(tmp_path / name))
    assert (status, error.count("\n")) == (2, 1)


def test_a_file_whose_name_has_a_relation_is_read_unless_it_is_a_formula(
    run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("main.tex").write_text("% lemmacheck check\n\\[ 2 < 1 \\]\n")
    with tarfile.open("v=2.tgz", "w:gz") as archive:
        archive.add("main.tex")
    Path("1=1").write_text("Words.")
    assert [result["verdict"] for result in run("v=2.tgz")[1]] == ["refuted"]
    assert [result["verdict"] for result in run("1=1")[1]] == ["proved"]
