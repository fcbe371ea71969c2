"""What people call a line, and whether a name picks out one line, several or none."""

import re

from assistant.catalogue.calculator import Calculator
from assistant.catalogue.line import Line, fits_term
from assistant.catalogue.retrieval import Clue, term_index
from assistant.glossary import ENDING_VARIANT, Term
from assistant.glossary.formula import in_words
from assistant.language.names import term_names
from assistant.language.spelling import spell_out
from assistant.language.words import content_words, is_content, split_words, stem
from assistant.training.simulator.phrasing import Phrasing, Unsayable

NARRATION = frozenset(
    (
        "approximately about included includes including totaled totaling recorded recognized increased decreased "
        "primarily due compared respectively company million billion during also than more related total such these "
        "there would will were incurred amounted represented resulted resulting reflecting driven offset partially "
        "which all any not up"
    ).split()
)
WHOLE_COMPANY = "total|total|consolidated|reported|GAAP|company|total company|overall|group|actual|net|unadjusted"
LONGEST_GLOSS = 70  # characters of a formula that someone might type out
SYNONYMS = (
    ("sales", "revenue", "revenues"), ("expense", "expenses", "cost", "costs", "spend"),
    ("income", "profit", "earnings"),
    ("repurchases", "buybacks"), ("employees", "staff", "headcount"), ("debt", "borrowings"), ("charges", "costs"),
    ("liabilities", "obligations"), ("purchases", "spending"), ("payments", "paid"), ("foreign", "international"),
    ("stock", "share"), ("facilities", "sites"), ("number", "count"), ("unearned", "deferred"),
)  # fmt: skip
CLEAR_LEAD = 0.97  # a name is ambiguous if another line scores this near the one that is meant


