"""Revealing a secret."""

from bot.engine import names, view
from bot.engine.game import Game
from bot.engine.presses import Reveal
from bot.engine.refusal import Refusal
from bot.engine.state import C, Orders


def reveal(game: Game[C], action: Reveal) -> None:
    character, name = names.find(game, action.who), action.name
    if name not in view.secrets(character):
        raise Refusal(f"{character.name} no longer has that secret. /status shows what they have.")
    for affliction in character.afflictions:
        if affliction.name == name:
            affliction.secret = False
            affliction.orders = affliction.orders and _openly(affliction.orders)
    if name in character.secret_marks:
        character.marks[name] = character.secret_marks.pop(name)
    if character.procedure and character.procedure.task == name:
        character.procedure.medic = character.procedure.medic.model_copy(update={"secret": False})
    if character.care and name == "care":
        character.care.orders = _openly(character.care.orders)
    game.tell("revealed", character, name=name)


def _openly(orders: Orders) -> Orders:
    return orders.model_copy(update={"medic": orders.medic.model_copy(update={"secret": False})})
