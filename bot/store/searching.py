"""The part of a stored entry that is searched, and the SQL function that lets LIKE find its accented words."""

import re
import sqlite3

from bot.core.text import searchable

_KEY = re.compile(r'"\w++":')


def values_of(entry: str) -> str:
    """An entry's stored values, without case or accents."""
    return searchable(_KEY.sub("", _without_its_image(entry)))


def add_functions(connection: sqlite3.Connection) -> None:
    """Any connection that writes the journal needs `unaccented`, for the column of that name."""
    connection.create_function("unaccented", 1, _unaccented, deterministic=True)


def _unaccented(entry: bytes) -> str:
    """Each of an entry's strings that goes beyond ASCII, without case or accents. A damaged entry may be any bytes."""
    strings = dict.fromkeys(_without_its_image(entry.decode(errors="replace")).split('"'))
    return searchable(" ".join(text for text in strings if not text.isascii()))


def _without_its_image(entry: str) -> str:
    return entry.partition(',"image":')[0]
