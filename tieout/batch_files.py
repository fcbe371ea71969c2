"""Reads the conversations of a batch: from JSON Lines, from a table, or from a list of questions."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from assistant.benchmarks.files import read_json_lines, read_text
from index.errors import TieoutError

JSON_LINE = 'one object per line, like {"id": "a", "reports": ["x.pdf"], "turns": [{"question": "What was revenue?"}]}'
TABLE_FORM = 'a row of headings with "question", and if you like "conversation" and "report"'
HEADINGS = {
    "question": ("question", "questions"),
    "id": ("conversation", "conversation id", "id"),
    "reports": ("report", "reports", "file", "pdf"),
}
DELIMITERS = ",;\t|"
HEADINGS_WITHIN = 20  # rows; a title and some notes may stand above them
LIST_MARK = re.compile(r"^(?:\d{1,3}[.)]|[-*•])\s+")


class Script(NamedTuple):
    id: str | int
    reports: list[str] | None  # None where the file does not say
    questions: list[str]


class _Question(BaseModel):
    question: str


class _Line(BaseModel):
    id: str | int
    reports: list[str]
    turns: list[_Question]


def read_scripts(file: Path) -> list[Script]:
    suffix = file.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods"):
        raise TieoutError(f'{file.name} is a workbook; save it as "CSV UTF-8" with {TABLE_FORM}.')
    if suffix in (".csv", ".tsv"):
        scripts, form = _from_table(read_text(file), file.name), f"questions under {TABLE_FORM}"
    elif suffix == ".txt" and not (text := read_text(file)).lstrip().startswith("{"):
        scripts, form = _from_list(text, file), "a question on each line"
    else:
        lines, form = read_json_lines(file, _Line, JSON_LINE), JSON_LINE
        scripts = [Script(line.id, line.reports, [turn.question for turn in line.turns]) for line in lines]
    if not scripts:
        raise TieoutError(f"{file.name} is empty; it should hold {form}.")
    return scripts


def _from_list(text: str, file: Path) -> list[Script]:
    if text.count("\0") > len(text) // 4:  # as in UTF-16
        raise TieoutError(f"{file.name} is not UTF-8 text; save it as UTF-8.")
    lines = (line.replace("\ufeff", "").strip(" \t\xa0\u200b\x1a") for line in text.split("\n"))
    questions = [LIST_MARK.sub("", line) for line in lines if line and not line.startswith("#")]
    return [Script(1, None, questions)] if questions else []


def _from_table(text: str, name: str) -> list[Script]:
    """Rows with the same conversation and reports build on each other. An empty cell repeats the one above it."""
    scripts: dict[tuple[str, str], Script] = {}
    reports_of: dict[str, str] = {}
    id = ""
    for row in _rows(text, name):
        id = row.get("id") or id
        reports = reports_of[_loosely(id)] = row.get("reports") or reports_of.get(_loosely(id), "")
        if row["question"]:
            names = [each.strip() for each in reports.split(";") if each.strip()]
            new = Script(id or len(scripts) + 1, names or None, [])
            scripts.setdefault((_loosely(id), _loosely(reports)), new).questions.append(row["question"])
    return list(scripts.values())


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _rows(text: str, name: str) -> Iterator[dict[str, str]]:
    delimiter, first, headings = _headings(text, name)
    columns = _columns(headings)
    rows = csv.reader(
        io.StringIO("".join(text.split("\n", first)[first:])), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        for cells in rows:
            if len(headings) == 1:
                cells = [f"{delimiter} ".join(cells)]  # a comma in a lone column is part of the question
            if any(map(str.strip, cells[len(headings) :])):
                raise csv.Error("more cells than headings")
            if _columns(cells) != columns:
                yield {field: " ".join("".join(cells[at : at + 1]).split()) for field, at in columns.items()}
    except csv.Error as error:
        remedy = f"put a question that holds {delimiter!r} in double quotes"
        raise TieoutError(f"Line {first + rows.line_num} of {name} cannot be read ({error}); {remedy}.") from None


def _headings(text: str, name: str) -> tuple[str, int, list[str]]:
    """The delimiter, the number of the line, and its cells."""
    for number, line in enumerate(text.split("\n", HEADINGS_WITHIN)[:HEADINGS_WITHIN], 1):
        for delimiter in DELIMITERS:
            cells = [cell.strip().strip('"') for cell in line.split(delimiter)]
            if "question" in _columns(cells):
                return delimiter, number, cells
    raise TieoutError(f'{name} has no column "question"; it should start with {TABLE_FORM}.')


def _columns(cells: list[str]) -> dict[str, int]:
    named = [" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in cells]
    return {
        field: named.index(found)
        for field, spellings in HEADINGS.items()
        if (found := next(filter(named.__contains__, spellings), None))
    }
