"""Words from the picture of a page, for scans and for text layers that cannot be used."""

import re
from functools import cache
from statistics import median
from typing import Any

import numpy as np
import pypdfium2

from index.pdf.words import Sheet, TextLayer, Word

PIXELS_ACROSS = 2000  # the longer side: about 180 dots an inch, which keeps commas and points apart
THUMBNAIL_PIXELS = 200
FEWEST_CHARACTERS = 60  # fewer are a stamp or a page number on a scan
SOUND_SHARE = 0.6  # of a usable text layer's words, at least this many are words or figures
SOUND_SHARE_OF_SCAN = 0.93  # a scanner's own OCR that gets more words wrong gets digits wrong too
FAINTEST_INK = 24  # of 255 shades
PHOTOGRAPH_INK, PHOTOGRAPH_PIXELS = 0.4, 800  # a page so full is artwork, and any type on it is large
BLANK_INK = 0.004  # of the pixels
_SOUND = re.compile(
    r"(?<!\S)[(“\"'$£€+–—-]*(?:[^\W\d_][^\W\dA-Z_]*|[A-Z]+|[\d.,]+)(?:[-/’'&.,][^\W_]+)*[)%”\"'.,:;*]*(?!\S)"
    r"|(?<!\S)[^\w\s](?!\S)"
)
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0b\x0e-\x1f\x7f-\x9f\ue000-\uefff\ufffd]")
_LEADERS = re.compile(r"[._…=-]{2,}")
SAMPLE_CHARACTERS = 800


def is_garbled(text: str, sound_share: float = SOUND_SHARE) -> bool:
    """A font with no mapping to Unicode gives control codes or a jumble of signs."""
    sample = _LEADERS.sub(" ", text[:SAMPLE_CHARACTERS])
    words = len(sample.split())
    if len(_UNMAPPED.findall(sample)) > 0.2 * len(sample):
        return True
    return words > 10 and len(_SOUND.findall(sample)) < sound_share * words


def needs_ocr(page: pypdfium2.PdfPage, layer: TextLayer) -> bool:
    text = layer.text
    if len(text.strip()) >= FEWEST_CHARACTERS:
        return is_garbled(text, SOUND_SHARE_OF_SCAN if layer.hidden else SOUND_SHARE)
    # With a little text of its own, the page is a scan only if there is much more ink than that text would leave.
    return _ink(page) > BLANK_INK * (8 if text.strip() else 1)


def _ink(page: pypdfium2.PdfPage) -> float:
    """The share of the page that differs from its background."""
    bitmap = page.render(scale=THUMBNAIL_PIXELS / max(page.get_size()), grayscale=True)
    grey = bitmap.to_numpy().astype(int)
    return float((np.abs(grey - np.median(grey)) > FAINTEST_INK).mean())


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    settings = {"Global.log_level": "critical", "Global.use_cls": False, "Global.max_side_len": PIXELS_ACROSS}
    return RapidOCR(params=settings | {"EngineConfig.onnxruntime.intra_op_num_threads": 1})


def recognise(page: pypdfium2.PdfPage) -> Sheet:
    width, height = page.get_size()
    scale = (PIXELS_ACROSS if _ink(page) < PHOTOGRAPH_INK else PHOTOGRAPH_PIXELS) / max(width, height)
    result = _engine()(page.render(scale=scale).to_numpy())
    if not result.txts:
        return Sheet([], width, height, ocr=True)
    boxes = np.asarray(result.boxes) / scale
    # A scan is rarely quite straight, and rows are found by their height on the page.
    long = [box for box in boxes if box[1, 0] - box[0, 0] > 0.15 * width]
    slope = median((box[1, 1] - box[0, 1]) / (box[1, 0] - box[0, 0]) for box in long) if long else 0.0
    size = 0.8 * median(float(box[3, 1] - box[0, 1]) for box in boxes)
    words = []
    for box, text in zip(boxes.tolist(), result.txts, strict=True):
        left, right = box[0][0] + 0.1 * size, box[1][0] - 0.1 * size
        middle = sum(y for _, y in box) / 4 - slope * ((left + right) / 2 - width / 2)
        step = (right - left) / max(1, len(text))
        for found in re.finditer(r"\S+", text):
            start, end = left + found.start() * step, left + found.end() * step
            words.append(
                Word(
                    start,
                    end + max(0, step - 0.3 * size) * (found.end() < len(text)),
                    middle + 0.3 * size,
                    size,
                    found[0],
                )
            )
    return Sheet(words, width, height, ocr=True)
