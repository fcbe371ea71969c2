"""The lines of a report's text: "advertising was $5m in 2021 and $4m in 2020" is one line with two periods."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from assistant.catalogue.line import FORECAST, Line, Printing, fits_term, slot_of
from assistant.catalogue.sentences import MOVING, around, listed_names, measured, prose_words
from assistant.explain.wording import capitalised
from assistant.glossary import Glossary
from assistant.language.names import term_names
from assistant.language.words import Words, content_words, is_content, split_words
from index.gists import SENTENCE_END
from index.meaning.periods import words_beside_period
from index.report import NUMBER, RATIO, SHARES, Fact, Report

QUALIFIER_WORDS = 3  # after a number, as in "91% in Canada"; a longer phrase has gone on to something else
RUN_IN = re.compile(r"([^.:—]{3,50})(?:: |\. | ?— ?)")  # a heading that runs into its paragraph
REFERS_BACK = re.compile(r"(?:These|Such) (?:costs|expenses|amounts)\b")
RANGE_GAPS = ("to", "-", "–")
MOVES_FROM = re.compile(r"^(?!.*\b(?:rang|var[yi]))(?:.*) from (?:approximately )?$", re.IGNORECASE)
BOND = re.compile(
    r",? ((?:(?!(?:of|on|for|in|and|the|due|to|as|from|with|see|by|after|while|reflecting)\b)[a-z]+ ){0,4}"
    r"(?:notes?|bonds?|debentures?))\b(?! \d{1,2}\b)(?:,? due [a-z\d, ]{0,20}?(\d{4}))?",
    re.IGNORECASE,
)
# How the words that `split_words` respells may have been printed.
PRINTED_AS = {"us": r"(?:u\.? ?s\b\.?|united states)", "uk": r"(?:u\.?k\b\.?|united kingdom)", "and": "(?:and|&)?"}
QUOTED_WORDS = 8  # label a number whose subject cannot be made out
PLAIN_WORDS = frozenset("total expense expenses cost costs consolidated worldwide full part time equivalent".split())
# Words that lead from one period's figure to the next without changing the subject.
LINKS = frozenset(
    content_words(
        "compared versus vs respectively approximately fiscal year years ended ending end period same prior last "
        "during up down per share diluted million billion quarter months corresponding comparable ago"
    )
)


def prose_lines(report: Report, glossary: Glossary) -> Iterator[Line]:
    open_lines: dict[str, Line] = {}
    previous: Fact | None = None
    lists: dict[object, list[Fact]] = defaultdict(list)
    facts = [fact for fact in report.facts if fact.kind == "prose"]
    for fact in facts:
        lists[fact.block, fact.labels.row, fact.period].append(fact)
    coupons: set[tuple[float, str]] = set()
    for fact in facts:
        text = report.passages[fact.block].text
        gap = text[previous.place[1] : fact.place[0]] if previous and previous.block == fact.block else None
        if fact.unit == NUMBER and _is_in_a_name(text, fact):
            continue
        if fact.unit == RATIO and (bond := BOND.match(text, fact.place[1])):
            if (coupon := (fact.value, bond[2])) not in coupons:  # the rate is part of the name, and recurs with it
                coupons.add(coupon)
                yield _coupon_line(report, fact, bond)
            continue
        if gap is None or SENTENCE_END.search(gap):
            open_lines.clear()
        line, slot = open_lines.get(fact.unit), slot_of(fact.period)
        if line is None or slot is None or slot in line.cells or not _only_links(gap or "", line):
            low, line = line, _line(report, fact, glossary)
            joined = gap and gap.strip() in RANGE_GAPS and previous and previous.unit == fact.unit
            if low and joined and slot in low.cells and (ends := _names_of_ends(low, gap or "")):
                line = replace(low, label=f"{low.label} ({ends[1]})", cells={}, rank=None)
                low.label, low.rank = f"{low.label} ({ends[0]})", None
            open_lines[fact.unit] = line
            _name_in_list(line, fact, lists[fact.block, fact.labels.row, fact.period], report)
            yield line
        line.cells[slot] = [Printing(report, fact)]
        previous = fact


def _names_of_ends(first: Line, gap: str) -> tuple[str, str] | None:
    """What "A to B" are called. None where A is a move and B is the level that it led to."""
    assert first.first
    before = around(*first.first)[0]
    if MOVES_FROM.match(before):
        return "before", "after"
    is_move = first.is_change and gap.strip() == "to" and FORECAST.isdisjoint(first.context + first.section)
    return None if is_move else ("low end", "high end")


def _coupon_line(report: Report, fact: Fact, bond: re.Match[str]) -> Line:
    name = f"{bond[1].lower()} due {bond[2]}" if bond[2] else f"{fact.printed} {bond[1].lower()}"
    line = Line(f"Interest rate on {name}", RATIO, content_words(f"interest rate {name}"), ("coupon",), prose=True)
    line.context, line.cells = prose_words(report, fact)[2], {slot_of(fact.period): [Printing(report, fact)]}
    return line


def _is_in_a_name(text: str, fact: Fact) -> bool:
    """As in a product called "Ledger 365"."""
    before = text[: fact.place[0]].split()[-2:]
    return (
        fact.printed.isdigit()
        and len(before) == 2
        and not (before[1].islower() or before[1].isupper())
        and before[1].isalpha()
        and before[0][-1] != "."
    )


def _name_in_list(line: Line, fact: Fact, figures: list[Fact], report: Report) -> None:
    sentence = " ".join(around(report, fact))
    if len(figures) > 1 and "respectively" in sentence and (names := listed_names(sentence, len(figures))):
        own = names[figures.index(fact)]
        others = {word for name in names for word in name} - {*own}
        after = measured(*around(report, figures[-1]), counted=False).subject
        line.row = tuple(word for word in (*filter(is_content, after), *own) if word not in others)
        line.column, line.rank = own, None
        line.section, line.context = (
            tuple(w for w in part if w not in others) for part in (line.section, line.context)
        )
        line.label = f"{_as_printed(after, sentence)} ({_as_printed(own, sentence)})".strip()


def _only_links(gap: str, line: Line) -> bool:
    return set(content_words(" ".join(words_beside_period(gap)))) <= LINKS | {*line.column}


def _line(report: Report, fact: Fact, glossary: Glossary) -> Line:
    before, after = around(report, fact)
    subject, following, is_change = measured(before, after, fact.unit in (NUMBER, SHARES))
    run_in = RUN_IN.match(report.passages[fact.block].text)
    is_heading = run_in and not re.search(r"[\d,]", run_in[1])
    if run_in and (REFERS_BACK.match(before.removeprefix(run_in[0])) or (is_heading and not subject)):
        subject = split_words(run_in[1])
    subject = subject[2:] if subject[:2] == ("net", "of") else subject
    lead, _, sentence = prose_words(report, fact)
    row, column = (tuple(filter(is_content, words)) for words in (subject, following if following != subject else ()))
    heading = content_words(" ".join(report.passages[fact.block].headings[-1:]))
    opening = content_words(run_in[1]) if run_in else ()
    nearby = tuple(word for word in (*opening, *lead[-4:], *heading) if word not in LINKS and word not in row)
    quotation = " ".join([*before.split()[-QUOTED_WORDS:], "…", *after.split()[: QUOTED_WORDS // 2]])
    label = _as_printed(subject, f"{before} {after}") or f"“{quotation}”"
    label += f" ({_as_printed(following, after)})" if 0 < len(column) <= QUALIFIER_WORDS and row else ""
    if is_change and MOVING.isdisjoint(subject[:1] + subject[-1:]):
        label = f"Change in {label}"
    elif fact.unit == RATIO and subject == following and subject and after.startswith(" of ") and not is_change:
        label = f"Percentage of {_as_printed(subject, after, capital=False)}"
    line = Line(label, fact.unit, row, column, nearby, sentence, prose=True)
    line.is_change = is_change
    keys = term_names(glossary).find(subject)
    line.term = next((key for key in keys if key and fits_term(fact.unit, glossary.terms[key].unit)), "")
    others = {word for word, key in zip(subject, keys, strict=True) if is_content(word) and key != line.term}
    if line.term and others <= PLAIN_WORDS and not is_change:
        line.rank = 0
    return line


def _as_printed(words: Words, sentence: str, capital: bool = True) -> str:
    spelled = (
        PRINTED_AS.get(word) or re.sub("^non", r"non\\W?", re.escape(word)) for word in words if word[0].isalnum()
    )
    found = re.search(r"\b" + r"(?:['’]s)?(?: \([^()]*\))?\W*".join(spelled), sentence, re.IGNORECASE)
    text = re.sub(r" \([^()]*\)", "", found[0]) if found and found[0] else " ".join(words)
    return capitalised(text) if capital else text
