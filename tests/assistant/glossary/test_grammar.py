import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.glossary import Apply, Const, Ref, load_glossary
from assistant.glossary.english import Translation
from assistant.glossary.grammar import OPERATOR_OF_SIGN, parse_formula
from assistant.glossary.vocabulary import vocabulary_of
from index.errors import TieoutError

GLOSSARY = load_glossary()
SIGNS = {operator: sign for sign, operator in OPERATOR_OF_SIGN.items()}
FUNCTIONS = ["abs", "average", "prior", "change"]


def formulas(functions):
    leaves = st.sampled_from(["revenue", "sga", "ppe", "total_assets", "long_term_debt", "net_debt"]).map(Ref)
    return st.recursive(
        leaves | st.integers(0, 999).map(Const) | st.just(Apply("days")),
        lambda inner: (
            st.builds(Apply, st.sampled_from(sorted(SIGNS)), st.tuples(inner, inner))
            | st.builds(Apply, st.sampled_from(functions), st.tuples(leaves | inner.filter(is_infix)))
        ),
        max_leaves=6,
    )


def is_infix(formula):
    return isinstance(formula, Apply) and formula.operator in SIGNS


def written(formula):
    if not isinstance(formula, Apply):
        return formula.key if isinstance(formula, Ref) else str(formula.value)
    parts = [f"({written(argument)})" for argument in formula.arguments]
    return SIGNS[formula.operator].join(parts) if is_infix(formula) else formula.operator + "".join(parts)


@given(formulas([*FUNCTIONS, "optional", "total"]))
def test_a_written_formula_parses_back(formula):
    assert parse_formula(written(formula)) == formula


@given(formulas(FUNCTIONS))
def test_a_formula_as_it_is_shown_can_be_typed_back(formula):
    assert parse_formula(Translation(GLOSSARY.in_words(formula), vocabulary_of(GLOSSARY.terms)).text()) == formula


def test_products_bind_before_sums_and_from_the_left():
    assert parse_formula("a - b - c / d * 2") == parse_formula("(a - b) - ((c / d) * 2)")


def test_a_key_may_begin_with_the_name_of_a_function():
    assert parse_formula("total(total_debt)") == Apply("total", (Ref("total_debt"),))


@pytest.mark.parametrize("text", ["", "a +", "(a", "a b", "average"])
def test_an_incomplete_formula_is_refused(text):
    with pytest.raises(TieoutError, match="not a complete formula"):
        parse_formula(text)


@pytest.mark.parametrize("text", ["-" * 5000 + "a", "a" + "+a" * 33, "abs(" * 5000 + "a" + ")" * 5000], ids=len)
def test_a_formula_past_the_nesting_limit_is_refused(text):
    with pytest.raises(TieoutError, match="more than 32"):
        parse_formula(text)


@pytest.mark.parametrize("link", ["{0} + {0}", "{0} + cash"])
def test_a_chain_of_definitions_cannot_grow_without_limit(link):
    glossary, name = GLOSSARY, "revenue"
    with pytest.raises(TieoutError, match="Simplify it"):
        for at in range(40):
            term = glossary.define(f"link{'z' * at}", link.format(name))
            glossary, name = glossary.with_terms([term]), term.name


PIECES = [
    *"()+-*/^,.% ",
    "cash",
    "revenue",
    "max(",
    "ln(",
    "sum(",
    "average",
    "days",
    "1",
    "1e9",
    "less",
    "of",
    "é",
    "\0",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_any_text_is_a_formula_or_is_refused_in_one_line(text):
    for read in (parse_formula, lambda typed: GLOSSARY.define("cushion", typed).formulas[0]):
        try:
            assert isinstance(read(text), Apply | Const | Ref)
        except TieoutError as error:
            assert "\n" not in str(error)
