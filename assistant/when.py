"""Periods as they are asked for: a fiscal year, the quarter in which the period ends, and its length."""

from typing import NamedTuple

from index.report import Period


class When(NamedTuple):
    year: int
    quarter: int = 4
    months: int = 12

    @classmethod
    def of(cls, period: Period) -> "When":
        """A balance stands for the year or quarter that it closes."""
        quarter = period.quarter or 4
        return cls(period.fiscal_year, quarter, period.months or (12 if quarter == 4 else 3))

    def years_back(self, years: int = 1) -> "When":
        return When(self.year - years, self.quarter, self.months)

    def quarters_back(self, quarters: int = 1) -> "When":
        year, quarter = divmod(self.ordinal - quarters, 4)
        return When(year, quarter + 1, 3)

    def to_date(self) -> "When":
        return When(self.year, self.quarter, 3 * self.quarter)

    def opening(self) -> "When":
        """The period whose closing balance this one opens with."""
        return self.quarters_back(max(1, self.months // 3))

    @property
    def ordinal(self) -> int:
        """Its end, counted in quarters."""
        return 4 * self.year + self.quarter - 1

    @property
    def period(self) -> Period:
        return Period(self.year, self.year, self.months, self.quarter)
