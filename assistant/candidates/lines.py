"""Which of a company's thousands of lines a turn may be about."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from assistant.candidates.ranking import COSINE_GAIN, Ask, Ranker, ranker_of, terms_near
from assistant.catalogue.calculator import Calculator
from assistant.catalogue.catalogue import Catalogue
from assistant.catalogue.keys import company_in
from assistant.catalogue.line import Line, Scope
from assistant.catalogue.retrieval import Clue, said_words, term_index
from assistant.compose import value_of
from assistant.glossary import ENDING_VARIANT
from assistant.glossary.formula import references
from assistant.language.question import Question
from assistant.language.words import content_words, is_content, stem, stems
from index.report import RATIO
from index.search import Search

MOST_RANKED = 34  # lines; more add little recall, and each costs time
# The lines kept from each round of `WordIndex.best`. Later rounds serve a question's second and third subjects.
TABLE_ROUNDS, PROSE_ROUNDS, TERM_ROUNDS = (3, 4, 2), (2, 1), (3, 1)
COMPANY_WEIGHT = 0.5  # a company's name may be part of a label, as in a brand's sales
WHOLE_PERCENT_ROUNDING = 0.005  # the most that printing a ratio in whole percent can move it
PROSE_ROUNDING = 0.04  # relative, as in "$1.2 billion"
FOCUS_WEIGHT = 0.6  # of the words of the line in focus, beside those of the question
MOST_SCOPES = 3  # each one multiplies the candidates by the number of terms
SCOPE_NAMED = 0.5  # the share of a segment's words that names it, since people shorten long names
# Needed without being named: a margin is on sales, and "did they make money?" is about income.
STAPLES = ("revenue", "operating_income", "net_income")
LIKELY_RANKS = 2
TOLD = ("like words", "words in the block", "meaning", "meaning of the setting", "near page", "like the focus")
SURE_SHARE = 0.9  # lines that score this near the best are worth declining on when they lack a period


@dataclass(slots=True)
class Found:
    likely: bool = False
    traits: dict[str, float] = field(default_factory=dict)  # how the search came by it


def clues_in(question: Question) -> list[Clue]:
    dates = question.settled_positions
    clues = (
        Clue(word, term, COMPANY_WEIGHT if company else 1)
        for at, (word, term, company) in enumerate(zip(question.words, question.terms, question.companies, strict=True))
        if is_content(word) and at not in dates and (not company or _starts_a_label(question, at))
    )
    return list(dict.fromkeys(clues))


def find_lines(ask: Ask, calculator: Calculator, search: Search) -> dict[Line, Found]:
    catalogue, question, clues, focus = calculator.catalogue, ask.question, ask.clues, ask.focus
    found = {line: Found(likely=True) for line in _lines_for_terms(question, clues, focus, calculator)}
    hits = [*catalogue.index.best(clues, TABLE_ROUNDS), *catalogue.index.best(clues, PROSE_ROUNDS, prose=True)]
    for line, score in hits:
        entry = found.setdefault(line, Found())
        entry.traits["found by words"], entry.likely = score, entry.likely or score >= SURE_SHARE
    staples = [staple for staple in map(calculator.term_line, STAPLES) if staple.cells]
    for line in staples + (catalogue.totals_over(focus[0]) if focus else []):
        found.setdefault(line, Found())
    if ranker := ranker_of(catalogue, search):
        _add_ranked(found, ranker, ask, catalogue.lines)
    narrowed = _narrowed_scope(question, focus, catalogue)
    for line in {*_passed_over(question, calculator), *(line for line in found if narrowed in line.scopes)} & {*found}:
        found[line].traits["passed over"] = 1
    named = (calculator.term_line(key) for key in set(question.terms) - {""})
    rounded = {twin for whole in named if whole.unit == RATIO for twin in _rounded_twins(whole, calculator)}
    # A sentence that just repeats a statement's item does so rounded.
    stated = {line.term: line for line in found if line.consolidated and line.statement}
    repeating = (line for line in found if line.prose and line.rank is not None and line.term in stated)
    rounded |= {line for line in repeating if not (line.is_forecast or line.column or _differ(line, stated[line.term]))}
    return {line: entry for line, entry in found.items() if line not in rounded}


def _add_ranked(found: dict[Line, Found], ranker: Ranker, ask: Ask, lines: Sequence[Line]) -> None:
    signs = ranker.signs(ask)
    chances = ranker.chances(signs)
    order = np.argsort(-chances, kind="stable")
    for rank, at in enumerate(order[:MOST_RANKED]):
        found.setdefault(lines[at], Found()).likely |= rank < LIKELY_RANKS
    ranks = np.argsort(order)
    best = {name: signs[name].max() for name in TOLD if name in signs}
    for line, entry in found.items():
        if (at := ranker.places.get(line)) is not None:
            entry.traits |= {name: 1 + (signs[name][at] - top) / max(1, top) for name, top in best.items()}
            entry.traits |= {"ranked": 1 / (1 + ranks[at]) ** 0.5, "chance": max(0, 2 + chances[at] / 5)}
            entry.traits["nearness"] = signs["meaning"][at] / COSINE_GAIN if "meaning" in signs else 0


def _differ(one: Line, other: Line) -> bool:
    """In every period that both have, by more than rounding."""
    pairs = [(one.at(when)[0].fact.value, theirs[0].fact.value) for when in one.whens if (theirs := other.at(when))]
    return bool(pairs) and not any(math.isclose(abs(a), abs(b), rel_tol=PROSE_ROUNDING) for a, b in pairs)


def _starts_a_label(question: Question, at: int) -> bool:
    """Whether a company's name runs on into some other name, as a brand's does."""
    after = at + 1
    if after >= len(question.words) or after in question.settled_positions:
        return False
    return is_content(question.words[after]) and not question.terms[after] + question.companies[after]


def _rounded_twins(whole: Line, calculator: Calculator) -> Iterator[Line]:
    """Tables and sentences that print a ratio rounded, where it can be worked out exactly."""
    for line in (line for line in calculator.catalogue.lines if line.term == whole.term):
        pairs = [(line.at(when)[0].fact.value, calculator.figure(whole, when)) for when in line.whens]
        gaps = [abs(printed - value_of(exact)) for printed, exact in pairs if exact]
        if line is not whole and gaps and max(gaps) <= WHOLE_PERCENT_ROUNDING:
            yield line


def _narrowed_scope(question: Question, focus: Sequence[Line], catalogue: Catalogue) -> Scope | None:
    """After domestic appliances, a bare "International" means its appliances and not the whole segment."""
    named = {frozenset(key.split()) for key in question.segments if key}
    if len(named) != 1 or any(question.terms) or not focus:
        return None
    (scope,), line = named, focus[0]
    rests = (own - part for own in line.scopes for part in catalogue.segments if part < own and part != scope)
    return scope if any(catalogue.printed(line.term, rest | scope) for rest in rests if not rest <= scope) else None


def _passed_over(question: Question, calculator: Calculator) -> Iterator[Line]:
    """Lines that a name seems to mean and does not, as "Net sales" where "Total revenue" is printed as well."""
    for key in set(question.terms) - {""}:
        said = tuple(w for w, term in zip(question.words, question.terms, strict=True) if term == key and is_content(w))
        whole, term = calculator.term_line(key), calculator.glossary.terms[key]
        parts = set(references(term.formulas[0])) if term.written else set()
        if len(parts) > 1 and parts <= set(question.terms):  # they only spell the metric out
            yield from map(calculator.term_line, parts)
        if len(said) > 1 and said not in (whole.row, content_words(term.name)):
            others = (line for line in calculator.catalogue.of_term.get(key, ()) if not line.qualified)
            if any(line.statement and line.statement == whole.statement and line.row == said for line in others):
                yield whole


def _lines_for_terms(
    question: Question, clues: Sequence[Clue], focus: Sequence[Line], calculator: Calculator
) -> Iterator[Line]:
    """The lines in focus, and each term named or in focus, for the company and each segment named or in focus."""
    catalogue = calculator.catalogue
    yield from (line for line in focus if company_in(line.key) == catalogue.company)
    named = [variant for term in question.terms if term for variant in (term, term + ENDING_VARIANT)]
    leaning = [Clue(word, "", FOCUS_WEIGHT) for line in focus[:1] if line.term for word in line.row]
    rounds = (clues, [*clues, *leaning]) if clues and leaning else (clues,)
    near = [line.term for each in rounds for line, _ in term_index(calculator.glossary).best(each, TERM_ROUNDS)]
    loose = {stem(clue.word) for clue in clues if not clue.term}
    near = [key for key in near if not loose.isdisjoint(map(stem, said_words(calculator.glossary.terms[key])))]
    near += terms_near(clues, calculator.glossary)
    wanted = dict.fromkeys((*named, *(line.term for line in focus), *near, *_implied_terms(question, focus)))
    terms = [term for term in wanted if term in calculator.glossary.terms]
    scopes = [
        *_named_scopes(clues, catalogue.scopes),
        *(scope for line in focus[:1] for scope in list(line.scopes)[:2]),
    ]

    def is_reported(line: Line) -> bool:
        latest = catalogue.latest
        return bool(line.cells) or any(calculator.figure(line, when) for when in (latest, latest.to_date()))

    for term in terms:
        whole, entry = calculator.term_line(term), calculator.glossary.terms[term]
        if is_reported(whole) or (term in named and entry.metric):
            yield whole
        # A segment's bare "margin" is its operating margin, not every margin that could be worked out.
        unsaid = {*stems(entry.name)} - {stem(clue.word) for clue in clues} - {stem("operating")}
        far_fetched = term not in named and entry.metric and unsaid and all(line.term != term for line in focus)
        for scope in () if far_fetched else dict.fromkeys(scopes):
            line = calculator.term_line(term, scope)
            if catalogue.printed(term, scope) or is_reported(line):
                yield line


def _implied_terms(question: Question, focus: Sequence[Line]) -> Iterator[str]:
    """Those that a question needs without naming them."""
    if any(line.scopes for line in focus[:1]):
        yield "revenue"
    if "per" in question.words and any(line.term == "net_income" for line in focus[:1]):
        yield from ("eps_diluted", "eps_basic")


def _named_scopes(clues: Sequence[Clue], scopes: dict[Scope, str]) -> list[Scope]:
    said = {stem(clue.word) for clue in clues if not clue.term and clue.weight == 1}
    shares = {scope: len(scope & said) / len(scope) for scope in scopes if not said.isdisjoint(scope)}
    named = [scope for scope, share in shares.items() if share >= SCOPE_NAMED]
    return sorted(named, key=lambda scope: (-shares[scope], -len(scope)))[:MOST_SCOPES]
