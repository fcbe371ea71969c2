"""Finds the lines whose labels share a question's words."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.catalogue.line import Line
from assistant.glossary import Glossary, Term
from assistant.language.spelling import spell_out
from assistant.language.words import Words, content_words, stem

TABLE_WEIGHTS = (1.0, 0.85, 0.85, 0.45)  # row, column, section, context
PROSE_WEIGHTS = (1.0, 0.85, 0.6, 0.55)
TERM_WEIGHT = 4.0  # of naming a line's glossary term, about that of a fairly rare word
INHERITED_TERM = 0.9  # a row under a term's heading matches it a little less than a row that bears its name
EXPLAINED = 0.8  # of a word's best score; a line that gets this much has accounted for the word
WHOLE_ROW_BONUS = 3.0  # "Revenue" answers "revenue" better than "Deferred revenue, net of billings" does


class Clue(NamedTuple):
    word: str
    term: str = ""  # that the word helps to name
    weight: float = 1.0


def said_words(term: Term) -> Words:
    return tuple(dict.fromkeys(word for name in (term.name, *term.said) for word in spell_out(content_words(name))))


@lru_cache(maxsize=32)
def term_index(glossary: Glossary) -> "WordIndex":
    """For a term that a question names in words of its own."""
    terms = glossary.terms.values()
    return WordIndex([Line(t.name, t.unit, content_words(t.name), context=said_words(t), term=t.key) for t in terms])


class WordIndex:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        postings: dict[str, dict[int, float]] = defaultdict(dict)
        for at, line in enumerate(lines):
            fields = zip(
                PROSE_WEIGHTS if line.prose else TABLE_WEIGHTS,
                (line.row, line.column, line.section, line.context),
                strict=True,
            )
            for weight, words in sorted(fields):
                for word in words:
                    postings[stem(word)][at] = weight
            postings[f"={line.term}"][at] = 1.0 if line.rank is not None else INHERITED_TERM
        self._postings = {
            word: (np.array(list(found)), np.array(list(found.values()))) for word, found in postings.items()
        }
        self._row_words = np.array([max(1, len(set(line.row))) for line in lines])
        # Among equal matches, a statement's row with several periods comes first, and a printed change last.
        self._prior = np.array(
            [0.5 * bool(line.statement) + 0.1 * min(len(line.cells), 3) - line.is_change for line in lines]
        )
        self._prose = np.array([line.prose for line in lines], np.bool_)

    def count(self, word: str) -> int:
        return len(self._postings.get(stem(word), ((),))[0])

    def best(self, clues: Sequence[Clue], counts: Sequence[int], prose: bool = False) -> list[tuple[Line, float]]:
        """A round for each count. Each round drops the words that the last one's best line explained, so that a
        question on two things finds both. Scores are relative to the round's best."""
        clues = list(dict.fromkeys(clues))
        if not clues or not self._lines:
            return []
        in_words, scores = self.matches(clues)
        left = np.ones(len(clues), np.bool_)
        found: dict[Line, float] = {}
        for count in counts:
            total = scores[left].sum(0)
            whole_row = self.share_of_row(in_words[left])
            total = np.where((total > 0) & (self._prose == prose), total + WHOLE_ROW_BONUS * whole_row + self._prior, 0)
            order = [at for at in np.argsort(-total, kind="stable")[:count] if total[at] > 0]
            if not order:
                break
            found = {self._lines[at]: total[at] / total[order[0]] for at in order} | found
            left &= scores[:, order[0]] < EXPLAINED * scores.max(1)
        return list(found.items())

    def share_of_row(self, in_words: NDArray[np.float64]) -> NDArray[np.float64]:
        shares: NDArray[np.float64] = np.minimum(1, (in_words == 1).sum(0) / self._row_words)
        return shares

    def matches(self, clues: Sequence[Clue]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For each clue and line: the weight of the field that has the word, and the score, which counts rarity."""
        in_words, scores = np.zeros((2, len(clues), len(self._lines)))
        for row, clue in enumerate(clues):
            if posting := self._postings.get(stem(clue.word)):
                in_words[row, posting[0]] = posting[1]
            rarity = math.log(1 + len(self._lines) / len(posting[0])) if posting else 0
            scores[row] = rarity * in_words[row]
            if clue.term and (posting := self._postings.get(f"={clue.term}")):
                share = max(rarity, TERM_WEIGHT / sum(other.term == clue.term for other in clues))
                scores[row, posting[0]] = np.maximum(scores[row, posting[0]], share * posting[1])
            scores[row] *= clue.weight
        return in_words, scores
