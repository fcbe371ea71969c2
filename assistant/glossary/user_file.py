"""The user's own definitions, in a TOML file that they may also edit."""

import json
import tomllib
from functools import lru_cache
from pathlib import Path

from assistant.glossary.glossary import Glossary, standard_glossary
from assistant.glossary.term import Term
from index.errors import TieoutError

LAYOUT = 'Write each entry as [[definition]] with name = "..." and formula = "...".'


def load_glossary(user_file: Path | None = None) -> Glossary:
    """The standard terms, with those of the user's file over them if it exists."""
    return _glossary_of(_read(user_file), user_file) if user_file else standard_glossary()


def save_definition(user_file: Path, definition: str) -> Term:
    """Adds to the end of the file, so that nothing the user wrote there is lost. The last entry for a name wins."""
    from assistant.glossary.definitions import find_definitions

    saved = _read(user_file)
    glossary = _glossary_of(saved, user_file)
    found = find_definitions(definition, glossary.terms)
    if len(found) != 1:
        raise TieoutError('Give one definition over standard names, such as "net debt = total debt - cash".')
    name, formula = (" ".join(part.split()) for part in (found[0].name, found[0].formula))
    term = glossary.define(name, formula)
    entry = f"\n[[definition]]\nname = {_quoted(name)}\nformula = {_quoted(formula)}\n"
    _glossary_of(saved + entry, user_file)  # never write what could not be read back
    try:
        user_file.parent.mkdir(parents=True, exist_ok=True)
        with user_file.open("a", encoding="utf-8") as file:
            file.write(entry)
    except OSError as error:
        raise TieoutError(f"Cannot write {user_file}: {error.strerror}. Check its permissions.") from None
    return term


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _read(user_file: Path) -> str:
    try:
        return user_file.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise TieoutError(f"{user_file} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise TieoutError(f"Cannot read {user_file}: {error.strerror}. Check the file and its permissions.") from None


@lru_cache(maxsize=8)
def _glossary_of(text: str, user_file: Path) -> Glossary:
    glossary = standard_glossary()
    for name, formula in _entries(text, user_file):
        try:
            glossary = glossary.with_terms([glossary.define(name, formula)])
        except TieoutError as error:
            raise TieoutError(f'In {user_file}, under "{name}": {error}') from None
    return glossary


def _entries(text: str, user_file: Path) -> list[tuple[str, str]]:
    try:
        content = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))  # as pasted from a web page
    except tomllib.TOMLDecodeError as error:
        raise TieoutError(f"{user_file} is not valid TOML: {error}. {LAYOUT}") from None
    entries = content.pop("definition", [])
    if content or not isinstance(entries, list):
        raise TieoutError(f'{user_file} has an unexpected "{next(iter(content), "definition")}". {LAYOUT}')
    pairs = []
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"name": str(name), "formula": str(formula), **others} if not others:
                pairs.append((" ".join(name.split()), " ".join(formula.split())))
            case _:
                raise TieoutError(f"Entry {number} of {user_file} needs a name and a formula, and no more. {LAYOUT}")
    return pairs
