"""Reduces a printed label to the words that carry its meaning."""

import re
import unicodedata
from functools import lru_cache

ENUMERATOR = re.compile(r"^(?:[ivx]+|[a-h]|\d{1,2})[.)] ")
# An aside is dropped, as "(loss)", "(Note 4)" and "(millions)" should be, unless it makes the row another figure.
ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
MEANINGFUL_ASIDE = re.compile(
    r"\b(basic|diluted|adjusted|non.?gaap|non.?ifrs|underlying|pro.?forma|organic|constant|(dis)?continu\w+"
    r"|^(non.?)?current$|^gross$|^gains?$|^(ex|excl|excluding|before) (?!note))"
)
LONE_VERB = re.compile(r"(?<=^net )\((decrease|loss)\)(?= in | for |$)")  # the brackets only echo the figure's
# Interest netted like this can have either sign, so it is neither the expense nor the income.
NETTED_INTEREST = re.compile(r"\b(?:interest|financ\w+) (?:income|expenses?|costs?)\W*\((?=income|expense|cost)")
# What follows a label's name without changing what it is.
DEDUCTION = re.compile(
    r"(?<=\w)\W+(?:net of|less) (?:an? )?(?:allowance|reserve|provision|accumulated|unamortized|discount|tax|income tax"
    r"|amounts? capitali|capitali|cash|issuance|debt issu|estimated|doubtful|returns|refund|\W*\d).*"
)
TAIL = re.compile(
    r"\b(exclusive of|excluding) (depreciation|amortization|items shown).*"
    r"|(?<=\w)\W+([\d.]+|no|without)? ?par value.*|(?<=at cost)\W+\d.*"
    r"|\b(see )?notes? \d.*"
    r"|\bin (millions|thousands|billions|dollars|shares|cents|pence|usd)\b.*"
)
OTHER_OWNERS = (
    r"(?!.*\b(?:noncontrolling|preferred|preference|participating|discontinued|redeemable|class|acqui\w+"
    r"|obligors?|guarantors?)\b)"
)
PART_OF_SHARES = r"(?!.*\b(?:options?|effect|\w*dilutive|incremental|potential|price|value|class|adjusted|gaap)\b)"
FOR_THE_PERIOD = r"(?:for|during) the (?:financial |fiscal )?(?:year|period|quarter)\b"
RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"( \d{1,2})+$", ""),  # footnote marks and note numbers
        (r"^(less|add|plus|deduct|consolidated|group|gaap|us gaap|reported)\b", ""),
        (r"\b(as reported|us gaap|(?<!non )gaap)$", ""),
        # One spelling for each word.
        (r"\b(stock|share) ?(holder|owner)s?\b", "shareholder"),
        (r"\b(non ?controlling|minority)\b", "noncontrolling"),
        (r"\b(non|long|short) (current|term|operating|interest|cash)\b", r"\1\2"),
        (r"\b(amorti|reali|capitali|utili)s", r"\1z"),
        (r"\b(earnings?|profits?|loss)\b", "income"),
        (r"\btax(es|ation)\b", "tax"),
        (r"\b(stock|share|equity) based\b", "sharebased"),
        (r"\b(common|ordinary) (?=shares?\b)|(?<=share) of common stock\b", ""),
        (r"\b(fully diluted|assuming dilution)\b", "diluted"),
        # One spelling for each phrase. "Income" alone is not net income, but "Profit for the year" is.
        (
            rf"^(net )?(income |or )+({FOR_THE_PERIOD}|after (income )?tax\b|and total comprehensive income)",
            "net income",
        ),
        (FOR_THE_PERIOD, ""),
        (r"(before .*tax( expense)?) and (equity|noncontrolling|share of|income of)\b.*", r"\1 and associates"),
        (r"^(depreciation (and )?amortization) (of|including) .*", r"\1 of assets"),
        (r"^(purchases? of property.*) including .*", r"\1"),
        (
            r"\bcash ((in|out)?flows?|provided|used|generated|utilized|absorbed|by|in|from|for|of|and|or|total| )+"
            r"(?=operati|investing|financing)",
            "cash ",
        ),
        # Word order is free, so these must not look like "Other intangibles" and "Restricted cash equivalents".
        (r"\band other\b", "andother"),
        (r"(?<=equivalents )(and )?restricted\b", "andrestricted"),
        # Any company's name.
        (
            rf"^total {OTHER_OWNERS}(?!common|.*\b(liabilit\w+|average|tangible|other|adjusted|debt)\b)"
            r"\w.* shareholder (equity|deficit)$",
            "equity attributable",
        ),
        (rf"\battributable to\b{OTHER_OWNERS}.*?(?=\b(basic|diluted|per|from|before|excluding)\b|$)", "attributable "),
        (
            rf"^(cash )?dividends paid to {OTHER_OWNERS}.*\b(shareholder|owners|holders)\b.*",
            "dividends paid to shareholder",
        ),
        (
            rf"^(?=weighted average .*shares|shares used ){PART_OF_SHARES}.*?\b(basic and diluted|basic|diluted)\b.*",
            r"weighted average shares \1",
        ),
    )
]
FILLERS = frozenset({"a", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the"})
TRAILING_NET = ",net"  # "Interest income, net" is not "Net interest income"


def plain(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    text = unicodedata.normalize("NFKD", re.sub(r"['’`´]", "", text.lower().replace("&", " and ")))
    return "".join(character for character in text if not unicodedata.combining(character))


def singular(word: str) -> str:
    if word == "equities":  # shares held, not the company's own equity
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def _kept_aside(aside: re.Match[str]) -> str:
    text = TAIL.sub("", aside[1] or aside[2] or "")
    return f" {text} " if MEANINGFUL_ASIDE.search(text) else " "


@lru_cache(maxsize=1 << 16)
def label_words(label: str) -> tuple[str, ...]:
    text = NETTED_INTEREST.sub("netted (", ENUMERATOR.sub("", " ".join(plain(label).split())))
    text = LONE_VERB.sub(r"\1", text)
    text = TAIL.sub("", DEDUCTION.sub(" net", ASIDE.sub(_kept_aside, text)))
    text = " ".join(re.findall(r"[a-z0-9]+|%", text))
    for pattern, replacement in RESPELLINGS:
        text = pattern.sub(replacement, text).strip()
    words = [singular(word) for word in text.split() if word not in FILLERS]
    if len(words) > 1 and words[-1] == "net":
        words[-1] = TRAILING_NET
    return tuple(words)
