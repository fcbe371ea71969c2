"""What a cell measures, and so which of the stated scales applies to it."""

import re
from functools import lru_cache
from typing import NamedTuple

from index.meaning.figures import CENT_MARKS, COUNT_MARKS, PERCENT_MARKS, SCALE_WORDS, Figure
from index.meaning.scales import Stated, resolve_currency, stated_scale
from index.report import NUMBER, PER_SHARE, RATIO, SHARES

_EXCEPTIONS = re.compile(r"\bexcept\b[^)]*")
_PERCENT = re.compile(
    r"(?<![\d.])(?<!\d )%|\b(?:19|20)\d\d %|\bpercent(?:age)?s?\b(?! of completion|-of)|\bper cent\b|\bpct\b"
)
_BASIS_POINTS = re.compile(r"(?<!\d )\b(?:bps|basis points)\b")
_RATE = re.compile(r"\b(?:margins?|rates?|yields?|growth|return on|volatility|ratios?|roe|roa|roic|mix|taux)\b")
PER_SHARE_WORDS = re.compile(
    r"\bper[ -](?:[\w-]+ ){0,4}?(?:share|unit|ads|option|award)\b|\b[ed]ps\b|/share|par action\b"
    r"|\b(?:exercise|share|stock|strike|closing|grant|average|market) price|\bprice range"
    r"|grant[ -]date fair value|average fair value"
)
_QUOTED_PER_SHARE = re.compile(
    r"\d ?(?:¢|p|cents|pence)? (?:par value )?per\b|par value|\bper share of [$£€]|[$£€] ?[\d.]+ \w+ per\b"
)
_NUMERATOR = re.compile(r"\b(?:used (?:in|to|for)|for (?:basic|diluted|the purpose|comput|calcul)|numerator)")
_SHARES = re.compile(
    r"\b(?:number|no\.?|nombre) (?:of |d['’])(?:[\w-]+ ){0,3}?(?:shares|options|units|securities|awards|rsus|actions)"
    r"|weighted[ -]*average\b.{0,50}\b(?:shares|stock outstanding|units)|\bshares (?:used|outstanding|in issue)"
    r"|^(?:total |average |basic |diluted )+(?:common |ordinary )?shares\b(?!,| issued| repurchased)|\bshare count"
    r"|\bdenominator\b|\bdilutive (?:effect|securities|shares|potential|common)|\banti-?dilutive|effect of dilut"
    r"|\bshares (?:of common stock )?outstanding|\(shares\)|\(in shares\)|outstanding shares"
)
_SHARES_COLUMN = re.compile(r"\b(?:shares|options|units|rsus?|psus?|awards|warrants|sars)\b")
_OF_SHARES = re.compile(r"\bshares\b|\bshare (?:repurchases|issuances)")
_AMOUNT = re.compile(
    r"\b(?:amount|value|cost|capital|expense|price|reserve|proceeds|treasury shares|own shares)\b|[$£€]"
)
_COUNT = re.compile(
    r"\b(?:number|no\.|#) of\b|\bheadcount\b|^(?:total |full-time |part-time )*(?:employees|stores|branches)$"
    r"|^(?:total |paid |active |average |monthly |daily )+(?:members|cardholders|subscribers|users)$"
    r"|\bsquare f(?:ee|oo)t|\bstore count|\b(?:gallons|tons|tonnes|barrels|[km]wh|acres)\b"
    r"|(?:^|\d )(?:number|no\.)$|\bsq\.? ?f|\b(?:employee|staff) numbers\b|\bfull[ -]time equivalents?\b"
    r"|^(?:total |average )*(?:employees|stores|restaurants|branches),? (?:at|open|\(|end of)"
)
_LENGTH_OR_MULTIPLE = re.compile(
    r"\((?:in )?(?:years|yrs|days|months|times)\)|\bin (?:years|days|months)\b(?! \d| end)|^days\b|^age$"
    r"|\b(?:contractual|expected|remaining|useful|average) (?:life|lives|(?:lease )?term)\b(?! debt| loan)"
    r"|^(?:average )?life expectanc"
)
_RATIO_NAME = re.compile(r"^ratio of\b|\bratio$")
# Not "per store" or "per employee", which are large enough to be given in the table's thousands.
_PER_THING = re.compile(
    r"\bper (?:[\w-]+ ){0,2}?(?:room|night|square f\w+|sq|barrel|bbl|boe|mcfe?|mmbtu|[km]wh|gallon|litre|liter"
    r"|ton|tonne|ounce|oz|pound|lb|case|user|subscriber|member|customer|passenger|mile|order|transaction|visit|hour)\b"
    r"|\baverage (?:daily (?:room )?rate|room rate|selling price|ticket|check|fare|order value)\b|\b(?:revpar|arpu)\b"
)
_THINGS = re.compile(r"\b(?:number of|square f|headcount|staff numbers|volumes? (?:was|were|by))", re.IGNORECASE)
_CENTS = re.compile(r"\b(cents|pence)\b|\((p|c|¢)\)|(?:^| )(p|¢)$")
PER_SHARE_DECIMALS = 2  # amounts in millions are printed with one decimal at most, amounts per share with two
LARGEST_PER_SHARE = 10_000  # unless its own row says so
MOST_THINGS = 1e9  # of stores, loans or customers
MOST_SHARES = 5e10  # a count that the table's scale would take beyond this is printed in full
LARGEST_BARE_PERCENT = 1000  # without its own sign, a larger figure is an amount


