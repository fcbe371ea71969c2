"""From an expression to an answer that shows its working."""

from assistant.explain.answers import answer, points
from assistant.explain.figures import figure_style, figure_text
from assistant.explain.programs import evaluate, to_program
from assistant.explain.wording import describe

__all__ = ["answer", "describe", "evaluate", "figure_style", "figure_text", "points", "to_program"]
