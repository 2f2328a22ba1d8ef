"""The fight's panel through the real cogs: edits in place, the log, mentions and Discord's limits."""

from dataclasses import replace

import pytest

from tests.support.server import BRISK, assert_within_limits, choices, labels, refused, running, shown, text

FIGHT = """
/campaign start rules:mongoose log:{log}
@ana /character add name:Ana stats:"FFF777 Gun Combat 1, autopistol"
@kai /character add name:Kai stats:"FFF777 Gun Combat 1, autopistol"
/character add name:Guard stats:"FFF777 Gun Combat 0, autopistol" count:2
{more}
!dice d6:6,6,5,5,3,3,2,2
/combat start who:"party, Guard*"
"""
HIT = "!dice d6:4,4,1,1,1"
CALLBACK = ("POST", "/interactions/*/callback")
both_logs = pytest.mark.parametrize("log", ["table", "log"])


async def begin(server, log="table", more=""):
    """The order is Ana, Kai, Guard 1, Guard 2."""
    return await server.play(FIGHT.format(log=log, more=more).replace("\n\n", "\n"))


async def assert_whole_log(server, log="table"):
    info = await server.info()
    journal = [await server.store.journal.entry(info.id, number) for number in range(1, info.last + 1)]
    unlogged = {entry.number for entry in journal if not entry.public}
    assert server.entries(server.guild.channels[log], unlogged) == [one.number for one in journal if one.public]


def saying(server, words):
    return sum(text(message).count(words) for message in server.public())


def now(server, message):
    return next(one for one in server.public() if one.id == message.id)


def title(server):
    [panel] = server.panels()
    return panel.embeds[-1].title


def nudges(server):
    names = {f"<@{member.id}>": name for name, member in server.members.items()}
    found = [one.content.split() for one in server.public() if not one.embeds and one.content.startswith("<@")]
    return [" ".join(names.get(word, word) for word in words) for words in found]


@both_logs
async def test_a_round_is_one_message_which_then_keeps_its_lines_without_controls(server, log):
    first = (await begin(server, log)).response
    before = len(server.public())
    await server.play(HIT)
    for label, by in (("Aim", "ana"), ("Attack Guard 1", "ana"), ("Pass", "kai"), ("Attack Ana", "referee")):
        tap = await server.tap(label, by)
        assert (tap.response.id, tap.followups, len(server.public())) == (first.id, [], before)
    assert title(server) == "Round 1 · Guard 2's turn"

    await server.tap("Pass")
    old, new = server.public()[before - 1 :]
    assert (old.id, old.components, old.embeds[-1].title) == (first.id, [], "Round 1")
    assert old.embeds[0].title == first.embeds[0].title
    assert all(words in text(old) for words in ("Ana hits Guard 1", "Kai passes", "Guard 2 passes"))
    assert (server.panels(), title(server)) == ([new], "Round 2 · Ana's turn")

    await server.tap("Undo")
    assert title(server) == "Round 1 · Guard 2's turn"
    await server.tap("End the fight")
    assert (server.panels(), saying(server, "Ana hits Guard 1")) == ([], 1)
    await assert_whole_log(server, log)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("typed", ["/roll dice:2D", "/combat show"])
async def test_a_typed_command_takes_the_panel_along_and_leaves_a_reply_its_own_buttons(server, typed, restart):
    first = (await begin(server)).response
    attack = (await server.play(f'{HIT}\n@ana /attack at:"Guard 1"')).response
    assert (len(attack.embeds), now(server, first).components) == (2, [])
    await server.tap("Go prone", "ana")
    if restart:
        await server.restart()
    latest = (await server.say(typed)).response
    assert [one.id for one in server.panels()] == [latest.id]
    attack = now(server, attack)
    assert (labels(attack), choices(attack)) == (["Apply", "Decline"], {})
    assert "prone" in text(attack)
    if typed != "/combat show":
        assert "▶" not in text(attack)
    assert not refused(await server.press(attack, "Apply"))
    await assert_whole_log(server)


