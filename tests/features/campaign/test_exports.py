"""/campaign export, import and delete, and the stored formats."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.core import limits
from bot.core.books import BOOKS
from bot.core.refusal import Refusal
from bot.store import files
from bot.terminal.table import snapshot
from tests.support.local import Local
from tests.support.paths import FIXTURES
from tests.support.server import shown

# What Ana has in the fixtures, and then once her last wound is taken back.
ANA = {"classic": ("DEX", 7, 10), "t20": ("Dex", 12, 15), "cepheus": ("DEX", 7, 10), "mongoose": ("END", 2, 5)}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "campaign.json").write_bytes(content)
        return f'/campaign import file:"{tmp_path / "campaign.json"}"'

    return save


@pytest.mark.parametrize("rules", BOOKS)
async def test_an_export_of_format_1_imports_whole(local, rules):
    score, wounded, before = ANA[rules]
    await local.play(f'/campaign import file:"{FIXTURES / f"format-1-{rules}.json"}"')
    assert (await local.character("Ana Reyes"))[score] == wounded
    assert "The Far Harbor begins" in await local.text("/history before:2")
    await local.play("/undo")
    assert (await local.character("Ana Reyes"))[score] == before
    await local.play("/rest duration:1w force:true")


async def test_a_database_of_format_1_opens_with_its_buttons_and_waiting_log(tmp_path):
    local = await Local.open(Path(shutil.copy(FIXTURES / "format-1.sqlite", tmp_path)))
    try:
        assert sorted(await local.store.postings.servers_with_unsent()) == sorted(BOOKS)
        for rules, (score, wounded, before) in ANA.items():
            service, caller = local.table.service, local.table.caller()
            caller.server = rules
            assert (await snapshot(service, caller))["party"]["Ana Reyes"][score] == wounded
            assert (await service.press(caller, f"{rules}-wound:{await undo_button(local, rules)}")).ok
            assert (await snapshot(service, caller))["party"]["Ana Reyes"][score] == before
    finally:
        await local.store.close()


async def assert_format_2_plays_on(local, rules):
    """The fixtures hold a fight with turns and a creature, drugs, hazards, a secret disease and house rules."""
    now = await local.snapshot()
    assert (now["fight"]["round"], len(now["fight"]["order"]), now["party"]["Doc Imre"]["Rads"]) == (1, 5, 120)
    assert "winded" in now["party"]["Ana Reyes"]["conditions"]
    assert "thirst" in now["party"]["Kai Oduya"]["conditions"]
    assert "fast drug" in now["party"]["Guard 2"]["conditions"]
    assert "Secret from the players" in await local.text("/status who:Doc")
    assert "− 4 zero g" in await local.text("@ana /attack at:Beast modifiers:zero g")
    await local.play("/history\n/combat round")
    assert (await local.snapshot())["time"].endswith(f":{BOOKS[rules].round + 1:02}")
    await local.play("/rest duration:9w force:true" + "\n/undo" * 4)
    assert (await local.character("Ana Reyes")) != now["party"]["Ana Reyes"]


@pytest.mark.parametrize("version", [2, 3, 4])
@pytest.mark.parametrize("rules", BOOKS)
async def test_an_export_of_a_later_format_imports_whole(local, rules, version):
    await local.play(f'/campaign import file:"{FIXTURES / f"format-{version}-{rules}.json"}"')
    await assert_format_2_plays_on(local, rules)


async def test_a_database_of_format_2_opens_with_its_channels_and_buttons(tmp_path):
    local = await Local.open(Path(shutil.copy(FIXTURES / "format-2.sqlite", tmp_path)))
    try:
        waiting = local.query("SELECT reply FROM offers WHERE body LIKE '%\"apply hits\"%'")
        assert len(waiting) == len(BOOKS)
        for (reply,) in waiting:
            applied = await local.table.service.press(local.table.caller(), f"{reply}:0")
            assert "1 hit on Beast" in applied.reply.text
        for rules in BOOKS:
            await local.play(f"!channel {rules}\n/undo")
            await assert_format_2_plays_on(local, rules)
    finally:
        await local.store.close()


async def test_a_database_of_format_3_opens_with_its_deleted_campaign_and_waiting_export(tmp_path):
    local = await Local.open(Path(shutil.copy(FIXTURES / "format-3.sqlite", tmp_path)))
    try:
        for table in ("deletions", "server_uploads"):
            local.query(f"UPDATE {table} SET made = strftime('%s', 'now')")
        await local.play("!channel classic")
        await assert_format_2_plays_on(local, "classic")
        assert await local.store.servers.upload("table", "referee") == (FIXTURES / "format-1-t20.json").read_bytes()
        await local.play(f'!channel t20\n@kai /campaign import file:"{FIXTURES / "format-3-t20.json"}" here:true')
        await assert_format_2_plays_on(local, "t20")
    finally:
        await local.store.close()


async def test_a_database_of_format_4_opens_with_the_button_that_accepts_a_risk(tmp_path):
    local = await Local.open(Path(shutil.copy(FIXTURES / "format-4.sqlite", tmp_path)))
    try:
        await local.play("!channel classic")
        await assert_format_2_plays_on(local, "classic")
        await local.play("!channel vacuum")
        [(reply, body)] = local.query("SELECT reply, body FROM offers WHERE body LIKE '%risking%'")
        last = len(json.loads(body)["offers"]) - 1
        assert (await local.table.service.press(local.table.caller(), f"{reply}:{last}")).ok
        assert "dead" in (await local.character("Ana"))["conditions"]
    finally:
        await local.store.close()


async def undo_button(local, server):
    offers = json.loads(await local.store.buttons.offers((await local.store.load(server)).info.id, f"{server}-wound"))
    return [offer["label"] for offer in offers].index("Undo")


def test_a_migration_backs_up_first_and_a_failed_one_changes_nothing(tmp_path):
    path = Path(shutil.copy(FIXTURES / "format-1.sqlite", tmp_path))
    version = len(files.migrations())
    files.migrate(path, files.migrations())
    emptying = f"BEGIN; DELETE FROM characters; PRAGMA user_version = {version + 1};"

    def state(file):
        with closing(sqlite3.connect(file)) as connection:
            return connection.execute(
                "SELECT user_version, (SELECT count(*) FROM characters) FROM pragma_user_version"
            ).fetchone()

    with pytest.raises(Refusal):
        files.migrate(path, [*files.migrations(), f"{emptying} NONSENSE; COMMIT;"])
    assert state(path) == (version, 20)
    files.migrate(path, [*files.migrations(), f"{emptying} COMMIT;"])
    assert state(path) == (version + 1, 0)
    assert state(path.with_name(f"{path.name}.format-{version}")) == (version, 20)


def test_a_backup_never_overwrites_the_database_or_someone_elses_file(tmp_path):
    path = Path(shutil.copy(FIXTURES / "format-1.sqlite", tmp_path))
    (tmp_path / "notes.txt").write_text("Mine, and not a database at all.")
    for target in (path, tmp_path / "notes.txt"):
        with pytest.raises(Refusal):
            files.backup(path, target)
    assert (tmp_path / "notes.txt").read_text().startswith("Mine")


async def test_an_export_moves_to_another_server_privately_and_asks_before_replacing(server):
    referee, export = server.members["referee"], (FIXTURES / "format-1-t20.json").read_bytes()
    await server.play("/campaign start rules:classic name:Old log:log\n@ana /character add name:Zed stats:777777")
    asked = await referee.slash(server.channel, "campaign import", file=("c.json", export))
    assert asked.ephemeral
    assert (await server.character("Zed")).name == "Zed"
    await server.restart()
    replaced = await server.press(asked, "Replace")
    assert replaced.ephemeral
    assert b'"Zed"' in await asked.response.attachments[0].read()
    assert "Kai Oduya" in shown(await server.say("@ana /status"))
    assert "no longer here" in shown(await server.press(asked, "Replace"))
    assert len(server.boards()) == 1
    assert (await server.say("/campaign export")).ephemeral


def changed(change):
    document = json.loads((FIXTURES / "format-1-classic.json").read_text(encoding="utf-8"))
    change(document)
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'{"name": "Zed"}', "/character import"),
        (b" " * (limits.EXPORT_FILE + 1), "too large"),
        (gzip.compress(b" " * (limits.EXPORT_UNPACKED + 1), 1), "too large"),
        (changed(lambda it: it.update(version=99)), "newer Sickbay"),
        (changed(lambda it: it["scene"].update(rules="gurps")), "rule set"),
        (changed(lambda it: it["characters"][0]["scores"].update(STR=99)), "impossible scores"),
        (changed(lambda it: it["characters"][1].update(name="ana reyes")), "already a character"),
        (changed(lambda it: it["journal"].pop(2)), "out of order"),
        (changed(lambda it: it["journal"][-1]["image"]["characters"]["1"].pop("sheet")), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_export_is_refused_with_nothing_changed(local, saved, content, says):
    assert says in await local.refusal(saved(content))


@pytest.mark.parametrize(
    "again",
    [
        gzip.compress,
        lambda raw: raw.decode().encode("utf-8-sig"),
        lambda raw: json.dumps(json.loads(raw), sort_keys=True).encode(),
    ],
)
async def test_an_export_saved_another_way_is_the_same_campaign(local, other, saved, again):
    export = (FIXTURES / "format-1-classic.json").read_bytes()
    await local.play(saved(export))
    await other.play(saved(again(export)))
    assert await other.snapshot() == await local.snapshot()


async def test_the_medical_log_reads_day_by_day(local):
    await local.sample("classic")
    export = await local.play("/injure who:Ana damage:4 to:STR\n/rest duration:1d\n/campaign export format:markdown")
    log = export.reply.files[0].content.decode()
    assert log.index("## Holiday 001-1105") < log.index("### Ana Reyes takes 4") < log.index("## Wonday 002-1105")


async def test_delete_needs_the_name_and_leaves_no_trace_in_the_file(local):
    await local.sample("classic")
    assert "give its name" in await local.refusal("/campaign delete confirm:yes")
    last = await local.play('/campaign delete confirm:"the far harbor"')
    assert b"Ana Reyes" in last.reply.files[0].content
    assert not [path for path in local.path.parent.iterdir() if b"Ana Reyes" in path.read_bytes()]
