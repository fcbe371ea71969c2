"""The periods that a turn may be about, each with the reasons why."""

import re
from collections import defaultdict
from collections.abc import Sequence

from assistant.catalogue.calendar import Readings
from assistant.language.question import Question
from assistant.when import When

A_YEAR_EARLIER = re.compile(r"same quarter|year (?:- )?(?:ago|earlier) quarter|prior (?:- )?year quarter")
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
    for base in named[0] if len(named) == 1 else () if named else (default,):
        reach[base.years_back()]["before named" if named else "before default"] = 1
        if base.months == 3 and not A_YEAR_EARLIER.search(" ".join(question.words)):
            reach[base.quarters_back()]["quarter before named"] = 1
        if base.quarter < 4:
            reach[When(base.year - 1)]["last year end"] = 1
        if count := question.periods.count:
            reach[base.years_back(count)]["counted back"] = 1
    if focus and not named:
        reach[default.years_back(-1)] |= {}
        reach[min(focus).years_back()] |= {}
    for when, traits in reach.items():
        traits["annual"] = when.months == 12
    return dict(reach)
