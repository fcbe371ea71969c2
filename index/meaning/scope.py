"""Which statement of scale covers each table and paragraph. It may have been made pages earlier."""

import re
from collections import Counter

from index.meaning.blocks import Block, Grid, Text
from index.meaning.figures import parse_figure
from index.meaning.outline import ITEM, Placed
from index.meaning.periods import read_when
from index.meaning.scales import Stated, stated_scale
from index.meaning.units import counts_things

NEARBY_PAGES = 1
PROSE_SAMPLE = 150  # blocks after a statement of scale, in which to see whether prose relies on it
FOOTNOTES = 3  # blocks under a table in which its scale may be given
SIGNED_SHARE = 0.35  # where this many tables print currency signs, one without any holds no money
DISTINCTIVE_LENGTH = 5  # characters of a figure, as in "1,234", that is unlikely to recur by chance
HEADROOM = 5  # a borrowed scale must not make a figure many times larger than any under a stated scale
_SCALE_WORD = re.compile(r"illions|housands|illiers|akhs|undreds|rores|000|ILLIONS|HOUSANDS|nearest")
_BLANKET = re.compile(
    r"unless otherwise|except (?:as|where) (?:otherwise )?(?:noted|indicated|stated)|\btabular\b"
    r"|\b(?:amounts|figures|dollars|values|statements)\b[^.]{0,60}\b(?:are|is|been) (?:\w+ )?(?:\w+ )?(?:in"
    r"|to the nearest)\b"
)
_FOOTNOTED = re.compile(r"(?:\(?\w\) )?(?:[\w ]{0,30} are )?([Ii]n (?:thousands|millions|billions))[.,]")
_SIGNED = re.compile(r"[$£€¥₹]")
_MONEY_OR_SHARES = re.compile(r"[$£€¥₹]|\b(?:shares?|stock|options?|awards?|units|costs?|salar|sales|revenue)", re.I)


def scales_of(placed: list[Placed], decimal_comma: bool) -> list[Stated]:
    """One for each block."""
    grids = [entry.block for entry in placed if isinstance(entry.block, Grid)]
    signs_usual = sum(map(_is_signed, grids)) > SIGNED_SHARE * len(grids)
    bare_amounts = [_bare_amounts(entry.block) for entry in placed]
    own = [_own_scale(entry, placed[at + 1 : at + 1 + FOOTNOTES]) for at, entry in enumerate(placed)]
    known, largest = _scaled_figures(placed, own, decimal_comma)
    scales: list[Stated] = []
    blanket = for_prose = last = Stated()
    last_page = 0
    for at, entry in enumerate(placed):
        block = entry.block
        if isinstance(block, Text):
            if block.prominence and ITEM.match(block.text) and not entry.running:
                for_prose = Stated()
            if note := _blanket_note(placed, at):
                blanket = stated_scale(note)
                prose_is_bare = sum(bare_amounts[at : at + PROSE_SAMPLE]) > 0
                for_prose = blanket if prose_is_bare and not re.search(r"tabular|tables", note.lower()) else Stated()
            scales.append(for_prose)
            continue
        stated = own[at]
        in_columns = any(stated_scale(column).money for column in block.columns)
        by_row = bool(block.rows[0].cells and stated_scale(block.rows[0].label).money) and not blanket.money
        if not (stated.money or in_columns or by_row):
            if _holds_counts(block, entry.title):
                scales.append(stated)
                continue
            nearby = last if block.page - last_page <= NEARBY_PAGES else Stated()
            if entry.follows and not entry.introduction and _alike(block, entry.follows):
                borrowed = last
            elif twins := _scale_of_twins(block, known, blanket):
                borrowed = twins
            elif _is_signed(block) or not signs_usual:
                borrowed = blanket if blanket.money else nearby
            else:
                borrowed = Stated(shares=blanket.shares)
            if not signs_usual and any(read_when(column, True).year for column in block.columns):
                borrowed = borrowed.over(Stated(1.0))  # money, though nothing says so
            if not largest or _largest(block, decimal_comma) * (borrowed.money or 1) <= HEADROOM * largest:
                stated = stated.over(borrowed)
        elif stated.money == blanket.money:
            stated = stated.over(blanket)
        scales.append(stated)
        last, last_page = (stated_scale(" ".join(block.columns)).over(stated) if in_columns else stated), block.page
    return scales


