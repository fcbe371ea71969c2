"""The dialogue manager: a question and the turns before it become the next turn."""

import time
from collections.abc import Sequence
from dataclasses import replace

from assistant.candidates.filing import MOST_COMPANIES, FilingCandidates
from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.explain import answer
from assistant.explain.wording import listed
from assistant.expression import Source, operands
from assistant.focus import subjects
from assistant.glossary import Glossary, Term
from assistant.language.words import content_words
from assistant.models.lexicon import shared_lexicon
from assistant.models.pointer import program_model, propose
from assistant.notices import notices_for
from assistant.overview import key_figures, suggested_questions
from assistant.passages import best_passages, nearest_passages, reranker
from assistant.replies import chosen_reading
from assistant.turn import Turn
from assistant.verdict import clarification, decide
from index.errors import TieoutError
from index.report import Report
from index.search import Search

MOST_SOURCES = 8
IRRELEVANT = -7.0  # a reranker logit below which a passage has nothing to do with the question
NO_REPORTS = "There is no report to answer from; add a PDF first."


def warm_up() -> None:
    program_model(), shared_lexicon(), reranker()


class Dialogue:
    """It holds no state beyond its turns, so it is cheap to make anew from saved ones."""

    def __init__(
        self, reports: Sequence[Report], search: Search, glossary: Glossary, turns: Sequence[Turn] = ()
    ) -> None:
        self.turns = list(turns)
        self._reports, self._search, self._glossary = reports, search, glossary
        self._loading = 0.0

    def ask(self, question: str) -> Turn:
        program_model()
        start, self._loading = time.perf_counter(), 0.0
        try:
            turn = self._answer(question)
        except DefinitionError as error:
            turn = Turn(question, question, "not_found", str(error))
        self.turns.append(replace(turn, question=question, seconds=time.perf_counter() - start - self._loading))
        return self.turns[-1]

    def suggestions(self) -> list[str]:
        return suggested_questions(Companies(self._reports, self._glossary), self.turns)

    def overview(self) -> list[Turn]:
        companies = Companies(self._reports, self._glossary)
        return [turn for name in companies.reports for turn in key_figures(companies.calculator(name))]

    def _answer(self, question: str) -> Turn:
        texts, glossary = self._without_definitions(question)
        companies = Companies(self._reports, glossary)
        if self.turns and self.turns[-1].readings and (reading := chosen_reading(question, self.turns[-1])):
            turn = replace(
                answer(question, reading.expression, self.turns[-1].presentation), move=reading.move, confidence=1.0
            )
        elif not self._reports:
            return Turn(question, question, "not_found", NO_REPORTS)
        else:
            candidates = FilingCandidates(companies, self._search)
            names = candidates.in_question(texts[-1], self.turns)
            turn = self._for(names, texts, candidates) if names else self._for_each_company(texts, candidates)
        return replace(turn, notices=notices_for(turn.expression, companies)) if turn.expression else turn

    def _without_definitions(self, question: str) -> tuple[list[str], Glossary]:
        """A definition holds for the rest of the conversation. One given alone asks for what it defines."""
        glossary, texts = self._glossary, []
        for at, text in enumerate((*(turn.question for turn in self.turns), question)):
            terms: tuple[Term, ...] = ()
            try:
                text, terms = glossary.read_definitions(text)
            except TieoutError as error:
                if at == len(self.turns):
                    raise DefinitionError(str(error)) from error
            glossary = glossary.with_terms(terms)
            texts.append(text or terms[-1].name if terms else text)
        return texts, glossary

    def _for(self, names: Sequence[str], texts: Sequence[str], candidates: FilingCandidates) -> Turn:
        companies = candidates.companies
        start = time.perf_counter()
        candidates.prepare(names)
        self._loading += time.perf_counter() - start
        situation = candidates.situation(texts, self.turns, names)
        turn = decide(texts[-1], propose(situation), situation, companies, self.turns)
        if turn.kind not in ("passage", "not_found"):
            return turn
        named = [name for name in names if name in situation.questions[-1].companies] or names[:1]
        reports = [report for name in named for report in companies.reports[name]]
        query = self._query(texts[-1], situation, companies)
        if turn.kind == "passage":
            return self._quote(turn, query, reports, situation)
        nearest = (
            [quote.source for quote in nearest_passages(query, reports, self._search, 3)] if not turn.sources else []
        )
        return replace(turn, sources=_merged(turn.sources, _best_lines(situation), nearest))

    def _for_each_company(self, texts: Sequence[str], candidates: FilingCandidates) -> Turn:
        """Nothing says which company is meant."""
        names = list(candidates.companies.reports)
        if len(names) > MOST_COMPANIES:
            text = (
                f"Which company do you mean? The reports cover {listed([*names[:8], *['others'] * (len(names) > 8)])}."
            )
            return Turn(texts[-1], texts[-1], "clarify", text)
        turns = [self._for([name], texts, candidates) for name in names]
        figures = [turn for turn in turns if turn.value is not None]
        if len(figures) > 1:
            return clarification(texts[-1], figures)
        return max(figures or turns, key=lambda turn: (turn.kind != "not_found", turn.confidence))

    def _query(self, text: str, situation: Situation, companies: Companies) -> str:
        """A question that names nothing that the reports speak of, such as "why?", is about the line in focus."""
        question = situation.questions[-1]
        words = [word for word, company in zip(question.words, question.companies, strict=True) if not company]
        names = [companies.glossary.terms[key].name for key in dict.fromkeys(question.terms) if key]
        extra = [name for name in names if not set(content_words(name)) <= set(words)]
        lines = [line for turn in self.turns[-1:] for each in subjects(turn)[:1] if (line := companies.line(each.line))]
        leans = not names and (len(content_words(text)) < 3 or not POINTING_WORDS.isdisjoint(words))
        return " ".join([*words, *extra, *(line.label for line in lines if leans)])

    def _quote(self, turn: Turn, query: str, reports: Sequence[Report], situation: Situation) -> Turn:
        start = time.perf_counter()
        reranker()
        self._loading += time.perf_counter() - start
        quotes = best_passages(query, reports, self._search)
        sources = _merged([quote.source for quote in quotes], _best_lines(situation))
        if not quotes or quotes[0].relevance < IRRELEVANT:
            return replace(turn, kind="not_found", sources=sources)
        return replace(turn, text=quotes[0].source.text, sources=sources)


