"""Commands that train the program model."""

from pathlib import Path
from typing import Annotated

import typer

from tieout import training
from tieout.cli.output import complain, say, say_json

Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]


def train(
    data: Annotated[list[Path], typer.Argument(help="ConvFinQA or FinQA files, reports, or folders of them.")],
    out: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path("pointer.safetensors"),
    epochs: Annotated[int, typer.Option(min=1)] = training.EPOCHS,
    conversations: Annotated[
        int, typer.Option(min=1, help="Simulated from the reports, for each epoch.")
    ] = training.CONVERSATIONS_PER_EPOCH,
    seed: Seed = 0,
    start: Annotated[Path | None, typer.Option(help="Weights to go on from.")] = None,
) -> None:
    """Train the program model. Files named dev* or test* only keep their pages out of training."""
    done = training.train(data, out, epochs, conversations, seed, start, complain)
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