class Hints(NamedTuple):
    """What one label (of a row, a column or a section) says about the figures under it."""

    stated: Stated
    percent: float
    rate: bool
    per_share: bool
    vague: bool  # a price or value that may be per share or in all
    shares: bool
    of_shares: bool  # shares are what it is about, in number or in money
    counts: bool  # things, or lengths of time
    never_scaled: bool  # a length of time or a multiple
    names_a_ratio: bool
    per_thing: bool  # money for each room, barrel or user
    bare_number: bool  # a count that does not say of what
    cents: str  # the currency whose hundredths they are


@lru_cache(maxsize=1 << 14)
def hints_of(label: str, column: bool = False) -> Hints:
    text = _EXCEPTIONS.sub("", label.lower())
    per_share = bool(PER_SHARE_WORDS.search(text)) and not _QUOTED_PER_SHARE.search(text)
    shares = bool(_SHARES.search(text)) and not re.search(
        r"\d,\d{3}|\b[1-9]\d\d\b|par value|\bvalue of\b|\bcost\b|repurchases|proceeds|payments?\b", text[:200]
    )
    names_a_ratio = bool(_RATIO_NAME.search(text))
    never_scaled = names_a_ratio or bool(_LENGTH_OR_MULTIPLE.search(text))
    counts = never_scaled or bool(_COUNT.search(text))
    if column and re.search(r"[$£€]", text):
        shares = False
    elif column and not shares:
        shares = bool(_SHARES_COLUMN.search(text)) and not (per_share or _AMOUNT.search(text) or counts)
    if per_share and shares:
        shares = not re.search(
            r"\b(?:income|earnings|loss|profit|dividends?|value|price)\)? per (?:\w+ )?weighted", text
        )
    cents = _CENTS.search(text if per_share or column else text.replace("(c)", ""))
    return Hints(
        stated=stated_scale(label),
        percent=0.01 if _PERCENT.search(text) else 1e-4 if _BASIS_POINTS.search(text) else 0.0,
        rate=bool(_RATE.search(text)),
        per_share=per_share and not shares and not _NUMERATOR.search(text),
        vague=per_share and not re.search(r"\bper\b|[ed]ps|/", text),
        shares=shares,
        of_shares=bool(_OF_SHARES.search(text)),
        counts=counts and not shares,
        never_scaled=never_scaled and not shares,
        names_a_ratio=names_a_ratio,
        per_thing=bool(_PER_THING.search(text)),
        bare_number=bool(re.search(r"\b(?:number|no\.)(?! of)", text)),
        cents=CENT_MARKS[(cents[1] or cents[2] or cents[3]).removesuffix("s")] if cents else "",
    )


class Traits(NamedTuple):
    """What holds for a whole table."""

    stated: Stated
    currency: str  # the report's
    money: bool  # it shows a currency, or is a primary statement
    coarse: bool  # it is scaled, and many of its figures have too few decimals to be per share
    per_share_title: bool
    per_share_rows: bool
    per_share_columns: bool
    of_awards: bool  # its title speaks of shares or options
    of_things: bool  # it counts something other than money


class Surroundings(NamedTuple):
    """Everything outside a cell that bears on its unit."""

    row: Hints
    column: Hints
    section: Hints
    table: Traits
    percent: float  # the scale of the run of percentages or basis points that the figure is in, or 0
    above_signs: bool  # its row comes before the first with a currency sign, and so may not be money
    signed: bool  # a currency sign is printed on its row


def counts_things(title: str) -> bool:
    """Whether a table's title says that it holds something other than money."""
    return bool(_THINGS.search(title))


