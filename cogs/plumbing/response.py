"""Sends the answer to one interaction, in public or in private, and defers it if it is slow."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from bot.app import buttons
from bot.app.calls import Answer, Caller
from bot.app.display import notices
from bot.app.display.reply import Audience, Reply
from cogs.plumbing import failures, messages
from cogs.plumbing.pacing import Pacing

log = logging.getLogger(__name__)


class Response:
    """The answer to one interaction.

    Deferring shows a placeholder and fixes whether it is private, so it uses the service's latest `caller.private`.
    A press on the fight's panel is deferred with no placeholder, so that the panel can still be edited.

    A picker keeps its choice, which can't then be made again, until its message is edited. So a pick is deferred by
    an edit that changes nothing, and its reply is a follow-up.
    """

    def __init__(
        self,
        interaction: discord.Interaction,
        caller: Caller,
        pacing: Pacing,
        notice_instead_of: Callable[[Answer], Reply],
    ) -> None:
        self._notice_instead_of = notice_instead_of
        self._interaction = interaction
        self._caller = caller
        age = (discord.utils.utcnow() - interaction.created_at).total_seconds()
        self._late = age > pacing.late
        self._timer = asyncio.get_running_loop().call_later(pacing.defer, self._start_deferring)
        # The task returns whether the placeholder is private, or None if deferring failed.
        self._deferring: asyncio.Task[bool | None] | None = None
        self.deferred_privately = False
        self._placeholder: int | None = None
        self._lapsed = False
        self._handed_over = False
        self._edit_failed = False
        self._sent: int | None = None
        self._failure: Exception | None = None
        self._on_a_panel = buttons.is_on_a_panel(messages.pressed_key(interaction) or "")
        self._picked = messages.is_a_pick(interaction)
        self._has_no_placeholder = self._on_a_panel or self._picked
        # Whether the answer went as a follow-up, which can't be looked up after a crash.
        self.followed_up = False
        # The id of the message that holds the answer, once that has arrived as it was meant.
        self.message: int | None = None

    @property
    def must_follow_up(self) -> bool:
        """Whether the answer was so slow that a new public message can now only be a follow-up."""
        if self._on_a_panel:
            return self._deferring is not None
        return self.deferred_privately and not self._picked

    async def placeholder(self) -> int | None:
        """The id of the public message that is waiting for the answer, if it was deferred with one."""
        if self._deferring:
            await self._deferring
        return self._placeholder

    async def edit(self, reply: Reply, parts: Mapping[str, Any]) -> bool:
        """Answer a press by editing its message with the `parts` that show `reply`. Return whether Discord took it."""
        interaction, pressed = self._interaction, self._interaction.message
        if pressed is None or pressed.flags.ephemeral == (reply.audience is Audience.EVERYONE):
            return False
        self._timer.cancel()
        deferred = self._deferring is not None and await self._deferring is not None
        change = interaction.edit_original_response if deferred else interaction.response.edit_message
        try:
            await _twice(lambda: change(**parts))
        except failures.FAILURES as error:
            original = await self._original() if failures.may_pass(error) else None
            if not (original and messages.ends_with(original, reply)):
                log.warning("A pressed message was not edited: %s", failures.brief(error))
                self._edit_failed = True
                return False
        return True

    async def _original(self) -> discord.Message | None:
        """Fetch the answer from Discord, since a request that seemed to fail may have got through."""
        try:
            return await self._interaction.original_response()
        except failures.FAILURES:
            return None

    async def waiting(self) -> bool:
        """Return whether Discord still waits for the answer. A late interaction is deferred to find that out."""
        if self._late:
            self._start_deferring()
        if self._deferring:
            await self._deferring
        return not self._lapsed

    async def hand_over(self, reply: Reply) -> bool:
        """Send a reply before the answer, and return whether it arrived. The answer then goes as a follow-up."""
        self._handed_over = await self._delivered(Answer(reply)) or await self._delivered_renamed(reply)
        return self._handed_over

    async def send(self, answer: Answer) -> bool:
        """Send the answer, and return whether anything arrived.

        If it fails, it is sent without its files. If Discord rejects its text, a standard notice is sent instead.
        """
        if await self._delivered(answer):
            self.message = self._sent
            if self._sent is None and (answer.reply.record or answer.reply.panel) and not self._edit_failed:
                original = await self._original()
                self.message = original.id if original else None
            return True
        if await self._delivered_renamed(answer.reply):
            return True
        blame_files = _has_files(answer.reply) and not failures.filtered(self._failure)
        if blame_files and await self._delivered(Answer(notices.without_files(answer.reply))):
            return True
        return failures.rejected(self._failure) and await self._delivered(Answer(self._notice_instead_of(answer)))

    async def _delivered_renamed(self, reply: Reply) -> bool:
        """If AutoMod has refused a campaign's copy, send it again without the campaign's name."""
        refused_copy = failures.filtered(self._failure) and any(file.keep for file in reply.files)
        return refused_copy and await self._delivered(Answer(notices.under_a_plain_name(reply)))

    async def _delivered(self, answer: Answer) -> bool:
        self._timer.cancel()
        private = answer.reply.audience is not Audience.EVERYONE
        if _has_files(answer.reply):
            # An upload counts toward the three seconds of a first answer.
            self._start_deferring(private)
        if self._must_clear_the_picker(answer):
            self._start_deferring(private)
        deferred_privately = await self._deferring if self._deferring else None
        if self._lapsed:
            return False
        try:
            if self._handed_over or (self._has_no_placeholder and deferred_privately is not None):
                await self._follow_up(answer.reply, private=private)
            elif deferred_privately is not None:
                await self._after_deferring(answer.reply, privately=deferred_privately)
            elif _has_files(answer.reply):
                return False
            else:
                await _twice(lambda: self._at_once(answer))
        except failures.FAILURES as error:
            self._failure = error
            log.warning("An answer was not delivered: %s", failures.brief(error))
            return False
        return True

    def _must_clear_the_picker(self, answer: Answer) -> bool:
        """A form has to be the first answer. A panel that is replaced by a new one loses its pickers anyway."""
        reply = answer.reply
        replaces_the_panel = self._on_a_panel and reply.audience is Audience.EVERYONE and (reply.record or reply.panel)
        return self._picked and not (answer.form or replaces_the_panel)

    def _start_deferring(self, private: bool | None = None) -> None:
        if self._deferring is None:
            self.deferred_privately = self._caller.private if private is None else private
            self._deferring = asyncio.create_task(self._defer(self.deferred_privately))

    async def _defer(self, private: bool) -> bool | None:
        response = self._interaction.response
        options = {} if self._on_a_panel else {"ephemeral": private, "thinking": True}

        async def defer() -> None:
            made = await response.defer(**options)
            if made and not (private or self._on_a_panel):
                self._placeholder = made.message_id

        try:
            await _twice(response.edit_message if self._picked else defer, repeat=self._late)
        except failures.FAILURES as error:
            self._lapsed = self._late or getattr(error, "code", None) == failures.UNKNOWN_INTERACTION
            log.warning("An interaction could not be deferred: %s", failures.brief(error))
            return None
        return private

    async def _at_once(self, answer: Answer) -> None:
        if answer.form:
            await self._interaction.response.send_modal(messages.modal(answer.form))
        else:
            private = answer.reply.audience is not Audience.EVERYONE
            sent = await self._interaction.response.send_message(**messages.message(answer.reply), ephemeral=private)
            self._sent = sent.message_id

    async def _follow_up(self, reply: Reply, *, private: bool) -> None:
        self._sent = (await self._interaction.followup.send(**messages.message(reply), ephemeral=private, wait=True)).id
        self.followed_up = True

    async def _after_deferring(self, reply: Reply, *, privately: bool) -> None:
        interaction, private = self._interaction, reply.audience is not Audience.EVERYONE

        async def edit() -> None:
            parts = messages.message(replace(reply, mentions=[]))
            self._sent = (await interaction.edit_original_response(attachments=parts.pop("files", []), **parts)).id

        if private == privately:
            await _twice(edit)
            if reply.mentions:
                # An edit notifies nobody, so the mentions need a message of their own.
                with suppress(*failures.FAILURES):
                    await interaction.followup.send(**messages.mentioning(reply))
            return
        # Edit the placeholder first, or the follow-up would replace it and be shown to the wrong people.
        await _twice(lambda: interaction.edit_original_response(content="…"))
        await self._follow_up(reply, private=private)
        with suppress(*failures.FAILURES):
            await interaction.delete_original_response()


def _has_files(reply: Reply) -> bool:
    return bool(reply.files or reply.picture)


async def _twice(request: Callable[[], Awaitable[object]], *, repeat: bool = False) -> None:
    """Make a request, and make it again if the connection drops, which discord.py does not retry.

    "Already answered" counts as success, since an earlier try got through. With `repeat` it is an error, because
    Discord may have delivered an interaction that was answered before.
    """
    try:
        try:
            await request()
        except failures.NETWORK:
            repeat = False
            await request()
    except discord.HTTPException as error:
        if repeat or error.code != failures.ALREADY_ANSWERED:
            raise
