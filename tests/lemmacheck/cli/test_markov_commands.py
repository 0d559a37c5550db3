import json
import subprocess
import sys
from pathlib import Path

import pytest

from lemmacheck.cli.main import main

EXAMPLES = Path(__file__).parents[3] / "examples"
PAIR = str(EXAMPLES / "tasks.csv")


def output(capsys, *arguments):
    assert main(arguments) == 0
    return capsys.readouterr().out


def test_posterior_as_json_and_text(capsys, tmp_path):
    (tmp_path / "s.txt").write_text("0 1 1 0 1 1 1 0 1 1\n")
    text = output(capsys, "posterior", PAIR, "--sequence", "0110111011", "--digits", "4")
    assert "1  0.02337" in text and "1  0.5930" in text  # 49/2097 and 829/1398
    from_file = ["--sequence-file", str(tmp_path / "s.txt"), "--digits", "4", "--json"]
    assert json.loads(output(capsys, "posterior", PAIR, *from_file)) == {
        "format": 1,
        "digits": 4,
        "weights": ["0.02337", "0.9766"],
        "predictive": ["0.4070", "0.5930"],
        "length": 10,
    }


def test_marginal_as_json_text_and_latex(capsys, tmp_path):
    (tmp_path / "s.txt").write_text("0212011202")
    from_file = ["--sequence-file", str(tmp_path / "s.txt"), "--states", "3", "--json"]
    fields = json.loads(output(capsys, "derive", "marginal", *from_file))
    assert fields["format"] == 1 and fields["likelihood_given_first"] == "1/27000"
    assert fields["predictive"] == ["1/2", "1/3", "1/6"]
    assert "(N11 + 1)/(N10 + N11 + 2)" in output(capsys, "derive", "marginal")
    latex = output(capsys, "derive", "marginal", "--sequence", "0010110", "--latex")
    assert r"\frac{1}{144}" in latex


@pytest.mark.parametrize("command", [["posterior", PAIR], ["derive", "marginal"]])
def test_the_length_shows_a_heading_that_was_read_as_a_state(capsys, tmp_path, command):
    (tmp_path / "s.csv").write_text("0\n1\n1\n0\n")
    command = [*command, "--sequence-file", str(tmp_path / "s.csv")]
    assert output(capsys, *command).startswith("a sequence of length 4\n")
    assert json.loads(output(capsys, *command, "--json"))["length"] == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["posterior", PAIR, "--sequence", "012"], "unknown state 2"),
        (["posterior", PAIR, "--sequence", ""], "empty"),
        (["posterior", PAIR, "--sequence-file", "missing.txt"], "missing.txt"),
        (["posterior", "missing.json", "--sequence", "0"], "missing.json"),
        (["posterior", PAIR, "--sequence", "0", "--digits", "999999999"], "digits"),
        (["derive", "marginal", "--sequence", ""], "empty"),
        (["posterior", PAIR, "--sequence", PAIR], "goes to --sequence-file"),
        (["derive", "marginal", "--sequence", "missing.txt"], "goes to --sequence-file"),
        (["derive", "marginal", "--sequence-file", "0110"], "the states go to --sequence"),
        (["derive", "marginal", "--alpha", "-1"], "positive"),
        (["derive", "marginal", "--order", "99"], "limit"),
    ],
)
def test_bad_input_is_one_line_and_status_two(capsys, arguments, cause):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert not out and cause in err and err.count("\n") == 1


def test_a_posterior_loads_no_algebra_system():
    code = (
        "import sys, lemmacheck; lemmacheck.posterior(sys.argv[1], '01');"
        "print({'sympy', 'scipy', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, PAIR], capture_output=True, text=True)
    assert done.stdout == "set()\n"
