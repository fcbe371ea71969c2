"""What an analyst should know before relying on an answer."""

import math
from collections.abc import Iterator
from datetime import date, timedelta

from assistant.catalogue.catalogue import Catalogue
from assistant.catalogue.companies import Companies
from assistant.catalogue.line import unit_kind
from assistant.compose import value_of
from assistant.explain import describe, figure_text
from assistant.explain.shapes import percentage_change
from assistant.explain.wording import listed
from assistant.expression import Expression, fact_operand, operands
from assistant.focus import figures_in
from assistant.units import currency_of
from assistant.when import When
from index.meaning.periods import DAYS_PER_QUARTER
from index.report import Period

RECAST_TOLERANCE = 0.0005  # less than this is a change of rounding
SAME_END_DAYS = 7  # a 52-week year ends within a week of the month's end


def notices_for(expression: Expression, companies: Companies) -> tuple[str, ...]:
    found = (
        *_recasts(expression, companies),
        *_mismatches(expression, companies),
        *_negative_base(expression),
        *_own_versions(expression, companies),
    )
    return tuple(dict.fromkeys(found))


def _recasts(expression: Expression, companies: Companies) -> Iterator[str]:
    for operand in operands(expression):
        line = companies.line(operand.line)
        for printing in line.at(When.of(operand.period))[1:] if line and operand.period else ():
            same = math.isclose(abs(printing.fact.value), abs(operand.value), rel_tol=RECAST_TOLERANCE)
            if operand.source and not same:
                now = f"{operand.source.report} gives {figure_text(operand)}, which is used here"
                then = f"{printing.report.name} gave {figure_text(fact_operand(*printing))}"
                yield f"{describe(operand)} was recast: {now}, and {then} on page {printing.fact.location.page}."


def _own_versions(expression: Expression, companies: Companies) -> Iterator[str]:
    for key, when in figures_in(expression):
        owner, line = companies.owner(key), companies.line(key)
        if not owner or not line or not line.consolidated or unit_kind(line.unit) != "money":
            continue
        own, usual = owner.printed(line, when), owner.figure(line, when)
        if own and usual and not math.isclose(value_of(own), value_of(usual), rel_tol=RECAST_TOLERANCE):
            yield (
                f"The report gives {describe(own)} as {figure_text(own)}, and the glossary's formula as "
                f'{figure_text(usual)}. Ask for it "as reported" to use the first.'
            )


def _mismatches(expression: Expression, companies: Companies) -> Iterator[str]:
    ends: dict[str, date] = {}
    currencies: dict[str, str] = {}
    for operand in operands(expression):
        if owner := companies.owner(operand.line):
            if currency := currency_of(operand.unit):
                currencies[owner.catalogue.company] = currency
            if operand.period and (end := operand.period.end or _end_of(operand.period, owner.catalogue)):
                ends.setdefault(owner.catalogue.company, end)
    if ends and (max(ends.values()) - min(ends.values())).days > SAME_END_DAYS:
        dates = [f"{name} {end:%d %B %Y}" for name, end in ends.items()]
        yield f"The periods end on different dates: {listed(dates)}."
    if len(set(currencies.values())) > 1:
        yield f"The currencies differ: {listed([f'{name} reports in {code}' for name, code in currencies.items()])}."


def _end_of(period: Period, catalogue: Catalogue) -> date | None:
    """For a column headed by its year alone, counted back from the period that the report is on."""
    latest = catalogue.reports[0].profile.period
    quarters = catalogue.latest.ordinal - When.of(period).ordinal
    return latest.end - timedelta(round(quarters * DAYS_PER_QUARTER)) if latest and latest.end else None


def _negative_base(expression: Expression) -> Iterator[str]:
    if (pair := percentage_change(expression)) and value_of(pair[1]) < 0:
        both = value_of(pair[0]) < 0
        yield (
            "Both figures are negative, so this is the change in their size."
            if both
            else "The figure changed sign, so a percentage says little."
        )