class Namer:
    def __init__(self, calculator: Calculator, phrasing: Phrasing) -> None:
        self.calculator, self.catalogue, self._phrasing = calculator, calculator.catalogue, phrasing
        self._random, self._terms = phrasing.random, calculator.glossary.terms

    def term(self, line: Line) -> str:
        key, term = line.term, self._terms[line.term]
        name = self._random.choice([term.name, *term.said[:3], *term.said])
        phrasing, words = self._phrasing, name.split()
        if line.first and not line.prose and phrasing.chance(0.13) and len(line.row) > 1:
            name = plain(line.first.fact.labels.row)
        elif phrasing.chance(0.04):
            name = f"{term.name} ({self._random.choice(term.said)})"
        elif (
            term.written
            and (term.metric or not line.cells)
            and len(term.written[0]) < LONGEST_GLOSS
            and phrasing.chance(0.12)
        ):
            name = phrasing.expand("<{n} ({f})|{f} ({n})|{n}, {f},>").format(n=name, f=self._gloss(term))
        elif len(words) > 2 and phrasing.chance(0.12):
            name = self._loosened(words, key)
        elif key.endswith(ENDING_VARIANT) and phrasing.chance(0.7):
            usual = self._random.choice(self._terms[key.removesuffix(ENDING_VARIANT)].said[:5])
            name = usual + phrasing.expand(
                "<,|> <on|using|use|based on|with> <ending|closing|year-end|period-end> <balance|balances|figures>"
            )
        elif not line.scopes and phrasing.chance(0.12):
            name = phrasing.expand(f"<{WHOLE_COMPANY}> ") + name
        return name

    def row(self, line: Line) -> str:
        assert line.first
        report, fact = line.first
        words = (
            plain(fact.labels.row).split()
            if self._phrasing.chance(0.5)
            else list(line.row[: self._random.randint(3, 7)])
        )
        name = " ".join(word for word in words if not re.fullmatch(r"\W*\d+\W*", word))
        if line.term and line.rank is not None and self._phrasing.chance(0.5):
            name = self._random.choice(self._terms[line.term].said)
        heading = content_words(" ".join(report.tables[fact.block].headings[-1:]))
        term = content_words(self._terms[line.term].said[0]) if line.term and line.rank is None else ()
        column = [line.column] if line.qualified else []
        qualifiers = [*column, term, *self._random.sample([line.section[-4:], heading[:4]], 2), line.context[-3:]]
        for at, qualifier in enumerate([(), *filter(None, qualifiers)][:4]):
            if extra := " ".join(word for word in qualifier[:5] if word.isalpha() and word not in name.lower()):
                name = self._phrasing.expand("<{q} {x}|{x} {q}|{x} <for|in|under|of> {q}>").format(q=extra, x=name)
            if at >= len(column) and self._singles_out(name, line) and (at or self._phrasing.chance(0.8)):
                return self._reword(name)
        raise Unsayable

    def sentence(self, line: Line) -> str:
        subject, following, nearby = (
            [word for word in part if word not in NARRATION and word.isalpha()]
            for part in (line.row, line.column, line.section)
        )
        size = self._random.randint(2, 4)
        words = self._random.choice([subject[-size:], subject[:size], subject[-5:]])
        others = [word for word in line.context if word not in NARRATION and word.isalpha() and word not in words]
        rarest = sorted(others, key=self.catalogue.index.count)[: self._random.randint(1, 2)]
        name = " ".join(words)
        for at, extra in enumerate([[], *self._random.sample([following[:3], nearby[-2:], rarest], 3)]):
            if extra:
                name = self._phrasing.expand("<{q} {x}|{x} {q}|{x} <for|in|on|from> {q}>").format(
                    q=" ".join(extra), x=name
                )
            if words and (at or self._phrasing.chance(0.7)) and self._singles_out(name, line):
                return self._reword(name)
        raise Unsayable

    def is_absent(self, name: str, term: str = "") -> bool:
        """Whether no line holds all of a name's words (and is of that term, or could be)."""
        clues = [Clue(word) for word in content_words(name)]
        wanted = {stem(clue.word) for clue in clues}
        for prose in (False, True):
            for line, _ in self.catalogue.index.best(clues + [Clue("", term)] * bool(term), [8], prose):
                held = wanted & {*map(stem, line.row + line.column + line.section + line.context)}
                if len(held) > len(wanted) * 0.6 and (
                    not term or (line.term == term and fits_term(line.unit, self._terms[term].unit))
                ):
                    return False
        return bool(clues) and not self.is_term(name)

    def is_term(self, name: str) -> bool:
        """Whether it is just a glossary name for which the company has a figure of its own."""
        words = tuple(word for word in split_words(name) if word not in ("total", "net", "(", ")", ","))
        for phrase in (split_words(name), words):
            keys = {
                key
                for word, key in zip(phrase, term_names(self.calculator.glossary).find(phrase), strict=True)
                if is_content(word)
            }
            if len(keys) == 1 and (key := keys.pop()):
                line = self.calculator.term_line(key)
                return bool(line.cells or self.calculator.figure(line, self.catalogue.latest))
        return False

    def _gloss(self, term: Term) -> str:
        """Its formula, as people add it to say what they mean."""
        formula = in_words(term.formulas[0], lambda key: self._random.choice(self._terms[key].said[:5]))
        for sign, spoken in {
            "+": "<+|plus|and>",
            "−": "<-|less|minus>",
            "÷": "</|over|divided by>",
            " (if any)": "",
        }.items():
            formula = formula.replace(sign, self._phrasing.expand(spoken))
        return formula

    def _loosened(self, words: list[str], key: str) -> str:
        """A name with its words in another order, or one short, so long as it still points at the term."""
        at = self._random.randrange(len(words))
        loose = self._random.choice(
            [words[:at] + words[at + 1 :], words[at:] + words[:at], [*words[:at], "total", *words[at:]]]
        )
        glossary, spelled = self.calculator.glossary, spell_out(split_words(" ".join(loose)))
        found = term_index(glossary).best([Clue(word) for word in spelled if is_content(word)], [1])
        fits = [line.term for line, _ in found] == [key] and not self.is_term(" ".join(loose))
        return " ".join(loose if fits else words)

    def _singles_out(self, name: str, line: Line) -> bool:
        words = split_words(name)
        clues = [
            Clue(w, t)
            for w, t in zip(words, term_names(self.calculator.glossary).find(words), strict=True)
            if is_content(w)
        ]
        scores = dict(self.catalogue.index.best(clues, [5], line.prose))
        values = {cell[0].fact.value for cell in line.cells.values()}
        rivals = [
            score
            for other, score in scores.items()
            if values.isdisjoint(cell[0].fact.value for cell in other.cells.values()) and other.unit == line.unit
        ]
        if line.prose:
            rows = self.catalogue.index.best(clues, [1])
            rivals += [
                1.0
                for row, _ in rows
                if {stem(c.word) for c in clues} <= {*map(stem, row.row + row.column + row.section)}
            ]
        return not self.is_term(name) and scores.get(line, 0) * CLEAR_LEAD > max(rivals, default=0.5)

    def _reword(self, name: str) -> str:
        """People do not quote labels: they swap a word for its like, or leave one out."""
        words = name.lower().split()
        for at, word in enumerate(words):
            alike = next((group for group in SYNONYMS if word in group), None)
            words[at] = self._random.choice(alike) if alike and self._phrasing.chance(0.25) else word
        if len(words) > 3 and self._phrasing.chance(0.25):
            del words[self._random.randrange(len(words))]
        if self._phrasing.chance(0.08):
            words.append(self._phrasing.expand("<balance|amount|expense|total|figure|line|value|outstanding|recorded>"))
        reworded = " ".join(words)
        return name if self.is_term(reworded) else reworded


def plain(label: str) -> str:
    return " ".join(re.sub(r"\([^()]*\)|[{}<>\[\]:]", " ", label).split())
