"""A line: one thing that a company reports, with its figure for each period."""

from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.language.words import Words, stems
from assistant.units import is_money
from assistant.when import When
from index.report import PER_SHARE, Fact, Period, Report, Statement

Scope = frozenset[str]  # the stems that name a segment or other part of the company; empty for the whole
WHOLE: Scope = frozenset()
BALANCE = 0
FORECAST = frozenset("expect expects expected anticipate anticipates guidance outlook forecast plan".split())
LOOKING_AHEAD = FORECAST | frozenset("guide guided guiding target next will projected estimated range midpoint".split())
LOOKING_AHEAD |= frozenset("due matures mature maturing maturities scheduled".split())
PLACES = frozenset(
    stems(
        "us uk america americas europe emea asia apac pacific africa china japan canada canadian mexico germany france "
        "india australia brazil latam international domestic foreign world countries"
    )
)
ADJUSTED = frozenset("adjusted nongaap organic core forma underlying constant comparable excluding managed".split())


class Slot(NamedTuple):
    ordinal: int
    months: int  # or BALANCE


class Printing(NamedTuple):
    report: Report
    fact: Fact


def slot_of(period: Period | None) -> Slot | None:
    if period is None:
        return None
    when = When.of(period)
    return Slot(when.ordinal, BALANCE if period.months == 0 else when.months)


def scope_key(scope: Scope) -> str:
    return " ".join(sorted(scope))


def unit_kind(unit: str) -> str:
    """A fact's unit as the glossary names units."""
    return "per_share" if unit.endswith(PER_SHARE) else "money" if is_money(unit) else unit


def fits_term(unit: str, term_unit: str) -> bool:
    return unit_kind(unit) == term_unit or (unit == "number" and term_unit in ("times", "days", "shares"))


@dataclass(slots=True, eq=False, weakref_slot=True)
class Line:
    label: str
    unit: str
    row: Words
    column: Words = ()
    section: Words = ()
    context: Words = ()
    term: str = ""  # the glossary term that it is, or is a part of
    rank: int | None = None  # of its label among the term's; None if the term comes from a heading above it
    scopes: dict[Scope, str] = field(default_factory=dict)  # each with its name as printed
    statement: Statement | None = None
    consolidated: bool = False  # the company's own figure for the term
    qualified: bool = False  # its column says more than the period
    negated: bool = False  # a cost that can be either sign, printed as a deduction
    is_change: bool = False  # a movement that the report has worked out, not a level
    parent_only: bool = False  # from the accounts of the parent or a guarantor, not the group
    prose: bool = False
    printings: int = 1
    cells: dict[Slot | None, list[Printing]] = field(default_factory=dict)  # the latest filing first
    key: str = ""

    @property
    def first(self) -> Printing | None:
        return next((printings[0] for printings in self.cells.values()), None)

    @property
    def is_adjusted(self) -> bool:
        return not ADJUSTED.isdisjoint(self.row + self.column + self.section)

    @property
    def is_forecast(self) -> bool:
        return self.prose and not FORECAST.isdisjoint(self.context + self.section)

    @property
    def is_balance(self) -> bool:
        return any(slot and slot.months == BALANCE for slot in self.cells)

    @property
    def whens(self) -> list[When]:
        """Latest first."""
        found = [When.of(p[0].fact.period) for p in self.cells.values() if p[0].fact.period]
        return sorted(set(found), key=lambda when: (-when.ordinal, when.months))

    def at(self, when: When | None) -> list[Printing]:
        if when is None:
            return self.cells.get(None, [])
        return self.cells.get(Slot(when.ordinal, when.months)) or self.cells.get(Slot(when.ordinal, BALANCE), [])
