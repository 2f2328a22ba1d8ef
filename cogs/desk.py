"""Answering an interaction: once, inside Discord's three seconds, and to the right people."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

import discord

from bot.present import notices
from bot.present.reply import Audience, Reply
from bot.service import Answer, Caller
from cogs import callers, failures, messages
from cogs.board import TriageBoard
from cogs.courier import Courier
from cogs.pacing import Pacing

log = logging.getLogger(__name__)

# A repeated delivery follows the first closely. The journal catches any change that slips past.
_REMEMBERED = 2000


class Desk:
    def __init__(self, courier: Courier, board: TriageBoard, pacing: Pacing) -> None:
        self._courier = courier
        self._board = board
        self._pacing = pacing
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._in_hand: set[asyncio.Future[None]] = set()
        self._closed = False

    async def answer(self, interaction: discord.Interaction, work: Callable[[Caller], Awaitable[Answer]]) -> None:
        if interaction.id in self._seen:
            return
        self._seen[interaction.id] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        caller = callers.caller(interaction)
        response = _Response(interaction, caller, self._pacing.defer)
        if self._closed:
            await response.send(Answer(notices.stopping(), ok=False))
            return
        done = asyncio.get_running_loop().create_future()
        self._in_hand.add(done)
        try:
            with self._courier.answering(interaction.token):
                answer = await work(caller)
                in_turn = await self._courier.make_way(answer, interaction.token)
                shown = answer if in_turn else replace(answer, reply=notices.ahead_of_the_log(answer.reply))
                delivered = await response.send(shown)
                self._courier.answered(answer, delivered=delivered and in_turn)
            await self._afterwards(interaction, answer, delivered=delivered)
        finally:
            self._in_hand.remove(done)
            done.set_result(None)

    async def close(self) -> None:
        """Take no more, and finish the work in hand."""
        self._closed = True
        if self._in_hand:
            await asyncio.wait(self._in_hand)

    async def _afterwards(self, interaction: discord.Interaction, answer: Answer, *, delivered: bool) -> None:
        await self._board.answered(answer)
        with suppress(*failures.FAILURES):
            if not delivered and answer.entry and not (answer.entry.quiet or answer.itself_the_log):
                here = interaction.client.get_partial_messageable(interaction.channel_id or 0)
                await here.send(**messages.message(answer.reply), nonce=interaction.id)
            if delivered and answer.aside:
                await interaction.followup.send(**messages.message(answer.aside), ephemeral=True)
        if delivered and answer.referee:
            await self._courier.reach_referee(str(interaction.guild_id), interaction)


class _Response:
    """It defers by itself if the answer is slow, with the privacy that the service expects by then."""

    def __init__(self, interaction: discord.Interaction, caller: Caller, patience: float) -> None:
        self._interaction = interaction
        self._caller = caller
        self._timer = asyncio.get_running_loop().call_later(patience, self._start_deferring)
        self._deferring: asyncio.Task[bool | None] | None = None

    async def send(self, answer: Answer) -> bool:
        """Whether the answer reached Discord."""
        self._timer.cancel()
        deferred_privately = await self._deferring if self._deferring else None
        try:
            if deferred_privately is None:
                await _twice(lambda: self._at_once(answer))
            else:
                await self._after_deferring(answer.reply, privately=deferred_privately)
        except failures.FAILURES as error:
            log.warning("An answer was not delivered: %s", failures.brief(error))
            return False
        return True

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer(private=self._caller.private))

    async def _defer(self, *, private: bool) -> bool | None:
        try:
            await _twice(lambda: self._interaction.response.defer(ephemeral=private, thinking=True))
        except failures.FAILURES:
            return None
        return private

    async def _at_once(self, answer: Answer) -> None:
        if answer.form:
            await self._interaction.response.send_modal(messages.modal(answer.form))
        else:
            private = answer.reply.audience is not Audience.EVERYONE
            await self._interaction.response.send_message(**messages.message(answer.reply), ephemeral=private)

    async def _after_deferring(self, reply: Reply, *, privately: bool) -> None:
        interaction, private = self._interaction, reply.audience is not Audience.EVERYONE

        async def edit() -> None:
            parts = messages.message(reply)
            await interaction.edit_original_response(attachments=parts.pop("files", []), **parts)

        if private == privately:
            await _twice(edit)
            return
        # Until the placeholder is edited, a follow-up would take its place, and its privacy.
        await _twice(lambda: interaction.edit_original_response(content="…"))
        await interaction.followup.send(**messages.message(reply), ephemeral=private)
        with suppress(*failures.FAILURES):
            await interaction.delete_original_response()


async def _twice(request: Callable[[], Awaitable[object]]) -> None:
    """discord.py retries an error from Discord, but not a dropped connection."""
    try:
        try:
            await request()
        except failures.NETWORK:
            await request()
    except discord.HTTPException as error:
        if error.code != failures.ALREADY_ANSWERED:
            raise
