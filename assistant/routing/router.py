"""Opens the reports of the companies and years that a question, and the turns before it, are about."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from assistant.candidates.filing import MOST_COMPANIES
from assistant.catalogue.companies import OpenReports, shown_name
from assistant.catalogue.keys import company_in
from assistant.expression import operands
from assistant.focus import subjects
from assistant.glossary import Glossary
from assistant.language.question import NO_NAMES, Question, read_question
from assistant.routing.directory import Mention, directory_of, is_meant
from assistant.routing.filings import filings_for, latest_years
from assistant.turn import Turn
from index.report import Report
from index.store import Entry

MOST_FILINGS = 12  # of one company, open at once; if no more are covered, each is searched, so that recasts are noticed
KEPT_COMPANIES, KEPT_FILINGS = 6, 4  # that recent answers used, and that follow-ups may come back to
CHOICES_LISTED = 8
THE_PRESENT = frozenset("latest current currently recent recently today since".split())
A_YEAR_ON = frozenset("next following after later subsequent".split())


class Router:
    def __init__(
        self,
        entries: Sequence[Entry],
        load: Callable[[str], Report],
        glossary: Glossary,
        turns: Sequence[Turn] = (),
        question: str = "",
    ) -> None:
        self._directory, self._load, self._glossary = directory_of(tuple(entries)), load, glossary
        self._turns, self._text = turns, question
        self._is_reply = bool(turns) and turns[-1].kind == "clarify" and not turns[-1].readings

    def clarification(self) -> Turn | None:
        """Asks which company is meant, where the name that was typed belongs to several."""
        shared = next((companies for companies in self._named if len(companies) > 1), None)
        if not shared:
            return None
        names = [*map(shown_name, shared[:CHOICES_LISTED]), *["another"] * (len(shared) > CHOICES_LISTED)]
        text = f"Which company do you mean: {', '.join(names[:-1])} or {names[-1]}?"
        return Turn(self._text, self._text, "clarify", text)

    def reports(self) -> OpenReports:
        filings = self._directory.filings
        asked = [companies[0] for companies in self._named][:MOST_COMPANIES] + self._in_focus
        if not asked and (len(filings) <= MOST_COMPANIES or not self._text):
            asked = list(filings)[:MOST_COMPANIES]
        opened = {
            company: [self._load(entry.id) for entry in self._filings(company, company in asked)]
            for company in sorted({*asked, *self._recent}, key=str.casefold)
        }
        return OpenReports(opened or {company: [] for company in filings}, len(filings) > 1)

    @cached_property
    def _named(self) -> list[tuple[str, ...]]:
        """For each name in the question, the companies that it could mean."""
        everyone = len(self._directory.filings)
        if everyone < 2:
            return []
        mentions = list(self._directory.mentions(self._text))
        if everyone > MOST_COMPANIES and not (self._is_reply and len(mentions) == 1 and self._is_only(mentions[0])):
            mentions = [each for each in mentions if is_meant(each, self._text) and not self._is_a_label(each)]
        known = {*self._recent, *(each.companies[0] for each in mentions if len(each.companies) == 1)}
        found = (tuple(filter(known.__contains__, each.companies)) or each.companies for each in mentions)
        return list(dict.fromkeys(found))

    def _is_only(self, mention: Mention) -> bool:
        return len(self._text.split()) <= len(mention.words)

    def _is_a_label(self, mention: Mention) -> bool:
        """ "Pacific" is a segment of the company in focus sooner than the start of another company's name."""
        if mention.in_full or not self._used:
            return False
        labels = {fact.labels for fact in self._load(self._used[0]).facts if fact.kind == "cell"}
        words = f" {' '.join(mention.words)} "
        return any(words in f" {each.row} {each.column} {each.section} ".lower() for each in labels)

    @cached_property
    def _used(self) -> list[str]:
        """The reports behind the answers so far, latest first."""
        ids = (report for turn in reversed(self._turns) for report in _reports_behind(turn))
        return [report for report in dict.fromkeys(ids) if report in self._directory.company_of]

    @cached_property
    def _subjects(self) -> list[tuple[Turn, list[str]]]:
        """The turns that were about some company, latest first."""
        filings, company_of = self._directory.filings, self._directory.company_of
        found = []
        for turn in reversed(self._turns):
            companies = [company_of[report] for report in _reports_behind(turn) if report in company_of]
            companies += [name for each in turn.sought if (name := company_in(each.line)) in filings]
            found += [(turn, list(dict.fromkeys(companies)))] if companies else []
        return found

    @property
    def _in_focus(self) -> list[str]:
        return self._subjects[0][1][:MOST_COMPANIES] if self._subjects else []

    @property
    def _recent(self) -> list[str]:
        if self._subjects and self._subjects[0][0].kind == "passage":
            return self._in_focus  # a quotation has no line that would keep the focus from an earlier company
        return list(dict.fromkeys(name for _, names in self._subjects for name in names))[:KEPT_COMPANIES]

    def _filings(self, company: str, asked: bool) -> list[Entry]:
        filings = self._directory.filings[company]
        if len(self._directory.company_of) <= MOST_FILINGS:
            return filings
        own = {entry.id: entry for entry in filings}
        kept = [own[report] for report in self._used if report in own][:KEPT_FILINGS]
        years, quarters = self._years(latest_years(filings), bool(kept)) if asked or not kept else ([], False)
        return list(dict.fromkeys([*kept, *filings_for(filings, years, quarters)]))[:MOST_FILINGS]

    @cached_property
    def _question(self) -> Question:
        text = f"{self._text}: {self._turns[-1].question}" if self._is_reply else self._text
        names = self._directory.names if self._named else NO_NAMES
        return read_question(text, self._glossary, self._directory.latest_year, names)

    def _years(self, latest: list[int], has_open: bool) -> tuple[list[int], bool]:
        """The fiscal years within the question's reach, the likeliest first, and whether their quarters are."""
        question, named = self._question, self._question.periods
        words = {word for word, term in zip(question.words, question.terms, strict=True) if not term}
        figures = next(filter(None, map(subjects, reversed(self._turns))), [])
        focus = [figure.when for figure in figures if figure.when]
        years = [period.year for period in named.periods if period.year]
        if not years and not focus and has_open and words.isdisjoint(THE_PRESENT):
            return [], False
        years = years or sorted({when.year for when in focus}, reverse=True) or list(latest)
        years += [] if words.isdisjoint(THE_PRESENT) else latest
        base, nearby = years[0], list[int]()
        if named.is_range or named.since:
            nearby += range(max(years), min(years), -1)
        if named.count:
            nearby += range(base - 1, base - (named.count // 4 + 2 if named.by_quarter else named.count), -1)
        for period in named.periods:
            year = period.year or base
            nearby += [year - period.years_back]
            nearby += [year + 1, year - 1] if period.month else []  # a date may fall in a fiscal year of another name
            nearby += [year - 1] if period.trailing else []
        nearby += [] if words.isdisjoint(A_YEAR_ON) else [base + 1]
        in_part = any(each.quarter or each.month or each.months or each.to_date for each in named.periods)
        return years + nearby, in_part or named.by_quarter or any(when.months < 12 for when in focus)


def _reports_behind(turn: Turn) -> Iterator[str]:
    if turn.kind == "passage":
        yield from (source.report_id for source in turn.sources[:1])
    for expression in filter(None, (turn.expression, *(reading.expression for reading in turn.readings))):
        yield from (operand.source.report_id for operand in operands(expression) if operand.source)
