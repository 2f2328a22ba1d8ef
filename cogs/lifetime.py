"""Logging in, and stopping cleanly when told to."""

import asyncio
import signal
from contextlib import suppress

import discord

from bot.engine.refusal import Refusal
from cogs import failures

_AUTHENTICATION_FAILED = 4004
_REJECTED = "Discord rejected the token: reset it on the application's Bot page, and set DISCORD_TOKEN to the new one."


async def run(client: discord.Client, token: str) -> None:
    if not (token.isascii() and token.isprintable()):
        raise Refusal(_REJECTED)
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    running, stopping = asyncio.create_task(_start(client, token)), asyncio.create_task(stop.wait())
    await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    await client.close()
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running


async def _start(client: discord.Client, token: str) -> None:
    try:
        await client.start(token)
    except discord.LoginFailure:
        raise Refusal(_REJECTED) from None
    except discord.ConnectionClosed as error:
        rejected = error.code == _AUTHENTICATION_FAILED
        raise Refusal(_REJECTED if rejected else f"Discord closed the connection with code {error.code}.") from None
    except failures.FAILURES as error:
        raise Refusal(f"Can't reach Discord ({failures.brief(error)}): check the network, and try again.") from None
