"""Discord's members, channels and files in the service's terms."""

import discord
from discord import app_commands

from bot.engine import limits
from bot.engine.options import Channel, Upload
from bot.engine.state import Member
from bot.engine.text import clean
from bot.service import Caller

Picked = app_commands.AppCommandChannel | app_commands.AppCommandThread

_THREADS = (discord.ChannelType.public_thread, discord.ChannelType.private_thread, discord.ChannelType.news_thread)
POSTABLE = (discord.ChannelType.text, discord.ChannelType.news, discord.ChannelType.voice, *_THREADS)


def caller(interaction: discord.Interaction) -> Caller:
    here = interaction.channel
    # Whoever uses a command in a channel can post there.
    mine = interaction.app_permissions
    problem = _my_problem(mine, thread=here is not None and here.type in _THREADS) if mine.value else ""
    return Caller(
        server=str(interaction.guild_id) if interaction.guild_id else None,
        member=member(interaction.user),
        channel=Channel(id=str(interaction.channel_id), name=f"#{getattr(here, 'name', 'here')}", problem=problem),
        cause=str(interaction.id),
        manager=interaction.permissions.manage_guild or interaction.permissions.administrator,
        receipt=interaction.token,
    )


def member(user: discord.User | discord.Member) -> Member:
    return Member(id=str(user.id), name=clean(user.display_name) or user.name)


async def value(interaction: discord.Interaction, given: object) -> object:
    if isinstance(given, discord.User | discord.Member):
        return member(given)
    if isinstance(given, Picked):
        return _channel(interaction, given)
    if isinstance(given, discord.Attachment):
        content = await given.read() if given.size <= limits.EXPORT_FILE else b""
        return Upload(name=given.filename, size=given.size, content=content)
    return given


def _channel(interaction: discord.Interaction, picked: Picked) -> Channel:
    """If the bot has no view of its own permissions there, the courier finds out later."""
    known, guild, thread = picked.resolve(), interaction.guild, picked.type in _THREADS
    problem = ""
    if not _can_post(picked.permissions, thread=thread):
        problem = "you can't post there"
    elif picked.id == interaction.channel_id:
        problem = caller(interaction).channel.problem
    elif known and guild and guild.me and guild.default_role and getattr(known, "parent", known):
        problem = _my_problem(known.permissions_for(guild.me), thread=thread)
    return Channel(id=str(picked.id), name=f"#{picked.name}", problem=problem)


def _my_problem(mine: discord.Permissions, *, thread: bool) -> str:
    fine = _can_post(mine, thread=thread) and (mine.embed_links or mine.administrator)
    return "" if fine else "I need View Channel, Send Messages and Embed Links there"


def _can_post(granted: discord.Permissions, *, thread: bool) -> bool:
    sends = granted.send_messages_in_threads if thread else granted.send_messages
    return granted.administrator or (granted.view_channel and sends)
