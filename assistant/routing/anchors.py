"""Finds the lines of earlier answers again, by their places on the page.

A line's key holds its company's name and its position in one filing. A later filing, a corrected name or a better
reader can change the key, or give it to another line. The place of the figure on its page does not change. A figure
that the user clicked on gets its line in the same way.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from assistant.catalogue.catalogue import Catalogue
from assistant.catalogue.companies import Companies
from assistant.catalogue.keys import KEY_PARTS, company_in, is_term_key
from assistant.catalogue.line import Line
from assistant.expression import Earlier, Expression, Operand, Source, operands
from assistant.turn import Turn


def anchored(turns: Sequence[Turn], companies: Companies) -> list[Turn]:
    """The turns as the next question should see them. The saved ones stay as they are."""
    company_of = {report.id: name for name, reports in companies.reports.items() for report in reports}
    found: dict[Operand, str] = {}
    for operand in (operand for turn in turns if turn.expression for operand in operands(turn.expression)):
        if operand.source and operand not in found and operand.source.report_id in company_of:
            catalogue = companies.calculator(company_of[operand.source.report_id]).catalogue
            found[operand] = _key_now(operand.line, operand.source, catalogue)
    moved = {operand: key for operand, key in found.items() if key != operand.line}
    return [
        replace(turn, expression=_rekeyed(turn.expression, moved)) if turn.expression and moved else turn
        for turn in turns
    ]


def _key_now(key: str, source: Source, catalogue: Catalogue) -> str:
    """Empty if the figure is no longer read."""
    if is_term_key(key):
        return _of_company(key, catalogue.company)
    line = catalogue.line(key)
    if line and any(_prints(each, source) for each in _with_twins(line, catalogue)):
        return key
    return next((line.key for line in catalogue.lines if _prints(line, source)), "")


def _with_twins(line: Line, catalogue: Catalogue) -> Iterator[Line]:
    yield line
    yield from catalogue.twins(line)


def _prints(line: Line, source: Source) -> bool:
    x, y = (source.bbox[0] + source.bbox[2]) / 2, (source.bbox[1] + source.bbox[3]) / 2
    places = (fact.location for cell in line.cells.values() for report, fact in cell if report.id == source.report_id)
    return any(
        place.page == source.page and place.bbox[0] <= x <= place.bbox[2] and place.bbox[1] <= y <= place.bbox[3]
        for place in places
    )


def _rekeyed(expression: Expression, moved: Mapping[Operand, str]) -> Expression:
    if isinstance(expression, Operand):
        return replace(expression, line=moved.get(expression, expression.line))
    if isinstance(expression, Earlier):
        return replace(expression, expression=_rekeyed(expression.expression, moved))
    key = expression.line
    for operand in filter(moved.__contains__, operands(expression)):
        if key and operand.line == key:
            key = moved[operand]
        elif is_term_key(key) and moved[operand]:
            key = _of_company(key, company_in(moved[operand]))
    return replace(expression, line=key, arguments=tuple(_rekeyed(each, moved) for each in expression.arguments))


def _of_company(key: str, company: str) -> str:
    return company + KEY_PARTS + key.partition(KEY_PARTS)[2]
