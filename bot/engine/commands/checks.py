"""/roll and /check."""

from typing import Annotated

from bot.engine import dice, limits, medics, names, skills
from bot.engine.dice import Check, Dice, Roll
from bot.engine.game import Game
from bot.engine.handlers import plays
from bot.engine.kinds import happened
from bot.engine.notation import parse_throw
from bot.engine.option_types import DiceText, Dm, Modifiers, Note, Secret
from bot.engine.options import About, Action, Follows
from bot.engine.refusal import Refusal
from bot.engine.state import C


class RollDice(Action):
    """Roll dice."""

    command = "roll"
    follows = Follows.DAMAGE
    anywhere = True
    undoable = False
    dice: DiceText
    target: Annotated[str | None, About("Such as 8+ or 6-.")] = None
    note: Note = None
    secret: Secret = False


def throw(action: RollDice, source: Dice) -> Roll:
    pool, target = parse_throw(action.dice, action.target)
    return dice.roll(Check(pool, target=target), source)


@plays(RollDice)
def roll_dice(game: Game[C], action: RollDice) -> None:
    made = throw(action, game.dice)
    game.report(happened.Roll(member=game.actor.speaker.name, total=made.total), None, made)


class SkillCheck(Action):
    """Roll a check from the sheet, wounds included."""

    command = "check"
    blind = True
    undoable = False
    who: Annotated[str | None, About("By default your character.", suggests="own")] = None
    skill: Annotated[str | None, About("The skill.", suggests="skill", length=limits.NAME)] = None
    stat: Annotated[str | None, About("The characteristic, ability or save.", suggests="stat")] = None
    target: Annotated[str | None, About("Such as 8+, or a DC.")] = None
    dm: Dm = 0
    edge: Annotated[str | None, About("Roll 3D and keep two.", choices=("boon", "bane"), special=True)] = None
    note: Note = None
    secret: Secret = False
    untrained: Annotated[bool, About("The skill is not on the sheet, and is spelt as I mean it.")] = False
    modifiers: Modifiers = None


@plays(SkillCheck)
def skill_check(game: Game[C], action: SkillCheck) -> None:
    character = names.find(game, action.who) if action.who else names.own_default(game)
    if character is None:
        raise Refusal("You have no character of your own. Give who, or add one with /character add.")
    names.require_control(game, character)
    if word := medics.hindrance(game, character):
        raise Refusal(f"{character.name} is {word}, and can't make a check. /roll throws plain dice.")
    if action.skill and not action.untrained:
        skills.refuse_misspelt(game.book, character.sheet, action.skill)
    check = game.rules_for(character).check(game, character, action)
    made = game.roll(check)
    test, made.purpose = made.purpose, ""
    game.report(happened.Check(test=test, total=made.total), character, made)
