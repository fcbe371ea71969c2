"""The companies whose reports a conversation covers."""

import re
from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from assistant.catalogue.calculator import Calculator
from assistant.catalogue.catalogue import KEY_PARTS, Catalogue, latest_period
from assistant.catalogue.line import Line
from assistant.expression import Expression
from assistant.glossary import Glossary
from assistant.language.names import Names
from assistant.language.words import content_words
from assistant.when import When
from index.report import Report

LEGAL_FORM = re.compile(
    r"(?:[,\s&]+(?:inc|incorporated|corp|corporation|company|co|plc|ltd|limited|llc|lp|s\.?a|ag|n\.?v|se|holdings?|group)\b\.?)+\W*$"
    r"|^the\s+|\.com\b",
    re.IGNORECASE,
)
CACHED_CATALOGUES = 12
_catalogues: OrderedDict[Hashable, Catalogue] = OrderedDict()


def company_name(report: Report) -> str:
    name = LEGAL_FORM.sub("", report.profile.company).replace(KEY_PARTS, " ").strip()
    return name or report.name.rsplit(".", 1)[0].replace(KEY_PARTS, " ")


class Companies:
    def __init__(self, reports: Sequence[Report], glossary: Glossary) -> None:
        self.glossary = glossary
        spellings: dict[str, list[Report]] = defaultdict(list)
        for report in sorted(reports, key=lambda report: report.id):
            spellings["".join(content_words(company_name(report)))].append(report)
        self.reports = {company_name(filings[0]): filings for _, filings in sorted(spellings.items())}
        self._calculators: dict[str, Calculator] = {}

    @cached_property
    def names(self) -> Names:
        aliases = ((alias, name) for name, reports in self.reports.items() for alias in self._aliases(name, reports))
        return Names(aliases, shorthand=False)

    @cached_property
    def latest_year(self) -> int:
        return max((latest_period(report).year for reports in self.reports.values() for report in reports), default=0)

    def calculator(self, company: str) -> Calculator:
        if company not in self._calculators:
            name = (company.title() if company.isupper() and len(company) > 4 else company) * (len(self.reports) > 1)
            self._calculators[company] = Calculator(_catalogue(company, self.reports[company]), self.glossary, name)
        return self._calculators[company]

    def owner(self, key: str) -> Calculator | None:
        company = key.partition(KEY_PARTS)[0]
        return self.calculator(company) if company in self.reports else None

    def line(self, key: str) -> Line | None:
        owner = self.owner(key)
        return owner.line(key) if owner else None

    def figure(self, key: str, when: When | None) -> Expression | None:
        owner, line = self.owner(key), self.line(key)
        return owner.figure(line, when) if owner and line else None

    def _aliases(self, name: str, reports: Sequence[Report]) -> Iterator[str]:
        """People shorten a name to its first word, its initials or its ticker."""
        words = name.split()
        short = [*(" ".join(words[:count]) for count in range(1, len(words))), "".join(words)]
        short += ["".join(word[0] for word in words)] if len(words) > 2 else []
        short += [*re.findall(r"^[A-Z][a-z]{3,}(?=[A-Z])", name), *(report.profile.ticker for report in reports)]
        short += [re.split(r"[\W_]", report.name)[0] for report in reports if len(self.reports) == 1]
        everyday = {word for term in self.glossary.terms.values() for said in term.said for word in content_words(said)}
        yield from (
            alias for alias in short if len(alias) > 1 and not {*content_words(alias)} <= everyday | COMMON_FIRST_WORDS
        )
        yield from (name, *(report.profile.company for report in reports if report.profile.company))
        yield from (f"{name} {form}" for form in ("Inc", "Corp", "Corporation", "plc", "Ltd"))


COMMON_FIRST_WORDS = {"american", "best", "general", "first", "united", "national", "international", "new", "canadian"}


def _catalogue(company: str, reports: Sequence[Report]) -> Catalogue:
    key = company, tuple((report.id, report.name, report.profile) for report in reports)
    if key not in _catalogues:
        _catalogues[key] = Catalogue(company, reports)
    _catalogues.move_to_end(key)
    while len(_catalogues) > CACHED_CATALOGUES:
        _catalogues.popitem(last=False)
    return _catalogues[key]
