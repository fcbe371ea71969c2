"""Ask financial reports questions, and see every step traced to its cell."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from index.errors import TieoutError

if TYPE_CHECKING:
    from assistant.export.records import turn_record
    from assistant.turn import Turn
    from assistant.workspace import Conversation, Workspace
    from index.read import read_report
    from index.report import Period
    from tieout.api import ask, batch, serve
    from tieout.benchmarks import replay_convfinqa, score_convfinqa
    from tieout.training import simulate, train

__all__ = [
    "Conversation",
    "Period",
    "TieoutError",
    "Turn",
    "Workspace",
    "ask",
    "batch",
    "read_report",
    "replay_convfinqa",
    "score_convfinqa",
    "serve",
    "simulate",
    "train",
    "turn_record",
]

# Imported on first use, so that the command line starts at once.
_MODULES = {
    "Conversation": "assistant.workspace",
    "Period": "index.report",
    "Turn": "assistant.turn",
    "Workspace": "assistant.workspace",
    "read_report": "index.read",
    "replay_convfinqa": "tieout.benchmarks",
    "score_convfinqa": "tieout.benchmarks",
    "simulate": "tieout.training",
    "train": "tieout.training",
    "turn_record": "assistant.export.records",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "tieout.api")), name)


def __dir__() -> list[str]:
    return __all__
