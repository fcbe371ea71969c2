"""The programs that a turn may have, where a file gives only the conversation's source programs or an answer."""

from collections.abc import Iterator, Sequence

import numpy as np

from assistant.benchmarks.convfinqa import DECIMALS
from assistant.dsl import Call, Number, Program, constant, steps_of

# Each option comes with its log-odds before the question is read, as in the conversations that have turn programs.
Options = dict[Program, float]
OUT_OF_TURN, SKIPPING, SECOND_FIRST, ONCE_MORE = -6.0, -3.0, -2.0, -1.0
MOST_FITTING = 12  # where more programs give the answer, it says too little
CONVERSIONS = (100, 1e3, 1e6)


def next_options(sources: Sequence[Program], chosen: Sequence[Program], turns_left: int) -> Options:
    """A conversation asks for the steps in order, a turn each, and spends its spare turns on looking up operands."""
    steps: list[Call] = [step for source in sources for step in steps_of(source)]
    done = 0
    for program in chosen:
        done = steps.index(program, done) + 1 if isinstance(program, Call) and program in steps[done:] else done
    spare = turns_left - len(steps[done:])
    options: Options = {}
    for step in steps[max(0, done - 1) : done + 1][::-1]:
        numbers = [each for each in step.arguments if isinstance(each, Number)]
        for number in numbers:
            early = step in steps[done:] and number != numbers[0] and numbers[0] not in chosen
            odds = SECOND_FIRST * early + ONCE_MORE * (step not in steps[done:]) + OUT_OF_TURN * (spare <= 0)
            options.setdefault(number, odds + SECOND_FIRST * ([number] == list(chosen[-1:])))
    for skipped, step in enumerate(steps[done : done + 2] or steps[-1:]):
        ends_early = step is steps[-1] and turns_left > 1
        options[step] = OUT_OF_TURN * ends_early + skipped * (SKIPPING if spare < 0 else OUT_OF_TURN)
    return options


def is_plain(sources: Sequence[Program], turns: int) -> bool:
    """With a turn for each step and none to spare, no model is needed to align them."""
    return turns == sum(len(steps_of(source)) for source in sources)


def giving(answer: float, values: Sequence[float]) -> Options:
    """The programs of the simplest shape that has any which give the answer."""
    figures = np.array(sorted({value for value in values if value}))
    one, other = figures[:, None], figures[None]

    def fitting(results: np.ndarray) -> Iterator[tuple[Number, Number]]:
        for pair in np.argwhere(np.abs(results - answer) <= 0.51 * 10**-DECIMALS):
            if pair[0] != pair[1]:
                yield Number(float(figures[pair[0]])), Number(float(figures[pair[1]]))

    simple = {"subtract": one - other, "divide": one / other, "add": one + other, "multiply": one * other}
    found = [Call(name, pair) for name, results in simple.items() for pair in fitting(results)]
    found += [Call("divide", (Call("subtract", pair), pair[1])) for pair in fitting(one / other - 1)]
    for last, factor in (("divide", 2), *((name, each) for name in ("multiply", "divide") for each in CONVERSIONS)):
        scale = factor if last == "multiply" else 1 / factor
        for name in () if found else ("add",) if factor == 2 else ("divide", "multiply"):
            found += [Call(last, (Call(name, pair), constant(factor))) for pair in fitting(simple[name] * scale)]
    return dict.fromkeys(found, 0.0) if len(found) <= MOST_FITTING else {}
