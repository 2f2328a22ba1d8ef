"""Reading the entries of a campaign's journal, and rewriting them."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from bot.core.journal import Entry
from bot.core.refusal import Refusal
from bot.store.database import Database, Row
from bot.store.documents import read_entry, to_json
from bot.store.sql import (
    LONG_TEXT,
    Sql,
    on_thread_if,
)
from bot.store.story import HISTORY, StoryReader

T = TypeVar("T")


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def entry(self, campaign: int, number: int) -> Entry:
        rows = await self._database.read(
            "SELECT entry FROM journal WHERE campaign = ? AND number = ?", campaign, number
        )
        if not rows:
            raise Refusal(f"Entry {number} is not in this campaign's history. /history lists those that are.")
        return await parsed(rows[0][0])

    async def caused_by(self, campaign: int, cause: str) -> Entry | None:
        rows = await self._database.read("SELECT entry FROM journal WHERE campaign = ? AND cause = ?", campaign, cause)
        return await parsed(rows[0][0]) if rows else None

    async def called_rolls(self, campaign: int, call: int) -> list[Entry]:
        """The entries of the presses that have rolled for a call or added to a roll, oldest first."""
        rows = await self._database.read_long(
            "SELECT entry FROM journal WHERE campaign = ?1 AND number > ?2 AND ?2 = CASE"
            ' WHEN instr(entry, \'"command":"called \') OR instr(entry, \'"command":"roll the rest"\')'
            " THEN json_extract(entry, '$.options.entry') END ORDER BY number",
            *(campaign, call),
        )
        return [await parsed(text) for (text,) in rows]

    async def taken_back(self, campaign: int, numbers: list[int]) -> set[int]:
        """Those of these entries that have been undone, and not redone."""
        if not numbers:
            return set()
        return await self.story(campaign, lambda reader: set(filter(reader.is_taken_back, numbers)))

    async def history(
        self, campaign: int, before: int, most: int, *, about: int | None, member: str | None
    ) -> list[str]:
        """Return entries as JSON, newest first. With a `member`, return only public ones and their own."""
        rows = await self._database.read_long(
            f"{HISTORY} ORDER BY number DESC LIMIT ?5",
            *(campaign, before, about, member, most),
        )
        return [row[0] for row in rows]

    async def story(self, campaign: int, work: Callable[[StoryReader], T]) -> T:
        """Run `work` on a thread, with the journal as it stands now."""
        return await self._database.scan(lambda connection: work(StoryReader(connection, campaign)))

    async def rewrite(self, campaign: int, entries: Iterable[Entry]) -> None:
        """Overwrite entries, leaving nothing of what they held. Only the holder of the campaign's lock may."""
        rows: list[Row] = [(campaign, entry.number, to_json(entry)) for entry in entries]
        await self._database.write({Sql.REWRITE_ENTRY: rows, Sql.VACUUM_DUE: [()]})
        await self._database.empty_log()


def entry_row(campaign: int, entry: Entry, cause: str | None = None, text: str | None = None) -> Row:
    """Make an entry's row. In its `about` column, `?` marks a character whose part players can't see."""
    cast = {
        f"?{ref.id}" if event.traceless or (event.secret and ref is event.by) else str(ref.id)
        for event in entry.events
        for ref in (event.who, event.by)
        if ref and ref.id
    }
    about = "".join(f",{identity}" for identity in sorted(cast)) + ","
    return (campaign, entry.number, cause, entry.member.id, entry.public, about, text or to_json(entry))


async def parsed(text: str) -> Entry:
    return await on_thread_if(len(text) > LONG_TEXT, read_entry, text)
