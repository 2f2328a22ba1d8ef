"""Posts each campaign's waiting entries to its log channel, in order and at least once."""

from dataclasses import replace
from typing import Protocol

import discord
from cachetools import FIFOCache

from bot.app.calls import Answer
from bot.app.display import notices
from bot.app.display.reply import Reply
from bot.features.campaign.outbox import Line, Outbox
from bot.features.combat.panel import pages
from bot.store.records import CampaignInfo
from cogs.campaign.log_order import LogOrder
from cogs.plumbing import failures, messages
from cogs.plumbing.alerts import Alerts, followup
from cogs.plumbing.channel_access import ChannelAccess
from cogs.plumbing.jobs import Jobs
from cogs.plumbing.pacing import Pacing

_ALL_CAMPAIGNS = 0
# A line whose reply has been forgotten links to its channel instead.
_REMEMBERED_REPLIES = 500


class _Original:
    """Stands for the id of an interaction's first answer. discord.py would escape the @ in a string."""

    def __str__(self) -> str:
        return "@original"


class PanelKeeper(Protocol):
    """What the log needs from the fights' cog, since a panel in the log channel holds lines of the log."""

    async def tells_of(self, campaign: int, entry: int) -> bool: ...
    async def offer_if_lost(self, campaign: int) -> None: ...
    async def note_sent(self, campaign: int, sent: discord.Message, reply: Reply, as_of: int) -> None: ...
    async def note_line(self, campaign: int, sent: discord.Message, entry: int) -> None: ...
    async def tidy(self, campaign: int) -> None: ...
    def add_to_notice(self, notice: Reply, rejected: Reply, campaign: int) -> None: ...
    def forget(self, campaign: int) -> None: ...


