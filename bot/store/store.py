"""Reading and writing campaigns. Those in play are kept in memory, so a command reads nothing from disk."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from cachetools import LRUCache

from bot.core import limits
from bot.core.actions import Channel
from bot.core.books import DEFAULT_RULES
from bot.core.journal import Entry
from bot.core.refusal import Refusal
from bot.core.state import Campaign, Member, Scene
from bot.rulesets.registry import RULE_SETS
from bot.store import deletions, members
from bot.store.database import Database, Row, Unsaved, Write
from bot.store.documents import read, read_entry, to_json
from bot.store.records import EVERYWHERE, BoardPosting, CampaignInfo, Delivery, PanelPosting, Record, Unreadable
from bot.store.saved_rolls import SavedRolls
from bot.store.servers import Servers
from bot.store.sql import (
    ATTACHED,
    ENTRY_SIZES,
    IS_A_DRAFT,
    LONG_TEXT,
    OLDER_THAN,
    UPLOAD_DAYS,
    Snapshot,
    Sql,
    batch,
    on_thread_if,
)
from bot.store.story import HISTORY, StoryReader

log = logging.getLogger(__name__)

_PLACEHOLDER_SCENE = Scene(name="Traveller", rules=DEFAULT_RULES, now=0)
T = TypeVar("T")
# Campaigns and characters kept in memory, at about 5 KiB each. The largest campaign must fit.
_CACHE_SIZE = limits.CHARACTERS + 100
_BUTTON_DAYS = 400
# Writing more characters and events than this goes off the event loop.
_MANY = 50


class Store:
    def __init__(self, database: Database, *, remember: bool) -> None:
        self.servers = Servers(database, remember=remember)
        self.deletions = deletions.Deletions(database)
        self.saved_rolls = SavedRolls(database)
        self._database = database
        self._cache: LRUCache[int, Record] = LRUCache(_CACHE_SIZE if remember else 0, getsizeof=_cached_size)
        self._importing: set[int] = set()

    @classmethod
    async def open(cls, path: Path, *, remember: bool, patience: float = 5) -> Self:
        """Only a process that has claimed the database may `remember` what it read."""
        return cls(await Database.open(path, Sql, patience), remember=remember)

    async def close(self) -> None:
        await self._database.close()

    # Campaigns

    def in_memory(self, campaign: int) -> Record | None:
        return self._cache.get(campaign)

    async def load(self, server: str, *, keep: bool = False) -> Record | None:
        """Load a server's only campaign. If it has several, prefer the one that is played everywhere."""
        directory = await self.servers.directory(server)
        campaign = directory.find(EVERYWHERE) or next(iter(directory.campaigns), None)
        return await self.campaign(campaign, keep=keep) if campaign else None

    async def campaign(self, campaign: int, *, keep: bool = False) -> Record | None:
        """Load a campaign. Only the holder of its lock may `keep` it in memory, or a stale copy could be cached."""
        if record := self.in_memory(campaign):
            return record
        rows = await self._database.read(
            "SELECT server, seat, scene, body FROM campaigns LEFT JOIN characters ON campaign = campaigns.id"
            f" WHERE campaigns.id = ? AND {ATTACHED}",
            campaign,
        )
        if not rows:
            return None
        (server, info, scene, _), bodies = rows[0], [row[3] for row in rows if row[3] is not None]
        record = await on_thread_if(
            sum(map(len, bodies)) > LONG_TEXT, _load_record, campaign, server, info, scene, bodies
        )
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
        claiming: Sequence[Channel] = (),
        releasing: Sequence[Channel] = (),
        restoring: int | None = None,
        notice: tuple[Entry, bool] | None = None,
    ) -> None:
        """Write the state, the entry, its line in the log and its buttons, in one transaction.

        For a new campaign, `founding` holds the rows of any journal that it brings, and `restoring` is the id of the
        deleted one that it brings back, if any. `notice` is a further entry, with whether to queue it for the log.
        """
        info, characters, changed = record.info, record.campaign.characters, list(changed)

        noticed = [entry_row(info.id, notice[0])] if notice else []
        lines = [(entry.number, queue), (entry.number + 1, Delivery(None, None) if notice and notice[1] else None)]

        def rows() -> Write:
            head = (to_json(info), to_json(record.campaign.scene), info.id)
            return {
                Sql.DETACH: [(replacing,)] if replacing else [],
                Sql.ERASE_DELETION: [(restoring,)] if restoring else [],
                Sql.ERASE_SERVER_UPLOADS: [] if founding is None else [(info.server, entry.member.id)],
                Sql.UPDATE if founding is None else Sql.CREATE: [head if founding is None else (*head, info.server)],
                Sql.INHERIT_CLAIMS: [(info.id, replacing)] if replacing else [],
                Sql.INHERIT_SAVED_ROLLS: [(info.id, replacing)] if replacing else [],
                Sql.CLAIM: [(info.server, channel.id, channel.name, info.id) for channel in claiming],
                Sql.RELEASE: [(info.server, channel.id, info.id) for channel in releasing],
                Sql.REMOVE_CHARACTER: [(info.id, identity) for identity in changed if identity not in characters],
                Sql.CHARACTER: [
                    (info.id, identity, to_json(characters[identity])) for identity in changed if identity in characters
                ],
                Sql.ENTRY: [*(founding or ()), entry_row(info.id, entry, cause), *noticed],
                Sql.QUEUE: [(info.id, number, *delivery) for number, delivery in lines if delivery],
                Sql.OFFERS: [(info.id, *offers)] if offers else [],
            }

        write = await on_thread_if(len(changed) + len(entry.events) > _MANY, rows)
        self._forget(replacing or info.id)
        await self._database.write(write)
        if claiming or releasing or founding is not None:
            self.servers.changed(info.server)
        self._remember(record)
        if replacing:
            await self._purge(replacing)

    async def erase(self, info: CampaignInfo) -> None:
        await self._erase(info, {})

    async def delete(self, record: Record, *, restorable: bool) -> None:
        """Erase a campaign, but for a hash of its name and, if `restorable`, what its referees need to restore it."""
        keeping = deletions.deletion_write if restorable else deletions.keeping_only_the_name
        await self._erase(record.info, keeping(record))

    async def _erase(self, info: CampaignInfo, keeping: Write) -> None:
        self._forget(info.id)
        await self._database.write(keeping | {Sql.DETACH: [(info.id,)], Sql.RELEASE_CLAIMS: [(info.id,)]})
        self.servers.changed(info.server)
        await self._purge(info.id)

    async def stored_character(self, campaign: int, character: int) -> str | None:
        rows = await self._database.read(
            "SELECT body FROM characters WHERE campaign = ? AND id = ?", campaign, character
        )
        return rows[0][0] if rows else None

    async def traces(self, campaign: int, member: Member) -> members.Traces:
        return await members.traces(self._database, campaign, member.id)

    async def members_in_the_journal(self, campaign: int) -> set[Member]:
        return await members.in_the_journal(self._database, campaign)

    async def erase_member(self, campaign: int, member: Member) -> None:
        """Only the holder of the campaign's lock may call this."""
        self._forget(campaign)
        await self.saved_rolls.forget(campaign, member)
        await members.erase(self._database, campaign, member)
        await self._database.empty_log()

    async def snapshot(self, campaign: int, work: Callable[[Snapshot], T]) -> T:
        """Run `work` on a thread, with the campaign as it stands now."""
        return await self._database.scan(lambda connection: work(Snapshot(connection, campaign)))

    @asynccontextmanager
    async def importing(self, campaign: int, journal: Iterator[Row]) -> AsyncIterator[None]:
        """Write a new campaign's journal, a batch at a time. It stays only if the campaign is saved inside."""
        self._importing.add(campaign)
        try:
            await self._database.write({Sql.CREATE: [("{}", "{}", campaign, f"~{campaign}")]})
            while rows := await asyncio.to_thread(batch, journal, lambda row: len(row[-1])):
                await self._database.write({Sql.ENTRY: rows})
            yield
        except Exception:
            await self._purge(campaign)
            raise
        finally:
            self._importing.remove(campaign)

    async def tidy(self) -> None:
        """Drop what has expired, and finish any erasing that a crash, a full disk or a backup cut short."""
        for (campaign,) in await self._database.read("SELECT id FROM campaigns WHERE server GLOB '~*'"):
            if campaign not in self._importing:
                await self._purge(campaign)
        await self.expire_offers()
        await self.servers.expire_uploads()
        await self.deletions.expire()
        await self._database.empty_log()

    async def _purge(self, campaign: int) -> None:
        """Erase a detached campaign. If that fails, `tidy` comes back to it."""
        with suppress(Unsaved):
            if not await self._database.read("SELECT 1 FROM campaigns WHERE id = ? AND server GLOB '~*'", campaign):
                return
            sizes = iter(await self._database.read_long(ENTRY_SIZES, campaign))
            while rows := batch(sizes, lambda row: row[1]):
                await self._database.write({Sql.ERASE_ENTRIES: [(campaign, rows[-1][0])]})
            await self._erase_offers("campaign = ?", campaign)
            await self._database.write({Sql.ERASE: [(campaign,)], Sql.VACUUM_DUE: [()]})
            # The write-ahead log would otherwise go on holding what was erased.
            await self._database.empty_log()

    def _remember(self, record: Record) -> None:
        self._forget(record.info.id)
        if _cached_size(record) <= self._cache.maxsize:
            self._cache[record.info.id] = record

    def _forget(self, campaign: int) -> None:
        self._cache.pop(campaign, None)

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

    async def called_rolls(self, campaign: int, call: int) -> list[Entry]:
        """The entries of the presses that have rolled for a call or added to a roll, oldest first."""
        rows = await self._database.read_long(
            "SELECT entry FROM journal WHERE campaign = ?1 AND number > ?2 AND ?2 = CASE"
            ' WHEN instr(entry, \'"command":"called \') OR instr(entry, \'"command":"roll the rest"\')'
            " THEN json_extract(entry, '$.options.entry') END ORDER BY number",
            *(campaign, call),
        )
        return [await _entry(text) for (text,) in rows]

    async def is_taken_back(self, campaign: int, number: int) -> bool:
        """Follow an entry through each undo and redo of it."""
        undone = False
        while reversal := await self.reversal(campaign, number):
            number, undone = reversal, not undone
        return undone

    async def reversal(self, campaign: int, number: int) -> int | None:
        """The undo that took an entry back or, if the entry is an undo, the redo that did."""
        rows = await self._database.read_long(
            "SELECT number FROM journal WHERE campaign = ?1 AND number > ?2 AND ?2 = CASE"
            " WHEN instr(entry, '\"undone\"') THEN json_extract(entry, '$.events[0].facts.entry')"
            " WHEN instr(entry, '\"redone\"') THEN json_extract(entry, '$.options.entry') END LIMIT 1",
            *(campaign, number),
        )
        return rows[0][0] if rows else None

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

    # Buttons and uploads

    async def save_offers(self, campaign: int, offers: tuple[str, str], upload: bytes | None = None) -> None:
        uploads: list[Row] = [(campaign, upload)] if upload else []
        await self._database.write({Sql.OFFERS: [(campaign, *offers)], Sql.UPLOAD: uploads})

    async def save_draft(self, campaign: int, draft: tuple[str, str], *, like: str, most: int) -> None:
        """Store a draft, and keep only the `most` recent of those whose reply fits the pattern `like`."""
        await self._database.write({Sql.TRIM_DRAFTS: [(campaign, like, most - 1)], Sql.OFFERS: [(campaign, *draft)]})

    async def rewrite_offers(self, campaign: int, reply: str, body: str) -> None:
        await self._database.write({Sql.REWRITE_OFFERS: [(campaign, reply, body)]})

    async def offers(self, campaign: int, reply: str) -> str | None:
        sql = f"SELECT body FROM offers WHERE campaign = ? AND reply = ? AND NOT {OLDER_THAN}"
        rows = await self._database.read(sql, campaign, reply, _BUTTON_DAYS)
        return rows[0][0] if rows else None

    async def posted(self, server: str, reply: str) -> tuple[int, str] | None:
        """The campaign that posted a reply in this server, and the reply's buttons."""
        rows = await self._database.read(
            "SELECT campaign, body FROM offers WHERE campaign IN (SELECT id FROM campaigns WHERE server = ?)"
            f" AND reply = ? AND NOT {OLDER_THAN}",
            *(server, reply, _BUTTON_DAYS),
        )
        return (rows[0][0], rows[0][1]) if rows else None

    async def move_offers(self, campaign: int, reply: str, to: int) -> None:
        await self._database.write({Sql.MOVE_OFFERS: [(campaign, reply, to)]})

    async def expire_offers(self) -> None:
        """Drop old buttons and drafts, and each upload whose button to replace the campaign is over a day old."""
        await self._erase_offers(OLDER_THAN, _BUTTON_DAYS)
        await self._erase_offers(f"{IS_A_DRAFT} AND {OLDER_THAN}", UPLOAD_DAYS)
        for row in await self._database.read_long("SELECT campaign FROM uploads"):
            await self._database.write({Sql.EXPIRE_OFFERS: [row], Sql.VACUUM_DUE: [()]})

    async def _erase_offers(self, where: str, value: int) -> None:
        remaining = iter(
            await self._database.read_long(f"SELECT campaign, reply, length(body) FROM offers WHERE {where}", value)
        )
        while rows := batch(remaining, lambda row: row[2]):
            await self._database.write({Sql.ERASE_OFFERS: [row[:2] for row in rows], Sql.VACUUM_DUE: [()]})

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

    async def posting(self, campaign: int) -> BoardPosting | None:
        rows = await self._database.read("SELECT channel, message, shown FROM boards WHERE campaign = ?", campaign)
        return BoardPosting(*rows[0]) if rows else None

    async def save_posting(self, campaign: int, posting: BoardPosting) -> None:
        await self._database.write({Sql.BOARD: [(campaign, posting.channel, posting.message, posting.shown)]})

    async def panel(self, campaign: int) -> PanelPosting | None:
        rows = await self._database.read(
            "SELECT channel, message, nudge, line_below FROM panels WHERE campaign = ?", campaign
        )
        return PanelPosting(*rows[0]) if rows else None

    async def save_panel(self, campaign: int, posting: PanelPosting | None) -> None:
        await self._database.write({Sql.PANEL: [(campaign, *posting)]} if posting else {Sql.NO_PANEL: [(campaign,)]})

    async def with_unsent(self) -> dict[int, str]:
        """The campaigns whose logs have lines waiting, each with its server."""
        sql = f"SELECT id, server FROM campaigns WHERE id IN (SELECT campaign FROM outbox) AND {ATTACHED}"
        return {row[0]: row[1] for row in await self._database.read(sql)}

    async def with_stale_boards(self) -> dict[int, str]:
        rows = await self._database.read(
            f"SELECT id, server FROM campaigns JOIN boards ON campaign = id WHERE {ATTACHED}"
            " AND CASE WHEN json_valid(seat) THEN shown < json_extract(seat, '$.news') END"
        )
        return {row[0]: row[1] for row in rows}

    async def servers_with_unsent(self) -> list[str]:
        return list(dict.fromkeys((await self.with_unsent()).values()))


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


