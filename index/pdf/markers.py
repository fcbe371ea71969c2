"""Footnote markers, which would otherwise pass for digits of a figure, or for negative numbers."""

import re
from bisect import bisect_left
from operator import itemgetter

from index.pdf.words import Word

SMALLER = 0.9  # than the word that it marks
LEAST_RAISE, MOST_RAISE = 0.12, 0.75  # in sizes of that word
REACH = 2.2  # a marker may be set in a narrow column of its own
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_MARKER = re.compile(r"[(\[]?(?:\d{1,2}|[a-z]|[*†‡]+)[)\]]?(?:,? ?\(?(?:\d{1,2}|[a-z])\)?)*,?")


def without_markers(words: list[Word]) -> list[Word]:
    """A marker is small, and raised beside the word that it follows or the footnote that it leads."""
    if not words:
        return words
    usual = sorted(word[3] for word in words[::3])[len(words[::3]) * 3 // 4]
    small = [
        word
        for word in words
        if word[3] < SMALLER * usual and (word[4] in _ORDINAL_ENDINGS or _MARKER.fullmatch(word[4]))
    ]
    if not small:
        return words
    ordered = sorted(words, key=itemgetter(2))
    baselines = [word[2] for word in ordered]
    changed: dict[Word, Word | None] = {}
    runs: dict[int, tuple[float, Word]] = {}  # on each line, where the last marker ends and the word that it marks
    for marker in sorted(small):
        below = ordered[bisect_left(baselines, marker.baseline) : bisect_left(baselines, marker.baseline + usual)]
        edge, last = runs.get(round(marker.baseline), (-1e9, marker))
        hosts = [last] if marker.left - edge < marker.size else [word for word in below if _marks(marker, word)]
        if hosts:
            host = min(hosts, key=lambda word: abs(marker.left - word.right))
            so_far = changed.get(host) or host
            if host.left < marker.left and marker.text not in _ORDINAL_ENDINGS and changed.get(host, host):
                changed[host] = so_far._replace(marker=f"{so_far.marker}({marker.text.strip('()[],')})")
            changed[marker] = None
            runs[round(marker.baseline)] = marker.right, host
    return [kept for word in words if (kept := changed.get(word, word))]


def _marks(marker: Word, word: Word) -> bool:
    if (
        marker.size >= SMALLER * word.size
        or not LEAST_RAISE < (word.baseline - marker.baseline) / word.size < MOST_RAISE
    ):
        return False
    return (
        -0.4 < (marker.left - word.right) / word.size < REACH or -0.4 < (word.left - marker.right) / word.size < REACH
    )
