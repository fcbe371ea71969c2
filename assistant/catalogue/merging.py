"""Joins the printings of one line, within a report and across a company's filings."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from assistant.catalogue.consolidated import mark_consolidated
from assistant.catalogue.line import BALANCE, Line, Slot
from assistant.glossary import Glossary, Term
from assistant.language.words import stem

QUARTERS_TOLERANCE = 0.03  # quarterly earnings per share add up to the year's only roughly
TELLING_DIGITS = 3  # two figures shorter than this agree too often by chance
MOST_CONTEXT_WORDS = 45  # or a line that is printed often would match every question


def merge_within_report(lines: Iterable[Line], glossary: Glossary) -> list[Line]:
    kin: dict[Hashable, list[Line]] = defaultdict(list)
    members: dict[Line, list[Line]] = {}
    by_figures: dict[Hashable, Line] = {}
    for line in sorted(lines, key=lambda line: _standing(line, glossary.terms.get(line.term))):
        family = kin[line.term or tuple(map(stem, line.row)), line.unit]
        term = glossary.terms.get(line.term)
        signed = not (term and term.outflow)
        same = next((other for other in family if _is_same(other, members[other], line, signed)), None)
        figures = _figures(line)
        # A row that names only its segment takes its term from another printing of the same figures.
        if same := same or (by_figures.get(figures) if figures and not line.term and not line.statement else None):
            _absorb(same, line)
            members[same].append(line)
        else:
            family.append(line)
            members[line] = [line]
            if line.scopes:
                by_figures.setdefault(figures, line)
    merged = list(members)
    mark_consolidated(merged, glossary)
    return merged


def merge_across_reports(reports: Sequence[Sequence[Line]]) -> list[Line]:
    """`reports` has the latest filing first, so its figure stands where a later filing recast one."""
    merged: dict[Hashable, Line] = {}
    for lines in reports:
        counts = Counter(map(_identity, lines))
        for line in lines:
            identity = _identity(line)
            is_distinct = counts[identity] == 1 and (line.consolidated or not line.prose)
            kept = merged.setdefault(identity if is_distinct else id(line), line)
            if kept is not line:
                for slot, printings in line.cells.items():
                    kept.cells.setdefault(slot, []).extend(printings)
    return list(merged.values())


def _identity(line: Line) -> Hashable:
    if line.consolidated:
        return line.term, line.unit, line.negated
    return line.row, line.column, line.section, line.unit, next(iter(line.scopes), None)


def _standing(line: Line, term: Term | None) -> tuple[int, ...]:
    """The best printing comes first and gives the line its labels."""
    at_home = bool(term and line.statement and line.statement == term.statement)
    return not at_home, not line.term, line.qualified, line.statement is None, line.rank is None, line.rank or 0


def _figures(line: Line) -> Hashable:
    """Its two latest figures, if they are long enough to tell it by."""
    facts = [line.at(when)[0].fact for when in line.whens[:2]]
    telling = len(facts) == 2 and all(sum(map(str.isdigit, fact.printed)) >= TELLING_DIGITS for fact in facts)
    return (line.unit, *line.whens[:2], *(fact.value for fact in facts)) if telling else None


def _is_same(ours: Line, members: Sequence[Line], theirs: Line, signed: bool) -> bool:
    shared = [(ours.cells[slot][0].fact, cell[0].fact) for slot, cell in theirs.cells.items() if slot in ours.cells]
    if not all(a.value == b.value or (not signed and a.value == -b.value) for a, b in shared):
        return False
    digits = sum(sum(map(str.isdigit, a.printed.strip("0.,"))) for a, _ in shared)
    if shared and digits >= TELLING_DIGITS and (ours.term or len(shared) > 1 or ours.column == theirs.column):
        return True
    if not shared and any(_continues(member, theirs) for member in members):
        return True
    return _quarters_make_year(ours, theirs)


def _continues(ours: Line, theirs: Line) -> bool:
    """The same table is often repeated for another period, on the same page or the next."""
    assert ours.first and theirs.first
    one, other = ours.first.fact, theirs.first.fact
    same_labels = (ours.row, ours.column, ours.section) == (theirs.row, theirs.column, theirs.section)
    near = one.block != other.block and abs(one.location.page - other.location.page) <= 1
    return same_labels and near and ours.scopes.keys() >= theirs.scopes.keys()


def _quarters_make_year(annual: Line, quarterly: Line) -> bool:
    for slot, cell in annual.cells.items():
        if slot and slot.months == 12:
            quarters = [quarterly.cells.get(Slot(slot.ordinal - back, 3)) for back in range(4)]
            values = [quarter[0].fact.value for quarter in quarters if quarter]
            if len(values) == 4 and any(values):
                return math.isclose(abs(sum(values)), abs(cell[0].fact.value), rel_tol=QUARTERS_TOLERANCE)
    return False


def _absorb(kept: Line, other: Line) -> None:
    # Mixing balances into a line of flows would let a year's figure answer for a quarter.
    flows = any(slot and slot.months != BALANCE for slot in kept.cells)
    kept.cells |= {
        slot: cell
        for slot, cell in other.cells.items()
        if slot not in kept.cells and slot and (slot.months != BALANCE or not flows)
    }
    kept.printings += 1
    kept.scopes = kept.scopes | {scope: name for scope, name in other.scopes.items() if scope not in kept.scopes}
    if not kept.statement:
        words = (*kept.context, *other.row, *other.column, *other.section, *other.context)
        kept.context = tuple(dict.fromkeys(words))[:MOST_CONTEXT_WORDS]
