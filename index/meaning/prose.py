"""Numbers in running text as facts."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from index.meaning.blocks import NO_BOX, Text
from index.meaning.figures import CENT_MARKS, CURRENCIES, CURRENCY, PERCENT_MARKS, SCALE_WORDS, parse_figure, scaled
from index.meaning.periods import DATE, LENGTH, Calendar, When, read_date, read_length, read_when
from index.meaning.scales import Stated, resolve_currency
from index.meaning.units import PER_SHARE_WORDS
from index.report import NUMBER, PER_SHARE, RATIO, SHARES, Box, Fact, Labels, Location

_LONG_MARKS = "|".join(sorted((m for m in [*SCALE_WORDS, *PERCENT_MARKS, *CENT_MARKS] if len(m) > 1), key=len)[::-1])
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
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\bno)(?<!\binc)(?<!\bvs)(?<!\bdec)(?<!\brs)\. (?=[^\d(])|[•▪●]")
_LIST_GAP = re.compile(r"(?: per (?:\w+ )?share| (?!and|or)[a-z]+)? ?(?:,|,? ?and) ?(?:approximately |about )?")
_MOVED_FROM = re.compile(r"\b(?:increase|decrease|decline|grew|rose|fell|improve)(?:(?!\brang|\bfrom\b).)* from $")
_RANGE_GAP = re.compile(r" ?(?:to|and|[-–]) ?")
_DATE_GAP = re.compile(r" ?(?:,|,? ?and) ?(?:fiscal )?")
_CLAUSE_BREAK = re.compile(
    r"\b(?:and|compared?|versus|vs|from|over|than|while|but|due|matur\w+|through|by|until)\b|[;,]"
)
_NOT_ITS_PERIOD = re.compile(r"\b(?:due|matur\w+|expir\w+|through|until|act of)(?: in| on)? $")
_NAMED_BY_YEAR = re.compile(
    r" (?:(?!the|and|in|of|our|we|to|for|under)\w+ ){0,2}(?:notes|plan|program|authorization|facility|act|agreement)\b"
)
_TWO_LENGTHS = re.compile(r"(\w+)-? and (\w+)[ -](months?|weeks?)")
_COMPARISON = re.compile(r"\b(?:compared (?:to|with)|versus|vs\.?|from|over|than) (?:\w+ ){0,6}$")
_YEAR_BEFORE = re.compile(r"(?:\w+ ){0,6}?(?:(?:prior|previous|last)[ -](?:fiscal )?year|a year (?:ago|earlier))")
_PER_SHARE_AFTER = re.compile(r"\)? (?:per|a) (?:[\w-]+ ){0,3}?(?:share|unit)\b| par value")
_SHARES_AFTER = re.compile(
    r" (?:(?!per|of|in|and|to|for)[\w-]+ ){0,3}?(?:shares|options|[rp]sus|stock units|warrants)\b"
)
LEAD_WORDS = 14  # enough for the subject of most sentences
LENGTH_REACH = 32  # characters from "three months" to the date that it belongs to


@dataclass(frozen=True, slots=True)
class ProseSetting:
    calendar: Calendar
    currency: str
    decimal_comma: bool = False
    stated: Stated = Stated()  # from a note that covers the text, such as "amounts in millions"
    liberal: bool = False  # also take numbers that are part of a word or may be references


class _Mention(NamedTuple):
    start: int
    end: int
    when: When


@dataclass(slots=True)
class _Number:
    start: int
    end: int
    digits_at: int
    number: float
    currency: str
    mark: str
    when: When | None = None
    lead_end: int = 0  # the start of the list that it is in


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
        mentions = _mentions(sentence)
        numbers = _numbers(sentence, text.text[start:end], mentions, setting)
        mentions = [mention for mention in mentions if _dates_the_figures(sentence, mention)]
        _date_numbers(sentence, numbers, mentions, standing)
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


def _mentions(sentence: str) -> list[_Mention]:
    """Dates, each with the length of time that leads up to it and what it shares with the date before it."""
    mentions: list[_Mention] = []
    for found in DATE.finditer(sentence):
        if found["year8"] and (sentence[: found.start()].endswith("$ ") or _has_mark(sentence, found.end())):
            continue
        when, start = read_date(found), found.start()
        previous = mentions[-1] if mentions else None
        if previous and _DATE_GAP.fullmatch(sentence, previous.end, start):
            shared = previous.when._replace(year=None)
            if previous.when.year is None and when.year:
                mentions[-1] = previous._replace(when=previous.when._replace(year=when.year))
            when = when.over(shared)
        else:
            reach = max(previous.end if previous else 0, start - LENGTH_REACH)
            lengths = [read_length(length) for length in LENGTH.finditer(sentence, reach, start)]
            both = _TWO_LENGTHS.search(sentence, max(0, start - LENGTH_REACH), start)
            if both:  # "the three and six months ended June 30" is two periods
                shorter, longer = (read_when(f"{count} {both[3]}") for count in both.groups()[:2])
                mentions.append(_Mention(start, start, when.over(shorter)))
                when = when.over(longer)
            elif lengths:
                when = when.over(min(lengths, key=lambda length: length.months == 12))
            elif not when.month and sentence[reach:start].endswith(("in ", "for ", "during ", "fiscal ")):
                when = when._replace(flow=True)
            elif when.month and not when.day:
                when = When(when.year, flow=True)  # "in June 2018" is an event within a year, not a balance
        mentions.append(_Mention(start, found.end(), when))
    return mentions


def _dates_the_figures(sentence: str, mention: _Mention) -> bool:
    """Not a date of maturity, nor part of a name such as "the 2017 Plan"."""
    named = not mention.when.day and _NAMED_BY_YEAR.match(sentence, mention.end)
    return bool(mention.when.year) and not named and not _NOT_ITS_PERIOD.search(sentence[: mention.start][-20:])


def _has_mark(sentence: str, end: int) -> bool:
    after = _AFTER.match(sentence, end)
    return bool(after and after["mark"])


def _numbers(sentence: str, cased: str, dates: list[_Mention], setting: ProseSetting) -> list[_Number]:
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
        mark = after["mark"] or after["short"] or ""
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
        numbers.append(_Number(first, last, start, number, currency, mark, lead_end=first))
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
    if re.match(r" (?:weeks|months) end", after) or not (re.match(r",? [a-z]|[,.;)]", after) or "," in digits):
        return True
    if not before.strip() or (digits[0] == "0" and "." not in digits):
        return True
    return (len(digits) > 4 and digits.isdecimal()) or bool(_REFERENCE.search(before))


def _date_numbers(sentence: str, numbers: list[_Number], mentions: list[_Mention], standing: When | None) -> None:
    for run in _lists(sentence, numbers):
        for number in run:
            number.lead_end = run[0].start
        fitting = [dates for dates in _date_lists(sentence, mentions) if len(dates) == len(run) > 1]
        if not fitting and len(run) == len(mentions) > 1 and "respectively" in sentence:
            fitting = [mentions]
        if fitting:
            dates = min(fitting, key=lambda d: min(abs(d[0].start - run[-1].end), abs(run[0].start - d[-1].end)))
            for number, mention in zip(run, dates, strict=True):
                number.when = mention.when
    if "respectively" in sentence and len(numbers) == len(mentions) and not any(n.when for n in numbers):
        for number, mention in zip(numbers, mentions, strict=True):
            number.when = mention.when
    for at, number in enumerate(numbers):
        limit = numbers[at + 1].start if at + 1 < len(numbers) else len(sentence)
        number.when = number.when or _nearest(sentence, number, limit, mentions, standing)
    for old, new in pairwise(numbers):
        if sentence[old.end : new.start] == " to " and _MOVED_FROM.search(sentence, 0, old.start):
            # "Sales rose in 2020 from $4m to $5m": both are spoken of under the later period.
            said_before = any(mention.end <= old.start for mention in mentions)
            when = old.when if said_before else new.when
            if when and when.year and not when.day and when.months not in (3, 6, 9):
                old.when, new.when = when._replace(year=when.year - 1), when


def _lists(sentence: str, numbers: list[_Number]) -> list[list[_Number]]:
    runs: list[list[_Number]] = []
    for number in numbers:
        last = runs[-1][-1] if runs else None
        if last and last.currency == number.currency and _LIST_GAP.fullmatch(sentence, last.end, number.start):
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _date_lists(sentence: str, mentions: list[_Mention]) -> list[list[_Mention]]:
    runs: list[list[_Mention]] = []
    for mention in mentions:
        if runs and (
            runs[-1][-1].end == mention.start or _DATE_GAP.fullmatch(sentence, runs[-1][-1].end, mention.start)
        ):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return runs


def _nearest(
    sentence: str, number: _Number, limit: int, mentions: list[_Mention], standing: When | None
) -> When | None:
    following = next((m for m in mentions if number.end <= m.start < limit), None)
    earlier = [m for m in mentions if m.end <= number.start]
    if earlier and re.fullmatch(r" ?[:–-] ?", sentence[earlier[-1].end : number.start]):
        return earlier[-1].when  # "(2021: £5m)"
    if following:
        between = sentence[number.end : following.start]
        if not _CLAUSE_BREAK.search(between) and not between.endswith("("):
            return following.when
    # A date that is only compared with is not the one that the sentence is about.
    subjects = [m for m in mentions if not _COMPARISON.search(sentence[max(0, m.start - 60) : m.start])]
    subjects = [m for m in subjects if sentence[m.end : m.end + 1] != ":"]
    before = [m for m in subjects if m.end <= number.start]
    when = before[-1].when if before else subjects[0].when if subjects else standing
    compared = _COMPARISON.search(sentence[max(0, number.start - 30) : number.start])
    if when and when.year and compared and _YEAR_BEFORE.match(sentence[number.end : limit].lstrip(", ")):
        return when._replace(year=when.year - 1)
    return when


def _measure(sentence: str, number: _Number, numbers: list[_Number], setting: ProseSetting) -> tuple[str, float]:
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
