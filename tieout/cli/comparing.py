"""The command that lays out metrics by company and period."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from tieout.cli.output import AsJson, complain, say, say_json

if TYPE_CHECKING:
    from assistant.export.grid import Grid


def compare(
    metrics: Annotated[list[str], typer.Argument(help='Such as revenue "operating margin" FCF.')],
    company: Annotated[list[str] | None, typer.Option(help="Repeat it for several. By default, all.")] = None,
    report: Annotated[list[str] | None, typer.Option(metavar="NAME_OR_PATH", help="Use only these reports.")] = None,
    period: Annotated[list[str] | None, typer.Option(help='Such as 2024, "Q2 2024" or 2021-2024.')] = None,
    export: Annotated[Path | None, typer.Option(help="Also write an .xlsx, .md or .html file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Lay out metrics by company and period."""
    from assistant.export import check_target

    if export:
        check_target(export)
    comparison = tieout.Workspace().compare(metrics, report or None, period or (), company or ())
    if as_json:
        for row in comparison.rows:
            cells = [cell and tieout.turn_record(cell) for cell in row.cells]
            by_period = dict(zip(comparison.periods, cells, strict=True))
            say_json({"company": row.company, "metric": row.metric, "periods": by_period})
    else:
        _say_table(comparison.grid)
    for notice in comparison.notices:
        (complain if as_json else say)(f"Notice: {notice}")
    if export:
        complain(f"Wrote {comparison.export(export)}.")


def _say_table(grid: "Grid") -> None:
    from assistant.export.grid import NOT_GIVEN

    rows = [[*grid.label_headings, *grid.cell_headings]]
    rows += [[*labels, *(cell.text if cell else NOT_GIVEN for cell in cells)] for labels, cells in grid.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligners = [str.ljust] * len(grid.label_headings) + [str.rjust] * len(grid.cell_headings)
    for at, row in enumerate(rows):
        say(
            "  ".join(align(text, width) for align, text, width in zip(aligners, row, widths, strict=True)), bold=not at
        )
