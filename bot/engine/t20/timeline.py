"""What falls due for a T20 character, and in what order within a second."""

from bot.engine import care
from bot.engine.calendar import DAY, HOUR
from bot.engine.events import Timer
from bot.engine.game import Game
from bot.engine.t20 import afflictions, healing, procedures, wounds
from bot.engine.t20.character import Traveller


def timers(game: Game[Traveller], character: Traveller) -> list[Timer]:
    found = [
        Timer(one.due, "save", {"name": one.name}, awaited="patient", secret=one.secret)
        for one in character.afflictions
    ]
    if character.bleeds is not None:
        found.append(Timer(character.bleeds, "bleeds"))
    hourly, daily = healing.resting_for(game, character)
    if hourly:
        found.append(Timer(care.next_of_rest(game, character, HOUR), "hour of rest"))
    if daily:
        kind = "day of the week" if healing.counts_toward_week(character) else "day of rest"
        found.append(Timer(care.next_of_rest(game, character, DAY), kind, {"day": character.days_of_week + 1}))
    return found


def tick(game: Game[Traveller], character: Traveller) -> None:
    now = game.time(character)
    if procedure := care.finished_procedure(game, character):
        with game.hushed(procedure.medic.secret):
            procedures.finish(game, character, procedure)
    if character.bleeds is not None and character.bleeds <= now and not character.dead:
        wounds.bleed(game, character)
    for affliction in character.afflictions:
        if affliction.due <= now and not character.dead:
            afflictions.save_again(game, character, affliction)
    if care.finished_rest(game, character, HOUR):
        # The working names the care that multiplied it.
        with game.hushed(character.secret_care):
            healing.hour_of_rest(game, character)
            if care.finished_rest(game, character, DAY):
                healing.day_of_rest(game, character)
