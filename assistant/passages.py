"""Finds the passage that answers a question about a report's text."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from assistant.expression import Source
from assistant.language.words import stems
from index.base_model import model_folder
from index.report import Passage, Report
from index.search import Search

if TYPE_CHECKING:
    from sentence_transformers import CrossEncoder

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
SHORTLIST, RERANKER_TOKENS = 16, 224  # what two cores read in well under a second
SEARCH_WEIGHT = 6.0  # the reranker's logits span about twenty, the search's scores about half of one
QUOTE_CHARACTERS, MOST_PARAGRAPHS = 1400, 6  # a quote stays short enough to read as an answer
SHORT_PASSAGE = 500  # characters; after one shorter, such as the lead-in to a list, the quote runs on
SENTENCE_END = re.compile(r"(?<=[a-z)%\d]{2}\.) (?=[A-Z])")


class Quote(NamedTuple):
    source: Source
    relevance: float  # the reranker's logit, where there is one


@cache
def reranker() -> "CrossEncoder":
    from sentence_transformers import CrossEncoder

    model: CrossEncoder = CrossEncoder(str(model_folder(RERANKER)), max_length=RERANKER_TOKENS, device="cpu")
    return model


def nearest_passages(query: str, reports: Sequence[Report], search: Search, count: int) -> list[Quote]:
    hits = [(score, report, at) for report in reports for at, score in search.passages(report.id, query, count)]
    return [
        Quote(_source(report, at, query), score) for score, report, at in sorted(hits, key=lambda hit: -hit[0])[:count]
    ]


def best_passages(query: str, reports: Sequence[Report], search: Search) -> list[Quote]:
    found = nearest_passages(query, reports, search, SHORTLIST)
    pairs = [(query, f"{quote.source.row}. {quote.source.text}") for quote in found]
    logits = reranker().predict(pairs, batch_size=4, show_progress_bar=False).tolist() if pairs else []
    ranked = sorted(zip(found, logits, strict=True), key=lambda each: -(each[1] + SEARCH_WEIGHT * each[0].relevance))
    return [Quote(quote.source, logit) for quote, logit in ranked]


def _source(report: Report, at: int, query: str) -> Source:
    passage = report.passages[at]
    text, box = _most_telling(passage, query), passage.location.bbox
    for following in report.passages[at + 1 : at + MOST_PARAGRAPHS] if len(passage.text) < SHORT_PASSAGE else ():
        goes_on = (following.headings, following.location.page) == (passage.headings, passage.location.page)
        if not goes_on or len(text) + len(following.text) > QUOTE_CHARACTERS:
            break
        text += f"\n{following.text}"
        left, top, right, bottom = zip(box, following.location.bbox, strict=True)
        box = (min(left), min(top), max(right), max(bottom))
    heading = passage.headings[-1] if passage.headings else ""
    return Source(report.name, report.id, passage.location.page, box, row=heading, text=text)


def _most_telling(passage: Passage, query: str) -> str:
    """All of it, or the run of whole sentences that fits a quote and has most of the question's words."""
    if len(passage.text) <= QUOTE_CHARACTERS:
        return passage.text
    starts = [0, *(found.end() for found in SENTENCE_END.finditer(passage.text))]
    wanted = set(stems(query))
    start = max(starts, key=lambda at: len(wanted & set(stems(passage.text[at : at + QUOTE_CHARACTERS]))))
    end = max(
        (at for at in (*starts, len(passage.text)) if start < at <= start + QUOTE_CHARACTERS),
        default=start + QUOTE_CHARACTERS,
    )
    return "… " * bool(start) + passage.text[start:end].strip() + " …" * (end < len(passage.text))
