"""Finds the passage that answers a question about a report's text."""

import math
from collections.abc import Sequence
from functools import cache
from heapq import nlargest
from typing import TYPE_CHECKING, NamedTuple

from assistant.expression import Source
from assistant.quotes import excerpt, is_fragment, quoted
from assistant.shortlist import Lead, leads
from assistant.text_query import TextQuery
from index.base_model import model_folder
from index.report import Report
from index.search import Search

if TYPE_CHECKING:
    from sentence_transformers import CrossEncoder

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
SHORTLIST, RERANKER_TOKENS = 24, 192  # what two cores read in well under a second
IRRELEVANT = -9.0  # a reranker logit below which a passage has nothing to do with the question
# The weights in a passage's log odds, rounded from a fit to model-labelled questions.
LOGIT, COSINE, MATCH, FIT = 0.33, 7.0, 0.15, 0.8
FRAGMENT, LENGTH, USUAL_LENGTH = -2.0, 1.0, 400  # a longer paragraph, in characters, more often says enough


class Passages(NamedTuple):
    sources: list[Source]  # best first
    is_relevant: bool  # whether any has to do with the question


@cache
def reranker() -> "CrossEncoder":
    from sentence_transformers import CrossEncoder

    model: CrossEncoder = CrossEncoder(str(model_folder(RERANKER)), max_length=RERANKER_TOKENS, device="cpu")
    return model


def best_passages(query: TextQuery, reports: Sequence[Report], search: Search) -> Passages:
    found = nlargest(SHORTLIST, leads(query, reports, search), lambda lead: lead.score + _substance(lead))
    if not found:
        return Passages([], False)
    pairs = [(query.text, excerpt(lead.report, lead.at, query)) for lead in found]
    logits = reranker().predict(pairs, batch_size=4, show_progress_bar=False).tolist()

    def log_odds(lead: Lead, logit: float) -> float:
        cosine = lead.closeness(query, search)
        return LOGIT * logit + COSINE * cosine + MATCH * lead.match + FIT * (lead.fit + _substance(lead))

    ranked = sorted(zip(found, logits, strict=True), key=lambda each: -log_odds(*each))
    return Passages([quoted(lead.report, lead.at, query) for lead, _ in ranked], max(logits) >= IRRELEVANT)


def _substance(lead: Lead) -> float:
    return FRAGMENT * is_fragment(lead.report, lead.at) + LENGTH * math.log(len(lead.passage.text) / USUAL_LENGTH)
