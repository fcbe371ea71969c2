"""A question about a report's text, made to stand without the conversation around it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from assistant.catalogue.companies import Companies
from assistant.catalogue.line import Line
from assistant.focus import subjects
from assistant.glossary.term import Term
from assistant.language.periods import NamedPeriod
from assistant.language.question import Question
from assistant.language.words import Words, content_words, is_content, split_words, stem
from assistant.turn import Turn
from index.search import Search

RECENT_TURNS = 3  # a conversation has usually moved on from anything older
SELF_SUFFICIENT_WORDS = 3  # with this many telling words a question has a subject, whatever "it" refers to
POINTING = frozenset("that it its this these those one line item figure number segment".split())
RISING = frozenset(
    "up increase increased increases increasing rise rises rose risen rising grow grew grown growth growing higher "
    "jump jumped spike spiked surge surged double doubled improve improved improvement better expand expanded "
    "expansion widen widened climb climbed".split()
)
FALLING = frozenset(
    "down decrease decreased decreases decreasing decline declined declines declining fall fell fallen falling drop "
    "dropped lower shrink shrank shrunk weaken weakened weaker worse squeeze squeezed compression slip slipped slump "
    "dip deteriorate deteriorated narrow narrowed".split()
)
MOVEMENTS = RISING | FALLING | {"change", "changed", "move", "moved", "movement", "swing"}
CAUSES = frozenset(
    "why reason reasons drove drives driven driving driver drivers cause caused causes causing explains explanation "
    "behind blame blames blaming attribute attributes pushed pushing dragged brought squeezed hurt helped".split()
)
# Words about the asking, which say nothing of what is asked about.
PADDING = frozenset(
    "about actually again all also any anyway became briefly but can come could define defined definition describe "
    "exactly explain far filing give given gives going happened hi i if just know latest like management me mean "
    "means mention much now ok okay please really said say says sharply should show so still t tell than thanks them "
    "then there think very want when where who will wording would year you".split()
)
IDLE = POINTING | MOVEMENTS | CAUSES | PADDING
DEFINING = re.compile(
    r"\b(?:defin(?:e[sd]?|ition)|means?|consists?|comprises?|includes?"
    r"|(?:is|are|what|sits?|goes|included|counted) in(?:to)?)\b"
)
COMPARING = frozenset("than from vs versus against since under below above".split())


class TextQuery(NamedTuple):
    text: str  # for the models that read
    phrases: Words  # for search by words: its telling words, alone and in pairs
    synonyms: Words  # the ways in which reports print the glossary terms that it is about
    background: Words  # what the conversation has been about
    wants_cause: bool
    wants_definition: bool  # what a thing is, or what is in it
    year: int | None  # the latest in question
    names_its_year: bool
    to_date: bool  # about a year so far, as against a quarter
    pages: frozenset[tuple[str, int]]  # that the last answer came from, each with its report's id


def text_query(
    questions: Sequence[Question],
    turns: Sequence[Turn],
    companies: Companies,
    names: Sequence[str],
    search: Search,
) -> TextQuery:
    """The last question is the one to answer, on the companies named. One such as "why?" is about the line in focus."""
    question, earlier = questions[-1], [each for each in questions[-1 - RECENT_TURNS : -1] if _telling(each)]
    words, telling = _worded(question), _telling(question)
    wants_cause = not CAUSES.isdisjoint(words) or not {("how", "come"), ("down", "to")}.isdisjoint(pairwise(words))
    line = next((line for turn in turns[-1:] for each in subjects(turn) if (line := companies.line(each.line))), None)
    terms = _terms((question.terms[at] for at in question.asking_positions), companies)
    reports = [report for name in names for report in companies.reports[name]]
    printed = tuple(word for word in telling if any(search.by_words(report.id, [word]) for report in reports))
    leans = not terms and (not printed or _points_back(question))
    subject: Words = ()
    if line and (leans or (wants_cause and _is_short_for(printed, line, question, companies))):
        subject, terms = _name_of(line), _terms([line.term], companies)
    elif leans and earlier:
        subject = _telling(next((each for each in reversed(earlier) if not _points_back(each)), earlier[-1]))
    years = tuple(str(period.year) for period in _periods_asked(question) if period.year)
    labels = [_name_of(companies.calculator(names[0]).term_line(term.key)) for term in terms if not subject]
    unsaid = [word for label in labels if set(map(stem, label)).isdisjoint(map(stem, telling)) for word in label]
    if wants_cause and (subject or not MOVEMENTS.isdisjoint(words)):
        own = [word for word in (printed if subject else telling) if word not in subject]
        words = ["why did", *subject, *own, *unsaid, _movement(words), *(f"in {year}" for year in years)]
    else:
        words += [*subject, *unsaid]
    return TextQuery(
        " ".join(words).replace("nongaap", "non-gaap"),
        (*_phrases(telling, subject, tuple(unsaid)), *years),
        tuple(dict.fromkeys(label.rpartition(">")[2] for term in terms for label in (term.name, *term.labels))),
        _phrases(*map(_telling, earlier), _name_of(line) if line else ()),
        wants_cause,
        bool(DEFINING.search(" ".join(question.asking_words))),
        *_period(question, turns),
        frozenset((source.report_id, source.page) for turn in turns[-1:] for source in turn.sources[:2]),
    )


def _worded(question: Question) -> list[str]:
    """The sentence that asks, with its years and its company as a report would write them."""
    years = {period.positions.start: str(period.year) for period in question.periods.periods if period.year}
    dates = {at for period in question.periods.periods if period.year for at in period.positions}
    words = [
        years.get(at, "") if at in dates else "the company" if question.companies[at] else question.words[at]
        for at in question.asking_positions
    ]
    return [word for word, _ in groupby(words) if word and word != "?" and word.isprintable()]


def _telling(question: Question) -> Words:
    """The words that say what it is about."""
    words, dates = question.words, question.period_positions
    free = (at for at in question.asking_positions if at not in dates and not question.companies[at])
    return tuple(words[at] for at in free if is_content(words[at]) and (words[at] not in IDLE or question.terms[at]))


def _points_back(question: Question) -> bool:
    return len(_telling(question)) < SELF_SUFFICIENT_WORDS and not POINTING.isdisjoint(question.asking_words)


def _is_short_for(words: Words, line: Line, question: Question, companies: Companies) -> bool:
    """Whether they are a part of the line's name, as "the margin" and "its profit" may be."""
    names = [line.label, *(said for term in _terms([line.term], companies) for said in term.said)]
    names_no_other = set(question.terms) <= {"", line.term} or _points_back(question)
    return bool(words) and names_no_other and set(words) <= set(content_words(" ".join(names)))


