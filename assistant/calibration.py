"""Turns the model's belief in an answer into the chance that the answer is right."""

import math
from collections.abc import Sequence

from assistant.catalogue.companies import Companies
from assistant.expression import Expression
from assistant.focus import figures_in, subjects
from assistant.turn import Turn

# A logistic regression on the answers to model-labelled conversations about companies kept out of training.
PER_LOG_ODDS, BASE = 0.82, 1.5
SEVERAL_LINES, FROM_PROSE, AFTER_A_FAILURE, PER_INHERITED_DOUBT = -1.9, -1.3, -1.6, -2.7
SUREST = 0.99  # beyond this, more belief was no sign of being right


def chance_of_being_right(belief: float, expression: Expression, companies: Companies, turns: Sequence[Turn]) -> float:
    belief = min(max(belief, 1 - SUREST), SUREST)
    odds = BASE + PER_LOG_ODDS * math.log(belief / (1 - belief))
    weights = (SEVERAL_LINES, FROM_PROSE, AFTER_A_FAILURE, PER_INHERITED_DOUBT)
    odds += sum(weight * risk for weight, risk in zip(weights, _risks(expression, companies, turns), strict=True))
    return 1 / (1 + math.exp(-odds))


def _risks(expression: Expression, companies: Companies, turns: Sequence[Turn]) -> tuple[float, ...]:
    keys, last = {figure.line for figure in figures_in(expression)}, turns[-1] if turns else None
    in_prose = any(line.prose for key in keys if (line := companies.line(key)))
    # A period that the reports lack is no misunderstanding.
    failed = last is not None and (last.kind == "clarify" or (last.kind == "not_found" and not last.sought))
    builds_on_it = last is not None and last.value is not None and any(each.line in keys for each in subjects(last))
    doubt = 1 - last.confidence if last and builds_on_it else 0
    return len(keys) > 1, in_prose, failed, doubt
