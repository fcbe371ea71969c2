"""The report of misses: one HTML file that loads nothing else. The app draws the same parts."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from assistant.benchmarks.convfinqa_evidence import gold_program, numbers_in
from assistant.benchmarks.convfinqa_marks import marked_page
from assistant.benchmarks.convfinqa_replay import Replay, TurnResult
from assistant.benchmarks.convfinqa_score import submitted
from assistant.benchmarks.finchain_replay import ChainReplay
from assistant.benchmarks.summary import Summary, convfinqa_summary, finchain_summary

_templates = Environment(
    loader=PackageLoader("assistant.benchmarks"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(marked_page=marked_page)


def parts() -> Any:
    """The macros of parts.html, which escape what they are given."""
    return _templates.get_template("parts.html").module


def summary_of(run: Replay | ChainReplay) -> Summary | None:
    if isinstance(run, Replay):
        return convfinqa_summary([run.scores]) if run.scores else None
    return finchain_summary(run.scores) if run.scores else None


def report_of_misses(title: str, run: Replay | ChainReplay) -> str:
    """For a run that has gold."""
    misses: list[tuple[str, object]]
    if isinstance(run, Replay):
        talks = [list(results) for _, results in groupby(run.results, lambda result: result.record.id)]
        so_far = [
            talk[: at + 1] for talk in talks for at, each in enumerate(talk) if each.mark.execution_right is False
        ]
        misses = [(_cause(results), results) for results in so_far]
    else:
        wrong = [each for each in run.results if each.problem.solution and not each.alignment.answer_right]
        misses = [("Unanswered" if each.is_unanswered else "Wrong answer", each) for each in wrong]
    causes = dict(Counter(cause for cause, _ in misses).most_common())
    return _templates.get_template("misses.html").render(
        title=title, summary=summary_of(run), misses=misses, causes=causes, conversations=isinstance(run, Replay)
    )


def _cause(results: Sequence[TurnResult]) -> str:
    *earlier, missed = results
    gold = gold_program(missed.record, missed.number)
    if any(result.mark.execution_right is False for result in earlier):
        return "After an earlier miss"
    if missed.mark.value is None:
        return "No valid program"
    if gold is None or missed.mark.program_right is None:
        return "Wrong answer"
    programs = submitted(missed.tokens)[-1], gold
    ours, wanted = ({abs(each.value) for each in numbers_in(program) if not each.is_constant} for program in programs)
    return "Right figures, wrong calculation" if ours == wanted else "Wrong figures"
