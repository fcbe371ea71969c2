"""A conversation, or a table of answers, as a file to pass on."""

from collections.abc import Sequence
from pathlib import Path

from assistant.export.grid import Grid
from assistant.turn import Turn
from index.errors import TieoutError
from index.files import write_file

FORMATS = (".xlsx", ".md", ".html")


def export(title: str, turns: Sequence[Turn], path: Path) -> Path:
    """The path's ending chooses the format."""
    return write_file(path, render(title, turns, format_of(path)))


def export_grid(grid: Grid, path: Path) -> Path:
    return write_file(path, render_grid(grid, format_of(path)))


def check_target(path: Path) -> None:
    """Before long work, so that it is not lost to a mistyped name."""
    format_of(path)
    if not path.expanduser().parent.is_dir():
        raise TieoutError(f"There is no folder {path.parent}; make it, or choose another place.")


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise TieoutError(f"Cannot tell the format of {path.name!r}; end the name in one of {', '.join(FORMATS)}.")
    return path.suffix.lower()


def render(title: str, turns: Sequence[Turn], suffix: str) -> bytes:
    from assistant.export import excel, html, markdown

    if suffix == ".xlsx":
        return excel.workbook(title, turns)
    return {".md": markdown.document, ".html": html.document}[suffix](title, turns).encode()


def render_grid(grid: Grid, suffix: str) -> bytes:
    from assistant.export import grid_excel, html, markdown

    if suffix == ".xlsx":
        return grid_excel.workbook(grid)
    return {".md": markdown.document, ".html": html.document}[suffix](grid.title, grid.turns, grid).encode()
