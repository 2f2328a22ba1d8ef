"""Logging in, and stopping cleanly when told to."""

import asyncio
import logging
import signal
from contextlib import suppress

import aiohttp
import discord

from bot.engine.refusal import Refusal
from cogs import failures

_AUTHENTICATION_FAILED = 4004
_REJECTED = "Discord rejected the token: reset it on the application's Bot page, and set DISCORD_TOKEN to the new one."


async def run(client: discord.Client, token: str) -> None:
    if not (token.isascii() and token.isprintable()):
        raise Refusal(_REJECTED)
    logging.getLogger("discord.client").addFilter(_without_traces)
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
        raise Refusal(_unreachable(error)) from None
    except AttributeError:
        # When its first connection to the gateway fails, discord.py tries to resume a session that it never had.
        if client.user is None or client.ws is not None:
            raise
        raise Refusal("Discord's gateway would not connect: check its status page, and try again.") from None


def _unreachable(error: BaseException) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return (
            "Discord's certificate can't be verified: install Python's certificates "
            "(on macOS, run Install Certificates.command in Python's folder under Applications)."
        )
    return f"Can't reach Discord ({failures.brief(error)}): check the network, and try again."


def _without_traces(record: logging.LogRecord) -> bool:
    """discord.py logs each reconnection with a trace, though an outage is no fault of the bot's."""
    error = record.exc_info[1] if record.exc_info else None
    if str(record.msg).startswith("Attempting a reconnect") and error:
        record.msg, record.args = f"The gateway is down ({failures.brief(error)}). {record.getMessage()}", None
        record.exc_info, record.levelno, record.levelname = None, logging.WARNING, "WARNING"
    return True
