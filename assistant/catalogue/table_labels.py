"""What a table's labels and title say, once dates, scales and introductory words are taken out."""

import re
from functools import lru_cache

from assistant.catalogue.line import Scope
from assistant.explain.wording import capitalised
from assistant.glossary import Glossary
from assistant.language.names import term_names
from assistant.language.words import content_words, is_content, split_words, stem, stems
from index.meaning.periods import DATE, LENGTH
from index.report import Table

LONGEST_SUBJECT = 9  # words; more than this is a sentence and not a label
SCALE = r"(?:millions?|thousands?|billions?)"
SCALE_ASIDE = re.compile(rf" ?\((?:[^()]* )?{SCALE}\b[^()]*\)", re.IGNORECASE)
CURRENCY_HEADER = re.compile(
    r"(?:^| )\(?(?:in )?(?:(?:U\.?S\.?|Canadian|Australian) dollars?"
    r"|(?:US|A|C)?[$£€] ?['’]?(?:000s?|m|bn|k))\)?(?= |$)",
    re.IGNORECASE,
)
DATE_FILLER = re.compile(
    r"\b(?:(?:as of|at) (?:or|and) for(?: the)?|(?:for|as) (?:the|of|at)|at|fiscal|years?|periods?|end(?:ed|ing)"
    rf"|unaudited|audited|quarters?|[1-4]q|q[1-4]|(?:in )?{SCALE}|dollars|usd|000s?)\b|[$£€’']|\d{{4}}|\(\W*\)",
    re.IGNORECASE,
)
# What is left at either end of a label when its date has gone.
LOOSE_ENDS = re.compile(
    r"^(?:for|compared (?:to|with)|(?:first|second|third|fourth)$)\b ?| (?:for|on|in|as of)$", re.IGNORECASE
)
ANNOUNCES = re.compile(r"\b(?:follow(?:s|ing)|tables?|below)\b|:$", re.IGNORECASE)
INTRODUCING = re.compile(
    r"^\W*(?:(?:based on|as of|at|in|for|during) [^,]*, )?"
    r"(?:.*\b(?:table|schedule|following)s?(?: below)? (?:sets? forth|are|\w+s|present|show|summari[sz]e) |below is )?"
    r"(?:(?:the|our|an?|company['’]?s?|group['’]?s?|s|information (?:about|regarding|related to)"
    r"|(?:summary|reconciliation|analysis|components|details?|breakdown|beginning and(?: ending)? \w+) of) )*",
    re.IGNORECASE,
)
AS_FOLLOWS = re.compile(r" (?:is|are|was|were|will|consist\w*|comprised?|included?|for each|for the|over the|as of)\b")
NUMBERING = re.compile(r"^(?:(?:note|item) \d+\w?\W*|\d{1,2}\. )", re.IGNORECASE)
NOT_A_SCOPE = frozenset(
    stems("total reported gaap amount segment business operations group division net company results")
) | {stem("revenue")}
# A term's name in a title is the table's subject only between such words: "plan assets" and "cash flows" are not.
LEADS_A_SUBJECT = frozenset(
    stems(
        "total consolidated company group net other gross segment outstanding following summarizes summarises presents "
        "shows sets forth reflects provides details disaggregates external average number supplemental data note"
    )
)
ENDS_A_SUBJECT = frozenset(
    stems(
        "net consisted consists consist comprised comprise comprises included includes expense expenses charge charges "
        "costs obligations balances activity information during recognized disaggregated attributable based classified"
    )
)
VAGUE_NAMES = frozenset("assets cash tax taxes liabilities stock earnings interest".split())


@lru_cache(maxsize=1 << 14)
def without_period(label: str) -> str:
    label = CURRENCY_HEADER.sub("", SCALE_ASIDE.sub("", label)).strip()
    lower = "".join(letter.lower()[0] for letter in label)
    spans = [found.span() for pattern in (DATE, LENGTH) for found in pattern.finditer(lower)]
    if not spans and len(content_words(DATE_FILLER.sub(" ", label))):
        return label
    kept = "".join(" " if any(a <= at < b for a, b in spans) else letter for at, letter in enumerate(label))
    kept = " ".join(DATE_FILLER.sub(" ", DATE_FILLER.sub(" ", kept)).split()).strip(" ,:-–—>/")
    kept = LOOSE_ENDS.sub("", kept).strip(" ,")
    return kept if any(word.isalpha() for word in content_words(kept)) or "%" in kept else ""


def scope_of(*labels: str) -> Scope:
    words = (word for label in labels for word in content_words(re.sub(r"\([^()]*\)", " ", label)))
    # "Consolidated" has the stem of "console", so it is left out as a word.
    return frozenset(stem(word) for word in words if not word[0].isdigit() and word != "consolidated") - NOT_A_SCOPE


@lru_cache(maxsize=1 << 10)
def subject_of(title: str) -> str:
    """What the sentence above a table says that it holds."""
    phrase = INTRODUCING.sub("", re.split(r"(?<=[a-z)]{2})\. ", re.sub(r" ?\([^()]*\)", "", without_period(title)))[-1])
    words = AS_FOLLOWS.split(phrase)[0].strip(" ,:.").split()[:LONGEST_SUBJECT]
    while words and not content_words(words[-1]):
        words.pop()
    return capitalised(" ".join(words).strip(" ,:"))


def topic_of(table: Table) -> str:
    """Says what a bare "Total" or "Ending balance" is of."""
    subject = subject_of(table.title) if ANNOUNCES.search(table.title) else ""
    subject = "" if re.search(r" ,|\bwe\b|^\w+ed (?:its|the|a)\b", subject, re.IGNORECASE) else subject  # a clause
    return subject or (NUMBERING.sub("", table.headings[-1]) if table.headings else "")


def term_in_title(title: str, glossary: Glossary) -> str:
    """The one term that a title names, if that is what the table lists."""
    words = split_words(title)
    keys = term_names(glossary).find(words)
    if len(set(keys) - {""}) != 1:
        return ""
    padded = ("", *keys, "")
    starts = [at for at, key in enumerate(keys) if key and not padded[at]]
    ends = [at + 1 for at, key in enumerate(keys) if key and not padded[at + 2]]
    for start, end in zip(starts, ends, strict=True):
        before, after = words[start - 1] if start else "the", words[end] if end < len(words) else "."
        opens = (
            stem(before) in LEADS_A_SUBJECT if before.isalpha() and is_content(before) else before not in ("in", "-")
        )
        closes = not (after.isalpha() and is_content(after)) or stem(after) in ENDS_A_SUBJECT or after == words[start]
        if opens and closes and (end - start > 1 or words[start] not in VAGUE_NAMES or "by" in words[end:]):
            return keys[start]
    return ""
