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
    """Returns what was counted. Each server has two campaigns, of which one is played in its log channel."""
    random, discord = Random(seed), bot.discord
    logs = {(server, server + 1): server + 1 for server in discord.servers}
    logs |= {(server, server + 3): server + 2 for server in discord.servers}
    await bot.start()
    for (server, channel), log in logs.items():
        party = "/character add name:Ana stats:FFF777\n/character add name:Kai stats:FFF777"
        await bot.play(f"/campaign start rules:classic log:{log} here:true\n{party}", server, channel=channel)
    in_flight = {}

    async def load(table):
        with suppress(ConnectionError):
            if table in in_flight and not in_flight[table].responded.is_set() and random.random() < 0.5:
                await bot.send(in_flight[table])
            while True:
                in_flight[table] = bot.command(random.choice(_COMMANDS), table[0], channel=table[1])
                await bot.send(in_flight[table])
                await asyncio.sleep(random.uniform(0, 0.1))

    for _ in range(kills):
        players = [asyncio.create_task(load(table)) for table in logs]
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
        if (
            exchange.original
            and exchange.original["embeds"]
            and (footer := exchange.original["embeds"][0].get("footer"))
        ):
            assert footer["text"].startswith(f"#{causes[exchange.payload['id']]} ")
            answered += 1
    lines = 0
    for (_, channel), log in logs.items():
        [(campaign,)] = bot.query("SELECT campaign FROM claims WHERE channel = ?", str(channel))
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