POINTING_WORDS = frozenset(("that", "it", "this"))


class DefinitionError(TieoutError):
    """The question defines a metric in terms that the glossary lacks."""


def _best_lines(situation: Situation) -> list[Source]:
    """The figures behind the lines that best match the question."""

    def strength(traits: dict[str, float]) -> float:
        return traits.get("found by words", 0) + traits.get("term named", 0) + traits.get("line default", 0)

    ranked = sorted(
        situation.candidates, key=lambda c: -strength({**c.traits}) - c.wording.traits.get("consolidated", 0)
    )
    expressions = [
        c.expression for c in ranked[:6] if c.expression and c.turn is None and not c.wording.traits.get("prose")
    ]
    return [operand.source for expression in expressions for operand in operands(expression) if operand.source]


def _merged(*rankings: Sequence[Source]) -> tuple[Source, ...]:
    """The best of each ranking in turn, and one source for each page."""
    pages: dict[tuple[str, int], Source] = {}
    ranked = [list({(s.report_id, s.page): s for s in reversed(ranking)}.values()) for ranking in rankings]
    ranked = [sorted(best, key=list(ranking).index) for best, ranking in zip(ranked, rankings, strict=True)]
    for rank in range(MOST_SOURCES):
        for source in (ranking[rank] for ranking in ranked if rank < len(ranking)):
            pages.setdefault((source.report_id, source.page), source)
    return tuple(pages.values())[:MOST_SOURCES]
