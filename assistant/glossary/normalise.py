"""Reduces a printed label to the words that carry its meaning."""

import re
import unicodedata
from functools import lru_cache

# An aside is dropped, as "(loss)", "(Note 4)" and "(millions)" should be, unless it makes the row another figure.
ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
MEANINGFUL_ASIDE = re.compile(
    r"\b(basic|diluted|adjusted|non.?gaap|non.?ifrs|underlying|pro.?forma|organic|constant|(dis)?continu\w+"
    r"|^(non.?)?current$|^gross$|^(ex|excl|excluding|before) (?!note))"
)
# What follows a label's name without changing what it is.
TAILS = re.compile(
    r"\b(net of|less|after) (an? )?(allowance|reserve|provision|accumulated|unamortized|discount|tax|income tax"
    r"|amounts? capitali|capitali|cash|issuance|debt issu|estimated|doubtful|returns|of\b).*"
    r"|\b(exclusive of|excluding) (depreciation|amortization|items shown).*"
    r"|(?<=\w)\W+([\d.]+|no|without)? ?par value.*"
    r"|\b(see )?notes? \d.*"
    r"|\bin (millions|thousands|billions|dollars|shares|cents|pence|usd)\b.*"
)
RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(stock|share) ?(holder|owner)s?\b", "shareholder"),
        (r"\b(non ?controlling|minority)\b", "noncontrolling"),
        (r"\b(non|long|short) (current|term|operating|interest|cash)\b", r"\1\2"),
        (r"\b(amorti|reali|capitali|utili)s", r"\1z"),
        (r"\b(earnings?|profits?|loss)\b", "income"),
        (r"\btax(es|ation)\b", "tax"),
        (r"\b(stock|share|equity) based\b", "sharebased"),
        (r"\b(common|ordinary) (?=shares?\b)|\bof common stock$(?<=share of common stock)", ""),
        (r"\b(fully diluted|assuming dilution)\b", "diluted"),
        (r"\b(for|during) the (financial |fiscal )?(year|period|quarter)\b", ""),
        (r"^(less|add|plus|deduct|consolidated|group|gaap|us gaap|reported)\b", ""),
        (r"\b(as reported|us gaap|(?<!non )gaap)$", ""),
        (
            r"\bcash ((in|out)?flows?|provided|used|generated|utilized|absorbed|by|in|from|for|of|and|or| )+"
            r"(?=operati|investing|financing)",
            "cash ",
        ),
    )
]
# A company's own name inside a label.
OTHER_OWNERS = r"(?!.*\b(noncontrolling|preferred|preference|participating|discontinued|redeemable|class|acqui\w+)\b)"
ATTRIBUTED = re.compile(rf"\battributable to {OTHER_OWNERS}.*?(?=\b(basic|diluted|per|from|before)\b|$)")
OWNERS_EQUITY = re.compile(
    rf"^total {OTHER_OWNERS}(?!.*\b(liabilit\w+|average|tangible|other|adjusted|debt)\b)"
    r"\w.* shareholder (equity|deficit)$"
)
FILLERS = frozenset({"a", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the"})
TRAILING_NET = ",net"  # "Interest income, net" is not "Net interest income"


def plain(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    text = unicodedata.normalize("NFKD", re.sub(r"['’`´]", "", text.lower().replace("&", " and ")))
    return "".join(character for character in text if not unicodedata.combining(character))


def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def _kept_aside(aside: re.Match[str]) -> str:
    text = TAILS.sub("", aside[1] or aside[2] or "")
    return f" {text} " if MEANINGFUL_ASIDE.search(text) else " "


@lru_cache(maxsize=1 << 16)
def label_words(label: str) -> tuple[str, ...]:
    text = TAILS.sub("", ASIDE.sub(_kept_aside, " ".join(plain(label).split())))
    text = " ".join(re.findall(r"[a-z0-9]+|%", text))
    text = re.sub(r"( \d{1,2}[a-z]?)+$", "", text)  # footnote marks and note numbers
    for pattern, replacement in RESPELLINGS:
        text = pattern.sub(replacement, text).strip()
    text = ATTRIBUTED.sub("attributable ", OWNERS_EQUITY.sub("equity attributable", text))
    words = [singular(word) for word in text.split() if word not in FILLERS]
    if len(words) > 1 and words[-1] == "net":
        words[-1] = TRAILING_NET
    return tuple(words)
