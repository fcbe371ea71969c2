"""The lines of a report's text: "advertising was $5m in 2021 and $4m in 2020" is one line with two periods."""

import re
from collections.abc import Iterator

from assistant.catalogue.line import Line, Printing, fits_term, slot_of
from assistant.catalogue.sentences import SENTENCE_END, around, measured, prose_words
from assistant.explain.wording import capitalised
from assistant.glossary import Glossary
from assistant.language.names import term_names
from assistant.language.words import Words, content_words, is_content
from index.meaning.periods import words_beside_period
from index.report import NUMBER, SHARES, Fact, Report

QUALIFIER_WORDS = 3  # after a number, as in "91% in Canada"; a longer phrase has gone on to something else
QUOTED_WORDS = 8  # label a number whose subject cannot be made out
PLAIN_WORDS = frozenset("total expense expenses cost costs consolidated worldwide full part time equivalent".split())
# Words that lead from one period's figure to the next without changing the subject.
LINKS = frozenset(
    content_words(
        "compared versus vs respectively approximately fiscal year years ended ending end period same prior last "
        "during up down per share diluted million billion quarter months corresponding comparable ago"
    )
)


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
    subject, following, is_change = measured(before, after, fact.unit in (NUMBER, SHARES))
    lead, _, sentence = prose_words(report, fact)
    row, column = (tuple(filter(is_content, words)) for words in (subject, following if following != subject else ()))
    heading = content_words(" ".join(report.passages[fact.block].headings[-1:]))
    nearby = tuple(word for word in (*lead[-4:], *heading) if word not in LINKS and word not in row)
    label = _as_printed(subject, f"{before} {after}") or f"“{' '.join(before.split()[-QUOTED_WORDS:])} …”"
    label += f" ({_as_printed(following, after)})" if 0 < len(column) <= QUALIFIER_WORDS and row else ""
    line = Line(f"Change in {label}" if is_change else label, fact.unit, row, column, nearby, sentence, prose=True)
    line.is_change = is_change
    keys = term_names(glossary).find(subject)
    line.term = next((key for key in keys if key and fits_term(fact.unit, glossary.terms[key].unit)), "")
    others = {word for word, key in zip(subject, keys, strict=True) if is_content(word) and key != line.term}
    if line.term and others <= PLAIN_WORDS and not is_change:
        line.rank = 0
    return line


def _as_printed(words: Words, sentence: str) -> str:
    found = (
        re.search(r"\W+".join(map(re.escape, filter(str.isalnum, words))), sentence, re.IGNORECASE) if words else None
    )
    return capitalised(found[0] if found and found[0] else " ".join(words))
