"""How a filing's line is described to the model."""

import math
from collections.abc import Iterable

import numpy as np

from assistant.candidates.situation import Gist, Wording
from assistant.catalogue.keys import company_in
from assistant.catalogue.line import WHOLE, Line, scope_key, unit_kind
from assistant.catalogue.sentences import around, neighbours
from assistant.language.words import Words, content_words
from index.encoder import Vectors
from index.search import query_vector

NEARBY_WORDS = 24  # of the paragraph, before the figure's own sentence


def gist_vectors(own: Words, setting: Words) -> Gist:
    return with_term([query_vector(" ".join(words)) for words in (own, setting)], "")


def with_term(vectors: Iterable[Vectors], term: str) -> Gist:
    """A term's vector is the same for every company, so what people call it can be learnt."""
    return np.array([*vectors, query_vector(term.replace("_", " ")) * bool(term)], np.float16)


def line_wording(line: Line, printed: Vectors | None) -> Wording:
    """`printed` is the gist of a line that a report prints."""
    kind = unit_kind(line.unit)
    traits: dict[str, float] = {
        "prose" if line.prose else "cell": 1,
        kind.replace("_", " "): 1,
        "consolidated": line.consolidated,
        "statement": line.statement is not None,
        "forecast": line.is_forecast,
        "unprinted": not line.cells,
        "scoped": bool(line.scopes),
        "qualified": line.qualified,
        "adjusted": line.is_adjusted,
        "change": line.is_change,
        "own term": line.rank is not None,
        "printings": math.log(line.printings) / 2,
        "periods": math.log(1 + len(line.cells)) / 2,
        "total row": "total" in line.row,
        "total column": "total" in line.column,
        "balance": line.is_balance,
    }
    labels = (line.row, line.column, line.section, line.context)
    scope = scope_key(next(iter(line.scopes), WHOLE))
    gist = with_term(gist_vectors(line.section + line.row, line.context)[:2] if printed is None else printed, line.term)
    beside = neighbours(*around(*line.first)) if line.prose and line.first else ()
    return Wording(*labels, line.term, company_in(line.key), scope, traits, _nearby(line), beside, gist)


def _nearby(line: Line) -> Words:
    if not line.first:
        return ()
    report, fact = line.first
    if line.prose:
        passage = report.passages[fact.block]
        words = content_words(f"{' '.join(passage.headings[-2:])} {passage.text[: fact.place[0]]}")
    else:
        words = (*content_words(" ".join(report.tables[fact.block].headings)), "".join(word[0] for word in line.row))
    return tuple(word for word in dict.fromkeys(words) if word.isalpha() and word not in line.context)[-NEARBY_WORDS:]
