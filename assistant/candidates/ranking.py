"""Ranks all of a company's lines for a turn: by words, by meaning, and by nearness to what is being talked of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from assistant.catalogue.catalogue import Catalogue
from assistant.catalogue.line import Line, unit_kind
from assistant.catalogue.retrieval import Clue
from assistant.glossary import ENDING_VARIANT, Glossary
from assistant.language.amounts import wanted_units
from assistant.language.question import Question
from assistant.language.words import content_words, stem
from assistant.models.fitted import fitted
from assistant.models.lexicon import Floats, shared_lexicon
from assistant.when import When
from index.encoder import DIMENSIONS
from index.gists import gist_of
from index.search import Search, query_vector

ALIKE, MOST_ALIKE = 0.35, 6  # a word's synonyms: the cosine of their static vectors, and how many
MOST_METRICS, NEAR_METRIC = 2, 0.45  # a cosine; there is always a nearest, however unrelated
COSINE_GAIN = 5  # brings cosines to the range of the other signs
Signs = dict[str, NDArray[np.float32] | NDArray[np.float64] | NDArray[np.bool_]]


@dataclass(frozen=True, slots=True)
class Ask:
    """What a turn gives the search to go on."""

    question: Question
    clues: Sequence[Clue]
    earlier: Sequence[Clue]  # of the last few questions
    focus: Sequence[Line]
    whens: Sequence[When]  # those named, or else the one in focus


class Ranker:
    def __init__(self, catalogue: Catalogue, search: Search) -> None:
        self._index, lines = catalogue.index, catalogue.lines
        self.places = {line: at for at, line in enumerate(lines)}
        firsts = [line.first for line in lines if line.first]
        known = {report.id: search.gists(report.id) for report in catalogue.reports}
        vectors = [[_vector(text, known[report.id]) for text in gist_of(report, fact)] for report, fact in firsts]
        self.vectors = np.array(vectors, np.float32).reshape(len(lines), 2, DIMENSIONS)
        self._blocks = _numbered([(report.id, fact.kind, fact.block) for report, fact in firsts])
        self._pages = np.array([fact.location.page for _, fact in firsts]) + 1e4 * _numbered([r.id for r, _ in firsts])
        self._rows, self._columns = _numbered([n.row or n for n in lines]), _numbered([n.column or n for n in lines])
        self._terms, self._units = np.array([n.term for n in lines]), np.array([unit_kind(n.unit) for n in lines])
        self._scopes = _numbered([next(iter(line.scopes), line) for line in lines])
        self._ends: dict[int | None, NDArray[np.bool_]] = {}
        for at, line in enumerate(lines):
            for slot in line.cells:
                self._ends.setdefault(slot and slot.ordinal, np.zeros(len(lines), np.bool_))[at] = True
        standing = [_standing(line) for line in lines]
        self._standing: Signs = {name: np.array([each[name] for each in standing]) for name in standing[0]}
        self._words = sorted({word for line in lines for word in line.row + line.column if word.isalpha()})
        self._word_vectors = np.array([shared_lexicon().vector(word) for word in self._words]).reshape(-1, DIMENSIONS)
        self._paragraphs: dict[str, list[int]] = {}
        for block, (report, fact) in dict(zip(self._blocks.tolist(), firsts, strict=True)).items():
            text = report.passages[fact.block].text if fact.kind == "prose" else ""
            for word in {*map(stem, content_words(text))}:
                self._paragraphs.setdefault(word, []).append(block)
        self._alike = lru_cache(4096)(self._alike_words)

    def signs(self, ask: Ask) -> Signs:
        """For each line, the evidence that it is one of those meant."""
        none = np.zeros(len(self.places), np.bool_)
        units = wanted_units(ask.question.words, ask.question.presentation)
        signs = self._standing | self._by_words(ask.clues) | self._by_meaning(ask.clues)
        signs["term named"] = np.isin(self._terms, [term for term in ask.question.terms if term])
        signs["unit wanted"] = np.isin(self._units, units)
        dated = np.any([self._ends.get(when.ordinal, none) for when in ask.whens], 0) | self._ends.get(None, none)
        signs["has the period named" if ask.question.periods.periods else "has the period in focus"] = dated
        # The fewer words a question has, the more it leans on the turns before it.
        leaning = self._by_focus(ask)
        return signs | leaning | {f"{name}, if terse": each / (1 + len(ask.clues)) for name, each in leaning.items()}

    def chances(self, signs: Signs) -> Floats:
        """Log-probabilities."""
        weights = fitted("lines")
        scores = np.array([weights.get(name, 0) for name in signs]) @ np.array(list(signs.values()), np.float32)
        chances: Floats = scores - np.logaddexp.reduce(scores)
        return chances

    def _by_words(self, clues: Sequence[Clue]) -> Signs:
        if not clues:
            return {}
        in_words, scores = self._index.matches(clues)
        total, unmatched = scores.sum(0), scores == 0
        alike, in_block = np.zeros_like(scores), np.zeros_like(scores)
        for at, clue in enumerate(clues):
            if others := self._alike(clue.word):
                alike[at] = self._index.matches(others)[1].max(0) * clue.weight
            blocks = np.zeros(len(self._blocks), np.bool_)
            blocks[self._blocks[~unmatched[at]]] = blocks[self._paragraphs.get(stem(clue.word), [])] = True
            in_block[at] = blocks[self._blocks] * np.log(len(blocks) / (1 + blocks[self._blocks].sum()))
        return {
            "words": total / 10,
            "words beside the best": total / max(total.max(), 1e-6),
            "share of words": 1 - unmatched.mean(0),
            "share of the row": self._index.share_of_row(in_words),
            "like words": (alike * unmatched).sum(0) / 5,
            "words in the block": (in_block * unmatched).sum(0) / 5,
        }

    def _by_meaning(self, clues: Sequence[Clue]) -> Signs:
        if not clues:
            return {}
        own, setting = COSINE_GAIN * (self.vectors.reshape(-1, DIMENSIONS) @ _meaning_of(clues)).reshape(-1, 2).T
        return {"meaning": own, "meaning of the setting": setting, "meaning, in prose": own * self._standing["prose"]}

    def _by_focus(self, ask: Ask) -> Signs:
        at = [self.places[line] for line in ask.focus if line in self.places]
        before = self._by_words(ask.earlier) | self._by_meaning(ask.earlier)
        signs: Signs = {f"earlier {name}": before[name] for name in ("words beside the best", "meaning") if before}
        if not at:
            return signs
        own, setting = COSINE_GAIN * np.einsum("lpd,pd->pl", self.vectors, self.vectors[at[0]])
        same = {"block": self._blocks, "row": self._rows, "column": self._columns, "scope": self._scopes}
        signs |= {f"same {name}": np.isin(each, each[at]) for name, each in (*same.items(), ("unit", self._units))}
        signs["in focus"] = np.isin(np.arange(len(own)), at)
        signs["same term"] = np.isin(self._terms, [line.term for line in ask.focus if line.term])
        signs["near page"] = np.exp(-np.abs(self._pages[:, None] - self._pages[at]).min(1))
        return signs | {"like the focus": own, "like its setting": setting}

    def _alike_words(self, word: str) -> list[Clue]:
        cosines = self._word_vectors @ shared_lexicon().vector(word)
        nearest = np.argsort(-cosines)[:MOST_ALIKE]
        return [Clue(self._words[at], "", float(cosines[at])) for at in nearest if cosines[at] > ALIKE]


_rankers: WeakKeyDictionary[Catalogue, Ranker] = WeakKeyDictionary()


def ranker_of(catalogue: Catalogue, search: Search) -> Ranker | None:
    """None for reports with no figures."""
    if catalogue.lines and catalogue not in _rankers:
        _rankers[catalogue] = Ranker(catalogue, search)
    return _rankers.get(catalogue)


def terms_near(clues: Sequence[Clue], glossary: Glossary) -> list[str]:
    """The glossary's metrics that are nearest in meaning. No report need print them, so they are not ranked."""
    keys, vectors = _metric_vectors(glossary)
    cosines = vectors @ _meaning_of(clues)
    return [keys[at] for at in np.argsort(-cosines)[:MOST_METRICS] if cosines[at] > NEAR_METRIC] if clues else []


