"""Replays and scores public benchmarks. No library is needed."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from assistant.benchmarks.convfinqa import Record, load_records
from assistant.benchmarks.convfinqa_replay import Replay, marked, replay_records
from assistant.benchmarks.convfinqa_score import Scores, read_predictions
from assistant.benchmarks.files import write_text
from assistant.benchmarks.finchain import ENDINGS, Problem, load_problems, read_outputs
from assistant.benchmarks.finchain_replay import ChainReplay, ChainScores, Solved, solve_all
from assistant.benchmarks.misses import report_of_misses
from assistant.benchmarks.step_scores import USUAL_TOLERANCES, Tolerances
from assistant.systems.endpoint import Endpoint
from assistant.systems.few_shot import FewShot, Style, exemplar_set
from assistant.systems.system import Say, System
from assistant.workspace import Workspace
from index.errors import TieoutError

T = TypeVar("T")
Run = TypeVar("Run", Replay, ChainReplay)
File = Path | str
Progress = Callable[[int, int], None]  # how many are done, and how many there are
EXEMPLARS, EXEMPLAR_SETS = 10, 3


def replay_convfinqa(
    file: File,
    predictions: File | None = None,
    progress: Progress | None = None,
    *,
    model: System | File | None = None,
    gold_facts: bool = False,
    report: File | None = None,
    sample: int | None = None,
) -> Replay:
    """`model` is a fine-tuned baseline's folder, or any `System`. `report` names an HTML file for the misses."""
    records = _conversations(file, predictions, report, sample)
    if isinstance(model, Path | str):
        if not Path(model).is_dir():
            raise TieoutError(f"There is no folder {model}; give a baseline's folder, or an address with its http://.")
        from assistant.systems.generative import Writer

        model = Writer(Path(model))
    return _written(replay_records(records, progress, model, gold_facts), file, predictions, report)


def few_shot_convfinqa(
    file: File,
    endpoint: Endpoint,
    predictions: File | None = None,
    progress: Progress | None = None,
    *,
    style: Style = "infix",
    exemplars_from: File | None = None,
    exemplars: int | None = None,
    sets: int = EXEMPLAR_SETS,
    gold_facts: bool = False,
    report: File | None = None,
    sample: int | None = None,
    say: Say = lambda _: None,
) -> list[Replay]:
    """A replay for each set of exemplars; the files are of the first. With no exemplars or no gold, one is enough."""
    records = _conversations(file, predictions, report, sample, exemplars_from)
    pages = {(record.pre_text, record.table) for record in records}
    pool = [r for r in load_records(exemplars_from) if (r.pre_text, r.table) not in pages] if exemplars_from else []
    count = EXEMPLARS * bool(exemplars_from) if exemplars is None else exemplars
    sets = max(1, sets) if count and any(record.answers for record in records) else 1
    systems = [FewShot(endpoint, style, exemplar_set(pool, count, seed)) for seed in range(sets)]
    runs: list[Replay] = []

    def overall(done: int, total: int) -> None:
        if progress:
            progress(len(runs) * total + done, sets * total)

    with endpoint.resumable([Path(file).resolve(), style, count, gold_facts], say):
        for system in systems:
            run = replay_records(records, overall, system, gold_facts)
            runs.append(run.without_programs() if style == "answer" else run)
        _written(runs[0], file, predictions, report)
    return runs


def score_convfinqa(gold: File, predictions: File, report: File | None = None) -> Scores:
    _check_targets([report], [gold, predictions])
    run = _written(marked(load_records(gold), read_predictions(Path(predictions))), gold, None, report)
    assert run.scores
    return run.scores


def replay_finchain(
    path: File,
    predictions: File | None = None,
    progress: Progress | None = None,
    *,
    endpoint: Endpoint | None = None,
    report: File | None = None,
    sample: int | None = None,
    tolerance: float = USUAL_TOLERANCES.answer,
    step_tolerance: float = USUAL_TOLERANCES.step,
    bertscore: bool = True,
    say: Say = lambda _: None,
) -> ChainReplay:
    """`path` is a JSON Lines file or a folder of them. The scores are worked out when they are first read."""
    tolerances, problems = Tolerances(tolerance, step_tolerance), _sampled(load_problems(path), sample)
    _check_targets([predictions, report], [path])
    if report:
        _check_solved(problems, path)
    keeping = endpoint.resumable(Path(path).resolve(), say) if endpoint else nullcontext()
    with keeping, TemporaryDirectory() as home:  # the user's own definitions are no part of the system under test
        run = ChainReplay(solve_all(problems, endpoint or Workspace(home), tolerances, progress), bertscore)
        return _written(run, path, predictions, report)


def score_finchain(
    gold: File,
    predictions: File,
    *,
    report: File | None = None,
    sample: int | None = None,
    tolerance: float = USUAL_TOLERANCES.answer,
    step_tolerance: float = USUAL_TOLERANCES.step,
    bertscore: bool = True,
) -> ChainScores:
    tolerances, problems = Tolerances(tolerance, step_tolerance), _sampled(load_problems(gold), sample)
    _check_targets([report], [gold, predictions])
    _check_solved(problems, gold)
    outputs = read_outputs(Path(predictions), problems)
    results = (Solved(problem, output, tolerances) for problem, output in zip(problems, outputs, strict=True))
    run = _written(ChainReplay(tuple(results), bertscore), gold, None, report)
    assert run.scores
    return run.scores


def _conversations(
    file: File, predictions: File | None, report: File | None, sample: int | None, exemplars: File | None = None
) -> Sequence[Record]:
    records = _sampled(load_records(file), sample)
    _check_targets([predictions, report], [file, exemplars])
    if report and not any(record.answers for record in records):
        raise TieoutError(f"{Path(file).name} has no answers, so there are no misses to report; leave the report out.")
    return records


def _check_solved(problems: Sequence[Problem], path: File) -> None:
    if not any(problem.solution for problem in problems):
        raise TieoutError(f'{Path(path).name} has no solutions to score against; give each problem its "solution".')


def _sampled(items: Sequence[T], count: int | None) -> Sequence[T]:
    """Evenly spaced, since the files are in order of company or topic."""
    if count is not None and count < 1:
        raise TieoutError("A sample needs at least one item.")
    return items if count is None or count >= len(items) else [items[at * len(items) // count] for at in range(count)]


def _check_targets(targets: Sequence[File | None], inputs: Sequence[File | None]) -> None:
    """Before the work, not after it."""
    taken = [Path(each).resolve() for each in inputs if each]
    for target in (Path(each) for each in targets if each):
        place = target.resolve()
        if target.is_dir() or not target.parent.is_dir():
            raise TieoutError(f"Cannot write {target}; name a file in a folder that exists.")
        if place in taken or (place.exists() and any(each.exists() and each.samefile(place) for each in taken)):
            raise TieoutError(f"That would overwrite {target.name}; give the output another name.")
        if target.name.lower().endswith(ENDINGS) and any(folder in place.parents for folder in taken):
            raise TieoutError(f"{target.name} would be taken for problems of that folder; write it elsewhere.")
        taken.append(place)


def _written(run: Run, source: File, predictions: File | None, report: File | None) -> Run:
    if predictions:
        run.write_predictions(Path(predictions))
    if report:
        write_text(Path(report), report_of_misses(Path(source).name, run))
    return run
