"""/roll and /check."""

from bot.engine import dice, medics, names, skills
from bot.engine.actions import RollDice, SkillCheck
from bot.engine.dice import Check, Dice, Roll
from bot.engine.game import Game
from bot.engine.notation import parse_throw
from bot.engine.refusal import Refusal
from bot.engine.state import C


def throw(action: RollDice, source: Dice) -> Roll:
    pool, target = parse_throw(action.dice, action.target)
    return dice.roll(Check(pool, target=target), source)


def roll_dice(game: Game[C], action: RollDice) -> None:
    made = throw(action, game.dice)
    game.tell("roll", None, made, member=game.actor.speaker.name, total=made.total)


def skill_check(game: Game[C], action: SkillCheck) -> None:
    character = names.find(game, action.who) if action.who else names.own_default(game)
    if character is None:
        raise Refusal("You have no character of your own. Give who, or add one with /character add.")
    names.require_control(game, character)
    if word := medics.hindrance(game, character):
        raise Refusal(f"{character.name} is {word}, and can't make a check. /roll throws plain dice.")
    if action.skill and not action.untrained:
        skills.refuse_misspelt(game.book, character.sheet, action.skill)
    check = game.rules.check(game, character, action)
    made = game.roll(check)
    test, made.purpose = made.purpose, ""
    game.tell("check", character, made, test=test, total=made.total)
