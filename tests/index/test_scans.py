import random

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from index.pdf.document import draw_page
from index.pdf.ocr import is_garbled
from index.read import read_report
from tests.index.pages import HEIGHT, WIDTH, Pages, values

INVISIBLE = 3


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A crooked scan under a scanner's poor text, a blank page, and a picture with no words."""
    folder = tmp_path_factory.mktemp("scan")
    scan = draw_page(Pages(folder / "clean.pdf").income_statement().save(), 1, 2.5)
    page = Pages(folder / "scan.pdf")
    page.canvas.drawImage(ImageReader(scan.rotate(0.4, Image.BICUBIC, fillcolor="white")), 0, 0, WIDTH, HEIGHT)
    page.canvas.drawString(
        50, 700, "Net sa1es l,2OO Co$t of 5ales 7oo Gro55 profit and the net income 3B0 " * 2, INVISIBLE
    )
    page.turn().turn()
    shades = Image.frombytes("L", (4, 4), random.Random(1).randbytes(16)).resize((200, 200), Image.BICUBIC)
    page.canvas.drawImage(ImageReader(shades), 0, 0, WIDTH, HEIGHT)
    return read_report(page.save())


def test_a_scan_is_read_by_ocr_and_its_facts_say_so(report):
    assert values(report, "Other expense") == [-120e6, -60e6]
    assert all(fact.ocr for fact in report.facts)


def test_a_page_that_cannot_be_read_is_named_and_a_blank_one_is_not(report):
    assert report.unread_pages == (3,)


def test_a_font_without_a_mapping_is_told_from_real_text():
    sentence = "Net sales were $1,200 million (2022: $1,000 million), up 20% on the year before. " * 3
    assert not is_garbled(sentence)
    assert is_garbled("".join(chr(ord(letter) % 31 + 1) for letter in sentence))
