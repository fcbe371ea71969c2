"""Works out which report or files a user means by a name or a path.

Paths are tested with `os.path`, which takes any text, where `pathlib` raises on a name that no file could have.
"""

import difflib
import unicodedata
from collections.abc import Callable, Sequence
from os.path import expanduser, isdir, isfile
from pathlib import Path

from index.errors import TieoutError
from index.read import Pdf
from index.store import Entry

ReportName = Entry | Path | str


def expanded(path: Path | str) -> Path:
    return Path(expanduser(path))  # noqa: PTH111


def pdfs_at(path: Path) -> list[Path]:
    """The path itself, or the PDFs in and below a folder, without hidden ones such as macOS's "._" files."""
    if not isdir(path):  # noqa: PTH112
        return [path]
    found = (each for each in path.rglob("*.[pP][dD][fF]") if each.is_file())
    return sorted(each for each in found if not any(part.startswith(".") for part in each.relative_to(path).parts))


def path_meant(entries: Sequence[Entry], wanted: str) -> Path | None:
    """The file or folder of that name. A folder that happens to share a report's name does not hide the report."""
    path, named = expanded(wanted), any(_stem(entry.name) == wanted.casefold() for entry in entries)
    return path if isfile(path) or (wanted and isdir(path) and not named) else None  # noqa: PTH112, PTH113


def find_entry(entries: Sequence[Entry], wanted: str) -> Entry:
    wanted = wanted.strip()
    matches: list[Callable[[Entry], bool]] = [
        lambda entry: wanted in (entry.id, entry.name),
        lambda entry: wanted.casefold() == entry.name.casefold(),
        lambda entry: entry.id == content_id,
        lambda entry: _stem(wanted) == _stem(entry.name),
    ]
    content_id = _content_id(expanded(wanted))
    for match in matches:
        found = list(filter(match, entries))
        if len(found) == 1:
            return found[0]
        if found:
            raise TieoutError(f"{wanted!r} could be {' or '.join(entry.name for entry in found)}; give the exact name.")
    stems = {_stem(entry.name): entry.name for entry in entries}
    near = [stem for stem in stems if _stem(wanted) in stem] or difflib.get_close_matches(_stem(wanted), stems)
    remedy = f"did you mean {stems[near[0]]!r}?" if near else "`tieout reports` lists those in the library."
    raise TieoutError(f"There is no report or file called {wanted!r}; {remedy}")


def _content_id(path: Path) -> str:
    """A file is known by its content, so it is found after a rename and told from another of its name."""
    try:
        return Pdf.at(path).id if isfile(path) else ""  # noqa: PTH113
    except TieoutError:
        return ""


def _stem(name: str) -> str:
    name = unicodedata.normalize("NFC", name)  # macOS spells accents otherwise
    return name.replace("\\", "/").rpartition("/")[2].casefold().removesuffix(".pdf")
