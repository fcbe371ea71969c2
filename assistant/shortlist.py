"""The passages that may answer a question, found in a few milliseconds by their words, headings and periods."""

import re
from collections.abc import Iterator, Sequence
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from assistant.text_query import TextQuery
from index.report import Passage, Report
from index.search import Search

# What each clue adds to a passage's log odds, rounded from a fit to model-labelled questions.
WORDS, HEADING, SYNONYMS, BACKGROUND, SAME_PAGE = 5.0, 3.3, 2.0, 2.3, 1.5
GIVES_A_CAUSE, DEFINES, OTHER_PERIOD, OLDER_REPORT, RISK_FACTOR = 3.5, 2.5, -2.5, -1.0, -2.0
MOST_EXAMINED = 100  # of each report; no clue makes up for a poorer match than these have

CAUSE = re.compile(
    r"\b(?:(?:due|owing|attributable) (?:\w+ly )?to|(?:driven|led|helped) (?:\w+ly )?by|result(?:ed|ing)? (?:of|from)"
    r"|reflect(?:s|ed|ing)|because)\b"
)
MOVEMENT = re.compile(r"\b(?:(?:in|de)creased?|grew|growth|declined?|rose|fell|lower|higher|improved)\b")
DEFINED = re.compile(  # the few words that open a sentence and are then defined
    r"(?:^|\. |• )([^.:]{3,60}?)(?::(?= )| (?:consists?|includes?|comprises?|represents?|means|(?:is|are) defined)\b)"
    r"|we define ([^.]{3,40})"
)
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
QUARTER = re.compile(r"three months|quarter\b|\b1[2346] weeks")
TO_DATE = re.compile(r"(?:six|nine) months|year.to.date|first half|\b(?:2[468]|3[69]) weeks")


class Lead(NamedTuple):
    report: Report
    at: int  # index into Report.passages
    match: float  # with the question itself, which the models judge better
    fit: float  # with the conversation and the kind of question, which they do not see

    @property
    def score(self) -> float:
        return self.match + self.fit

    @property
    def passage(self) -> Passage:
        return self.report.passages[self.at]

    def closeness(self, query: TextQuery, search: Search) -> float:
        return search.closeness(self.report.id, query.text, self.at)


def leads(query: TextQuery, reports: Sequence[Report], search: Search) -> list[Lead]:
    """Best first."""
    latest = max(map(_year_of, reports), default=0)
    found = [lead for report in reports for lead in _leads_in(report, query, search, latest)]
    return sorted(found, key=lambda lead: -lead.score)


def _leads_in(report: Report, query: TextQuery, search: Search, latest: int) -> Iterator[Lead]:
    words, synonyms, background = (
        search.by_words(report.id, phrases) for phrases in (query.phrases, query.synonyms, query.background)
    )
    headings = search.by_heading(report.id, query.text)
    year = min(query.year or latest, latest)

    def lead(at: int) -> Lead:
        match = WORDS * words.get(at, 0) + HEADING * headings.get(at, 0)
        return Lead(report, at, match, SYNONYMS * synonyms.get(at, 0) + BACKGROUND * background.get(at, 0))

    for each in nlargest(MOST_EXAMINED, map(lead, sorted({*words, *synonyms, *headings})), attrgetter("score")):
        passage, text = each.passage, each.passage.text.lower()
        is_risk = "risk" not in query.text and any("risk factors" in heading.lower() for heading in passage.headings)
        fit = SAME_PAGE * ((report.id, passage.location.page) in query.pages) + RISK_FACTOR * is_risk
        fit += OLDER_REPORT * (0 < _year_of(report) < year)
        if query.wants_cause:
            fit += GIVES_A_CAUSE * bool(CAUSE.search(text) and MOVEMENT.search(text))
            fit += OTHER_PERIOD * (_is_other_year(each, year, query) or _is_other_length(report, text, query))
        elif query.wants_definition:
            defined = " ".join(name for names in DEFINED.findall(text) for name in names)
            fit += DEFINES * any(phrase in defined for phrase in query.phrases)
        yield each._replace(fit=each.fit + fit)


def _year_of(report: Report) -> int:
    """The earlier of its calendar and fiscal years, since its text may go by either; 0 if it is undated."""
    period = report.profile.period
    return min(period.year, period.fiscal_year) if period else 0


def _is_other_year(lead: Lead, year: int, query: TextQuery) -> bool:
    """A comparison is about the latest year that it names, those after its report aside."""
    named = map(int, YEAR.findall(" ".join((*lead.passage.headings[-2:], lead.passage.text))))
    own = min(max(named, default=year), max(year, _year_of(lead.report)))
    return own < year or (own > year and query.names_its_year)


def _is_other_length(report: Report, text: str, query: TextQuery) -> bool:
    """An interim report explains each change twice, for the quarter and for the year so far."""
    wanted, other = (TO_DATE, QUARTER) if query.to_date else (QUARTER, TO_DATE)
    is_interim = report.profile.period and report.profile.period.months != 12
    return bool(is_interim and other.search(text) and not wanted.search(text))
