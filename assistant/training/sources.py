"""Sorts the files given for training, and keeps the pages that are scored on out of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.benchmarks.convfinqa import Record, load_records
from assistant.training.tatqa import is_tatqa, tatqa_records
from assistant.training.written_pages import is_on_pages, written_records
from index.errors import TieoutError

SCORE_ONLY = ("dev", "test")  # how the benchmarks' files for scoring are named
ENDINGS = (".pdf", ".json", ".json.gz", ".jsonl")
Say = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Sources:
    records: list[Record]
    written: list[Record]  # further conversations on their pages
    pdfs: list[Path]
    conversations: list[Path]  # on whole reports


def sources_in(data: Sequence[Path], say: Say) -> Sources:
    files = [file for path in data for file in _files(path)]
    pdfs, own = ([file for file in files if file.suffix.lower() == ending] for ending in (".pdf", ".jsonl"))
    records = _records([file for file in files if file not in pdfs + own], say)
    on_pages = [file for file in own if is_on_pages(file)]
    written = [record for file in on_pages for record in written_records(file, records)]
    return Sources(records, written, pdfs, [file for file in own if file not in on_pages])


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise TieoutError(f"There is no file or folder {path}; check the path.")
    inside = (file for file in sorted(path.glob("*")) if file.name.lower().endswith(ENDINGS))
    yield from inside if path.is_dir() else [path]


def _records(files: Sequence[Path], say: Say) -> list[Record]:
    tatqa = [file for file in files if is_tatqa(file)]  # nothing here is scored on it
    scoring = [file for file in files if file not in tatqa and file.name.lower().startswith(SCORE_ONLY)]
    kept_out = {record.filename for file in scoring for record in load_records(file)} - {""}
    if scoring:
        say(f"Keeping the pages of {', '.join(file.name for file in scoring)} out of training.")
    records = {record.id: record for file in files if file not in scoring + tatqa for record in load_records(file)}
    answered = (record for record in records.values() if record.programs or record.source_programs or record.answers)
    return [*(r for r in answered if r.filename not in kept_out), *(r for file in tatqa for r in tatqa_records(file))]
