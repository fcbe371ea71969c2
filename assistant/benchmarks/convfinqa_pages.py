"""A ConvFinQA record as a one-page report, once the marks of its extraction are undone."""

import calendar
import re
from collections.abc import Callable

from assistant.benchmarks.convfinqa import Record
from index.plain import plain_report
from index.report import Report

REPAIRS: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    # Negative figures and percentages are printed twice: "-746 ( 746 )", "5% ( 5 % )".
    (re.compile(r"(-[\d.]+|[\d.]+%) \( [\d.]+(?: %)? \)"), r"\1"),
    # Quotation marks and apostrophes became their code points.
    (re.compile(r" 2019s\b"), "'s"),
    (re.compile(r"\b201[cd]"), ""),
    (re.compile(r"\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec) \. "), r"\1 "),
    (re.compile(r"(?<=[a-z] )([0-3]\d)(20[012]\d)\b"), r"\1 \2"),
    (
        re.compile(r"\b(0?[1-9]|1[0-2])/(\d\d?)/(?:20)?([012]\d)\b"),
        lambda m: f"{calendar.month_name[int(m[1])]} {m[2]} 20{m[3]}",
    ),
    (re.compile(r"(?<=[a-z]{2})(?=20[012]\d\b)|(?<=\b20[012]\d)(?=[a-z]{3})"), " "),
)
DASHES = ("2013", "2014", "$ 2013", "$ 2014")  # the code points of the en and em dash


def page_report(record: Record) -> Report:
    before, after = ([_repaired(text) for text in part] for part in (record.pre_text, record.post_text))
    grid = [[_cell(text, row and column) for column, text in enumerate(line)] for row, line in enumerate(record.table)]
    return plain_report(record.filename or record.id, before, grid, after)


def _cell(text: str, in_body: int) -> str:
    return "—" if in_body and text in DASHES else _repaired(text)


def _repaired(text: str) -> str:
    for damage, repair in REPAIRS:
        text = damage.sub(repair, text)
    return text
