"""The kill trial: SIGKILL at random moments under load, then an audit of the database and the log."""

import asyncio
import json
import re
from contextlib import suppress
from itertools import zip_longest
from random import Random

from bot.app.display.markup import SMALL, loosened
from bot.features.combat.panel.pages import lines_of
from bot.store.documents import read_entry
from tests.support import footers
from tests.support.process import REFEREE, until
from tests.support.standin import controls

_COMMANDS = (
    "/injure who:party damage:1D",
    "/injure who:Ana damage:2D",
    "/injure who:Kai damage:1 secret:true",
    "/character adjust who:party stats:full",
    "/roll dice:2D",
    "/rest duration:1d force:true",
    "/undo",
)
_FIGHT = """
/character add name:Guard stats:"FFF777 autopistol" count:2
/combat start who:"party, Guard*"
"""
_TAPS = ("Attack", "Attack", "Attack", "All attack", "Pass", "Next round", "Aim", "Undo")
_BETWEEN_TAPS = ('/character adjust who:"party, Guard*" stats:full', "/roll dice:2D secret:true", "/combat show")


async def trial(bot, kills, seed):
    """Returns what was counted.

    Each server has two campaigns of typed commands and two fights by presses. One of each is played in its log channel.
    """
    random, discord = Random(seed), bot.discord
    places = {1: 1, 3: 2, 4: 4, 5: 6}
    logs = {(server, server + played): server + log for server in discord.servers for played, log in places.items()}
    fights = [(server, channel) for server, channel in logs if channel > server + 3]
    await bot.start()
    for (server, channel), log in logs.items():
        fight = (server, channel) in fights
        rules = "mongoose" if fight and server != discord.servers[-1] else "classic"
        script = f"/campaign start rules:{rules} log:{log} here:true"
        script += "".join(f'\n/character add name:{name} stats:"FFF777 autopistol"' for name in ("Ana", "Kai"))
        await bot.play(script + _FIGHT * fight, server, channel=channel)
    in_flight = {}

    async def load(table):
        with suppress(ConnectionError):
            if table in in_flight and not in_flight[table].responded.is_set() and random.random() < 0.5:
                await bot.send(in_flight[table])
            while True:
                in_flight[table] = (_in_a_fight if table in fights else _typed)(bot, random, *table)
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


def _typed(bot, random, server, channel):
    """A command. Some come late, and are deferred."""
    return bot.command(random.choice(_COMMANDS), server, age=random.choice((0, 0, 0, 2)), channel=channel)


def _in_a_fight(bot, random, server, channel):
    """Mostly a press on the latest panel, of which some come late and are deferred."""
    panels = bot.discord.panels(channel)
    labels = [label for label in _TAPS if any(one.startswith(label) for one in controls(panels[-1]))] if panels else []
    if not labels or random.random() < 0.2:
        return bot.command(random.choice(_BETWEEN_TAPS), server, channel=channel)
    return bot.discord.press(server, REFEREE, panels[-1], random.choice(labels), age=random.choice((0, 0, 0, 2)))


def _audit(bot, logs):
    causes = dict(bot.query("SELECT cause, number FROM journal"))
    answered = presses = lines = 0
    for exchange in bot.discord.exchanges.values():
        embeds = exchange.original["embeds"] if exchange.original and "message" not in exchange.payload else ()
        if exchange.payload["data"].get("name") != "combat" and embeds and (footer := embeds[0].get("footer")):
            assert footer["text"].startswith(f"#{causes[exchange.payload['id']]} ")
            answered += 1
    for (_, channel), log in logs.items():
        [(campaign,)] = bot.query("SELECT campaign FROM claims WHERE channel = ?", str(channel))
        rows = [row[0] for row in bot.query("SELECT entry FROM journal WHERE campaign = ? ORDER BY number", campaign)]
        journal = [json.loads(row) for row in rows]
        assert [entry["number"] for entry in journal] == list(range(1, len(journal) + 1))
        public = [entry["number"] for entry in journal if entry.get("public", True)]
        posted = bot.discord.entries(log, unlogged={entry["number"] for entry in journal} - set(public))
        assert posted == public, [pair for pair in zip_longest(posted, public) if pair[0] != pair[1]][:10]
        lines += len(posted)
        presses += _audit_panels(bot.discord.channels[channel], rows)
        sheets = [json.loads(row[0]) for row in bot.query("SELECT body FROM characters WHERE campaign = ?", campaign)]
        for sheet in sheets:
            assert sheet["scores"] == _replayed(sheet, journal)
    return {"entries": len(causes), "answered": answered, "log lines": lines, "presses on panels": presses}


def _audit_panels(messages, rows):
    """Each panel must hold just the lines of the entries in its footer. Returns how many entries that is."""
    found = []
    for embed in (one["embeds"][-1] for one in messages if one["embeds"]):
        numbers = footers.entries(embed.get("footer", {}).get("text"))
        told = [entry for number in numbers if (entry := read_entry(rows[number - 1])).public]
        if told and re.fullmatch(r"Round \d+( · .*)?", embed["title"]) and all(entry.tapped for entry in told):
            said = "\n".join(line for entry in told for line in lines_of(entry) if not line.startswith(SMALL))
            # A line that was taken back is marked so, and is no longer bold.
            results = embed.get("description", "").partition("\n\n")[0].replace("↩ Undone: ", "")
            shown = "\n".join(line for line in results.split("\n") if not line.startswith(SMALL))
            assert not said or loosened(shown).replace("**", "") == loosened(said).replace("**", ""), (embed, said)
            found += (entry.number for entry in told)
    assert len(found) == len(set(found))
    return len(found)


def _replayed(sheet, journal):
    """Each change must start where the one before it ended."""
    scores = {name: full for name, full in sheet["sheet"]["scores"].items() if name in sheet["scores"]}
    for event in (event for entry in journal for event in entry["events"]):
        if event.get("who", {}).get("id") == sheet["id"]:
            for name, (before, after) in event.get("changes", {}).items():
                assert scores[name] == before
                scores[name] = after
    return scores
