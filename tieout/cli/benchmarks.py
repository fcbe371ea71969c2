"""Commands that replay and score public benchmarks."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from tieout.cli.output import AsJson, complain, progress_bar, say, say_json

if TYPE_CHECKING:
    from assistant.benchmarks.convfinqa_score import Scores

replay = typer.Typer(help="Answer a benchmark's questions.")
score = typer.Typer(help="Score any system's predictions.")
BenchmarkFile = Annotated[Path, typer.Argument(help="A ConvFinQA file, .json or .json.gz.")]


@replay.command("convfinqa")
def replay_convfinqa(
    file: BenchmarkFile,
    predictions: Annotated[Path | None, typer.Option(metavar="OUT", help="Write the submission file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Replay the conversations, and score them where the file has answers."""
    with progress_bar("conversation") as progress:
        done = tieout.replay_convfinqa(file, predictions, partial(progress, file.name))
    if scores := done.scores:
        _say_scores(scores, as_json)
    else:
        if as_json:
            say_json({"turns": len(done.results), "execution_accuracy": None, "program_accuracy": None})
        else:
            say(f"Turns: {len(done.results):,}")
        remedy = "" if predictions else "; use --predictions OUT to write a submission"
        complain(f"{file.name} has no answers to score against{remedy}.")
    if predictions:
        complain(f"Wrote {predictions}.")


@score.command("convfinqa")
def score_convfinqa(
    gold: BenchmarkFile,
    predictions: Annotated[Path, typer.Argument(help="In the benchmark's submission format.")],
    as_json: AsJson = False,
) -> None:
    """Print execution and program accuracy."""
    _say_scores(tieout.score_convfinqa(gold, predictions), as_json)


def _say_scores(scores: "Scores", as_json: bool) -> None:
    if as_json:
        say_json(asdict(scores))
        return
    say(f"Turns: {scores.turns:,}")
    say(f"Execution accuracy: {scores.execution_accuracy:.2f}%")
    if scores.program_accuracy is not None:
        say(f"Program accuracy: {scores.program_accuracy:.2f}%")
    if scores.unanswered:
        say(f"Missing or invalid, and so wrong: {scores.unanswered:,}")
