"""What was read from a report, for other programs: facts as records and tables as a workbook."""

from collections import defaultdict
from io import BytesIO
from typing import Any

from index.report import PER_SHARE, RATIO, Fact, Report, Table

LABEL_WIDTH, FIGURE_WIDTH = 60, 18
HEADER_ROW = 2  # under the title and a blank row


def fact_record(report: Report, fact: Fact) -> dict[str, Any]:
    period = fact.period
    table = report.tables[fact.block] if fact.kind == "cell" else None
    return {
        "report": report.name,
        "page": fact.location.page,
        "kind": fact.kind,
        "section": fact.labels.section,
        "row": fact.labels.row + fact.labels.marker,
        "column": fact.labels.column,
        "year": period and period.year,
        "printed": fact.printed,
        "value": fact.value,
        "unit": fact.unit,
        "bbox": list(fact.location.bbox),
        "scale": fact.scale,
        "period": period and period.name,
        "period_end": period and period.end and period.end.isoformat(),
        "months": period and period.months,
        "statement": table and table.statement,
        "headings": list((table or report.passages[fact.block]).headings),
        "foots": fact.foots,
        "repeated": fact.repeated,
        "ocr": fact.ocr,
    }


def tables_workbook(report: Report) -> bytes:
    """A list of contents, then a sheet for each table, with values in base units."""
    from xlsxwriter import Workbook

    cells = defaultdict(list)
    for fact in report.facts:
        if fact.kind == "cell":
            cells[fact.block].append(fact)
    file = BytesIO()
    # A label that starts with "=" or looks like an address is still only text.
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        styles = {
            "heading": workbook.add_format({"bold": True}),
            "column": workbook.add_format({"bold": True, "text_wrap": True, "align": "right", "bottom": 1}),
            "ratio": workbook.add_format({"num_format": "0.0#%"}),
            "fine": workbook.add_format({"num_format": "#,##0.00##;(#,##0.00##)"}),
            "whole": workbook.add_format({"num_format": "#,##0;(#,##0)"}),
        }
        contents = workbook.add_worksheet("Contents")
        contents.write_row(0, 0, ["Sheet", "Page", "Statement", "Title", "Headings"], styles["heading"])
        contents.set_column(0, 2, FIGURE_WIDTH)
        contents.set_column(3, 4, LABEL_WIDTH)
        for number, (block, facts) in enumerate(cells.items(), 1):
            table = report.tables[block]
            name = f"{number} p{table.location.page}"
            contents.write_url(number, 0, f"internal:'{name}'!A1", string=name)
            contents.write_row(
                number, 1, [table.location.page, table.statement, table.title, " > ".join(table.headings)]
            )
            _write_table(workbook.add_worksheet(name), table, facts, styles)
    return file.getvalue()


def _write_table(sheet: Any, table: Table, facts: list[Fact], styles: dict[str, Any]) -> None:
    headers = dict(sorted({fact.place[1]: fact.labels.column for fact in facts}.items()))
    columns = {column: at for at, column in enumerate(headers, 1)}
    sheet.write_string(0, 0, table.title, styles["heading"])
    sheet.write_row(HEADER_ROW, 0, ["In base units", *headers.values()], styles["column"])
    sheet.set_column(0, 0, LABEL_WIDTH)
    sheet.set_column(1, len(columns), FIGURE_WIDTH)
    sheet.freeze_panes(HEADER_ROW + 1, 1)
    at, row, section = HEADER_ROW, -1, ""
    for fact in facts:
        if fact.place[0] != row:
            at, row = at + 1, fact.place[0]
            if fact.labels.section not in ("", section):
                sheet.write_string(at, 0, fact.labels.section, styles["heading"])
                at += 1
            section = fact.labels.section
            sheet.write_string(at, 0, fact.labels.row)
        fine = fact.unit.endswith(PER_SHARE) or not fact.value.is_integer()
        style = "ratio" if fact.unit == RATIO else "fine" if fine else "whole"
        sheet.write_number(at, columns[fact.place[1]], fact.value, styles[style])
