import json

import openpyxl
import pytest
from PIL import Image

from index.picture import DOTS_PER_INCH
from tieout.cli import run


@pytest.fixture
def pdf(page):
    rows = [("=North", "$ 1,410", "$ 1,300"), ("South", "2,250", "2,100"), ("Total sales", "3,660", "3,900")]
    return str(page.table(("(In millions)", "2023", "2022"), *rows).save())


def test_facts_are_printed_as_json_lines(pdf, capsys):
    assert run(["facts", pdf, "--json"]) == 0
    last = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (last["row"], last["year"], last["value"], last["unit"]) == ("Total sales", 2022, 3.9e9, "USD")


def test_the_picture_marks_a_figure_that_foots_in_green(pdf, tmp_path, capsys):
    assert run(["facts", pdf, "--json", "--page", "1", "--picture", str(tmp_path / "read.png")]) == 0
    box = json.loads(capsys.readouterr().out.splitlines()[0])["bbox"]
    crop = Image.open(tmp_path / "read.png").convert("RGB").crop([edge * DOTS_PER_INCH / 72 for edge in box])
    red, green, _ = crop.resize((1, 1)).getpixel((0, 0))
    assert green > red + 20


def test_check_lists_only_the_total_that_does_not_foot(pdf, capsys):
    assert run(["check", pdf]) == 0
    failing, summary = capsys.readouterr().out.splitlines()
    assert "3,900" in failing and "3,400" in failing and "1 foot here" in summary


def test_tables_are_exported_with_numbers_as_numbers_and_labels_as_text(pdf, tmp_path):
    assert run(["tables", pdf, "--out", str(tmp_path / "tables.xlsx")]) == 0
    label, *figures = openpyxl.load_workbook(tmp_path / "tables.xlsx").worksheets[1][4]
    assert (label.value, label.data_type, [cell.value for cell in figures]) == ("=North", "s", [1.41e9, 1.3e9])


def test_a_page_past_the_end_is_refused_in_one_line(pdf, capsys):
    assert run(["facts", pdf, "--page", "9"]) == 1
    assert capsys.readouterr().err == "report.pdf has no page 9. Choose one from 1 to 1.\n"
