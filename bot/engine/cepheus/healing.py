"""What time brings: waking, days of rest or care, days on one's feet, and the mind's slow mending."""

from itertools import cycle

from bot.engine import care, medics
from bot.engine.calendar import DAY, MINUTE
from bot.engine.cepheus import treatment
from bot.engine.cepheus.character import Traveller, dm, numbers, time_active, whole
from bot.engine.cepheus.checks import AVERAGE, fatigue
from bot.engine.cepheus.wounds import HEALING_ORDER, heal, rouse, worsen
from bot.engine.dice import Check, Modifier, Roll, nonzero
from bot.engine.events import Timer
from bot.engine.game import Game
from bot.engine.notation import dice
from bot.engine.state import Medic


def timers(game: Game[Traveller], character: Traveller) -> list[Timer]:
    found = [Timer(due, "mends", {"name": name}) for name, due in character.mends.items()]
    if character.wakes is not None:
        found.append(Timer(character.wakes, "rolls to wake", awaited="patient"))
    if whole(character):
        return found
    if care.at_rest(game, character):
        idle = character.serious and not character.care and not dm(game, character, "END").value
        found.append(Timer(care.next_of_rest(game, character, DAY), "day of rest", idle=idle))
    elif _active_days_count(game, character):
        due = game.time(character) + DAY - _active_since_wound(game, character) % DAY
        found.append(Timer(due, "active day", idle=not _active_day(game, character)))
    return found


def tick(game: Game[Traveller], character: Traveller) -> None:
    if procedure := care.finished_procedure(game, character):
        treatment.finish_surgery(game, character, procedure)
    if character.dead:
        return
    now = game.time(character)
    if character.wakes is not None and character.wakes <= now:
        _roll_to_wake(game, character)
    if not whole(character):
        _end_day(game, character)
    for name, due in list(character.mends.items()):
        if due <= now and not character.dead:
            character.restore(name, 1)
            character.mends[name] = now + DAY
            if not character.damage(name):
                del character.mends[name]
            game.tell("mind mended", character)


def _roll_to_wake(game: Game[Traveller], character: Traveller) -> None:
    modifiers = nonzero(
        dm(game, character, "END"), fatigue(character), Modifier(character.failures, "for failed rolls")
    )
    rolled = game.roll(Check(dice(2), modifiers, AVERAGE))
    if rolled.success:
        character.wakes, character.failures = None, 0
    else:
        character.wakes, character.failures = game.time(character) + MINUTE, character.failures + 1
    game.tell("woke" if rolled.success else "stayed out", character, rolled)


def _end_day(game: Game[Traveller], patient: Traveller) -> None:
    endurance = dm(game, patient, "END")
    if patient.stretch is None:
        if _active_days_count(game, patient) and _active_since_wound(game, patient) % DAY == 0:
            working = f"Seriously wounded: {_signed(endurance)}" if patient.serious else f"1 {_signed(endurance)}"
            _change(game, patient, _active_day(game, patient), "active day", working)
    elif not care.finished_rest(game, patient, DAY):
        return
    elif patient.care:
        _day_of_care(game, patient, patient.care.orders.medic)
    elif patient.serious:
        _change(game, patient, endurance.value, "rested day", f"Seriously wounded: {_signed(endurance)}")
    else:
        rolled = game.roll(Check(dice(1), (endurance,)))
        _change(game, patient, max(0, rolled.total), "rested day", "", rolled)


def _day_of_care(game: Game[Traveller], patient: Traveller, medic: Medic) -> None:
    endurance, level = dm(game, patient, "END"), medics.skill(game, medic) or 0
    points = max(0, numbers(game).care + endurance.value + level)
    working = f"{numbers(game).care} {_signed(endurance)} + {level} {game.book.medical} = {points}"
    for name in cycle(HEALING_ORDER):
        if not points or whole(patient):
            break
        if patient.damage(name):
            patient.scores[name] += 1
            points -= 1
    rouse(patient)
    game.tell("care day", patient, by=medic, working=working)


def _change(game: Game[Traveller], patient: Traveller, points: int, kind: str, working: str, *rolls: Roll) -> None:
    if points < 0:
        worsen(game, patient, -points)
    else:
        heal(patient, points)
    if points or rolls:
        game.tell("bad day" if points < 0 else kind, patient, *rolls, working=working)


def _active_days_count(game: Game[Traveller], patient: Traveller) -> bool:
    return numbers(game).heals_when_active or patient.serious


def _active_day(game: Game[Traveller], patient: Traveller) -> int:
    endurance = dm(game, patient, "END").value
    return min(0, endurance) if patient.serious else max(0, 1 + endurance)


def _active_since_wound(game: Game[Traveller], patient: Traveller) -> int:
    return time_active(game, patient) - patient.active_at_wound


def _signed(modifier: Modifier) -> str:
    return f"{'−' if modifier.value < 0 else '+'} {abs(modifier.value)} {modifier.name} DM"
