"""What a document is, and its fiscal calendar, from what it says."""

import re
from calendar import monthrange
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

from index.meaning.blocks import Block, Grid, Text
from index.meaning.figures import DOLLAR, parse_figure
from index.meaning.periods import DATE, LENGTH, Calendar, When, end_date, read_date, read_length, read_when, weeks_in
from index.meaning.scales import currency_in
from index.report import Period, Profile

COVER_PAGES = 16  # an annual report may wrap its filing in a letter to shareholders
OPENING_CHARACTERS = 2500
TITLE_CHARACTERS = 600  # a document names its kind by then; later it may be naming another
FEWEST_MENTIONS = 8  # of a name that is not on the first page; an adviser or registrar gets fewer
LONGEST_NAME = 70
_FORM = re.compile(r"\bform (10-k|10-q|8-k|20-f|40-f|6-k)\b")
_FILED = re.compile(r"washington,? d\.? ?c|name of registrant", re.IGNORECASE)
_COVER_PERIOD = re.compile(r"for the (?:fiscal year|year|quarterly period|quarter|period) ended")
_RELEASE = re.compile(
    r"\b(?:reports?|announces?|delivers?)\b.{0,120}\b(?:results|quarter|earnings)|(?:press|news|earnings) release"
)
_LEGAL_FORM = (
    r"(?:Inc|INC|Corp(?:oration)?|CORP(?:ORATION)?|plc|PLC|Plc|Limited|LIMITED|Ltd|LTD|S\.?A|AG|N\.?V|SE|International)"
)
_COMPANY = re.compile(rf"(?:(?:[A-Z\de][\w&’'.-]*[A-Z\w]|&),? ){{1,5}}?{_LEGAL_FORM}\b(?: {_LEGAL_FORM}\b)?\.?")
_BOILERPLATE = re.compile(
    r"exchange|securities|united states|washington|\bform\b|report|commission|^[bn]se |^pvt|^private|\bllp\b", re.I
)
_HOME_DOLLARS = {
    r"\b(?:nyse|nasdaq|new york stock exchange|securities and exchange commission)\b": "USD",
    r"\b(?:tsx|toronto stock exchange)\b": "CAD",
    r"\b(?:asx|australian securities exchange)\b": "AUD",
}
_NOT_NAME = re.compile(
    r"^(?:(?:The|THE|Of|OF|To|For|And|Annual|ANNUAL|Report|REPORT|Accounts|Directors|Members|e[a-z]+|\d{2,}),? )+"
)
_TICKER = re.compile(
    r"\b(?:NYSE|NASDAQ|Nasdaq|LSE|AIM|ASX|TSX|TASE)[\w /]{0,22}: ?([A-Z][A-Z.]{0,5})\b|\bsymbol,? (?:is "
    r"|of )?[“\"‘]?([A-Z]{1,5})\b"
)
_LISTING = re.compile(
    r"\b(?:[Ss]tock|[Ss]hares?|STOCK)\b.{0,60}? ([A-Z]{1,5}) (?:The |THE )?(?:New York|N(?:asdaq|ASDAQ|EW YORK))"
)
_NAMED_CURRENCY = re.compile(
    r"(?:presented|expressed|stated|reported) in ((?:\w+ )?(?:\w+ )?dollars)|\((in (?:\w+ of )?\w+ dollars)"
)


def read_profile(blocks: list[Block]) -> tuple[Profile, Calendar]:
    texts = [block for block in blocks if isinstance(block, Text)]
    grids = [block for block in blocks if isinstance(block, Grid)]
    everything = _joined(texts)
    lower = everything.lower()
    kind, cover = _kind(texts, lower)
    headers = [f"{grid.stub} {column}".lower() for grid in grids for column in grid.columns]
    reported = _cover_period(_joined(cover).lower(), kind) or _main_period(headers, lower, kind)
    if not kind and reported and reported.month:
        kind = "annual report" if reported.months == 12 else "interim report"
    calendar = _calendar(reported, headers, lower)
    period = calendar.period(reported) if reported else None
    if period and calendar.month <= 3 and _names_year_by_its_start(period, headers, lower):
        calendar = replace(calendar, lag=1)
        period = replace(period, fiscal_year=period.fiscal_year - 1)
    ticker = _LISTING.search(_joined(cover)) or _TICKER.search(everything)
    symbol = ticker[ticker.lastindex or 0].rstrip(".") if ticker else ""
    return Profile(_company(cover, everything), kind, period, _currency(grids, lower, bool(cover)), symbol), calendar


def _kind(texts: list[Text], lower: str) -> tuple[str, list[Text]]:
    """The kind of document, and the text of its cover if it is a filing."""
    for page in range(1, COVER_PAGES + 1):
        on_page = [text for text in texts if text.page == page]
        cover = _joined(on_page)
        form = _FORM.search(cover.lower())
        if form and form.start() < TITLE_CHARACTERS and _FILED.search(cover, 0, OPENING_CHARACTERS):
            return form[1].upper(), on_page
    opening = lower[:OPENING_CHARACTERS]
    if re.search(r"annual\s+(?:financial\s+)?report", opening[:TITLE_CHARACTERS]):
        return "annual report", []
    if _RELEASE.search(opening):
        return "earnings release", []
    return "annual report" if "annual report" in opening else "", []


def _cover_period(cover: str, kind: str) -> When | None:
    found = _COVER_PERIOD.search(cover)
    printed = DATE.search(cover, found.end(), found.end() + 60) if found else None
    return read_date(printed)._replace(months=3 if kind == "10-Q" else 12, flow=True) if printed else None


