"""The fight's panel on the real process: presses at once, a slow or failing Discord, and a kill at a chosen moment."""

import asyncio

import pytest

from tests.support.process import REFEREE, SERVER, until
from tests.support.standin import PRIVATE, Fault, controls, text

TABLE, LOG = SERVER + 1, SERVER + 2
ANA, KAI = 61, 62
PUBLIC = "SELECT 1 FROM journal WHERE public"
ELSEWHERE = "SELECT 1 FROM outbox JOIN campaigns ON campaign = id WHERE server = ?"


async def begin(bot, rules="mongoose", log=TABLE):
    """Where there are turns, Guard has the last."""
    await bot.start()
    await bot.play(f"""
        /campaign start rules:{rules} log:{log}
        /character add name:Ana stats:"FFF777 rifle" player:{ANA}
        /character add name:Kai stats:"FFF777 rifle" player:{KAI}
        /character add name:Guard stats:"XXX777 rifle" npc:true
        /combat start who:party
    """)
    if rules == "mongoose":
        await bot.play("/combat order who:Ana initiative:30\n/combat order who:Kai initiative:20")
    await bot.play("/combat start who:Guard")
    await until(lambda: len(bot.discord.panels(TABLE)) == 1 and not bot.query("SELECT 1 FROM outbox"))


def saying(bot, words):
    return sum(text(message).count(words) for message in bot.discord.channels[TABLE])


def taps(bot):
    return bot.query("SELECT count(*) FROM journal WHERE json_extract(entry, '$.tapped')")[0][0]


async def assert_whole_log(bot, log=TABLE):
    await until(lambda: not bot.query("SELECT 1 FROM outbox"))
    await bot.stop()
    journal = bot.query(
        "SELECT number, public FROM journal JOIN campaigns ON campaign = id WHERE server = ? ORDER BY number",
        str(SERVER),
    )
    unlogged = {number for number, public in journal if not public}
    assert bot.discord.entries(log, unlogged) == [number for number, public in journal if public]
    assert "Traceback" not in bot.output, bot.output


async def test_of_several_presses_at_once_one_acts_and_the_rest_are_told_whose_turn_it_is(bot):
    await begin(bot)
    presses = [bot.tap(label, member=member) for label in ("Pass", "Pass", "Attack Guard") for member in (ANA, REFEREE)]
    await asyncio.gather(*map(bot.send, presses))
    # A refused pick is answered by a follow-up.
    refusals = [one.followups[0] if one.in_place else one.original for one in presses if not one.edited]
    assert [(one["flags"], "It is Kai's turn." in text(one)) for one in refusals] == [(PRIVATE, True)] * 5
    assert (taps(bot), len(bot.discord.panels(TABLE))) == (1, 1)
    await assert_whole_log(bot)


@pytest.mark.parametrize("log", [TABLE, LOG])
async def test_in_classic_two_players_at_once_both_attack_and_a_double_tap_once(bot, log):
    await begin(bot, "classic", log)
    presses = [bot.tap("Attack Guard", member=member) for member in (ANA, KAI, ANA, KAI)]
    await asyncio.gather(*map(bot.send, presses))
    assert ["It is round 1." in one.text for one in presses] == [False, False, True, True]
    await assert_whole_log(bot, log)
    [panel] = bot.discord.panels(TABLE)
    assert (taps(bot), text(panel).count("✓")) == (2, 2)
    assert [saying(bot, f"{name} hits") + saying(bot, f"{name} misses") for name in ("Ana", "Kai")] == [1, 1]


@pytest.mark.parametrize("age", [0, 2])
async def test_a_panel_that_is_deleted_as_it_is_pressed_comes_back(bot, age):
    await begin(bot, log=LOG)
    press = bot.tap("Pass", member=ANA, age=age)
    bot.discord.delete(bot.discord.panels(TABLE)[0])
    await bot.send(press)
    assert text(bot.discord.panels(TABLE)[0]).startswith("Round 1 · Kai's turn\nAna passes")
    assert (await bot.send(bot.tap("Pass", member=KAI))).in_place
    await assert_whole_log(bot, LOG)


@pytest.mark.parametrize("age", [0, 2])
async def test_an_edit_that_only_seemed_to_fail_is_not_repeated_or_written_over(bot, age):
    await begin(bot)
    for what in ("drop after", "503 after", "503 after"):
        bot.discord.faults.append(fault := Fault("PATCH /webhooks" if age else "/callback", what))
        await bot.send(bot.tap("Pass", age=age))
        await until(lambda: not fault.times)
    await until(lambda: saying(bot, "Round 2"))
    await bot.say("/roll dice:2D")
    await assert_whole_log(bot)
    assert (saying(bot, " passes"), len(bot.discord.panels(TABLE))) == (3, 1)


