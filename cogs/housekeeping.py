"""Dropping what is no longer needed, while the bot runs."""

from contextlib import suppress

from discord.ext import commands, tasks

from bot.service import Post
from bot.store.database import Unsaved
from cogs.pacing import Pacing


class Housekeeping(commands.Cog):
    def __init__(self, post: Post, pacing: Pacing) -> None:
        self._post = post
        self._rounds = tasks.loop(seconds=pacing.tidy)(self._tidy)

    async def cog_load(self) -> None:
        self._rounds.start()

    async def cog_unload(self) -> None:
        self._rounds.cancel()

    async def _tidy(self) -> None:
        with suppress(Unsaved):
            await self._post.tidy()
