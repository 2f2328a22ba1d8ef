"""Counts and plurals as people type them: `3 thugs`, `two crewmen`, `rat x4`."""

import re
from functools import cache
from typing import Any

import data
from bot.core.refusal import Refusal
from bot.core.text import COUNT_WORDS

_ENDINGS = (("men", "man"), ("ies", "y"), ("ves", "f"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"))


def count_pattern() -> str:
    """A regular expression for any count at the start of a text."""
    longest_first = sorted([*words()["vague"], *_counts()], key=len, reverse=True)
    return rf"(?:x ?\d{{1,9}}|\d{{1,9}}(?: ?[x×](?= ))?|{'|'.join(longest_first)})(?= )"


def split_count(text: str) -> tuple[int | None, str]:
    """Return the count that stands before or after a name, if one does, and the name."""
    if trailing := re.fullmatch(r"(?i)(.+?) (?:\(?[x×] ?|\()(\d{1,9})\)?", text):
        return int(trailing[2]), trailing[1]
    if not (leading := re.match(count_pattern(), text, re.IGNORECASE)):
        return None, text
    typed, name = leading[0].lower(), text[leading.end() :].strip()
    if typed in words()["vague"]:
        raise Refusal(f"How many is “{text}”? Give a number, such as 3 {name}.")
    return _counts().get(typed) or int(typed.strip("x× ")), re.sub(r"(?i)^more ", "", name)


def singular(name: str) -> str:
    """The name with its last word in the singular. A word that is no plural stays as it is."""
    head, space, word = name.rpartition(" ")
    if irregular := words()["singular"].get(word.lower()):
        return f"{head}{space}{word[0]}{irregular[1:]}"
    for plural, ending in _ENDINGS:
        if word.lower().endswith(plural):
            return name[: -len(plural)] + ending
    return name[:-1] if re.search(r"(?i)[^sui]s$", word) else name


def words() -> dict[str, Any]:
    listed: dict[str, Any] = data.tables("stock.toml")["words"]
    return listed


@cache
def _counts() -> dict[str, int]:
    return {**COUNT_WORDS, **words()["other_counts"]}
