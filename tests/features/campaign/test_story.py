"""Notes, recaps, search, jumps and purses."""

import json
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from bot.core.books import BOOKS
from bot.terminal import lines
from tests.support import twins
from tests.support.local import Local
from tests.support.paths import ROOT

PARTY = """
/campaign start rules:mongoose
/character add name:Ana stats:"9A8777 Gun Combat (slug) 1, autopistol, Cr4,000" player:ana
/character add name:Kai stats:777777 player:kai
"""


async def purses(local):
    return [character.get("purse") for character in (await local.stored())[1]]


async def markdown(local, by=""):
    return (await local.play(f"{by} /campaign export format:markdown".strip())).reply.files[0].content.decode()


def in_the_file(local, words):
    return any(words.encode() in path.read_bytes() for path in local.path.parent.glob(f"{local.path.name}*"))


async def test_a_recap_tells_the_story_in_order_and_how_things_stand(local):
    await local.play(PARTY + '/note text:"We took the job"\n@ana /roll dice:2D note:idle')
    await local.play('/combat start foes:"3 thugs" note:"Jumped in the alley"\n/combat round count:2')
    await local.play('/injure who:"Thug 2" damage:40\n/injure who:Ana damage:5\n/combat end')
    await local.play('/bill who:Kai add:500\n@ana /credits amount:400 to:Kai note:"A loan"')
    recap = (await local.text("@ana /recap")).splitlines()
    assert recap[:7] == [
        "Chapter 1 so far",
        "001-1105",
        "Ana, Kai join.",
        "📝 referee: We took the job",
        "📝 Jumped in the alley",
        "⚔️ Ana, Kai fight Thug 1–3 for 3 rounds. Dead: Thug 2.",
        "Ana gives Cr400 to Kai (A loan).",
    ]
    assert recap[9].startswith("Ana is hurt, and should be fit in")
    assert recap[10] == "Kai owes Cr500."


async def test_what_was_undone_is_left_out_and_what_was_redone_is_told(local):
    await local.play(PARTY + "/injure who:Kai damage:40\n/undo")
    redo = local.table.buttons
    assert "Kai dies" not in await local.text("/recap")
    local.table.buttons = redo
    await local.play("!press Redo")
    assert "Kai dies" in await local.text("/recap")
    await local.play("/undo")
    assert "Kai dies" not in await local.text("/recap")


async def test_a_long_recap_keeps_deaths_and_notes_on_one_screen_and_has_pages(local):
    await local.play(PARTY + '/note text:"The first note"\n/injure who:Kai damage:40')
    await local.play("@ana /credits amount:-1 note:Coffee\n" * 40)
    recap = await local.text("/recap")
    assert ("The first note" in recap, "Kai dies" in recap, len(recap.splitlines()) <= 30) == (True, True, True)
    assert "Page 2 of 3" in await local.text("!press The whole chapter\n!press Later")


async def test_chapters_are_closed_into_the_log_without_secrets_and_survive_an_import(local, tmp_path):
    await local.play(PARTY + '/note text:"Landed at Roup"\n/note text:"Vey is a spy" secret:true')
    closed = await local.text('/recap close:"The Roup job"')
    for posted in (closed, (await twins.log(local))[-1]):
        assert ("The Roup job" in posted, "Landed" in posted, "spy" in posted) == (True, True, False)
    assert "Landed" in await local.text("@ana /recap")
    await local.play('/note text:"Lifted for Feri"')
    (tmp_path / "copy.json").write_bytes((await local.play("/campaign export")).reply.files[0].content)
    await local.play(f'!channel other\n/campaign import file:"{tmp_path / "copy.json"}" here:true')
    assert "Landed" not in await local.text("/recap")
    assert "🔒 Secret note by referee: Vey is a spy" in await local.text("/recap chapter:roup")
    assert "1 (The Roup job)" in await local.refusal("/recap chapter:9")
    assert "referee" in await local.refusal("@ana /recap close:Mine")


