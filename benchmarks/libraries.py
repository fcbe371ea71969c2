"""What the benchmarks of a large library share: making one quickly, and timing a command on it."""

import hashlib
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from demo.sample import write_sample
from index import schema
from index.copies import Copies
from index.indexing import Indexed, LocalReader
from index.read import ID_LENGTH, READER_VERSION, Pdf
from index.report import Period, Report

YEARS_EACH = 5  # of filings, for each company
SYLLABLES = "bar cor dal fen gul hov jar kel lom mur nix pol quin rav sul tor vex wyn zab".split()
TRADES = ("Foods", "Shipping", "Metals", "Software", "Paper")
TIEOUT = Path(sys.executable).with_name("tieout")


class Filing(NamedTuple):
    name: str
    company: str
    year: int


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # at the most, in the largest process


def sample_in(folder: Path) -> Path:
    return write_sample(folder / "sample.pdf")


def make_library(home: Path, pdf: Path, count: int) -> list[Filing]:
    """Reads the PDF once, and stores it `count` times with other companies, years and figures."""
    (source, embedded), folder, filings = _read(pdf), home / "library", []
    assert source.profile.period, f"{pdf.name} does not say which period it is on"
    copies, names = Copies(folder), _company_names(-(-count // YEARS_EACH))
    copies.folder.mkdir(parents=True)
    original = home / "original.pdf"
    original.write_bytes(pdf.read_bytes())
    with closing(sqlite3.connect(folder / "library.sqlite")) as connection, connection:
        schema.migrate(connection)
        for number in range(count):
            company, back = names[number // YEARS_EACH], number % YEARS_EACH
            filings.append(Filing(f"filing {number}.pdf", company, source.profile.period.fiscal_year - back))
            report = _varied(source, filings[-1], back, 1 + number)
            key = schema.write_report(connection, report, report.name, report.profile, READER_VERSION)
            rows = [(key, kind, *vectors) for kind, vectors in embedded.items()]
            connection.executemany("INSERT INTO vectors VALUES (?, ?, ?, ?)", rows)
            copies.path(report.id).hardlink_to(original)
    return filings


def run(command: Sequence[object], home: Path, typed: str = "") -> tuple[Usage, str]:
    """A whole process, with what it printed. It must succeed."""
    environment, start = os.environ | {"TIEOUT_HOME": str(home)}, time.perf_counter()
    with tempfile.TemporaryFile("w+") as keys, tempfile.TemporaryFile("w+") as out:
        keys.write(typed)
        keys.seek(0)
        process = subprocess.Popen(list(map(str, command)), env=environment, stdin=keys, stdout=out, stderr=out)
        _, status, used = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        out.seek(0)
        printed = out.read()
    if status:
        sys.exit(f"{command} failed: {printed[-2000:]}")
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Usage(seconds, megabytes), printed


@cache
def _read(pdf: Path) -> Indexed:
    with LocalReader() as reader:
        return reader.start(Pdf.at(pdf))(None)


def _company_names(count: int) -> list[str]:
    """A longer list starts with a shorter one."""
    words = [(first + second + third).title() for first in SYLLABLES for second in SYLLABLES for third in SYLLABLES]
    random.Random(0).shuffle(words)
    return [f"{word} {TRADES[at % len(TRADES)]}" for at, word in enumerate(words[:count])]


def _varied(report: Report, filing: Filing, years_back: int, factor: int) -> Report:
    @cache
    def earlier(period: Period | None) -> Period | None:
        if period is None:
            return None
        end = period.end and period.end.replace(period.end.year - years_back, day=min(period.end.day, 28))
        return replace(period, year=period.year - years_back, fiscal_year=period.fiscal_year - years_back, end=end)

    facts = tuple(replace(fact, value=fact.value * factor, period=earlier(fact.period)) for fact in report.facts)
    profile = replace(report.profile, company=filing.company, period=earlier(report.profile.period), ticker="")
    id = hashlib.sha256(filing.name.encode()).hexdigest()[:ID_LENGTH]
    return replace(report, id=id, name=filing.name, profile=profile, facts=facts)