def _main_period(headers: list[str], lower: str, kind: str) -> When | None:
    """The latest of the periods that head many columns."""
    whens = [read_when(header, True) for header in headers]
    whens += [when for when, _ in _spans(lower[:200_000])]
    dated = Counter(end for when in whens if (end := end_date(when)))
    spanned = {end_date(when) for when in whens if when.months}
    dated = Counter({end: count for end, count in dated.items() if end in spanned}) or dated
    if not dated:
        years = Counter(when.year for when in whens if when.year)
        common = [year for year, count in years.items() if count >= 0.6 * max(years.values())]
        return When(max(common), months=12) if common and kind == "annual report" else None
    end = max(end for end, count in dated.items() if count >= 0.3 * max(dated.values()))
    lengths = {when.months for when in whens if end_date(when) == end and when.months}
    return When(
        end.year,
        end.month,
        end.day,
        12 if kind == "annual report" else 12 if 12 in lengths else min(lengths, default=12),
        flow=True,
    )


def _spans(text: str) -> list[tuple[When, int]]:
    """Each "N months ended DATE", with its length in weeks."""
    spans = []
    for ended in re.finditer(r"ended,? ", text):
        printed = DATE.match(text, ended.end())
        lengths = list(LENGTH.finditer(text, max(0, ended.start() - 24), ended.end()))
        if printed and lengths and (when := read_date(printed).over(read_length(lengths[-1]))).month and when.months:
            spans.append((when, weeks_in(lengths[-1])))
    return spans


def _calendar(reported: When | None, headers: list[str], lower: str) -> Calendar:
    annual = reported is None or reported.months == 12
    end = end_date(reported) if reported else None
    if end and annual:
        month = _nearest_month_end(end)
    else:
        votes: Counter[int] = Counter()
        for when, weeks in _spans("\n".join([*headers, lower])):
            if when.months in (6, 9, 12) and (day := end_date(when._replace(year=when.year or 2001))):
                votes[_nearest_month_end(day + timedelta(weeks=52 - weeks))] += 1
        named = re.search(r"(first|second|third|fourth)[ -]quarter", lower[:OPENING_CHARACTERS])
        if not votes and end and named:
            votes[_nearest_month_end(end + timedelta(weeks=52 - 13 * (read_when(named[0]).quarter or 4)))] = 1
        if not votes:
            return Calendar(annual=annual)
        month = votes.most_common(1)[0][0]
    calendar = Calendar(month, monthrange(2000, month)[1], annual=annual, known=True)
    return replace(calendar, quarter=calendar.place(end)[1]) if end else calendar


def _nearest_month_end(day: date) -> int:
    return (day - timedelta(days=15)).month


def _names_year_by_its_start(period: Period, headers: list[str], lower: str) -> bool:
    """Retailers differ: the year to January 2023 is fiscal 2023 to some and fiscal 2022 to others."""
    names = Counter(int(year) for year in re.findall(r"fiscal (?:year )?(\d{4})", lower))
    names.update(when.year for header in headers if (when := read_when(header, True)).year and not when.month)
    return names[period.fiscal_year] < 0.4 * names[period.fiscal_year - 1] and names[period.fiscal_year - 1] > 2


def _company(cover: list[Text], everything: str) -> str:
    if named := re.search(r"([^\n]+)\s\(?exact name of", _joined(cover), re.IGNORECASE):
        name = re.sub(r"^.*(?:file (?:number|no)\W*[\d -]+|_{2,})", "", named[1], flags=re.IGNORECASE).strip(" (")
        if 1 < len(name) < LONGEST_NAME:
            return name.replace(" .", ".")
    displayed = [text for text in cover if text.prominence and not _BOILERPLATE.search(text.text)]
    if displayed:
        return max(displayed, key=lambda text: text.prominence).text[:LONGEST_NAME]
    names = [_NOT_NAME.sub("", found[0]) for found in _COMPANY.finditer(everything[:150_000])]
    names = [name for name in names if " " in name and not _BOILERPLATE.search(name)]
    counts = Counter(name.lower().rstrip(".") for name in names)
    opening = everything[:OPENING_CHARACTERS].lower()

    def weight(name: str) -> int:
        key = name.lower().rstrip(".")
        word = key.split()[0]  # a headline leaves out the legal form
        introduced = key in opening or word in opening[:TITLE_CHARACTERS].split() or opening.count(f"{word} ") > 2
        return counts[key] * (FEWEST_MENTIONS if introduced else 1)

    return max((name for name in names if weight(name) >= FEWEST_MENTIONS), key=weight, default="")


def _joined(texts: list[Text]) -> str:
    return "\n".join(text.text for text in texts)


def _currency(grids: list[Grid], lower: str, filed: bool) -> str:
    votes: Counter[str] = Counter()
    for grid in grids:
        signs = {figure.currency for row in grid.rows[:4] for cell in row.cells if (figure := parse_figure(cell.text))}
        votes.update({currency_in(" ".join([grid.stub, *grid.columns])), *signs} - {""})
    if not votes:
        votes.update(
            currency_in(sign) for sign in re.findall(r"[$£€₹](?= ?\d)|\b(?:rs|chf|mad|dh|dirhams|rupees)\b", lower)
        )
    currency = votes.most_common(1)[0][0] if votes else ""
    if currency != DOLLAR:
        return currency
    named = Counter(currency_in(found[1] or found[2]) for found in _NAMED_CURRENCY.finditer(lower))
    del named[DOLLAR]
    if not named and not filed:  # then the dollar of the place where it is listed
        named.update(code for place, code in _HOME_DOLLARS.items() for _ in re.findall(place, lower))
    return named.most_common(1)[0][0] if named else "USD"
