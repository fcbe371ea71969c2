"""Figures too long for their column, whose last digits are printed on the next line."""

import re

from index.pdf.lines import Line, Phrase, phrase_of
from index.pdf.rows import WRAP_PITCH

# "12,5" is left alone: it may be a whole figure with a decimal comma.
_CUT_SHORT = re.compile(r"[$£€( -]*\d{1,3}(?:,|(?:,\d{3})+,\d{0,2})")
_WHOLE = re.compile(r"[$£€( -]*\d{1,3}(?:,\d{3})+(?:\.\d+)?\)?")


def join_wrapped_figures(lines: list[Line]) -> list[Line]:
    for line, below in zip(lines, lines[1:], strict=False):
        if len(line.phrases) > 1 and below.baseline - line.baseline < WRAP_PITCH * line.size:
            line.phrases = [_completed(phrase, below) for phrase in line.phrases]
    return [line for line in lines if line.phrases]


def _completed(start: Phrase, below: Line) -> Phrase:
    """Takes the rest of the figure out of the line below."""
    if not _CUT_SHORT.fullmatch(start.text):
        return start
    for rest in below.phrases:
        if start.left < rest.right and rest.left < start.right and _WHOLE.fullmatch(start.text + rest.text):
            below.phrases.remove(rest)
            last = start.words[-1]
            return phrase_of([*start.words[:-1], last._replace(text=last.text + rest.text)])
    return start
