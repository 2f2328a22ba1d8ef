"""Foes made on the spot, stock and random characters, meeting NPCs, and drawing one at random."""

from collections import Counter
from random import Random

import pytest

import data
from bot.app.resolve import resolve
from bot.core.books import BOOKS
from bot.core.dice.rolls import Dice
from bot.core.game import Actor
from bot.features.characters import rules as forms
from bot.features.characters import stock
from bot.features.combat.commands.attacks import Attack
from bot.features.combat.commands.turns import CombatNext, CombatStart
from bot.features.combat.rules import order
from bot.rulesets.registry import open_game
from bot.terminal import lines
from tests.support import twins
from tests.support.local import Local

ANA = {"t20": "Con 14, Stamina 90"}


async def start(local, rules="mongoose"):
    sheet = ANA.get(rules, "FFF777")
    await local.play(f'/campaign start rules:{rules}\n/character add name:Ana stats:"{sheet}" player:ana')


async def npcs(local):
    return [character["name"] for character in (await local.stored())[1] if "owner" not in character]


async def whole_game(local):
    return open_game((await local.store.load("table")).campaign, Actor(lines.member("referee"), referee=True))


async def test_counts_and_plurals_are_read_as_people_type_them(local):
    await start(local)
    for typed, expected in {
        "3 thugs, two elite guards with rifles": ["Thug 1", "Thug 2", "Thug 3", "Guard 1", "Guard 2"],
        "Two crewmen and a medic": ["Crewman 1", "Crewman 2", "Medic"],
        "pirate x2; an experienced mercenary, in cloth": ["Pirate 1", "Pirate 2", "Mercenary"],
        "a pair of zombies with knives and a guard with mesh and a rifle": ["Zombie 1", "Zombie 2", "Guard"],
        "2x Vargr raiders & 1 large beast": ["Vargr raider 1", "Vargr raider 2", "Large beast"],
    }.items():
        await local.play(f'/combat start foes:"{typed}"')
        assert await npcs(local) == expected
        await local.play("/undo")
        assert (await npcs(local), (await local.stored())[0].get("order")) == ([], None)


async def test_foes_that_cannot_be_read_add_nobody(local):
    await start(local)
    for typed, quoted in {
        "2 guards, 2 thugs with riffles": "“riffles”. The nearest are rifle",
        "900 thugs": "room for 499",
        "thugs": "How many",
        "a few thugs": "How many",
        "1d6 thugs": "Roll 1d6 with /roll",
        "a guard, 2D+1 rats": "Roll 2D+1 with /roll",
        "0 thugs": "1 or more",
        "3 thugs 2 guards": "can't read",
    }.items():
        assert quoted in await local.refusal(f'/combat start foes:"{typed}"')


async def test_sheets_are_for_the_referee_and_the_panel_is_posted_apart(local):
    await start(local)
    answer = await local.play('/combat start foes:"2 elite guards with rifles, a cultist"')
    assert "8A9777, armor 2, Gun Combat (slug)-3, Recon-3" in answer.reply.text
    assert "the sheet is a thug's" in answer.reply.text
    assert "Guard" in answer.update.then.text
    assert not any("8A9777" in text or "elite" in text for text in (answer.update.then.text, *await twins.log(local)))
    assert "Guard 3" in (await local.play('/combat start foes:"a guard"')).update.then.text.replace("\xa0", " ")


async def test_an_npc_is_a_type_whose_copies_are_unhurt(local):
    await start(local)
    await local.play('/character add name:"Man in black" stats:"999777 Gun Combat 2, rifle" npc:true')
    await local.play('/injure who:Man damage:4\n/combat start foes:"2 Man in black"')
    assert (await local.character("Man in black 2"))["END"] == 9


