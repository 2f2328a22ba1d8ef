"""Cleaning, comparing and writing the text that people type and paste."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

# A lookahead for "not inside brackets". It is bounded, or each comma would scan the whole line.
OUTSIDE_BRACKETS = r"(?![^()]{0,500}+\))"

_PUNCTUATION = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣－", "-") | dict.fromkeys("’‘ʼ´", "'"))
# Unicode does not count a stroke as an accent.
_STROKES = str.maketrans("øØłŁđĐ", "oOlLdD")
_BREAKS = re.compile(r"[\t\n\r\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
_ACCENT = re.compile("[\u0300-\u036f]")
_PIECE = 1000
_NUMBERED_NAME = re.compile(r"(.+) ([1-9][0-9]{0,5})")

_NUMBER_WORDS = (
    "one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
COUNT_WORDS = {"a": 1} | {word: number for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
# A pattern for a count in figures or in words, which `read_count` reads.
COUNT = "|".join(["[0-9]{1,6}", *sorted(COUNT_WORDS, key=len, reverse=True)])


def clean(text: str) -> str:
    """Make text one printable line. A tab or line break becomes two spaces, which still separate items."""
    return _normalized("NFC", _INVISIBLE.sub("", _BREAKS.sub("  ", text))).strip()


def _normalized(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Normalize in pieces, since a long run of accents takes quadratic time."""
    return "".join(unicodedata.normalize(form, text[at : at + _PIECE]) for at in range(0, len(text), _PIECE))


def has_words(text: str) -> bool:
    """Whether text has a letter or a digit."""
    return re.search(r"[^\W_]", text) is not None


def is_printable(text: str) -> bool:
    """Whether text has no control character or lone surrogate, which nothing typed can have."""
    return not re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text)


def straighten(text: str) -> str:
    """Replace pasted dashes and curly apostrophes with their keyboard forms."""
    return text.translate(_PUNCTUATION)


@lru_cache(maxsize=4096)
def unaccented(text: str) -> str:
    return "".join(
        letter for letter in _normalized("NFKD", text.translate(_STROKES)) if not unicodedata.combining(letter)
    )


def searchable(text: str) -> str:
    """The form in which text is searched: without case or accents. It is quick enough for a whole journal."""
    return (text if text.isascii() else _ACCENT.sub("", _normalized("NFKD", text.translate(_STROKES)))).casefold()


def squeeze(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which names are compared."""
    return squeeze(straighten(text).casefold())


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """The form in which game terms are compared: `First aid` is `first-aid`."""
    return re.sub(r"[\s_-]", "", fold(text))


def pick(typed: str, terms: Iterable[str]) -> str | None:
    return next((term for term in terms if key(term) == key(typed)), None)


def nearest(typed: str, terms: Iterable[str], *, most: int = 3, likeness: float = 0.6) -> list[str]:
    """The terms that a mistyped word may have meant, likeliest first. `likeness` runs from 0 (any) to 1 (the same)."""
    return difflib.get_close_matches(typed, terms, most, likeness)


def read_count(text: str) -> int:
    return COUNT_WORDS.get(text.lower()) or int(text)


def split_number(name: str) -> tuple[str, int]:
    """Split a name such as Guard 2 into Guard and 2. The number of a name that has none is 0."""
    numbered = _NUMBERED_NAME.fullmatch(name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 0)


def listing(words: Iterable[str], last: str = "or") -> str:
    *most, final = [*words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
