"""The real `sickbay serve` process against the loopback stand-in: starting, stopping and its database."""

import asyncio
import resource
import shutil
import sqlite3
import sys
from contextlib import closing

import discord
import pytest

from tests.support import kills
from tests.support.process import SERVER, serving, until
from tests.support.standin import PRIVATE, TOKEN

LOG = SERVER + 2
PARTY = f"""
/campaign start rules:classic log:{LOG}
/character add name:Ana stats:777777
/character add name:Doc stats:"777777 Medical-3, medical kit"
"""


async def test_it_takes_a_wound_through_treatment_surgery_and_rest_and_posts_the_log(bot):
    await bot.start()
    await bot.play(PARTY)
    assert "STR 7 → 4" in (await bot.say("/injure who:Ana damage:3 to:STR")).text
    assert "Doc begins treatment on Ana" in (await bot.say("/treat who:Ana")).text
    assert "in hospital" in (await bot.play("/injure who:Ana damage:4,7 to:STR,DEX\n/surgery who:Ana")).text
    assert "STR 1 → 7" in (await bot.say("/rest duration:30d")).text
    await until(lambda: bot.discord.entries(LOG) == [1, 2, 3, 4, 5, 6, 7, 8])
    assert await bot.stop() == 0

    assert {"injure", "treat", "surgery", "rest"} <= {command["name"] for command in bot.discord.commands}
    [asked] = [line.partition("permissions=")[2] for line in bot.output.splitlines() if "oauth2/authorize" in line]
    granted = {name for name, has in discord.Permissions(int(asked)) if has}
    assert granted == {
        "read_messages",
        "send_messages",
        "send_messages_in_threads",
        "embed_links",
        "attach_files",
        "pin_messages",
    }
    assert all(message["allowed_mentions"] == {"parse": []} for one in bot.discord.channels.values() for message in one)
    assert TOKEN not in bot.output


@pytest.mark.parametrize(("token", "says"), [("", "no Discord token"), ("wrong", "rejected"), ("wro\nng", "rejected")])
async def test_a_missing_or_rejected_token_is_one_sentence(bot, token, says):
    assert await (await bot.spawn(token=token)).wait() == 1
    assert says in bot.output.splitlines()[-1]
    assert "Traceback" not in bot.output
    assert "wro" not in bot.output


async def test_a_database_in_use_or_from_a_newer_version_is_refused(bot):
    await bot.start()
    assert await (await bot.spawn()).wait() == 1
    assert "Another sickbay serve is using" in bot.output
    assert await (await bot.spawn("bot.cli", "play", "--db", str(bot.db), stdin=asyncio.subprocess.DEVNULL)).wait() == 1
    await bot.play(PARTY)
    await bot.stop()
    bot.query("PRAGMA user_version = 99")
    assert await (await bot.spawn()).wait() == 1
    assert "from a newer Sickbay" in bot.output


async def test_kills_under_load_lose_and_repeat_nothing(tmp_path):
    async with serving(tmp_path, 6) as bot:
        assert (await kills.trial(bot, kills=4, seed=1))["answered"] > 18


async def test_a_slow_command_is_deferred_with_its_privacy_and_sigterm_lets_it_finish(bot):
    await bot.start()
    await bot.play(PARTY)
    await bot.play(PARTY.replace(str(LOG), str(LOG + 10)), SERVER + 10)
    public, secret = bot.command("/injure who:Ana damage:1"), bot.command("/roll dice:2D secret:true", SERVER + 10)
    with closing(sqlite3.connect(bot.db, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        for exchange in (public, secret):
            await bot.discord.deliver(exchange)
        await until(lambda: public.deferred and secret.deferred)
        bot.process.terminate()
    assert await bot.process.wait() == 0
    assert ("Ana takes 1" in public.text, public.original["flags"]) == (True, 0)
    assert ("rolls" in secret.text, secret.original["flags"]) == (True, PRIVATE)
    assert bot.discord.entries(LOG) == [1, 2, 3, 4]


async def test_a_locked_database_is_a_private_error_that_changes_nothing(bot):
    await bot.start()
    await bot.play(PARTY)
    with closing(sqlite3.connect(bot.db, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        wound = await bot.say("/injure who:Ana damage:3 to:STR")
        await until(lambda: wound.original is None)
    assert "locked the bot's database, so nothing was changed" in wound.text
    assert wound.followups[0]["flags"] == PRIVATE
    assert "STR 7 → 6" in (await bot.say("/injure who:Ana damage:1 to:STR")).text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process's files")
async def test_a_full_disk_is_a_clear_error_that_changes_nothing(bot):
    await bot.start()
    await bot.play(PARTY + "/injure who:Ana damage:1 to:STR")
    usual = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (8192, usual[1]))
    assert "may be full, so nothing was changed" in (await bot.say("/injure who:Ana damage:3 to:STR")).text
    assert "6/7" in (await bot.say("/status who:Ana")).text
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, usual)
    assert "STR 6 → 5" in (await bot.say("/injure who:Ana damage:1 to:STR")).text


async def test_a_backup_made_under_load_restores(bot):
    await bot.start()
    await bot.play(PARTY + "/injure who:Ana damage:2 to:STR")
    copying = await bot.spawn("bot.cli", "backup", "copy.db")
    while copying.returncode is None:
        await bot.say("/roll dice:2D", member=51 + len(bot.discord.exchanges) // 100)
    assert copying.returncode == 0
    await bot.play("/injure who:Ana damage:2 to:STR")
    await bot.stop()
    shutil.copy(bot.folder / "copy.db", bot.db)
    await bot.start()
    assert "STR 5 → 7" in (await bot.say("/undo")).text
