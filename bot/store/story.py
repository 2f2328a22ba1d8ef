"""Reading a campaign's journal for its story, and searching it. Each reader lasts for one long read."""

import sqlite3
from collections.abc import Iterator
from functools import cached_property

from bot.core.journal import Entry
from bot.store.documents import read_entry
from bot.store.searching import values_of

# A campaign's entries before a number. With ?3, those about that character. With ?4, those that that member may see.
HISTORY = (
    "SELECT entry FROM journal WHERE campaign = ?1 AND number < ?2 AND (?4 IS NULL OR public OR member = ?4)"
    " AND (?3 IS NULL OR instr(about, ',' || ?3 || ',') OR (?4 IS NULL AND instr(about, ',?' || ?3 || ',')))"
)


class StoryReader:
    def __init__(self, connection: sqlite3.Connection, campaign: int) -> None:
        self._connection, self._campaign = connection, campaign

    def closes(self) -> list[Entry]:
        """The entries that may have closed a chapter, oldest first."""
        sql = f"SELECT entry FROM {self._by_index('chapters')} ORDER BY number"
        return [read_entry(text) for (text,) in self._connection.execute(sql, (self._campaign,))]

    def newest(self, after: int, through: int, member: str | None) -> Iterator[Entry]:
        """The entries that may be part of the story, newest first. With a `member`, only public ones and their own."""
        sql = (
            f"SELECT entry FROM {self._by_index('story')} AND number > ?2 AND number <= ?3"
            " AND (?4 IS NULL OR public OR member = ?4) ORDER BY number DESC"
        )
        return (read_entry(text) for (text,) in self._connection.execute(sql, (self._campaign, after, through, member)))

    def is_taken_back(self, number: int) -> bool:
        """Follow an entry through each undo and redo of it."""
        undone = False
        while number in self._reversals:
            number, undone = self._reversals[number], not undone
        return undone

    def first_appearances(self, after: int, through: int, most: int) -> list[Entry]:
        """For each character who openly had a part in the `most` latest of these public entries, one such entry."""
        rows = self._connection.execute(
            "SELECT number, about FROM journal WHERE campaign = ? AND number > ? AND number <= ? AND public"
            " ORDER BY number DESC LIMIT ?",
            (self._campaign, after, through, most),
        )
        numbers = {
            identity: number
            for number, about in rows.fetchall()
            for identity in about.split(",")
            if identity.isdecimal() and not self.is_taken_back(number)
        }
        return [self._entry(number) for number in sorted(set(numbers.values()))]

    def latest(self, after: int, through: int, most: int, about: int | None) -> Iterator[Entry]:
        """The `most` latest of these public entries, newest first. With `about`, those that that character was in."""
        sql = (
            "SELECT entry FROM journal WHERE campaign = ?1 AND number > ?2 AND number <= ?3 AND public"
            " AND (?5 IS NULL OR instr(about, ',' || ?5 || ',')) ORDER BY number DESC LIMIT ?4"
        )
        rows = self._connection.execute(sql, (self._campaign, after, through, most, about))
        return (read_entry(text) for (text,) in rows)

    def holding(self, words: list[str], before: int, *, about: int | None, member: str | None) -> Iterator[Entry]:
        """The entries whose stored values hold all these `searchable` words, newest first. Some may be secret there."""
        rows = self._connection.execute(
            f"{HISTORY} AND (entry LIKE ?5 OR unaccented LIKE ?5) ORDER BY number DESC",
            (self._campaign, before, about, member, f"%{max(words, key=len)}%"),
        )
        for (text,) in rows:
            values = values_of(text)
            if all(word in values for word in words):
                yield read_entry(text)

    @cached_property
    def _reversals(self) -> dict[int, int]:
        """The undo that took each entry back or, for an undo, the redo that did."""
        sql = (
            "SELECT CASE json_extract(entry, '$.events[0].kind')"
            " WHEN 'undone' THEN json_extract(entry, '$.events[0].facts.entry')"
            f" WHEN 'redone' THEN json_extract(entry, '$.options.entry') END, number FROM {self._by_index('reversals')}"
        )
        rows = self._connection.execute(sql, (self._campaign,))
        return {earlier: later for earlier, later in rows if isinstance(earlier, int) and earlier < later}

    def _entry(self, number: int) -> Entry:
        sql = "SELECT entry FROM journal WHERE campaign = ? AND number = ?"
        return read_entry(self._connection.execute(sql, (self._campaign, number)).fetchone()[0])

    def _by_index(self, name: str) -> str:
        """A campaign's rows in a partial index. Its condition is read from the schema, so that it is written once."""
        [definition] = self._connection.execute("SELECT sql FROM sqlite_master WHERE name = ?", (name,)).fetchone()
        return f"journal INDEXED BY {name} WHERE campaign = ?1 AND ({definition.partition('WHERE')[2]})"
