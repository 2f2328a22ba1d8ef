"""Nothing is erased before its copy is safe, and nothing is saved that won't load."""

import asyncio
import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from math import inf
from random import Random

import pytest

from bot.core import limits
from bot.store.documents import to_json
from bot.store.pieces import PIECE, Pieces
from bot.terminal.table import Table
from tests.support.paths import FIXTURES
from tests.support.process import SERVER, until
from tests.support.standin import PRIVATE, Fault

DELETE = '/campaign delete confirm:"The Far Harbor"'
START = f'/campaign start rules:classic name:"The Far Harbor" log:{SERVER + 2}\n/character add name:Ana stats:777777'


def names(bot):
    return [name for (name,) in bot.query("SELECT json_extract(body, '$.name') FROM characters")]


async def finished(bot, line, says):
    exchange = await bot.say(line)
    await until(lambda: says in exchange.text)
    return exchange


async def test_a_campaign_whose_copy_does_not_arrive_is_kept_until_a_button_says_otherwise(bot):
    await bot.start()
    await bot.play(START)
    shutil.copy(FIXTURES / "format-1-classic.json", bot.folder / "c.json")
    for what in (413, (403, 50013), "drop"):
        bot.discord.faults[:] = [Fault("with files", what, times=inf)]
        kept = await finished(bot, DELETE, "could not be delivered")
        asked = await finished(bot, "/campaign import file:c.json", "could not be delivered")
        assert "would not take the file" in (await bot.say("/campaign export")).text
        assert names(bot) == ["Ana"]
    assert "is imported" in (await bot.send(bot.button(asked, "Replace with no full copy"))).text
    assert "no longer here" in (await bot.send(bot.button(kept, "Erase with no copy"))).text
    kept = await finished(bot, DELETE, "is not erased")
    assert "is erased" in (await bot.send(bot.button(kept, "Erase with no copy"))).text
    assert bot.query("SELECT * FROM campaigns") == []


async def test_a_slow_copy_is_waited_for_and_a_change_meanwhile_keeps_the_campaign(bot):
    await bot.start()
    await bot.play(START)
    bot.discord.faults.append(hang := Fault("with files", asyncio.Event()))
    await bot.discord.deliver(delete := bot.command(DELETE))
    await until(lambda: not hang.times)
    assert delete.deferred
    await bot.play("/character add name:Kai stats:777777")
    hang.what.set()
    await until(lambda: "changed since its copy" in delete.text)
    assert names(bot) == ["Ana", "Kai"]

    delete = await finished(bot, DELETE, "is erased")
    assert b'"Kai"' in delete.original["files"]["the-far-harbor.json"]
    assert {message["flags"] for message in (delete.original, *delete.followups)} == {PRIVATE}
    assert names(bot) == []


async def test_a_replacing_import_stops_if_anything_has_happened_since_its_copy(local):
    await local.sample("t20")
    await local.play(f'/campaign import file:"{FIXTURES / "format-1-classic.json"}"')
    replace = local.table.buttons
    await local.play("/roll dice:2D")
    local.table.buttons = replace
    assert "changed since its copy" in await local.refusal("!press Replace")
    await local.play("!press Replace with no copy")
    assert (await local.stored())[0]["rules"] == "classic"
    assert len(local.query("SELECT * FROM campaigns")) == 1


async def test_a_manager_who_is_no_referee_gets_no_copy_and_must_say_so(local):
    await local.play('/campaign start rules:classic referee:ana name:"The Far Harbor"')
    asked = await local.play(DELETE)
    assert (asked.reply.files, local.labels) == ([], ["Erase with no copy"])
    assert "Manage Server" in await local.refusal("@kai !press Erase")
    assert (await local.play("!press Erase")).reply.files == []
    assert await local.stored() is None


async def test_the_button_to_erase_with_no_copy_lapses_once_play_goes_on(local):
    await local.play(f'/campaign start rules:classic referee:ana name:"The Far Harbor"\n{DELETE}')
    erase = local.table.buttons
    await local.play("@ana /character add name:Ana stats:777777")
    local.table.buttons = erase
    assert "has changed" in await local.refusal("!press Erase")


async def test_the_table_keeps_a_campaign_whose_copy_it_cannot_save(local):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    await local.sample("classic")
    answer = await Table(local.table.service, local.dice, full_disk).say(DELETE)
    assert "No space left" in answer.reply.text
    assert await local.stored()


