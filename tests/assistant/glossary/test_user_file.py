import pytest

from assistant.glossary import load_glossary, save_definition
from index.errors import TieoutError

ENTRY = '# mine\n[[definition]]\nname = "Cushion"\nformula = "cash - payables"'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "glossary.toml"


def test_with_no_file_the_standard_terms_apply(file):
    assert load_glossary(file).terms == load_glossary().terms


def test_a_saved_definition_is_loaded_again_and_the_last_one_wins(file):
    save_definition(file, "net debt = long-term debt - cash")
    term = save_definition(file, "Define net debt as total debt − cash − short-term investments.")
    assert load_glossary(file).terms["net_debt"] == term
    assert not load_glossary().terms["net_debt"].user_defined


def test_a_file_pasted_with_no_break_spaces_reads_like_a_clean_one(file):
    file.write_text(ENTRY.replace(" ", "\N{NO-BREAK SPACE}"), encoding="utf-8")
    assert load_glossary(file).terms["user_cushion"].written == ("cash - payables",)


def test_saving_keeps_what_the_user_wrote_and_may_build_on_it(file):
    file.write_text(ENTRY.replace("\n", "\r\n"), encoding="utf-8-sig")
    term = save_definition(file, "cushion margin = cushion / revenue")
    assert load_glossary(file).in_words(term.formulas[0]) == "Cushion ÷ Revenue"
    assert file.read_text("utf-8-sig").startswith(ENTRY)


@pytest.mark.parametrize("text", ["what was revenue?", "core = revenue - widgets", "a = cash + debt; b = cash - debt"])
def test_what_is_not_one_usable_definition_is_not_saved(file, text):
    with pytest.raises(TieoutError):
        save_definition(file, text)
    assert not file.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"net debt = debt - cash", "not valid TOML.*line 1"),
        (b'cushion = "cash - payables"', 'unexpected "cushion"'),
        (b'[[definition]]\nname = "Cushion"', "Entry 1 .* needs a name and a formula"),
        (ENTRY.replace("payables", "widgets").encode(), 'under "Cushion": "widgets" is not in the glossary'),
        (ENTRY.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_its_fault_and_left_alone(file, content, message):
    file.write_bytes(content)
    with pytest.raises(TieoutError, match=message) as error:
        load_glossary(file)
    with pytest.raises(TieoutError, match=message):
        save_definition(file, "core = revenue - cogs")
    assert str(file) in str(error.value)
    assert file.read_bytes() == content
