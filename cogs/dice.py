"""Rolling dice: /roll, /check, /call, and their odds. This cog also keeps each call's message up to date."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord import app_commands

from bot.app import buttons
from bot.app.calls import Answer
from bot.app.display.reply import Reply
from bot.app.service import Service
from bot.core.refusal import Refusal
from bot.features.checks import feature
from bot.features.checks.commands import call_cards
from cogs.plumbing import failures, messages
from cogs.plumbing.dispatcher import Dispatcher, Exchange, Participant
from cogs.plumbing.routes import SlashCommands


class Dice(SlashCommands, Participant):
    actions = feature.Checks.commands

    def __init__(self, tree: app_commands.CommandTree[Any], service: Service, dispatcher: Dispatcher) -> None:
        super().__init__(tree, service, dispatcher)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def answering(self, exchange: Exchange) -> AbstractAsyncContextManager[None]:
        """Answer a call's presses one at a time, since an earlier edit that arrived last would hide later results."""
        interaction = exchange.interaction
        if interaction.message and buttons.is_on_a_call(messages.pressed_key(interaction) or ""):
            return self._lock(interaction.message.id)
        return nullcontext()

    async def afterwards(self, exchange: Exchange, answer: Answer) -> None:
        """If the answer undid or redid a called roll, edit that call. If that can't be done, post it again."""
        if not (answer.campaign and answer.entry):
            return
        interaction, store = exchange.interaction, self._service.store
        with suppress(*failures.FAILURES, Refusal):
            changed = await call_cards.changed_by(store, answer.campaign, answer.entry)
            if changed is None:
                return
            channel, message = map(int, changed.shown_in or (0, 0))
            async with self._lock(message) if message else nullcontext():
                call = await call_cards.current_message(store, answer.campaign, changed.number)
                if call and not (message and await _edited(interaction.client, channel, message, call)):
                    await interaction.followup.send(**messages.message(call))

    def _lock(self, message: int) -> asyncio.Lock:
        return self._locks.setdefault(message, asyncio.Lock())


async def _edited(client: discord.Client, channel: int, message: int, call: Reply) -> bool:
    try:
        await client.get_partial_messageable(channel).get_partial_message(message).edit(**messages.edited(call))
    except failures.FAILURES:
        return False
    return True
