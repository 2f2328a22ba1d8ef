"""Erasing takes all that it should, from the file's bytes too, and nothing else."""

import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from bot.core.state import Member
from bot.features.campaign.commands.channels import Membership
from bot.store import files
from bot.store.store import Store
from bot.terminal import lines
from tests.support.local import Local
from tests.support.paths import FIXTURES
from tests.support.process import SERVER, until

SEED = 42
# Each of two members is named in every way that an entry or a button can name one.
NAMING = """
/campaign referee member:{0}
/campaign referee member:{0} remove:true
@{0} /character add name:Of{1} stats:777777
/character add name:For{1} stats:777777 player:{0}
@{0} /roll dice:2D
@{0} /character use who:Of{1}
@{0} /undo
@{0} !press Ask
!press Decline
/undo
!press Redo
/undo
@{0} /character edit who:Of{1} player:{2}
@{0} !press Ask
!press Approve
@{0} /combat end
@{0} !press Ask
"""


async def say(table, line, names):
    """As on Discord, members have ids that are not their names."""
    member, said = lines.speaker(line)
    caller = table.table.caller(Member(id=member.id, name=names.get(member.id, member.name)))
    if said.startswith("!press"):
        [key] = [one.key for one in table.table.buttons if one.label.startswith(said.split()[1])]
        answer = await table.table.service.press(caller, key)
    else:
        action, rest = lines.command(said)
        values = lines.values(action, rest)
        named = {
            option: Member(id=one.id, name=names[one.id]) for option, one in values.items() if isinstance(one, Member)
        }
        answer = await table.table.service.perform(caller, action, values | named)
    table.table.buttons = answer.reply.buttons
    assert answer.ok or table.labels == ["Ask the referee"], f"{line}: {answer.reply.text}"


async def left_after_erasing(table, names, *, imported):
    """What entries and requests' buttons say once the member `gone` is erased, and the member `kept` is not."""
    start = "/campaign start rules:classic referee:kept\n/campaign referee member:referee\n/combat round"
    for line in (start + NAMING.format("kept", "A", "gone") + NAMING.format("gone", "B", "kept")).split("\n"):
        if line:
            await say(table, line, names | {"referee": "referee"})
    if imported:
        export = table.path.with_suffix(".json")
        export.write_bytes((await table.play("/campaign export")).reply.files[0].content)
        await table.play(f'/campaign import file:"{export}"\n!press Replace')
    await table.play("@gone /privacy\n@gone !press Erase")
    entries = table.query("SELECT json_remove(entry, '$.options.digest') FROM journal ORDER BY number")
    declines = table.query(
        "SELECT json_extract(value, '$.options') FROM offers, json_each(body, '$.offers')"
        " WHERE json_extract(value, '$.command') = 'decline' ORDER BY json_extract(value, '$.once')"
    )
    return "\n".join(text for (text,) in entries + declines)


@pytest.mark.parametrize("imported", [False, True])
async def test_erasing_a_member_does_the_same_whether_or_not_another_has_their_name(local, other, imported):
    apart = await left_after_erasing(local, {"kept": "Sam Lee", "gone": "Zed Roe"}, imported=imported)
    assert "Zed Roe" not in apart
    assert "Sam Lee now plays" in apart
    alike = await left_after_erasing(other, {"kept": "Sam Lee", "gone": "Sam Lee"}, imported=imported)
    assert alike.split("\n") == apart.split("\n")


async def test_a_handover_in_format_1s_words_loses_only_the_erased_member(local):
    await local.play("/campaign start rules:classic\n@zed /character add name:Ana stats:777777")
    await local.play("/character edit who:Ana player:kai")
    local.query(
        "UPDATE journal SET entry = json_set(json_remove(entry, '$.v', '$.events[0].steps'),"
        " '$.events[0].facts', json_object('edits', 'player zed → zed'), '$.options.player.name', 'zed')"
        " WHERE number = 3"
    )
    await local.play("@zed /privacy\n@zed !press Erase")
    assert "player A former member → zed" in local.query("SELECT entry FROM journal WHERE number = 3")[0][0]


def holding(folder, text):
    return [path.name for path in folder.iterdir() if path.is_file() and text in path.read_bytes()]


async def erase_among_others(folder):
    """Two campaigns' buttons share pages. With this seed, SQLite leaves a copy of an erased one in unused space."""
    path = Path(shutil.copy(FIXTURES / "format-2.sqlite", folder))
    store, random = await Store.open(path, remember=True), Random(SEED)
    kept, erased = sorted((await store.servers.directory("table")).campaigns)[:2]
    for _ in range(40):
        campaign, label = random.choice(((kept, "Stays "), (erased, "Zqx ")))
        body = json.dumps(label * random.randrange(10, 150))
        await store.buttons.save_offers(campaign, (random.randbytes(8).hex(), body))
    await store.erase((await store.campaign(erased)).info)
    return store, path


