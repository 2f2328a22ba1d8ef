"""The kill trial: SIGKILL at random moments under load, then an audit of the database and the log."""

import asyncio
import json
from contextlib import suppress
from itertools import zip_longest
from random import Random

from tests.support.process import until

_COMMANDS = (
    "/injure who:party damage:1D",
    "/injure who:Ana damage:2D",
    "/injure who:Kai damage:1 secret:true",
    "/character adjust who:party stats:full",
    "/roll dice:2D",
    "/rest duration:1d force:true",
    "/undo",
)


async def trial(bot, kills, seed):
    """Returns what was counted. Every other server plays in its log channel."""
    random, discord = Random(seed), bot.discord
    logs = {server: server + 1 + place % 2 for place, server in enumerate(discord.servers)}
    await bot.start()
    for server, log in logs.items():
        await bot.play(f"/campaign start rules:classic log:{log}", server)
        await bot.play("/character add name:Ana stats:FFF777\n/character add name:Kai stats:FFF777", server)
    in_flight = {}

    async def load(server):
        with suppress(ConnectionError):
            if server in in_flight and not in_flight[server].responded.is_set() and random.random() < 0.5:
                await bot.send(in_flight[server])
            while True:
                in_flight[server] = bot.command(random.choice(_COMMANDS), server)
                await bot.send(in_flight[server])
                await asyncio.sleep(random.uniform(0, 0.1))

    for _ in range(kills):
        players = [asyncio.create_task(load(server)) for server in logs]
        await asyncio.sleep(random.uniform(0.02, 1.2))
        await bot.kill()
        for player in players:
            player.cancel()
        await asyncio.wait(players)
        await bot.start()
    await until(lambda: not bot.query("SELECT 1 FROM outbox"))
    assert await bot.stop() == 0
    assert bot.query("PRAGMA integrity_check") == [("ok",)]
    assert "Traceback" not in bot.output, bot.output
    return _audit(bot, logs)


def _audit(bot, logs):
    causes = dict(bot.query("SELECT cause, number FROM journal"))
    answered = 0
    for exchange in bot.discord.exchanges.values():
        if exchange.original and (footer := exchange.original["embeds"][0].get("footer")):
            assert footer["text"].startswith(f"#{causes[exchange.payload['id']]} ")
            answered += 1
    lines = 0
    for server, log in logs.items():
        [(campaign,)] = bot.query("SELECT id FROM campaigns WHERE server = ?", str(server))
        journal = [
            json.loads(row[0])
            for row in bot.query("SELECT entry FROM journal WHERE campaign = ? ORDER BY number", campaign)
        ]
        assert [entry["number"] for entry in journal] == list(range(1, len(journal) + 1))
        posted, public = bot.discord.entries(log), [entry["number"] for entry in journal if entry.get("public", True)]
        assert posted == public, [pair for pair in zip_longest(posted, public) if pair[0] != pair[1]][:10]
        lines += len(posted)
        sheets = [json.loads(row[0]) for row in bot.query("SELECT body FROM characters WHERE campaign = ?", campaign)]
        for sheet in sheets:
            assert sheet["scores"] == _replayed(sheet, journal)
    return {"entries": len(causes), "answered": answered, "log lines": lines}


def _replayed(sheet, journal):
    """Each change must start where the one before it ended."""
    scores = dict(sheet["sheet"]["scores"])
    for event in (event for entry in journal for event in entry["events"]):
        if event.get("who", {}).get("id") == sheet["id"]:
            for name, (before, after) in event.get("changes", {}).items():
                assert scores[name] == before
                scores[name] = after
    return scores
