"""What waits to be posted: the log's lines, and the triage board."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from bot.app import buttons, hooks
from bot.app.display import entries
from bot.app.display.reply import Reply
from bot.app.write_up import LONG_ENTRY, add_campaign_name
from bot.core.actions import Channel
from bot.core.game import ONLOOKER
from bot.core.journal import Entry
from bot.features.campaign import mentions
from bot.features.characters import views as characters_views
from bot.features.combat.panel import pages
from bot.rulesets.registry import open_game
from bot.store.database import Unsaved
from bot.store.records import BoardPosting, CampaignInfo, Record
from bot.store.store import Store

_BATCH = 20


@dataclass(frozen=True)
class Line:
    """An entry for the log, and its `Delivery`."""

    number: int
    reply: Reply
    answered_in: str | None
    receipt: str | None
    # Whether its reply was an edit of the fight's panel.
    tapped: bool = False


@dataclass(frozen=True)
class BoardCard:
    info: CampaignInfo
    channel: Channel
    reply: Reply
    posting: BoardPosting | None


class Outbox:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def info_of(self, campaign: int) -> CampaignInfo | None:
        record = await self._store.campaign(campaign)
        return record.info if record else None

    async def lines(self, info: CampaignInfo, after: int) -> list[Line]:
        """Return the next few lines that are waiting, oldest first."""
        waiting = await self._store.postings.unsent(info.id, after, _BATCH)
        record = await self._store.campaign(info.id) if waiting else None
        lines = []
        for entry, delivery in waiting:
            long = len(entry.events) > LONG_ENTRY
            reply = await asyncio.to_thread(_line, info, record, entry) if long else _line(info, record, entry)
            if record:
                for word in () if record.damaged else hooks.words_a_log_line:
                    reply = await word(self._store, record, entry) or reply
                await add_campaign_name(self._store, record, reply)
            if entry.tapped and delivery.answered_in != info.log.id:
                # They were mentioned beside the panel.
                reply.mentions = []
            elif entry.tapped and entry.number == info.last_public_entry and info.panel:
                # It is posted here only if the panel never got it, so that one's controls are out of date.
                reply.buttons.append(pages.show_button(info.id))
            lines.append(Line(entry.number, reply, *delivery, tapped=entry.tapped))
        return lines

    async def board_of(self, campaign: int) -> BoardCard | None:
        """Build a campaign's board, or return None if there is nobody to show yet."""
        record = await self._store.campaign(campaign)
        if record is None:
            return None
        info, posting = record.info, await self._store.postings.board(record.info.id)
        if not (posting or info.board or any(character.known for character in record.campaign.characters.values())):
            return None
        long = len(record.campaign.characters) > LONG_ENTRY
        reply = await asyncio.to_thread(_board, record) if long else _board(record)
        return BoardCard(info, info.board or info.log, reply, posting)

    async def mark_sent(self, lines: list[tuple[int, int]]) -> None:
        await self._store.postings.mark_sent(lines)

    async def mark_posted(self, info: CampaignInfo, channel: str, message: str) -> None:
        await self._store.postings.save_board(info.id, BoardPosting(channel, message, info.last_visible_change))

    async def tidy(self) -> None:
        await self._store.tidy()

    async def with_unsent(self) -> list[int]:
        """List the campaigns that have lines waiting for the log."""
        return list(await self._store.postings.with_unsent())

    async def with_stale_boards(self) -> list[int]:
        """List the campaigns whose boards are out of date."""
        return list(await self._store.postings.with_stale_boards())


async def played_in(store: Store, server: str, channel: Channel) -> str | None:
    """The name of the campaign that a channel's commands go to, if there is one and it can be read."""
    with suppress(Unsaved):
        campaign = (await store.servers.directory(server)).find(channel)
        return next((listed.name for listed in await store.servers.listings(server) if listed.id == campaign), None)
    return None


def _line(info: CampaignInfo, record: Record | None, entry: Entry) -> Reply:
    reply = entries.card(entry, referee=False)
    reply.buttons = [buttons.details(info.id, entry.number)] if reply.abridged else []
    if record and record.info.notified and not record.damaged:
        reply.mentions = mentions.member_ids(record.info, open_game(record.campaign, ONLOOKER), entry)
    return reply


def _board(record: Record) -> Reply:
    return characters_views.party(open_game(record.campaign, ONLOOKER), on_board=True)
