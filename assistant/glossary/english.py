"""Spells a formula typed in English and symbols into the grammar of formulas."""

import math
import re
from functools import cache

from assistant.glossary.vocabulary import Vocabulary
from index.errors import TieoutError
from index.meaning.figures import PERCENT_MARKS, SCALE_WORDS

YEAR = r"(?:\b(?:fy|fiscal(?: year)?) ?'?(?:\d\d){1,2}|\b(?:19|20)\d\d)\b"
SIGNS = {
    "+": r"\+|\b(?:plus|added to|adding back)\b",
    "-": r"[−–—]|(?<![a-z])-|-(?![a-z])|\b(?:minus|less(?! than)|net of|excluding)\b",
    "*": r"[*×·]|(?<![a-z-])x(?![a-z-])|\b(?:multiplied by|times(?! interest earned))\b",
    "/": r"÷|(?<!\b[a-z])/|/(?![a-z]\b)|\b(?:divided by|over)\b",  # but "A/R" is a name
    "^": r"\^|\bto the power of\b",
}
OPERATOR = re.compile("|".join(SIGNS.values()))
PIECES = re.compile(rf"({OPERATOR.pattern}|[()])")

SOURCE = r"(?:statements?|balance sheet|p&l|10-?k|filing|report)"
PERCENT_OF = r"as an? (?:%|percent|percentage|share|proportion) of"
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Asides that only say where or how a figure is printed.
        (rf"[(\[][^()\[\]]*\b(?:{SOURCE}|as reported|usd|millions|billions|thousands)[)\]]", " "),
        (r"\[(?:from|per|see|as) [^\]]*\]", " "),
        (rf",? \b(?:as )?(?:shown |reported |taken )?(?:from|per|on|in) (?:the )?(?:cash flow |income )?{SOURCE}"
         r"(?: of (?:cash flows?|income|operations|financial position))?\b", " "),
        (r"(?<=[a-z]), net\b(?! [a-z])", ""),
        (rf"\(({YEAR})\)", r" \1"),
        (rf"(\baverage [^()/*+]+?) (?:over|across) ({YEAR} (?:and|to) {YEAR})", r"\1 for \2"),
        (r"[\[{]", "("),
        (r"[\]}]", ")"),
        (r"\*\*", "^"),
        (r"\b(?:the )?sum of\b", ""),
        (r"^(?:the )?ratio of (.+) to (.+)$", r"(\1) / (\2)"),
        (r"(?:the )?difference between (.+?) and (.+?)(?=,|\)|$| divided by)", r"((\1) - (\2))"),
        (rf"^(.+?),? (?:expressed )?{PERCENT_OF} (.+)$", r"(\1) / (\2)"),
        # A pause before dividing means all that came before.
        (r"^(.+?)(?:, (?:all |then |and then )?| all | then )(divided by|over|multiplied by|times) ", r"(\1) \2 "),
    )
]  # fmt: skip
NUMBER = re.compile(r"[$€£]? ?(\d[\d,]*(?:\.\d+)?|\.\d+) ?(%|percent|thousand|million|billion|k|m|bn|days)?")
SCALES = SCALE_WORDS | PERCENT_MARKS
DAYS = re.compile(r"(?:number of )?days(?: in (?:the )?(?:period|year|quarter))?")
BETWEEN = re.compile(
    rf"(average|avg|change in|increase in) (?:of )?(.+?),? (?:between|from|of|for|in) ({YEAR}) (?:and|to) ({YEAR})"
)
DATED = re.compile(rf"({YEAR})(?:'s)? (.+)|(.+?) (?:(?:in|for|of|at|as of|at the end of) )?({YEAR})")
BOTH_ENDS = r"(?:beginning|opening) and (?:ending|closing)"
PREFIXES = [
    (re.compile(rf"(?:{pattern})\b ?(.*)"), function)
    for pattern, function in (
        (rf"(?:average|avg|mean)(?: of)?(?: the)?(?: {BOTH_ENDS})?", "average"),
        (r"(?:annual |yoy )?(?:change|increase|delta) (?:in|of)", "change"),
        (r"(?:decrease|decline) in", "- change"),
        (r"(?:prior|previous|last)[ -](?:year|period)(?:'s)?|beginning|opening|prior", "prior"),
        (r"(?:current|this)[ -](?:year|period)(?:'s)?|ending|closing|(?:year|period)[ -]end", ""),
        (r"abs|absolute(?: value of)?", "abs"),
    )
]
JOINERS = [(r"\band\b|,", "+"), (r"-", "-"), (r"\b(?:per|to)\b", "/")]  # tried only where the whole is no name
LONGEST_PHRASE = 24  # words; a list of several long names


class UnknownName(TieoutError):
    def __init__(self, name: str) -> None:
        super().__init__(f'"{name}" is not in the glossary. Use a standard name for it, or define it first.')


def year_of(text: str) -> int:
    digits = int(re.sub(r"\D", "", text))
    return digits if digits >= 100 else 2000 + digits


