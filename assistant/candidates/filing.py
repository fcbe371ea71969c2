"""Candidates from whole filings: the lines that search finds, in each period within reach."""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from weakref import WeakKeyDictionary

from assistant.candidates.common import UNLABELLED, constant_candidate, meaning_of, value_traits
from assistant.candidates.lines import Found, clues_in, find_lines
from assistant.candidates.periods import PeriodTraits, periods_in_reach
from assistant.candidates.ranking import Ask, ranker_of, terms_near
from assistant.candidates.situation import Candidate, Mode, Situation, Traits, Wording
from assistant.candidates.wordings import gist_vectors, line_wording
from assistant.catalogue.calculator import Calculator
from assistant.catalogue.calendar import Readings, resolve
from assistant.catalogue.companies import Companies
from assistant.catalogue.keys import company_in
from assistant.catalogue.line import LOOKING_AHEAD, Line, fits_term, scope_key, unit_kind
from assistant.compose import value_of, when_of
from assistant.explain.programs import behind, without_abs
from assistant.expression import Earlier, Expression, Operand, Operation
from assistant.focus import RESULT_KEY, Figure, figure_of, period_in_focus, subjects, winner
from assistant.language.question import Question, read_question
from assistant.language.words import content_words, is_content, split_words
from assistant.mentions import Mentions
from assistant.models.lexicon import shared_lexicon
from assistant.moves import SPAN_MOVES
from assistant.turn import Turn
from assistant.when import When
from index.report import RATIO
from index.search import Search

MOST_RESULTS = 40  # the latest turns whose results can be pointed at
MOST_COMPANIES = 4  # in one turn
FOCUS_TURNS = 2  # the latest turns, whose lines and calculations are offered again for other periods
MOST_OTHER_PERIODS = 5  # of the line in focus or a sentence, offered in case the question's period was misread
RESULT_WORDS = 12  # label an earlier result; about as many as a long row has
UNSAID = (0, 1, 2, 3, 4, 6, 9, 12, 52, 365)  # as in "was it positive?", "the rest", "twice", "annualised" and "per day"
AS_REPORTED = frozenset(("reports", "reported", "disclosed", "discloses"))
EVERY_COMPANY = re.compile(
    r"\b(?:both|each|either|companies|other one|which (?:company|firm))\b"
    r"|\b(?:who|whose|which one)\b.*\b(?:more|less|most|least|(?:high|low|larg|small|bigg|great|bett)(?:er|est))\b"
)
_wordings: WeakKeyDictionary[Line, Wording] = WeakKeyDictionary()


def meaning_of_figure(expression: Expression | None, figure: Figure) -> Hashable:
    return _meaning(expression, value_of(expression) if expression else math.nan, figure)


def _meaning(expression: Expression | None, value: float, figure: Figure) -> Hashable:
    return figure if math.isnan(value) or not expression else meaning_of(value, when_of(expression))


def stated_meaning(value: float) -> Hashable:
    """A number that the user states is never a report's figure, even where the two are equal."""
    return "stated", meaning_of(value)