@pytest.mark.parametrize("rules", BOOKS)
async def test_every_type_at_every_experience_can_attack_be_wounded_and_be_saved_unchanged(local, rules):
    await start(local, rules)
    empty = await whole_game(local)
    book, referee = empty.book, empty.actor
    for kind in stock.types(book):
        for level, experience in enumerate(stock.experiences()):
            dice = Dice(Random(level))
            game = resolve(empty.campaign, CombatStart(foes=f"1 {experience} {kind}"), referee, dice)
            _, foe = game.characters
            assert not foe.sheet.notes, (kind, foe.sheet.notes)
            own = game.book_for(foe)
            kept, line = forms.amended(own, foe.sheet, forms.box_texts(own, foe.sheet))
            assert game.rules_for(foe).write_sheet(own, kept, line) == foe.sheet
            attack = resolve(game.campaign, Attack(who=foe.name, at="Ana"), referee, dice)
            to_hit = next(roll for event in attack.events for roll in event.rolls)
            if book.tables and foe.sheet.weapons:
                skills = [value for value, name in to_hit.modifiers if name in (*foe.sheet.skills, "teeth")]
                assert sum(skills) == level, (kind, to_hit.modifiers)
                assert not any(name.startswith("no ") and value < 0 for value, name in to_hit.modifiers), (
                    kind,
                    to_hit.modifiers,
                )
    await local.play('/combat start foes:"a marine, a large beast"\n/injure who:npcs damage:25')


def winner(campaign, referee, foe, hero, seed):
    dice = Dice(Random(seed))
    game = resolve(campaign, CombatStart(foes=f"1 {foe}", who=hero), referee, dice)
    for _ in range(60):
        fighters = order.fighters(game)
        if len(standing := [fighter for fighter in fighters if game.conscious(fighter)]) < 2:
            return "party" if standing and not standing[0].npc else "foe"
        for attacker in [acting] if (acting := order.acting(game)) else fighters:
            [target] = (fighter for fighter in order.fighters(game) if fighter.id != attacker.id)
            if not target.dead:
                game = resolve(game.campaign, Attack(who=attacker.name, at=target.name), referee, dice)
        game = resolve(game.campaign, CombatNext(), referee, dice)
    return "nobody"


@pytest.mark.slow
@pytest.mark.parametrize("rules", BOOKS)
async def test_a_thug_usually_loses_to_the_sample_party_and_an_elite_marine_wins(local, rules):
    await local.play("\n".join(line for line in data.read(f"samples/{rules}.play").splitlines() if "Guard" not in line))
    game = await whole_game(local)
    for foe, expected in (("thug", "party"), ("elite marine", "foe")):
        results = Counter(winner(game.campaign, game.actor, foe, "Ana", seed) for seed in range(40))
        assert results[expected] >= 24, (foe, results)


async def test_foes_experience_and_an_ambush_leave_no_trace(local, tmp_path):
    twin = await Local.open(tmp_path / "twin.sqlite")
    try:
        for table, foes in ((local, '"2 green guards"'), (twin, '"2 elite guards, 3 marines" ambush:marines')):
            await start(table, "classic")
            await table.play(f"/combat start foes:{foes}")
        assert await twins.onlooker(local, "Guard 1", "ana") == await twins.onlooker(twin, "Guard 1", "ana")
        assert await twins.log(local) == await twins.log(twin)
    finally:
        await twin.store.close()


async def test_reinforcements_are_picked_under_more(server):
    await server.play("/campaign start rules:mongoose\n/character add name:Ana stats:777777 player:ana")
    started = await server.say('/combat start foes:"2 elite thugs"')
    choice = await server.press(started.response, "Reinforcements")
    await server.press(choice.response, "2 more: Thug")
    panel = server.panels()[-1].embeds[-1].description.replace("\xa0", " ")
    assert ("Thug 4" in panel or "–4" in panel, "STR" in panel) == (True, False)


@pytest.mark.parametrize("rules", BOOKS)
async def test_a_player_with_no_character_takes_a_stock_or_random_one(local, rules):
    await local.play(f"/campaign start rules:{rules}")
    assert "medical kit" in await local.text('@kai /character add name:Kai stats:"experienced medic, Pilot 1"')
    rolled = await local.play('!dice d6:1,2,3,4,5,6,6,6,2,2,4,4\n@ana /character add name:Ana stats:"Random, Pilot 1"')
    totals = [roll.total for roll in rolled.rolls]
    assert totals[:3] == [9, 18, 10] if rules == "t20" else totals == [3, 7, 11, 12, 4, 8]
    assert all(character["sheet"]["skills"]["Pilot"] == 1 for character in (await local.stored())[1])


async def test_a_career_beside_scores_is_no_stock_type(local):
    await start(local)
    await local.play('/character add name:Kai stats:"Marine, 9A8777, Pilot 1"')
    assert (await local.stored())[1][1]["sheet"]["skills"] == {"Pilot": 1}


