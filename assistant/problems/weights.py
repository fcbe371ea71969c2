"""Saves and loads the problem model. The encoder is stored as its change from the base model, in 8 bits."""

import os
from functools import cache
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from assistant.glossary.quantities import quantities
from assistant.problems.network import Network
from assistant.problems.problem import read_problem
from assistant.problems.reading import read_with
from assistant.problems.routes import routes
from index.errors import TieoutError

SHIPPED_WEIGHTS = Path(__file__).with_name("problems.safetensors")
STEP = ".step"  # with a matrix's name, what one unit of each of its rows is worth
OWN = "own.weight"


def save_weights(network: Network, path: Path) -> None:
    base, stored = Network().state_dict(), {}
    for name, weight in network.named_parameters():
        if name.startswith("encoder.") and weight.requires_grad and weight.dim() == 2:
            change = weight.detach() - base[name]
            step = stored[name + STEP] = change.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
            stored[name] = (change / step).round().to(torch.int8)
        elif weight.requires_grad:
            stored[name] = weight.detach().half()
    save_file(stored, path, {"quantities": " ".join(quantities())})


def load_weights(path: Path) -> Network:
    """A quantity that has joined the glossary since training is known by its names alone."""
    network = Network()
    state = network.state_dict()
    try:
        with safe_open(path, "pt") as file:
            stored = {name: file.get_tensor(name).float() for name in list(file.keys())}
            own = dict(zip([*file.metadata()["quantities"].split(), ""], stored[OWN], strict=True))
        stored[OWN] = torch.stack([own.get(key, state[OWN][0]) for key in (*quantities(), "")])
        for name, weight in network.named_parameters():
            if weight.requires_grad:
                step = stored.get(name + STEP)
                state[name] = stored[name] if step is None else state[name] + stored[name] * step
        network.load_state_dict(state)
    except (OSError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise TieoutError(f"{path} does not hold problem weights for this version; train them again.") from error
    return network.eval()


@cache
def problem_model() -> Network:
    """The shipped model, or the one in $TIEOUT_PROBLEM_WEIGHTS."""
    network = load_weights(Path(os.environ.get("TIEOUT_PROBLEM_WEIGHTS", SHIPPED_WEIGHTS)))
    routes("npv", frozenset(["rate"]), frozenset())  # indexing the glossary is part of loading
    read_with(network, read_problem("1")).name()
    return network