async def test_nothing_erased_is_in_the_closed_file_or_a_backup_or_outlasts_a_crash(tmp_path):
    store, path = await erase_among_others(tmp_path)
    try:
        files.backup(path, tmp_path / "backup.db")
        crashed = Path(shutil.copy(path, tmp_path / "crashed.db"))
    finally:
        await store.close()
    reopened = await Store.open(crashed, remember=True)
    try:
        assert holding(tmp_path, b"Zqx") == []
        assert {path.name, "backup.db", "crashed.db"} <= set(holding(tmp_path, b"Stays"))
    finally:
        await reopened.close()


async def test_the_button_that_started_a_campaign_is_erased_with_it(local, tmp_path):
    await local.play("/campaign start rules:classic\n!channel attic")
    await local.refusal("/campaign start rules:t20 name:Zqx")
    await local.play("!press Start it here\n/campaign delete confirm:Zqx")
    await local.reopen()
    assert holding(tmp_path, b"Zqx") == []


@pytest.mark.parametrize("button", ["Replace", "Import it here"])
async def test_erasing_a_member_takes_an_export_that_names_them_and_waits_to_be_imported(local, tmp_path, button):
    await local.play("/campaign start rules:classic\n@zqxzqx /character add name:Ana stats:777777")
    export = tmp_path / "saved" / "export.json"
    export.parent.mkdir()
    export.write_bytes((await local.play("/campaign export")).reply.files[0].content)
    assert b"zqxzqx" in export.read_bytes()
    await local.play(f'!channel attic\n/campaign import file:"{export}"')
    offered = local.table.buttons
    await local.play("@zqxzqx /privacy\n@zqxzqx !press Erase")
    local.table.buttons = offered
    assert "/campaign import again" in await local.refusal(f"!press {button}")
    await local.reopen()
    assert holding(tmp_path, b"zqxzqx") == []


async def test_deleting_a_campaign_takes_the_export_that_waited_to_replace_it(local, other, tmp_path):
    await other.play("/campaign start rules:classic name:Zqxzqx")
    export = tmp_path / "export.json"
    export.write_bytes((await other.play("/campaign export")).reply.files[0].content)
    await local.play(f'/campaign start rules:t20 name:Old\n/campaign import file:"{export}"')
    assert local.query("SELECT count(*) FROM uploads") == [(1,)]
    await local.play("/campaign delete confirm:Old")
    assert local.query("SELECT * FROM uploads") == []


async def test_a_server_whose_days_are_over_keeps_no_deleted_campaign_or_waiting_export(local):
    await local.play("/campaign start rules:classic\n!channel attic\n/campaign start rules:t20 name:Two here:true")
    await local.play(f'/campaign delete confirm:Two\n/campaign import file:"{FIXTURES / "format-1-t20.json"}"')
    membership = Membership(local.store, local.table.service.locks)
    await membership.removed("table")
    local.query("UPDATE departures SET since = since - 30 * 86400")
    await membership.review(lambda _: True)
    for table in ("campaigns", "deletions", "server_uploads", "departures"):
        assert local.query(f"SELECT * FROM {table}") == []


async def test_only_playing_again_stops_the_days_of_a_server_that_removed_the_bot(bot):
    missed, commands_only = SERVER + 10, SERVER + 20

    def counting():
        return {int(server): bool(since) for server, since in bot.query("SELECT server, since FROM departures")}

    await bot.start()
    script = "/campaign start rules:classic\n/character add name:Ana stats:777777"
    replies = [await bot.play(script, server) for server in (SERVER, missed)]
    await bot.discord.remove(SERVER)
    await bot.discord.remove(missed)
    await until(lambda: counting() == {SERVER: True, missed: True})
    # As if the bot had been down when this one removed it.
    with closing(sqlite3.connect(bot.db)) as connection, connection:
        connection.execute("UPDATE departures SET announced = 0 WHERE server = ?", (missed,))
    for reply in replies:
        await bot.send(bot.button(reply, "Undo"))
    await bot.say("/status")
    await bot.play("/campaign start rules:classic", commands_only)
    await until(lambda: commands_only in counting())
    assert counting() == {SERVER: True, missed: True, commands_only: False}
    # A command typed a day later shows that the server has added the commands again.
    with closing(sqlite3.connect(bot.db)) as connection, connection:
        connection.execute("UPDATE departures SET since = since - 86400")
    await bot.say("/status")
    await until(lambda: counting() == {SERVER: False, missed: True, commands_only: False})


@pytest.mark.skipif(os.name != "posix", reason="Other systems have no such modes.")
async def test_the_database_and_its_copies_are_for_their_owner_alone(tmp_path):
    usual = os.umask(0o022)
    try:
        old = Path(shutil.copy(FIXTURES / "format-1.sqlite", tmp_path / "old"))
        files.migrate(old, files.migrations())
        with files.claim(tmp_path / "db"):
            local = await Local.open(tmp_path / "db")
            await local.play("/campaign start rules:classic")
            files.backup(local.path, tmp_path / "backup")
            modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
            await local.store.close()
    finally:
        os.umask(usual)
    del modes["old"]
    assert modes == dict.fromkeys(("db", "db-wal", "db-shm", "db.lock", "backup", "old.format-1"), 0o600)