async def test_twin_games_give_a_player_the_same_recap_search_and_export(local, tmp_path):
    twin = await Local.open(tmp_path / "twin.sqlite")
    try:
        await local.play(PARTY)
        await twin.play(PARTY + '/note text:"Ibáñez is the killer" who:Ana secret:true')
        await twin.play('/character add name:Ibanez stats:"777777 Cr900" npc:true\n/credits who:Ibanez amount:5')
        seen = []
        for table in (local, twin):
            await table.play(
                '/note text:"The code is with Señora IBÁÑEZ"\n/injure who:Ana damage:3\n/time advance duration:1h'
            )
            looks = ("/recap", "/history search:ibanez", "/history search:killer", "/credits")
            replies = [twins.seen((await table.play(f"@ana {look}")).reply) for look in looks]
            seen.append([*replies, "".join(filter(str.isalpha, await markdown(table, "@ana")))])
        assert seen[0] == seen[1]
        assert "The code is" in seen[0][1]
        assert "killer" in await markdown(twin)
        assert "only a referee" in await twin.refusal("@ana /campaign export")
    finally:
        await twin.store.close()


async def test_a_note_that_is_revealed_and_struck_out_is_gone_from_the_file(local):
    await local.play(PARTY)
    written = await local.play('@ana /note text:"I pocketed the ruby" secret:true')
    assert "ruby" not in await local.text("@kai /recap")
    local.table.buttons = written.reply.buttons
    assert "writer or a referee" in await local.refusal("@kai !press Reveal")
    local.table.buttons = written.reply.buttons
    await local.play("@ana !press Reveal")
    assert (await local.text("/recap")).count("ruby") == 1
    local.table.buttons = written.reply.buttons
    await local.play("@ana !press Strike out\n@ana !press Strike it out")
    assert "ruby" not in await local.text("/recap") + await local.text("/history") + await markdown(local)
    assert not in_the_file(local, "ruby")


async def test_erasing_a_member_erases_their_notes(local):
    await local.play(PARTY + '@ana /note text:"My diary"\n@kai /note text:"Stays"\n@ana /privacy\n@ana !press Erase')
    assert (in_the_file(local, "My diary"), "Stays" in await local.text("/recap")) == (False, True)


async def test_a_note_stays_text_and_a_search_is_no_pattern(local):
    await local.play(PARTY)
    answer = await local.play('/note text:"**bold** @everyone <@1> 100%" who:Kai')
    assert r"\*\*bold\*\* \@everyone" in "".join(answer.reply.lines)
    assert r"\*\*bold" in await markdown(local)
    assert "100%" in await local.text("/history who:Kai")
    assert "No entry" in await local.text('/history search:"b_ld\' OR 1=1"')
    assert "1,000" in await local.refusal(f"/note text:{'x' * 1001}")


async def test_a_note_can_be_written_in_a_form(local):
    await local.play(PARTY)
    form = (await local.say("@ana /note who:Kai")).form
    await local.table.service.submit(local.table.caller(lines.member("ana")), form.key, "Kai snores")
    assert "Kai snores" in await local.text("/history who:Kai")


@pytest.mark.parametrize(("rules", "hours"), {"classic": 336, "t20": 336, "cepheus": 308, "mongoose": 308}.items())
async def test_a_jump_is_a_duration_and_its_note_is_in_the_story(local, rules, hours):
    await local.sample(rules)
    before = (await local.stored())[0]["now"]
    await local.play("/injure who:Ana damage:8")
    assert "To Roup" in await local.text(f'!dice d6:{"1," * 11}1\n/recover duration:"2 jumps" note:"To Roup"')
    assert (await local.stored())[0]["now"] - before == hours * 3600
    assert "To Roup" in await local.text("@ana /recap")
    assert "To Roup" in await local.text("/history")


