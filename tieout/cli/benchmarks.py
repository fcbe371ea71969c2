"""Commands that replay and score public benchmarks."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import tieout
from index.errors import TieoutError
from tieout.cli.models import KeyVariable, Model, ModelName, Timeout, endpoint_for, is_address
from tieout.cli.output import AsJson, complain, progress_bar, say, say_json

if TYPE_CHECKING:
    from assistant.benchmarks.convfinqa_score import Scores
    from assistant.benchmarks.finchain_replay import ChainScores
    from assistant.benchmarks.summary import Summary

replay = typer.Typer(help="Answer a benchmark's questions.")
score = typer.Typer(help="Score any system's predictions.")
ConvFinQA = Annotated[Path, typer.Argument(help="A ConvFinQA file, .json or .json.gz.")]
FinChain = Annotated[Path, typer.Argument(help="A FinChain .jsonl file, or a folder of them.")]
Out = Annotated[Path | None, typer.Option(metavar="OUT", help="Write the predictions.")]
Report = Annotated[Path | None, typer.Option(metavar="OUT.html", help="Write a browsable report of the misses.")]
Sample = Annotated[int | None, typer.Option(min=1, metavar="N", help="Take only so many, evenly spaced.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="In an endpoint's reply. By default, 2,048.")]
Tolerance = Annotated[float, typer.Option(help="For the final answer, as a share of the gold one.")]
StepTolerance = Annotated[float, typer.Option(help="For a step's result.")]
BertScore = Annotated[bool, typer.Option(help="It takes a model of 500 MB, and most of the time.")]
PERCENT_PER_BLOCK = 4  # of a bar in the terminal


@replay.command("convfinqa")
def replay_convfinqa(
    file: ConvFinQA,
    predictions: Out = None,
    report: Report = None,
    gold_facts: Annotated[bool, typer.Option("--gold-facts", help="Show only the gold rows and sentences.")] = False,
    sample: Sample = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="FOLDER|ADDRESS", help="A fine-tuned baseline, or an endpoint to send the pages to."),
    ] = None,
    model_name: ModelName = None,
    key_variable: KeyVariable = None,
    timeout: Timeout = None,
    max_tokens: MaxTokens = None,
    style: Annotated[
        Literal["answer", "dsl", "infix", "cot"] | None,
        typer.Option(help="What an endpoint writes. By default, infix."),
    ] = None,
    exemplars_from: Annotated[Path | None, typer.Option(metavar="FILE", help="Such as train.json.")] = None,
    exemplars: Annotated[int | None, typer.Option(min=0, help="In each prompt. By default, 10 of that file.")] = None,
    sets: Annotated[int | None, typer.Option(min=1, help="Of exemplars, a run each. By default, 3.")] = None,
    as_json: AsJson = False,
) -> None:
    """Replay the conversations, and score them where the file has answers."""
    endpoint = endpoint_for(model if is_address(model) else None, model_name, key_variable, timeout, max_tokens)
    prompting = {"style": style, "exemplars_from": exemplars_from, "exemplars": exemplars, "sets": sets}
    given: dict[str, Any] = {name: value for name, value in prompting.items() if value is not None}
    if given and not endpoint:
        raise TieoutError("Styles and exemplars are for an endpoint; give its address with --model.")
    given |= {"gold_facts": gold_facts, "report": report, "sample": sample}
    with progress_bar("conversation") as bar:
        progress = partial(bar, file.name)
        if endpoint:
            runs = tieout.few_shot_convfinqa(file, endpoint, predictions, progress, say=complain, **given)
        else:
            runs = [tieout.replay_convfinqa(file, predictions, progress, model=model, **given)]
    if scores := [run.scores for run in runs if run.scores]:
        _say_convfinqa(scores, as_json)
    else:
        empty = {"turns": len(runs[0].results), "execution_accuracy": None, "program_accuracy": None}
        _say_unscored(file, empty, predictions, as_json)
    _say_written(predictions, report)


@score.command("convfinqa")
def score_convfinqa(
    gold: ConvFinQA,
    predictions: Annotated[Path, typer.Argument(help="In the benchmark's submission format.")],
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Print execution and program accuracy with their breakdowns, and the step scores."""
    _say_convfinqa([tieout.score_convfinqa(gold, predictions, report)], as_json)
    _say_written(report)


