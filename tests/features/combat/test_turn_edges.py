"""Initiative, waiting, late ambushes and reactions, at the edges of a turn or a round."""

from tests.features.combat.test_controls import fight


async def classic(table, who="Ana, Guard"):
    await table.play('/campaign start rules:classic\n/character add name:Ana stats:"777777 rifle" player:ana')
    for name in ("Guard", "Lurker"):
        await table.play(f'/character add name:{name} stats:"777777 rifle" npc:true')
    await table.play(f"/combat start who:{who}")


async def panel(table):
    return (await table.play("@ana /combat show")).reply


async def test_a_squads_one_initiative_roll_counts_its_other_members(local):
    await local.play("/campaign start rules:mongoose\n/character add name:Ana stats:777777")
    await local.play("/character add name:Guard stats:777777 count:3\n/combat start who:Ana, Guard* together:true")
    assert "Guard 1 and 2 more" in await local.text("!press Details")


async def test_nobody_can_wait_for_a_fighter_who_has_had_their_turn(local):
    await fight(local)
    await local.play("!press Pass")
    assert "Ana does not come after Kai" in await local.refusal("/combat order who:Kai after:Ana")


async def test_an_ambusher_who_joins_a_running_fight_surprises_nobody(local):
    await classic(local)
    await local.play("/combat start who:Lurker ambush:Lurker\n/attack who:Lurker at:Ana dm:-20")
    assert "surprised" not in (await panel(local)).text


async def test_a_dodge_after_ones_turn_still_costs_in_the_next_round(local):
    await fight(local, "cepheus")
    await local.play("!press Pass\n!press Pass")
    await local.play('/attack who:"Guard 1" at:Kai defense:dodge dm:-20\n!press Pass\n!press Pass')
    shown = (await panel(local)).text
    assert "Round 2" in shown
    assert "Kai · reacted" in shown


async def test_an_unknown_npc_has_no_place_on_a_classic_panel(local, other):
    for table in (local, other):
        await classic(table)
    await local.play("/combat start who:npcs")
    assert (await panel(local)).text == (await panel(other)).text


async def test_one_players_panel_serves_for_a_run_of_unknown_npcs(local):
    await local.play("/campaign start rules:mongoose\n/character add name:Ana stats:777777 player:ana")
    for name in ("Guard", "Lurker"):
        await local.play(f"/character add name:{name} stats:777777 npc:true")
    await local.play("/combat start who:Ana, npcs")
    await local.play("/combat order who:Guard initiative:60\n/combat order who:Lurker initiative:50")
    shown = await local.play("@ana /combat show")
    await local.play("/combat next")
    answer = await local.press(shown, "Pass")
    assert answer.ok, answer.reply.text
    assert "Ana's turn" in (await panel(local)).text
