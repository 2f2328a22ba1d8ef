"""Reading and writing campaigns. Those in play are kept in memory, so a command reads nothing from disk."""

import json
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from enum import Enum
from pathlib import Path
from typing import Self

from bot.engine import limits
from bot.engine.journal import Entry
from bot.engine.refusal import Refusal
from bot.engine.registry import RULE_SETS
from bot.engine.state import Campaign, Scene, Stored
from bot.store.database import Database, Row, Write
from bot.store.records import Delivery, Posting, Record, Seat

# Campaigns and characters kept in memory, at about 5 KiB each. The largest campaign must fit.
_REMEMBERED = limits.CHARACTERS + 100
_BUTTON_DAYS = 400
_CHUNK = 500


class Sql(Enum):
    """Every statement that writes, in the order that a transaction runs them."""

    ERASE = "DELETE FROM campaigns WHERE id = ?"
    CREATE = "INSERT INTO campaigns (seat, scene, id, server) VALUES (?, ?, ?, ?)"
    UPDATE = "UPDATE campaigns SET seat = ?, scene = ? WHERE id = ?"
    REMOVE_CHARACTER = "DELETE FROM characters WHERE campaign = ? AND id = ?"
    CHARACTER = "INSERT OR REPLACE INTO characters VALUES (?, ?, ?)"
    ENTRY = "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)"
    QUEUE = "INSERT INTO outbox VALUES (?, ?, ?, ?)"
    SENT = "DELETE FROM outbox WHERE campaign = ? AND number = ?"
    OFFERS = "INSERT OR IGNORE INTO offers (campaign, reply, body) SELECT id, ?2, ?3 FROM campaigns WHERE id = ?1"
    EXPIRE_OFFERS = "DELETE FROM offers WHERE made < strftime('%s', 'now') - ? * 86400"
    BOARD = "INSERT OR REPLACE INTO boards SELECT id, ?2, ?3, ?4 FROM campaigns WHERE id = ?1"
    UPLOAD = "INSERT OR REPLACE INTO uploads VALUES (?, ?)"


class Store:
    def __init__(self, database: Database, *, remember: bool) -> None:
        self._database = database
        self._room = _REMEMBERED if remember else 0
        self._remembered: OrderedDict[str, Record] = OrderedDict()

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
        """Only the holder of a server's turn may `keep` what it reads: another's could be stale by then."""
        if record := self.remembered(server):
            return record
        rows = await self._database.read(
            "SELECT seat, scene, (SELECT json_group_array(body) FROM characters WHERE campaign = campaigns.id)"
            " FROM campaigns WHERE server = ?",
            server,
        )
        if not rows:
            return None
        seat, scene = Seat.model_validate_json(rows[0][0]), Scene.model_validate_json(rows[0][1])
        characters = map(RULE_SETS[scene.rules].CHARACTER.model_validate_json, json.loads(rows[0][2]))
        in_order = {character.id: character for character in sorted(characters, key=lambda other: other.id)}
        record = Record(seat, Campaign(scene, in_order, seat.added))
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
        seat, characters = record.seat, record.campaign.characters
        head = (_json(seat), _json(record.campaign.scene), seat.id)
        write: Write = {
            Sql.ERASE: [(replacing,)] if replacing else [],
            Sql.UPDATE if founding is None else Sql.CREATE: [head if founding is None else (*head, seat.server)],
            Sql.REMOVE_CHARACTER: [(seat.id, each) for each in changed if each not in characters],
            Sql.CHARACTER: [(seat.id, each, _json(characters[each])) for each in changed if each in characters],
            Sql.ENTRY: [*(founding or ()), entry_row(seat.id, entry, cause)],
            Sql.QUEUE: [(seat.id, entry.number, *queue)] if queue else [],
            Sql.OFFERS: [(seat.id, *offers)] if offers else [],
        }
        self._forget(seat.server)
        await self._database.write(write)
        self._remember(record)

    async def erase(self, seat: Seat) -> None:
        self._forget(seat.server)
        await self._database.write({Sql.ERASE: [(seat.id,)]})
        # The write-ahead log would otherwise go on holding what was erased.
        await self._database.empty_log()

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
            raise Refusal(f"There is no entry {number}. /history lists them.")
        return Entry.model_validate_json(rows[0][0])

    async def caused_by(self, campaign: int, cause: str) -> Entry | None:
        rows = await self._database.read("SELECT entry FROM journal WHERE campaign = ? AND cause = ?", campaign, cause)
        return Entry.model_validate_json(rows[0][0]) if rows else None

    async def history(
        self, campaign: int, before: int, most: int, *, about: int | None, member: str | None
    ) -> list[str]:
        """Newest first. With a `member`, only what is public or their own."""
        rows = await self._database.read(
            "SELECT entry FROM journal WHERE campaign = ?1 AND number < ?2"
            " AND (?3 IS NULL OR instr(about, ',' || ?3 || ',')) AND (?4 IS NULL OR public OR member = ?4)"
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
        rows = await self._database.read("SELECT body FROM offers WHERE campaign = ? AND reply = ?", campaign, reply)
        return rows[0][0] if rows else None

    async def expire_offers(self) -> None:
        await self._database.write({Sql.EXPIRE_OFFERS: [(_BUTTON_DAYS,)]})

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
        return [(Entry.model_validate_json(entry), Delivery(*delivery)) for entry, *delivery in rows]

    async def mark_sent(self, lines: Iterable[tuple[int, int]]) -> None:
        await self._database.write({Sql.SENT: list(lines)})

    async def posting(self, campaign: int) -> Posting | None:
        rows = await self._database.read("SELECT channel, message, shown FROM boards WHERE campaign = ?", campaign)
        return Posting(*rows[0]) if rows else None

    async def save_posting(self, campaign: int, posting: Posting) -> None:
        await self._database.write({Sql.BOARD: [(campaign, posting.channel, posting.message, posting.shown)]})

    async def servers_with_unsent(self) -> list[str]:
        rows = await self._database.read("SELECT server FROM campaigns WHERE id IN (SELECT campaign FROM outbox)")
        return [row[0] for row in rows]

    async def servers_with_stale_boards(self) -> list[str]:
        rows = await self._database.read(
            "SELECT server FROM campaigns JOIN boards ON campaign = id WHERE shown < json_extract(seat, '$.news')"
        )
        return [row[0] for row in rows]


def entry_row(campaign: int, entry: Entry, cause: str | None = None) -> Row:
    cast = {ref.id for event in entry.events for ref in (event.who, event.by) if ref and ref.id}
    about = "".join(f",{identity}" for identity in sorted(cast)) + ","
    return (campaign, entry.number, cause, entry.member.id, entry.public, about, _json(entry))


def _json(model: Stored) -> str:
    return model.model_dump_json(exclude_defaults=True)
