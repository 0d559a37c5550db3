"""The project as users install it: from a wheel or a git URL, beside a `models/` of their own."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["lemmacheck", "theory", "numerics", "models", "proofs_checks"]
HEAVY = {"sympy", "scipy", "numpy", "torch", "z3", "hypothesis", "distributed", "matplotlib"}
NO_LITTER = shutil.ignore_patterns("__pycache__", ".*")
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--quiet"]


def run(*command, folder=None, status=0):
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GIT_", "PYTEST_", "PYTHONPATH"))
    }
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout


def install(requirement, place):
    """The scripts of a new environment that sees our dependencies, but not this checkout.

    A folder named in a .pth file is not searched for others, so the editable hook stays out.
    """
    venv.create(place, symlinks=os.name == "posix")
    scripts = place / ("Scripts" if os.name == "nt" else "bin")
    packages = run(scripts / "python", "-c", "import sysconfig as s; print(s.get_path('purelib'))")
    Path(packages.strip(), "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    pip = [scripts / "python", "-m", "pip", "install", "--ignore-installed", "--no-compile"]
    run(*pip, *OFFLINE, requirement, folder=place)
    return scripts


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the sources, so that building leaves nothing in the checkout."""
    copy = tmp_path_factory.mktemp("source")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, copy / name, ignore=NO_LITTER)
    for name in ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        shutil.copy(ROOT / name, copy)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run("git", "init", folder=copy)
    run("git", "add", ".", folder=copy)
    run("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Sources", folder=copy)
    return copy


@pytest.fixture(scope="module")
def from_wheel(source, tmp_path_factory):
    place = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, source, folder=place)
    (wheel,) = place.glob("*.whl")
    return install(wheel, place / "environment")


@pytest.fixture(scope="module")
def from_git(source, tmp_path_factory):
    return install(f"git+{source.as_uri()}", tmp_path_factory.mktemp("git"))


@pytest.mark.parametrize("origin", ["from_wheel", "from_git"])
def test_an_install_is_whole_and_runs_beside_folders_of_the_same_names(origin, request, tmp_path):
    scripts, source = request.getfixturevalue(origin), request.getfixturevalue("source")
    for name in FOLDERS[1:]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('the user\\'s own')")
    where = "import lemmacheck.models as models; print(models.__file__)"
    package = Path(run(scripts / "python", "-c", where, folder=tmp_path).strip()).parents[1]
    assert package.is_relative_to(scripts.parent)
    for name in FOLDERS:
        installed = package if name == "lemmacheck" else package / name
        files = [path.relative_to(source / name) for path in (source / name).rglob("*.*")]
        assert [file for file in files if not (installed / file).exists()] == []
        assert name == "lemmacheck" or not (package.parent / name).exists()

    claim = ["--latex", r"n^2 \le 2^n", "--var", "n: int [0, 9]", "--json", "--html", "page.html"]
    report = run(scripts / "lemmacheck", "check", *claim, folder=tmp_path, status=1)
    assert json.loads(report)["results"][0]["witness"] == {"n": "3"}
    assert "<msup>" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", "import lemmacheck"],
        ["-m", "lemmacheck", "--help"],
        ["-m", "lemmacheck", "check", "--help"],
        ["-m", "lemmacheck", "audit", "--help"],
    ],
    ids=" ".join,
)
def test_importing_and_help_load_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "lemmacheck" in loaded
    assert loaded & {*HEAVY, "flint", "lark", "rich"} == set()


def test_the_example_project_catches_its_planted_bug_with_only_the_wheel(from_wheel, tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT / "examples" / "model_project", project, ignore=NO_LITTER)
    (project / "tests" / "claims.toml").write_text('[[claim]]\nclaim = "x^2 >= 0"\n')
    command = [from_wheel / "python", "-B", "-m", "pytest"]
    output = run(*command, folder=project, status=1)
    assert "FAILED tests/test_counter.py::test_it_is_the_add_one_estimator" in output
    assert "1 failed, 2 passed" in output
    assert "witness    prompt = " in output

    model = project / "models" / "counter.py"
    model.write_text(model.read_text().replace("WINDOW = 8", "WINDOW = None"))
    assert "1 passed" in run(*command, "-k", "add_one", folder=project)
