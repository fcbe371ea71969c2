import pytest
from hypothesis import settings

settings.register_profile("tieout", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("tieout")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test may touch the library of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIEOUT_HOME", str(tmp_path_factory.mktemp("home")))
        yield
