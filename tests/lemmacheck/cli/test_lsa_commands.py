import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from lemmacheck.cli.main import main
from lemmacheck.reports import progress
from lemmacheck.theory.lsa import derivation


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


def test_the_solution_comes_with_solve_or_with_both_sizes(run):
    assert "xstar" not in json.loads(run("derive lsa --d 1 --n 1 --json").out)
    assert len(json.loads(run("derive lsa --d 1 --solve --json").out)["xstar"]) == 3
    fields = json.loads(run("derive lsa --d 1 --n 1e0 --p 5e-1 --json").out)
    assert fields["format"] == 1
    assert fields["features"] == ["x1*G[1,1]", "x1*G[1,2]", "x1*G[2,2]"]
    assert (fields["xstar"], fields["optimal_relaxed_loss"]) == (["1/3", "-1/6", "1/2"], "115/288")


def test_each_form(run):
    assert "H is singular, of rank 2" in run("derive lsa --d 1 --n 10 --p 1").out
    assert "b[1] = c1/(2*n)" in run("derive lsa --d 1 --dependent").out
    assert run("derive lsa --d 1 --latex").out.startswith(r"\begin{align*}")
    assert "def lsa_moments(n, p):" in run("derive lsa --d 1 --numpy").out
    assert "align" in json.loads(run("derive lsa --d 1 --latex --json").out)["latex"]


@pytest.mark.parametrize("form", ["", "--json", "--latex"])
def test_the_progress_bar_stays_while_x_star_is_solved_for(run, monkeypatch, form):
    events, solve = [], derivation.solve

    @contextmanager
    def display(work):
        yield
        events.append("the bar ends")

    monkeypatch.setattr(progress, "progress_display", display)
    monkeypatch.setattr(derivation, "solve", lambda m: events.append("solving") or solve(m))
    run(f"derive lsa --d 1 --solve {form}")
    assert events == ["solving", "the bar ends"]


def test_every_length(run):
    assert "b[(i,s,t)] = E[q(i)*P11(d + 1 - i)*q(s)*P11(t - s)]" in run("derive lsa --d d").out
    assert {"features", "H", "b", "latex"} <= json.loads(
        run("derive lsa --d d --latex --json").out
    ).keys()


def test_an_entry(run):
    entry = "derive lsa --entry 2,2,2,2,2,2 --n 1 --p 1/2"
    assert json.loads(run(f"{entry} --json").out)["value"] == "7/24"
    assert run(f"{entry} --latex").out == "\\frac{7}{24}\n"


def test_optimum(run):
    fields = json.loads(run("optimum --d 1 --n 1 --p 1/2 --json").out)
    assert fields["relaxed"] == "115/288"
    assert {"lower", "upper", "v", "A"} <= fields.keys()
    assert "lower      0.411128923968" in run("optimum --d 1 --n 1 --p 1/2").out


@pytest.mark.parametrize(
    "command",
    [
        "derive lsa",
        "derive lsa --d x",
        "derive lsa --d d --numpy",
        "derive lsa --d 1 --p 1.5",
        "derive lsa --d 99",
        "derive lsa --entry 1,,2",
        "derive lsa --entry 1,1,1 --solve",
        "optimum --d 2 --n 0 --p 0.5",
        "optimum --d 2 --n 3 --p p",
    ],
)
def test_bad_input_gets_one_line(run, command):
    output = run(command, status=2)
    assert not output.out and len(output.err.splitlines()) == 1


def test_printing_moments_loads_neither_sympy_nor_numpy():
    code = (
        "import sys; from lemmacheck.cli.main import main;"
        "[main(f'derive lsa --d 2 --solve {form}'.split()) for form in ('', '--latex', '--numpy')];"
        "sys.exit(bool({'sympy', 'numpy'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
