"""What runs on a character's own clock under every rule set: conditions with an end, and afflictions."""

from collections.abc import Callable

from bot.engine import limits
from bot.engine.events import Timer
from bot.engine.game import Game
from bot.engine.kinds import due, happened
from bot.engine.refusal import Refusal
from bot.engine.state import Affliction, C, Character


def timers(character: Character) -> list[Timer]:
    found = [
        Timer.of(end, due.Mark(name=name), secret=marks is character.secret_marks)
        for marks in (character.marks, character.secret_marks)
        for name, end in marks.items()
        if end is not None
    ]
    for one in character.afflictions:
        found.append(Timer.of(one.due, due.Save(name=one.name), awaited="patient", secret=one.secret))
    return found


def expire(game: Game[C], character: C) -> None:
    """End the conditions whose time is up. This comes before anything else in its second."""
    for marks in (character.marks, character.secret_marks):
        for name in [name for name, end in marks.items() if end is not None and end <= game.time(character)]:
            del marks[name]
            with game.hushed(marks is character.secret_marks):
                game.report(happened.MarkEnded(name=name), character)


def require_room(victim: Character) -> None:
    if len(victim.afflictions) >= limits.AFFLICTIONS:
        raise Refusal(f"A character has at most {limits.AFFLICTIONS} poisons and diseases. Cure one with /condition.")


def suffer(game: Game[C], victim: C, resist: Callable[[Game[C], C, Affliction], None]) -> None:
    """Have a rule set `resist` each affliction that falls due in this second, in the order of exposure."""
    for affliction in victim.afflictions:
        if affliction.due <= game.time(victim) and not victim.dead:
            with game.hushed(affliction.secret):
                resist(game, victim, affliction)
