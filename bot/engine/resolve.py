"""The engine's front door: a campaign and an action in, a new campaign and its events out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bot.engine import actions, presses
from bot.engine.books import BOOKS, Book
from bot.engine.commands import berths, checks, roster, time, treatment, wounds
from bot.engine.dice import Dice
from bot.engine.game import Actor, Game
from bot.engine.options import Action, options, permit
from bot.engine.refusal import Refusal
from bot.engine.registry import open_game
from bot.engine.state import Campaign
from bot.engine.text import listing

HANDLERS: dict[type[Action], Callable[[Game[Any], Any], None]] = {
    actions.CampaignSettings: roster.change_settings,
    actions.CharacterAdd: roster.add,
    roster.Recruits: roster.recruit,
    actions.CharacterEdit: roster.edit,
    actions.CharacterAdjust: roster.adjust,
    actions.CharacterUse: roster.use,
    actions.CharacterRetire: roster.retire,
    actions.RollDice: checks.roll_dice,
    actions.SkillCheck: checks.skill_check,
    actions.Injure: wounds.injure,
    presses.Place: wounds.place,
    actions.Condition: wounds.condition,
    actions.Treat: treatment.treat,
    actions.Surgery: treatment.treat,
    actions.Prowess: treatment.treat,
    actions.Discharge: treatment.discharge,
    actions.Rest: time.rest,
    actions.CombatRound: time.combat_round,
    actions.CombatEnd: time.combat_end,
    actions.TimeAdvance: time.advance,
    actions.TimeNext: time.go_to_next,
    presses.Until: time.until,
    actions.BerthEnter: berths.enter,
    actions.BerthWake: berths.wake,
    actions.BerthReanimate: berths.reanimate,
}


def resolve(campaign: Campaign[Any], action: Action, actor: Actor, dice: Dice) -> Game[Any]:
    """Play an action on a copy of the campaign, or raise a Refusal."""
    game = open_game(campaign, actor, dice)
    refuse_unused(game.book, action)
    game.secret = game.quiet = action.in_secret
    handler = HANDLERS.get(type(action)) or game.rules.COMMANDS[type(action)]
    with discreetly(game):
        handler(game, action)
    return game


def refuse_unused(book: Book, action: Action) -> None:
    """An option that a rule set has no use for is refused, never ignored."""
    kind = type(action)
    given = action.model_fields_set
    special = [option for name, option in options(kind).items() if name in given and option.about.special]
    for option in [None, *special] if kind.special else special:
        entry = permit(kind, option)
        if entry not in book.takes and not (kind.special and option):
            users = listing((other.short_title for other in BOOKS.values() if entry in other.takes), "and")
            what, advice = (option.name, "Leave it out") if option else (f"/{kind.command}", "/help lists the commands")
            raise Refusal(f"{book.title} has no use for {what}, which is for {users}. {advice}.")


@contextmanager
def discreetly(game: Game[Any]) -> Iterator[None]:
    """Keep an NPC's figures out of a refusal that a player will read."""
    try:
        yield
    except Refusal as refusal:
        if game.named_npc and not game.actor.referee:
            refusal.figures = ""
        raise
