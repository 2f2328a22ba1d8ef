"""What a referee can type as the losses of someone who was frozen late."""


async def test_a_gain_is_not_taken_as_a_loss(local):
    await local.play("/campaign start rules:mongoose\n/character add name:Ana stats:777777")
    await local.play("/character adjust who:Ana stats:dead\n/time advance duration:10m force:true")
    await local.play("/berth enter who:Ana")
    await local.refusal('/berth reanimate who:Ana tl:15 loss:"INT +2"')
    await local.play('/berth reanimate who:Ana tl:15 loss:"INT 2"')
    assert (await local.character("Ana"))["INT"] == 5