async def test_a_request_can_be_approved_after_its_panel_has_been_pressed_and_has_moved_on(server):
    await begin(server)
    asked = await server.press(await server.say("@ana /injure who:Kai damage:2"), "Ask the referee", "ana")
    await server.tap("Pass", "ana")
    await server.restart()
    await server.say("/roll dice:2D")
    assert "approved by referee" in shown(await server.press(now(server, asked.response), "Approve"))
    await assert_whole_log(server)


async def test_the_log_keeps_an_entry_that_has_no_line_of_its_own(server):
    await begin(server)
    await server.play('@ana /attack at:"Guard 1" dm:-20')
    await server.tap("Pass", "ana")
    await server.say("/roll dice:2D")
    await assert_whole_log(server)


async def test_a_panel_that_follows_a_private_reply_comes_after_that_entry_in_the_log(server):
    await begin(server, more='/character add name:Sniper stats:"777777 rifle" npc:true')
    await server.play("/roll dice:2D secret:true")
    await server.tap("Pass", "ana")
    await server.tap("Pass", "kai")
    await server.press(await server.tap("More"), "Aim all turn")
    assert title(server) == "Round 1 · Guard 2's turn"
    await server.play('/combat order who:"Guard 2" leave:true')
    await server.tap("Pass")
    await assert_whole_log(server)


async def test_a_panel_that_kept_its_controls_does_nothing_and_says_whose_turn_it_is(server):
    first = (await begin(server)).response
    server.env.inject_error("PATCH", f"/channels/*/messages/{first.id}", status=400, code=30046)
    await server.play("/combat next")
    last = (await server.info()).last
    stale = await server.press(first, "Attack Guard 1", "ana")
    assert (stale.ephemeral, "It is Kai's turn." in shown(stale), (await server.info()).last) == (True, True, last)
    again = await server.press(stale, "Show the panel", "ana")
    assert (again.ephemeral, again.response.embeds[0].title) == (False, "Round 1 · Kai's turn")
    early = await server.press(again, "Attack Guard 1", "ana")
    assert (early.ephemeral, "It is Kai's turn." in shown(early), (await server.info()).last) == (True, True, last)


@both_logs
@pytest.mark.parametrize(
    ("status", "code", "times"), [(404, 10008, 1), (400, 30046, 1), (400, 200000, 1), (503, 0, 1), (503, 0, 2)]
)
async def test_a_refused_edit_leaves_the_action_standing_and_brings_the_panel_back(server, log, status, code, times):
    first = (await begin(server, log)).response
    await server.tap("Pass", "ana")
    server.env.inject_error(*CALLBACK, status=status, code=code, times=times)
    await server.members["kai"].click(server.panels()[0], label="Pass")
    assert (title(server), server.panels()[0].id != first.id) == ("Round 1 · Guard 1's turn", True)
    await server.tap("Pass")
    assert [saying(server, f"{name} passes") for name in ("Ana", "Kai", "Guard 1")] == [1, 1, 1]
    await assert_whole_log(server, log)


async def test_a_new_round_that_discord_rejects_leaves_a_way_to_the_panel_and_the_old_round_whole(server):
    await begin(server)
    for label in ("Pass", "Pass", "Pass"):
        await server.tap(label)
    server.env.inject_error("POST", "/webhooks/*", status=400, code=200000)
    await server.tap("Pass")
    await server.press(server.public()[-1], "Show the panel", "ana")
    await server.tap("Pass", "ana")
    assert saying(server, "Guard 2 passes") == 1
    await assert_whole_log(server)


@both_logs
async def test_late_presses_are_deferred_and_still_edit_in_place(tmp_path, log):
    async with running(tmp_path / "sickbay.db", replace(BRISK, late=0)) as server:
        await begin(server, log)
        before = len(server.public())
        tap = await server.tap("Pass", "ana")
        assert (tap.deferred, tap.followups, len(server.public())) == (True, [], before)
        [refusal] = (await server.tap("Pass", "ana")).followups
        assert (refusal.ephemeral, title(server)) == (True, "Round 1 · Kai's turn")

        server.env.inject_error("PATCH", "/webhooks/*/@original", status=400, code=30046)
        await server.tap("Pass", "kai")
        await server.tap("All attack Ana")
        assert (title(server), saying(server, "Kai passes")) == ("Round 2 · Ana's turn", 1)
        await server.tap("End the fight")
        assert server.panels() == []
        await assert_whole_log(server, log)


