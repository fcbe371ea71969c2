"""Few-shot prompting of an endpoint on ConvFinQA, in the paper's four styles."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from assistant.benchmarks.convfinqa import Record, as_answer
from assistant.benchmarks.convfinqa_evidence import Page, gold_program
from assistant.dsl import Call, Number, Program, ProgramError, constant, parse, plain_digits, to_text
from assistant.dsl.operators import operator_for
from assistant.dsl.program import check_size
from assistant.systems.endpoint import Endpoint, Message
from assistant.systems.replies import SIGNS, conclusion, read_formula
from assistant.systems.system import Talk, talk_of, unanswered
from assistant.turn import Turn
from index.errors import TieoutError
from index.meaning.figures import parse_figure

Style = Literal["answer", "dsl", "infix", "cot"]
FACTS_SHOWN = 6  # they hold all but about one gold operand in fifty
TASK = (
    "Answer the last question of a conversation about a financial report. Use figures as they are printed, "
    "and give a percentage as a fraction, not multiplied by 100. "
)
INFIX = "arithmetic on the report's figures with + - * / ^ > and brackets, such as `Program: (376 - 363) / 363`."
INSTRUCTIONS: dict[Style, str] = {
    "answer": "Reply with one line: a number to five decimals, or yes or no, such as `Answer: 0.03581`.",
    "dsl": "Reply with one line: a figure, or steps that use add, subtract, multiply, divide, exp and greater, with "
    "#0 for the first step's result and const_2 for a constant, as in `Program: subtract(376, 363), divide(#0, 363)`.",
    "infix": f"Reply with one line of {INFIX}",
    "cot": f"Reason step by step, and end with one line of {INFIX}",
}


@dataclass(frozen=True, slots=True)
class Exemplar:
    talk: Talk
    turns: tuple[Turn, ...]  # the gold ones, up to that which it shows


@dataclass(frozen=True, slots=True)
class FewShot:
    """A `System`."""

    endpoint: Endpoint
    style: Style = "infix"
    exemplars: Sequence[Exemplar] = ()

    def __post_init__(self) -> None:
        if self.style not in INSTRUCTIONS:
            raise TieoutError(f"There is no style {self.style!r}; choose one of {', '.join(INSTRUCTIONS)}.")

    def __call__(self, talks: Sequence[Talk]) -> Iterator[list[Turn]]:
        opening: list[Message] = [{"role": "system", "content": TASK + INSTRUCTIONS[self.style]}]
        for exemplar in self.exemplars:
            *history, shown = exemplar.turns
            reasoning = [step.text for step in shown.steps] if self.style == "cot" else []
            reply = "\n".join([*reasoning, self._written(shown)])
            opening += [self._asking(exemplar.talk, history), {"role": "assistant", "content": reply}]
        for talk in talks:
            turns: list[Turn] = []
            for question in talk.questions:
                start, reply = time.perf_counter(), self.endpoint.reply([*opening, self._asking(talk, turns)])
                try:
                    turn = talk.page.worked(question, self._program(conclusion(reply), talk.page))
                except ProgramError:
                    turn = unanswered(question, reply)
                turns.append(replace(turn, seconds=time.perf_counter() - start))
            yield turns

    def _asking(self, talk: Talk, history: Sequence[Turn]) -> Message:
        lines = ["Report:", *talk.facts(len(history), FACTS_SHOWN), ""]
        lines += [f"Question: {turn.question}\n{self._written(turn)}" for turn in history]
        return {"role": "user", "content": "\n".join([*lines, f"Question: {talk.questions[len(history)]}"])}

    def _written(self, turn: Turn) -> str:
        if not isinstance(turn.value, float | bool):
            return "(no answer)"
        if self.style == "answer":
            value = as_answer(turn.value)
            return f"Answer: {value if isinstance(value, str) else plain_digits(value)}"
        return f"Program: {turn.program if self.style == 'dsl' else to_infix(parse(turn.program))}"

    def _program(self, text: str, page: Page) -> Program:
        if self.style == "answer":
            return _bare_answer(text)
        return parse(text) if self.style == "dsl" else from_infix(text, page)


def exemplar_set(records: Sequence[Record], count: int, seed: int) -> list[Exemplar]:
    """A turn from each of `count` conversations, shown with its gold facts."""
    usable = [r for r in records if all(gold_program(r, turn) for turn in range(len(r.questions)))]
    if not 0 <= count <= len(usable):
        raise TieoutError(
            f"There are {len(usable):,} conversations with programs, on other pages than those replayed, to draw "
            f"{count:,} exemplars from; ask for fewer, or give a file such as train.json with --exemplars-from."
        )
    chance, chosen = random.Random(seed), []
    for record in chance.sample(usable, count):
        talk, shown = talk_of(record, gold_facts=True), chance.randint(1, len(record.questions))
        turns = map(talk.page.worked, record.questions[:shown], map(parse, record.programs))
        chosen.append(Exemplar(talk, tuple(turns)))
    return chosen


def to_infix(program: Program, inner: bool = False) -> str:
    if isinstance(program, Number):
        text = plain_digits(program.value) if program.is_constant else program.written
        return f"({text})" if inner and program.value < 0 else text
    if program.operator not in SIGNS:
        return to_text(program)
    text = f" {SIGNS[program.operator]} ".join(to_infix(argument, True) for argument in program.arguments)
    return f"({text})" if inner else text


def from_infix(text: str, page: Page) -> Program:
    """Arithmetic cannot mark a constant, so a whole number that the page does not print is taken for one."""

    def operand(token: str) -> Program:
        number = parse(token)
        assert isinstance(number, Number)
        return constant(number.value) if number.value % 1 == 0 and not page.facts_for(number) else number

    program = read_formula(text, operand, lambda name, each: Call(operator_for(name, len(each)).name, tuple(each)))
    check_size(program)  # refuses one that `#n` has blown up
    return program


def _bare_answer(text: str) -> Program:
    """A submission holds programs only, so yes and no become comparisons that give them."""
    if text.lower() in ("yes", "no"):
        return Call("greater", (constant(int(text.lower() == "yes")), constant(0)))
    figure = parse_figure(text)
    if figure is None:
        raise ProgramError("The reply is not a number.")
    return Number(figure.number / 100 if figure.mark == "%" else figure.number)
