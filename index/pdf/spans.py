"""Which columns a piece of header text stands over.

The evidence, from the strongest down: the rule drawn under it, repetition in the headers below it, being the upper
line of a header already placed, and what it is centred over.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from index.meaning.periods import read_when
from index.meaning.sections import names_period
from index.pdf.columns import Column
from index.pdf.lines import Line, Phrase

Extent = tuple[float, float]  # left and right
Span = list[int]

# Distances are in multiples of the font size.
ALIGNED = 0.9  # between the edges or centres of text that is meant to line up
STACKED = 1.7  # between the baselines of one header's lines
NEAR = 3.0
_NOTES = re.compile(r"notes?(?: no\.?)?", re.IGNORECASE)


class _Placed(NamedTuple):
    phrase: Phrase
    baseline: float
    span: Span


def under(phrase: Phrase, extents: Sequence[Extent]) -> Span:
    return [at for at, (left, right) in enumerate(extents) if min(right, phrase.right) - max(left, phrase.left) > 1]


def _misalignment(phrase: Phrase, left: float, right: float) -> float:
    return min(abs(phrase.right - right), abs(phrase.centre - (left + right) / 2), abs(phrase.left - left))


def _is_period(phrase: Phrase) -> bool:
    return names_period(phrase.text) or (read_when(phrase.text).flow and "end" in phrase.text.lower())


class Spanner:
    """Takes a table's header lines from the bottom up."""

    def __init__(self, columns: list[Column], label_edge: float) -> None:
        self._columns, self._label_edge = columns, label_edge
        self._placed: list[_Placed] = []
        self._size = 0.0
        self.extents: list[Extent] = [(column.outer, column.right) for column in columns]
        self.texts = [""] * len(columns)

    def place(self, phrases: list[Phrase], line: Line, underlines: list[Extent]) -> list[Phrase]:
        """Adds the phrases to their columns' texts, and returns those that have any."""
        if not phrases:
            return []
        self._size = line.size
        ruled = [self._by_rule(phrase, phrases, underlines) for phrase in phrases]
        spans = ruled if all(ruled) else self._by_repetition(phrases) or self._by_position(phrases, line, ruled)
        below = list(self.texts)
        for phrase, span in zip(phrases[::-1], spans[::-1], strict=True):
            for at in span:
                self.texts[at] = f"{phrase.text} {self.texts[at]}".strip()
            if len(span) == 1 and not below[span[0]]:
                left, right = self.extents[span[0]]
                self.extents[span[0]] = min(left, max(phrase.left, left - 4 * line.size)), max(right, phrase.right)
            if span:
                self._placed.append(_Placed(phrase, line.baseline, span))
        return [phrase for phrase, span in zip(phrases, spans, strict=True) if span]

    def _by_rule(self, phrase: Phrase, phrases: list[Phrase], underlines: list[Extent]) -> Span:
        for left, right in underlines:
            if left < phrase.centre < right:
                shared = any(other is not phrase and left < other.centre < right for other in phrases)
                hugs = right - left < phrase.right - phrase.left + self._size  # underlined text, not a cell's border
                if shared or hugs or left < self._label_edge - 12 * self._size:
                    return []
                return [
                    at for at, column in enumerate(self._columns) if left < (column.left + column.right) / 2 < right
                ]
        return []

    def _by_repetition(self, phrases: list[Phrase]) -> list[Span]:
        """As in "2023 2022 Change 2023 2022 Change", or two periods over four columns with no other header."""
        usable = [at for at, text in enumerate(self.texts) if not _NOTES.fullmatch(text)]
        groups: list[Span] = []
        if not any(self.texts):
            each, rest = divmod(len(usable), len(phrases))
            if each and not rest and all(map(_is_period, phrases)):
                groups = [usable[start : start + each] for start in range(0, len(usable), each)]
        for at in (at for at in usable if self.texts[at]):
            if groups and self.texts[at] not in [self.texts[other] for other in groups[-1]]:
                groups[-1].append(at)
            else:
                groups.append([at])
        if (
            len(groups) != len(phrases)
            or len(groups) < 2
            or {len(group) for group in groups} != {max(2, len(groups[0]))}
        ):
            return []
        for phrase, group in zip(phrases, groups, strict=True):
            if (
                not self.extents[group[0]][0] - NEAR * self._size
                < phrase.centre
                < self.extents[group[-1]][1] + self._size
            ):
                return []
            if len(group) % 2 == 0 and self._is_centred_on_one(phrase):
                return []
        return groups

    def _by_position(self, phrases: list[Phrase], line: Line, ruled: list[Span]) -> list[Span]:
        settled = [span or self._sits_on(phrase, line.baseline) for phrase, span in zip(phrases, ruled, strict=True)]
        spans = [list(span) or self._directly_under(phrase) for phrase, span in zip(phrases, settled, strict=True)]
        for at in {at for span in spans for at in span}:  # a column that two phrases touch goes to the nearer
            rivals = [n for n, span in enumerate(spans) if at in span]
            centre = sum(self.extents[at]) / 2
            nearest = min(rivals, key=lambda n: (len(spans[n]) > 1, abs(phrases[n].centre - centre)))
            for n in rivals:
                if n != nearest and len(spans[n]) > 1:
                    spans[n].remove(at)
        for n, phrase in enumerate(phrases):
            if spans[n] and not settled[n] and not self._heads_one_column(phrase, spans[n]):
                taken = {at for other, span in enumerate(spans) if other != n for at in span}
                spans[n] = self._centred_over(phrase, spans[n], taken)
        self._spread_periods(
            phrases, spans, [n for n, phrase in enumerate(phrases) if _is_period(phrase) and not ruled[n]]
        )
        return spans

    def _sits_on(self, phrase: Phrase, baseline: float) -> Span:
        """The span of the header that the phrase sits squarely on, if it is no wider than that header's columns."""
        touched = under(phrase, self.extents)
        for lower in reversed(self._placed):
            if lower.phrase.left < phrase.right and phrase.left < lower.phrase.right:
                close = lower.baseline - baseline < STACKED * self._size
                fits = set(touched) <= set(lower.span)
                aligned = _misalignment(phrase, lower.phrase.left, lower.phrase.right) < ALIGNED * self._size / 2
                return lower.span if close and fits and aligned else []
        return []

    def _is_centred_on_one(self, phrase: Phrase) -> bool:
        """As the upper line of one column's header is. A header over an even number of columns falls between two."""
        lowers = [lower.phrase for lower in self._placed if len(lower.span) == 1]
        if _is_period(phrase):  # one that is flush right may still span several
            lowers = [lower for lower in lowers if abs(lower.right - phrase.right) > 1]
            return any(abs(lower.centre - phrase.centre) < ALIGNED * self._size / 2 for lower in lowers)
        upper = [lower for lower in lowers if not names_period(lower.text) or abs(lower.right - phrase.right) > 1]
        return any(_misalignment(phrase, lower.left, lower.right) < ALIGNED * self._size / 2 for lower in upper)

    def _directly_under(self, phrase: Phrase) -> Span:
        if touched := under(phrase, self.extents):
            return touched
        distances = [max(left - phrase.right, phrase.left - right) for left, right in self.extents]
        nearest = distances.index(min(distances))
        between = self.extents[0][1] < phrase.centre < self.extents[-1][0]
        reach = NEAR * self._size * (1 if any(self.texts) else 2)  # figures keep to the right of a wide column
        return [nearest] if distances[nearest] < reach or between else []

    def _heads_one_column(self, phrase: Phrase, span: Span) -> bool:
        if len(span) > 1:
            return False
        aligned = _misalignment(phrase, *self.extents[span[0]]) < ALIGNED * self._size
        return aligned or not (self.texts[span[0]] or _is_period(phrase))

    def _centred_over(self, phrase: Phrase, span: Span, taken: set[int]) -> Span:
        """The widest run of free columns over which the phrase is centred."""
        first, last = span[0], span[-1]
        while first > 0 and first - 1 not in taken:
            first -= 1
        while last < len(self.extents) - 1 and last + 1 not in taken:
            last += 1
        runs = [
            (abs((self.extents[start][0] + self.extents[end][1]) / 2 - phrase.centre), start, end)
            for start in range(first, span[0] + 1)
            for end in range(span[-1], last + 1)
        ]
        best = min(runs)[0]
        _, start, end = max((run for run in runs if run[0] <= best + self._size), key=lambda run: run[2] - run[1])
        return list(range(start, end + 1)) if best < NEAR * self._size else span

    def _spread_periods(self, phrases: list[Phrase], spans: list[Span], periods: list[int]) -> None:
        """A period is set once over several columns, however it is aligned: each free column takes the nearest."""
        taken = {at for span in spans for at in span}
        for at, text in enumerate(self.texts):
            if at in taken or not periods or not text or _NOTES.fullmatch(text):
                continue
            centre = sum(self.extents[at]) / 2
            n = min(range(len(phrases)), key=lambda n: abs(phrases[n].centre - centre))
            if n not in periods or not all(self.texts[other] for other in spans[n]):
                continue
            above, own = read_when(phrases[n].text, True), read_when(text, True)
            if (above.year and own.year) or (above.month and own.month) or (above.months and own.months):
                continue
            if not spans[n] or any(
                bool(read_when(self.texts[other], True).year) == bool(own.year) for other in spans[n]
            ):
                spans[n] = [*spans[n], at]
