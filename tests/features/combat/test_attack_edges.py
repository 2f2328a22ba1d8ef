"""What an attack spends and counts, who can defend, and how a grapple ends."""

import pytest

from bot.core import limits
from tests.features.combat.test_controls import STATS, fight

AMMUNITION = "\n/campaign settings ammunition:true"


@pytest.mark.parametrize(("move", "lets_go"), [("Escape", True), ("Throw", True), ("Hold", False), ("Disarm", False)])
async def test_only_a_throw_or_an_escape_ends_the_winners_grapple(local, move, lets_go):
    await fight(local)
    await local.play("!dice d6:6,6,1,1\n/combat grapple who:Ana at:Kai")
    assert ("Ana is no longer grappling" in await local.text(f"!dice d6:1\n!press {move}")) == lets_go
    assert ("grappling" not in (await local.character("Ana"))["conditions"]) == lets_go


async def test_a_squads_tally_counts_each_shot_of_auto_fire(local):
    await fight(local)
    assert "4 attacks" in await local.text('/attack who:party at:"Guard 1" mode:auto dm:-20')


async def test_the_unconscious_do_not_dodge_whatever_their_stance(local):
    await fight(local, "cepheus")
    await local.play("/combat stance who:Kai defense:dodge")
    attack = '!dice d6:1,1\n/attack who:"Guard 1" at:Kai'
    assert "dodges" in await local.text(attack)
    await local.play("/undo\n/injure who:Kai damage:14")
    assert "dodges" not in await local.text(attack)


async def test_several_reload_together_except_for_those_who_cannot_act(local):
    await fight(local, more=AMMUNITION)
    await local.play('/attack who:party at:"Guard 1" dm:-20\n/injure who:Kai damage:14')
    said = await local.text("/combat reload who:party")
    assert "Ana reloads" in said
    assert "Kai reloads" not in said


async def test_a_players_miss_outside_a_fight_uses_a_round(local):
    await local.play(f"/campaign start rules:mongoose{AMMUNITION}")
    for name in ("Ana", "Kai"):
        await local.play(f'/character add name:{name} stats:"{STATS}" player:{name.lower()}')
    before = await local.stored()
    await local.play("@ana /attack at:Kai dm:-20")
    assert (await local.stored())[1][0]["fired"] == {"assault rifle": 1}
    await local.play("/undo")
    assert (await local.stored())[1] == before[1]


async def test_a_full_list_of_waiting_hits_refuses_another(local):
    await fight(local)
    attack = "@ana /attack at:Kai dm:20"
    for _ in range(limits.WAITING_HITS):
        await local.play(attack)
    assert "hits are waiting already" in await local.refusal(attack)
