"""The examples in the docs and in docstrings are run, and the docs match the public API."""

import doctest
import importlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FOLDERS = ["theory", "numerics", "models", "proofs_checks"]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def _fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def _with_fences(language):
    return [pytest.param(page, id=page.name) for page in PAGES if _fences(page, language)]


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """An empty folder but for the examples, so that nothing is written into the checkout."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", _with_fences("pycon"))
def test_python_examples(page, workplace):
    text = "\n".join(_fences(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", _with_fences("console"))
def test_commands(page, workplace):
    examples = re.split(r"^\$ ", "".join(_fences(page, "console")), flags=re.M)[1:]
    for example in examples:
        command, _, expected = example.replace("\\\n", "").partition("\n")
        command, _, target = (
            command.partition(" > ") if command.endswith(".json") else (command, "", "")
        )
        program, *arguments = shlex.split(command)
        executable = Path(sys.executable).with_name(program)
        done = subprocess.run([executable, *arguments], capture_output=True, text=True)
        if target:
            Path(target).write_text(done.stdout)
        printed = done.stderr if target else done.stdout + done.stderr
        matches = doctest.OutputChecker().check_output(
            expected.replace("...\n", "..."), printed, FLAGS
        )
        assert matches, f"$ {command}\n{printed}"


def _modules_with_examples():
    for folder in FOLDERS:
        for path in sorted((ROOT / folder).rglob("*.py")):
            if ">>> " in path.read_text():
                parts = path.relative_to(ROOT).with_suffix("").parts
                yield ".".join(["lemmacheck", *parts]).removesuffix(".__init__")


@pytest.mark.parametrize("name", list(_modules_with_examples()))
def test_docstring_examples(name, workplace):
    outcome = doctest.testmod(importlib.import_module(name), optionflags=FLAGS)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("package", ["lemmacheck", *(f"lemmacheck.{name}" for name in FOLDERS)])
def test_every_public_name_exists_and_is_in_the_docs(package):
    module, manual = importlib.import_module(package), "".join(map(Path.read_text, PAGES))
    assert all(getattr(module, name) for name in module.__all__)
    assert [name for name in module.__all__ if not re.search(rf"\b{name}\b", manual)] == []


def _anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', prose):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in _anchors(target)), f"{name}#{anchor}"


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "README.md").read_text()
    paths = [page.relative_to(ROOT / "docs") for page in PAGES if page.name != "README.md"]
    assert [path for path in paths if f"({path})" not in index] == []
