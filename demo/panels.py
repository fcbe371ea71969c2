"""The parts of the screen that are drawn from templates.

gr.HTML shows whatever it is given, so all of its content comes through `render`, which escapes every value.
gr.Chatbot and gr.Markdown are not used: they would read a report's labels as Markdown and its dollars as formulas.
"""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import gradio as gr
from jinja2 import Environment, PackageLoader, StrictUndefined

from demo.chart import chart_of
from demo.working import inputs_of, linked_steps, only_lists_cells, place_of, stated_in
from index.errors import TieoutError

STATIC = Path(__file__).with_name("static")

_templates = Environment(
    loader=PackageLoader("demo"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_templates.globals.update(
    {each.__name__: each for each in (chart_of, inputs_of, linked_steps, only_lists_cells, place_of, stated_in)}
)


def render(template: str, **values: object) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def panel(name: str, content: str = "", script: str = "panel.js") -> gr.HTML:
    """Buttons and forms in it raise `apply` (with data-act), `select` (data-look) or `submit` (data-ask)."""
    code = (STATIC / script).read_text(encoding="utf-8")
    return gr.HTML(content, elem_id=name, elem_classes="drawn", js_on_load=code, apply_default_css=False)


@contextmanager
def explained() -> Iterator[None]:
    """Shows a failure as a message on the screen."""
    try:
        yield
    except TieoutError as error:
        # Gradio reads the message as HTML.
        raise gr.Error(html.escape(str(error)), print_exception=False) from None
