"""The lines of a report's text: "advertising was $5m in 2021 and $4m in 2020" is one line with two periods."""

import re
from collections.abc import Iterator

from assistant.catalogue.line import Line, Printing, fits_term, slot_of
from assistant.glossary import Glossary
from assistant.language.names import term_names
from assistant.language.words import Words, content_words, split_words
from index.meaning.periods import words_beside_period
from index.report import Fact, Report

WORDS_BEFORE, WORDS_AFTER = 7, 4  # of a number: about what a table's row and column would hold
SENTENCE_BEFORE, SENTENCE_AFTER = 30, 14
LABEL_WORDS = 9
SENTENCE_END = re.compile(r"(?<=[a-z)%\d]{2})\. (?=[A-Z])|[•▪●]")
# Words that lead from one period's figure to the next without changing the subject.
LINKS = frozenset(
    content_words(
        "compared versus vs respectively approximately fiscal year years ended ending end period same prior last "
        "during up down per share diluted million billion quarter months corresponding comparable ago"
    )
)


def around(report: Report, fact: Fact) -> tuple[str, str]:
    """The sentence before a number, and after it."""
    text, (start, end) = report.passages[fact.block].text, fact.place
    return SENTENCE_END.split(text[max(0, start - 400) : start])[-1], SENTENCE_END.split(text[end : end + 200])[0]


def prose_words(report: Report, fact: Fact) -> tuple[Words, Words, Words]:
    """The words that lead up to a number, those that follow it, and those of its sentence."""
    before, after = (tuple(w for w in content_words(side) if not w[0].isdigit()) for side in around(report, fact))
    return before[-WORDS_BEFORE:], after[:WORDS_AFTER], before[-SENTENCE_BEFORE:] + after[:SENTENCE_AFTER]


def prose_lines(report: Report, glossary: Glossary) -> Iterator[Line]:
    open_lines: dict[str, Line] = {}
    previous: Fact | None = None
    for fact in (fact for fact in report.facts if fact.kind == "prose"):
        text = report.passages[fact.block].text
        gap = text[previous.place[1] : fact.place[0]] if previous and previous.block == fact.block else None
        if gap is None or SENTENCE_END.search(gap):
            open_lines.clear()
        line, slot = open_lines.get(fact.unit), slot_of(fact.period)
        if line is None or slot is None or slot in line.cells or not _only_links(gap or "", line):
            line = open_lines[fact.unit] = _line(report, fact, glossary)
            yield line
        line.cells[slot] = [Printing(report, fact)]
        previous = fact


def _only_links(gap: str, line: Line) -> bool:
    return set(content_words(" ".join(words_beside_period(gap)))) <= LINKS | {*line.column}


def _line(report: Report, fact: Fact, glossary: Glossary) -> Line:
    before, after = around(report, fact)
    _, _, sentence = prose_words(report, fact)
    lead, tail = (
        tuple(w for w in content_words(" ".join(words_beside_period(side))) if w not in LINKS)
        for side in (before, after)
    )
    headings = content_words(" ".join(report.passages[fact.block].headings[-1:]))
    near = (*split_words(after)[:3][::-1], *split_words(before)[-2 * WORDS_BEFORE :][::-1])
    keys = term_names(glossary).find(near[::-1])[::-1]
    term = next((key for key in keys if key and fits_term(fact.unit, glossary.terms[key].unit)), "")
    quote = " ".join(
        [
            *before.split()[-LABEL_WORDS:],
            "…",
            *after.split()[: WORDS_AFTER if len(before) < 40 or fact.unit.islower() else 0],
        ]
    )
    return Line(f"“{quote}”", fact.unit, lead[-WORDS_BEFORE:], tail[:WORDS_AFTER], headings, sentence, term, prose=True)
