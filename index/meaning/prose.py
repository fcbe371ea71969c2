"""Numbers in running text as facts."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from index.meaning.blocks import NO_BOX, Text
from index.meaning.figures import CENT_MARKS, CURRENCIES, CURRENCY, PERCENT_MARKS, SCALE_WORDS, parse_figure, scaled
from index.meaning.periods import Calendar, When
from index.meaning.prose_dates import Mention, Number, date_by_report, date_numbers, dates_in, dates_the_figures
from index.meaning.scales import Stated, resolve_currency
from index.meaning.units import PER_SHARE_WORDS
from index.report import NUMBER, PER_SHARE, RATIO, SHARES, Box, Fact, Labels, Location, Period

_LONG_MARKS = "|".join(sorted((m for m in [*SCALE_WORDS, *PERCENT_MARKS, *CENT_MARKS] if len(m) > 1), key=len)[::-1])
_LONG_MARKS = _LONG_MARKS.replace(" point", "[ -]point")
_DIGITS = re.compile(r"(?:\d+(?:[,.'’]\d+)*|(?<![\w.])\.\d+)")
_SPACED_DIGITS = re.compile(r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[,.]\d+)*")
_BEFORE = re.compile(rf"(?:(?<![\w%)])(?P<minus>[-−–]))?(?P<open>\( ?)?(?:(?<![a-z])(?P<currency>{CURRENCY}) ?)?"
                     r"(?P<inner>\( ?|(?<![\w%)])[-−])?$")  # fmt: skip
_AFTER = re.compile(rf"(?P<close> ?\))?(?:[ -]?(?P<mark>%|¢|(?:{_LONG_MARKS})(?=s?\b))s?|(?P<short>[kmbpx])\b)?")
_REFERENCE = re.compile(
    r"\b(?:notes?|items?|pages?|parts?|sections?|rules?|forms?|exhibits?|articles?|schedules?|chapters?|topics?|"
    r"subtopic|levels?|tiers?|phases?|class|series|nos?|asc|asu|sfas|fas|fin|ifrs|ias|aasb|sab|eitf|tables?|figures?|"
    r"paragraphs?|regulations?|suite|box|s&p|fortune|russell|ftse|windows|proposal|step|code|§)\W{0,3}"
    r"(?:[\d.()a-d]+(?:,| and| to| through| or|, and) )*$"
)
_LAW = re.compile(r"(?:§|u\.s\.c\.|\bact of|\bprovision|\bresolution) ?$")
_COUNTING = re.compile(
    r"\b(?:includ(?:es?|ed|ing)|ha[sd]|have|operate[sd]?|own(?:s|ed)?|opened|closed|approximately|about|were|and) $"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\bno)(?<!\binc)(?<!\bvs)(?<!\bdec)(?<!\brs)\. (?=[^\d(])|[•▪●]")
_RANGE_GAP = re.compile(r" ?(?:to|and|[-–]) ?")
_PER_SHARE_AFTER = re.compile(r"\)? (?:per|a) (?:[\w-]+ ){0,3}?(?:share|unit)\b| par value")
_SHARES_AFTER = re.compile(
    r" (?:(?!per|of|in|and|to|for)[\w-]+ ){0,3}?(?:shares|options|[rp]sus|stock units|warrants)\b"
)
LEAD_WORDS = 14  # enough for the subject of most sentences


@dataclass(frozen=True, slots=True)
class ProseSetting:
    calendar: Calendar
    currency: str
    decimal_comma: bool = False
    stated: Stated = Stated()  # from a note that covers the text, such as "amounts in millions"
    liberal: bool = False  # also take numbers that are part of a word or may be references
    reported: Period | None = None  # the year or quarter that the report is on


def prose_facts(text: Text, block: int, setting: ProseSetting) -> list[Fact]:
    if not _DIGITS.search(text.text):
        return []
    lower = text.text.replace("İ", "I").lower()  # the one letter whose lower case is longer, which would shift offsets
    offsets = sorted(text.boxes)
    facts = []
    standing: When | None = None
    starts = [0, *(found.end() for found in _SENTENCE_END.finditer(lower))]
    for start, end in zip(starts, [*starts[1:], len(lower)], strict=True):
        sentence = lower[start:end]
        if not _DIGITS.search(sentence):
            continue
        mentions = dates_in(sentence, _AFTER)
        numbers = _numbers(sentence, text.text[start:end], mentions, setting)
        mentions = [mention for mention in mentions if dates_the_figures(sentence, mention)]
        date_numbers(sentence, numbers, mentions, standing)
        date_by_report(sentence, numbers, setting.reported)
        standing = mentions[0].when if mentions else standing
        for number in numbers:
            unit, scale = _measure(sentence, number, numbers, setting)
            lead = " ".join(text.text[start : start + number.lead_end].split()[-LEAD_WORDS:])
            place = (start + number.start, start + number.end)
            period = setting.calendar.period(number.when) if number.when else None
            labels = Labels(lead or " ".join(text.text[place[1] : end].split()[:LEAD_WORDS]))
            location = Location(text.page, _box(text, offsets, start + number.digits_at))
            value, printed = scaled(number.number, scale), text.text[place[0] : place[1]]
            facts.append(
                Fact("prose", value, printed, scale, unit, period, labels, location, block, place, ocr=text.ocr)
            )
    return facts


def _box(text: Text, offsets: list[int], at: int) -> Box:
    return text.boxes[offsets[max(0, bisect_right(offsets, at) - 1)]] if offsets else NO_BOX


def _numbers(sentence: str, cased: str, dates: list[Mention], setting: ProseSetting) -> list[Number]:
    numbers = []
    for found in (_SPACED_DIGITS if setting.decimal_comma else _DIGITS).finditer(sentence):
        start, end = found.span()
        if any(date.start <= start < date.end for date in dates):
            continue
        figure = parse_figure(found[0], setting.decimal_comma)
        before, after = _BEFORE.search(sentence, max(0, start - 10), start), _AFTER.match(sentence, end)
        if not (figure and before and after):
            continue
        currency = CURRENCIES.get(before["currency"] or "", "")
        mark = (after["mark"] or after["short"] or "").replace("-", " ")
        if mark in ("k", "m", "b") and not currency:
            mark = ""
        if not (currency or mark) and _is_name(cased, start, end, setting.liberal):
            continue
        # Brackets around a whole amount are an aside; only those tight around its digits make it negative.
        bracketed = after["close"] and (before["inner"] or (before["open"] and not currency and mark))
        negative = bracketed or before["minus"] or (before["inner"] or "(").strip() != "("
        if negative:
            first = before.start("currency") if currency and not before["minus"] else before.start()
        else:
            first = before.start("currency") if currency else start
        if after["close"] and not bracketed:
            mark = ""
        last = after.end() if bracketed or mark else end
        number = -figure.number if negative and figure.number else figure.number
        numbers.append(Number(first, last, start, number, currency, mark, lead_end=first))
    for one, following in zip(numbers[-2::-1], numbers[:0:-1], strict=True):
        # "$5 to $7 million": the last mark serves both.
        bare = not one.mark and (one.currency or not following.currency) and abs(one.number) < 1000
        if bare and _RANGE_GAP.fullmatch(sentence, one.end, following.start):
            one.mark, following.currency = following.mark, one.currency
    return numbers


def _is_name(sentence: str, start: int, end: int, liberal: bool) -> bool:
    """Whether bare digits label something (a note, a form, a product) and measure nothing."""
    before, after = sentence[max(0, start - 40) : start].lower(), sentence[end : end + 16]
    digits = sentence[start:end]
    if len(digits) <= 2 and before.rstrip().endswith("(") and after.lstrip().startswith(")"):
        return True
    if liberal:
        return len(digits) <= 2 and bool(_REFERENCE.search(before))
    if (
        before[-1:].isalpha()
        or before[-1:] in ("-", "–", "/", ":", "#", "‑", "§")
        or re.match(r"[-‑/:(A-Za-z]|\) ?\d", after)
    ):
        return True
    runs_on = re.match(r",? [a-z]|[,.;)]| \((?:19|20)\d\d ?[:–-]", after)
    counts_a_name = re.match(r" [A-Z][a-z]", after) and digits.isdecimal() and _COUNTING.search(before)
    if re.match(r" (?:weeks|months) end", after) or not (runs_on or counts_a_name or "," in digits):
        return True
    # What opens a paragraph is its number, unless the thing counted follows: "76 bridges".
    if not before.strip() and not (len(digits) > 1 and "." not in digits and re.match(r" [a-z]{3}", after)):
        return True
    if (digits[0] == "0" and "." not in digits) or _LAW.search(before):
        return True
    return (len(digits) > 4 and digits.isdecimal()) or bool(_REFERENCE.search(before))


def _measure(sentence: str, number: Number, numbers: list[Number], setting: ProseSetting) -> tuple[str, float]:
    if number.mark in PERCENT_MARKS:
        return RATIO, PERCENT_MARKS[number.mark]
    scale = SCALE_WORDS.get(number.mark)
    list_end = max(other.end for other in numbers if other.lead_end == number.lead_end)
    if not (number.currency or number.mark in CENT_MARKS):
        return SHARES if _SHARES_AFTER.match(sentence, list_end) else NUMBER, scale or 1.0
    currency = resolve_currency(number.currency or CENT_MARKS[number.mark], setting.currency)
    if scale:
        return currency, scale
    small = 0.01 if number.mark in CENT_MARKS else 1.0
    fine = bool(re.search(r"\.\d\d", sentence[number.start : number.end])) or small < 1
    if _PER_SHARE_AFTER.match(sentence, list_end if fine else number.end) or (
        fine and PER_SHARE_WORDS.search(sentence)
    ):
        return currency + PER_SHARE, small
    return currency, small if fine or sentence.startswith(" per ", number.end) else setting.stated.money or 1.0
