import shutil
import subprocess
from html.parser import HTMLParser

import openpyxl
import pytest
from markdown_it import MarkdownIt

from assistant.dsl import OPERATORS
from assistant.explain import answer
from assistant.export import export
from assistant.export.records import turn_record
from assistant.expression import Earlier, Operand
from assistant.turn import Turn
from index.errors import TieoutError
from tests.assistant.made_up import CAPEX, CHANGE, OLD_SALES, SALES, const, fact, op

GROWTH = op("subtract", op("exp", op("divide", SALES, OLD_SALES), op("divide", const(1), const(2))), const(1))
TURNS = [
    answer("change", CHANGE),
    answer("percent", op("divide", Earlier(0, CHANGE), OLD_SALES)),
    answer("share", op("divide", op("abs", CAPEX), SALES)),
    answer("compound", GROWTH),
    answer("what if", op("multiply", op("subtract", Operand(0.1, "ratio"), const(-1)), SALES)),
    answer("up", op("greater", SALES, OLD_SALES)),
    answer("best", op("largest", OLD_SALES, SALES)),
    answer("trend", op("series", OLD_SALES, SALES)),
    answer("fails", op("divide", SALES, const(0))),
    Turn("why", "why", "passage", "Demand rose."),
]
MARKUP = '=1+1 <img src="x.png"> ![a](y.png) **b** `c` | &amp;'
MARKED_UP = [answer(MARKUP, fact(MARKUP, "5", report="{=2+2}")), Turn("{=3+3}", "", "passage", f"1. {MARKUP}\n\n# d")]


def results(book):
    return {row[1] or row[2]: row[3] for row in book["Answers"].iter_rows(values_only=True)}


def recalculated(path, changes):
    """Saving with openpyxl drops the stored results, so LibreOffice has to work them out."""
    book = openpyxl.load_workbook(path)
    for cell in book["Inputs"]["B"]:
        cell.value = changes.get(cell.value, cell.value)
    book.save(path.with_name("edited.xlsx"))
    command = ["soffice", f"-env:UserInstallation={path.with_name('profile').as_uri()}", "--headless"]
    subprocess.run([*command, "--convert-to", "xlsx", "--outdir", "out", "edited.xlsx"], cwd=path.parent, check=True)
    return results(openpyxl.load_workbook(path.parent / "out/edited.xlsx", data_only=True))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_recalculates_the_same_answers_and_follows_a_changed_input(tmp_path):
    path = export("Sales", TURNS, tmp_path / "sales.xlsx")
    expected = {turn.question: turn.value for turn in TURNS[:5]} | {"up": "Yes", "best": "FY2018", "FY2018": 32765e6}
    for found in (results(openpyxl.load_workbook(path, data_only=True)), recalculated(path, {})):
        assert {key: found[key] for key in expected} == pytest.approx(expected)

    changed = recalculated(path, {32765e6: 30000e6, 0.1: 0.2})
    assert {key: changed[key] for key in expected} == pytest.approx(
        {
            "change": -1657e6,
            "percent": -1657 / 31657,
            "share": 1577 / 30000,
            "compound": (30000 / 31657) ** 0.5 - 1,
            "what if": 36000e6,
            "up": "No",
            "best": "FY2017",
            "FY2018": 30000e6,
        }
    )


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_every_operator_is_a_live_formula(tmp_path):
    def turns(x):
        arguments = {
            "irr": (op("multiply", const(-1), Operand(x)), Operand(0.2), Operand(0.7)),
            "annuity_rate": (Operand(5), Operand(0.1), Operand(x), Operand(0.3)),
        }
        return [
            answer(name, op(name, *arguments.get(name, (Operand(x), Operand(0.5))[: operator.arity])))
            for name, operator in OPERATORS.items()
        ]

    expected = {turn.question: turn.value for turn in turns(0.4)} | {"greater": "No"}
    found = recalculated(export("Operators", turns(0.6), tmp_path / "operators.xlsx"), {0.6: 0.4})
    assert {name: found[name] for name in OPERATORS} == pytest.approx(expected)


def test_each_input_is_listed_once_with_its_source(tmp_path):
    book = openpyxl.load_workbook(export("Sales", TURNS, tmp_path / "sales.xlsx"))
    assert [row[:7] for row in book["Inputs"].iter_rows(min_row=2, values_only=True)] == [
        ("Net sales", 32765e6, "USD", "FY2018", "32,765", "annual.pdf", 1),
        ("Net sales", 31657e6, "USD", "FY2017", "31,657", "annual.pdf", 1),
        ("Capital expenditure", -1577e6, "USD", "FY2018", "(1,577)", "annual.pdf", 1),
        ("Stated in question 5", 0.1, "ratio", "", None, None, None),
    ]
    assert results(book)["percent"] == "=D2/Inputs!B3"


def test_text_stays_text_in_a_workbook(tmp_path):
    book = openpyxl.load_workbook(export(MARKUP, MARKED_UP, tmp_path / "a.xlsx"))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert [cell.value for cell in cells if cell.data_type == "f"] == ["=Inputs!B2"]
    assert {MARKUP, "{=2+2}", "{=3+3}"} <= {cell.value for cell in cells}


def test_text_that_looks_like_the_files_own_markup_does_not_break_it(tmp_path):
    book = openpyxl.load_workbook(export("Sales", [answer("<r>R&D</r>", SALES)], tmp_path / "a.xlsx"))
    assert book["Answers"]["B2"].value == "<r>R&D</r>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def rendered(turns, path):
    text = export("Sales", turns, path).read_text("utf-8")
    return Page(MarkdownIt().render(text) if path.suffix == ".md" else text)


@pytest.mark.parametrize("name", ["a.md", "a.HTML"])
def test_a_document_holds_every_answer_step_and_source(tmp_path, name):
    text = rendered(TURNS, tmp_path / name).text
    for turn in TURNS:
        assert all(part in text for part in (turn.text, turn.resolved, turn.program, *(s.text for s in turn.steps)))
    assert "annual.pdf, page 1: Capital expenditure | 2018 = (1,577)" in text


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_text_stays_text_in_a_document(tmp_path, name):
    page = rendered(MARKED_UP, tmp_path / name)
    assert f"1. {MARKUP}" in page.text
    assert not {"img", "a", "script", "link", "ol"} & set(page.tags)
    assert page.tags.count("h1") == 1


@pytest.mark.parametrize(("name", "reason"), [("a.docx", "end the name in"), ("missing/a.md", "Cannot write")])
def test_an_export_that_cannot_be_written_says_why(tmp_path, name, reason):
    with pytest.raises(TieoutError, match=reason):
        export("Sales", TURNS, tmp_path / name)


def test_a_series_is_a_list_of_labelled_values_in_json():
    assert turn_record(TURNS[7])["value"] == [
        {"label": "FY2017", "value": 31657e6},
        {"label": "FY2018", "value": 32765e6},
    ]