class FilingCandidates:
    def __init__(self, companies: Companies, search: Search) -> None:
        self.companies, self._search = companies, search
        self._questions: dict[tuple[str, str], Question] = {}

    def in_question(self, text: str, turns: Sequence[Turn]) -> list[str]:
        """The companies named, then those in focus. Empty if there are several and nothing says which is meant."""
        named = list(dict.fromkeys(filter(None, self.companies.names.find(split_words(text)))))
        latest = chain.from_iterable(islice(filter(None, map(subjects, reversed(turns))), FOCUS_TURNS))
        known = [*named, *(owner.catalogue.company for each in latest if (owner := self.companies.owner(each.line)))]
        only = list(self.companies.reports) if len(self.companies.reports) == 1 else []
        if not named and len(self.companies.reports) <= MOST_COMPANIES and EVERY_COMPANY.search(text.lower()):
            return list(dict.fromkeys([*known, *(name for name, own in self.companies.reports.items() if own)]))
        return list(dict.fromkeys(known))[: max(2, min(len(named), MOST_COMPANIES))] or only

    def prepare(self, names: Sequence[str]) -> None:
        """Builds the catalogues and indexes, which is part of reading a report and not of answering."""
        for name in names:
            catalogue = self.companies.calculator(name).catalogue
            catalogue.speller(shared_lexicon())
            _ = (
                catalogue.index,
                catalogue.period_ends,
                catalogue.segment_names,
                catalogue.short_names,
                catalogue.proper_names,
            )
            ranker_of(catalogue, self._search), terms_near((), self.companies.glossary)

    def situation(self, texts: Sequence[str], turns: Sequence[Turn], names: Sequence[str]) -> Situation:
        """`texts` are the earlier questions and the new one, less any definitions; `names` are the companies."""
        calculators = [self.companies.calculator(name) for name in names]
        oldest = len(turns) - MOST_RESULTS
        questions = tuple(self._read(text * (at >= oldest), calculators[0]) for at, text in enumerate(texts))
        named = tuple(self._named(question, turns[:at], calculators) for at, question in enumerate(questions))
        used = [subjects(turn) if at >= oldest else [] for at, turn in enumerate(turns)]
        recent = [figure for figures in [each for each in used if each][: -FOCUS_TURNS - 1 : -1] for figure in figures]
        lines = list(dict.fromkeys(line for figure in recent if (line := self.companies.line(figure.line))))
        in_focus = _carried_over(period_in_focus(turns), questions[-1], lines, calculators[0])
        whens = list(dict.fromkeys(when for when in (in_focus, *(f.when for f in recent[:4])) if when and in_focus))
        question, candidates = questions[-1], list[Candidate]()
        mentions = Mentions(question, self.companies, turns)
        earlier = list(dict.fromkeys(clue for each in questions[-1 - FOCUS_TURNS : -1] for clue in clues_in(each)))
        for calculator in calculators:
            default = in_focus or calculator.catalogue.latest
            own = resolve(question, calculator.catalogue, default)
            reach = periods_in_reach(own, question, whens, calculator.catalogue.latest)
            ask = Ask(question, clues_in(question), earlier, lines, [w for each in own for w in each] or [default])
            for line, found in self.lines_for(ask, calculator).items():
                found.traits["namesake"] = mentions.is_a_namesake(line)
                candidates += _line_candidates(line, found, reach, self._wording(line), calculator, ask)
            if calculator is calculators[0]:
                candidates += self._results(questions, turns, reach)
        candidates = _without_future_gaps(candidates, question, calculators[0].catalogue.latest, in_focus)
        candidates += _stated(questions)
        candidates += (replace(constant_candidate(number), meaning=stated_meaning(number)) for number in UNSAID)
        meanings = (tuple(meaning_of_figure(self.companies.figure(*f), f) for f in figures) for figures in used)
        return Situation(
            questions, tuple(candidates), tuple(t.move for t in turns), tuple(meanings), named, Mode.FILINGS
        )

    def lines_for(self, ask: Ask, calculator: Calculator) -> dict[Line, Found]:
        return find_lines(ask, calculator, self._search)

    def _read(self, text: str, calculator: Calculator) -> Question:
        key = text, calculator.catalogue.company
        if key not in self._questions:
            speller = calculator.catalogue.speller(shared_lexicon())
            companies = self.companies
            self._questions[key] = read_question(
                calculator.catalogue.short_names.as_printed(text),
                companies.glossary,
                companies.latest_year,
                companies.names,
                speller,
                calculator.catalogue.segment_names,
            )
        return self._questions[key]

    def _named(
        self, question: Question, turns: Sequence[Turn], calculators: Sequence[Calculator]
    ) -> tuple[Readings, ...]:
        focus = period_in_focus(turns) if question.periods.periods else None
        each = [resolve(question, c.catalogue, focus or c.catalogue.latest) for c in calculators]
        return tuple(tuple(dict.fromkeys(sum(readings, ()))) for readings in zip(*each, strict=True))

    def _wording(self, line: Line) -> Wording:
        if line not in _wordings:
            owner = self.companies.owner(line.key)
            ranker = ranker_of(owner.catalogue, self._search) if owner else None
            printed = ranker.vectors[ranker.places[line]] if ranker and line in ranker.places else None
            _wordings[line] = line_wording(line, printed)
        return _wordings[line]

    def _results(
        self, questions: Sequence[Question], turns: Sequence[Turn], reach: PeriodTraits
    ) -> Iterator[Candidate]:
        answered = [at for at, turn in enumerate(turns) if turn.expression and at >= len(turns) - MOST_RESULTS]
        for at in answered:
            turn, key = turns[at], f"{RESULT_KEY}{at}"
            assert turn.expression
            result = winner(turn.expression)
            root, when, value = behind(result), when_of(result), value_of(result)
            line = self.companies.line(root.line)
            asked = tuple(filter(is_content, questions[at].words))[:RESULT_WORDS]
            said = content_words(turn.resolved)[:RESULT_WORDS]
            wording = self._wording(line) if line else Wording(said, context=asked, gist=gist_vectors(said, asked))
            traits = {"result": 1, "unusable": math.isnan(value), "ratio": turn.unit == RATIO, **value_traits(value)}
            meaning = _meaning(result, value, Figure(key, when))
            traits |= reach.get(when, {}) if when else {}
            yield Candidate(
                result if turn.readings else Earlier(at, result),
                value,
                meaning,
                wording,
                traits,
                when,
                root.line or key,
                turn=at,
            )
            if at in answered[-FOCUS_TURNS:] and not root.line and turn.move not in SPAN_MOVES:
                repeat = {"redated": 1, "ratio": turn.unit == RATIO, "latest result": at == answered[-1]}
                for other in (other for other in reach if other != when):
                    figure = figure_of(key, other, self.companies, turns)
                    yield _candidate(figure, Figure(key, other), wording, reach[other] | repeat)