class Translation:
    """Periods become relative: the latest year named is the current one, unless `asked_year` must be."""

    def __init__(self, formula: str, vocabulary: Vocabulary, asked_year: int = 0) -> None:
        text = " ".join(formula.lower().replace("’", "'").split())
        for pattern, replacement in REWRITES:
            text = pattern.sub(replacement, text).strip()
        self._vocabulary = vocabulary
        self._operand = cache(self._read_operand)  # the same parts recur in every way of splitting a phrase
        self._pieces = self._without_glosses([piece for each in PIECES.split(text) if (piece := each.strip(' ,"“”'))])
        self._phrases = [piece for piece in self._pieces if not PIECES.fullmatch(piece) and not NUMBER.fullmatch(piece)]
        years = {year_of(year) for phrase in self._phrases for year in re.findall(YEAR, phrase)}
        some_undated = any(not re.search(YEAR, phrase) for phrase in self._phrases)
        self._year = max(*years, asked_year) if len(years) == 1 and some_undated else max(years, default=0)

    def names_a_term(self) -> bool:
        return any(self._operand(phrase) for phrase in self._phrases)

    def text(self) -> str:
        return " ".join(self._piece(piece) for piece in self._pieces)

    def _without_glosses(self, pieces: list[str]) -> list[str]:
        """A name repeated in brackets, as in "cost of sales (COGS)", is read once."""
        for at in range(len(pieces) - 3):
            name, opening, gloss, closing = pieces[at : at + 4]
            key = self._vocabulary.find(gloss) if (opening, closing) == ("(", ")") else None
            if key and key == self._vocabulary.find(re.sub(YEAR, "", name)):
                return self._without_glosses(pieces[: at + 1] + pieces[at + 4 :])
        return pieces

    def _piece(self, piece: str) -> str:
        if piece in ("(", ")"):
            return piece
        for sign, pattern in SIGNS.items():
            if re.fullmatch(pattern, piece):
                return sign
        for prefix, function in PREFIXES:
            if (bare := prefix.fullmatch(piece.removeprefix("the "))) and not bare[1]:
                return function  # its argument follows in brackets
        if text := self._operand(piece):
            return text
        raise UnknownName(re.sub(YEAR, "", piece).strip() or piece)

    def _read_operand(self, phrase: str) -> str | None:
        phrase = phrase.strip(" ,").removeprefix("the ")
        if number := NUMBER.fullmatch(phrase):
            value = float(number[1].replace(",", "")) * SCALES.get(number[2], 1)
            if not math.isfinite(value):
                raise TieoutError("A number in the formula is too large to calculate with. Use a smaller one.")
            return f"{value:.12g}".replace("e+", "e")
        if DAYS.fullmatch(phrase):
            return "days"
        if len(re.findall(r"[\w&']+", re.sub(YEAR, "", phrase))) > LONGEST_PHRASE:
            return None
        if between := BETWEEN.fullmatch(phrase):
            return self._between(*between.groups())
        return self._vocabulary.find(phrase) or self._prefixed(phrase) or self._joined(phrase) or self._dated(phrase)

    def _between(self, function: str, name: str, one: str, other: str) -> str | None:
        if not (inner := self._operand(name)):
            return None
        first, last = sorted((year_of(one), year_of(other)))
        averaged = function in ("average", "avg")
        if last - first == 1:
            return self._in_year(f"{'average' if averaged else 'change'} {inner}", last)
        if averaged:
            years = range(first, last + 1)
            return f"(({' + '.join(self._in_year(inner, year) for year in years)}) / {len(years)})"
        return f"({self._in_year(inner, last)} - {self._in_year(inner, first)})"

    def _prefixed(self, phrase: str) -> str | None:
        for pattern, function in PREFIXES:
            if not (match := pattern.fullmatch(phrase)):
                continue
            if function == "average" and not self._vocabulary.find(match[1]) and (parts := self._joined(match[1])):
                return f"({parts} / {parts.count('+') + 1})" if "+" in parts else f"average {parts}"
            if inner := self._operand(match[1]):
                return f"({function} {inner})"
        return None

    def _joined(self, phrase: str) -> str | None:
        for pattern, sign in JOINERS:
            for joiner in re.finditer(pattern, phrase):
                left = self._operand(phrase[: joiner.start()])
                if left and (right := self._operand(phrase[joiner.end() :].strip().removeprefix("and "))):
                    # "less A and B" takes both away, but "A-B" binds like any other minus.
                    return f"{left} - {right}" if sign == "-" else f"({left} {sign} {right})"
        return None

    def _dated(self, phrase: str) -> str | None:
        match = DATED.fullmatch(phrase)
        inner = match and self._operand(match[2] or match[3])
        return self._in_year(inner, year_of(match[1] or match[4])) if match and inner else None

    def _in_year(self, text: str, year: int) -> str:
        return f"({'prior ' * (self._year - year)}{text})"
