"""Choosing a default character, and retiring one."""

from typing import Annotated

from bot.core import care, names
from bot.core.actions import Action, Answered, OptionInfo
from bot.core.game import Game, plays
from bot.core.option_types import Several
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.features.characters import events


class CharacterUse(Action):
    """Choose which of your characters you play when you name nobody."""

    command = "character use"
    who: Annotated[str, OptionInfo("One of your characters.", suggests="own")]


@plays(CharacterUse)
def use(game: Game[C], action: CharacterUse) -> None:
    character = names.find(game, action.who, show=False)
    if not names.owns(game, character):
        raise Refusal(f"{character.name} is not your character. A referee can hand one over with /character edit.")
    for previous in [own for own in game.characters if own.chosen and names.owns(game, own)]:
        game.edit(previous.id).chosen = False
    character.chosen = True
    game.report(events.Chosen(member=game.actor.speaker.name), character)


class CharacterRetire(Action):
    """Take a character out of the party."""

    command = "character retire"
    answered = Answered.PRIVATELY_IF_LATE
    who: Several
    fate: Annotated[str | None, OptionInfo("What became of them.", suggests="fate")] = None


@plays(CharacterRetire)
def retire(game: Game[C], action: CharacterRetire) -> None:
    for character in names.find_several(game, action.who, show=False):
        names.require_control(game, character)
        game.private |= not character.known
        care.release(game, character)
        care.cancel_procedure(game, character)
        care.end_care(game, character)
        retired = events.Retired(fate=action.fate or "", owed=character.owed or None, purse=character.purse or None)
        game.report(retired, character)
        game.remove(character)
        game.scene.order = game.scene.order and game.scene.order.without(character.id)
