"""Makes a term from a name and a formula that a user typed."""

import re
from collections.abc import Mapping
from dataclasses import replace

from assistant.glossary.dimensions import infer_unit
from assistant.glossary.english import PERCENT_OF, Translation
from assistant.glossary.formula import Apply, Formula, Ref, references
from assistant.glossary.grammar import MAX_NESTING, NestingError, parse_formula
from assistant.glossary.term import Term
from assistant.glossary.vocabulary import Vocabulary, name_words, vocabulary_of
from index.errors import TieoutError

LONGEST_FORMULA = 400  # characters; a dozen long names with their years
MOST_PARTS = 500  # a quarter of what a program may have, which leaves room for the formulas of the terms used
TIMES_100 = re.compile(r" \* 100$|^100 \* ")


def user_term(name: str, formula: str, terms: Mapping[str, Term], asked_year: int = 0) -> Term:
    """It replaces the term of that name if there is one. The name may end in its abbreviation, in brackets."""
    if len(formula) > LONGEST_FORMULA:
        raise TieoutError(f'The formula for "{name}" is over {LONGEST_FORMULA} characters. Define its parts first.')
    names = tuple(part for each in re.split(r"[()]", name) if (part := " ".join(each.split())))
    if not names or not name_words(names[0]):
        raise TieoutError(f'"{name}" cannot name a definition. Use the letters A to Z, as in "net debt".')
    vocabulary = vocabulary_of(terms)
    known = next((terms[key] for each in names if (key := _key_of(each, vocabulary))), None)
    text = Translation(formula, vocabulary, asked_year).text()
    try:
        used = set(references(parse_formula(text)))
    except NestingError:
        raise
    except TieoutError:
        raise TieoutError(f'"{formula}" is not a complete formula. Check its operators and brackets.') from None
    if not used:
        raise TieoutError(f'The formula for "{name}" names no line item. Write it as in "total debt - cash".')
    if known and known.key in used:
        text = _with_earlier_meaning(text, known)
    _check_size(name, parse_formula(text), terms)
    unit = infer_unit(name, parse_formula(text), terms, known.unit if known else None)
    if unit in ("ratio", "times") and (TIMES_100.search(text) or re.search(PERCENT_OF, formula.lower())):
        text, unit = TIMES_100.sub("", text, count=1), "ratio"  # percentages are held as fractions
    term = known or Term("user_" + "_".join(name_words(names[0])).replace("%", "percent"), names[0], ())
    said = (*term.said, *(each for each in names if vocabulary.exactly(each) != term.key))
    # With no labels, a figure printed under this name no longer stands in for the user's formula.
    return replace(term, said=said, unit=unit, written=(text,), labels=(), metric=True, user_defined=True)


def _check_size(name: str, formula: Formula, terms: Mapping[str, Term]) -> None:
    """With the user's other definitions written out, since a chain of them can double at every link."""
    waiting, parts = [(formula, 0)], 0
    while waiting:
        part, depth = waiting.pop()
        parts += 1
        if depth > MAX_NESTING or parts > MOST_PARTS:
            limits = f"nests more than {MAX_NESTING} deep or has more than {MOST_PARTS} parts"
            raise NestingError(f'With the definitions that it uses, "{name}" {limits}. Simplify it.')
        if isinstance(part, Apply):
            waiting += [(argument, depth + 1) for argument in part.arguments]
        elif isinstance(part, Ref) and terms[part.key].user_defined:
            waiting.append((terms[part.key].formulas[0], depth + 1))


def _key_of(name: str, vocabulary: Vocabulary) -> str | None:
    """No allowance for typos or for "net": a name that differs a little is usually meant to."""
    return vocabulary.exactly(name) or vocabulary.exactly(re.sub(r"(?i)^(unadjusted|total) | ratio$", "", name))


def _with_earlier_meaning(text: str, known: Term) -> str:
    """In "EBITDA = EBITDA + stock-based compensation", the second is EBITDA as it was."""
    if not (known.metric and known.written):
        raise TieoutError(f'"{known.name}" is defined by itself. Give the new measure a name of its own.')
    return re.sub(rf"\b{known.key}\b", f"({known.written[0]})", text)
