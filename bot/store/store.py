"""Reading and writing campaigns. Those in play are kept in memory, so a command reads nothing from disk."""

import asyncio
import sqlite3
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import Self, TypeVar

from bot.engine import limits
from bot.engine.journal import Entry
from bot.engine.refusal import Refusal
from bot.store import loading
from bot.store.database import Database, Row, Unsaved, Write
from bot.store.documents import read_entry, written
from bot.store.records import Delivery, Posting, Record, Seat
from bot.store.snapshot import ENTRY_SIZES, Snapshot

T = TypeVar("T")

# Campaigns and characters kept in memory, at about 5 KiB each. The largest campaign must fit.
_REMEMBERED = limits.CHARACTERS + 100
_BUTTON_DAYS = 400
_UPLOAD_DAYS = 1
_CHUNK = 500
# Every campaign's writes wait for the one in hand, so a long job is cut into writes of about this many bytes.
_BATCH = limits.MIB
# Parsing or writing more than this goes off the event loop.
_LONG_TEXT = 50_000
_MANY = 50
_OLDER_THAN = "made < strftime('%s', 'now') - ? * 86400"
_REPLACE_BUTTONS = (
    'SELECT 1 FROM offers WHERE offers.campaign = uploads.campaign AND instr(body, \'"command":"replace"\')'
    f" AND made >= strftime('%s', 'now') - {_UPLOAD_DAYS} * 86400"
)


class Sql(Enum):
    """Every statement that writes, in the order that a transaction runs them.

    A campaign that is being imported or erased is detached: its server is a tilde and its id, so nothing finds it.
    """

    DETACH = "UPDATE campaigns SET server = '~' || id WHERE id = ?"
    ERASE_ENTRIES = "DELETE FROM journal WHERE campaign = ? AND number <= ?"
    ERASE_OFFERS = "DELETE FROM offers WHERE campaign = ? AND reply = ?"
    ERASE = "DELETE FROM campaigns WHERE id = ?"
    CREATE = (
        "INSERT INTO campaigns (seat, scene, id, server) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT (id) DO UPDATE SET seat = ?1, scene = ?2, server = ?4"
    )
    UPDATE = "UPDATE campaigns SET seat = ?, scene = ? WHERE id = ?"
    REMOVE_CHARACTER = "DELETE FROM characters WHERE campaign = ? AND id = ?"
    CHARACTER = "INSERT OR REPLACE INTO characters VALUES (?, ?, ?)"
    ENTRY = "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)"
    QUEUE = "INSERT INTO outbox VALUES (?, ?, ?, ?)"
    SENT = "DELETE FROM outbox WHERE campaign = ? AND number = ?"
    OFFERS = "INSERT OR IGNORE INTO offers (campaign, reply, body) SELECT id, ?2, ?3 FROM campaigns WHERE id = ?1"
    EXPIRE_OFFERS = f"DELETE FROM uploads WHERE campaign = ? AND NOT EXISTS ({_REPLACE_BUTTONS})"
    BOARD = "INSERT OR REPLACE INTO boards SELECT id, ?2, ?3, ?4 FROM campaigns WHERE id = ?1"
    UPLOAD = "INSERT OR REPLACE INTO uploads VALUES (?, ?)"


