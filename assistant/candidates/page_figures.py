"""Every number on a benchmark's single page as a candidate, described by what stands around it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from assistant.candidates.common import meaning_of, value_traits
from assistant.candidates.situation import Candidate, Traits, Wording
from assistant.candidates.wordings import with_term
from assistant.catalogue.prose_lines import LINKS
from assistant.catalogue.sentences import neighbours, prose_words
from assistant.expression import fact_operand
from assistant.glossary import Glossary
from assistant.language.spelling import spell_out
from assistant.language.words import Words, content_words
from assistant.units import is_money
from assistant.when import When
from index.encoder import encode
from index.gists import GIST_TOKENS, gist_of, gists_in
from index.report import NUMBER, RATIO, Fact, Report

TITLE_WORDS, LEAD_WORDS, TAIL_WORDS, NEARBY_WORDS = 25, 8, 7, 20  # words further from a figure say little of it
FIRST_YEAR, LAST_YEAR = 1950, 2060  # wide enough for a founding date and for a bond's maturity


class PageFigures:
    def __init__(self, report: Report, glossary: Glossary) -> None:
        self._report, self._glossary = report, glossary
        self._cells = [fact for fact in report.facts if fact.kind == "cell"]
        self._years = [fact.period.year for fact in self._cells if fact.period]
        self._rows, self._columns = (sorted({fact.place[axis] for fact in self._cells}) for axis in (0, 1))
        self._wordings: dict[Fact, Wording] = {}
        texts = gists_in(report)
        self._gists = dict(zip(texts, encode(texts, GIST_TOKENS), strict=True))
        self._sentences: dict[int, list[Fact]] = defaultdict(list)
        for fact in report.facts:
            if fact.kind == "prose":
                self._sentences[fact.block].append(fact)

    def candidates(self) -> list[tuple[Fact, Candidate]]:
        return [(fact, candidate) for fact in self._report.facts for candidate in self._of(fact)]

    def _of(self, fact: Fact) -> Iterator[Candidate]:
        """Programs also use a negative figure without its sign, and a percentage without dividing it by 100."""
        percent, printed = "%" in fact.printed, fact.value / fact.scale
        values = {"": printed / 100 if percent else printed}
        if fact.unit == RATIO:
            values["twin"] = printed if percent else printed / 100
        if printed < 0:
            values["unsigned"] = -values[""]
        is_cell, when = fact.kind == "cell", When(fact.period.year) if fact.period else None
        wording = self._cell_wording(fact) if is_cell else self._prose_wording(fact)
        gist = with_term((self._gists[text] for text in gist_of(self._report, fact)), wording.term)
        wording = self._wordings[fact] = replace(wording, gist=gist)
        shared = {**self._traits(fact), **(self._cell_traits(fact) if is_cell else self._prose_traits(fact))}
        line = f"{fact.kind} {fact.block} {fact.place[0] if is_cell else 0}"
        place = (fact.kind, *(fact.place if is_cell else (-1, -1)))
        for form, value in values.items():
            operand = replace(fact_operand(self._report, fact), value=value, unit=NUMBER, scale=1)
            traits = {form: 1, **value_traits(value), **shared}
            yield Candidate(operand, value, meaning_of(value), wording, traits, when, line, place, scale=fact.scale)

    def _cell_wording(self, fact: Fact) -> Wording:
        labels, table = fact.labels, self._report.tables[fact.block]
        term = self._glossary.recognise(labels.row, labels.section, fact.unit)
        row, column, section = map(_label_words, (labels.row, labels.column, labels.section))
        initials = ["".join(word[0] for word in row[:count]) for count in range(3, min(len(row), 5) + 1)]
        title, nearby = _label_words(table.title)[-TITLE_WORDS:], (*initials, *_label_words(table.stub))
        return Wording(row, column, section, title, term[0] if term else "", nearby=nearby)

    def _prose_wording(self, fact: Fact) -> Wording:
        """Its own words reach as far as the next figure on either side, leaving out those of its list."""
        passages, others = self._report.passages, self._sentences[fact.block]
        listed, text = self._listed_with(fact), passages[fact.block].text
        start, end = listed[0].place[0], listed[-1].place[1]
        first = max((other.place[1] for other in others if other.place[1] <= start), default=0)
        last = min((other.place[0] for other in others if other.place[0] >= end), default=len(text))
        lead, tail = (
            tuple(word for word in _label_words(side) if not word[0].isdigit())
            for side in (text[first:start], text[end:last])
        )
        earlier = [other for other in others if other.place[1] <= start and other.unit == fact.unit]
        if earlier and set(lead) <= LINKS:  # "$5 million in 2007 and $4 million in 2006" have one subject
            lead = self._wordings[earlier[-1]].row
        return Wording(
            lead[-LEAD_WORDS:],
            tail[:TAIL_WORDS],
            _label_words(fact.labels.row),
            spell_out(prose_words(self._report, fact)[2]),
            nearby=_label_words(passages[fact.block - 1].text)[:NEARBY_WORDS] if fact.block else (),
            neighbours=neighbours(text[:start], text[end:]),
        )

    def _listed_with(self, fact: Fact) -> list[Fact]:
        """The figures of "$1, $2 and $3" share the words that lead up to them."""
        return [other for other in self._sentences[fact.block] if other.labels == fact.labels]

    def _traits(self, fact: Fact) -> Traits:
        year = fact.period.year if fact.period else None
        scales = [cell.scale for cell in self._cells if cell.unit == fact.unit]
        return {
            fact.kind: 1,
            "money": is_money(fact.unit),
            "ratio": fact.unit == RATIO,
            "per share": "/" in fact.unit,
            "shares": fact.unit == "shares",
            "currency sign": "$" in fact.printed,
            f"scale {fact.scale:g}": 1,
            "coarser than table": bool(scales) and fact.scale > max(scales),
            "like a year": fact.printed.isdecimal() and FIRST_YEAR <= int(fact.printed) <= LAST_YEAR,
            "dated": year is not None,
            "latest": year == max(self._years, default=0),
            "earliest": year == min(self._years, default=0),
            "foots": fact.foots,
        }

    def _prose_traits(self, fact: Fact) -> Traits:
        alike = [other for other in self._sentences[fact.block] if other.unit == fact.unit]
        return {
            f"rank {alike.index(fact)}": 1,
            "last column": fact == alike[-1],
            "listed": len(self._listed_with(fact)) > 1,
            "depth": fact.block / len(self._report.passages),
        }

    def _cell_traits(self, fact: Fact) -> Traits:
        row, column = self._rows.index(fact.place[0]), self._columns.index(fact.place[1])
        traits: dict[str, float] = {
            f"rank {column}": 1,
            "first row": row == 0,
            "last row": row == len(self._rows) - 1,
            "depth": row / len(self._rows),
            "last column": column == len(self._columns) - 1,
            "total row": "total" in fact.labels.row.lower(),
            "total column": "total" in fact.labels.column.lower(),
        }
        for axis, name in enumerate(("row", "column")):
            values = [c.value for c in self._cells if c.place[axis] == fact.place[axis] and c.unit == fact.unit]
            traits[f"top of {name}"] = fact.value == max(values) > min(values)
            traits[f"bottom of {name}"] = fact.value == min(values) < max(values)
        return traits


def _label_words(text: str) -> Words:
    return spell_out(content_words(text))
