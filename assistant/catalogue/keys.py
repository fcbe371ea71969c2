"""The key by which saved turns know a line: its company, then a glossary term and scope or a place in a report."""

from assistant.catalogue.line import Scope, scope_key
from index.report import Fact, Report

KEY_PARTS, TERM_MARK = "|", "="


def key_for_term(company: str, term: str, scope: Scope) -> str:
    return KEY_PARTS.join((company, TERM_MARK + term, scope_key(scope)))


def key_for_place(company: str, report: Report, fact: Fact) -> str:
    return KEY_PARTS.join(map(str, (company, report.id, fact.kind, fact.block, *fact.place)))


def company_in(key: str) -> str:
    return key.partition(KEY_PARTS)[0]


def is_term_key(key: str) -> bool:
    return key.partition(KEY_PARTS)[2].startswith(TERM_MARK)


def term_in(key: str) -> tuple[str, Scope]:
    """The term is empty in the key of a place."""
    term, _, scope = key.partition(KEY_PARTS)[2].partition(KEY_PARTS)
    return term.removeprefix(TERM_MARK) if is_term_key(key) else "", frozenset(scope.split())