class LogSender:
    """Posts the lines in the outbox. A public reply in the log channel counts as its entry's line."""

    # The fights' cog sets this as it is made.
    panels: PanelKeeper

    def __init__(
        self, client: discord.Client, outbox: Outbox, pacing: Pacing, alerts: Alerts, channel_access: ChannelAccess
    ) -> None:
        self._alerts = alerts
        self._channel_access = channel_access
        self._client = client
        self._outbox = outbox
        self._deliveries = Jobs("log", self._deliver, pacing.log, pacing)
        self._markings = Jobs("outbox", self._mark_sent, pacing.batch, pacing)
        self.order = LogOrder(pacing.catch_up, self._deliveries.ask, self._deliveries.catch_up)
        # Lines that have been posted but not yet removed from the outbox, as (campaign, entry number).
        self._sent: set[tuple[int, int]] = set()
        # The ids of the latest replies that were sent outside the log, by campaign and entry number.
        self._replies: FIFOCache[tuple[int, int], int] = FIFOCache(_REMEMBERED_REPLIES)

    async def start(self) -> None:
        for campaign in await self._outbox.with_unsent():
            self._deliveries.ask(campaign, hurry=True)

    async def stop(self) -> None:
        await self._deliveries.finish()
        await self._markings.finish()

    async def make_way(self, answer: Answer, receipt: str) -> bool:
        """Let earlier lines of the log go first, and return whether the answer can now be sent in its turn."""
        if answer.info and answer.entry and answer.is_log_line and "log" in answer.entry.options:
            self._deliveries.ask(answer.info.id, hurry=True)
        if answer.reply.record and not answer.entry:
            await self.make_way_for_a_panel(answer)
        return await self.order.make_way(answer, receipt)

    async def make_way_for_a_panel(self, answer: Answer) -> None:
        """An empty panel in the log channel will hold the next lines, so it must come after the earlier ones."""
        if answer.campaign and answer.in_the_log_channel:
            await self.order.wait_for(answer.campaign, before=answer.last_public_entry + 1)

    def note_reply(self, answer: Answer, message: int | None) -> None:
        """Remember where an answer is. It may be a line of the log, or that line may need a link to it."""
        if message and answer.info and answer.is_log_line:
            self.order.note_line(answer.info.id, message)
        if message and answer.info and answer.info.notified and answer.entry and not answer.is_log_line:
            self._replies[answer.info.id, answer.entry.number] = message

    def answered(self, answer: Answer, *, delivered: bool) -> None:
        """Schedule the answer's line for the log, unless the reply itself was delivered there."""
        for campaign in answer.erasure.campaigns:
            self.order.forget(campaign)
            self._alerts.clear(campaign)
            self.panels.forget(campaign)
        info, entry = answer.info, answer.notice or answer.entry
        if not (info and entry and entry.public):
            return
        moved = "log" in entry.options
        if moved:
            self._alerts.clear(info.id, "log")
        if answer.is_log_line and delivered:
            self._note_sent(info, entry.number)
        if moved or not (answer.is_log_line and delivered):
            self._deliveries.ask(info.id, hurry=moved or (info.id, entry.number) in self.order.held)

    def save_progress(self) -> None:
        """Take the lines that have been posted out of the outbox now, so that a crash can't have them sent again."""
        self._markings.ask(_ALL_CAMPAIGNS, hurry=True)

    async def _deliver(self, campaign: int) -> None:
        after = 0
        while info := await self._outbox.info_of(campaign):
            # Copy first: a line that leaves `_sent` while the outbox is being read would look unsent.
            sent = self._sent.copy()
            lines = await self._outbox.lines(info, after)
            if not lines:
                break
            for line in lines:
                if self.order.must_wait_at(campaign, line):
                    return
                if held := self.order.held.get((campaign, line.number)):
                    # An edit that seemed to fail may have got through.
                    if not (line.tapped and await self._is_in_the_log(info, line)):
                        await self._send(info, replace(line, reply=held))
                    self.order.held.pop((campaign, line.number), None)
                elif (campaign, line.number) not in sent and not await self._is_in_the_log(info, line):
                    await self._send(info, line)
                if line.tapped and line.number == info.last_public_entry and info.panel:
                    await self.panels.offer_if_lost(campaign)
                self._note_sent(info, line.number)
                self._deliveries.progressed(campaign)
                self._alerts.clear(campaign, "log")
                after = line.number
            if len(lines) > 1:
                # Save progress now, or a bot that keeps crashing would resend the whole backlog each time.
                self.save_progress()

    async def _is_in_the_log(self, info: CampaignInfo, line: Line) -> bool:
        """Return whether the line is already posted. After a crash or a failed answer, this has to ask Discord."""
        if (info.id, line.number) in self._sent:
            return True
        if line.receipt is None:
            # The log may since have moved to the channel where the command was answered.
            return line.answered_in == info.log.id
        try:
            original = await followup(self._client, line.receipt).fetch_message(_Original())  # type: ignore[arg-type]
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            original = None
        if original is None or original.flags.ephemeral or not original.embeds:
            # A press under More edits the panel through the channel, and its own answer is private.
            return line.tapped and await self.panels.tells_of(info.id, line.number)
        # The panel is a press's original whether or not the edit arrived, so its footer has to say. A notice has none.
        footers = [card.footer.text for card in original.embeds if card.footer.text]
        return not footers or max(map(pages.last_entry, footers)) >= line.number

    async def _send(self, info: CampaignInfo, line: Line) -> None:
        channel, nonce = self._client.get_partial_messageable(int(info.log.id)), f"{info.id:x}.{line.number}"
        reply = await self._channel_access.without_outsiders(self._client, info.log.id, line.reply)
        if reply.mentions and line.answered_in not in (None, info.log.id):
            reply = replace(reply, lines=[*reply.lines, "", f"Go to it: {self._link(info, line)}"])
        try:
            # One line that Discord rejects must not hold up the rest for ever.
            notice = notices.unshown(reply, done=True, entry=line.number)
            self.panels.add_to_notice(notice, reply, info.id)
            sent = await messages.send_or_else(channel.send, reply, notice, nonce=nonce)
        except discord.HTTPException as error:
            if reason := failures.blocked(error):
                await self._alerts.report(info, "log", info.log.id, notices.log_blocked(info.log.name, reason))
            raise
        self.order.note_line(info.id, sent.id)
        if reply.record or reply.panel:
            await self.panels.note_sent(info.id, sent, reply, line.number)
            await self.panels.tidy(info.id)
        elif info.panel:
            await self.panels.note_line(info.id, sent, line.number)

    def _link(self, info: CampaignInfo, line: Line) -> str:
        """Link to the reply that a line tells of, which is where its buttons are."""
        channel = f"https://discord.com/channels/{info.server}/{line.answered_in}"
        message = self._replies.get((info.id, line.number))
        return f"{channel}/{message}" if message else channel

    def _note_sent(self, info: CampaignInfo, number: int) -> None:
        self._sent.add((info.id, number))
        self._markings.ask(_ALL_CAMPAIGNS)

    async def _mark_sent(self, _: int) -> None:
        # A press may have yet to send the next round's panel. After a crash, its line is what brings that back.
        lines = list(self._sent - self.order.being_answered())
        await self._outbox.mark_sent(lines)
        self._sent.difference_update(lines)
