"""Answers FinChain's problems, and scores any system's solutions overall, by domain and by level."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from assistant.benchmarks import text_scores
from assistant.benchmarks.finchain import Problem, write_outputs
from assistant.benchmarks.solutions import read_solution, same_answer, scales_in
from assistant.benchmarks.step_scores import USUAL_TOLERANCES, Alignment, Tolerances, align, percent, step_scores
from assistant.explain import figure_text
from assistant.turn import Turn
from assistant.workspace import Workspace, checked_question
from index.errors import TieoutError

if TYPE_CHECKING:
    from assistant.systems.endpoint import Endpoint

ZERO_SHOT = (
    "Please answer the given question and provide a step-by-step solution. "
    "Use the format: Step 1: ..., Step 2: ..., ... The question is: {q}"
)
DECLINED = "Final answer: none"


@dataclass(frozen=True, slots=True)
class ChainScores:
    """In percent, but for BERTScore. The text scores are None where they were not worked out."""

    problems: int  # that have a gold solution
    chaineval: float
    dtw_norm_gate: float
    fac: float
    unanswered: int  # declined or missing, which count as wrong
    rouge2: float | None = None
    rougeL: float | None = None  # spelled as the ROUGE library does
    bertscore: float | None = None
    by_domain: dict[str, "ChainScores"] = field(default_factory=dict)
    by_level: dict[str, "ChainScores"] = field(default_factory=dict)


@dataclass(frozen=True)
class Solved:
    problem: Problem
    output: str
    tolerances: Tolerances = USUAL_TOLERANCES

    @property
    def is_unanswered(self) -> bool:
        return not self.output.strip() or self.output.endswith(DECLINED)

    @cached_property
    def alignment(self) -> Alignment:
        question = self.problem.question
        ours = read_solution("" if self.is_unanswered else self.output, question)
        gold = read_solution(self.problem.solution, question)
        right = same_answer(ours, gold, question, self.tolerances.answer)
        return align(ours.steps, gold.steps, right, self.tolerances.step, scales_in(question))


@dataclass(frozen=True)
class ChainReplay:
    results: tuple[Solved, ...]
    with_bertscore: bool = True

    @cached_property
    def scores(self) -> ChainScores | None:
        """None for problems without solutions."""
        graded = [each for each in self.results if each.problem.solution]
        if not graded:
            return None
        texts = [(each.output, each.problem.solution) for each in graded]
        rouge, bert = text_scores.rouge(texts), text_scores.bertscore(texts) if self.with_bertscore else None

        def over(chosen: Sequence[int]) -> ChainScores:
            count, *steps = asdict(step_scores([graded[at].alignment for at in chosen])).values()
            rouge2, rouge_l = (percent([rouge[at][kind] for at in chosen]) if rouge else None for kind in (0, 1))
            similarity = round(fmean(bert[at] for at in chosen), 4) if bert else None
            unanswered = sum(graded[at].is_unanswered for at in chosen)
            return ChainScores(count, steps[0], steps[1], steps[2], unanswered, rouge2, rouge_l, similarity)

        def by(names: Sequence[str]) -> dict[str, ChainScores]:
            groups = {name: [at for at, each in enumerate(names) if each == name] for name in sorted(set(names))}
            return {name: over(chosen) for name, chosen in groups.items() if name}

        domains, levels = [each.problem.domain for each in graded], [each.problem.level for each in graded]
        return replace(over(range(len(graded))), by_domain=by(domains), by_level=by(levels))

    def write_predictions(self, path: Path) -> Path:
        return write_outputs([each.problem for each in self.results], [each.output for each in self.results], path)


def solution_text(turn: Turn) -> str:
    if turn.value is None or not turn.expression:
        return f"{turn.text}\n{DECLINED}"
    final = figure_text(turn.expression, turn.presentation, working=True) if turn.kind == "number" else turn.text
    return "\n".join([*(step.text for step in turn.steps), f"Final answer: {final}"])


def solve(question: str, solver: "Workspace | Endpoint") -> str:
    """A workspace is asked with no report open; an endpoint is given FinChain's zero-shot prompt."""
    if not isinstance(solver, Workspace):
        return solver.reply([{"role": "user", "content": ZERO_SHOT.format(q=question)}])
    try:
        question = checked_question(question)
    except TieoutError as error:
        return f"{error}\n{DECLINED}"
    return solution_text(solver.start([], save=False).ask(question))


def solve_all(
    problems: Sequence[Problem],
    solver: "Workspace | Endpoint",
    tolerances: Tolerances = USUAL_TOLERANCES,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Solved, ...]:
    results = []
    for done, problem in enumerate(problems, 1):
        results.append(Solved(problem, solve(problem.question, solver), tolerances))
        if progress:
            progress(done, len(problems))
    return tuple(results)
