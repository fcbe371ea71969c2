"""The places to cite when the answer is not a figure."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

from assistant.candidates.situation import Candidate, Situation
from assistant.expression import Source, operands
from assistant.quotes import quoted
from assistant.shortlist import Lead, leads
from assistant.text_query import TextQuery
from index.report import Report
from index.search import Search

MOST_SOURCES, BEST_LINES = 8, 6  # few enough for a reader to open them all
NEAREST_PAGES = 3  # of text, leaving room for table lines
COMPARED = 6  # passages that are embedded; more take longer and cite no better
COSINE = 10.0  # its weight beside a lead's score


def nearest_passages(query: TextQuery, reports: Sequence[Report], search: Search) -> list[Source]:
    """One for each of a few pages. The reranker does not read them, so a turn that asks or declines stays quick."""
    found = leads(query, reports, search)
    closest = sorted(found[:COMPARED], key=lambda lead: -lead.score - COSINE * lead.closeness(query, search))
    pages: dict[tuple[str, int], Lead] = {}
    for lead in (*closest, *found[COMPARED:]):
        pages.setdefault((lead.report.id, lead.passage.location.page), lead)
    return [quoted(lead.report, lead.at, query) for lead in islice(pages.values(), NEAREST_PAGES)]


def best_lines(situation: Situation) -> list[Source]:
    """The figures behind the table lines that best match the question."""

    def strength(candidate: Candidate) -> float:
        marks = ("found by words", "term named", "line default")
        return (
            sum(candidate.traits.get(mark, 0) for mark in marks) + candidate.wording.traits.get("consolidated", 0) / 2
        )

    in_tables = [c for c in situation.candidates if c.turn is None and c.wording.traits.get("cell")]
    best = [c.expression for c in sorted(in_tables, key=strength, reverse=True) if c.expression][:BEST_LINES]
    return [operand.source for expression in best for operand in operands(expression) if operand.source]


def interleaved(*rankings: Iterable[Source]) -> tuple[Source, ...]:
    """The best of each ranking in turn, and one source for each page."""
    in_turn = chain.from_iterable(zip_longest(*map(_one_per_page, rankings)))
    return tuple(_one_per_page(filter(None, in_turn))[:MOST_SOURCES])


def _one_per_page(sources: Iterable[Source]) -> list[Source]:
    pages: dict[tuple[str, int], Source] = {}
    for source in sources:
        pages.setdefault((source.report_id, source.page), source)
    return list(pages.values())
