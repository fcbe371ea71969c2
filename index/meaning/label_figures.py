"""Figures that a table prints inside a row's label: "Receivables, net of allowances of $33 and $24"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from index.meaning.blocks import Grid, Text
from index.meaning.figures import scaled
from index.meaning.prose import ProseSetting, prose_facts
from index.meaning.scales import Stated
from index.meaning.units import MOST_SHARES
from index.report import NUMBER, PER_SHARE, RATIO, SHARES, Fact, Period

SHARES_IN_FULL = 1e6  # a smaller count may be in the table's thousands or millions, and nothing says so
_QUOTES = re.compile(r"[$£€] ?\d|\d ?%|\d,\d{3}")
# Other amounts, as in "deposits of $100,000 or more", name the row and are not in the table's scale.
_PART = re.compile(r"\b(?:net of|less(?! than)|allowances?|includ\w+|cost of|fair value of)\b", re.IGNORECASE)
_THRESHOLD = re.compile(r" (?:or|and) (?:more|less|over|under|above|below|greater)\b", re.IGNORECASE)


def quoting_labels(grid: Grid, cells: list[Fact]) -> Iterator[tuple[Text, list[Period]]]:
    """Each label with a figure in it, and the periods of its row from left to right."""
    for _, grouped in groupby(cells, lambda fact: fact.place[0]):
        row = list(grouped)
        if _QUOTES.search(label := row[0].labels.row) and len(re.findall(r"[A-Za-z]{3,}", label)) > 1:
            left, top, _, bottom = row[0].location.bbox
            box = (min(grid.bbox[0], left), top, left, bottom)
            periods = list(dict.fromkeys(fact.period for fact in row if fact.period))
            yield Text(grid.page, label, box, boxes={0: box}, ocr=grid.ocr), periods


def label_facts(label: Text, periods: list[Period], block: int, setting: ProseSetting) -> list[Fact]:
    """A list as long as the row's periods is in their order. A lone figure is for the latest."""
    facts: list[Fact] = []
    latest = max(periods, key=lambda period: (period.fiscal_year, period.quarter or 4), default=None)
    for _, grouped in groupby(prose_facts(label, block, setting), lambda fact: (fact.labels.row, fact.unit)):
        run = list(grouped)
        if len(run) == len(periods) > 1 and len({fact.period for fact in run}) == 1:
            run = [replace(fact, period=period) for fact, period in zip(run, periods, strict=True)]
        elif len(run) == 1:
            run = [replace(run[0], period=run[0].period or latest)]
        facts += filter(None, (_if_certain(fact, label.text, setting.stated) for fact in run))
    return facts


def _if_certain(fact: Fact, label: str, stated: Stated) -> Fact | None:
    """The fact at its true scale, or None where that cannot be known."""
    if fact.unit == RATIO or fact.unit.endswith(PER_SHARE):
        return fact
    if fact.unit not in (SHARES, NUMBER):
        is_a_part = _PART.search(label, 0, fact.place[0]) and not _THRESHOLD.match(label, fact.place[1])
        return fact if is_a_part and "par value" not in label.lower() else None
    if fact.unit == NUMBER and not (re.search(r"\bshares\b", label, re.IGNORECASE) and "," in fact.printed):
        return None
    if fact.scale == 1 and stated.shares and fact.value * stated.shares < MOST_SHARES:
        return replace(fact, unit=SHARES, value=scaled(fact.value, stated.shares), scale=stated.shares)
    return replace(fact, unit=SHARES) if fact.value >= SHARES_IN_FULL or (stated.money or 1) == 1 else None
