"""Finding the figures and passages of a report that a question is about.

Both indexes, FAISS and FTS5, are made in memory from the library when a report is first searched. So they cannot
fall out of step with it, and a report's results do not depend on what else the library holds.
"""

import re
import sqlite3
import threading
from collections import defaultdict
from functools import lru_cache

import numpy as np

from index.cache import SizedCache
from index.encoder import Vectors, encode
from index.report import Passage
from index.store import Library

QUERY_TOKENS = 64
PASSAGE_TOKENS = 96  # a paragraph says what it is about at its start
MOST_QUERY_WORDS = 60
BY_WORDS, BY_HEADING = 20, 6  # how many passages each index puts forward for the model to read
PER_HEADING = 2
CACHED_LABELS, CACHED_PASSAGES = 60_000, 40_000  # for all libraries of the process: about 100 MB each
LEAST_SIZE = 200  # that an index counts for, so that there cannot be any number of small ones
WORDS_WEIGHT = 0.35  # of a passage's score; the rest is its closeness in meaning
_STOP_WORDS = frozenset(
    "a about an and any are as at be been by can did do does for from had has have how i if in is it its me of on or "
    "our s say that the their there this to was we were what when where which who why will with you".split()
)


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
        rows = [(at, passage.text, " ".join(passage.headings[-2:])) for at, passage in enumerate(passages)]
        self._words.executemany("INSERT INTO words (rowid, text, headings) VALUES (?, ?, ?)", rows)

    def with_words(self, query: str, count: int) -> dict[int, float]:
        """BM25 scores, as a share of the best."""
        words = [word for word in dict.fromkeys(re.findall(r"[^\W_]+", query.lower())) if word not in _STOP_WORDS]
        if not words:
            return {}
        match = " OR ".join(f'"{word}"' for word in words[:MOST_QUERY_WORDS])
        with self._lock:
            select = "SELECT rowid, rank FROM words WHERE words MATCH ? ORDER BY rank, rowid LIMIT ?"
            found = self._words.execute(select, (match, count)).fetchall()
        return {at: rank / found[0][1] for at, rank in found}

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

    def passages(self, report_id: str, query: str, count: int) -> list[tuple[int, float]]:
        """Indices into `Report.passages` with scores of up to 1, best first."""
        if count <= 0 or not re.search(r"\w", query):
            return []
        revision = self._library.revision(report_id)
        passages, vector = self._passages(report_id, revision), query_vector(query)
        by_words = passages.with_words(query, max(count, BY_WORDS))
        headings = self._headings(report_id, revision).to(vector, BY_HEADING)
        by_heading = [at for heading, _ in headings for at in passages.under[heading][:PER_HEADING]]
        scores = {
            at: (1 - WORDS_WEIGHT) * float(np.dot(passages.vector(at), vector)) + WORDS_WEIGHT * by_words.get(at, 0.0)
            for at in (*by_words, *by_heading)
        }
        return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))[:count]

    def _headings(self, report_id: str, revision: int) -> _Nearest:
        key = self._library.folder, report_id, revision
        return _label_indexes.get(key, lambda: _Nearest(*self._library.vectors(report_id, "headings")))

    def _passages(self, report_id: str, revision: int) -> _Passages:
        key = self._library.folder, report_id, revision
        return _passage_indexes.get(key, lambda: _Passages(self._library.report(report_id).passages))
