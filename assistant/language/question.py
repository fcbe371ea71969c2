"""A question, with everything in it that needs no judgement already worked out."""

from dataclasses import dataclass

from assistant.glossary import Glossary
from assistant.language.amounts import StatedNumber, stated_numbers, wanted_presentation
from assistant.language.names import Names, term_names
from assistant.language.periods import NamedPeriods, find_periods
from assistant.language.spelling import Speller, spell_out
from assistant.language.words import Words, split_words
from assistant.turn import Presentation

NO_NAMES = Names(())
STATEMENT_NAMES = {
    "income": "income statement|statement of income|statement of operations|statement of earnings|P&L|P&L statement"
    "|profit and loss|profit and loss statement|profit and loss account|statement of profit or loss",
    "balance": "balance sheet|statement of financial position|statement of financial condition",
    "cash_flow": "cash flow statement|statement of cash flows|CF statement|cashflow statement",
}
STATEMENTS = Names((name, key) for key, names in STATEMENT_NAMES.items() for name in names.split("|"))


@dataclass(frozen=True, slots=True)
class Question:
    words: Words
    terms: Words  # for each word, the glossary term that it helps to name, or ""
    term_units: Words
    companies: Words  # likewise
    statements: Words
    segments: Words
    periods: NamedPeriods
    numbers: tuple[StatedNumber, ...]
    presentation: Presentation

    @property
    def period_positions(self) -> set[int]:
        return {at for period in self.periods.periods for at in period.positions} | {*self.periods.count_positions}

    @property
    def asking_positions(self) -> range:
        """The sentence that asks, without the instructions around it; all of it if no sentence stands out."""
        words = self.words
        if words.count("?") != 1:
            return range(len(words))
        end = words.index("?")
        start = max((at + 1 for at in range(end - 3) if words[at] == "." and len(words[at - 1]) > 3), default=0)
        return range(start, end + 1)

    @property
    def settled_positions(self) -> set[int]:
        """The words that say when or where to look, and so are no part of any label."""
        return self.period_positions | {at for at, statement in enumerate(self.statements) if statement}


def read_question(
    text: str,
    glossary: Glossary,
    latest_year: int = 0,
    companies: Names = NO_NAMES,
    speller: Speller | None = None,
    segments: Names = NO_NAMES,
) -> Question:
    typed = split_words(text)
    spelled = []
    for before, word, company in zip(("", *typed), typed, companies.find(typed), strict=False):
        corrected = speller.correct(word) if speller else (word,)
        spelled += [(each, company) for each in ((word,) if company else spell_out(corrected, before))]
    words, named = tuple(word for word, _ in spelled), tuple(company for _, company in spelled)
    # A company's name may hold digits or a month, which are then neither an amount nor a period.
    unnamed = tuple("company" if company else word for word, company in zip(words, named, strict=True))
    periods = find_periods(unnamed, latest_year)
    statements = STATEMENTS.find(unnamed)
    terms = term_names(glossary).find(
        tuple("." if key else word for word, key in zip(unnamed, statements, strict=True))
    )
    parts = segments.find(tuple("." if key else word for word, key in zip(words, statements, strict=True)))
    parts = tuple(
        key if key and all(not terms[at] for at, other in enumerate(parts) if other == key) else "" for key in parts
    )
    numbers = tuple(number for number in stated_numbers(unnamed) if not terms[number.position])
    units = tuple(glossary.terms[key].unit if key else "" for key in terms)
    return Question(words, terms, units, named, statements, parts, periods, numbers, wanted_presentation(words))
