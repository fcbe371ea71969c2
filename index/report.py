"""What a report is once it has been read: facts, and the tables and passages that they stand in."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Box = tuple[float, float, float, float]  # left, top, right, bottom in points, on the page as displayed
Statement = Literal["income", "balance", "cash_flow", "equity", "comprehensive_income"]

# A unit is one of these, a currency code ("USD"), or a currency code with PER_SHARE ("USD/share").
RATIO, SHARES, NUMBER = "ratio", "shares", "number"
PER_SHARE = "/share"
BARE_REPORT = 500  # facts; what even an empty report is taken to weigh, so that a cache cannot hold any number of them


@dataclass(frozen=True, slots=True)
class Period:
    year: int  # as the report prints it
    fiscal_year: int  # as the report names it: July 2023 may be in fiscal 2024
    months: int | None = None  # 0 for a balance at a date; None where the report does not say
    quarter: int | None = None  # the fiscal quarter in which it ends; 4 for a whole year or a year-end balance
    end: date | None = None

    @property
    def name(self) -> str:
        year = f"FY{self.fiscal_year}"
        if self.quarter is None or (self.quarter == 4 and self.months in (None, 0, 12)):
            return year
        if self.months in (None, 0, 3):
            return f"Q{self.quarter} {year}"
        return f"{self.months} months to Q{self.quarter} {year}"


@dataclass(frozen=True, slots=True)
class Labels:
    row: str  # in prose, the words that lead up to the number
    column: str = ""  # stacked headers joined from the top down
    section: str = ""  # the sub-headings inside the table that cover the row, outermost first
    marker: str = ""  # the footnote markers printed on the row's label, such as "(a)"


@dataclass(frozen=True, slots=True)
class Location:
    page: int  # from 1
    bbox: Box


@dataclass(frozen=True, slots=True)
class Fact:
    """A number in a report, with what is needed to use it and to find it again."""

    kind: Literal["cell", "prose"]
    value: float  # base units, printed sign
    printed: str
    scale: float  # value divided by the printed figure: 1e6 for millions, 0.01 for percent or cents
    unit: str
    period: Period | None
    labels: Labels
    location: Location
    block: int  # index into Report.tables for a cell, into Report.passages for prose
    place: tuple[int, int]  # a cell's row and column; in prose, its start and end in the passage's text
    foots: bool = False  # part of a printed total that adds up
    repeated: bool = False  # the same figure for the same period is printed elsewhere
    ocr: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    location: Location
    title: str  # the caption or sentence that introduces it
    headings: tuple[str, ...] = ()  # outermost first
    statement: Statement | None = None  # set on the primary, consolidated statements only
    stub: str = ""  # the header over the row labels, which may say what the rows measure


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph."""

    location: Location
    text: str
    headings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Profile:
    """What the document is, read from its content."""

    company: str = ""
    kind: str = ""  # "10-K", "10-Q", "8-K", "earnings release", "annual report" and the like
    period: Period | None = None  # the year or quarter reported on
    currency: str = ""
    ticker: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    id: str  # from the file's content, so that it survives a rename
    name: str
    pages: int
    profile: Profile
    tables: tuple[Table, ...]
    passages: tuple[Passage, ...]
    facts: tuple[Fact, ...]
    unread_pages: tuple[int, ...] = ()

    @property
    def size(self) -> int:
        """The memory that it takes, counted in facts."""
        return BARE_REPORT + len(self.facts) + len(self.passages)
