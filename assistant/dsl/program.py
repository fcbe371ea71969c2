"""A program as a tree, and the limits on its size."""

from dataclasses import dataclass
from decimal import Decimal

from index.errors import TieoutError

MAX_DEPTH = 64  # a sum over ten years of quarters nests 40 deep
MAX_NODES = 2000  # with references written out: each `#n` can double the tree


class ProgramError(TieoutError):
    """The program is not well formed."""


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    text: str = ""  # as written, where that says more than the value: "5%", "const_100", "3.10"

    @property
    def written(self) -> str:
        return self.text or plain_digits(self.value)

    @property
    def is_constant(self) -> bool:
        return self.text.startswith("const_")


@dataclass(frozen=True, slots=True)
class Call:
    operator: str
    arguments: tuple["Program", ...]


Program = Number | Call


def plain_digits(value: float) -> str:
    """The shortest digits that read back as the value, never in exponent notation."""
    return format(Decimal(repr(float(value) + 0.0)).normalize(), "f")


def constant(value: float) -> Number:
    return Number(value, "const_" + plain_digits(value).replace("-", "m"))


def check_size(program: Program) -> None:
    waiting, seen = [(program, 0)], 0
    while waiting:
        node, depth = waiting.pop()
        seen += 1
        check_limits(depth, seen)
        if isinstance(node, Call):
            waiting += [(argument, depth + 1) for argument in node.arguments]


def check_limits(depth: int, nodes: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise ProgramError(f"The calculation nests more than {MAX_DEPTH} steps deep; split it up.")
    if nodes > MAX_NODES:
        raise ProgramError(f"The calculation has more than {MAX_NODES:,} parts; split it up.")


def steps_of(program: Program) -> list[Call]:
    """The distinct calls in the order in which they are worked out."""
    check_size(program)
    steps: dict[Call, None] = {}

    def visit(node: Program) -> None:
        if isinstance(node, Call) and node not in steps:
            for argument in node.arguments:
                visit(argument)
            steps[node] = None

    visit(program)
    return list(steps)
