import re
from io import BytesIO

from PIL import Image


async def test_classic_routes_are_certain_until_the_hospital_rolls(local):
    await local.sample("classic")
    await local.play("/injure who:Ana damage:4 to:STR\n/injure who:Kai damage:11,7 to:STR,DEX")
    before = await local.stored()
    reply = (await local.play("/forecast")).reply
    kai, ana = reply.text.split("Ana Reyes")
    assert "Rest alone: 3 days (004-1105 08:00)\nCare by Doc Imre: 30 minutes" in ana
    assert "Rest alone: never fit" in kai
    soon, late = map(int, re.search(r"Hospital: (\d+) days to (\d+) days", kai).groups())
    assert 11 <= soon <= 14 < 21 <= late <= 24
    assert Image.open(BytesIO(reply.picture.content)).format == "PNG"
    assert await local.stored() == before


async def test_a_certain_forecast_comes_true_to_the_second(local):
    await local.sample("t20")
    assert "Rest alone: 14 days (015-1105 08:00)" in await local.text(
        "/injure who:Ana damage:5 to:Lifeblood\n/forecast"
    )
    await local.play('/rest duration:"13d 23h 59m 59s"')
    assert (await local.character("Ana Reyes"))["Lifeblood"] == 12
    await local.play("/rest duration:1s")
    assert (await local.character("Ana Reyes"))["Lifeblood"] == 14


async def test_it_says_when_rest_would_make_someone_worse(local):
    await local.sample("cepheus")
    said = await local.text('/character adjust who:Ana stats:"STR 4, DEX 4, END 2"\n/forecast who:Ana')
    assert re.match(r".*\nAna Reyes: ⚠️ will die in \d+ days if nothing is done\nRest alone: dies", said)


async def test_the_dead_and_the_whole_have_no_forecast(local):
    await local.sample("mongoose")
    assert "Nobody you asked about is hurt" in await local.text("/forecast")
    assert "is dead" in await local.text("/character adjust who:Ana stats:dead\n/forecast who:Ana")


async def test_a_medic_who_throws_every_round_does_not_hold_up_a_forecast(local):
    await local.sample("mongoose")
    said = await local.text("/injure who:Ana damage:9\n/afflict who:Doc name:neurotoxin dc:40\n/forecast who:Ana")
    assert re.search(r"Rest alone: (within )?\d", said)
