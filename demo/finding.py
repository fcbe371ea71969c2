"""Finds typed words, or a printed figure, in the report on show."""

import re
from dataclasses import dataclass

from demo.shelf import has_words
from index.report import Location, Report

LEAD_IN, EXCERPT = 25, 120  # characters of a passage before the first word found, and in all


@dataclass(frozen=True, slots=True)
class Hit:
    text: str
    printed: str  # empty for a passage
    location: Location


def find(report: Report, words: str) -> list[Hit]:
    """Rows of tables, those of the statements first, and then passages."""
    if not words.strip():
        return []
    figure = _digits(words) if not re.search(r"[^\W\d]", words) else ""
    rows: dict[tuple[bool, int, int], Hit] = {}
    for fact in report.facts:
        if fact.kind == "cell" and (_digits(fact.printed) == figure if figure else has_words(fact.labels.row, words)):
            row = (report.tables[fact.block].statement is None, fact.block, fact.place[0])
            rows.setdefault(row, Hit(fact.labels.row, fact.printed, fact.location))
    passages = [
        Hit(_excerpt(passage.text, words.split()[0]), "", passage.location)
        for passage in report.passages
        if has_words(passage.text, words)
    ]
    return [rows[row] for row in sorted(rows)] + passages


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _excerpt(text: str, word: str) -> str:
    start = text.rfind(" ", 0, max(0, text.casefold().find(word.casefold()) - LEAD_IN)) + 1
    return "…" * bool(start) + text[start : start + EXCERPT]
