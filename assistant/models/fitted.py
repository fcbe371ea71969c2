"""The weights of the small linear models beside the network. `assistant.training.fitting` writes them."""

import json
from functools import cache
from pathlib import Path

FITTED = Path(__file__).with_name("fitted.json")


@cache
def fitted(model: str) -> dict[str, float]:
    weights: dict[str, float] = json.loads(FITTED.read_text("utf-8"))[model]
    return weights
