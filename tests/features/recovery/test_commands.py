"""/facility, /recover, /bill and /treat for several, as a table uses them."""

import pytest

from bot.core import limits, money
from bot.core.books import BOOKS
from bot.core.refusal import Refusal


async def info(local, rules="mongoose", doc="Medic-2"):
    await local.play(f"/campaign start rules:{rules}")
    for name, more in (("Ana", ""), ("Kai", ""), ("Doc", doc)):
        await local.play(f'/character add name:{name} stats:"777777 {more}" player:{name.lower()}')


async def hurt(local, who, stats="STR 2"):
    await local.play(f'/character adjust who:{who} stats:"{stats}"')


@pytest.mark.parametrize("rules", BOOKS)
async def test_one_press_makes_the_party_whole_and_one_undo_takes_it_back(local, rules):
    await local.sample(rules)
    await local.play("/facility kind:sickbay doctor:20\n/injure who:party damage:6\n/injure who:Ana damage:11")
    ended = await local.play("/combat end")
    urgent = "Recover: heal the party" if rules == "t20" else "Treat Ana Reyes: first-aid"
    assert [one.label for one in ended.reply.buttons if one.style == "main"] == [urgent]
    before = await local.snapshot()
    said = await local.text("!press Recover")
    assert said.count(": fit ") >= 3
    assert "Nobody in the party needs" in await local.refusal("/recover")
    await local.play("/undo")
    assert await local.snapshot() == before


async def test_a_gamble_is_left_to_the_table_with_its_odds(local):
    await info(local, "cepheus", doc="Medicine-0")
    await hurt(local, "Ana", "STR 6, DEX 6, END 6")
    said = await local.text("/facility kind:sickbay\n/recover")
    assert "should Doc risk treating Ana (surgery)? Chance to work: 42%." in said
    assert local.labels[:2] == ["Recover in hospital", "Try surgery on Ana: 42% to work"]
    await local.play("!press Try surgery")
    assert "in-procedure" in (await local.character("Ana"))["conditions"]


async def test_it_stops_for_harm_and_goes_on_for_what_is_left(local):
    await info(local, "cepheus", doc="Medicine-2")
    await hurt(local, "Ana", "STR 6, DEX 6, END 6")
    assert "Clock stopped: Ana lost points to failed surgery" in await local.text(
        "!dice d6:2,3,1\n/recover duration:2d"
    )
    await local.play("!dice d6:6,6,1\n!press Go on")
    assert (await local.snapshot())["time"] == "003-1105 08:00:00"


async def test_the_dying_are_not_left_to_die_unasked(local):
    await local.play('/campaign start rules:t20\n/character add name:Ana stats:"Stamina 9" player:ana')
    await local.play("/injure who:Ana damage:12 to:Lifeblood")
    assert "No medic here has a fair chance" in await local.refusal("/recover")


async def test_a_route_shows_its_cost_and_a_stale_one_shows_a_new_forecast(local):
    await info(local)
    await hurt(local, "Ana")
    assert "Care by Doc: 1 day\nFree · no deaths expected\n\nHospital: 1 day\nCosts Cr250" in await local.text(
        "/forecast"
    )
    assert local.labels == ["Rest alone", "Care by Doc", "Hospital", "Chart and details"]
    old = await local.play("/forecast")
    await hurt(local, "Kai")
    before = await local.snapshot()
    assert "nothing was done" in (await local.press(old, "Hospital")).reply.text
    assert await local.snapshot() == before
    await local.play("/forecast\n!press Hospital")
    assert [(await local.character(name))["Owed"] for name in ("Ana", "Kai")] == [250, 250]
    await local.play("/undo")
    assert await local.snapshot() == before
    assert "No facility is set" in await local.text("/facility")


@pytest.mark.slow
async def test_the_forecast_counts_beds(local):
    await info(local)
    await hurt(local, "Ana", "STR 1")
    await hurt(local, "Kai")
    assert "Care by Doc: 2 days\nFree" in await local.text("/facility kind:sickbay\n/forecast")
    assert (
        "Care by Doc: 2 days (003"
        in (await local.text("/facility beds:1\n/forecast\n!press Chart")).partition("Kai:")[0]
    )
    assert "Care by Doc: 1 day (002" not in await local.text("/forecast\n!press Chart")