NOTIFY = "@ana /notify on:true\n@kai /notify on:true\n/notify on:true"


@both_logs
async def test_whoever_asked_is_told_of_their_turn_until_it_has_passed(server, log):
    await begin(server, log, NOTIFY)
    await server.tap("Pass", "ana")
    assert nudges(server) == ["kai Round 1 · Kai's turn"]
    await server.tap("Aim", "kai")
    await server.say("/combat show")
    assert nudges(server) == ["kai Round 1 · Kai's turn"]
    await server.restart()
    await server.say("/combat show")
    assert nudges(server) == ["kai Round 1 · Kai's turn"]
    await server.restart()
    await server.tap("Pass", "kai")
    assert nudges(server) == ["referee Round 1 · Guard 1's turn"]
    await server.tap("Pass")
    assert nudges(server) == []
    await server.tap("Pass")
    assert nudges(server) == ["ana Round 2 · Ana's turn"]
    await server.tap("End the fight")
    assert nudges(server) == []
    mentioned = [
        one for one in server.public(server.guild.channels[log]) if f"<@{server.members['kai'].id}>" in one.content
    ]
    assert mentioned == []


@both_logs
async def test_a_referee_who_asked_is_told_once_of_a_hit_that_waits(server, log):
    await begin(server, log, NOTIFY)
    await server.play(f'{HIT}\n@ana /attack at:"Guard 1"')
    everything = [*server.public(), *server.public(server.log)]
    assert sum(f"<@{server.members['referee'].id}>" in one.content for one in everything) == 1


async def test_the_mention_outlives_a_panel_that_had_to_be_posted_again(tmp_path):
    async with running(tmp_path / "sickbay.db", replace(BRISK, late=0)) as server:
        await begin(server, more=NOTIFY)
        before = nudges(server)
        server.env.inject_error("PATCH", "/webhooks/*/@original", status=400, code=30046)
        await server.tap("Pass", "ana")
        assert nudges(server) == [*before, "kai Round 1 · Kai's turn"]


def wild(number):
    return f"{'`_🚀~|' * 12}"[:55] + f" {chr(97 + number // 26)}{chr(97 + number % 26)}"


@pytest.mark.parametrize("rules", ["mongoose", "classic"])
async def test_fifty_fighters_with_wild_names_stay_within_the_limits(server, rules):
    await server.play(f"/campaign start rules:{rules} log:table")
    kit = "FFF777 rifle, blade, dagger"
    await server.play("\n".join(f'@ana /character add name:"{wild(n)}" stats:"{kit}"' for n in range(6)))
    await server.play(f'/character add name:"Z{wild(99)[:55]}" stats:"{kit}" count:44')
    await server.play('/combat start who:"party, Z*"')
    assert "more. Details has them all." in text(server.panels()[0])
    await server.play('/attack who:"Z*" at:party dm:-3\n/injure who:"party, Z*" damage:1D')
    for label in ("Attack", "Undo", "Details", "Attack", "Attack"):
        assert not refused(await server.tap(label))
    await server.play("/combat next")
    for message in server.public():
        assert_within_limits(message)
    await assert_whole_log(server)


async def test_a_very_long_round_goes_on_in_another_message_and_loses_nothing(server):
    await server.play(f"""
        /campaign start rules:mongoose log:table
        /character add name:"A{wild(0)}" stats:"FFF777 rifle, armor 50" player:ana
        /character add name:"Z{wild(1)[:55]}" stats:"777777 rifle" count:49
        !dice d6:6,6,1,1
        /combat start who:"party, Z*" together:true
    """)
    before = len(server.public())
    await server.tap("Pass")
    for _ in range(14):
        await server.tap("Attack")
    assert title(server).startswith("Round 1")
    assert before < len(server.public()) <= before + 3
    assert saying(server, " hits ") + saying(server, " misses ") == 14
    server.dice.queue({6: [6] * 200})
    await server.tap("All attack")
    assert (title(server).startswith("Round 2"), saying(server, "… Details has the rest.")) == (True, 1)
    for message in server.public():
        assert_within_limits(message)
    await assert_whole_log(server)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("typed", [False, True])
