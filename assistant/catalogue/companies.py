"""The companies whose reports a conversation covers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

from assistant.catalogue.calculator import Calculator
from assistant.catalogue.catalogue import Catalogue, latest_period
from assistant.catalogue.keys import KEY_PARTS, company_in
from assistant.catalogue.line import Line
from assistant.expression import Expression
from assistant.glossary import Glossary
from assistant.language.names import Names
from assistant.language.words import content_words
from assistant.when import When
from index.cache import SizedCache
from index.report import Report
from index.store import Entry

Filing = TypeVar("Filing", Report, Entry)

LEGAL_FORM = re.compile(
    r"(?:[,\s&]+(?:inc|incorporated|corp|corporation|company|co|plc|ltd|limited|llc|lp|s\.?a|ag|n\.?v|se|holdings?|group)\b\.?)+\W*$"
    r"|^the\s+|\.com\b",
    re.IGNORECASE,
)
COMMON_FIRST_WORDS = {"american", "best", "general", "first", "united", "national", "international", "new", "canadian"}
LONGEST_ACRONYM = 4  # letters; a longer name in capitals is only printed that way
CATALOGUED_FACTS = 100_000  # some twenty annual reports, in some hundreds of megabytes
_catalogues = SizedCache[Catalogue](CATALOGUED_FACTS, lambda catalogue: sum(each.size for each in catalogue.reports))


class OpenReports(list[Report]):
    """The reports opened for one question, out of the many that a conversation may cover."""

    def __init__(self, by_company: Mapping[str, list[Report]], among_others: bool) -> None:
        """A company with no reports is only there to be listed. `among_others` puts its name on every figure."""
        super().__init__(report for reports in by_company.values() for report in reports)
        self.by_company, self.among_others = dict(by_company), among_others


def company_name(report: Report | Entry) -> str:
    name = LEGAL_FORM.sub("", report.profile.company).replace(KEY_PARTS, " ").strip()
    return name or report.name.rsplit(".", 1)[0].replace(KEY_PARTS, " ")


def shown_name(company: str) -> str:
    return company.title() if company.isupper() and len(company) > LONGEST_ACRONYM else company


def by_company(reports: Sequence[Filing]) -> dict[str, list[Filing]]:
    spellings: dict[str, list[Filing]] = defaultdict(list)
    for report in sorted(reports, key=lambda report: report.id):
        spellings["".join(content_words(company_name(report)))].append(report)
    return {company_name(filings[0]): filings for _, filings in sorted(spellings.items())}


def full_names(company: str, reports: Sequence[Report | Entry]) -> Iterator[str]:
    yield from dict.fromkeys((company, *(report.profile.company for report in reports if report.profile.company)))
    yield from (f"{company} {form}" for form in ("Inc", "Corp", "Corporation", "plc", "Ltd"))


def short_names(company: str, reports: Sequence[Report | Entry], glossary: Glossary, alone: bool) -> Iterator[str]:
    """People shorten a name to its first word, its initials or its ticker; with no other company, to a file's name."""
    words = company.split()
    short = [*(" ".join(words[:count]) for count in range(1, len(words))), "".join(words)]
    short += ["".join(word[0] for word in words)] if len(words) > 2 else []
    short += [*re.findall(r"^[A-Z][a-z]{3,}(?=[A-Z])", company), *(report.profile.ticker for report in reports)]
    short += [re.split(r"[\W_]", report.name)[0] for report in reports if alone]
    everyday = everyday_words(glossary)
    return (alias for alias in dict.fromkeys(short) if len(alias) > 1 and not {*content_words(alias)} <= everyday)


@lru_cache(maxsize=32)
def everyday_words(glossary: Glossary) -> frozenset[str]:
    said = (word for term in glossary.terms.values() for said in term.said for word in content_words(said))
    return frozenset((*said, *COMMON_FIRST_WORDS))


class Companies:
    def __init__(self, reports: Sequence[Report], glossary: Glossary) -> None:
        self.glossary = glossary
        if isinstance(reports, OpenReports):
            self.reports, self._several = reports.by_company, reports.among_others
        else:
            self.reports = by_company(reports)
            self._several = len(self.reports) > 1
        self._calculators: dict[str, Calculator] = {}

    @cached_property
    def names(self) -> Names:
        opened = [(name, reports) for name, reports in self.reports.items() if reports]
        short = [
            (alias, name) for name, own in opened for alias in short_names(name, own, self.glossary, not self._several)
        ]
        full = [(alias, name) for name, own in opened for alias in full_names(name, own)]
        return Names([*short, *full], shorthand=False)

    @cached_property
    def latest_year(self) -> int:
        return max((latest_period(report).year for reports in self.reports.values() for report in reports), default=0)

    def calculator(self, company: str) -> Calculator:
        if company not in self._calculators:
            reports = self.reports[company]
            # By identity, since a report that is read again keeps its id. The catalogue keeps the objects alive.
            catalogue = _catalogues.get((company, frozenset(map(id, reports))), lambda: Catalogue(company, reports))
            self._calculators[company] = Calculator(catalogue, self.glossary, shown_name(company) * self._several)
        return self._calculators[company]

    def owner(self, key: str) -> Calculator | None:
        company = company_in(key)
        return self.calculator(company) if self.reports.get(company) else None

    def line(self, key: str) -> Line | None:
        owner = self.owner(key)
        return owner.line(key) if owner else None

    def figure(self, key: str, when: When | None) -> Expression | None:
        owner, line = self.owner(key), self.line(key)
        return owner.figure(line, when) if owner and line else None
