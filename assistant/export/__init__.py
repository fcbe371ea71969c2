"""A conversation as a file to pass on."""

from collections.abc import Sequence
from pathlib import Path

from assistant.turn import Turn
from index.errors import TieoutError

FORMATS = (".xlsx", ".md", ".html")


def export(title: str, turns: Sequence[Turn], path: Path) -> Path:
    """The path's ending chooses the format."""
    content = render(title, turns, format_of(path))
    try:
        path.write_bytes(content)
    except OSError as error:
        raise TieoutError(f"Cannot write {path}: {error.strerror}; close it or choose another place.") from None
    return path


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise TieoutError(f"Cannot tell the format of {path.name!r}; end the name in one of {', '.join(FORMATS)}.")
    return path.suffix.lower()


def render(title: str, turns: Sequence[Turn], suffix: str) -> bytes:
    from assistant.export import excel, html, markdown

    if suffix == ".xlsx":
        return excel.workbook(title, turns)
    return {".md": markdown.document, ".html": html.document}[suffix](title, turns).encode()