def _carried_over(focus: When | None, question: Question, lines: Sequence[Line], calculator: Calculator) -> When | None:
    """A whole new question on another company does not inherit a period that its reports do not cover."""
    company = calculator.catalogue.company
    moves_on = company in question.companies and any(question.terms)
    if moves_on and lines and company_in(lines[0].key) != company:
        return focus if calculator.figure(calculator.term_line("net_income"), focus) else None
    return focus


def _without_future_gaps(
    candidates: list[Candidate], question: Question, latest: When, focus: When | None
) -> list[Candidate]:
    """Asked what is expected, a statement's line is not missing next year's figure if a schedule gives one."""
    if LOOKING_AHEAD.isdisjoint(question.words) and not (focus and focus > latest):
        return candidates
    found = (c for c in candidates if c.expression and {"found by words", "ranked"} & {*c.traits})
    foreseen = {c.when for c in found if c.when and c.when.ordinal > latest.ordinal}
    return [c for c in candidates if c.expression or c.when not in foreseen]


def _line_candidates(
    line: Line, found: Found, reach: PeriodTraits, wording: Wording, calculator: Calculator, ask: Ask
) -> Iterator[Candidate]:
    """One for each period that it has, and a placeholder for each missing period that could be what was meant."""
    question = ask.question
    figures: dict[When | None, Expression | None] = {when: calculator.figure(line, when) for when in reach}
    default = next(when for when, traits in reach.items() if "default" in traits)
    own = line_default(line, default, calculator)
    others = line.whens[:MOST_OTHER_PERIODS] if line.prose or line in ask.focus[:1] else []
    others += [default.to_date()] if found.likely and line.at(default.to_date()) and not line.is_balance else []
    figures |= {when: calculator.figure(line, when) for when in (own, *others, *[None] * (None in line.cells))}
    if line.consolidated and unit_kind(line.unit) == "money" and not AS_REPORTED.isdisjoint(question.words):
        # The company's own EBITDA, however it defines it.
        figures = {when: calculator.printed(line, when) or figure for when, figure in figures.items()}
    units = set(question.term_units) - {""}
    shared = {
        **found.traits,
        "term named": bool(line.term) and line.term in question.terms,
        "segment named": any(scope_key(scope) in question.segments for scope in line.scopes),
        "statement named": line.statement is not None and line.statement in question.statements,
    }
    shared["unit fits" if any(fits_term(line.unit, unit) for unit in units) else "unit clashes"] = bool(units)
    # "The full year" may be last year's or this year's; a sentence that gives one of them is not missing the other.
    has_a_reading = any(figures[when] for when in reach if "named" in reach[when])
    served = line.prose and has_a_reading and [period.year for period in question.periods.periods] == [None]
    for when, figure in figures.items():
        traits = reach.get(when, {}) if when else {}
        is_served = served or (None in line.cells and when and when.year == calculator.catalogue.latest.year)
        if figure or (when and not is_served and (found.likely or ("named" in traits and not line.prose))):
            traits = traits | shared | {"line default": when == own, "dated": when is not None}
            yield (candidate := _candidate(figure, Figure(line.key, when), wording, traits))
            if figure and candidate.value < 0 and not line.consolidated and line.unit != RATIO:
                root = behind(figure)
                size = Operation("abs", (figure,), root.label, root.period, line.key)
                yield _candidate(size, Figure(line.key, when), wording, traits | {"unsigned": 1})


def line_default(line: Line, default: When, calculator: Calculator) -> When | None:
    """The period that a line is given for when none is named: the default one, or the nearest that it has."""
    latest = calculator.catalogue.latest
    tried = (default, default.to_date(), default.quarters_back(0), latest, latest.to_date(), *line.whens)
    return next((when for when in tried if calculator.figure(line, when)), None if line.cells else default)


def _candidate(expression: Expression | None, figure: Figure, wording: Wording, traits: Traits) -> Candidate:
    value = value_of(expression) if expression else math.nan
    root = without_abs(expression) if expression else None
    traits = {**traits, **value_traits(value), "absent": root is None, "derived": isinstance(root, Operation)}
    table = None
    if isinstance(root, Operand) and root.source:
        table = root.source.report_id, root.source.page, root.source.text
        traits["foots"] = root.source.foots
    meaning = _meaning(expression, value, figure)
    return Candidate(expression, value, meaning, wording, traits, figure.when, figure.line, (table, -1, -1))


def _stated(questions: Sequence[Question]) -> Iterator[Candidate]:
    """Those of the latest turns too, for "and at that price?"."""
    for age, question in enumerate(questions[: -FOCUS_TURNS - 2 : -1]):
        for place, number in enumerate(question.amounts):
            traits = {"stated": 1, "ratio": number.unit == RATIO, "stated earlier": age, f"rank {place}": 1}
            operand, meaning = Operand(number.value, number.unit), stated_meaning(number.value)
            yield Candidate(operand, number.value, meaning, UNLABELLED, traits | {**value_traits(number.value)})
