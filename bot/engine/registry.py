"""The rule sets, by the name of their table in `data/rules`."""

from random import Random
from typing import Any

from bot.engine import cepheus, classic, t20
from bot.engine.books import BOOKS
from bot.engine.dice import Dice
from bot.engine.game import Actor, Game
from bot.engine.ruleset import RuleSet
from bot.engine.state import Campaign
from bot.engine.view import players_view

# Naming a package here has mypy check it against the Protocol.
_ENGINES: dict[str, RuleSet[Any]] = {"classic": classic, "t20": t20, "cepheus": cepheus}
RULE_SETS = {name: _ENGINES[book.engine] for name, book in BOOKS.items()}

_UNUSED_DICE = Dice(Random(0))


def open_game(campaign: Campaign, actor: Actor, dice: Dice = _UNUSED_DICE) -> Game:
    """The campaign as this actor knows it: whole for a referee, and otherwise the players' view."""
    return Game(campaign if actor.referee else players_view(campaign), RULE_SETS[campaign.scene.rules], actor, dice)