async def test_a_panel_that_is_brought_down_during_a_slow_edit_costs_no_line(bot):
    await begin(bot, log=LOG)
    await bot.send(bot.tap("Pass"))
    slow_edit, slow_tidying = Fault("/callback", asyncio.Event()), Fault(f"PATCH /channels/{TABLE}/", asyncio.Event())
    bot.discord.faults += [slow_edit, slow_tidying]
    await bot.discord.deliver(press := bot.tap("Pass"))
    await until(lambda: not slow_edit.times)
    await bot.say("/combat show")
    await bot.say("/status")
    slow_edit.what.set()
    await press.responded.wait()
    await until(lambda: not slow_tidying.times)
    slow_tidying.what.set()
    await assert_whole_log(bot, LOG)
    [panel] = bot.discord.panels(TABLE)
    assert (saying(bot, "Kai passes"), "Guard's turn" in text(panel)) == (1, True)


async def test_a_line_that_automod_refuses_stands_and_leaves_a_way_to_the_panel(bot):
    await begin(bot)
    bot.discord.filtered = "passes"
    press = await bot.send(bot.tap("Pass", member=ANA))
    assert "The action stands" in press.text
    assert "Kai's turn" in (await bot.send(bot.button(press, "Show the panel", KAI))).text
    await bot.stop()
    assert (saying(bot, "The action stands"), len(bot.discord.panels(TABLE))) == (1, 1)


@pytest.mark.parametrize(("label", "age"), [("Pass", 0), ("Pass", 2), ("End the fight", 2)])
async def test_a_kill_between_the_commit_and_the_edit_loses_no_line(bot, label, age):
    await begin(bot)
    await bot.send(bot.tap("Pass"))
    await until(lambda: not bot.query("SELECT 1 FROM outbox"))
    bot.discord.faults.append(fault := Fault(" /webhooks/" if age else "/callback", "hang"))
    await bot.discord.deliver(bot.tap(label, age=age))
    await until(lambda: not fault.times)
    await bot.kill()
    if label == "Pass":
        # The line is slow to arrive, and the panel must not get ahead of it.
        bot.discord.faults.append(Fault("GET /webhooks/", 429, times=3))
    await bot.start()
    if label == "Pass":
        await bot.say("/combat show")
        await bot.send(bot.tap("Pass"))
    await assert_whole_log(bot)


@pytest.mark.parametrize("log", [TABLE, LOG])
async def test_a_kill_between_one_round_and_the_next_doubles_no_line_and_leaves_a_way_to_the_panel(bot, log):
    await begin(bot, log=log)
    for _ in range(2):
        await bot.send(bot.tap("Pass"))
    bot.discord.faults.append(fault := Fault("POST /webhooks/", "hang"))
    await bot.send(bot.tap("Pass"))
    await until(lambda: not fault.times and len(bot.discord.entries(log)) >= len(bot.query(PUBLIC)))
    # Once another server's line has left the outbox, so has every line here that is going to.
    await bot.say("/campaign start rules:classic", SERVER + 10)
    await until(lambda: len(bot.query("SELECT 1 FROM outbox")) <= 1 and not bot.query(ELSEWHERE, str(SERVER + 10)))
    await bot.kill()
    await bot.start()
    await until(lambda: not bot.query("SELECT 1 FROM outbox"))
    [way] = [one for one in bot.discord.channels[TABLE] if "Show the panel" in controls(one)]
    assert "Round 2" in (await bot.send(bot.discord.press(SERVER, ANA, way, "Show the panel"))).text
    await assert_whole_log(bot, log)
    assert saying(bot, " passes") == 3


@pytest.mark.parametrize("at", [f"PATCH /channels/{TABLE}/", "/callback"])
async def test_a_kill_in_a_press_under_more_neither_loses_nor_doubles_its_line(bot, at):
    await begin(bot, "classic")
    opened = await bot.send(bot.tap("More", member=ANA))
    bot.discord.faults.append(fault := Fault(at, "hang"))
    await bot.discord.deliver(bot.button(opened, "Take cover", ANA))
    await until(lambda: not fault.times)
    await bot.kill()
    await bot.start()
    await assert_whole_log(bot)
    assert saying(bot, "Ana takes cover") == 1


async def test_a_deferred_reply_does_not_stand_above_an_earlier_line_that_was_posted_meanwhile(bot):
    await begin(bot)
    bot.discord.faults.append(unanswered := Fault("/callback", "hang"))
    await bot.discord.deliver(bot.command("/injure who:Ana damage:1"))
    await until(lambda: not unanswered.times)
    await bot.kill()
    bot.discord.faults.append(look_up := Fault("GET /webhooks/", asyncio.Event()))
    await bot.start()
    await bot.discord.deliver(late := bot.command("/roll dice:2D", age=2))
    await late.responded.wait()
    look_up.what.set()
    await until(lambda: late.answered)
    await assert_whole_log(bot)


async def test_a_panel_that_a_line_was_posted_below_takes_no_more_lines_after_a_restart(bot):
    await begin(bot)
    bot.discord.faults.append(slow_line := Fault(f"POST /channels/{TABLE}/messages$", asyncio.Event()))
    await bot.say("/roll dice:2D", channel=LOG)
    await until(lambda: not slow_line.times)
    await bot.say("/combat show")
    slow_line.what.set()
    await until(lambda: not bot.query("SELECT 1 FROM outbox"))
    await bot.kill()
    await bot.start()
    await bot.send(bot.tap("Pass"))
    await assert_whole_log(bot)
