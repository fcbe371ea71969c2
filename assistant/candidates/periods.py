"""The periods that a turn may be about, each with the reasons why."""

import re
from collections import defaultdict
from collections.abc import Sequence

from assistant.catalogue.calendar import Readings
from assistant.language.question import Question
from assistant.when import When

A_YEAR_EARLIER = re.compile(r"same quarter|year (?:- )?(?:ago|earlier) quarter|prior (?:- )?year quarter")
A_QUARTER_EARLIER = re.compile(r"quarter (?:before|earlier)|(?:prior|previous|preceding) quarter|sequential|qoq")
SECOND_HALF = (4, 6)  # it is seldom printed, so the year and its first half come with it
PLAIN_READINGS = 4  # of one period; those further down are too unlikely to bring their neighbours
PeriodTraits = dict[When, dict[str, float]]


def periods_in_reach(
    named: Sequence[Readings], question: Question, focus: Sequence[When], latest: When
) -> PeriodTraits:
    """`focus` has the period in focus first, and then the others that the latest turns used."""
    reach: PeriodTraits = defaultdict(dict)
    default = focus[0] if focus else latest
    ends = [readings[0].ordinal for readings in named]
    for at, readings in enumerate(named):
        for rank, when in enumerate(readings):
            if rank and any(when == other[0] for other in named):
                continue  # it is described as the period that plainly names it
            reach[when] |= {
                "named": 1,
                "inherited": rank > 0,
                "named first": at == 0,
                "named last": at == len(named) - 1,
            }
            reach[when] |= {"named latest": ends[at] == max(ends), "named earliest": ends[at] == min(ends)}
    reach[default]["default"] = 1
    reach[latest]["latest"] = 1
    for when in focus:
        reach[when] |= {}
    text = " ".join(question.words)
    for base in named[0][:PLAIN_READINGS] if len(named) == 1 else () if named else (default,):
        reach[base.years_back()]["before named" if named else "before default"] = 1
        # A year's closing balance is its fourth quarter's too.
        is_a_quarter = base.months == 3 or (not named and A_QUARTER_EARLIER.search(text))
        if is_a_quarter and not A_YEAR_EARLIER.search(text):
            reach[base.quarters_back()]["quarter before named"] = 1
        if base.quarter < 4:
            reach[When(base.year - 1)]["last year end"] = 1
        if count := question.periods.count:
            reach[base.years_back(count)]["counted back"] = 1
            reach[base.years_back(count - 1)] |= {}  # where a table of that many years starts
    for year in (readings[0].year for readings in named if readings[0][1:] == SECOND_HALF):
        reach[When(year)] |= {}
        reach[When(year, 2, 6)] |= {}
    if focus and not named:
        reach[default.years_back(-1)] |= {}
        reach[min(focus).years_back()] |= {}
    for when, traits in reach.items():
        traits["annual"] = when.months == 12
    return dict(reach)
