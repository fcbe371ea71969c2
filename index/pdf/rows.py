"""A table's lines to rows, each with its whole label."""

import re
from dataclasses import dataclass

from index.meaning.blocks import Cell, Row
from index.pdf.columns import Column, column_of, digits_left
from index.pdf.lines import Line, Phrase, amounts_of, box_of
from index.pdf.words import Sheet

OFF_BASELINE = 0.85  # font sizes: figures this close to a label's line are centred on it, not on a line of their own
WRAP_PITCH = 1.6  # font sizes between the lines of one label, at most
FULL_LINE = 0.6  # of the room for labels: a shorter line did not wrap for lack of space
_OPEN_ENDED = re.compile(r"(?:\b(?:of|and|or|to|for|from|in|on|by|with|the|at|before|per|et|de|des|du)|[,&/(–—-])$")
_ENUMERATOR = re.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4}|[IVX]{1,4}|[A-H])[.)]?|[•·▪*–—-])")


@dataclass(slots=True)
class _Draft:
    label: str
    figures: list[Phrase]
    indent: float
    line: Line  # the last of its lines
    right: float  # of the label on that line


def read_rows(lines: list[Line], columns: list[Column], sheet: Sheet) -> list[Row]:
    drafts = _attach_off_baseline([_draft(line, columns) for line in lines])
    left = min(draft.indent for draft in drafts)
    widest = max([draft.right for draft in drafts if draft.right < columns[0].left], default=left)
    full = max(widest, left + FULL_LINE * (columns[0].outer - left))
    joined: list[_Draft] = []
    for at, draft in enumerate(drafts):
        last = joined[-1] if joined else None
        following = drafts[at + 1] if at + 1 < len(drafts) else None
        if last and not last.figures and _wraps(last, draft, full):
            joined[-1] = _Draft(
                _join_lines(last.label, draft.label), draft.figures, last.indent, draft.line, draft.right
            )
        elif last and last.figures and not draft.figures and _hangs_below(last, draft, following):
            last.label, last.line = _join_lines(last.label, draft.label), draft.line
        else:
            joined.append(draft)
    return [
        Row(draft.label, [_cell(figure, columns, sheet) for figure in draft.figures], draft.indent, _marker(draft.line))
        for draft in joined
    ]


def _marker(line: Line) -> str:
    return "" if line.phrases[0].figure else "".join([word.marker for word in line.phrases[0].words])


def _join_lines(first: str, second: str) -> str:
    return first + second if first.endswith("-") and first[-2:-1].isalpha() else f"{first} {second}".strip()


def _cell(figure: Phrase, columns: list[Column], sheet: Sheet) -> Cell:
    words = figure.words
    # A sign that stands apart at the column's edge is left out of the box.
    first = words[1] if len(words) > 1 and digits_left(figure) - words[0].right > words[0].size else words[0]
    text = re.sub(r"(?<=[$£€(]) | (?=[)%])", "", figure.text)
    return Cell(column_of(figure, columns), text, sheet.displayed(box_of(first, words[-1])))


def _draft(line: Line, columns: list[Column]) -> _Draft:
    figures = [figure for figure in amounts_of(line) if figure.right > columns[0].left]
    phrases = _label_phrases(line, figures, columns[0])
    if len(phrases) > 1 and _ENUMERATOR.fullmatch(phrases[0].text):
        phrases = phrases[1:]
    if not phrases:
        return _Draft("", figures, line.left, line, 0.0)
    label = " ".join(phrase.text for phrase in phrases if phrase.text not in ("$", "£", "€"))
    return _Draft(label, figures, phrases[0].left, line, phrases[-1].right)


def _label_phrases(line: Line, figures: list[Phrase], first: Column) -> list[Phrase]:
    if not figures:
        return [phrase for phrase in line.phrases if phrase.left < first.right]
    # Text in a column of figures, such as "n/a", is no part of the label.
    leading = [
        phrase
        for phrase in line.phrases
        if phrase.left < figures[0].left
        and (phrase.right < first.left + 1 or (phrase is line.phrases[0] and phrase.left < first.outer - line.size))
    ]
    if len(leading) > 1 or (leading and not leading[0].figure):
        return leading
    # The label may follow a column of figures, such as the number of shares held.
    return [p for p in line.phrases if p.left < figures[-1].left and not p.figure and len(p.text) > 4] or leading


def _attach_off_baseline(drafts: list[_Draft]) -> list[_Draft]:
    """Figures centred beside a label of two lines, or set a little above or below their label."""
    kept: list[_Draft] = []
    used = -1
    for at, draft in enumerate(drafts):
        if at == used:
            continue
        if draft.figures:
            reach = OFF_BASELINE * draft.line.size
            above = kept[-1] if kept and draft.line.baseline - kept[-1].line.baseline < reach else None
            below = drafts[at + 1] if at + 1 < len(drafts) else None
            if above and (not above.figures or not draft.label):
                kept.pop()
                draft = _Draft(
                    _join_lines(above.label, draft.label),
                    above.figures + draft.figures,
                    above.indent,
                    draft.line,
                    above.right,
                )
            if (
                below
                and not below.figures
                and below.line.baseline - draft.line.baseline < reach
                and not _leads(below, drafts[at + 2 : at + 3], reach)
            ):
                indent = draft.indent if draft.label else below.indent
                draft = _Draft(_join_lines(draft.label, below.label), draft.figures, indent, below.line, below.right)
                used = at + 1
        kept.append(draft)
    return kept


def _leads(draft: _Draft, following: list[_Draft], reach: float) -> bool:
    return any(other.figures and other.line.baseline - draft.line.baseline < reach for other in following)


def _continues(label: str) -> bool:
    return label[:1].islower() and not re.match(r"[a-z][A-Z]|[a-z]{1,3}[.)] ", label)


def _is_open(label: str) -> bool:
    return bool(_OPEN_ENDED.search(label)) or label.count("(") > label.count(")")


def _wraps(above: _Draft, below: _Draft, full: float) -> bool:
    """Whether a line without figures is the start of the next line's label, and not a sub-heading."""
    if "par value" in above.label and re.match(
        r"[\d,. ]*(?:authori[sz]ed|issued|outstanding|shares)", below.label, re.I
    ):
        return True
    if (
        not below.label
        or above.label.endswith(":")
        or below.line.baseline - above.line.baseline > 1.4 * WRAP_PITCH * below.line.size
    ):
        return False
    if _continues(below.label) or (_is_open(above.label) and above.label[-1] not in "–—"):
        return True
    first = below.line.phrases[0].words[0]
    no_room = above.right + first.right - first.left + first.size > full
    alike = above.line.phrases[0].words[0].emphasis == first.emphasis and above.label.isupper() == below.label.isupper()
    close = below.line.baseline - above.line.baseline < WRAP_PITCH * below.line.size
    if below.label[0] == "(" and below.label[-1] == ")" and close:
        return True
    return no_room and alike and close and below.indent > above.indent - 1


def _hangs_below(above: _Draft, below: _Draft, following: _Draft | None) -> bool:
    """Whether a line without figures ends the label of the row above."""
    if below.line.baseline - above.line.baseline > WRAP_PITCH * below.line.size or below.label.endswith(":"):
        return False
    if following and following.figures and _continues(following.label) and not _is_open(above.label):
        return False
    return bool(above.label) and (
        _continues(below.label) or _is_open(above.label) or bool(re.fullmatch(r"\(.*\)", below.label))
    )
