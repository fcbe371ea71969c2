"""A benchmark's page, which is text and has no image, with the figures of one answer marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.benchmarks.convfinqa_replay import TurnResult
from assistant.expression import fact_operand

Marked = list[tuple[str, str]]  # pieces of text, each with who used it: "ours", "gold" alone, or ""


@dataclass(frozen=True, slots=True)
class MarkedPage:
    before: list[Marked]
    table: list[Marked]
    after: list[Marked]


def marked_page(result: TurnResult) -> MarkedPage:
    """A miss also shows the figures of the gold program that it left out."""
    record, report, ours = result.record, result.page.report, result.turn.sources
    gold = result.gold.sources if result.gold and not result.mark.execution_right else ()
    users = {source: "gold" for source in gold if all(source.printed != used.printed for used in ours)}
    users |= dict.fromkeys(ours, "ours")
    used = [(fact, users[source]) for fact in report.facts if (source := fact_operand(report, fact).source) in users]
    sentences = [
        _marked(passage.text, sorted((*f.place, user) for f, user in used if f.kind == "prose" and f.block == block))
        for block, passage in enumerate(report.passages)
    ]
    rows = [row for row in record.table if row]
    width = max(map(len, rows), default=1)
    # Columns count from the first after the labels, and figures among the labels come last.
    cells = {(fact.place[0], (fact.place[1] + 1) % width): user for fact, user in used if fact.kind == "cell"}
    table = [[(text, cells.get((at, column), "")) for column, text in enumerate(row)] for at, row in enumerate(rows)]
    return MarkedPage(sentences[: len(record.pre_text)], table, sentences[len(record.pre_text) :])


def _marked(text: str, spans: Sequence[tuple[int, int, str]]) -> Marked:
    pieces, position = [], 0
    for start, end, user in spans:
        pieces += [(text[position:start], ""), (text[start:end], user)]
        position = end
    return [*pieces, (text[position:], "")]
