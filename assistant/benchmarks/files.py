"""Reads the JSON files that users bring, and names the place where one is wrong."""

import gzip
import json
import zlib
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO, TypeVar

from pydantic import TypeAdapter, ValidationError

from index.errors import TieoutError
from index.files import write_file

T = TypeVar("T")
MAX_BYTES = 1 << 30  # the whole file is held in memory
PIECE = 1 << 20  # characters; asking for the limit at once would allocate all of it


def read_json(path: Path, shape: type[T], expected: str) -> T:
    """`expected` says what the file should hold, to complete "It should hold …"."""
    return _parsed(read_text(path), TypeAdapter(shape), path.name, expected)


def read_json_lines(path: Path, shape: type[T], expected: str) -> list[T]:
    adapter = TypeAdapter(shape)
    return [
        _parsed(line, adapter, f"Line {number} of {path.name}", expected)
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip()
    ]


def write_text(path: Path, text: str) -> Path:
    return write_file(path, text.encode(errors="replace"))


def read_text(path: Path) -> str:
    opener: Callable[..., TextIO] = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            content = "".join(islice(iter(partial(file.read, PIECE), ""), MAX_BYTES // PIECE + 1))
        if len(content) > MAX_BYTES:
            raise TieoutError(f"{path.name} holds more than {MAX_BYTES >> 30} GB; split it up.")
        return content
    except UnicodeDecodeError:
        raise TieoutError(f"{path.name} is not UTF-8 text; save it as UTF-8.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise TieoutError(f"{path.name} is cut off or is not a gzip file; download it again.") from None
    except OSError as error:
        raise TieoutError(f"Cannot read {path}: {error.strerror}; check the path.") from None


def _parsed(text: str, adapter: TypeAdapter[T], place: str, expected: str) -> T:
    try:
        return adapter.validate_python(json.loads(text))
    except ValidationError as error:
        first = error.errors()[0]
        where = ", ".join(f"item {part + 1}" if isinstance(part, int) else part for part in first["loc"])
        cause = f"has the wrong form ({where or 'top level'}: {first['msg'].lower()})"
    except (ValueError, RecursionError) as error:
        cause = f"is not valid JSON ({error})"
    raise TieoutError(f"{place} {cause}; it should hold {expected}.")
