"""How much of a report's text goes with a paragraph: for the reranker to read, and for the answer to quote."""

import re
from collections.abc import Sequence

from assistant.expression import Source
from assistant.language.words import stems
from assistant.text_query import TextQuery
from index.report import Passage, Report

QUOTE_CHARACTERS = 1500  # a quote stays short enough to read as an answer
EXCERPT_CHARACTERS = 560  # the reranker's time goes by length, and more excerpts are worth more than longer ones
SCRAP, INTRODUCTION = 60, 300  # characters; anything longer says something of its own
LONGEST_LIST = 12  # items; how far back the words that lead in to one are looked for
SENTENCE_END = re.compile(r"(?<=[a-z)%\d]{2}[.;]) (?=[A-Z(])")
CONTINUATION = re.compile(r"[a-z]|(?:Additionally|In addition|However|This|These|The (?:in|de)crease was)\b")
BULLETS = tuple("•▪●◦■·")
ELLIPSIS = "…"


def excerpt(report: Report, at: int, query: TextQuery) -> str:
    """A paragraph's most telling part under its heading, with the list that it leads in to."""
    passages = report.passages
    text = _most_telling(passages[at].text, query, EXCERPT_CHARACTERS)
    for following in passages[at + 1 : at + LONGEST_LIST] if text.endswith(":") else ():
        if not following.text.startswith(BULLETS) or len(text) > EXCERPT_CHARACTERS // 2:
            break
        text += f" {following.text}"
    return f"{_topic(passages[at])}. {text[:EXCERPT_CHARACTERS]}"


def quoted(report: Report, at: int, query: TextQuery) -> Source:
    """A paragraph with what it leans on before it, and on through its section as far as a quote goes."""
    passage, page = report.passages[at], report.passages[at].location.page
    shown = list(report.passages[_opening(report.passages, at) : at + 1])
    parts = [_most_telling(each.text, query, QUOTE_CHARACTERS) for each in shown]
    for following in report.passages[at + 1 :]:
        part = _whole_sentences(following.text, QUOTE_CHARACTERS - len("\n".join([*parts, ""])))
        if not part or parts[-1] != shown[-1].text or not _goes_on(passage, following):
            break
        shown.append(following)
        parts.append(part)
    left, top, right, bottom = zip(*(each.location.bbox for each in shown if each.location.page == page), strict=True)
    box = (min(left), min(top), max(right), max(bottom))
    return Source(report.name, report.id, page, box, row=_topic(passage), text="\n".join(parts))


def is_fragment(report: Report, at: int) -> bool:
    """A scrap of text, or the words that introduce a table."""
    text = report.passages[at].text
    leads_a_list = any(each.text.startswith(BULLETS) for each in report.passages[at + 1 : at + 2])
    return len(text) < SCRAP or (text.endswith(":") and len(text) < INTRODUCTION and not leads_a_list)


def _topic(passage: Passage) -> str:
    """Its nearest heading, passing over those that only name the periods compared."""
    return next((each for each in reversed(passage.headings) if not re.search(r"\d{4}.*\d{4}", each)), "")


def _goes_on(passage: Passage, following: Passage) -> bool:
    is_under = following.headings[: len(passage.headings)] == passage.headings
    return is_under and following.location.page - passage.location.page <= 1


def _opening(passages: Sequence[Passage], at: int) -> int:
    """Where a paragraph's list, sentence or argument begins, if that is within a quote's reach."""
    start = at
    while start > max(0, at - LONGEST_LIST) and _goes_on(passages[start - 1], passages[start]):
        if not (passages[start].text.startswith(BULLETS) or CONTINUATION.match(passages[start].text)):
            break
        start -= 1
    return start if len("\n".join(each.text for each in passages[start : at + 1])) <= QUOTE_CHARACTERS else at


def _whole_sentences(text: str, room: int) -> str:
    """As many from its start as there is room for, with the mark of what is left out."""
    if len(text) <= room:
        return text
    ends = [found.start() for found in SENTENCE_END.finditer(text, 0, max(0, room))]
    return f"{text[: ends[-1]]} {ELLIPSIS}" if ends else ""


def _most_telling(text: str, query: TextQuery, room: int) -> str:
    """All of it, or the run of whole sentences that fits and has most of the question's words."""
    if len(text) <= room:
        return text
    room -= 2 * len(f"{ELLIPSIS} ")
    wanted = {f" {' '.join(stems(phrase))} " for phrase in query.phrases}

    def run_from(start: int) -> str:
        return _whole_sentences(text[start:], room) or f"{text[start : start + room]} {ELLIPSIS}"

    def matches(start: int) -> int:
        printed = f" {' '.join(stems(run_from(start)))} "
        return sum(phrase in printed for phrase in wanted)

    start = max([0, *(found.end() for found in SENTENCE_END.finditer(text))], key=matches)
    return f"{ELLIPSIS} " * bool(start) + run_from(start)