@replay.command("finchain")
def replay_finchain(
    path: FinChain,
    predictions: Out = None,
    report: Report = None,
    sample: Sample = None,
    tolerance: Tolerance = 0.05,
    step_tolerance: StepTolerance = 0.15,
    bertscore: BertScore = True,
    model: Model = None,
    model_name: ModelName = None,
    key_variable: KeyVariable = None,
    timeout: Timeout = None,
    max_tokens: MaxTokens = None,
    as_json: AsJson = False,
) -> None:
    """Answer the problems step by step, and score them where they have solutions."""
    endpoint = endpoint_for(model, model_name, key_variable, timeout, max_tokens)
    scoring: dict[str, Any] = {"tolerance": tolerance, "step_tolerance": step_tolerance, "bertscore": bertscore}
    with progress_bar("problem") as bar:
        progress = partial(bar, path.name)
        run = tieout.replay_finchain(
            path, predictions, progress, endpoint=endpoint, report=report, sample=sample, say=complain, **scoring
        )
    _say_written(predictions, report)
    if run.scores:
        _say_finchain(run.scores, as_json)
    else:
        _say_unscored(path, {"problems": len(run.results), "chaineval": None, "fac": None}, predictions, as_json)


@score.command("finchain")
def score_finchain(
    gold: FinChain,
    predictions: Annotated[Path, typer.Argument(help='JSON Lines of {"question", "output"}.')],
    report: Report = None,
    sample: Sample = None,
    tolerance: Tolerance = 0.05,
    step_tolerance: StepTolerance = 0.15,
    bertscore: BertScore = True,
    as_json: AsJson = False,
) -> None:
    """Print ChainEval and the other scores, overall and by domain and level."""
    scoring: dict[str, Any] = {"tolerance": tolerance, "step_tolerance": step_tolerance, "bertscore": bertscore}
    _say_finchain(tieout.score_finchain(gold, predictions, report=report, sample=sample, **scoring), as_json)
    _say_written(report)


def _say_convfinqa(runs: Sequence["Scores"], as_json: bool) -> None:
    from assistant.benchmarks.summary import convfinqa_summary

    if not as_json:
        _say_summary(convfinqa_summary(runs))
    elif len(runs) == 1:
        say_json(_record(runs[0]))
    else:
        overall: dict[str, object] = {"turns": runs[0].turns}
        for name in ("execution_accuracy", "program_accuracy"):
            values = [value for run in runs if (value := getattr(run, name)) is not None]
            overall[name] = round(fmean(values), 2) if values else None
            overall[f"{name}_deviation"] = round(stdev(values), 2) if values else None
        say_json(overall | {"sets": list(map(_record, runs))})


def _say_finchain(scores: "ChainScores", as_json: bool) -> None:
    from assistant.benchmarks.summary import finchain_summary
    from assistant.benchmarks.text_scores import INSTALL

    if as_json:
        say_json(_record(scores))
    else:
        _say_summary(finchain_summary(scores))
    if scores.rouge2 is None:
        complain(INSTALL)


def _record(scores: "Scores | ChainScores") -> dict[str, Any]:
    """A group has no groups of its own, so the empty ones are left out."""
    return asdict(scores, dict_factory=lambda fields: {name: value for name, value in fields if value != {}})


def _say_summary(summary: "Summary") -> None:
    for name, figure in summary.headline.items():
        say(f"{name}: {figure}")
    for table in summary.tables:
        widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
        say()
        for at, (name, *figures) in enumerate([table.header, *table.rows]):
            bar = "█" * round(table.plotted[at - 1] / PERCENT_PER_BLOCK) if at and table.plotted else ""
            say("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), bar]).rstrip(), bold=not at)


def _say_unscored(path: Path, empty: dict[str, int | None], predictions: Path | None, as_json: bool) -> None:
    if as_json:
        say_json(empty)
    else:
        name, count = next(iter(empty.items()))
        say(f"{name.capitalize()}: {count:,}")
    remedy = "" if predictions else "; use --predictions OUT to write a submission"
    complain(f"{path.name} has no answers to score against{remedy}.")


def _say_written(*paths: Path | None) -> None:
    for path in filter(None, paths):
        complain(f"Wrote {path}.")
