import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")  # the tests already fill the cores


@pytest.fixture(autouse=True, scope="session")
def _private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEMMACHECK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("PYTEST_ADDOPTS", raising=False)  # some tests run pytest themselves
        yield
