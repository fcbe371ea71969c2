from hypothesis import given
from hypothesis import strategies as st

from index.meaning.assemble import assemble
from index.pdf.page import read_sheet
from index.pdf.words import Sheet, Word

TEXTS = ["Total", "net sales", "2023", "2022", "$", "1,200", "(35)", ")", "%", "—", "(a)", "Note", "7", "(in millions)"]
TEXTS += ["Year ended", "June 30,", "Change", "Balance at May 31, 2022", "Assets:", "Item 7", "3.10", "250", "of"]


@st.composite
def words(draw):
    """On a coarse grid, so that they often line up as tables do."""
    text, size = draw(st.sampled_from(TEXTS)), draw(st.sampled_from([5, 9, 9, 9, 14]))
    right = 130 + 70 * draw(st.integers(0, 4)) + draw(st.sampled_from([0, 0, 0, 6, 30]))
    baseline = 60 + 12 * draw(st.integers(0, 7)) - draw(st.sampled_from([0, 0, 0, 4]))
    return Word(right - 0.5 * size * len(text), right, baseline, size, text, draw(st.integers(0, 2)))


@given(st.lists(words(), min_size=15, max_size=45))
def test_any_arrangement_of_words_gives_facts_that_stand_in_a_block(page):
    report = assemble("id", "any.pdf", 1, read_sheet(Sheet(page, 612, 792), 1))
    for fact in report.facts:
        assert fact.block < len(report.tables if fact.kind == "cell" else report.passages)
        assert fact.location.bbox[1] < fact.location.bbox[3]