async def _entry(text: str) -> Entry:
    return await on_thread_if(len(text) > LONG_TEXT, read_entry, text)


def _cached_size(record: Record) -> int:
    return 1 + len(record.campaign.characters)


def _load_record(identity: int, server: str, info_text: str, scene_text: str, bodies: list[str]) -> Record:
    try:
        info, scene = read(CampaignInfo, "seat", info_text), read(Scene, "scene", scene_text)
        characters = [read(RULE_SETS[scene.rules].CHARACTER, "character", body) for body in bodies]
        in_order = {character.id: character for character in sorted(characters, key=lambda character: character.id)}
    except (ValueError, KeyError) as error:
        log.warning("The campaign of server %s won't load: %s", server, type(error).__name__)
        raise Unreadable(_salvage(identity, server, info_text, scene_text)) from None
    return Record(info, Campaign(scene, in_order, info.added))


def _salvage(identity: int, server: str, info_text: str, scene_text: str) -> Record:
    info, scene = CampaignInfo(id=identity, server=server, referees=(), log=Channel(id="", name="")), _PLACEHOLDER_SCENE
    with suppress(ValueError):
        info = read(CampaignInfo, "seat", info_text)
    with suppress(ValueError, LookupError, TypeError):
        scene = Scene(name=json.loads(scene_text)["name"], rules=scene.rules, now=scene.now)
    return Record(info, Campaign(scene, {}, info.added), damaged=True)