def _own_scale(table: Placed, following: list[Placed]) -> Stated:
    if not isinstance(table.block, Grid):
        return Stated()
    stated = stated_scale(table.block.stub)
    for text in (*reversed(table.caption), table.introduction):
        stated = stated.over(stated_scale(text))
    for column in table.block.columns:
        if "except" in column:  # a note for the whole table, though it stands over some columns only
            stated = stated.over(stated_scale(column))
    for entry in following:
        if not isinstance(entry.block, Text):
            break
        if footnote := _FOOTNOTED.match(entry.block.text):
            stated = stated.over(stated_scale(footnote[1]))
    return stated


def _holds_counts(grid: Grid, title: str) -> bool:
    """People and sites are counted in full, whatever the scale of the tables around them."""
    words = " ".join([title, grid.stub, *grid.columns, *(row.label for row in grid.rows)])
    return counts_things(title) and not _is_signed(grid) and not _MONEY_OR_SHARES.search(words)


def _is_signed(grid: Grid) -> bool:
    return any(_SIGNED.search(cell.text) for row in grid.rows for cell in row.cells)


def _alike(grid: Grid, before: Placed) -> bool:
    assert isinstance(before.block, Grid)
    same_shape = len(grid.columns) == len(before.block.columns) or not any(grid.columns)
    same_shape = same_shape or min(len(grid.columns), len(before.block.columns)) > 5
    return same_shape and (
        _is_signed(grid) >= _is_signed(before.block) or not any(grid.columns) or grid.columns == before.block.columns
    )


def _largest(grid: Grid, decimal_comma: bool) -> float:
    """Among the columns that show a currency sign, if any does: the others may count shares."""
    cells = [cell for row in grid.rows for cell in row.cells]
    signed = {cell.column for cell in cells if _SIGNED.search(cell.text)}
    figures = (parse_figure(cell.text, decimal_comma) for cell in cells if cell.column in signed or not signed)
    return max((abs(figure.number) for figure in figures if figure and not figure.mark), default=0.0)


def _distinctive(grid: Grid) -> set[str]:
    texts = (cell.text.strip("$£€()-– ") for row in grid.rows for cell in row.cells)
    return {
        text
        for text in texts
        if len(text) >= DISTINCTIVE_LENGTH and text[-1] != "%" and text[-3] != "." and not text.endswith("000")
    }


def _scaled_figures(placed: list[Placed], own: list[Stated], decimal_comma: bool) -> tuple[dict[str, float], float]:
    """The figures of tables that state their scale, and the largest amount among them."""
    known: dict[str, float] = {}
    sizes = []
    for entry, stated in zip(placed, own, strict=True):
        if isinstance(entry.block, Grid) and stated.money:
            known |= dict.fromkeys(_distinctive(entry.block), stated.money)
            sizes.append(_largest(entry.block, decimal_comma) * stated.money)
    # The very largest may be a count of shares that the table's scale does not cover.
    return known, sorted(sizes)[int(0.9 * len(sizes))] if sizes else 0.0


def _scale_of_twins(grid: Grid, known: dict[str, float], blanket: Stated) -> Stated | None:
    """The scale under which the same figures are printed elsewhere."""
    figures = _distinctive(grid)
    votes = Counter(known[text] for text in figures if text in known)
    scale, count = votes.most_common(1)[0] if votes else (None, 0)
    return Stated(scale).over(blanket) if count >= max(2, 0.4 * len(figures)) else None


def _blanket_note(placed: list[Placed], at: int) -> str:
    """A statement of scale that is meant for all that follows, and not just for the next table."""
    block = placed[at].block
    assert isinstance(block, Text)
    if not _SCALE_WORD.search(block.text):
        return ""
    for sentence in re.split(r"(?<=[a-z)]{2}\.) ", block.text):
        rounded = re.sub(r"to the nearest (\w+)", r"in \1s", sentence)
        if (
            stated_scale(rounded).money
            and _BLANKET.search(sentence.lower())
            and not re.search(r"following table|:$", sentence)
        ):
            return rounded
    bracketed = re.search(r"\([^()]*\)(?: ?\((?:continued|unaudited)\))?$", block.text, re.IGNORECASE)
    if (
        bracketed
        and stated_scale(bracketed[0]).money
        and (block.prominence or block.text[0] == "(" or ITEM.match(block.text))
    ):
        following = [entry.block for entry in placed[at + 1 : at + 3]]
        if placed[at].running or (following and all(isinstance(other, Text) for other in following)):
            return bracketed[0]
    return ""


def _bare_amounts(block: Block) -> int:
    """Votes that prose writes "$3,588" for millions. Prose that spells out "million" means dollars by it."""
    if not isinstance(block, Text) or "$" not in block.text:
        return 0
    return sum(
        -2 if word else 1 for word in re.findall(r"\$ ?\d[\d,]*(?:\.\d)?(?!\d|[.,]\d)( ?[mb]illion)?", block.text)
    )
