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


@pytest.fixture
def convfinqa_record():
    """A conversation in the benchmark's format, about a made-up page."""
    return {
        "id": "Single_ORCH/2021/page_7.pdf-1",
        "filename": "ORCH/2021/page_7.pdf",
        "pre_text": ["the following table shows our results ( in millions ) ."],
        "table": [["", "2021", "2020"], ["net revenue", "$ 480", "$ 400"], ["operating costs", "310", "295"]],
        "post_text": ["we opened 12 depots during the year ."],
        "qa": {"question": "by how much did net revenue grow?", "program": "subtract(480, 400)", "exe_ans": 80},
        "annotation": {
            "dialogue_break": ["what was net revenue in 2021?", "and in 2020?", "what was the change?"],
            "turn_program": ["480", "400", "subtract(480, 400)"],
            "exe_ans_list": [480, 400, 80],
        },
    }


@pytest.fixture(scope="session")
def sample_pdf(tmp_path_factory):
    from demo.sample import write_sample

    return write_sample(tmp_path_factory.mktemp("reports") / "Annual Report.pdf")
