"""The real process when Discord misbehaves."""

import asyncio
import sqlite3
from contextlib import closing
from math import inf

import pytest

from cogs.plumbing.pacing import Pacing
from tests.support.process import SERVE, SERVER, until
from tests.support.server import running
from tests.support.standin import PRIVATE, Fault, text

TABLE, LOG = SERVER + 1, SERVER + 2


async def begin(bot, log=LOG, server=SERVER):
    await bot.play(f"/campaign start rules:classic log:{log}\n/character add name:Ana stats:FFF777", server)
    await until(lambda: bot.discord.entries(log) == [1, 2])


async def test_the_log_is_whole_and_in_order_through_errors_and_dropped_connections(bot):
    await bot.start()
    await begin(bot)
    for number, what in enumerate((429, 500, 503, "drop", "drop after"), start=3):
        bot.discord.faults.append(fault := Fault(f"POST /channels/{LOG}/messages", what))
        await bot.say("/roll dice:2D")
        await until(lambda: not fault.times and number in bot.discord.entries(LOG))  # noqa: B023
    await bot.stop()
    assert bot.discord.entries(LOG) == [1, 2, 3, 4, 5, 6, 7]


async def test_an_answer_gets_through_errors_and_dropped_connections_once(bot):
    await bot.start()
    await begin(bot, TABLE)
    for what in (429, 500, 503, "drop", "drop after"):
        bot.discord.faults.append(Fault("/callback", what))
        assert "Ana takes 1" in (await bot.say("/injure who:Ana damage:1")).text
    await bot.stop()
    assert bot.discord.entries(TABLE) == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize("log", [TABLE, LOG])
async def test_an_answer_that_fails_after_the_commit_still_leaves_its_line(bot, log):
    await bot.start()
    await begin(bot, log)
    bot.discord.faults.append(Fault("/callback", (404, 10062)))
    await bot.discord.deliver(bot.command("/injure who:Ana damage:1"))
    await until(lambda: 3 in bot.discord.entries(log))
    await bot.stop()
    assert bot.discord.entries(log) == bot.discord.entries(TABLE) == [1, 2, 3]


async def test_a_repeated_delivery_and_a_storm_of_presses_each_act_once(bot):
    await bot.start()
    await begin(bot)
    wound = bot.command("/injure who:Ana damage:1 to:STR")
    await asyncio.gather(bot.send(wound), bot.send(wound))
    await bot.discord.drop_gateway()
    await until(lambda: bot.discord.resumed)
    await bot.send(wound)
    presses = await asyncio.gather(*(bot.send(bot.button(wound, "Next round")) for _ in range(10)))
    assert sorted(press.original["flags"] for press in presses) == [0] + [PRIVATE] * 9
    await bot.stop()
    await bot.start()
    await bot.send(wound)
    assert "14/15" in (await bot.say("/status who:Ana")).text
    await bot.stop()
    assert bot.discord.entries(LOG) == bot.discord.entries(TABLE) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("error", "says"), [((404, 10003), "deleted"), ((403, 50013), "I lack"), ((400, 50083), "archived")]
)
async def test_a_blocked_log_waits_tells_the_referee_once_and_holds_up_no_other(bot, error, says):
    await bot.start()
    await begin(bot)
    await until(lambda: any(text(message).startswith("Triage") for message in bot.discord.channels[LOG]))
    bot.discord.faults.append(fault := Fault(f"/channels/{LOG}/", error, times=inf))
    bot.discord.requests.clear()
    rolls = [await bot.say("/roll dice:2D")]
    await until(lambda: rolls[0].followups)
    rolls += [await bot.say("/roll dice:2D") for _ in range(3)]
    await begin(bot, LOG + 10, SERVER + 10)
    [notice] = [message for roll in rolls for message in roll.followups]
    assert says in text(notice)
    assert notice["flags"] == PRIVATE
    assert bot.discord.requests.count(f"POST /channels/{LOG}/messages") == 1

    fault.times = 0
    await bot.play(f"/campaign settings log:{LOG}")
    await bot.stop()
    assert bot.discord.entries(LOG) == [1, 2, 3, 4, 5, 6, 7]


