"""The log courier: each campaign's waiting lines, in order, at least once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import discord
from discord.ext import commands

from bot.present import notices
from bot.present.reply import Reply
from bot.service import Answer, Line, Post
from bot.store.records import Seat
from cogs import failures, messages
from cogs.alerts import Alerts, followup
from cogs.errands import Errands
from cogs.pacing import Pacing

_ALL_SERVERS = "all"


@dataclass
class _Answering:
    """An answer on its way. It has a `server` and `number` once it is known to stand for a line of the log."""

    done: asyncio.Future[None]
    server: str = ""
    number: int = 0
    stopped_the_courier: bool = False


class Courier(commands.Cog):
    def __init__(self, client: discord.Client, post: Post, pacing: Pacing, alerts: Alerts | None = None) -> None:
        self._alerts = alerts or Alerts(client)
        self._client = client
        self._post = post
        self._deliveries = Errands("log", self._deliver, pacing.log, pacing)
        self._markings = Errands("outbox", self._mark_sent, pacing.batch, pacing)
        self._patience = pacing.catch_up
        self._answering: dict[str, _Answering] = {}
        # Replies that missed their turn in the log, by campaign and entry number.
        self._held: dict[tuple[int, int], Reply] = {}
        # Campaigns and entry numbers that are in the log, and still in the outbox.
        self._sent: set[tuple[int, int]] = set()

    async def cog_load(self) -> None:
        for server in await self._post.waiting_logs():
            self._deliveries.ask(server, hurry=True)

    async def cog_unload(self) -> None:
        await self._deliveries.finish()
        await self._markings.finish()

    @contextmanager
    def answering(self, receipt: str) -> Iterator[None]:
        """While an answer that may be a line of the log is on its way, the courier stops short of it."""
        mine = self._answering[receipt] = _Answering(asyncio.get_running_loop().create_future())
        try:
            yield
        finally:
            self._answering.pop(receipt, None)
            if mine.stopped_the_courier:
                self._deliveries.ask(mine.server)
            mine.done.set_result(None)

    async def make_way(self, answer: Answer, receipt: str) -> bool:
        """Whether an answer may go now. One that is a line of the log lets the lines before it go first.

        If they are slow, the courier keeps its reply, to post after them.
        """
        if not (answer.seat and answer.entry and answer.itself_the_log):
            return True
        mine = self._answering[receipt]
        mine.server, mine.number = answer.seat.server, answer.entry.number
        if "log" in answer.entry.options:
            self._deliveries.ask(mine.server, hurry=True)
        try:
            async with asyncio.timeout(self._patience):
                while ahead := self._ahead_of(mine):
                    await asyncio.wait([ahead])
        except TimeoutError:
            self._held[answer.seat.id, answer.entry.number] = answer.reply
            return False
        return True

    def answered(self, answer: Answer, *, delivered: bool) -> None:
        if gone := answer.erased:
            self._held = {line: reply for line, reply in self._held.items() if line[0] != gone.id}
            self._alerts.clear(gone.server)
        seat, entry = answer.seat, answer.entry
        if not (seat and entry and entry.public):
            return
        moved = "log" in entry.options
        if moved:
            self._alerts.clear(seat.server, "log")
        if answer.itself_the_log and delivered:
            self._note_sent(seat, entry.number)
        if moved or not (answer.itself_the_log and delivered):
            self._deliveries.ask(seat.server, hurry=moved)

    async def reach_referee(self, server: str, interaction: discord.Interaction) -> None:
        await self._alerts.reach(server, interaction)

    def _ahead_of(self, mine: _Answering) -> asyncio.Future[None] | None:
        """A log that is failing is not waited for, or the table would see nothing until it was mended."""
        for other in self._answering.values():
            if other.server == mine.server and other.number < mine.number:
                return other.done
        return self._deliveries.catch_up(mine.server)

    async def _deliver(self, server: str) -> None:
        after, campaign = 0, None
        while seat := await self._post.seat(server):
            after, campaign = after if seat.id == campaign else 0, seat.id
            # What is marked while the outbox is being read would otherwise look unsent.
            sent = self._sent.copy()
            lines = await self._post.lines(seat, after)
            if not lines:
                break
            for line in lines:
                if answering := self._answering.get(line.receipt or ""):
                    answering.server, answering.number, answering.stopped_the_courier = server, line.number, True
                    return
                if held := self._held.get((seat.id, line.number)):
                    await self._send(seat, replace(line, reply=held))
                    self._held.pop((seat.id, line.number), None)
                elif (seat.id, line.number) not in sent and not await self._is_in_the_log(seat, line):
                    await self._send(seat, line)
                self._note_sent(seat, line.number)
                self._deliveries.progressed(server)
                self._alerts.clear(server, "log")
                after = line.number
            if len(lines) > 1:
                # Or a bot that keeps crashing would start a growing backlog from the top each time.
                self._markings.ask(_ALL_SERVERS, hurry=True)

    async def _is_in_the_log(self, seat: Seat, line: Line) -> bool:
        """After a crash or a failed answer, only Discord knows whether the answer arrived."""
        if (seat.id, line.number) in self._sent:
            return True
        if line.receipt is None:
            # The log may have moved to where this was played.
            return line.answered_in == seat.log.id
        webhook = followup(self._client, line.receipt)
        try:
            original = await webhook.fetch_message("@original")  # type: ignore[arg-type]
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            return False
        return bool(original.embeds) and not original.flags.ephemeral

    async def _send(self, seat: Seat, line: Line) -> None:
        channel, nonce = self._client.get_partial_messageable(int(seat.log.id)), f"{seat.id:x}.{line.number}"
        try:
            await channel.send(**messages.message(line.reply), nonce=nonce)
        except discord.HTTPException as error:
            if reason := failures.blocked(error):
                await self._alerts.report(seat.server, "log", seat.log.id, notices.log_blocked(seat.log.name, reason))
            if reason or error.status != 400:
                raise
            # One line that Discord rejects, by a server's word filter say, must not hold up the rest for ever.
            await channel.send(f"Discord would not take entry {line.number}. /history has it.", nonce=nonce)

    def _note_sent(self, seat: Seat, number: int) -> None:
        self._sent.add((seat.id, number))
        self._markings.ask(_ALL_SERVERS)

    async def _mark_sent(self, _: str) -> None:
        lines = list(self._sent)
        await self._post.mark_sent(lines)
        self._sent.difference_update(lines)
