"""Footnote markers, which would otherwise pass for digits of a figure, or for negative numbers."""

import re
from bisect import bisect_left
from operator import itemgetter

from index.pdf.words import Word

SMALLER = 0.9  # than the word that it marks
LEAST_RAISE, MOST_RAISE = 0.12, 0.75  # in sizes of that word
REACH = 2.2  # a marker may be set in a narrow column of its own
_MARKER = re.compile(r"[(\[]?(?:\d{1,2}|[a-z]|[*†‡]+)[)\]]?(?:,? ?\(?(?:\d{1,2}|[a-z])\)?)*,?")


def without_markers(words: list[Word]) -> list[Word]:
    """A marker is small, and raised beside the word that it follows or the footnote that it leads."""
    if not words:
        return words
    usual = sorted(word[3] for word in words[::3])[len(words[::3]) * 3 // 4]
    small = [word for word in words if word[3] < SMALLER * usual and _MARKER.fullmatch(word[4])]
    if not small:
        return words
    ordered = sorted(words, key=itemgetter(2))
    baselines = [word[2] for word in ordered]
    dropped = set()
    edges: dict[int, float] = {}  # of the last marker on each line, since they come in runs
    for marker in sorted(small):
        below = ordered[bisect_left(baselines, marker.baseline) : bisect_left(baselines, marker.baseline + usual)]
        line = round(marker.baseline)
        if marker.left - edges.get(line, -1e9) < marker.size or any(_marks(marker, word) for word in below):
            dropped.add(marker)
            edges[line] = marker.right
    return [word for word in words if word not in dropped]


def _marks(marker: Word, word: Word) -> bool:
    if marker.size >= SMALLER * word.size or not LEAST_RAISE < (word.baseline - marker.baseline) / word.size < MOST_RAISE:
        return False
    return -0.4 < (marker.left - word.right) / word.size < REACH or -0.4 < (word.left - marker.right) / word.size < REACH
