"""A segment or a row is asked about by its name where the report uses its initials, and the other way round."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from assistant.catalogue.line import Scope
from assistant.language.words import Words, content_words, stems
from index.report import Report

FEWEST_INITIALS = 4  # fewer letters are too often a word
INITIALS = re.compile(r"\([“\"]?([A-Z]{3,5})[”\"]?\)")
DEFINED = re.compile(r"((?:[A-Z][\w&'’-]*,? (?:and |of )?){1,7})\([“\"]?([A-Z][A-Za-z]{1,4}[A-Za-z])[”\"]?\)")


class ShortNames:
    def __init__(
        self, reports: Sequence[Report], segments: Mapping[Scope, str], rows: Container[Words], taken: Container[str]
    ) -> None:
        """`taken` has the stems that mean something else, such as those of the company's own name."""
        known = {word for scope in segments for word in scope}
        texts = [passage.text for report in reports for passage in report.passages if "(" in passage.text]
        self._as_printed: dict[str, str] = {}
        for name in segments.values():
            initials = "".join(word[0] for word in content_words(name))
            if len(initials) >= FEWEST_INITIALS and known.isdisjoint(stems(initials)) and initials not in taken:
                self._as_printed.setdefault(initials, name)
        for name, short in _initials_of_rows(texts):
            if (short.lower(),) in rows and content_words(name) not in rows:
                self._as_printed.setdefault(name, short)
        for name, short in _definitions(texts):
            words = re.split(r"[\s,-]+", name)
            for count in range(1, len(words) + 1) if frozenset(stems(short)) in segments else ():
                opening = " ".join(words[:count])
                is_telling = any(word not in known and word not in taken for word in stems(opening))
                if is_telling and words[count - 1][:1].isupper():
                    self._as_printed.setdefault(opening.lower(), short)
        names = (
            r"[\s,-]+".join(map(re.escape, name.split())) for name in sorted(self._as_printed, key=len, reverse=True)
        )
        self._pattern = re.compile(rf"\b(?:{'|'.join(names)})\b", re.IGNORECASE) if self._as_printed else None

    def as_printed(self, text: str) -> str:
        if not self._pattern:
            return text
        return self._pattern.sub(lambda m: self._as_printed.get(re.sub(r"[\s,-]+", " ", m[0]).lower(), m[0]), text)


def _initials_of_rows(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        for found in INITIALS.finditer(text):
            words = text[max(0, found.start() - 80) : found.start()].lower().split()[-len(found[1]) :]
            if "".join(word[0] for word in words) == found[1].lower():
                yield " ".join(words), found[1]


def _definitions(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        for before, short in DEFINED.findall(text):
            if start := re.search(rf"\b{short[0]}", before):
                yield before[start.start() :].strip(" ,"), short