async def test_only_a_bare_amount_on_a_sheet_is_a_purse(local):
    await local.play("/campaign start rules:classic")
    cases = {"Cr4,000": 4000, "Cash: 4000": 4000, "Pilot-1 Cr2.5k": 2500, "Pension Cr4,000": None}
    cases |= {"Pension: Cr4,000": None, "rifle Cr200": None, "Debt: Cr5000": None, "rifle (Cr200), Cash Cr90": 90}
    for number, typed in enumerate(cases):
        await local.play(f'/character add name:Pc{number} stats:"777777, {typed}"')
    assert dict(zip(cases, await purses(local), strict=True)) == cases


async def test_a_bill_comes_out_of_the_purse_or_is_refused_with_ways_on(local):
    await local.play(PARTY + "/bill who:party add:5000")
    assert "It holds Cr4,000" in await local.refusal("@ana /bill pay:all")
    assert local.labels == ["Pay what there is: Cr4,000"]
    await local.play("@ana !press Pay what\n@kai /bill pay:all")
    await local.refusal("/bill who:Ana pay:all")
    await local.play("!press Waive")
    assert await purses(local) == [0, None]
    assert "Nothing is owed" in await local.text("/bill")
    assert (await local.character("Ana"))["Credits"] == 0


async def test_money_is_conserved_by_gifts_shares_and_undo(local):
    await local.play(PARTY + "/character add name:Doc stats:777777 player:doc\n/credits who:party amount:1001")
    assert await purses(local) == [4334, 334, 333]
    random, party = Random(3), ["Ana", "Kai", "Doc"]
    for _ in range(30):
        *givers, taker = random.sample(party, random.choice([2, 3]))
        answer = await local.say(f'/credits who:"{", ".join(givers)}" to:{taker} amount:{random.randint(1, 1500)}')
        if answer.ok and random.random() < 0.3:
            await local.play("/undo")
        assert (sum(await purses(local)), min(await purses(local)) >= 0) == (5001, True)
    assert "not your character" in await local.refusal("@kai /credits who:Ana amount:-1")
    assert "can't read" in await local.refusal("@kai /credits amount:lots")


@pytest.mark.parametrize("version", [1, 2, 3])
async def test_a_recap_is_told_from_the_entries_of_every_release(tmp_path, version):
    local = await Local.open(tmp_path / "new.sqlite")
    try:
        for rules in (rules for rules in BOOKS if (ROOT / f"tests/fixtures/format-{version}-{rules}.json").exists()):
            file = ROOT / f"tests/fixtures/format-{version}-{rules}.json"
            await local.play(f'!channel {rules}\n/campaign import file:"{file}" here:true')
            assert " join" in await local.text("/recap")
            assert "## The story" in await markdown(local)
        assert local.query("SELECT 1 FROM campaigns")
    finally:
        await local.store.close()


async def test_a_character_who_retires_with_no_fate_leaves_the_story(local):
    await local.play(PARTY + "/character retire who:Kai")
    assert "Kai leaves." in await local.text("@ana /recap")
    assert "Kai leaves." in await markdown(local, "@ana")


async def test_an_earlier_chapter_is_posted_without_what_came_after_it(local):
    await local.play(PARTY + "/recap close:One\n/injure who:Kai damage:40")
    assert "How things stand" not in await local.text("/recap chapter:1\n!press Post it")
    assert "How things stand" not in (await twins.log(local))[-1]


async def test_a_fight_that_spans_a_close_keeps_its_foes(local):
    await local.play(PARTY + '/combat start foes:"3 thugs"\n/recap close:One\n/combat end')
    assert "Ana, Kai fight Thug 1–3 for 1 round." in await local.text("@ana /recap")


async def test_a_foe_who_is_renamed_in_a_fight_is_told_once(local):
    await local.play(PARTY + "/combat start foes:thug\n/character edit who:Thug name:Vey")
    await local.play("/injure who:Vey damage:40\n/combat end")
    assert "fight Vey for 1 round. Dead: Vey." in await local.text("@ana /recap")


