"""Replies say what a newcomer needs in order to read them rightly."""

import re

HURT = '/character adjust who:party stats:"STR 3, END 2"'


async def test_care_says_that_rest_follows(local):
    await local.sample("mongoose")
    await local.play(f"/facility kind:sickbay\n{HURT}\n/rest duration:1d")
    assert any(label.endswith("care (daily nursing), then rest") for label in local.labels)


async def test_no_attack_is_blue_while_a_grapple_waits_for_its_move(local):
    await local.sample("mongoose")
    await local.play("/combat start who:party, Guard 1")
    outcome = await local.play('!dice d6:6,6,1,1\n/combat grapple who:Kai at:"Guard 1"')
    assert "before the fight goes on" in outcome.reply.text
    shown = await local.play("/combat show")
    assert "The winner moves first" in shown.reply.text
    assert not [button for button in shown.reply.buttons if button.style == "main"]


async def test_a_rest_says_who_is_still_hurt_and_that_a_low_roll_loses_nothing(local):
    await local.sample("mongoose")
    said = await local.text('/character adjust who:Ana stats:"END 2"\n!dice d6:1\n/rest duration:1d')
    assert "Nothing healed, and nothing lost" in said
    assert "Still hurt: Ana Reyes (6 to heal)." in said


async def test_each_patient_is_headed_by_the_advised_route(local):
    await local.sample("mongoose")
    said = await local.text(f"/facility kind:sickbay autodoc:true\n{HURT}\n/forecast\n!press Chart and details")
    assert "then cost: Care by Doc Imre" in said
    assert re.search(r"Doc Imre: fit in \d+ days \(care by the autodoc\)", said)


async def test_a_disease_says_what_its_die_of_time_is_for(local):
    await local.sample("mongoose")
    assert "Time until that roll, in weeks: 1D" in await local.text("!dice d6:1,1,1,1\n/afflict who:Ana name:pneumonia")


async def test_a_waiting_hit_shows_its_damage_with_the_effect(local):
    await local.sample("mongoose")
    await local.play("/combat start who:party, Guard 1 ambush:Ana")
    said = await local.text("!dice d6:5,5,1,4,4\n@ana /attack at:Guard 1")
    assert "Effect adds 4 to the damage, making 13 before armor." in said


async def test_a_forecast_names_everyone_in_danger_and_the_cause(local):
    await local.sample("mongoose")
    hazard = "/hazard who:party kind:thirst damage:40 every:1h\n/forecast"
    assert (await local.text(f"{HURT}\n{hazard}")).count("will die of thirst in 1 hour") == 3
    await local.play("/character add name:Zed stats:777777 player:zed\n/hazard who:Zed kind:thirst damage:40 every:1h")
    assert "Also in danger: " in await local.text("/injure who:Zed damage:1\n/forecast")


async def test_a_group_that_matches_nobody_is_quoted_without_a_stray_space(local):
    await local.play("/campaign start rules:mongoose\n/character add name:Ana stats:777777 player:ana")
    refused = await local.say("/combat start who:party, Guard*")
    assert not refused.ok
    assert "“Guard*”" in refused.reply.text
