"""Which tables are the primary financial statements."""

import re
from dataclasses import dataclass

from index.meaning.blocks import Grid
from index.meaning.outline import Placed
from index.report import Statement

# Titles are matched in lower case with everything but letters removed, since kerning splits words.
_OF = r"statements?of(?:condensed|consolidated)*"
_TITLES: dict[Statement, re.Pattern[str]] = {
    "cash_flow": re.compile(rf"{_OF}cashflow|cashflows?statement|fluxdetrésorerie"),
    "equity": re.compile(
        rf"{_OF}[a-z]{{0,60}}(?:equity|holdersdeficit|netassetsattrib)|equitystatement|variationdescapitaux"
    ),
    "income": re.compile(
        rf"{_OF}(?:net)?(?:operations|income|earnings|loss|profit)|(?<!comprehensive)(?:income|earnings)statement"
        r"|profit(?:and|or)?loss(?:account|statement)|comptederésultat|^cpc|comptedeproduitsetcharges"
        r"|financialresultsfor"
        r"|consolidatedresultsofoperations$"
    ),
    "comprehensive_income": re.compile(rf"{_OF}(?:other|total)?comprehensive|comprehensiveincomestatement"),
    "balance": re.compile(
        rf"balancesheet|{_OF}(?:financial(?:position|condition)|condition|assetsand)"
        r"|^bilan|^(?:actif|passif)en|situationfinanci"
    ),
}
_CONTENT: dict[Statement, re.Pattern[str]] = {
    "cash_flow": re.compile(r"operati\w+ activit|(?:by|from|in) operations|trésorerie"),
    "equity": re.compile(r"balance|\d{4}|beginning"),
    "income": re.compile(
        r"\b(?:net|before|operating)\b.{0,20}(?:income|earnings|loss|profit|tax)|(?:profit|loss)\W* for|résultat"
    ),
    "comprehensive_income": re.compile(r"comprehensive|(?:profit|loss)\W* for|net assets"),
    "balance": re.compile(
        r"total\b.{0,30}(?:assets|liabilities|equity|actif|passif)|net assets|total général|^total$", re.M
    ),
}
_SECONDARY = re.compile(
    r"parent|guarantor|obligor|consolidating|summar|selected|supplement|analysis|information|highlights|data|reconcil"
    r"|nongaap|proforma|impact|effect|offbalance|offsetting|notesto|location|classif|overview|commonsize|average|review"
)
_GROUP = re.compile(r"consolid|group")
FEWEST_ROWS = {"comprehensive_income": 2, "equity": 3}
USUAL_FEWEST_ROWS = 4
NEIGHBOUR_PAGES = 7  # the statements are printed together
SAME_STATEMENT_PAGES = 2


@dataclass(slots=True)
class _Candidate:
    kind: Statement
    title: str
    page: int
    tables: list[int]
    in_notes: bool

    @property
    def consolidated(self) -> bool:
        return bool(_GROUP.search(self.title))


def find_statements(tables: list[Placed]) -> dict[int, Statement]:
    """By position in `tables`."""
    candidates = [candidate for candidate in _candidates(tables) if _has_content(candidate, tables)]

    def standing(candidate: _Candidate) -> tuple[bool, bool, int, int]:
        near = {other.kind for other in candidates if abs(other.page - candidate.page) <= NEIGHBOUR_PAGES}
        return len(near) > 1 and not candidate.in_notes, candidate.consolidated, len(near), -candidate.page

    found: dict[int, Statement] = {}
    for kind in _TITLES:
        rivals = [candidate for candidate in candidates if candidate.kind == kind]
        if not rivals:
            continue
        best = max(rivals, key=standing)
        page = best.page
        for rival in rivals:
            if rival.consolidated == best.consolidated and abs(rival.page - page) <= SAME_STATEMENT_PAGES:
                found |= dict.fromkeys(rival.tables, kind)
                page = tables[rival.tables[-1]].block.page
    if "income" not in found.values():  # one statement may serve as both
        both = next((c for c in candidates if found.get(c.tables[0]) == "comprehensive_income"), None)
        found |= dict.fromkeys(both.tables if both else (), "income")
    return found


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text.lower())


def _candidates(tables: list[Placed]) -> list[_Candidate]:
    candidates: list[_Candidate] = []
    for at, table in enumerate(tables):
        grid = _grid(table)
        lines = [*table.caption, grid.stub, *(row.label for row in grid.rows[:1] if not row.cells)]
        titled = [(kind, line) for line in map(_letters, lines) if (kind := _kind_of(line))]
        for pair in zip(table.caption, table.caption[1:], strict=False):  # a title in large type may wrap
            if not titled and (kind := _kind_of(title := _letters(" ".join(pair)))):
                titled = [(kind, title)]
        if titled:
            kind, title = titled[-1]
            if not _SECONDARY.search(re.sub(r"except.*|(?:per)?sharedata", "", title)) and not any(
                re.search(r"parent|guarantor|consolidating|as a percent", line, re.IGNORECASE)
                for line in (*table.caption, *table.headings[-2:])
            ):
                in_notes = any(re.match(r"note \d", heading, re.IGNORECASE) for heading in table.headings)
                last = candidates[-1] if candidates else None
                if last and last.kind == kind and last.tables[-1] == at - 1 and "continued" in " ".join(lines).lower():
                    last.tables.append(at)
                else:
                    candidates.append(_Candidate(kind, title, grid.page, [at], in_notes))
        elif candidates and candidates[-1].tables[-1] == at - 1 and _continues(table, candidates[-1].kind):
            candidates[-1].tables.append(at)
    return candidates


def _kind_of(title: str) -> Statement | None:
    matches = [(found.start(), kind) for kind, pattern in _TITLES.items() if (found := pattern.search(title))]
    return min(matches, key=lambda match: match[0])[1] if matches else None


def _grid(table: Placed) -> Grid:
    assert isinstance(table.block, Grid)
    return table.block


def _continues(table: Placed, kind: Statement) -> bool:
    if not table.follows or table.introduction:
        return False
    grid, before = _grid(table), _grid(table.follows)
    if grid.page != before.page and len(table.caption) > 1 and "continued" not in " ".join(table.caption).lower():
        return False
    if kind == "equity":
        return len(grid.columns) > 3
    same = [text for text in grid.columns if text] in ([], [text for text in before.columns if text])
    return same and (not table.caption or not _SECONDARY.search(_letters(table.caption[-1])) or kind == "cash_flow")


def _has_content(candidate: _Candidate, tables: list[Placed]) -> bool:
    rows = [row for at in candidate.tables for row in _grid(tables[at]).rows]
    enough = sum(bool(row.cells) for row in rows) >= FEWEST_ROWS.get(candidate.kind, USUAL_FEWEST_ROWS)
    return enough and bool(_CONTENT[candidate.kind].search("\n".join(row.label for row in rows).lower()))
