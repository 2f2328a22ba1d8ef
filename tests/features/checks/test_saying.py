"""A check said in one box."""

from random import Random

import pytest
from hypothesis import given

from bot.core.books import BOOKS
from bot.core.refusal import Refusal
from bot.core.sheet import vocabulary
from bot.features.checks.rules import saying
from bot.features.checks.rules.tokens import Names
from bot.terminal import lines
from tests.support.texts import text_from

SHEETS = {
    "mongoose": "7A69C5 Stealth 1, Recon 2, Survival 0, Electronics (computers) 3, Pilot (spacecraft) 2",
    "cepheus": "7A69C5 Recon 2, Comms 1, Engineering 3, Admin 2",
    "classic": "9A69C5 Mechanical-2, Vacc Suit-1, Electronics-1",
    "t20": "Str 14, Con 14, Edu 16, Stamina 20, Fort +4, Spot 5, T/Medical 6",
}


async def start(local, rules="mongoose"):
    await local.play(f'/campaign start rules:{rules}\n/character add name:Ana stats:"{SHEETS[rules]}" player:ana')


async def rolled(local, command):
    """The first roll of a command by Ana's player, on dice of 3, 4 and 6, or 11."""
    return (await local.play(f"!dice d6:3,4,6,1,1 d20:11\n@ana {command}")).rolls[0]


def working(roll):
    return roll.faces, sorted(value for value, _ in roll.modifiers), roll.total, roll.target, roll.under


@pytest.mark.parametrize(
    ("rules", "cases"),
    {
        "mongoose": {
            "stealth dex": (9, 8),
            "Pilot (DEX)": (10, 8),
            "recon int-1 w/ boon": (12, 8),
            "Sensors EDU": (9, 8),
            "Electronics: computers, EDU": (12, 8),
            "Electronic (comms) 6+": (7, 6),
            "**Routine (6+) Survival or Recon** (INT or EDU)": (11, 6),
            "Very Hard (12+) Recon": (9, 12),
            "Recon (INT), DM−2, with a bane": (8, 8),
            "2D + Stealth + DEX vs 6": (9, 6),
            "The lookout must make a Difficult (10+) Recon check": (9, 10),
            "Stealth to slip past the pilot": (8, 8),
            "2d6+1 stealth": (8, None),
            "2d6 with boon": (10, None),
            "3d6 drop lowest": (10, None),
            "(2d6-2)*10": (50, None),
            "2d6 + 4 * 10": (47, None),
            "2D/2 +1 (luck)": (4, None),
            "1Dx10 vs 8": (30, 8),
            "2d6*5 DC15": (35, 15),
            "boon+2 8 to hit": (12, 8),
            "2D - bane 1+": (5, 1),
        },
        "cepheus": {"Education-based Easy (+4) Comms skill check": (10, 4), "Difficult (–2) Admin, SOC": (8, 10)},
        "classic": {
            "throw 9+": (7, 9),
            "throw 10+, DM +1 if STR 9+, +2 per level of Mechanical": (12, 10),
            "Mechanical 8+, +2 per level of Mechanical": (11, 8),
            "Throw 8+; +2 if END 8+": (7, 8),
            "throw 10+; DM + level of vacc suit expertise": (8, 10),
            "roll 2D looking for DEX or less": (7, 10),
        },
        "t20": {"DC20 T/Medical": (20, 20), "Fortitude save DC 16": (15, 16), "K/Vargr DC 10": (14, 10)},
    }.items(),
)
async def test_a_roll_is_read_as_people_say_it(local, rules, cases):
    await start(local, rules)
    for text, expected in cases.items():
        roll = await rolled(local, f'/roll dice:"{text}"')
        assert (roll.total, roll.target) == expected, text
    assert (await rolled(local, "/roll")).total == (11 if rules == "t20" else 7)


