"""The small arithmetic language in which every answer is written."""

from assistant.dsl.equivalence import equivalent
from assistant.dsl.executor import execute, execute_steps
from assistant.dsl.operators import CONVFINQA_OPERATORS, OPERATORS, ExecutionError, Operator
from assistant.dsl.parser import parse, steps_from_tokens
from assistant.dsl.printer import to_text, to_tokens
from assistant.dsl.program import Call, Number, Program, ProgramError, constant, plain_digits, steps_of

__all__ = [
    "CONVFINQA_OPERATORS",
    "OPERATORS",
    "Call",
    "ExecutionError",
    "Number",
    "Operator",
    "Program",
    "ProgramError",
    "constant",
    "equivalent",
    "execute",
    "execute_steps",
    "parse",
    "plain_digits",
    "steps_from_tokens",
    "steps_of",
    "to_text",
    "to_tokens",
]