async def test_a_fight_is_told_before_the_recovery_that_ends_it(local):
    await local.play(PARTY + "/character add name:Zorg stats:777777 npc:true\n/injure who:Zorg damage:9")
    await local.play("/injure who:Kai damage:9\n/combat round\n/recover duration:1h")
    recap = await local.text("/recap")
    assert recap.index("fights Zorg") < recap.index("recovers")
    assert (await local.text("/recover who:Zorg duration:1h\n/recap")).count("The party recovers") == 1


async def test_an_ally_is_no_foe_after_being_retired_and_their_death_is_told(local):
    await local.play(PARTY + "/character add name:Bob stats:777777 npc:true met:true")
    await local.play("/combat stance who:Bob side:party\n/combat start foes:thug\n/injure who:Bob damage:40")
    recap = await local.text("/combat end\n/character retire who:Bob\n@ana /recap")
    assert "fight Thug for 1 round.\n💀 Bob dies." in recap


async def test_three_or_more_who_are_everyone_fight_as_the_party(local):
    await local.play(PARTY + "/character add name:Doc stats:777777 player:doc\n/combat start foes:thug\n/combat end")
    assert "The party fights Thug for 1 round." in await local.text("/recap")


async def test_a_patients_conditions_are_listed_after_their_name(local):
    await local.play(PARTY + "/injure who:Kai damage:14")
    assert "Kai (unconscious) should be fit in" in await local.text("/recap")


def foundry_actor(money):
    scores = {name: {"value": 7} for name in ("STR", "DEX", "END", "INT", "EDU", "SOC")}
    return json.dumps({"name": "Al", "type": "traveller", "system": {"characteristics": scores, **money}})


@pytest.mark.parametrize(
    ("name", "content", "purse"),
    [
        ("a.csv", 'Name,UPP,Cash,Pension,Debt\nAl,777777,"4,000",2000,50', 4000),
        ("a.csv", "Name,UPP,Credits\nAl,777777,Cr30", 30),
        ("a.csv", "Name,UPP,Cash (Cr)\nAl,777777,500.0", 500),
        ("a.csv", "Name,UPP,Pension,Cash\nAl,777777,Cr500,lots", None),
        ("a.txt", "Al\nUPP 777777\nPension:\nCr4,000", None),
        ("a.txt", "Al\nUPP 777777\nCash:\nCr4,000", 4000),
        ("a.txt", "Al\nUPP 777777\nFinances: 50,000Cr", 50000),
        ("a.json", foundry_actor({"finance": {"cash": "1200", "pension": "9"}}), 1200),
        ("a.json", foundry_actor({"finances": {"cash": "1,200", "debt": "9"}}), 1200),
        ("a.json", foundry_actor({"finance": {"cash": "0", "pension": "9"}}), None),
    ],
)
async def test_the_cash_in_a_file_is_a_purse(local, tmp_path, name, content, purse):
    (tmp_path / name).write_text(content)
    await local.play(f'/campaign start rules:mongoose\n/character import file:"{tmp_path / name}"')
    if not await purses(local):
        await local.play(f"!press {local.labels[0]}")
    assert await purses(local) == [purse]


async def test_a_shared_amount_is_one_line_of_the_recap(local):
    await local.play(PARTY + '/credits who:party amount:1001 note:"The pay"\n/credits who:party amount:-200')
    assert "Ana, Kai share Cr1,001 (The pay).\nAna, Kai spend Cr200." in await local.text("/recap")


async def test_a_wound_that_is_placed_differently_is_told_as_it_ended(local):
    await local.play("/campaign start rules:classic\n/campaign settings first_blood:false")
    await local.play('/character add name:Ana stats:777777 player:ana\n/combat start foes:"a thug"')
    await local.play("/injure who:Ana damage:4,3\n!press Place differently")
    await local.play(f"!press {next(label for label in local.labels if 'END 0' in label)}\n/combat end")
    assert "Down: Ana" in await local.text("/recap")


