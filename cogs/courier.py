"""The log courier: each campaign's waiting lines, in order, at least once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import discord
from discord.ext import commands

from bot.present import notices
from bot.present.reply import Reply
from bot.service import Answer, Line, Post
from bot.store.records import Seat
from cogs import failures, messages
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
    def __init__(self, client: discord.Client, post: Post, pacing: Pacing) -> None:
        self._client = client
        self._post = post
        self._deliveries = Errands("log", self._deliver, pacing.log, pacing)
        self._markings = Errands("outbox", self._mark_sent, pacing.batch, pacing)
        self._patience = pacing.catch_up
        self._answering: dict[str, _Answering] = {}
        # Replies that missed their turn in the log, by receipt.
        self._held: dict[str | None, Reply] = {}
        # Campaigns and entry numbers that are in the log, and still in the outbox.
        self._sent: set[tuple[int, int]] = set()
        # For each server whose log is blocked, the notice for its referee, or None once they have had it.
        self._notices: dict[str, Reply | None] = {}
        # For each server with lines on their way, how to reach the referee who last acted.
        self._referees: dict[str, discord.Webhook | None] = {}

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
            self._held[receipt] = answer.reply
            return False
        return True

    def answered(self, answer: Answer, *, delivered: bool) -> None:
        seat, entry = answer.seat, answer.entry
        if not (seat and entry and entry.public):
            return
        moved = "log" in entry.options
        if moved:
            self._notices.pop(seat.server, None)
        if answer.itself_the_log and delivered:
            self._note_sent(seat, entry.number)
        if moved or not (answer.itself_the_log and delivered):
            self._referees.setdefault(seat.server, None)
            self._deliveries.ask(seat.server, hurry=moved)

    async def reach_referee(self, server: str, interaction: discord.Interaction) -> None:
        if server in self._referees:
            self._referees[server] = interaction.followup
            await self._tell_referee(server)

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
                if held := self._held.get(line.receipt):
                    await self._send(seat, replace(line, reply=held))
                    del self._held[line.receipt]
                elif (seat.id, line.number) not in sent and not await self._is_in_the_log(seat, line):
                    await self._send(seat, line)
                self._note_sent(seat, line.number)
                self._deliveries.progressed(server)
                self._notices.pop(server, None)
                after = line.number
            if len(lines) > 1:
                # Or a bot that keeps crashing would start a growing backlog from the top each time.
                self._markings.ask(_ALL_SERVERS, hurry=True)
        self._notices.pop(server, None)
        self._referees.pop(server, None)

    async def _is_in_the_log(self, seat: Seat, line: Line) -> bool:
        """After a crash or a failed answer, only Discord knows whether the answer arrived."""
        if (seat.id, line.number) in self._sent:
            return True
        if line.receipt is None:
            # The log may have moved to where this was played.
            return line.answered_in == seat.log.id
        webhook = discord.Webhook.partial(self._client.application_id or 0, line.receipt, client=self._client)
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
                self._notices.setdefault(seat.server, notices.log_blocked(seat.log.name, reason))
                self._referees.setdefault(seat.server, None)
                await self._tell_referee(seat.server)
            if reason or error.status != 400:
                raise
            # One line that Discord rejects, by a server's word filter say, must not hold up the rest for ever.
            await channel.send(f"Discord would not take entry {line.number}. /history has it.", nonce=nonce)

    async def _tell_referee(self, server: str) -> None:
        notice, referee = self._notices.get(server), self._referees.get(server)
        if notice and referee:
            self._notices[server], told = None, False
            with suppress(*failures.FAILURES):
                await referee.send(**messages.message(notice), ephemeral=True)
                told = True
            if not told:
                self._notices[server], self._referees[server] = notice, None

    def _note_sent(self, seat: Seat, number: int) -> None:
        self._sent.add((seat.id, number))
        self._markings.ask(_ALL_SERVERS)

    async def _mark_sent(self, _: str) -> None:
        lines = list(self._sent)
        await self._post.mark_sent(lines)
        self._sent.difference_update(lines)
