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
from bot.core.state import Campaign, Member, Scene
from bot.rulesets.registry import RULE_SETS
from bot.store import deletions, members
from bot.store.buttons import StoredButtons
from bot.store.database import Database, Row, Unsaved, Write
from bot.store.documents import read, to_json
from bot.store.journal import Journal, entry_row
from bot.store.postings import Postings
from bot.store.records import EVERYWHERE, CampaignInfo, Delivery, Record, Unreadable
from bot.store.saved_rolls import SavedRolls
from bot.store.servers import Servers
from bot.store.sql import (
    ATTACHED,
    ENTRY_SIZES,
    LONG_TEXT,
    Snapshot,
    Sql,
    batch,
    on_thread_if,
)

log = logging.getLogger(__name__)

_PLACEHOLDER_SCENE = Scene(name="Traveller", rules=DEFAULT_RULES, now=0)
T = TypeVar("T")
# Campaigns and characters kept in memory, at about 5 KiB each. The largest campaign must fit.
_CACHE_SIZE = limits.CHARACTERS + 100
# Writing more characters and events than this goes off the event loop.
_MANY = 50


class Store:
    def __init__(self, database: Database, *, remember: bool) -> None:
        self.servers = Servers(database, remember=remember)
        self.journal = Journal(database)
        self.buttons = StoredButtons(database)
        self.postings = Postings(database)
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
        await self.buttons.expire_offers()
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
            await self.buttons.erase_where("campaign = ?", campaign)
            await self._database.write({Sql.ERASE: [(campaign,)], Sql.VACUUM_DUE: [()]})
            # The write-ahead log would otherwise go on holding what was erased.
            await self._database.empty_log()

    def _remember(self, record: Record) -> None:
        self._forget(record.info.id)
        if _cached_size(record) <= self._cache.maxsize:
            self._cache[record.info.id] = record

    def _forget(self, campaign: int) -> None:
        self._cache.pop(campaign, None)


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