async def test_an_unmet_npc_is_marked_and_a_player_can_ask_to_name_one(local):
    await start(local)
    await local.play("/character add name:Sentry stats:guard npc:true\n/character add name:Rat stats:beast count:12")
    status = await local.text("/status")
    assert "Rat 1 to 12 · unhurt · not met" in status
    await local.play("!press Introduce Rat")
    assert "Rat 1 to 12" in await local.text("@ana /status")
    refusals = [await local.refusal(f"@ana /check skill:Recon against:{name}") for name in ("Nobody", "Sentry")]
    assert refusals[0].replace("“Nobody”", "“Sentry”") == refusals[1]
    await local.play("@ana !press Ask the referee\n!press Approve")
    assert "Sentry" in await local.text("@ana /status")


async def test_wound_words_tell_players_how_an_npc_fares_only_when_they_are_on(local):
    await start(local)
    await local.play('/character add name:Guard stats:"999777 armor 5" npc:true met:true\n/injure who:Guard damage:6')
    assert "hurt" not in (await local.text("@ana /status who:Guard"))
    await local.play("/campaign settings wound_words:true")
    assert "· hurt" in await local.text("@ana /status who:Guard")
    assert "armor stops the blow" in await local.text("/injure who:Guard damage:4")
    worse = await local.text("/injure who:Guard damage:18")
    assert ("badly hurt" in worse, "No longer" in worse) == (True, False)


async def test_a_draw_is_one_die_among_the_living_whom_players_know(local):
    await start(local)
    await local.play("/character add name:Kai stats:777777 player:kai\n/character add name:Doc stats:777777 player:doc")
    assert "Drawn at random: Kai (2 on a d3)" in await local.text("!dice d3:2\n/injure who:random damage:3")
    assert "Doc (2 on a d2)" in await local.text('!dice d2:2\n/injure who:"random except Ana" damage:1')
    await local.play('/injure who:"party except Kai, Doc" damage:2')
    assert [character["scores"]["END"] for character in (await local.stored())[1]] == [13, 4, 6]
    await local.play(
        "/character add name:Guard stats:guard count:3\n/character edit who:'Guard 2' met:true".replace("'", '"')
    )
    assert "Guard 2 (1 on a d1)" in await local.text('/injure who:"random Guard*" damage:1')
    assert "there are 1 alive and met" in await local.refusal('/injure who:"2 random Guard*" damage:1')
    await local.play('/combat start who:"party, Guard* but Guard 3"')
    assert "Guard 3" not in await local.text("@ana /status")
    await local.play("/character add name:Random stats:777777 player:kai")
    assert "Drawn" not in await local.text("/injure who:random damage:1")


@pytest.mark.parametrize("rules", BOOKS)
async def test_other_ways_to_say_it_give_the_same_foes(local, rules):
    await start(local, rules)
    empty = await whole_game(local)

    def made(typed):
        game = resolve(empty.campaign, CombatStart(foes=typed), empty.actor, Dice(Random(1)))
        return [(character.name, character.sheet) for character in game.characters]

    for plain, others in {
        "2 thugs": ["2 thugs!", "thugs (2)", "a couple thugs"],
        "24 thugs": ["two dozen thugs"],
        "2 thugs with daggers": ["2 thugs w/ knives", "2 thugs, both with daggers", "2 thugs each with a dagger"],
        "2 elite guards": ["2 guards (elite)", "2 guards, elite"],
        "2 guards with rifles and cloth": ["2 guards with rifles, cloth", "2 guards, rifles, cloth"],
        "2 guards with no armor + 1 medic": ["2 guards without armor and a medic"],
        "2 elite Vargr marines": ["2 Vargr elite marines"],
    }.items():
        for typed in others:
            assert made(typed) == made(plain), typed
    for typed, plain in {
        "an unarmed guard": "a guard with no weapon",
        "an ex-marine": "a marine",
        "a hungry large beast": "a large beast",
        "2 veterans": "2 experienced thugs",
    }.items():
        assert made(typed)[-1][1] == made(plain)[-1][1], typed


async def test_words_that_were_not_read_never_become_a_name(local):
    await start(local)
    for typed in ("twenty one thugs", "a hundred thugs", "3 thugs at close range", "2 thugs (angry)", "2 thugs with"):
        assert "can't read" in await local.refusal(f'/combat start foes:"{typed}"')


async def test_ambushers_are_named_as_they_were_typed(local):
    await start(local)
    await local.play('/combat start foes:"a thug, 2 elite marines" ambush:"elite marines"')
    status = await local.text("@ana /status")
    assert ("Thug" in status, "Marine" in status) == (True, False)


