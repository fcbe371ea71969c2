"""A line's figure for a period: as printed, or worked out from the glossary's formula or from other periods."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from assistant.catalogue.catalogue import Catalogue
from assistant.catalogue.keys import term_in
from assistant.catalogue.line import BALANCE, WHOLE, Line, Scope, unit_kind
from assistant.catalogue.retrieval import said_words
from assistant.compose import add_up, apply, average, constant, value_of
from assistant.expression import Expression, Operation, fact_operand
from assistant.glossary import ENDING_VARIANT, Apply, Const, Formula, Glossary, Ref, Term
from assistant.glossary.formula import references
from assistant.language.words import content_words
from assistant.when import When
from index.meaning.sections import SECTION_JOINER

DAYS_IN_YEAR = 365
OWN_DEFINITION_TOLERANCE = 0.25  # a printed metric this near the formula's is the company's version of the same thing
MOST_PARTS = 4  # more rows than this under one heading suggest that the heading's reach was misread
NAMED_UNITS = ("ratio", "times", "days")
Seen = frozenset[str]


class Calculator:
    def __init__(self, catalogue: Catalogue, glossary: Glossary, name: str = "") -> None:
        """`name` goes before each label, where several companies must be told apart."""
        self.catalogue, self.glossary, self._name = catalogue, glossary, name
        self._figures: dict[tuple[str, When | None], Expression | None] = {}
        self._term_lines: dict[str, Line] = {}

    def line(self, key: str) -> Line | None:
        term, scope = term_in(key)
        return self.term_line(term, scope) if term in self.glossary.terms else self.catalogue.line(key)

    def term_line(self, key: str, scope: Scope = WHOLE) -> Line:
        """The line for a glossary term, whether or not the reports print it."""
        term, line_key = self.glossary.terms[key], self.catalogue.term_key(key, scope)
        if not term.user_defined and (printed := self.catalogue.line(line_key)):
            return printed
        if line_key not in self._term_lines:
            part = self.catalogue.scopes.get(scope, "")
            self._term_lines[line_key] = Line(
                f"{term.name} ({part})" if part else term.name,
                {"money": "USD", "per_share": "USD/share"}.get(term.unit, term.unit),
                content_words(term.name),
                section=content_words(part),
                context=said_words(term),
                term=key,
                rank=0,
                scopes={scope: part} if scope else {},
                consolidated=not scope,
                key=line_key,
            )
        return self._term_lines[line_key]

    def named(self, label: str) -> str:
        return f"{self._name} {label}".strip()

    def figure(self, line: Line, when: When | None) -> Expression | None:
        if (line.key, when) not in self._figures:
            self._figures[line.key, when] = self._figure(line, when, frozenset())
        return self._figures[line.key, when]

    def _figure(self, line: Line, when: When | None, seen: Seen) -> Expression | None:
        term = self.glossary.terms.get(line.term)
        printed = self.printed(line, when)
        if when is None:
            return printed
        if not term or line.key != self.catalogue.term_key(term.key, scope := next(iter(line.scopes), WHOLE)):
            return printed or self._from_other_periods(line, when)
        if scope and not term.user_defined:
            printings = (self.figure(each, when) for each in self.catalogue.printed(term.key, scope))
            printed = next(filter(None, printings), None)
        printed = printed or self._from_other_periods(line, when)
        if not printed and not scope and not line.cells and not term.user_defined:
            printed = self._from_parts(line, when)
        if printed and not term.metric:
            return printed
        derived = self._derived(term, line, scope, when, seen) if term.key not in seen else None
        if printed and derived and term.unit in ("money", "per_share"):
            own, usual = value_of(printed), value_of(derived)
            # Where the two agree, the formula leads to the statements and shows the working.
            return printed if own != usual and math.isclose(own, usual, rel_tol=OWN_DEFINITION_TOLERANCE) else derived
        return derived or printed

    def printed(self, line: Line, when: When | None) -> Expression | None:
        twins = () if line.consolidated or not when else (twin.at(when) for twin in self.catalogue.twins(line))
        if not (printings := line.at(when) or next((cell for cell in twins if cell), [])):
            return None
        operand = fact_operand(*printings[0], self.named(line.label), line.key)
        term = self.glossary.terms.get(line.term)
        if line.negated:
            return Operation("multiply", (operand, constant(-1)), operand.label, operand.period, line.key)
        is_the_item = line.rank is not None and not (line.qualified and line.is_change)
        if term and term.outflow and is_the_item and operand.value < 0:
            return Operation("abs", (operand,), operand.label, operand.period, line.key)
        return operand

    def _from_other_periods(self, line: Line, when: When) -> Expression | None:
        """Amounts add up over time: a quarter is one year-to-date less another, and so on."""
        if unit_kind(line.unit) != "money" or not any(slot and slot.months not in (BALANCE, 12) for slot in line.cells):
            return None
        for added, taken in _ways_to_make(when):
            plus, minus = ([self.printed(line, each) for each in whens] for whens in (added, taken))
            if all(plus) and all(minus):
                result = add_up([figure for figure in plus if figure])
                for figure in filter(None, minus):
                    result = apply("subtract", result, figure)
                assert isinstance(result, Operation)
                return replace(result, label=self.named(line.label), period=when.period, line=line.key)
        return None

    def _from_parts(self, line: Line, when: When) -> Expression | None:
        """A statement may list the parts of an item under its name, and print no total."""
        name = self.glossary.terms[line.term].name
        parts = [
            self.printed(part, when)
            for part in self.catalogue.of_term.get(line.term, ())
            if part.statement and part.rank is None and not part.qualified and (here := part.at(when))
            and (self.glossary.recognise(here[0].fact.labels.section.split(SECTION_JOINER)[-1]) or [""])[0] == line.term
        ]  # fmt: skip
        if not 1 < len(parts) <= MOST_PARTS:
            return None
        total = add_up([part for part in parts if part])
        assert isinstance(total, Operation)
        definition = f"{name} = the sum of the rows under that heading"
        return replace(total, label=self.named(line.label), period=when.period, line=line.key, definition=definition)

    def _derived(self, term: Term, line: Line, scope: Scope, when: When, seen: Seen) -> Expression | None:
        on_closing = None if term.user_defined else self.glossary.terms.get(term.key + ENDING_VARIANT)
        for formula in (*term.formulas, *(on_closing.formulas if on_closing else ())):
            result = self._work_out(self._without_parts_of_parts(formula, scope), scope, when, seen | {term.key})
            definition = f"{term.name} = {self.glossary.in_words(formula)}"
            if isinstance(result, Operation) and not result.label:
                unit = term.unit if term.unit in NAMED_UNITS else ""
                return Operation(
                    result.operator, result.arguments, self.named(line.label), when.period, line.key, unit, definition
                )
            if result:
                return result
        return None

    def _without_parts_of_parts(self, formula: Formula, scope: Scope) -> Formula:
        """Where the balance sheet has one optional part of a sum, another that only a note has is inside that one."""
        terms = list(_summed(formula))
        lines = {each: self.term_line(next(references(each))) for each in terms if _is_optional(each)}
        if scope or not any(line.statement == "balance" for line in lines.values()):
            return formula
        kept = [each for each in terms if each not in lines or lines[each].statement or not lines[each].cells]
        return reduce(lambda total, each: Apply("add", (total, each)), kept)

    def _work_out(self, formula: Formula, scope: Scope, when: When, seen: Seen) -> Expression | None:
        def part(of: Formula, at: When = when) -> Expression | None:
            return self._work_out(of, scope, at, seen)

        match formula:
            case Const(value):
                return constant(value)
            case Ref(key):
                return self._figure(self.term_line(key, scope), when, seen)
            case Apply("days"):
                return constant(round(DAYS_IN_YEAR * when.months / 12))
            case Apply("prior", (inner,)):
                return part(inner, when.years_back())
            case Apply("optional", (inner,)):
                return part(inner)
            case Apply("total", (Ref(key),)) if not scope:
                return self._all_rows(key, when) or part(Ref(key))
            case Apply("total", (inner,)):
                return part(inner)
            case Apply("average" | "change" as operator, (inner,)):
                now = part(inner)
                before = part(inner, self._start(inner, when))
                if not now or not before:
                    return None
                return average([before, now]) if operator == "average" else apply("subtract", now, before)
        parts = [(argument, part(argument)) for argument in formula.arguments]
        found = [figure for _, figure in parts if figure]
        if len(found) == len(parts):
            return apply(formula.operator, *found)
        return found[0] if found and all(figure or _is_optional(argument) for argument, figure in parts) else None

    def _start(self, formula: Formula, when: When) -> When:
        """A balance is compared with the period's opening one, and a flow with the year before."""
        is_flow = isinstance(formula, Ref) and self.glossary.terms[formula.key].statement in ("income", "cash_flow")
        if is_flow:
            return when.years_back()
        return When(when.year - 1) if when.months == 3 * when.quarter else when.opening()

    def _all_rows(self, key: str, when: When) -> Expression | None:
        best = self.term_line(key).at(when)
        rows = [
            line
            for line in self.catalogue.of_term.get(key, ())
            if best and line.rank is not None and line.statement and (here := line.at(when))
            and (here[0].report.id, here[0].fact.block) == (best[0].report.id, best[0].fact.block)
        ]  # fmt: skip
        if len(rows) < 2 or any(line.row[:1] == ("total",) for line in rows):
            return None
        return add_up([figure for line in rows if (figure := self.printed(line, when))])


def _summed(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Apply) and formula.operator == "add":
        yield from (term for argument in formula.arguments for term in _summed(argument))
    else:
        yield formula


def _is_optional(formula: Formula) -> bool:
    if not isinstance(formula, Apply):
        return False
    return formula.operator == "optional" or (formula.operator == "add" and all(map(_is_optional, formula.arguments)))


def _ways_to_make(when: When) -> Iterator[tuple[list[When], list[When]]]:
    """Periods to add, and periods to take away."""
    year, quarter, months = when

    def to_date(end: int, of_year: int = year) -> When:
        return When(of_year, end, 3 * end)

    if months > 3:
        yield [when.quarters_back(back) for back in reversed(range(months // 3))], []
    if 3 * quarter > months:
        yield [to_date(quarter)], [to_date(quarter - months // 3)]
    if 3 * quarter == months and quarter < 4:
        yield [to_date(quarter + 1)], [When(year, quarter + 1, 3)]
    if months == 12 and quarter < 4:
        yield [When(year - 1), to_date(quarter)], [to_date(quarter, year - 1)]
