"""More conversations on the benchmarks' training pages. A file of them names each page and does not hold it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.files import read_json_lines
from index.errors import TieoutError

EXPECTED = 'a line for each conversation, like {"page": "…", "questions": ["…"], "programs": ["add(1, 2)"]}'


class _Talk(BaseModel):
    page: str | None = None  # None in a conversation on whole reports
    questions: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()


def is_on_pages(path: Path) -> bool:
    return any(talk.page for talk in read_json_lines(path, _Talk, "a line for each conversation"))


def written_records(path: Path, records: Sequence[Record]) -> Iterator[Record]:
    """Those whose page is among the records'."""
    pages = {record.filename: record for record in records}
    for number, talk in enumerate(read_json_lines(path, _Talk, EXPECTED)):
        if len(talk.questions) != len(talk.programs):
            raise TieoutError(f"Conversation {number + 1} of {path.name} needs one program for each question.")
        if page := pages.get(talk.page or ""):
            bare = Record(f"{path.stem} {number}", page.filename, page.pre_text, page.table, page.post_text, ())
            yield replace(bare, questions=talk.questions, programs=talk.programs)
