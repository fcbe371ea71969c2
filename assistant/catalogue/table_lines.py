"""The lines of a report's tables. Periods may run across the columns, down the rows or in blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from assistant.catalogue.line import ADJUSTED, Line, Printing, fits_term, slot_of
from assistant.catalogue.segment_tables import place_in_segments, scoping_heading
from assistant.catalogue.table_labels import SCALE_ASIDE, scope_of, subject_of, term_in_title, topic_of, without_period
from assistant.glossary import Glossary
from assistant.language.names import term_names
from assistant.language.words import content_words, split_words, stems
from index.meaning.periods import DATE
from index.meaning.sections import SECTION_JOINER
from index.report import Fact, Report, Statement, Table

TITLE_WORDS = 24  # the last of a title, which are those that introduce the table
LONGEST_STUB = 6  # words; more than this is a sentence and not a label
ROUNDING = 0.002  # of a total, by which its parts may miss it
PARENT_ACCOUNTS = re.compile(r"\b(?:parent|guarantor|company (?:financial statements|balance sheet))", re.IGNORECASE)
STUB_NOISE = re.compile(r"\b(?:except|millions?|thousands?|amounts|notes?)\b", re.IGNORECASE)
# Nobody calls a row by the side of the balance sheet that it is on.
WHOLE_SIDES = frozenset(
    "liabilities_and_equity current_assets noncurrent_assets current_liabilities noncurrent_liabilities "
    "total_liabilities equity".split()
)
CHANGE = frozenset("change changes increase decrease growth vs versus variance".split())
BRIDGE_WORDS = CHANGE | ADJUSTED | {"reconciliation", "reconciles", "impact", "effect", "average"}
STATEMENT_NAMES = {"income": "income statement", "balance": "balance sheet", "cash_flow": "cash flow statement"}
TOPIC_HEADING = re.compile(
    r"\b(?:note \d+|statements?|summary|quarterly|selected|highlights|reconciliation)\b", re.IGNORECASE
)
SEGMENT_WORDING = re.compile(r"\b(?:(?:reportable |operating )?segments?|consolidated) | by(?: .*)?$", re.IGNORECASE)
SCHEDULE = re.compile(r"maturities|\bfuture\b|payments? due|minimum lease", re.IGNORECASE)
NOT_REVENUE = re.compile(
    r"^(?!.*reimburs).*\b(?:costs?|expenses?|profit|operating loss"
    r"|impairment|consumables|depreciation|margin|ebitda?)\b",
    re.IGNORECASE,
)
# Labels made of these alone do not say what is measured.
UNTELLING = frozenset(stems("other balance balances beginning end ending year period start subtotal thereafter"))


class _Place(NamedTuple):
    """Where a line is in its table, less its periods."""

    row: str
    section: str
    column: str
    unit: str
    occurrence: int  # a label that comes twice makes two lines


def table_lines(report: Report, glossary: Glossary) -> Iterator[Line]:
    by_table: dict[int, list[Fact]] = defaultdict(list)
    for fact in report.facts:
        if fact.kind == "cell":
            by_table[fact.block].append(fact)
    tables = [(report.tables[block], _lines_in(report, facts, glossary)) for block, facts in by_table.items()]
    place_in_segments(tables)
    for _, lines in tables:
        yield from lines


def _lines_in(report: Report, facts: list[Fact], glossary: Glossary) -> list[Line]:
    table, grouped = report.tables[facts[0].block], _group(report, facts)
    totals = _terms_of_totals(grouped, table, glossary)
    heading = scoping_heading(table, [place.row for place in grouped])
    lines = [_line(place, table, heading, glossary, totals.get(place, "")) for place in grouped]
    for line, printings in zip(lines, grouped.values(), strict=True):
        line.cells = {slot_of(printing.fact.period): [printing] for printing in printings}
    return lines


def _group(report: Report, facts: list[Fact]) -> dict[_Place, list[Printing]]:
    groups: dict[_Place, list[Printing]] = {}
    seen: dict[object, int] = defaultdict(int)
    for fact in facts:
        labels = fact.labels
        column = without_period(labels.column)
        if labels.row and column.lower() in ("balance", "balances"):  # "Balance at December 31" only dates the column
            column = ""
        dated_above = bool(DATE.search(labels.column.lower())) or fact.period is None
        row = SCALE_ASIDE.sub("", labels.row) if dated_above else without_period(labels.row)
        section = SECTION_JOINER.join(filter(None, map(without_period, labels.section.split(SECTION_JOINER))))
        key = (row, section, column if fact.period else labels.column, fact.unit)
        occurrence = seen[key, slot_of(fact.period)]
        seen[key, slot_of(fact.period)] += 1
        groups.setdefault(_Place(*key, occurrence), []).append(Printing(report, fact))
    return groups


def _recognise(
    label: str, section: str, unit: str, statement: Statement | None, glossary: Glossary
) -> tuple[str, int] | None:
    """Also "Segment operating income" and "Revenue by region"."""
    known = glossary.recognise(label, section, unit, statement)
    return known or (None if statement else glossary.recognise(SEGMENT_WORDING.sub("", label), section, unit))


def _terms_of_totals(grouped: dict[_Place, list[Printing]], table: Table, glossary: Glossary) -> dict[_Place, str]:
    """Rows that add up to "Total net sales" are net sales too."""
    found: dict[_Place, str] = {}
    above: dict[tuple[str, str, str], list[_Place]] = defaultdict(list)
    for place, printings in grouped.items():
        run = above[place.section, place.column, place.unit]
        known = _recognise(place.row, place.section, place.unit, table.statement, glossary)
        if not known:
            run.append(place)
            continue
        total = printings[0].fact
        if place.row.lower().startswith("total") and total.foots:
            parts = [(each, p.fact) for each in run for p in grouped[each] if p.fact.place[1] == total.place[1]]
            found |= dict.fromkeys(_adding_up(parts, total.value), known[0])
        run.clear()
    return found


def _adding_up(parts: list[tuple[_Place, Fact]], total: float) -> list[_Place]:
    """The last rows that make the total, with any subtotals among them."""
    for start in reversed(range(len(parts))):
        rows = [fact for place, fact in parts[start:] if not place.row.lower().startswith(("total", "subtotal"))]
        slack = max(ROUNDING * abs(total), parts[start][1].scale * ("." not in parts[start][1].printed))
        if len(parts) - start > 1 and abs(sum(fact.value for fact in rows) - total) <= slack:
            return [place for place, _ in parts[start:]]
    return []


def _line(place: _Place, table: Table, heading: str, glossary: Glossary, of_total: str) -> Line:
    row, section, column, unit, _ = place
    context = (STATEMENT_NAMES.get(table.statement or "", ""), *table.headings[-2:])
    # A schedule has only years for labels, and the sentence above it says what they are of.
    subject = "" if row or section or column.lower() not in ("", "amount", "total") else subject_of(table.title)
    words = (*content_words(" ".join(context)), *content_words(table.title)[-TITLE_WORDS:])
    line = Line(
        row or column or section or subject or topic_of(table),
        unit,
        content_words(row or subject),
        content_words(column.replace("%", " percent ")),
        content_words(section),
        tuple(word for word in dict.fromkeys(words) if not word[0].isdigit()),
        statement=table.statement,
        qualified=bool(row and scope_of(column)) or "%" in column,
        parent_only=bool(PARENT_ACCOUNTS.search(" ".join(table.headings))),
        is_change=not CHANGE.isdisjoint(content_words(column)),
    )
    parts = [*section.split(SECTION_JOINER), column, row]
    stub = "" if table.statement else _stub(table)
    line.section = (*(word for word in content_words(stub) if word not in line.row + line.column), *line.section)
    named = parts
    if own := _recognise(row or column, section, unit, table.statement, glossary):
        line.term, line.rank = own
        named = parts[: -1 if row else -2]
    elif table.statement in (None, "income", "balance") and not _names_a_term(row, glossary):
        line.term, source = _inherited_term([column, *parts[-3::-1], stub], of_total, table, unit, glossary)
        named = [part for part in parts if part != source]
    if line.term and _is_misplaced(line, row, named, table, glossary):
        line.term, line.rank = "", None
    parts = named if line.term else parts
    qualifiers = [part for part in parts if scope_of(part) and not _restates(part, line.term, glossary)]
    is_whole = "total" in line.column or "consolidated" in line.row + line.column
    if line.term and not table.statement and not qualifiers and not is_whole:
        above = [each for each in (stub, heading) if scope_of(each) and not TOPIC_HEADING.search(each)]
        parts_named = [each for each in above if not _restates(each, line.term, glossary)]
        qualifiers = [re.sub(r" ?\([^()]*\)|:$", "", each) for each in parts_named[:1]]
    if line.term and (scope := scope_of(*qualifiers)):
        telling = [part for at, part in enumerate(qualifiers) if not scope_of(part) <= scope_of(*qualifiers[:at])]
        line.scopes[scope] = ", ".join(telling)
    qualifiers += [stub] * (not line.term and not ADJUSTED.isdisjoint(split_words(stub)))
    qualifiers = [part for part in qualifiers if part and part != line.label]
    line.label = subject or _label(line, qualifiers, table, glossary)
    return line


def _is_misplaced(line: Line, row: str, labels: list[str], table: Table, glossary: Glossary) -> bool:
    """Whether a term that a row has from its surroundings cannot be meant for it."""
    if line.rank is not None and row:
        return False
    if glossary.terms[line.term].statement == "balance" and SCHEDULE.search(table.title):
        return True  # payments to come are not the balance
    if line.rank is not None:
        return False
    is_a_side = line.term in WHOLE_SIDES or (line.term == "total_assets" and table.statement is not None)
    return is_a_side or (line.term == "revenue" and any(map(NOT_REVENUE.match, labels)))


def _stub(table: Table) -> str:
    words = without_period(re.sub(r"\([^()]*\)", " ", table.stub))
    return "" if len(words.split()) > LONGEST_STUB or STUB_NOISE.search(words) else words


def _names_a_term(row: str, glossary: Glossary) -> bool:
    """ "Adjusted EBIT" is no part of the EBIT above it."""
    words = split_words(row)
    return not ADJUSTED.isdisjoint(words) and any(term_names(glossary).find(words))


def _restates(label: str, term: str, glossary: Glossary) -> bool:
    """Whether a label says what is measured ("Revenue by product"), and not for whom."""
    words = split_words(label)
    known = _recognise(label, "", "", None, glossary) if term else glossary.recognise(label)
    return bool(known) or ("by" in words and bool(term) and term in term_names(glossary).find(words))


def _inherited_term(above: list[str], of_total: str, table: Table, unit: str, glossary: Glossary) -> tuple[str, str]:
    """The term that a column, a sub-heading, the total or the title gives to a row, and the label that gave it."""
    for label in filter(None, above):
        if known := _recognise(label, "", unit, None, glossary):
            return known[0], label
    breaks_down = not table.statement and BRIDGE_WORDS.isdisjoint(split_words(table.title))
    key = of_total or (term_in_title(table.title, glossary) if breaks_down else "")
    return key if key and fits_term(unit, glossary.terms[key].unit) else "", ""


def _label(line: Line, qualifiers: list[str], table: Table, glossary: Glossary) -> str:
    if line.term and line.rank is None:
        qualifiers = [*qualifiers, glossary.terms[line.term].name]
    elif not line.row or (not qualifiers and not line.term and scope_of(line.label) <= UNTELLING):
        topic = "" if table.statement and qualifiers else topic_of(table)
        qualifiers = [*qualifiers, topic] if topic and topic != line.label else qualifiers
    return f"{line.label} ({', '.join(qualifiers)})" if qualifiers else line.label
