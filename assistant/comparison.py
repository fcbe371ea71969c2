"""Chosen metrics laid out by company and period, each cell an answer with its steps and sources."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from rapidfuzz import fuzz, process

from assistant import export
from assistant.catalogue.catalogue import latest_period
from assistant.catalogue.companies import Companies, OpenReports, shown_name
from assistant.explain import answer
from assistant.explain.wording import listed
from assistant.export.grid import Grid, GridRow
from assistant.glossary import Glossary, Term
from assistant.language.periods import NamedPeriod
from assistant.language.question import read_question
from assistant.language.words import is_content
from assistant.moves import LOOKUP
from assistant.notices import SAME_END_DAYS, notices_for
from assistant.report_names import expanded
from assistant.routing.directory import Directory, directory_of
from assistant.routing.filings import filings_for, latest_years
from assistant.routing.router import MOST_FILINGS
from assistant.turn import Turn
from assistant.units import currency_of
from assistant.when import When
from index.errors import TieoutError
from index.meaning.periods import DAYS_PER_QUARTER
from index.report import Report
from index.store import Entry

MOST_COMPANIES, MOST_METRICS, MOST_PERIODS = 100, 50, 40  # each company's reports take a second or so to open
LONGEST_NAME = 500  # characters; a metric may come with its definition
DEFAULT_YEARS = 3  # what an annual report prints
PERIOD_FORMS = 'write it like "2024", "FY24", "Q2 2024", "H1 2024" or "2021-2024"'


@dataclass(frozen=True, slots=True)
class ComparedRow:
    company: str
    metric: str
    cells: tuple[Turn | None, ...]  # one for each period; None where the reports do not give it


@dataclass(frozen=True, slots=True)
class Comparison:
    title: str
    periods: tuple[str, ...]  # earliest first
    rows: tuple[ComparedRow, ...]
    notices: tuple[str, ...]

    @property
    def grid(self) -> Grid:
        rows = tuple(GridRow((row.company, row.metric), row.cells) for row in self.rows)
        return Grid(self.title, ("Company", "Metric"), self.periods, rows, self.notices)

    def render(self, suffix: str) -> bytes:
        return export.render_grid(self.grid, suffix)

    def export(self, path: Path | str) -> Path:
        """The ending chooses the format: .xlsx, .md or .html."""
        return export.export_grid(self.grid, expanded(path))


def compare(
    metrics: Sequence[str],
    periods: Sequence[str],
    companies: Sequence[str],
    entries: Sequence[Entry],
    load: Callable[[str], Report],
    glossary: Glossary,
) -> Comparison:
    if not entries:
        raise TieoutError("There is no report to compare; add or choose some first.")
    _check_count(len(metrics), MOST_METRICS, "metrics")
    directory = directory_of(tuple(entries))
    terms, glossary = _terms(metrics, glossary)
    asked = {when for text in periods for when in _periods(text, glossary, directory.latest_year)}
    names = list(dict.fromkeys(_company(name, directory) for name in companies)) or list(directory.filings)
    _check_count(len(names), MOST_COMPANIES, "companies")
    _check_count(len(asked), MOST_PERIODS, "periods")

    whens = _in_order(asked or {when for name in names for when in _usual_periods(directory.filings[name], load)})
    rows: list[ComparedRow] = []
    for name in names:
        filings = directory.filings[name] if len(entries) <= MOST_FILINGS else _on(whens, directory.filings[name])
        rows += _rows(name, terms, whens, [load(entry.id) for entry in filings], glossary)
    kept = [at for at in range(len(whens)) if asked or any(row.cells[at] for row in rows)] or [len(whens) - 1]
    whens, rows = [whens[at] for at in kept], [replace(r, cells=tuple(r.cells[at] for at in kept)) for r in rows]
    notices = (
        *_year_ends({shown_name(name): directory.filings[name] for name in names}, whens[-1]),
        *_currencies(rows),
        *(notice for row in rows for cell in row.cells if cell for notice in cell.notices),
    )
    title = f"Comparison of {listed([term.name for term in terms])}"
    return Comparison(title, tuple(when.period.name for when in whens), tuple(rows), tuple(dict.fromkeys(notices)))


def _check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise TieoutError(f"A comparison takes up to {most} {what}, not {count:,}; name fewer.")


def _in_order(whens: set[When]) -> list[When]:
    return sorted(whens, key=lambda when: (when.ordinal, when.months))


def _short(text: str) -> str:
    if len(text) > LONGEST_NAME:
        raise TieoutError(f"{text[:20]!r}… is longer than {LONGEST_NAME} characters; shorten it.")
    return " ".join(text.split())


def _terms(metrics: Sequence[str], glossary: Glossary) -> tuple[list[Term], Glossary]:
    keys = []
    for text in filter(None, map(_short, metrics)):
        rest, defined = glossary.read_definitions(text)
        glossary = glossary.with_terms(defined)
        keys.append(defined[-1].key if defined and not rest else _term_key(rest, glossary))
    if not keys:
        raise TieoutError('No metric is named; give one, such as "revenue" or "operating margin".')
    return [glossary.terms[key] for key in dict.fromkeys(keys)], glossary


def _term_key(text: str, glossary: Glossary) -> str:
    """Every word must be part of the name: "Europe revenue" is not revenue."""
    question = read_question(text, glossary)
    keys = {key for word, key in zip(question.words, question.terms, strict=True) if key or is_content(word)}
    if len(keys) == 1 and "" not in keys:
        return keys.pop()
    names = [term.name for term in glossary.terms.values()]
    (near,) = process.extract(text, names, scorer=fuzz.token_sort_ratio, processor=str.lower, limit=1)
    raise TieoutError(f"{text!r} is not one metric of the glossary; name one at a time, such as {near[0]!r}.")


def _periods(text: str, glossary: Glossary, latest_year: int) -> list[When]:
    question = read_question(_short(text), glossary, latest_year)
    named = question.periods
    understood = question.period_positions | {at for at, word in enumerate(question.words) if not is_content(word)}
    year = next((period.year for period in reversed(named.periods) if period.year), None)
    if not year or len(understood) < len(question.words) or any(each.month for each in named.periods):
        raise TieoutError(f"{text!r} is not a fiscal period; {PERIOD_FORMS}.")
    whens = _in_order({_when(period, year, text) for period in named.periods})
    if not named.is_range:
        return whens
    first, last = whens[0], whens[-1]
    if first.months != last.months:
        raise TieoutError(f"The ends of {text!r} differ in length; {PERIOD_FORMS}.")
    if first.months == 3:
        return [last.quarters_back(back) for back in range(last.ordinal - first.ordinal + 1)]
    return [*whens, *(last.years_back(back) for back in range(last.year - first.year))]


def _when(period: NamedPeriod, year: int, text: str) -> When:
    if (period.to_date or period.months == 3) and not period.quarter:
        raise TieoutError(f"{text!r} does not say which quarter; {PERIOD_FORMS}.")
    quarter = period.quarter or (period.months or 12) // 3
    return When(period.year or year, quarter, 3 * quarter if period.to_date else period.months or 12)


def _company(text: str, directory: Directory) -> str:
    found = {company for mention in directory.mentions(_short(text)) for company in mention.companies}
    if len(found) > 1:
        raise TieoutError(f"{text!r} could be {' or '.join(sorted(map(shown_name, found)))}; give one full name.")
    if not found:
        raise TieoutError(f"No report is from {text!r}; `tieout reports` lists each with its company.")
    return found.pop()


def _usual_periods(filings: Sequence[Entry], load: Callable[[str], Report]) -> list[When]:
    """The last whole years; with no report on one, the latest quarter and the same a year before."""
    entry = filings_for(filings, latest_years(filings)[-1:], quarters=False)[0]
    latest = When.of(entry.profile.period) if entry.profile.period else latest_period(load(entry.id))
    if latest.quarter == 4:
        return [When(latest.year - back) for back in range(DEFAULT_YEARS)]
    return [latest, latest.years_back()]


def _on(whens: Sequence[When], filings: Sequence[Entry]) -> list[Entry]:
    quarters = any(when != When(when.year) for when in whens)
    return filings_for(filings, [when.year for when in reversed(whens)], quarters)[:MOST_PERIODS]


def _rows(
    name: str, terms: Sequence[Term], whens: Sequence[When], reports: list[Report], glossary: Glossary
) -> Iterator[ComparedRow]:
    companies = Companies(OpenReports({name: reports}, among_others=True), glossary)
    calculator = companies.calculator(name)

    def cell(term: Term, when: When) -> Turn | None:
        figure = calculator.figure(calculator.term_line(term.key), when)
        turn = figure and answer(f"{calculator.named(term.name)} in {when.period.name}", figure)
        if not figure or not turn or turn.kind != "number":
            return None
        return replace(turn, confidence=1.0, move=LOOKUP, notices=notices_for(figure, companies))

    return (ComparedRow(shown_name(name), term.name, tuple(cell(term, when) for when in whens)) for term in terms)


def _year_ends(filings: dict[str, list[Entry]], when: When) -> Iterator[str]:
    months = {}
    for name, own in filings.items():
        dated = [(When.of(period), period.end) for entry in own if (period := entry.profile.period) and period.end]
        if dated:
            known, end = min(dated, key=lambda each: (each[0].quarter != when.quarter, abs(each[0].year - when.year)))
            days = round((when.ordinal - known.ordinal) * DAYS_PER_QUARTER)
            months[name] = f"{end + timedelta(days - SAME_END_DAYS):%B %Y}"
    if len(set(months.values())) > 1:
        ends = listed([f"in {month} for {name}" for name, month in months.items()])
        yield f"The fiscal years differ: {when.period.name} ends {ends}."


def _currencies(rows: Sequence[ComparedRow]) -> Iterator[str]:
    used = dict.fromkeys(
        (row.company, code) for row in rows for cell in row.cells if cell and (code := currency_of(cell.unit))
    )
    if len({code for _, code in used}) > 1:
        each = listed([f"{name} reports in {code}" for name, code in used])
        yield f"The currencies differ, and nothing is converted: {each}."
