"""What the first release offered is still there, and what it wrote opens whole."""

import dataclasses
import importlib
import inspect
import json
import re
import shutil
from pathlib import Path

import pytest

import lemmacheck
from lemmacheck.cli.main import main
from lemmacheck.models import load_checkpoint

RELEASED = Path(__file__).parent / "data/released/first"
REPORTS = sorted(RELEASED.glob("*.json"))
SURFACE = (RELEASED / "surface.txt").read_text().splitlines()
MODULES = ["", ".theory", ".numerics", ".models", ".proofs_checks", ".proofs_checks.strategies"]
# Each report's results with evidence, as the release itself counted them.
REPLAYED = {"audit": 179, "best": 1, "claims": 301, "document": 36}
REPLAYED |= {"rare-rules": 3, "solver-steps": 4}
RULES = """polynomial solver cases have contradict rewrite define lemma summands factors both-sides
monotone concave induction evaluate boxes cut reindex logs-of-product termwise table stirling
angle-sum proper enclosed dominated sum power contradiction substitute bernstein sturm"""


def parameters(path, function):
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    for place, parameter in enumerate(listed):
        yield f"{path}({parameter.name})"
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{path}({parameter.name}) at {place}"
        if parameter.default is not parameter.empty:
            yield f"{path}({parameter.name}) is optional"


def offered(path, value):
    yield path
    yield from parameters(path, value)
    if inspect.isclass(value):
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else []
        for name in {*(field.name for field in fields), *dir(value)}:
            yield f"{path}.{name}"
            if inspect.isroutine(member := getattr(value, name, None)):
                yield from parameters(f"{path}.{name}", member)


def test_every_name_member_and_parameter_is_still_there():
    today = set()
    for module in (importlib.import_module("lemmacheck" + name) for name in MODULES):
        for name in module.__all__:
            today.update(offered(f"{module.__name__}.{name}", getattr(module, name)))
    assert {line for line in SURFACE if line.startswith("lemmacheck.")} - today == set()


def test_every_command_keeps_its_flags(capsys):
    flags = {}
    for line in SURFACE:
        if line.startswith("lemmacheck "):
            _, *command, flag = line.split()
            flags.setdefault(tuple(command), set()).add(flag)
    assert len(flags) == 9
    for command, released in flags.items():
        with pytest.raises(SystemExit):
            main([*command, "--help"])
        assert released <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out)), command


def test_the_reports_use_every_rule_of_format_1():
    used = {rule for path in REPORTS for rule in re.findall(r'"rule": "(.*?)"', path.read_text())}
    assert used == set(RULES.split())


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_a_report_opens_whole_renders_and_replays(path):
    report = lemmacheck.read_report(path)
    assert json.loads(report.to_json()) == json.loads(path.read_text())
    assert "</html>" in lemmacheck.to_html(report, plots=False)
    assert "proved" in lemmacheck.to_markdown(report)
    replays = lemmacheck.verify(report)
    assert {replay.id: replay.reason for replay in replays if replay.replayed is False} == {}
    assert sum(replay.replayed is True for replay in replays) == REPLAYED[path.stem]


def test_a_checkpoint_predicts_what_it_did():
    model = load_checkpoint(RELEASED / "transformer.safetensors")
    assert model.predict([[1, 1, 0] * 20])[0, -1, 1] == pytest.approx(0.6062904, abs=1e-5)


def test_an_unfinished_run_resumes_where_it_stopped(tmp_path):
    folder = shutil.copytree(RELEASED / "unfinished", tmp_path / "run")
    stopped, steps = load_checkpoint(folder / "resume.safetensors").step, []

    def interrupt(step, *_):
        steps.append(step)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lemmacheck.train(RELEASED / "unfinished.toml", folder, device="cpu", progress=interrupt)
    assert steps == [stopped + 1] and stopped > 0
