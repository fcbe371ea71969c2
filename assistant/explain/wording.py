"""Says an expression in words: the question as it was understood."""

from collections.abc import Sequence

from assistant.dsl import OPERATORS
from assistant.explain.figures import figure_text
from assistant.explain.programs import CHOICES, SERIES, behind, evaluate, without_abs
from assistant.explain.shapes import averaged, compound_growth, percentage_change, summed
from assistant.expression import Earlier, Expression, Operand, Operation, operands
from assistant.units import unit_of
from index.errors import TieoutError
from index.report import RATIO

_PHRASES = {
    "subtract": "{0} minus {1}",
    "multiply": "{0} times {1}",
    "divide": "{0} divided by {1}",
    "exp": "{0} to the power of {1}",
    "greater": "is {0} greater than {1}?",
}
_EXTREMES = {"max": "largest", "min": "smallest"} | {name: name for name in CHOICES}


def describe(expression: Expression) -> str:
    return capitalised(_phrase(expression, dated=True))


def capitalised(text: str) -> str:
    """Leaves alone a word that is spelled with a later capital, such as "iPhone"."""
    return text[0].upper() + text[1:] if text[:2].islower() else text


def name_of(expression: Expression, dated: bool = True) -> str:
    """Its label and period; empty for a calculation with no name of its own."""
    label, period = _label_and_period(expression)
    return f"{label} {period}" if label and dated and period not in label else label


def listed(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)


def point_labels(arguments: Sequence[Expression]) -> list[str]:
    """Labels each figure of a series by whatever tells it from the others."""
    names = [capitalised(_phrase(argument, dated=False)) for argument in arguments]
    periods = [_latest_period(argument) for argument in arguments]
    reports = [_report(argument) for argument in arguments]
    both = [f"{name} {period}".strip() for name, period in zip(names, periods, strict=True)]
    labels = names if len(set(periods)) == 1 else both
    if len(set(names)) == 1 and all(periods):
        labels = periods
    if len(set(labels)) < len(labels) and len(set(reports)) > 1:
        return [f"{label} ({report})" if report else label for label, report in zip(labels, reports, strict=True)]
    return labels


def _label_and_period(expression: Expression) -> tuple[str, str]:
    outer, inner = behind(expression), without_abs(expression)
    period = outer.period or inner.period
    return outer.label or inner.label, period.name if period else ""


def _latest_period(expression: Expression) -> str:
    periods = [operand.period for operand in operands(expression) if operand.period]
    latest = max(periods, key=lambda period: (period.fiscal_year, period.quarter or 4), default=None)
    return _label_and_period(expression)[1] or (latest.name if latest else "")


def _report(expression: Expression) -> str:
    return next((operand.source.report for operand in operands(expression) if operand.source), "")


def _phrase(expression: Expression, dated: bool) -> str:
    if name := name_of(expression, dated):
        return name
    root = behind(expression)
    if isinstance(root, Operand):
        return figure_text(root)
    if shape := _named_shape(root, dated):
        return shape
    parts = [_part(argument, dated) for argument in root.arguments]
    if root.operator == "abs":
        return f"size of {parts[0]}"
    if root.operator == "divide" and (wording := _ratio_wording(root)):
        return wording.format(*parts)
    if root.operator in _PHRASES and len(parts) == OPERATORS[root.operator].arity:
        return _PHRASES[root.operator].format(*parts)
    return f"{root.operator} of {listed(parts)}"


def _part(expression: Expression, dated: bool) -> str:
    phrase = _phrase(expression, dated)
    if isinstance(expression, Earlier) and name_of(expression) and not _report(expression):
        return f"{phrase} in question {expression.turn + 1}"  # no period tells one problem's answer from another's
    return phrase if name_of(expression) or isinstance(behind(expression), Operand) else f"({phrase})"


def _named_shape(root: Operation, dated: bool) -> str:
    if pair := compound_growth(root):
        return _movement("compound annual growth", *pair, dated)
    if pair := percentage_change(root):
        return _movement("percentage change", *pair, dated)
    if root.operator == "subtract" and _shared_label(root.arguments):
        return _movement("change", root.arguments[0], root.arguments[1], dated)
    if terms := averaged(root):
        return f"average of {_several(terms, dated)}"
    if root.operator == "add":
        return f"sum of {_several(summed(root), dated)}"
    if root.operator in _EXTREMES:
        return f"{_EXTREMES[root.operator]} of {_several(root.arguments, dated)}"
    return _several(root.arguments, dated) if root.operator == SERIES else ""


def _shared_label(arguments: Sequence[Expression]) -> str:
    """The label of figures that are one line in different periods."""
    labels, periods = zip(*map(_label_and_period, arguments), strict=True)
    return str(labels[0]) if len(set(labels)) == 1 and all(periods) and len(set(periods)) == len(periods) else ""


def _movement(name: str, new: Expression, old: Expression, dated: bool) -> str:
    if label := _shared_label([new, old]):
        span = f" from {_label_and_period(old)[1]} to {_label_and_period(new)[1]}"
        return f"{name} in {label}{span * dated}"
    return f"{name} from {_part(old, dated)} to {_part(new, dated)}"


def _several(arguments: Sequence[Expression], dated: bool) -> str:
    if label := _shared_label(arguments):
        return f"{label} in {listed([_label_and_period(each)[1] for each in arguments])}" if dated else label
    return listed([_part(argument, dated) for argument in arguments])


def _ratio_wording(quotient: Operation) -> str:
    try:
        if unit_of(quotient) != RATIO or not name_of(quotient.arguments[1]):
            return ""
        return "{0} as a share of {1}" if abs(evaluate(quotient)) <= 1 else "ratio of {0} to {1}"
    except TieoutError:  # a calculation that fails must still be described
        return ""