async def test_what_looks_like_a_rule_is_never_dropped(local):
    await start(local)
    for text, quoted in {
        "Recon, with DM- equal to the distance": "DM- equal",
        "Recon, adding the driver's DEX": "DEX",
        "an opposed Recon check": "opposed",
        "Recon vs guard": "vs guard",
        "2d6 no boon": "boon",
        "2d6 without a bane": "bane",
        "Recon. If there is fog, DM-2": "If there is fog",
        "Stealth to hide from 3 guards": "3 guards",
        "Throw the grapnel over the wall, if you can": "grapnel",
        "Stealth 10+ 6+": "two targets",
        "(" * 11 + "2D" + ")" * 11: "10 deep",
    }.items():
        assert quoted in await local.refusal(f'@ana /roll dice:"{text}"')
    assert "10+, but target says 6+" in await local.refusal('@ana /check skill:"Stealth 10+" target:6+')
    assert "2D+1 10+" in await local.refusal('@kai /roll dice:"Stealth 10+"')


async def test_the_likeliest_reading_is_a_button_that_keeps_the_rest(local):
    await start(local)
    await local.refusal('@ana /roll dice:"stelth dex 10+"')
    roll = await rolled(local, "!press Roll Stealth")
    assert (roll.total, roll.target) == (9, 10)
    await local.refusal("@ana /check skill:Basketweaving")
    assert (await rolled(local, "!press Roll untrained")).total == 4


async def test_a_condition_is_counted_once_by_a_press_and_then_a_characteristic(local):
    await start(local)
    answer = await local.play('!dice d6:3,4\n@ana /roll dice:"Recon, DM+2 if the lights are on"')
    assert answer.rolls[0].total == 9
    assert "Not counted: +2 if the lights are on" in answer.reply.text
    assert (await local.play("@ana !press Count +2")).rolls[0].total == 11
    assert not (await local.press(answer, "Count +2")).ok
    assert (await local.play("@ana !press Add INT")).rolls[0].total == 12


async def test_a_call_takes_each_characters_best_and_additions_after_a_restart(local):
    await start(local)
    await local.play('/character add name:Kai stats:"777977 Survival 1" player:kai')
    call = await local.text('/call skill:"Difficult (10+) Recon or Survival, boon, +1 if it is day"')
    assert all(words in call for words in ("Recon or Survival", "Against 10+", "With a boon", "Not counted"))
    assert [roll.total for roll in (await local.play("!dice d6:3,4,1,3,4,1\n!press Roll the rest")).rolls] == [9, 8]
    await local.reopen()
    assert "not your character" in await local.refusal("@kai !press Add INT +1: Ana")
    assert "1 of 2 passed" in await local.text("@ana !press Add INT +1: Ana")
    assert not any(label.startswith("Add") and label.endswith("Ana") for label in local.labels)
    await local.play("@kai !press Add INT +1: Kai")
    assert "2 of 2 passed" in await local.text("@kai !press Count +1 if it is day: Kai")


async def test_a_secret_calls_text_shows_players_only_what_to_roll(local):
    await start(local)
    answer = await local.play('/call skill:"Recon 11+, +2 if a ghost is near, to spot the sniper" secret:true')
    public = answer.update.then
    after = (await local.table.service.press(local.table.caller(lines.member("ana")), public.buttons[0].key)).reply
    for reply in (public, after):
        seen = reply.text + "".join(button.label for button in reply.buttons)
        assert not any(secret in seen for secret in ("11+", "ghost", "sniper"))


async def test_the_odds_read_the_same_words(local):
    await start(local)
    by_options = await local.text("@ana /odds check skill:Stealth stat:DEX target:10+")
    assert await local.text('@ana /odds roll dice:"stealth dex 10+"') == by_options
    assert await local.text('@ana /odds check skill:"Difficult Stealth (DEX)"') == by_options


async def test_a_saved_roll_reads_todays_sheet_and_is_the_members_own(local):
    await start(local)
    assert "Saved as sneak" in await local.text('@ana /roll dice:"stealth dex" target:10+ save:Sneak')
    assert local.query("SELECT name, text FROM saved_rolls") == [("sneak", "stealth dex 10+")]
    await local.play('/character edit who:Ana stats:"Stealth 3"')
    await local.reopen()
    roll = await rolled(local, "/roll dice:sneak")
    assert (roll.total, roll.target) == (11, 10)
    await local.refusal("@kai /roll dice:sneak")
    for refused in ("dice:2D save:recon", "dice:2D save:3D", 'dice:"psi 8+" save:mind'):
        await local.refusal(f"@ana /roll {refused}")
    assert "1 saved roll: sneak" in await local.text("@ana /privacy")
    await local.play("@ana /roll dice:3D save:smash\n@ana /roll dice:sneak forget:true")
    assert local.query("SELECT name FROM saved_rolls") == [("smash",)]
    await local.play("@ana /privacy erase:true\n@ana !press Erase")
    assert local.query("SELECT name FROM saved_rolls") == []


