"""A conversation as one HTML file that loads nothing else."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Template

from assistant.export.grid import NOT_GIVEN, Grid
from assistant.export.records import citation, notes_on, understood_as
from assistant.turn import Turn


def document(title: str, turns: Sequence[Turn], grid: Grid | None = None) -> str:
    source = Path(__file__).with_name("conversation.html").read_text(encoding="utf-8")
    template: Template = Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    helpers = {"citation": citation, "notes_on": notes_on, "understood_as": understood_as}
    return template.render(title=title, turns=turns, grid=grid, not_given=NOT_GIVEN, **helpers)
