"""A sum typed in symbols, such as "1,200 × 1.05^3 / 12", which needs no model."""

import re

from assistant.expression import Expression, Operand, Operation
from assistant.glossary.formula import Apply, Const, Formula
from assistant.glossary.grammar import parse_formula
from assistant.problems.expressions import plain_unit
from assistant.problems.stated import find_numbers
from assistant.units import unit_of
from index.errors import TieoutError
from index.report import NUMBER, RATIO

AROUND = re.compile(r"(?i)^\s*(?:what(?:['’]s| is)|calculate|compute|=)?:?|[\s=?.]*$")
SIGNS = str.maketrans("×x÷−–", "**/--")
PERIOD = re.compile(r"(?:19|20)\d\d[-–/]\d\d?(?:[-/]\d\d?)?|\d\d?[-/]\d\d?[-/](?:\d\d){1,2}|\d\d?/(?:19|20)\d\d")
SUM = re.compile(r"[ (-]*n\d+(?:[ )]*[-+*/^][ (-]*n\d+)+[ )]*")


def typed_sum(question: str) -> Expression | None:
    """None for anything else, for a period such as "2023/24", and for "200 + 10%", which people mean in two ways."""
    if PERIOD.fullmatch(AROUND.sub("", question).strip()):
        return None
    text = re.sub(r"(?<=[\d)])\s*([-−x×])\s*(?=[\d($€£])", r" \1 ", AROUND.sub("", question)).replace("**", "^")
    numbers = list(find_numbers(text))
    if re.search(r"\bn\d", text):  # it would be taken for one of the names that stand in for the numbers
        return None
    for at, number in reversed(list(enumerate(numbers))):
        text = f"{text[: number.start]}n{at}{text[number.end :]}"
    if not SUM.fullmatch(text := text.translate(SIGNS)) or all(number.dated for number in numbers):
        return None

    def written(formula: Formula) -> Expression:
        if isinstance(formula, Const):
            return Operand(formula.value, constant=True)
        if not isinstance(formula, Apply):
            number = numbers[int(formula.key[1:])]
            return Operand(number.value, plain_unit(number.unit))
        left, right = map(written, formula.arguments)
        adds_a_rate = formula.operator in ("add", "subtract") and isinstance(right, Operand) and right.unit == RATIO
        if adds_a_rate and not (isinstance(left, Operand) and (left.unit == RATIO or left.value == 1)):
            raise TieoutError("It is a rise or a fall.")
        is_plain = unit_of(left) == unit_of(right) == NUMBER  # 10/4 is 2.5, not a share of anything
        return Operation(formula.operator, (left, right), unit=NUMBER if is_plain else "")

    try:
        return written(parse_formula(text))
    except TieoutError:
        return None
