"""Which header text stands over which columns."""

import re
from collections.abc import Sequence

from index.meaning.periods import DATE, read_when
from index.meaning.scales import stated_scale
from index.meaning.sections import names_period
from index.pdf.columns import Column
from index.pdf.lines import Line, Phrase, phrase_of

HEADER_GAP = 0.42  # font sizes: more than a space, so that crowded headers of two columns come apart
ALIGNED = 0.9  # font sizes between the edges or centres of text that is meant to line up


def read_headers(lines: list[Line], columns: list[Column], label_edge: float, wordy: list[tuple[float, float]]) -> tuple[list[str], str]:
    """Each column's text, and the text that belongs to the table as a whole."""
    stacks: list[list[str]] = [[] for _ in columns]
    extents = [[column.outer, column.right] for column in columns]
    stub: list[str] = []
    for line in reversed(lines):
        phrases = [piece for phrase in line.phrases for piece in _split(phrase, columns, line.size)]
        beside = [p for p in phrases if p.right < label_edge or (p is phrases[0] and p.centre < label_edge - line.size and len(phrases) > 1 and p.left < label_edge - 6 * line.size)]
        phrases = [phrase for phrase in phrases if phrase not in beside]
        phrases = [p for p in phrases if _under(p, extents) or not _under(p, wordy) or names_period(p.text)]
        alone = line is lines[0] and len(lines) > 1
        if len(phrases) == 1 and _covers_table(phrases[0], extents, alone):
            beside, phrases = beside + phrases, []
        stub[:0] = [phrase.text for phrase in beside]
        below = [" ".join(stack) for stack in stacks]
        for phrase, span in zip(phrases, _spans(phrases, extents, below, line.size), strict=True):
            for at in span:
                if stacks[at] and stacks[at][0] in [other.text for other in phrases] and below[at] != " ".join(stacks[at]):
                    stacks[at][0] += f" {phrase.text}"
                else:
                    stacks[at].insert(0, phrase.text)
            if len(span) == 1 and not below[span[0]]:
                extent = extents[span[0]]
                extent[:] = min(extent[0], max(phrase.left, extent[0] - 4 * line.size)), max(extent[1], phrase.right)
    return [re.sub(r"(?<=[a-z])- (?=[A-Za-z])", "-", " ".join(stack)) for stack in stacks], " ".join(stub)


def _covers_table(phrase: Phrase, extents: list[list[float]], topmost: bool) -> bool:
    """A note such as "(in millions)" that is above or centred over the figures, and not part of one column's header."""
    if not stated_scale(phrase.text).money or read_when(phrase.text).year:
        return False
    if topmost:
        return True
    middle = (extents[0][0] + extents[-1][1]) / 2
    return len(extents) == 1 or abs(phrase.centre - middle) < 0.12 * (extents[-1][1] - extents[0][0]) or len(_under(phrase, extents)) > 1 and "except" in phrase.text.lower()


def _split(phrase: Phrase, columns: list[Column], size: float) -> list[Phrase]:
    words = phrase.words
    touched = [column for column in columns if phrase.left < column.right and column.outer - size < phrase.right]
    if len(words) == 1 or not touched:
        return [phrase]
    dates = [found.span() for found in DATE.finditer(phrase.text.lower())]
    date_starts = {start for (_, end), (start, _) in zip(dates, dates[1:], strict=False) if not phrase.text[end:start].strip(", ")}
    cuts, offset = [0], 0
    for at in range(1, len(words)):
        offset += len(words[at - 1].text) + 1
        wide = words[at].left - words[at - 1].right > HEADER_GAP * size
        repeats = len(touched) > 1 and (offset in date_starts or words[at].text == words[cuts[-1]].text)
        if wide or repeats:
            cuts.append(at)
    if len(cuts) == 1 or len(cuts) > len(touched) + 1:
        return [phrase]
    return [phrase_of(words[start:end]) for start, end in zip(cuts, [*cuts[1:], len(words)], strict=True)]


def _under(phrase: Phrase, extents: Sequence[Sequence[float]]) -> list[int]:
    return [at for at, (left, right) in enumerate(extents) if min(right, phrase.right) - max(left, phrase.left) > 1]


