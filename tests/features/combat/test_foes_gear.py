"""The gear that foes are given as they are made."""


async def test_armor_given_to_a_copy_replaces_the_originals_total(local):
    await local.play('/campaign start rules:mongoose\n/character add name:Boss stats:"777777 armor 5" npc:true')
    await local.play("/character add name:Ana stats:777777")
    assert "777777, armor 2, mesh" in await local.text('/combat start who:Ana foes:"2 Boss with mesh"')


async def test_a_t20_copys_new_weapon_takes_the_bonus_of_the_weapon_in_hand(local):
    stats = "Con 10, Stamina 10, Cutlass (+5, 1d8), Rifle (+1, 1d12, 72m)"
    await local.play(f'/campaign start rules:t20\n/character add name:Boss stats:"{stats}" npc:true')
    await local.play('/character add name:Ana stats:"Con 10, Stamina 10"')
    assert "Shotgun (+5," in await local.text('/combat start who:Ana foes:"2 Boss with shotguns"')
