"""Statements of scale and currency, such as "(in millions, except per share data)" or "£'000"."""

import re
from functools import lru_cache
from typing import NamedTuple

from index.meaning.figures import CURRENCIES, CURRENCY_CODES, DOLLAR, SCALE_WORDS

CURRENCY_NAMES = {
    "u.s. dollar": "USD", "us dollar": "USD", "united states dollar": "USD", "canadian dollar": "CAD",
    "australian dollar": "AUD", "dollar": DOLLAR, "euro": "EUR", "sterling": "GBP", "swiss franc": "CHF",
    "yen": "JPY", "rupee": "INR", "dirham": "MAD", "dh": "MAD", "kdh": "MAD", "mdh": "MAD", "kmad": "MAD",
    "mmad": "MAD", "shekel": "ILS", "renminbi": "CNY",
}  # fmt: skip
_CODES = "|".join(CURRENCY_CODES).lower()
_SIGN = rf"(?:\b(?:us|a|au|c|ca|hk|nz|s|r))?\$|[£€¥₹]|\b(?:{_CODES}|rs|rmb|nis)(?![a-z]{{3}})"
_CURRENCY_SIGN = re.compile(rf"(?:{_SIGN})(?=(?:m|mn|bn|k)?(?![a-z]))")
_CURRENCY_NAME = re.compile(rf"\b({'|'.join(map(re.escape, CURRENCY_NAMES))})s?\b")
_WORD = "hundred|thousand|lakh|lac|million|crore|billion|millier|milliard"
_SCALE = re.compile(
    rf"(?<![\d.,] )(?<!of )(?<!per )\b(?P<word>{_WORD})(?P<plural>s)?\b"
    rf"|(?:{_SIGN})\.? ?['’]?(?P<short>mm|mn|mio|m|bn|b|k)\b"
    rf"|\b(?P<prefix>[kmt])(?:{_CODES}|dhs?|€)(?![a-z])"
    r"|(?<![\d.,])(?<!\d )(?P<zeros>000(?:,000)?|(?<=['’])00)(?![\d,.]\d|\d)"
)
_STATING = re.compile(rf"(?:\bin|\ben|\(|^|{_SIGN}|dollars|amounts?|shares|\d{{4}})[ .,]*$")
_CLOSING = re.compile(r"\)|,? except| of (?:u\.?s\.? )?dollars|$")
_SHARES = re.compile(r"(?<!per )(?<!per-)(?<!per common )\b(?:shares?|units|options|awards|rsus)\b(?! (?:price|value))")
_MONEY = re.compile(r"dollar|amounts|[$£€]|value")
_UNSCALED = re.compile(r"\b(?:in (?:whole|actual) \w+|in (?:u\.?s\.? )?dollars\b(?! per)|en (?:dirhams|dhs?|mad)\b)")
_CLAUSES = re.compile(r"[;()]|\bexcept\b")


class Stated(NamedTuple):
    money: float | None = None
    shares: float | None = None  # None where they are not told apart from money
    currency: str = ""

    def over(self, wider: "Stated") -> "Stated":
        """This statement, with its gaps filled from one that covers more of the report."""
        shares = self.shares or (None if self.money and self.money != wider.money else wider.shares)
        return Stated(self.money or wider.money, shares, self.currency or wider.currency)


@lru_cache(maxsize=1 << 14)
def stated_scale(text: str) -> Stated:
    text = text.lower()
    money = shares = None
    previous_end = 0
    for found in _SCALE.finditer(text):
        if found["word"] and not _states_scale(found, text):
            continue
        scale = _scale_of(found)
        lead = text[previous_end : found.start()]
        subject = _CLAUSES.split(lead)[-1]
        for_shares = _SHARES.search(subject) or re.match(r" of (?:shares|units)", text[found.end() :])
        if for_shares:
            shares = shares or scale
        if not for_shares or (_MONEY.search(subject) and "except" not in lead):
            money = money or scale
        previous_end = found.end()
    if money and not shares and _SHARES.search(text[previous_end:].partition("except")[2].partition(")")[0]):
        shares = 1.0
    if not money and _UNSCALED.search(text):
        money = 1.0
    return Stated(money, shares, currency_in(text))


def _states_scale(word: re.Match[str], text: str) -> bool:
    """As against "millions of customers"."""
    led_up_to = _STATING.search(text[max(0, word.start() - 12) : word.start()])
    return bool(led_up_to or (word["plural"] and _CLOSING.match(text, word.end())))


def _scale_of(found: re.Match[str]) -> float:
    if found["zeros"]:
        return float(10 ** found["zeros"].count("0"))
    return SCALE_WORDS.get(found["word"] or found["short"] or found["prefix"], 1e3)  # "t" as in TEUR


def currency_in(text: str) -> str:
    """A symbol, or else the first that is named. A bare dollar counts least."""
    text = text.lower()
    sign, name = _CURRENCY_SIGN.search(text), _CURRENCY_NAME.search(text)
    found = [(sign.start(), CURRENCIES[sign[0]])] if sign else []
    found += [(name.start(), CURRENCY_NAMES[name[1]])] if name else []
    return min(found, key=lambda entry: (entry[1] == DOLLAR, text[entry[0]].isalpha(), entry[0]), default=(0, ""))[1]


def resolve_currency(printed: str, of_report: str) -> str:
    """A bare dollar sign is the report's own dollar."""
    if printed == DOLLAR:
        return of_report if of_report in ("AUD", "CAD", "HKD", "NZD", "SGD", "MXN") else "USD"
    return printed or of_report