@lru_cache(maxsize=32)
def _metric_vectors(glossary: Glossary) -> tuple[list[str], Floats]:
    metrics = [term for term in glossary.terms.values() if term.metric and not term.key.endswith(ENDING_VARIANT)]
    return [term.key for term in metrics], np.array([query_vector(term.name) for term in metrics])


def _vector(text: str, stored: dict[str, Floats]) -> Floats:
    """A report that is read again during a turn may have other gists stored by now."""
    return stored[text] if text in stored else query_vector(text)


def _meaning_of(clues: Sequence[Clue]) -> Floats:
    return query_vector(" ".join(clue.word for clue in clues))


def _numbered(keys: Sequence[object]) -> NDArray[np.int64]:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _standing(line: Line) -> dict[str, float]:
    """What makes a line likely to be asked about at all."""
    return {
        "prose": line.prose,
        "consolidated": line.consolidated,
        "statement": line.statement is not None,
        "change": line.is_change,
        "printings": np.log(line.printings),
        "periods": min(len(line.cells), 3) / 3,
        "qualified": line.qualified,
        "total": "total" in line.row + line.column,
        "scoped": bool(line.scopes),
        "parent only": line.parent_only,
        "adjusted": line.is_adjusted,
        "money": unit_kind(line.unit) == "money",
        "long row": np.log(1 + len(line.row)),
    }
