"""Words to lines, and each line to phrases: runs of words with no wide gap between them."""

import re
from dataclasses import dataclass
from operator import itemgetter

from index.meaning.figures import CURRENCIES, DASHES, is_year, parse_figure
from index.pdf.words import SAME_SCRIPT, Word
from index.report import Box

# Distances are in multiples of the font size.
SAME_LINE = 0.42  # a superscript is raised by less; the next line is at least twice as far
PHRASE_GAP = 0.85  # wider than the spaces of justified text, mostly
WIDEST_SPACE = 4.0
KERNING_GAP = 0.07  # a narrower "space" lies inside a word
LOOSE_KERNING_GAP = 0.19  # a true space is at least a fifth of the size
THOUSANDS_GAP = 0.55  # a space that groups digits is never wider
SUFFIX_GAP = 2.5  # a closing bracket or percent sign may be set in a table column of its own
ASCENT, DESCENT = 0.78, 0.2

_SUFFIX = re.compile(r"\)? ?(?:%|pts?|bps?|ppts?|x|¢)? ?\)?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:\([a-z]\),? ?)+|[*†‡]+")
_DIGIT_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?\)?%?")
_LEADING_GROUP = re.compile(rf"[{DASHES}(+ ]*\d{{1,3}}(?: \d{{3}})*")
# A range fills a cell as a figure does, but is no single fact.
_RANGE = re.compile(r"(?=.*[.%$])[$£€]? ?[\d.,]+ ?%? ?(?:[-–—]|to) ?[$£€]? ?[\d.,]+ ?%?")
_SHORT_WORDS = frozenset(("and", "as", "for", "from", "in", "of", "the", "to", "was", "were"))
_HEADING_FIGURE = re.compile(
    r"(?:19|20)\d\d(?: ?(?:\(\w\)|\*+))+|\(?(?:[^\d\s]{1,4} ?)?000\)?|\d+ (?:years?|months?|days)", re.I
)
_FIGURE_START = frozenset(f"0123456789(.+$£€¥₹{DASHES}")


@dataclass(slots=True)
class Phrase:
    words: list[Word]
    text: str
    left: float
    right: float
    figure: bool

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


@dataclass(slots=True)
class Line:
    phrases: list[Phrase]
    baseline: float
    size: float

    @property
    def left(self) -> float:
        return self.phrases[0].left

    @property
    def right(self) -> float:
        return self.phrases[-1].right

    @property
    def text(self) -> str:
        return " ".join([phrase.text for phrase in self.phrases])

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def box(self) -> Box:
        return self.left, self.baseline - ASCENT * self.size, self.right, self.baseline + DESCENT * self.size

    @property
    def emphasis(self) -> int:
        return min(self.phrases[0].words[0].emphasis, self.phrases[-1].words[-1].emphasis)


def box_of(first: Word, last: Word) -> Box:
    return first.left, first.baseline - ASCENT * first.size, last.right, first.baseline + DESCENT * first.size


def phrase_of(words: list[Word]) -> Phrase:
    text = " ".join([word[4] for word in words])
    figure = len(words) < 8 and (
        parse_figure(text) is not None or (text[-1] in "%0123456789" and bool(_RANGE.fullmatch(text)))
    )
    return Phrase(words, text, words[0].left, words[-1].right, figure)


def group_lines(words: list[Word]) -> list[Line]:
    """From the top down."""
    # From the bottom up, so that a line is anchored on its text and its superscripts join it.
    ordered = sorted(words, key=itemgetter(2), reverse=True)
    lines = []
    start, reach = 0, float("inf")
    for at, word in enumerate(ordered):
        if word[2] < reach:
            if at:
                lines.append(_line(ordered[start:at]))
            start, reach = at, word[2] - SAME_LINE * min(word[3], 14)
    if ordered:
        lines.append(_line(ordered[start:]))
    return lines[::-1]


