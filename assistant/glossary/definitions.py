"""Finds the definitions that a user gives, in a question or as a statement of their own."""

import re
from collections.abc import Mapping
from dataclasses import replace

from assistant.glossary.english import OPERATOR, YEAR, Translation, UnknownName, year_of
from assistant.glossary.phrasings import Cue, Phrasing, phrasings
from assistant.glossary.term import Term
from assistant.glossary.user_terms import user_term
from assistant.glossary.vocabulary import Vocabulary, vocabulary_of
from index.errors import TieoutError

LONGEST_TEXT = 4000  # characters; several times the longest question with its instructions
# "Define EBITDA as used in the loan agreement" and "calculate capex as a share of sales" are questions.
NO_FORMULA = re.compile(
    r"(?i)(?:what|of|at|in|per|it|they|used|reported|described|stated|the company|management|you"
    r"|an? (?:%|percent\w*|share|proportion|fraction|multiple|ratio))(?![\w-])(?! [a-z ]*[-+/*] )|%|\?|$"
)
# A comparison or a remark, even where it holds a word such as "over" or "less".
PROSE = re.compile(r"(?i)\b(?:than|up|down|higher|lower|what|how|why|because|but|so|not|\d+ years|(?:over|at) time)\b")
FIRM_OPERATOR = re.compile(r"[+*×÷/]|\s[-−–x]\s|\b(?:plus|minus|less|divided by|multiplied by)\b")
WORDED_OPERATOR = re.compile(r"\b(?:sum of|ratio of|difference between|as an? (?:%|percent\w*) of)\b")
# Whom or when the question asks about, after the formula.
SCOPE = re.compile(
    r",?\s(?:for|in|during|over|from|between)\s"
    rf"(?=(?i:{YEAR}|(?:the )?(?:last|past|latest)\b|each\b|both\b|[qh][1-4]\b)|[A-Z0-9])"
)
WRAPPED = re.compile(r"(?<=[-+*/×÷(=:])\n|\n(?=[-+*/×÷)]|plus |minus |less |divided )(?!.*(?:=|defined))")
STANDS_FOR_IT = re.compile(r"(?i)\bit\b")  # in "Define X as ... What was it in 2021?"


def read_definitions(text: str, terms: Mapping[str, Term]) -> tuple[str, tuple[Term, ...]]:
    """The text without its definitions, which is empty if it held nothing else, and the terms that they define."""
    found = find_definitions(text, terms)
    if not found:
        return text, ()
    question = _without(_tidied(text), found)
    asked_year = max(map(year_of, re.findall(YEAR, question.lower())), default=0)
    defined = _terms(found, dict(terms), asked_year)
    years = [year for each in found for year in re.findall(YEAR, each.formula, re.IGNORECASE)]
    if question and years and not asked_year:  # the period was named only inside the definition
        end = r"(?=\?)" if "?" in question else r"(?=[.!](?:\s|$))|$"
        question = re.sub(end, f" in {max(years, key=year_of)}", question, count=1)
    if found[0].start == 0 and len(found) == 1 and found[0].name.lower() not in question.lower():
        question = STANDS_FOR_IT.sub(lambda _: defined[0].name, question, count=1)
    return question, defined


def find_definitions(text: str, terms: Mapping[str, Term]) -> list[Phrasing]:
    """In the order of the text."""
    candidates = [phrasing for phrasing in phrasings(_tidied(text)) if _worded(phrasing)]
    found: list[Phrasing] = []
    for _ in range(2 if candidates else 0):  # the second time, "X = A / B" is read knowing that A and B are defined
        pending = {f"_{at}": Term(f"_{at}", each.name, ()) for at, each in enumerate(found)}
        vocabulary = vocabulary_of({**pending, **terms})
        for phrasing in candidates:
            if not any(phrasing.start < other.end and other.start < phrasing.end for other in found):
                phrasing = _without_scope(phrasing, vocabulary)
                if _is_definition(phrasing, vocabulary):
                    found.append(phrasing)
    return sorted(found, key=lambda phrasing: phrasing.start)


def _tidied(text: str) -> str:
    """With single spaces, and a formula that runs over several lines on one."""
    if len(text) > LONGEST_TEXT:
        raise TieoutError(f"The question is over {LONGEST_TEXT:,} characters. Shorten it.")
    text = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    return WRAPPED.sub(" ", text)


def _worded(phrasing: Phrasing) -> bool:
    """Whether it reads like a formula, before any name in it is looked up."""
    formula = phrasing.formula.lower()
    if NO_FORMULA.match(formula) or (OPERATOR.match(formula) and not formula.startswith("-")):
        return False
    if phrasing.cue in (Cue.EXPLICIT, Cue.EQUATION):
        return True
    return bool(OPERATOR.search(formula) or WORDED_OPERATOR.search(formula)) and not PROSE.search(formula)


def _translated(formula: str, vocabulary: Vocabulary) -> str:
    try:
        return Translation(formula, vocabulary).text()
    except UnknownName:
        return ""


def _without_scope(phrasing: Phrasing, vocabulary: Vocabulary) -> Phrasing:
    if not _translated(phrasing.formula, vocabulary):
        for scope in reversed(list(SCOPE.finditer(phrasing.formula))):
            formula = phrasing.formula[: scope.start()]
            if not FIRM_OPERATOR.search(phrasing.formula[scope.end() :]) and _translated(formula, vocabulary):
                return replace(phrasing, formula=formula, end=phrasing.formula_start + scope.start())
    return phrasing


def _is_definition(phrasing: Phrasing, vocabulary: Vocabulary) -> bool:
    translated = _translated(phrasing.formula, vocabulary)
    known = vocabulary.exactly(phrasing.name)
    if phrasing.cue is Cue.EXPLICIT:
        return translated != known
    if translated == known or not Translation(phrasing.formula, vocabulary).names_a_term():
        return False
    if phrasing.cue is Cue.POSSIBLE:
        return bool(known and translated) and known not in re.findall(r"\w+", translated)
    return bool(translated or FIRM_OPERATOR.search(phrasing.formula.lower()))


def _terms(found: list[Phrasing], terms: dict[str, Term], asked_year: int) -> tuple[Term, ...]:
    """A definition may use one that follows it, as in "X = A / B, where B is C + D"."""
    defined: dict[str, Term] = {}
    waiting = list(found)
    while waiting:
        errors = []
        for phrasing in waiting:
            try:
                term = user_term(phrasing.name, phrasing.formula.strip(), terms, asked_year)
            except UnknownName as error:
                errors.append(error)
                continue
            defined[term.key] = terms[term.key] = term
            waiting.remove(phrasing)
            break
        else:
            raise errors[-1]
    return tuple(defined.values())


def _without(text: str, found: list[Phrasing]) -> str:
    for phrasing in reversed(found):
        before, after = text[: phrasing.start], text[phrasing.end :]
        opening = text[phrasing.start : phrasing.formula_start]
        if opening.count("(") > opening.count(")"):
            after = after.removeprefix(")")
        asked_elsewhere = "?" in before + after[1:] or phrasing.name.lower() in (before + after).lower()
        if phrasing.request and not asked_elsewhere:
            before = f"{before} {phrasing.request}"
        elif not before.strip() or before.rstrip()[-1] in ".?!;:\n":
            after = " " + re.sub(r"^[\s.,;?!]*(?:(?:and|then) )*", "", after)
        text = before + after
    return " ".join(text.split())
