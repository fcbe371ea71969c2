"""A table's header lines to the text of each column."""

import re
from collections.abc import Callable

from index.meaning.periods import DATE, read_when
from index.meaning.scales import stated_scale
from index.meaning.sections import names_period
from index.pdf.columns import Column
from index.pdf.lines import Line, Phrase, phrase_of
from index.pdf.spans import Extent, Spanner, under
from index.pdf.words import Rule

# Distances are in multiples of the font size.
HEADER_GAP = 0.42  # more than a space, so that crowded headers of two columns come apart
UNDERLINE_DROP = 1.0  # from a header's baseline to the rule under it, at most
RULE_JOINT_POINTS = 1.2  # a rule is often drawn cell by cell


def read_headers(
    lines: list[Line], columns: list[Column], label_edge: float, wordy: list[Extent], rules: Callable[[], list[Rule]]
) -> tuple[list[str], str]:
    """Each column's text, and the text that belongs to the table as a whole."""
    spanner = Spanner(columns, label_edge)
    stub: list[str] = []
    wrapped = _wrapped_note(lines)
    for line in reversed(lines):
        if line in wrapped:
            stub.insert(0, line.text)
            continue
        underlines = [] if _is_plain(line, spanner.extents) else _underlines(line, rules())
        phrases = [piece for phrase in line.phrases for piece in _split(phrase, columns, underlines, line.size)]
        phrases = [p for p in phrases if under(p, spanner.extents) or not under(p, wordy) or names_period(p.text)]
        over = [phrase for phrase in phrases if not _is_over_labels(phrase, line, label_edge)]
        if len(over) == 1 and _is_table_note(over[0], spanner.extents, line is lines[0] and len(lines) > 1):
            over = []
        placed = spanner.place(over, line, underlines)
        stub[:0] = [phrase.text for phrase in phrases if phrase not in placed]
    return [re.sub(r"(?<=[a-z])- (?=[A-Za-z])", "-", text) for text in spanner.texts], " ".join(stub)


def _wrapped_note(lines: list[Line]) -> list[Line]:
    """A statement of scale that takes two lines."""
    for pair in zip(lines, lines[1:], strict=False):
        upper, lower = (line.text for line in pair)
        opens = upper[0] == "(" and ")" not in upper and lower[-1] == ")"
        if opens and all(len(line.phrases) == 1 for line in pair) and stated_scale(f"{upper} {lower}").money:
            return list(pair)
    return []


def _is_plain(line: Line, extents: list[Extent]) -> bool:
    """Finding a page's rules is slow, and needless for a header to each column or one period over a few."""
    spans = [span for phrase in line.phrases if (span := under(phrase, extents))]
    if len(spans) == 1 and len(extents) <= 3 and names_period(line.phrases[-1].text):
        return True
    return spans == [[at] for at in range(len(extents))]


def _underlines(line: Line, rules: list[Rule]) -> list[Extent]:
    near = [rule for rule in rules if 0 < rule.height - line.baseline < UNDERLINE_DROP * line.size]
    joined: list[Extent] = []
    for left, right in sorted((rule.left, rule.right) for rule in near):
        if joined and left - joined[-1][1] < RULE_JOINT_POINTS:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined


def _is_over_labels(phrase: Phrase, line: Line, edge: float) -> bool:
    leads = phrase.left == line.left and len(line.phrases) > 1
    return phrase.right < edge or (leads and phrase.centre < edge - line.size and phrase.left < edge - 6 * line.size)


def _is_table_note(phrase: Phrase, extents: list[Extent], topmost: bool) -> bool:
    """A note such as "(in millions)" that is above or centred over the figures, and no part of one column's header."""
    if phrase.text.lower() == "(unaudited)":
        return True
    if not stated_scale(phrase.text).money or read_when(phrase.text).year:
        return False
    if topmost or len(extents) == 1 or len(under(phrase, extents)) > 1 and "except" in phrase.text.lower():
        return True
    left, right = extents[0][0], extents[-1][1]
    return abs(phrase.centre - (left + right) / 2) < 0.2 * (right - left)


def _split(phrase: Phrase, columns: list[Column], underlines: list[Extent], size: float) -> list[Phrase]:
    """The headers of neighbouring columns, where they are set too close to be told apart by the gap alone."""
    words = phrase.words
    touched = [column for column in columns if phrase.left < column.right and column.outer - size < phrase.right]
    if (
        len(words) == 1
        or not touched
        or (phrase.text[0] == "(" and phrase.text.count("(") == 1 and phrase.text[-1] == ")")
    ):
        return [phrase]
    dates = [found.span() for found in DATE.finditer(phrase.text.lower())]
    next_dates = {
        start for (_, end), (start, _) in zip(dates, dates[1:], strict=False) if not phrase.text[end:start].strip(", ")
    }
    cuts, offset = [0], 0
    for at in range(1, len(words)):
        before, word = words[at - 1], words[at]
        offset += len(before.text) + 1
        wide = word.left - before.right > HEADER_GAP * size
        repeats = offset in next_dates or word.text == words[cuts[-1]].text
        rule_ends = len(underlines) > 1 and any(before.right - 1 < right < word.left + 1 for _, right in underlines)
        if wide or (len(touched) > 1 and (repeats or rule_ends)):
            cuts.append(at)
    if len(cuts) == 1 and len(touched) > 1:  # or each part ends where a column does
        ends = [
            [at + 1 for at, word in enumerate(words) if abs(word.right - column.right) < 0.35 * size]
            for column in touched
        ]
        if all(ends) and ends[-1][0] == len(words) and not names_period(phrase.text):
            cuts += [end[0] for end in ends[:-1]]
    if len(cuts) == 1 or len(cuts) > len(touched) + 1:
        return [phrase]
    return [
        phrase_of(words[start:end]) for start, end in zip(cuts, [*cuts[1:], len(words)], strict=True) if end > start
    ]
