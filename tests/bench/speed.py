"""Each measure is a ratio of two figures taken in turns, in one run. Times are round trips through the stand-in."""

import asyncio
import re
import sqlite3
from contextlib import asynccontextmanager, closing
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.support.process import REFEREE, SERVER, serving, until

INJURE = "/injure who:Ana damage:2D"
ROUNDS = 15
EACH = 20
_FLOOR = ("tests.bench.floor",)
# Several referees take turns, to stay under the limit on one member's commands.
REFEREES = range(REFEREE, REFEREE + 8)
_turns = count()
_AN_EVENING = """
/note text:"We took the job – half now, half on delivery"
/check who:Zoë skill:Streetwise
/roll dice:2D
/check who:party stat:DEX
/combat start foes:"3 thugs" note:"Jumped at the café"
/attack who:Zoë at:"Thug 1"
/injure who:Zoë damage:2D
/injure who:Ana damage:2D
/undo
/combat round
/injure who:"Thug 2" damage:40
/roll dice:1D secret:true
/combat end
/credits who:Zoë amount:500 note:"The fee"
/rest duration:3d force:true
/roll dice:2D
"""


@asynccontextmanager
async def started(servers, **more):
    with TemporaryDirectory() as folder:
        async with serving(folder, servers, **more) as bot:
            await bot.start()
            yield bot


async def found(bot, servers, size=6, referees=(), rules="classic", stats="FFF777"):
    """Campaigns whose log is in a channel of its own, which is the more work for the bot."""

    async def one(server):
        script = [f"/campaign start rules:{rules} log:{server + 2}"]
        script += [f"/campaign referee member:{member}" for member in referees]
        script += [f"/character add name:{name} stats:{stats}" for name in ["Ana", *(f"Pc{n}" for n in range(1, size))]]
        await bot.play("\n".join(script), server)

    for first in range(0, len(servers), 100):
        await asyncio.gather(*map(one, servers[first : first + 100]))
    await settled(bot)


async def settled(bot):
    await until(lambda: not bot.query("SELECT 1 FROM outbox LIMIT 1"), 600)


async def in_turns(first, second):
    """Each side is a bot, a server and its lines. Gives each side's median for each line."""
    times = [{line: [] for line in lines} for _, _, lines in (first, second)]
    for _ in range(ROUNDS):
        for (bot, server, lines), taken in zip((first, second), times, strict=True):
            for line in lines * EACH:
                member = REFEREES[next(_turns) % len(REFEREES)]
                exchange = await bot.say(line, server, member, focused="who" if line.endswith("who:P") else None)
                assert not exchange.text.startswith(("Not done", "Sorry")), exchange.text
                taken[line].append(exchange.took)
            # The log and board of one side must not slow the other.
            await asyncio.sleep(1)
    return [[median(each) * 1000 for each in side.values()] for side in times]


async def against_the_floor():
    async with started(100) as bot, started(100, entry=_FLOOR) as floor:
        servers = bot.discord.servers
        await found(bot, servers, referees=REFEREES)
        ours, theirs = await in_turns((bot, SERVER, [INJURE, "/undo"]), (floor, SERVER, [INJURE]))
        yield "/injure, median round trip, against the floor", ours[0], theirs[0], "ms", 2
        slowest = {bot: [], floor: []}
        for _ in range(9):
            for side, taken in slowest.items():
                burst = [side.command(INJURE, server) for server in servers * 2]
                await asyncio.gather(*map(side.send, burst))
                taken.append(max(exchange.took for exchange in burst) * 1000)
                if side is bot:
                    await asyncio.gather(*(bot.say("/undo", server) for server in servers * 2))
                    await settled(bot)
                await asyncio.sleep(1)
        yield "Slowest of 200 at once from 100 servers, against the floor", *map(median, slowest.values()), "ms", 1.2


async def with_a_long_history():
    async with started(2500) as old, started(2500) as fresh:
        await found(old, old.discord.servers[1:], size=2)
        for bot in (old, fresh):
            await found(bot, [SERVER], referees=REFEREES)
            await bot.play(f"{INJURE}\n/undo")
            await bot.stop()
        lengthen(old.db, 100_000)
        for bot in (old, fresh):
            await bot.start()
        await asyncio.sleep(5)
        lines = [INJURE, "/status", "/injure who:P", "/undo"]
        ours, theirs = await in_turns((old, SERVER, lines), (fresh, SERVER, lines))
        for name, *pair in zip(("/injure", "/status", "Autocomplete", "/undo"), ours, theirs, strict=True):
            yield f"{name} with 100,000 entries and 2,500 campaigns, against a fresh database", *pair, "ms", 1.2


async def with_a_large_party():
    async with started(3) as bot:
        small, large, healed = bot.discord.servers
        for server, size in ((small, 6), (large, 200), (healed, 50)):
            await found(bot, [server], size, REFEREES)
        ours, theirs = await in_turns((bot, large, [INJURE, "/undo"]), (bot, small, [INJURE, "/undo"]))
        yield "/injure with 200 characters, against 6", ours[0], theirs[0], "ms", 1.5
        rests = [(bot, healed, [f"/rest duration:{length}", "/undo"]) for length in ("10y", "1d")]
        ours, theirs = await in_turns(*rests)
        yield "A ten-year /rest with a healed party of 50, against one day", ours[0], theirs[0], "ms", 2


async def with_many_campaigns():
    async with started(2) as bot:
        club, lone = bot.discord.servers
        await found(bot, [club, lone], referees=REFEREES)
        for channel in range(10**6, 10**6 + 99):
            await bot.play(
                "/campaign start rules:classic here:true\n/character add name:Ana stats:FFF777", club, channel=channel
            )
        await settled(bot)
        ours, theirs = await in_turns((bot, club, [INJURE, "/undo"]), (bot, lone, [INJURE, "/undo"]))
        yield "/injure on a server with 100 campaigns, against one", ours[0], theirs[0], "ms", 1.2