async def test_an_undone_hit_is_marked_in_the_earlier_message_that_tells_of_it(server, restart, typed):
    first = (await begin(server)).response
    for by in ("ana", "kai", "referee"):
        await server.tap("Pass", by)
    await server.play(HIT)
    await server.tap("Attack Ana")
    if restart:
        await server.restart()
    for undone in (["Guard 2 hits Ana"], ["Guard 1 passes", "Guard 2 hits Ana"]):
        await (server.say("/undo") if typed else server.tap("Undo"))
        marked = [line for line in text(now(server, first)).split("\n") if line.startswith("↩ Undone: ")]
        assert [words for line in marked for words in undone if words in line] == undone
        assert len(marked) == len(undone)
    assert (len(now(server, first).embeds), now(server, first).components) == (2, [])
    await assert_whole_log(server)


async def test_of_two_lines_that_read_alike_only_the_undone_one_is_marked(server):
    await begin(server)
    for label in ("Go prone", "Stand", "Go prone", "Undo"):
        await server.tap(label)
    assert saying(server, "↩ Undone: Ana goes prone") == 1


def mentioned(server, message):
    return [name for name, member in server.members.items() if f"<@{member.id}>" in message.content]


async def test_by_post_a_classic_fight_calls_the_players_and_then_the_referee(server):
    started = await server.play(FIGHT.format(log="table", more=NOTIFY).replace("mongoose", "classic"))
    assert mentioned(server, started.response) == ["ana", "kai"]
    await server.tap("Attack Guard 1", "ana")
    assert nudges(server) == []
    await server.tap("Attack Guard 1", "kai")
    assert nudges(server) == ["referee The players have all acted. Round 1"]
    await server.tap("Undo")
    assert nudges(server) == ["kai Round 1"]
    assert mentioned(server, (await server.play('@kai /attack at:"Guard 1" dm:-20')).response) == ["referee"]


async def test_an_undo_mentions_whoever_gets_their_turn_back(server):
    await begin(server, more=NOTIFY)
    await server.tap("Pass", "ana")
    await server.tap("Pass", "kai")
    await server.tap("Undo")
    assert nudges(server) == ["kai Round 1 · Kai's turn"]
    assert mentioned(server, (await server.play("/undo")).response) == ["ana"]


async def test_a_mention_for_a_wound_says_so(server):
    await begin(server, more=NOTIFY)
    await server.tap("Pass", "ana")
    await server.tap("Pass", "kai")
    await server.play(HIT)
    await server.tap("Attack Kai")
    assert nudges(server) == ["kai Kai is hurt. Round 1 · Guard 2's turn"]


async def test_the_first_turn_is_mentioned_though_an_ambush_makes_the_start_private(server):
    sniper = f'/character add name:Sniper stats:"777777 rifle" npc:true\n{NOTIFY}'
    await server.play(FIGHT.format(log="table", more=sniper).rstrip() + " ambush:Sniper")
    assert [name for message in server.public() for name in mentioned(server, message)] == ["ana"]


def shut_out(server):
    """As in a channel that the bot can't view, where only an interaction's token works."""
    for method in ("PATCH", "DELETE"):
        server.env.inject_error(method, f"/channels/{server.channel.id}/messages/*", status=403, code=50001, times=999)


async def test_where_the_bot_cannot_view_it_tidies_with_its_tokens_and_tells_a_referee_once(server):
    await begin(server, "log", NOTIFY)
    shut_out(server)
    await server.tap("Pass", "ana")
    await server.tap("Pass", "kai")
    assert nudges(server) == ["referee Round 1 · Guard 1's turn"]
    results = [await server.say("/combat show"), await server.say("/roll dice:2D")]
    results.append(await server.press(await server.tap("More"), "Go prone"))
    assert [one.id for one in server.panels()] == [results[1].response.id]
    history = server.channel.history(viewer=server.members["referee"])
    [told] = [one for one in history if "View Channel" in text(one)]
    assert told.flags.ephemeral


async def test_a_referee_is_told_of_a_panel_that_no_token_can_close(server):
    await begin(server, "log")
    await server.restart()
    shut_out(server)
    assert "View Channel" in shown(await server.say("/combat show"))
