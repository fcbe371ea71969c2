"""What a figure is about, in two short texts that search by meaning can embed: its own words and its setting."""

import re
from functools import lru_cache

from index.meaning.periods import DATE, LENGTH
from index.report import Fact, Report

GIST_TOKENS = 44  # most sentences have named their subject by then
LABEL_WORDS, TITLE_WORDS, HEADING_WORDS = 16, 18, 10
SENTENCE_REACH = 200  # characters; a figure further into its sentence is read from nearer by
SENTENCE_END = re.compile(r"(?<=[a-z)%\d]{2})\. (?=[A-Z])|[•▪●]")
NOISE = re.compile(
    r"\b(?:(?:for the |fiscal )*years? end\w+|end(?:ed|ing)|as of|(?:in )?(?:millions?|thousands?|billions?))\b"
    r"|[$£€(]*\d[\d,.]*\)?|[()>]"
)


def gist_of(report: Report, fact: Fact) -> tuple[str, str]:
    """Without dates and amounts, so that the figures of one row or one sentence share theirs."""
    if fact.kind == "cell":
        table, labels = report.tables[fact.block], fact.labels
        own = ", ".join(filter(None, map(_plain, (labels.row, labels.column, labels.section))))
        title = " ".join(_plain(table.title).split()[-TITLE_WORDS:])
        return _opening(own, LABEL_WORDS), f"{_heading(table.headings)}: {title}"
    passage = report.passages[fact.block]
    start = max((end.end() for end in SENTENCE_END.finditer(passage.text, 0, fact.place[0] + 1)), default=0)
    start += max(0, fact.place[0] - start - SENTENCE_REACH // 2) // SENTENCE_REACH * SENTENCE_REACH
    return _plain(SENTENCE_END.split(passage.text[start : start + 2 * SENTENCE_REACH])[0]), _heading(passage.headings)


def gists_in(report: Report) -> list[str]:
    return list(dict.fromkeys(text for fact in report.facts for text in gist_of(report, fact)))


def _heading(headings: tuple[str, ...]) -> str:
    return _opening(_plain(headings[-1]), HEADING_WORDS) if headings else ""


def _opening(text: str, words: int) -> str:
    return " ".join(text.split()[:words])


@lru_cache(maxsize=1 << 14)
def _plain(text: str) -> str:
    return " ".join(NOISE.sub(" ", DATE.sub(" ", LENGTH.sub(" ", text.lower()))).split()).strip(" ,:")
