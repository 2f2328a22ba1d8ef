"""The staff and the autodoc as medics, and what is said when nobody can treat."""


async def hurt(local, rules):
    await local.play(f"/campaign start rules:{rules}")
    await local.play("/character add name:Kai stats:777777 player:kai\n/injure who:Kai damage:2")


async def test_absent_staff_and_an_unknown_name_are_refused_in_different_words(local):
    await hurt(local, "mongoose")
    assert "This place has no staff" in await local.refusal("/treat who:Kai medic:staff")
    assert "Nobody is called “Zorblat”" in await local.refusal("/treat who:Kai medic:Zorblat")


async def test_an_autodoc_of_level_0_has_no_penalty(local):
    await hurt(local, "cepheus")
    await local.play("/campaign rule name:autodoc value:0")
    answer = await local.play("!dice d6:4,4\n/treat who:Kai medic:autodoc")
    # Its EDU of 12 gives +2.
    assert answer.rolls[0].total == 4 + 4 + 2


async def test_medical_drug_is_given_to_several_when_it_is_asked_for(local):
    await local.play("/campaign start rules:t20")
    await local.play('/character add name:Doc stats:"Con 10, Stamina 10, T/Medical 8, medical drug x2"')
    for name in ("Ana", "Kai"):
        await local.play(f'/character add name:{name} stats:"Con 10, Stamina 10"\n/injure who:{name} damage:5')
    await local.play("!dice d6:3,3\n/treat who:Ana, Kai task:drug")
    assert [(await local.character(name))["Stamina"] for name in ("Ana", "Kai")] == [8, 8]


async def test_why_no_medic_can_help_is_told_of_a_player_character_but_not_of_an_npc(local):
    stats = "Con 10, Stamina 10"
    await local.play(f'/campaign start rules:t20\n/character add name:Doc stats:"{stats}, T/Medical 8" player:doc')
    await local.play(f'/character add name:Kai stats:"{stats}" player:kai')
    await local.play(f'/character add name:Guard stats:"{stats}" npc:true')
    await local.play("/combat start who:Kai, Guard\n/injure who:Kai, Guard damage:5\n/combat end")
    said = await local.refusal("@doc /treat who:Guard, Kai task:drug")
    assert "to Kai. Doc has no Medical Drug." in said
    assert said.endswith("to Guard.")
