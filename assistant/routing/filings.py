"""Which of a company's filings give the years that are wanted."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from assistant.when import When
from index.store import Entry

FILINGS_A_YEAR = 6  # an annual report, three quarterlies and some releases; more are copies or trivia


def filings_for(filings: Sequence[Entry], years: Iterable[int], quarters: bool) -> list[Entry]:
    """Each year's best filing first, then each year's second, and so on. `quarters` asks for parts of a year."""
    ranked = sorted(filings, key=lambda entry: (-_when(entry).ordinal, -entry.pages, entry.id))
    each_year = (_on(year, ranked, quarters)[:FILINGS_A_YEAR] for year in dict.fromkeys(years))
    return list(dict.fromkeys(entry for rank in zip_longest(*each_year) for entry in rank if entry))


def latest_years(filings: Sequence[Entry]) -> list[int]:
    """That of the latest filing, and that of the latest on a whole year."""
    whens = list(map(_when, filings))
    whole = [when.year for when in whens if when.quarter == 4 and when.year]
    return list(dict.fromkeys([max(when.year for when in whens), *sorted(whole)[-1:]]))


def _on(year: int, ranked: Sequence[Entry], quarters: bool) -> list[Entry]:
    def of_year(year: int) -> list[Entry]:
        return [entry for entry in ranked if _when(entry).year == year]

    own, undated = of_year(year), of_year(0)
    if whole := [entry for entry in own if _when(entry).quarter == 4]:
        return [*(own if quarters else whole), *undated]
    # With no filing on all of that year, the next prints it for comparison, or the one before looks ahead to it.
    years = {_when(entry).year for entry in ranked}
    earlier = max((each for each in years if each < year), default=year)
    nearest = min((each for each in years if each > year), default=earlier)
    return list(dict.fromkeys([*own, *of_year(nearest), *undated]))


def _when(entry: Entry) -> When:
    return When.of(entry.profile.period) if entry.profile.period else When(0)