async def test_beds_are_refused_when_full_and_lost_on_moving(local):
    await info(local)
    await hurt(local, "Ana", "STR 1")
    await hurt(local, "Kai")
    said = await local.text("/facility kind:sickbay name:Beowulf beds:1\n/treat who:party")
    assert "No bed is free for Kai.\nNo treatment needed now: Doc." in said
    assert "held by Ana" in await local.refusal("/treat who:Kai")
    await local.play("/facility kind:hospital\n/treat who:Kai medic:Doc")
    assert "Kai leaves care" in await local.text("/facility name:BEOWULF")
    assert "0 of 1 bed free" in await local.text("/status")
    assert "Ana leaves care" in await local.text("/facility kind:field")
    assert "in the field" in await local.refusal("@doc /treat who:Ana task:care")
    assert "referee" in await local.refusal("@ana /treat who:Ana task:care medic:Doc force:true")
    await local.play("/treat who:Ana task:care force:true")
    assert "Ana leaves care" in await local.text("/discharge who:party")


async def test_moving_waits_for_an_operation(local):
    await info(local)
    await hurt(local, "Ana", "STR 6, DEX 6, END 6")
    await local.play("/facility kind:hospital\n/surgery who:Ana medic:staff")
    assert (await local.character("Ana"))["Owed"] == 2500
    assert "operation on Ana" in await local.refusal("/facility kind:sickbay")
    assert "called off" in await local.text("!press Move anyway")


async def test_the_staff_are_the_default_only_if_better_and_free(local):
    await info(local)
    await hurt(local, "Ana")
    assert "This place has no staff" in await local.refusal("/treat who:Ana medic:staff")
    for figures, medic in (("doctor:3", "The staff doctor"), ("doctor:1", "Doc"), ("doctor:3 day:10", "Doc")):
        assert f"{medic} takes Ana" in await local.text(f"/facility kind:sickbay {figures}\n/treat who:Ana")
        await local.play("/undo")
    assert "not your character" in await local.refusal("@kai /treat who:Ana medic:staff")


async def test_each_day_begun_is_billed_once_and_is_in_the_medical_log(local):
    await local.play("/campaign start rules:mongoose\n/character add name:Ana stats:FF7777 player:ana")
    await hurt(local, "Ana", "STR 1, DEX 1")
    await local.play("/facility kind:hospital name:Mercy day:Cr1,000")
    owed = []
    for line in ("/treat who:Ana medic:staff", "/rest duration:1d", "/rest duration:1s", "/discharge who:Ana") * 2:
        await local.play(line)
        owed.append((await local.character("Ana"))["Owed"] // 1000)
    assert owed == [1, 1, 2, 2, 2, 3, 3, 3]
    await local.play('/bill who:Ana add:-500 note:"TAS member"\n@ana /bill pay:1k')
    await local.reopen()
    items = "3 days at Cr1,000, Mercy: Cr3,000\nTAS member: −Cr500\nPaid: −Cr1,000"
    assert items in await local.text("/bill")
    [log] = (await local.play("/campaign export format:markdown")).reply.files
    assert "### Ana owes Cr1,500\n\n- 3 days at" in log.content.decode()
    await local.play("@ana /bill\n@ana !press Ana pays")
    assert "Owed" not in await local.character("Ana")


async def test_secret_treatment_takes_no_bed_and_is_not_billed(local):
    await info(local)
    await hurt(local, "Ana")
    await hurt(local, "Kai")
    await local.play("/facility kind:hospital beds:1\n/treat who:Ana medic:staff secret:true")
    assert "1 of 1 bed free" in await local.text("@kai /status")
    await local.play("@doc /treat who:Kai\n/rest duration:1h")
    assert "Nothing is owed" in await local.text("@kai /bill")


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("/bill who:Ana pay:lots", "can't read"),
        ("/bill who:Ana pay:101", "more than Ana owes"),
        ("/bill who:Ana pay:-1", "above 0"),
        ("/bill who:Ana add:-101", "more than Ana owes"),
        ("/bill who:Kai pay:all", "Nothing is owed"),
        ("@kai /bill who:Ana pay:1", "not your character"),
        ("@ana /bill who:Ana add:-1", "referee"),
        ("@ana /facility autodoc:false", "referee"),
        ("/facility name:Nowhere", "give kind too"),
        ("/facility kind:sickbay day:5", "Only the staff charge"),
        ("/recover who:Ana duration:3y", "at most 2 years"),
    ],
)
async def test_bad_input_is_refused(local, line, says):
    await info(local)
    await local.play("/bill who:Ana add:100")
    assert says in await local.refusal(line)


