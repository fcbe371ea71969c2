import pytest

from tests.index.pages import Pages


@pytest.fixture
def page(tmp_path):
    return Pages(tmp_path / "report.pdf")