def _spans(phrases: list[Phrase], extents: list[list[float]], below: list[str], size: float) -> list[list[int]]:
    if not phrases:
        return []
    if grouped := _by_repetition(phrases, extents, below, size):
        return grouped
    spans = [_directly_under(phrase, extents, size) for phrase in phrases]
    for at in {at for span in spans for at in span}:  # a column that two phrases touch goes to the nearer
        rivals = [n for n, span in enumerate(spans) if at in span]
        nearest = min(rivals, key=lambda n: (len(spans[n]) > 1, abs(phrases[n].centre - sum(extents[at]) / 2)))
        for n in rivals:
            if n != nearest:
                spans[n].remove(at)
    for n, phrase in enumerate(phrases):
        taken = {at for other, span in enumerate(spans) if other != n for at in span}
        if spans[n] and not _heads_one_column(phrase, spans[n], extents, below, size):
            spans[n] = _centred_span(phrase, spans[n], taken, extents, size)
    _spread_periods(phrases, spans, extents, below)
    return spans


def _directly_under(phrase: Phrase, extents: list[list[float]], size: float) -> list[int]:
    if under := _under(phrase, extents):
        return under
    distances = [max(left - phrase.right, phrase.left - right) for left, right in extents]
    nearest = distances.index(min(distances))
    between = extents[0][1] < phrase.centre < extents[-1][0]
    return [nearest] if distances[nearest] < 3 * size or between else []


def _heads_one_column(phrase: Phrase, under: list[int], extents: list[list[float]], below: list[str], size: float) -> bool:
    if len(under) > 1:
        return False
    left, right = extents[under[0]]
    aligned = min(abs(phrase.right - right), abs(phrase.centre - (left + right) / 2), abs(phrase.left - left))
    return not below[under[0]] or aligned < ALIGNED * size


def _centred_span(phrase: Phrase, under: list[int], taken: set[int], extents: list[list[float]], size: float) -> list[int]:
    """The widest run of free columns over which the phrase is centred."""
    first, last = under[0], under[-1]
    while first > 0 and first - 1 not in taken:
        first -= 1
    while last < len(extents) - 1 and last + 1 not in taken:
        last += 1
    runs = [
        (abs((extents[start][0] + extents[end][1]) / 2 - phrase.centre), start, end)
        for start in range(first, under[0] + 1)
        for end in range(under[-1], last + 1)
    ]
    best = min(runs)[0]
    _, start, end = max((run for run in runs if run[0] <= best + size), key=lambda run: run[2] - run[1])
    return list(range(start, end + 1)) if best < 3 * size else under


def _by_repetition(phrases: list[Phrase], extents: list[list[float]], below: list[str], size: float) -> list[list[int]]:
    """Headers that repeat, as in "2023 2022 Change 2023 2022 Change", show where each spanning header starts."""
    headed = [at for at, text in enumerate(below) if text and not re.fullmatch(r"notes?", text, re.IGNORECASE)]
    groups: list[list[int]] = []
    for at in headed:
        if groups and below[at] not in [below[other] for other in groups[-1]]:
            groups[-1].append(at)
        else:
            groups.append([at])
    if len(groups) != len(phrases) or len(groups) < 2 or len({len(group) for group in groups}) > 1 or len(groups[0]) < 2:
        return []
    fits = all(
        extents[group[0]][0] - 3 * size < phrase.centre < extents[group[-1]][1] + size
        for phrase, group in zip(phrases, groups, strict=True)
    )
    return groups if fits else []


def _spread_periods(phrases: list[Phrase], spans: list[list[int]], extents: list[list[float]], below: list[str]) -> None:
    """A period is set once over several columns, however it is aligned: each free column takes the nearest."""
    dated = [n for n, phrase in enumerate(phrases) if names_period(phrase.text) or read_when(phrase.text).flow]
    taken = {at for span in spans for at in span}
    for at in range(len(extents)):
        if at in taken or not dated or not below[at] or re.fullmatch(r"notes?", below[at], re.IGNORECASE):
            continue
        centre = sum(extents[at]) / 2
        n = min(range(len(phrases)), key=lambda n: abs(phrases[n].centre - centre))
        if n not in dated:
            continue
        above, own = read_when(phrases[n].text, True), read_when(below[at], True)
        peers = [read_when(below[other], True) for other in spans[n]]
        if (above.year and own.year) or (above.month and own.month) or (above.months and own.months):
            continue
        if any(bool(peer.year) != bool(own.year) for peer in peers) or (len(spans[n]) == 1 and not below[spans[n][0]] and below[at]):
            continue
        spans[n].append(at)
