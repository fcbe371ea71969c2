"""How a report is laid out in SQLite, which is the library's only truth."""

import json
import sqlite3
from datetime import date
from functools import lru_cache
from typing import Any

from index.errors import TieoutError
from index.report import Fact, Labels, Location, Passage, Period, Profile, Report, Table

# Append only. A library's format version is the number of these that it has had.
MIGRATIONS = (
    """
    CREATE TABLE reports (
        key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL UNIQUE,
        pages INTEGER NOT NULL, profile TEXT NOT NULL, unread_pages TEXT NOT NULL, reader INTEGER NOT NULL
    );
    CREATE TABLE tables (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, number INTEGER NOT NULL,
        page INTEGER, x0 REAL, top REAL, x1 REAL, bottom REAL, title TEXT, headings TEXT, statement TEXT, stub TEXT,
        PRIMARY KEY (report, number)
    );
    CREATE TABLE passages (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, number INTEGER NOT NULL,
        page INTEGER, x0 REAL, top REAL, x1 REAL, bottom REAL, text TEXT, headings TEXT,
        PRIMARY KEY (report, number)
    );
    CREATE TABLE facts (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, number INTEGER NOT NULL,
        kind TEXT, value REAL, printed TEXT, scale REAL, unit TEXT, period TEXT,
        row_label TEXT, column_label TEXT, section TEXT, page INTEGER, x0 REAL, top REAL, x1 REAL, bottom REAL,
        block INTEGER, place_first INTEGER, place_second INTEGER, foots INTEGER, repeated INTEGER, ocr INTEGER,
        PRIMARY KEY (report, number)
    ) WITHOUT ROWID;
    CREATE TABLE vectors (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, kind TEXT NOT NULL, texts TEXT, float16 BLOB,
        PRIMARY KEY (report, kind)
    )
    """,
    "ALTER TABLE facts ADD COLUMN marker TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE reports ADD COLUMN profile_as_read TEXT",
)


def migrate(connection: sqlite3.Connection) -> None:
    if _version(connection) == len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        version = _version(connection)  # another process may have got there first
        if version > len(MIGRATIONS):
            raise TieoutError("This library was written by a newer tieout. Upgrade tieout to open it.")
        for migration in MIGRATIONS[version:]:
            for statement in migration.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


@lru_cache(maxsize=1 << 10)
def _period_text(period: Period | None) -> str | None:
    if period is None:
        return None
    return json.dumps(
        [period.year, period.fiscal_year, period.months, period.quarter, period.end and period.end.isoformat()]
    )


@lru_cache(maxsize=1 << 10)
def _period(text: str | None) -> Period | None:
    if text is None:
        return None
    year, fiscal_year, months, quarter, end = json.loads(text)
    return Period(year, fiscal_year, months, quarter, date.fromisoformat(end) if end else None)


def profile_text(profile: Profile) -> str:
    return json.dumps([profile.company, profile.kind, _period_text(profile.period), profile.currency, profile.ticker])


def profile_from(text: str) -> Profile:
    company, kind, period, currency, ticker = json.loads(text)
    return Profile(company, kind, _period(period), currency, ticker)


def profile_as_read(connection: sqlite3.Connection, key: int) -> Profile | None:
    """Before any correction. None for a report that was stored before this was recorded."""
    (text,) = connection.execute("SELECT profile_as_read FROM reports WHERE key = ?", (key,)).fetchone()
    return profile_from(text) if text else None


def write_report(connection: sqlite3.Connection, report: Report, name: str, profile: Profile, reader: int) -> int:
    """Returns its key. `name` and `profile` are as the user will see them."""
    unread, as_read = json.dumps(report.unread_pages), profile_text(report.profile)
    row = (report.id, name, report.pages, profile_text(profile), unread, reader, as_read)
    key = connection.execute("INSERT INTO reports VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    assert key is not None
    _write_content(connection, key, report)
    return key


def _write_content(connection: sqlite3.Connection, key: int, report: Report) -> None:
    tables = [
        (t.location.page, *t.location.bbox, t.title, json.dumps(t.headings), t.statement, t.stub) for t in report.tables
    ]
    passages = [(p.location.page, *p.location.bbox, p.text, json.dumps(p.headings)) for p in report.passages]
    facts = [
        (f.kind, f.value, f.printed, f.scale, f.unit, _period_text(f.period), f.labels.row, f.labels.column,
         f.labels.section, f.location.page, *f.location.bbox, f.block, *f.place, +f.foots, +f.repeated, +f.ocr,
         f.labels.marker)
        for f in report.facts
    ]  # fmt: skip
    for name, rows in (("tables", tables), ("passages", passages), ("facts", facts)):
        if rows:
            insert = f"INSERT INTO {name} VALUES (?, ?{', ?' * len(rows[0])})"
            connection.executemany(insert, [(key, number, *row) for number, row in enumerate(rows)])


def read_content(
    connection: sqlite3.Connection, key: int
) -> tuple[tuple[Table, ...], tuple[Passage, ...], tuple[Fact, ...]]:
    def rows(name: str) -> list[Any]:
        return connection.execute(f"SELECT * FROM {name} WHERE report = ? ORDER BY number", (key,)).fetchall()

    tables = tuple(Table(Location(r[2], r[3:7]), r[7], tuple(json.loads(r[8])), *r[9:11]) for r in rows("tables"))
    passages = tuple(Passage(Location(r[2], r[3:7]), r[7], tuple(json.loads(r[8]))) for r in rows("passages"))
    facts = tuple(
        Fact(r[2], r[3], r[4], r[5], r[6], _period(r[7]), Labels(r[8], r[9], r[10], r[22]), Location(r[11], r[12:16]),
             r[16], r[17:19], r[19] == 1, r[20] == 1, r[21] == 1)
        for r in rows("facts")
    )  # fmt: skip
    return tables, passages, facts
