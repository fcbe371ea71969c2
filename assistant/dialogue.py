"""The dialogue manager: a question and the turns before it become the next turn."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache

from threadpoolctl import ThreadpoolController

from assistant.candidates.common import constant_candidate
from assistant.candidates.filing import MOST_COMPANIES, FilingCandidates
from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.explain import answer
from assistant.explain.wording import listed
from assistant.expression import Expression
from assistant.glossary import Glossary
from assistant.language.question import read_question
from assistant.language.words import is_content, split_words
from assistant.models.lexicon import shared_lexicon
from assistant.models.pointer import program_model, propose
from assistant.models.proposer import Proposer
from assistant.nearest import best_lines, interleaved, nearest_passages
from assistant.notices import notices_for
from assistant.overview import suggested_questions
from assistant.passages import best_passages, reranker
from assistant.problems.expressions import is_problem
from assistant.problems.problem import read_problem
from assistant.problems.solver import Solver
from assistant.problems.sums import typed_sum
from assistant.problems.weights import problem_model
from assistant.replies import chosen_reading, with_likeliest_readings
from assistant.text_query import text_query
from assistant.turn import Turn
from assistant.verdict import clarification, decide
from index.errors import TieoutError
from index.report import Report
from index.search import Search

COMPANIES_LISTED = 8  # as many as read well in one sentence
CONSTANTS = (-1, *range(1, 13), 52, 360, 365)  # for another model, which can only point and has fewer moves
NO_REPORTS = "There is no report to answer from; add a PDF first, or state every number in the question."


def warm_up() -> None:
    program_model(), problem_model(), shared_lexicon(), reranker()


@cache
def _numpy_threads() -> ThreadpoolController:
    """They spin after each small product, and so halve the speed of torch's."""
    return ThreadpoolController().select(internal_api="openblas")


