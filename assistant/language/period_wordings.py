"""The ways in which a period is worded. They run over words joined by single spaces, so "FY21" is seen as "fy 21"."""

import calendar
import re

from assistant.language.spoken import COUNTS

MONTHS = {name.lower(): n for names in (calendar.month_name, calendar.month_abbr) for n, name in enumerate(names) if n}
MONTHS["sept"] = 9
SEASONS = {"spring": 6, "summer": 9, "holiday": 12, "christmas": 12}  # the month in which each one's quarter ends
ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "final": 4}
WEEKS = {3: (12, 13, 14, 16, 17), 6: (24, 26, 27, 28), 9: (36, 39, 40), 12: (52, 53)}
WEEKS_TO_MONTHS = {weeks: months for months, lengths in WEEKS.items() for weeks in lengths}

COUNT = rf"(?:\d\d?|{'|'.join(COUNTS)})"
QUARTERS_IN_MONTHS = "(?:3|6|9|12|three|six|nine|twelve) months"
ORDINAL = rf"(?:{'|'.join(ORDINALS)}|[1-4] (?:st|nd|rd|th))"
MONTH = rf"(?:{'|'.join(MONTHS)})"
DAY = r"[0-3]?\d(?: st| nd| rd| th)?"
YEAR = r"(?:19[89]\d|20[0-5]\d)"
FISCAL = r"(?:fye?|cy|ye|eoy|f|fiscal(?: year)?|financial year)"
A_YEAR = "(?:- )?(?:fiscal |financial )?year"
EARLIER = "(?:last|prior|previous|preceding)"
OF_A_YEAR = rf"(?= (?:of|in) (?:the |last |this )?(?:(?:year|{FISCAL}|{YEAR}|\d\d)\b|['’]))"
UNITS = r"(?:%|percent|million|billion|thousand|mm?|bn?|k|x|bps|years?|yrs?|months?|weeks?|days?|cents?)"
NOT_AN_AMOUNT = rf"(?! {UNITS}(?!\S))"
NOT_A_SMALL_AMOUNT = rf"(?! (?:- )?(?:{UNITS}|times|points?|basis|per cent|dollars|pence|bucks)(?!\S)| - q(?! \d))"
# Matched only to be passed over: a year in a label, and lengths of time that are no particular period.
NO_PERIOD = (
    rf"(?<=due ){YEAR}|{YEAR}(?= (?:s|senior|notes|bonds|debentures|convertible)(?!\S))"
    r"|(?:which|what|each|every|by|per|any|a|best|worst|(?!latest|newest)[a-z]+est) quarter(?! end| - end| [1-4]\b)"
    r"|(?<=which \d{4} )quarter|a (?:full|whole) year(?! \d| end)|5[23] (?:- )?week (?:year|high|low)"
)
WORDINGS = {
    "none": NO_PERIOD,
    "ago": rf"(?!1 |one ){COUNT} years (?:ago|earlier|before(?: that)?|back|prior)",
    "months_away": rf"{QUARTERS_IN_MONTHS} (?:ago|earlier|later|(?:before|prior)(?: that)?(?! the| to| \d))"
    rf"|(?:prior|previous|preceding) {QUARTERS_IN_MONTHS}",
    "following": "following year|year after(?: that)?",
    "earlier_close": rf"{EARLIER} {A_YEAR} (?:- )?end|end of (?:the )?{EARLIER} {A_YEAR}|{EARLIER} (?:fye|ye)(?! \d)",
    "year_before": rf"{EARLIER} {A_YEAR}|year (?:- )?(?:ago|earlier|before)",
    "iso": rf"{YEAR} - \d\d - \d\d",
    "slashed": r"\d\d? / \d\d? / (?:\d\d){1,2}",
    "date": rf"(?:{DAY} {MONTH}|{MONTH} (?:\. )?{DAY})(?: ,)?(?: {YEAR})?",
    "month": rf"(?!may (?!\d|q)){MONTH}(?: (?:of )?{YEAR})?",
    "season": rf"(?:{'|'.join(SEASONS)}) quarter",
    "closing": rf"(?:last|final|closing) (?:quarter|half|(?:3|6|three|six) months){OF_A_YEAR}"
    "|(?:back|latter) half|second (?:6|six) months",
    "quarter": rf"q [1-4]|[1-4] q|{ORDINAL} (?:- )?(?:fiscal )?quarter|quarter [1-4]",
    "glued": rf"q [1-4](?:\d\d|{YEAR})",
    "half": r"h [12]|[12] h|(?:first|second|[12] (?:st|nd)) (?:- )?half|half (?:- )?year",
    "this_half": r"(?:the|this|that|latest|current) half(?! - | year| of| a\b)|(?<=year )half|(?<=ago )half",
    "first_quarters": "first (?:2|3|two|three) quarters",
    "length": rf"(?:first )?{COUNT} (?:- )?(?:months?|weeks?)|(?<!\$ )[69] (?:m|mo|mos)",
    "to_date": "ytd|year (?:- )?to (?:- )?date|so far this year|year so far",
    "trailing": "ttm|ltm|(?:trailing|last|past) (?:12|twelve) (?:- )?months?",
    "fiscal": rf"(?:{FISCAL} (?:['’-] )?|['’] )(?:{YEAR}|\d\d)",
    "year": rf"(?<![$€£] ){YEAR}{NOT_AN_AMOUNT}|{YEAR}(?= year)",
    "short": r"(?<![$€£*x] )(?<!by )(?<!times )(?<!plus )(?<!minus )(?<!top )"
    rf"\d\d(?:{NOT_A_SMALL_AMOUNT}|(?= year (?:- )?end))",
    "whole": rf"year(?= to (?:{DAY} )?{MONTH}\b)"
    r"|(?:full|whole|entire) (?:- )?(?:fiscal )?year|(?:fiscal )?year (?:- )?end(?:ed|ing)?|fye?|ye"
    rf"|end of (?:the )?(?:fiscal )?year|(?:whole|all)(?= of (?:{FISCAL}|{YEAR})\b)"
    r"|for the (?:fiscal )?year(?! before| prior| earlier| after| -| ago| to| so far)",
    "quarterly": r"(?:the|this|that|latest|current|most recent) quarter(?! before| prior| after| last| a year)"
    r"|quarter (?:- )?end(?:ed|ing)?|quarter",
}
PIECES = re.compile(rf"(?<!\S)(?:{'|'.join(f'(?P<{kind}>{each})' for kind, each in WORDINGS.items())})(?!\S)")
JOINERS = re.compile(r"(?: (?:of|in|for|the|ended|ending|end|period|on|at|as|to|through|fiscal|year|,|-|/|'|’|\())* ")
CLOSE_JOINERS = frozenset("of in for the a".split())  # "Q1 of last year" is one period, and "Q1 on last year" two
RANGE = re.compile(r" (?:to|through|thru|until|till|-|–|- >|→) (?:the )?")
SPAN_COUNT = re.compile(
    rf"(?<!\S)(?<!fy )({COUNT}) (?:- )?(?:fiscal |full )?(years?|yrs?|y|quarters)(?!\S)"
    r"(?! - end| end| ago| earlier| before| back| prior)"
    r"|(?:(?<=latest )|(?<=last ))(three|four|five)(?= so\b| up\b| together\b| [?.,]|$)"
)
DOCUMENT = re.compile(
    rf"(?: (?:and|,) (?:fy )?{YEAR})* (?:form )?(?:10 (?:- )?[kq]s?|(?:annual )?reports?|filings?|earnings release|ar)"
    r"(?!\S)"
)

# What stands before or after a period.
NOT_YET = re.compile(r"\b(?:next|coming|than|within|inside|beyond|every) $")
YEAR_CUE = re.compile(r"(?:^|\b(?:in|for|of|since|from|to|through|and|vs|versus|between|fy|\d+|[qh]) |[-–/,.] )$")
OPENING = re.compile(r"\b(?:start|beginning) of (?:the )?$")
SINCE_OPENING = re.compile(r"\b(?:since|from) the (?:start|beginning) of $")
REPLACING = re.compile(r"\b(?:make (?:it|that)|try) $")
FALLING_DUE = re.compile(r"\b(?:due|matures?|maturing)(?: in)? $")
A_SCHEME = re.compile(
    r"(?: [a-z]+)? (?:plan|program|programme|facility|agreement|authori[sz]ation|act)"
    r"(?! assets| contrib| cost| expense| oblig)(?!\S)"
)
COMPARING = re.compile(
    r"\b(?:vs|versus|against|than|and|or|from|on|over|since|with|up|down|compar\w+|chang\w+|gr[oe]w\w*|\w+crease\w*)\b"
)