async def test_autocomplete_offers_saved_then_recent_rolls_then_skills_and_ends_a_word(local):
    await start(local)
    await local.play('@ana /roll dice:3D+1 save:smash\n@ana /roll dice:"recon int"\n@kai /roll dice:5D')

    async def offered(typed):
        return await local.table.service.suggest(local.table.caller(lines.member("ana")), "dice", typed, {})

    assert (await offered(""))[:4] == ["smash", "recon int", "3D+1", "Stealth"]
    assert "5D" not in await offered("")
    assert "Stealth DEX difficult" in await offered("Stealth DEX diff")


async def test_a_check_in_any_style_and_order_is_the_roll_of_its_options(local):
    await start(local)
    random = Random(7)
    for _ in range(40):
        skill, stat = random.choice(["Stealth", "Recon", "Pilot", "Gambler"]), random.choice(["DEX", "EDU", "SOC"])
        word, target = random.choice([("Easy", 4), ("Difficult", 10), ("Very Difficult", 12)])
        dm, edge = random.choice([-2, 1, 3]), random.choice(["boon", "bane"])
        parts = [
            random.choice([skill, skill.lower(), f"{skill} check", f"**{skill}**"]),
            random.choice([stat, f"({stat})", f"{stat}-based", f"{stat.lower()} modifier"]),
            random.choice([word, f"{target}+", f"{word} ({target}+)", f"vs {target}"]),
            random.choice([f"DM{dm:+}", f"{dm:+} for luck", f"{dm:+} (luck)"]),
            random.choice([edge, f"with a {edge}"]),
        ]
        random.shuffle(parts)
        text = random.choice([", ", "; ", " "]).join(parts)
        options = f"skill:{skill} stat:{stat} target:{target} dm:{dm} edge:{edge}"
        expected = working(await rolled(local, f"/check {options}"))
        assert working(await rolled(local, f'/roll dice:"{text}"')) == expected, text
        assert working(await rolled(local, f'/roll dice:"{text}, to get past the door"')) == expected, text
        parts.pop(random.randrange(len(parts)))
        await local.play("!dice d6:3,4,6")
        less = await local.say(f'@ana /roll dice:"{", ".join(parts)}"')
        assert not less.ok or working(less.rolls[0]) != expected, parts


@pytest.mark.parametrize("rules", BOOKS)
def test_every_listed_skill_is_read_as_one_skill(rules):
    book = BOOKS[rules]
    for skill in vocabulary.listed_skills(book):
        if not book.score_named(skill):
            assert len(saying.read_check(f"{skill} 9+", Names(book)).skills) == 1, skill


@given(
    text_from(
        *"0123456789dDx+-*/(),;#! ", "Recon", " or ", "DEX", "DM", " if ", "boon", " vs ", "easy", " minutes", "²", "٣"
    )
)
def test_any_text_is_read_or_refused(text):
    try:
        rolls = saying.read_rolls(text, Names(BOOKS["mongoose"]))
    except Refusal as refusal:
        rolls = [refusal.text]
    assert rolls


@pytest.mark.parametrize(
    ("rules", "texts"),
    {
        "mongoose": [
            *("recon no boon", "recon without a bane", "recon not difficult", "recon v difficult", "recon half dex"),
            *("recon minus two", "recon plus one", "recon eight or more", "recon twice", "recon faster"),
            *("recon secret", "recon dificult", "recon inteligence", "recon challenging", "recon +1d6", "recon -1d"),
            *("recon +1 per ally", "recon -1 for each wound", "recon +1 if dex 9+ and int 12+"),
            *("2d6+1.5", "2d6 * 1,000", "4d6 drop lowest 2", "4d6 keep highest 3", "3d6 best two", "2d6 plus one"),
            "2d6 exploding",
        ],
        "t20": ["spot difficult", "spot routine"],
    }.items(),
)
async def test_words_that_would_change_a_roll_are_never_its_note(local, rules, texts):
    await start(local, rules)
    assert [text for text in texts if (await local.say(f'@ana /roll dice:"{text}"')).ok] == []


