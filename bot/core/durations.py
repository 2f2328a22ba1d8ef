"""Lengths of time that may be dice, such as `1D hours`."""

import re

from bot.core import limits
from bot.core.books import Book
from bot.core.calendar import HOUR, YEAR, parse_interval, unit_name
from bot.core.dice.notation import parse_pool
from bot.core.dice.rolls import Roll
from bot.core.game import Game
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.core.text import COUNT, fold, read_count

# The number in jump-2 is a distance. The jump takes no longer for it.
_JUMPS = re.compile(rf"(?:({COUNT}) ?)?jumps?(?:-[1-6])?\.?")
_MOST_JUMPS = 16


def rolled(game: Game[C], typed: str) -> tuple[int, tuple[Roll, ...]]:
    """Return a typed length of time in seconds, and its roll if it has dice."""
    return roll_length(game, *interval(game.book, typed))


def interval(book: Book, typed: str) -> tuple[str, int]:
    """Read a length of time as its dice and their unit, as `parse_interval` does. It may be so many jumps."""
    jumps = _JUMPS.fullmatch(fold(typed))
    if jumps is None and "jump" in fold(typed):
        raise Refusal(
            f"I can't read “{typed}”. Give jumps alone, with any count first, as in jump or 2 jumps. "
            "One jump of two parsecs is jump-2."
        )
    if jumps is None:
        return parse_interval(typed, book.round)
    count = read_count(jumps[1] or "1")
    if not 1 <= count <= _MOST_JUMPS:
        raise Refusal(f"Give from 1 to {_MOST_JUMPS} jumps.")
    hours, dice = count * book.jump_hours, count * book.jump_dice
    return (f"{dice}D+{hours}", HOUR) if dice else ("", hours * HOUR)


def roll_length(game: Game[C], dice: str, unit: int, purpose: str = "How long") -> tuple[int, tuple[Roll, ...]]:
    """Ruling: a rolled length is at least one unit, and at most the longest that can be typed."""
    if not dice:
        return unit, ()
    roll = game.throw(parse_pool(dice), f"{purpose}, in {unit_name(unit)}")
    return min(max(1, roll.total) * unit, limits.YEARS * YEAR), (roll,)


def extra_round(game: Game[C], character: C) -> int:
    """Ruling: a condition of so many rounds costs that many turns, so it lasts one more if this round's is used."""
    order = game.scene.order
    if order is None or character.id not in order.done:
        return 0
    return game.book.round if character.id != order.acting or character.situation.attacked == order.round else 0