def export(rules, change):
    document = json.loads((FIXTURES / f"format-1-{rules}.json").read_text(encoding="utf-8"))
    change(document)
    return json.dumps(document)


AFFLICTION = {"condition": "poisoned", "name": "x", "dc": 5, "damage": "1 Str", "interval": 6, "due": 1}


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda it: it["characters"][0].update(frozen=it["scene"]["now"] + 1), "later than the clock"),
        (lambda it: it["characters"][0].update(slept=it["scene"]["now"] + 1), "later than the clock"),
        (lambda it: it["characters"][0].update(afflictions=[AFFLICTION | {"damage": ""}]), "damage"),
        (lambda it: it["characters"][0].update(afflictions=[AFFLICTION | {"damage": "banana"}]), "ability damage"),
        (lambda it: it["characters"][0]["sheet"].update(notes=["\ud800"]), "Unicode"),
        (lambda it: it["journal"][1].update(options={"note": "\ud800"}), "damaged"),
        (lambda it: it["characters"][0].update(name="An\x1ba"), "control character"),
        (lambda it: it["scene"].update(name="Far\nHarbor"), "control character"),
        (lambda it: it["journal"][-1]["image"]["characters"]["1"].update(name="\0"), "control character"),
    ],
)
async def test_an_export_that_would_break_later_is_refused_and_leaves_nothing(local, tmp_path, change, says):
    (tmp_path / "bad.json").write_text(export("t20", change))
    assert says in await local.refusal(f'/campaign import file:"{tmp_path / "bad.json"}"')
    assert local.query("SELECT id FROM campaigns UNION SELECT campaign FROM journal") == []


async def test_what_would_not_load_is_not_saved(local, caplog):
    await local.sample("classic")
    await local.play("/berth enter who:Ana")
    local.query("UPDATE campaigns SET scene = json_set(scene, '$.now', 5)")
    await local.reopen()
    assert "nothing was changed" in await local.refusal("/berth wake who:Ana")
    caplog.clear()
    await local.reopen()
    await local.play("/status")
    scene = (await local.store.load("table")).campaign.scene
    with pytest.raises(ValueError, match="now"):
        to_json(scene.model_copy(update={"now": -1}))


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE characters SET body = json_set(body, '$.slept', -1)",
        "UPDATE campaigns SET scene = json_set(scene, '$.rules', 'gurps')",
        "UPDATE campaigns SET seat = 'x'",
    ],
)
@pytest.mark.parametrize(
    "rescue", [DELETE, f'/campaign import file:"{FIXTURES / "format-1-t20.json"}"\n!press Replace']
)
async def test_a_campaign_that_will_not_load_can_be_copied_and_erased_or_replaced(local, damage, rescue):
    await local.sample("classic")
    local.query(damage)
    await local.reopen()
    assert "/campaign import" in (await local.say("/status")).reply.text
    assert not (await local.say(f"@ana {DELETE}")).ok
    assert b"Ana Reyes" in (await local.play("/roll dice:2D\n/campaign export")).reply.files[0].content
    await local.play(rescue)
    await local.play("/campaign start rules:t20" if rescue == DELETE else "/status")


def lengthen(local, entries, note):
    """Copies of the last entry, each with a note."""
    [(campaign, last)] = local.query("SELECT id, json_extract(seat, '$.last') FROM campaigns")
    with closing(sqlite3.connect(local.path)) as connection, connection:
        connection.executemany(
            "INSERT INTO journal (campaign, number, cause, member, public, about, entry)"
            " SELECT campaign, ?1, ?1, member, public, about,"
            " json_set(entry, '$.number', ?1, '$.options.note', ?2) FROM journal WHERE number = ?3",
            ((number, note(), last) for number in range(last + 1, last + entries + 1)),
        )
    local.query("UPDATE campaigns SET seat = json_set(seat, '$.last', ?) WHERE id = ?", last + entries, campaign)