class Store:
    def __init__(self, database: Database, *, remember: bool) -> None:
        self._database = database
        self._room = _REMEMBERED if remember else 0
        self._remembered: OrderedDict[str, Record] = OrderedDict()
        self._importing: set[int] = set()

    @classmethod
    async def open(cls, path: Path, *, remember: bool, patience: float = 5) -> Self:
        """Only a process that has claimed the database may `remember` what it read."""
        return cls(await Database.open(path, Sql, patience), remember=remember)

    async def close(self) -> None:
        await self._database.close()

    # Campaigns

    def remembered(self, server: str) -> Record | None:
        if record := self._remembered.get(server):
            self._remembered.move_to_end(server)
        return record

    async def load(self, server: str, *, keep: bool = False) -> Record | None:
        """Only the holder of a server's lock may `keep` what it reads: another's could be stale by then."""
        if record := self.remembered(server):
            return record
        rows = await self._database.read(
            "SELECT campaigns.id, seat, scene, body FROM campaigns LEFT JOIN characters ON campaign = campaigns.id"
            " WHERE server = ?",
            server,
        )
        if not rows:
            return None
        (identity, seat, scene, _), bodies = rows[0], [row[3] for row in rows if row[3] is not None]
        record = await _aside(sum(map(len, bodies)) > _LONG_TEXT, loading.record, identity, server, seat, scene, bodies)
        if keep:
            self._remember(record)
        return record

    async def save(
        self,
        record: Record,
        entry: Entry,
        changed: Iterable[int],
        *,
        cause: str,
        queue: Delivery | None,
        offers: tuple[str, str] | None = None,
        founding: list[Row] | None = None,
        replacing: int | None = None,
    ) -> None:
        """The state, the entry, its line in the log and its buttons, in one transaction.

        A new campaign is `founding`, with any journal that it brings.
        """
        seat, characters, changed = record.seat, record.campaign.characters, list(changed)

        def rows() -> Write:
            head = (written(seat), written(record.campaign.scene), seat.id)
            return {
                Sql.DETACH: [(replacing,)] if replacing else [],
                Sql.UPDATE if founding is None else Sql.CREATE: [head if founding is None else (*head, seat.server)],
                Sql.REMOVE_CHARACTER: [(seat.id, each) for each in changed if each not in characters],
                Sql.CHARACTER: [(seat.id, each, written(characters[each])) for each in changed if each in characters],
                Sql.ENTRY: [*(founding or ()), entry_row(seat.id, entry, cause)],
                Sql.QUEUE: [(seat.id, entry.number, *queue)] if queue else [],
                Sql.OFFERS: [(seat.id, *offers)] if offers else [],
            }

        write = await _aside(len(changed) + len(entry.events) > _MANY, rows)
        self._forget(seat.server)
        await self._database.write(write)
        self._remember(record)
        if replacing:
            await self._purge(replacing)

    async def erase(self, seat: Seat) -> None:
        self._forget(seat.server)
        await self._database.write({Sql.DETACH: [(seat.id,)]})
        await self._purge(seat.id)

    async def snapshot(self, campaign: int, work: Callable[[Snapshot], T]) -> T:
        """Run `work` on a thread, with the campaign as it stands now."""
        return await self._database.scan(lambda connection: work(Snapshot(connection, campaign)))

    @asynccontextmanager
    async def importing(self, campaign: int, journal: Iterator[Row]) -> AsyncIterator[None]:
        """Write a new campaign's journal, a batch at a time. It stays only if the campaign is saved inside."""
        self._importing.add(campaign)
        try:
            await self._database.write({Sql.CREATE: [("{}", "{}", campaign, f"~{campaign}")]})
            while batch := await asyncio.to_thread(_batch, journal, lambda row: len(row[-1])):
                await self._database.write({Sql.ENTRY: batch})
            yield
        except Exception:
            await self._purge(campaign)
            raise
        finally:
            self._importing.remove(campaign)

    async def tidy(self) -> None:
        """Drop old buttons and uploads, and finish any erasing that a crash or a full disk cut short."""
        for (campaign,) in await self._database.read("SELECT id FROM campaigns WHERE server GLOB '~*'"):
            if campaign not in self._importing:
                await self._purge(campaign)
        await self.expire_offers()

    async def _purge(self, campaign: int) -> None:
        """Erase a detached campaign. If that fails, `tidy` comes back to it."""
        with suppress(Unsaved):
            if not await self._database.read("SELECT 1 FROM campaigns WHERE id = ? AND server GLOB '~*'", campaign):
                return
            sizes = iter(await self._scan(ENTRY_SIZES, campaign))
            while batch := _batch(sizes, lambda row: row[1]):
                await self._database.write({Sql.ERASE_ENTRIES: [(campaign, batch[-1][0])]})
            await self._erase_offers("campaign = ?", campaign)
            await self._database.write({Sql.ERASE: [(campaign,)]})
            # The write-ahead log would otherwise go on holding what was erased.
            await self._database.empty_log()

    async def _scan(self, sql: str, *values: object) -> list[Row]:
        def fetch(connection: sqlite3.Connection) -> list[Row]:
            return list(connection.execute(sql, values))

        return await self._database.scan(fetch)

    def _remember(self, record: Record) -> None:
        self._forget(record.seat.server)
        self._remembered[record.seat.server] = record
        self._room -= 1 + len(record.campaign.characters)
        while self._room < 0:
            self._forget(next(iter(self._remembered)))

    def _forget(self, server: str) -> None:
        if record := self._remembered.pop(server, None):
            self._room += 1 + len(record.campaign.characters)

    # The journal

    async def entry(self, campaign: int, number: int) -> Entry:
        rows = await self._database.read(
            "SELECT entry FROM journal WHERE campaign = ? AND number = ?", campaign, number
        )
        if not rows:
            raise Refusal(f"Entry {number} is not in this campaign's history. /history lists those that are.")
        return await _entry(rows[0][0])

    async def caused_by(self, campaign: int, cause: str) -> Entry | None:
        rows = await self._database.read("SELECT entry FROM journal WHERE campaign = ? AND cause = ?", campaign, cause)
        return await _entry(rows[0][0]) if rows else None

    async def reversal(self, campaign: int, number: int) -> int | None:
        """The undo that took an entry back or, if the entry is an undo, the redo that did."""
        rows = await self._scan(
            "SELECT number FROM journal WHERE campaign = ?1 AND number > ?2 AND ?2 = CASE"
            " WHEN instr(entry, '\"undone\"') THEN json_extract(entry, '$.events[0].facts.entry')"
            " WHEN instr(entry, '\"redone\"') THEN json_extract(entry, '$.options.entry') END LIMIT 1",
            *(campaign, number),
        )
        return rows[0][0] if rows else None

    async def history(
        self, campaign: int, before: int, most: int, *, about: int | None, member: str | None
    ) -> list[str]:
        """Newest first. With a `member`, only what is public or their own."""
        rows = await self._scan(
            "SELECT entry FROM journal WHERE campaign = ?1 AND number < ?2 AND (?4 IS NULL OR public OR member = ?4)"
            " AND (?3 IS NULL OR instr(about, ',' || ?3 || ',') OR (?4 IS NULL AND instr(about, ',?' || ?3 || ',')))"
            " ORDER BY number DESC LIMIT ?5",
            *(campaign, before, about, member, most),
        )
        return [row[0] for row in rows]

    async def journal(self, seat: Seat) -> AsyncIterator[str]:
        """Every entry, a few at a time so that other servers' reads get in between."""
        for first in range(1, seat.last + 1, _CHUNK):
            sql = "SELECT entry FROM journal WHERE campaign = ? AND number BETWEEN ? AND ? ORDER BY number"
            for row in await self._database.read(sql, seat.id, first, min(seat.last, first + _CHUNK - 1)):
                yield row[0]

    # Buttons and uploads

    async def save_offers(self, campaign: int, offers: tuple[str, str], upload: bytes | None = None) -> None:
        uploads: list[Row] = [(campaign, upload)] if upload else []
        await self._database.write({Sql.OFFERS: [(campaign, *offers)], Sql.UPLOAD: uploads})

    async def offers(self, campaign: int, reply: str) -> str | None:
        sql = f"SELECT body FROM offers WHERE campaign = ? AND reply = ? AND NOT {_OLDER_THAN}"
        rows = await self._database.read(sql, campaign, reply, _BUTTON_DAYS)
        return rows[0][0] if rows else None

    async def expire_offers(self) -> None:
        """Drop old buttons, and each upload whose button to replace the campaign is over a day old."""
        await self._erase_offers(_OLDER_THAN, _BUTTON_DAYS)
        for row in await self._scan("SELECT campaign FROM uploads"):
            await self._database.write({Sql.EXPIRE_OFFERS: [row]})

    async def _erase_offers(self, where: str, value: int) -> None:
        found = iter(await self._scan(f"SELECT campaign, reply, length(body) FROM offers WHERE {where}", value))
        while batch := _batch(found, lambda row: row[2]):
            await self._database.write({Sql.ERASE_OFFERS: [row[:2] for row in batch]})

    async def upload(self, campaign: int) -> bytes | None:
        rows = await self._database.read("SELECT content FROM uploads WHERE campaign = ?", campaign)
        return rows[0][0] if rows else None

    # The log and the board

    async def unsent(self, campaign: int, after: int, most: int) -> list[tuple[Entry, Delivery]]:
        rows = await self._database.read(
            "SELECT entry, answered_in, receipt FROM outbox JOIN journal USING (campaign, number)"
            " WHERE campaign = ? AND number > ? ORDER BY number LIMIT ?",
            *(campaign, after, most),
        )
        return [(await _entry(entry), Delivery(*delivery)) for entry, *delivery in rows]

    async def mark_sent(self, lines: Iterable[tuple[int, int]]) -> None:
        await self._database.write({Sql.SENT: list(lines)})

    async def posting(self, campaign: int) -> Posting | None:
        rows = await self._database.read("SELECT channel, message, shown FROM boards WHERE campaign = ?", campaign)
        return Posting(*rows[0]) if rows else None

    async def save_posting(self, campaign: int, posting: Posting) -> None:
        await self._database.write({Sql.BOARD: [(campaign, posting.channel, posting.message, posting.shown)]})

    async def servers_with_unsent(self) -> list[str]:
        rows = await self._database.read(
            "SELECT server FROM campaigns WHERE id IN (SELECT campaign FROM outbox) AND server NOT GLOB '~*'"
        )
        return [row[0] for row in rows]

    async def servers_with_stale_boards(self) -> list[str]:
        rows = await self._database.read(
            "SELECT server FROM campaigns JOIN boards ON campaign = id WHERE server NOT GLOB '~*'"
            " AND CASE WHEN json_valid(seat) THEN shown < json_extract(seat, '$.news') END"
        )
        return [row[0] for row in rows]


def entry_row(campaign: int, entry: Entry, cause: str | None = None, text: str | None = None) -> Row:
    """In `about`, a question mark comes before a character whose part in the entry players can't see."""
    cast = {
        f"?{ref.id}" if event.traceless or (event.secret and ref is event.by) else str(ref.id)
        for event in entry.events
        for ref in (event.who, event.by)
        if ref and ref.id
    }
    about = "".join(f",{identity}" for identity in sorted(cast)) + ","
    return (campaign, entry.number, cause, entry.member.id, entry.public, about, text or written(entry))


async def _entry(text: str) -> Entry:
    return await _aside(len(text) > _LONG_TEXT, read_entry, text)


async def _aside(long: bool, work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.to_thread(work, *arguments) if long else work(*arguments)


def _batch(rows: Iterator[Row], size: Callable[[Row], int]) -> list[Row]:
    batch, room = [], _BATCH
    while room > 0 and (row := next(rows, None)):
        batch.append(row)
        room -= size(row)
    return batch
