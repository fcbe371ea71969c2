"""Recognises the calculations that have a name in speech."""

from assistant.explain.programs import arguments_of, behind, without_abs
from assistant.expression import Expression, Operand, Operation

NewAndOld = tuple[Expression, Expression]


def percentage_change(expression: Expression) -> NewAndOld | None:
    """(new − old) ÷ old, with or without the sign of the base, or new ÷ old − 1."""
    match arguments_of(expression, "divide"):
        case [change, base]:
            match arguments_of(change, "subtract"):
                case [new, old] if without_abs(old) == without_abs(base):
                    return new, old
    return _quotient(_less_one(expression))


def compound_growth(expression: Expression) -> NewAndOld | None:
    """(new ÷ old) ^ (1 ÷ years) − 1."""
    power = _less_one(expression)
    match arguments_of(power, "exp") if power else ():
        case [growth, exponent]:
            root = _quotient(exponent)
            return _quotient(growth) if root and _is_number(root[0], 1) else None
    return None


def averaged(expression: Expression) -> list[Expression]:
    """The terms of a sum that is divided by their count."""
    match arguments_of(expression, "divide"):
        case [total, count] if len(terms := summed(total)) > 1 and _is_number(count, len(terms)):
            return terms
    return []


def summed(expression: Expression) -> list[Expression]:
    """The terms of a chain of additions. A sum with a name of its own is one term."""
    root = behind(expression)
    if isinstance(root, Operation) and root.operator == "add" and not root.label:
        return [term for argument in root.arguments for term in summed(argument)]
    return [expression]


def _less_one(expression: Expression) -> Expression | None:
    match arguments_of(expression, "subtract"):
        case [first, second] if _is_number(second, 1) and not behind(first).label:
            return first
    return None


def _quotient(expression: Expression | None) -> NewAndOld | None:
    match arguments_of(expression, "divide") if expression else ():
        case [top, bottom]:
            return top, bottom
    return None


def _is_number(expression: Expression, value: float) -> bool:
    return isinstance(expression, Operand) and expression.source is None and expression.value == value
