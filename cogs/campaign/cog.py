"""Running a campaign: /campaign, /board, /undo, /history, /notify, /privacy and /help, and its log and board."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import discord
from discord.ext import commands

from bot.app.calls import Answer
from bot.app.display import notices
from bot.app.service import Service
from bot.config import Shard
from bot.core.actions import Channel
from bot.features.campaign import feature
from bot.features.campaign.commands.channels import Membership
from bot.features.campaign.outbox import Outbox, played_in
from cogs.campaign.board import TriageBoard
from cogs.campaign.housekeeping import Housekeeping
from cogs.campaign.log_sender import LogSender
from cogs.plumbing import callers, failures, messages
from cogs.plumbing.dispatcher import Dispatcher, Exchange, Participant
from cogs.plumbing.pacing import Pacing
from cogs.plumbing.routes import SlashCommands


class Campaign(SlashCommands, Participant):
    actions = feature.Campaign.commands

    def __init__(
        self, client: commands.Bot, service: Service, dispatcher: Dispatcher, pacing: Pacing, shard: Shard
    ) -> None:
        super().__init__(client.tree, service, dispatcher)
        outbox = Outbox(service.store)
        self.log = LogSender(client, outbox, pacing, dispatcher.alerts, dispatcher.channel_access)
        self._client = client
        self._board = TriageBoard(client, outbox, pacing, dispatcher.alerts)
        self._housekeeping = Housekeeping(client, outbox, Membership(service.store, service.locks), shard, pacing)

    async def cog_load(self) -> None:
        await super().cog_load()
        await self.log.start()
        await self._board.start()
        await self._client.add_cog(self._housekeeping)

    async def cog_unload(self) -> None:
        await self.log.stop()
        await self._board.stop()

    @asynccontextmanager
    async def answering(self, exchange: Exchange) -> AsyncIterator[None]:
        with self.log.order.answering(exchange.interaction.token):
            yield

    async def before_delivery(self, exchange: Exchange, answer: Answer) -> None:
        exchange.held = not await self.log.make_way(answer, exchange.interaction.token)

    async def deliver(self, exchange: Exchange, answer: Answer) -> None:
        """Leave a line of the log to the log sender, if the reply can't serve as it.

        A follow-up can't be looked up after a crash, and a deferred reply stays where its placeholder was put.
        """
        order, response = self.log.order, exchange.response
        if answer.is_log_line and not exchange.held:
            is_out_of_place = order.is_above_a_line(answer, await response.placeholder())
            exchange.held = (is_out_of_place or response.must_follow_up) and order.hold(answer)

    async def after_delivery(self, exchange: Exchange, answer: Answer) -> None:
        if exchange.edited:
            self.log.answered(answer, delivered=True)
            return
        self.log.note_reply(answer, None if exchange.held else exchange.response.message)
        if not (exchange.held or exchange.delivered) and answer.entry and answer.entry.tapped:
            # The log sender then brings the panel back along with the line.
            self.log.order.hold(answer)
        self.log.answered(answer, delivered=exchange.delivered and not exchange.held)
        if exchange.response.followed_up and answer.is_log_line:
            self.log.save_progress()

    async def follow_up(self, exchange: Exchange, answer: Answer) -> None:
        await self._board.answered(answer)

    async def afterwards(self, exchange: Exchange, answer: Answer) -> None:
        for channel in answer.erasure.channels:
            with suppress(*failures.FAILURES):
                await self._announce_successor(exchange.interaction, channel)

    async def _announce_successor(self, interaction: discord.Interaction, identity: str) -> None:
        """Tell a channel of a deleted campaign that its commands now go to another campaign, if they do."""
        client, here = interaction.client, identity == str(interaction.channel_id)
        place = interaction.channel if here else client.get_channel(int(identity))
        place = place or await client.fetch_channel(int(identity))
        if isinstance(place, discord.CategoryChannel):
            return
        channel = Channel(id=identity, name="", parents=callers.parents(interaction, place))
        if successor := await played_in(self._service.store, str(interaction.guild_id), channel):
            notice = messages.message(notices.now_played(successor))
            # A follow-up arrives even in a channel that the bot can't view.
            await (interaction.followup if here else client.get_partial_messageable(int(identity))).send(**notice)
