"""What characters add to the shared path: their commands and autocomplete."""

from typing import ClassVar

from bot.app.feature import Feature
from bot.app.suggestions import Others, Suggester, controlled_characters, named_characters
from bot.core import names
from bot.core.game import Game
from bot.core.text import split_number
from bot.features.characters import views
from bot.features.characters.commands import adding, adjusting, drawing, editing, forms, imports, purses, roster, sheet
from bot.features.medicine.rules import triage

_FATES = ("donated", "sold for transplants", "buried", "taxidermy")


def _characters(game: Game, _: Others) -> list[str]:
    return [character.name for character in triage.by_urgency(game, names.visible(game))]


def several_characters(game: Game, others: Others) -> list[str]:
    everyone = _characters(game, others)
    stems = [stem for stem, number in map(split_number, everyone) if number]
    groups = [f"{stem}*" for stem in dict.fromkeys(stems) if stems.count(stem) > 1]
    party = sum(not character.npc for character in game.characters)
    return [*everyone[:party], *groups, *((*names.GROUPS, "random") if game.actor.referee else ()), *everyone[party:]]


def _fates(game: Game, others: Others) -> list[str]:
    cast = named_characters(game, others.get("who"))
    return list(_FATES) if not cast or any(character.dead for character in cast) else []


class Characters(Feature):
    modules = (
        adding,
        adjusting,
        drawing,
        editing,
        forms,
        imports,
        purses,
        roster,
        sheet,
        views,
    )
    suggests: ClassVar = {
        "character": Suggester(_characters),
        "several": Suggester(several_characters, is_a_list=True),
        "own": Suggester(lambda game, _: [character.name for character in controlled_characters(game)]),
        "adjustment": Suggester(("full", "dead"), "first"),
        "fate": Suggester(_fates, "last"),
    }