class Dialogue:
    """It holds no state beyond its turns, so it is cheap to make anew from saved ones."""

    def __init__(
        self,
        reports: Sequence[Report],
        search: Search,
        glossary: Glossary,
        turns: Sequence[Turn] = (),
        proposer: Proposer | None = None,
    ) -> None:
        self.turns, self._proposer = list(turns), proposer
        self._reports, self._search, self._glossary = reports, search, glossary
        self._start = 0.0

    def ask(self, question: str) -> Turn:
        self._start = time.perf_counter()
        with _numpy_threads().limit(limits=1):
            turn = self._answer(question)
        self.turns.append(replace(turn, question=question, seconds=time.perf_counter() - self._start))
        return self.turns[-1]

    def suggestions(self) -> list[str]:
        """A follow-up is tried before it is offered, and with the shipped model, since another may charge for it."""
        questions = suggested_questions(Companies(self._reports, self._glossary), self.turns)
        trial = Dialogue(self._reports, self._search, self._glossary, self.turns)
        return [question for question in questions if not self.turns or trial._answer(question).value is not None]

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Loading a model or indexing a report is left out of a turn's seconds."""
        start = time.perf_counter()
        yield
        self._start += time.perf_counter() - start

    def _answer(self, question: str) -> Turn:
        glossary, texts = self._glossary, []
        for turn in self.turns:
            text = turn.question
            with suppress(TieoutError):  # it was refused when it was asked
                text, glossary = _take_definitions(text, glossary)
            texts.append(text)
        refusal = None
        try:
            text, glossary = _take_definitions(question, glossary)
        except TieoutError as error:  # it may yet be a problem that lists its numbers as "revenue = 500"
            text, refusal = question, Turn(question, question, "not_found", str(error))
        companies = Companies(self._reports, glossary)
        candidates = FilingCandidates(companies, self._search)
        turn = (
            self._reply(question)
            or self._problem(text if companies.reports else question, texts, candidates)
            or refusal
            or self._new_question([*texts, text], candidates)
        )
        notices = notices_for(turn.expression, companies) if turn.expression else ()
        return replace(turn, notices=(*turn.notices, *notices))

    def _problem(self, question: str, earlier: Sequence[str], candidates: FilingCandidates) -> Turn | None:
        """A question that brings numbers of its own, or follows one that did. None leaves it to the reports."""
        problem, has_reports = read_problem(question), bool(candidates.companies.reports)
        follows = bool(self.turns) and is_problem(self.turns[-1])
        if typed := typed_sum(question):
            return replace(answer(question, typed), confidence=1.0)
        if not (problem.firm_count or follows or (not has_reports and any(not each.dated for each in problem.numbers))):
            return None
        companies = candidates.companies
        is_new = has_reports and not follows
        if is_new and not read_question(question, companies.glossary, companies.latest_year).amounts:
            return None  # its digits are all dates and spans of years

        def look_up(words: str) -> Expression | None:
            turn = self._new_question([*earlier, words], candidates)
            return turn.expression if turn.kind == "number" else None

        with self._loading():
            network = problem_model()
        solver = Solver(network, companies.glossary, self.turns, look_up if has_reports else None)
        return solver.answer(question, problem)

    def _reply(self, question: str) -> Turn | None:
        reading = chosen_reading(question, self.turns[-1]) if self.turns and self.turns[-1].readings else None
        if reading is None:
            return None
        return replace(
            answer(question, reading.expression, self.turns[-1].presentation), move=reading.move, confidence=1.0
        )

    def _new_question(self, texts: Sequence[str], candidates: FilingCandidates) -> Turn:
        everyone, names = list(candidates.companies.reports), candidates.in_question(texts[-1], self.turns)
        if names:
            return self._about(names, self._completed(texts, candidates.companies), candidates)
        if not everyone:
            return Turn(texts[-1], texts[-1], "not_found", NO_REPORTS)
        if len(everyone) > MOST_COMPANIES:
            covered = listed([*everyone[:COMPANIES_LISTED], *["others"] * (len(everyone) > COMPANIES_LISTED)])
            return Turn(texts[-1], texts[-1], "clarify", f"Which company do you mean? The reports cover {covered}.")
        turns = [self._about([name], texts, candidates) for name in everyone]
        figures = [turn for turn in turns if turn.value is not None]
        if len(figures) > 1:
            return clarification(texts[-1], figures)
        return max(figures or turns, key=lambda turn: (turn.kind != "not_found", turn.confidence))

    def _completed(self, texts: Sequence[str], companies: Companies) -> Sequence[str]:
        """A company's name in reply to "Which company?" completes the question before it."""
        words = split_words(texts[-1])
        only_a_name = all(
            name or not is_content(word) for word, name in zip(words, companies.names.find(words), strict=True)
        )
        asked_which = self.turns and self.turns[-1].kind == "clarify" and not self.turns[-1].readings
        return [*texts[:-1], f"{texts[-1]}: {texts[-2]}"] if asked_which and only_a_name else texts

    def _about(self, names: Sequence[str], texts: Sequence[str], candidates: FilingCandidates) -> Turn:
        with self._loading():
            program_model()
            candidates.prepare(names)
        history = with_likeliest_readings(self.turns)
        situation = candidates.situation(texts, history, names)
        if self._proposer:
            situation = replace(situation, candidates=(*situation.candidates, *map(constant_candidate, CONSTANTS)))
        turn = decide(texts[-1], (self._proposer or propose)(situation), situation, candidates.companies, history)
        return turn if turn.value is not None else self._with_places(turn, names, situation, candidates.companies)

    def _with_places(self, turn: Turn, names: Sequence[str], situation: Situation, companies: Companies) -> Turn:
        """Quotes the passage that was asked for; for any other turn without a figure, cites the nearest places."""
        question = situation.questions[-1]
        named = [name for name in names if name in question.companies] or names[:1]
        reports = [report for name in named for report in companies.reports[name]]
        query = text_query(situation.questions, self.turns, companies, named, self._search)
        if turn.kind != "passage":
            nearest = interleaved(best_lines(situation), nearest_passages(query, reports, self._search))
            return replace(turn, sources=(*turn.sources, *(each for each in nearest if each not in turn.sources)))
        with self._loading():
            reranker()
        found = best_passages(query, reports, self._search)
        sources = interleaved(found.sources, best_lines(situation))
        if not found.is_relevant:
            return replace(turn, kind="not_found", sources=sources)
        return replace(turn, text=found.sources[0].text, sources=sources)


def _take_definitions(question: str, glossary: Glossary) -> tuple[str, Glossary]:
    """A definition holds for the rest of the conversation. One given alone asks for what it defines."""
    rest, terms = glossary.read_definitions(question)
    return rest or (terms[-1].name if terms else question), glossary.with_terms(terms)
