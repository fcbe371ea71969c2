"""The words of a page with their positions, from pdfium's text layer."""

import ctypes
import re
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from index.report import Box

PLAIN, DISTINCT, BOLD = 0, 1, 2  # emphasis; DISTINCT is italic, or another font than the page's usual one
BOX_TO_SIZE = 1 / 1.12  # a font's box is about this much taller than its size; reported sizes are often wrong
SAME_SCRIPT = 0.82  # a character smaller than this share of its neighbour is a superscript
THICKEST_RULE = 3.0  # points
FEWEST_SIDEWAYS_WORDS = 40  # fewer, across the page's main direction, are a margin tab or an axis label

_RULES = re.compile(r"[.…·_=-](?:(?: ?[.…·]){3,}|[_=]{2,}|-{3,})|…|[\x00\x01\x03-\x08\u200b-\u200d\ufeff]")
_WORD = re.compile(r"[^\s\x02\ufffe][^\s$\x02\ufffe]*[\x02\ufffe]?")
_LINE_END_HYPHEN = str.maketrans({"\x02": "-", "\ufffe": "-", "\xad": "-", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi"})
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|[-,]bd", re.IGNORECASE)


class Word(NamedTuple):
    """In points from the top left, with the page turned so that the word reads from left to right."""

    left: float
    right: float
    baseline: float
    size: float
    text: str
    emphasis: int = PLAIN
    marker: str = ""  # the footnote markers raised after it


class Rule(NamedTuple):
    """A level line, in the same frame as the words."""

    height: float
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Sheet:
    """The words of a page that run in one direction."""

    words: list[Word]
    width: float  # of the page as displayed
    height: float
    turns: int = 0  # clockwise quarter turns from the reading direction to the page as displayed
    ocr: bool = False
    rules: Callable[[], list[Rule]] = list  # only tables need them, so they are read on demand

    def displayed(self, box: Box) -> Box:
        left, top, right, bottom = box
        if self.turns == 1:
            left, top, right, bottom = self.width - bottom, left, self.width - top, right
        elif self.turns == 2:
            left, top, right, bottom = self.width - right, self.height - bottom, self.width - left, self.height - top
        elif self.turns == 3:
            left, top, right, bottom = top, self.height - right, bottom, self.height - left
        return int(left * 10) / 10, int(top * 10) / 10, int(right * 10 + 1) / 10, int(bottom * 10 + 1) / 10


def _direct(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A pdfium function that takes plain addresses, so that `map` can fill an array with no Python per character."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, *arguments)(address)


_INT, _ADDRESS = ctypes.c_int, ctypes.c_void_p
_loose_box = _direct(pdfium.FPDFText_GetLooseCharBox, _INT, _INT, _ADDRESS)
_origin = _direct(pdfium.FPDFText_GetCharOrigin, _INT, _INT, _ADDRESS, _ADDRESS)
_angle = _direct(pdfium.FPDFText_GetCharAngle, ctypes.c_float, _INT)
_unicode = _direct(pdfium.FPDFText_GetUnicode, ctypes.c_uint, _INT)
_weight = _direct(pdfium.FPDFText_GetFontWeight, _INT, _INT)
_font = _direct(pdfium.FPDFText_GetFontInfo, ctypes.c_ulong, _INT, ctypes.c_char_p, ctypes.c_ulong, _ADDRESS)
_page_object = _direct(pdfium.FPDFPage_GetObject, _ADDRESS, _INT)
_object_type = _direct(pdfium.FPDFPageObj_GetType, _INT)
_bounds = _direct(pdfium.FPDFPageObj_GetBounds, _INT, _ADDRESS, _ADDRESS, _ADDRESS, _ADDRESS)


class TextLayer:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._frame = page.get_bbox()
        self._layer = page.get_textpage()
        self._handle = ctypes.cast(self._layer.raw, ctypes.c_void_p).value
        count = self._layer.count_chars()
        self.text: str = self._layer.get_text_range() if count > 0 else ""
        if len(self.text) != count:  # offsets in the text must be character indices
            codes = map(_unicode, repeat(self._handle), range(count))
            self.text = "".join(
                chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd" for code in codes
            )

    @cached_property
    def hidden(self) -> bool:
        """Whether the text is invisible, as when a scanner has laid its own reading over the picture of the page."""
        places = range(0, len(self.text), max(1, len(self.text) // 7))
        objects = filter(None, (pdfium.FPDFText_GetTextObject(self._layer, at) for at in places))
        return {pdfium.FPDFTextObj_GetTextRenderMode(text) for text in objects} == {
            pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
        }

    def sheets(self) -> list[Sheet]:
        """The page's main direction of reading first."""
        text = _RULES.sub(lambda found: " " * len(found[0]), self.text)
        spans = np.array([found.span() for found in _WORD.finditer(text)], dtype=np.int64).reshape(-1, 2)
        quarters = np.fromiter(map(_angle, repeat(self._handle), spans[:, 0].tolist()), float) / (np.pi / 2)
        upright = np.abs(quarters - np.round(quarters)) < 0.3  # italics lean; a watermark lies diagonally
        directions = np.round(quarters).astype(int) % 4
        width, height = self._page.get_size()
        sheets: list[Sheet] = []
        for direction, count in Counter(directions[upright].tolist()).most_common():
            if not sheets or count >= FEWEST_SIDEWAYS_WORDS:
                words = self._words(text, spans[upright & (directions == direction)], direction)
                turns = (direction + self._page.get_rotation() // 90) % 4
                sheets.append(Sheet(words, width, height, turns, self.hidden, cache(partial(self._rules, direction))))
        return sheets

    def _words(self, text: str, spans: NDArray[np.int64], direction: int) -> list[Word]:
        starts, ends = spans[:, 0].tolist(), spans[:, 1].tolist()
        left, first_right, bottom, size = self._boxes(starts, direction)
        _, right, last_bottom, last_size = self._boxes((spans[:, 1] - 1).tolist(), direction)
        lengths = spans[:, 1] - spans[:, 0]
        uneven = (last_size < size * SAME_SCRIPT) | (size < last_size * SAME_SCRIPT) | (right < first_right - 0.5)
        uneven |= (np.abs(last_bottom - bottom) > size * 0.3) | (right - left > size * (0.62 * lengths + 0.7))
        texts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        if not text.isascii() or "\x02" in text:
            texts = [word if word.isalnum() and word.isascii() else word.translate(_LINE_END_HYPHEN) for word in texts]
        columns = left.tolist(), right.tolist(), self._baselines(starts, direction).tolist(), size.tolist()
        words = list(map(Word, *columns, texts, self._emphases(text, spans[:, 0])))
        for at in np.flatnonzero(uneven & (lengths > 1))[::-1].tolist():
            words[at : at + 1] = self._pieces(text, starts[at], ends[at], direction, words[at].emphasis)
        across, down = self._page.get_size()[:: -1 if (direction + self._page.get_rotation() // 90) % 2 else 1]
        if size.min() > 1 and left.min() >= 0 and right.max() <= across and bottom.min() >= 0 and bottom.max() <= down:
            return words
        # Cropped out of a larger sheet, or too small to be meant for the reader.
        return [w for w in words if w.size > 1 and w.right > 0 and w.left < across and 0 < w.baseline < down]

    def _pieces(self, text: str, start: int, end: int, direction: int, emphasis: int) -> list[Word]:
        """Characters with no space between them that are not one word: a superscript, or two distant cells."""
        indices = range(start, end)
        left, right, _, size = (part.tolist() for part in self._boxes(indices, direction))
        pieces: list[Word] = []
        for at, baseline in enumerate(self._baselines(indices, direction).tolist()):
            character = text[start + at].translate(_LINE_END_HYPHEN)
            last = pieces[-1] if pieces else None
            if (
                last
                and abs(baseline - last.baseline) < 0.12 * last.size
                and -1 < (left[at] - last.right) / last.size < 0.4
            ):
                pieces[-1] = Word(
                    last.left, right[at], last.baseline, max(last.size, size[at]), last.text + character, emphasis
                )
            else:
                pieces.append(Word(left[at], right[at], baseline, max(size[at], 0.1), character, emphasis))
        return pieces

    def _boxes(self, indices: Sequence[int], direction: int) -> tuple[NDArray[np.float64], ...]:
        """Left, right, bottom and size of characters."""
        raw = np.zeros((len(indices), 4), np.float32)
        deque(map(_loose_box, repeat(self._handle), indices, range(raw.ctypes.data, 1 << 63, 16)), 0)
        left, right, top, bottom = self._sides(raw, direction)
        return left, right, bottom, (bottom - top) * BOX_TO_SIZE

    def _baselines(self, indices: Sequence[int], direction: int) -> NDArray[np.float64]:
        raw = np.zeros((len(indices), 2))
        xs, ys = range(raw.ctypes.data, 1 << 62, 16), range(raw.ctypes.data + 8, 1 << 62, 16)
        deque(map(_origin, repeat(self._handle), indices, xs, ys), 0)
        return self._turned(raw[:, 0], raw[:, 1], direction)[1]

    def _rules(self, direction: int) -> list[Rule]:
        page = ctypes.cast(self._page.raw, ctypes.c_void_p).value
        objects = map(_page_object, repeat(page), range(pdfium.FPDFPage_CountObjects(self._page)))
        paths = [handle for handle in objects if _object_type(handle) == pdfium.FPDF_PAGEOBJ_PATH]
        raw = np.zeros((len(paths), 4), np.float32)
        deque(map(_bounds, paths, *(range(raw.ctypes.data + 4 * field, 1 << 62, 16) for field in range(4))), 0)
        left, right, top, bottom = self._sides(raw, direction)
        level = (bottom - top < THICKEST_RULE) & (right - left > bottom - top)
        return list(map(Rule, bottom[level].tolist(), left[level].tolist(), right[level].tolist()))

    def _sides(self, corners: NDArray[np.float32], direction: int) -> tuple[NDArray[np.float64], ...]:
        """Left, right, top and bottom of boxes given by two opposite corners."""
        x1, y1 = self._turned(corners[:, 0].astype(float), corners[:, 1].astype(float), direction)
        x2, y2 = self._turned(corners[:, 2].astype(float), corners[:, 3].astype(float), direction)
        return np.minimum(x1, x2), np.maximum(x1, x2), np.minimum(y1, y2), np.maximum(y1, y2)

    def _turned(self, x: NDArray[np.float64], y: NDArray[np.float64], direction: int) -> tuple[Any, Any]:
        left, bottom, right, top = self._frame
        if direction % 2:
            return (top - y, right - x) if direction == 1 else (y - bottom, x - left)
        return (x - left, top - y) if direction == 0 else (right - x, y - bottom)

    def _emphases(self, text: str, starts: NDArray[np.int64]) -> list[int]:
        """Asking for every word's font is slow, so a line's first word speaks for itself and its last for the rest."""
        breaks = [found.start() for found in re.finditer("[\n\x02\ufffe]", text)]
        firsts = np.unique(np.searchsorted(starts, [0, *breaks]).clip(max=len(starts) - 1)).tolist()
        name = ctypes.create_string_buffer(128)
        fonts: list[tuple[bytes, int]] = []
        for first, following in zip(firsts, [*firsts[1:], len(starts)], strict=True):
            for at, count in ((first, 1), (following - 1, following - first - 1)):
                if count:
                    index = int(starts[at])
                    _font(self._handle, index, name, len(name), None)
                    fonts += [(name.value, _weight(self._handle, index))] * count
        counts = Counter(fonts)
        usual = max(counts, key=lambda font: counts[font] * (0.1 if _BOLD_FONT.search(font[0]) else 1))
        emphasis = {
            font: BOLD if _BOLD_FONT.search(font[0]) or font[1] > max(usual[1], 500) else int(font[0] != usual[0])
            for font in counts
        }
        return [emphasis[font] for font in fonts]
