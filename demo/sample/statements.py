"""The sample's financial statements and notes, a page each."""

from reportlab.platypus import Flowable

from demo.sample import figures as f
from demo.sample.figures import YEARS, per, total
from demo.sample.typeset import CENTRED, HEADING, SUBHEADING, TITLE, Row, prose, rows, table, total_row

YEAR_ENDED = "Year Ended December 31,"


def _statement(title: str, scale: str, body: Flowable) -> list[Flowable]:
    return [
        *prose(f.COMPANY.upper(), title, style=TITLE),
        *prose(scale, style=CENTRED),
        body,
        *prose("See the accompanying notes to the consolidated financial statements.", style=CENTRED),
    ]


def income_statement() -> list[Flowable]:
    earnings_per_share = {label: per(f.NET_INCOME, shares) for label, shares in f.SHARES.items()}
    body = [
        Row("Net sales:"),
        *rows(f.SALES, dollars=True),
        total_row("Total net sales", f.NET_SALES),
        Row("Cost of sales", f.COST_OF_SALES),
        total_row("Gross profit", f.GROSS_PROFIT),
        Row("Operating expenses:"),
        *rows(f.EXPENSES),
        total_row("Total operating expenses", total(*f.EXPENSES.values())),
        total_row("Operating income", f.OPERATING_INCOME),
        *rows(f.NON_OPERATING, indent=0),
        total_row("Income before income taxes", f.PRETAX_INCOME),
        Row("Provision for income taxes", f.INCOME_TAXES),
        total_row("Net income", f.NET_INCOME, dollars=True),
        Row("Earnings per share:"),
        *rows(earnings_per_share, dollars=True, decimals=2),
        Row("Weighted-average shares outstanding:"),
        *rows(f.SHARES, decimals=1),
        Row("Dividends declared per share", f.DIVIDENDS_PER_SHARE, dollars=True, decimals=2),
    ]
    scale = "(In millions, except per share amounts)"
    return _statement("CONSOLIDATED STATEMENTS OF INCOME", scale, table(YEAR_ENDED, YEARS, body))


def balance_sheet() -> list[Flowable]:
    body = [
        Row("ASSETS"),
        Row("Current assets:"),
        *rows(f.CURRENT_ASSETS, dollars=True),
        total_row("Total current assets", total(*f.CURRENT_ASSETS.values())),
        *rows(f.LONG_TERM_ASSETS, indent=0),
        total_row("Total assets", total(*f.CURRENT_ASSETS.values(), *f.LONG_TERM_ASSETS.values()), dollars=True),
        Row("LIABILITIES AND SHAREHOLDERS’ EQUITY"),
        Row("Current liabilities:"),
        *rows(f.CURRENT_LIABILITIES, dollars=True),
        total_row("Total current liabilities", total(*f.CURRENT_LIABILITIES.values())),
        *rows(f.LONG_TERM_LIABILITIES, indent=0),
        total_row("Total liabilities", f.LIABILITIES),
        Row("Shareholders’ equity:"),
        *rows(f.EQUITY),
        total_row("Total shareholders’ equity", total(*f.EQUITY.values())),
        total_row("Total liabilities and shareholders’ equity", total(f.LIABILITIES, *f.EQUITY.values()), dollars=True),
    ]
    return _statement("CONSOLIDATED BALANCE SHEETS", "(In millions)", table("December 31,", YEARS[:2], body))


def cash_flow_statement() -> list[Flowable]:
    body = [
        Row("Cash flows from operating activities:"),
        Row("Net income", f.NET_INCOME, indent=1, dollars=True),
        Row("Adjustments to reconcile net income to net cash:", indent=1),
        *rows(f.ADJUSTMENTS, indent=2),
        Row("Changes in operating assets and liabilities:", indent=1),
        *rows(f.WORKING_CAPITAL, indent=2),
        total_row("Net cash provided by operating activities", f.OPERATING_CASH),
        Row("Cash flows from investing activities:"),
        *rows(f.INVESTING),
        total_row("Net cash used in investing activities", total(*f.INVESTING.values())),
        Row("Cash flows from financing activities:"),
        *rows(f.FINANCING),
        total_row("Net cash used in financing activities", total(*f.FINANCING.values())),
        Row("Net increase (decrease) in cash and cash equivalents", f.CASH_CHANGE),
        Row("Cash and cash equivalents at beginning of year", f.OPENING_CASH),
        total_row("Cash and cash equivalents at end of year", f.CLOSING_CASH, dollars=True),
    ]
    return _statement("CONSOLIDATED STATEMENTS OF CASH FLOWS", "(In millions)", table(YEAR_ENDED, YEARS, body))


def _breakdown(caption: str, lines: f.Lines, total_label: str) -> list[Flowable]:
    body = [*rows(lines, indent=0, dollars=True), total_row(total_label, total(*lines.values()), dollars=True)]
    return [*prose(caption), table(YEAR_ENDED, YEARS, body)]


def segment_note() -> list[Flowable]:
    return [
        *prose("NOTES TO CONSOLIDATED FINANCIAL STATEMENTS", style=HEADING),
        *prose("Note 1. Segment Information", style=SUBHEADING),
        *prose("We report three segments. Corporate costs and restructuring charges are not allocated to them."),
        *_breakdown("Net sales by segment were as follows (in millions):", f.SEGMENT_SALES, "Total net sales"),
        *_breakdown(
            "Operating income by segment was as follows (in millions):", f.SEGMENT_INCOME, "Total operating income"
        ),
        *_breakdown("Net sales by geographic region were as follows (in millions):", f.REGION_SALES, "Total net sales"),
    ]


def debt_and_quarterly_notes() -> list[Flowable]:
    quarters = [f"{month}, 2025" for month in ("Mar. 31", "Jun. 30", "Sep. 30", "Dec. 31")]
    return [
        *prose("Note 2. Debt", style=SUBHEADING),
        *prose(
            "In June 2025 we issued $150 million of senior notes that bear interest at 4.6% and mature in 2032. We "
            "also have a revolving credit facility of $750 million, which was undrawn at December 31, 2025."
        ),
        *prose("Note 3. Quarterly Financial Data (Unaudited)", style=SUBHEADING),
        *prose("Results for each quarter were as follows (in millions):"),
        table("Three Months Ended", quarters, rows(f.QUARTERS, indent=0, dollars=True)),
    ]
