"""Lines of running text to paragraphs and headings."""

import re

from index.meaning.blocks import Text, enclose
from index.pdf.lines import Line, box_of
from index.pdf.words import BOLD, Sheet

PARAGRAPH_GAP = 1.25  # times the usual distance between lines
LONGEST_HEADING = 130  # characters
_BULLET = re.compile(r"[•▪●◦■·\uf0b7\uf0a7]|\(?(?:\d{1,2}|[a-z])\) [A-Z]")
_HAS_DIGIT = re.compile(r"\S*\d\S*")
_SMALL_WORDS = frozenset("a an and as at by for from in of on or per the to with vs. versus – — - &".split())


def read_paragraphs(lines: list[Line], margins: tuple[float, float], page: int, sheet: Sheet) -> list[Text]:
    if not lines:
        return []
    pitches = sorted(
        (below.baseline - above.baseline) / below.size
        for above, below in zip(lines, lines[1:], strict=False)
        if len(above.phrases[0].words) > 6
    )
    pitch = min(max(pitches[len(pitches) // 4], 1.1), 2.1) if len(pitches) > 3 else 1.25
    groups = [[lines[0]]]
    for above, line in zip(lines, lines[1:], strict=False):
        if _starts_paragraph(above, line, pitch, *margins):
            groups.append([])
        groups[-1].append(line)
    return [_text(group, page, sheet) for group in groups]


def _starts_paragraph(above: Line, line: Line, pitch: float, left: float, right: float) -> bool:
    if (
        line.baseline - above.baseline > PARAGRAPH_GAP * pitch * line.size
        or abs(line.size - above.size) > 0.15 * line.size
    ):
        return True
    opening, ending = line.phrases[0].text, above.phrases[-1].text
    if _BULLET.match(opening):
        return True
    if opening[0].islower():
        return False
    first = line.phrases[0].words[0]
    had_room = above.right + first.right - first.left + 3 * line.size < right
    if above.emphasis != line.emphasis and (had_room or ending[-1] in ".:"):
        return True
    if had_room and not ending.endswith((",", " and", " of", " the")):
        return ending[-1] in ".:" or above.right - left < 0.8 * (right - left) or above.left > left + 6 * line.size
    return ending[-1] == "." and line.left > above.left + line.size and len(above.phrases) == 1


def _text(lines: list[Line], page: int, sheet: Sheet) -> Text:
    text = ""
    boxes = {}
    for line in lines:
        if text and not (text[-1] == "-" and text[-2:-1].isalpha()):
            text += " "
        own = line.text
        if re.search(r"\d", own):
            words = line.words
            for found in _HAS_DIGIT.finditer(own):
                word = words[min(own.count(" ", 0, found.start()), len(words) - 1)]
                boxes[len(text) + found.start()] = sheet.displayed(box_of(word, word))
        text += own
    bbox = sheet.displayed(enclose([line.box for line in lines]))
    return Text(page, text, bbox, _prominence(text, lines), boxes, sheet.ocr)


def _prominence(text: str, lines: list[Line]) -> float:
    """Size counts most, then weight, then capitals."""
    if len(text) > LONGEST_HEADING or len(lines) > 3 or not re.search(r"[^\W\d]{2}", text) or text[0] in "(•*":
        return 0.0
    emphasis = min(line.emphasis for line in lines)
    numbered = re.match(r"(?:item|note|part) \w+\b", text, re.IGNORECASE)
    if (
        text[-1] in ",;"
        or (text[-1] in ".:" and not (emphasis and (numbered or len(text) < 60)))
        or _continues_sentence(text)
    ):
        return 0.0
    titled = len(lines) == 1 and all(not word[0].islower() or word in _SMALL_WORDS for word in text.split())
    if not (emphasis or text.isupper() or titled) or len(lines[0].phrases) > 2:
        return 0.0
    return round(lines[0].size) + (0.6 if emphasis == BOLD else 0.2 * emphasis) + 0.25 * text.isupper()


def _continues_sentence(text: str) -> bool:
    return text[0].islower() and not text[1:2].isupper()
