"""/check: alone, opposed, helping or timed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Annotated, NamedTuple

from bot.app.resolve import refuse_unused
from bot.core import conditions, durations, limits, names
from bot.core.actions import Action, Does, Follows, OptionInfo, Scope
from bot.core.dice.rolls import Check, Modifier, Roll, negated
from bot.core.game import Game, plays
from bot.core.option_types import Dm, Modifiers, Note, Secret
from bot.core.refusal import Refusal
from bot.core.shared_events import WithANote
from bot.core.state import C
from bot.features.checks import events
from bot.features.checks.rules import gathering, opposed, reading, skills, timing
from bot.features.checks.rules.grammar import Said
from bot.features.checks.rules.opposed import Contestant
from bot.features.checks.rules.saying import with_an_edge

Skill = Annotated[str | None, OptionInfo("What to roll, such as Recon, or Recon INT 10+.", suggests="skill")]
Stat = Annotated[str | None, OptionInfo("The characteristic, ability or save.", suggests="stat")]
Difficulty = Annotated[str | None, OptionInfo("What the roll must reach, such as 8+, difficult, or a DC.")]


class SkillCheck(Action):
    """Roll a check from the sheet: alone, against someone, or to help them."""

    command = "check"
    scope = Scope.PLAYERS_VIEW
    follows = Follows.AGAIN
    who: Annotated[
        str | None,
        OptionInfo("Who rolls: one name or several. By default your character.", suggests="own", length=1000),
    ] = None
    skill: Skill = None
    stat: Stat = None
    target: Difficulty = None
    dm: Dm = 0
    edge: Annotated[
        str | None,
        OptionInfo(
            "Roll 3D and keep the best two (boon) or the worst two (bane).", choices=("boon", "bane"), special=True
        ),
    ] = None
    note: Note = None
    secret: Secret = False
    untrained: Annotated[
        bool, OptionInfo("Roll it untrained, even if it looks like a typo for a skill on the sheet.")
    ] = False
    modifiers: Modifiers = None
    against: Annotated[str | None, OptionInfo("Who opposes it. The higher roll wins.", suggests="character")] = None
    against_skill: Annotated[
        str | None, OptionInfo("The opponent's skill. By default the same.", suggests="their skill", length=limits.NAME)
    ] = None
    against_stat: Annotated[
        str | None, OptionInfo("The opponent's characteristic. By default the same.", suggests="stat")
    ] = None
    helping: Annotated[
        str | None, OptionInfo("Whose next check, attack or treatment it helps.", suggests="character")
    ] = None
    time: Annotated[str | None, OptionInfo("How long the task takes, such as 1Dx10 minutes.", suggests="task time")] = (
        None
    )
    pace: Annotated[
        str | None, OptionInfo("Hurry the task, or take longer over it.", choices=("faster", "slower"), special=True)
    ] = None


class OddsCheck(SkillCheck):
    """The exact chance of a check, opposed or not."""

    command = "odds check"
    does = Does.LOOK


class Reading(NamedTuple):
    """A check as it was `said`, and the plain `options` that say as much of it as options can."""

    options: SkillCheck
    said: Said


@plays(SkillCheck)
def skill_check(game: Game[C], action: SkillCheck) -> None:
    game.only_rolled = True
    characters = checkers(game, action)
    options, said = asked = read(game, characters, action)
    time = timing.read(game.book, options.time, options.pace)
    characters, left_out = skills.split_by_stat(game, characters, options)
    opposer = opponent(game, options, characters)
    helped = _helped(game, options, characters)
    lacks_a_stat = False
    for character in characters:
        # Each check is built just before it is rolled, since an earlier roll may have left or spent some help.
        chosen, own = as_said(game, character, asked)
        if opposer:
            first, second = facing(game, own, opposer, chosen)
            opposed.settle(game, first, second, (game.roll(first.check), game.roll(second.check)))
        else:
            conclude(game, character, own.check.purpose, game.roll(own.check), helped)
        if chosen.stat and own.check.purpose in character.sheet.skills and not game.secret:
            character.usual_stats[own.check.purpose] = own.stat or chosen.stat
        lacks_a_stat = lacks_a_stat or (not character.npc and bool(addable(game, character, chosen)))
    skills.report_left_out(game, left_out, options)
    with game.secretly(not (game.secret or any(character.known for character in characters))):
        if time:
            length, rolls = durations.roll_length(game, time.dice, time.unit)
            unlabelled = (roll.model_copy(update={"purpose": ""}) for roll in rolls)
            game.report(events.Takes(length=length, each=time.unit if rolls else None), None, *unlabelled)
        report_what_was_not_rolled(game, said)
    if lacks_a_stat:
        game.report(events.NoCharacteristic())


def read(game: Game[C], characters: list[C], action: SkillCheck) -> Reading:
    said = reading.read(game, characters, action)
    given = reading.as_options(game.book, said, action)
    if given["edge"] and not action.edge:
        refuse_unused(game.book, SkillCheck(edge=given["edge"]))
    return Reading(action.model_copy(update=given), said)


def as_said(game: Game[C], character: C, asked: Reading) -> tuple[SkillCheck, Contestant[C]]:
    """Build one character's check. Of a choice of skills or characteristics, they use what gives the best chance."""
    options, said = asked
    held = [stat for stat in said.stats if stat in character.sheet.scores] or said.stats[:1]
    stats: Sequence[str | None] = held if held and not options.stat else [options.stat]
    choice: Sequence[str | None] = said.skills or (None,)
    ways = []
    for skill, stat in product(choice, stats):
        chosen = options.model_copy(update={"skill": skill, "stat": stat})
        by_level = skill and reading.counts_by_level(game.book, said, skill)
        own = contestant(
            game, character, chosen.model_copy(update={"skill": None}) if by_level else chosen, alone=False
        )
        ways.append((chosen, replace(own, check=_with_the_text(game, own, chosen, said))))
    return max(ways, key=lambda way: _ease(way[1].check))


