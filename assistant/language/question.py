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


@dataclass(frozen=True, slots=True)
class Question:
    words: Words
    terms: Words  # for each word, the glossary term that it helps to name, or ""
    companies: Words  # likewise
    periods: NamedPeriods
    numbers: tuple[StatedNumber, ...]
    presentation: Presentation

    @property
    def period_positions(self) -> set[int]:
        return {at for period in self.periods.periods for at in period.positions} | {*self.periods.count_positions}


def read_question(
    text: str, glossary: Glossary, latest_year: int = 0, companies: Names = NO_NAMES, speller: Speller | None = None
) -> Question:
    words = split_words(text)
    if speller:
        kept = companies.find(words)
        words = tuple(
            w for word, name in zip(words, kept, strict=True) for w in ((word,) if name else speller.correct(word))
        )
    words = spell_out(words)
    named = companies.find(words)
    # A company's name may hold digits or a month, which are then neither an amount nor a period.
    unnamed = tuple("company" if company else word for word, company in zip(words, named, strict=True))
    periods = find_periods(unnamed, latest_year)
    terms = term_names(glossary).find(unnamed)
    numbers = tuple(number for number in stated_numbers(unnamed) if not terms[number.position])
    return Question(words, terms, named, periods, numbers, wanted_presentation(words))