async def test_a_fight_that_spans_two_chapters_lists_all_who_fell(local):
    await local.play(PARTY + '/combat start foes:"2 thugs"\n/injure who:"Thug 1" damage:40\n/recap close:Ambush')
    await local.play('/injure who:"Thug 2" damage:40\n/combat end')
    recap = await local.text("@ana /recap")
    assert "Dead: Thug 1, Thug 2." in recap
    assert "join" not in recap


async def test_a_fall_of_days_ago_is_no_part_of_a_fight_that_a_wound_opens(local):
    await local.play(PARTY + "/character add name:Guard stats:777777 npc:true")
    await local.play('/character adjust who:Kai stats:"STR 0, DEX 0, END 0"\n/time advance duration:2d force:true')
    await local.play("/injure who:Guard damage:40\n/injure who:Ana damage:1\n/combat end")
    assert "The party fights Guard. Dead: Guard." in await local.text("/recap")


async def test_a_chapter_that_does_not_exist_is_refused_with_those_that_do(local):
    await local.play(PARTY + '/recap close:"The Roup job"\n/recap close:"The Regina job"')
    assert "There is no chapter 7. " in await local.refusal("/recap chapter:7")
    assert "No chapter is called “heist”. " in await local.refusal("/recap chapter:heist")
    assert "Several chapters fit “job”. Give the number of one: 1 (The Roup job) or 2 (" in await local.refusal(
        "/recap chapter:job"
    )


async def test_a_share_says_its_total_and_a_jump_its_unit(local):
    await local.play(PARTY)
    assert "2 characters share Cr1,001" in await local.text("/credits who:party amount:1001")
    assert "2 characters share a cost of Cr300" in await local.text("/credits who:party amount:-300")
    assert "How long, in hours: 6D" in await local.text("/time advance duration:jump")


async def test_accented_words_are_found_until_their_note_is_struck_out(local):
    await local.play(PARTY)
    written = await local.play('/note text:"Señora IBÁÑEZ meets Ярослав"')
    for typed in ("ibanez", "Ibáñez senora", "ярослав"):
        assert "meets" in await local.text(f'/history search:"{typed}"')
    local.table.buttons = written.reply.buttons
    await local.play("!press Strike out\n!press Strike it out")
    assert not in_the_file(local, "ibanez")


async def test_accented_words_that_an_earlier_release_stored_are_found(tmp_path):
    path = shutil.copy(ROOT / "tests/fixtures/format-3.sqlite", tmp_path / "old.sqlite")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE journal SET entry = replace(entry, 'Reyes', 'Ibáñez')")
    local = await Local.open(path)
    try:
        assert "Ibáñez" in await local.text("!channel classic\n/history search:ibanez")
    finally:
        await local.store.close()