@pytest.mark.parametrize(
    ("text", "total", "target"),
    [
        ("Stealth + DEX + 2D", 9, 8),
        ("2d6 hours", 7, None),
        ("1D x 10 minutes", 30, None),
        ("recon to find the secret door", 9, 8),
        ("stealth so as not to be seen 10+", 8, 10),
        ("2d6 one more try", 7, None),
    ],
)
async def test_a_leading_name_is_a_term_and_a_time_alone_is_dice(local, text, total, target):
    await start(local)
    roll = await rolled(local, f'/roll dice:"{text}"')
    assert (roll.total, roll.target) == (total, target)


@pytest.mark.parametrize(
    ("text", "button", "target"), [("recon no boon", "Roll without", 8), ("recon dificult", "Read as difficult", 10)]
)
async def test_a_refusals_button_rolls_what_was_meant(local, text, button, target):
    await start(local)
    await local.say(f'@ana /roll dice:"{text}"')
    [roll] = (await local.play(f"!dice d6:3,4,6\n@ana !press {button}")).rolls
    assert (roll.total, roll.target) == (9, target)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("2d6 twice", 2),
        ("2D+1 8+, three times", 3),
        ("d20 4 times # init", 4),
        ("2d6+1 twice 8+", 2),
        ("2D to knock twice", 1),
    ],
)
async def test_dice_are_repeated_as_often_as_the_words_after_them_say(local, text, count):
    await local.play("/campaign start rules:mongoose")
    assert len((await local.play(f'/roll dice:"{text}"')).rolls) == count


@pytest.mark.parametrize("text", ["Recon INT", "recon (int)", "INT + Recon"])
async def test_the_opponents_skill_may_be_said_with_its_characteristic(local, text):
    await local.play("/campaign start rules:mongoose\n/character add name:Ana stats:777777 player:ana")
    await local.play('/character add name:Guard stats:"777C77 Recon 1" npc:true met:true')
    check = f'/check skill:Stealth stat:DEX against:Guard against_skill:"{text}"'
    for by in (f"{check} who:Ana", f"@ana {check}"):
        answer = await local.play(by)
        theirs = answer.entry.events[2].rolls[0]
        assert [value for value, _ in theirs.modifiers] in ([1, 2], [2, 1])
    assert "Give only one" in await local.refusal(f"{check} who:Ana against_stat:EDU")


@pytest.mark.parametrize("second", ["5Dx10", "flux", "boon", "2DD", "d%", "D66", "bane+1 8+"])
async def test_any_dice_after_a_semicolon_are_another_roll(local, second):
    await local.play("/campaign start rules:mongoose")
    assert len((await local.play(f'/roll dice:"2D+1; {second}"')).rolls) == 2
    assert len((await local.play(f'/roll dice:"2D; 2x {second}"')).rolls) == 3


@pytest.mark.parametrize("rules", ["cepheus", "mongoose", "t20"])
async def test_a_roll_under_a_characteristic_is_refused_by_rules_that_have_none(local, rules):
    await local.sample(rules)
    assert "“or less”" in await local.refusal('@ana /roll dice:"dexterity or less"')


@pytest.mark.parametrize("rules", ["classic", "cepheus", "mongoose", "t20"])
async def test_the_opponent_may_be_given_a_characteristic_alone_and_nothing_more(local, rules):
    await local.sample(rules)
    check = "@ana /check skill:STR against:Kai"
    said, plain = [(await local.play(f"{check} {option}:DEX")).entry for option in ("against_skill", "against_stat")]
    assert [(event.facts.get("on"), [one.modifiers for one in event.rolls]) for event in said.events[1:3]] == [
        (event.facts.get("on"), [one.modifiers for one in event.rolls]) for event in plain.events[1:3]
    ]
    assert "only a skill" in await local.refusal(f'{check} against_skill:"Recon INT 10+"')


@pytest.mark.parametrize("words", ["tw\u0131ce", "\u017fix times"])
async def test_a_word_that_only_looks_like_a_count_is_a_note(local, words):
    await local.play("/campaign start rules:mongoose")
    assert len((await local.play(f'/roll dice:"2D {words}"')).rolls) == 1
