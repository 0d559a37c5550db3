import pytest

from lemmacheck.proofs_checks.audits.running import run_one


@pytest.fixture(scope="session")
def run():
    """Runs an item of a bundled audit. A step that many theorems use is proved once."""
    known = {}
    return lambda paper, id: run_one(paper, id, known=known)