VEY = '/character add name:Vey stats:"777777 Cr900" npc:true met:true\n'


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("/injure who:Vey damage:4\n/treat who:Vey\n/time advance duration:1d", []),
        ("/injure who:Vey damage:90\n/time advance duration:1d force:true", ["💀 Vey dies."]),
        ("/attack who:Ana at:Vey\n/time advance duration:1d force:true", ["⚔️ The party fights Vey."]),
        (
            "/combat start foes:thug\n/injure who:Vey damage:90\n/combat end",
            ["⚔️ Ana, Kai fight Thug for 1 round.", "💀 Vey dies."],
        ),
        (
            "/combat start foes:thug\n/combat end\n/injure who:Thug damage:90\n/time advance duration:1h force:true",
            ["⚔️ Ana, Kai fight Thug for 1 round.", "💀 Thug dies."],
        ),
        (
            '/combat start foes:"2 thugs"\n/injure who:Thug* damage:90\n/character adjust who:"Thug 1" stats:full'
            "\n/combat end",
            ["⚔️ Ana, Kai fight Thug 1, Thug 2 for 1 round. Down: Thug 1. Dead: Thug 2."],
        ),
        (
            "/combat start foes:thug\n/character retire who:Kai\n/combat order who:Ana leave:true\n/combat end",
            ["⚔️ Ana, Kai fight Thug for 1 round."],
        ),
        ('/injure who:"party, Vey" damage:2\n/combat end', []),
        ("/injure who:Vey damage:2\n/injure who:Kai damage:2\n/recover", []),
        ("/injure who:Vey damage:90\n/combat end", ["💀 Vey dies."]),
        ("/injure who:Vey damage:2\n/combat round\n/time advance duration:1h", ["⚔️ The party fights Vey."]),
        (
            '/combat stance who:Vey side:party\n/combat start who:"party, Vey" foes:thug\n/character retire who:Vey'
            "\n/combat end",
            ["⚔️ Ana, Kai fight Thug for 1 round."],
        ),
        (
            "/combat start who:party,Vey\n/attack who:Ana at:Vey\n/combat stance who:Vey side:party\n/combat end",
            ["⚔️ Ana, Kai fight Vey for 1 round."],
        ),
        ("/attack who:Ana at:Vey\n/recap close:One\n/combat end", ["⚔️ The party fights Vey."]),
        ("/combat start who:Kai,Vey\n/attack who:Ana at:Vey\n/combat end", ["⚔️ Ana, Kai fight Vey for 1 round."]),
        (
            "/attack who:Ana at:Vey\n/combat start who:party foes:thug\n/combat end",
            ["⚔️ Ana, Kai fight Thug, Vey for 1 round."],
        ),
        (
            '/combat start foes:"2 marines" ambush:foes\n/attack who:"Marine 1" at:Kai',
            ["⚔️ A fight begins against Marine 1."],
        ),
        ("/combat start foes:marine ambush:foes\n/combat end", ["⚔️ A fight lasts 1 round."]),
        ("/combat start who:Vey\n/combat end", ["⚔️ A fight without the party lasts 1 round: Vey."]),
        ("/combat start foes:thug\n/combat start who:Vey", ["⚔️ A fight begins against Thug, Vey."]),
    ],
)
async def test_a_recap_tells_only_of_fights_that_were_fought_and_of_all_who_fought(local, script, told):
    await local.play(PARTY + VEY + script.replace("/attack", "!dice d6:1,1\n/attack"))
    lines = (await local.text("@ana /recap")).splitlines()
    assert [line for line in lines if line.startswith(("⚔️", "💀")) or "alive again" in line] == told


async def test_a_patron_pays_one_character_or_the_party(local):
    await local.play(PARTY + VEY)
    assert (await local.play("/credits who:Vey amount:100 to:Kai")).reply.title == "Kai gets Cr100 from Vey"
    assert (await local.play("/credits who:Vey amount:301 to:party")).reply.title == "2 characters share Cr301"
    await local.play("@ana /credits amount:50 to:party")
    assert await purses(local) == [4101, 300, 499]
    told = "Kai gets Cr100 from Vey.\nAna, Kai share Cr301 from Vey.\nAna gives Cr50 to Kai."
    assert told in await local.text("@ana /recap")
    assert "apart" in await local.refusal('/credits who:"Ana, Vey" amount:100 to:Kai')
    assert "can't read" in await local.refusal('@ana /credits amount:"1 5"')
    await local.play('@ana /credits amount:"Cr 1 500"')


async def test_an_amount_is_found_however_it_is_written(local):
    await local.play(PARTY + '/credits who:Ana amount:2500\n/note text:"She wants Cr12,750 of the 1,250,000"')
    for typed, found in (
        ("2500", "gets"),
        ("Cr2,500", "gets"),
        ("cr 2500", "gets"),
        ("12750", "wants"),
        ("2.5k", "gets"),
    ):
        answer = await local.play(f'/history search:"{typed}"')
        assert (found in answer.reply.text, len(answer.reply.buttons)) == (True, 1)