def _terms(keys: Iterable[str], companies: Companies) -> list[Term]:
    return [companies.glossary.terms[key] for key in dict.fromkeys(keys) if key in companies.glossary.terms]


def _movement(words: Sequence[str]) -> str:
    first = next((word for word in words if word in MOVEMENTS), "")
    return "increase" if first in RISING else "decrease" if first in FALLING else "change"


def _name_of(line: Line) -> Words:
    return tuple(dict.fromkeys(word for word in split_words(line.label) if word[0].isalnum() and word != "total"))


def _phrases(*runs: Words) -> Words:
    content = [list(filter(is_content, run)) for run in runs]
    pairs = (" ".join(pair) for run in content for pair in pairwise(run))
    return tuple(dict.fromkeys((*(word for run in content for word in run), *pairs)))


def _periods_asked(question: Question) -> list[NamedPeriod]:
    """Not those that it compares with."""
    return [
        period
        for period in question.periods.periods
        if COMPARING.isdisjoint(question.words[max(0, period.positions.start - 2) : period.positions.start])
    ]


def _period(question: Question, turns: Sequence[Turn]) -> tuple[int | None, bool, bool]:
    """The year, whether it is named, and whether it is to date. A change goes by the later of its periods."""
    asked = _periods_asked(question)
    recent = [figure.when for turn in turns[-RECENT_TURNS:] for figure in subjects(turn)[::-1] if figure.when]
    years = [period.year for period in asked if period.year]
    lengths = [each.to_date or (each.months or 3) > 3 for each in asked if each.has_length]
    latest = max(years or [when.year for when in recent], default=None)
    return latest, bool(years), any(lengths or [when.months > 3 for when in recent[-1:]])
