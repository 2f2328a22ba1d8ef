"""The one way that a wound lands, whatever caused it."""

from bot.core import care
from bot.core.dice.rolls import Hit
from bot.core.game import Game
from bot.core.refusal import Refusal
from bot.core.state import C, Character
from bot.core.wound import Terms, Wound
from bot.features.wounds import events


def require_exposed(character: Character) -> None:
    if character.dead:
        raise Refusal(f"{character.name} is dead already. /undo or /character adjust corrects a mistake.")
    if character.in_a_berth:
        raise Refusal(f"{character.name} is frozen in a low berth, and can't be harmed. Use /berth wake first.")


def beyond_harm(character: Character) -> bool:
    return character.dead or character.in_a_berth


def land(game: Game[C], victim: C, hit: Hit, terms: Terms) -> None:
    was_conscious, before = game.conscious(victim), dict(victim.shown)
    earlier = len(game.events)
    game.rules_for(victim).wound(game, victim, hit, terms)
    for event in game.events[earlier:] if victim.npc and game.scene.wound_words else ():
        if event.is_a(events.Unharmed):
            event.retell(events.OpenlyUnharmed(armor="armor" if hit.total else ""))
    if victim.npc and Wound.of(hit, terms).cause == "weapon":
        # Even a blow that does no harm opens a fight, or players could tell that an NPC's armor had stopped it.
        care.open_fight(game)
        care.get_hurt_in_the_fight(game, victim)
    if victim.situation.aim and victim.shown != before:
        victim.situation = victim.situation.but(aim=0)
    if was_conscious and not game.conscious(victim):
        victim.felled = game.time(victim)
    care.follow_up(game, victim)


def harm(game: Game[C], victim: C, hit: Hit, *, sickness: bool = False, to: str | None = None) -> None:
    """Land the damage of a hazard, a drug, a poison or a disease. It ignores armor and opens no fight."""
    land(game, victim, hit, Wound(groups=(), armor=0, to=to, cause="sickness" if sickness else "hazard"))
