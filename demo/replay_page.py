"""A benchmark's page, which is text and has no image, with the figures of one answer marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.expression import Source, fact_operand

Marked = list[tuple[str, bool]]  # pieces of text, and whether each is a figure that was used


@dataclass(frozen=True, slots=True)
class MarkedPage:
    before: list[Marked]
    table: list[Marked]
    after: list[Marked]


def marked_page(record: Record, sources: Sequence[Source]) -> MarkedPage:
    report = page_report(record)
    used = [fact for fact in report.facts if fact_operand(report, fact).source in sources]
    sentences = [
        _marked(passage.text, sorted(fact.place for fact in used if fact.kind == "prose" and fact.block == block))
        for block, passage in enumerate(report.passages)
    ]
    rows = [row for row in record.table if row]
    width = max(map(len, rows), default=1)
    # Columns count from the first after the labels, and figures among the labels come last.
    cells = {(fact.place[0], (fact.place[1] + 1) % width) for fact in used if fact.kind == "cell"}
    table = [[(text, (at, column) in cells) for column, text in enumerate(row)] for at, row in enumerate(rows)]
    return MarkedPage(sentences[: len(record.pre_text)], table, sentences[len(record.pre_text) :])


def _marked(text: str, spans: Sequence[tuple[int, int]]) -> Marked:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [(text[position:start], False), (text[start:end], True)]
        position = end
    return [*pieces, (text[position:], False)]
