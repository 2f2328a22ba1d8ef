"""Imperial dates and durations. Game time is whole seconds since 001-0000."""

import re
from fractions import Fraction

from bot.core import limits
from bot.core.refusal import Refusal
from bot.core.text import counted, fold

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
YEAR = 365 * DAY

FIRST_DATE = "001-1105"
_WEEKDAYS = ("Wonday", "Tuday", "Thirday", "Forday", "Fiday", "Sixday", "Senday")
_UNITS = {
    name: seconds
    for names, seconds in (
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", MINUTE),
        ("h hr hrs hour hours", HOUR),
        ("d day days", DAY),
        ("w wk wks week weeks", WEEK),
        ("mo mos month months", 4 * WEEK),
        ("y yr yrs year years", YEAR),
    )
    for name in names.split()
}
_DATE = re.compile(r"(\d{1,3}) ?[-/. ] ?(\d{1,4})(?: ([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)?", re.ASCII)
_AMOUNT = re.compile(r"(?<!\d)(\d++(?:\.\d++)?|\.\d++) ?([a-z]++)\.?(?: ?[,+])?(?: and)? ?", re.ASCII)


def parse_date(text: str) -> int:
    match = _DATE.fullmatch(fold(text))
    if not match or not 1 <= int(match[1]) <= 365:
        raise Refusal(f"“{text}” is not an Imperial date. Give the day (001 to 365) and year: {FIRST_DATE}.")
    hour, minute, second = int(match[3] or 8), int(match[4] or 0), int(match[5] or 0)
    return int(match[2]) * YEAR + (int(match[1]) - 1) * DAY + hour * HOUR + minute * MINUTE + second


def parse_interval(text: str, round_length: int) -> tuple[str, int]:
    """Read an interval. `1D hours` gives ("1d", 3600), and a fixed one such as `2 hours` gives ("", 7200)."""
    typed = re.sub(r"^(?:each|every|an?|per) (?=[a-z])", "1 ", fold(text))
    match = re.fullmatch(r"(\d{0,3}d\d{0,3}(?: ?[+-] ?\d{1,4})?) ([a-z]+)", typed)
    if not match:
        return "", parse_duration(typed if typed != fold(text) else text, round_length)
    return match[1], parse_duration(f"1 {match[2]}", round_length)


def parse_duration(text: str, round_length: int) -> int:
    units = _UNITS | dict.fromkeys(("r", "rd", "rds", "round", "rounds"), round_length)
    typed = fold(text)
    if re.search(r"\dd\d+(?: [a-z]|[dwy])", typed):
        raise Refusal(f"“{text}” looks like dice. Write those alone, with a unit: 1D hours. For days and hours: 1d 6h.")
    if match := re.fullmatch(r"(\d+) ?(?:h|hrs?|hours?) ?\+ ?(\d+)d", typed):
        raise Refusal(
            f"“{text}” could end in days or in dice. For days, write {match[2]} days {match[1]} hours. "
            f"For dice, write {match[2]}D+{match[1]} hours."
        )
    amounts = _AMOUNT.findall(typed)
    if not amounts or _AMOUNT.sub("", typed) or any(unit not in units for _, unit in amounts):
        raise Refusal(f"“{text}” is not a duration. Give a number and a unit: 90s, 30m, 3h, 1d 12h, 2w or 3 rounds.")
    seconds: int = round(sum(Fraction(number) * units[unit] for number, unit in amounts))
    if not 1 <= seconds <= limits.YEARS * YEAR:
        raise Refusal(f"A duration runs from 1 second to {limits.YEARS} years.")
    return seconds


def date(time: int) -> str:
    return f"{time % YEAR // DAY + 1:03}-{time // YEAR:04}"


def time_of_day(time: int) -> str:
    return f"{time % DAY // HOUR:02}:{time % HOUR // MINUTE:02}:{time % MINUTE:02}"


def stamp(time: int) -> str:
    return f"{date(time)} {time_of_day(time)}"


def short_stamp(time: int) -> str:
    return stamp(time).removesuffix(":00")


def weekday(time: int) -> str:
    day = time % YEAR // DAY
    return _WEEKDAYS[(day - 1) % 7] if day else "Holiday"


def unit_name(seconds: int) -> str:
    """The plural name of the unit that is this long. Only a round has a length that depends on the rules."""
    return max((name for name, length in _UNITS.items() if length == seconds), key=len, default="rounds")


def span(seconds: int, parts: int = 5) -> str:
    """Write seconds as `1 day 12 hours`, using at most `parts` units."""
    words = []
    for unit, length in (("year", YEAR), ("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)):
        number, seconds = divmod(seconds, length)
        if number:
            words.append(counted(number, unit))
    return " ".join(words[:parts]) or "0 seconds"
