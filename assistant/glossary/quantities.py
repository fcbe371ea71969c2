"""Textbook finance: the quantities that worked problems state or ask for, and the formulas that join them."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from assistant.glossary.glossary import standard_glossary

SHARE = "_percent"  # ends the key of a quantity that is stated as a percentage of another


@dataclass(frozen=True, slots=True)
class Quantity:
    key: str
    said: tuple[str, ...]  # the first is its name
    area: str
    unit: Literal["money", "price", "ratio", "times", "number", "years", "months", "days"] = "money"
    written: tuple[str, ...] = ()  # the formulas as text, best first
    if_asked: tuple[str, ...] = ()  # formulas that hold only where a problem asks for this very quantity
    many: Literal["", "parts", "series", "weights"] = ""  # what it means for a problem to state several
    outflow: bool = False  # used as a magnitude whatever sign is typed
    assumed: bool = True  # false where it implies a convention, such as simple interest, that a problem must name
    of: str = ""  # what it is usually a percentage of

    @property
    def name(self) -> str:
        return self.said[0]


@cache
def quantities() -> Mapping[str, Quantity]:
    found = {
        key: _quantity(key, entry, file.stem)
        for file in sorted((Path(__file__).parent / "textbook").glob("*.toml"))
        for key, entry in tomllib.loads(file.read_text("utf-8")).items()
    }
    return found | {share.key: share for share in _shares(found)}


def _quantity(key: str, entry: dict[str, Any], area: str) -> Quantity:
    """One that reports also print takes its names from that term."""
    said, written = tuple(entry.pop("said", ())), tuple(entry.pop("formulas", ()))
    if term := standard_glossary().terms.get(key):
        said = tuple(dict.fromkeys((term.name, *said, *term.said)))
        entry.setdefault("outflow", term.outflow and term.statement == "cash_flow")
    if "of" in entry:
        written += (f"{key}{SHARE} * {entry['of']}",)
    return Quantity(key, said, area, written=written, if_asked=tuple(entry.pop("if_asked", ())), **entry)


def _shares(found: Mapping[str, Quantity]) -> Iterator[Quantity]:
    for each in found.values():
        if each.of:
            name = f"{each.name} as a share of {found[each.of].name.lower()}"
            yield Quantity(each.key + SHARE, (name, *each.said), each.area, "ratio", many=each.many)
