"""Finding the figures and passages of a report that a question is about.

Both indexes, FAISS and FTS5, are made in memory from the library when a report is first searched. So they cannot
fall out of step with it, and a report's results do not depend on what else the library holds.
"""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from index.cache import SizedCache
from index.encoder import Vectors, encode
from index.report import Passage
from index.store import Library

QUERY_TOKENS = 64
PASSAGE_TOKENS = 96  # a paragraph says what it is about at its start
MOST_PHRASES = 120  # a long question's words and pairs; the time of a search grows with them
NEAREST_HEADINGS = 12  # further ones are no nearer than chance
CACHED_LABELS, CACHED_PASSAGES = 60_000, 40_000  # for all libraries of the process: about 100 MB each
LEAST_SIZE = 200  # that an index counts for, so that there cannot be any number of small ones
# Applied to passages and queries alike, so that "US" finds "U.S." and a British spelling finds an American one.
_RESPELLINGS = (
    (re.compile(r"\bu\.([sk])\b"), r"u\1"),
    (re.compile(r"non-"), "non"),
    (re.compile(r"is(e[ds]?|ing|ations?)\b"), r"iz\1"),
    (re.compile(r"programme"), "program"),
)


def _one_spelling(text: str) -> str:
    text = text.lower()
    for spelling, usual in _RESPELLINGS:
        text = spelling.sub(usual, text)
    return text


class _Nearest:
    def __init__(self, texts: list[str], vectors: Vectors) -> None:
        import faiss

        self._texts, self.size = texts, max(LEAST_SIZE, len(texts))
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)

    def to(self, query: Vectors, count: int) -> list[tuple[str, float]]:
        count = min(count, len(self._texts))
        if count <= 0:
            return []
        scores, places = self._index.search(query[None], count)
        return [(self._texts[at], float(score)) for at, score in zip(places[0], scores[0], strict=True)]


class _Passages:
    def __init__(self, passages: tuple[Passage, ...]) -> None:
        self._passages, self.size = passages, max(LEAST_SIZE, len(passages))
        self._vectors: dict[int, Vectors] = {}
        self.under: dict[str, list[int]] = defaultdict(list)
        for at, passage in enumerate(passages):
            if passage.headings:
                self.under[passage.headings[-1]].append(at)
        self._lock = threading.Lock()
        self._words = sqlite3.connect(":memory:", check_same_thread=False)
        self._words.execute(
            "CREATE VIRTUAL TABLE words USING fts5(text, headings, content='', tokenize='porter unicode61')"
        )
        rows = [
            (at, _one_spelling(passage.text), _one_spelling(" ".join(passage.headings[-2:])))
            for at, passage in enumerate(passages)
        ]
        self._words.executemany("INSERT INTO words (rowid, text, headings) VALUES (?, ?, ?)", rows)

    def with_phrases(self, phrases: Sequence[str]) -> dict[int, float]:
        worded = (" ".join(re.findall(r"[^\W_]+", _one_spelling(phrase))) for phrase in phrases)
        match = " OR ".join([f'"{phrase}"' for phrase in worded if phrase][:MOST_PHRASES])
        if not match:
            return {}
        with self._lock:
            found = self._words.execute("SELECT rowid, rank FROM words WHERE words MATCH ?", (match,)).fetchall()
        best = min((rank for _, rank in found), default=0)
        return {at: rank / best for at, rank in found}

    def vector(self, at: int) -> Vectors:
        # One at a time: 8-bit arithmetic depends a little on the rest of a batch, and answers must repeat exactly.
        if at not in self._vectors:
            passage = self._passages[at]
            self._vectors[at] = encode([". ".join([*passage.headings[-1:], passage.text])], PASSAGE_TOKENS)[0]
        return self._vectors[at]


_label_indexes = SizedCache[_Nearest](CACHED_LABELS, lambda index: index.size)
_passage_indexes = SizedCache[_Passages](CACHED_PASSAGES, lambda index: index.size)


@lru_cache(maxsize=4096)
def query_vector(query: str) -> Vectors:
    vector: Vectors = encode([query], QUERY_TOKENS)[0]
    return vector


class Search:
    def __init__(self, library: Library) -> None:
        self._library = library

    def gists(self, report_id: str) -> dict[str, Vectors]:
        """A vector for each text that `gist_of` gives for the report's figures."""
        return dict(zip(*self._library.vectors(report_id, "figures"), strict=True))

    def by_words(self, report_id: str, phrases: Sequence[str]) -> dict[int, float]:
        """For each index into `Report.passages` that has any of the phrases, its BM25 score as a share of the best."""
        return self._passages(report_id).with_phrases(phrases)

    def by_heading(self, report_id: str, query: str) -> dict[int, float]:
        """The passages under the headings that are nearest in meaning, each with its heading's cosine."""
        under = self._passages(report_id).under
        nearest = self._headings(report_id).to(query_vector(query), NEAREST_HEADINGS)
        return {at: cosine for heading, cosine in nearest for at in under[heading]}

    def closeness(self, report_id: str, query: str, at: int) -> float:
        """A cosine. A passage takes some milliseconds to embed, so this is for a shortlist."""
        return float(np.dot(self._passages(report_id).vector(at), query_vector(query)))

    def _headings(self, report_id: str) -> _Nearest:
        key = self._library.folder, report_id, self._library.revision(report_id)
        return _label_indexes.get(key, lambda: _Nearest(*self._library.vectors(report_id, "headings")))

    def _passages(self, report_id: str) -> _Passages:
        key = self._library.folder, report_id, self._library.revision(report_id)
        return _passage_indexes.get(key, lambda: _Passages(self._library.report(report_id).passages))
