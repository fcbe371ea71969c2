"""Where each block stands in the report: the headings over it, and the words that introduce a table."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from index.meaning.blocks import Block, Grid, Text
from index.meaning.scales import stated_scale
from index.meaning.sections import names_period, tidy_label

RUNNING_PAGES = 5  # text in the same place on this many pages is a running header or footer
EDGE_BLOCKS = 4  # how far from the top or bottom of a page such text is looked for
SHORT_LINE = 160  # characters: a line of a caption, as against a paragraph
SENTENCE_SPACES = 4  # with fewer, a line that ends in a colon or a full stop is a caption
CAPTION_LINES = 5
HEADING_PAGES = 6  # how long an unnumbered heading lasts; a cover's large type would otherwise cover everything
ITEM_RANK, NOTE_RANK = 200.0, 100.0  # above any size of type
ITEM = re.compile(r"item \d{1,2}[abc]?\b", re.IGNORECASE)
_NOTE = re.compile(r"note \d{1,2}\b", re.IGNORECASE)
_NOT_HEADING = re.compile(
    r"\(?(?:unaudited|continued|table of contents|part [iv]+|item [\d, ABC]+)\)?|(?:see|the) (?:accompanying|notes).*",
    re.I,
)
_FOOTER = re.compile(
    r"(?:see|the|refer to) (?:the )?(?:accompanying |attached )?notes (?:to|are|on|form|an)\b|see accompanying"
    r"|\(?continued",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z\d)]{2}\.) (?=[A-Z])")


@dataclass(slots=True)
class Placed:
    block: Block
    headings: tuple[str, ...] = ()
    running: bool = False  # a running header, footer or page number
    caption: list[str] = field(default_factory=list)  # of a table: the lines above it, from the top down
    introduction: str = ""  # of a table: the sentence before those lines
    follows: "Placed | None" = None  # the table before it, where no paragraph comes between them

    @property
    def title(self) -> str:
        own = " ".join([self.introduction, *self.caption]).strip()
        return own or (self.follows.title if self.follows else "")


def outline(blocks: list[Block]) -> list[Placed]:
    running = _running_text(blocks)
    placed: list[Placed] = []
    stack: list[tuple[float, int, str]] = []  # rank, page, text
    headings: tuple[str, ...] = ()
    after_heading = False
    for at, block in enumerate(blocks):
        if at in running:
            placed.append(Placed(block, headings, running=True))
            continue
        if stack and (not placed or placed[-1].block.page != block.page or placed[-1].running):
            stack = [entry for entry in stack if entry[0] >= NOTE_RANK or block.page - entry[1] <= HEADING_PAGES]
        if isinstance(block, Text) and (rank := _rank(block)):
            nests = after_heading and rank < NOTE_RANK
            while stack and (stack[-1][0] < rank or (stack[-1][0] == rank and not nests)):
                stack.pop()
            # Of two like headings in a row, the first covers the second and its later peers.
            if stack and stack[-1][0] == rank:
                stack[-1] = (rank + 0.01, *stack[-1][1:])
            stack = [entry for entry in stack if entry[2] != tidy_label(block.text)]
            stack.append((rank, block.page, tidy_label(block.text)))
            after_heading = True
        else:
            after_heading = False
        headings = tuple(text for _, _, text in stack)
        here = Placed(block, headings)
        if isinstance(block, Grid):
            _introduce(here, placed)
        placed.append(here)
    return placed


def _rank(text: Text) -> float:
    if not text.prominence or _NOT_HEADING.fullmatch(text.text) or names_period(text.text):
        return 0.0
    if len(text.text) < 60 and stated_scale(text.text).money and re.match(r"(?:\w+ )?in ", text.text, re.IGNORECASE):
        return 0.0
    return ITEM_RANK if ITEM.match(text.text) else NOTE_RANK if _NOTE.match(text.text) else text.prominence


def _running_text(blocks: list[Block]) -> set[int]:
    by_page = defaultdict(list)
    for at, block in enumerate(blocks):
        by_page[block.page].append(at)
    running = set()
    places = defaultdict(list)
    for page in by_page.values():
        page.sort(key=lambda at: blocks[at].bbox[1])
        for at in {*page[:EDGE_BLOCKS], *page[-2:]}:
            block = blocks[at]
            if isinstance(block, Text) and len(block.text) < SHORT_LINE:
                words = re.sub(r"[\d\W]+", "", block.text.lower())
                if len(words) < 2 or words == "tableofcontents":
                    running.add(at)
                elif words not in ("note", "item"):
                    places[words, round(block.bbox[1] / 12) if at in page[:EDGE_BLOCKS] else -1].append(at)
    for same in places.values():
        pages = sorted({blocks[at].page for at in same})
        if sum(later - earlier <= 2 for earlier, later in zip(pages, pages[1:], strict=False)) >= RUNNING_PAGES - 1:
            running.update(same)
    return running


def _introduce(table: Placed, before: list[Placed]) -> None:
    page = table.block.page
    for earlier in reversed(before[-3 * CAPTION_LINES :]):
        block = earlier.block
        if block.page < page - 2:  # one page between them may be blank
            return
        if isinstance(block, Grid):
            table.follows = earlier
            return
        if earlier.running:
            if block.page == page and stated_scale(block.text).money and table.caption:
                table.caption.append(block.text)
            continue
        if _is_footer(block.text):
            continue
        is_sentence = not block.prominence and block.text[-1] in ".:" and block.text.count(" ") >= SENTENCE_SPACES
        if is_sentence or len(block.text) > SHORT_LINE + 100 * (block.text[0] == "("):
            last = _SENTENCE_BREAK.split(block.text)
            announces = [part for part in last if re.search(r"\b(?:follow(?:s|ing)|tables?|below)\b|:$", part)]
            if announces and (block.page == page or block.text[-1] == ":" or not table.caption):
                table.introduction = announces[-1]
            elif not table.caption and block.page == page:
                table.introduction = last[-1]
            return
        if len(table.caption) < CAPTION_LINES and (block.page == page or not table.caption):
            table.caption.insert(0, block.text)


def _is_footer(text: str) -> bool:
    return len(text) < SHORT_LINE and bool(_FOOTER.match(text))
