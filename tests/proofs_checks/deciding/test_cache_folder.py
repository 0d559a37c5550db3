"""When there is no cache."""

import os

from lemmacheck import Result
from lemmacheck.proofs_checks.deciding.cache import Cache, cache_folder
from lemmacheck.proofs_checks.jobs import source
from lemmacheck.theory.language.claims import read_claim

CLAIM, RESULT = read_claim("1 < 2"), Result(id="a", statement="1 < 2", verdict="proved")


def test_without_a_home_nothing_is_kept_in_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.delenv("LEMMACHECK_CACHE_DIR")
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)  # as for a user with no home
    Cache({}).put(CLAIM, RESULT)
    assert cache_folder() is None
    assert os.listdir() == []


def test_a_process_that_is_older_than_the_source_keeps_nothing(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(source, "LOADED_AT", -1.0)
        Cache({}).put(CLAIM, RESULT)
    assert Cache({}).get(CLAIM) is None
    Cache({}).put(CLAIM, RESULT)
    assert Cache({}).get(CLAIM).cached
