"""Tells what a spreadsheet makes of a word from what a person corrects it to.

`word` is the cell as it is, and `spelled` the key that it had.
"""

import math
import re
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

DAY_ZERO = date(1899, 12, 30)
DAY_NUMBERS = range(36_526, 73_051)  # how a spreadsheet counts the days of this century
TRUTH_VALUES = ["true", "false", "wahr", "falsch"]
SPREADSHEET_VALUE = "|".join(
    [
        r"[-+]?\d[\d.,:/ -]*(E[-+]\d+|%| [AP]M)?",  # 815, 1.00E+05, 03/01/26, 1:30 PM
        r"\d+[. -]+\pL{3,4}([. -]+\d+)?",  # 1. Mrz
        r"\pL{3}[ -]\d\d",  # Mar-26
        r"#[A-Z/0]+[!?]?|Err:\d+",
        *map(str.upper, TRUTH_VALUES),
    ]
)
MONTHS = [  # how their names begin in western European languages
    "jan|jän|ene|gen",
    "feb|fév|fev",
    "mar|mär|mrz|mrt",
    "apr|avr|abr",
    "may|mai|mei|mag|maj",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aoû|ago",
    "sep|set",
    "oct|okt|ott|out",
    "nov",
    "dec|dez|déc|dic",
]
# As spreadsheets write them: 3/4/26, 04.03.26, 4-3-2026, 2026-03-04. A person writes 3-4-5.
DATE = r"\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d|(\d\d?[-./]){2}\d{4}|\d{4}([-./]\d\d?){2}"
TIME = r"\d+:\d\d(:\d\d)?( [AP]M)?"


def is_conversion(word: str, spelled: str | None, old_length: str) -> bool:
    """Whether this is what a spreadsheet makes of the old word."""
    if word.startswith(("#", "Err:")):
        return True
    if spelled is None:  # one or two characters never become a longer whole number
        return not (word.isdecimal() and old_length in ("1", "2") and len(word) > int(old_length))
    if word.isalpha():
        return spelled in TRUTH_VALUES
    if spelled.startswith("="):  # a formula may give anything
        return True
    if re.fullmatch(TIME, word):
        return _is_the_same_time(word, spelled)
    if re.fullmatch(DATE, word) or _month(word):
        return _is_the_same_date(word, spelled)
    if word.isdecimal() and int(word) in DAY_NUMBERS:
        day = DAY_ZERO + timedelta(int(word))
        if _is_the_same_date(day.isoformat(), spelled):
            return True
    # A spreadsheet keeps 15 digits, and may show as few as one before an exponent.
    tolerance = 0.5 if "E" in word else 1e-14
    return any(
        any(math.isclose(new, old, rel_tol=tolerance) for old in _as_numbers(spelled))
        or any(math.isclose(new, old, rel_tol=1e-6) for old in _bare_values(spelled))
        for new in _as_numbers(word)
    )


def may_be_conversion(word: str, spelled: str) -> bool:
    """Whether it is the old number rounded, or the old date with a month of another language."""
    if any(map(str.isalpha, word)):
        is_date = re.fullmatch(r"\d\d?[-./]\d+\.?", spelled)
        return bool(is_date and set(_parts(word)) & set(_parts(spelled)))
    decimals = re.search(r"[.,](\d+)%?$", word)
    half_a_step = 0.5001 * 0.1 ** len(decimals[1]) if decimals else 0.5001
    olds = [*_as_numbers(spelled), *_bare_values(spelled)]
    return len(word) < len(spelled) and any(
        abs(new - old) <= half_a_step for new in _as_numbers(word) for old in olds
    )


def _as_numbers(text: str) -> list[float]:
    """Its values with a decimal point and with a decimal comma."""
    text = re.sub(r"^\((.*)\)$", r"-\1", text)  # as accountants write a loss
    text = re.sub("[ %$€£]", "", text)
    numbers = []
    for thousands, decimal in [(",", "."), (".", ",")]:
        plain = re.sub(rf"[{thousands}](?=\d{{3}})", "", text).replace(decimal, ".")
        with suppress(ValueError):
            numbers.append(float(plain))
    return numbers


def _bare_values(text: str) -> list[float]:
    """The number behind 50%, 1 1/2 or 12:30."""
    if text.endswith("%"):
        return [number / 100 for number in _as_numbers(text)]
    fraction = re.fullmatch(r"(?:(\d+) )?(\d+)/(0*[1-9]\d*)", text)
    if fraction:
        return [float(fraction[1] or 0) + float(fraction[2]) / float(fraction[3])]
    time = re.fullmatch(r"(\d+):(\d+)(?::(\d+))?", text)
    if time:
        hours, minutes, seconds = map(float, time.groups("0"))
        return [(hours + minutes / 60 + seconds / 3600) / 24]
    return []


def _is_the_same_time(word: str, spelled: str) -> bool:
    """AM and PM apart."""
    clocks = [re.sub(" ?[ap]m$", "", text.lower()) for text in (word, spelled)]
    if ":" not in spelled or not all(map(_bare_values, clocks)):
        return False
    new, old = (_bare_values(clock)[0] for clock in clocks)
    half_days = (new - old) * 2
    if word.endswith("M") or spelled.endswith("m"):
        return math.isclose(half_days % 1, round(half_days % 1, 0), abs_tol=1e-9)
    return math.isclose(half_days, 0, abs_tol=1e-9)


def _is_the_same_date(word: str, spelled: str) -> bool:
    """The old word's numbers are still there. A date that is shown short may lose its year."""
    old = _parts(spelled)
    new = _parts(word)
    if len(old) == 3 and len(new) == 2:
        return Counter(new) <= Counter(old)
    return len(old) > 1 and Counter(old) <= Counter(new)


def _parts(text: str) -> list[int]:
    """A date's numbers, with that of a named month, and without the century."""
    numbers = [int(digits[-2:]) for digits in re.findall(r"\d+", text)]
    month = _month(text)
    return [*numbers, month] if month else numbers


def _month(text: str) -> int | None:
    for number, beginnings in enumerate(MONTHS, 1):
        if re.search(rf"(?<![a-z])(?:{beginnings})", text.lower()):
            return number
    return None
