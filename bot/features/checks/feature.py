"""What checks add to the shared path: their commands and autocomplete."""

from functools import partial
from typing import ClassVar

from bot.app.feature import Feature
from bot.app.suggestions import Others, Suggester, named_characters
from bot.core import names
from bot.core.dice import notation
from bot.core.game import Game
from bot.core.sheet import vocabulary
from bot.features.checks import buttons
from bot.features.checks.commands import called_rolls, calls, checks, reworking, rolls, saved_rolls
from bot.features.checks.rules import modifiers, timing


def _skills(game: Game, others: Others) -> list[str]:
    return [
        *(skill for character in named_characters(game, others.get("who")) for skill in character.sheet.skills),
        game.book.medical,
    ]


def _rolls(game: Game, _: Others) -> list[str]:
    own = (character for character in game.characters if names.owns(game, character))
    return [skill for character in own for skill in character.sheet.skills]


def _words_of_a_check(game: Game, others: Others) -> list[str]:
    difficulties = notation.DIFFICULTIES if game.book.upp else notation.DCS
    edges = ("boon", "bane") if "check:edge" in game.book.takes else ()
    return [
        *game.book.stats,
        *_skills(game, others),
        *vocabulary.listed_skills(game.book),
        *difficulties,
        *edges,
        *modifiers.known(game),
    ]


class Checks(Feature):
    modules = (
        calls,
        called_rolls,
        checks,
        reworking,
        rolls,
        buttons,
    )
    suggests: ClassVar = {
        "dice": Suggester(
            _rolls,
            "first",
            remembered=saved_rolls.saved_and_recent,
            last_words=_words_of_a_check,
            always=("1D", "2D", "3D", "4D", "d20", "boon", "bane", "flux", "D66"),
        ),
        "skill": Suggester(
            _skills, "last", remembered=partial(saved_rolls.recent, command="check"), last_words=_words_of_a_check
        ),
        "their skill": Suggester(lambda game, others: _skills(game, {"who": others.get("against")}), "first"),
        "task time": Suggester(lambda game, _: timing.choices(game.book), "first"),
        "modifier": Suggester(lambda game, _: modifiers.known(game), "last"),
        "modifiers": Suggester(lambda game, _: modifiers.known(game), is_a_list=True),
        "stat": Suggester(lambda game, _: game.book.stats),
    }
