"""Turns templates into words, and values into numbers as people type them."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random

from assistant.problems.stated import NUMBER_WORDS
from assistant.training.simulator.phrasing import Phrasing
from index.base_model import model_folder

DRAWN = re.compile(r"\{([a-z_]+)(\d*)\}")
COMMON_WORDS = slice(2500, 26_000)  # of the base model's vocabulary; any of them may be a name
SAME_THROUGHOUT = frozenset(("who", "co", "man", "he", "his", "first", "last", "metric", "measure"))
FRESH_EACH_TIME = frozenset("has is gets pays up down also but if firm yearly monthly each quality year".split())
SYNONYM_CHANCE = 0.3
FREQUENCIES = ("monthly", "quarterly", "semi-annually", "semiannually", "quarterly", "monthly", "daily", "weekly")
# The usual range of a value by its unit, or by its key where that says more.
RANGES = {
    "money": (0.3, 3), "price": (2, 300), "ratio": (0.01, 0.45), "number": (20, 200_000), "few": (2, 24),
    "times": (1, 15), "decimal": (0.3, 3), "years": (2, 30), "months": (3, 60), "days": (5, 120),
    "confidence": (0.9, 0.99), "age": (22, 45), "retirement_age": (55, 70), "year_number": (2, 4), "elapsed": (1, 5),
    "contracts": (2, 20), "score": (3, 95), "correlation": (0.1, 0.9), "modified_duration": (2, 12),
}  # fmt: skip
DECIMAL_KEYS = re.compile(r".*beta|z_score|.*variance|.*factor|d[12]|sharpe|sortino|treynor|exchange_ratio|variation")


@cache
def word_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def _any_words() -> list[str]:
    words = (model_folder() / "vocab.txt").read_text("utf-8").split("\n")[COMMON_WORDS]
    return [word for word in words if word.isalpha() and word.isascii() and word not in NUMBER_WORDS]


@cache
def _synonyms() -> tuple[re.Pattern[str], dict[str, list[str]]]:
    groups = [group.split("|") for group in word_lists()["synonyms"]["groups"]]
    by_word = {word: group for group in groups for word in group}
    return re.compile(rf"(?<![#&{{\w])({'|'.join(by_word)})(?![\w}}])"), by_word


@cache
def _alternatives(template: str) -> tuple[list[str], list[float]]:
    """Those at the top level. One that holds many choices of its own is drawn more often."""
    found, depth = [""], 0
    for character in template:
        depth += (character in "<[") - (character in ">]")
        if character == "|" and not depth:
            found.append("")
        else:
            found[-1] += character
    return found, [(1 + each.count("|")) ** 0.4 for each in found]


class Wording(Phrasing):
    """The words of one problem: a name that has been drawn stays the same."""

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self._drawn: dict[str, str] = {}
        self._size = 10 ** random.uniform(2, 9)
        self._abridged, self._decimals = self.chance(0.5), random.choice((0, 0, 1, 2))
        self._currency = random.choices(("$", "", "€", "USD "), (88, 7, 4, 1))[0]

    def write(self, template: str, apart: str = "") -> str:
        """Nouns are put between stars. Words drawn with another `apart` are drawn afresh."""
        text = self.expand(self.random.choices(*_alternatives(template))[0])
        pattern, groups = _synonyms()
        text = pattern.sub(
            lambda word: self.random.choice(groups[word[1]]) if self.chance(SYNONYM_CHANCE) else word[1], text
        )
        return DRAWN.sub(lambda found: self._draw(found[1], found[2], apart), text)

    def frame(self, name: str, **marks: str) -> str:
        """The marks `words`, `number` and `other` take the places of ~, # and ^."""
        signs = {"~": f"*{marks.get('words', '').replace('*', '')}*", "#": marks.get("number"), "^": marks.get("other")}
        return re.sub(r"[~#^]", lambda sign: signs[sign[0]] or "", self.write(word_lists()["frames"][name]))

    def _draw(self, name: str, number: str, apart: str) -> str:
        key, lists = name + number + ("" if name in SAME_THROUGHOUT else apart), word_lists()
        if key not in self._drawn or name in FRESH_EACH_TIME:
            for _ in range(3):  # two costs should not have one name
                if name == "any":
                    word = self.random.choice(_any_words())
                elif name in lists["nouns"]:
                    word = f"*{self.write(lists['nouns'][name], key)}*"
                else:
                    word = self.write(lists["words"].get(name) or lists["frames"][name], key if number else apart)
                if name in FRESH_EACH_TIME or word not in self._drawn.values():
                    break
            self._drawn[key] = word
        return self._drawn[key]

    def number(self, unit: str, key: str = "", adjective: bool = False, value: float | None = None) -> str:
        if key == "frequency":
            return self.random.choice(FREQUENCIES)
        unit = "decimal" if DECIMAL_KEYS.fullmatch(key) or key == "correlation" else unit
        low, high = RANGES.get(key) or RANGES[unit]
        value = value or low * (high / low) ** self.random.random()
        match unit:
            case "money":
                return self._currency + self._amount(value * self._size * self.random.choice((1, 1, 0.1)))
            case "price":
                return f"{self._currency}{value:.{2 * bool(self._decimals)}f}"
            case "ratio":
                if self.chance(0.04):
                    return (
                        self.expand(f"<{value:.2f}|{value * 1e3:.0f} <basis points|bps>>")
                        if high < 0.5
                        else f"{value:.2f}"
                    )
                return f"{value * 100:.{self._decimals}f}%"
            case "times" | "decimal":
                return f"{value:.2f}" + (self.expand("<||x|x| times>") if unit == "times" else "")
            case "years" | "months" | "days":
                count, span = round(value), unit[:-1]
                if key in ("years", "elapsed") and self.chance(0.12):
                    count, span = 6 * count, "month"
                return f"{count}-{span}" if adjective else f"{count} {span}s"
        if value < 10.5 and self.chance(0.15):
            return list(NUMBER_WORDS)[round(value) - 1]
        return self._amount(value)

    def _amount(self, value: float) -> str:
        if value >= 1e6 and self._abridged:
            return f"{value / 1e6:.2f} million"
        return f"{value:,.0f}"
