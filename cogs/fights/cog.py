"""Attacks and turn order: /attack, /odds attack and /combat. This cog also delivers the fight's panel."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import discord
from discord.ext import commands

from bot.app.calls import Answer
from bot.app.display.reply import Reply
from bot.app.service import Service
from bot.features.combat import feature
from cogs.campaign.log_sender import LogSender
from cogs.fights.panel_answers import PanelAnswers
from cogs.fights.panels import Panels, edit_parts
from cogs.plumbing.dispatcher import Dispatcher, Exchange, Participant
from cogs.plumbing.routes import SlashCommands


class Fights(SlashCommands, Participant):
    actions = feature.Combat.commands

    def __init__(self, client: commands.Bot, service: Service, dispatcher: Dispatcher, log: LogSender) -> None:
        super().__init__(client.tree, service, dispatcher)
        self._log = log
        self._panels = Panels(client, service.store, dispatcher.alerts)
        self._answers = PanelAnswers(self._panels, dispatcher.channel_access)
        log.panels = self._panels

    @asynccontextmanager
    async def answering(self, exchange: Exchange) -> AsyncIterator[None]:
        with self._answers.pressing(exchange.interaction, exchange.caller):
            yield

    async def deliver(self, exchange: Exchange, answer: Answer) -> None:
        """Edit the pressed message, if the answer has an edit and that would keep the log in order."""
        if exchange.held:
            return
        if answer.update.more:
            exchange.edited = await self._edit_under_more(exchange, answer, answer.update.more)
        elif answer.update.edit and not await self._is_above_a_line(answer, exchange.interaction.message):
            exchange.edited = await _edit_pressed(exchange, answer.update.edit)
            # The log is still waiting for this answer, so the next round's panel comes before any later line.
            await self._answers.edited(exchange.interaction, answer, surely=exchange.edited)

    async def after_delivery(self, exchange: Exchange, answer: Answer) -> None:
        panel = self._answers.found_message(exchange.interaction) or exchange.interaction.message
        if exchange.edited and panel and answer.campaign and answer.is_log_line and answer.reply.record:
            self._log.order.note_line(answer.campaign, panel.id)
        if exchange.sent:
            await self._answers.sent(
                exchange.interaction, replace(answer, reply=exchange.sent), exchange.response.message
            )

    async def follow_up(self, exchange: Exchange, answer: Answer) -> None:
        if answer.update.then and not answer.update.edit:
            await self._log.make_way_for_a_panel(answer)
            await self._answers.send_next(exchange.interaction, answer)

    async def afterwards(self, exchange: Exchange, answer: Answer) -> None:
        if exchange.posted_instead and answer.campaign:
            await self._panels.note_sent(
                answer.campaign, exchange.posted_instead, answer.reply, answer.last_public_entry
            )
        tapped = replace(answer.reply, mentions=list(exchange.unmentioned)) if exchange.unmentioned else None
        await self._answers.finish(exchange.interaction, answer, tapped)

    def add_to_notice(self, notice: Reply, rejected: Reply, campaign: int) -> None:
        self._panels.add_to_notice(notice, rejected, campaign)

    async def _is_above_a_line(self, answer: Answer, panel: discord.abc.Snowflake | None) -> bool:
        """Whether a line of the log was posted after this panel, as when the panel gave up waiting for it."""
        if not (panel and answer.campaign and answer.is_log_line and answer.reply.record):
            return False
        return self._log.order.is_above_a_line(answer, panel.id) or await self._panels.has_a_line_below(
            answer.campaign, panel.id
        )

    async def _edit_under_more(self, exchange: Exchange, answer: Answer, more: Reply) -> bool:
        """Edit everyone's panel if the press changed that, and then More. Return whether the reply is now needless."""
        interaction = exchange.interaction
        if answer.reply.record is None:
            return await _edit_pressed(exchange, more)
        below = await self._is_above_a_line(answer, self._answers.found_message(interaction))
        if below or not await self._answers.edit_found(interaction, answer):
            return False
        if await _edit_pressed(exchange, more) or await exchange.response.send(Answer(more)):
            # More has all that the referee's note would say.
            answer.aside = None
        await self._answers.edited(interaction, answer, surely=True)
        return True


async def _edit_pressed(exchange: Exchange, reply: Reply) -> bool:
    """Put a reply in place of the pressed message's last embed. Return whether Discord took the edit."""
    pressed = exchange.interaction.message
    return pressed is not None and await exchange.response.edit(reply, edit_parts(reply, pressed.embeds[:-1]))