async def test_a_bill_does_not_reveal_an_unmet_npc(local):
    await local.play(PARTY + "/character add name:Zed stats:777777 npc:true")
    for change in ("add:50 note:Assassin", "pay:all"):
        answer = await local.play(f"/bill who:Zed {change}")
        assert (answer.entry.public, answer.entry.private) == (False, True)
    assert "Zed" not in await local.text("@ana /status")


async def test_a_secret_note_after_a_close_does_not_hide_the_closed_chapter(local):
    await local.play(PARTY + "/note text:Landed\n/recap close:Roup\n/note text:Prep secret:true")
    assert "Landed\n🔒 Secret note by referee: Prep" in await local.text("/recap")
    posted = await local.text("!press Post it")
    assert ("Landed" in posted, "Prep" in posted) == (True, False)


async def test_a_recovery_is_the_whole_trip_even_if_nobody_is_hurt(local):
    await local.play("/campaign start rules:classic\n/character add name:Ana stats:777777 player:ana")
    assert "008-1105" in await local.text('/recover duration:jump note:"To Roup"')
    assert "015-1105" in await local.text("/time advance duration:Jump-2.")
    assert "To Roup" in await local.text("/recap")
    for typed in ("jump 2", "1D jumps", "1 jump 3 days"):
        assert "as in jump or 2 jumps" in await local.refusal(f'/time advance duration:"{typed}"')


async def test_a_retired_characters_purse_and_fate_are_told_plainly(local):
    assert "Cr4,000" in await local.text(PARTY + '/character retire who:Ana fate:"Buried in space."')
    assert "Ana leaves: Buried in space.\n" in await local.text("/recap")


async def test_an_edit_says_each_change_once(local):
    assert (await local.text(PARTY + '/character edit who:Ana stats:"STR 10"')).count("STR 9 → 10") == 1


async def test_retiring_a_fights_foes_spares_a_hostage(local):
    await local.play(PARTY + VEY + "/combat start foes:thug\n/attack who:Thug at:Vey\n/injure who:Vey damage:1")
    await local.play("/combat end\n!press Retire its NPCs")
    assert [character["name"] for character in (await local.stored())[1]] == ["Ana", "Kai", "Vey"]


async def test_an_npcs_change_of_side_is_not_announced(local):
    await local.play(PARTY + VEY)
    for side in ("party", "npcs"):
        entry = (await local.play(f"/combat stance who:Vey side:{side}")).entry
        assert (entry.public, entry.private) == (False, True)


async def test_a_patrons_payment_is_public_with_its_note_and_the_party_can_pool_its_money(local):
    paid = await local.play(PARTY + VEY + '/credits who:Vey amount:300 to:"Ana and Kai" note:"Half up front"')
    assert ("Cr600" in paid.reply.text, "Cr600" in paid.aside.text) == (False, True)
    assert "Ana, Kai share Cr300 from Vey (Half up front)." in await local.text("@kai /recap")
    await local.play("/credits who:party amount:90 to:Kai")
    assert await purses(local) == [4060, 240, 600]


async def test_an_edit_of_a_wounded_score_says_which_figure_is_the_full_one(local):
    said = await local.text(PARTY + '/injure who:Kai damage:3\n/character edit who:Kai stats:"END 10"')
    assert "END 4 → 7\nFull END 7 → 10." in said


async def test_an_npc_who_was_hidden_again_and_never_sprang_an_ambush_is_in_no_recap(local):
    await local.play(PARTY + VEY + "/character edit who:Vey met:false")
    await local.play("/combat start who:party foes:thug ambush:Vey\n/combat end")
    assert "Ana, Kai fight Thug for 1 round." in await local.text("@ana /recap")


async def test_a_receiver_who_is_drawn_at_random_is_drawn_once(local):
    paid = await local.play(PARTY + VEY + "/credits who:Vey amount:100 to:random")
    [drawn] = [event for event in paid.entry.events if event.kind == "drawn"]
    assert f"{drawn.facts['name']} gets Cr100" in paid.reply.text
