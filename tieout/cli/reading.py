"""Commands that show what is read from a PDF. None of them touches the library."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from index.errors import TieoutError
from index.files import write_file
from tieout.cli.output import AsJson, Password, complain, counted, progress_bar, say, say_json

if TYPE_CHECKING:
    from index.report import Fact, Report

Pdf = Annotated[Path, typer.Argument(metavar="PDF")]


def facts(
    pdf: Pdf,
    page: Annotated[int | None, typer.Option(min=1, help="Only this page, counted from 1.")] = None,
    password: Password = None,
    picture: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Draw them over the page.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the facts in a report."""
    from index.export import fact_record
    from index.pdf.document import check_page

    if picture and page is None:
        raise typer.BadParameter("--picture needs --page.")
    if picture:
        _check_target(picture, ".png")
    report = _read(pdf, password)
    if page is not None:
        check_page(report.name, page, report.pages)
    for fact in report.facts:
        if page not in (None, fact.location.page):
            continue
        if as_json:
            say_json(fact_record(report, fact))
        else:
            ties = [
                tie for tie, holds in (("foots", fact.foots), ("repeated", fact.repeated), ("OCR", fact.ocr)) if holds
            ]
            period = [fact.period.name] if fact.period else []
            say(f"{_place(fact)}: {fact.printed} = {', '.join([f'{fact.value:,.15g} {fact.unit}', *period, *ties])}")
    if picture and page:
        from index.pdf.worker import isolated
        from index.picture import draw_reading

        _write(picture, isolated(pdf.name, draw_reading, report, pdf.resolve(), page, password))


def check(pdf: Pdf, password: Password = None, as_json: AsJson = False) -> None:
    """List the printed totals that do not add up."""
    from index.export import fact_record
    from index.meaning.tie_out import totals

    report = _read(pdf, password)
    checked = totals(report.facts)
    failing = [total for total in checked if not (total.foots or total.quoted)]
    for total in failing:
        fact = total.fact
        if as_json:
            say_json(fact_record(report, fact) | {"nearest_sum": total.nearest})
        else:
            say(f"{_place(fact)}: printed {fact.printed}; nearest sum above it {total.nearest / fact.scale:,.12g}")
    footing, quoted = sum(total.foots for total in checked), sum(total.quoted for total in checked)
    summary = f"Of {counted(len(checked), 'total')}, {footing:,} foot here, {quoted:,} foot elsewhere"
    summary += f" in the report, and {len(failing):,} do not."
    (complain if as_json else say)(summary if checked else f"{report.name} has no totals to check.")


def tables(
    pdf: Pdf,
    out: Annotated[Path, typer.Option(metavar="FILE.xlsx", help="The workbook to write.")],
    password: Password = None,
) -> None:
    """Export a report's tables to Excel, a sheet for each."""
    from index.export import tables_workbook

    _check_target(out, ".xlsx")
    report = _read(pdf, password)
    if not report.tables:
        raise TieoutError(f"No table of figures was found in {report.name}. `tieout facts` shows what was read.")
    _write(out, tables_workbook(report))


def _read(pdf: Path, password: str | None) -> "Report":
    from index.read import read_report

    with progress_bar("page") as advance:
        report = read_report(pdf, password, lambda done, pages: advance(pdf.name, done, pages))
    if report.unread_pages:
        complain(f"Pages of {report.name} that could not be read: {', '.join(map(str, report.unread_pages))}.")
    return report


def _place(fact: "Fact") -> str:
    labels = (fact.labels.section, fact.labels.row, fact.labels.column)
    return f"p{fact.location.page}  {' | '.join(filter(None, labels))}"


def _check_target(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise TieoutError(f"{path.name} does not end in {suffix}. Give a name that does.")


def _write(path: Path, content: bytes) -> None:
    complain(f"Wrote {write_file(path, content)}")