def report_what_was_not_rolled(game: Game[C], said: Said) -> None:
    for value, condition in said.uncounted:
        game.report(events.NotCounted(dm=value, condition=condition))
    if said.note:
        game.report(WithANote(note=said.note))


def checkers(game: Game[C], action: SkillCheck, *, show: bool = True) -> list[C]:
    """Find the characters who make the check, and refuse if any of them can't."""
    if action.who:
        characters = names.find_several(
            game, action.who, show=show, skip=lambda character: bool(conditions.hindrance(game, character))
        )
    elif own := names.own_default(game):
        characters = [own]
    else:
        raise Refusal(
            "You have no character of your own. Say who rolls with the “who” option, or add one with /character add."
        )
    for character in characters:
        names.require_control(game, character)
        if hindrance := conditions.hindrance(game, character):
            raise Refusal(f"{character.name} is {hindrance}, and can't make a check. For plain dice, use /roll.")
    return characters


def contestant(game: Game[C], character: C, action: SkillCheck, *, alone: bool = True) -> Contestant[C]:
    """Build one character's check, with any modifier for its pace."""
    if action.skill and alone and not action.untrained:
        skills.refuse_misspelt(game.book, character.sheet, action.skill)
    if skills.rolls_the_skill_alone(game, character, action):
        action = action.model_copy(update={"stat": None})
    check = game.rules_for(character).check(game, character, action)
    if (time := timing.read(game.book, action.time, action.pace)) and time.modifiers:
        check = replace(check, modifiers=(*check.modifiers, *as_help(check, action, time.modifiers)))
    return Contestant(character, check, stat_of(game, character, check.modifiers, action.stat))


