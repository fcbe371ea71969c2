"""Headers for a table that resumes, on the next page or under a new period, without repeating them."""

from index.meaning.blocks import Grid
from index.meaning.outline import Placed
from index.meaning.sections import names_period

SAME_EDGE_POINTS = 8


def continue_headers(placed: list[Placed]) -> None:
    for table in placed:
        grid, before = table.block, table.follows.block if table.follows else None
        if isinstance(grid, Grid) and isinstance(before, Grid):
            _inherit(grid, before, adjacent=not table.caption)


def _inherit(grid: Grid, before: Grid, adjacent: bool) -> None:
    own = {text for text in grid.columns if text}
    if len(own) > 1 or (own and not (adjacent and len(grid.columns) > 1)):
        return
    twins = _twins(grid, before)
    if not twins:
        return
    spanning = own.pop() if own else ""
    headers = [before.columns[twin] for twin in twins]
    if spanning and len(set(headers)) > 1:
        shared = _shared_start(headers)
        if names_period(spanning):
            shared = shared if names_period(shared) else ""
            headers = [header.removeprefix(shared) for header in headers]
        else:
            headers = [header.removeprefix("" if names_period(shared) else shared) for header in headers]
    elif spanning:
        return
    grid.columns = [f"{spanning} {header.strip()}".strip() for header in headers]
    grid.stub = grid.stub or before.stub


def _twins(grid: Grid, before: Grid) -> list[int]:
    """For each column, the one before that it continues: by position, or else by count."""
    near = [
        [at for at, other in enumerate(before.edges) if abs(other - edge) < SAME_EDGE_POINTS] for edge in grid.edges
    ]
    if near and all(near):
        return [found[0] for found in near]
    used = sorted({cell.column for row in before.rows for cell in row.cells})
    return used if len(used) == len(grid.columns) else []


def _shared_start(headers: list[str]) -> str:
    shared: list[str] = []
    for words in zip(*(header.split() for header in headers if header), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return " ".join(shared)
