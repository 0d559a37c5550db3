"""What the parser makes of a command line, for every command alike."""

import json

import pytest

from lemmacheck.cli.main import COMMANDS, main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check"], "required: CLAIM (see `lemmacheck check --help`)"),
        (["chek", "x > 0"], "invalid choice: 'chek'"),
        (["--json", "check", "x > 0"], "the command comes first"),
        (["check", "x > 0", "--jbos", "2"], "unknown option --jbos; did you mean '--jobs'?"),
        (["check", "x^2", ">=", "0"], "in quotes"),
        (["check", "x > 0", "--timeout", "-1"], "'-1' is not a positive number of seconds"),
        (["check", "-x"], "a claim needs one of"),
        (["check", "a.tex", "--markdown", "out.md"], "--markdown prints, and takes no file"),
        (["check", "--json", "out.json", "a.tex"], "--json prints, and takes no file"),
        (["audit", "--json", "out.json"], "--json prints, and takes no file"),
        (["check", "a.tex", "-o", "r.html"], "unknown option -o; options are words"),
        (["check", "-o", "r.html", "a.tex"], "unknown option -o; options are words"),
        (["check", "a.tex", "-json"], "unknown option -json; did you mean '--json'?"),
        (["check", "x^2", "-x", ">=", "0"], "in quotes"),
        (["check", "no folder/"], "no folder/: no such file or folder"),
        (["check", "papers/mine"], "papers/mine: no such file or folder"),
        (["check", "2401.01234v2"], "2401.01234v2: no such file or folder"),
        (["check", "v=2.tgz"], "v=2.tgz: No such file"),
        (["audit", "."], "`lemmacheck check`"),
        (["derive"], "required: KIND"),
        (["derive", "lsa", "--d", "1", "--p", "-1/2"], "[0, 1], not at -1/2"),
        (["derive", "lsa", "--d", "1", "--slove"], "did you mean '--solve'?"),
        (["derive", "marginal", "--alpha", "-1/2"], "positive"),
        (["optimum", "--d", "1", "--n", "2", "--p", "-3e-1"], "[0, 1], not at -3e-1"),
        (["posterior", "tasks.csv"], "--sequence --sequence-file is required"),
    ],
)
def test_bad_usage_is_one_line(capsys, arguments, message):
    assert main(arguments) == 2
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert message in output.err


@pytest.mark.parametrize("claim", ["-x<=abs(x)", "-h<=abs(h)", "--x>=x", "-x=-x", "-1<0"])
def test_a_claim_may_start_with_a_minus_sign(capsys, claim):
    assert main(["check", claim, "--seed", "-1", "--timeout=60", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["verdict"] == "proved"


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "derive"])
def test_every_command_has_help_json_and_a_seed(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([command, "-h"])
    assert {"--json", "--seed"} <= set(capsys.readouterr().out.split())
