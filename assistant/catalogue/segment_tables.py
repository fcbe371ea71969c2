"""Tables that are all about one segment, which only the heading over them names."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.catalogue.line import Line, Scope
from assistant.catalogue.table_labels import scope_of
from assistant.language.words import content_words
from index.report import Table


def scoping_heading(table: Table, rows: list[str]) -> str:
    """The heading, unless it names one of the rows: then it is left over from the text before the table."""
    heading = table.headings[-1] if table.headings and not table.statement else ""
    named = [row for row in rows if scope_of(row) == scope_of(heading)]
    return heading if scope_of(heading) and all(row.lower().startswith("total") for row in named) else ""


def place_in_segments(tables: Sequence[tuple[Table, list[Line]]]) -> None:
    """Where "Footwear" is printed under each segment's heading, it is that segment's footwear."""
    revenues = (line for _, lines in tables for line in lines if line.term == "revenue")
    segments = {scope_of(" ".join(words)) for line in revenues for words in (line.row, line.column)}
    headed: dict[tuple[object, ...], list[tuple[str, Line]]] = defaultdict(list)
    for table, lines in tables:
        heading = scoping_heading(table, [" ".join(line.row) for line in lines])
        if heading and scope_of(heading) in segments:
            for line in lines:
                headed[line.row, line.column, line.unit].append((heading, line))
    for alike in headed.values():
        if len({scope_of(heading) for heading, _ in alike}) > 1:
            for heading, line in alike:
                _place(line, heading, scope_of(heading))


def _place(line: Line, heading: str, segment: Scope) -> None:
    if segment <= scope_of(*line.scopes.values(), *line.row, *line.section):
        return
    line.scopes = {scope | segment: f"{heading}, {name}" for scope, name in line.scopes.items()}
    line.section = (*content_words(heading), *line.section)
    if heading not in line.label:
        name, _, qualifiers = line.label.rpartition(" (")
        is_qualified = name and line.label.endswith(")")
        line.label = f"{name} ({heading}, {qualifiers}" if is_qualified else f"{line.label} ({heading})"