async def test_one_line_that_discord_rejects_does_not_hold_up_the_rest(bot):
    await bot.start()
    await begin(bot)
    await until(lambda: any(text(message).startswith("Triage") for message in bot.discord.channels[LOG]))
    bot.discord.faults.append(Fault(f"POST /channels/{LOG}/messages", (400, 200000)))
    await bot.play("/roll dice:2D\n/roll dice:2D")
    await until(lambda: bot.discord.entries(LOG) == [1, 2, 4])
    assert "would not take entry 3" in text(bot.discord.channels[LOG][-2])


async def test_many_quick_changes_make_few_edits_of_the_board(bot):
    bot.entry = SERVE
    await bot.start()
    await begin(bot)
    await until(lambda: any(text(message).startswith("Triage") for message in bot.discord.channels[LOG]))
    await asyncio.gather(*(bot.say("/injure who:Ana damage:1 to:STR") for _ in range(10)))
    await bot.stop()
    [board] = [message for message in bot.discord.channels[LOG] if text(message).startswith("Triage")]
    assert "5/15" in text(board)
    assert sum(request.startswith("PATCH /channels") for request in bot.discord.requests) < 5


async def test_replies_that_are_the_log_keep_their_order(bot):
    await bot.start()
    await begin(bot, TABLE)
    await asyncio.gather(*(bot.say("/roll dice:2D") for _ in range(10)))
    assert bot.discord.entries(TABLE) == list(range(1, 13))


@pytest.mark.parametrize("stuck", ["an answer", "a line", "a line from before a crash"])
async def test_replies_do_not_overtake_what_is_stuck_ahead_of_them_in_the_log(bot, stuck):
    await bot.start()
    await begin(bot, TABLE)
    await until(lambda: any(text(message).startswith("Triage") for message in bot.discord.channels[TABLE]))
    hang = Fault("/callback" if stuck == "an answer" else f"POST /channels/{TABLE}/messages", asyncio.Event())
    bot.discord.faults += [hang] if stuck == "an answer" else [Fault("/callback", (404, 10062)), hang]
    await bot.discord.deliver(bot.command("/roll dice:2D"))
    await until(lambda: not hang.times)
    if "crash" in stuck:
        await bot.kill()
        hang.times = 1
        await bot.start()
        await until(lambda: not hang.times)

    wounds = [await bot.say("/injure who:Ana damage:1 to:STR") for _ in range(2)]
    assert bot.discord.entries(TABLE) == [1, 2]
    assert "STR 15 → 14" in wounds[0].text
    assert "log is catching up" in wounds[1].text

    hang.what.set()
    await until(lambda: len(bot.discord.entries(TABLE)) == 5)
    line = next(one for one in bot.discord.channels[TABLE] if "STR 14 → 13" in text(one))
    assert "catching up" not in text(line)
    assert "Undo" in [button["label"] for row in line["components"] for button in row["components"]]
    assert (await bot.say("/roll dice:2D")).original["flags"] == 0
    await bot.stop()
    assert bot.discord.entries(TABLE) == [1, 2, 3, 4, 5, 6]


async def test_progress_through_a_backlog_is_saved_without_waiting_for_the_next_batch(tmp_path):
    async with running(tmp_path / "sickbay.db", Pacing(defer=60, log=3600, batch=3600, board=3600, late=inf)) as server:
        await server.play("/campaign start rules:classic log:log")
        await server.play("/roll dice:2D\n/roll dice:2D")
        assert server.entries() == [1]
        await server.play("/campaign settings log:log")
        assert server.entries() == [1, 2, 3, 4]
        assert await server.store.postings.servers_with_unsent() == []


async def test_moving_a_blocked_log_to_the_table_shows_nothing_twice(bot):
    await bot.start()
    await begin(bot)
    bot.discord.faults.append(Fault(f"/channels/{LOG}/", (404, 10003), times=inf))
    roll = await bot.say("/roll dice:2D")
    await until(lambda: roll.followups)
    await bot.play("/character add name:Spy stats:777777 npc:true\n/character edit who:Spy player:7")
    await bot.play(f"/campaign settings log:{TABLE}")
    await bot.stop()
    assert bot.discord.entries(TABLE) == [1, 2, 3, 5, 6]