@pytest.mark.slow
async def test_a_history_too_long_for_a_file_loses_its_oldest_entries_and_says_so(local, other, tmp_path):
    await local.sample("classic")
    await local.play("/injure who:Ana damage:1\n/roll dice:2D")
    random = Random(1)
    lengthen(local, 50, lambda: random.randbytes(220_000).hex())
    await local.reopen()
    reply = (await local.play("/injure who:Kai damage:1\n/campaign export")).reply
    [file] = reply.files
    assert "leaves out the oldest" in reply.text
    assert len(file.content) <= limits.EXPORT_FILE
    assert json.loads(gzip.decompress(file.content))["journal"][0]["number"] > 8

    (tmp_path / file.name).write_bytes(file.content)
    await other.play(f'/campaign import file:"{tmp_path / file.name}"')
    assert await other.stored() == await local.stored()
    assert "Kai Oduya takes 1" in await other.text("/undo")
    assert "not in this campaign's history" in await other.refusal("/undo")
    assert "The copy is not complete" in await local.text(DELETE)
    assert await local.stored()


async def test_an_export_is_of_one_moment_even_if_the_campaign_is_erased_meanwhile(local):
    await local.sample("classic")
    [(campaign,)] = local.query("SELECT id FROM campaigns")

    def read_across_an_erasure(rows):
        local.query("DELETE FROM journal")
        return len(list(rows.entries(1))), len(rows.sizes)

    entries, expected = await local.store.snapshot(campaign, read_across_an_erasure)
    assert entries == expected > 0


async def test_an_entry_longer_than_is_written_today_is_kept_whole_and_read_summed_up(local, other, tmp_path):
    await local.sample("t20")
    await local.play('!dice d20:2\n/afflict who:Ana kind:disease dc:99 damage:"0 Str"\n/time advance duration:1d')
    document = json.loads((await local.play("/campaign export")).reply.files[0].content)
    events = document["journal"][-1]["events"]
    events += events[1:2] * 8000
    del document["journal"][-1]["v"]
    (tmp_path / "long.json").write_text(json.dumps(document))
    await other.play(f'/campaign import file:"{tmp_path / "long.json"}"')
    again = json.loads((await other.play("/campaign export")).reply.files[0].content)
    assert again["journal"][:-1] == document["journal"]
    details = await other.play(f'/history\n!press "{len(document["journal"])}."')
    assert b" 7,001 times" in details.reply.files[0].content


@pytest.mark.slow
def test_json_read_in_pieces_is_the_same_json():
    document = {"a": [{"n": number, "text": 'é"}]' * 9} for number in range(PIECE // 20)], "b": {"c": [], "d": 1.5}}
    for text in (json.dumps(document), json.dumps(document, indent=3, ensure_ascii=False)):
        assert Pieces.of(text).value() == json.loads(Pieces.of(text).text()) == document
        with pytest.raises(ValueError):  # noqa: PT011
            Pieces.of(text[:-2]).value()


async def test_tidying_leaves_an_import_that_is_under_way(local):
    async with local.store.importing(7, iter([(7, 1, None, "x", 1, ",", "{}")])):
        await local.store.tidy()
        assert local.query("SELECT campaign FROM journal") == [(7,)]


async def test_an_erased_campaign_is_not_served_from_memory(local):
    await local.sample("classic")
    [(campaign,)] = local.query("SELECT id FROM campaigns")
    await local.play(DELETE)
    assert await local.store.campaign(campaign) is None


async def test_what_a_crash_left_half_erased_is_erased_later(local):
    await local.sample("classic")
    local.query("UPDATE campaigns SET server = '~' || id")
    await local.reopen()
    assert "no campaign" in await local.refusal("/status")
    await local.store.tidy()
    assert local.query("SELECT campaign FROM journal UNION SELECT campaign FROM characters") == []


async def test_old_buttons_and_offered_files_lapse_and_new_ones_stay(local):
    await local.sample("classic")
    undo = (await local.play("/injure who:Ana damage:1")).reply.buttons
    await local.play(f'/campaign import file:"{FIXTURES / "format-1-t20.json"}"')

    async def after(days):
        local.query("UPDATE offers SET made = strftime('%s', 'now') - ? * 86400", days)
        await local.store.tidy()
        return [bool(local.query(f"SELECT 1 FROM {table}")) for table in ("offers", "uploads")]

    assert await after(0.9) == [True, True]
    assert await after(399) == [True, False]
    assert "over a day old" in await local.refusal("!press Replace")
    local.query("UPDATE offers SET made = made - 2 * 86400")
    local.table.buttons = undo
    assert "over a year old" in await local.refusal("!press Undo")
    assert await after(401) == [False, False]