def _line(words: list[Word]) -> Line:
    typical = words[len(words) // 2]
    words.sort()
    runs: list[list[Word]] = []
    run: list[Word] = []
    edge = -1e9
    for word in words:
        gap = (word[0] - edge) / word[3]
        if gap > PHRASE_GAP:
            run = [word]
            runs.append(run)
        elif gap > KERNING_GAP and not (
            (len(word[4]) == 1 or len(run[-1][4]) == 1) and _is_split_word(run[-1], word, gap)
        ):
            run.append(word)
        else:
            last = run[-1]
            if gap < -0.3 and word.text == last.text:
                continue  # printed twice, to look bold
            # An "f" overhangs the space after it, and a currency sign starts a figure of its own.
            overhang = (last.text[-1] == "f" or word.text[0] in "fj") and min(len(last.text), len(word.text)) > 1
            if (
                gap < -0.6
                or overhang
                or word.text in _SHORT_WORDS
                or (word.text[0] == "$" and last.text[-1] != "(" and not last.text.isupper())
            ):
                run.append(word)
            else:
                run[-1] = last._replace(right=word.right, text=last.text + word.text)
        edge = word[1]
    if len(runs) == len(words) > 2 and _is_justified(words):
        runs = [words]
    phrases = [phrase_of(run) for run in runs]
    if len(phrases) > 1 or phrases[0].text[0] in _FIGURE_START:
        phrases = _tidy_figures(phrases, typical.size)
    return Line(phrases, typical.baseline, typical.size)


def _is_justified(words: list[Word]) -> bool:
    """A line of prose stretched across a narrow column has wide spaces, but they are all alike."""
    gaps = [after.left - before.right for before, after in zip(words, words[1:], strict=False)]
    alike = max(gaps) < min(1.15 * min(gaps), WIDEST_SPACE * words[0].size)
    return alike and any(word.text.islower() and len(word.text) > 2 for word in words[1:])


def _is_split_word(first: Word, second: Word, gap: float) -> bool:
    """Kerning can set a word's last letters a little apart, and small capitals their initial."""
    if len(first.text) == 1:
        return first.text.isupper() and second.text.isupper() and second.size < SAME_SCRIPT * first.size
    stray = second.text.islower() and second.text.isalpha() and len(second.text) == 1 and second.text not in "aàyx"
    return stray and gap < LOOSE_KERNING_GAP and first.text.isalpha()


def _tidy_figures(phrases: list[Phrase], size: float) -> list[Phrase]:
    """One phrase for each figure, with its currency sign, brackets and percent sign."""
    pieces = [piece for phrase in phrases for piece in _split_figures(phrase, len(phrases) > 1)]
    tidy: list[Phrase] = []
    for piece in pieces:
        last = tidy[-1] if tidy else None
        if last and not piece.figure and last.figure and _FOOTNOTE.fullmatch(piece.text):
            continue
        if last and (
            (piece.figure and _is_prefix(last.text))
            or (last.figure and piece.left - last.right < SUFFIX_GAP * size and _SUFFIX.fullmatch(piece.text))
        ):
            joined = phrase_of(last.words + piece.words)
            if joined.figure:
                tidy[-1] = joined
                continue
        tidy.append(piece)
    return tidy


def _is_prefix(text: str) -> bool:
    return len(text) < 6 and (text == "(" or (text.rstrip("( ").lower() in CURRENCIES and not text.isalpha()))


def _split_figures(phrase: Phrase, in_row: bool) -> list[Phrase]:
    """Figures set so close that they look like one phrase, and a currency sign close behind a label."""
    words = phrase.words
    if len(words) == 1 or (
        phrase.figure
        and _RANGE.fullmatch(phrase.text)
        and words[-1].left - words[-2].right < THOUSANDS_GAP * words[-1].size
    ):
        return [phrase]
    if phrase.text[0] not in _FIGURE_START or re.search(r"[A-Za-z]{2}", phrase.text):
        if in_row and _is_prefix(words[-1].text):
            return [*_split_figures(phrase_of(words[:-1]), in_row), phrase_of(words[-1:])]
        return [phrase]
    groups = [[words[0]]]
    for word in words[1:]:
        last = groups[-1][-1]
        so_far = " ".join(member.text for member in groups[-1])
        close = word.left - last.right < THOUSANDS_GAP * word.size
        if close and word.text in DASHES and word is not words[-1] and last.text[-1] not in "$£€":
            return [phrase]  # a range
        if (
            _is_prefix(so_far)
            or _SUFFIX.fullmatch(word.text)
            or (close and _DIGIT_GROUP.fullmatch(word.text) and _LEADING_GROUP.fullmatch(so_far))
            or (close and so_far in f"+{DASHES}" and word.text[0].isdigit())
            or (close and phrase.figure and not _DIGIT_GROUP.fullmatch(word.text))
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    pieces = [phrase_of(group) for group in groups]
    return [phrase] if len(pieces) == 1 or any(piece.text[-1] == "," for piece in pieces) else pieces


def amounts_of(line: Line) -> list[Phrase]:
    """The figures that make a line a row of a table: not years over columns, nor a number that leads a label."""
    phrases = line.phrases
    if len(phrases) == 1:
        return phrases if phrases[0].figure and not _is_heading_figure(phrases[0].text) else []
    first = 0
    if phrases[0].figure and _is_heading_figure(phrases[0].text):
        first = 1
    elif phrases[0].figure and not phrases[1].figure:
        first = int(len(phrases[1].text) > 4 or not any(phrase.figure for phrase in phrases[1:]))
    figures = [phrase for phrase in phrases[first:] if phrase.figure]
    return [] if all(_is_heading_figure(figure.text) for figure in figures) else figures


def _is_heading_figure(text: str) -> bool:
    return is_year(text) or bool(_HEADING_FIGURE.fullmatch(text))
