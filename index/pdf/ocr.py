"""Words from the picture of a page, for scans and for text layers that cannot be used."""

import re
from functools import cache
from statistics import median
from typing import Any

import numpy as np
import pypdfium2

from index.pdf.words import Sheet, Word

PIXELS_ACROSS = 2000  # the longer side: about 180 dots an inch, which keeps commas and points apart
THUMBNAIL_PIXELS = 200
FEWEST_CHARACTERS = 60  # fewer are a stamp or a page number on a scan
SOUND_SHARE = 0.6  # of a usable text layer's words, at least this many are words or figures
BLANK_INK = 0.004  # of the pixels
_SOUND = re.compile(r"(?<!\S)[(“\"'$£€+–—-]*(?:[^\W\d_][^\W\dA-Z_]*|[A-Z]+|[\d.,]+)(?:[-/’'&.,][^\W_]+)*[)%”\"'.,:;*]*(?!\S)|(?<!\S)[^\w\s](?!\S)")
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0b\x0e-\x1f\x7f-\x9f\ue000-\uefff\ufffd]")
_LEADERS = re.compile(r"[._…=-]{2,}")
SAMPLE_CHARACTERS = 1200


def is_garbled(text: str) -> bool:
    """A font with no mapping to Unicode gives control codes or a jumble of signs."""
    sample = _LEADERS.sub(" ", text[:SAMPLE_CHARACTERS])
    words = len(sample.split())
    if len(_UNMAPPED.findall(sample)) > 0.2 * len(sample):
        return True
    return words > 10 and len(_SOUND.findall(sample)) < SOUND_SHARE * words


def needs_ocr(page: pypdfium2.PdfPage, text: str) -> bool:
    if len(text.strip()) >= FEWEST_CHARACTERS:
        return is_garbled(text)
    grey = page.render(scale=THUMBNAIL_PIXELS / max(page.get_size()), grayscale=True).to_numpy().astype(int)
    inked = np.abs(grey - np.median(grey)) > 24
    # With a little text of its own, the page is a scan only if there is much more ink than that text would leave.
    return bool(inked.mean() > BLANK_INK * (8 if text.strip() else 1))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    settings = {"Global.log_level": "critical", "Global.use_cls": False, "Global.max_side_len": PIXELS_ACROSS}
    return RapidOCR(params=settings | {"EngineConfig.onnxruntime.intra_op_num_threads": 1})


def recognise(page: pypdfium2.PdfPage) -> Sheet:
    width, height = page.get_size()
    scale = PIXELS_ACROSS / max(width, height)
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
            words.append(Word(start, end + max(0, step - 0.3 * size) * (found.end() < len(text)), middle + 0.3 * size, size, found[0]))
    return Sheet(words, width, height, ocr=True)
