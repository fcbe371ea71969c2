"""Ask financial reports questions, and see every step traced to its cell."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from index.errors import TieoutError

if TYPE_CHECKING:
    from assistant.export.records import turn_record
    from assistant.systems.endpoint import Endpoint
    from assistant.systems.prompted import EndpointProposer
    from assistant.turn import Turn
    from assistant.workspace import Conversation, Workspace
    from index.read import read_report
    from index.report import Period
    from tieout.api import ask, batch, export_batch, serve
    from tieout.benchmarks import few_shot_convfinqa, replay_convfinqa, replay_finchain, score_convfinqa, score_finchain
    from tieout.training import simulate, train, train_baseline, train_problems

__all__ = [
    "Conversation",
    "Endpoint",
    "EndpointProposer",
    "Period",
    "TieoutError",
    "Turn",
    "Workspace",
    "ask",
    "batch",
    "export_batch",
    "few_shot_convfinqa",
    "read_report",
    "replay_convfinqa",
    "replay_finchain",
    "score_convfinqa",
    "score_finchain",
    "serve",
    "simulate",
    "train",
    "train_baseline",
    "train_problems",
    "turn_record",
]

# Imported on first use, so that the command line starts at once.
_MODULES = {
    "Conversation": "assistant.workspace",
    "Endpoint": "assistant.systems.endpoint",
    "EndpointProposer": "assistant.systems.prompted",
    "Period": "index.report",
    "Turn": "assistant.turn",
    "Workspace": "assistant.workspace",
    "few_shot_convfinqa": "tieout.benchmarks",
    "read_report": "index.read",
    "replay_convfinqa": "tieout.benchmarks",
    "replay_finchain": "tieout.benchmarks",
    "score_convfinqa": "tieout.benchmarks",
    "score_finchain": "tieout.benchmarks",
    "simulate": "tieout.training",
    "train": "tieout.training",
    "train_baseline": "tieout.training",
    "train_problems": "tieout.training",
    "turn_record": "assistant.export.records",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "tieout.api")), name)


def __dir__() -> list[str]:
    return __all__