async def test_a_repeat_of_an_unanswered_command_does_not_strand_its_line(bot):
    await bot.start()
    await begin(bot, TABLE)
    await until(lambda: not bot.query("SELECT 1 FROM outbox"))
    bot.discord.faults += [Fault("/callback", (404, 10062)), fault := Fault("GET .*@original", "drop", times=inf)]
    await bot.discord.deliver(wound := bot.command("/injure who:Ana damage:1"))
    await until(lambda: "The log of campaign" in bot.output)
    await bot.kill()
    await bot.start()
    with closing(sqlite3.connect(bot.db, isolation_level=None)) as other:
        # The repeat is held in hand while the courier comes back for the line.
        other.execute("BEGIN IMMEDIATE")
        await bot.discord.deliver(wound)
        await until(lambda: wound.deferred)
        fault.times = 0
    await until(lambda: bot.discord.entries(TABLE) == [1, 2, 3], 10)


async def test_a_late_command_acts_only_if_discord_still_waits_for_it(bot):
    await bot.start()
    await begin(bot)
    bot.discord.faults.append(lapsed := Fault("/callback", (404, 10062)))
    await bot.discord.deliver(bot.command("/injure who:Ana damage:3 to:STR", age=30))
    await until(lambda: not lapsed.times)
    wound = await bot.say("/injure who:Ana damage:1 to:STR", age=2)
    assert (wound.deferred, wound.original["flags"]) == (True, 0)
    assert "STR 15 → 14" in wound.text
    assert (await bot.say("/roll dice:2D secret:true", age=2)).original["flags"] == PRIVATE
    await bot.stop()
    assert bot.discord.entries(LOG) == bot.discord.entries(TABLE) == [1, 2, 3]


async def test_a_board_that_cannot_be_posted_or_edited_is_reported_once_with_the_remedy(bot):
    await bot.start()
    bot.discord.faults.append(fault := Fault(f"/channels/{TABLE}/", (403, 50001), times=inf))
    said = [await bot.say(line) for line in ("/campaign start rules:classic", "/character add name:Ana stats:FFF777")]

    def notices():
        return [text(message) for exchange in said for message in exchange.followups]

    await until(notices)
    said += [await bot.say("/injure who:Ana damage:1") for _ in range(2)]
    [notice] = notices()
    assert "private thread, mention me" in notice
    assert "/board" in notice

    fault.pattern, fault.what = f"PATCH /channels/{TABLE}/", (403, 50013)
    said.append(await bot.say("/board"))
    await until(lambda: bot.query("SELECT 1 FROM boards"))
    said.append(await bot.say("/injure who:Ana damage:1"))
    await until(lambda: len(notices()) == 2)


async def test_with_no_bot_user_it_says_so_once_and_gives_the_invitation(bot):
    await bot.start()
    bot.discord.faults.append(Fault("/channels/", (403, 50001), times=inf))
    script = ("/campaign start rules:classic log:77", "/roll dice:2D", "/roll dice:2D")
    said = [await bot.say(line, 7770) for line in script]
    await until(lambda: "The log of" in bot.output)
    await bot.stop()
    [notice] = [text(message) for exchange in said for message in exchange.followups]
    assert "not a member" in notice
    assert "oauth2/authorize?client_id=1&scope=bot" in notice


async def test_a_line_deferred_in_private_is_not_posted_twice_after_a_crash(bot):
    await bot.start()
    await begin(bot, log=TABLE)
    await bot.play("/injure who:Ana damage:2")
    # The crash must come before the line is marked as sent.
    with closing(sqlite3.connect(bot.db)) as connection:
        connection.execute("CREATE TRIGGER keep BEFORE DELETE ON outbox BEGIN SELECT RAISE(IGNORE); END")
        await bot.say("/character adjust who:Ana stats:full", age=2)
        await until(lambda: 4 in bot.discord.entries(TABLE))
        await bot.kill()
        connection.execute("DROP TRIGGER keep")
    await bot.start()
    await until(lambda: not bot.query("SELECT 1 FROM outbox"))
    assert bot.discord.entries(TABLE) == [1, 2, 3, 4]
