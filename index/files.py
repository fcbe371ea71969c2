"""Writes a file that the user asked for."""

from pathlib import Path

from index.errors import TieoutError


def write_file(path: Path, content: bytes) -> Path:
    try:
        path.write_bytes(content)
    except OSError as error:
        remedy = "close it if it is open, or choose another place"
        raise TieoutError(f"Cannot write {path}: {error.strerror}; {remedy}.") from None
    return path
