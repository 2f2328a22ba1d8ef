"""Revealing a secret."""

from bot.engine import names, view
from bot.engine.game import Game
from bot.engine.handlers import plays
from bot.engine.kinds import happened
from bot.engine.options import Action, Follows
from bot.engine.refusal import Refusal
from bot.engine.state import C, Orders


class Reveal(Action):
    """Tell the players one of a character's secrets."""

    command = "reveal"
    follows = Follows.PATIENTS
    button_only = True
    referee_only = True
    who: str
    name: str


@plays(Reveal)
def reveal(game: Game[C], action: Reveal) -> None:
    character, name = names.find(game, action.who), action.name
    if name not in view.secrets(character):
        raise Refusal(f"{character.name} no longer has that secret. /status shows what they have.")
    for affliction in character.afflictions:
        if affliction.name == name:
            affliction.secret = False
            affliction.orders = affliction.orders and _openly(affliction.orders)
    for effect in character.effects:
        effect.secret &= name not in (effect.condition, effect.name)
    if name == view.RADIATION:
        character.secret_rads = 0
    if name in character.secret_marks:
        character.marks[name] = character.secret_marks.pop(name)
    if character.procedure and character.procedure.task == name:
        character.procedure.medic = character.procedure.medic.model_copy(update={"secret": False})
    if character.care and name == "care":
        character.care.orders = _openly(character.care.orders)
    game.report(happened.Revealed(name=name), character)


def _openly(orders: Orders) -> Orders:
    return orders.model_copy(update={"medic": orders.medic.model_copy(update={"secret": False})})
