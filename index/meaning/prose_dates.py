"""The period of each number in a sentence."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from index.meaning.periods import DATE, LENGTH, When, read_date, read_length, read_when
from index.report import Period

_LIST_GAP = re.compile(r"(?: per (?:\w+ )?share| (?!and|or)[a-z]+)? ?(?:,|,? ?and) ?(?:approximately |about )?")
_MOVED_FROM = re.compile(r"\b(?:increase|decrease|decline|grew|rose|fell|improve)(?:(?!\brang|\bfrom\b).)* from $")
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
_ASIDE = re.compile(r" ?\((?:or |approximately |\$)[^()]*\)")
_COMPARATIVE = re.compile(r" ?(?::|[–-] )")  # after a bracketed year, as in "(2021: £5m)"
_THIS_PERIOD = re.compile(
    r"\b(?:for|during|in|at) the (?:current |financial )?(?P<part>quarter|year)\b"
    r"(?! (?:of|in which|follow|ending|prior))"
    r"|\bfor the (?P<start>first \w+ (?:weeks|months)|first half)\b(?! of)"
)
_SET_AGAINST = re.compile(r"\b(?:compared|versus|vs|against)\b|\bfrom $")
_MOVE = re.compile(r"\b(?:up|down|(?:in|de)crease of) $")
LENGTH_REACH = 32  # characters from "three months" to the date that it belongs to


class Mention(NamedTuple):
    start: int
    end: int
    when: When


@dataclass(slots=True)
class Number:
    start: int
    end: int
    digits_at: int
    number: float
    currency: str
    mark: str
    when: When | None = None
    lead_end: int = 0  # the start of the list that it is in


def dates_in(sentence: str, marked: re.Pattern[str]) -> list[Mention]:
    """Dates, each with the length of time that leads up to it and what it shares with the date before it.

    `marked` finds the mark after a number, which tells "2000 million" from a year.
    """
    mentions: list[Mention] = []
    for found in DATE.finditer(sentence):
        after = marked.match(sentence, found.end())
        if found["year8"] and (sentence[: found.start()].endswith("$ ") or (after and after["mark"])):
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
                mentions.append(Mention(start, start, when.over(shorter)))
                when = when.over(longer)
            elif lengths:
                when = when.over(min(lengths, key=lambda length: length.months == 12))
            elif not when.month and sentence[reach:start].endswith(("in ", "for ", "during ", "fiscal ")):
                when = when._replace(flow=True)
            elif when.month and not when.day:
                when = When(when.year, flow=True)  # "in June 2018" is an event within a year, not a balance
        mentions.append(Mention(start, found.end(), when))
    return mentions


def dates_the_figures(sentence: str, mention: Mention) -> bool:
    """Not a date of maturity, nor part of a name such as "the 2017 Plan"."""
    named = not mention.when.day and _NAMED_BY_YEAR.match(sentence, mention.end)
    return bool(mention.when.year) and not named and not _NOT_ITS_PERIOD.search(sentence[: mention.start][-20:])


def date_by_report(sentence: str, numbers: list[Number], reported: Period | None) -> None:
    """ "For the quarter" and "during the year", with no date, are the period of the report."""
    when = _period_spoken_of(sentence, reported)
    if not (when and when.year) or any(number.when for number in numbers):
        return
    compared = False
    for number, limit in zip(numbers, [*(other.start for other in numbers[1:]), len(sentence)], strict=False):
        compared = compared or bool(_SET_AGAINST.search(sentence, 0, number.start))
        if not compared:
            number.when = when
        elif _YEAR_BEFORE.match(sentence[number.end : limit].lstrip(", ")) and not _MOVE.search(
            sentence, 0, number.start
        ):
            number.when = when._replace(year=when.year - 1)


def _period_spoken_of(sentence: str, reported: Period | None) -> When | None:
    found = _THIS_PERIOD.search(sentence)
    if not (found and reported and reported.quarter):
        return None
    months = read_when(found["start"]).months if found["start"] else 3 if found["part"] == "quarter" else 12
    fits = reported.months != 12 or reported.quarter != 4 if months == 3 else months == 3 * reported.quarter
    return When(reported.fiscal_year, months=months, quarter=reported.quarter) if fits else None


def date_numbers(sentence: str, numbers: list[Number], mentions: list[Mention], standing: When | None) -> None:
    asides = [found.span() for found in _ASIDE.finditer(sentence)] if "respectively" in sentence else []
    inner = [number for number in numbers if any(start < number.start < end for start, end in asides)]
    for run in _lists(sentence, [number for number in numbers if number not in inner]):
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
        if at and number in inner:
            number.when = number.when or numbers[at - 1].when
        number.when = number.when or _nearest(sentence, number, limit, mentions, standing)
    for old, new in pairwise(numbers):
        if sentence[old.end : new.start] == " to " and _MOVED_FROM.search(sentence, 0, old.start):
            # "Sales rose in 2020 from $4m to $5m": both are spoken of under the later period.
            said_before = any(mention.end <= old.start for mention in mentions)
            when = old.when if said_before else new.when
            if when and when.year and not when.day and when.months not in (3, 6, 9):
                old.when, new.when = when._replace(year=when.year - 1), when


def _lists(sentence: str, numbers: list[Number]) -> list[list[Number]]:
    runs: list[list[Number]] = []
    for number in numbers:
        last = runs[-1][-1] if runs else None
        gap = _ASIDE.sub("", sentence[last.end : number.start]) if last else ""
        if last and last.currency == number.currency and _LIST_GAP.fullmatch(gap):
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _date_lists(sentence: str, mentions: list[Mention]) -> list[list[Mention]]:
    runs: list[list[Mention]] = []
    for mention in mentions:
        if runs and (
            runs[-1][-1].end == mention.start or _DATE_GAP.fullmatch(sentence, runs[-1][-1].end, mention.start)
        ):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return runs


def _nearest(sentence: str, number: Number, limit: int, mentions: list[Mention], standing: When | None) -> When | None:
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
    comparatives = [m for m in mentions if sentence[m.start - 1] == "(" and _COMPARATIVE.match(sentence, m.end)]
    subjects = [m for m in subjects if sentence[m.end : m.end + 1] != ":" and m not in comparatives]
    if not subjects and comparatives and (year := comparatives[0].when.year):
        return comparatives[0].when._replace(year=year + 1)
    before = [m for m in subjects if m.end <= number.start]
    when = before[-1].when if before else subjects[0].when if subjects else standing
    compared = _COMPARISON.search(sentence[max(0, number.start - 30) : number.start])
    if when and when.year and compared and _YEAR_BEFORE.match(sentence[number.end : limit].lstrip(", ")):
        return when._replace(year=when.year - 1)
    return when