async def in_a_fight():
    async with started(2) as bot:
        small, large = bot.discord.servers
        for server, size in ((small, 6), (large, 50)):
            await found(bot, [server], size, REFEREES, "mongoose", '"FFF777 Gun Combat 1, rifle"')
            await bot.play("/combat start", server)
        sure = "/attack who:Pc1 at:Ana dm:4"
        ours, theirs = await in_turns(
            (bot, small, [sure, "/undo"]), (bot, small, ["/injure who:Ana damage:3D", "/undo"])
        )
        yield "/attack that hits, against /injure", ours[0], theirs[0], "ms", 1.3
        ours, theirs = await in_turns((bot, large, ["/combat next"]), (bot, small, ["/combat next"]))
        yield "/combat next with 50 in the fight, against 6", ours[0], theirs[0], "ms", 1.5


async def with_a_check_in_words():
    async with started(1) as bot:
        await found(bot, [SERVER], 1, REFEREES, "mongoose", '"FFF777 Stealth 1"')
        for member in REFEREES:
            await bot.play(f'/character add name:Pc{member} stats:"FFF777 Stealth 1, Recon 2" player:{member}')
        said, by_options = ['/roll dice:"stealth dex 10+"'], ["/check skill:Stealth stat:DEX target:10+"]
        ours, theirs = await in_turns((bot, SERVER, said), (bot, SERVER, by_options))
        yield "/roll from the sheet, against /check", ours[0], theirs[0], "ms", 1.2
        typing = [
            await bot.say('/roll dice:"stealth d"', SERVER, REFEREE, focused="dice") for _ in range(ROUNDS * EACH)
        ]
        yield "Autocomplete of /roll, against its budget", median(one.took for one in typing) * 1000, 10, "ms", 1


async def with_a_long_story():
    async with started(2) as bot:
        other = bot.discord.servers[1]
        await found(bot, bot.discord.servers, referees=REFEREES)
        await bot.play('/note text:"The broker is Señora Ibáñez"\n/character add name:Zoë stats:"FFF777 rifle, Cr900"')
        [(before,)] = bot.query("SELECT max(number) FROM journal")
        for member, line in zip(cycle(REFEREES), _AN_EVENING.strip().split("\n")):
            await bot.play(line, SERVER, member)
        [(after,)] = bot.query("SELECT max(number) FROM journal")
        await bot.stop()
        lengthen(bot.db, 100_000, range(before + 1, after + 1))
        await bot.start()
        waits = []
        for line in ("/recap", "/history search:ibanez", "/history search:nowhere"):
            times = []
            for member in REFEREES:
                asking = asyncio.create_task(_seconds_to_answer(bot, line, member))
                while not asking.done():
                    waits.append((await bot.say("/roll dice:2D", other, REFEREES[len(waits) % len(REFEREES)])).took)
                    await asyncio.sleep(0.02)
                times.append(asking.result() * 1000)
            yield f"{line} with 100,000 entries, against its budget", median(times), 500, "ms", 1
        yield "Another server's longest wait meanwhile, against its budget", max(waits) * 1000, 150, "ms", 1


async def _seconds_to_answer(bot, line, member):
    """Unlike `took`, this goes on past a deferral."""
    exchange = await bot.say(line, SERVER, member)
    return perf_counter() - exchange.sent


async def memory():
    async with started(2500) as bot, started(2500, entry=_FLOOR) as floor:
        await found(bot, bot.discord.servers)
        sizes = {bot: [], floor: []}
        for side, taken in sizes.items():
            random = Random(1)
            for _ in range(2):
                for _ in range(200):
                    wounded = random.sample(side.discord.servers, 50)
                    for line in (INJURE, "/undo" if side is bot else INJURE):
                        await asyncio.gather(*(side.say(line, server) for server in wounded))
                if side is bot:
                    await settled(bot)
                status = Path(f"/proc/{side.process.pid}/status").read_text()  # noqa: ASYNC240
                taken.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024)
        yield (
            "Memory with 2,500 servers after 20,000 commands, against the floor",
            sizes[bot][0],
            sizes[floor][0],
            "MiB",
            1.75,
        )
        yield "Memory after 40,000 commands, against 20,000", sizes[bot][1], sizes[bot][0], "MiB", 1.05


def lengthen(path, entries, copied=None):
    """Add copies of the entries with the `copied` numbers, or else of the last but one, as if they had been played."""
    with closing(sqlite3.connect(path)) as connection, connection:
        campaign, last = connection.execute(
            "SELECT id, json_extract(seat, '$.last') FROM campaigns WHERE server = ?", (str(SERVER),)
        ).fetchone()
        connection.executemany(
            "INSERT INTO journal SELECT campaign, ?1, ?1, member, public, about, json_set(entry, '$.number', ?1),"
            " unaccented FROM journal WHERE campaign = ?2 AND number = ?3",
            zip(range(last + 1, entries + 1), cycle([campaign]), cycle(copied or [last - 1])),
        )
        connection.execute("UPDATE campaigns SET seat = json_set(seat, '$.last', ?) WHERE id = ?", (entries, campaign))


MEASURES = {
    "floor": against_the_floor,
    "history": with_a_long_history,
    "party": with_a_large_party,
    "campaigns": with_many_campaigns,
    "fight": in_a_fight,
    "saying": with_a_check_in_words,
    "story": with_a_long_story,
    "memory": memory,
}
