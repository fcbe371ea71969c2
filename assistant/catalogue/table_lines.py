"""The lines of a report's tables. Periods may run across the columns, down the rows or in blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from assistant.catalogue.line import ADJUSTED, Line, Printing, Scope, fits_term, slot_of
from assistant.explain.wording import capitalised
from assistant.glossary import Glossary
from assistant.language.names import term_names
from assistant.language.words import content_words, split_words, stem, stems
from index.meaning.periods import DATE, LENGTH
from index.meaning.sections import SECTION_JOINER
from index.report import Fact, Report, Table

TITLE_WORDS = 24  # the last of a title, which are those that introduce the table
LONGEST_STUB, LONGEST_SUBJECT = 6, 9  # words; more than this is a sentence and not a label
SCALE = r"(?:millions?|thousands?|billions?)"
INTRODUCING = re.compile(r"^\W*(?:.*\b(?:table|schedule)(?: below)? \w+s )?(?:(?:the|our) )*", re.IGNORECASE)
AS_FOLLOWS = re.compile(r" (?:is|are|was|were|will|consist\w*|for each|for the|over the)\b")
PARENT_ACCOUNTS = re.compile(r"\b(?:parent|guarantor|company (?:financial statements|balance sheet))", re.IGNORECASE)
STUB_NOISE = re.compile(r"\b(?:except|millions?|thousands?|amounts|notes?)\b", re.IGNORECASE)
# Nobody calls a row by the side of the balance sheet that it is on.
WHOLE_SIDES = ("liabilities_and_equity", "current_assets", "current_liabilities", "total_liabilities", "equity")
CHANGE = frozenset("change changes increase decrease growth vs versus variance".split())
BRIDGE_WORDS = CHANGE | ADJUSTED | {"reconciliation", "reconciles", "impact", "effect", "average"}
STATEMENT_NAMES = {"income": "income statement", "balance": "balance sheet", "cash_flow": "cash flow statement"}
DATE_FILLER = re.compile(
    r"\b(?:(?:for|as) (?:the|of|at)|at|fiscal|years?|periods?|end(?:ed|ing)|unaudited|audited|quarters?|[1-4]q|q[1-4]"
    rf"|(?:in )?{SCALE}|dollars|usd|000s?)\b|[$£€’']|\d{{4}}|\(\W*\)",
    re.IGNORECASE,
)
SCALE_ASIDE = re.compile(rf" ?\((?:[^()]* )?{SCALE}\b[^()]*\)", re.IGNORECASE)
TOPIC_HEADING = re.compile(
    r"\b(?:note \d+|statements?|summary|quarterly|selected|highlights|reconciliation)\b", re.IGNORECASE
)
NOT_A_SCOPE = frozenset(
    stems("total reported gaap amount segment business operations group division net consolidated company results")
) | {stem("revenue")}


@lru_cache(maxsize=1 << 14)
def without_period(label: str) -> str:
    label = SCALE_ASIDE.sub("", label)
    lower = "".join(letter.lower()[0] for letter in label)
    spans = [found.span() for pattern in (DATE, LENGTH) for found in pattern.finditer(lower)]
    if not spans and len(content_words(DATE_FILLER.sub(" ", label))):
        return label
    kept = "".join(" " if any(a <= at < b for a, b in spans) else letter for at, letter in enumerate(label))
    kept = " ".join(DATE_FILLER.sub(" ", DATE_FILLER.sub(" ", kept)).split()).strip(" ,:-–—>/")
    return kept if any(word.isalpha() for word in content_words(kept)) or "%" in kept else ""


def scope_of(*labels: str) -> Scope:
    words = (word for label in labels for word in content_words(re.sub(r"\([^()]*\)", " ", label)))
    return frozenset(stem(word) for word in words if not word[0].isdigit()) - NOT_A_SCOPE


def table_lines(report: Report, glossary: Glossary) -> Iterator[Line]:
    by_table: dict[int, list[Fact]] = defaultdict(list)
    for fact in report.facts:
        if fact.kind == "cell":
            by_table[fact.block].append(fact)
    for block, facts in by_table.items():
        table = report.tables[block]
        grouped = _group(report, facts)
        totals = _terms_of_totals(list(grouped), table, glossary)
        for (row, section, column, unit, _), printings in grouped.items():
            line = _line(row, section, column, unit, table, glossary, totals.get((section, column), ""))
            line.cells = {slot_of(printing.fact.period): [printing] for printing in printings}
            yield line


def _group(report: Report, facts: list[Fact]) -> dict[tuple[str, str, str, str, int], list[Printing]]:
    """By row, section, column and unit, less their periods. A label that comes twice makes two lines."""
    groups: dict[tuple[str, str, str, str, int], list[Printing]] = {}
    seen: dict[object, int] = defaultdict(int)
    for fact in facts:
        labels = fact.labels
        column = without_period(labels.column)
        dated_above = bool(DATE.search(labels.column.lower())) or fact.period is None
        row = SCALE_ASIDE.sub("", labels.row) if dated_above else without_period(labels.row)
        section = SECTION_JOINER.join(filter(None, map(without_period, labels.section.split(SECTION_JOINER))))
        key = (row, section, column if fact.period else labels.column, fact.unit)
        occurrence = seen[key, slot_of(fact.period)]
        seen[key, slot_of(fact.period)] += 1
        groups.setdefault((*key, occurrence), []).append(Printing(report, fact))
    return groups


def _terms_of_totals(
    keys: list[tuple[str, str, str, str, int]], table: Table, glossary: Glossary
) -> dict[tuple[str, str], str]:
    """Rows that add up to "Total net sales" are net sales too."""
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row, section, column, unit, _ in keys:
        if known := glossary.recognise(row, section, unit, table.statement):
            found[section, column].add(known[0] if row.lower().startswith("total") else "")
    return {place: min(terms) for place, terms in found.items() if len(terms) == 1}


def _line(row: str, section: str, column: str, unit: str, table: Table, glossary: Glossary, of_total: str) -> Line:
    heading = table.headings[-1] if table.headings else ""
    context = (STATEMENT_NAMES.get(table.statement or "", ""), *table.headings[-2:])
    subject = "" if row or column or section else _subject_of(table.title)
    words = (*content_words(" ".join(context)), *content_words(table.title)[-TITLE_WORDS:])
    line = Line(
        row or column or section or subject or heading,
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
    if own := glossary.recognise(row or column, section, unit, table.statement):
        line.term, line.rank = own
        parts = parts[: -1 if row else -2]
    elif table.statement in (None, "income", "balance") and not _names_a_term(row, glossary):
        line.term, source = _inherited_term([column, *parts[-3::-1], stub], of_total, table, unit, glossary)
        parts = [part for part in parts if part != source]
        line.term = "" if line.term in WHOLE_SIDES else line.term
    qualifiers = [part for part in parts if scope_of(part) and not _restates(part, line.term, glossary)]
    if line.term and not table.statement and not qualifiers and "total" not in line.column:
        above = [each for each in (stub, heading) if scope_of(each) and not TOPIC_HEADING.search(each)]
        parts_named = [each for each in above if not _restates(each, line.term, glossary)]
        qualifiers = [re.sub(r" ?\([^()]*\)|:$", "", each) for each in parts_named[:1]]
    if line.term and (scope := scope_of(*qualifiers)):
        line.scopes[scope] = ", ".join(qualifiers)
    qualifiers += [stub] * (not line.term and not ADJUSTED.isdisjoint(split_words(stub)))
    qualifiers = [part for part in qualifiers if part and part != line.label]
    line.label = subject or _label(line, qualifiers, heading, glossary)
    return line


def _subject_of(title: str) -> str:
    """A schedule has only years for labels, and the sentence above it says what they are of."""
    phrase = INTRODUCING.sub("", without_period(title).split(". ")[-1])
    return capitalised(" ".join(AS_FOLLOWS.split(phrase)[0].split()[:LONGEST_SUBJECT]).strip(" ,:"))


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
    return bool(glossary.recognise(label)) or (
        "by" in words and bool(term) and term in term_names(glossary).find(words)
    )


def _inherited_term(above: list[str], of_total: str, table: Table, unit: str, glossary: Glossary) -> tuple[str, str]:
    """The term that a column, a sub-heading, the total or the title gives to a row, and the label that gave it."""
    for label in filter(None, above):
        if known := glossary.recognise(label, "", unit):
            return known[0], label
    title = split_words(table.title)
    breaks_down = BRIDGE_WORDS.isdisjoint(title)
    titled = set(term_names(glossary).find(title)) - {""} if breaks_down else set()
    key = of_total or (titled.pop() if len(titled) == 1 and not table.statement else "")
    return key if key and fits_term(unit, glossary.terms[key].unit) else "", ""


def _label(line: Line, qualifiers: list[str], heading: str, glossary: Glossary) -> str:
    if line.term and line.rank is None:
        qualifiers = [*qualifiers, glossary.terms[line.term].name]
    elif not qualifiers and not scope_of(line.label) - {"other", stem("balance")} and heading != line.label:
        qualifiers = [heading] if heading else []
    return f"{line.label} ({', '.join(qualifiers)})" if qualifiers else line.label
