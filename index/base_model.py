"""The pretrained encoder that search and the program model both start from."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from index.errors import SetupError, TieoutError

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SEARCH_MODEL, SEARCH_WEIGHTS = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"  # the same model, in 8 bits


def model_folder(name: str = BASE_MODEL) -> Path:
    """Where the model's files are. They are fetched on first use; after that the hub is never contacted."""
    if Path(name).is_dir():
        return Path(name)
    if brought := os.environ.get("TIEOUT_MODELS"):
        if _is_complete(name, folder := Path(brought).expanduser() / _flat(name)):
            return folder
        raise SetupError(f"TIEOUT_MODELS ({brought}) lacks the model {name}. Fill it with `tieout fetch --to FOLDER`.")
    # Importing the hub's client takes longer than reading a short report, so its answer is remembered.
    note = cache_folder() / f"{_flat(name)}.path"
    if note.exists() and _is_complete(name, folder := Path(note.read_text("utf-8"))):
        return folder
    folder = _fetch(name)
    write_whole(note, str(folder).encode())
    return folder


def copy_model(name: str, folder: Path) -> Path:
    """Into a folder that TIEOUT_MODELS can name on a computer with no network."""
    try:
        return Path(shutil.copytree(model_folder(name), folder / _flat(name), dirs_exist_ok=True))
    except OSError as error:
        raise TieoutError(f"Cannot copy the model {name} to {folder}. Choose a folder with room for it.") from error


def _flat(name: str) -> str:
    return name.replace("/", "--")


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
        remedy = "Connect once, or run `tieout fetch --to FOLDER` elsewhere and set TIEOUT_MODELS to that folder."
        raise SetupError(f"The model {name} is not on this computer and could not be fetched. {remedy}") from error
    if not _is_complete(name, folder):
        raise SetupError(f"The download of {name} is incomplete. Check the connection and try again.")
    return folder
