"""Which sub-headings of a table cover which rows, and names for the totals that are printed without one."""

import re
from dataclasses import dataclass
from functools import lru_cache

from index.meaning.blocks import Row
from index.meaning.periods import read_when, words_beside_period

INDENT_POINTS = 2.5  # less is jitter in the typesetting
CENTRED_POINTS = 30
SECTION_JOINER = " > "
TOTAL = re.compile(r"(?:sub-?|grand )?total\b|net cash\b|cash (?:flows? )?(?:provided|used|generated|from)", re.I)
_MARKERS = re.compile(r"(?: ?(?:\( ?(?:[a-z]|\d{1,2})(?: ?, ?(?:[a-z]|\d{1,2}))* ?\),?|\[\d\]|[*†‡]+))+(?=:?$| \()")
_LEADERS = re.compile(r"(?: ?[.…·_]){3,}|…")
_NOTE_REFERENCE = re.compile(r" ?\((?:see )?notes? \d[\w, ]*\)", re.I)
_PLACEHOLDER = re.compile(
    r"(?:commitments|contingencies)(?:,| and) .{0,20}(?:contingen|commitments)", re.I
)  # covers no rows
_FILLER = frozenset("total subtotal net cash flow from by in of and the for used provided to use generated".split())
_PERIOD_FILLER = frozenset(
    "for the ended ending as of at on fiscal year years period and end unaudited restated".split()
)


@dataclass(slots=True)
class Line:
    """A row of figures, with the sub-headings over it."""

    number: int
    label: str
    sections: tuple[str, ...]
    row: Row
    opens: bool  # the first under its sub-heading


@dataclass(slots=True)
class _Section:
    name: str
    indent: float
    colon: bool
    dated: bool
    parent: bool = False  # another sub-heading follows it directly
    inner: float | None = None  # the indent of its first row


@lru_cache(maxsize=1 << 14)
def tidy_label(label: str) -> str:
    """Without dot leaders, footnote markers and references to notes."""
    label = _NOTE_REFERENCE.sub("", _LEADERS.sub(" ", label)).strip()
    return " ".join((_MARKERS.sub("", label) or label).split()).rstrip(": ")


def marker_of(row: Row) -> str:
    printed = _MARKERS.search(row.label) if row.label.endswith((")", "*")) else None
    return (printed[0].strip() if printed and printed.start() else "") + row.marker


@lru_cache(maxsize=1 << 14)
def names_period(label: str) -> bool:
    """Whether a label is a period and nothing else."""
    when = read_when(label, True)
    return any(when[:5]) and _PERIOD_FILLER.issuperset(words_beside_period(label))


def lines_of(rows: list[Row]) -> list[Line]:
    lines: list[Line] = []
    covering: list[_Section] = []
    after_heading = False
    for number, row in enumerate(rows):
        label = tidy_label(row.label)
        if not row.cells:
            if label and not _PLACEHOLDER.match(label):
                section = _Section(label, row.indent, row.label.endswith(":"), names_period(label))
                _open(covering, section, after_heading)
                after_heading = True
            continue
        closes = None
        if not label:
            label, closes = _name_unlabelled(row, lines, covering, after_heading)
        elif TOTAL.match(label):
            closes = _closed_by(label, covering, after_heading)
        if closes is None and row.label:
            while covering and _is_outside(row, covering[-1]):
                covering.pop()
        for section in covering:
            if section.inner is None:
                section.inner = row.indent
        named = covering if closes is None else covering[: closes + 1]
        lines.append(Line(number, label, tuple(section.name for section in named), row, after_heading))
        if closes is not None:
            del covering[closes:]
        after_heading = False
    return lines


def _open(covering: list[_Section], new: _Section, after_heading: bool) -> None:
    if new.dated and any(section.dated for section in covering) and not after_heading:
        del covering[max(at for at, section in enumerate(covering) if section.dated) :]
    elif after_heading:
        parent = covering[-1]
        parent.parent = True
        if parent.indent > new.indent + CENTRED_POINTS:  # a centred heading outranks all that came before it
            covering[:] = [section for section in covering if section.dated or section is parent]
            parent.indent = float("-inf")
        parent.indent, parent.inner = min(parent.indent, new.indent), new.indent
    else:
        while covering and _gives_way(covering[-1], new):
            covering.pop()
    covering.append(new)


def _gives_way(old: _Section, new: _Section) -> bool:
    if old.dated and not new.dated:
        return False
    if new.name.isupper() and not old.name.isupper():
        return True
    if new.indent > old.indent + INDENT_POINTS:
        return old.name.isupper() and new.name.isupper() and not (old.parent or new.colon)
    if new.indent < old.indent - INDENT_POINTS:
        return True
    # At one indent, style tells the levels apart.
    outranks = (old.name.isupper() and not new.name.isupper()) or (new.colon and not old.colon)
    return not outranks


def _is_outside(row: Row, section: _Section) -> bool:
    if section.inner is None or section.dated:
        return False
    return section.inner > section.indent + INDENT_POINTS >= row.indent


def _key_words(label: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"[a-z]+", label.lower())} - _FILLER


def _closed_by(label: str, covering: list[_Section], after_heading: bool) -> int | None:
    """The position of the section that a total ends."""
    words = _key_words(label)
    names = [_key_words(section.name) for section in covering]
    for fits in (words.__eq__, words.issuperset, words.issubset):
        for at in reversed(range(len(covering))):
            if words and names[at] and fits(names[at]) and not covering[at].dated:
                return None if after_heading else at
    if not covering or after_heading or covering[-1].dated or covering[-1].parent:
        return None
    return len(covering) - 1 if not words or (covering[-1].colon and "total" in label.lower()) else None


def _name_unlabelled(
    row: Row, lines: list[Line], covering: list[_Section], after_heading: bool
) -> tuple[str, int | None]:
    if after_heading:
        return covering[-1].name, None if covering[-1].dated else len(covering) - 1
    if not lines:
        return "", None
    if all("%" in cell.text for cell in row.cells) and not any("%" in cell.text for cell in lines[-1].row.cells):
        return f"{lines[-1].label} (%)", None
    if not lines[-1].row.label and not lines[-1].label:
        return "", None  # a table without labels
    if not covering or covering[-1].dated:
        return "Total", None
    name = covering[-1].name
    if name.isupper() or name[1:2].islower():
        name = name.lower() if name.isupper() or name.istitle() else name[0].lower() + name[1:]
    return name.capitalize() if TOTAL.match(name) else f"Total {name}", len(covering) - 1