async def test_named_facilities_and_a_bills_items_have_limits(local):
    await info(local)
    await local.play("\n".join(f"/facility kind:sickbay name:Ship{n}" for n in range(limits.FACILITIES)))
    assert "forget:true" in await local.refusal("/facility kind:sickbay name:Another")
    await local.play("/facility name:Ship0 forget:true\n/facility kind:hospital name:Another")
    await local.play("\n".join(f"/bill who:Ana add:{n + 1}" for n in range(limits.BILL_ITEMS)))
    assert "at most 50 items" in await local.refusal("/bill who:Ana add:999")
    await hurt(local, "Ana")
    assert "Further charges: Cr250" in await local.text("/recover medic:staff\n/bill")


@pytest.mark.parametrize("typed", ["Cr2,500", "2500", "2.5k", "2 500", "cr 2500", "KCr2.5", "2,500 credits", "+2500cr"])
def test_amounts_as_people_type_them(typed):
    assert money.parse(typed, "pay") == 2500


def test_millions_and_discounts():
    assert [money.parse(typed, "add") for typed in ("MCr1", "-Cr5", "Cr-5", "−5")] == [1_000_000, -5, -5, -5]


@pytest.mark.parametrize("typed", ["2.5", "2.000", "2,5k", "Cr", "--5", "MCr1001", "1e3"])
def test_amounts_that_are_unclear_or_too_large(typed):
    with pytest.raises(Refusal):
        money.parse(typed, "pay")


@pytest.mark.slow
async def test_it_waits_for_a_gamble_that_time_would_punish_and_keeps_the_bed(local):
    await info(local)
    await hurt(local, "Ana", "STR 0, DEX 0, END 2")
    await hurt(local, "Kai")
    await local.play("/facility kind:sickbay beds:1")
    assert "Care by Doc" in (await local.text("/forecast\n!press Chart")).partition("Ana:")[2].partition("Kai:")[0]
    before = await local.snapshot()
    assert "Ana could die of serious wounds" in await local.text("/recover")
    assert await local.snapshot() == before
    assert local.labels[:3] == [
        "Recover in hospital",
        "Try surgery on Ana: 17% to kill",
        "Go on anyway: Ana may die",
    ]


@pytest.mark.parametrize("rules", ["classic", "mongoose"])
async def test_a_creature_recovers(local, rules):
    await info(local, rules, doc="")
    hits = "Hits 20/5" if rules == "classic" else "Hits 20"
    await local.play(f'/character add name:Rex stats:"{hits}" player:rex\n/injure who:Rex damage:8')
    assert "Rest alone" in await local.text("/forecast who:Rex")
    assert "Rex: fit " in await local.text("/recover who:Rex")


async def test_staff_who_charge_see_to_the_dying_for_nothing(local):
    await local.play('/campaign start rules:t20\n/character add name:Ana stats:"Stamina 9" player:ana')
    await local.play("/facility kind:hospital\n/injure who:Ana damage:12 to:Lifeblood")
    assert "by the staff doctor: stabilize" in await local.text("!dice d20:19\n/recover duration:1m")
    assert "Owed" not in await local.character("Ana")


async def test_care_that_goes_on_is_named_and_none_begins_in_a_hazard(local):
    await info(local)
    await hurt(local, "Ana")
    await local.play("/facility kind:hospital\n/treat who:Ana medic:staff")
    assert "Treated by the staff doctor: care" in await local.text("/recover")
    await hurt(local, "Kai")
    await local.play("/hazard who:Kai kind:vacuum\n/recover force:true medic:staff")
    assert "Owed" not in await local.character("Kai")


async def test_a_player_asks_for_a_route_in_the_words_of_its_command(local):
    await info(local)
    await hurt(local, "Ana")
    await local.play("/facility kind:hospital\n@ana /forecast")
    await local.refusal("@ana !press Hospital")
    assert "/recover medic:staff" in await local.text("@ana !press Ask")
