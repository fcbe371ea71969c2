"""One entry of the glossary."""

from dataclasses import dataclass
from typing import Literal

from assistant.glossary.formula import Formula
from index.report import Statement

ENDING_VARIANT = "_ending"  # the suffix of a metric on closing rather than average balances
TermUnit = Literal["money", "per_share", "shares", "number", "ratio", "times", "days"]


@dataclass(frozen=True, slots=True)
class Term:
    """A standard line item, or a metric."""

    key: str
    name: str
    said: tuple[str, ...]  # every way an analyst types it
    unit: TermUnit = "money"
    statement: Statement | None = None
    outflow: bool = False  # a cost, payment or liability, used as a magnitude whatever sign is printed
    written: tuple[str, ...] = ()  # the formulas as text
    metric: bool = False
    user_defined: bool = False
    labels: tuple[str, ...] = ()  # as reports print it, best first; "section > label" needs that section
    also_in: tuple[Statement, ...] = ()  # other statements that print the same figure

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """Alternatives, best first. For an item, how to derive it when it is not printed."""
        from assistant.glossary.grammar import parse_formula  # lark costs more than the rest of loading

        return tuple(parse_formula(text) for text in self.written)
