"""The bundled audits use nothing that a user's audit could not."""

import ast
import importlib
from pathlib import Path

import pytest

from lemmacheck.proofs_checks import papers

PAPERS = Path(papers.__file__).parent
FOLDERS = [
    "lemmacheck",
    *(f"lemmacheck.{f}" for f in ("theory", "numerics", "models", "proofs_checks")),
]


def is_public(name):
    folder, _, last = name.rpartition(".")
    return name in FOLDERS or folder in FOLDERS and last in importlib.import_module(folder).__all__


def private_imports(source, depth):
    """What a file, `depth` folders inside papers/, imports from the package that is not public."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            ours = (alias.name for alias in node.names if alias.name.split(".")[0] == "lemmacheck")
            yield from (name for name in ours if name not in FOLDERS)
        elif isinstance(node, ast.ImportFrom) and node.level > depth + 1:
            yield "." * node.level + (node.module or "")
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("lemmacheck"):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name for name in names if not is_public(name))


def test_the_papers_import_only_public_names():
    found = {
        str(path.relative_to(PAPERS)): names
        for path in PAPERS.glob("**/*.py")
        if path != PAPERS / "__init__.py"  # which only lists them
        and (
            names := list(
                private_imports(path.read_text("utf-8"), len(path.relative_to(PAPERS).parts) - 1)
            )
        )
    }
    assert found == {}


@pytest.mark.parametrize(
    "line",
    [
        "from lemmacheck.theory.exact import rational",
        "from lemmacheck.proofs_checks import engine",
        "import lemmacheck.theory.exact",
        "from ...engine import decide",
    ],
)
def test_a_private_import_is_noticed(line):
    assert list(private_imports(line, 1))
