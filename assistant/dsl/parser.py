"""From program text, or from the benchmark's submission tokens, to a tree."""

import math
import re
from collections import deque
from collections.abc import Sequence

from assistant.dsl.operators import operator_for
from assistant.dsl.program import Call, Number, Program, ProgramError, check_limits, check_size, plain_digits

MAX_LENGTH = 10_000  # characters; the longest benchmark program has about 200
END = "EOF"
EXAMPLE = "subtract(376, 363), divide(#0, 363)"

_NUMBER = re.compile(r"(?P<prefix>const_m?)?(?P<digits>[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)(?P<percent>%?)", re.ASCII)
_GROUPED = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?%?")
_TOKEN = re.compile(r"[^\s(),]+(?:\s*\()?|\S")


def parse(text: str) -> Program:
    """Steps are separated by commas and may nest; `#n` is step n's result, and the last step is the answer."""
    check_length(len(text))
    text = text.strip().replace("−", "-")
    tokens = [text] if _GROUPED.fullmatch(text) else _TOKEN.findall(text)
    return _read_steps(deque(tokens), separator=",")[-1]


def steps_from_tokens(tokens: Sequence[str]) -> list[Program]:
    """Every step that was written, those that the last one does not use included."""
    check_length(sum(len(token) + 1 for token in tokens))
    if not tokens or tokens[-1] != END:
        raise ProgramError(f"A program's tokens must end with {END}.")
    return _read_steps(deque(token.strip() for token in tokens[:-1]), separator=None)


def check_length(characters: int) -> None:
    if characters > MAX_LENGTH:
        raise ProgramError(f"The program is longer than {MAX_LENGTH:,} characters; split it up.")


def _read_steps(tokens: deque[str], separator: str | None) -> list[Program]:
    steps: list[Program] = []

    def take() -> str:
        if not tokens:
            raise ProgramError(f"The program ends too early; write it like {EXAMPLE}.")
        return tokens.popleft()

    def skip_separator() -> None:
        if separator and (token := take()) != separator:
            raise ProgramError(f"Expected a comma before {token[:40]!r}; write the program like {EXAMPLE}.")

    def read(depth: int) -> Program:
        check_limits(depth)
        token = take()
        if token.startswith("#"):
            return _reference(token, steps)
        if not token.endswith("("):
            return _number(token)
        arguments = [read(depth + 1)]
        while tokens and tokens[0] != ")":
            skip_separator()
            arguments.append(read(depth + 1))
        take()
        return Call(operator_for(token[:-1].strip().lower(), len(arguments)).name, tuple(arguments))

    while not steps or tokens:
        if steps:
            skip_separator()
        steps.append(read(0))
        check_size(steps[-1])
    if len(steps) > 1 and any(isinstance(step, Number) for step in steps):
        raise ProgramError(f"A bare number cannot be one step among others; write the program like {EXAMPLE}.")
    return steps


def _reference(token: str, steps: Sequence[Program]) -> Program:
    if not re.fullmatch(r"#[0-9]{1,4}", token) or int(token[1:]) >= len(steps):
        raise ProgramError(f"{token[:40]!r} is not an earlier step; the first step is #0.")
    return steps[int(token[1:])]


def _number(token: str) -> Number:
    text = token.replace(",", "")
    found = _NUMBER.fullmatch(text)
    if not found:
        raise ProgramError(f"{token[:40]!r} is not a number; write one like 1577, -3.1, 5% or const_100.")
    value = float(found["digits"]) * (-1 if found["prefix"] == "const_m" else 1)
    if not math.isfinite(value):
        raise ProgramError(f"{token[:40]!r} is too large to calculate with; use a smaller number.")
    if "e" in found["digits"].lower():
        text = text.replace(found["digits"], plain_digits(float(found["digits"])))
    return Number(value / 100 if found["percent"] else value, text)
