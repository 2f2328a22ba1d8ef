"""The midway reset, waking, rest and the hospital stay, as time brings them."""

from bot.engine import care
from bot.engine.calendar import DAY
from bot.engine.classic.character import NUMBERS, PHYSICAL, Course, Traveller
from bot.engine.classic.wounds import fall
from bot.engine.events import Timer
from bot.engine.game import Game
from bot.engine.notation import dice


def close_fight(game: Game[Traveller], character: Traveller) -> None:
    character.blooded = False
    if character.functioning and character.wakes is None and not character.dead:
        game.tell("reset", character, working=_midway_reset(character))


def timers(game: Game[Traveller], character: Traveller) -> list[Timer]:
    found = []
    if character.wakes is not None:
        found.append(Timer(character.wakes, "wakes", awaited="patient"))
    if end := _end_of_stay(character):
        found.append(Timer(end, "stay ends", awaited="treatment", secret=character.secret_care is not None))
    if character.lost and care.at_rest(game, character):
        found.append(Timer(care.next_of_rest(game, character, DAY), "day of rest"))
    return found


def tick(game: Game[Traveller], character: Traveller) -> None:
    now = game.time(character)
    if procedure := care.finished_procedure(game, character):
        # A correction can make the patient seriously wounded while the treatment is under way.
        if character.course is None:
            _cure(character)
        game.tell("treated in vain" if character.course else "treated", character, by=procedure.medic)
    if character.wakes is not None and character.wakes <= now:
        _wake(game, character)
    if (end := _end_of_stay(character)) and end <= now:
        _cure(character)
        care.end_care(game, character, "stay over")
    if character.lost and not character.dead and care.finished_rest(game, character, DAY):
        _day_of_rest(game, character)


def leave_care(game: Game[Traveller], patient: Traveller) -> None:
    """Leaving early restores each characteristic in proportion to the days served."""
    course = patient.course
    if not (course and course.days and patient.care):
        return
    course.served += (game.time(patient) - patient.care.began) // DAY
    if patient.functioning:
        return
    sums = []
    for name, wounds in course.wounds.items():
        patient.scores[name] = course.waking[name]
        patient.restore(name, wounds * course.served // course.days)
        sums.append(f"{name} {course.waking[name]} + {wounds} × {course.served}/{course.days}")
    game.tell("pro-rated", patient, served=course.served, days=course.days, working=", ".join(sums))


def reanimate(_: Game[Traveller], body: Traveller) -> None:
    ones = dict.fromkeys(PHYSICAL, 1)
    _cure(body)
    body.course = Course(wounds=body.physical, waking=ones)
    body.scores |= ones


def correct(game: Game[Traveller], character: Traveller, values: dict[str, int]) -> None:
    levels = character.levels
    character.scores |= values
    if not values.keys() & set(PHYSICAL):
        return
    if character.zeros < 3:
        character.died = None
    if not any(map(character.damage, PHYSICAL)):
        _cure(character)
        return
    character.functioning = {name: max(levels[name], score, 1) for name, score in character.physical.items()}
    fall(game, character)
    if not character.zeros:
        _settle(character, _damage(character))
    if character.care and character.course:
        rolled = game.throw(dice(NUMBERS.hospital_dice), "Days")
        character.course.days, character.care.began = rolled.total, game.time(character)
        game.tell("admitted", character, rolled, by=character.care.orders.medic, days=rolled.total)


def rebase(game: Game[Traveller], character: Traveller, shift: dict[str, int]) -> None:
    zeros = character.zeros
    waking = character.course.waking if character.course else {}
    for name, points in shift.items():
        if not (character.dead and name in PHYSICAL and points > 0):
            character.scores[name] = max(0, character.scores[name] + points)
        for levels in (character.functioning or {}, waking):
            if name in levels:
                levels[name] = max(1, levels[name] + points)
    if character.zeros != zeros and not character.dead:
        correct(game, character, character.physical)


def _wake(game: Game[Traveller], character: Traveller) -> None:
    character.wakes = None
    if character.zeros < 2:
        game.tell("woke", character, working=_midway_reset(character))
        return
    wounds = _damage(character)
    character.scores |= {name: max(1, score) for name, score in character.physical.items()}
    _settle(character, wounds)
    game.tell("woke", character, working="Each 0 becomes 1")


def _midway_reset(character: Traveller) -> str:
    """Never above the level last functioned at, so that a scratch can't heal an older wound."""
    sums = []
    for name, level in (character.functioning or {}).items():
        wounded, full = character.scores[name], character.sheet.scores[name]
        midway = (wounded + full) // 2
        character.scores[name] = min(midway, level)
        if wounded < level:
            sums.append(f"{name} ({wounded} + {full}) / 2" + (f", but {level} before" if level < midway else ""))
    _settle(character, _damage(character))
    return "Midway: " + ", ".join(sums)


def _settle(character: Traveller, wounds: dict[str, int]) -> None:
    """From here the character functions at the present scores, and healing counts from them."""
    character.functioning = None
    if character.course:
        character.course.wounds, character.course.waking = wounds, character.physical
    else:
        character.lost = {name: points for name, points in wounds.items() if points}


def _day_of_rest(game: Game[Traveller], character: Traveller) -> None:
    character.days_rested += 1
    day = character.days_rested
    if day < NUMBERS.rest_days:
        for name, lost in character.lost.items():
            character.restore(name, lost // NUMBERS.rest_days)
        sums = ", ".join(f"{name} {lost} / {NUMBERS.rest_days}" for name, lost in character.lost.items())
        working = f"A share of the points lost, rounded down: {sums}"
    else:
        _cure(character)
        working = "The last day restores all that is left"
    game.tell("rest day", character, day=day, days=NUMBERS.rest_days, working=working)


def _end_of_stay(character: Traveller) -> int | None:
    course = character.course
    if not (character.care and course and course.days):
        return None
    return character.care.began + (course.days - course.served) * DAY


def _damage(character: Traveller) -> dict[str, int]:
    return {name: character.damage(name) for name in PHYSICAL}


def _cure(character: Traveller) -> None:
    character.scores |= {name: character.sheet.scores[name] for name in PHYSICAL}
    character.functioning = character.wakes = character.course = None
    character.lost, character.days_rested = {}, 0
