from pathlib import Path

import openpyxl
import pytest

from index.errors import TieoutError
from tieout.batch_files import read_scripts

FIRST, SECOND = "What were net sales in 2025?", "And in 2024, please?"


def scripts_in(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return read_scripts(Path(name))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"{FIRST}\n{SECOND}"),
        ("a.TXT", f"\ufeff# Sales\r\n1. {FIRST} \r\n\r\n2) {SECOND}\r\n"),
        ("a.csv", f"Question\n{FIRST}\n{SECOND}\n"),
        ("a.csv", f'Checklist,\n,\nNo.,"Questions "\n1,{FIRST}\n,\n2,"{SECOND}"\n'),
        ("a.csv", f"sep=;\rquestion;notes\r{FIRST}\r{SECOND};check\r"),
        ("a.tsv", f"notes\tquestion\n\t{FIRST}\n\t{SECOND}\n"),
    ],
)
def test_a_list_of_questions_is_one_conversation_however_it_is_saved(name, text):
    assert scripts_in(name, text) == [(1, None, [FIRST, SECOND])]


def test_rows_build_on_those_with_the_same_conversation_and_reports():
    table = "Conversation,Report,Question\nx,a.pdf; b,1?\n,,2?\ny,,3?\nX.,,4?\nx,c,5?\n"
    assert scripts_in("a.csv", table) == [
        ("x", ["a.pdf", "b"], ["1?", "2?", "4?"]),
        ("y", None, ["3?"]),
        ("x", ["c"], ["5?"]),
    ]


def test_json_lines_may_be_called_txt():
    assert scripts_in("a.txt", '{"id": 7, "reports": [], "turns": [{"question": "?"}]}') == [(7, [], ["?"])]


@pytest.mark.parametrize(
    ("name", "text", "encoding", "reason"),
    [
        ("a.csv", f"{FIRST}\n", "utf-8", 'no column "question"'),
        ("a.csv", "question", "utf-8", "is empty"),
        ("a.csv", f"id,question\n1,{FIRST}\n1,{SECOND}\n", "utf-8", "Line 3 .* double quotes"),
        ("a.csv", f'question\n"{FIRST}\n{SECOND}\n', "utf-8", "Line 3 .*unexpected end"),
        ("a.txt", FIRST, "utf-16", "UTF-8"),
        ("a.txt", FIRST, "utf-16-le", "UTF-8"),
        ("a.xlsx", "", "utf-8", "CSV UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_for_certain_is_refused_with_the_remedy(name, text, encoding, reason):
    with pytest.raises(TieoutError, match=reason):
        scripts_in(name, text, encoding)


def test_a_table_of_questions_becomes_a_workbook_with_live_and_traced_answers(cli, sample_pdf):
    rows = [f"sales,,{FIRST}", ",,And in 2024?", ",,What was the percentage change?", "=1+1,,=net sales in 1999?"]
    Path("questions.csv").write_text("\n".join(["id,report,question", *rows, f"lost,absent,{FIRST}"]))
    assert "absent" in cli("batch", "questions.csv", "--report", sample_pdf, "--export", "answers.xlsx").err
    formulas, results = (openpyxl.load_workbook("answers.xlsx", data_only=only)["Table"] for only in (False, True))
    assert [cell.value for cell in results["E"][1:4]] == pytest.approx([4820e6, 4342e6, 478 / 4342])
    assert [cell.data_type for cell in formulas["E"][1:5]] == ["f", "f", "f", "s"]
    assert (formulas["A5"].data_type, formulas["B5"].data_type) == ("s", "s")
    assert "Annual Report.pdf, page 4" in results["D2"].value
    assert "Conversation lost could not be held" in results["A7"].value
