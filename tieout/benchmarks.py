"""Replays and scores public benchmarks. No library is needed."""

from collections.abc import Callable
from pathlib import Path

from assistant.benchmarks.convfinqa import load_records
from assistant.benchmarks.convfinqa_replay import Replay, replay_records
from assistant.benchmarks.convfinqa_score import Scores, read_predictions, score
from index.errors import TieoutError


def replay_convfinqa(
    file: Path | str, predictions: Path | str | None = None, progress: Callable[[int, int], None] | None = None
) -> Replay:
    """Replays every conversation, and writes the submission file if `predictions` names one."""
    records = load_records(file)
    target = None if predictions is None else Path(predictions)
    if target and (target.is_dir() or not target.parent.is_dir()):
        raise TieoutError(f"Cannot write {target}; name a file in a folder that exists.")
    if target and target.exists() and target.samefile(file):
        raise TieoutError(f"The predictions would overwrite {target.name}; give them another name.")
    replay = replay_records(records, progress)
    if target:
        replay.write_predictions(target)
    return replay


def score_convfinqa(gold: Path | str, predictions: Path | str) -> Scores:
    return score(load_records(gold), read_predictions(Path(predictions)))