def as_help(check: Check, action: SkillCheck, modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """These modifiers, signed so that a plus helps even a throw that must come in under a characteristic."""
    under = check.target is not None and check.target.under and not action.target
    return tuple(map(negated, modifiers) if under else modifiers)


def opponent(game: Game[C], action: SkillCheck, characters: list[C], *, show: bool = True) -> C | None:
    if action.against is None:
        if action.against_skill or action.against_stat:
            raise Refusal("Who opposes the check? Name them in the “against” option.")
        return None
    if action.target or action.helping:
        what = "target" if action.target else "helping"
        raise Refusal(f"An opposed check is won by the higher roll, and has no {what}. Leave out {what}, or against.")
    opposer = names.find(game, action.against, show=show)
    if any(character.id == opposer.id for character in characters):
        raise Refusal(f"{opposer.name} can't oppose their own check. Name someone else in against.")
    if hindrance := conditions.hindrance(game, opposer):
        raise Refusal(f"{opposer.name} is {hindrance}, and can't oppose anyone. Give a target instead.")
    return opposer


def facing(game: Game[C], own: Contestant[C], opposer: C, action: SkillCheck) -> tuple[Contestant[C], Contestant[C]]:
    """Both sides of an opposed check. The other's skill and characteristic are by default the same."""
    their_skill, their_stat = reading.opposing(game, opposer, action.against_skill, action.against_stat)
    # A characteristic that stands in place of their skill is rolled alone.
    skill, stat = their_skill if action.against_skill else action.skill, their_stat or action.stat
    action = action.model_copy(update={"against_skill": their_skill, "against_stat": their_stat})
    if skill and stat and not _takes_both(game, opposer, skill, stat):
        # These rules have no such pair, or the other has no such score. What was named for them comes first.
        skill, stat = (None, stat) if action.against_stat and not action.against_skill else (skill, None)
    if action.against_skill and opposer.npc and not (game.actor.sees_all or action.untrained):
        # The NPC's sheet is closed to a player, so the party's spelling is what a typo is checked against.
        skills.refuse_misspelt_by_all(
            game.book,
            [character.sheet for character in game.characters if not character.npc],
            action.against_skill,
            "against_skill",
        )
    typed = SkillCheck(skill=skill, stat=stat, untrained=not action.against_skill or action.untrained)
    try:
        theirs = contestant(game, opposer, typed, alone=game.actor.sees_all or not opposer.npc)
    except Refusal as refusal:
        if opposer.npc and not game.actor.sees_all:
            raise Refusal(
                f"{opposer.name} can't oppose that. Name their skill in against_skill, or ask the referee."
            ) from None
        # Its remedies would change the wrong side's skill.
        raise Refusal(f"For {opposer.name}: {refusal}") from None
    first, second = opposed.facing(own.check, theirs.check)
    return replace(own, check=first), replace(theirs, check=second)


def addable(game: Game[C], character: C, action: SkillCheck) -> dict[str, tuple[Modifier, ...]]:
    """For a skill that was checked with no characteristic, the modifiers that each would add, unless they total 0."""
    if action.stat or not action.skill or game.book.score_named(action.skill):
        return {}
    book, rules, by_stat = game.book_for(character), game.rules_for(character), {}
    bare = rules.check(game, character, SkillCheck(skill=action.skill))
    if stat_of(game, character, bare.modifiers, None):
        return {}
    for name in (name for name in book.stats if name in character.sheet.scores and name not in book.saves):
        if not _takes_both(game, character, action.skill, name):
            return {}
        whole = rules.check(game, character, SkillCheck(skill=action.skill, stat=name))
        added = tuple(modifier for modifier in whole.modifiers if modifier not in bare.modifiers)
        if sum(value for value, _ in added):
            by_stat[name] = added
    return by_stat


def conclude(game: Game[C], character: C, test: str, roll: Roll, helped: C | None) -> None:
    roll.purpose = ""
    game.report(events.Check(test=test, total=roll.total), character, roll)
    if helped:
        gathering.give_help(game, character, helped, roll)


def _helped(game: Game[C], action: SkillCheck, helpers: list[C]) -> C | None:
    if action.helping is None:
        return None
    if game.secret:
        raise Refusal("Help can't be secret, because it shows on the roll that it helps. Leave out secret, or helping.")
    helped = names.find(game, action.helping)
    if helped.dead or helped.frozen is not None:
        state = "dead" if helped.dead else "frozen"
        raise Refusal(f"{helped.name} is {state}, and can't be helped. To help with a treatment, name the medic.")
    gathering.require_room(game, helpers, helped)
    return helped


def _with_the_text(game: Game[C], own: Contestant[C], chosen: SkillCheck, said: Said) -> Check:
    """The check with those dice and modifiers of its text for which there is no option."""
    check, further = own.check, reading.further_modifiers(game.book, own.character, said)
    if said.or_less and not (check.target and check.target.under):
        raise Refusal(
            "This check is not rolled under a characteristic. Leave out “or less”, or roll plain dice, as in 2D 9-."
        )
    if said.pool:
        check = replace(check, pool=with_an_edge(said.pool, chosen.edge) if chosen.edge else said.pool)
    if not (chosen.stat or chosen.skill) or (chosen.skill and reading.counts_by_level(game.book, said, chosen.skill)):
        check = replace(check, purpose=chosen.skill or ("a throw" if said.from_the_sheet else check.purpose))
    return replace(check, modifiers=(*check.modifiers, *as_help(check, chosen, further)))


def _ease(check: Check) -> int:
    """Of two checks with the same dice, the one with the greater ease has the better chance."""
    lead = sum(value for value, _ in check.modifiers) - (check.target.number if check.target else 0)
    return -lead if check.target and check.target.under else lead


def _takes_both(game: Game[C], character: C, skill: str, stat: str) -> bool:
    try:
        game.rules_for(character).check(game, character, SkillCheck(skill=skill, stat=stat))
    except Refusal:
        return False
    return True


def stat_of(game: Game[C], character: C, modifiers: Iterable[Modifier], typed: str | None) -> str | None:
    """The characteristic that was typed, or else the one that the skill uses by default."""
    if typed:
        return game.book.score_named(typed)
    named = (name.partition(" (")[0] for _, name in modifiers)
    return next((name for name in named if name in game.book_for(character).stats), None)
