"""Evidence that a figure was read correctly: it adds up with its neighbours, or is printed again elsewhere."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from math import sqrt

from index.report import RATIO, Fact

_TOTAL = re.compile(r"(?:sub-?|grand )?total\b|net cash (?:\W?\w+\W? ){1,6}activities", re.IGNORECASE)
_NOT_ADDITIVE = re.compile(r"%|percent|change|growth|average|\brates?\b|\bper\b|price|margin|yield|ratio\b", re.I)
MOST_ADDENDS = 45  # a long cash flow section
MOST_FREE_SIGNS = 4  # with more, some choice of signs would fit by chance
DISTINCTIVE = 100  # in last printed digits: smaller figures match one another by chance


@dataclass(frozen=True, slots=True)
class Total:
    """A printed total, checked against the figures above it."""

    fact: Fact
    quoted: bool  # it does not foot here, but the same figure does elsewhere, as in a summary of a statement
    nearest: float  # the sum of the run of figures above it that comes closest

    @property
    def foots(self) -> bool:
        return self.fact.foots


def tie_out(facts: Sequence[Fact]) -> list[Fact]:
    """The facts, with `foots` and `repeated` set."""
    footing = footing_cells(facts)
    for run in _runs(facts, down=False):
        footing |= _cross_foot(run, facts)
    repeated = _repeated(facts)
    return [
        Fact(f.kind, f.value, f.printed, f.scale, f.unit, f.period, f.labels, f.location, f.block, f.place,
             at in footing, at in repeated, f.ocr) if at in footing or at in repeated else f
        for at, f in enumerate(facts)
    ]  # fmt: skip


def footing_cells(facts: Sequence[Fact]) -> set[int]:
    """The positions of the totals that add up down a column, and of their parts."""
    return {at for run in _runs(facts, down=True) for at in _foot(run, facts)}


def totals(facts: Sequence[Fact]) -> list[Total]:
    """Every figure that is labelled a total and has at least two figures above it to add."""
    checked = []
    proved = {_identity(fact) for fact in facts if fact.foots and fact.period}
    for run in _runs(facts, down=True):
        for position, at in enumerate(run):
            fact = facts[at]
            if position < 2 or not _is_total(fact) or fact.unit == RATIO or not fact.value:
                continue
            if _NOT_ADDITIVE.search(f"{fact.labels.column} {fact.labels.row}"):
                continue
            above = [facts[other].value for other in run[:position]]
            sums = [sum(above[start:]) for start in range(max(0, position - MOST_ADDENDS), position - 1)]
            nearest = min(sums, key=lambda total: abs(total - fact.value))
            checked.append(Total(fact, not fact.foots and _identity(fact) in proved, nearest))
    return sorted(checked, key=lambda total: (total.fact.block, total.fact.place))


def _is_total(fact: Fact) -> bool:
    return bool(_TOTAL.match(fact.labels.row))


def _runs(facts: Sequence[Fact], down: bool) -> Iterable[list[int]]:
    """The cells of each column, or of each row, that share a unit."""
    runs = defaultdict(list)
    for at, fact in enumerate(facts):
        if fact.kind == "cell":
            runs[fact.block, fact.place[down], fact.unit].append(at)
    return (run for run in runs.values() if len(run) > 2)


def _last_digit(fact: Fact) -> float:
    decimals = re.search(r"\.(\d+)|,(\d\d?)(?![\d,])", fact.printed)
    return fact.scale / 10 ** len(decimals[1] or decimals[2]) if decimals else fact.scale


def _slack(total: float, digit: float, count: int, labelled: bool) -> float:
    """Rounding errors of independent figures grow with the root of their number."""
    if abs(total) < DISTINCTIVE * digit * (0.1 if labelled else 10):
        return digit * 0.01
    return digit * (0.01 + int(sqrt(count)))


def _foot(run: list[int], facts: Sequence[Fact]) -> set[int]:
    """Going down a column, a total takes the place of the figures that make it up, and may then be added itself."""
    footing: set[int] = set()
    pending: list[int] = []
    for position, at in enumerate(run):
        fact = facts[at]
        if fact.value and pending:
            labelled = _is_total(fact)
            count = _addends([facts[other].value for other in pending[-MOST_ADDENDS:]], fact, labelled)
            if count:
                footing.update(pending[-count:], [at])
                del pending[-count:]
            elif labelled and (parts := _scattered_addends(run[:position], pending, facts, fact)):
                footing.update(parts, [at])
        pending.append(at)
    return footing


def _addends(values: list[float], total: Fact, labelled: bool) -> int:
    """How many of the last values make up the total, or 0."""
    target, digit = total.value, _last_digit(total)
    if not labelled and abs(target) < 10 * digit:
        return 0
    running, figures, widest, rounded = 0.0, 0, digit * (1 + sqrt(len(values))), 0
    for count, value in enumerate(reversed(values), 1):
        running += value
        figures += value != 0
        if count > 1 and (figures > 1 or labelled):
            # Either a plain sum, or a first figure less the rest, as in revenue less expenses.
            miss = min(abs(running - target), abs(2 * value - running - target))
            if miss < digit * 0.01:
                return count
            if miss <= widest and not rounded and miss <= _slack(target, digit, count, labelled):
                rounded = count
    if rounded or abs(target) < DISTINCTIVE * digit:
        return rounded
    for count in range(2, min(MOST_FREE_SIGNS, len(values)) + 1):
        if sum(map(bool, values[-count:])) > 1:
            for signed in product(*((value, -value) for value in values[-count:])):
                if abs(sum(signed) - target) < digit * 0.01:
                    return count
    return 0


def _scattered_addends(above: list[int], pending: list[int], facts: Sequence[Fact], total: Fact) -> list[int]:
    """A total of earlier subtotals, or of rows that were wrongly taken for subtotals or have memo lines after them."""
    digit = _last_digit(total)
    subtotals = [at for at in above if _is_total(facts[at])]
    for candidates in (above, subtotals, pending[:-1], pending[:-2], [at for at in above if at not in subtotals]):
        running = 0.0
        for count, at in enumerate(reversed(candidates[-MOST_ADDENDS:]), 1):
            running += facts[at].value
            if count > 1 and abs(running - total.value) <= _slack(total.value, digit, count, True):
                return candidates[-count:]
    return []


def _cross_foot(run: list[int], facts: Sequence[Fact]) -> set[int]:
    """A row whose total is in its first or last column."""
    if len({facts[at].period for at in run}) > 1:
        return set()
    for total, parts in ((run[-1], run[:-1]), (run[0], run[1:])):
        values = [facts[at].value for at in parts]
        target = facts[total].value
        slack = _slack(target, _last_digit(facts[total]), len(parts), False)
        if target and sum(map(bool, values)) > 1 and abs(sum(values) - target) <= slack:
            return set(run)
    return set()


def _identity(fact: Fact) -> tuple[object, ...]:
    """Equal for two printings of one figure. Signs differ between a statement and its notes."""
    return abs(fact.value), fact.unit, fact.period and (fact.period.fiscal_year, fact.period.quarter)


def _repeated(facts: Sequence[Fact]) -> set[int]:
    groups = defaultdict(list)
    for at, fact in enumerate(facts):
        if fact.period and fact.value:
            groups[_identity(fact)].append(at)
    repeated: set[int] = set()
    for group in groups.values():
        if len(group) < 2:
            continue
        distinctive = abs(facts[group[0]].value) >= DISTINCTIVE * _last_digit(facts[group[0]])
        # Small figures must also share their label.
        places = defaultdict(set)
        keys = ["" if distinctive else facts[at].labels.row.lower() for at in group]
        for at, key in zip(group, keys, strict=True):
            places[key].add((facts[at].kind, facts[at].block))
        repeated.update(at for at, key in zip(group, keys, strict=True) if len(places[key]) > 1)
    return repeated