async def test_a_stock_character_may_have_an_article(local):
    await start(local)
    await local.play('/character add name:Kai stats:"an experienced medic"')
    assert (await local.stored())[1][1]["sheet"]["skills"] == {"Medic": 2}


async def test_an_npc_whose_name_holds_an_experience_comes_first_in_the_plural(local):
    await start(local)
    await local.play('/character add name:"Elite guard" stats:CCC777 npc:true\n/combat start foes:"2 elite guards"')
    assert (await local.character("Elite guard 2"))["END"] == 12


async def test_a_draw_stands_after_a_question(local):
    await local.sample("mongoose")
    local.table.can_answer = True
    assert "Drawn at random: Kai" in await local.text(
        "/bill who:Kai add:1200\n!dice d3:2\n/character retire who:random"
    )
    assert "Kai Oduya is retired" in await local.text("!dice d3:1\n!press Retire, and drop")


@pytest.mark.parametrize("typed", ["Random", "experienced medic"])
async def test_the_form_takes_a_stock_or_random_character(server, typed):
    await server.play("/campaign start rules:mongoose")
    boxes = {"text": "Mara", "text1": typed, "text2": "Pilot 1\nRecon 2", "text3": "cloth"}
    await server.members["ana"].submit_modal(await server.say("@ana /character new"), boxes)
    sheet = (await server.character("Mara")).sheet
    assert (sheet.skills["Pilot"], sheet.skills["Recon"], len(sheet.armor)) == (1, 2, 1)


async def test_foes_and_wound_words_come_back_from_an_export(local, tmp_path):
    await start(local)
    await local.play('/campaign settings wound_words:true\n/combat start foes:"2 thugs, a beast" ambush:beast')
    (tmp_path / "c.json").write_bytes((await local.play("/campaign export")).reply.files[0].content)
    before = await local.stored()
    await local.play(f'!channel attic\n/campaign import file:"{tmp_path / "c.json"}" here:true')
    scene, characters = await local.stored()
    assert (scene["wound_words"], scene["order"], characters) == (True, before[0]["order"], before[1])


@pytest.mark.parametrize("ending", ["/combat end", "/combat show\n!press End the fight"])
async def test_ambushers_who_were_never_met_are_retired_from_the_referees_note(local, ending):
    await start(local)
    ended = await local.play(f'/combat start foes:"a thug, 2 marines" ambush:marines\n{ending}')
    assert "unmet" not in str([button.label for button in ended.reply.buttons])
    await local.press(ended, "Retire its NPCs")
    [button] = ended.aside.buttons
    retired = await local.table.service.press(local.table.caller(), button.key)
    assert (retired.entry.private, await npcs(local)) == (True, [])


async def test_a_foes_number_does_not_give_away_the_unmet(local):
    await start(local)
    await local.play('/combat start foes:"2 marines" ambush:foes')
    answer = await local.play('/combat start foes:"2 marines"')
    assert "The unmet Marine 1 is now Marine 3" in answer.reply.text
    assert "Marine 1, 2" in await local.text("@ana /status")


async def test_scores_beside_a_type_change_it_and_animals_are_beasts(local):
    await start(local)
    await local.play('/character add name:Doc stats:"medic, INT 12"\n/combat start foes:"2 wolves"')
    rolled = await local.play('/character add name:Kai stats:"pilot, random"')
    _, doc, wolf, _, kai = (await local.stored())[1]
    assert (doc["sheet"]["scores"]["INT"], doc["sheet"]["skills"], wolf["scores"]) == (12, {"Medic": 1}, {"Hits": 20})
    assert (len(rolled.rolls), "notes" in kai["sheet"]) == (6, False)
    assert (await local.text('/injure who:"random, random" damage:1')).count("Drawn at random") == 2


async def test_a_group_in_a_fight_is_those_of_it_who_are_fighting(local):
    await start(local, "mongoose")
    await local.play('/character add name:Guard stats:777777 npc:true count:2\n/combat start foes:"2 guards"')
    for command in ("stance cover:cover", "aim", "order dm:1"):
        answer = await local.play(f"/combat {command} who:Guard*")
        assert {event.who.name for event in answer.entry.events if event.who} >= {"Guard 1", "Guard 2"}
    assert "not in the fight" in await local.refusal('/combat aim who:"Guard 3"')
    await local.play("/combat order who:Guard* leave:true")
    assert "not in the fight" in await local.refusal("/combat aim who:Guard*")
