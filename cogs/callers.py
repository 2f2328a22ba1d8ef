"""Discord's members, channels and files in the service's terms."""

from functools import partial

import discord
from discord import app_commands

from bot.engine import limits
from bot.engine.options import Channel, Upload
from bot.engine.state import Member
from bot.engine.text import clean
from bot.service import Caller
from bot.service.calls import CANT_POST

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
        channel=Channel(
            id=str(interaction.channel_id),
            name=f"#{getattr(here, 'name', 'here')}",
            problem=problem,
            parents=_parents(interaction, here),
        ),
        cause=str(interaction.id),
        manager=interaction.permissions.manage_guild or interaction.permissions.administrator,
        receipt=interaction.token,
        sees=partial(_sees, interaction),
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
    """A picked channel, with any reason why the log can't go there. What can't be checked here, the courier finds."""
    known, guild, thread = picked.resolve(), interaction.guild, picked.type in _THREADS
    problem = ""
    if not _can_post(picked.permissions, thread=thread):
        problem = CANT_POST
    elif picked.id == interaction.channel_id:
        problem = caller(interaction).channel.problem
    elif known and guild and guild.me and guild.default_role and getattr(known, "parent", known):
        problem = _my_problem(known.permissions_for(guild.me), thread=thread)
    return Channel(id=str(picked.id), name=f"#{picked.name}", problem=problem, parents=_parents(interaction, picked))


def _parents(interaction: discord.Interaction, channel: object) -> tuple[str, ...]:
    """A thread's channel and its category, or a channel's category. A thread raises if asked for its category."""
    parent = getattr(channel, "parent_id", None)
    if parent is None:
        category = getattr(channel, "category_id", None)
    else:
        category = getattr(interaction.guild and interaction.guild.get_channel(parent), "category_id", None)
    return tuple(str(place) for place in (parent, category) if place)


def _sees(interaction: discord.Interaction, channel: str) -> bool | None:
    """The bot can't tell who is in a private thread, so nobody is taken to see one from outside."""
    guild, user = interaction.guild, interaction.user
    found = guild.get_channel_or_thread(int(channel)) if guild and guild.default_role else None
    if found is None:
        return None
    if found.type is discord.ChannelType.private_thread or not isinstance(user, discord.Member):
        return False
    return getattr(found, "parent", found) is not None and found.permissions_for(user).view_channel


def _my_problem(mine: discord.Permissions, *, thread: bool) -> str:
    fine = _can_post(mine, thread=thread) and (mine.embed_links or mine.administrator)
    return "" if fine else "I need View Channel, Send Messages and Embed Links there"


def _can_post(granted: discord.Permissions, *, thread: bool) -> bool:
    sends = granted.send_messages_in_threads if thread else granted.send_messages
    return granted.administrator or (granted.view_channel and sends)
