"""What the panel says of each fighter, and what it offers to press."""

from tests.features.combat.test_controls import fight
from tests.features.combat.test_turn_edges import classic, panel


def main_buttons(reply):
    return [button.label for button in reply.buttons if button.style == "main"]


async def test_the_main_button_is_an_attack_and_then_pass(local):
    await fight(local)
    assert main_buttons(await panel(local)) == ["Attack Guard 1"]
    assert "has attacked" not in (await panel(local)).text
    await local.play('@ana /attack at:"Guard 1" dm:-20')
    assert main_buttons(await panel(local)) == ["Pass"]
    assert "Ana has attacked. Pass ends the turn." in (await panel(local)).text


async def test_the_range_can_be_halved_or_doubled(local):
    await fight(local)
    assert {"Close to 10 m", "Open to 40 m"} <= set(local.labels)


async def test_aim_is_not_offered_once_it_can_add_no_more(local):
    await fight(local)
    for _ in range(2):
        await local.play("!press Aim all turn" + "\n!press Pass" * 3)
    assert "aim\xa0+6" in (await panel(local)).text
    assert not {"Aim", "Aim all turn"} & set(local.labels)


async def test_only_the_scores_that_are_down_are_listed(local):
    await fight(local)
    await local.play("/injure who:Kai damage:2")
    assert "○ Kai · END\xa05/7" in (await panel(local)).text.splitlines()


async def test_someone_felled_in_classic_can_still_attack_until_the_round_ends(local):
    await classic(local)
    assert "can still attack" not in (await panel(local)).text
    await local.play("/injure who:Guard damage:7 to:END")
    assert "Guard · unconscious · can still attack this round" in (await panel(local)).text


async def test_a_player_with_nobody_in_a_classic_fight_is_told_so(local):
    await classic(local)
    assert "You have no character in this fight" in await local.refusal("@kai !press Attack Guard")


async def test_a_hits_working_adds_the_effect_to_the_damage(local):
    await fight(local)
    assert "+ 2 Effect" in await local.text("!dice d6:4,4,1,1,1\n!press Attack Guard 1")


async def test_the_panels_buttons_go_when_the_fight_ends(local):
    await fight(local)
    assert (await local.play("/combat end")).update.closes_the_panel
    assert "Pass" not in local.labels


async def test_a_low_total_that_hits_says_that_the_target_has_hidden_modifiers(local):
    await fight(local)
    await local.play('/character add name:Ox stats:"Hits 40, Large (+2), Bite (2D)" npc:true\n/combat start who:Ox')
    await local.play("/combat order who:Ox initiative:1")
    said = await local.text("!dice d6:2,2,1,1,1\n!press Attack Ox")
    assert "not counting the target's hidden modifiers" in said
