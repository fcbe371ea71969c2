"""Commands that train the program model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout import training
from tieout.cli.output import complain, say, say_json

if TYPE_CHECKING:
    from assistant.training.train import Trained

Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]


def train(
    data: Annotated[
        list[Path] | None, typer.Argument(help="Benchmark files, reports, your conversations, or folders of them.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Where to write the weights.")] = None,
    epochs: Annotated[int, typer.Option(min=1)] = training.EPOCHS,
    conversations: Annotated[
        int, typer.Option(min=1, help="Simulated from the reports, for each epoch.")
    ] = training.CONVERSATIONS_PER_EPOCH,
    seed: Seed = 0,
    start: Annotated[Path | None, typer.Option(help="Weights to go on from.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from an unfinished run's checkpoint.")] = False,
    validate: Annotated[bool, typer.Option(help="Hold some of the data out, and score on it.")] = True,
    problems: Annotated[bool, typer.Option("--problems", help="Train the reader of worked problems instead.")] = False,
    baseline: Annotated[str | None, typer.Option(metavar="NAME", help="Train t5-small or distilgpt2 instead.")] = None,
    minutes: Annotated[float, typer.Option(min=0, help="For a baseline.")] = training.BASELINE_MINUTES,
) -> None:
    """Train the program model. Files named dev* or test* only keep their pages out of training."""
    if problems:
        weights = training.train_problems(out or "problems.safetensors", seed, start, complain)
        say(f"Wrote {weights}. Set TIEOUT_PROBLEM_WEIGHTS to that path to use it.")
    elif baseline:
        folder = training.train_baseline(data or [], baseline, out or "baseline", minutes, seed, complain).folder
        say(f"Wrote {folder}. Give that folder to --model to use it.")
    else:
        weights = out or Path("pointer.safetensors")
        _say_trained(
            training.train(data or [], weights, epochs, conversations, seed, start, complain, resume, validate)
        )


def _say_trained(done: "Trained") -> None:
    if done.execution_accuracy is not None:
        say(f"Execution accuracy on held-out pages: {done.execution_accuracy:.1f}%")
    if done.simulated:
        say(
            "Simulated turns on held-out companies and wordings: {right:.1f}% right, {wrong:.1f}% wrong".format(
                **done.simulated
            )
        )
    say(f"Wrote {done.weights}. Set TIEOUT_WEIGHTS to that path to use it.")


def simulate(
    reports: Annotated[list[Path], typer.Argument(help="PDFs or folders of them.")],
    count: Annotated[int, typer.Option(min=1, help="How many conversations.")] = 100,
    seed: Seed = 0,
) -> None:
    """Write simulated conversations with their answers, as JSON Lines that `batch` reads."""
    for talk in training.simulate(reports, count, seed):
        say_json(talk)
