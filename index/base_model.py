"""The pretrained encoder that search and the program model both start from."""

import os
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from index.errors import TieoutError

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SEARCH_MODEL, SEARCH_WEIGHTS = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"  # the same model, in 8 bits


def model_folder(name: str = BASE_MODEL) -> Path:
    """Where the model's files are. They are fetched on first use; after that the hub is never contacted."""
    if Path(name).is_dir():
        return Path(name)
    # Importing the hub's client takes longer than reading a short report, so its answer is remembered.
    note = cache_folder() / f"{name.replace('/', '--')}.path"
    if note.exists() and _is_complete(name, folder := Path(note.read_text("utf-8"))):
        return folder
    folder = _fetch(name)
    write_whole(note, str(folder).encode())
    return folder


def cache_folder() -> Path:
    """For files that can be made again, and so are no part of a library."""
    return user_cache_path("tieout", appauthor=False, ensure_exists=True)


def write_whole(path: Path, content: bytes) -> None:
    """Another process sees all of the file or none of it."""
    handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
    with os.fdopen(handle, "wb") as file:
        file.write(content)
    Path(draft).replace(path)


def _weights(name: str) -> str:
    """A repository also holds copies of its weights for other frameworks, ten times the size in all."""
    return SEARCH_WEIGHTS if name == SEARCH_MODEL else "model.safetensors"


def _is_complete(name: str, folder: Path) -> bool:
    return all((folder / file).exists() for file in ("config.json", "tokenizer.json", _weights(name)))


def _fetch(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, "config.json")
    if isinstance(cached, str) and _is_complete(name, Path(cached).parent):
        return Path(cached).parent
    print(f"Fetching {name}, once.", file=sys.stderr)
    try:
        folder = Path(snapshot_download(name, allow_patterns=["*.json", "vocab.txt", _weights(name)]))
    except Exception as error:  # the client raises its own, its HTTP library's and the system's errors
        raise TieoutError(f"Could not fetch the model {name}. Check the connection and try again.") from error
    if not _is_complete(name, folder):
        raise TieoutError(f"The download of {name} is incomplete. Check the connection and try again.")
    return folder