def measure(figure: Figure, around: Surroundings) -> tuple[str, float]:
    """A cell's unit and scale."""
    row, column, section, table = around[:4]
    if figure.mark in PERCENT_MARKS:
        return RATIO, PERCENT_MARKS[figure.mark]
    if figure.mark in COUNT_MARKS:
        return NUMBER, 1.0
    if not figure.currency and not figure.mark and (percent := _bare_percent(figure, around)):
        return RATIO, percent
    local = row.stated.over(column.stated.over(section.stated))
    printed = figure.currency or column.stated.currency or table.stated.currency
    currency = resolve_currency(printed, table.currency) or "USD"
    if figure.mark in CENT_MARKS:
        return resolve_currency(CENT_MARKS[figure.mark], currency) + PER_SHARE, 0.01
    own = SCALE_WORDS.get(figure.mark)
    if not figure.currency and _column_or_row_counts_shares(around):
        return SHARES, own or _share_scale(figure, local, table.stated)
    if not (figure.currency or own) and _is_never_scaled(figure, around):
        return NUMBER, 1.0
    if not (own or row.stated.money) and _is_per_thing(figure, around):
        return currency, 0.01 if row.cents or column.cents else 1.0
    if not figure.currency and column.counts:
        return NUMBER, own or column.stated.money or _count_scale(figure, table)
    fine = figure.decimals >= PER_SHARE_DECIMALS
    if not own and _is_per_share(figure, around, fine):
        return currency + PER_SHARE, 0.01 if row.cents or column.cents or section.cents else 1.0
    if not figure.currency and not around.signed:
        if section.shares and not row.stated.currency:
            return SHARES, own or _share_scale(figure, local, table.stated)
        if (row.counts and not row.never_scaled) or (section.counts and not section.never_scaled):
            meant = row.stated.over(section.stated) if column.stated.currency else local  # "£000" is for the money
            return NUMBER, own or meant.money or _count_scale(figure, table)
        if row.rate and fine:
            return NUMBER, 1.0
    if fine and table.coarse and not own and not local.money and abs(figure.number) < LARGEST_BARE_PERCENT:
        return currency + PER_SHARE if around.signed or table.per_share_rows else NUMBER, 1.0
    scale = local.money or table.stated.money
    is_money = table.money or printed or local.currency or (scale and not table.of_things)
    return currency if is_money else NUMBER, own or scale or 1.0


def _bare_percent(figure: Figure, around: Surroundings) -> float:
    if abs(figure.number) * (around.percent or 0.01) >= LARGEST_BARE_PERCENT * 0.01:
        return 0.0
    if around.column.percent and not around.column.stated.money:
        return around.column.percent
    is_count = around.row.counts and not around.row.rate
    if around.percent and not (is_count or around.row.per_thing or around.row.stated.money):
        return around.percent
    return 0.0 if around.signed else around.row.percent or around.section.percent


def _is_never_scaled(figure: Figure, around: Surroundings) -> bool:
    by_section = around.section.never_scaled and not around.section.names_a_ratio  # under that come its amounts
    by_row = not around.signed and (around.row.never_scaled or by_section)
    return (around.column.never_scaled or by_row) and abs(figure.number) < LARGEST_BARE_PERCENT


def _is_per_thing(figure: Figure, around: Surroundings) -> bool:
    row, column, section, table = around[:4]
    is_money = around.signed or (table.money and not row.counts)
    return is_money and any(hints.per_thing and not hints.stated.money for hints in (row, column, section))


def _is_per_share(figure: Figure, around: Surroundings, fine: bool) -> bool:
    row, column, section, table = around[:4]
    if row.per_share and (fine or not table.per_share_columns):
        scale = row.stated.money or (table.stated.money if row.vague else None)
        return fine or (scale or 1) == 1
    if abs(figure.number) >= LARGEST_PER_SHARE:
        return False
    if column.per_share:
        return fine or not column.stated.money
    if section.per_share:
        return fine or figure.nil or bool(section.cents or row.cents or column.cents)
    return bool(row.cents or column.cents) or (table.per_share_title and fine)


def _column_or_row_counts_shares(around: Surroundings) -> bool:
    row, column, _, table = around[:4]
    if column.shares or (row.shares and not column.per_share):
        return True
    if around.above_signs and row.of_shares and not (column.per_share or row.per_share):
        return True
    if column.counts:
        return table.of_awards and column.bare_number
    return bool(table.stated.shares) and not (table.stated.money or table.money or column.per_share)


def _share_scale(figure: Figure, local: Stated, table: Stated) -> float:
    scale = local.shares or local.money or table.shares or table.money or 1.0
    return scale if abs(figure.number) * scale < MOST_SHARES or table.shares == scale else 1.0


def _count_scale(figure: Figure, table: Traits) -> float:
    """In a table with no money in it, the stated scale can only be meant for the counts."""
    scale = table.stated.money or 1.0
    return 1.0 if table.money or abs(figure.number) * scale > MOST_THINGS else scale
